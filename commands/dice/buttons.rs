//! The buttons under a roll.

use super::{again, redo, reveal, serve};
use crate::taps::{Audience, DiceTap, Purpose};
use tercio::bot::call::{Answered, Call};

impl DiceTap {
    pub async fn run(self, call: &Call) -> Answered {
        call.answer(async {
            match self {
                Self::Again(audience) => again(call, Purpose::Roll(audience), None).await,
                Self::Odds => Ok(again(call, Purpose::Odds(None), None).await?.private()),
                Self::Reading(index, purpose) => again(call, purpose, Some(index)).await,
                Self::Of(purpose, notation) => {
                    let reply = redo(call, &notation, String::new(), purpose).await?;
                    Ok(reply.private_if(matches!(purpose, Purpose::Odds(_))))
                }
                Self::Reveal(id) => reveal(call, id).await,
                Self::Macro => serve(call, &call.picked(), Purpose::Roll(Audience::All)).await,
            }
        })
        .await
    }
}
