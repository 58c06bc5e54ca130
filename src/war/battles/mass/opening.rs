//! Opening a fight from stored forces and armies or from descriptions, and joining one.

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Arrival, MassMatchup, MassReport, fight_of};
use crate::{
    Battle, Challenge, Fight, Fought, Piece, PieceKind, Result, Started, Step, Terms, View, War,
    Which, refuse,
};
use tercio_ids::{BattleId, PieceId};
use tercio_rules::field::Side;
use tercio_rules::mass::{
    self, Force, Group, MAX_GROUPS, MAX_MEMBERS, MassError, MassFight, Remarks, RuleSet, Source,
    StatLine, Stats,
};
use tercio_rules::ranges::{items, range};

pub const FIGHTERS: &[PieceKind] = &[PieceKind::Army, PieceKind::Force];

/// How a fight is set up, as typed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Setup {
    #[garde(skip)]
    pub rules: Option<RuleSet>,
    #[garde(inner(custom(range(1..=MAX_MEMBERS.into()))))]
    pub multiplier: Option<u32>,
    #[garde(skip)]
    pub war_rolls: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct MassTerms {
    #[garde(dive)]
    pub setup: Setup,
    /// Who fights beside the attacker and the defender.
    #[garde(custom(items(0..=MAX_GROUPS)))]
    pub allies: Vec<(PieceId, Side)>,
}

/// One who is about to enter a fight.
pub(crate) enum Entrant {
    Stored(PieceId),
    Described(Box<Force>, Remarks),
}

impl War {
    fn enter(&self, fight: &mut MassFight, id: PieceId, side: Side) -> Result<Arrival> {
        if let Some(army) = self.armies.get(&id) {
            fight.enter_army(army, side, self.rules())?;
            return Ok(Arrival {
                name: army.name.clone(),
                ..Arrival::default()
            });
        }
        match self.forces.get(&id) {
            Some(force) => self.enter_force(fight, force, side),
            None => refuse("One of those forces is gone."),
        }
    }

    fn enter_force(&self, fight: &mut MassFight, force: &Force, side: Side) -> Result<Arrival> {
        fight.enter(force, Source::Force(force.id), side, &self.rules().mass)?;
        Ok(Arrival {
            name: force.name.clone(),
            gaps: force.stats.gaps(fight.terms.rules),
            ..Arrival::default()
        })
    }

    /// The setup with its rules, which where none were named are those that the stats ask for.
    pub(super) fn with_rules(&self, entrants: &[(Entrant, Side)], setup: Setup) -> Setup {
        let rules = Some(self.rules_for(entrants, setup));
        Setup { rules, ..setup }
    }

    fn rules_for(&self, entrants: &[(Entrant, Side)], setup: Setup) -> RuleSet {
        if let Some(named) = setup.rules {
            return named;
        }
        let stats = entrants.iter().map(|(entrant, _)| match entrant {
            Entrant::Stored(id) => self.forces.get(id).map(|force| &force.stats),
            Entrant::Described(force, _) => Some(&force.stats),
        });
        // An army has no stats of this kind, and cannot be a swarm.
        let Some(stats) = stats.collect::<Option<Vec<&Stats>>>() else {
            return RuleSet::WarRoll;
        };
        let is_described =
            |(entrant, _): &(Entrant, Side)| matches!(entrant, Entrant::Described(..));
        // A stored force may well have stats for every rule set, where a description is for one.
        let asks_for_swarm = stats.iter().all(|one| one.has_arms() || one.hp.is_some())
            && (entrants.iter().any(is_described) || stats.iter().any(|one| one.hd.is_none()));
        if setup != Setup::default() {
            RuleSet::WarRoll
        } else if stats.iter().all(|one| one.size.is_some()) {
            RuleSet::Creature
        } else if asks_for_swarm || stats.iter().any(|one| one.hd.is_none() && one.has_arms()) {
            RuleSet::Swarm
        } else {
            RuleSet::WarRoll
        }
    }

