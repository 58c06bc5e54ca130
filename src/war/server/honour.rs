//! The roll of honour: which battles count for it, what each war adds, and the server's sum.

use std::cmp::Reverse;

use garde::Validate;
use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Server;
use crate::{Step, War};
use tercio_ids::{PieceId, UserId};
use tercio_rules::army::{Army, Verdict};
use tercio_rules::field::{FieldBattle, FieldEvent};
use tercio_rules::ranges::{COUNT, MAX_LABEL, MAX_ROWS, SHIFT, range, text};
use tercio_text::same;

/// In one war, and never two in one turn. The open war has no turns, so there it is one.
const VICTORIES_OVER_ONE_FOE: usize = 3;
const DELETED_WARS: usize = 25;

/// Whoever stands behind an army.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Contender {
    User(UserId),
    Army(PieceId),
}

impl Contender {
    /// The player who raised it comes first, so that lending an army makes no new foe.
    fn behind(army: &Army) -> Self {
        let user = army.loan.and_then(|loan| loan.raised_by).or(army.player);
        user.map_or(Self::Army(army.family()), Self::User)
    }
}

/// One commander's part in a battle that counts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Laurel {
    #[garde(skip)]
    at: Timestamp,
    #[garde(custom(range(COUNT)))]
    turn: u32,
    #[garde(skip)]
    army: PieceId,
    #[garde(custom(text(MAX_LABEL)))]
    commander: String,
    #[garde(dive)]
    player: Option<UserId>,
    /// `None` for a defeat.
    #[garde(skip)]
    beaten: Option<Contender>,
    #[garde(custom(range(SHIFT)))]
    renown: i32,
}

/// A commander's sum, or a player's.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Laureate {
    pub commander: String,
    pub player: Option<UserId>,
    pub renown: i64,
    pub victories: u32,
}

/// What one war adds to the roll.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Honours {
    /// `None` for the open war.
    pub war: Option<String>,
    /// The turns played and the factions that won, once it is over.
    pub end: Option<(u32, Vec<String>)>,
    /// When its first battle that counts was won, by which a copy of the war is known.
    first: Option<Timestamp>,
    commanders: Vec<Laureate>,
}

pub struct HonourRoll {
    /// The best first, here and in `players`.
    pub commanders: Vec<Laureate>,
    pub players: Vec<Laureate>,
    pub wars: Vec<Honours>,
}

impl Laureate {
    fn plus(mut self, other: Self) -> Self {
        self.renown += other.renown;
        self.victories += other.victories;
        self
    }
}

fn ranked(all: impl Iterator<Item = Laureate>) -> Vec<Laureate> {
    all.filter(|one| one.victories > 0)
        .sorted_by_key(|one| {
            (
                Reverse((one.renown, one.victories)),
                one.commander.clone(),
                one.player,
            )
        })
        .collect()
}

impl HonourRoll {
    /// A war that was exported and imported again counts once: the first of its copies.
    pub fn of(wars: impl Iterator<Item = Honours>) -> Self {
        let identity = |one: &Honours| one.first.ok_or_else(|| (one.war.clone(), one.end.clone()));
        let wars = wars.unique_by(identity).collect_vec();
        let commanders = || wars.iter().flat_map(|war| war.commanders.iter().cloned());
        let players = commanders().filter(|one| one.player.is_some());
        let players = players.into_grouping_map_by(|one| one.player);
        let players = players.reduce(|sum, _, one| sum.plus(one));
        Self {
            commanders: ranked(commanders()),
            players: ranked(players.into_values()),
            wars,
        }
    }
}

impl War {
    /// `None` while it has nothing for the roll.
    pub fn honours(&self) -> Option<Honours> {
        let course = &self.campaign.course;
        let end = course.conclusion.as_ref().map(|conclusion| {
            let winners = conclusion.winners.iter();
            let names = winners.map(|id| self.board().faction_name(*id).to_owned());
            (course.weeks_played, names.collect())
        });
        let each = self.laurels.values().map(|laurel| {
            let laureate = Laureate {
                commander: laurel.commander.clone(),
                player: laurel.player,
                renown: laurel.renown.into(),
                victories: laurel.beaten.is_some().into(),
            };
            ((laurel.army, laurel.player), laureate)
        });
        // The latest gives the commander's name.
        let commanders = each.into_grouping_map().reduce(|sum, _, one| one.plus(sum));
        let first = self.laurels.values().next().map(|laurel| laurel.at);
        (first.is_some() || end.is_some()).then(|| Honours {
            war: self.settings.campaign.clone(),
            end,
            first,
            commanders: commanders.into_values().collect(),
        })
    }

