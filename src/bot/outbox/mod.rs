//! Posts in channels. A step queues one with its change, and the timers send it until it is there.

mod notices;
mod threads;

use std::time::Duration;

use jiff::Timestamp;
use reqwest::{Method, StatusCode};

pub(super) use notices::{name_lacking_permissions, tell_gm};
use threads::NewThread;

use super::call::Call;
use super::last_card;
use super::reply::{Card, Outgoing, Reply, Tone, mention};
use super::rest::{RestClient, RestError, RestResult, Written};
use crate::app::{App, Failure};
use crate::ids::{BattleId, ChannelId, UserId};
use crate::store::Scope;
use crate::war::{Addressee, Alert, Obstacle, PostedCard, QueuedMessage, Step, Undelivered};

/// How long other processes leave a post to the one that is sending it. After that, its nonce
/// keeps a second try from being a second post.
const CLAIM: Duration = Duration::from_secs(15);
const THREAD_IS_LOCKED: i64 = 160_005;

/// Posts `reply` in a channel once the step is committed. A private one is never posted.
pub fn post(step: &mut Step, channel: ChannelId, reply: &Reply) {
    for message in reply.clone().into_messages().filter(|each| !each.private) {
        step.queue_post(queued(channel, &message));
    }
}

/// [`Step::alert`], with a message that the addressee's war room shows too.
pub fn alert_with(step: &mut Step, to: Addressee, words: impl Into<String>, shown: &Reply) {
    step.alerts.push(Alert {
        to,
        words: words.into(),
        enclosure: Some(serde_json::to_value(shown).expect("replies are plain data")),
    });
}

/// Opens a thread for a battle under its channel, moves the battle there and posts `reply` in it.
/// Where there can be no thread, the battle stays in the channel.
pub fn post_in_new_thread(step: &mut Step, battle: BattleId, reply: &Reply) {
    if let Some(channel) = step.view().channel_of(battle).filter(|_| !reply.private) {
        step.queue_post(QueuedMessage {
            thread_for: Some(battle),
            ..queued(channel, reply)
        });
    }
}

fn queued(channel: ChannelId, reply: &Reply) -> QueuedMessage {
    QueuedMessage {
        channel,
        thread_for: None,
        thread_asked: false,
        message: serde_json::to_value(reply).expect("replies are plain data"),
        nonce: rand::random(),
        failures: 0,
        not_before: Timestamp::UNIX_EPOCH,
    }
}

/// Posts public messages that could not be given as an answer.
pub(super) async fn post_instead(call: &Call, lost: Vec<Reply>) -> Result<(), Failure> {
    let whose = format!("-# A late answer to {}.", mention(call.user));
    let mut held = call.hold().await?;
    for mut reply in lost {
        reply.content = format!("{whose}\n{}", reply.content).trim_end().to_owned();
        held.edit().queue_post(queued(call.actor.channel, &reply));
    }
    held.commit(None).await?;
    call.app.wakeups.wake(held.scope());
    Ok(())
}

enum Sent {
    Posted {
        card: Option<PostedCard>,
        /// Why only its words went.
        files_refused: Option<RestError>,
    },
    Thread(Option<ChannelId>),
}

