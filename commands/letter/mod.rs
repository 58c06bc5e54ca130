//! `/letter`, and the GM's `/turn tell`.

mod buttons;
pub mod cards;

use itertools::Itertools;
use serenity::all::{Attachment, CreateAutocompleteResponse as Suggestions};

use super::complete;
use tercio::app::Failure;
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::Reply;
use tercio::bot::{outbox, upload};
use tercio::draw::picture::CARD_SIDE;
use tercio::ids::PictureId;
use tercio::text::same;
use tercio::war::{Address, Addressee, Correspondent, Envelope, Result, Step, View, refuse};

/// What `/turn tell` calls the whole war.
const EVERYONE: [&str; 2] = ["all", "everyone"];

fn suggested(
    typed: &str,
    first: Option<&str>,
    all: impl IntoIterator<Item = Correspondent>,
) -> Vec<String> {
    let name = |one: Correspondent| match one {
        Correspondent::Army(..) => one.to_string(),
        Correspondent::Faction(_) | Correspondent::Gm => one.name().to_owned(),
    };
    let names = all.into_iter().map(name).collect_vec();
    complete::matching(
        typed,
        first.into_iter().chain(names.iter().map(String::as_str)),
    )
}

async fn complete_recipient(ctx: Context<'_>, typed: &str) -> Suggestions {
    complete::from_view(ctx, typed, |view, typed| {
        suggested(typed, None, view.address_book())
    })
    .await
}

async fn complete_signature(ctx: Context<'_>, typed: &str) -> Suggestions {
    complete::from_view(ctx, typed, |view, typed| {
        suggested(typed, None, view.signatures())
    })
    .await
}

async fn complete_audience(ctx: Context<'_>, typed: &str) -> Suggestions {
    complete::from_view(ctx, typed, |view, typed| {
        let others = view
            .correspondents()
            .into_iter()
            .filter(|one| *one != Correspondent::Gm);
        suggested(typed, Some(EVERYONE[0]), others)
    })
    .await
}

/// Write to an army, a faction or the GM. With no options, read your letters
#[poise::command(slash_command)]
pub async fn letter(
    ctx: Context<'_>,
    #[description = "An army that you know of, a faction, or GM"]
    #[autocomplete = "complete_recipient"]
    to: Option<String>,
    #[description = "Up to 2,000 characters. Leave it out for a form"] text: Option<String>,
    #[description = "The army or faction that signs it"]
    #[autocomplete = "complete_signature"]
    from: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let view = step.view();
            let Some(to) = to else {
                if text.is_some() || from.is_some() {
                    return refuse(
                        "Whom is the letter for? Give the to option an army, a faction or GM.",
                    );
                }
                return cards::list(view, 0);
            };
            let to = view.correspondent_named(&to)?;
            let from = from.map(|typed| view.signature_named(&typed)).transpose()?;
            let envelope = view.envelope(from, to)?;
            match text {
                Some(text) => send(step, envelope, &text),
                None => Ok(cards::letter_form(&envelope)),
            }
        })
        .await
}

fn send(step: &mut Step, envelope: Envelope, words: &str) -> Result<Reply> {
    let id = step.send_letter(envelope, words)?;
    cards::sent(step.view(), id)
}

/// GM: speak to an army or a faction now, or to everyone in the next report
#[poise::command(slash_command)]
pub async fn tell(
    ctx: Context<'_>,
    #[description = "An army, a faction, or all"]
    #[autocomplete = "complete_audience"]
    to: String,
    #[description = "Up to 2,000 characters. Leave it out for a form"] text: Option<String>,
    #[description = "A picture to go with the text"] picture: Option<Attachment>,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(async {
        let mut kept = None;
        if let Some(file) = &picture {
            if text.is_none() {
                return Err(Failure::refused(
                    "A picture needs a text to go with it. Add text.",
                ));
            }
            let to = to.clone();
            call.read(move |view| audience(view, &to)).await??;
            kept = Some(upload::picture(&call, file, CARD_SIDE).await?);
        }
        let action = move |step: &mut Step| {
            let to = audience(step.view(), &to)?;
            let picture = kept.map(|picture| step.keep_picture(picture));
            match text {
                Some(text) => give_word(step, to, &text, picture),
                None => cards::word_form(step.view(), to),
            }
        };
        call.step(call.hold().await?, Box::new(action)).await
    })
    .await
}

/// `None` for everyone.
fn audience(view: View, typed: &str) -> Result<Option<Address>> {
    view.viewer()
        .require_gm("give the GM's word; a player writes with /letter")?;
    if EVERYONE.iter().any(|word| same(word, typed)) {
        return view.require_room_for_news().map(|()| None);
    }
    view.correspondent_named(typed).map(Some)
}

fn give_word(
    step: &mut Step,
    to: Option<Address>,
    words: &str,
    picture: Option<PictureId>,
) -> Result<Reply> {
    match to {
        Some(to) => {
            let id = step.tell(to, words, picture)?;
            cards::sent(step.view(), id)
        }
        None => {
            let words = step.tell_everyone(words, picture)?;
            Ok(cards::news_taken(step.view(), &words, picture))
        }
    }
}

/// Puts the letters that a whole faction has come by in this step into its war room.
pub fn show_to_factions(step: &mut Step) {
    let arrived = std::mem::take(&mut step.faction_letters)
        .into_iter()
        .into_group_map();
    for (faction, ids) in arrived.into_iter().sorted() {
        let view = step.view();
        let letters = ids
            .iter()
            .filter_map(|id| view.faction_letter(faction, *id).ok());
        let (words, shown) = cards::for_war_room(&letters.collect_vec());
        outbox::alert_with(step, Addressee::Faction(faction), words, &shown);
    }
}