    /// Outside a campaign anyone can make an army of any size, so there it takes another player.
    fn is_worthy_foe(&self, victor: &Army, foe: &Army) -> bool {
        let is_own = victor.player.is_some()
            && (foe.player == victor.player || foe.was_raised_by(victor.player));
        let factions = victor.faction.as_ref().zip(foe.faction.as_ref());
        !is_own
            && !foe.rolled_enemy
            && !factions.is_some_and(|(own, theirs)| same(own, theirs))
            && (self.settings.is_campaign() || (victor.player.is_some() && foe.player.is_some()))
    }

    fn may_beat_again(&self, victor: &Army, foe: Contender) -> bool {
        let is_victors = |laurel: &&Laurel| match victor.player {
            Some(_) => laurel.player == victor.player,
            None => laurel.army == victor.family(),
        };
        let earlier = self.laurels.values().filter(is_victors);
        let earlier = earlier.filter(|laurel| laurel.beaten == Some(foe));
        let turns = earlier.map(|laurel| laurel.turn).collect_vec();
        turns.len() < VICTORIES_OVER_ONE_FOE && !turns.contains(&self.campaign.turn())
    }
}

impl Step<'_> {
    /// Notes a finished field battle that had a player in it. A victory counts if it was worth Renown
    /// and was fairly won, and a defeat counts if a victory over it does.
    pub(crate) fn award_laurels(
        &mut self,
        field: &FieldBattle,
        armies: &[Army],
        events: &[FieldEvent],
    ) {
        if armies.iter().all(|army| army.player.is_none()) {
            return;
        }
        let results = events.iter().filter_map(|event| match event {
            FieldEvent::Aftermath { part, consequences } => Some((*part, consequences)),
            _ => None,
        });
        // The part of a split army that got the Renown stands for the rest.
        let results = results
            .sorted_by_key(|(_, result)| Reverse(result.renown))
            .unique_by(|(part, _)| armies[*part].family());
        let (won, others): (Vec<_>, Vec<_>) =
            results.partition(|(_, result)| result.verdict == Verdict::Won);
        let mut counts = false;
        for (part, result) in won.into_iter().filter(|(_, won)| won.no_renown.is_none()) {
            let (victor, side) = (&armies[part], field.parts[part].side);
            let foes = || field.armies_of(side.enemy(), armies);
            let chief = foes()
                .max_by_key(|foe| foe.max_health)
                .map(Contender::behind);
            if foes().all(|foe| self.war.is_worthy_foe(victor, foe))
                && chief.is_some_and(|chief| self.war.may_beat_again(victor, chief))
            {
                self.add_laurel(victor, chief, result.renown);
                counts = true;
            }
        }
        for (part, result) in others {
            if counts && result.verdict == Verdict::Lost {
                self.add_laurel(&armies[part], None, result.renown);
            }
        }
    }

    fn add_laurel(&mut self, army: &Army, beaten: Option<Contender>, renown: i32) {
        // A garrison has no commander.
        if army.commander.name.is_empty() {
            return;
        }
        let laurel = Laurel {
            at: self.now,
            turn: self.war.campaign.turn(),
            army: army.family(),
            commander: army.commander.name.clone(),
            player: army.player,
            beaten,
            renown,
        };
        let last = self.war.laurels.keys().next_back().copied();
        self.war
            .laurels
            .insert(last.unwrap_or(0).saturating_add(1), laurel);
        self.war.laurels.keep_last(MAX_ROWS);
    }
}

impl Server {
    /// Keeps the honours of a war that is deleted, in place of those of any earlier copy.
    pub fn keep_honours(&mut self, honours: Honours) {
        self.honours
            .retain(|old| old.first.is_none() || old.first != honours.first);
        let last = self.honours.keys().next_back().copied();
        self.honours.insert(last.unwrap_or(0) + 1, honours);
        self.honours.keep_last(DELETED_WARS);
    }
}