/// Takes one step with the next post of a war. The war is not held while Discord is awaited.
pub(super) async fn send_next(app: &App, rest: &RestClient, scope: Scope) -> Result<(), Failure> {
    let mut held = app.wars.hold(scope).await?;
    let now = Timestamp::now();
    let Some(post) = held
        .next_post()
        .filter(|post| post.not_before <= now)
        .cloned()
    else {
        return Ok(());
    };
    if (app.store.as_shared().is_some() || post.thread_for.is_some())
        && let Some(stored) = held.edit().queued_post(post.nonce)
    {
        stored.thread_asked = post.thread_for.is_some();
        if app.store.as_shared().is_some() {
            stored.put_off(now, CLAIM);
        }
        // The commit fails if another process has claimed the post first.
        held.commit(None).await?;
    }
    let thread = post.thread_for.and_then(|battle| {
        Some(NewThread {
            guild: scope.guild,
            parent: post.channel,
            name: held.name_of(battle)?.to_owned(),
            taken: post.thread_asked.then(|| held.battle_channels().collect()),
        })
    });
    drop(held);

    let sent = match thread {
        Some(thread) => thread.open(rest).await.map(Sent::Thread),
        None if post.thread_for.is_some() => Ok(Sent::Thread(None)),
        None => send(app, rest, &post, scope).await,
    };
    if let Err(error)
    | Ok(Sent::Posted {
        files_refused: Some(error),
        ..
    }) = &sent
        && let Some(obstacle) = obstacle(error, &post)
    {
        let channel = post.channel;
        tracing::warn!(%scope.guild, scope.war, %channel, ?obstacle, "a post was refused");
        let mut server = app.servers.hold(Scope::server(scope.guild)).await?;
        let undelivered = Undelivered { channel, obstacle };
        server.edit().undelivered.insert(scope.war, undelivered);
        server.commit(None).await?;
    }

    if let Ok(Sent::Posted {
        card: Some(card), ..
    }) = sent
    {
        last_card::keep(app, rest, scope, card).await;
    }

    let mut held = app.wars.hold(scope).await?;
    let (war, now) = (held.edit(), Timestamp::now());
    match sent {
        Ok(Sent::Thread(thread)) => war.settle_thread(post.nonce, thread),
        Err(RestError::Refused { .. }) if post.thread_for.is_some() => {
            war.settle_thread(post.nonce, None);
        }
        Err(RestError::Refused { .. }) => war.refuse_post(post.nonce, post.channel),
        Ok(_) => war.finish_post(post.nonce),
        Err(error) => {
            tracing::debug!(%error, "a post is put off");
            match (war.queued_post(post.nonce), error) {
                (Some(stored), RestError::Busy(wait)) => stored.put_off(now, wait),
                (Some(stored), _) => stored.fail(now),
                (None, _) => {}
            }
        }
    }
    Ok(held.commit(None).await?)
}

async fn send(
    app: &App,
    rest: &RestClient,
    post: &QueuedMessage,
    scope: Scope,
) -> RestResult<Sent> {
    let unreadable =
        |_| Reply::from(Card::new(Tone::Plain, "There is news").line("`/log` has it."));
    let reply: Reply = serde_json::from_value(post.message.clone()).unwrap_or_else(unreadable);
    // A server's posts wait for a thread as one more user of it.
    let reply = reply
        .drawn(&app.workers, Some(scope.guild), UserId(scope.guild.0))
        .await;
    let reply = reply.with_stored_pictures(&*app.store, scope).await;
    let message = Outgoing::new(reply.in_war(scope.war), None);
    let path = format!("channels/{}/messages", post.channel);
    let whole = rest
        .send(Method::POST, &path, &message.post(post.nonce))
        .await;
    let (written, files_refused): (Written, _) = match whole {
        Err(refusal @ RestError::Refused { .. }) if !message.files.is_empty() => {
            let words = message.with_files_lost();
            (
                rest.send(Method::POST, &path, &words.post(post.nonce))
                    .await?,
                Some(refusal),
            )
        }
        whole => (whole?, None),
    };
    let card = message.battle_card.map(|card| PostedCard {
        card,
        channel: post.channel,
        message: written.id(),
    });
    Ok(Sent::Posted {
        card,
        files_refused,
    })
}

/// What stands in a post's way for good, or `None` if it is worth another try.
fn obstacle(error: &RestError, post: &QueuedMessage) -> Option<Obstacle> {
    let RestError::Refused { status, code } = *error else {
        return None;
    };
    Some(match status {
        StatusCode::NOT_FOUND => Obstacle::ChannelGone,
        _ if post.thread_for.is_some() => Obstacle::NoThreads,
        StatusCode::FORBIDDEN if code != THREAD_IS_LOCKED => Obstacle::NoPermission,
        _ => Obstacle::Rejected,
    })
}
