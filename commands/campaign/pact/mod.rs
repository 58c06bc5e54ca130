//! `/campaign pact`, and the buttons that accept or refuse one.

mod buttons;
pub mod cards;

use self::cards::parley;
use crate::bot::call::{Answered, Call, Context};
use crate::commands::complete;
use crate::rules::campaign::Relation;
use crate::war::{Overture, refuse};

#[derive(poise::ChoiceParameter)]
enum PactChoice {
    #[name = "alliance"]
    Alliance,
    #[name = "truce"]
    Truce,
    #[name = "war"]
    War,
}

/// Offer or accept an alliance or a truce, or declare war
#[poise::command(slash_command)]
pub async fn pact(
    ctx: Context<'_>,
    #[description = "The other faction"]
    #[autocomplete = "complete::faction"]
    with: String,
    #[description = "What is to hold between the two"] terms: PactChoice,
    #[description = "A truce's length in turns, this one included"]
    #[min = 1]
    #[max = 1000]
    weeks: Option<u32>,
    #[description = "GM: set it at once for this faction"]
    #[autocomplete = "complete::faction"]
    faction: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let view = step.view();
            view.require_turns()?;
            if weeks.is_some() && !matches!(terms, PactChoice::Truce) {
                return refuse("Only a truce has a length. Leave weeks out.");
            }
            let stance = match terms {
                PactChoice::Alliance => Relation::Alliance,
                PactChoice::Truce => Relation::Truce(
                    view.turn() + weeks.unwrap_or(view.rules().campaign.orders.truce_weeks) - 1,
                ),
                PactChoice::War => Relation::War,
            };
            let from = faction
                .map(|typed| view.faction_named(&typed))
                .transpose()?;
            let parleyed = step.propose(Overture {
                from,
                to: view.faction_named(&with)?,
                stance,
                any_length: weeks.is_none(),
            })?;
            Ok(parley(step.view(), &parleyed))
        })
        .await
}
