//! The card of a round, or of several that were fought at once.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{FieldNarrator, fate_word};
use tercio::bot::reply::{Card, Tone, escape};
use tercio::rules::book::Stance;
use tercio::rules::field::{Fate, FieldEvent, Side};
use tercio::rules::orders::{Order, Orders, Pool, Share};
use tercio::text::{capitalised, counted, listed, thousands};

/// What a round's events come to. Each pair is the attacker's and then the defender's.
#[derive(Default)]
pub(super) struct RoundFacts<'a> {
    /// 0 where the events are of no round.
    pub number: u32,
    pub events: &'a [FieldEvent],
    /// The armies that were on the field, by part.
    pub present: Vec<usize>,
    /// Each side's largest army that did not withdraw. Its stance is the side's.
    pub leaders: [usize; 2],
    pub stances: [Option<Stance>; 2],
    /// The side whose leader had the better stance, and the stance that it beat.
    pub better: Option<(Side, Option<Stance>)>,
    /// The dice that the better stance added to each side's Shock roll.
    pub stance_dice: [u32; 2],
    pub shock: Option<&'a [Pool; 2]>,
    pub winner: Option<Side>,
    /// The side that struck at an enemy who withdrew, and its roll.
    pub parting_blow: Option<(Side, &'a Pool)>,
    /// An army that routs and is then cut down has the later fate.
    pub left: BTreeMap<usize, Fate>,
    orders: BTreeMap<usize, &'a Orders>,
    /// The Health that an army lost, and what it then had.
    damage: BTreeMap<usize, (u32, u32)>,
}

impl RoundFacts<'_> {
    pub fn lost(&self, part: usize) -> u32 {
        self.damage.get(&part).map_or(0, |(lost, _)| *lost)
    }

    /// Whether a win for `winner` goes against the better stance.
    pub fn is_upset(&self, winner: Side) -> bool {
        self.better.is_some_and(|(side, _)| side != winner)
    }

    pub fn stance_of(&self, part: usize) -> Option<Stance> {
        self.orders.get(&part)?.stance()
    }

    /// Those that got through to a unit.
    pub fn orders_of(&self, part: usize, unit: usize) -> impl Iterator<Item = Order> {
        let orders = self.orders.get(&part).into_iter();
        let shares = orders.flat_map(|orders| orders.shares.iter().flatten());
        shares
            .filter(move |share| share.given.unit == unit)
            .flat_map(Share::orders)
    }
}

pub(super) fn stance_word(stance: Option<Stance>) -> String {
    stance.map_or_else(|| "no stance".to_owned(), |stance| stance.to_string())
}

