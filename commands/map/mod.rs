//! `/map`: looking at the war's map, making one and changing it.

mod buttons;
pub mod cards;
mod files;

use itertools::Itertools;
use serenity::all::{Attachment, CreateAutocompleteResponse};

use self::cards::{CLOSE, MapJob};
use self::files::MapUpload;
use super::campaign::staging::KindChoice;
use super::complete;
use super::taps::Look;
use super::words::{self, bold};
use tercio::app::Failure;
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Card, Reply, Tone};

use tercio::dice::Dice;
use tercio::rules::map::{Hex, Map, MapEdit, PlaceKind};
use tercio::text::{clip, counted, pick, suggestion};
use tercio::war::{Refusal, Result, Step, View, refuse};

/// The map of the war
#[poise::command(slash_command, subcommands("show", "generate", "edit"))]
pub async fn map(_: Context<'_>) -> Answered {
    Ok(())
}

/// The armies that the viewer can point to, seen or remembered, their own first.
fn armies(view: View) -> Vec<(String, Hex)> {
    let armies = view.overlay().armies.into_iter();
    armies.map(|army| (army.name, army.hex)).collect()
}

fn landmarks(view: View) -> Vec<(String, Hex)> {
    let Some(map) = view.map() else {
        return Vec::new();
    };
    let places = map.places().iter();
    let places = places.map(|place| (place.name.clone(), place.hex));
    let regions = map.regions().iter().filter_map(|region| {
        let others = || region.anchors.iter().take(20);
        let remoteness = |hex: &&Hex| others().map(|other| other.distance(**hex)).max();
        let middle = region.anchors.iter().min_by_key(remoteness)?;
        Some((region.name.clone(), *middle))
    });
    places.chain(regions).collect()
}

fn names(known: &[(String, Hex)]) -> impl Iterator<Item = &str> {
    known.iter().map(|(name, _)| name.as_str())
}

fn find(what: &str, typed: &str, known: &[(String, Hex)]) -> Result<Hex> {
    let known_hexes = known.iter().map(|(name, hex)| (*hex, name.as_str()));
    pick(typed, known_hexes)?.ok_or_else(|| {
        let (typed, hint) = (clip(typed, 60), suggestion(typed, names(known)));
        Refusal(format!(
            "This map shows no {what} called \"{typed}\".{hint}"
        ))
    })
}

async fn complete_army(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    complete::from_view(ctx, typed, |view, typed| {
        complete::matching(typed, names(&armies(view)))
    })
    .await
}

async fn complete_landmark(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    complete::from_view(ctx, typed, |view, typed| {
        complete::matching(typed, names(&landmarks(view)))
    })
    .await
}

async fn complete_region(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    complete::from_view(ctx, typed, |view, typed| {
        let regions = view.map().into_iter().flat_map(Map::regions);
        complete::matching(typed, regions.map(|region| region.name.as_str()))
    })
    .await
}

/// The map, with all that you know to be on it
#[poise::command(slash_command)]
async fn show(
    ctx: Context<'_>,
    #[description = "Zoom in on this army"]
    #[autocomplete = "complete_army"]
    army: Option<String>,
    #[description = "Zoom in on this place, region or hex"]
    #[autocomplete = "complete_landmark"]
    place: Option<String>,
    #[description = "How many hexes to show on each side of it. 4 unless you say"]
    #[min = 1]
    #[max = 30]
    zoom: Option<u8>,
    #[description = "In words, in place of the picture"] text: Option<bool>,
    #[description = "Show the channel a map with no secrets on it"] public: Option<bool>,
) -> Answered {
    let public = public == Some(true);
    Call::from(ctx)
        .look_heavy(move |view| {
            let map = view.require_map()?;
            // Even the middle of a public map must give nothing away.
            let seen = if public { view.public() } else { view };
            let middle = Hex::new(map.width() / 2, map.height() / 2);
            let centre = match (army, place) {
                (Some(army), _) => Some(find("army", &army, &armies(seen))?),
                (_, Some(place)) if place.parse::<Hex>().is_ok() => map.select(&place)?.pop(),
                (_, Some(place)) => Some(find("place or region", &place, &landmarks(seen))?),
                _ => zoom.map(|_| armies(seen).first().map_or(middle, |(_, hex)| *hex)),
            };
            let zoom = centre.map(|centre| (centre, zoom.unwrap_or(CLOSE)));
            let look = Look {
                zoom,
                in_words: text == Some(true),
                public,
                bare: false,
            };
            let (job, is_in_own_room) = (MapJob::new(view, look)?, view.is_in_own_room());
            Ok(move || Ok(job.reply()?.open_in_own_room(is_in_own_room)))
        })
        .await
}

