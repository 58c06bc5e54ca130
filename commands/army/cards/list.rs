//! The list of a war's armies.

use itertools::Itertools;

use crate::bot::reply::{Button, Card, Choice, Menu, Reply, Tone, escape};
use crate::commands::board;
use crate::commands::taps::ArmyTap;
use crate::commands::words::{self, Page, health, player};
use crate::text::counted;
use crate::war::View;

pub fn list(view: View, page: usize) -> Reply {
    let count = view.armies().count();
    let page = Page::of(page, 10, count);
    let mut card =
        Card::new(Tone::Army, counted(count as u32, "army", "armies")).footer(page.footer());
    if count == 0 {
        card = Card::new(Tone::Army, "No armies yet")
            .line("Raise the first with the button, or with `/army create`.");
    }
    for army in page.slice(view.armies()) {
        let fights = view.battle_of(army.id).map(|_| "in battle".to_owned());
        let at = view
            .shown()
            .station(army)
            .map(|station| escape(&view.board().location(station.at).whereabouts()));
        let about = [player(army.player)]
            .into_iter()
            .chain(army.faction.as_deref().map(escape))
            .chain(at)
            .chain(fights)
            .join(" · ");
        card = card.field(
            escape(&army.name),
            format!(
                "{}\n{about} · Renown {}",
                health(army.health, army.max_health),
                army.commander.renown
            ),
        );
    }
    let seen = view
        .sightings()
        .map(|(_, seen)| seen)
        .sorted_by_key(|seen| !seen.in_sight);
    let card = card.field(
        "Seen by your side",
        words::some(seen.map(|seen| board::sighting(view, seen)), 20),
    );
    let turns = page
        .turns()
        .map(|(label, page)| Button::new(label, ArmyTap::List(page)));
    Reply::from(card)
        .menu(Menu::new(
            "Show an army",
            ArmyTap::Show,
            page.slice(view.armies())
                .map(|army| Choice::new(&army.name, army.id)),
        ))
        .buttons(turns.chain([Button::primary("Raise an army", ArmyTap::Raise)]))
        .private_if(view.is_fogged())
}
