//! A field battle as anybody on the field can see it. Its cards are made from this alone, so they
//! cannot show sealed orders, a standing plan, a coming withdrawal, or what the fog hides of an army.

use crate::{Battle, View};
use tercio_ids::{BattleId, PieceId, UserId};
use tercio_rules::army::{Army, Commander};
use tercio_rules::book::{Effect, Entry, Rulebook, Soldier, Stance, Stat};
use tercio_rules::campaign::Report;
use tercio_rules::field::{
    Fate, FieldBattle, FieldEvent, Ground, Modifier, Outcome, PastRound, Side,
};

/// The stats that count in a field battle.
const STATS: [Stat; 5] = [
    Stat::Leadership,
    Stat::Morale,
    Stat::Skirmish,
    Stat::Shock,
    Stat::Mobility,
];

/// A field battle and its armies as they stand after `events`.
#[derive(Debug, Clone)]
pub struct FieldReport {
    pub id: BattleId,
    pub name: String,
    /// The log entry of the step that brought about `events`.
    pub entry: Option<u64>,
    /// The rounds fought so far.
    pub rounds: u32,
    pub ground: Ground,
    pub past: Vec<PastRound>,
    pub outcome: Option<Outcome>,
    /// It waits for a result from a real table, or has just had one.
    pub on_table: bool,
    /// The modifiers that characters have brought about, each with its part.
    pub feats: Vec<(usize, Modifier)>,
    /// In the order of the battle's parts.
    pub armies: Vec<FieldArmy>,
    /// Under fog, a change in Supplies is only its sign: plunder is a share of what the loser had.
    pub events: Vec<FieldEvent>,
    /// What its end has changed in a campaign.
    pub sequel: Box<Report>,
}

#[derive(Debug, Clone)]
pub struct FieldArmy {
    pub id: PieceId,
    pub name: String,
    pub commander: String,
    pub player: Option<UserId>,
    pub side: Side,
    pub fate: Option<Fate>,
    pub starting_health: u32,
    pub health: u32,
    pub max_health: u32,
    pub renown: u32,
    /// Its own, where `stats` has Battle Morale.
    pub morale: u32,
    /// `None` under fog.
    pub supplies: Option<u32>,
    /// As they count in this battle.
    pub stats: [(Stat, u32); 5],
    pub modifiers: Vec<Modifier>,
    pub temperament: Option<Stance>,
    /// The places of the units that are not in the line.
    pub reserve: Vec<usize>,
    /// Its units, speciality, specialists and assets, and nothing else.
    troops: Army,
}

impl FieldArmy {
    pub fn soldiers<'r>(&self, rules: &'r Rulebook) -> impl Iterator<Item = &'r Soldier> {
        self.troops.soldiers(rules)
    }

    pub fn unit_names(&self, rules: &Rulebook) -> Vec<String> {
        self.troops.unit_names(rules)
    }

    /// Of each unit.
    pub fn disorder(&self) -> impl Iterator<Item = u32> {
        self.troops.units.iter().map(|unit| unit.disorder)
    }

    pub fn entries<'r>(&self, rules: &'r Rulebook) -> impl Iterator<Item = (&'r Entry, u32)> {
        self.troops.entries(rules)
    }

    pub fn sources<'r>(
        &self,
        rules: &'r Rulebook,
        effect: Effect,
    ) -> impl Iterator<Item = (&'r str, i32)> {
        self.troops.sources(rules, effect)
    }
}

impl FieldReport {
    pub fn armies_of(&self, side: Side) -> impl Iterator<Item = &FieldArmy> {
        self.armies.iter().filter(move |army| army.side == side)
    }
}

impl View<'_> {
    /// `armies` are in the order of the parts of `field`.
    pub(super) fn report_on(
        self,
        battle: &Battle,
        field: &FieldBattle,
        armies: Vec<Army>,
        mut events: Vec<FieldEvent>,
    ) -> FieldReport {
        let (rules, is_fogged) = (self.rules(), self.is_fogged());
        for event in &mut events {
            if is_fogged && let FieldEvent::Aftermath { consequences, .. } = event {
                consequences.supplies = consequences.supplies.signum();
            }
        }
        let stats = STATS.map(|stat| (stat, field.stats(rules, &armies, stat)));
        let reserves = field.reserves(rules, &armies);
        let seen = itertools::izip!(0.., &field.parts, armies, reserves);
        let seen = seen.map(|(index, part, army, reserve): (usize, _, _, _)| FieldArmy {
            id: army.id,
            player: army.player,
            side: part.side,
            fate: part.fate,
            starting_health: part.starting_health,
            health: army.health,
            max_health: army.max_health,
            renown: army.commander.renown,
            morale: army.morale(rules),
            supplies: (!is_fogged).then_some(army.supplies),
            stats: stats.each_ref().map(|(stat, each)| (*stat, each[index])),
            modifiers: part.modifiers.clone(),
            temperament: army.temperament(rules),
            reserve,
            name: army.name,
            commander: army.commander.name,
            troops: Army {
                units: army.units,
                specialists: army.specialists,
                assets: army.assets,
                commander: Commander {
                    speciality: army.commander.speciality,
                    ..Commander::default()
                },
                ..Army::default()
            },
        });
        let feats = field.parts.iter().enumerate().flat_map(|(index, part)| {
            let feats = part.modifiers.iter().filter(|one| field.is_feat(one));
            feats.map(move |feat| (index, feat.clone()))
        });
        FieldReport {
            id: battle.id,
            name: battle.name.clone(),
            entry: None,
            rounds: field.rounds,
            ground: field.ground,
            past: field.past.clone(),
            outcome: field.outcome,
            on_table: self.settings().battles_on_table
                && field.rounds == 0
                && field.outcome.is_none(),
            feats: feats.collect(),
            armies: seen.collect(),
            events,
            sequel: Box::default(),
        }
    }
}
