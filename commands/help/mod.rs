//! `/help` and `/rules`.

mod buttons;
mod goals;
pub mod rules;

use std::sync::Arc;

use serenity::all::CreateAutocompleteResponse as Suggestions;

use super::complete::{matching, suggest};
use super::taps::{ArmyTap, HelpTap};
use crate::app::Failure;
use crate::bot::call::{Answered, Call, Context};
use crate::bot::reply::{Button, Card, Choice, Menu, Reply, Tone};
use crate::commands;
use crate::rules::book::Rulebook;

/// How to play: from nothing to a first battle
#[poise::command(slash_command)]
pub async fn help(ctx: Context<'_>) -> Answered {
    let call = Call::from(ctx);
    call.answer(async { Ok(welcome(call.guild.is_some())) })
        .await
}

fn welcome(in_server: bool) -> Reply {
    let card = Card::new(Tone::Triumph, "Tercio")
        .line("Armies, battles and dice for your tabletop game.")
        .field(
            "For a first battle",
            "Tap **Raise an army**, and then **Fight**. From there on, every step is a tap.",
        )
        .field("For anything else", "Pick what you want to do below.");
    let raise = in_server.then(|| Button::primary("Raise an army", ArmyTap::Raise));
    let rules = Button::new("Rules", HelpTap::Rules);
    with_menus(card).buttons(raise.into_iter().chain([rules]))
}

/// A page that was picked from a menu.
fn page(card: Card) -> Reply {
    with_menus(card).buttons([Button::new("Back", HelpTap::Welcome)])
}

fn with_menus(card: Card) -> Reply {
    let choices = commands::all().into_iter().map(|command| {
        Choice::new(format!("/{}", command.name), &command.name)
            .note(command.description.unwrap_or_default())
    });
    Reply::from(card)
        .menu(goals::menu())
        .menu(Menu::new("Every command", HelpTap::Command, choices))
        .private()
}

fn describe(name: &str) -> Reply {
    let command = commands::all()
        .into_iter()
        .find(|command| command.name == name)
        .unwrap_or_else(help);
    let mut card = Card::new(Tone::Plain, format!("/{}", command.name))
        .line(command.description.unwrap_or_default());
    for sub in command.subcommands {
        let description = sub.description.unwrap_or_default();
        card = card.field(format!("/{name} {}", sub.name), description);
    }
    for option in command.parameters {
        card = card.field(option.name, option.description.unwrap_or_default());
    }
    page(card)
}

/// Look up a rule, a unit or an asset
#[poise::command(slash_command)]
pub async fn rules(
    ctx: Context<'_>,
    #[description = "A topic, unit, speciality or asset"]
    #[autocomplete = "topic"]
    topic: Option<String>,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(look_up(&call, topic.as_deref())).await
}

/// The war's rules or, outside a server, the standard ones.
pub async fn rulebook(call: &Call) -> Result<Arc<Rulebook>, Failure> {
    match call.guild {
        Some(_) => Ok(call.hold().await?.rules().clone()),
        None => Ok(Rulebook::standard().clone()),
    }
}

async fn look_up(call: &Call, topic: Option<&str>) -> Result<Reply, Failure> {
    Ok(rules::look_up(&*rulebook(call).await?, topic)?)
}

pub async fn topic(ctx: Context<'_>, typed: &str) -> Suggestions {
    let rules = rulebook(&Call::from(ctx))
        .await
        .unwrap_or_else(|_| Rulebook::standard().clone());
    suggest(matching(typed, rules::names(&rules)))
}
