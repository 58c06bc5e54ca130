//! What the bot does in channels unasked. A step queues a job with its change, and the timers
//! try it until it is done.

mod board;
mod notices;
mod posts;
mod rooms;
mod threads;

use std::time::Duration;

use jiff::Timestamp;

pub(super) use notices::{link_to_permissions, name_lacking_permissions, tell_gm};

use super::call::{Call, Data};
use super::reply::{Reply, mention};
use super::rest::RestError;
use tercio_app::{App, Failure, Held};
use tercio_ids::{BattleId, ChannelId, UserId};
use tercio_store::Scope;
use tercio_war::{Addressee, Alert, OutboxJob, QueuedMessage, Retry, Step, War};

/// How long other processes leave a job to the one that is running it. After that, a post's
/// nonce keeps a second try from being a second post.
const CLAIM: Duration = Duration::from_secs(15);

// Discord's codes for a refusal.
const UNKNOWN_CHANNEL: i64 = 10_003;
const THREAD_IS_ARCHIVED: i64 = 50_083;
const THREAD_IS_LOCKED: i64 = 160_005;

/// Posts `reply` in a channel once the step is committed. A private one is never posted.
pub fn post(step: &mut Step, channel: ChannelId, reply: &Reply) {
    let mut reply = reply.clone();
    reply.retain_pings(&mut |user| step.may_ping(user));
    for message in reply.into_messages().filter(|each| !each.private) {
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
        let mut reply = reply.clone();
        reply.pings.retain(|user| step.may_ping(*user));
        step.queue_post(queued(channel, &reply).in_new_thread(battle));
    }
}

fn queued(channel: ChannelId, reply: &Reply) -> QueuedMessage {
    let message = serde_json::to_value(reply).expect("replies are plain data");
    QueuedMessage::new(channel, message)
}

/// Leaves a step's answer only the pings that it may make. An answer in a war room that calls an
/// outsider, or that concerns all sides, goes to the war's channel too, and pings from there.
pub(super) fn settle_pings(step: &mut Step, answer: &mut Reply) {
    if let Some(members) = step.room_members().filter(|_| !answer.private) {
        let mut called = answer
            .pings
            .iter()
            .chain(answer.further_pings.iter().flat_map(|more| &more.pings));
        if called.any(|user| !members.contains(user)) || step.concerns_all_sides() {
            let channel = step.view().report_channel();
            post(step, channel, answer);
            answer.content = format!("-# This is posted in <#{channel}> too.");
            answer.further_pings.clear();
            answer.rows.clear();
        }
    }
    answer.retain_pings(&mut |user| step.may_ping(user));
}

/// Has the caller put out of the war room in which they have acted, unless they belong there.
pub(super) async fn expel_outsider(call: &Call) -> Result<(), Failure> {
    let mut held = call.hold().await?;
    held.edit().expel(call.actor.channel, call.user);
    held.commit(None).await?;
    call.app.wakeups.wake(held.scope());
    Ok(())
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

/// Gives a post its pictures. The caller must hold no war.
async fn drawn(reply: Reply, app: &App, scope: Scope) -> Reply {
    let reply = reply.with_stored_pictures(&*app.store, scope).await;
    // A server's posts wait for a thread as one more user of it.
    let (guild, user) = (Some(scope.guild), UserId(scope.guild.0));
    reply
        .drawn(&app.workers, guild, user)
        .await
        .in_war(scope.war)
}

/// Takes one step with a war's most pressing job. The war is not held while Discord is awaited.
pub(super) async fn run_job(data: &Data, scope: Scope) -> Result<(), Failure> {
    let mut held = data.app.wars.hold(scope).await?;
    let now = Timestamp::now();
    match held.due_job(now) {
        None => Ok(()),
        Some(OutboxJob::Post) => posts::send_next(data, held).await,
        Some(OutboxJob::Room(id, task)) => rooms::tend(data, held, id, task).await,
        Some(OutboxJob::Board(task)) => board::tend(data, held, task).await,
        Some(OutboxJob::ReleasePings) => {
            held.edit().release_pings(now);
            Ok(held.commit(None).await?)
        }
    }
}

/// Stores what has been noted of a job that is about to be run. Where processes share the
/// store, the commit fails if another has claimed the job first.
async fn claim(
    data: &Data,
    held: &mut Held<War>,
    retry: impl FnOnce(&mut War) -> Option<&mut Retry>,
) -> Result<(), Failure> {
    if data.app.store.as_shared().is_some()
        && let Some(retry) = retry(held.edit())
    {
        retry.put_off(Timestamp::now(), CLAIM);
    }
    Ok(held.commit(None).await?)
}

/// For an error that is no refusal.
fn try_later(retry: &mut Retry, error: &RestError) {
    tracing::debug!(%error, "a job is put off");
    match error {
        RestError::Busy(wait) => retry.put_off(Timestamp::now(), *wait),
        _ => retry.fail(Timestamp::now()),
    }
}
