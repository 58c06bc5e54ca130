//! One round of a field battle, or several on one card.

use itertools::Itertools;

use super::FieldNarrator;
use crate::bot::reply::{Card, Tone, escape};
use crate::commands::orders::cards::{share_line, successes};
use crate::commands::words::{d6_faces, health};
use crate::rules::book::{Effect, Stat};
use crate::rules::field::{FieldEvent, ShockDice, Side, Tally};
use crate::rules::orders::Pool;
use crate::text::{counted, listed};

fn at_least(face: u32) -> String {
    if face == 6 {
        face.to_string()
    } else {
        format!("{face}+")
    }
}

/// A card's fields, gathered line by line.
#[derive(Default)]
struct Sections(Vec<(String, String)>);

impl Sections {
    fn add(&mut self, name: &str, line: String) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            None => self.0.push((name.to_owned(), line)),
            Some((_, text)) if text.is_empty() || line.is_empty() => *text += &line,
            Some((_, text)) => text.extend(["\n", &line]),
        }
    }

    fn onto(self, card: Card) -> Card {
        let fields = self.0.into_iter();
        fields.fold(card, |card, (name, text)| card.field(name, text))
    }
}

/// From a side's strength to the dice that it rolls.
fn shock_notes(dice: &ShockDice, attack: u32) -> impl Iterator<Item = String> + use<> {
    let against = [
        ("enemy form", dice.formed),
        ("Skirmish lead", dice.skirmish_lead),
        ("earthworks", dice.earthworks),
        ("walls", dice.walls),
    ];
    let against = against
        .into_iter()
        .filter(|(_, count)| *count > 0)
        .map(|(name, count)| format!("{name} −{count}"));
    let capped = (dice.taken < dice.against()).then(|| format!("capped at {} in all", dice.taken));
    let doubled = dice.doubled.then(|| "doubled by the mishap".to_owned());
    let orders = if attack > 0 {
        format!(" with attack orders +{attack}")
    } else {
        String::new()
    };
    [format!("Strength {}{orders}", dice.strength)]
        .into_iter()
        .chain(doubled)
        .chain(against)
        .chain(capped)
}

