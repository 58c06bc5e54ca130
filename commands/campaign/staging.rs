//! The `/campaign` commands that shape the board: places, positions, victory and the end.

use itertools::Itertools;

use crate::options::choices;
use crate::{complete, outcome, siege};
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Card, Reply, Tone, escape};
use tercio::rules::campaign::Victory;
use tercio::rules::map::PlaceKind;
use tercio::war::{PlaceEdit, refuse};

choices! {
    pub KindChoice for PlaceKind {
        Major = "major",
        Minor = "minor",
        Fort = "fort",
        Bridge = "bridge",
        Pass = "pass",
        Junction = "junction",
    }
}

/// GM: set who holds a place, and its defences. With no map, a new name makes a place
#[poise::command(slash_command)]
#[allow(clippy::too_many_arguments)]
pub async fn place(
    ctx: Context<'_>,
    #[description = "Which place"]
    #[autocomplete = "complete::place"]
    name: String,
    #[description = "With no map: its kind"] kind: Option<KindChoice>,
    #[description = "A faction, or none"]
    #[autocomplete = "complete::faction"]
    holder: Option<String>,
    #[description = "Points of wall"]
    #[max = 1000]
    walls: Option<u32>,
    #[description = "Weeks of stores"]
    #[max = 1000]
    stores: Option<u32>,
    #[description = "A fresh garrison, or none"] garrison: Option<bool>,
    #[description = "With no map: remove it"] remove: Option<bool>,
) -> Answered {
    let edit = PlaceEdit {
        kind: kind.map(PlaceKind::from),
        holder,
        walls,
        stores,
        garrison,
    };
    Call::from(ctx)
        .act(move |step| {
            if remove == Some(true) {
                return Ok(Card::new(
                    Tone::Plain,
                    format!("{} is removed", escape(&step.remove_place(&name)?)),
                )
                .into());
            }
            let hex = step.edit_place(&name, &edit)?;
            Ok(siege::cards::status(step.view(), Some(hex)))
        })
        .await
}

/// GM: put an army anywhere, at once
#[poise::command(slash_command)]
pub async fn deploy(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: String,
    #[description = "A place or a hex; with no map, also: field"]
    #[autocomplete = "complete::place"]
    at: String,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let id = step.deploy(army, &at)?;
            let (view, board) = (step.view(), step.view().board());
            let title = format!(
                "{} is {}",
                escape(&view.army(id)?.name),
                escape(&board.location(view.posted(id)?.1.at).whereabouts())
            );
            Ok(
                Reply::from(Card::new(Tone::Army, title).line("Placed by a GM, with no order."))
                    .private_if(view.is_fogged()),
            )
        })
        .await
}

#[derive(poise::ChoiceParameter)]
enum VictoryChoice {
    #[name = "last standing"]
    LastStanding,
    #[name = "hold places"]
    Hold,
    #[name = "most places"]
    MostPlaces,
    #[name = "none"]
    ByTheGm,
}

/// How the war is won. A GM can set it
#[poise::command(slash_command)]
pub async fn victory(
    ctx: Context<'_>,
    #[description = "With none, only a GM ends the war"] condition: Option<VictoryChoice>,
    #[description = "The places to hold, with commas"] places: Option<String>,
    #[description = "The turn after which the most places win"] turn: Option<u32>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let view = step.view();
            view.require_turns()?;
            let victory = match (condition, places, turn) {
                (None, None, None) => None,
                (Some(VictoryChoice::LastStanding), None, None) => Some(Victory::LastStanding),
                (Some(VictoryChoice::ByTheGm), None, None) => Some(Victory::ByTheGm),
                (None | Some(VictoryChoice::MostPlaces), None, Some(turn)) => {
                    Some(Victory::MostPlaces(turn))
                }
                (None | Some(VictoryChoice::Hold), Some(list), None) => {
                    let places: Vec<_> = list
                        .split([',', ';'])
                        // A place may have "and" in its name.
                        .flat_map(|name| match view.place(name) {
                            Ok(_) => vec![name],
                            Err(_) => name.split(" and ").collect(),
                        })
                        .map(str::trim)
                        .filter(|name| !name.is_empty())
                        .map(|name| view.place(name))
                        .try_collect()?;
                    Some(Victory::Hold(places.into_iter().unique().collect()))
                }
                _ => {
                    return refuse(
                        "Holding places needs the places option, and most places needs turn. The \
                         other conditions take neither.",
                    );
                }
            };
            victory.map_or(Ok(()), |victory| step.set_victory(victory))?;
            let view = step.view();

            Ok(Card::new(Tone::Triumph, "Victory")
                .line(outcome::victory(view))
                .field("Places held", outcome::standings(view))
                .into())
        })
        .await
}

/// GM: end the war, and lift the fog
#[poise::command(slash_command)]
pub async fn end(
    ctx: Context<'_>,
    #[description = "The faction that has won"]
    #[autocomplete = "complete::faction"]
    winner: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            step.end_campaign(winner.as_deref())?;
            Ok(outcome::ending(step.view()).into())
        })
        .await
}
