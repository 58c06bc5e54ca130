//! The cards of a field battle, drawn from its events.

use itertools::Itertools;

use super::orders::{share_line, successes};
use super::rules::battle_effects;
use super::{bold, d6_faces, health, player, rolled};
use crate::commands::reply::{Button, Card, Reply, Tone, escape};
use crate::commands::slash::army::ArmyTap;
use crate::commands::slash::battle::BattleTap;
use crate::commands::slash::orders::Deal;
use crate::commands::slash::turn::TurnTap;
use crate::rules::Id;
use crate::rules::army::Verdict;
use crate::rules::book::{Effect, Rulebook, Stat};
use crate::rules::field::{Consequences, Event, Fate, Outcome, ShockDice, Side, Tally};
use crate::rules::orders::Pool;
use crate::text::{counted, listed};
use crate::war::{FieldReport, View};

pub fn with_buttons(reply: Reply, id: Id, rounds: u32) -> Reply {
    let deal = |label, deal| Button::new(label, BattleTap::Deal(id, rounds, deal));
    reply
        .buttons([
            Button::primary("Next round", BattleTap::Round(id, rounds)),
            deal("Advised", Deal::Advised),
            deal("Even", Deal::Even),
        ])
        .buttons([
            Button::new("By hand", BattleTap::ByHand(id, rounds)),
            Button::new("Standing plan", BattleTap::Plans(id)),
            Button::new("Withdraw", BattleTap::AskWithdraw(id, rounds)),
        ])
}

