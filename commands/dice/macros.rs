//! `/macro`, and the saved rolls that `/roll` and `/odds` offer.

use serenity::all::CreateAutocompleteResponse as Suggestions;

use super::cards;
use super::request::Known;
use crate::complete;
use tercio::app::Failure;
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::Reply;
use tercio::dice::RollRequest;
use tercio::ids::UserId;
use tercio::store::Scope;
use tercio::text::{fold, same};
use tercio::war::{self, Macro, Macros, no_such_macro};

/// Offered to someone who has typed nothing yet.
const EXAMPLES: [&str; 5] = ["d20", "d20+5 adv", "2d6", "4d6kh3", "16d6 4+"];

/// Saved rolls, for you or for the server
#[poise::command(slash_command, rename = "macro", subcommands("save", "list", "delete"))]
pub async fn macros(_: Context<'_>) -> Answered {
    Ok(())
}

/// Save a roll under a name, for /roll and /odds
#[poise::command(slash_command)]
async fn save(
    ctx: Context<'_>,
    #[description = "Such as fireball"] name: String,
    #[description = "Such as 8d6 fire"] dice: String,
    #[description = "GM: save it for everyone in this server"] server: Option<bool>,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(async {
        let (dice, shared) = (dice.trim(), server == Some(true));
        let request = match dice.parse::<RollRequest>() {
            Ok(request) => request,
            Err(error) => return Ok(cards::misread(dice, &error, "", None)),
        };
        let saved = Macro::new(&name, dice)?;
        let old = change(&call, shared, |macros| {
            war::save_macro(macros, saved.clone())
        })
        .await?;
        Ok(cards::macro_saved(&saved, &request, old, shared))
    })
    .await
}

/// Your saved rolls, and this server's
#[poise::command(slash_command)]
async fn list(ctx: Context<'_>) -> Answered {
    let call = Call::from(ctx);
    call.answer(async { Ok(cards::macro_list(&known(&call).await?)) })
        .await
}

/// Delete a saved roll
#[poise::command(slash_command)]
async fn delete(
    ctx: Context<'_>,
    #[description = "The macro"]
    #[autocomplete = "complete_name"]
    name: String,
    #[description = "GM: the server's macro, where you have one of the same name"] server: Option<
        bool,
    >,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(remove(&call, &name, server)).await
}

async fn remove(call: &Call, name: &str, server: Option<bool>) -> Result<Reply, Failure> {
    let shared = server == Some(true);
    if let Some(deleted) =
        change(call, shared, |macros| Ok(war::delete_macro(macros, name))).await?
    {
        return Ok(cards::macro_deleted(&deleted, shared));
    }
    let known = known(call).await?;
    let is_shared = known.shared.iter().any(|saved| same(&saved.name, name));
    let candidates = match server {
        None if is_shared => return Box::pin(remove(call, name, Some(true))).await,
        None => known.all(),
        Some(true) => known.shared,
        Some(false) => known.own,
    };
    Err(no_such_macro(name, &candidates).into())
}

/// Edits the server's macros or the caller's, and commits.
async fn change<T>(
    call: &Call,
    shared: bool,
    edit: impl FnOnce(&mut Macros) -> war::Result<T>,
) -> Result<T, Failure> {
    if !shared {
        let mut own = call.app.people.hold(Scope::user(call.user)).await?;
        let done = edit(&mut own.edit().macros)?;
        own.commit(Some(call.id())).await?;
        return Ok(done);
    }
    let outside = || {
        Failure::refused(
            "This is not a server that has added Tercio. Leave out server to keep it as your own.",
        )
    };
    let guild = call.guild.ok_or_else(outside)?;
    let viewer = call.view(&*call.hold().await?).viewer();
    viewer.require_gm("change the server's macros")?;
    let mut server = call.app.servers.hold(Scope::server(guild)).await?;
    let done = edit(&mut server.edit().macros)?;
    server.commit(Some(call.id())).await?;
    Ok(done)
}

pub async fn known(call: &Call) -> Result<Known, Failure> {
    let listed = |macros: &Macros| macros.values().cloned().collect();
    let own = listed(&call.app.people.hold(Scope::user(call.user)).await?.macros);
    let shared = match call.guild {
        Some(guild) => listed(&call.app.servers.hold(Scope::server(guild)).await?.macros),
        None => Vec::new(),
    };
    Ok(Known { own, shared })
}

async fn matching(ctx: Context<'_>, typed: &str) -> Vec<Macro> {
    let mut all = known(&Call::from(ctx)).await.unwrap_or_default().all();
    let typed = fold(typed);
    all.retain(|saved| fold(&saved.name).contains(&typed));
    all
}

async fn complete_name(ctx: Context<'_>, typed: &str) -> Suggestions {
    let saved = matching(ctx, typed).await;
    complete::suggest(saved.into_iter().map(|saved| saved.name))
}

/// A roll that was typed out comes first, as a phone's send key takes the first suggestion.
pub async fn complete_dice(ctx: Context<'_>, typed: &str) -> Suggestions {
    let (typed, saved) = (typed.trim(), matching(ctx, typed).await);
    let leads = saved.is_empty() || RollRequest::from_notation(typed).is_ok();
    let plain = |text: &str| (text.to_owned(), text.to_owned());
    let first = (leads && !typed.is_empty()).then(|| plain(typed));
    let saved = saved.into_iter().map(|saved| (saved.offered(), saved.name));
    let examples = EXAMPLES.into_iter().filter(|_| typed.is_empty()).map(plain);
    let last = ctx.data().app.last_rolls.of(UserId(ctx.author().id.get()));
    let last = last.iter().filter(|roll| fold(roll).contains(&fold(typed)));
    let own = first.into_iter().chain(last.map(|roll| plain(roll)));
    complete::described(own.chain(saved).chain(examples))
}
