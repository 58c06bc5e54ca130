//! What the buttons, menus and forms of `/army` do.

use super::{cards, change, choose, enlist, market, raise, send_home};
use crate::options::picked_id;
use crate::taps::ArmyTap;
use crate::turn;
use tercio::bot::call::{Answered, Call};
use tercio::bot::reply::{Card, Reply, Tone, escape};
use tercio::ids::PieceId;
use tercio::war::{ArmyEdit, Identity, NewArmy, PieceKind, Result, Step};

impl ArmyTap {
    pub async fn run(self, call: &Call) -> Answered {
        let (picked, values) = (call.picked(), call.values.clone());
        call.act(move |step| match self {
            Self::Raise if step.view().has_turns() && step.view().must_ask_to_join() => {
                turn::cards::newcomer(step.view())
            }
            Self::Raise => {
                let player = step.actor().user;
                raise(
                    step,
                    NewArmy {
                        player,
                        ..NewArmy::default()
                    },
                )
            }
            Self::RaiseUnplayed => {
                step.actor().require_gm("raise an army without a player")?;
                let raised = step.raise_unplayed(None)?;
                Ok(cards::raised(step.view(), &raised))
            }
            Self::List(page) => Ok(cards::list(step.view(), page).replacing()),
            Self::Show => cards::show(step.view(), picked_id(&picked)?, ""),
            Self::Sheet(id) => cards::show(step.view(), id, ""),
            Self::Recruit(id, cost) => {
                build(step, id, cost, |step| enlist(step, id.into(), &picked))
            }
            Self::Dismiss(id, cost) => {
                build(step, id, cost, |step| send_home(step, id.into(), &picked))
            }
            Self::Buy(id, supplies) if step.view().commanded_army(id)?.supplies != supplies => {
                outdated(step, id)
            }
            Self::Buy(id, _) => {
                Ok(market::buy(step, id.into(), Some(picked_id(&picked)?))?.replacing())
            }
            Self::Assets(id) if values.is_empty() => {
                Ok(choose(step, id.into(), "none")?.replacing())
            }
            Self::Assets(id) => Ok(choose(step, id.into(), &values.join(","))?.replacing()),
            Self::Details(id) => Ok(cards::details(step.view().commanded_army(id)?)),
            Self::Describe(id) => {
                let (mut typed, mut edit) = (values.into_iter(), ArmyEdit::default());
                edit.identity = Identity {
                    name: typed.next(),
                    commander: typed.next(),
                    description: typed.next(),
                    faction: typed.next(),
                    religion: typed.next(),
                };
                Ok(change(step, id.into(), &edit)?.replacing())
            }
            Self::Disband(id) => {
                let name = match step.view().find(id, PieceKind::ALL).map(|piece| piece.kind) {
                    Ok(PieceKind::Brigade) => step.disband_brigade(id)?.name,
                    Ok(PieceKind::Force) => step.disband_force(id)?.name,
                    _ => step.disband(id)?.name,
                };
                let card = Card::new(Tone::Plain, format!("{} is disbanded", escape(&name)));
                Ok(Reply::from(card).private_if(step.view().is_fogged()))
            }
        })
        .await
    }
}

/// Makes a change from the builder, unless the card is behind the army, which then brings it up to date.
fn build(
    step: &mut Step,
    id: PieceId,
    cost: u32,
    change: impl FnOnce(&mut Step) -> Result<Reply>,
) -> Result<Reply> {
    let view = step.view();
    if view.commanded_army(id)?.cost(view.rules()) != cost {
        return outdated(step, id);
    }
    Ok(change(step)?.replacing())
}

fn outdated(step: &Step, id: PieceId) -> Result<Reply> {
    let news = "The army had changed, so that tap did nothing. This is how it stands.";
    Ok(cards::show(step.view(), id, news)?.replacing())
}
