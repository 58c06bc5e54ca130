//! The cards of a field battle. A step shows one short card with a picture, and logs every die.

pub mod dice;
mod end;
mod full;
mod muster;
mod picture;
mod round;
mod story;
pub mod waiting;

use itertools::Itertools;

use self::round::RoundFacts;
use crate::battle::table;
use crate::orders::cards::stance_buttons;
use crate::outcome;
use crate::taps::{ArmyTap, BattleTap, Deal, TurnTap};
use tercio::bot::reply::{Button, Card, Reply, escape, length, shorten};
use tercio::rules::book::Rulebook;
use tercio::rules::field::{Fate, FieldEvent, Side};
use tercio::text::{MAX_NAME, thousands};
use tercio::war::{BattleCard, FieldArmy, FieldReport, View};

/// A card has 900 characters at most, and a note that a GM acted may be added to it.
const CARD_LENGTH: usize = 780;
/// Few names are longer.
const USUAL_NAME: usize = 28;

/// How much a card says.
#[derive(Clone, Copy)]
struct CardSpace {
    /// The most of a name, in the UTF-16 units that Discord counts.
    name: usize,
    /// There is room for each army's own figures, besides its side's totals.
    lists_armies: bool,
    /// There is room for what the picture or the Dice button also tells.
    is_ample: bool,
}

impl CardSpace {
    /// From the most to the least.
    const ALL: [Self; 7] = [
        Self::new(2 * MAX_NAME, true, true),
        Self::new(USUAL_NAME, true, true),
        Self::new(USUAL_NAME, true, false),
        Self::new(16, true, false),
        Self::new(USUAL_NAME, false, false),
        Self::new(16, false, false),
        Self::new(8, false, false),
    ];

    const fn new(name: usize, lists_armies: bool, is_ample: bool) -> Self {
        Self {
            name,
            lists_armies,
            is_ample,
        }
    }
}

/// The battle as it stands, under a line that says whom it waits for.
pub fn status(view: View, report: &FieldReport, waiting: String) -> Reply {
    let narrator = FieldNarrator::new(view, report);
    let card = narrator.fitted(|narrator| narrator.status());
    let reply = Reply {
        content: waiting,
        ..narrator.reply(view, card, &narrator.facts(&[]))
    };
    if view.channel_of(report.id) == Some(view.viewer().channel) {
        reply.into_battle_card(narrator.battle_card(true))
    } else {
        reply
    }
}

/// All that acts in the battle, for the caller alone.
pub fn line_up(view: View, report: &FieldReport) -> Reply {
    Reply::from(FieldNarrator::new(view, report).full_opening(&[])).private()
}

/// The opening, each round and the end, with every die, as the log keeps them.
pub fn told_in_full(view: View, report: &FieldReport) -> Vec<Card> {
    let narrator = FieldNarrator::new(view, report);
    let told = chapters(report).into_iter().map(|events| match events {
        [FieldEvent::Round(_), ..] => narrator.full_round(&narrator.facts(events)),
        [FieldEvent::Ended(outcome), ..] => narrator.full_end(*outcome),
        _ => narrator.full_opening(events),
    });
    told.collect()
}

/// One card for whatever a step has brought about: the opening, a round, several, or the end.
pub fn report(view: View, report: &FieldReport) -> Reply {
    let narrator = FieldNarrator::new(view, report);
    let rounds = chapters(report)
        .into_iter()
        .filter(|events| matches!(events, [FieldEvent::Round(_), ..]))
        .map(|events| narrator.facts(events))
        .collect_vec();
    let card = narrator.fitted(|narrator| match report.outcome {
        Some(outcome) => narrator.end(outcome, &rounds),
        None if rounds.is_empty() => narrator.opening(),
        None => narrator.rounds(&rounds),
    });
    let at_rest = narrator.facts(&[]);
    let mut reply = narrator.reply(view, card, rounds.last().unwrap_or(&at_rest));
    let sequel = outcome::sequel(view, &report.sequel);
    reply.cards.extend(sequel.clone());
    reply
        .logging(
            told_in_full(view, report)
                .into_iter()
                .chain(sequel)
                .collect(),
        )
        .into_battle_card(narrator.battle_card(false))
}

/// The events of the opening, of each round and of the end. An opening may have none.
fn chapters(report: &FieldReport) -> Vec<&[FieldEvent]> {
    if report.events.is_empty() {
        return vec![&[]];
    }
    let goes_on = |_: &_, next: &_| !matches!(next, FieldEvent::Round(_) | FieldEvent::Ended(_));
    report.events.chunk_by(goes_on).collect()
}

/// A name cut to `limit` UTF-16 units. It keeps its end, where like names tend to differ.
fn abridged(name: &str, limit: usize) -> String {
    if length(name) <= limit {
        return name.to_owned();
    }
    let last_word = name.rsplit(' ').next().unwrap_or_default();
    let mut ends = last_word.char_indices().map(|(at, _)| &last_word[at..]);
    let end = ends
        .find(|end| length(end) <= limit / 3)
        .unwrap_or_default();
    shorten(name, limit - length(end)) + end
}

