//! The sentences that tell what happened, from the tables in `data/story.toml`.

use std::collections::HashMap;
use std::sync::LazyLock;

use itertools::Itertools;
use serde::Deserialize;

use super::FieldNarrator;
use super::round::RoundFacts;
use tercio::rules::book::{Arm, Rulebook, Soldier, Stance};
use tercio::rules::field::{Fate, GroundKind, Outcome, Side};
use tercio::text::capitalised;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Topic {
    Opening,
    Ambush,
    Place,
    Meeting,
    Unopposed,
    Confusion,
    Result,
    Tie,
    Withdrawal,
    Rout,
    Destruction,
    Nightfall,
    Truce,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Margin {
    Narrow,
    Clear,
    Crushing,
}

impl Margin {
    fn of_hits(winner: u32, loser: u32) -> Self {
        let lead = winner.saturating_sub(loser);
        if lead <= 1 || lead * 5 <= winner {
            Self::Narrow
        } else if lead >= 4 && winner >= 2 * loser {
            Self::Crushing
        } else {
            Self::Clear
        }
    }

    /// By the share of its Health that a withdrawal cost an army.
    fn of_losses(lost: u32, health: u32) -> Self {
        match lost * 20 / (lost + health).max(1) {
            0 => Self::Narrow,
            1..=4 => Self::Clear,
            _ => Self::Crushing,
        }
    }
}

/// Lines, and when they may be used. The file explains each condition.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Passage {
    stance: Option<Stance>,
    against: Option<Stance>,
    arm: Option<Arm>,
    against_arm: Option<Arm>,
    side: Option<Side>,
    ground: Option<Vec<GroundKind>>,
    margin: Option<Margin>,
    upset: Option<bool>,
    #[serde(default)]
    period: bool,
    lines: Vec<String>,
}

static PASSAGES: LazyLock<HashMap<Topic, Vec<Passage>>> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../../data/story.toml")).expect("data/ is valid")
});

/// What a line must fit. Each pair is for `{one}` and then `{other}`.
#[derive(Debug, Clone, Copy)]
struct Cue {
    side: Side,
    stances: [Option<Stance>; 2],
    arms: [Option<Arm>; 2],
    ground: Option<GroundKind>,
    margin: Option<Margin>,
    is_upset: bool,
    is_period: bool,
}

impl Cue {
    fn lines(self, topic: Topic) -> Vec<&'static String> {
        fn allows<T: PartialEq>(condition: Option<T>, fact: Option<T>) -> bool {
            condition.is_none() || condition == fact
        }
        let fits = |passage: &&Passage| {
            let is_here = |kinds: &Vec<_>| {
                self.ground
                    .map_or(kinds.is_empty(), |kind| kinds.contains(&kind))
            };
            allows(passage.stance, self.stances[0])
                && allows(passage.against, self.stances[1])
                && allows(passage.arm, self.arms[0])
                && allows(passage.against_arm, self.arms[1])
                && allows(passage.side, Some(self.side))
                && allows(passage.margin, self.margin)
                && allows(passage.upset, Some(self.is_upset))
                && passage.ground.as_ref().is_none_or(is_here)
                && (self.is_period || !passage.period)
        };
        let passages = PASSAGES[&topic].iter().filter(fits);
        passages.flat_map(|passage| &passage.lines).collect()
    }
}

