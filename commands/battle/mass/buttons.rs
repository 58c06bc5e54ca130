//! The buttons under a mass fight.

use super::cards::characters;
use crate::battle::next_round;
use crate::force;
use crate::taps::MassTap;
use tercio::bot::call::{Answered, Call};
use tercio::war::{Step, refuse};

impl MassTap {
    pub async fn run(self, call: &Call) -> Answered {
        let (id, runs, rounds) = match self {
            Self::Forces(page) => {
                return call
                    .look(move |view| Ok(force::cards::list(view, page).replacing()))
                    .await;
            }
            Self::Melee(id, wader, is_won) => {
                let end = move |step: &mut Step| {
                    let wade = step.leave_melee(id, wader, [None, is_won.then_some(0)])?;
                    Ok(characters::wade(step.view(), &wade))
                };
                return call.act(end).await;
            }
            Self::Mend(id) => return call.look(move |view| force::cards::mending(view, id)).await,
            Self::Described(id) => {
                let [name, stats] = [0, 1].map(|input| call.value(input).trim().to_owned());
                return call
                    .act(move |step| force::described(step, id, name, stats))
                    .await;
            }
            Self::Fight(id, runs, rounds) => (id, runs, rounds),
        };
        let fight = move |step: &mut Step| {
            if step.view().mass_fight(id)?.runs != runs {
                return refuse(
                    "That round has been fought. Use the newest card, or /battle status.",
                );
            }
            next_round(step, id.into(), rounds)
        };
        call.act_weighed(|_| rounds > 1, fight).await
    }
}
