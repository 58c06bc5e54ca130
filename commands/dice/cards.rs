//! Cards for rolls, odds and macros.

use itertools::Itertools;

use super::request::{Asked, Known, MAX_COMPARED};
use crate::taps::{Audience, DiceTap, Purpose};
use crate::words::bold;
use tercio::bot::reply::{Button, Card, Choice, Menu, Reply, Tone, escape, mention};
use tercio::dice::{Condition, Error, Method, Odds, Roll, RollRequest, Thrown};
use tercio::draw::{self, odds};
use tercio::ids::UserId;
use tercio::text::{clip, thousands};
use tercio::war::{Macro, SecretRoll};

/// Of a card's text, leaving room for a line more.
const ROOM: usize = 4_000;
/// The bytes of notation that a `custom_id` has room for.
const MOST_IN_BUTTON: usize = 50;

pub fn result(thrown: &Thrown, tapper: Option<UserId>) -> String {
    let text = thrown.markdown(ROOM, escape);
    match tapper {
        Some(user) => format!("{text}\n-# Rolled by {}", mention(user)),
        None => text,
    }
}

pub fn rolled(asked: Asked, text: String, audience: Audience) -> Reply {
    let mut card = Card {
        text,
        ..Card::new(Tone::Plain, asked.title)
    };
    // The dice of a plain roll say what it was, so its buttons carry the notation, if it fits.
    let fits = asked.notation.len() <= MOST_IN_BUTTON
        && !asked
            .notation
            .contains(|letter: char| letter.is_control() || "\"\\".contains(letter));
    let [again, odds] = if fits && asked.request.is_plain() && card.title.is_empty() {
        [Purpose::Roll(audience), Purpose::Odds(None)]
            .map(|purpose| DiceTap::Of(purpose, asked.notation.clone()))
    } else {
        card.footer = asked.notation;
        [DiceTap::Again(audience), DiceTap::Odds]
    };
    let odds = (asked.request.rolls().len() <= MAX_COMPARED).then(|| Button::new("Odds", odds));
    Reply::from(card)
        .buttons(
            [Button::primary("Roll again", again)]
                .into_iter()
                .chain(odds),
        )
        .private_if(audience != Audience::All)
}

pub fn secret_notice(roller: UserId, id: u64) -> Reply {
    let line = mention(roller) + " rolled in secret. They and the GMs can see the result.";
    Reply::from(Card::new(Tone::Plain, "Secret roll").line(line))
        .buttons([Button::new("Show result", DiceTap::Reveal(id))])
}

pub fn secret(roll: &SecretRoll) -> Reply {
    let card = Card::new(Tone::Plain, "Secret roll").line(&roll.text);
    Reply::from(card.stat("Rolled by", mention(roll.roller))).private()
}

/// Why notation was refused, where, and its readings. With a `purpose`, each reading is a button.
pub fn misread(typed: &str, error: &Error, hint: &str, purpose: Option<Purpose>) -> Reply {
    let reply = Reply {
        content: format!("{error}{}{}", escape(hint), pointer(typed, error)),
        ..Reply::default().private()
    };
    let readings = error.readings();
    if readings.is_empty() {
        return reply;
    }
    let explained = readings.iter().map(|reading| {
        let words = reading.parse().map(|request| clip(&words(&request), 300));
        let words = words.unwrap_or_else(|_: Error| "which leaves another question".to_owned());
        format!("{}\n{words}", bold(&clip(reading, 200)))
    });
    let card = Card::new(Tone::Plain, "Did you mean").line(explained.format("\n\n").to_string());
    let buttons = readings.iter().enumerate().filter_map(|(index, reading)| {
        Some(Button::new(reading, DiceTap::Reading(index, purpose?)))
    });
    reply.card(card.footer(typed)).buttons(buttons)
}

/// As much of the text around the fault as a phone shows on one line, with marks under the fault.
fn pointer(typed: &str, error: &Error) -> String {
    const WIDTH: usize = 30;
    let place = error.place();
    let skipped = place.start.saturating_sub(WIDTH / 2);
    // Nothing can escape a backtick inside a code block.
    let shown = typed.chars().skip(skipped).map(|letter| match letter {
        '`' => 'ˋ',
        _ if letter.is_control() => ' ',
        _ => letter,
    });
    let lead = if skipped > 0 { "…" } else { "" };
    let line = clip(&format!("{lead}{}", String::from_iter(shown)), WIDTH);
    let indent = place.start - skipped + lead.chars().count();
    let marks = "^".repeat(place.len().clamp(1, WIDTH - indent));
    format!("\n```\n{line}\n{:indent$}{marks}\n```", "")
}

fn words(request: &RollRequest) -> String {
    request.rolls().iter().map(Roll::words).join("; then ")
}

/// A card and a chart for each roll. Drawing is slow.
pub fn odds(
    asked: &Asked,
    odds: impl Iterator<Item = Odds>,
    target: Option<i64>,
) -> Result<Reply, draw::Error> {
    let mut reply = Reply::default();
    for ((roll, odds), number) in asked.request.rolls().iter().zip(odds).zip(1..) {
        let name = match asked.request.rolls() {
            [_] => asked.notation.clone(),
            _ => roll.to_string(),
        };
        let marked = target.map(Condition::AtLeast).or(roll.test());
        let file = format!("odds-{number}.png");
        let card = odds_card(&name, roll, &odds, target).image(&file);
        let chart = odds::chart(name, &odds, marked);
        reply = reply
            .card(card)
            .picture(&file, chart.png()?, chart.alt_text());
    }
    if let Some(last) = reply.cards.last_mut() {
        last.footer.clone_from(&asked.notation);
    }
    Ok(reply.buttons([Button::primary("Roll it", DiceTap::Again(Audience::All))]))
}

