//! The line above a field battle's last card, which says whom the round waits for. Only that line
//! is ever edited, so the card and its picture are sent once. An ordinary fight's status card is
//! edited whole.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use reqwest::Method;

use super::reply::{Outgoing, Reply, WaitingNote};
use super::rest::{RestClient, RestError};
use tercio_app::App;
use tercio_store::Scope;
use tercio_war::PostedCard;

/// A line that would have to wait longer for a rate limit is left as it is.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// Remembers a card that was sent, and clears the line of the one before.
pub(super) async fn keep(app: &App, rest: &RestClient, scope: Scope, posted: PostedCard) {
    if let Some(outdated) = app.keep_card(scope, posted).await {
        write_line(rest, outdated, "").await;
    }
}

/// For a player who got ready by a command or a private panel, and so tapped no card.
pub(super) async fn note(app: &App, rest: &RestClient, scope: Scope, note: WaitingNote) {
    let WaitingNote { card, text } = note;
    let last = app.last_card(scope, card.battle).await;
    if let Some(last) = last.filter(|last| last.card.rounds == card.rounds) {
        write_line(rest, last, &text).await;
        keep(app, rest, scope, PostedCard { card, ..last }).await;
    }
}

/// Edits an ordinary fight's status card, unless a later edit overtakes this one while it waits.
pub(super) async fn redraw(app: &App, rest: &RestClient, scope: Scope, mut status: Reply) {
    let Some(card) = status.battle_card.take() else {
        return;
    };
    let Some(last) = app.last_card(scope, card.battle).await else {
        return;
    };
    app.keep_card(scope, PostedCard { card, ..last }).await;
    let is_latest = || async move {
        let latest = app.last_card(scope, card.battle).await;
        latest.is_none_or(|latest| latest.card == card)
    };
    edit(rest, last, status.in_war(scope.war), is_latest).await;
}

async fn write_line(rest: &RestClient, on: PostedCard, text: &str) {
    edit(rest, on, Reply::line_above_cards(text), || async { true }).await;
}

/// The card may have been deleted, and the battle goes on all the same.
async fn edit<F: Future<Output = bool>>(
    rest: &RestClient,
    on: PostedCard,
    reply: Reply,
    is_due: impl Fn() -> F,
) {
    let path = format!("channels/{}/messages/{}", on.channel, on.message);
    let message = Outgoing::new(reply, None);
    let payload = message.edit();
    let send = || async {
        if is_due().await {
            rest.call(Method::PATCH, &path, &payload).await?;
        }
        Ok(())
    };
    let sent = send
        .retry(ExponentialBuilder::new().with_min_delay(Duration::from_millis(200)))
        .when(RestError::may_pass)
        .adjust(|error, usual| Some(error.wait(usual?)).filter(|wait| *wait <= LONGEST_WAIT));
    if let Err(error) = sent.await {
        tracing::debug!(%error, "a battle's card was not edited");
    }
}
