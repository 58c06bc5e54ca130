//! Getting a reply to Discord in time, once, and to the right eyes.

use std::pin::pin;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use backon::{ExponentialBuilder, Retryable};
use reqwest::Method;
use serenity::all::{ApplicationId, InteractionId};
use tokio::time::sleep_until;

use super::reply::{Bare, Outgoing, Reply};
use super::rest::{Payload, RestClient, RestError, RestResult};
use tercio_ids::{MessageId, UserId};

/// Discord waits three seconds for the first response.
const DEFER_AFTER: Duration = Duration::from_millis(1500);
const LAST_UPLOAD_ENDS: Duration = Duration::from_millis(2200);
const LAST_FIRST_RESPONSE: Duration = Duration::from_millis(2600);
const TOKEN_LIFE: Duration = Duration::from_mins(15);
/// These take about 25 seconds, unless Discord asks for longer waits.
const MOST_RETRIES: usize = 8;
/// What a redelivered interaction gets.
const ALREADY_ANSWERED: Option<i64> = Some(40060);
const ORIGINAL: &str = "/messages/@original";

pub struct Responder {
    pub rest: Arc<RestClient>,
    pub application: ApplicationId,
    pub id: InteractionId,
    pub token: String,
    pub caller: UserId,
    pub created: Instant,
    /// Of the message whose button or menu was used, if any.
    pub source_is_private: Option<bool>,
    /// A menu there shows a pick, which cannot be made again until the message is edited.
    pub holds_pick: bool,
    /// The message that a battle's card or a turn's report went into.
    pub card_message: OnceLock<MessageId>,
}

impl Responder {
    /// Gives back the public messages that did not get through, to be posted in the channel.
    pub async fn respond(&self, reply: impl Future<Output = Option<Reply>>) -> Vec<Reply> {
        let mut reply = pin!(reply);
        let (mut deferred, reply) = tokio::select! {
            biased;
            reply = &mut reply => (None, reply),
            () = self.time_to_defer() => {
                let (deferred, reply) = tokio::join!(self.defer(), reply);
                (Some(deferred), reply)
            }
        };
        let mut lost = Vec::new();
        for (place, mut reply) in reply.into_iter().flat_map(Reply::into_messages).enumerate() {
            if deferred.is_some() && reply.modal.is_some() {
                reply = Reply::refusal("The war was busy, and the form could not open. Tap again.");
            }
            let message = self.outgoing(reply);
            let sent = match deferred.take() {
                Some(Ok(())) => self.after_defer(&message).await,
                Some(failed) => failed,
                None if place == 0 => self.first(&message).await,
                None if lost.is_empty() => self.add(&message).await,
                None => Err(RestError::Unsure("the one before was lost".to_owned())),
            };
            match sent {
                Ok(()) => {}
                Err(error) if error.code() == ALREADY_ANSWERED => break,
                Err(error) => {
                    tracing::warn!(%error, "a reply was not delivered");
                    lost.push(message.into_reply());
                }
            }
        }
        lost.retain(|reply| !reply.private && reply.modal.is_none());
        lost
    }

    /// A further message, after the response.
    pub async fn follow_up(&self, reply: Reply) -> RestResult {
        self.add(&self.outgoing(reply)).await
    }

    fn outgoing(&self, mut reply: Reply) -> Outgoing {
        // A message cannot change who sees it, so a reply for other eyes is a new one.
        reply.replaces &= self.source_is_private == Some(reply.private);
        // A new message names its caller, but the edit of a public one does not.
        let known = (reply.private || !reply.replaces).then_some(self.caller);
        Outgoing::new(reply, known)
    }

    /// Beside uploads, the defer itself may be slow to arrive.
    async fn time_to_defer(&self) {
        sleep_until((self.created + DEFER_AFTER / 2).into()).await;
        if !self.rest.is_uploading() {
            sleep_until((self.created + DEFER_AFTER).into()).await;
        }
    }

    /// Who may see the reply is not known yet, and a public defer would publish a secret.
    async fn defer(&self) -> RestResult {
        let defer = match self.source_is_private {
            Some(_) => Bare::DeferUpdate,
            None => Bare::Defer { private: true },
        };
        self.call_back(&defer.response()).await
    }