fn odds_card(name: &str, roll: &Roll, totals: &Odds, target: Option<i64>) -> Card {
    let mut card = Card::new(Tone::Plain, format!("Odds of {}", escape(&clip(name, 80))))
        .line(format!("*{}*", clip(&roll.words(), 600)));
    if roll.repeats() > 1 {
        card = card.line("The figures are for one roll.");
    }
    let end = |end: Option<i64>| end.map_or_else(|| "no limit".to_owned(), |end| end.to_string());
    let passing = roll.test().map(|test| totals.of_passing(test));
    if let Some(passing) = &passing {
        card = card.line(format!(
            "A pass counts as 1 and a fail as 0. The total runs from {} to {}, with a mean of {}.",
            end(totals.min),
            end(totals.max),
            decimal(totals.mean()),
        ));
        card = card.field("Chance to pass", chance(passing.mean()));
    }
    if let Some(target) = target {
        let reach = totals.chance(Condition::AtLeast(target));
        card = card.field(format!("Chance of {target} or more"), chance(reach));
    }
    let figures = passing.as_ref().unwrap_or(totals);
    let usual = format!("{} to {}", totals.quantile(0.1), totals.quantile(0.9));
    card.line(method(totals))
        .stat("Mean", decimal(figures.mean()))
        .stat("Min", end(figures.min))
        .stat("Max", end(figures.max))
        .stat("Usual total", format!("{usual}, at least 8 times in 10"))
}

fn method(odds: &Odds) -> String {
    match odds.method {
        Method::Exact { cut_off: 0.0 } => "Exact.".to_owned(),
        Method::Exact { cut_off } => {
            format!("Exact, but for a cut-off tail of explosions with a chance of {cut_off:.1e}.")
        }
        // Two standard errors, and for a chance the widest that they can be.
        Method::Sampled { throws } => {
            let root = (throws as f64).sqrt();
            let error = 2.0 * odds.deviation() / root;
            format!(
                "**Sampled** from {} throws, as working it out would take too long. Expect \
                 chances within {:.1} points and the mean total within {}. Min and Max are not \
                 sampled.",
                thousands(throws as i64),
                100.0 / root,
                decimal(if error < 1.0 { error } else { error.ceil() }),
            )
        }
    }
}

/// To four places, or to two for a large number, or to three figures for a tiny one.
fn decimal(number: f64) -> String {
    let places = match number.abs() {
        ..1e-12 => return "0".to_owned(),
        ..1e-3 => return format!("{number:.2e}"),
        ..1e4 => 4,
        _ => 2,
    };
    let text = format!("{number:.places$}");
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Long odds read better as "1 in 46,656".
fn chance(chance: f64) -> String {
    match chance {
        0.0 => "0%".to_owned(),
        ..1e-12 => "under 1 in a trillion".to_owned(),
        ..0.001 => format!(
            "{:.4}% (1 in {})",
            chance * 100.0,
            thousands(chance.recip().round() as i64)
        ),
        1.0 => "100%".to_owned(),
        0.9999.. => "over 99.99%".to_owned(),
        _ => format!("{:.2}%", chance * 100.0),
    }
}

pub fn macro_title(saved: &Macro) -> String {
    escape(&saved.name)
}

fn whose(shared: bool) -> &'static str {
    if shared { "this server's" } else { "your" }
}

pub fn macro_saved(
    saved: &Macro,
    request: &RollRequest,
    old: Option<Macro>,
    shared: bool,
) -> Reply {
    let card = Card::new(Tone::Plain, macro_title(saved))
        .line(format!(
            "Saved among {} macros. Give its name to `/roll` or `/odds`.",
            whose(shared)
        ))
        .line(format!("*{}*", clip(&words(request), 1_000)))
        .field(
            "It replaces",
            old.map_or(String::new(), |old| escape(&old.dice)),
        )
        .footer(&saved.dice);
    Reply::from(card)
        .buttons([Button::primary("Roll it", DiceTap::Again(Audience::All))])
        .private_if(!shared)
}

pub fn macro_deleted(old: &Macro, shared: bool) -> Reply {
    let (whose, dice) = (whose(shared), bold(&old.dice));
    let line = format!("Deleted from {whose} macros. It was {dice}");
    Reply::from(Card::new(Tone::Plain, macro_title(old)).line(line)).private_if(!shared)
}

pub fn macro_list(known: &Known) -> Reply {
    let line = |saved: &Macro| format!("{} {}", bold(&saved.name), escape(&saved.dice));
    let [own, shared] =
        [&known.own, &known.shared].map(|macros| macros.iter().map(line).join("\n"));
    let mut card = Card::new(Tone::Plain, "Macros")
        .field("Yours", own)
        .field("This server's", shared);
    if card.fields.is_empty() {
        card = card.line("None yet. Try `/macro save name:fireball dice:8d6`.");
    }
    let choice = |saved: Macro| Choice::new(&saved.name, &saved.name).note(saved.dice);
    let choices = known.all().into_iter().map(choice);
    let menu = Menu::new("Roll one", DiceTap::Macro, choices);
    Reply::from(card).menu(menu).private()
}
