use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use axum::handler::Handler;
use axum::response::AppendHeaders;
use futures::FutureExt;
use serde::de::IgnoredAny;

use super::*;

/// A client of a server on 127.0.0.1 that answers every request with `handler`.
pub async fn client_of<T: 'static>(handler: impl Handler<T, ()>) -> RestClient {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(handler)).into_future());
    RestClient {
        client: Client::builder().no_proxy().build().unwrap(),
        ..RestClient::new("token", Some(&origin), 1.0).unwrap()
    }
}

type Headers = &'static [(&'static str, &'static str)];

/// After one such answer on a route, whether a request still goes out on that route, on another,
/// and to an interaction; and what a second request on the route is told.
async fn after(status: u16, headers: Headers, body: &'static str) -> ([bool; 3], RestError) {
    let arrived = Arc::new(AtomicUsize::new(0));
    let counter = arrived.clone();
    let rest = client_of(move || async move {
        counter.fetch_add(1, Ordering::Relaxed);
        let status = StatusCode::from_u16(status).unwrap();
        (status, AppendHeaders(headers.to_vec()), body)
    })
    .await;
    let went_out = || arrived.swap(0, Ordering::Relaxed) == 1;
    _ = rest.get::<IgnoredAny>("channels/1/messages/1").await;
    assert!(went_out());
    let told = rest
        .get::<IgnoredAny>("channels/1/messages/2")
        .await
        .unwrap_err();
    let same = went_out();
    _ = rest.get::<IgnoredAny>("channels/2/messages/3").await;
    let other = went_out();
    let nothing = Payload::default();
    _ = rest.answer(Method::GET, "webhooks/1/a", &nothing).await;
    ([same, other, went_out()], told)
}

#[tokio::test]
async fn no_request_goes_where_discord_has_said_to_wait() {
    let spent: Headers = &[
        ("x-ratelimit-remaining", "0"),
        ("x-ratelimit-reset-after", "600.5"),
    ];
    let cases: [(_, Headers, _, _); 4] = [
        (200, spent, "{}", true),
        (429, &[], r#"{"retry_after":600.5,"global":false}"#, true),
        (429, &[], r#"{"retry_after":600.5,"global":true}"#, false),
        (429, &[("retry-after", "601")], "<html>", false),
    ];
    for (status, headers, body, are_others_open) in cases {
        let (went_out, told) = after(status, headers, body).await;
        assert_eq!(went_out, [false, are_others_open, true], "{body}");
        assert!(told.wait(Duration::ZERO).as_secs() > 300, "{body}");
    }
}

#[tokio::test]
async fn a_rejected_token_is_not_used_again() {
    let (went_out, told) = after(401, &[], "{}").await;
    assert_eq!(went_out, [false, false, true]);
    assert!(matches!(told, RestError::TokenRejected));
}

#[tokio::test]
async fn a_post_that_waits_for_the_rate_limit_leaves_the_line_to_answers() {
    let rest = client_of(|_: axum::body::Bytes| async { "{}" }).await;
    let _spent: Vec<_> = std::iter::from_fn(|| rest.limits.turn().now_or_never()).collect();
    let picture = vec![0; 150_000];
    let map = Payload {
        files: vec![("map.png", &picture)],
        ..Payload::json(&"A map")
    };
    let mut post = std::pin::pin!(rest.call(Method::POST, "channels/1/messages", &map));
    assert!(post.as_mut().now_or_never().is_none());
    assert!(!rest.is_uploading());
    let answer = rest.answer(Method::PATCH, "webhooks/1/a", &map);
    answer.await.unwrap();
}
