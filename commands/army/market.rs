//! Buying Supplies, and `/army send`.

use itertools::Itertools;
use serenity::all::CreateAutocompleteResponse as Suggestions;

use super::cards;
use crate::complete;
use crate::taps::ArmyTap;
use crate::words::{bold, gp, weeks_of_food};
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Button, Card, Choice, Menu, Reply, Tone, escape};
use tercio::rules::army::{Army, Troop};
use tercio::text::{counted, fold, listed};
use tercio::war::{Result, Step, View, Which};

fn supplies_text(count: u32) -> String {
    counted(count, "Supply", "Supplies")
}

/// Reads `10 supplies`, or `supplies` for all that can be had.
pub fn supplies_asked(view: View, typed: &str) -> Option<Option<u32>> {
    let typed = fold(typed);
    let name = ["supplies", "supply"]
        .into_iter()
        .find(|name| typed.contains(name))?;
    let count = typed.replacen(name, "", 1);
    match count.trim_matches([' ', 'x', '×', ':']) {
        _ if Troop::named(view.rules(), name, 1).is_some() => None,
        "" => Some(None),
        count => count.parse().ok().map(Some),
    }
}

pub fn buy(step: &mut Step, army: Which, count: Option<u32>) -> Result<Reply> {
    let (id, count) = step.buy_supplies(army, count)?;
    let price = count * step.view().rules().campaign.upkeep.supply_gp;
    let news = format!("Bought {} for {}.", bold(&supplies_text(count)), gp(price));
    cards::changed(step.view(), id, "buys Supplies", &news)
}

/// A choice for each further week of food that an army can buy.
pub fn menu(view: View, army: &Army) -> Menu {
    let (rules, most) = (view.rules(), view.market(army.id));
    let numbers = &rules.campaign.upkeep;
    let counts =
        (1..=numbers.market_weeks).map(|weeks| army.supplies_short_of(rules, weeks).min(most));
    let choice = |count: u32| {
        let stocked = Army {
            supplies: army.supplies + count,
            ..army.clone()
        };
        let weeks = weeks_of_food(stocked.weeks_of_supply(rules).unwrap_or(0));
        Choice::new(format!("Buy {}", supplies_text(count)), count).note(format!(
            "{} · food for {weeks} in all",
            gp(count * numbers.supply_gp)
        ))
    };
    Menu::new(
        format!("Buy Supplies ({} each)", gp(numbers.supply_gp)),
        ArmyTap::Buy(army.id, army.supplies),
        counts.filter(|count| *count > 0).dedup().map(choice),
    )
}

async fn complete_recipient(ctx: Context<'_>, typed: &str) -> Suggestions {
    complete::among(ctx, typed, |view| {
        view.recipients().map(|(_, name)| name).collect()
    })
    .await
}

/// Send gold to any army, or Supplies to one in the same hex
#[poise::command(slash_command)]
pub async fn send(
    ctx: Context<'_>,
    #[description = "The army that gets them"]
    #[autocomplete = "complete_recipient"]
    to: String,
    #[description = "The army that sends them"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
    #[description = "How much gold"]
    #[max = 10_000_000]
    gold: Option<u32>,
    #[description = "How many Supplies"]
    #[max = 100_000]
    supplies: Option<u32>,
) -> Answered {
    let (gold, supplies) = (gold.unwrap_or(0), supplies.unwrap_or(0));
    Call::from(ctx)
        .act(move |step| {
            let (id, recipient) = step.send(army, &to, gold, supplies)?;
            let (view, load) = (
                step.view(),
                [
                    (gold > 0).then(|| gp(gold)),
                    (supplies > 0).then(|| supplies_text(supplies)),
                ],
            );
            let sender = view.army(id)?;
            let card = Card::new(Tone::Army, format!("{} sends wagons", escape(&sender.name)))
                .line(format!(
                    "Sent {} to {}.",
                    listed(load.into_iter().flatten()),
                    bold(&recipient)
                ))
                .stat("Treasury", gp(sender.treasury))
                .stat("Supplies", sender.supplies);
            let reply = Reply::from(card).private_if(view.is_fogged());
            Ok(reply.buttons([Button::new("Show army", ArmyTap::Sheet(id))]))
        })
        .await
}
