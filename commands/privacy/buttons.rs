//! What the buttons, menus and forms of `/privacy` do.

use super::{ask, remove};
use crate::taps::PrivacyTap;
use tercio::bot::call::{Answered, Call};

impl PrivacyTap {
    pub async fn run(self, call: &Call) -> Answered {
        match self {
            Self::Ask(reach) => call.answer(async move { Ok(ask(reach)) }).await,
            Self::Remove(reach) => call.answer(remove(call, reach)).await,
        }
    }
}
