//! What the buttons, menus and forms of `/orders` do.

use super::{cards, deal, leave_plan, open_panel, panel, present_plan, require_round};
use crate::options::picked_id;
use crate::taps::{Deal, OrdersTap};
use tercio::bot::call::{Answered, Call};
use tercio::rules::orders::dice_in;
use tercio::war::PieceKind;

impl OrdersTap {
    pub async fn run(self, call: &Call) -> Answered {
        let picked = call.picked();
        call.act(move |step| match self {
            Self::Roll(id, rounds) => {
                let roster = step.roll_orders(id)?;
                require_round(&roster, rounds)?;
                Ok(cards::rolled(step.view(), &roster))
            }
            Self::Deal(id, rounds, how) => {
                require_round(&step.view().roster(id)?, rounds)?;
                deal(step, &[id], how)
            }
            Self::Panel(id, rounds) => open_panel(step, id, rounds),
            Self::Unit(id, rounds, unit) => {
                require_round(&step.view().roster(id)?, rounds)?;
                panel(step, id, unit.map_or_else(|| picked_id(&picked), Ok)?)
            }
            Self::Die {
                force,
                unit,
                spent,
                order,
            } => {
                if dice_in(&step.view().commanded_by_hand(force)?.draft) == spent {
                    step.draft_die(force, unit, order)?;
                }
                panel(step, force, unit)
            }
            Self::Clear(id, rounds) => {
                require_round(&step.view().roster(id)?, rounds)?;
                step.clear_draft(id)?;
                panel(step, id, 0)
            }
            Self::Plans(id) => cards::plans(
                step.view(),
                step.view().commanded(id, &[PieceKind::Army])?.id,
            ),
            Self::Plan(id, how) => leave_plan(step, id, how.and_then(Deal::plan), None),
            Self::Reaper(id) => {
                let reaper = cards::REAPER_CHOICES
                    .get(picked_id::<usize>(&picked)?)
                    .copied();
                let plan = present_plan(step, id)?;
                leave_plan(step, id, Some(plan), reaper)
            }
        })
        .await
    }
}
