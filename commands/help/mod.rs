//! `/help` and `/rules`.

mod buttons;
mod goals;
pub mod rules;

use std::sync::Arc;

use serenity::all::CreateAutocompleteResponse as Suggestions;

use super::complete::{matching, suggest};
use super::taps::{ArmyTap, CampaignTap, HelpTap, TurnTap};
use tercio::app::Failure;
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Button, Card, Choice, Menu, Reply, Tone};
use tercio::rules::book::Rulebook;

/// How to play: from nothing to a first battle
#[poise::command(slash_command)]
pub async fn help(ctx: Context<'_>) -> Answered {
    let call = Call::from(ctx);
    call.answer(welcome(&call)).await
}

async fn welcome(call: &Call) -> Result<Reply, Failure> {
    // Help is due outside a server too, and while the store is away.
    let (lead, steps, buttons) = if call.read(|view| view.has_turns()).await.unwrap_or(false) {
        let steps = "Tap **Join** for an army. From then on, **My turn** has your orders.";
        let buttons = vec![
            Button::primary("My turn", TurnTap::Show),
            Button::new("Join", CampaignTap::JoinWar),
        ];
        ("To play this channel's war", steps, buttons)
    } else {
        let steps =
            "Tap **Raise an army**, and then **Fight**. From there on, every step is a tap.";
        let raise = call
            .guild
            .map(|_| Button::primary("Raise an army", ArmyTap::Raise));
        ("For a first battle", steps, Vec::from_iter(raise))
    };
    let card = Card::new(Tone::Triumph, "Tercio")
        .line("Armies, battles and dice for your tabletop game.")
        .field(lead, steps)
        .field("For anything else", "Pick what you want to do below.");
    let rules = Button::new("Rules", HelpTap::Rules);
    Ok(with_menus(card).buttons(buttons.into_iter().chain([rules])))
}

/// A page that was picked from a menu.
fn page(card: Card) -> Reply {
    with_menus(card).buttons([Button::new("Back", HelpTap::Welcome)])
}

fn with_menus(card: Card) -> Reply {
    let choices = crate::all().into_iter().map(|command| {
        Choice::new(format!("/{}", command.name), &command.name)
            .note(command.description.unwrap_or_default())
    });
    Reply::from(card)
        .menu(goals::menu())
        .menu(Menu::new("Every command", HelpTap::Command, choices))
        .private()
}

fn describe(name: &str) -> Reply {
    let command = crate::all()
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
