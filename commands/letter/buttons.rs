//! What the buttons, menus and forms of letters do.

use super::{cards, give_word, send};
use crate::options::picked_id;
use crate::taps::LetterTap;
use tercio::bot::call::{Answered, Call};
use tercio::war::Refusal;

impl LetterTap {
    pub async fn run(self, call: &Call) -> Answered {
        let value = call.picked();
        call.act(move |step| {
            let view = step.view();
            match self {
                Self::List(page) => cards::list(view, page),
                Self::Read => cards::opened(view, picked_id(&value)?),
                Self::Pick => {
                    let to = serde_json::from_str(&value)
                        .map_err(|_| Refusal("Pick one from the menu.".into()))?;
                    Ok(cards::blank(&view.envelope(None, to)?))
                }
                Self::Write(to) => Ok(cards::letter_form(&view.envelope(None, to)?)),
                Self::Reply(id) => Ok(cards::letter_form(&view.envelope_for_reply(id)?)),
                Self::Written(from, to) => {
                    let envelope = view.envelope(Some(from), to)?;
                    send(step, envelope, &value)
                }
                Self::Told(to) => give_word(step, to, &value, None),
            }
        })
        .await
    }
}