impl FieldNarrator<'_> {
    /// A pool's line, then in small print its dice, how it came to its size, and who had a hand in that.
    fn pool(
        &self,
        (side, name): (Side, String),
        pool: &Pool,
        stat: Stat,
        notes: impl IntoIterator<Item = String>,
    ) -> String {
        let per_unit = self
            .sources(side, &[Effect::ShockPerUnit])
            .filter(|_| stat == Stat::Shock)
            .map(|(name, amount)| format!("{name} {amount:+} a unit"));
        let modifiers = self
            .parts_of(side)
            .flat_map(|part| &self.report.field.parts[part].modifiers)
            .filter(|modifier| modifier.stat == stat);
        let effect = [stat.effect()];
        let named = self
            .sources(side, &effect)
            .chain(modifiers.map(|modifier| (escape(&modifier.name), modifier.amount)));
        let named = named
            .map(|(name, amount)| format!("{name} {amount:+}"))
            .chain(per_unit)
            .join(", ");
        let named = if named.is_empty() {
            named
        } else {
            format!("Includes {named}")
        };
        let head = format!(
            "{name}: **{}** on {}",
            counted(pool.hits, "hit", "hits"),
            counted(pool.count, "die", "dice")
        );
        let small = [
            d6_faces(&pool.faces, pool.target),
            notes.into_iter().join(" · "),
            named,
        ]
        .into_iter()
        .filter(|line| !line.is_empty());
        small.fold(head, |text, line| text + "\n-# " + &line)
    }

    pub(super) fn round(&self, round: u32, events: &[FieldEvent]) -> Card {
        let (mut sections, mut tallies, mut phase) =
            (Sections::default(), [Tally::default(); 2], "Shock");
        let orders =
            |name: &str, amount: u32| (amount > 0).then(|| format!("With {name} +{amount}"));
        for event in events {
            match event {
                FieldEvent::Orders {
                    part,
                    orders,
                    by_plan,
                    tally,
                    ..
                } => {
                    tallies[self.report.field.parts[*part].side.index()] += *tally;
                    let (section, names) = (
                        format!(
                            "Orders: {}{}",
                            self.name(*part),
                            if *by_plan { " (by plan)" } else { "" }
                        ),
                        self.report.armies[*part].unit_names(self.rules),
                    );
                    sections.add(&section, successes(orders).replace('\n', "\n-# "));
                    for share in orders.shares.iter().flatten() {
                        sections.add(
                            &section,
                            share_line(&names[share.given.unit], share, orders.roll.target),
                        );
                    }
                }
                FieldEvent::Surprised { part } => sections.add(
                    &format!("Orders: {}", self.name(*part)),
                    "None: caught in the ambush.".to_owned(),
                ),
                FieldEvent::Skirmish { pools, disordered } => {
                    for (side, pool) in Side::BOTH.into_iter().zip(pools) {
                        sections.add(
                            "Skirmish",
                            self.pool(
                                (side, self.side(side)),
                                pool,
                                Stat::Skirmish,
                                orders("fire orders", tallies[side.index()].fire),
                            ),
                        );
                    }
                    for line in self.disorder(disordered) {
                        sections.add("Skirmish", line);
                    }
                }
                FieldEvent::Shock { dice, pools, .. } => {
                    for (side, (dice, pool)) in Side::BOTH.into_iter().zip(dice.iter().zip(pools)) {
                        let notes = shock_notes(dice, tallies[side.index()].attack);
                        sections.add(
                            "Shock",
                            self.pool((side, self.side(side)), pool, Stat::Shock, notes),
                        );
                    }
                }
                FieldEvent::BreakTest {
                    part,
                    faces,
                    wounds,
                    weariness,
                    morale,
                    routed,
                } => {
                    phase = "Break test";
                    let total = faces.iter().sum::<u32>() + wounds + weariness;
                    let result = if *routed { "routs" } else { "holds" };
                    sections.add(
                        phase,
                        format!(
                            "{} {result}: **{total}** against Morale {morale}\n-# dice {} · losses +{wounds}",self.name(*part),
                            faces.iter().join(", ")
                        ),
                    );
                }
                FieldEvent::Pursuit {
                    fleeing,
                    parts,
                    pools,
                    blow,
                    damage,
                } => {
                    let fled = listed(parts.iter().map(|part| self.name(*part)));
                    let name = |side| {
                        if side == *fleeing {
                            fled.clone()
                        } else {
                            self.side(side)
                        }
                    };
                    for (side, pool) in Side::BOTH.into_iter().zip(pools) {
                        let moves =
                            tallies[side.index()].moves * self.rules.battle.pursuit_dice_per_move;
                        sections.add(
                            "Pursuit",
                            self.pool(
                                (side, name(side)),
                                pool,
                                Stat::Mobility,
                                orders("move orders", moves),
                            ),
                        );
                    }
                    let result = match (damage, blow.is_some()) {
                        (0, _) => format!("No damage to {fled}."),
                        (_, true) => {
                            format!("{damage} damage to {fled}, eased by an orderly withdrawal.")
                        }
                        (_, false) => format!("{damage} damage to {fled}."),
                    };
                    sections.add("Pursuit", result);
                }
                FieldEvent::Left { .. } | FieldEvent::Damage { .. } => {}
                other => sections.add(phase, self.incident(other)),
            }
        }
        let card = Card::new(
            Tone::Battle,
            format!("Round {round}: {}", escape(&self.report.name)),
        )
        .line(self.headline(events));
        let numbers = &self.rules.battle;
        let key = format!(
            "Skirmish hits on {}+, Shock on {}. Dice shrink with Health.",
            numbers.skirmish_hits_on,
            at_least(numbers.shock_hits_on)
        );
        sections
            .onto(card.field("Health", self.losses(events)))
            .footer(key)
    }

    fn disorder(&self, struck: &[(usize, usize)]) -> impl Iterator<Item = String> {
        struck
            .iter()
            .copied()
            .into_group_map()
            .into_iter()
            .sorted()
            .map(|(part, units)| {
                let names = self.report.armies[part].unit_names(self.rules);
                let each = units
                    .into_iter()
                    .sorted()
                    .dedup_with_count()
                    .map(|(points, unit)| format!("{} +{points}", escape(&names[unit])));
                format!(
                    "-# Disorder for {}: {}",
                    self.name(part),
                    each.into_iter().join(", ")
                )
            })
    }

    fn headline(&self, events: &[FieldEvent]) -> String {
        // An army that routs and is then cut down is told of once.
        let fates = events.iter().filter_map(|event| match event {
            FieldEvent::Left { part, fate } => Some((*part, *fate)),
            _ => None,
        });
        let fates: std::collections::BTreeMap<_, _> = fates.collect();
        let lines = events.iter().filter_map(|event| match event {
            FieldEvent::Shock {
                pools,
                winner: Some(side),
                ..
            } => Some(format!(
                "The round goes to **{}**, {} to {}.",
                self.side(*side),
                counted(pools[side.index()].hits, "hit", "hits"),
                pools[side.enemy().index()].hits
            )),
            FieldEvent::Shock { pools, .. } => Some(format!(
                "The round is tied at {}.",
                counted(pools[0].hits, "hit", "hits")
            )),
            FieldEvent::Left { part, fate } if fates[part] == *fate => Some(self.incident(event)),
            _ => None,
        });
        lines.into_iter().join("\n")
    }

    /// Each army's Health after `events`, and what they cost it.
    fn losses<'e>(&self, events: impl IntoIterator<Item = &'e FieldEvent>) -> String {
        let mut lost = std::collections::BTreeMap::<usize, (u32, u32)>::new();
        for event in events {
            if let FieldEvent::Damage {
                part,
                amount,
                health,
            } = event
            {
                let (total, after) = lost.entry(*part).or_default();
                (*total, *after) = (*total + amount, *health);
            }
        }
        let line = |(part, (total, after)): (usize, (u32, u32))| {
            let change = if total > 0 {
                format!(" (−{total})")
            } else {
                String::new()
            };
            format!(
                "{} {}{change}",
                health(after, self.report.armies[part].max_health),
                self.name(part)
            )
        };
        lost.into_iter().map(line).join("\n")
    }

    /// Several rounds on one card. The log has each in full.
    pub(super) fn summary(&self, rounds: &[&[FieldEvent]]) -> Card {
        let rounds = rounds
            .iter()
            .copied()
            .filter(|events| matches!(events, [FieldEvent::Round(_), ..]))
            .collect_vec();
        let last = self.report.field.rounds;
        let first = last + 1 - rounds.len() as u32;
        let card = Card::new(
            Tone::Battle,
            format!("Rounds {first} to {last}: {}", escape(&self.report.name)),
        );
        let card = (first..).zip(&rounds).fold(card, |card, (round, events)| {
            card.line(format!("`{round}` {}", self.headline(events)))
        });
        card.field("Health", self.losses(rounds.iter().copied().flatten()))
            .footer("/log has every die.")
    }
}
