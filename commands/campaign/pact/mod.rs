//! `/campaign pact`, and the buttons that accept or refuse one.

mod buttons;
pub mod cards;

use crate::{complete, narration};
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::outbox;
use tercio::bot::reply::Reply;
use tercio::rules::campaign::Relation;
use tercio::war::{Addressee, Overture, Parleyed, Step, refuse};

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
    #[description = "Only the two factions and the GMs know of it"] secret: Option<bool>,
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
                secret,
            })?;
            Ok(announce(step, &parleyed))
        })
        .await
}

/// Tells those whom a pact concerns, and returns the answer for the caller.
fn announce(step: &mut Step, parleyed: &Parleyed) -> Reply {
    let view = step.view();
    match parleyed {
        Parleyed::Withdrawn(pact) => cards::withdrawn(view, pact),
        Parleyed::Moved(tally) => {
            let (answer, call) = (cards::moved(view, tally), cards::call_to_vote(view, tally));
            if tally.ayes == 1 {
                let own = Addressee::Faction(tally.pact.between[0]);
                outbox::alert_with(step, own, "Your faction needs your word on a pact.", &call);
            }
            answer
        }
        Parleyed::Offered(pact) => {
            let (answer, offer) = (cards::offer_made(view, pact), cards::offer(view, pact));
            let [from, to] = pact.between;
            let words = format!(
                "An offer has come from {}.",
                view.board().faction_name(from)
            );
            if view.has_speakers(to) {
                outbox::alert_with(step, Addressee::Faction(to), words, &offer);
            } else {
                step.alert(Addressee::Gms, words);
            }
            answer
        }
        Parleyed::Sealed(pact) => {
            let (answer, channel) = (cards::sealed(view, pact), view.report_channel());
            let words = narration::pact(&view.board().pact_terms(pact));
            for faction in pact.between {
                step.alert(Addressee::Faction(faction), &words);
            }
            if channel != step.actor().channel {
                outbox::post(step, channel, &answer);
            }
            answer
        }
    }
}
