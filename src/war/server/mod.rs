//! What a server keeps outside its wars: which channel plays which, its macros and its secret rolls.

pub(super) mod characters;
pub(super) mod honour;
pub(super) mod macros;
pub(super) mod secret;

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Honours, Macros, Refusal, Result, SecretRoll, Undelivered, refuse};
use tercio_ids::ChannelId;
use tercio_store::table::{Keeping, Listed, Single, Table, Tables};
use tercio_text::{clip, pick, same, suggestion};

/// The war of every channel that is bound to no other. It needs no listing.
pub const DEFAULT_WAR: u32 = 1;
const MAX_WARS: usize = 50;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WarListing {
    pub name: String,
    pub channels: BTreeSet<ChannelId>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Server {
    pub wars: Table<WarListing, u32>,
    pub macros: Macros,
    /// Of the wars that were deleted, oldest first.
    pub honours: Table<Honours, u32>,
    /// By the interaction that rolled each.
    pub(super) secret_rolls: Table<SecretRoll, u64>,
    /// Since when the bot has been neither in the server nor used there.
    pub absent_since: Single<Option<Timestamp>>,
    /// By war.
    pub undelivered: Table<Undelivered, u32>,
}

impl Tables for Server {
    fn tables(&mut self) -> Vec<Listed<'_>> {
        let Self {
            wars,
            macros,
            honours,
            secret_rolls,
            absent_since,
            undelivered,
        } = self;
        vec![
            (Self::WARS, Keeping::Aside, wars),
            ("macro", Keeping::Aside, macros),
            ("honours", Keeping::Aside, honours),
            ("secret", Keeping::Aside, secret_rolls),
            ("absent", Keeping::Aside, &mut absent_since.table),
            ("undelivered", Keeping::Aside, undelivered),
        ]
    }
}

impl Server {
    /// The name under which [`Self::wars`] is stored.
    pub const WARS: &str = "war";

    /// `channel` is the parent, for a thread.
    pub fn war_in(&self, channel: ChannelId) -> u32 {
        let mut wars = self.wars.iter();
        let bound = wars.find(|(_, listing)| listing.channels.contains(&channel));
        bound.map_or(DEFAULT_WAR, |(number, _)| *number)
    }

    pub fn has_war(&self, name: &str) -> bool {
        self.wars.values().any(|listing| same(&listing.name, name))
    }

    pub fn war_named(&self, name: &str) -> Result<u32> {
        let wars = self.wars.iter();
        let wars = wars.map(|(number, listing)| (*number, listing.name.as_str()));
        pick(name, wars.clone())?.ok_or_else(|| {
            let hint = suggestion(name, wars.map(|(_, known)| known));
            Refusal(format!(
                "This server has no war called \"{}\".{hint}",
                clip(name, 60)
            ))
        })
    }

    /// `name`, or if a war has that, the same with a number after it.
    pub fn free_name(&self, name: &str) -> String {
        let numbered = (2..).map(|number| format!("{name} {number}"));
        let mut names = [name.to_owned()].into_iter().chain(numbered);
        names.find(|name| !self.has_war(name)).unwrap_or_default()
    }

    /// The least number that a new war called `name` could take.
    pub fn room_for(&self, name: &str) -> Result<u32> {
        if self.has_war(name) {
            return refuse(format!(
                "This server already has a war called {name}. Choose another name."
            ));
        }
        if self.wars.len() >= MAX_WARS {
            return refuse(format!(
                "A server can keep {MAX_WARS} wars. Remove one with /campaign delete."
            ));
        }
        Ok(self.wars.keys().next_back().unwrap_or(&DEFAULT_WAR) + 1)
    }

    /// Makes `channel` play `war`, and no other.
    pub fn bind(&mut self, channel: ChannelId, war: u32) {
        if let Some(old) = self.wars.get_mut(&self.war_in(channel)) {
            old.channels.remove(&channel);
        }
        if let Some(new) = self.wars.get_mut(&war) {
            new.channels.insert(channel);
        }
    }
}
