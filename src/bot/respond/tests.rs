use axum::http::{StatusCode, Uri};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::*;
use crate::reply::{Card, ControlId, Modal, Tone};
use crate::rest::tests::client_of;

const EPHEMERAL: u64 = 1 << 6;
const LARGE: usize = 100_000;
/// The server refuses a request of this size.
const TOO_LARGE: usize = 200_000;

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Command,
    Button,
    Menu,
}

/// Each request for a reply, as a line, and its JSON. A button or menu is on a public message, and
/// a slow reply is ready only once Discord has had a first response.
async fn sent(used: Use, is_slow: bool, reply: Reply) -> (Vec<String>, Vec<Value>) {
    let (requests, mut seen) = watch::channel(Vec::new());
    let note = move |method: Method, uri: Uri, body: String| async move {
        let json = body.lines().find(|line| line.starts_with('{')).unwrap();
        let json: Value = serde_json::from_str(json).unwrap();
        let message = json.get("data").unwrap_or(&json).clone();
        let mut line = match json["type"].as_u64() {
            Some(kind) => format!("type {kind}"),
            None => format!("{method} {}", uri.path().rsplit('/').next().unwrap()),
        };
        if message["flags"] == EPHEMERAL {
            line += ", private";
        }
        if body.starts_with("--") {
            line += ", files";
        }
        requests.send_modify(|all| all.push((line, message)));
        if body.len() > TOO_LARGE {
            StatusCode::PAYLOAD_TOO_LARGE
        } else {
            StatusCode::OK
        }
    };
    let responder = Responder {
        rest: Arc::new(client_of(note).await),
        application: ApplicationId::new(1),
        id: InteractionId::new(1),
        token: "webhook".to_owned(),
        caller: UserId(1),
        created: Instant::now() - DEFER_AFTER * u32::from(is_slow),
        source_is_private: (used != Use::Command).then_some(false),
        holds_pick: used == Use::Menu,
        card_message: OnceLock::new(),
    };
    let work = async {
        if is_slow {
            seen.changed().await.unwrap();
        }
        Some(reply)
    };
    assert!(responder.respond(work).await.is_empty());
    seen.borrow().iter().cloned().unzip()
}

fn card() -> Reply {
    Card::new(Tone::Plain, "Ambush").into()
}

fn picture(bytes: usize) -> Reply {
    let card = Card::new(Tone::Plain, "Ambush").image("field.png");
    Reply::from(card).picture("field.png", vec![b'.'; bytes], "A field")
}

fn form() -> Reply {
    Reply::from(Modal {
        title: "Orders".to_owned(),
        tap: ControlId::new(&"Write"),
        inputs: Vec::new(),
    })
}

#[tokio::test]
async fn a_slow_secret_fills_in_a_private_defer_and_nothing_else() {
    let (lines, bodies) = sent(Use::Command, true, card().private()).await;
    assert_eq!(lines, ["type 5, private", "PATCH @original"]);
    assert_eq!(bodies[1]["embeds"][0]["title"], "Ambush");
}

#[tokio::test]
async fn a_slow_public_reply_follows_the_private_defer() {
    let (lines, bodies) = sent(Use::Command, true, card()).await;
    assert_eq!(
        lines,
        ["type 5, private", "PATCH @original", "POST webhook"]
    );
    assert_eq!(bodies[1]["content"], "Done.");
    assert_eq!(bodies[2]["embeds"][0]["title"], "Ambush");
}

#[tokio::test]
async fn a_slow_tap_ends_as_a_quick_one_would() {
    for (reply, then) in [
        (card().replacing(), "PATCH @original"),
        (card(), "POST webhook"),
        (card().private().replacing(), "POST webhook, private"),
        (form(), "POST webhook, private"),
    ] {
        assert_eq!(sent(Use::Button, true, reply).await.0, ["type 6", then]);
    }
}

#[tokio::test]
async fn a_menu_is_redrawn_unless_its_message_is_replaced() {
    let (lines, bodies) = sent(Use::Menu, false, Reply::refusal("No.")).await;
    assert_eq!(lines, ["type 7", "POST webhook, private"]);
    assert_eq!(bodies[0], json!({}));
    let (lines, bodies) = sent(Use::Menu, true, card()).await;
    assert_eq!(lines, ["type 6", "PATCH @original", "POST webhook"]);
    assert_eq!(bodies[1], json!({}));
    assert_eq!(
        sent(Use::Menu, false, card().replacing()).await.0,
        ["type 7"]
    );
    assert_eq!(sent(Use::Menu, false, form()).await.0, ["type 9"]);
}

#[tokio::test]
async fn only_a_small_file_goes_in_the_first_response() {
    let (lines, bodies) = sent(Use::Button, false, picture(10_000)).await;
    assert_eq!(lines, ["type 4, files"]);
    assert_eq!(bodies[0]["attachments"][0]["description"], "A field");
    for (reply, first) in [
        (picture(LARGE), "type 5"),
        (picture(LARGE).private(), "type 5, private"),
        (picture(LARGE).replacing(), "type 6"),
        (picture(LARGE).ping(&[UserId(2)], "your move."), "type 4"),
    ] {
        let (lines, _) = sent(Use::Button, false, reply).await;
        assert_eq!(lines, [first, "PATCH @original, files"]);
    }
}

#[tokio::test]
async fn the_words_arrive_when_their_file_is_refused() {
    let (lines, bodies) = sent(Use::Command, false, picture(TOO_LARGE)).await;
    assert_eq!(
        lines,
        ["type 5", "PATCH @original, files", "PATCH @original"]
    );
    assert_eq!(bodies[2]["content"], "-# The files could not be sent.");
    assert_eq!(bodies[2]["embeds"][0].get("image"), None);
}

#[tokio::test]
async fn a_crowd_is_notified_in_several_messages() {
    let crowd: Vec<_> = (0..120)
        .map(|number| UserId(u64::MAX - 1 - number))
        .collect();
    let (lines, bodies) = sent(Use::Command, false, card().ping(&crowd, "an offer.")).await;
    assert_eq!(lines, ["type 4", "POST webhook", "POST webhook"]);
    let pinged = |body: &Value| body["allowed_mentions"]["users"].as_array().unwrap().len();
    assert_eq!(bodies.iter().map(pinged).collect::<Vec<_>>(), [50, 50, 20]);
}
