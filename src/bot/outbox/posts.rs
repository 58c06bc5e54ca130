//! Sending a war's next post, or taking back one that was undone.

use jiff::Timestamp;
use reqwest::{Method, StatusCode};
use serde_json::json;

use super::threads::{MAX_THREAD_NAME, NewThread};
use super::{THREAD_IS_LOCKED, UNKNOWN_CHANNEL, claim, drawn, try_later};
use crate::call::Data;
use crate::last_card;
use crate::reply::{Card, Outgoing, Reply, Tone, shorten};
use crate::rest::{Payload, RestClient, RestError, RestResult, Written};
use tercio_app::{Failure, Held};
use tercio_ids::{BattleId, ChannelId, MessageId};
use tercio_store::Scope;
use tercio_war::{Obstacle, PostKind, PostedCard, QueuedMessage, SentPost, Undelivered, War};

pub(super) async fn send_next(data: &Data, mut held: Held<War>) -> Result<(), Failure> {
    let Some(post) = held.next_post().cloned() else {
        return Ok(());
    };
    if post.is_void() {
        held.edit().finish_post(post.nonce);
        return Ok(held.commit(None).await?);
    }
    if post.thread_for.is_some()
        && let Some(stored) = held.edit().queued_post(post.nonce)
    {
        stored.thread_asked = true;
    }
    claim(data, &mut held, |war| {
        Some(&mut war.queued_post(post.nonce)?.retry)
    })
    .await?;
    match (&post.kind, post.thread_for) {
        (PostKind::Retraction(sent), _) => {
            let scope = held.scope();
            drop(held);
            let result = retract(&data.rest, sent).await;
            settle(data, scope, &post, result, |war, _| {
                war.finish_post(post.nonce)
            })
            .await
        }
        (_, Some(battle)) => open_thread(data, held, &post, battle).await,
        _ => send(data, held, &post).await,
    }
}

/// Stores what came of a request. `conclude` gets `None` for a refusal.
async fn settle<T>(
    data: &Data,
    scope: Scope,
    post: &QueuedMessage,
    result: RestResult<T>,
    conclude: impl FnOnce(&mut War, Option<T>),
) -> Result<(), Failure> {
    let mut held = data.app.wars.hold(scope).await?;
    match result {
        Ok(answer) => conclude(held.edit(), Some(answer)),
        Err(RestError::Refused { .. }) => conclude(held.edit(), None),
        Err(error) => {
            if let Some(stored) = held.edit().queued_post(post.nonce) {
                try_later(&mut stored.retry, &error);
            }
        }
    }
    Ok(held.commit(None).await?)
}

async fn open_thread(
    data: &Data,
    held: Held<War>,
    post: &QueuedMessage,
    battle: BattleId,
) -> Result<(), Failure> {
    let scope = held.scope();
    let thread = held.name_of(battle).map(|name| NewThread {
        guild: scope.guild,
        parent: post.channel,
        name: name.to_owned(),
        is_private: false,
        taken: post.thread_asked.then(|| held.battle_channels().collect()),
    });
    drop(held);
    let opened = match thread {
        Some(thread) => thread
            .open(&data.rest)
            .await
            .map(|id| id.zip(Some(thread.name))),
        None => Ok(None),
    };
    if let Err(error) = &opened {
        note_obstacle(data, scope, post, post.channel, error).await?;
    }
    settle(data, scope, post, opened, |war, thread| {
        war.settle_thread(post.nonce, thread.flatten());
    })
    .await
}