/// GM: make a new map from a seed
#[poise::command(slash_command)]
async fn generate(
    ctx: Context<'_>,
    #[description = "The same seed and size give the same map. Rolled unless you say"]
    #[min = 0]
    seed: Option<u64>,
    #[description = "Hexes from west to east. 16 unless you say"]
    #[min = 6]
    #[max = 60]
    width: Option<u8>,
    #[description = "Hexes from north to south. 12 unless you say"]
    #[min = 6]
    #[max = 60]
    height: Option<u8>,
    #[description = "Go ahead in a war that is under way"] replace: Option<bool>,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(async {
        require_gm(&call).await?;
        let seed = seed.unwrap_or_else(|| call.app.dice().die(999_999).into());
        let map = call
            .heavy(move || Map::generate(seed, width.unwrap_or(16), height.unwrap_or(12)))
            .await?;
        change(&call, Look::default(), move |step| {
            step.set_map(map?, true, replace == Some(true))?;
            summary(step, true, &format!("Seed {seed}."))
        })
        .await
    })
    .await
}

/// GM: change hexes, or attach a whole map. With no options, it hands you the map as a file
#[poise::command(slash_command)]
async fn edit(
    ctx: Context<'_>,
    #[description = "A place, hexes (C7 D7), a line (C7-F9) or a block (C7:F9)"]
    #[autocomplete = "complete::place"]
    hex: Option<String>,
    #[description = "Their ground"]
    #[autocomplete = "complete::terrain"]
    terrain: Option<String>,
    #[description = "Whether they have a road"] road: Option<bool>,
    #[description = "Whether they have a river"] river: Option<bool>,
    #[description = "Found a place in the hex, rename the one there, or move this one there"]
    #[autocomplete = "complete::place"]
    place: Option<String>,
    #[description = "The place's kind"] kind: Option<KindChoice>,
    #[description = "Remove the places in these hexes"] remove: Option<bool>,
    #[description = "Give the hexes to this region, old or new"]
    #[autocomplete = "complete_region"]
    region: Option<String>,
    #[description = "A map from Worldographer, Azgaar, Text Mapper or a spreadsheet, or Tercio's text"]
    file: Option<Attachment>,
    #[description = "Crop the file around these places or states, with commas"] around: Option<
        String,
    >,
    #[description = "Your own picture of the map, to draw under the hexes"] picture: Option<
        Attachment,
    >,
    #[description = "Let a file of another country replace the map of a war under way"]
    replace: Option<bool>,
) -> Answered {
    let edit = MapEdit {
        terrain: None,
        road,
        river,
        place,
        kind: kind.map(PlaceKind::from),
        remove_place: remove == Some(true),
        region,
    };
    let call = Call::from(ctx);
    let is_blank = edit == MapEdit::default() && terrain.is_none();
    call.answer(async {
        require_gm(&call).await?;
        if around.is_some() && file.is_none() {
            return Err(Failure::refused("The around option crops a map that is attached as a file. Attach one, or leave it out."));
        }
        let upload = (file.is_some() || picture.is_some()).then_some(MapUpload { file, around, picture, replace: replace == Some(true) });
        match (upload, hex) {
            (Some(upload), None) if is_blank => upload.run(&call).await,
            (Some(_), _) => Err(Failure::refused(
                "Either attach a file or a picture, or change hexes, but not both at once.",
            )),
            (None, _) if replace == Some(true) => Err(Failure::refused(
                "The replace option is for a map that is attached as a file. Attach one, or leave it out.",
            )),
            (None, None) if is_blank => Ok(as_file(call.view(&*call.hold().await?))?),
            (None, None) => Err(Failure::refused(
                "Say where, in the hex option: a place, or hexes such as C7.",
            )),
            (None, Some(_)) if is_blank => Err(Failure::refused(
                "Say what to change there: terrain, road, river, place, kind, remove or region.",
            )),
            (None, Some(hexes)) => edit_hexes(&call, &hexes, terrain, edit).await,
        }
    })
    .await
}

