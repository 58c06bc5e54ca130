//! The cards of what characters do to armies: deeds, and wading into a field battle.

use itertools::Itertools;

use super::events::MassNarrator;
use super::{remarks, report};
use crate::taps::MassTap;
use crate::words::{bold, when};
use tercio::bot::reply::{Button, Card, Reply, Tone, escape};
use tercio::rules::mass::Deed;
use tercio::text::counted;
use tercio::war::{Done, Feats, FieldWade, Result, View};

fn feats(view: View, feats: &Feats, how_long: &str) -> String {
    let mut lines = feats.iter().filter_map(|(army, modifier)| {
        let name = bold(&view.army(*army).ok()?.name);
        let (stat, amount) = (modifier.stat, modifier.amount);
        Some(format!("{name}: {stat} {amount:+} {how_long}."))
    });
    lines.join("\n")
}

pub fn deed(view: View, deed: Deed, done: &Done) -> Result<Reply> {
    let card = Card::new(Tone::Battle, deed.name());
    let (army, waiting) = match done {
        Done::Mass(fought) => return Ok(report(view, fought)),
        Done::Field(left) => return Ok(card.line(feats(view, left, "for this battle")).into()),
        Done::Waiting(army, waiting) => (*army, waiting),
    };
    let alike = view.waiting_deeds(army).into_iter();
    let times = alike.filter(|other| other.deed == deed).count() as i32;
    let army = bold(&view.army(army)?.name);
    let modifier = deed.modifier(&view.rules().mass);
    let whose = if deed == Deed::Scout {
        "its enemies have"
    } else {
        "it has"
    };
    let last_turn = waiting.last_turn(view.rules());
    let card = card
        .line(format!(
            "In the next battle of {army}, {whose} {} {:+}{}.",
            modifier.stat,
            modifier.amount * times,
            when(times > 1, format!(", from {times} such deeds"))
        ))
        .line(when(
            view.has_turns(),
            format!("-# The deed lapses after turn {last_turn}."),
        ));
    // The army's side finds out in the battle.
    Ok(Reply::from(card).private())
}

pub fn wade(view: View, wade: &FieldWade) -> Reply {
    let narrator = MassNarrator {
        view,
        fight: &wade.melee,
    };
    let name = escape(&wade.name);
    let title = match wade.slain {
        None => format!("{name} wades in"),
        Some((slain, of)) if slain == of => format!("{name} wins the melee"),
        Some(_) => format!("{name}'s melee is over"),
    };
    let toll = wade.slain.map(|(slain, of)| {
        let fate = when(wade.has_fallen, format!(" **{name}** is down."));
        format!(
            "{slain} of {} out of the fight.{fate}",
            counted(of, "enemy", "enemies")
        )
    });
    let how_long = wade
        .open
        .map_or("for this battle", |_| "while the melee lasts");
    let noted = wade
        .arrival
        .as_ref()
        .map(|arrival| remarks(&arrival.remarks));
    let card = Card::new(Tone::Battle, title)
        .line(narrator.lines(&wade.checks))
        .line(toll.unwrap_or_default())
        .line(feats(view, &wade.feats, how_long))
        .line(when(wade.feats.is_empty(), "The battle goes on as it was."))
        .line(noted.unwrap_or_default());
    let Some(number) = wade.open else {
        let logged = card.clone().line(narrator.lines(&wade.rolls));
        return Reply::from(card).logging(vec![logged]);
    };
    let next = "-# Fight the melee at your table. If some enemies survive, use `/battle rejoin`.";
    Reply::from(card.line(next)).buttons([
        Button::primary("Melee won", MassTap::Melee(wade.battle, number, true)),
        Button::new("Driven off", MassTap::Melee(wade.battle, number, false)),
    ])
}
