//! What the buttons, menus and forms of `/map` do.

use super::cards::{CLOSE, MapJob, line_up};
use super::files;
use crate::taps::{Look, MapTap};
use tercio::bot::call::{Answered, Call};
use tercio::bot::reply::{Card, Reply, Tone};
use tercio::war::Step;

impl MapTap {
    pub async fn run(self, call: &Call) -> Answered {
        let look = match self {
            Self::Open => Look::default(),
            Self::Show(look) => look,
            Self::ZoomTo(look) => Look {
                zoom: call.picked().parse().ok().map(|hex| (hex, CLOSE)),
                ..look
            },
            Self::Adopt(id, extras) => return call.answer(files::adopt(call, id, extras)).await,
            Self::LineUp(frame, stride, corner) => {
                return call
                    .look(move |view| {
                        Ok(line_up::card(view, "", frame, stride, corner)?.replacing())
                    })
                    .await;
            }
            Self::UsePicture(picture, replace) => {
                let work = async move {
                    let action = move |step: &mut Step| files::use_picture(step, picture, replace);
                    call.step(call.hold_heavy().await?, Box::new(action)).await
                };
                return call.answer(work).await;
            }
            Self::SaveFrame(frame) => {
                return call
                    .act(move |step| {
                        step.line_up_backdrop(frame)
                            .map(|()| done("The picture is lined up"))
                    })
                    .await;
            }
            Self::RemovePicture => {
                return call
                    .act(|step| {
                        step.remove_backdrop()
                            .map(|()| done("The picture is removed"))
                    })
                    .await;
            }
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

fn done(title: &str) -> Reply {
    let card = Card::new(Tone::Plain, title)
        .line("`/map show` has the map as it is now, and `/undo` takes this back.");
    Reply::from(card).private().replacing()
}