impl<'a> FieldNarrator<'a> {
    pub(super) fn facts(&self, events: &'a [FieldEvent]) -> RoundFacts<'a> {
        let mut round = RoundFacts {
            events,
            ..RoundFacts::default()
        };
        let mut with_better_stance = Vec::new();
        for event in events {
            match event {
                FieldEvent::Round(number) => round.number = *number,
                FieldEvent::Orders { part, orders, .. } => _ = round.orders.insert(*part, orders),
                FieldEvent::BetterStance {
                    part,
                    against,
                    dice,
                    ..
                } => {
                    with_better_stance.push((*part, *against));
                    round.stance_dice[self.army(*part).side.index()] += dice;
                }
                FieldEvent::Shock { pools, winner, .. } => {
                    (round.shock, round.winner) = (Some(pools), *winner);
                }
                FieldEvent::Pursuit {
                    fleeing,
                    blow: Some((_, pool)),
                    ..
                } => {
                    round.parting_blow = Some((fleeing.enemy(), pool));
                }
                FieldEvent::Left { part, fate } => _ = round.left.insert(*part, *fate),
                FieldEvent::Damage {
                    part,
                    amount,
                    health,
                } => {
                    round
                        .damage
                        .insert(*part, (round.lost(*part) + amount, *health));
                }
                _ => {}
            }
        }
        let is_present = |part: &usize| {
            self.army(*part).fate.is_none()
                || round.left.contains_key(part)
                || round.damage.contains_key(part)
        };
        round.present = (0..self.report.armies.len()).filter(is_present).collect();
        round.leaders = Side::BOTH.map(|side| {
            let size = |part: &usize| {
                let began_with = self.health_after(&round, *part) + round.lost(*part);
                (
                    round.present.contains(part),
                    round.left.get(part) != Some(&Fate::Withdrew),
                    began_with,
                    std::cmp::Reverse(*part),
                )
            };
            self.parts_of(side).max_by_key(size).unwrap_or_default()
        });
        round.stances = round.leaders.map(|part| round.stance_of(part));
        round.better = with_better_stance
            .into_iter()
            .find(|(part, _)| round.leaders.contains(part))
            .map(|(part, against)| (self.army(part).side, against));
        round
    }

    /// Before any Chirurgeons have done their work.
    pub(super) fn health_after(&self, round: &RoundFacts, part: usize) -> u32 {
        round
            .damage
            .get(&part)
            .map_or(self.army(part).health, |(_, after)| *after)
    }

    /// `rounds` must hold at least one.
    pub(super) fn rounds(&self, rounds: &[RoundFacts]) -> Card {
        let title = format!("{}: {}", span(rounds), escape(&self.battle_name()));
        self.with_sides(self.told(Card::new(Tone::Battle, title), rounds), rounds)
    }

    /// The story of the last of `rounds`, and then its figures or a line for each round.
    pub(super) fn told(&self, card: Card, rounds: &[RoundFacts]) -> Card {
        let Some(last) = rounds.last() else {
            return card;
        };
        let figures = if rounds.len() == 1 {
            let mut lines = vec![self.stances(last), self.hits(last)];
            lines.extend(self.incidents(last));
            lines
        } else {
            let most = if self.room.is_ample { 10 } else { 3 };
            let shown = &rounds[rounds.len().saturating_sub(most)..];
            shown.iter().map(score).collect()
        };
        let figures = figures.iter().filter(|line| !line.is_empty()).join("\n");
        card.line(format!("{}\n\n{figures}", self.story(last)).trim_end())
    }

    /// Which stance was the better, and what it earned.
    fn stances(&self, round: &RoundFacts) -> String {
        let Some((side, other)) = round.better.filter(|_| round.shock.is_some()) else {
            return String::new();
        };
        let own = round.stances[side.index()];
        let why = if own == other {
            format!("The ground favoured {}", stance_word(own))
        } else {
            format!("{} beat {}", stance_word(own), stance_word(other))
        };
        let dice = counted(round.stance_dice[side.index()], "die", "dice");
        format!("{why}: +{dice} for {}.", self.side(side))
    }

    pub(super) fn hits(&self, round: &RoundFacts) -> String {
        let Some(pools) = round.shock else {
            return round.parting_blow.map_or_else(String::new, |(side, pool)| {
                let hits = counted(pool.hits, "unanswered hit", "unanswered hits");
                format!("**{}** struck {hits}.", self.side(side))
            });
        };
        let hits = |side: Side| counted(pools[side.index()].hits, "hit", "hits");
        match round.winner {
            Some(side) => format!(
                "The round goes to **{}**, {} to {}.",
                self.side(side),
                hits(side),
                thousands(pools[side.enemy().index()].hits)
            ),
            None => format!("The round is tied at {}.", hits(Side::Attacker)),
        }
    }

    /// What else turned the round, in small print. Without room, only who left the field.
    fn incidents(&self, round: &RoundFacts) -> Vec<String> {
        let told = round.events.iter().filter_map(|event| match event {
            FieldEvent::Surprised { part } => {
                Some(format!("{}: no orders, after the ambush", self.name(*part)))
            }
            FieldEvent::Mishap { part, source, roll } if roll.struck() => Some(format!(
                "{}: a mishap with the {}",
                self.name(*part),
                self.short(source)
            )),
            FieldEvent::Reroll { part, .. } => {
                Some(format!("{} re-rolled the Shock dice", self.name(*part)))
            }
            FieldEvent::BreakTest {
                part,
                total,
                morale,
                routed,
                ..
            } => Some(format!(
                "{} {} the break test: {total} against Morale {morale}",
                self.name(*part),
                if *routed { "failed" } else { "passed" },
            )),
            FieldEvent::Pursuit {
                damage, blow: None, ..
            } if *damage > 0 => Some(format!("The pursuit cost {} Health", thousands(*damage))),
            _ => None,
        });
        let told = told.filter(|_| self.room.is_ample);
        // The story tells of one army that left.
        let several = round.left.values().filter(|_| round.left.len() > 1);
        let fates = several
            .map(|fate| fate_word(*fate))
            .sorted()
            .dedup_with_count();
        let fates =
            listed(fates.map(|(count, fate)| {
                format!("{} {fate}", counted(count as u32, "army", "armies"))
            }));
        let lines = told.chain((!fates.is_empty()).then_some(fates));
        lines.map(|line| format!("-# {line}.")).collect()
    }
}

/// `Round 3`, or `Rounds 1 to 3`.
pub(super) fn span(rounds: &[RoundFacts]) -> String {
    match rounds {
        [] => String::new(),
        [only] => format!("Round {}", only.number),
        [first, .., last] => format!("Rounds {} to {}", first.number, last.number),
    }
}

/// One round of several, with the attacker first and the winner's stance in bold.
fn score(round: &RoundFacts) -> String {
    let [attacker, defender] = Side::BOTH.map(|side| {
        let stance = capitalised(&stance_word(round.stances[side.index()]));
        if round.winner == Some(side) {
            format!("**{stance}**")
        } else {
            stance
        }
    });
    let hits = round.shock.map_or_else(String::new, |[first, second]| {
        format!(
            ", {} to {} hits",
            thousands(first.hits),
            thousands(second.hits)
        )
    });
    format!("`{}` {attacker} v {defender}{hits}", round.number)
}
