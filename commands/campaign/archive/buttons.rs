//! The buttons that delete a war and tell its story.

use super::delete_war;
use crate::campaign::chronicle;
use crate::taps::ArchiveTap;
use tercio::bot::call::{Answered, Call};

impl ArchiveTap {
    pub async fn run(self, call: &Call) -> Answered {
        match self {
            Self::Delete(asked_at) => call.answer(delete_war(call, asked_at)).await,
            Self::Chronicle => chronicle::tell(call).await,
        }
    }
}
