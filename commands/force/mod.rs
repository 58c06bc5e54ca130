//! `/force`: groups of creatures from any game, for quick mass combat.

pub mod cards;

use serenity::all::User;

use super::army::ask_to_disband;
use super::battle::mass::{self, RuleSetChoice};
use super::options::{choices, person};
use super::{complete, words};
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Reply, escape};
use tercio::ids::PieceId;
use tercio::rules::mass::Size;
use tercio::war::{ForceEdit, PieceKind, Result, Step, Which};

/// Keep groups of creatures from any game, for quick mass combat
#[poise::command(
    slash_command,
    subcommands("create", "show", "list", "edit", "give", "merge", "disband")
)]
pub async fn force(_: Context<'_>) -> Answered {
    Ok(())
}

choices! {
    SizeChoice for Size {
        Small = "Small",
        Medium = "Medium",
        Large = "Large",
        Huge = "Huge",
        Gigantic = "Gigantic",
    }
}

/// Make a force from options or a pasted stat block. With none, a form takes several lines
#[poise::command(slash_command)]
async fn create(
    ctx: Context<'_>,
    #[description = "Its name, or a whole stat line"] name: Option<String>,
    #[description = "How many members it has, up to a million"] count: Option<u32>,
    #[description = "A stat line, such as Soldier: +1 Sword (1d6), HP 3, AC 11, HD 1d6, Saves +1"]
    stats: Option<String>,
    #[description = "One member's hit dice, such as 2, 1/2 or 3d6"] hd: Option<String>,
    #[description = "One member's hit points"] hp: Option<u32>,
    #[description = "Armour class"] ac: Option<i32>,
    #[description = "Attack bonus"] attack: Option<i32>,
    #[description = "Such as 1d6"] damage: Option<String>,
    #[description = "A bonus or a target, and any threats that it is ready for: +1, fire +4"] save: Option<String>,
    #[description = "Its size when it fights as one creature"] size: Option<SizeChoice>,
    #[description = "GM: who commands it"] player: Option<User>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let (size, player) = (size.map(Size::from), person(player.as_ref())?);
            let edit = ForceEdit {
                name,
                line: stats,
                count,
                hd,
                hp,
                ac,
                attack,
                damage,
                save,
                size,
                player,
            };
            if edit == ForceEdit::default() {
                return Ok(cards::form(None, "", ""));
            }
            let (id, remarks) = step.create_force(edit)?;
            cards::sheet(step.view(), id, "", &remarks)
        })
        .await
}

/// A force's sheet, or what a force or army comes to under one rule set
#[poise::command(slash_command)]
async fn show(
    ctx: Context<'_>,
    #[description = "Which force or army"]
    #[autocomplete = "complete::fighter"]
    force: Option<String>,
    #[description = "The rule set"] rules: Option<RuleSetChoice>,
) -> Answered {
    Call::from(ctx)
        .look(move |view| cards::show(view, force.into(), rules.map(Into::into)))
        .await
}

/// All forces
#[poise::command(slash_command)]
async fn list(ctx: Context<'_>) -> Answered {
    Call::from(ctx).look(|view| Ok(cards::list(view, 0))).await
}

/// Change a force. A new count also heals it
#[poise::command(slash_command)]
async fn edit(
    ctx: Context<'_>,
    #[description = "Which force"]
    #[autocomplete = "complete::own_force"]
    name: Option<String>,
    #[description = "How many members it has"] count: Option<u32>,
    #[description = "A stat line, whose stats replace the old"] stats: Option<String>,
    #[description = "One member's hit dice"] hd: Option<String>,
    #[description = "One member's hit points"] hp: Option<u32>,
    #[description = "Armour class"] ac: Option<i32>,
    #[description = "Attack bonus"] attack: Option<i32>,
    #[description = "Such as 1d6"] damage: Option<String>,
    #[description = "Such as +1, or fire +4"] save: Option<String>,
    #[description = "Its size when it fights as one creature"] size: Option<SizeChoice>,
    #[description = "A new name"] rename: Option<String>,
) -> Answered {
    let size = size.map(Size::from);
    let edit = ForceEdit {
        name: rename,
        line: stats,
        count,
        hd,
        hp,
        ac,
        attack,
        damage,
        save,
        size,
        player: None,
    };
    Call::from(ctx)
        .act(move |step| change(step, name.into(), &edit))
        .await
}

fn change(step: &mut Step, which: Which, edit: &ForceEdit) -> Result<Reply> {
    if let Some(report) = step.change_force_in_fight(which.clone(), edit)? {
        return Ok(mass::cards::report(step.view(), &report));
    }
    let changed = step.edit_force(which, edit)?;
    let news = format!("Changed by {}.", words::player(step.actor().user));
    cards::changed(step.view(), &changed, &news)
}

/// Makes or mends a force from its form.
pub fn described(
    step: &mut Step,
    id: Option<PieceId>,
    name: String,
    stats: String,
) -> Result<Reply> {
    let old = id.map(|id| step.view().force(id)).transpose()?;
    let edit = ForceEdit {
        name: Some(name).filter(|name| !name.is_empty() && old.is_none_or(|old| old.name != *name)),
        line: Some(stats),
        ..ForceEdit::default()
    };
    match id {
        Some(id) => change(step, id.into(), &edit),
        None => {
            let (id, remarks) = step.create_force(edit)?;
            cards::sheet(step.view(), id, "", &remarks)
        }
    }
}

/// Hand a force, or a part of it, to a player, who then rolls for it
#[poise::command(slash_command)]
async fn give(
    ctx: Context<'_>,
    #[description = "Which force"]
    #[autocomplete = "complete::own_force"]
    name: Option<String>,
    #[description = "Who commands it. With nobody, it goes back to the GM"] player: Option<User>,
    #[description = "How many members go. Without it, all do"] count: Option<u32>,
    #[description = "A name for the part"] part: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let player = person(player.as_ref())?;
            let given = step.give_force(name, player, count, part.as_deref())?;
            let news = player.map_or("Handed to the GM.".to_owned(), |_| {
                format!("Handed to {}.", words::player(player))
            });
            cards::changed(step.view(), &given, &news)
        })
        .await
}

/// Fold a part back into a force with the same stats
#[poise::command(slash_command)]
async fn merge(
    ctx: Context<'_>,
    #[description = "The force that stays"]
    #[autocomplete = "complete::own_force"]
    name: String,
    #[description = "The force that joins it"]
    #[autocomplete = "complete::own_force"]
    part: String,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let (whole, part) = step.merge_forces(name, part)?;
            let is_others = part.player.is_some() && part.player != step.actor().user;
            let whose = words::when(is_others, format!(" ({})", words::player(part.player)));
            let news = format!("Joined by {}{whose}.", escape(&part.name));
            cards::changed(step.view(), &whole, &news)
        })
        .await
}

/// Remove a force from the war
#[poise::command(slash_command)]
async fn disband(
    ctx: Context<'_>,
    #[description = "Which force"]
    #[autocomplete = "complete::own_force"]
    name: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(|step| ask_to_disband(step, name.into(), PieceKind::Force))
        .await
}
