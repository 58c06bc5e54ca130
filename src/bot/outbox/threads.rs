//! Opening a battle's thread or a war room, once.

use reqwest::Method;
use serde::Deserialize;
use serde_json::json;
use serenity::all::{AutoArchiveDuration, ChannelType, GenericId};

use crate::reply::shorten;
use crate::rest::{Payload, RestClient, RestResult};
use tercio_ids::{ChannelId, GuildId};

pub const MAX_THREAD_NAME: usize = 100;

/// What is wanted of a channel or a thread.
#[derive(Deserialize)]
struct ChannelFacts {
    id: GenericId,
    #[serde(rename = "type")]
    kind: ChannelType,
    name: Option<String>,
    parent_id: Option<GenericId>,
    message_count: Option<u32>,
    member_count: Option<u32>,
}

#[derive(Deserialize)]
struct ActiveThreads {
    threads: Vec<ChannelFacts>,
    /// One for each of them that the bot is in.
    members: Vec<ThreadMembership>,
}

#[derive(Deserialize)]
struct ThreadMembership {
    id: GenericId,
}

pub struct NewThread {
    pub guild: GuildId,
    pub parent: ChannelId,
    pub name: String,
    pub is_private: bool,
    /// If Discord has been asked for it before: the channels that belong to other battles or rooms.
    pub taken: Option<Vec<ChannelId>>,
}

impl NewThread {
    fn kind(&self) -> ChannelType {
        if self.is_private {
            ChannelType::PrivateThread
        } else {
            ChannelType::PublicThread
        }
    }

    /// Only a plain text channel gets threads. A war that is played in a thread has none.
    pub async fn open(&self, rest: &RestClient) -> RestResult<Option<ChannelId>> {
        let (name, parent) = (shorten(&self.name, MAX_THREAD_NAME), self.parent);
        if let Some(opened) = self.opened_before(rest, &name).await? {
            return Ok(Some(opened));
        }
        let facts: ChannelFacts = rest.get(&format!("channels/{parent}")).await?;
        if facts.kind != ChannelType::Text {
            return Ok(None);
        }
        // Commands fail in an archived thread, and a round may take days.
        let mut thread = json!({
            "name": name,
            "type": self.kind(),
            "auto_archive_duration": AutoArchiveDuration::OneWeek,
        });
        if self.is_private {
            // Otherwise any member could bring in an outsider by mentioning them.
            thread["invitable"] = false.into();
        }
        let thread = Payload::json(&thread);
        let path = format!("channels/{parent}/threads");
        let opened: ChannelFacts = rest.send(Method::POST, &path, &thread).await?;
        Ok(Some(ChannelId(opened.id.get())))
    }

    /// A thread has no nonce, so one whose answer was lost is known by its name and by being empty.
    async fn opened_before(&self, rest: &RestClient, name: &str) -> RestResult<Option<ChannelId>> {
        let Some(taken) = &self.taken else {
            return Ok(None);
        };
        let path = format!("guilds/{}/threads/active", self.guild);
        let ActiveThreads { threads, members } = rest.get(&path).await?;
        let alike = threads.iter().filter(|thread| {
            thread.parent_id.map(GenericId::get) == Some(self.parent.0)
                && thread.name.as_deref() == Some(name)
                && thread.kind == self.kind()
                && thread.message_count.unwrap_or(0) == 0
                && (!self.is_private || thread.member_count.unwrap_or(1) <= 1)
                && members.iter().any(|joined| joined.id == thread.id)
        });
        let ids = alike.map(|thread| ChannelId(thread.id.get()));
        Ok(ids.filter(|id| !taken.contains(id)).max())
    }
}
