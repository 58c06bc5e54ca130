//! The last card of a field battle: how it ended, where it turned, and what came of it.

use itertools::Itertools;

use super::muster::small_print;
use super::round::{RoundFacts, span, stance_word};
use super::story::Topic;
use super::{FieldNarrator, fate_word};
use crate::words;
use tercio::bot::reply::{Card, Tone, escape};
use tercio::rules::book::Effect;
use tercio::rules::field::{Consequences, Fate, FieldEvent, NoRenown, Outcome, Side};
use tercio::text::{counted, listed};
use tercio::war::FieldArmy;

/// How many kinds of gain or loss a side's field tells apart, when it has no room for each army.
const KINDS_OF_GAIN: usize = 2;

impl FieldNarrator<'_> {
    pub(super) fn end(&self, outcome: Outcome, rounds: &[RoundFacts]) -> Card {
        let tone = outcome.winner().map_or(Tone::Plain, |_| Tone::Triumph);
        let mut card = self.told(Card::new(tone, self.verdict(outcome)), rounds);
        if self.report.on_table {
            card = card.line("It was fought on the table.");
        } else if rounds.is_empty() {
            card =
                card.line(self.prologue(Topic::Truce, outcome.winner().unwrap_or(Side::Attacker)));
        }
        card = card
            .field(
                "Turning point",
                self.turning_point(outcome.winner()).unwrap_or_default(),
            )
            .field("The characters", self.feats());
        for side in Side::BOTH {
            let only = self.report.armies_of(side).exactly_one().ok();
            let fate = only.and_then(|army| army.fate).map_or("", fate_word);
            card = card.field(
                words::facts([self.side(side), fate.to_owned()]),
                self.reckoning(side),
            );
        }
        let name = self.battle_name();
        card.footer(if rounds.is_empty() {
            name
        } else {
            format!("{}: {name}", span(rounds))
        })
    }

    pub(super) fn verdict(&self, outcome: Outcome) -> String {
        match outcome {
            Outcome::Victory(side) => {
                let mut names = self
                    .parts_of(side)
                    .map(|part| self.name(part))
                    .collect_vec();
                if names.len() > 3 || (names.len() > 1 && !self.room.lists_armies) {
                    let allies = names.drain(1..).count() as u32;
                    names.push(counted(allies, "ally", "allies"));
                }
                format!("Victory: {}", listed(names))
            }
            Outcome::Nightfall => "Night falls: a draw".to_owned(),
            Outcome::Draw => "The battle ends in a draw".to_owned(),
        }
    }

    /// The round in which the victor took the lead in losses and kept it, or in a draw the bloodiest.
    fn turning_point(&self, victor: Option<Side>) -> Option<String> {
        let past = &self.report.past;
        let round = match victor {
            Some(side) => {
                let leads = past.iter().scan(0, |lead, round| {
                    let [own, enemy] = [side, side.enemy()].map(|side| round.losses[side.index()]);
                    *lead += i64::from(enemy) - i64::from(own);
                    Some(*lead)
                });
                let after_last_behind = leads
                    .positions(|lead| lead <= 0)
                    .last()
                    .map_or(0, |at| at + 1);
                past.get(after_last_behind).or(past.last())?
            }
            None => past
                .iter()
                .max_by_key(|round| round.losses.iter().sum::<u32>())?,
        };
        let worse = Side::BOTH
            .into_iter()
            .max_by_key(|side| round.losses[side.index()])?;
        let [lost, dealt] = [worse, worse.enemy()].map(|side| round.losses[side.index()]);
        let [theirs, against] =
            [worse, worse.enemy()].map(|side| stance_word(round.stances[side.index()]));
        let name = self.side(worse);
        let cost = match (lost, dealt) {
            (0, _) => "Nobody fell".to_owned(),
            (_, 0) => format!(
                "{name} lost {} soldiers, and the enemy none",
                self.headcount(lost)
            ),
            _ => format!(
                "{name} lost {} soldiers, and the enemy {}",
                self.headcount(lost),
                self.headcount(dealt)
            ),
        };
        let withdrew = |army: &FieldArmy| army.fate == Some(Fate::Withdrew);
        let gave_way = victor.map(Side::enemy).filter(|side| {
            round.round == self.report.rounds && self.report.armies_of(*side).all(withdrew)
        });
        let when = match gave_way {
            Some(side) => format!("{} withdrew", self.side(side)),
            None => format!("{against} met {theirs}"),
        };
        Some(format!("Round {}, when {when}. {cost}.", round.round))
    }

    /// The part and consequences of each army.
    pub(super) fn aftermath(&self) -> impl Iterator<Item = (usize, &Consequences)> {
        self.report.events.iter().filter_map(|event| match event {
            FieldEvent::Aftermath { part, consequences } => Some((*part, consequences)),
            _ => None,
        })
    }

    /// A side's losses, and what its commanders gained or lost.
    fn reckoning(&self, side: Side) -> String {
        let own = self
            .aftermath()
            .filter(|(part, _)| self.army(*part).side == side)
            .collect_vec();
        let losses = format!(
            "Lost **{}** of {} soldiers",
            self.headcount(own.iter().map(|(_, result)| result.health_lost).sum()),
            self.headcount(self.total(side, |army| army.starting_health))
        );
        let lines = match own[..] {
            [(part, result)] => {
                // A garrison has no commander.
                let commander = match self.army(part).commander.as_str() {
                    "" => String::new(),
                    name => format!("{}: ", self.short(name)),
                };
                let notes = self.notes(part, result).filter(|_| self.room.is_ample);
                let gains = self.gains(part, result, self.room.lists_armies);
                vec![format!("{commander}{gains}{}", small_print(notes))]
            }
            _ if self.room.lists_armies => {
                let line = |(part, result): &(usize, &Consequences)| {
                    let fate = self.army(*part).fate.map_or("", fate_word).to_owned();
                    let lost = format!("lost {}", self.headcount(result.health_lost));
                    format!(
                        "{}: {}",
                        self.name(*part),
                        words::facts([fate, lost, self.gains(*part, result, false)])
                    )
                };
                own.iter().map(line).collect()
            }
            _ => {
                let kinds = own.iter().map(|(_, result)| (result.renown, result.morale));
                let kinds = kinds
                    .sorted()
                    .dedup_with_count()
                    .sorted()
                    .rev()
                    .take(KINDS_OF_GAIN);
                let line = |(count, (renown, morale)): (usize, (i32, i32))| {
                    let commanders = counted(count as u32, "commander", "commanders");
                    match renown {
                        0 => format!("{commanders}: Renown unchanged, Morale {morale:+}"),
                        _ => format!("{commanders}: Renown {renown:+}, Morale {morale:+}"),
                    }
                };
                kinds.map(line).collect()
            }
        };
        [losses].into_iter().chain(lines).join("\n")
    }

    /// `with_totals` adds what each value has come to.
    pub(super) fn gains(&self, part: usize, result: &Consequences, with_totals: bool) -> String {
        let army = self.army(part);
        let change = |name: &str, by: i32, now: u32| match by {
            0 => String::new(),
            _ if with_totals => format!("{name} {by:+}, now {now}"),
            _ => format!("{name} {by:+}"),
        };
        let supplies = match (army.supplies, result.supplies) {
            (Some(now), by) => change("Supplies", by, now),
            (None, 0) => String::new(),
            (None, 1..) => "Supplies taken".to_owned(),
            (None, _) => "Supplies lost".to_owned(),
        };
        let renown = change("Renown", result.renown, army.renown);
        let assets = match result.assets_lost.as_slice() {
            [] => String::new(),
            lost => format!("lost {}", self.short(&listed(lost))),
        };
        let gains = words::facts([
            renown,
            assets,
            change("Morale", result.morale, army.morale),
            supplies,
        ]);
        if gains.is_empty() {
            "Renown unchanged".to_owned()
        } else {
            gains
        }
    }

    /// Why an army's gains are what they are.
    pub(super) fn notes(
        &self,
        part: usize,
        result: &Consequences,
    ) -> impl Iterator<Item = String> + use<> {
        let army = self.army(part);
        let by = |effect| {
            listed(
                army.sources(self.rules, effect)
                    .map(|(name, _)| escape(name)),
            )
        };
        let notes = [
            (result.healed > 0).then(|| {
                format!(
                    "{} brought back {} soldiers.",
                    by(Effect::HealingPercent),
                    self.headcount(result.healed)
                )
            }),
            (result.revenge != 0).then(|| {
                format!(
                    "{}: Renown {:+} for a defeat avenged.",
                    by(Effect::RevengeRenown),
                    result.revenge
                )
            }),
            (result.renown > 0 && army.player.is_some())
                .then(|| "More Renown: choose assets on the army's card.".to_owned()),
            result.no_renown.filter(|_| result.renown == 0).map(|why| {
                let why = match why {
                    NoRenown::Sparring => "for beating one's own side",
                    NoRenown::WeakEnemy => "for beating so weak an enemy",
                    NoRenown::YieldedAgain => "when an enemy that it has beaten before withdraws",
                };
                format!("No Renown {why}.")
            }),
        ];
        notes.into_iter().flatten()
    }
}