fn fate_word(fate: Fate) -> &'static str {
    match fate {
        Fate::Routed => "routed",
        Fate::Withdrew => "withdrew",
        Fate::Destroyed => "destroyed",
    }
}

#[derive(Clone, Copy)]
struct FieldNarrator<'a> {
    rules: &'a Rulebook,
    report: &'a FieldReport,
    room: CardSpace,
}

impl<'a> FieldNarrator<'a> {
    fn new(view: View<'a>, report: &'a FieldReport) -> Self {
        Self {
            rules: view.rules(),
            report,
            room: CardSpace::ALL[0],
        }
    }

    /// The card with the most room that stays within [`CARD_LENGTH`].
    fn fitted(self, write: impl Fn(Self) -> Card) -> Card {
        // Two armies have no list of armies that would be worth a cut in their names.
        let is_duel = self.report.armies.len() == 2;
        let cards = CardSpace::ALL
            .into_iter()
            .filter(|room| !(is_duel && room.lists_armies && room.name < USUAL_NAME))
            .map(|room| write(Self { room, ..self }));
        let fitting = cards.find_or_last(|card| card.length() <= CARD_LENGTH);
        fitting.expect("there are rooms")
    }

    /// `card` with the picture of `round` and the battle's buttons.
    fn reply(&self, view: View, card: Card, round: &RoundFacts) -> Reply {
        let (id, rounds) = (self.report.id, self.report.rounds);
        let field = self.battlefield(round);
        let reply = Reply::from(card).sketch(field.svg(), field.alt_text());
        let details = match self.report.entry {
            Some(entry) => Button::new("Dice", BattleTap::Dice(id, entry, None)),
            None => Button::new("Line-up", BattleTap::LineUp(id)),
        };
        if self.report.outcome.is_none() && self.report.on_table {
            return table::with_buttons(view, id, reply);
        }
        if self.report.outcome.is_none() {
            return reply
                .buttons(stance_buttons(|deal| BattleTap::Deal(id, rounds, deal)))
                .buttons([
                    Button::new("Advised", BattleTap::Deal(id, rounds, Deal::Advised)),
                    Button::new("By hand", BattleTap::ByHand(id, rounds)),
                    Button::new("Next round", BattleTap::Round(id, rounds)),
                ])
                .buttons([
                    details,
                    Button::new("Standing plan", BattleTap::Plans(id)),
                    Button::new("Withdraw", BattleTap::AskWithdraw(id, rounds)),
                ]);
        }
        if view.has_turns() {
            return reply.buttons([Button::primary("My turn", TurnTap::Show), details]);
        }
        let sheets = self.report.armies.iter().take(9);
        let sheets = sheets.map(|army| Button::new(&army.name, ArmyTap::Sheet(army.id)));
        reply.buttons([details].into_iter().chain(sheets))
    }

    fn battle_card(&self, says_it_waits: bool) -> BattleCard {
        BattleCard {
            battle: self.report.id,
            rounds: self.report.rounds,
            says_it_waits,
        }
    }

    fn army(&self, part: usize) -> &'a FieldArmy {
        &self.report.armies[part]
    }

    fn parts_of(&self, side: Side) -> impl Iterator<Item = usize> + Clone + use<'a> {
        (self.report.armies.iter()).positions(move |army| army.side == side)
    }

    /// A name that a user chose, as Markdown that fits the card's room.
    fn short(&self, name: &str) -> String {
        escape(&abridged(name, self.room.name))
    }

    fn name(&self, part: usize) -> String {
        self.short(&self.army(part).name)
    }

    fn bold(&self, part: usize) -> String {
        format!("**{}**", self.name(part))
    }

    /// As plain text. Its usual form is two armies' names.
    fn battle_name(&self) -> String {
        shorten(&self.report.name, 2 * self.room.name + " vs ".len())
    }

    /// Its army's name, or its role if it has several.
    fn side(&self, side: Side) -> String {
        match (self.parts_of(side).exactly_one(), side) {
            (Ok(only), _) => self.name(only),
            (Err(_), Side::Attacker) => "Attackers".to_owned(),
            (Err(_), Side::Defender) => "Defenders".to_owned(),
        }
    }

    /// What characters have done, as `Sleep ruined: Swedes, Morale -2`.
    fn feats(&self) -> String {
        let feats = self.report.feats.iter().filter(|_| self.room.lists_armies);
        let lines = feats.map(|(part, feat)| {
            let (name, army) = (self.short(&feat.name), self.name(*part));
            format!("{name}: {army}, {} {:+}", feat.stat, feat.amount)
        });
        crate::words::some(lines, 3)
    }

    /// The sum of `value` over a side's armies.
    fn total(&self, side: Side, value: impl Fn(&FieldArmy) -> u32) -> u32 {
        self.report.armies_of(side).map(value).sum()
    }

    /// So much Health as a number of soldiers.
    fn headcount(&self, health: u32) -> String {
        thousands(i64::from(health) * i64::from(self.rules.raising.soldiers_per_health))
    }
}
