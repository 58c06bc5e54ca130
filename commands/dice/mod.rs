//! `/roll` and `/odds`. A roll typed as notation touches no store, and its buttons read it back
//! from the card's footer.

mod buttons;
pub mod cards;
mod expand;
pub mod macros;
mod request;

use serenity::all::CreateAutocompleteResponse as Suggestions;

use self::request::{Asked, MAX_COMPARED};
use super::complete;
use super::taps::{Audience, Purpose};
use super::words::when;
use tercio::app::Failure;
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::Reply;
use tercio::dice::{self, RollRequest};
use tercio::store::Scope;
use tercio::text::{clip, fold, suggestion};
use tercio::war::SecretRoll;

/// Roll dice, such as d20+5 adv, 4d6kh3 or 16d6 4+
#[poise::command(slash_command)]
pub async fn roll(
    ctx: Context<'_>,
    #[description = "Dice in any common notation, or a macro's name"]
    #[autocomplete = "macros::complete_dice"]
    dice: String,
    #[description = "me: only you see it. gm: you and the GMs, and the channel sees that you \
                     rolled"]
    #[autocomplete = "complete_audience"]
    secret: Option<String>,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(async {
        let audience = secret.as_deref().map_or(Ok(Audience::All), audience)?;
        serve(&call, &dice, Purpose::Roll(audience)).await
    })
    .await
}

/// The exact odds of a roll, with a chart
#[poise::command(slash_command)]
pub async fn odds(
    ctx: Context<'_>,
    #[description = "Dice as for /roll, or a macro's name"]
    #[autocomplete = "macros::complete_dice"]
    dice: String,
    #[description = "Give the chance of this total or more"] target: Option<i64>,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(serve(&call, &dice, Purpose::Odds(target)))
        .await
}

async fn complete_audience(_: Context<'_>, _: &str) -> Suggestions {
    complete::described([
        ("me: only I see it", "me"),
        ("gm: the GMs and I see it", "gm"),
    ])
}

/// The option is free text, since people also type what other bots taught them, such as `true`.
fn audience(typed: &str) -> Result<Audience, Failure> {
    let typed = fold(typed);
    let words: Vec<_> = typed
        .split(|letter: char| !letter.is_alphanumeric())
        .collect();
    match words[..] {
        _ if words.iter().any(|word| ["gm", "gms", "dm"].contains(word)) => Ok(Audience::Gms),
        [
            "me" | "self" | "true" | "yes" | "private" | "only" | "just",
            ..,
        ] => Ok(Audience::Me),
        ["false" | "no" | "public"] => Ok(Audience::All),
        _ => Err(Failure::refused(format!(
            "Nothing was rolled: secret takes me or gm, not \"{}\".",
            clip(&typed, 40)
        ))),
    }
}

async fn serve(call: &Call, typed: &str, purpose: Purpose) -> Result<Reply, Failure> {
    match look_up(call, typed.trim(), purpose).await? {
        Ok(asked) => {
            if matches!(purpose, Purpose::Roll(_)) && call.responder.source_is_private.is_none() {
                call.app.last_rolls.note(call.user, typed.trim());
            }
            fulfil(call, asked, purpose).await
        }
        Err(refusal) => Ok(refusal),
    }
}

/// Notation, or else macros, or else shorthand. Only notation is rolled without reading the store.
async fn look_up(
    call: &Call,
    typed: &str,
    purpose: Purpose,
) -> Result<Result<Asked, Reply>, Failure> {
    // The label of `d8 slashing + sneak` may end in a macro.
    let may_add_macro = |roll: &dice::Roll| roll.labels().any(|label| label.contains('+'));
    if let Ok(request) = RollRequest::from_notation(typed)
        && !request.rolls().iter().any(may_add_macro)
    {
        return Ok(Ok(Asked {
            request,
            notation: typed.to_owned(),
            title: String::new(),
        }));
    }
    let known = macros::known(call).await?.all();
    let expansion = expand::expand(typed, &known);
    Ok(match expansion.read() {
        Ok(request) => Ok(Asked {
            request,
            title: expansion
                .opening
                .map(cards::macro_title)
                .unwrap_or_default(),
            notation: expansion.notation,
        }),
        Err(error) => {
            let names = known.iter().map(|saved| saved.name.as_str());
            let hint = when(expansion.notation == typed, suggestion(typed, names));
            Err(cards::misread(
                &expansion.notation,
                &error,
                &hint,
                Some(purpose),
            ))
        }
    })
}

async fn fulfil(call: &Call, asked: Asked, purpose: Purpose) -> Result<Reply, Failure> {
    match purpose {
        Purpose::Roll(audience) => throw(call, asked, audience).await,
        Purpose::Odds(_) if asked.request.rolls().len() > MAX_COMPARED => Err(Failure::refused(
            format!("Too many rolls: the limit is {MAX_COMPARED} in one /odds."),
        )),
        Purpose::Odds(target) => {
            let mut dice = call.app.dice();
            let work = move || {
                let rolls = asked.request.rolls().iter();
                cards::odds(&asked, rolls.map(|roll| roll.odds(&mut dice)), target)
            };
            Ok(call.heavy(work).await?.map_err(anyhow::Error::from)?)
        }
    }
}

async fn throw(call: &Call, asked: Asked, audience: Audience) -> Result<Reply, Failure> {
    // Discord names who typed a command, but not who tapped a button.
    let tapper = call.responder.source_is_private.map(|_| call.user);
    let text = cards::result(&asked.request.throw(&mut call.app.dice()), tapper);
    let (Audience::Gms, Some(guild)) = (audience, call.guild) else {
        return Ok(cards::rolled(asked, text, audience));
    };
    let mut server = call.app.servers.hold(Scope::server(guild)).await?;
    let kept = SecretRoll {
        roller: call.user,
        text: text.clone(),
    };
    server.edit().keep_secret(call.id(), kept);
    server.commit(Some(call.id())).await?;
    let notice = cards::secret_notice(call.user, call.id());
    Ok(cards::rolled(asked, text, audience).followed_by(notice))
}

async fn reveal(call: &Call, id: u64) -> Result<Reply, Failure> {
    let viewer = call.view(&*call.hold().await?).viewer();
    let server = call.app.servers.hold(Scope::server(call.guild()?)).await?;
    Ok(cards::secret(server.secret_roll(id, viewer)?))
}

/// Does more with the notation of the tapped card, or with one of its readings.
async fn again(call: &Call, purpose: Purpose, reading: Option<usize>) -> Result<Reply, Failure> {
    let gone = || Failure::refused("That message has lost its dice. Type the command again.");
    let source = call.source.as_ref().ok_or_else(gone)?;
    let (notation, title) = match reading {
        None => (source.footer.clone(), source.title.clone()),
        Some(index) => {
            let error = RollRequest::from_saved(&source.footer).err();
            let reading = error.and_then(|error| error.readings().get(index).cloned());
            (reading.ok_or_else(gone)?, String::new())
        }
    };
    redo(call, &notation, title, purpose).await
}

/// For notation from a card, in which no name is the tapper's macro.
async fn redo(
    call: &Call,
    notation: &str,
    title: String,
    purpose: Purpose,
) -> Result<Reply, Failure> {
    match notation.parse() {
        Ok(request) => {
            let notation = notation.to_owned();
            fulfil(
                call,
                Asked {
                    request,
                    notation,
                    title,
                },
                purpose,
            )
            .await
        }
        Err(error) => Ok(cards::misread(notation, &error, "", Some(purpose))),
    }
}
