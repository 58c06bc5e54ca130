//! The Discord edge: the gateway, calls, replies, REST, the outbox, the timers and hosting.

pub mod call;
pub mod gateway;
pub mod host;
mod last_card;
pub mod outbox;
pub mod reply;
mod respond;
pub mod rest;
pub mod timers;
pub mod upload;
