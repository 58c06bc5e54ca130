//! `/campaign chronicle`.

mod cards;
mod history;

use self::cards::Story;
use tercio::bot::call::{Answered, Call, Context};

/// The history of the war, with a replay. Its secrets are added when it ends
#[poise::command(slash_command)]
pub async fn chronicle(ctx: Context<'_>) -> Answered {
    tell(&Call::from(ctx)).await
}

pub async fn tell(call: &Call) -> Answered {
    call.look_heavy(|view| {
        let story = Story::new(view.public())?;
        Ok(move || story.reply())
    })
    .await
}
