//! `/siege`. An assault, a mine or a sally is the army's sealed order for the turn.

pub mod cards;

use super::{complete, turn};
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Card, Reply, Tone, escape};
use tercio::rules::campaign::Verb;
use tercio::war::{Result, Step, TypedOrder, refuse};

/// Sieges in a campaign
#[poise::command(
    slash_command,
    subcommands("status", "assault", "sap", "sally", "open")
)]
pub async fn siege(_: Context<'_>) -> Answered {
    Ok(())
}

/// The walls, stores and garrison of every siege, or of any one place
#[poise::command(slash_command)]
async fn status(
    ctx: Context<'_>,
    #[description = "Only this place"]
    #[autocomplete = "complete::place"]
    place: Option<String>,
) -> Answered {
    Call::from(ctx)
        .look(move |view| {
            if !view.settings().is_campaign() {
                view.require_turns()?;
            }
            Ok(cards::status(
                view,
                place.map(|typed| view.place(&typed)).transpose()?,
            ))
        })
        .await
}

fn order(
    step: &mut Step,
    verb: Verb,
    army: Option<String>,
    place: Option<String>,
) -> Result<Reply> {
    let army = step.view().fit_for(verb, army.into());
    turn::seal(step, army, &TypedOrder::new(verb, place))
}

/// Order an army to storm the walls this turn
#[poise::command(slash_command)]
async fn assault(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
    #[description = "The place, if the army must first march there"]
    #[autocomplete = "complete::place"]
    place: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(|step| order(step, Verb::Assault, army, place))
        .await
}

/// Order an army's Sappers to spring a mine this turn, from either side of the walls
#[poise::command(slash_command)]
async fn sap(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(|step| order(step, Verb::Sap, army, None))
        .await
}

/// Order a besieged army, or a garrison alone, to attack the besiegers this turn
#[poise::command(slash_command)]
async fn sally(
    ctx: Context<'_>,
    #[description = "The army that leads the garrison out"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
    #[description = "The place whose garrison goes out alone"]
    #[autocomplete = "complete::place"]
    place: Option<String>,
    #[description = "Withdraw the garrison's order"] cancel: Option<bool>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let view = step.view();
            view.require_turns()?;
            let is_inside = view.fit_for(Verb::Sally, None.into()) != None.into();
            let sallies = cancel != Some(true);
            if army.is_some() && !sallies {
                return refuse("Withdraw an army's order with /turn order do:cancel.");
            }
            if army.is_some() || (is_inside && place.is_none() && sallies) {
                return order(step, Verb::Sally, army, place);
            }
            let hex = place.map_or_else(|| view.only_besieged(), |typed| view.place(&typed))?;
            step.order_sally(hex, sallies)?;
            let news = if sallies {
                "Sealed: the garrison will sally when the turn resolves."
            } else {
                "The garrison will keep to its walls."
            };
            Ok(Reply::from(
                Card::new(
                    Tone::Battle,
                    format!(
                        "Sally from {}",
                        escape(&step.view().board().location(hex).to_string())
                    ),
                )
                .line(news),
            )
            .private())
        })
        .await
}

/// GM: put an army before a place and open the siege at once
#[poise::command(slash_command)]
async fn open(
    ctx: Context<'_>,
    #[description = "The besieger"]
    #[autocomplete = "complete::own_army"]
    army: String,
    #[description = "Which place"]
    #[autocomplete = "complete::place"]
    place: String,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let hex = step.open_siege(army, &place)?;
            Ok(cards::status(step.view(), Some(hex)))
        })
        .await
}
