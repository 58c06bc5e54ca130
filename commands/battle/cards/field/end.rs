//! How a field battle ended, and what came of it for each army.

use itertools::Itertools;

use super::FieldNarrator;
use crate::bot::reply::{Card, Tone, escape};
use crate::commands::words::{bold, health};
use crate::rules::army::Verdict;
use crate::rules::book::Effect;
use crate::rules::field::{Consequences, FieldEvent, NoRenown, Outcome};
use crate::text::listed;

impl FieldNarrator<'_> {
    pub(super) fn end(&self, outcome: Outcome, events: &[FieldEvent]) -> Card {
        let card = match outcome {
            Outcome::Victory(side) => Card::new(
                Tone::Triumph,
                format!(
                    "Victory: {}",
                    listed(self.parts_of(side).map(|part| self.name(part)))
                ),
            ),
            Outcome::Nightfall => {
                Card::new(Tone::Plain, "Night falls: a draw").line("The attacker falls back.")
            }
            Outcome::Draw => Card::new(Tone::Plain, "The battle ends in a draw"),
        };
        events.iter().fold(card, |card, event| match event {
            FieldEvent::Aftermath { part, consequences } => {
                card.field(self.name(*part), self.aftermath(*part, consequences))
            }
            _ => card,
        })
    }

    fn aftermath(&self, part: usize, result: &Consequences) -> String {
        let army = &self.report.armies[part];
        let by = |effect| {
            listed(
                army.sources(self.rules, effect)
                    .map(|(name, _)| escape(name)),
            )
        };
        let changes = [
            ("Renown", result.renown, army.commander.renown),
            ("Morale", result.morale, army.morale(self.rules)),
            ("Supplies", result.supplies, army.supplies),
        ];
        let changes = changes
            .iter()
            .filter(|(_, by, _)| *by != 0)
            .map(|(name, by, now)| match *name {
                // What an army has left to eat is not seen on the field.
                "Supplies" if self.is_fogged => format!("{name} {by:+}"),
                _ => format!("{name} {by:+}, now {now}"),
            })
            .join(" · ");
        let lines = [
            (true, health(army.health, army.max_health)),
            (!changes.is_empty(), changes),
            (
                result.healed > 0,
                format!(
                    "{} restore {} of {} Health lost.",
                    by(Effect::HealingPercent),
                    result.healed,
                    result.health_lost
                ),
            ),
            (
                result.revenge != 0,
                format!(
                    "{}: Renown {:+} for a defeat avenged.",
                    by(Effect::RevengeRenown),
                    result.revenge
                ),
            ),
            (
                !result.assets_lost.is_empty(),
                format!(
                    "Lost with the Renown: {}.",
                    listed(result.assets_lost.iter().map(|name| bold(name)))
                ),
            ),
            (
                result.renown > 0 && army.player.is_some(),
                "More Renown: choose assets on the army's card.".to_owned(),
            ),
            (
                result.verdict == Verdict::Won && result.renown == 0,
                match result.no_renown {
                    Some(NoRenown::Sparring) => "No Renown for beating one's own side.",
                    Some(NoRenown::WeakEnemy) => "No Renown for beating so weak an enemy.",
                    Some(NoRenown::YieldedAgain) => {
                        "No Renown when an enemy that it has beaten before withdraws."
                    }
                    None => "",
                }
                .to_owned(),
            ),
        ];
        lines
            .into_iter()
            .filter(|(shown, _)| *shown)
            .map(|(_, line)| line)
            .join("\n")
    }
}
