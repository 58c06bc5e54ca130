//! Getting a reply to Discord in time, and to the right eyes.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use serenity::all::{Http, InteractionId};

use super::reply::{Callback, Reply};

/// Discord waits three seconds for the first response.
const DEFER_AFTER: Duration = Duration::from_millis(1500);

pub struct Responder {
    pub http: Arc<Http>,
    pub id: InteractionId,
    pub token: String,
    /// Of the message whose button or menu was used, if any.
    pub source_is_private: Option<bool>,
}

impl Responder {
    pub async fn respond(
        &self,
        reply: impl Future<Output = Option<Reply>>,
    ) -> serenity::Result<()> {
        let mut reply = pin!(reply);
        if let Ok(reply) = tokio::time::timeout(DEFER_AFTER, &mut reply).await {
            return match reply {
                Some(reply) => self.first(reply).await,
                None => Ok(()),
            };
        }
        // Who may see the reply is not known yet, and a public defer would publish a secret one.
        let defer = Callback::defer_privately();
        let (deferred, reply) = tokio::join!(
            self.http
                .create_interaction_response(self.id, &self.token, &defer, Vec::new()),
            reply
        );
        deferred?;
        match reply {
            Some(reply) => self.after_defer(reply).await,
            None => Ok(()),
        }
    }

    async fn first(&self, mut reply: Reply) -> serenity::Result<()> {
        // A message cannot change who sees it, so a reply for other eyes is a new one.
        let replaces = reply.replaces && self.source_is_private == Some(reply.private);
        let next = reply.follow_up.take();
        let (callback, files) = reply.into_callback(replaces);
        self.http
            .create_interaction_response(self.id, &self.token, &callback, files)
            .await?;
        self.follow_up(next.map(|next| *next)).await
    }

    async fn after_defer(&self, mut reply: Reply) -> serenity::Result<()> {
        let next = reply.follow_up.take();
        let (private, public) = if reply.private {
            (reply, None)
        } else {
            (Reply::refusal("Done."), Some(reply))
        };
        let (message, files) = private.into_edit();
        self.http
            .edit_original_interaction_response(&self.token, &message, files)
            .await?;
        self.follow_up(public).await?;
        self.follow_up(next.map(|next| *next)).await
    }

    async fn follow_up(&self, reply: Option<Reply>) -> serenity::Result<()> {
        if let Some((message, files)) = reply.map(Reply::into_message) {
            self.http
                .create_followup_message(&self.token, &message, files)
                .await?;
        }
        Ok(())
    }
}
