//! What a campaign posts in its own channel: turn reports, their battles, and the war's end.

use super::cards;
use crate::battle::cards::field::told_in_full;
use crate::{letter, outcome};
use tercio::bot::outbox;
use tercio::bot::reply::{Card, Reply, Tone};
use tercio::war::{FieldReport, Resolved, Result, Step};

/// The report as the answer, or where the caller is elsewhere, as a post in the war's channel.
pub fn announce(step: &mut Step, resolved: &Resolved) -> Result<Reply> {
    let channel = step.view().report_channel();
    if channel == step.actor().channel {
        post_battles(step, resolved);
        return Ok(Reply {
            is_retractable: true,
            ..cards::report::turn(step.view(), resolved)
        });
    }
    let pointer = Card::new(Tone::Triumph, format!("Turn {} is resolved", resolved.turn))
        .line(format!("Its report is in <#{channel}>."));
    Ok(Reply {
        logged: publish(step, resolved)?.logged,
        ..pointer.into()
    })
}

/// Posts a turn's report and its battles, and returns the report for the log.
pub fn publish(step: &mut Step, resolved: &Resolved) -> Result<Reply> {
    let (report, channel) = (
        cards::report::turn(step.view(), resolved),
        step.view().report_channel(),
    );
    outbox::post(step, channel, &report);
    post_battles(step, resolved);
    Ok(report)
}

/// For a war that a battle in another channel has ended.
fn announce_end(step: &mut Step) {
    let view = step.view().public();
    let (channel, ending) = (view.report_channel(), outcome::ending(view));
    outbox::post(step, channel, &ending.into());
}

/// A battle that has a player in it gets a thread. One that was overdue is finished in its own.
fn post_battles(step: &mut Step, resolved: &Resolved) {
    for battle in resolved.overdue.iter().filter(is_played) {
        let (reply, channel) = (battle_post(step, battle), step.view().channel_of(battle.id));
        if let Some(channel) = channel {
            outbox::post(step, channel, &reply);
        }
    }
    open_threads(step, &resolved.battles);
}

/// Posts and logs what the end of a battle has brought about: the battles that its winners go on to, and
/// the end of the war.
pub fn after_step(step: &mut Step, reply: &mut Reply) {
    let battles = std::mem::take(&mut step.further_battles);
    for battle in &battles {
        let logged = reply.logged.get_or_insert_with(|| reply.cards.clone());
        logged.extend(told_in_full(step.view(), battle));
    }
    open_threads(step, &battles);
    letter::show_to_factions(step);
    if step.ended_war_afield {
        announce_end(step);
    }
}

fn open_threads(step: &mut Step, battles: &[FieldReport]) {
    for battle in battles.iter().filter(is_played) {
        outbox::post_in_new_thread(step, battle.id, &battle_post(step, battle));
    }
}

/// A step pings a player once. A battle that is over leaves that to the news of the turn.
fn battle_post(step: &Step, battle: &FieldReport) -> Reply {
    let mut reply = cards::report::battle(step.view(), battle);
    reply.retain_pings(&mut |_| battle.outcome.is_none());
    reply
}

fn is_played(battle: &&FieldReport) -> bool {
    battle.armies.iter().any(|army| army.player.is_some())
}
