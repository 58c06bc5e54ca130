//! The line above a field battle's last card, which says whom the round waits for. Only that line
//! is ever edited, so the card and its picture are sent once.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use reqwest::Method;

use super::reply::{Outgoing, Reply, WaitingNote};
use super::rest::{RestClient, RestError};
use crate::app::App;
use crate::store::Scope;
use crate::war::PostedCard;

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

/// The card may have been deleted, and the battle goes on all the same.
async fn write_line(rest: &RestClient, on: PostedCard, text: &str) {
    let path = format!("channels/{}/messages/{}", on.channel, on.message);
    let line = Outgoing::new(Reply::line_above_cards(text), None);
    let payload = line.edit();
    let sent = (|| rest.call(Method::PATCH, &path, &payload))
        .retry(ExponentialBuilder::new().with_min_delay(Duration::from_millis(200)))
        .when(RestError::may_pass)
        .adjust(|error, usual| Some(error.wait(usual?)).filter(|wait| *wait <= LONGEST_WAIT));
    if let Err(error) = sent.await {
        tracing::debug!(%error, "a battle's card was not edited");
    }
}
