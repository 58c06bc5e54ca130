//! `/character`: a player's own characters, who join any fight with a tap.

mod buttons;
pub mod cards;

use serenity::all::CreateAutocompleteResponse as Suggestions;

use super::complete;
use super::taps::CharacterTap;
use tercio::app::Failure;
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::Reply;
use tercio::rules::book::Rulebook;
use tercio::rules::mass::Armour;
use tercio::store::Scope;
use tercio::war;

/// Save your character once, and join any fight with a tap
#[poise::command(slash_command, subcommands("save", "list", "delete"))]
pub async fn character(_: Context<'_>) -> Answered {
    Ok(())
}

/// Save a character with their attacks. Without stats, a form takes several lines
#[poise::command(slash_command)]
async fn save(
    ctx: Context<'_>,
    #[description = "Their name"]
    #[autocomplete = "names"]
    name: String,
    #[description = "Such as HP 24, AC 16, Init +2, Longsword +5 1d8+3, Bow +4 1d6+2"]
    stats: Option<String>,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(async {
        match stats {
            Some(stats) => keep(&call, &name, &stats).await,
            None => form(&call, &name).await,
        }
    })
    .await
}

/// Your characters, and which of them joins your next fight
#[poise::command(slash_command)]
async fn list(ctx: Context<'_>) -> Answered {
    let call = Call::from(ctx);
    // The list reads every character's stats.
    call.answer(call.change_own(|own| Ok(cards::list(own, as_typed()))))
        .await
}

/// Delete one of your characters
#[poise::command(slash_command)]
async fn delete(
    ctx: Context<'_>,
    #[description = "Which character"]
    #[autocomplete = "names"]
    name: String,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(call.change_own(move |own| Ok(cards::deleted(&own.delete_character(&name)?))))
        .await
}

async fn names(ctx: Context<'_>, typed: &str) -> Suggestions {
    let call = Call::from(ctx);
    let Ok(own) = call.app.people.hold(Scope::user(call.user)).await else {
        return Suggestions::new();
    };
    let names = own.characters.values().map(|saved| saved.name.as_str());
    complete::suggest(complete::matching(typed, names))
}

/// A character belongs to no war, so their card shows an armour class as it was typed.
fn as_typed() -> Armour {
    Armour {
        descending: false,
        sum: Rulebook::standard().mass.armour_sum,
    }
}

/// Saves the character, and answers with their card.
pub async fn keep(call: &Call, name: &str, stats: &str) -> Result<Reply, Failure> {
    let (name, stats) = (name.to_owned(), stats.to_owned());
    let sheet = call.change_own(move |own| own.save_character(&name, &stats, as_typed()));
    Ok(cards::saved(&sheet.await?, as_typed()))
}

async fn form(call: &Call, name: &str) -> Result<Reply, Failure> {
    let name = war::name("character's name", name)?;
    let own = call.app.people.hold(Scope::user(call.user)).await?;
    let saved = own.characters.get(&tercio::text::lowered(&name));
    let stats = saved.map_or("", |saved| &saved.stats);
    Ok(cards::form(&name, stats, CharacterTap::Save))
}
