//! What the buttons, menus and forms of `/log` do.

use super::{page, undo_steps};
use crate::taps::LogTap;
use tercio::bot::call::{Answered, Call};

impl LogTap {
    pub async fn run(self, call: &Call) -> Answered {
        let turn = async |subject, before| {
            Ok(page(call, &call.hold().await?, subject, before)
                .await?
                .replacing())
        };
        match self {
            Self::Page(subject, before) => call.answer(turn(subject, before)).await,
            Self::Jump(subject) => call.answer(turn(subject, call.picked().parse().ok())).await,
            Self::Undo(steps, entry, id) => {
                call.answer(undo_steps(call, steps, Some((entry, id))))
                    .await
            }
        }
    }
}
