//! The rule look-up's topic on terrain.

use super::OURS;
use crate::bot::reply::Card;
use crate::rules::book::{Rulebook, Stance};
use crate::text::capitalised;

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
