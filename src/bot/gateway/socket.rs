//! One WebSocket to the gateway: its greeting, its heartbeats, and the ways in which it ends.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use serenity::constants::{GATEWAY_VERSION, Opcode, close_codes};
use tokio::net::TcpStream;
use tokio::time::{Instant, Interval, MissedTickBehavior};
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use crate::rest::REJECTED_TOKEN;

/// A dead connection shows only by a heartbeat that is unanswered at the next. At the 41 seconds
/// that Discord asks for, that could take 82.
const LONGEST_BEAT: Duration = Duration::from_secs(10);
/// tungstenite clears its whole buffer before each read, and an interaction takes a few kilobytes.
const READ_BUFFER: usize = 16 << 10;
const SESSION_NO_LONGER_VALID: u16 = 4006;
const INVALID_API_VERSION: u16 = 4012;

type Stream = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// What to do about a lost connection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    Resume,
    LogIn,
    Exit,
}

#[derive(Debug)]
pub struct Disconnect {
    pub cause: String,
    pub remedy: Remedy,
    /// How long the connection may have been dead before that showed.
    pub unnoticed: Duration,
}

impl Disconnect {
    pub fn new(remedy: Remedy, cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            remedy,
            unnoticed: Duration::ZERO,
        }
    }

    fn closed(code: u16) -> Self {
        let closed = format!("the gateway closed with code {code}");
        let cure = match code {
            close_codes::NOT_AUTHENTICATED
            | SESSION_NO_LONGER_VALID
            | close_codes::INVALID_SEQUENCE
            | close_codes::SESSION_TIMEOUT => return Self::new(Remedy::LogIn, closed),
            close_codes::AUTHENTICATION_FAILED => REJECTED_TOKEN,
            close_codes::INVALID_SHARD => {
                "Discord does not accept this shard. Correct or unset TERCIO_SHARDS"
            }
            close_codes::SHARDING_REQUIRED => {
                "The bot needs more shards. Start it again, with TERCIO_SHARDS unset or a higher total"
            }
            INVALID_API_VERSION => "Discord has retired this version of its API. Upgrade Tercio",
            close_codes::INVALID_GATEWAY_INTENTS | close_codes::DISALLOWED_GATEWAY_INTENTS => {
                "Discord refused the bot's intents, though it asks for none. Upgrade Tercio"
            }
            _ => return Self::new(Remedy::Resume, closed),
        };
        Self::new(Remedy::Exit, format!("{closed}. {cure}"))
    }
}

impl From<tungstenite::Error> for Disconnect {
    fn from(error: tungstenite::Error) -> Self {
        Self::new(Remedy::Resume, format!("the WebSocket failed: {error}"))
    }
}

impl From<serde_json::Error> for Disconnect {
    fn from(error: serde_json::Error) -> Self {
        Self::new(
            Remedy::LogIn,
            format!("the gateway sent something unreadable: {error}"),
        )
    }
}

/// One message from the gateway. Its data is read only once its kind is known.
#[derive(Deserialize)]
pub struct GatewayMessage {
    op: Opcode,
    #[serde(rename = "s")]
    sequence: Option<u64>,
    #[serde(rename = "t")]
    pub event: Option<String>,
    #[serde(rename = "d")]
    data: Option<Box<RawValue>>,
}

impl GatewayMessage {
    pub fn data<'a, T: Deserialize<'a>>(&'a self) -> serde_json::Result<T> {
        serde_json::from_str(self.data.as_deref().map_or("null", RawValue::get))
    }
}

#[derive(Deserialize)]
struct Hello {
    heartbeat_interval: u64,
}

pub struct Socket {
    stream: Stream,
    beats: Interval,
    is_acknowledged: bool,
    /// Discord's time at the handshake.
    pub date: Option<Timestamp>,
}

impl Socket {
    /// Connects, and waits for Discord's greeting.
    pub async fn open(url: &str) -> Result<Self, Disconnect> {
        let url = reqwest::Url::parse(&format!("{url}?v={GATEWAY_VERSION}&encoding=json"))
            .map_err(|error| Disconnect::new(Remedy::LogIn, format!("{url}: {error}")))?;
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER);
        let (mut stream, response) =
            connect_async_with_config(url.as_str(), Some(config), false).await?;
        let date = response.headers().get("date");
        let hello: Hello = read(&mut stream).await?.data()?;
        let period = Duration::from_millis(hello.heartbeat_interval.max(1)).min(LONGEST_BEAT);
        let mut beats = tokio::time::interval_at(Instant::now() + period, period);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Ok(Self {
            stream,
            beats,
            is_acknowledged: true,
            date: date.and_then(|date| DateTimeParser::new().parse_timestamp(date).ok()),
        })
    }

    pub async fn send(&mut self, op: Opcode, data: Value) -> Result<(), Disconnect> {
        let payload = json!({"op": op, "d": data}).to_string();
        Ok(self.stream.send(Message::text(payload)).await?)
    }

    /// Keeps the heartbeat going until an event comes, and notes its place in the session.
    pub async fn next_event(
        &mut self,
        sequence: &mut Option<u64>,
    ) -> Result<GatewayMessage, Disconnect> {
        loop {
            let payload = tokio::select! {
                // After a busy spell the acknowledgement may be waiting unread.
                biased;
                payload = read(&mut self.stream) => payload?,
                _ = self.beats.tick() => {
                    self.beat(*sequence).await?;
                    continue;
                }
            };
            match payload.op {
                Opcode::Dispatch => {
                    *sequence = payload.sequence;
                    return Ok(payload);
                }
                Opcode::Heartbeat => self.send(Opcode::Heartbeat, json!(sequence)).await?,
                Opcode::HeartbeatAck => self.is_acknowledged = true,
                Opcode::Reconnect => {
                    let cause = "Discord asked for a new connection";
                    return Err(Disconnect::new(Remedy::Resume, cause));
                }
                Opcode::InvalidSession => {
                    let remedy = if payload.data()? {
                        Remedy::Resume
                    } else {
                        Remedy::LogIn
                    };
                    return Err(Disconnect::new(remedy, "Discord invalidated the session"));
                }
                _ => {}
            }
        }
    }

    async fn beat(&mut self, sequence: Option<u64>) -> Result<(), Disconnect> {
        if !self.is_acknowledged {
            return Err(Disconnect {
                unnoticed: 2 * self.beats.period(),
                ..Disconnect::new(Remedy::Resume, "a heartbeat went unanswered")
            });
        }
        self.is_acknowledged = false;
        self.send(Opcode::Heartbeat, json!(sequence)).await
    }

    /// Ends the session, so that the bot shows as offline at once. Dropping the socket keeps it.
    pub async fn log_out(mut self) {
        let goodbye = CloseFrame {
            code: CloseCode::Normal,
            reason: "".into(),
        };
        _ = self.stream.close(Some(goodbye)).await;
    }
}

async fn read(stream: &mut Stream) -> Result<GatewayMessage, Disconnect> {
    loop {
        match stream.next().await.transpose()? {
            Some(Message::Text(text)) => return Ok(serde_json::from_str(&text)?),
            Some(Message::Close(Some(frame))) => return Err(Disconnect::closed(frame.code.into())),
            Some(Message::Close(None)) | None => {
                return Err(Disconnect::new(Remedy::Resume, "the gateway hung up"));
            }
            Some(_) => {}
        }
    }
}