async fn require_gm(call: &Call) -> Result<(), Failure> {
    let viewer = call.view(&*call.hold().await?).viewer();
    Ok(viewer.require_gm("change the map")?)
}

fn as_file(view: View) -> Result<Reply> {
    let card = Card::new(Tone::Plain, "The map as text").line(
        "Change it in any editor, and attach it to `/map edit`. Armies stay where they are, and \
         places keep their history.",
    );
    Ok(Reply::from(card)
        .file("map.txt", view.require_map()?.to_string())
        .private())
}

async fn edit_hexes(
    call: &Call,
    typed: &str,
    terrain: Option<String>,
    mut edit: MapEdit,
) -> Result<Reply, Failure> {
    let select = |view: View| Ok::<_, Refusal>(view.require_map()?.select(typed)?);
    let hexes = select(call.view(&*call.hold().await?))?;
    let zoom = hexes
        .iter()
        .all(|hex| hex.distance(hexes[0]) <= CLOSE.into())
        .then(|| (hexes[0], CLOSE));
    // A picture would hide the change.
    let look = Look {
        zoom,
        bare: true,
        ..Look::default()
    };
    change(call, look, move |step| {
        let (old, rules) = (step.view().require_map()?, &step.view().rules().map);
        edit.terrain = terrain.map(|name| rules.pick_terrain(&name)).transpose()?;
        let map = old.edited(&hexes, &edit)?;
        let changes = old.changes(&map, &hexes);
        if changes.is_empty() {
            return refuse("The map is already so.");
        }
        let news = changes
            .iter()
            .map(|change| cards::edit::told(change, &map))
            .join("\n");
        step.set_map(map, false, false)?;
        summary(step, false, &news)
    })
    .await
}

fn summary(step: &Step, is_new: bool, news: &str) -> Result<Reply> {
    let map = step.view().require_map()?;
    let places = counted(map.places().len() as u32, "place", "places");
    let title = if is_new {
        "A new map"
    } else {
        "The map has changed"
    };
    let (width, height, by) = (map.width(), map.height(), words::player(step.actor().user));
    let size = format!("{width} x {height} hexes with {places}, by {by}.");
    let mut card = Card::new(Tone::Plain, title);
    card = if is_new {
        card.line(size).line(news)
    } else {
        card.line(news).line(size)
    };
    if is_new && step.has_old_armies() {
        card = card.line("Every army has mustered afresh. `/undo` takes that back.");
    }
    if let Some((a, b)) = map.cut_off() {
        card = card.line(format!(
            "No army can march from {} to {}, as water lies between. It can sail from a \
             friendly port.",
            bold(&a.name),
            bold(&b.name)
        ));
    }
    Ok(card.into())
}

/// Commits a change, and then adds a picture of it with no secrets.
async fn change(
    call: &Call,
    look: Look,
    action: impl FnOnce(&mut Step) -> Result<Reply> + Send + 'static,
) -> Result<Reply, Failure> {
    let told = call
        .step(call.hold_heavy().await?, Box::new(action))
        .await?;
    let picture = call.read_heavy(move |view| {
        let job = MapJob::new(
            view,
            Look {
                public: true,
                ..look
            },
        )?;
        Ok(move || job.reply())
    });
    // The change stands, even if there is no room to draw it now.
    let Ok(mut shown) = picture.await else {
        return Ok(told);
    };
    for (card, told) in shown.cards.iter_mut().zip(told.cards) {
        (card.title, card.text) = (told.title, told.text);
    }
    shown.rows = told.rows.into_iter().chain(shown.rows).collect();
    Ok(Reply {
        war: told.war,
        ..shown
    })
}
