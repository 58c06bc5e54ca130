//! Passes a used button, menu or form to its command.

use futures::future::BoxFuture;

use super::taps::Tap;
use tercio::app::Failure;
use tercio::bot::call::{Answered, Call};
use tercio::bot::reply::Reply;

pub fn run(mut call: Call, custom_id: &str) -> BoxFuture<'static, Answered> {
    let read = serde_json::from_str::<(Option<u32>, Tap)>(custom_id);
    Box::pin(async move {
        let Ok((war, tap)) = read else {
            let outdated = Failure::refused("That button no longer works. Type the command again.");
            return call.answer(async { Err(outdated) }).await;
        };
        call.war = war;
        match tap {
            Tap::Archive(tap) => Box::pin(tap.run(&call)).await,
            Tap::Army(tap) => Box::pin(tap.run(&call)).await,
            Tap::Battle(tap) => Box::pin(tap.run(&call)).await,
            Tap::Brigade(tap) => Box::pin(tap.run(&call)).await,
            Tap::Party(tap) => Box::pin(tap.run(&call)).await,
            Tap::Table(tap) => Box::pin(tap.run(&call)).await,
            Tap::Campaign(tap) => Box::pin(tap.run(&call)).await,
            Tap::Deadline(tap) => Box::pin(tap.run(&call)).await,
            Tap::Dice(tap) => Box::pin(tap.run(&call)).await,
            Tap::Faction(tap) => Box::pin(tap.run(&call)).await,
            Tap::Help(tap) => Box::pin(tap.run(&call)).await,
            Tap::Letter(tap) => Box::pin(tap.run(&call)).await,
            Tap::Character(tap) => Box::pin(tap.run(&call)).await,
            Tap::Initiative(tap) => Box::pin(tap.run(&call)).await,
            Tap::Log(tap) => Box::pin(tap.run(&call)).await,
            Tap::Map(tap) => Box::pin(tap.run(&call)).await,
            Tap::Mass(tap) => Box::pin(tap.run(&call)).await,
            Tap::Orders(tap) => Box::pin(tap.run(&call)).await,
            Tap::Privacy(tap) => Box::pin(tap.run(&call)).await,
            Tap::Pact(tap) => Box::pin(tap.run(&call)).await,
            Tap::Turn(tap) => Box::pin(tap.run(&call)).await,

            Tap::Cancel => {
                call.answer(async { Ok(Reply::refusal("Left as it was.").replacing()) })
                    .await
            }
        }
    })
}
