//! A letter, the list of a viewer's letters, and the forms in which they are written.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::taps::{LetterTap, TurnTap};
use crate::words::{Page, facts, quote, some, when};
use tercio::bot::reply::{Button, Card, Choice, Input, Menu, Modal, Reply, Tone, escape};
use tercio::ids::{LetterId, PictureId};
use tercio::text::{clip, counted, listed};
use tercio::war::{
    Address, Correspondent, Envelope, KnownLetter, LetterPart, MAX_LETTER, Result, View,
};

const LETTERS_ON_A_PAGE: usize = 8;
/// On a turn's card, and the characters of each.
const NEW_LETTERS: usize = 3;
const EXCERPT: usize = 200;

/// `From Royal Army (The Crown)`
fn heading(known: KnownLetter) -> String {
    let KnownLetter { from, to, .. } = known;
    match known.part {
        LetterPart::Received if *from == Correspondent::Gm => "Word from the GM".to_owned(),
        LetterPart::Received => format!("From {from}"),
        LetterPart::Sent => format!("To {to}"),
        LetterPart::Intercepted => format!("Intercepted: {from} to {to}"),
        LetterPart::Overseen => format!("From {from} to {to}"),
    }
}

/// What the viewer knows of a letter besides its heading and its words.
fn particulars(known: KnownLetter) -> String {
    let readers = listed(known.interceptions.iter().map(|read| &read.by));
    facts([
        format!("Turn {}", known.week),
        match known.part {
            LetterPart::Received => format!("for {}", known.to.name()),
            LetterPart::Sent => format!("signed {}", known.from.name()),
            LetterPart::Intercepted | LetterPart::Overseen => String::new(),
        },
        known
            .due
            .map(|turn| format!("arrives as turn {turn} opens"))
            .unwrap_or_default(),
        when(!readers.is_empty(), format!("read on the way by {readers}")),
    ])
}

fn excerpt(known: KnownLetter, length: usize) -> String {
    let words = clip(&known.words.split_whitespace().join(" "), length);
    let picture = when(known.picture.is_some(), " · with a picture");
    format!(
        "**{}**{picture}\n{}",
        escape(&heading(known)),
        quote(&words)
    )
}

/// A card with a GM's picture, if there is one. The text that goes with it is its description.
pub fn pictured(card: Card, picture: Option<PictureId>, words: &str) -> Card {
    match picture {
        Some(id) => card.stored_picture(id, format!("The GM's picture for: {words}")),
        None => card,
    }
}

fn card(known: KnownLetter) -> Card {
    let tone = if *known.from == Correspondent::Gm {
        Tone::Triumph
    } else {
        Tone::Army
    };
    let card = Card::new(tone, escape(&heading(known))).line(escape(known.words));
    pictured(card.footer(particulars(known)), known.picture, known.words)
}

fn reply_button(known: KnownLetter) -> Option<Button> {
    (known.part == LetterPart::Received)
        .then(|| Button::primary("Reply", LetterTap::Reply(known.id)))
}

fn list_button() -> Button {
    Button::new("Letters", LetterTap::List(0))
}

pub fn opened(view: View, id: LetterId) -> Result<Reply> {
    let known = view.letter(id)?;
    let answer = reply_button(known).filter(|_| view.has_turns());
    let buttons = answer
        .into_iter()
        .chain([list_button(), Button::new("My turn", TurnTap::Show)]);
    Ok(Reply::from(card(known))
        .buttons(buttons)
        .private()
        .replacing())
}

/// The letters that one step has brought a faction, as one post, and the words that announce it.
pub fn for_war_room(letters: &[KnownLetter]) -> (&'static str, Reply) {
    let [known] = *letters else {
        let excerpts = some(
            letters.iter().map(|known| excerpt(*known, EXCERPT)),
            LETTERS_ON_A_PAGE,
        );
        let card = Card::new(Tone::Army, format!("{} letters", letters.len())).line(excerpts);
        return (
            "Letters have come.",
            Reply::from(card).buttons([list_button()]),
        );
    };
    let words = match (known.part, known.from) {
        (LetterPart::Intercepted, _) => "Your scouts have read an enemy's letter.",
        (_, Correspondent::Gm) => "There is word from the GM.",
        _ => "A letter has come.",
    };
    (words, Reply::from(card(known)).buttons(reply_button(known)))
}

