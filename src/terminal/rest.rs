//! The REST routes: reading a request, a test's faults, and the routes outside interactions.

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{self, DefaultBodyLimit, FromRequest, Multipart, Path, Query, Request};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Json, Router};
use serde_json::{Value, json};

use super::message::read;
use super::slash::Node;
use super::state::{MessageDraft, SharedState, State};
use super::world::{
    APPLICATION, bot_json, guild_json, hashed_id, is_private_thread, merged, user_id, user_json,
};
use super::{gateway, limits};

/// Shaped like a bot token, whose first part is the application's id in base 64.
pub const TOKEN: &str = "OTAwMDAwMDAwMDAwMDAwMDAx.table.not-a-real-token";
const INVALID_FORM_BODY: i64 = 50035;

/// A test's wish that some requests fail.
#[derive(Debug)]
pub struct Fault {
    pub left: usize,
    pub status: StatusCode,
    pub pattern: regex::Regex,
    /// The request takes effect, and only its answer is lost.
    pub applied: bool,
}

/// An error answer, in Discord's form.
#[derive(Debug)]
pub struct ApiError {
    status: StatusCode,
    code: i64,
    message: String,
}

impl ApiError {
    pub fn unknown(code: i64, message: &str) -> Self {
        Self {
            status: StatusCode::NOT_FOUND,
            code,
            message: message.to_owned(),
        }
    }

    /// The bot is to blame for this one.
    pub fn invalid(message: String) -> Self {
        Self {
            status: StatusCode::BAD_REQUEST,
            code: INVALID_FORM_BODY,
            message,
        }
    }

    pub fn bad_request(code: i64, message: &str) -> Self {
        Self {
            status: StatusCode::BAD_REQUEST,
            ..Self::unknown(code, message)
        }
    }

    pub fn of(status: StatusCode) -> Self {
        let code = match status {
            StatusCode::FORBIDDEN => 50013,
            StatusCode::NOT_FOUND => 10003,
            _ => 0,
        };
        Self {
            status,
            code,
            message: status.to_string(),
        }
    }
}

impl<E: std::error::Error> From<E> for ApiError {
    fn from(error: E) -> Self {
        Self::invalid(error.to_string())
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (
            self.status,
            Json(json!({"code": self.code, "message": self.message})),
        )
            .into_response()
    }
}

pub fn router(shared: Arc<SharedState>) -> Router {
    Router::new()
        .route("/ws", get(gateway::connect))
        .route("/attachments/{id}", get(download))
        .route("/api/v10/{*path}", any(api))
        .layer(DefaultBodyLimit::max(limits::REQUEST_BYTES))
        .with_state(shared)
}

async fn download(
    shared: extract::State<Arc<SharedState>>,
    Path(id): Path<u64>,
) -> Result<Bytes, StatusCode> {
    tokio::time::sleep(shared.read(|state| state.download_delay)).await;
    let bytes = shared.read(|state| state.files.get(&id).map(|file| file.bytes.clone()));
    bytes.ok_or(StatusCode::NOT_FOUND)
}

struct RestCall {
    method: Method,
    path: String,
    query: HashMap<String, String>,
    authorized: bool,
}

impl RestCall {
    /// The interaction that this call answers, if any. An interaction's token is its id.
    fn interaction(&self) -> Option<u64> {
        let answers = self.path.starts_with("interactions/") || self.path.starts_with("webhooks/");
        self.path
            .split('/')
            .nth(2)
            .filter(|_| answers)?
            .parse()
            .ok()
    }
}

async fn api(
    shared: extract::State<Arc<SharedState>>,
    Path(path): Path<String>,
    Query(query): Query<HashMap<String, String>>,
    request: Request,
) -> Result<Response, ApiError> {
    let token = request.headers().get(header::AUTHORIZATION);
    let authorized = token.is_some_and(|token| token == &format!("Bot {TOKEN}"));
    let call = RestCall {
        method: request.method().clone(),
        path,
        query,
        authorized,
    };
    let draft = read_draft(&shared, request).await;
    Ok(match shared.change(|state| state.serve(&call, draft))? {
        Value::Null => StatusCode::NO_CONTENT.into_response(),
        answer => Json(answer).into_response(),
    })
}