impl FieldNarrator<'_> {
    /// A line about `one` before any round, or about an end that no round brought.
    pub(super) fn prologue(&self, topic: Topic, one: Side) -> String {
        self.line(topic, one, &self.facts(&[]), None, None)
    }

    /// How the stances met and who had the better of it, and then who left the field.
    pub(super) fn story(&self, round: &RoundFacts) -> String {
        let mut sentences = Vec::new();
        if let Some(pools) = round.shock {
            let leads = |side: &Side| {
                let [own, other] = [*side, side.enemy()].map(|side| round.stances[side.index()]);
                own.is_some_and(|own| other.is_none_or(|other| own.beats() == other))
            };
            let one = Side::BOTH.into_iter().find(leads).unwrap_or(Side::Attacker);
            let topic = match round.stances {
                [Some(_), Some(_)] => Topic::Meeting,
                [None, None] => Topic::Confusion,
                _ => Topic::Unopposed,
            };
            let parts = [Topic::Place, topic].map(|topic| self.line(topic, one, round, None, None));
            let meeting = parts.iter().filter(|part| !part.is_empty()).join(", ");
            sentences.push(capitalised(&meeting) + ".");
            sentences.push(match round.winner {
                // The sentence about the loser's leaving says enough, unless the win is a surprise.
                Some(side)
                    if !round.is_upset(side)
                        && round
                            .left
                            .contains_key(&round.leaders[side.enemy().index()]) =>
                {
                    String::new()
                }
                Some(side) => {
                    let [won, lost] = [side, side.enemy()].map(|side| pools[side.index()].hits);
                    self.line(
                        Topic::Result,
                        side,
                        round,
                        Some(Margin::of_hits(won, lost)),
                        None,
                    )
                }
                None => self.line(Topic::Tie, one, round, None, None),
            });
        }
        // The card's other lines count the rest of those who left.
        let largest = round.left.iter().max_by_key(|(part, _)| {
            (
                round.leaders.contains(part),
                self.army(**part).starting_health,
            )
        });
        if let Some((&part, fate)) = largest {
            let (topic, margin) = match fate {
                Fate::Routed => (Topic::Rout, None),
                Fate::Destroyed => (Topic::Destruction, None),
                Fate::Withdrew => {
                    let margin =
                        Margin::of_losses(round.lost(part), self.health_after(round, part));
                    (Topic::Withdrawal, Some(margin))
                }
            };
            sentences.push(self.line(topic, self.army(part).side, round, margin, Some(part)));
        } else if self.report.outcome == Some(Outcome::Nightfall)
            && round.number == self.report.rounds
        {
            sentences.push(self.line(Topic::Nightfall, Side::Attacker, round, None, None));
        }
        sentences
            .iter()
            .filter(|sentence| !sentence.is_empty())
            .join(" ")
    }

    /// `army` stands for `{one}` in place of its whole side.
    fn line(
        &self,
        topic: Topic,
        one: Side,
        round: &RoundFacts,
        margin: Option<Margin>,
        army: Option<usize>,
    ) -> String {
        let sides = [one, one.enemy()];
        let soldiers = sides.map(|side| self.foremost(round, side));
        let cue = Cue {
            side: one,
            stances: sides.map(|side| round.stances[side.index()]),
            arms: soldiers.map(|soldier| soldier.map(|soldier| soldier.arm)),
            ground: self
                .report
                .ground
                .seen_as()
                .filter(|kind| GroundKind::all(Rulebook::standard()).contains(kind)),
            margin,
            is_upset: round.is_upset(one),
            is_period: self.has_standard_soldiers(),
        };
        let lines = cue.lines(topic);
        let Some(line) = lines.get(self.variant(round.number) % lines.len().max(1)) else {
            return String::new();
        };
        let [own, other] = sides.map(|side| round.leaders[side.index()]);
        let unit = |soldier: Option<&Soldier>| {
            soldier.map_or_else(String::new, |soldier| self.short(&soldier.name))
        };
        // Every second piece is a placeholder. Names go in last, so that braces in them stay text.
        let pieces = line
            .split(['{', '}'])
            .enumerate()
            .map(|(index, piece)| match piece {
                _ if index % 2 == 0 => piece.to_owned(),
                "one" => self.bold(army.unwrap_or(own)),
                "other" => self.bold(other),
                "one_unit" => unit(soldiers[0]),
                _ => unit(soldiers[1]),
            });
        pieces.collect()
    }

    /// Differs between battles, and moves on with each round so that no line comes twice running.
    fn variant(&self, round: u32) -> usize {
        let health: u32 = self
            .report
            .armies
            .iter()
            .take(2)
            .map(|army| army.starting_health)
            .sum();
        self.report.id.0 as usize + health as usize + round as usize
    }

    /// The soldiers of a side's leading army who got most orders of its stance, and above all those
    /// who are made for it.
    fn foremost(&self, round: &RoundFacts, side: Side) -> Option<&Soldier> {
        let (part, stance) = (round.leaders[side.index()], round.stances[side.index()]);
        let merit = |(unit, soldier): &(usize, &Soldier)| {
            let orders = round.orders_of(part, *unit);
            let given = orders
                .filter(|order| Some(*order) == stance.map(Stance::order))
                .count();
            (given > 0, soldier.made_for() == stance, given)
        };
        let soldiers = self.army(part).soldiers(self.rules).enumerate();
        soldiers.max_by_key(merit).map(|(_, soldier)| soldier)
    }

    fn has_standard_soldiers(&self) -> bool {
        let standard = &Rulebook::standard().soldiers;
        self.rules.soldiers.iter().all(|(key, soldier)| {
            standard
                .get(key)
                .is_some_and(|known| known.name == soldier.name)
        })
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn every_line_fits_a_singular_and_a_plural_name() {
        for line in PASSAGES
            .values()
            .flatten()
            .flat_map(|passage| &passage.lines)
        {
            let pieces = line.split(['{', '}']).collect_vec();
            for (name, after) in pieces[1..].iter().tuples() {
                let known = ["one", "other", "one_unit", "other_unit"];
                let agreeing = [" was ", " were ", " is ", " are ", " has ", " have ", "'"];
                assert!(known.contains(name), "{line}");
                assert!(
                    !agreeing.iter().any(|word| after.starts_with(word)),
                    "{line}"
                );
            }
            assert!(line.len() <= 100, "{line}");
        }
    }

    #[test]
    fn every_round_has_a_choice_of_lines_under_house_rules_too() {
        let margins = [Margin::Narrow, Margin::Clear, Margin::Crushing];
        for (stance, margin, is_upset) in iproduct!(Stance::ALL, margins, [false, true]) {
            let cases = [
                (Topic::Meeting, Some(stance)),
                (Topic::Meeting, Some(stance.beats())),
                (Topic::Unopposed, None),
                (Topic::Result, Some(stance)),
                (Topic::Result, None),
                (Topic::Withdrawal, None),
            ];
            for (topic, against) in cases {
                let cue = Cue {
                    side: Side::Attacker,
                    stances: [Some(stance), against],
                    arms: [None; 2],
                    ground: None,
                    margin: Some(margin),
                    is_upset,
                    is_period: false,
                };
                assert!(cue.lines(topic).len() >= 2, "{topic:?} {cue:?}");
            }
        }
    }
}
