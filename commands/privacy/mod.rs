//! `/privacy`: what the bot keeps of a user, and its removal.

mod buttons;

use super::taps::{PrivacyTap, Reach};
use tercio::app::Failure;
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Button, Card, Reply, Tone};

/// What the bot keeps about you, and a way to have it removed
#[poise::command(slash_command)]
pub async fn privacy(ctx: Context<'_>) -> Answered {
    let call = Call::from(ctx);
    let card = Card::new(Tone::Plain, "Your data")
        .line(
            "The bot keeps your Discord id beside what you command and do in a war, with your \
             letters, saved rolls, characters and settings. It never reads your messages.",
        )
        .field(
            "Letters",
            "A war's GMs can read all its letters. When it ends, its chronicle shows those that were \
             not to or from a GM.",
        )
        .field(
            "For how long",
            "Until a GM deletes the war, or 30 days after the bot is removed from its server. The \
             host's backups keep a copy for a few days more.",
        );
    let here = call
        .guild
        .map(|_| Button::new("Remove me from this server", PrivacyTap::Ask(Reach::Here)));
    let buttons = here.into_iter().chain([Button::new(
        "Remove all my data",
        PrivacyTap::Ask(Reach::Everywhere),
    )]);
    call.answer(async { Ok(Reply::from(card).buttons(buttons).private()) })
        .await
}

fn ask(reach: Reach) -> Reply {
    let (title, what) = match reach {
        Reach::Here => (
            "Remove you from this server's wars?",
            "Your id leaves its wars and their logs.",
        ),
        Reach::Everywhere => (
            "Remove all your data?",
            "Your saved rolls, characters and settings are deleted, and your id leaves the wars and logs of \
             every server.",
        ),
    };
    let question = Card::new(Tone::Battle, title).line(what).line(
        "The letters that you wrote there are deleted. What you command stays in its war without \
         a player, under the name you gave it. This cannot be undone.",
    );
    Reply::confirm(question, "Remove", PrivacyTap::Remove(reach)).replacing()
}

async fn remove(call: &Call, reach: Reach) -> Result<Reply, Failure> {
    let app = call.app.clone();
    match reach {
        Reach::Here => app.forget_in_server(call.guild()?, call.user).await?,
        Reach::Everywhere => app.forget_everywhere(call.user).await?,
    }
    let card = Card::new(Tone::Plain, "Removed").line(
        "Messages that the bot has posted stay in their channels, where a moderator can delete \
         them.",
    );
    Ok(Reply::from(card).private().replacing())
}
