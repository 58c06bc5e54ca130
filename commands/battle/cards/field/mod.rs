//! The cards of a field battle, drawn from its events.

mod end;
mod round;

use itertools::Itertools;

use crate::bot::reply::{Button, Card, Reply, Tone, escape};
use crate::commands::help::rules::battle_effects;
use crate::commands::orders::cards::stance_buttons;
use crate::commands::outcome;
use crate::commands::taps::{ArmyTap, BattleTap, Deal, TurnTap};
use crate::commands::words::{d6_faces, health, player, rolled};
use crate::ids::BattleId;
use crate::rules::book::{Effect, Rulebook, Stat};
use crate::rules::field::{Fate, FieldEvent, Side};
use crate::text::counted;
use crate::war::{FieldReport, View};

pub fn with_buttons(reply: Reply, id: BattleId, rounds: u32) -> Reply {
    let deal = |label, deal| Button::new(label, BattleTap::Deal(id, rounds, deal));
    reply
        .buttons(stance_buttons(|deal| BattleTap::Deal(id, rounds, deal)))
        .buttons([
            deal("Advised", Deal::Advised),
            Button::new("By hand", BattleTap::ByHand(id, rounds)),
            Button::new("Next round", BattleTap::Round(id, rounds)),
        ])
        .buttons([
            Button::new("Standing plan", BattleTap::Plans(id)),
            Button::new("Withdraw", BattleTap::AskWithdraw(id, rounds)),
        ])
}

pub fn status(view: View, report: &FieldReport, waiting: &str) -> Reply {
    let teller = FieldNarrator {
        rules: view.rules(),
        is_fogged: view.is_fogged(),
        report,
    };
    let card = teller.line_up(Card::new(Tone::Battle, escape(&report.name)).line(waiting));
    with_buttons(card.into(), report.id, report.field.rounds)
}

/// Every round on a card of its own, as the log keeps it.
pub fn told_in_full(view: View, battle: &FieldReport) -> Vec<Card> {
    told(view, battle).logged.unwrap_or_default()
}

pub fn report(view: View, report: &FieldReport) -> Reply {
    let mut reply = told(view, report);
    let sequel = outcome::sequel(view, &report.sequel);
    if let Some(cards) = &mut reply.logged {
        cards.extend(sequel.clone());
    }
    reply.cards.extend(sequel);
    match report.field.outcome {
        None => with_buttons(reply, report.id, report.field.rounds),
        Some(_) if view.has_turns() => reply.buttons([Button::primary("My turn", TurnTap::Show)]),
        Some(_) => reply.buttons(
            report
                .armies
                .iter()
                .take(10)
                .map(|army| Button::new(&army.name, ArmyTap::Sheet(army.id))),
        ),
    }
}

fn told(view: View, report: &FieldReport) -> Reply {
    let teller = FieldNarrator {
        rules: view.rules(),
        is_fogged: view.is_fogged(),
        report,
    };
    // The opening, each round and the end are told on cards of their own.
    let chapters = report
        .events
        .chunk_by(|_, next| !matches!(next, FieldEvent::Round(_) | FieldEvent::Ended(_)))
        .collect_vec();
    let (end, fighting) = match chapters.split_last() {
        Some((end @ [FieldEvent::Ended(outcome), ..], fighting)) => {
            (Some(teller.end(*outcome, end)), fighting)
        }
        _ => (None, chapters.as_slice()),
    };
    let told = match fighting {
        [] if end.is_none() => vec![teller.opening(&[])],
        _ => fighting
            .iter()
            .map(|events| teller.chapter(events))
            .collect(),
    };
    let rounds = report
        .events
        .iter()
        .filter(|event| matches!(event, FieldEvent::Round(_)));
    let shown = if rounds.count() > 1 {
        vec![teller.summary(fighting)]
    } else {
        told.clone()
    };
    Reply {
        cards: shown.into_iter().chain(end.clone()).collect(),
        ..Reply::default()
    }
    .logging(told.into_iter().chain(end).collect())
}

fn left(fate: Fate) -> &'static str {
    match fate {
        Fate::Routed => "routed",
        Fate::Withdrew => "withdrawn",
        Fate::Destroyed => "destroyed",
    }
}

struct FieldNarrator<'a> {
    rules: &'a Rulebook,
    is_fogged: bool,
    report: &'a FieldReport,
}

