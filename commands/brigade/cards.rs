//! The card of a stand-alone brigade.

use itertools::Itertools;

use crate::bot::reply::{Button, Card, Reply, Tone, escape};
use crate::commands::taps::OrdersTap;
use crate::commands::words::{battalion, facts, player, when};
use crate::ids::PieceId;
use crate::rules::orders::Brigade;
use crate::text::{counted, listed};
use crate::war::{Result, View};

/// Whose turn it is at this brigade's table.
pub fn turn(view: View, brigade: &Brigade) -> String {
    let table = view.table_of(brigade);
    let may_go = |other: &&&Brigade| {
        !other.has_assigned() && (other.activated > 0 || other.must_wait_for(&table).is_none())
    };
    let next = table.iter().filter(may_go).take(10);
    let round = brigade.rounds + 1;
    match listed(next.map(|other| escape(&other.name))).as_str() {
        "" => format!(
            "Round {round} is over. The next roll begins round {}.",
            round + 1
        ),
        names => format!("Round {round}. To activate: {names}."),
    }
}

pub fn show(view: View, id: PieceId, news: &str) -> Result<Reply> {
    let brigade = view.brigade(id)?;
    let mut battalions = (1..).zip(&brigade.battalions).map(|(place, unit)| {
        let disorder = when(unit.disorder > 0, format!(", disorder {}", unit.disorder));
        let name = battalion(place, &unit.name);
        format!("{name}: {}{disorder}", unit.formation)
    });
    let aides = counted(brigade.aides, "aide-de-camp", "aides-de-camp");
    let aides = when(brigade.aides > 0, format!(" + {aides}"));
    let (command, target) = (brigade.command, view.settings().command_target);
    let commander = format!("Commanded by {}", player(brigade.player));
    let side = escape(brigade.side.as_deref().unwrap_or_default());
    let card = Card::new(Tone::Army, escape(&brigade.name))
        .line(news)
        .line(facts([commander, side]))
        .line(turn(view, brigade))
        .stat("Command", format!("{command}{aides}, at {target}+"))
        .field("Battalions", battalions.join("\n"));
    let roll = OrdersTap::Roll(id, brigade.next_roll());
    let reply = Reply::from(card).private_if(view.is_fogged());
    Ok(reply.buttons([Button::primary("Roll command dice", roll)]))
}
