//! Making, changing and reading a map.

use tercio::terminal::SentReply;

use crate::game::{Game, assert_says};

const VALE: &str = "\
. . . . . . . . . .
. . . . . . . . . .
major Breda A1
minor Hulst J2
region Brabant A1
";

/// Ann's Swedes hold Breda, far from Bob's Imperials.
async fn campaign() -> Game {
    let mut game = Game::start().await;
    game.table.attach("vale.txt", VALE);
    game.play(
        "/campaign start name:Lowlands
        /map edit file:vale.txt
        /army create name:Swedes faction:Union player:@ann
        /army create name:Imperials faction:League player:@bob",
    )
    .await;
    game
}

/// A reply's text with that of its files. Drawing may be slow enough to come as a follow-up.
pub async fn in_full(game: &mut Game, lines: &str) -> (SentReply, String) {
    let mut reply = game.play(lines).await;
    if reply.text().trim() == "Done." {
        reply = game.discord.followed_up(&reply, 2).await.unwrap();
    }
    let texts = reply.files().filter(|file| file.alt_text.is_empty());
    let attached: String = texts
        .map(|file| String::from_utf8_lossy(&file.bytes))
        .collect();
    let text = reply.text() + &attached;
    (reply, text)
}

fn picture(reply: &SentReply) -> Vec<u8> {
    reply.files().next().expect("a picture").bytes.to_vec()
}

#[tokio::test]
async fn a_generated_map_goes_out_as_a_file_and_comes_back() {
    let mut game = Game::start().await;
    game.refused("/map show", "/map generate").await;
    game.refused("as ann\n/map generate", "Only a GM").await;
    let (made, _) = in_full(&mut game, "as gm\n/map generate seed:1618 width:8 height:6").await;
    assert!(picture(&made).starts_with(b"\x89PNG"));
    let file = String::from_utf8(picture(&game.play("/map edit").await)).unwrap();
    let from_notepad = format!("\u{feff}{}", file.replace('\n', "\r\n"));
    game.table.attach(
        "map.txt",
        from_notepad
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(
        picture(&in_full(&mut game, "/map edit file:map.txt").await.0),
        picture(&made)
    );
    game.table.attach("map.txt", ". .\n. x");
    game.refused("/map edit file:map.txt", "Line 2").await;
}

#[tokio::test]
async fn an_unseen_army_leaves_no_trace_on_a_map() {
    let mut game = campaign().await;
    let before = game.play("as ann\n/map show").await;
    game.play("as bob\n/turn order do:march target:F1").await;
    assert_says(&game.play("/map show text:true").await, "marching to F1");
    game.play("as gm\n/army create name:Croats faction:League")
        .await;
    assert!(before.ephemeral());
    assert_eq!(
        picture(&game.play("as ann\n/map show").await),
        picture(&before)
    );

    let own = game.play("click As text").await.text();
    assert!(
        own.contains("Swedes") && !own.contains("Imperials"),
        "{own}"
    );
    assert_eq!(
        game.play("? /map show army:").await.suggestions(),
        ["Swedes"]
    );
    game.refused("/map show army:Imperials", "shows no army")
        .await;
    let public = game.play("as gm\n/map show public:true text:true").await;
    assert!(!public.ephemeral() && !public.text().contains("Swedes"));
    let tapped = game.play("as bob\nclick What I see").await;
    assert!(tapped.ephemeral() && tapped.text().contains("Imperials"));
}

#[tokio::test]
async fn buttons_move_about_the_map() {
    let mut game = campaign().await;
    let close = game
        .play("as ann\n/map show army:swedes zoom:2 text:true")
        .await;
    assert_eq!(close.buttons(), ["East", "Whole map", "As a picture"]);
    assert_says(&game.play("click East").await, "Around **E1**");
    assert_says(&game.play("select Hulst").await, "Around **Hulst (J2)**");
}

#[tokio::test]
async fn edits_keep_armies_and_holders() {
    let mut game = campaign().await;
    game.play("as ann\n/turn order do:march target:E1\nas gm")
        .await;
    for (edit, expected) in [
        (
            "hex:Breda place:Bergen",
            "Bergen (A1): major, held by Union",
        ),
        ("hex:B2 place:Bergen", "Bergen (B2): major, held by Union"),
        ("hex:Bergen kind:fort", "Bergen (B2): fort, held by Union"),
        ("hex:C1 terrain:marsh", "marching to E1"),
        ("hex:A1 terrain:water", "Swedes (Union), at B1"),
    ] {
        in_full(&mut game, &format!("/map edit {edit}")).await;
        assert_says(&game.play("/map show text:true").await, expected);
    }
    game.refused("/map edit hex:Bergen terrain:water", "open water")
        .await;
    assert_says(
        &game.play("/undo\n/map show text:true").await,
        "Swedes (Union), at A1",
    );
    game.refused("/turn advance\n/map generate", "replace:true")
        .await;
}

#[tokio::test]
async fn a_large_map_in_words_keeps_its_ground_in_a_file() {
    let mut game = Game::start().await;
    let whole = game.play("/campaign start name:Big\n/map generate width:40 height:40 seed:3\n/map show text:true").await;
    assert!(whole.field("Ground").is_none() && !whole.text().contains(": minor"));
    let file = String::from_utf8_lossy(&whole.files().next().unwrap().bytes);
    assert!(file.contains(": minor") && file.contains("AN40 "));

    let close = game.play("/map show place:C7 zoom:2 text:true").await;
    assert!(close.field("Ground").is_some() && close.files().next().is_none());
}

#[tokio::test]
async fn an_edit_says_what_it_did() {
    let mut game = campaign().await;
    for (edit, news) in [
        (
            "hex:F2 place:Lillo",
            "**Lillo** was founded at F2, as a minor settlement.",
        ),
        (
            "hex:lil place:Doel kind:fort",
            "**Lillo** is now called **Doel** and is now a fort.",
        ),
        ("hex:G2 place:doel", "**Doel** has moved from F2 to G2."),
        ("hex:Doel remove:true", "**Doel** was removed from G2."),
        (
            "hex:C1 D1 road:true",
            "**C1** and **D1** are now plains with a road.",
        ),
        ("hex:C1:F2 region:Waas", "8 hexes are now in **Waas**."),
    ] {
        let (_, text) = in_full(&mut game, &format!("/map edit {edit}")).await;
        assert!(text.contains(news), "{text}");
    }
    for (edit, cause) in [
        ("hex:C1 terrain:hills remove:true", "no place there"),
        ("hex:Hulst remove:true kind:fort", "not both"),
        ("hex:Hulst place:Bréda", "already a place"),
        ("hex:C1 terrain:hills replace:true", "attached"),
    ] {
        game.refused(&format!("/map edit {edit}"), cause).await;
    }
}
