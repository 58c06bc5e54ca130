//! The buttons that accept, refuse or agree to a pact.

use super::announce;
use crate::taps::PactTap;
use tercio::bot::call::{Answered, Call};
use tercio::rules::campaign::Pact;

impl PactTap {
    pub async fn run(self, call: &Call) -> Answered {
        call.act(move |step| {
            let secret = matches!(self, Self::AcceptSecret(..) | Self::AgreeSecret(..));
            let parleyed = match self {
                Self::Accept(between, stance) | Self::AcceptSecret(between, stance) => {
                    step.accept_pact(Pact::new(between, stance, secret))?
                }
                Self::Refuse(with) => step.refuse_truce(with)?,
                Self::Agree(to, stance) | Self::AgreeSecret(to, stance) => {
                    step.agree(to, stance, secret)?
                }
            };
            Ok(announce(step, &parleyed))
        })
        .await
    }
}
