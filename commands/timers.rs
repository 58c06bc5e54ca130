//! What a war posts when its timer is due.

use super::battle;
use super::{deadline, turn};
use tercio::bot::outbox;
use tercio::bot::reply::Reply;
use tercio::war::{Result, Rung, Step};

/// The step that a timer takes. What it returns is for the log, and what players see is posted.
pub fn ring(step: &mut Step) -> Result<Reply> {
    let rung = step.ring()?;
    let view = step.view().public();
    let (channel, reply) = match rung {
        None => return Ok(Reply::default()),
        Some(Rung::Turn(resolved)) => return turn::announce::publish(step, &resolved),
        Some(Rung::Deserted) => (view.report_channel(), deadline::cards::deserted(view)),
        Some(Rung::Round(wait, fought)) => {
            let content = deadline::cards::overdue(&wait);
            (
                wait.channel,
                Reply {
                    content,
                    ..battle::cards::fought(view, &fought)
                },
            )
        }
        Some(Rung::Reminder {
            wait,
            pings,
            is_last,
        }) => {
            if let Some(reminder) = deadline::cards::reminder(view, &wait, &pings, is_last) {
                outbox::post(step, wait.channel, &reminder);
            }
            return Ok(Reply::default());
        }
    };
    outbox::post(step, channel, &reply);
    Ok(reply)
}