async fn read_draft(shared: &SharedState, request: Request) -> Result<MessageDraft, ApiError> {
    let kind = request.headers().get(header::CONTENT_TYPE);
    let (mut json, mut files) = (Bytes::new(), Vec::new());
    if kind.is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
        let mut form = Multipart::from_request(request, &()).await?;
        while let Some(part) = form.next_field().await? {
            let name = part.file_name().map(str::to_owned);
            let bytes = part.bytes().await?;
            match name {
                Some(name) => files.push(shared.change(|state| state.upload(name, bytes))),
                None => json = bytes,
            }
        }
    } else {
        json = Bytes::from_request(request, &()).await?;
    }
    let body = if json.is_empty() {
        Value::Null
    } else {
        serde_json::from_slice(&json)?
    };
    Ok(MessageDraft { body, files })
}

impl State {
    fn serve(
        &mut self,
        call: &RestCall,
        draft: Result<MessageDraft, ApiError>,
    ) -> Result<Value, ApiError> {
        let line = format!("{} /{}", call.method, call.path);
        let fault = self.take_fault(&line);
        let mut answer = match fault {
            Some((_, false)) => Ok(Value::Null),
            _ => draft.and_then(|draft| self.route(call, draft)),
        };
        let blamed = answer
            .as_ref()
            .err()
            .filter(|failure| failure.code == INVALID_FORM_BODY);
        let problem = blamed.map(|failure| failure.message.clone());
        self.violations
            .extend(problem.iter().map(|problem| format!("{line}: {problem}")));
        if let Some(interaction) = call
            .interaction()
            .and_then(|id| self.interactions.get_mut(&id))
        {
            interaction.faulted |= fault.is_some();
            interaction.rejected = interaction.rejected.take().or(problem);
        }
        if let Some((status, _)) = fault {
            answer = Err(ApiError::of(status));
        }
        answer
    }

    fn take_fault(&mut self, line: &str) -> Option<(StatusCode, bool)> {
        // Were this look-up to fail, serenity would turn to the real gateway.
        if line == "GET /gateway" {
            return None;
        }
        let fault = self
            .faults
            .iter_mut()
            .find(|fault| fault.left > 0 && fault.pattern.is_match(line))?;
        fault.left -= 1;
        Some((fault.status, fault.applied))
    }

