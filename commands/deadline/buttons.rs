//! The button that pauses the deadlines, and the menu that turns pings down.

use super::{cards, set_paused};
use crate::taps::DeadlineTap;
use tercio::bot::call::{Answered, Call};
use tercio::war::{Refusal, refuse};

impl DeadlineTap {
    pub async fn run(self, call: &Call) -> Answered {
        let (user, picked) = (call.user, call.picked());
        call.act(move |step| match self {
            Self::Pause(paused) => {
                if step.actor().is_gm && step.view().deadlines().paused == paused {
                    return refuse(if paused {
                        "The deadlines are already paused."
                    } else {
                        "The deadlines are already running."
                    });
                }
                set_paused(step, paused)
            }
            Self::Pings => {
                let mut levels = cards::PING_LEVELS.into_iter();
                let level = levels.find_map(|(level, label, _)| (label == picked).then_some(level));
                let level = level.ok_or_else(|| Refusal("Pick one from the menu.".into()))?;
                step.set_ping_level(user, level);
                Ok(cards::pings(step.view(), user).replacing())
            }
        })
        .await
    }
}
