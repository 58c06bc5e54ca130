//! One interaction: how it is sent to the bot, and the routes by which the bot answers it.

use axum::http::Method;
use serde_json::{Value, json};

use super::limits;
use super::message::{Message, SentChoice, SentModal, SentReply, read};
use super::rest::ApiError;
use super::state::{MessageDraft, State};
use super::world::{APPLICATION, Channel, EVERYDAY, Seat, merged, user_json};

const MESSAGE: u64 = 4;
const DEFER: u64 = 5;
const DEFER_UPDATE: u64 = 6;
const UPDATE: u64 = 7;
const CHOICES: u64 = 8;
const MODAL: u64 = 9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InteractionKind {
    Command = 2,
    Component = 3,
    Autocomplete = 4,
    ModalSubmit = 5,
}

/// What a person did.
#[derive(Debug, Clone)]
pub struct Act {
    pub kind: InteractionKind,
    pub data: Value,
    pub seat: Seat,
    pub channel: Channel,
    /// The message whose component was used.
    pub source: Option<Message>,
}

#[derive(Debug)]
pub struct Interaction {
    pub act: Act,
    pub reply: SentReply,
    /// How many first responses the bot has tried. A redelivery draws a second.
    pub responses: usize,
    /// Whether a test's fault has swallowed one of the bot's answers.
    pub faulted: bool,
    pub rejected: Option<String>,
    callback: Option<u64>,
    edited_content_alone: bool,
    original: Option<u64>,
}

impl Interaction {
    /// Whether the bot has answered, and filled in what it deferred.
    pub fn is_complete(&self) -> bool {
        match self.callback {
            Some(DEFER | DEFER_UPDATE) => !self.reply.messages.is_empty(),
            callback => callback.is_some(),
        }
    }

    pub fn is_deferred(&self) -> bool {
        self.callback == Some(DEFER)
    }

    /// Whether a private defer was filled with bare words, which is how the bot makes way for a
    /// public follow-up; or a card was told to wait, and the reply itself is yet to come.
    pub fn may_be_followed_up(&self) -> bool {
        if self.edited_content_alone {
            return self.reply.messages.len() == 1;
        }
        let is_note = |only: &Message| only.viewer.is_some() && only.embeds.is_empty();
        self.is_deferred() && matches!(&self.reply.messages[..], [only] if is_note(only))
    }

    /// The reply without such a note, so that it reads the same however long the bot took.
    pub fn answer(&self) -> SentReply {
        let mut reply = self.reply.clone();
        if self.is_deferred()
            && matches!(&reply.messages[..], [note, next, ..] if note.embeds.is_empty() && note.viewer.is_some() && next.viewer.is_none())
        {
            reply.messages.remove(0);
        }
        reply
    }

    fn takes(&self, callback: u64) -> bool {
        match callback {
            _ if self.act.kind == InteractionKind::Autocomplete => callback == CHOICES,
            MESSAGE | DEFER => true,
            UPDATE | DEFER_UPDATE => self.act.source.is_some(),
            MODAL => self.act.kind != InteractionKind::ModalSubmit,
            _ => false,
        }
    }
}

impl State {
    /// Sends an act to the bot, and gives the interaction's id, which is also its token.
    pub fn begin(&mut self, act: Act) -> u64 {
        let id = self.snowflake() - ((self.lag.as_millis() as u64) << 22);
        let interaction = Interaction {
            act,
            reply: SentReply {
                id,
                ..SentReply::default()
            },
            responses: 0,
            faulted: false,
            rejected: None,
            callback: None,
            edited_content_alone: false,
            original: None,
        };
        self.interactions.insert(id, interaction);
        self.deliver(id);
        id
    }

    pub fn deliver(&mut self, id: u64) {
        let Act {
            kind,
            data,
            seat,
            channel,
            source,
        } = &self.interactions[&id].act;
        let common = json!({
            "id": id.to_string(), "token": id.to_string(), "version": 1, "type": *kind as u8,
            "application_id": APPLICATION.to_string(), "data": data, "locale": "en-US",
            "channel_id": channel.id.to_string(), "channel": channel.json(), "entitlements": [],
            "app_permissions": (EVERYDAY & !self.withheld).to_string(),
            "attachment_size_limit": limits::FILE_BYTES,
        });
        // Everyone at the table has the app on their own account too.
        let is_added = seat
            .guild
            .is_some_and(|guild| self.world.guilds.contains(&guild));
        let mut payload = merged(
            common,
            match seat.guild.map(|id| id.to_string()) {
                Some(guild) => json!({
                    "guild_id": guild, "member": seat.member_json(), "context": 0,
                    "authorizing_integration_owners": if is_added {
                        json!({"0": guild})
                    } else {
                        json!({"1": seat.user().to_string()})
                    },
                }),
                None => json!({"user": user_json(seat.user(), &seat.name), "context": 1}),
            },
        );
        if let Some(source) = source {
            payload["message"] = self.message_json(source);
        }
        self.gateway
            .dispatch(seat.guild, "INTERACTION_CREATE", payload);
    }

