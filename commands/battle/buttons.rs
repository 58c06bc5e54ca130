//! What the buttons, menus and forms of `/battle` do.

use super::{accept, attack, call_off, cards, leave, next_round, pick_opponent};
use crate::options::picked_id;
use crate::orders;
use crate::taps::BattleTap;
use crate::words::bold;
use tercio::app::Failure;
use tercio::bot::call::{Answered, Call};
use tercio::bot::reply::{Card, Reply, Tone};
use tercio::ids::{BattleId, PieceId};
use tercio::text::listed;
use tercio::war::{Newcomer, Terms, Which};

impl BattleTap {
    pub async fn run(self, call: &Call) -> Answered {
        if let Self::Dice(battle, entry, page) = self {
            return call.answer(dice(call, battle, entry, page)).await;
        }
        let picked = call.picked();
        call.act(move |step| {
            let view = step.view();
            let own = |id, rounds| view.own_in(view.battle_at(id, rounds)?);
            match self {
                Self::Opponents(id) => pick_opponent(view, id.into()),
                Self::Attack(id) => attack(
                    step,
                    id.into(),
                    picked_id::<PieceId>(&picked)?.into(),
                    Terms::OPEN_FIELD,
                    None,
                ),
                Self::RolledEnemy(id) => {
                    let started = step.fight_rolled_enemy(id)?;
                    Ok(cards::started(step.view(), &started))
                }
                Self::Accept(id) => accept(step, id),
                Self::Decline(id) => Ok(cards::declined(&step.decline(id)?).replacing()),
                Self::Admit(battle, rounds, piece, side, fingerprint) => {
                    let arrived = step.admit(Newcomer {
                        battle,
                        rounds,
                        piece,
                        side,
                        fingerprint,
                    })?;
                    Ok(cards::fought(step.view(), &arrived))
                }
                Self::Status(id) => cards::status(view, view.battle(id)?),
                Self::LineUp(id) => Ok(cards::field::line_up(view, &view.field_report(view.battle(id)?)?)),
                Self::Dice(..) => unreachable!("the log is read outside a step"),
                Self::Round(id, rounds) => {
                    next_round(step, view.battle_at(id, rounds)?.id.into(), 1)
                }
                Self::Deal(id, rounds, how) => orders::deal(step, &own(id, rounds)?, how),
                Self::ByHand(id, rounds) => {
                    let own = own(id, rounds)?;
                    let owes = |id: &&PieceId| {
                        view.roster(**id).is_ok_and(|roster| !roster.has_assigned())
                    };
                    orders::open_panel(step, *own.iter().find(owes).unwrap_or(&own[0]), rounds)
                }
                Self::Plans(id) => {
                    let own = view.own_in(view.battle(id)?)?;
                    let lacks_plan =
                        |id: &&PieceId| view.army(**id).is_ok_and(|army| army.plan.is_none());
                    orders::cards::plans(view, *own.iter().find(lacks_plan).unwrap_or(&own[0]))
                }
                Self::AskWithdraw(id, rounds) => {
                    let names = own(id, rounds)?
                        .into_iter()
                        .filter_map(|id| view.army(id).ok())
                        .map(|army| bold(&army.name));
                    let question = Card::new(Tone::Battle, "Withdraw?").line(format!(
                        "{} would skirmish, take one unanswered Shock roll and a pursuit, and lose the battle.",
                        listed(names)
                    ));
                    Ok(Reply::confirm(
                        question,
                        "Withdraw now",
                        Self::Withdraw(id, rounds),
                    ))
                }
                Self::Withdraw(id, rounds) => {
                    leave(step, own(id, rounds)?.into_iter().map(Which::Id).collect())
                }
                Self::End(id, rounds) => {
                    call_off(step, view.battle_at(id, rounds)?.id.into(), None)
                }
            }
        })
        .await
    }
}

async fn dice(
    call: &Call,
    battle: BattleId,
    number: u64,
    page: Option<usize>,
) -> Result<Reply, Failure> {
    let held = call.hold().await?;
    let view = call.view(&held);
    let found = held.log(number.saturating_add(1), 1, None).await?.pop();
    let entry = found
        .filter(|entry| entry.number == number)
        .and_then(|entry| view.readable(entry));
    let entry = entry.ok_or_else(|| {
        Failure::refused(
            "The log no longer has those dice: the war was deleted or replaced by an import.",
        )
    })?;
    Ok(cards::field::dice::page(view, battle, &entry, page).in_war(held.scope().war))
}
