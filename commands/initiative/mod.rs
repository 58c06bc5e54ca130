//! `/initiative`: an ordinary fight, with one status card and a line or two for each act.

mod buttons;
pub mod cards;
mod manage;

use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::Reply;
use tercio::ids::BattleId;
use tercio::war::{Battle, MassReport, Opened, Result, Step, View};

/// Open an ordinary fight that players join with a tap, or bring more enemies into it
#[poise::command(slash_command)]
pub async fn initiative(
    ctx: Context<'_>,
    #[description = "Names, or pasted stats: 4 goblins AC 15, HP 7, +4, 1d6+2"] enemies: Option<
        String,
    >,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let view = step.view();
            match under_way(view) {
                Some(battle) if enemies.is_none() => super::battle::cards::status(view, battle),
                _ => bring_enemies(step, None, enemies.as_deref()),
            }
        })
        .await
}

/// The ordinary fight in the viewer's channel.
fn under_way(view: View<'_>) -> Option<&Battle> {
    view.battles().find(|battle| {
        let takes_turns = battle
            .fight
            .mass()
            .is_some_and(|fight| fight.turn_order.is_some());
        takes_turns && battle.channel == view.viewer().channel
    })
}

/// For a step that may have changed the channel's fight without a report of it.
pub fn with_status_card(view: View, reply: Reply) -> Reply {
    let report = under_way(view).and_then(|battle| MassReport::of(battle).ok());
    Reply {
        status_card: report.map(|report| Box::new(cards::status(view, &report))),
        ..reply
    }
}

/// Stats are answered in private first, since Discord shows a public reply's options to all.
fn bring_enemies(
    step: &mut Step,
    battle: Option<BattleId>,
    enemies: Option<&str>,
) -> Result<Reply> {
    let opened = step.initiative(battle, enemies)?;
    let mut public = announce(step.view(), &opened);
    Ok(match manage::reading(step.view(), &opened.report) {
        Some(reading) => Reply {
            status_card: public.status_card.take(),
            ..reading.followed_by(public)
        },
        None => public,
    })
}

fn announce(view: View, Opened { report, is_new }: &Opened) -> Reply {
    if *is_new {
        cards::status(view, report)
    } else {
        cards::act(view, report)
    }
}
