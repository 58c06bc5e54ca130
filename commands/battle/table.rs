//! The cards and buttons of a battle on a real table.

use itertools::Itertools;

use super::cards::field;
use crate::taps::{BattleTap, TableTap};
use crate::words::{bold, player, some};
use tercio::bot::call::{Answered, Call};
use tercio::bot::reply::{Button, Card, Reply, Tone, escape};
use tercio::ids::BattleId;
use tercio::rules::field::{Losses, Side, TableResult};
use tercio::text::{capitalised, clip};
use tercio::war::{Battle, Reported, Result, Step, View};

pub const INSTRUCTIONS: &str = "Fight it on your table, then tap who won.";

/// Its army's name, or its role if it has several.
fn side_name(view: View, battle: &Battle, side: Side) -> String {
    let armies = view.standing(battle).filter(|(_, on)| *on == side);
    match armies.exactly_one() {
        Ok((army, _)) => clip(army.name, 30),
        Err(_) => ["Attackers", "Defenders"][side.index()].to_owned(),
    }
}

pub fn with_buttons(view: View, id: BattleId, reply: Reply) -> Reply {
    let Ok(battle) = view.battle(id) else {
        return reply;
    };
    let won = Side::BOTH.map(|side| {
        let label = format!("{} won", side_name(view, battle, side));
        Button::primary(label, TableTap::Won(id, Some(side)))
    });
    reply.buttons(won).buttons([
        Button::new("Draw", TableTap::Won(id, None)),
        Button::new("Line-up", BattleTap::LineUp(id)),
        Button::new("Use dice", BattleTap::Round(id, 0)),
    ])
}

/// The line above the battle's card.
pub fn waiting(view: View, battle: &Battle) -> String {
    let mut askers = view
        .members(battle)
        .filter(|army| battle.ready.contains(&army.id));
    match askers.next() {
        Some(army) => format!(
            "{} would rather use dice. Tap **Use dice** to agree.",
            bold(army.name)
        ),
        None => "The battle waits for its result from the table.".to_owned(),
    }
}

/// The battles on the table that concern the viewer, those with a result first, and what each waits for.
pub fn pending(view: View) -> String {
    let concerns = |battle: &&Battle| {
        let mut armies = view.members(battle);
        view.waits_for_table(battle) && armies.any(|army| view.viewer().may_command(army))
    };
    let battles = view.battles().filter(concerns);
    let lines = battles.sorted_by_key(|battle| battle.claim.is_none()).map(|battle| {
        let state = match battle.claim {
            None => "no result yet. Standing plans fight it if the turn resolves".to_owned(),
            Some(claim) => format!(
                "{}, with {} losses. {} can confirm or dispute that, and it stands if a GM advances the turn",
                verdict(view, battle, claim.result.winner),
                claim.result.losses,
                confirmer(view, battle, claim.by)
            ),
        };
        format!("{} in <#{}>: {state}.", bold(&battle.name), battle.channel)
    });
    some(lines, 3)
}

fn confirmer(view: View, battle: &Battle, reporter: Side) -> String {
    match view.players_on(battle, reporter.enemy())[..] {
        [] => "A GM".to_owned(),
        [only] => format!("{} or a GM", player(Some(only))),
        _ => "The other side or a GM".to_owned(),
    }
}

/// `Health: Swedes −5%, Imperials −15%`
fn cost(view: View, battle: &Battle, result: TableResult) -> String {
    let mut each = Side::BOTH.into_iter().map(|side| {
        let name = escape(&side_name(view, battle, side));
        format!("{name} −{}%", result.percent_lost(view.rules(), side))
    });
    format!("Health: {}", each.join(", "))
}

fn verdict(view: View, battle: &Battle, winner: Option<Side>) -> String {
    winner.map_or_else(
        || "A draw".to_owned(),
        |side| format!("{} won", escape(&side_name(view, battle, side))),
    )
}

fn ask_losses(view: View, id: BattleId, winner: Option<Side>) -> Result<Reply> {
    let (battle, _) = view.table_battle(id)?;
    let kinds = Losses::ALL.into_iter();
    let kinds = kinds.filter(|losses| winner.is_some() || *losses != Losses::Crushing);
    let title = format!(
        "{}. How heavy were the losses?",
        verdict(view, battle, winner)
    );
    let (mut card, mut buttons) = (Card::new(Tone::Battle, title), Vec::new());
    for losses in kinds {
        let label = capitalised(&losses.to_string());
        card = card.field(&label, cost(view, battle, TableResult { winner, losses }));
        buttons.push(Button::new(label, TableTap::Report(id, winner, losses)));
    }
    Ok(Reply::from(card).buttons(buttons).private())
}

/// Adds the result that waits for its confirmation, if there is one.
pub fn with_claim(view: View, battle: &Battle, reply: Reply) -> Reply {
    let Some(claim) = battle.claim.filter(|_| view.waits_for_table(battle)) else {
        return reply;
    };
    let TableResult { winner, losses } = claim.result;
    let who = confirmer(view, battle, claim.by);
    let title = format!("{}, with {losses} losses", verdict(view, battle, winner));
    let card = Card::new(Tone::Battle, title)
        .line(cost(view, battle, claim.result))
        .line(format!(
            "Reported for {}. {who} confirms it.",
            bold(&side_name(view, battle, claim.by))
        ))
        .footer(&battle.name);
    reply.card(card).buttons([
        Button::primary("Confirm", TableTap::Confirm(battle.id, winner, losses)),
        Button::new("Dispute", TableTap::Dispute(battle.id)),
    ])
}

pub fn reported(view: View, id: BattleId, reported: Reported) -> Result<Reply> {
    match reported {
        Reported::Settled(report) => Ok(field::report(view, &report)),
        Reported::Claimed { ask } => {
            let reply = with_claim(view, view.battle(id)?, Reply::default());
            Ok(reply.ping(&ask, "is this how your battle ended?"))
        }
    }
}

fn dispute(step: &mut Step, id: BattleId) -> Result<Reply> {
    let side = step.dispute_result(id)?;
    let (view, battle) = (step.view(), step.view().battle(id)?);
    let card = Card::new(Tone::Battle, escape(&battle.name)).line(format!(
        "{} disputes that result. Either side can report another, and a GM's settles it.",
        player(view.viewer().user)
    ));
    let reply = with_buttons(view, id, card.into());
    Ok(reply.ping(&view.players_on(battle, side), "your result is disputed."))
}

impl TableTap {
    pub async fn run(self, call: &Call) -> Answered {
        call.act(move |step| match self {
            Self::Won(id, winner) => ask_losses(step.view(), id, winner),
            Self::Report(id, winner, losses) => {
                let done = step.report_result(id, TableResult { winner, losses })?;
                reported(step.view(), id, done)
            }
            Self::Confirm(id, winner, losses) => {
                let done = step.confirm_result(id, TableResult { winner, losses })?;
                reported(step.view(), id, done)
            }
            Self::Dispute(id) => dispute(step, id),
        })
        .await
    }
}