    /// A fight before any die is rolled.
    pub(super) fn line_up(
        &self,
        entrants: &[(Entrant, Side)],
        setup: Setup,
    ) -> Result<MassMatchup> {
        let rules = self.rules_for(entrants, setup);
        let mut fight = MassFight::new(mass::FightTerms {
            long_chain: self.settings.long_chain,
            ..rules.into()
        });
        let enter = |(entrant, side): &(Entrant, Side)| match entrant {
            Entrant::Stored(id) => self.enter(&mut fight, *id, *side),
            Entrant::Described(force, remarks) => Ok(Arrival {
                unused: force.stats.unused(rules),
                remarks: remarks.clone(),
                ..self.enter_force(&mut fight, force, *side)?
            }),
        };
        let arrivals = entrants.iter().map(enter).try_collect()?;
        let is_army = |group: &Group| matches!(group.source, Source::Army(_));
        if let Some(multiplier) = setup.multiplier {
            fight.set_multiplier(multiplier)?;
        } else if rules == RuleSet::WarRoll && fight.groups.iter().all(is_army) {
            fight.set_multiplier(self.rules().mass.army.multiplier)?;
        }
        if let Some(parts) = setup.war_rolls {
            fight.divide(parts)?;
        }
        Ok(MassMatchup {
            fight,
            arrivals,
            is_stripped: false,
        })
    }
}

impl<'a> View<'a> {
    /// One name, or several with commas.
    fn side(self, typed: Option<&str>) -> Result<Vec<Piece<'a>>> {
        let find = |name: Option<&str>| self.find(name.map(str::to_owned), FIGHTERS);
        let listed = typed
            .unwrap_or_default()
            .split([',', ';', '&'])
            .map(str::trim);
        let names = listed.filter(|name| !name.is_empty()).collect_vec();
        match find(typed) {
            Err(_) if names.len() > 1 => names.into_iter().map(|name| find(Some(name))).collect(),
            found => Ok(vec![found?]),
        }
    }

    /// Whether these sides, as typed, fight a field battle. `field` says that one was asked for.
    pub fn is_field_battle(
        self,
        sides: [Option<&str>; 2],
        field: bool,
        setup: Setup,
    ) -> Result<bool> {
        let named = sides
            .map(|side| self.side(side).unwrap_or_default())
            .concat();

        let of_kind = |kind| named.iter().find(|piece| piece.kind == kind);
        match (of_kind(PieceKind::Force), of_kind(PieceKind::Army)) {
            _ if setup.rules.is_some() => Ok(false),
            (Some(force), _) if field => refuse(format!(
                "{} is a force, and only armies fight field battles. Choose swarm, hd, war-roll \
                 or creature.",
                force.name
            )),
            (Some(force), Some(army)) => refuse(format!(
                "{} is an army and {} is a force, and their rules differ. They can meet with \
                 rules:war-roll or rules:creature.",
                army.name, force.name
            )),
            (Some(_), None) => Ok(false),
            (None, None) if !field && sides.into_iter().flatten().any(has_count) => Ok(false),
            (None, _) if setup != Setup::default() => {
                refuse("A multiplier and several War Rolls need rules:war-roll.")
            }
            (None, _) => Ok(true),
        }
    }

    /// Stored pieces by name, or else the groups that the text describes.
    fn entrants(self, typed: Option<&str>) -> Result<Vec<Entrant>> {
        let unknown = match self.side(typed) {
            Ok(pieces) => return Ok(pieces.iter().map(|one| Entrant::Stored(one.id)).collect()),
            Err(unknown) => unknown,
        };
        let describe = |line: StatLine| {
            if line.count.is_none() && line.stats.size.is_none() {
                let no_count = MassError::NoCount;
                return refuse(if line.stats == Default::default() {
                    format!("{unknown} {no_count}")
                } else {
                    no_count.to_string()
                });
            }
            let what = "name in a description, such as \"snakes\" in \"100 snakes 5HD\",";
            let name = crate::name(what, &line.name)?;
            let force = Force::new(name, line.count, line.stats, &self.rules().mass)?;
            Ok(Entrant::Described(Box::new(force), line.remarks))
        };
        StatLine::read_groups(typed.ok_or_else(|| unknown.clone())?, self.armour())?
            .into_iter()
            .map(describe)
            .collect()
    }

    pub(super) fn both_sides(self, sides: [Option<&str>; 2]) -> Result<Vec<(Entrant, Side)>> {
        let mut all = Vec::new();
        for (typed, side) in sides.into_iter().zip(Side::BOTH) {
            all.extend(self.entrants(typed)?.into_iter().map(|one| (one, side)));
        }
        Ok(all)
    }

    /// The other parts of these forces that are free to fight beside them, and the viewer's to send.
    pub(super) fn parts_of(self, entered: &[(PieceId, Side)]) -> Vec<(PieceId, Side)> {
        let side_of = |id| Some(entered.iter().find(|(known, _)| *known == id)?.1);
        let is_free = |force: &&Force| {
            force.count > 0
                && self.battle_of(force.id).is_none()
                && side_of(force.id).is_none()
                && self.viewer.may_command(Piece::from(*force))
        };
        let free = self.forces().filter(is_free);
        free.filter_map(|part| Some((part.id, side_of(part.origin?)?)))
            .collect()
    }
}

