//! Autocomplete. It reads a war through the caller's view, like everything else.

use itertools::Itertools;
use serenity::all::{AutocompleteChoice, CreateAutocompleteResponse as Suggestions, ResolvedValue};

use tercio::bot::call::{Call, Context};
use tercio::bot::reply::{Menu, shorten};
use tercio::rules::book::{Named, Rows, offered};
use tercio::rules::field::GroundKind;
use tercio::rules::map::Terrain;
use tercio::text::completions;
use tercio::war::{FIGHTERS, ORDERED, PieceKind, View};

/// As long as a suggestion can be.
const LONGEST: usize = 100;

pub fn suggest(names: impl IntoIterator<Item = String>) -> Suggestions {
    described(names.into_iter().map(|name| (name.clone(), name)))
}

/// Each suggestion is a label, and the value that picking it sends.
pub fn described<T: AsRef<str>>(choices: impl IntoIterator<Item = (T, T)>) -> Suggestions {
    let choices = choices
        .into_iter()
        .map(|(label, value)| (label, value.as_ref().to_owned()))
        .filter(|(_, value)| value.encode_utf16().count() <= LONGEST)
        .unique_by(|(_, value)| value.clone())
        .take(Menu::MOST)
        .map(|(label, value)| AutocompleteChoice::new(shorten(label.as_ref(), LONGEST), value));
    Suggestions::new().set_choices(choices.collect())
}

/// The names that best fit what was typed.
pub fn matching<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    completions(typed, names)
        .into_iter()
        .take(Menu::MOST)
        .map(str::to_owned)
        .collect()
}

/// `names` is handed the caller's view and what was typed.
pub async fn from_view(
    ctx: Context<'_>,
    typed: &str,
    names: impl FnOnce(View, &str) -> Vec<String> + Send + 'static,
) -> Suggestions {
    from_war_of(&Call::from(ctx), typed.to_owned(), Box::new(names)).await
}

/// Suggests those of the `names` in the caller's view that fit what was typed.
pub async fn among(
    ctx: Context<'_>,
    typed: &str,
    names: impl for<'a> FnOnce(View<'a>) -> Vec<&'a str> + Send + 'static,
) -> Suggestions {
    from_view(ctx, typed, |view, typed| matching(typed, names(view))).await
}

type Names = Box<dyn FnOnce(View, &str) -> Vec<String> + Send>;

pub async fn from_war_of(call: &Call, typed: String, names: Names) -> Suggestions {
    let found = call.read(move |view| names(view, &typed)).await;
    suggest(found.unwrap_or_default())
}

/// The caller's own pieces come first. With `commanded`, only those that they may act for.
pub async fn pieces(
    ctx: Context<'_>,
    typed: &str,
    kinds: &'static [PieceKind],
    commanded: bool,
) -> Suggestions {
    among(ctx, typed, move |view| {
        let (mut pieces, viewer) = (view.pieces(kinds).collect_vec(), view.viewer());
        pieces.retain(|piece| !commanded || viewer.may_command(*piece));
        pieces.sort_by_key(|piece| !viewer.plays(*piece));
        pieces.iter().map(|piece| piece.name).collect()
    })
    .await
}

pub async fn piece(ctx: Context<'_>, typed: &str) -> Suggestions {
    pieces(ctx, typed, PieceKind::ALL, false).await
}

pub async fn army(ctx: Context<'_>, typed: &str) -> Suggestions {
    pieces(ctx, typed, &[PieceKind::Army], false).await
}

pub async fn own_army(ctx: Context<'_>, typed: &str) -> Suggestions {
    pieces(ctx, typed, &[PieceKind::Army], true).await
}

pub async fn fighter(ctx: Context<'_>, typed: &str) -> Suggestions {
    pieces(ctx, typed, FIGHTERS, false).await
}

pub async fn own_fighter(ctx: Context<'_>, typed: &str) -> Suggestions {
    pieces(ctx, typed, FIGHTERS, true).await
}

pub async fn own_force(ctx: Context<'_>, typed: &str) -> Suggestions {
    pieces(ctx, typed, &[PieceKind::Force], true).await
}

pub async fn brigade(ctx: Context<'_>, typed: &str) -> Suggestions {
    pieces(ctx, typed, &[PieceKind::Brigade], false).await
}

pub async fn ordered(ctx: Context<'_>, typed: &str) -> Suggestions {
    pieces(ctx, typed, ORDERED, true).await
}

pub async fn unclaimed(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_view(ctx, typed, |view, typed| {
        matching(typed, view.unclaimed().map(|army| army.name))
    })
    .await
}

pub async fn battle(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_view(ctx, typed, |view, typed| {
        matching(typed, view.battles().map(|battle| battle.name.as_str()))
    })
    .await
}

pub async fn any_battle(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_view(ctx, typed, |view, typed| {
        matching(typed, view.battle_names().map(|(_, name)| name))
    })
    .await
}

pub async fn faction(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_view(ctx, typed, |view, typed| {
        let named = view.armies().filter_map(|army| army.faction.as_deref());
        matching(typed, view.faction_names().chain(named).unique())
    })
    .await
}

pub async fn place(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_view(ctx, typed, |view, typed| {
        matching(typed, view.board().places().map(|place| place.name))
    })
    .await
}

pub async fn terrain(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_view(ctx, typed, |view, typed| {
        let names = view.rules().map.terrains().map(Terrain::name).collect_vec();
        matching(typed, names.iter().map(String::as_str))
    })
    .await
}

pub async fn ground(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_view(ctx, typed, |view, typed| {
        let names = GroundKind::all(view.rules())
            .map(|kind| kind.to_string())
            .collect_vec();
        matching(typed, names.iter().map(String::as_str))
    })
    .await
}

/// What has been typed so far in another option of the same command.
pub fn sibling(ctx: Context<'_>, option: &str) -> Option<String> {
    let Context::Application(slash) = ctx else {
        return None;
    };
    slash.args.iter().find_map(|arg| match arg.value {
        ResolvedValue::String(typed) if arg.name == option => Some(typed.to_owned()),
        _ => None,
    })
}

pub async fn religion(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_view(ctx, typed, |view, typed| {
        let religions = view.armies().filter_map(|army| army.religion.as_deref());
        matching(typed, religions.unique())
    })
    .await
}

fn names<T: Named>(rows: &Rows<T>) -> impl Iterator<Item = &str> {
    offered(rows).map(|(_, row)| row.name())
}

pub async fn speciality(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_view(ctx, typed, |view, typed| {
        matching(typed, names(&view.rules().specialities).chain(["none"]))
    })
    .await
}

/// Completes the last name of a list, and keeps what stands before it.
fn last_of_list<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let before = typed.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == ' ');
    let last = typed[before.len()..].trim_start().trim_start_matches("x ");
    let gap = if before.is_empty() { "" } else { " " };
    matching(last, names)
        .into_iter()
        .map(|name| format!("{before}{gap}{name}"))
        .collect()
}

pub async fn troops(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_view(ctx, typed, |view, typed| {
        let specialists = names(&view.rules().specialists);
        last_of_list(typed, names(&view.rules().soldiers).chain(specialists))
    })
    .await
}

pub async fn assets(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_view(ctx, typed, |view, typed| {
        last_of_list(typed, names(&view.rules().assets).chain(["none"]))
    })
    .await
}
