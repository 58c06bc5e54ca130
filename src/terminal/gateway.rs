//! The gateway WebSocket: hello, identify, heartbeats and dispatch.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use axum::extract::ws::{CloseFrame, Message as Frame, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::state::{SharedState, State};
use super::world::{APPLICATION, bot_json};

const DISPATCH: u64 = 0;
const HEARTBEAT: u64 = 1;
const IDENTIFY: u64 = 2;
const RESUME: u64 = 6;
const RECONNECT: u64 = 7;
const INVALID_SESSION: u64 = 9;
const HELLO: u64 = 10;
const HEARTBEAT_ACK: u64 = 11;

type FrameSender = UnboundedSender<Frame>;

/// What a test may do to a shard's connection.
#[derive(Debug, Clone, Copy)]
pub enum GatewayFault {
    Close(Option<u16>),
    Reconnect,
    Invalidate {
        resumable: bool,
    },
    WithholdAcks,
    /// An interaction that lacks most of its fields.
    Garble,
}

/// What a test may do to a handshake.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HandshakeFault {
    Refuse,
    StallUpgrade,
    StallHello,
}

#[derive(Debug)]
struct ShardSession {
    socket: FrameSender,
    answers_heartbeats: bool,
    sequence: u64,
    /// Whether the shard has been heard from since the last roll call.
    present: bool,
}

#[derive(Debug, Default)]
pub struct Gateway {
    shards: BTreeMap<u64, ShardSession>,
    total: u64,
    pub heartbeat_ms: Option<u64>,
    pub handshake_faults: VecDeque<HandshakeFault>,
    pub logins: usize,
    pub resumes: usize,
}

impl Gateway {
    /// Pings every shard, since the socket of a bot that was just killed may still look open.
    pub fn call_roll(&mut self) {
        for shard in self.shards.values_mut() {
            shard.present = false;
            _ = shard.socket.send(Frame::Ping(Default::default()));
        }
    }

    pub fn all_present(&self) -> bool {
        let present = |index| self.shards.get(&index).is_some_and(|shard| shard.present);
        self.total > 0 && (0..self.total).all(present)
    }

    pub fn serves(&self, guild: Option<u64>) -> bool {
        self.shards.contains_key(&self.index(guild))
    }

    fn index(&self, guild: Option<u64>) -> u64 {
        guild.map_or(0, |id| (id >> 22) % self.total.max(1))
    }

    pub fn strike(&mut self, index: u64, fault: GatewayFault) {
        let shard = self.shards.get_mut(&index).expect("the shard is connected");
        match fault {
            GatewayFault::Close(code) => {
                let reason = Default::default();
                _ = shard
                    .socket
                    .send(Frame::Close(code.map(|code| CloseFrame { code, reason })));
            }
            GatewayFault::Reconnect => send(&shard.socket, json!({"op": RECONNECT})),
            GatewayFault::Invalidate { resumable } => {
                send(
                    &shard.socket,
                    json!({"op": INVALID_SESSION, "d": resumable}),
                );
            }
            GatewayFault::WithholdAcks => shard.answers_heartbeats = false,
            GatewayFault::Garble => {
                return shard.dispatch("INTERACTION_CREATE", json!({"type": 2}));
            }
        }
        // Its next connection will take its place.
        shard.present = false;
    }

    /// As on Discord, the event is lost if its shard is away.
    pub fn dispatch(&mut self, guild: Option<u64>, event: &str, data: Value) {
        let index = self.index(guild);
        if let Some(shard) = self.shards.get_mut(&index) {
            shard.dispatch(event, data);
        }
    }
}

impl ShardSession {
    fn new(socket: &FrameSender, sequence: u64) -> Self {
        Self {
            socket: socket.clone(),
            answers_heartbeats: true,
            sequence,
            present: true,
        }
    }

    fn dispatch(&mut self, event: &str, data: Value) {
        self.sequence += 1;
        send(
            &self.socket,
            json!({"op": DISPATCH, "s": self.sequence, "t": event, "d": data}),
        );
    }
}

fn send(socket: &FrameSender, payload: Value) {
    _ = socket.send(Frame::text(payload.to_string()));
}