    async fn first(&self, message: &Outgoing) -> RestResult {
        if self.holds_pick && !message.replaces && message.modal.is_none() {
            self.call_back(&Bare::Redraw.response()).await?;
            return self.add(message).await;
        }
        let whole = message.response();
        let time_left = LAST_UPLOAD_ENDS.saturating_sub(self.created.elapsed());
        if self.rest.is_sent_within(&whole, time_left) {
            return self.call_back(&whole).await;
        }
        if message.replaces {
            self.call_back(&Bare::DeferUpdate.response()).await?;
            return self.after_defer(message).await;
        }
        if message.pings.is_empty() {
            let private = message.private;
            self.call_back(&Bare::Defer { private }.response()).await?;
            return self.edit(message).await;
        }
        // An edit notifies nobody, so the words go first and the files follow.
        self.call_back(&message.without_files().response()).await?;
        if let Err(error) = self.edit(message).await {
            tracing::warn!(%error, "a reply's files were not delivered");
        }
        Ok(())
    }

    async fn after_defer(&self, message: &Outgoing) -> RestResult {
        if self.source_is_private.is_none() {
            if message.private {
                return self.edit(message).await;
            }
            // Until it is filled in, the private placeholder would swallow a follow-up.
            self.edit(&self.outgoing(Reply::refusal("Done."))).await?;
        } else if message.replaces {
            if self.edit(message).await.is_ok() {
                return Ok(());
            }
        } else if self.holds_pick {
            // The tapped message may be gone by now, and the reply is due all the same.
            _ = self
                .on_webhook(Method::PATCH, ORIGINAL, &Bare::edit())
                .await;
        }
        self.add(message).await
    }

    async fn edit(&self, message: &Outgoing) -> RestResult {
        self.write(Method::PATCH, ORIGINAL, message, Outgoing::edit)
            .await
    }

    async fn add(&self, message: &Outgoing) -> RestResult {
        self.write(Method::POST, "", message, Outgoing::follow_up)
            .await
    }

    /// Sends a message whole, or failing that without its files.
    async fn write(
        &self,
        method: Method,
        part: &str,
        message: &Outgoing,
        form: fn(&Outgoing) -> Payload<'_>,
    ) -> RestResult {
        let sent = self.on_webhook(method.clone(), part, &form(message)).await;
        if sent.is_ok() || message.files.is_empty() {
            return sent;
        }
        self.on_webhook(method, part, &form(&message.with_files_lost()))
            .await
    }

    async fn call_back(&self, response: &Payload<'_>) -> RestResult {
        let query = if response.asks_for_id {
            "?with_response=true"
        } else {
            ""
        };
        let path = format!("interactions/{}/{}/callback{query}", self.id, self.token);
        let (sent, was_unsure) = self
            .persist(LAST_FIRST_RESPONSE, Method::POST, &path, response)
            .await;
        match sent {
            // An earlier try may have got through, with only its answer lost.
            Err(error)
                if was_unsure
                    && (error.code() == ALREADY_ANSWERED || self.has_response().await) =>
            {
                Ok(())
            }
            sent => sent,
        }
    }

    async fn has_response(&self) -> bool {
        let (path, nothing) = (self.webhook(ORIGINAL), Payload::default());
        self.rest.answer(Method::GET, &path, &nothing).await.is_ok()
    }

    async fn on_webhook(&self, method: Method, part: &str, payload: &Payload<'_>) -> RestResult {
        let path = self.webhook(part);
        self.persist(TOKEN_LIFE, method, &path, payload).await.0
    }

    fn webhook(&self, part: &str) -> String {
        format!("webhooks/{}/{}{part}", self.application, self.token)
    }

    /// Tries again until the interaction is `age` old, and tells whether any try left its effect
    /// in doubt.
    async fn persist(
        &self,
        age: Duration,
        method: Method,
        path: &str,
        payload: &Payload<'_>,
    ) -> (RestResult, bool) {
        let mut was_unsure = false;
        let backoff = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(100))
            .with_max_times(MOST_RETRIES);
        let sent = (|| self.rest.answer(method.clone(), path, payload))
            .retry(backoff)
            .when(RestError::may_pass)
            .adjust(|error, usual| {
                was_unsure |= matches!(error, RestError::Unsure(_));
                Some(error.wait(usual?)).filter(|wait| self.created.elapsed() + *wait < age)
            });
        let sent = sent.await.map(|written| {
            if let Some(message) = written {
                self.card_message.get_or_init(|| message);
            }
        });
        (sent, was_unsure)
    }
}

#[cfg(test)]
mod tests;
