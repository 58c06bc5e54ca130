//! Telling people that something awaits them.

use super::Step;
use crate::ids::{FactionId, UserId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Addressee {
    User(UserId),
    /// Every member of the faction.
    Faction(FactionId),
    Gms,
    /// Every member of every faction.
    Everyone,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alert {
    pub to: Addressee,
    /// A plain sentence that the addressee's whole faction may read.
    pub words: String,
    /// A message for the war room, in the form of whoever sends it.
    pub enclosure: Option<serde_json::Value>,
}

impl Step<'_> {
    /// Pings the addressee once the step is committed. Only a war room shows `words`.
    pub fn alert(&mut self, to: Addressee, words: impl Into<String>) {
        self.alerts.push(Alert {
            to,
            words: words.into(),
            enclosure: None,
        });
    }
}