    fn route(&mut self, call: &RestCall, draft: MessageDraft) -> Result<Value, ApiError> {
        let path: Vec<&str> = call.path.split('/').collect();
        match (call.method.as_str(), &path[..]) {
            ("GET", ["gateway"]) => Ok(json!({"url": gateway::url(self)})),
            ("POST", ["interactions", _, token, "callback"]) => {
                let written = self.callback(token.parse()?, draft)?;
                if !call.query.contains_key("with_response") {
                    return Ok(Value::Null);
                }
                Ok(json!({"resource": {"message": self.message_json(&self.message(written)?)}}))
            }
            ("POST", ["webhooks", _, token]) => self.follow_up(token.parse()?, draft),
            (_, ["webhooks", _, token, "messages", which]) => {
                self.own_message(token.parse()?, &call.method, which, draft)
            }
            _ if !call.authorized => Err(ApiError::of(StatusCode::UNAUTHORIZED)),
            ("GET", ["gateway", "bot"]) => Ok(json!({
                "url": gateway::url(self), "shards": 1,
                "session_start_limit":
                    {"remaining": 1000_usize.saturating_sub(self.gateway.logins), "reset_after": 86_400_000},
            })),
            ("GET", [.., "applications", "@me"]) => {
                let usual = json!({
                    "id": APPLICATION.to_string(), "name": "Tercio", "description": "", "flags": 0,
                    "verify_key": "", "bot_public": true, "bot_require_code_grant": false,
                    "owner": user_json(user_id("gm"), "gm"),
                    "integration_types_config": {"0": {}, "1": {}},
                });
                Ok(merged(usual, self.application.clone()))
            }
            ("GET", ["applications", _, "commands"]) => {
                Ok(self.registrations.last().cloned().unwrap_or(json!([])))
            }
            ("PUT", ["applications", _, "commands"]) => self.register(draft.body),
            ("GET", ["users", "@me"]) => Ok(bot_json()),
            ("GET", ["users", "@me", "guilds"]) => self.guild_page(&call.query),
            ("GET", ["channels", id]) => Ok(self.world.channel_by_id(id.parse()?).json()),
            ("GET", ["guilds", _, "threads", "active"]) => Ok(self.active_threads()),
            ("PATCH", ["channels", _, "messages", id]) => {
                let edited = self.write(self.message(id.parse().ok())?, draft)?;
                Ok(self.message_json(&edited))
            }
            ("DELETE", ["channels", _, "messages", id]) => self.delete_message(id.parse()?),
            (method @ ("PUT" | "DELETE"), ["channels", _, "messages", "pins", id]) => {
                self.set_pinned(id.parse()?, method == "PUT")
            }
            (method @ ("PUT" | "DELETE"), ["channels", id, "thread-members", user]) => {
                self.set_member(id.parse()?, user.parse()?, method == "PUT")
            }
            ("PATCH", ["channels", id]) => self.change_thread(id.parse()?, &draft.body),
            ("POST", ["channels", id, "messages"]) => self.post(id.parse()?, draft),
            ("POST", ["channels", id, .., "threads"]) => self.open_thread(id.parse()?, &draft.body),
            _ => Err(ApiError::invalid("the table has no such route".to_owned())),
        }
    }

    fn register(&mut self, commands: Value) -> Result<Value, ApiError> {
        let schema: Vec<Node> = read(&commands)?;
        limits::commands(&schema).map_err(ApiError::invalid)?;
        let stored = schema.iter().enumerate().map(|(index, command)| {
            let ids = json!({
                "id": hashed_id(&command.name).to_string(), "type": 1, "version": "1",
                "application_id": APPLICATION.to_string(),
            });
            merged(commands[index].clone(), ids)
        });
        let stored: Value = stored.collect();
        self.registrations.push(stored.clone());
        self.commands = schema;
        Ok(stored)
    }

    fn guild_page(&self, query: &HashMap<String, String>) -> Result<Value, ApiError> {
        let after: u64 = query.get("after").map_or(Ok(0), |after| after.parse())?;
        let limit = query.get("limit").map_or(Ok(200), |limit| limit.parse())?;
        let later = self
            .world
            .guilds
            .iter()
            .copied()
            .filter(|guild| *guild > after);
        Ok(later.take(limit).map(guild_json).collect())
    }

    fn post(&mut self, channel: u64, draft: MessageDraft) -> Result<Value, ApiError> {
        if is_private_thread(channel) {
            self.thread(channel)?;
        }
        let channel = self.world.channel_by_id(channel);
        if channel
            .guild
            .is_some_and(|guild| !self.world.guilds.contains(&guild))
        {
            return Err(ApiError::of(StatusCode::FORBIDDEN));
        }
        let nonce = &draft.body["nonce"];
        if nonce.as_str().is_some_and(|nonce| nonce.len() > 25) {
            return Err(ApiError::invalid(
                "a nonce holds at most 25 characters".to_owned(),
            ));
        }
        let nonce = (!nonce.is_null()).then(|| nonce.to_string());
        let earlier = nonce.as_ref().and_then(|nonce| self.nonces.get(nonce));
        if earlier.is_some() && draft.body["enforce_nonce"] == true {
            return Ok(self.message_json(&self.message(earlier.copied())?));
        }
        let blank = self.blank(channel, &draft.body, None);
        let message = self.write(blank, draft)?;
        self.nonces.extend(nonce.map(|nonce| (nonce, message.id)));
        self.posts.push(message.clone());
        Ok(self.message_json(&message))
    }
}
