//! A battle with every die and modifier, as the log keeps it and the Dice button shows it.

use itertools::Itertools;

use super::muster::{small_print, stats};
use super::round::{RoundFacts, stance_word};
use super::{FieldNarrator, fate_word};
use crate::help::rules::battle_effects;
use crate::orders::cards::{share_line, successes};
use crate::words::{self, d6_faces, health, player, rolled};
use tercio::bot::reply::{Card, Tone, escape};
use tercio::rules::book::{Effect, Stat};
use tercio::rules::field::{FieldEvent, Outcome, ShockDice, Side, Tally};
use tercio::rules::orders::{Orders, Pool};
use tercio::text::{counted, listed};
use tercio::war::FieldArmy;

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
            _ if line.is_empty() => {}
            None => self.0.push((name.to_owned(), line)),
            Some((_, text)) => text.extend(["\n", &line]),
        }
    }

    fn onto(self, card: Card) -> Card {
        let fields = self.0.into_iter();
        fields.fold(card, |card, (name, text)| card.field(name, text))
    }
}

/// `fire orders +4`, or nothing where the amount is 0.
fn term(name: &str, sign: char, amount: u32) -> String {
    match amount {
        0 => String::new(),
        _ => format!("{name} {sign}{amount}"),
    }
}

/// From a side's strength to the dice that it rolls.
fn shock_notes(dice: &ShockDice, attack: u32) -> String {
    let capped = (dice.taken < dice.against()).then(|| format!("capped at {} in all", dice.taken));
    words::facts([
        format!(
            "Strength {}{}",
            dice.strength,
            term(" with attack orders", '+', attack)
        ),
        words::when(dice.doubled, "doubled by the mishap"),
        term("enemy form", '−', dice.formed),
        term("Skirmish lead", '−', dice.skirmish_lead),
        term("earthworks", '−', dice.earthworks),
        term("walls", '−', dice.walls),
        capped.unwrap_or_default(),
        term("better stance", '+', dice.stance),
    ])
}

