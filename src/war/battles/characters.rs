//! Characters and armies: deeds that wait for a battle, and wading into a field battle. What they
//! do to an army lasts, so all of it is a GM's to rule.

use crate::{
    Arrival, Done, NewCharacter, PieceKind, Refusal, Result, Secret, Step, View, Which, refuse,
};
use tercio_ids::{BattleId, PieceId};
use tercio_rules::campaign::NamedId;
use tercio_rules::field::{FieldBattle, MAX_WADERS, Modifier, WaitingDeed};
use tercio_rules::mass::{Checks, Deed, MassError, MassEvent, MassFight, RuleSet};
use tercio_text::{counted, pick, same};

const MAX_WAITING: usize = 12;
/// A melee that the bot rolls and that lasts longer is broken off.
const MELEE_ROUNDS: u32 = 20;

/// The modifiers that characters have left on armies.
pub type Feats = Vec<(PieceId, Modifier)>;

/// A character's way into a field battle, or out of it.
pub struct FieldWade {
    pub battle: BattleId,
    pub name: String,
    pub arrival: Option<Arrival>,
    /// The checks, and every die of a melee that the bot has rolled.
    pub checks: Vec<MassEvent>,
    pub rolls: Vec<MassEvent>,
    pub melee: Box<MassFight>,
    /// The wader's number, while the table fights their melee.
    pub open: Option<usize>,
    /// The enemies slain and those who had come, once the melee is over.
    pub slain: Option<(u32, u32)>,
    pub has_fallen: bool,
    pub feats: Feats,
}

impl FieldWade {
    fn new(battle: BattleId, name: String) -> Self {
        Self {
            battle,
            name,
            arrival: None,
            checks: Vec::new(),
            rolls: Vec::new(),
            melee: MassFight::new(RuleSet::Swarm.into()).into(),
            open: None,
            slain: None,
            has_fallen: false,
            feats: Vec::new(),
        }
    }
}

impl View<'_> {
    /// Those that would count if the army fought now. Only a GM knows of them.
    pub fn waiting_deeds(self, army: PieceId) -> Vec<WaitingDeed> {
        let army = self.war.armies.get(&army).filter(|_| self.viewer.is_gm);
        let deeds = army.into_iter().flat_map(|army| army.deeds.iter().copied());
        deeds
            .filter(|deed| deed.last_turn(self.rules()) >= self.turn())
            .collect()
    }
}

