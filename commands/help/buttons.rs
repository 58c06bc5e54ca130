//! What the buttons, menus and forms of `/help` do.

use super::{describe, goals, look_up, page, welcome};
use crate::taps::HelpTap;
use tercio::bot::call::{Answered, Call};

impl HelpTap {
    pub async fn run(self, call: &Call) -> Answered {
        call.answer(async {
            let reply = match self {
                Self::Welcome => welcome(call).await?,
                Self::Goal => page(goals::page(&call.picked())),
                Self::Command => describe(&call.picked()),
                Self::Rules | Self::CampaignRules => {
                    look_up(call, call.values.first().map(String::as_str))
                        .await?
                        .private()
                }
            };
            Ok(reply.replacing())
        })
        .await
    }
}