pub fn url(state: &State) -> String {
    format!("{}/ws", state.origin.replacen("http", "ws", 1))
}

pub async fn connect(
    shared: axum::extract::State<Arc<SharedState>>,
    upgrade: WebSocketUpgrade,
) -> Response {
    match shared.change(|state| state.gateway.handshake_faults.pop_front()) {
        None => upgrade.on_upgrade(move |stream| serve(shared.0, stream)),
        Some(HandshakeFault::Refuse) => StatusCode::BAD_GATEWAY.into_response(),
        Some(HandshakeFault::StallUpgrade) => std::future::pending().await,
        Some(HandshakeFault::StallHello) => upgrade
            .on_upgrade(|mut stream| async move { while let Some(Ok(_)) = stream.recv().await {} }),
    }
}

async fn serve(shared: Arc<SharedState>, mut stream: WebSocket) {
    let (socket, mut outgoing) = unbounded_channel();
    let interval = shared.read(|state| state.gateway.heartbeat_ms.unwrap_or(41_250));
    send(
        &socket,
        json!({"op": HELLO, "d": {"heartbeat_interval": interval}}),
    );
    loop {
        tokio::select! {
            Some(frame) = outgoing.recv() => {
                if stream.send(frame).await.is_err() {
                    break;
                }
            }
            frame = stream.recv() => match frame {
                Some(Ok(frame)) => shared.change(|state| receive(state, &socket, frame)),
                _ => break,
            },
        }
    }
    shared.change(|state| {
        state
            .gateway
            .shards
            .retain(|_, shard| !shard.socket.same_channel(&socket))
    });
}

fn receive(state: &mut State, socket: &FrameSender, frame: Frame) {
    match frame {
        Frame::Text(text) => {
            let payload: Value = serde_json::from_str(&text).unwrap_or_default();
            match payload["op"].as_u64() {
                Some(HEARTBEAT) => {
                    let is_mute = |shard: &ShardSession| {
                        shard.socket.same_channel(socket) && !shard.answers_heartbeats
                    };
                    if !state.gateway.shards.values().any(is_mute) {
                        send(socket, json!({"op": HEARTBEAT_ACK}));
                    }
                }
                Some(IDENTIFY) => identify(state, socket, &payload["d"]),
                Some(RESUME) => resume(state, socket, &payload["d"]),
                _ => {}
            }
        }
        Frame::Pong(_) => {
            for shard in state.gateway.shards.values_mut() {
                shard.present |= shard.socket.same_channel(socket);
            }
        }
        _ => {}
    }
}

fn identify(state: &mut State, socket: &FrameSender, data: &Value) {
    let (index, total) = serde_json::from_value(data["shard"].clone()).unwrap_or((0, 1));
    state.gateway.total = total;
    state.gateway.logins += 1;
    let mine = |guild: &u64| state.gateway.index(Some(*guild)) == index;
    let guilds: Vec<u64> = state.world.guilds.iter().copied().filter(mine).collect();
    let listed: Vec<_> = (guilds.iter())
        .map(|id| json!({"id": id.to_string(), "unavailable": true}))
        .collect();

    let mut shard = ShardSession::new(socket, 0);
    let ready = json!({
        "v": 10, "user": bot_json(), "shard": [index, total], "guilds": listed,
        "session_id": index.to_string(), "resume_gateway_url": url(state),
        "application": {"id": APPLICATION.to_string(), "flags": 0},
    });
    shard.dispatch("READY", ready);
    state.gateway.shards.insert(index, shard);
}

/// A session's id is its shard's index. Nothing is replayed.
fn resume(state: &mut State, socket: &FrameSender, data: &Value) {
    let index = data["session_id"].as_str().and_then(|id| id.parse().ok());
    let (Some(index), Some(sequence)) = (index, data["seq"].as_u64()) else {
        return send(socket, json!({"op": INVALID_SESSION, "d": false}));
    };
    let mut shard = ShardSession::new(socket, sequence);
    shard.dispatch("RESUMED", json!({}));
    state.gateway.resumes += 1;
    state.gateway.shards.insert(index, shard);
}
