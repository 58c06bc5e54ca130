//! The buttons, menu and form of `/character`.

use super::{as_typed, cards, form, keep};
use crate::taps::CharacterTap;
use tercio::bot::call::{Answered, Call};

impl CharacterTap {
    pub async fn run(self, call: &Call) -> Answered {
        call.answer(async {
            match self {
                Self::Mend => {
                    form(call, call.source.as_ref().map_or("", |card| &card.footer)).await
                }
                Self::Save => Ok(keep(call, call.value(0), call.value(1)).await?.replacing()),
                Self::PlayNext => {
                    let picked = call.picked();
                    call.change_own(move |own| {
                        own.play_next(&picked)?;
                        Ok(cards::list(own, as_typed()).replacing())
                    })
                    .await
                }
            }
        })
        .await
    }
}
