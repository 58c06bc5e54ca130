//! The rule look-up's topics on terrain and the sea.

use super::OURS;
use crate::words::gp;
use tercio::bot::reply::Card;
use tercio::rules::book::{Rulebook, Stance};
use tercio::text::{capitalised, counted};

pub fn terrain(rules: &Rulebook, mut card: Card) -> Card {
    for (terrain, land) in &rules.map.terrain {
        let favoured = land.favours.map(|stance| match stance {
            Stance::Charge => "the attacker's Charge".to_owned(),
            stance => format!("the defender's {stance}"),
        });
        let facts = [
            Some(format!("penalty {}", land.penalty)),
            Some(format!("forage {}%", land.forage_percent)),
            favoured.map(|stance| format!("favours {stance}")),
            land.unhealthy.then(|| "unhealthy".to_owned()),
        ];
        let facts: Vec<_> = facts.into_iter().flatten().collect();
        card = card.line(format!(
            "**{}**: {}.",
            capitalised(&terrain.name()),
            facts.join(", ")
        ));
    }
    card.footer(OURS)
}

pub fn sea(rules: &Rulebook, card: Card) -> Card {
    let sea = &rules.campaign.sea;
    card.line(format!(
        "A place beside open water is a port. An army can sail from a friendly port that is not \
         besieged to any coast, at {} a hex and {} a unit. Any order with a target that cannot be \
         reached by land takes ship by itself.",
        counted(sea.points_per_hex, "point", "points"),
        gp(sea.gp_per_unit)
    ))
    .field(
        "At sea",
        "There are no fleets, so nobody fights on the water. An army there eats its Supplies, and \
         without an order it makes for the nearest shore.",
    )
    .field(
        "Landing",
        format!(
            "An army that fights in the week that it lands begins with {} disorder on every unit. \
             It cannot fall back to its ships.",
            sea.landing_disorder
        ),
    )
    .footer(OURS)
}