/// The writer's receipt. It says the same of any army, be it near, far or gone, and the log keeps
/// none of the words.
pub fn sent(view: View, id: LetterId) -> Result<Reply> {
    let known = KnownLetter {
        part: LetterPart::Sent,
        ..view.letter(id)?
    };
    let readers = match (known.from, known.to) {
        (Correspondent::Gm, _) => "",
        (_, Correspondent::Gm) => "Only the GMs read it. Your order for the turn stands.",
        _ if known.due.is_some() => {
            "An enemy may read it on the way, and the GMs can. The chronicle has it when the war ends."
        }
        _ => "The GMs can read it too. The chronicle has it when the war ends.",
    };
    let left = view.letters_left().filter(|left| *left <= 3);
    let left = left.map(|left| {
        format!(
            " You have {} left this turn.",
            counted(left as u32, "letter", "letters")
        )
    });
    let what = if *known.from == Correspondent::Gm {
        "The GM's word"
    } else {
        "A letter"
    };
    let logged = format!("{what} to {}", escape(known.to.name()));
    let title = format!("Sent to {}", escape(&known.to.to_string()));
    let card = Card {
        title,
        ..card(known)
    }
    .line(when(
        !readers.is_empty(),
        format!("-# {readers}{}", left.unwrap_or_default()),
    ));
    Ok(Reply::from(card)
        .buttons([list_button(), Button::new("My turn", TurnTap::Show)])
        .private()
        .logging(vec![Card::new(Tone::Plain, logged)]))
}

pub fn news_taken(view: View, words: &str, picture: Option<PictureId>) -> Reply {
    let card = Card::new(
        Tone::Plain,
        format!("News for the report of turn {}", view.turn()),
    )
    .line(escape(words))
    .footer("Only the GMs can read it until then.");
    Reply::from(pictured(card, picture, words)).private()
}

/// Adds the viewer's new letters to a private card, and returns the buttons for them too.
pub fn with_new(view: View, card: Card) -> (Card, Vec<Button>) {
    let new = view
        .new_letters()
        .sorted_by_key(|known| Reverse(known.week))
        .collect_vec();
    let excerpts = some(
        new.iter().map(|known| excerpt(*known, EXCERPT)),
        NEW_LETTERS,
    );
    let answer = match new[..] {
        [only] => reply_button(only),
        _ => None,
    };
    (
        card.field("Letters", excerpts),
        answer.into_iter().chain([list_button()]).collect(),
    )
}

pub fn list(view: View, page: usize) -> Result<Reply> {
    if view.conclusion().is_none() {
        view.require_turns()?;
    }
    let all = view
        .letters()
        .sorted_by_key(|known| Reverse(known.week))
        .collect_vec();
    let page = Page::of(page, LETTERS_ON_A_PAGE, all.len());
    let shown = page.slice(all.iter().copied()).collect_vec();
    let entry = |known: &KnownLetter| {
        format!(
            "{}\n-# {}",
            excerpt(*known, 80),
            escape(&particulars(*known))
        )
    };
    let title = if view.viewer().is_gm {
        "All letters"
    } else {
        "Your letters"
    };
    let card = Card::new(Tone::Army, title)
        .line(when(
            all.is_empty(),
            "None yet. Pick whom to write to, or type `/letter to:`.",
        ))
        .line(shown.iter().map(entry).join("\n"))
        .footer(page.footer());
    let letters = shown.iter().map(|known| {
        Choice::new(heading(*known), known.id)
            .note(known.words.split_whitespace().take(30).join(" "))
    });
    let recipients = view.address_book().into_iter().filter(|_| view.has_turns());
    let recipients = recipients.filter_map(|one| {
        let choice = Choice::new(one.name(), serde_json::to_string(&one.address()).ok()?);
        Some(match &one {
            Correspondent::Army(_, faction) => choice.note(format!("An army of {faction}")),
            Correspondent::Faction(_) => choice.note("All its players"),
            Correspondent::Gm => choice,
        })
    });
    let turns = page
        .turns()
        .map(|(label, page)| Button::new(label, LetterTap::List(page)));
    Ok(Reply::from(card)
        .menu(Menu::new("Read a letter", LetterTap::Read, letters))
        .menu(Menu::new("Write to", LetterTap::Pick, recipients))
        .buttons(turns.chain([Button::new("My turn", TurnTap::Show)]))
        .private()
        .replacing())
}

/// Stands between the menu and the form, as a menu that opens a form sticks when that is closed.
pub fn blank(Envelope { from, to }: &Envelope) -> Reply {
    let card = Card::new(
        Tone::Army,
        format!("A letter to {}", escape(&to.to_string())),
    );
    Reply::from(card.line(format!("Signed by {}.", escape(&from.to_string()))))
        .buttons([
            Button::primary("Write", LetterTap::Write(to.address())),
            list_button(),
        ])
        .private()
        .replacing()
}

fn form(title: String, label: &str, tap: LetterTap) -> Reply {
    let input = Input {
        label: label.to_owned(),
        value: String::new(),
        max_length: MAX_LETTER as u16,
        required: true,
    };
    Modal {
        title,
        tap: tap.into(),
        inputs: vec![input],
    }
    .into()
}

pub fn letter_form(Envelope { from, to }: &Envelope) -> Reply {
    let tap = LetterTap::Written(from.address(), to.address());
    form(format!("{} to {}", from.name(), to.name()), "Letter", tap)
}

pub fn word_form(view: View, to: Option<Address>) -> Result<Reply> {
    let title = match to {
        Some(to) => format!("Word for {}", view.envelope_for_word(to)?.to.name()),
        None => "News for the next report".to_owned(),
    };
    Ok(form(title, "Text", LetterTap::Told(to)))
}
