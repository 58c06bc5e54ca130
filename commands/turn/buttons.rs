//! What the buttons, menus and forms of `/turn` do.

use super::{
    cards, get_ready, give_ruling, look, may_complete_turn, read_order, read_ruling, rehearse,
    resolve, seal,
};
use crate::options::picked_id;
use crate::taps::TurnTap;
use tercio::bot::call::{Answered, Call};
use tercio::bot::reply::Reply;
use tercio::ids::PieceId;
use tercio::rules::campaign::TurnOrder;
use tercio::war::{Refusal, Result, Step, Which};

impl TurnTap {
    pub async fn run(self, call: &Call) -> Answered {
        let values = call.values.clone();
        match self {
            Self::Preview => rehearse(call).await,
            Self::Advance(turn) => resolve(call, Some(turn)).await,
            Self::Ready(..) => {
                call.act_weighed(may_complete_turn, move |step| self.act(step, &values))
                    .await
            }
            _ => call.act(move |step| self.act(step, &values)).await,
        }
    }

    fn act(self, step: &mut Step, values: &[String]) -> Result<Reply> {
        if let Self::Order(_, turn)
        | Self::Here(_, turn, _)
        | Self::Write(_, turn)
        | Self::Written(_, turn)
        | Self::Ready(_, turn, _) = self
        {
            step.view().require_turn(turn)?;
        }
        let picked = values.first().cloned().unwrap_or_default();
        let give = |step: &mut Step, id, order| {
            step.give_order(id, Some(order))?;
            cards::ordered(step.view(), id)
        };
        let reply = match self {
            Self::Army => look(step, picked_id::<PieceId>(&picked)?.into()),
            Self::Enlist => cards::newcomer(step.view()),
            Self::Desk => cards::desk(step.view(), ""),
            Self::Order(id, _) => give(
                step,
                id,
                serde_json::from_str(&picked)
                    .map_err(|_| Refusal("Pick one from the menu.".into()))?,
            ),
            Self::Here(id, _, verb) => give(step, id, TurnOrder::here(verb)),
            Self::Write(id, turn) => step.view().posted(id).map(|_| cards::order_form(id, turn)),
            Self::Written(id, _) => seal(step, id.into(), &read_order(values)?),
            Self::Ready(id, _, ready) => {
                let is_own = step.actor().plays(step.view().posted(id)?.0.into());
                return get_ready(step, if is_own { Which::Only } else { id.into() }, ready);
            }
            Self::AskRuling => step
                .actor()
                .require_gm("rule on an order")
                .and_then(|()| cards::petition(step.view(), picked_id(&picked)?)),
            Self::WriteRuling(id) => step
                .actor()
                .require_gm("rule on an order")
                .map(|()| cards::ruling_form(id)),
            Self::Rule(id) => give_ruling(step, id.into(), &read_ruling(values)?),
            Self::Show | Self::Preview | Self::Advance(_) => look(step, Which::Only),
        };
        reply.map(Reply::replacing)
    }
}
