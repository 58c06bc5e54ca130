//! What the buttons, menus and forms of `/map` do.

use super::cards::{CLOSE, MapJob};
use crate::bot::call::{Answered, Call};
use crate::bot::reply::Reply;
use crate::commands::taps::{Look, MapTap};

impl MapTap {
    pub async fn run(self, call: &Call) -> Answered {
        let look = match self {
            Self::Open => Look::default(),
            Self::Show(look) => look,
            Self::ZoomTo(look) => Look {
                zoom: call.picked().parse().ok().map(|hex| (hex, CLOSE)),
                ..look
            },
        };
        call.look_heavy(move |view| {
            let job = MapJob::new(view, look)?;
            Ok(move || match self {
                Self::Open => job.reply(),
                _ => job.reply().map(Reply::replacing),
            })
        })
        .await
    }
}
