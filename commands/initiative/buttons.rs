//! The buttons, menus and forms of an ordinary fight.

use super::{announce, bring_enemies, cards, manage};
use crate::taps::InitiativeTap;
use crate::{battle, character};
use tercio::app::{Failure, Held};
use tercio::bot::call::{Answered, Call};
use tercio::bot::reply::Reply;
use tercio::ids::BattleId;
use tercio::rules::field::Side;
use tercio::rules::mass::{Attention, Checks, RuleSet};
use tercio::store::Scope;
use tercio::war::{self, MassReport, Personal, Refusal, Step, War, refuse};

impl InitiativeTap {
    pub async fn run(self, call: &Call) -> Answered {
        match self {
            Self::Join(id, side) => call.answer(join(call, id, side, None)).await,
            Self::JoinAs(id, side) => {
                call.answer(async {
                    character::keep(call, call.value(0), call.value(1)).await?;
                    join(call, id, Some(side), None).await
                })
                .await
            }
            Self::Wade(id, side) => {
                call.answer(async { join(call, id, Some(side), Some(checks(call)?)).await })
                    .await
            }
            Self::Aim(id, runs, manner) => {
                let is_status = is_on_status_card(call);
                let is_private = call.responder.source_is_private == Some(true);
                call.look(move |view| {
                    Ok(cards::aiming(view, id, runs, manner, is_status)?.private_if(is_private))
                })
                .await
            }
            _ => {
                let values = call.values.clone();
                let ends_turn = matches!(self, Self::Next(..) | Self::Roll(..) | Self::Attack(..));
                call.answer(async {
                    let action = move |step: &mut Step| self.step(step, &values);
                    act(call, call.hold().await?, ends_turn, action).await
                })
                .await
            }
        }
    }

    fn step(self, step: &mut Step, values: &[String]) -> war::Result<Reply> {
        let (view, value) = (step.view(), |input: usize| {
            values.get(input).map_or("", |it| it.trim())
        });
        let picked = || {
            value(0)
                .parse::<u32>()
                .map_err(|_| Refusal("Pick one from the menu.".into()))
        };
        let report = match self {
            Self::Manage(id) => return manage::panel(view, id),
            Self::Group(id) => return manage::group(view, id, picked()?),
            Self::AskStats(id, key, all) => return manage::stats_form(view, id, key, all),
            Self::AskCondition(id, key) => return Ok(manage::condition_form(id, key)),
            Self::AskEnemies(id) => return Ok(manage::enemies_form(id)),
            Self::Enemies(id) => return bring_enemies(step, Some(id), Some(value(0))),
            Self::End(id) => return battle::call_off(step, id.into(), None),
            Self::Numbers(id, shown) => {
                let report = step.show_numbers(id, shown)?;
                return privately(step, &report);
            }
            Self::Stats(id, key, true) => {
                let report = step.change_group(id, key, value(0), true)?;
                return privately(step, &report);
            }
            Self::Stats(id, key, false) => step.change_group(id, key, value(0), false)?,
            Self::InRounds(id) => step.fight_in_rounds(id)?,
            Self::Next(id, runs) => step.pass_turn(id, runs)?,
            Self::Roll(id, runs) => step.roll_turns(id, runs)?,
            Self::Attack(id, runs, manner, target) => {
                step.attack_in_turn(id, runs, manner, target.map_or_else(picked, Ok)?)?
            }
            Self::Condition(id, key) => {
                let rounds = match value(1).parse::<u16>() {
                    Ok(rounds) => Some(u32::from(rounds)),
                    Err(_) if value(1).is_empty() => None,
                    Err(_) => {
                        return refuse("Give the rounds as a number, or 0 to lift the condition.");
                    }
                };
                step.mark(id, key, value(0), rounds, rounds == Some(0))?
            }
            Self::Out(id, key, is_out) => step.set_out(id, key, is_out)?,
            Self::Join(..) | Self::JoinAs(..) | Self::Wade(..) | Self::Aim(..) => {
                unreachable!("these are answered outside a step")
            }
        };
        Ok(battle::mass::cards::report(step.view(), &report))
    }
}

