//! `/orders`, and giving orders by tapping.

mod advice;
mod buttons;
pub mod cards;

use super::taps::Deal;
use super::{battle, complete, words};
use crate::options::choices;
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::Reply;
use tercio::ids::PieceId;
use tercio::rules::book::Stance;
use tercio::rules::field::{Plan, Reaper};
use tercio::war::{PieceKind, Result, Roster, Step, Wanted, refuse};

/// Command dice: roll them, and share them out
#[poise::command(slash_command, subcommands("roll", "assign", "advise", "plan"))]
pub async fn orders(_: Context<'_>) -> Answered {
    Ok(())
}

/// Roll this round's command dice
#[poise::command(slash_command)]
async fn roll(
    ctx: Context<'_>,
    #[description = "Which army or brigade"]
    #[autocomplete = "complete::ordered"]
    force: Option<String>,
    #[description = "For a brigade: the successes that real dice gave"]
    #[max = 1000]
    successes: Option<u32>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let roster = step.take_roll(force, successes)?;
            Ok(cards::rolled(step.view(), &roster))
        })
        .await
}

/// Give out the successes and make the re-rolls. Rolls first if need be
#[poise::command(slash_command)]
async fn assign(
    ctx: Context<'_>,
    #[description = "Which army or brigade"]
    #[autocomplete = "complete::ordered"]
    force: Option<String>,
    #[description = "Dice for each battalion in order, such as 3 3 1 1"] dice: Option<String>,
    #[description = "What each does, such as: attack attack form, rally move"] orders: Option<
        String,
    >,
) -> Answered {
    Call::from(ctx)
        .act(|step| {
            let given = step.assign_orders(force, &Wanted::Typed { dice, orders })?;
            Ok(cards::given(step.view(), &given))
        })
        .await
}

/// Your chances for each pair of stances, or a good split of the successes
#[poise::command(slash_command)]
async fn advise(
    ctx: Context<'_>,
    #[description = "Which army or brigade"]
    #[autocomplete = "complete::ordered"]
    force: Option<String>,
    #[description = "The orders that each battalion needs, such as 2 2 0 0"] need: Option<String>,
    #[description = "Suppose this many successes"]
    #[max = 1000]
    successes: Option<u32>,
) -> Answered {
    Call::from(ctx)
        .look_heavy(move |view| {
            let advice = view.advise(force, need.as_deref(), successes)?;
            Ok(move || Ok(advice::card(&advice)))
        })
        .await
}

#[derive(poise::ChoiceParameter)]
enum PlanChoice {
    #[name = "advised"]
    Advised,
    #[name = "charge"]
    Charge,
    #[name = "hold"]
    Hold,
    #[name = "fire"]
    Fire,
    #[name = "even"]
    Even,
    #[name = "none"]
    Lift,
}

choices! {
    ReaperChoice for Reaper {
        Wisely = "a poor roll that loses",
        FirstLoss = "the first roll that loses",
        Never = "never",
    }
}

/// Leave a standing plan, so that no round waits for you
#[poise::command(slash_command)]
async fn plan(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
    #[description = "How it gives orders; none lifts the plan"] plan: Option<PlanChoice>,
    #[description = "Or by hand: dice for each unit in order"] dice: Option<String>,
    #[description = "Or by hand: what each does"] orders: Option<String>,
    #[description = "Which Shock roll a Reaper re-rolls"] reroll: Option<ReaperChoice>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let id = step.view().commanded(army, &[PieceKind::Army])?.id;
            let reaper = reroll.map(Reaper::from);
            let plan = match (plan, dice.is_some() || orders.is_some()) {
                (Some(_), true) => return refuse("Give either plan, or dice and orders."),
                (None, true) => {
                    let roster = step.view().roster(id)?;
                    Some(step.typed_plan(&roster, dice.as_deref(), orders.as_deref())?)
                }
                (Some(PlanChoice::Advised), _) => Some(Plan::Advised),
                (Some(PlanChoice::Charge), _) => Some(Plan::Stance(Stance::Charge)),
                (Some(PlanChoice::Hold), _) => Some(Plan::Stance(Stance::Hold)),
                (Some(PlanChoice::Fire), _) => Some(Plan::Stance(Stance::Fire)),
                (Some(PlanChoice::Even), _) => Some(Plan::Even),
                (Some(PlanChoice::Lift), _) => None,
                (None, _) if reaper.is_some() => Some(present_plan(step, id)?),
                (None, _) => return cards::plans(step.view(), id),
            };
            leave_plan(step, id, plan, reaper)
        })
        .await
}