    fn interaction(&mut self, id: u64) -> Result<&mut Interaction, ApiError> {
        self.interactions
            .get_mut(&id)
            .ok_or(ApiError::unknown(10062, "Unknown interaction"))
    }

    /// Returns the id of the message that the response is about.
    pub fn callback(
        &mut self,
        id: u64,
        MessageDraft { body, files }: MessageDraft,
    ) -> Result<Option<u64>, ApiError> {
        let interaction = self.interaction(id)?;
        interaction.responses += 1;
        if interaction.callback.is_some() {
            return Err(ApiError::bad_request(
                40060,
                "Interaction has already been acknowledged.",
            ));
        }
        let callback = body["type"].as_u64().unwrap_or(0);
        if !interaction.takes(callback) {
            return Err(ApiError::invalid(format!(
                "response type {callback} does not fit here"
            )));
        }
        let is_pick = interaction.act.data["values"].is_array();
        if is_pick && matches!(callback, MESSAGE | DEFER) {
            // Discord takes this, but the bot must not send it.
            return Err(ApiError::invalid(
                "a new message leaves the menu stuck on its pick".to_owned(),
            ));
        }
        let is_redraw = callback == UPDATE && body["data"] == json!({});
        let callback = if is_redraw { DEFER_UPDATE } else { callback };
        interaction.edited_content_alone = callback == UPDATE && body["data"]["embeds"].is_null();
        let source = interaction.act.source.as_ref().map(|message| message.id);
        let draft = MessageDraft {
            body: body["data"].clone(),
            files,
        };
        let original = match callback {
            CHOICES => {
                let choices: Vec<SentChoice> = read(&draft.body["choices"])?;
                limits::choices(&choices).map_err(ApiError::invalid)?;
                interaction.reply.choices = choices;
                None
            }
            MODAL => {
                let modal: SentModal = read(&draft.body)?;
                limits::modal(&modal).map_err(ApiError::invalid)?;
                interaction.reply.modal = Some(modal);
                None
            }
            DEFER_UPDATE => source,
            UPDATE => Some(self.answer(id, self.message(source)?, draft)?.id),
            DEFER => {
                let blank = self.blank_answer(id, &draft.body);
                Some(self.messages.entry(blank.id).or_insert(blank).id)
            }
            _ => {
                let blank = self.blank_answer(id, &draft.body);
                Some(self.answer(id, blank, draft)?.id)
            }
        };
        let interaction = self.interaction(id)?;
        (interaction.callback, interaction.original) = (Some(callback), original);
        Ok(original)
    }

    /// As on Discord, the first follow-up fills in a deferred message, and its own flags are lost.
    pub fn follow_up(&mut self, id: u64, draft: MessageDraft) -> Result<Value, ApiError> {
        let original = self.original(id)?;
        let deferred = self
            .message(original)
            .ok()
            .filter(|message| message.thinking);
        let target = deferred.unwrap_or_else(|| self.blank_answer(id, &draft.body));
        let written = self.answer(id, target, draft)?;
        Ok(self.message_json(&written))
    }

    /// Reads, edits or deletes one of the interaction's messages, by its id or as `@original`.
    pub fn own_message(
        &mut self,
        id: u64,
        method: &Method,
        which: &str,
        draft: MessageDraft,
    ) -> Result<Value, ApiError> {
        let original = self.original(id)?;
        let mut message = self.message(which.parse().ok().or(original))?;
        if method == Method::DELETE {
            self.messages.remove(&message.id);
            return Ok(Value::Null);
        }
        if method == Method::PATCH && draft.body != json!({}) {
            message = self.answer(id, message, draft)?;
        }
        Ok(self.message_json(&message))
    }

    fn original(&mut self, id: u64) -> Result<Option<u64>, ApiError> {
        let interaction = self.interaction(id)?;
        match interaction.callback {
            Some(_) => Ok(interaction.original),
            None => Err(ApiError::unknown(10015, "Unknown Webhook")),
        }
    }

    fn blank_answer(&mut self, id: u64, body: &Value) -> Message {
        let Act { channel, seat, .. } = &self.interactions[&id].act;
        self.blank(channel.clone(), body, Some(seat.user()))
    }

    fn answer(
        &mut self,
        id: u64,
        target: Message,
        draft: MessageDraft,
    ) -> Result<Message, ApiError> {
        let written = self.write(target, draft)?;
        let messages = &mut self.interaction(id)?.reply.messages;
        match messages.iter_mut().find(|message| message.id == written.id) {
            Some(earlier) => *earlier = written.clone(),
            None => messages.push(written.clone()),
        }
        Ok(written)
    }
}
