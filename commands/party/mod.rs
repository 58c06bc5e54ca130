//! `/party`: the player characters on the map.

mod buttons;
pub mod cards;
mod tales;

use std::collections::BTreeSet;

use serenity::all::CreateAutocompleteResponse as Suggestions;
use serenity::utils::parse_user_mention;

use super::complete;
use tercio::bot::call::{Answered, Call, Context};
use tercio::ids::UserId;
use tercio::text::{clip, same};
use tercio::war::{Refusal, Result, Step};

/// The player characters on the war's map
#[poise::command(slash_command, subcommands("create", "travel", "show"))]
pub async fn party(_: Context<'_>) -> Answered {
    Ok(())
}

async fn goals(ctx: Context<'_>, typed: &str) -> Suggestions {
    complete::among(ctx, typed, |view| {
        let armies = view.stations().filter(|_| view.viewer().is_gm);
        let places = view.board().places().map(|place| place.name);
        places
            .chain(armies.map(|station| station.army.name.as_str()))
            .collect()
    })
    .await
}

/// Discord sends each member who is picked in a text option as a mention.
fn mentioned(typed: &str) -> Result<BTreeSet<UserId>> {
    let spaced = typed
        .replace('<', " <")
        .replace('>', "> ")
        .replace(',', " ");
    let words = spaced.split_whitespace();
    let named = words.filter(|word| !same(word, "none") && !same(word, "and"));
    let user = |word: &str| {
        parse_user_mention(word)
            .map(|user| UserId(user.get()))
            .ok_or_else(|| {
                Refusal(format!(
                    "\"{}\" is no member. Type @ and pick each player from the list.",
                    clip(word, 40)
                ))
            })
    };
    named.map(user).collect()
}

/// Takes a step, and answers with the party's card. That asks the nearby captains for their plans.
async fn then_show(
    call: &Call,
    news: &'static str,
    act: impl FnOnce(&mut Step) -> Result<()> + Send + 'static,
) -> Answered {
    let action = move |step: &mut Step| act(step).and_then(|()| cards::show(step.view(), news));
    call.act_weighed(|_| true, action).await
}

/// GM: put the player characters on the map, or somewhere else at once
#[poise::command(slash_command)]
async fn create(
    ctx: Context<'_>,
    #[description = "The party's name"] name: String,
    #[description = "A place, a hex, or an army to travel with"]
    #[autocomplete = "goals"]
    at: String,
    #[description = "Its players, as @mentions. They see what it sees, and can move it"]
    players: Option<String>,
) -> Answered {
    then_show(&Call::from(ctx), "The party is on the map.", move |step| {
        step.create_party(&name, &at, players.as_deref().map(mentioned).transpose()?)
    })
    .await
}

/// Send the party on its way. It travels as each turn resolves
#[poise::command(slash_command, rename = "move")]
async fn travel(
    ctx: Context<'_>,
    #[description = "A place or a hex; for a GM also an army to join"]
    #[autocomplete = "goals"]
    to: String,
) -> Answered {
    then_show(&Call::from(ctx), "", move |step| step.move_party(&to)).await
}

/// Where the party is and what it hears. For a GM: the armies near, and three hooks
#[poise::command(slash_command)]
async fn show(ctx: Context<'_>) -> Answered {
    then_show(&Call::from(ctx), "", |_| Ok(())).await
}