fn present_plan(step: &Step, id: PieceId) -> Result<Plan> {
    Ok(step.view().army(id)?.plan.clone().unwrap_or_default().plan)
}

fn leave_plan(
    step: &mut Step,
    id: PieceId,
    plan: Option<Plan>,
    reaper: Option<Reaper>,
) -> Result<Reply> {
    match step.set_plan(id, plan, reaper)? {
        Some(progress) => {
            let news = format!(
                "{} leaves a standing plan.",
                words::bold(&step.view().army(id)?.name)
            );
            battle::cards::progress(step.view(), &progress, &news)
        }
        None => Ok(cards::plans(step.view(), id)?.replacing()),
    }
}

impl Deal {
    fn plan(self) -> Option<Plan> {
        match self {
            Self::Advised => Some(Plan::Advised),
            Self::Even => Some(Plan::Even),
            Self::Stance(stance) => Some(Plan::Stance(stance)),
            Self::Draft => None,
        }
    }
}

pub fn require_round(roster: &Roster, rounds: u32) -> Result<()> {
    if roster.rounds == rounds {
        Ok(())
    } else {
        refuse("That button was for an earlier round. Use the newest card.")
    }
}

fn panel(step: &Step, id: PieceId, unit: usize) -> Result<Reply> {
    Ok(cards::panel(&step.view().commanded_by_hand(id)?, unit).replacing())
}

pub fn open_panel(step: &mut Step, id: PieceId, rounds: u32) -> Result<Reply> {
    let roster = step.view().roster(id)?;
    require_round(&roster, rounds)?;
    if roster.open_roll().is_none() {
        require_round(&step.roll_orders(id)?, rounds)?;
    }
    Ok(cards::panel(&step.view().commanded_by_hand(id)?, 0))
}

/// Gives these forces their orders. In a battle that also readies them, so that a round takes one post.
pub fn deal(step: &mut Step, forces: &[PieceId], how: Deal) -> Result<Reply> {
    let mut given = Vec::new();
    for id in forces {
        let roster = step.view().roster(*id)?;
        if roster.battle.is_none() && roster.has_assigned() {
            return refuse(format!(
                "{} has already given its orders. /orders roll rolls again.",
                roster.name
            ));
        }
        if roster.can_be_ordered && !roster.has_assigned() {
            given.push(step.assign_orders(*id, &how.plan().map_or(Wanted::Draft, Wanted::Plan))?);
        }
    }
    let Some(battle) = step.view().roster(forces[0])?.battle else {
        return Ok(cards::given(step.view(), &given[0]));
    };
    let view = step.view();
    if given.is_empty()
        && view
            .battle(battle)
            .is_ok_and(|battle| forces.iter().all(|id| battle.ready.contains(id)))
    {
        return refuse("Your orders for this round are already given.");
    }
    if given.is_empty() && matches!(how, Deal::Stance(_)) && view.roster(forces[0])?.has_assigned()
    {
        return refuse(
            "Your orders for this round are already given, and cannot change. Tap Next round.",
        );
    }
    // A GM's side is never awaited, so its round would be fought before its other armies had orders.
    let own = view.own_in(view.battle(battle)?).unwrap_or_default();
    let owes = |id: &PieceId| {
        view.roster(*id)
            .is_ok_and(|roster| roster.can_be_ordered && !roster.has_assigned())
    };
    if let (true, [given]) = (own.iter().any(owes), given.as_slice()) {
        return Ok(cards::given(view, given));
    }
    let progress = step.get_ready(battle, &[forces, &own].concat(), 1)?;
    let reply = battle::cards::progress(step.view(), &progress, "")?;
    Ok(battle::cards::field::waiting::with_orders(reply, &given))
}
