//! A GM's own map: a file from another tool, and a picture under the hexes.

use std::io::Cursor;

use image::{ImageFormat, Rgb, RgbImage};
use itertools::{Itertools, iproduct};
use tercio::terminal::SentReply;

use crate::game::{Game, assert_refused, assert_says};

const MAGENTA: [u8; 3] = [255, 0, 255];

/// Plains of 8 x 4 hexes, with a town in each corner of the top row.
fn sheet(east: &str) -> String {
    let row = |(column, row)| match (column, row) {
        (1, 1) => "1,1,plains,Ayr,city,North".to_owned(),
        (8, 1) => format!("8,1,plains,{east},city,South"),
        _ => format!("{column},{row},plains"),
    };
    let rows = iproduct!(1..=8, 1..=4).map(row).join("\n");
    format!("column,row,terrain,place,kind,faction\n{rows}")
}

fn png(colour: [u8; 3]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let picture = RgbImage::from_pixel(72, 45, Rgb(colour));
    picture.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

async fn campaign() -> Game {
    let mut game = Game::start().await;
    game.table.attach("hexes.csv", sheet("Elgin"));
    game.table.attach("mine.png", png(MAGENTA));
    game.play("/campaign start name:Marches").await;
    game
}

/// Drawing may be slow enough for a public reply to come as a follow-up.
async fn shown(game: &mut Game, lines: &str) -> SentReply {
    let reply = game.play(lines).await;
    if reply.text().trim() == "Done." {
        return game.discord.followed_up(&reply, 2).await.unwrap();
    }
    reply
}

/// The share of the reply's picture that is the GM's, in percent. Fog darkens it beyond this count.
fn magenta(reply: &SentReply) -> usize {
    let file = reply.files().next().expect("a picture");
    let pixels = image::load_from_memory(&file.bytes).unwrap().into_rgb8();
    let sample = pixels.pixels().step_by(37).collect_vec();
    let is_magenta = |Rgb([red, green, blue]): &&&Rgb<u8>| *red > 235 && *green < 25 && *blue > 235;
    sample.iter().filter(is_magenta).count() * 100 / sample.len()
}

#[tokio::test]
async fn a_preview_changes_nothing_outlives_a_restart_and_leads_to_a_first_turn() {
    let mut game = campaign().await;
    game.refused("as ann\n/map edit file:hexes.csv", "Only a GM")
        .await;
    let preview = game
        .says("as gm\n/map edit file:hexes.csv", "North and South")
        .await;
    assert!(preview.ephemeral() && preview.files().count() == 1);
    game.refused("/map show", "no map").await;
    game.crash().await;
    assert_says(
        &shown(&mut game, "click Apply with armies").await,
        "one of 2 armies",
    );
    game.refused("click Apply map only", "already applied")
        .await;
    game.says("/map show text:true", "Army of Elgin").await;
    game.play("/undo").await;
    game.refused("/map show", "no map").await;

    shown(
        &mut game,
        "/map edit file:hexes.csv\nclick Apply with armies",
    )
    .await;
    game.says("as ann\n/campaign join army:Army of Ayr", "North")
        .await;
    game.play("as gm\n/turn advance").await;
    assert_eq!(game.play("/campaign status").await.field("Turn"), Some("2"));
}

#[tokio::test]
async fn a_file_without_states_offers_two_sides() {
    let mut game = campaign().await;
    game.table.attach(
        "map.txt",
        "0101 town \"Ayr\"\n0201 hill\n0301 keep \"Elgin\"",
    );
    game.says("/map edit file:map.txt", "West and East share 2 armies")
        .await;
    shown(&mut game, "click Apply with armies").await;
    game.says("as ann\n/campaign join army:Army of Elgin", "East")
        .await;

    game.table.attach(
        "wild.txt",
        "0101 hill\n0102 forest\n0103 forest\n0104 hill\n0105 hill",
    );
    shown(&mut game, "as gm\nin wilds\n/campaign start name:Wilds\n/map edit file:wild.txt\nclick Apply with armies").await;
    game.says("/map show text:true", "Army of the South").await;
}

#[tokio::test]
async fn a_war_under_way_is_warned_of_a_new_map_and_keeps_its_history_in_an_edit() {
    let mut game = campaign().await;
    shown(
        &mut game,
        "/map edit file:hexes.csv\nclick Apply with armies",
    )
    .await;
    game.table
        .attach("other.txt", "0101 town \"Oban\"\n0201 hill");
    game.play("/map edit file:other.txt\n/turn advance").await;
    game.refused("click Apply", "moved on").await;
    game.says(
        "/map edit file:other.txt",
        "forget who holds what, after 1 turn",
    )
    .await;
    game.table.attach("hexes.csv", sheet("Forres"));
    let edit = game
        .says("/map edit file:hexes.csv", "places keep their history")
        .await;
    assert_eq!(edit.buttons(), ["Apply", "Cancel"]);
    assert_says(
        &shown(&mut game, "click Apply").await,
        "The map has changed",
    );
}

#[tokio::test]
async fn options_that_do_not_fit_the_file_are_refused() {
    let mut game = campaign().await;
    game.table.attach("own.txt", ". .\n. f");
    for (options, cause) in [
        ("file:mine.png", "picture option"),
        ("picture:hexes.csv", "not a PNG"),
        ("around:Ayr", "attached as a file"),
        ("file:own.txt around:A1", "taken whole"),
        ("file:hexes.csv around:Elgn", "Did you mean Elgin"),
        ("picture:mine.png hex:A1 terrain:forest", "not both"),
    ] {
        game.refused(&format!("/map edit {options}"), cause).await;
    }
    game.says(
        "/map edit file:own.txt picture:mine.png",
        "Put this picture",
    )
    .await;
    assert_eq!(magenta(&game.play("/map show").await), 0);
}

#[tokio::test]
async fn a_picture_lies_under_the_fog_and_is_lined_up_by_taps() {
    let mut game = campaign().await;
    let preview = game.play("/map edit file:hexes.csv picture:mine.png").await;
    assert!(magenta(&preview) > 30);
    assert_says(&preview, "Every player will see");
    let public = shown(&mut game, "click Apply with armies").await;
    let whole = magenta(&game.play("/map show").await);
    assert!(whole > 30);
    assert_eq!(magenta(&game.play("click Plain hexes").await), 0);
    let fogged = game
        .play("as ann\n/campaign join army:Army of Ayr\n/map show")
        .await;
    assert!((1..whole - 5).contains(&magenta(&fogged)));
    let tap = game
        .table
        .click_on(public.messages.last().unwrap(), "Line up")
        .await;
    assert_refused(&tap.unwrap(), "Only a GM");

    game.says(
        "as gm\n/map show\nclick Line up\nclick Narrower\nclick Narrower",
        "Not saved yet",
    )
    .await;
    for button in ["Save", "Remove picture"] {
        let as_former_gm = format!("as gm guild=1\nclick {button}");
        game.refused(&as_former_gm, "Only a GM").await;
    }
    assert!(magenta(&game.play("as gm manage\nclick Save\n/map show").await) < whole - 5);
    assert!(magenta(&game.play("click Line up\nclick Fit to grid").await) > whole - 5);
    assert_eq!(
        magenta(
            &game
                .play("click Line up\nclick Remove picture\n/map show")
                .await
        ),
        0
    );
    assert_eq!(magenta(&game.play("/undo\n/undo\n/map show").await), whole);
}

#[tokio::test]
async fn a_picture_outlives_a_restart_and_goes_along_in_an_export() {
    let mut game = campaign().await;
    game.says("/map edit picture:mine.png", "Every player will see")
        .await;
    game.refused("/map show", "no map").await;
    game.refused("as gm guild=1\nclick Use it", "Only a GM")
        .await;
    game.play("as gm manage\nclick Use it").await;
    game.table.attach("green.png", png([0, 255, 0]));
    assert_eq!(
        magenta(&game.play("/map edit picture:green.png\nclick Use it").await),
        0
    );
    game.play("/undo").await;
    game.crash().await;
    let export = game.play("/campaign export").await;

    let mut elsewhere = Game::start().await;
    elsewhere
        .table
        .attach("war.json", export.files().next().unwrap().bytes.clone());
    shown(&mut elsewhere, "/campaign import file:war.json").await;
    assert!(magenta(&elsewhere.play("/map show").await) > 30);
}
