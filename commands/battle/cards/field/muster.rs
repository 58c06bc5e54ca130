//! How the two sides stand: what a player needs for a good guess, on every card of a running battle.

use itertools::Itertools;

use super::round::{RoundFacts, stance_word};
use super::story::Topic;
use super::{FieldNarrator, fate_word};
use crate::battle::table;
use crate::help::rules::battle_effects;
use crate::words::{self, bar};
use tercio::bot::reply::{Card, Tone, escape};
use tercio::rules::book::{Arm, Soldier};
use tercio::rules::field::{FieldEvent, Side};
use tercio::text::thousands;
use tercio::war::FieldArmy;

const STANCES: &str = "Hold beats Charge, Charge beats Fire, Fire beats Hold.";

/// The lines that are not empty, in small print, each after a line break.
pub(super) fn small_print(lines: impl IntoIterator<Item = String>) -> String {
    let lines = lines.into_iter().filter(|line| !line.is_empty());
    lines.map(|line| format!("\n-# {line}")).collect()
}

/// `21/30 (−4)`
fn health_and_loss(health: u32, max: u32, lost: u32) -> String {
    let change = (lost > 0).then(|| format!(" (−{})", thousands(lost)));
    format!(
        "{}/{}{}",
        thousands(health),
        thousands(max),
        change.unwrap_or_default()
    )
}

fn disorder<'a>(armies: impl IntoIterator<Item = &'a FieldArmy>) -> String {
    match armies.into_iter().flat_map(FieldArmy::disorder).sum() {
        0u32 => String::new(),
        points => format!("disorder {}", thousands(points)),
    }
}

fn temperament(army: &FieldArmy) -> String {
    (army.temperament).map_or_else(String::new, |stance| format!("likes to {stance}"))
}

pub(super) fn stats(army: &FieldArmy) -> String {
    words::facts(army.stats.map(|(stat, value)| format!("{stat} {value}")))
}

