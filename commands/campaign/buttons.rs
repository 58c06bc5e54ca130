//! What the buttons, menus and forms of `/campaign` do.

use super::membership::{self, sign_up};
use super::{honour, house_rules};
use crate::options::picked_id;
use crate::taps::CampaignTap;
use tercio::bot::call::{Answered, Call};
use tercio::war::refuse;

impl CampaignTap {
    pub async fn run(self, call: &Call) -> Answered {
        let (picked, user) = (call.picked(), call.user);
        match self {
            Self::Honour => return call.answer(honour::show(call)).await,
            Self::StrikeOff => return call.answer(honour::strike_off(call)).await,
            _ => {}
        }
        call.act(move |step| match self {
            Self::Honour | Self::StrikeOff => unreachable!("the roll of honour is the server's"),
            Self::JoinWar => membership::join_war(step, user),
            Self::Vouch(newcomer, lets_in) => {
                step.vouch(newcomer, lets_in)?;
                Ok(membership::cards::vouched(step.view(), newcomer, lets_in))
            }
            Self::AdoptRules(id) => house_rules::adopt(step, id),
            Self::LetIn(id) => membership::let_in(step, id),
            Self::LetInPicked => membership::let_in(step, picked_id(&picked)?),
            Self::TurnAway(id) => {
                let user = step.turn_away(id)?;
                Ok(membership::cards::turned_away(step.view(), user).replacing())
            }
            Self::Join => sign_up(step, user, Some(&picked), None),
            Self::Claim => {
                let id = picked_id(&picked)?;
                let is_free = step.view().unclaimed().any(|free| free.id == id);
                if is_free { sign_up(step, user, None, Some(id)) } else { refuse("That army is no longer free, or not to you. /campaign join shows the ways in.") }
            }
        })
        .await
    }
}
