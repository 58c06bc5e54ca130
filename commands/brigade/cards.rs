//! The card of a stand-alone brigade.

use itertools::Itertools;

use crate::taps::{BrigadeTap, OrdersTap};
use crate::words::{battalion, facts, player, when};
use tercio::bot::reply::{Button, Card, Choice, Menu, Reply, Tone, escape};
use tercio::ids::PieceId;
use tercio::rules::orders::{Brigade, MAX_DISORDER};
use tercio::text::{counted, listed};
use tercio::war::{Result, View};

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
    let reply = Reply::from(card)
        .private_if(view.is_fogged())
        .buttons([Button::primary("Roll command dice", roll)])
        .menu(real_dice(brigade, target));
    Ok(disorder_menus(brigade).fold(reply, Reply::menu))
}

/// The likeliest counts of successes that a menu has room for. `/orders roll` takes any.
fn real_dice(brigade: &Brigade, target: u32) -> Menu {
    let (dice, room) = (brigade.command_dice(), Menu::MOST as u32);
    let least = (dice * (7 - target) / 6).saturating_sub(room / 2);
    let counts = least.min((dice + 1).saturating_sub(room))..=dice;
    let choices = counts.map(|count| Choice::new(counted(count, "success", "successes"), count));
    let tap = BrigadeTap::Rolled(brigade.id, brigade.next_roll());
    Menu::new("I rolled real dice", tap, choices)
}

/// A pick sets what its card would come to, so the same pick twice does no more.
fn disorder_menus(brigade: &Brigade) -> impl Iterator<Item = Menu> {
    let choices = |verb: &str, by: i32| {
        let each = brigade.battalions.iter().enumerate();
        let each = each.filter_map(|(place, unit)| {
            let points =
                (unit.disorder.checked_add_signed(by)).filter(|new| *new <= MAX_DISORDER)?;
            let choice = Choice::new(format!("{verb} {}", unit.name), format!("{place} {points}"));
            Some(choice.note(format!("Disorder {} → {points}", unit.disorder)))
        });
        each.collect_vec()
    };
    let more = choices("Disorder", 1);
    let more = more
        .chunks(Menu::MOST)
        .map(|part| ("Add disorder", part.to_vec()));
    let menus = more.chain([("Remove disorder", choices("Steady", -1))]);
    let (id, menus) = (brigade.id, menus.collect_vec());
    (0..)
        .zip(menus)
        .map(move |(number, (placeholder, choices))| {
            Menu::new(placeholder, BrigadeTap::Disorder(id, number), choices)
        })
}