impl FieldNarrator<'_> {
    fn name(&self, part: usize) -> String {
        escape(&self.report.armies[part].name)
    }

    fn parts_of(&self, side: Side) -> impl Iterator<Item = usize> {
        self.report
            .field
            .parts
            .iter()
            .positions(move |part| part.side == side)
    }

    fn side(&self, side: Side) -> String {
        match (self.parts_of(side).exactly_one(), side) {
            (Ok(only), _) => self.name(only),
            (Err(_), Side::Attacker) => "Attackers".to_owned(),
            (Err(_), Side::Defender) => "Defenders".to_owned(),
        }
    }

    /// Each army with its values in this battle, and all that acts in one.
    fn line_up(&self, mut card: Card) -> Card {
        let FieldReport { field, armies, .. } = self.report;
        let stats = [
            Stat::Leadership,
            Stat::Morale,
            Stat::Skirmish,
            Stat::Shock,
            Stat::Mobility,
        ]
        .map(|stat| (stat, field.stats(self.rules, armies, stat)));
        for (index, (part, army)) in field.parts.iter().zip(armies).enumerate() {
            let role = part.fate.map_or(
                if part.side == Side::Attacker {
                    "attacking"
                } else {
                    "defending"
                },
                left,
            );
            let entries = army.entries(self.rules).filter_map(|(entry, count)| {
                let times = if count > 1 {
                    format!(" ×{count}")
                } else {
                    String::new()
                };
                Some(format!(
                    "{}{times}: {}",
                    escape(&entry.name),
                    battle_effects(self.rules, entry)?
                ))
            });
            let modifiers = part.modifiers.iter().map(|modifier| {
                format!(
                    "{}: {} {:+}",
                    escape(&modifier.name),
                    modifier.stat,
                    modifier.amount
                )
            });
            let disorder = army
                .disordered(self.rules)
                .map(|(name, disorder)| format!("{} ({disorder})", escape(&name)))
                .join(", ");
            let disorder = (!disorder.is_empty()).then(|| format!("Disorder: {disorder}"));
            let head = [
                format!(
                    "{} · {}",
                    health(army.health, army.max_health),
                    player(army.player)
                ),
                stats
                    .iter()
                    .map(|(stat, values)| format!("{stat} {}", values[index]))
                    .join(" · "),
            ];
            let small = entries
                .chain(modifiers)
                .chain(disorder)
                .map(|line| format!("-# {line}"));
            card = card.field(
                format!("{} ({role})", self.name(index)),
                head.into_iter().chain(small).join("\n"),
            );
        }
        card
    }

    fn chapter(&self, events: &[FieldEvent]) -> Card {
        match events {
            [FieldEvent::Round(round), events @ ..] => self.round(*round, events),
            _ => self.opening(events),
        }
    }

    fn opening(&self, events: &[FieldEvent]) -> Card {
        let field = &self.report.field;
        let headline = match field.parts.len() - 1 {
            last if last > 1 || field.rounds > 0 => format!(
                "{} armies are on the field. Round {} is next.",
                last + 1,
                field.rounds + 1
            ),
            _ => "The battle opens. Hold beats Charge, Charge beats Fire, and Fire beats Hold."
                .to_owned(),
        };
        let card = self.line_up(Card::new(Tone::Battle, escape(&self.report.name)).line(headline));
        card.field(
            "Opening",
            events
                .iter()
                .map(|event| self.incident(event))
                .filter(|line| !line.is_empty())
                .join("\n"),
        )
    }

    /// The events that read the same wherever they fall.
    fn incident(&self, event: &FieldEvent) -> String {
        match event {
            FieldEvent::Ambush {
                victim,
                roll,
                chances,
                noticed,
            } => {
                let wary = self
                    .sources(*victim, &[Effect::NoticeAmbush])
                    .map(|(name, _)| format!(", {name}"))
                    .join("");
                let result = if *noticed {
                    "noticed in time"
                } else {
                    "**caught**, with no orders or Skirmish roll in round 1"
                };
                format!(
                    "Ambush! {}: {result} (rolled {roll}; {chances}-in-6{wary}).",
                    self.side(*victim)
                )
            }
            FieldEvent::Tonic {
                part,
                roll,
                modifier,
            } => {
                format!(
                    "{} of {} rolls {roll}: {} {:+}.",
                    escape(&modifier.name),
                    self.name(*part),
                    modifier.stat,
                    modifier.amount
                )
            }
            FieldEvent::Mishap { part, source, roll } => {
                let result = match &roll.damage {
                    _ if !roll.struck() => "no mishap".to_owned(),
                    Some(damage) => {
                        format!("**a mishap**, {} damage to its own army", rolled(damage))
                    }
                    None => "**a mishap**".to_owned(),
                };
                format!(
                    "{} of {}: {result} (d100 {}; risk {}%).",
                    escape(source),
                    self.name(*part),
                    roll.d100,
                    roll.percent
                )
            }
            FieldEvent::Reroll { part, first } => {
                let sources = self.report.armies[*part].sources(self.rules, Effect::ShockRerolls);
                let source = sources.map(|(name, _)| escape(name)).join(", ");
                format!(
                    "{source}: {} re-rolls {}\n-# {}",
                    self.name(*part),
                    counted(first.hits, "hit", "hits"),
                    d6_faces(&first.faces, first.target)
                )
            }
            FieldEvent::Left { part, fate } => {
                format!("**{}: {}.**", self.name(*part), left(*fate))
            }
            _ => String::new(),
        }
    }

    /// What gives a side's armies these effects, with the amounts.
    fn sources(&self, side: Side, effects: &[Effect]) -> impl Iterator<Item = (String, i32)> {
        let armies = self.parts_of(side).map(|part| &self.report.armies[part]);
        let found = armies
            .cartesian_product(effects)
            .flat_map(|(army, effect)| army.sources(self.rules, *effect));
        found.map(|(name, amount)| (escape(name), amount))
    }
}
