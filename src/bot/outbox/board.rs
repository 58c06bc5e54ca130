//! The requests that post, pin and edit the war board.

use jiff::Timestamp;
use reqwest::{Method, StatusCode};

use super::{claim, drawn, posts, try_later};
use crate::call::Data;
use crate::reply::{Outgoing, Reply};
use crate::rest::{Payload, RestClient, RestError, RestResult};
use tercio_app::{Failure, Held};
use tercio_war::{BoardAnswer, BoardTask, War, WarBoard};

pub(super) async fn tend(data: &Data, mut held: Held<War>, task: BoardTask) -> Result<(), Failure> {
    let (scope, board) = (held.scope(), WarBoard::clone(&held.war_board));
    claim(data, &mut held, |war| Some(&mut war.war_board.edit().retry)).await?;
    let reply = (data.handlers.board)(held.view_from(None));
    drop(held);

    let reply = match task {
        BoardTask::Post(_) | BoardTask::EditAll => drawn(reply, &data.app, scope).await,
        _ => Reply::line_above_cards(reply.content),
    };
    let answer = match request(&data.rest, &board, task, Outgoing::new(reply, None)).await {
        Err(RestError::Refused { status, .. }) => Ok(match status {
            StatusCode::NOT_FOUND => BoardAnswer::Gone,
            _ => BoardAnswer::Refused,
        }),
        answer => answer,
    };
    let mut held = data.app.wars.hold(scope).await?;
    let war = held.edit();
    match answer {
        Ok(answer) => war.settle_board(task, board.wanted, answer, Timestamp::now()),
        Err(error) => try_later(&mut war.war_board.edit().retry, &error),
    }
    Ok(held.commit(None).await?)
}

async fn request(
    rest: &RestClient,
    board: &WarBoard,
    task: BoardTask,
    message: Outgoing,
) -> RestResult<BoardAnswer> {
    let (channel, id) = board.message.unwrap_or_default();
    let (path, pin, nothing) = (
        format!("channels/{channel}/messages/{id}"),
        format!("channels/{channel}/messages/pins/{id}"),
        Payload::default(),
    );
    match task {
        BoardTask::Post(channel) => {
            let (id, _) = posts::create(rest, channel, &message, board.nonce).await?;
            return Ok(BoardAnswer::Posted(id));
        }
        BoardTask::Pin(true) => rest.call(Method::PUT, &pin, &nothing).await?,
        BoardTask::Pin(false) => rest.call(Method::DELETE, &pin, &nothing).await?,
        BoardTask::Delete => rest.call(Method::DELETE, &path, &nothing).await?,
        BoardTask::EditHeading | BoardTask::EditAll => {
            match rest.call(Method::PATCH, &path, &message.edit()).await {
                Err(RestError::Refused { .. }) if !message.files.is_empty() => {
                    let words = message.without_files();
                    rest.call(Method::PATCH, &path, &words.edit()).await?;
                }
                edited => edited?,
            }
        }
    }
    Ok(BoardAnswer::Done)
}
