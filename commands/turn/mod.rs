//! `/turn`: a player's card, sealed orders, and resolving the week.

pub mod announce;
mod buttons;
pub mod cards;

use itertools::Itertools;
use serenity::all::CreateAutocompleteResponse as Suggestions;

use self::announce::announce;
use strum::VariantArray;

use super::options::choices;
use super::{complete, deadline, letter, log, narration, words};

use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Card, Reply, Tone, escape};
use tercio::rules::campaign::{Adjustment, Contact, Verb};
use tercio::text::{clip, fold};
use tercio::war::{Refusal, Result, Ruling, Step, TypedOrder, View, Which};

/// A campaign's turn
#[poise::command(
    slash_command,
    subcommands(
        "show",
        "order",
        "ready",
        "advance",
        "preview",
        "rule",
        "letter::tell",
        "deadline::turn_deadline",
        "deadline::pause",
        "deadline::quiet",
        "log::undo_turn"
    )
)]
pub async fn turn(_: Context<'_>) -> Answered {
    Ok(())
}

/// Your card for this turn: the news, what you see, and your orders
#[poise::command(slash_command)]
async fn show(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
) -> Answered {
    Call::from(ctx).act(|step| look(step, army.into())).await
}

pub fn look(step: &mut Step, army: Which) -> Result<Reply> {
    step.note_look();
    match army {
        Which::Only => cards::own(step.view()),
        army => cards::army(step.view(), army, ""),
    }
}

async fn complete_verb(_: Context<'_>, typed: &str) -> Suggestions {
    let verbs = Verb::VARIANTS.iter().map(|verb| fold(&verb.to_string()));
    let verbs: Vec<String> = verbs.collect();
    complete::suggest(complete::matching(
        typed,
        verbs.iter().map(String::as_str).chain([TypedOrder::CANCEL]),
    ))
}

async fn complete_target(ctx: Context<'_>, typed: &str) -> Suggestions {
    let order = TypedOrder {
        what: complete::sibling(ctx, "do").unwrap_or_default(),
        ..TypedOrder::default()
    };
    let (army, verb) = (
        complete::sibling(ctx, "army"),
        order.verb().ok().map(|(verb, _)| verb),
    );
    complete::from_view(ctx, typed, move |view, typed| match view.posted(army) {
        Ok((army, _)) => {
            let targets = view.targets(army.id, verb);
            complete::matching(typed, targets.iter().map(AsRef::as_ref))
        }
        Err(_) => complete::matching(typed, view.board().places().map(|place| place.name)),
    })
    .await
}

async fn complete_friend(ctx: Context<'_>, typed: &str) -> Suggestions {
    let army = complete::sibling(ctx, "army");
    complete::from_view(ctx, typed, move |view, typed| {
        let friends = view
            .posted(army)
            .map(|(army, _)| view.friends(army.id))
            .unwrap_or_default();
        complete::matching(typed, friends.iter().map(|(_, name)| name.as_ref()))
    })
    .await
}

choices! {
    ContactChoice for Contact {
        Fight = "fight",
        Halt = "halt",
    }
}

/// Seal an army's order for this turn. It can be changed until the turn resolves
#[poise::command(slash_command)]
async fn order(
    ctx: Context<'_>,
    #[description = "march, hold, forage, rest, fortify, ambush, harass, besiege, loot, split, merge, other, cancel…"]
    #[rename = "do"]
    #[autocomplete = "complete_verb"]
    what: String,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
    #[description = "A place, hex or army; the troops to split off; or your words for the GM"]
    #[autocomplete = "complete_target"]
    target: Option<String>,
    #[description = "For a split, the detachment's name"] name: Option<String>,
    #[description = "Places or hexes to pass on the way, with commas"]
    #[autocomplete = "complete::place"]
    via: Option<String>,
    #[description = "A friendly army to march with, at the slower one's pace"]
    #[autocomplete = "complete_friend"]
    with: Option<String>,
    #[description = "Fight an enemy that stands in the way, or halt short of it"] contact: Option<
        ContactChoice,
    >,
) -> Answered {
    let typed = TypedOrder {
        what,
        target,
        name,
        via,
        with,
        contact: contact.map(Contact::from),
    };
    Call::from(ctx)
        .act(move |step| seal(step, army.into(), &typed))
        .await
}

pub fn seal(step: &mut Step, army: Which, typed: &TypedOrder) -> Result<Reply> {
    let id = step.give_typed_order(army, typed)?;
    step.note_look();
    cards::ordered(step.view(), id)
}

/// Say that your orders are final. The turn resolves when every player has
#[poise::command(slash_command)]
async fn ready(
    ctx: Context<'_>,
    #[description = "Only this army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
    #[description = "False takes it back"] ready: Option<bool>,
) -> Answered {
    Call::from(ctx)
        .act_weighed(may_complete_turn, move |step| {
            get_ready(step, army.into(), ready != Some(false))
        })
        .await
}

/// A Ready is one player's, so it resolves no turn that waits for two.
fn may_complete_turn(view: View) -> bool {
    let awaited = view.awaited().into_iter();
    awaited
        .filter(|player| !view.deadlines().is_away(*player))
        .all_equal()
}

