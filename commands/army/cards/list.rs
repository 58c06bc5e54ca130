//! The list of a war's armies.

use itertools::Itertools;

use crate::board;
use crate::taps::ArmyTap;
use crate::words::{self, Page, facts, health, player, when};
use tercio::bot::reply::{Button, Card, Choice, Menu, Reply, Tone, escape};
use tercio::text::counted;
use tercio::war::View;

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
        let station = view.shown().station(army);
        let at = station.map(|station| view.board().location(station.at).whereabouts());
        let about = facts([
            player(army.player),
            escape(army.faction.as_deref().unwrap_or_default()),
            escape(&at.unwrap_or_default()),
            when(view.battle_of(army.id).is_some(), "in battle"),
            format!("Renown {}", army.commander.renown),
        ]);
        let health = health(army.health, army.max_health);
        card = card.field(escape(&army.name), format!("{health}\n{about}"));
    }
    let seen = view.sightings().sorted_by_key(|(_, seen)| !seen.in_sight);
    let seen = seen.map(|(_, seen)| board::sighting(view, seen));
    let card = card.field("Seen by your side", words::some(seen, 20));
    let choices = page.slice(view.armies());
    let choices = choices.map(|army| Choice::new(&army.name, army.id));
    let turns = page
        .turns()
        .map(|(label, page)| Button::new(label, ArmyTap::List(page)));
    Reply::from(card)
        .menu(Menu::new("Show an army", ArmyTap::Show, choices))
        .buttons(turns.chain([Button::primary("Raise an army", ArmyTap::Raise)]))
        .private_if(view.is_fogged())
}