impl FieldNarrator<'_> {
    /// Each army with its values in this battle and all that acts in one, and the opening rolls.
    pub(super) fn full_opening(&self, events: &[FieldEvent]) -> Card {
        let mut card = Card::new(Tone::Battle, escape(&self.report.name))
            .line(words::ground(self.rules, &self.report.ground));
        for (part, army) in self.report.armies.iter().enumerate() {
            let role = army
                .fate
                .map_or(["attacking", "defending"][army.side.index()], fate_word);
            card = card.field(format!("{} ({role})", self.name(part)), self.line_up(army));
        }
        let rolls = events.iter().map(|event| self.incident(event));
        card.field("Opening", rolls.filter(|line| !line.is_empty()).join("\n"))
    }

    fn line_up(&self, army: &FieldArmy) -> String {
        let entries = army.entries(self.rules).filter_map(|(entry, count)| {
            let times = if count > 1 {
                format!(" ×{count}")
            } else {
                String::new()
            };
            let effects = battle_effects(self.rules, entry)?;
            Some(format!("{}{times}: {effects}", escape(&entry.name)))
        });
        let modifiers = army.modifiers.iter().map(|modifier| {
            format!(
                "{}: {} {:+}",
                escape(&modifier.name),
                modifier.stat,
                modifier.amount
            )
        });
        let disorder = army.unit_names(self.rules).into_iter().zip(army.disorder());
        let disorder = disorder
            .filter(|(_, points)| *points > 0)
            .map(|(name, points)| format!("{} ({points})", escape(&name)))
            .join(", ");
        let disorder = (!disorder.is_empty()).then(|| format!("Disorder: {disorder}"));
        let temperament = army.temperament.map(|stance| {
            let share = self.rules.battle.temperament_percent;
            format!("Temperament: {stance} in {share}% of rounds, and otherwise as advised")
        });
        let small = [self.troops(army), self.reserve(army)].into_iter();
        format!(
            "{} · {}\n{}{}",
            health(army.health, army.max_health),
            player(army.player),
            stats(army),
            small_print(
                small
                    .chain(entries)
                    .chain(modifiers)
                    .chain(disorder)
                    .chain(temperament)
            )
        )
    }

    fn reserve(&self, army: &FieldArmy) -> String {
        if army.reserve.is_empty() {
            return String::new();
        }
        let units = army.soldiers(self.rules).enumerate();
        let held_back = units.filter(|(unit, _)| army.reserve.contains(unit));
        format!(
            "In reserve, at {}% of their Shock and Skirmish: {}",
            self.rules.battle.reserve_percent,
            self.kinds(held_back.map(|(_, soldier)| soldier))
        )
    }

    pub(super) fn full_round(&self, round: &RoundFacts) -> Card {
        let (mut sections, mut tallies) = (Sections::default(), [Tally::default(); 2]);
        for event in round.events {
            match event {
                FieldEvent::Orders {
                    part,
                    orders,
                    by_plan,
                    tally,
                } => {
                    tallies[self.army(*part).side.index()] += *tally;
                    let how = if *by_plan { " (by plan)" } else { "" };
                    sections.add(
                        &format!("Orders: {}{how}", self.name(*part)),
                        self.orders(*part, orders),
                    );
                }
                FieldEvent::Surprised { part } => sections.add(
                    &format!("Orders: {}", self.name(*part)),
                    "None: caught in the ambush.".to_owned(),
                ),
                FieldEvent::BetterStance { .. } => {
                    sections.add("Better stance", self.incident(event))
                }
                FieldEvent::Skirmish { pools, disordered } => {
                    for (side, pool) in Side::BOTH.into_iter().zip(pools) {
                        let notes = term("With fire orders", '+', tallies[side.index()].fire);
                        sections.add(
                            "Skirmish",
                            self.pool((side, self.side(side)), pool, Stat::Skirmish, notes),
                        );
                    }
                    sections.add("Skirmish", self.disorder(disordered));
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
                FieldEvent::Mishap { .. } | FieldEvent::Reroll { .. } => {
                    sections.add("Shock", self.incident(event))
                }
                FieldEvent::BreakTest { .. } => sections.add("Break test", self.incident(event)),
                FieldEvent::Pursuit {
                    fleeing,
                    parts,
                    pools,
                    blow,
                    damage,
                } => {
                    let (fled, enemy) = (
                        listed(parts.iter().map(|part| self.name(*part))),
                        fleeing.enemy(),
                    );
                    if let Some((dice, pool)) = blow {
                        let notes = shock_notes(dice, tallies[enemy.index()].attack);
                        sections.add(
                            "Unanswered Shock",
                            self.pool((enemy, self.side(enemy)), pool, Stat::Shock, notes),
                        );
                    }
                    for (side, pool) in Side::BOTH.into_iter().zip(pools) {
                        let name = if side == enemy {
                            self.side(side)
                        } else {
                            fled.clone()
                        };
                        let moves =
                            tallies[side.index()].moves * self.rules.battle.pursuit_dice_per_move;
                        let notes = term("With move orders", '+', moves);
                        sections.add(
                            "Pursuit",
                            self.pool((side, name), pool, Stat::Mobility, notes),
                        );
                    }
                    let share = self.rules.battle.withdrawal_damage_percent;
                    let basis = match blow {
                        Some(_) => format!(
                            "{share}% of the unanswered hits, plus or minus {share}% of this margin, \
                             and at least {}% of those hits",
                            self.rules.battle.withdrawal_least_percent
                        ),
                        None => "the pursuer's margin".to_owned(),
                    };
                    sections.add("Pursuit", format!("{damage} damage to {fled}: {basis}."));
                }
                _ => {}
            }
        }
        for part in round.present.iter().copied() {
            let bar = health(self.health_after(round, part), self.army(part).max_health);
            let fate = round.left.get(&part).map_or("", |fate| fate_word(*fate));
            let name = format!(
                "{bar} {}{}",
                self.name(part),
                term("", '−', round.lost(part))
            );
            sections.add("Health", words::facts([name, fate.to_owned()]));
        }
        let numbers = &self.rules.battle;
        let key = format!(
            "Skirmish hits on {}, Shock on {}, pursuit on {}. Dice shrink with Health. A hit costs 1 Health, \
             and {}% of that for a side that wins or ties.",
            at_least(numbers.skirmish_hits_on),
            at_least(numbers.shock_hits_on),
            at_least(numbers.pursuit_hits_on),
            numbers.winner_damage_percent
        );
        let title = format!("Round {}: {}", round.number, escape(&self.report.name));
        let card = Card::new(Tone::Battle, title)
            .line(self.story(round))
            .line(self.hits(round));
        sections.onto(card).footer(key)
    }

    fn orders(&self, part: usize, orders: &Orders) -> String {
        let army = self.army(part);
        let names = army.unit_names(self.rules);
        let shares = orders.shares.iter().flatten();
        let shares =
            shares.map(|share| share_line(&names[share.given.unit], share, orders.roll.target));
        let head = format!(
            "**{}** · {}{}",
            stance_word(orders.stance()),
            successes(orders).replace('\n', "\n-# "),
            small_print([self.reserve(army)])
        );
        [head].into_iter().chain(shares).join("\n")
    }

    /// A pool's line, then in small print its dice, how it came to its size, and who had a hand in that.
    fn pool(&self, (side, name): (Side, String), pool: &Pool, stat: Stat, notes: String) -> String {
        let per_unit = self
            .sources(side, Effect::ShockPerUnit)
            .filter(|_| stat == Stat::Shock)
            .map(|(name, amount)| format!("{name} {amount:+} a unit"));
        let modifiers = (self.report.armies_of(side))
            .flat_map(|army| &army.modifiers)
            .filter(|modifier| modifier.stat == stat)
            .map(|modifier| (escape(&modifier.name), modifier.amount));
        let named = (self.sources(side, stat.effect()).chain(modifiers))
            .map(|(name, amount)| format!("{name} {amount:+}"))
            .chain(per_unit)
            .join(", ");
        let named = (!named.is_empty()).then(|| format!("Includes {named}"));
        format!(
            "{name}: **{}** on {}{}",
            counted(pool.hits, "hit", "hits"),
            counted(pool.count, "die", "dice"),
            small_print(
                [d6_faces(&pool.faces, pool.target), notes]
                    .into_iter()
                    .chain(named)
            )
        )
    }

    /// What gives a side's armies this effect, with the amounts.
    fn sources(&self, side: Side, effect: Effect) -> impl Iterator<Item = (String, i32)> {
        let found = self
            .report
            .armies_of(side)
            .flat_map(move |army| army.sources(self.rules, effect));
        found.map(|(name, amount)| (escape(name), amount))
    }

    fn disorder(&self, struck: &[(usize, usize)]) -> String {
        let by_part = struck.iter().copied().into_group_map().into_iter().sorted();
        let mut lines = by_part.map(|(part, units)| {
            let names = self.army(part).unit_names(self.rules);
            let each = units.into_iter().sorted().dedup_with_count();
            let mut each = each.map(|(points, unit)| format!("{} +{points}", escape(&names[unit])));
            format!("-# Disorder for {}: {}", self.name(part), each.join(", "))
        });
        lines.join("\n")
    }

    /// The events that take one line or two.
    pub(super) fn incident(&self, event: &FieldEvent) -> String {
        match event {
            FieldEvent::Ambush {
                victim,
                roll,
                chances,
                noticed,
            } => {
                let wary = self.sources(*victim, Effect::NoticeAmbush).unique();
                let wary = wary.map(|(name, _)| format!(", {name}")).join("");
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
            } => format!(
                "{} of {} rolls {roll}: {} {:+}.",
                escape(&modifier.name),
                self.name(*part),
                modifier.stat,
                modifier.amount
            ),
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
            FieldEvent::BetterStance {
                part,
                stance,
                against,
                by_ground,
                dice,
            } => format!(
                "{}: {stance} beats {}{}, for **+{}**\n-# {} for each {} order that got through, and {} from a unit made for it",
                self.name(*part),
                stance_word(*against),
                if *by_ground { " on this ground" } else { "" },
                counted(*dice, "die", "dice"),
                self.rules.battle.stance_dice,
                stance.order(),
                self.rules.battle.made_for_dice
            ),
            FieldEvent::Reroll { part, first } => {
                let sources = self.army(*part).sources(self.rules, Effect::ShockRerolls);
                format!(
                    "{}: {} re-rolls {}\n-# {}",
                    sources.map(|(name, _)| escape(name)).join(", "),
                    self.name(*part),
                    counted(first.hits, "hit", "hits"),
                    d6_faces(&first.faces, first.target)
                )
            }
            FieldEvent::BreakTest {
                part,
                faces,
                wounds,
                weariness,
                total,
                morale,
                routed,
            } => format!(
                "{} {}: **{total}** against Morale {morale}\n-# dice {} · losses +{wounds}{}",
                self.name(*part),
                if *routed { "routed" } else { "held" },
                faces.iter().join(", "),
                term(" · weariness", '+', *weariness)
            ),
            _ => String::new(),
        }
    }

    pub(super) fn full_end(&self, outcome: Outcome) -> Card {
        let title = format!("Aftermath: {}", escape(&self.report.name));
        let card = Card::new(Tone::Battle, title).line(format!("{}.", self.verdict(outcome)));
        self.aftermath().fold(card, |card, (part, result)| {
            let army = self.army(part);
            let text = format!(
                "{} · lost {} soldiers\n{}{}",
                health(army.health, army.max_health),
                self.headcount(result.health_lost),
                self.gains(part, result, true),
                small_print(self.notes(part, result))
            );
            card.field(self.name(part), text)
        })
    }
}
