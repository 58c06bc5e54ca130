//! `/log` and `/undo`.

mod buttons;
pub mod cards;

use super::taps::LogTap;
use super::{complete, initiative, words};
use tercio::app::{Failure, Held};
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::Reply;
use tercio::ids::Subject;
use tercio::war::{LogEntry, MAX_UNDO, Step, UndoTarget, War};

/// Entries read from the store at a time.
const BATCH: usize = 20;
/// The most batches that one page searches for what its reader may see.
const MAX_BATCHES: usize = 50;

/// Who did what, with every die
#[poise::command(slash_command)]
pub async fn log(
    ctx: Context<'_>,
    #[description = "Only what concerns this army, brigade or force"]
    #[autocomplete = "complete::piece"]
    army: Option<String>,
    #[description = "Only this battle"]
    #[autocomplete = "complete::any_battle"]
    battle: Option<String>,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(async {
        let held = call.hold().await?;
        let view = call.view(&held);
        let subject = match (army, battle) {
            (Some(_), Some(_)) => return Err(Failure::refused("Give either an army or a battle.")),
            (Some(army), None) => Some(view.logged_piece(&army)?.into()),
            (None, battle) => battle
                .map(|battle| view.logged_battle(&battle).map(Subject::from))
                .transpose()?,
        };
        page(&call, &held, subject, None).await
    })
    .await
}

async fn page(
    call: &Call,
    held: &Held<War>,
    subject: Option<Subject>,
    from: Option<u64>,
) -> Result<Reply, Failure> {
    let (view, mut readable, mut before) = (call.view(held), Vec::new(), from);
    for _ in 0..MAX_BATCHES {
        let entries = held.log(before.unwrap_or(u64::MAX), BATCH, subject).await?;
        before = entries.get(BATCH - 1).map(|entry| entry.number);
        readable.extend(entries.into_iter().filter_map(|entry| view.readable(entry)));
        if before.is_none() || !readable.is_empty() {
            break;
        }
    }
    Ok(cards::page(&readable, subject, before, from.is_none()).in_war(held.scope().war))
}

/// Take back the last step. A player can take back their own, if it rolled and revealed nothing
#[poise::command(slash_command)]
pub async fn undo(
    ctx: Context<'_>,
    #[description = "GM: how many steps. More than one asks first"]
    #[min = 1]
    #[max = 500]
    steps: Option<u32>,
) -> Answered {
    let call = Call::from(ctx);
    call.answer(undo_steps(&call, steps.unwrap_or(1) as usize, None))
        .await
}

/// GM: take back the last turn and all since. Its orders stay sealed as they were
#[poise::command(slash_command, rename = "undo")]
pub async fn undo_turn(ctx: Context<'_>) -> Answered {
    let call = Call::from(ctx);
    call.answer(async {
        let held = call.hold_to_undo(MAX_UNDO).await?;
        let entry = call.view(&held).last_turn_entry()?;
        take_back(&call, held, UndoTarget::Turn { entry }, false).await
    })
    .await
}

/// `confirmed` is the war's last entry and last id when the GM was asked. A deletion starts the log
/// again, so only the id tells the next war from the deleted one.
async fn undo_steps(
    call: &Call,
    steps: usize,
    confirmed: Option<(u64, Option<u32>)>,
) -> Result<Reply, Failure> {
    // Entries that cannot be undone, or that are of other players, may lie between.
    let held = call
        .hold_to_undo(steps.saturating_add(2 * BATCH).min(MAX_UNDO))
        .await?;
    let view = call.view(&held);
    if let Some((entry, id)) = confirmed
        && (entry != view.last_entry() || id.is_some_and(|id| id != view.last_id()))
    {
        return Err(Failure::refused(
            "The war has moved on since that question. Use /undo again.",
        ));
    }
    take_back(call, held, UndoTarget::Steps(steps), confirmed.is_some()).await
}

async fn take_back(
    call: &Call,
    held: Held<War>,
    target: UndoTarget,
    is_confirmed: bool,
) -> Result<Reply, Failure> {
    let (view, scope) = (call.view(&held), held.scope());
    let (viewer, is_fogged) = (view.viewer(), view.is_fogged());
    let entries = held.undoable(viewer, target).await?;
    if entries.len() > 1 && !is_confirmed {
        let tap = LogTap::Undo(entries.len(), view.last_entry(), Some(view.last_id()));
        let question = cards::steps("Undo", &entries, false);
        return Ok(Reply::confirm(question, "Undo", tap).in_war(scope.war));
    }
    let is_private = is_fogged && !viewer.is_gm && entries.iter().all(|entry| entry.secret);
    let shown = cards::steps("Undone:", &entries, !is_private).line(format!(
        "-# Taken back by {}. The log keeps the dice.",
        words::player(viewer.user)
    ));
    let undoes_import = entries.iter().any(LogEntry::is_import);
    let undo = held.read_undo(entries).await?;
    let reply = Reply::from(shown).private_if(is_private);
    let action = |step: &mut Step| {
        step.undo(undo)?;
        Ok(initiative::with_status_card(step.view(), reply))
    };
    let reply = call.step(held, Box::new(action)).await?;
    if undoes_import {
        call.app.relist(scope).await;
    }
    Ok(reply)
}
