//! The requests that open a war room, keep it awake, and add and remove its members.

use jiff::Timestamp;
use reqwest::{Method, StatusCode};
use serde_json::json;
use serenity::all::AutoArchiveDuration;

use super::threads::NewThread;
use super::{THREAD_IS_ARCHIVED, THREAD_IS_LOCKED, UNKNOWN_CHANNEL, claim, try_later};
use crate::call::Data;
use crate::rest::{Payload, RestClient, RestError, RestResult};
use tercio_app::{Failure, Held};
use tercio_ids::RoomId;
use tercio_war::{Room, RoomAnswer, RoomTask, War};

pub(super) async fn tend(
    data: &Data,
    mut held: Held<War>,
    id: RoomId,
    task: RoomTask,
) -> Result<(), Failure> {
    let (scope, room) = (held.scope(), held.rooms[id].clone());
    let others = held.rooms.values().filter_map(|other| other.thread);
    let new_thread = NewThread {
        guild: scope.guild,
        parent: held.campaign_info.channel,
        name: format!("War room: {}", room.faction),
        is_private: true,
        taken: room.thread_asked.then(|| others.collect()),
    };
    held.edit().rooms[id].thread_asked = true;
    claim(data, &mut held, |war| Some(&mut war.rooms[id].retry)).await?;
    drop(held);

    let answer = match request(&data.rest, &room, task, new_thread).await {
        Err(RestError::Refused { status, code }) => Ok(match (status, code) {
            (_, UNKNOWN_CHANNEL | THREAD_IS_LOCKED) => RoomAnswer::Gone,
            (_, THREAD_IS_ARCHIVED) => RoomAnswer::Archived,
            // The user is not in the thread, or not in the server.
            (StatusCode::NOT_FOUND, _) => RoomAnswer::Done,
            (StatusCode::FORBIDDEN, _) => RoomAnswer::Forbidden,
            _ => RoomAnswer::Refused,
        }),
        answer => answer,
    };
    let mut held = data.app.wars.hold(scope).await?;
    match answer {
        Ok(answer) => held.edit().settle_room(id, task, answer, Timestamp::now()),
        Err(error) => {
            if let Some(room) = held.edit().rooms.get_mut(&id) {
                try_later(&mut room.retry, &error);
            }
        }
    }
    Ok(held.commit(None).await?)
}

async fn request(
    rest: &RestClient,
    room: &Room,
    task: RoomTask,
    new_thread: NewThread,
) -> RestResult<RoomAnswer> {
    let thread = format!("channels/{}", room.thread.unwrap_or_default());
    let member = |user| format!("{thread}/thread-members/{user}");
    let (method, path, payload) = match task {
        RoomTask::Open => {
            let opened = new_thread.open(rest).await?;
            return Ok(opened.map_or(RoomAnswer::Refused, RoomAnswer::Opened));
        }
        RoomTask::Add(user) => (Method::PUT, member(user), Payload::default()),
        RoomTask::Remove(user) => (Method::DELETE, member(user), Payload::default()),
        RoomTask::Wake => {
            let idle_time = if room.idles_sooner {
                AutoArchiveDuration::OneWeek
            } else {
                AutoArchiveDuration::ThreeDays
            };
            let awake = json!({"archived": false, "auto_archive_duration": idle_time});
            (Method::PATCH, thread.clone(), Payload::json(&awake))
        }
    };
    rest.call(method, &path, &payload).await?;
    Ok(RoomAnswer::Done)
}