pub fn status(view: View, report: &FieldReport, waiting: &str) -> Reply {
    let teller = Teller {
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
    let sequel = super::report::sequel(view, &report.sequel);
    reply
        .logged
        .iter_mut()
        .for_each(|cards| cards.extend(sequel.clone()));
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
    let teller = Teller {
        rules: view.rules(),
        is_fogged: view.is_fogged(),
        report,
    };
    // The opening, each round and the end are told on cards of their own.
    let chapters = report
        .events
        .chunk_by(|_, next| !matches!(next, Event::Round(_) | Event::Ended(_)))
        .collect_vec();
    let (end, fighting) = match chapters.split_last() {
        Some((end @ [Event::Ended(outcome), ..], fighting)) => {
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
        .filter(|event| matches!(event, Event::Round(_)));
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

fn at_least(face: u32) -> String {
    if face == 6 {
        face.to_string()
    } else {
        format!("{face}+")
    }
}

/// A card's fields, gathered line by line.
#[derive(Default)]
struct Sections(indexmap::IndexMap<String, Vec<String>>);

impl Sections {
    fn add(&mut self, name: &str, line: String) {
        self.0
            .entry(name.to_owned())
            .or_default()
            .extend((!line.is_empty()).then_some(line));
    }

    fn onto(self, card: Card) -> Card {
        self.0.into_iter().fold(card, |card, (name, lines)| {
            card.field(name, lines.join("\n"))
        })
    }
}

struct Teller<'a> {
    rules: &'a Rulebook,
    is_fogged: bool,
    report: &'a FieldReport,
}

impl Teller<'_> {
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

    fn chapter(&self, events: &[Event]) -> Card {
        match events {
            [Event::Round(round), events @ ..] => self.round(*round, events),
            _ => self.opening(events),
        }
    }

    fn opening(&self, events: &[Event]) -> Card {
        let field = &self.report.field;
        let headline = match field.parts.len() - 1 {
            last if last > 1 || field.rounds > 0 => format!(
                "{} armies are on the field. Round {} is next.",
                last + 1,
                field.rounds + 1
            ),
            _ => "The battle opens. Give orders, or tap **Next round** for even ones.".to_owned(),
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
    fn incident(&self, event: &Event) -> String {
        match event {
            Event::Ambush {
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
            Event::Tonic {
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
            Event::Mishap { part, source, roll } => {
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
            Event::Reroll { part, first } => {
                let sources = self.report.armies[*part].sources(self.rules, Effect::ShockRerolls);
                let source = sources.map(|(name, _)| escape(name)).join(", ");
                format!(
                    "{source}: {} re-rolls {}\n-# {}",
                    self.name(*part),
                    counted(first.hits, "hit", "hits"),
                    d6_faces(&first.faces, first.target)
                )
            }
            Event::Left { part, fate } => format!("**{}: {}.**", self.name(*part), left(*fate)),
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
        [head]
            .into_iter()
            .chain(small.map(|line| format!("-# {line}")))
            .join("\n")
    }

    fn round(&self, round: u32, events: &[Event]) -> Card {
        let (mut sections, mut tallies, mut phase) =
            (Sections::default(), [Tally::default(); 2], "Shock");
        let orders =
            |name: &str, amount: u32| (amount > 0).then(|| format!("With {name} +{amount}"));
        for event in events {
            match event {
                Event::Orders {
                    part,
                    orders,
                    by_plan,
                    tally,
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
                    orders.shares.iter().flatten().for_each(|share| {
                        sections.add(
                            &section,
                            share_line(&names[share.given.unit], share, orders.roll.target),
                        )
                    });
                }
                Event::Surprised { part } => sections.add(
                    &format!("Orders: {}", self.name(*part)),
                    "None: caught in the ambush.".to_owned(),
                ),
                Event::Skirmish { pools, disordered } => {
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
                    self.disorder(disordered)
                        .for_each(|line| sections.add("Skirmish", line));
                }
                Event::Shock { dice, pools, .. } => {
                    for (side, (dice, pool)) in Side::BOTH.into_iter().zip(dice.iter().zip(pools)) {
                        let notes = shock_notes(dice, tallies[side.index()].attack);
                        sections.add(
                            "Shock",
                            self.pool((side, self.side(side)), pool, Stat::Shock, notes),
                        );
                    }
                }
                Event::BreakTest {
                    part,
                    faces,
                    wounds,
                    morale,
                    routed,
                } => {
                    phase = "Break test";
                    let total = faces.iter().sum::<u32>() + wounds;
                    let result = if *routed { "beats" } else { "does not beat" };
                    sections.add(phase, format!("{}: **{total}** {result} Morale {morale}\n-# dice {} · losses +{wounds}", self.name(*part), faces.iter().join(", ")));
                }
                Event::Pursuit {
                    fleeing,
                    parts,
                    pools,
                    withdrawal,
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
                    let result = match (damage, withdrawal) {
                        (0, _) => format!("No damage to {fled}."),
                        (_, true) => {
                            format!("{damage} damage to {fled}, eased by an orderly withdrawal.")
                        }
                        (_, false) => format!("{damage} damage to {fled}."),
                    };
                    sections.add("Pursuit", result);
                }
                Event::Left { .. } | Event::Damage { .. } => {}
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

    fn headline(&self, events: &[Event]) -> String {
        // An army that routs and is then cut down is told of once.
        let fates = events.iter().filter_map(|event| match event {
            Event::Left { part, fate } => Some((*part, *fate)),
            _ => None,
        });
        let fates: std::collections::BTreeMap<_, _> = fates.collect();
        let lines = events.iter().filter_map(|event| match event {
            Event::Shock {
                pools,
                winner: Some(side),
                ..
            } => Some(format!(
                "The round goes to **{}**, {} to {}.",
                self.side(*side),
                counted(pools[side.index()].hits, "hit", "hits"),
                pools[side.enemy().index()].hits
            )),
            Event::Shock { pools, .. } => Some(format!(
                "The round is tied at {}.",
                counted(pools[0].hits, "hit", "hits")
            )),
            Event::Left { part, fate } if fates[part] == *fate => Some(self.incident(event)),
            _ => None,
        });
        lines.into_iter().join("\n")
    }

    /// Each army's Health after `events`, and what they cost it.
    fn losses<'e>(&self, events: impl IntoIterator<Item = &'e Event>) -> String {
        let mut lost = std::collections::BTreeMap::<usize, (u32, u32)>::new();
        for event in events {
            if let Event::Damage {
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
    fn summary(&self, rounds: &[&[Event]]) -> Card {
        let rounds = rounds
            .iter()
            .copied()
            .filter(|events| matches!(events, [Event::Round(_), ..]))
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

    fn end(&self, outcome: Outcome, events: &[Event]) -> Card {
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
            Event::Aftermath { part, consequences } => {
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
                match result.sparred {
                    true => "No Renown for beating one's own side.",
                    false => "No Renown for beating so weak an enemy.",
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
    let capped = (dice.taken < dice.against()).then(|| format!("at most −{}", dice.taken));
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
