//! `/brigade`: command dice for a game with miniatures.

mod buttons;
pub mod cards;

use serenity::all::User;

use super::army::ask_to_disband;
use super::complete;
use super::options::person;
use tercio::bot::call::{Answered, Call, Context};
use tercio::war::{BrigadeEdit, PieceKind};

/// Stand-alone brigades, for a game with miniatures
#[poise::command(
    slash_command,
    subcommands("create", "show", "edit", "round", "disband")
)]
pub async fn brigade(_: Context<'_>) -> Answered {
    Ok(())
}

/// Make a brigade that rolls command dice. The brigades of a channel take turns
#[poise::command(slash_command)]
async fn create(
    ctx: Context<'_>,
    #[description = "The brigade's name"] name: String,
    #[description = "Its general's command value"]
    #[min = 1]
    #[max = 100]
    command: u32,
    #[description = "A count, or names with commas"] battalions: String,
    #[description = "A number for each battalion, or one for all"] disorder: Option<String>,
    #[description = "Aides-de-camp attached"]
    #[max = 20]
    aides: Option<u32>,
    #[description = "line, column or square for each battalion, or one for all"] formations: Option<
        String,
    >,
    #[description = "Its side. Without one, each player is a side"] side: Option<String>,
    #[description = "GM: who plays it"] player: Option<User>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let (name, command, battalions) = (Some(name), Some(command), Some(battalions));
            let id = step.create_brigade(&BrigadeEdit {
                name,
                command,
                battalions,
                disorder,
                formations,
                aides,
                side,
                player: person(player.as_ref())?,
            })?;
            cards::show(step.view(), id, "")
        })
        .await
}

/// A brigade's battalions, and whose turn it is
#[poise::command(slash_command)]
async fn show(
    ctx: Context<'_>,
    #[description = "Which brigade"]
    #[autocomplete = "complete::brigade"]
    name: Option<String>,
) -> Answered {
    Call::from(ctx)
        .look(move |view| cards::show(view, view.brigade(name)?.id, ""))
        .await
}

/// Record disorder and formations, move aides, or change anything else
#[poise::command(slash_command)]
async fn edit(
    ctx: Context<'_>,
    #[description = "Which brigade"]
    #[autocomplete = "complete::brigade"]
    name: Option<String>,
    #[description = "A number for each battalion, or one for all"] disorder: Option<String>,
    #[description = "line, column or square for each battalion, or one for all"] formations: Option<
        String,
    >,
    #[description = "Aides-de-camp attached; they move between rounds"]
    #[max = 20]
    aides: Option<u32>,
    #[description = "Its general's command value"]
    #[min = 1]
    #[max = 100]
    command: Option<u32>,
    #[description = "A count, or names with commas"] battalions: Option<String>,
    #[description = "Its side"] side: Option<String>,
    #[description = "A new name"] rename: Option<String>,
    #[description = "Hand it to this player"] player: Option<User>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let id = step.edit_brigade(
                name,
                &BrigadeEdit {
                    name: rename,
                    command,
                    battalions,
                    disorder,
                    formations,
                    aides,
                    side,
                    player: person(player.as_ref())?,
                },
            )?;
            cards::show(step.view(), id, "Updated.")
        })
        .await
}

/// Begin the next round before every brigade has activated
#[poise::command(slash_command)]
async fn round(
    ctx: Context<'_>,
    #[description = "Any brigade at that table"]
    #[autocomplete = "complete::brigade"]
    name: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let id = step.new_brigade_round(name)?;
            cards::show(step.view(), id, "A new round begins.")
        })
        .await
}

/// Remove a brigade. It asks first
#[poise::command(slash_command)]
async fn disband(
    ctx: Context<'_>,
    #[description = "Which brigade"]
    #[autocomplete = "complete::brigade"]
    name: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(|step| ask_to_disband(step, name.into(), PieceKind::Brigade))
        .await
}