/// Shows a change on the private panel, and on the status card alone.
fn privately(step: &Step, report: &MassReport) -> war::Result<Reply> {
    let status = cards::status(step.view(), report);
    Ok(Reply {
        status_card: Some(Box::new(status)),
        ..manage::panel(step.view(), report.id)?.replacing()
    })
}

fn is_on_status_card(call: &Call) -> bool {
    let source = call.source.as_ref();
    source.is_some_and(|card| card.footer.starts_with(cards::STATUS_FOOTER))
}

/// Takes a step. A tapped status card is redrawn at once, and a turn that is over loses its buttons.
async fn act(
    call: &Call,
    held: Held<War>,
    ends_turn: bool,
    action: impl FnOnce(&mut Step) -> war::Result<Reply> + Send + 'static,
) -> Result<Reply, Failure> {
    let mut reply = call.step(held, Box::new(action)).await?;
    let is_public = call.responder.source_is_private == Some(false);
    Ok(match reply.status_card.take() {
        Some(status) if is_public && is_on_status_card(call) => Reply {
            war: reply.war,
            ..status.replacing()
        }
        .followed_by(reply),
        status_card if is_public && ends_turn => Reply {
            status_card,
            ..Reply::new_controls("")
        }
        .followed_by(reply),
        status_card => Reply {
            status_card,
            ..reply
        },
    })
}

fn checks(call: &Call) -> war::Result<Checks> {
    let score = |input: usize| {
        let score = call.value(input).trim().parse().ok();
        let score = score.filter(|score: &i32| (1..=30).contains(score));
        score.ok_or_else(|| Refusal("Luck and Charisma are scores from 1 to 30.".into()))
    };
    let has_charisma = !call.value(1).trim().is_empty();
    Ok(Checks {
        luck: score(0)?,
        charisma: has_charisma.then(|| score(1)).transpose()?,
        attention: Attention::Low,
        at_table: false,
    })
}

/// Brings the caller's character in, and first asks for whatever is not known.
async fn join(
    call: &Call,
    id: BattleId,
    side: Option<Side>,
    checks: Option<Checks>,
) -> Result<Reply, Failure> {
    let own = Personal::clone(&*call.app.people.hold(Scope::user(call.user)).await?);
    let is_on_card = call.responder.source_is_private == Some(false) && is_on_status_card(call);
    // The step reads the character's stats, which may be a whole sheet.
    act(call, call.hold_heavy().await?, false, move |step| {
        let view = step.view();
        let Some(side) = side.or(view.side_to_join(id)?) else {
            return Ok(manage::side_question(id, view.mass_fight(id)?));
        };
        let Some(saved) = own.next_character() else {
            // A form cannot answer a form, and a War Roll has one of its own.
            if view.mass_fight(id)?.terms.rules == RuleSet::WarRoll {
                return refuse(
                    "Save your character first, with /character save. Then tap Join again.",
                );
            }
            return Ok(character::cards::form(
                "",
                "",
                InitiativeTap::JoinAs(id, side),
            ));
        };
        let sheet = own.sheet(saved, view.armour())?;
        match checks {
            Some(checks) => {
                let report = step.wade_with(id, side, sheet, checks)?;
                Ok(battle::mass::cards::report(step.view(), &report))
            }
            None if view.mass_fight(id)?.terms.rules == RuleSet::WarRoll => {
                Ok(manage::wading_form(id, side))
            }
            None => {
                let opened = step.join_with(id, side, sheet)?;
                // Lines for those who gather would push the Join button off the screen.
                if is_on_card && opened.report.fight.rounds == 0 {
                    return Ok(cards::status(step.view(), &opened.report).replacing());
                }
                Ok(announce(step.view(), &opened))
            }
        }
    })
    .await
}