impl Step<'_> {
    pub fn start_fight(
        &mut self,
        sides: [Option<&str>; 2],
        setup: Setup,
        name: Option<&str>,
    ) -> Result<Started> {
        if sides[1].is_none() {
            return refuse("Name the defender too.");
        }
        let mut named = Vec::new();
        for (typed, side) in sides.into_iter().zip(Side::BOTH) {
            let pieces = match self.view().side(typed) {
                Err(unknown) if typed.is_some_and(has_count) => {
                    refuse(format!("{unknown} /battle quick takes a description."))
                }
                found => found,
            }?;
            named.extend(pieces.iter().map(|piece| (piece.id, side)));
        }
        self.challenge_to_fight(named, setup, name)
    }

    /// `allies` holds at least one piece of each side, and the first of each leads it.
    fn challenge_to_fight(
        &mut self,
        mut allies: Vec<(PieceId, Side)>,
        setup: Setup,
        name: Option<&str>,
    ) -> Result<Started> {
        allies.extend(self.view().parts_of(&allies));
        // A challenge that could never open is refused now.
        self.war.line_up(&stored(&allies), setup)?;
        let setup = self.war.with_rules(&stored(&allies), setup);
        let [attacker, defender] = Side::BOTH.map(|side| {
            let first = allies.iter().position(|(_, on)| *on == side);
            allies.remove(first.expect("each side has a piece")).0
        });
        for (ally, _) in &allies {
            self.view().commanded(*ally, FIGHTERS)?;
        }
        let terms = Terms::Mass(MassTerms { setup, allies });
        self.start_battle(attacker, defender, terms, name)
    }

    /// Opens a fight between descriptions, whose forces last as long as it does.
    pub fn quick_fight(&mut self, sides: [&str; 2], setup: Setup) -> Result<MassReport> {
        let (mut entered, mut remarked) = (Vec::new(), Vec::new());
        let entrants = self.view().both_sides(sides.map(Some))?;
        let setup = self.war.with_rules(&entrants, setup);
        for (entrant, side) in entrants {
            let id = match entrant {
                Entrant::Stored(id) => self.command(id, FIGHTERS)?,
                Entrant::Described(mut force, mut remarks) => {
                    if let Some(count) = remarks.roll_count(&mut self.dice) {
                        force.muster(count)?;
                    }
                    let (name, player) = (self.numbered_name(&force.name), self.new_player(None)?);
                    remarked.push((name.clone(), force.stats.clone(), remarks));
                    self.keep_force(Force {
                        name,
                        player,
                        passing: true,
                        ..*force
                    })?
                }
            };
            entered.push((id, side));
        }
        let Started::Opened(Fought::Mass(mut report)) =
            self.challenge_to_fight(entered, setup, None)?
        else {
            unreachable!("the actor commands both sides, so nobody is asked")
        };
        for (name, stats, remarks) in remarked {
            if let Some(arrival) = report.arrivals.iter_mut().find(|one| one.name == name) {
                (arrival.unused, arrival.remarks) =
                    (stats.unused(report.fight.terms.rules), remarks);
            }
        }
        Ok(report)
    }

    pub(crate) fn open_fight(
        &mut self,
        challenge: &Challenge,
        terms: &MassTerms,
    ) -> Result<MassReport> {
        let leaders = challenge.sides.into_iter().zip(Side::BOTH);
        let pieces = leaders
            .chain(terms.allies.iter().copied())
            .sorted_by_key(|(_, side)| side.index())
            .collect_vec();
        for (id, _) in &pieces {
            self.require_fit(*id)?;
            self.enter_battle(*id);
        }
        let opening = self.war.line_up(&stored(&pieces), terms.setup)?;
        let (name, fight) = (challenge.name.clone(), Fight::Mass(opening.fight));
        let battle = Battle::new(challenge.id, name, challenge.channel, fight);
        self.arrive(battle, opening.arrivals)
    }

    fn arrive(&mut self, battle: Battle, arrivals: Vec<Arrival>) -> Result<MassReport> {
        let sources = fight_of(&battle)?.groups.iter().map(|group| group.source);
        let is_new = |source: &Source| {
            let piece = source.piece().and_then(|id| self.war.piece(id));
            piece.is_some_and(|piece| arrivals.iter().any(|one| one.name == piece.name))
        };
        let new = sources.filter(is_new).collect_vec();
        let mut deeds = Vec::new();
        for member in battle.fight.members() {
            let waiting = self.take_waiting_deeds(member.id).into_iter();
            deeds.extend(waiting.map(|deed| (deed, member.side.enemy())));
        }
        let report = self.on_fight(battle, |fight, numbers, dice| {
            let mut events = fight.roll_initiative(numbers, dice);
            for (deed, side) in deeds {
                // A deed finds nothing to change where, say, the army has no machine to wreck.
                events.extend(
                    fight
                        .deed(deed, side, None, numbers, dice)
                        .unwrap_or_default(),
                );
            }
            Ok(events)
        })?;
        let groups = report.fight.groups.iter();
        let acted_for = self.act_for(groups.filter(|group| new.contains(&group.source)));
        Ok(MassReport {
            arrivals,
            acted_for,
            ..report
        })
    }

    /// Brings another force or army onto a side.
    pub fn join_fight(
        &mut self,
        battle: impl Into<Which<BattleId>>,
        piece: impl Into<Which>,
        side: Side,
    ) -> Result<MassReport> {
        let mut battle = self.view().battle(battle)?.clone();
        if self.war.settings.is_campaign() {
            self.actor
                .require_gm("bring a force to a battle in a campaign")?;
        }
        let id = self.command(piece, FIGHTERS)?;
        self.require_fit(id)?;
        self.enter_battle(id);
        let mut fight = fight_of(&battle)?.clone();
        let arrival = self.war.enter(&mut fight, id, side)?;
        battle.fight = Fight::Mass(fight);
        self.arrive(battle, vec![arrival])
    }
}

pub(super) fn stored(pieces: &[(PieceId, Side)]) -> Vec<(Entrant, Side)> {
    let entrant = |&(id, side)| (Entrant::Stored(id), side);
    pieces.iter().map(entrant).collect()
}

fn has_count(typed: &str) -> bool {
    typed.starts_with(|first: char| first.is_ascii_digit())
        || tercio_text::leading_number(typed).is_some()
}