async fn send(data: &Data, mut held: Held<War>, post: &QueuedMessage) -> Result<(), Failure> {
    let (scope, room_id) = (held.scope(), held.room_for(post));
    let room = room_id.and_then(|id| held.rooms.get(&id));
    let (thread, members) = (
        room.and_then(|room| room.safe_thread()),
        room.map(|room| room.members()),
    );
    if let (Some(id), None) = (room_id, thread) {
        held.edit().divert_post(post.nonce, id, false);
        return Ok(held.commit(None).await?);
    }
    let stored = serde_json::from_value::<Reply>(post.message.clone()).ok();
    let reply = match &post.kind {
        PostKind::Bulletin(bulletin) => {
            (data.handlers.bulletin)(held.view_from(room_id), bulletin, stored)
        }
        _ => stored.unwrap_or_else(|| {
            Reply::from(Card::new(Tone::Plain, "There is news").line("`/log` has it."))
        }),
    };
    drop(held);

    let reply = drawn(reply, &data.app, scope).await;
    let message = Outgoing::new(reply.confined_to(members.as_ref()), None);
    let channel = thread.unwrap_or(post.channel);
    let sent = create(&data.rest, channel, &message, post.nonce).await;
    // Only a moderator can unlock a thread, so a locked room is replaced as a deleted one is.
    let code = sent.as_ref().err().and_then(RestError::code);
    let is_gone = matches!(code, Some(UNKNOWN_CHANNEL | THREAD_IS_LOCKED));
    if let Err(error) | Ok((_, Some(error))) = &sent
        && !(is_gone && room_id.is_some())
    {
        note_obstacle(data, scope, post, channel, error).await?;
    }
    if let (Ok((id, _)), Some(card)) = (&sent, message.battle_card) {
        let posted = PostedCard {
            card,
            channel,
            message: *id,
        };
        last_card::keep(&data.app, &data.rest, scope, posted).await;
    }
    settle(data, scope, post, sent, |war, sent| match (sent, room_id) {
        (Some((id, _)), _) => war.deliver_post(post.nonce, channel, id, Timestamp::now()),
        (None, Some(room)) => war.divert_post(post.nonce, room, is_gone),
        (None, None) => war.refuse_post(post.nonce, channel),
    })
    .await
}

/// Posts a message whole, or else without its files. It also returns why those were refused.
pub(super) async fn create(
    rest: &RestClient,
    channel: ChannelId,
    message: &Outgoing,
    nonce: u64,
) -> RestResult<(MessageId, Option<RestError>)> {
    let path = format!("channels/{channel}/messages");
    let whole = rest.send(Method::POST, &path, &message.post(nonce)).await;
    let (written, refusal): (Written, _) = match whole {
        Err(refusal @ RestError::Refused { .. }) if !message.files.is_empty() => {
            let words = message.with_files_lost();
            let written = rest.send(Method::POST, &path, &words.post(nonce)).await?;
            (written, Some(refusal))
        }
        whole => (whole?, None),
    };
    Ok((written.id(), refusal))
}

async fn retract(rest: &RestClient, sent: &SentPost) -> RestResult {
    let channel = format!("channels/{}", sent.channel);
    let message = format!("{channel}/messages/{}", sent.message);
    if sent.is_bulletin {
        return rest
            .call(Method::DELETE, &message, &Payload::default())
            .await;
    }
    let mark = Reply::line_above_cards("**Undone.** This no longer stands.");
    let mark = Outgoing::new(mark, None);
    rest.call(Method::PATCH, &message, &mark.edit()).await?;
    let Some(name) = &sent.opened_thread else {
        return Ok(());
    };
    let name = shorten(format!("Undone: {name}"), MAX_THREAD_NAME);
    let closed = Payload::json(&json!({"name": name, "archived": true}));
    rest.call(Method::PATCH, &channel, &closed).await
}

/// Keeps a refusal for the war's GMs to hear of.
async fn note_obstacle(
    data: &Data,
    scope: Scope,
    post: &QueuedMessage,
    channel: ChannelId,
    error: &RestError,
) -> Result<(), Failure> {
    let RestError::Refused { status, code } = *error else {
        return Ok(());
    };
    let obstacle = match status {
        StatusCode::NOT_FOUND => Obstacle::ChannelGone,
        _ if post.thread_for.is_some() => Obstacle::NoThreads,
        StatusCode::FORBIDDEN if code != THREAD_IS_LOCKED => Obstacle::NoPermission,
        _ => Obstacle::Rejected,
    };
    tracing::warn!(%scope.guild, scope.war, %channel, ?obstacle, "a post was refused");
    let mut server = data.app.servers.hold(Scope::server(scope.guild)).await?;
    let undelivered = Undelivered { channel, obstacle };
    server.edit().undelivered.insert(scope.war, undelivered);
    Ok(server.commit(None).await?)
}
