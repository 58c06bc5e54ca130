//! What the buttons and menus of a brigade's card do.

use super::cards;
use crate::options::picked_id;
use crate::orders;
use crate::taps::BrigadeTap;
use tercio::bot::call::{Answered, Call};

impl BrigadeTap {
    pub async fn run(self, call: &Call) -> Answered {
        let picked = call.picked();
        call.act(move |step| match self {
            Self::Show(id) => cards::show(step.view(), id, ""),
            Self::Disorder(id, _) => {
                let (battalion, points) = picked.split_once(' ').unwrap_or_default();
                step.set_disorder(id, picked_id(battalion)?, picked_id(points)?)?;
                Ok(cards::show(step.view(), id, "")?.replacing())
            }
            Self::Rolled(id, rounds) => {
                let roster = step.take_roll(id, Some(picked_id(&picked)?))?;
                orders::require_round(&roster, rounds)?;
                Ok(orders::cards::rolled(step.view(), &roster))
            }
        })
        .await
    }
}