impl FieldNarrator<'_> {
    pub(super) fn status(&self) -> Card {
        self.with_sides(Card::new(Tone::Battle, escape(&self.battle_name())), &[])
            .field("The characters", self.feats())
    }

    /// The card of a battle that has opened, or that an army has joined.
    pub(super) fn opening(&self) -> Card {
        let (armies, events) = (self.report.armies.len(), &self.report.events);
        let ambusher = events.iter().find_map(|event| match event {
            FieldEvent::Ambush {
                victim,
                noticed: false,
                ..
            } => Some(victim.enemy()),
            _ => None,
        });
        let lead = match ambusher {
            Some(side) => self.prologue(Topic::Ambush, side),
            None if self.report.rounds == 0 => self.prologue(Topic::Opening, Side::Attacker),
            None => format!("{} marched onto the field.", self.bold(armies - 1)),
        };
        let next = (armies > 2 && !self.report.on_table).then(|| {
            format!(
                "{armies} armies are on the field. Round {} is next.",
                self.report.rounds + 1
            )
        });
        let is_told = |event: &&FieldEvent| match event {
            FieldEvent::Ambush { .. } => true,
            FieldEvent::Mishap { roll, .. } => self.room.lists_armies && roll.struck(),
            _ => self.room.is_ample,
        };
        let rolls = events
            .iter()
            .filter(is_told)
            .map(|event| self.incident(event));
        let card = Card::new(Tone::Battle, escape(&self.battle_name()))
            .line(lead + &small_print(rolls))
            .line(next.unwrap_or_default())
            .line(words::when(self.report.on_table, table::INSTRUCTIONS));
        self.with_sides(card, &[])
            .field("The characters", self.feats())
    }

    /// Adds a field for each side as it stands after `rounds`, and the ground.
    pub(super) fn with_sides(&self, mut card: Card, rounds: &[RoundFacts]) -> Card {
        for side in Side::BOTH {
            let role = match rounds {
                [only] => stance_word(only.stances[side.index()]),
                _ if self.parts_of(side).count() > 1 => String::new(),
                _ => ["attacking", "defending"][side.index()].to_owned(),
            };
            card = card.field(
                words::facts([self.side(side), role]),
                self.standing(side, rounds),
            );
        }
        let ground = words::ground(self.rules, &self.report.ground);
        let reminds = (self.room.lists_armies && rounds.is_empty())
            || (self.room.is_ample && ground.is_empty());
        let reminder = if reminds { STANCES } else { "" };
        card.footer(format!("{ground} {reminder}").trim())
    }

    fn standing(&self, side: Side, rounds: &[RoundFacts]) -> String {
        let lost = |part| rounds.iter().map(|round| round.lost(part)).sum::<u32>();
        let on_field = || {
            self.report
                .armies_of(side)
                .filter(|army| army.fate.is_none())
        };
        let health = on_field().map(|army| army.health).sum();
        let max = on_field().map(|army| army.max_health).sum();
        let figures = health_and_loss(health, max, self.parts_of(side).map(lost).sum());
        let mut text = format!("{figures} {}", bar(health, max));

        let only = self.report.armies_of(side).exactly_one().ok();
        let is_at_length = rounds.is_empty() && self.room.lists_armies && only.is_some();

        if only.is_none() && self.room.lists_armies {
            for part in self.parts_of(side) {
                let army = self.army(part);
                let stance = rounds.last().and_then(|round| round.stance_of(part));
                text += "\n";
                text += &words::facts(match army.fate {
                    Some(fate) => vec![self.name(part), fate_word(fate).to_owned()],
                    None => vec![
                        self.name(part),
                        stance.map(|stance| stance.to_string()).unwrap_or_default(),
                        health_and_loss(army.health, army.max_health, lost(part)),
                        temperament(army),
                    ],
                });
            }
        }
        let largest = self.army(self.facts(&[]).leaders[side.index()]);
        let troops = words::facts([
            match only {
                Some(army) if is_at_length => self.troops(army),
                _ => self.arms(side),
            },
            disorder(on_field()),
            if only.is_some() || !self.room.lists_armies {
                temperament(largest)
            } else {
                String::new()
            },
        ]);
        let mut small = vec![troops];
        if is_at_length {
            small.push(stats(largest));
            small.extend(self.room.is_ample.then(|| self.advantages(largest)));
        }
        // The heading of one round's field has its stance.
        if self.report.past.len() > rounds.len() {
            small.push(self.stances_so_far(side));
        }
        text + &small_print(small)
    }

    pub(super) fn troops(&self, army: &FieldArmy) -> String {
        self.kinds(army.soldiers(self.rules))
    }

    /// `2 Light Infantry, Heavy Cavalry`
    pub(super) fn kinds<'s>(&self, units: impl Iterator<Item = &'s Soldier>) -> String {
        let kinds = units.map(|soldier| &soldier.name).dedup_with_count();
        let mut kinds = kinds.map(|(count, name)| match count {
            1 => self.short(name),
            _ => format!("{count} {}", self.short(name)),
        });
        kinds.join(", ")
    }

    /// `5 infantry, 2 cavalry`
    fn arms(&self, side: Side) -> String {
        let on_field = self
            .report
            .armies_of(side)
            .filter(|army| army.fate.is_none());
        let arms = on_field
            .flat_map(|army| army.soldiers(self.rules))
            .map(|soldier| soldier.arm);
        let arms = arms.collect_vec();
        let names = [
            (Arm::Infantry, "infantry"),
            (Arm::Cavalry, "cavalry"),
            (Arm::Artillery, "artillery"),
        ];
        let counts =
            names.map(|(arm, name)| (arms.iter().filter(|each| **each == arm).count(), name));
        let present = counts.iter().filter(|(count, _)| *count > 0);
        present
            .map(|(count, name)| format!("{} {name}", thousands(*count as u32)))
            .join(", ")
    }

    /// The names of all that acts for an army in this battle.
    fn advantages(&self, army: &FieldArmy) -> String {
        let entries = army.entries(self.rules).map(|(entry, _)| entry);
        let acting = entries.filter(|entry| battle_effects(self.rules, entry).is_some());
        let modifiers = army.modifiers.iter().map(|modifier| &modifier.name);
        let names = acting.map(|entry| &entry.name).chain(modifiers).unique();
        names.map(|name| self.short(name)).join(", ")
    }

    fn stances_so_far(&self, side: Side) -> String {
        let (past, most) = (
            &self.report.past,
            if self.room.lists_armies { 9 } else { 5 },
        );
        let skipped = past.len().saturating_sub(most);
        let mut stances = past[skipped..]
            .iter()
            .map(|round| stance_word(round.stances[side.index()]));
        format!(
            "So far: {}{}",
            if skipped > 0 { "…" } else { "" },
            stances.join(", ")
        )
    }
}
