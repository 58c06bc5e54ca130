//! What the buttons of `/party` do.

use super::then_show;
use crate::battle::mass::cards::characters;
use crate::taps::PartyTap;
use tercio::bot::call::{Answered, Call};
use tercio::bot::reply::{Card, Reply, Tone, escape};
use tercio::war::refuse;

impl PartyTap {
    pub async fn run(self, call: &Call) -> Answered {
        match self {
            Self::Arrive => {
                then_show(call, "The party has arrived.", |step| step.hurry_party()).await
            }
            Self::Disband => {
                call.act(|step| {
                    let title = format!("{} is off the map", escape(&step.disband_party()?));
                    let card = Card::new(Tone::Plain, title).line("`/undo` brings it back.");
                    Ok(Reply::from(card).private().replacing())
                })
                .await
            }
            Self::Deed(army, deed, waiting) => {
                call.act(move |step| {
                    if step.view().waiting_deeds(army).len() > waiting {
                        return refuse(
                            "A deed has been noted since that card. /party show lists them.",
                        );
                    }
                    let done = step.deed_against(army, deed)?;
                    characters::deed(step.view(), deed, &done)
                })
                .await
            }
        }
    }
}