fn get_ready(step: &mut Step, army: Which, ready: bool) -> Result<Reply> {
    let armies = step.set_ready(army, ready)?;
    step.note_look();
    match step.advance_if_ready()? {
        Some(resolved) => announce(step, &resolved),
        None => Ok(cards::readied(step.view(), &armies, ready)?.replacing()),
    }
}

/// GM: resolve the turn now. Battles still open are fought by standing plans
#[poise::command(slash_command)]
async fn advance(ctx: Context<'_>) -> Answered {
    resolve(&Call::from(ctx), None).await
}

/// `drawn_for` is the turn of the button that was tapped.
async fn resolve(call: &Call, drawn_for: Option<u32>) -> Answered {
    let in_thread = call.home != call.actor.channel;
    call.act_weighed(
        |_| true,
        move |step| {
            drawn_for.map_or(Ok(()), |turn| step.view().require_turn(turn))?;
            let resolved = step.advance_turn_here(in_thread)?;
            announce(step, &resolved)
        },
    )
    .await
}

/// GM: see one way that the turn could go. It changes nothing, and fixes no dice
#[poise::command(slash_command)]
async fn preview(ctx: Context<'_>) -> Answered {
    rehearse(&Call::from(ctx)).await
}

async fn rehearse(call: &Call) -> Answered {
    let mut dice = call.app.dice();
    call.look_heavy(move |view| {
        let (turn, war) = (view.turn(), view.rehearsal()?);
        Ok(move || {
            let resolved = war.rehearse(&mut dice, jiff::Timestamp::now())?;
            Ok(cards::report::preview(turn, &resolved))
        })
    })
    .await
}

/// GM: answer a free-text order
#[poise::command(slash_command)]
async fn rule(
    ctx: Context<'_>,
    #[description = "What comes of it, for the player to read"] ruling: String,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
    #[description = "Health gained, or lost if below 0"] health: Option<i32>,
    #[description = "Morale gained, or lost if below 0"] morale: Option<i16>,
    #[description = "Supplies gained, or lost if below 0"] supplies: Option<i32>,
    #[description = "Gold gained, or lost if below 0"] gold: Option<i32>,
    #[description = "Have the turn wait for the player to give another order"] reopen: Option<bool>,
) -> Answered {
    let [health, morale, supplies, gold] =
        [health, morale.map(i32::from), supplies, gold].map(|by| by.unwrap_or(0).into());
    let ruling = Ruling {
        words: ruling,
        reopens: reopen == Some(true),
        change: Adjustment {
            health,
            morale,
            supplies,
            gold,
        },
    };
    Call::from(ctx)
        .act(move |step| give_ruling(step, army.into(), &ruling))
        .await
}

fn give_ruling(step: &mut Step, army: Which, ruling: &Ruling) -> Result<Reply> {
    let (id, asked, answer) = step.rule(army, ruling)?;
    let title = format!("Ruling for {}", escape(&step.view().army(id)?.name));
    let news = format!(
        "> {}\n{}",
        escape(&asked),
        escape(&narration::dispatch(&answer))
    );
    let short = words::when(
        answer.change != ruling.change,
        "The army could not bear all of that change. ",
    );
    let told = format!(
        "{short}{} reads this on their turn's card.",
        words::player(step.view().army(id)?.player)
    );
    Ok(cards::desk(step.view(), &format!("{news}\n-# {told}\n"))?
        .logging(vec![Card::new(Tone::Plain, title).line(news)]))
}

/// An order from the inputs of its form.
fn read_order(values: &[String]) -> Result<TypedOrder> {
    let input = |place: usize| values.get(place).cloned();
    let contact = match fold(&input(4).unwrap_or_default()).as_str() {
        "" => None,
        "fight" => Some(Contact::Fight),
        "halt" => Some(Contact::Halt),
        typed => {
            return Err(Refusal(format!(
                "On contact an army can fight or halt, not \"{}\".",
                clip(typed, 30)
            )));
        }
    };
    Ok(TypedOrder {
        what: input(0).unwrap_or_default(),
        target: input(1),
        name: None,
        via: input(2),
        with: input(3),
        contact,
    })
}

/// A ruling from the inputs of its form.
fn read_ruling(values: &[String]) -> Result<Ruling> {
    let number = |place: usize| match values.get(place).map_or("", |typed| typed.trim()) {
        "" => Ok(0),
        typed => typed
            .replace('−', "-")
            .replace([',', ' '], "")
            .parse::<i32>()
            .map(i64::from)
            .map_err(|_| {
                Refusal(format!(
                    "\"{}\" is no whole number. Write a change such as +2 or -500.",
                    clip(typed, 30)
                ))
            }),
    };
    let change = Adjustment {
        health: number(1)?,
        morale: number(2)?,
        supplies: number(3)?,
        gold: number(4)?,
    };
    Ok(Ruling {
        words: values.first().cloned().unwrap_or_default(),
        change,
        reopens: false,
    })
}