impl Step<'_> {
    /// A deed against an army counts at once in its field battle, and otherwise waits for its next.
    pub fn deed_against(&mut self, army: impl Into<Which>, deed: Deed) -> Result<Done> {
        self.actor.require_gm("rule that a deed is done")?;
        let id = self.view().find(army, &[PieceKind::Army])?.id;
        let done_already = || MassError::AlreadyDone(deed.name().to_owned()).into();
        let fighting = self.war.battle_of(id).and_then(|battle| {
            let mut members = battle.fight.members();
            let member = members.find(|member| member.id == id && member.standing)?;
            Some((battle.id, member.side))
        });
        if let Some((battle, side)) = fighting {
            let rules = self.rules();
            let Some(field) = self.war.battles[battle].fight.field_mut() else {
                return self.deed(battle, deed, Some(side.enemy()), None);
            };
            let part = field.position(id).expect("it is a member");
            let feats = field.count_deed(&rules, part, deed);
            self.record_deed(deed, id);
            return (!feats.is_empty())
                .then_some(Done::Field(feats))
                .ok_or_else(done_already);
        }
        let mut deeds = self.view().waiting_deeds(id);
        let name = &self.war.armies[id].name;
        if !deed.can_repeat() && deeds.iter().any(|old| old.deed == deed) {
            return refuse(format!(
                "That deed already waits for the next battle of {name}."
            ));
        }
        if deeds.len() >= MAX_WAITING {
            return refuse(format!(
                "{MAX_WAITING} deeds wait against {name}, which is the most."
            ));
        }
        let waiting = WaitingDeed {
            deed,
            week: self.war.campaign.turn(),
        };
        deeds.push(waiting);
        self.war.armies[id].deeds = deeds;
        self.record_deed(deed, id);
        Ok(Done::Waiting(id, waiting))
    }

    /// Spends the deeds that wait against an army which is entering a battle.
    pub(super) fn take_waiting_deeds(&mut self, army: PieceId) -> Vec<Deed> {
        if (self.war.armies.get(&army)).is_none_or(|army| army.deeds.is_empty()) {
            return Vec::new();
        }
        let deeds = std::mem::take(&mut self.war.armies[army].deeds).into_iter();
        let fresh =
            deeds.filter(|deed| deed.last_turn(self.war.rules()) >= self.war.campaign.turn());
        fresh.map(|waiting| waiting.deed).collect()
    }

    pub(super) fn count_waiting_deeds(&mut self, field: &mut FieldBattle, part: usize) {
        for deed in self.take_waiting_deeds(field.parts[part].army) {
            field.count_deed(self.war.rules(), part, deed);
        }
    }

    fn field_to_change(&mut self, battle: BattleId) -> Result<&mut FieldBattle> {
        self.view().battle(battle)?;
        let field = self.war.battles[battle].fight.field_mut();
        field.ok_or_else(|| Refusal("That is no field battle.".into()))
    }

    /// With stats the bot rolls the melee at once, as a Swarm War. Without, the table fights it.
    pub fn wade_into_field(
        &mut self,
        battle: BattleId,
        new: NewCharacter,
        checks: Checks,
    ) -> Result<FieldWade> {
        self.actor
            .require_gm("bring a character into a field battle, whose losses last")?;
        let is_rolled = new.stats.is_some() && !checks.at_table;
        let whole = self.view().battle(battle)?.clone();
        let (character, arrival) = self.character(&whole, new)?;
        let stats = &character.stats;
        if is_rolled && (stats.damage.is_none() || (stats.hp.is_none() && stats.hd.is_none())) {
            return refuse(
                "To roll the melee I need hit points and damage, such as HP 20, AC 15, +3, 1d8. \
                 Leave the stats out to fight it at your table.",
            );
        }
        let mut field = self.field_to_change(battle)?.clone();
        if field
            .waders
            .iter()
            .any(|old| same(&old.name, &character.name))
        {
            return Err(MassError::AlreadyIn(character.name).into());
        }
        if field.waders.len() >= MAX_WADERS {
            return refuse(format!("{MAX_WADERS} characters can wade into one battle."));
        }
        let (rules, armies, side) = (self.rules(), self.war.armies_in(&field), character.side);
        let mut wade = FieldWade::new(battle, character.name.clone());
        wade.arrival = Some(arrival);
        let drawn = checks.roll(&rules.mass, [u32::MAX; 2], &mut self.dice, &mut wade.checks);
        wade.feats = field.wade(&rules, &armies, (&wade.name, side), drawn);
        let ([_, enemies], number) = (drawn, field.waders.len() - 1);
        if enemies > 0 && is_rolled {
            let mut melee = MassFight::of_soldiers(character, drawn, &rules.mass, &mut self.dice)?;
            let fought = melee.fight(&rules.mass, MELEE_ROUNDS, &mut self.dice);
            let standing = melee.side(side.enemy()).filter(|group| group.is_standing());
            let survivors: u32 = standing.map(|group| group.members()).sum();
            wade.feats = field.end_melee(&rules, number, survivors);
            (wade.slain, wade.has_fallen) = (
                Some((enemies - survivors, enemies)),
                !fought.downed.is_empty(),
            );
            (wade.rolls, *wade.melee) = (fought.events, melee);
        } else if enemies > 0 {
            wade.open = Some(number);
        }
        *self.field_to_change(battle)? = field;
        self.record_secret(Secret::Waded {
            character: wade.name.clone(),
            battle: NamedId(battle, whole.name),
        });
        Ok(wade)
    }

    /// The number of the wader in a melee who has that name, or of the only one.
    pub fn wader_named(&self, battle: BattleId, typed: Option<&str>) -> Result<usize> {
        let open = self.view().melees_in(battle);
        let named = match (typed, &open[..]) {
            (Some(typed), _) => pick(typed, open.iter().copied())?,
            (None, [(only, _)]) => Some(*only),
            (None, _) => None,
        };
        named.ok_or_else(|| match &open[..] {
            [] => Refusal("Nobody is in a melee in that battle.".into()),
            all => {
                let names = tercio_text::listed(all.iter().map(|(_, name)| name));
                Refusal(format!("Whose melee? Name one: {names}."))
            }
        })
    }

    /// `survivors` are those of the allies and of the enemies; all by default.
    pub fn leave_melee(
        &mut self,
        battle: BattleId,
        number: usize,
        survivors: [Option<u32>; 2],
    ) -> Result<FieldWade> {
        self.actor.require_gm("end a melee in a field battle")?;
        let rules = self.rules();
        let field = self.field_to_change(battle)?;
        let wader = field.waders.get(number).filter(|wader| wader.enemies > 0);
        let wader = wader
            .cloned()
            .ok_or_else(|| Refusal("That melee is over.".into()))?;
        let came = [
            (wader.allies, "ally", "allies"),
            (wader.enemies, "enemy", "enemies"),
        ];
        for ((came, one, many), left) in came.into_iter().zip(survivors) {
            if left > Some(came) {
                let came = counted(came, one, many);
                return refuse(format!("That melee has {came}, so no more can survive it."));
            }
        }
        let left = survivors[1].unwrap_or(wader.enemies);
        Ok(FieldWade {
            slain: Some((wader.enemies - left, wader.enemies)),
            feats: field.end_melee(&rules, number, left),
            ..FieldWade::new(battle, wader.name)
        })
    }
}

impl<'a> View<'a> {
    /// The number and name of each character who is in a melee in a field battle.
    pub fn melees_in(self, battle: BattleId) -> Vec<(usize, &'a str)> {
        let field = self
            .war
            .battles
            .get(&battle)
            .and_then(|battle| battle.fight.field());
        let waders = field
            .into_iter()
            .flat_map(|field| &field.waders)
            .enumerate();
        let open = waders.filter(|(_, wader)| wader.enemies > 0);
        open.map(|(number, wader)| (number, wader.name.as_str()))
            .collect()
    }
}
