//! The local table: a small Discord on 127.0.0.1, to which the real bot connects.
//!
//! [`Loopback`] is the server, a [`LocalTable`] plays typed lines on it, and [`converse`] puts a
//! terminal in front of that. The end-to-end tests use the first two.

mod complete;
mod gateway;
mod interaction;
mod limits;
mod loopback;
mod message;
mod play;
mod print;
mod prompt;
mod rest;
mod slash;
mod state;
mod threads;
mod world;

pub use gateway::{GatewayFault, HandshakeFault};
pub use loopback::Loopback;
pub use message::{
    Component, Embed, Message, SentChoice, SentField, SentFile, SentModal, SentReply,
};
pub use play::LocalTable;
pub use prompt::converse;
pub use threads::OpenedThread;
pub use world::{Channel, guild_id, user_id};

/// Why a line got no reply. A refusal by the bot is not one of these: it is an ephemeral reply.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Discord's client would not have let a person do this.
    #[error("{0}")]
    Refused(String),
    /// The bot sent something that Discord would reject.
    #[error("Discord would reject the reply: {0}")]
    Rejected(String),
    #[error("the bot did not answer")]
    Unanswered,
}

fn refuse<T>(why: impl Into<String>) -> Result<T, Error> {
    Err(Error::Refused(why.into()))
}
