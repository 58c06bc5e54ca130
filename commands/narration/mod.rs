//! A campaign's events, in words. Nothing here reads the board: an event holds all that it needs.
//!
//! The results are plain text with users' names in it, which a card must escape.

mod differences;
mod dispatches;
pub mod history;
#[cfg(test)]
mod tests;

use itertools::Itertools;

pub use differences::{army_difference, sheet_difference};
pub use dispatches::{adjustment, army_event, dispatch};

use tercio::rules::army::{Aim, Objective, Target};
use tercio::rules::campaign::{
    ArmyRef, Capture, Contact, Downfall, FactionRef, Location, Manner, Mission, OrderSummary,
    OrderTarget, PactTerms, PublicEvent, Relation, Verb, Victory, WarEnd,
};
use tercio::rules::field::Side;
use tercio::rules::map::Hex;
use tercio::text::{counted, listed, thousands};
use tercio::war::SealedOrder;

pub fn public_event(event: &PublicEvent) -> String {
    match event {
        PublicEvent::Battle { battle, .. } => {
            let (verdict, toll) = verdict(event);
            [format!("{battle}: {verdict}")]
                .into_iter()
                .chain(toll)
                .join(" ")
        }
        PublicEvent::Fell(army, how) => format!("{}.", downfall(army, how)),
        PublicEvent::Besieged(place, by) => format!("{place} is besieged by {by}."),
        PublicEvent::Breached(place) => format!("The walls of {place} are breached."),
        PublicEvent::Mined(place) => format!("A mine is sprung under {place}."),
        PublicEvent::Countermined(place) => format!("{place} springs a mine under its besiegers."),
        PublicEvent::Defiant(place) => format!("{place} refuses to open its gates."),
        PublicEvent::News { words, .. } => words.clone(),
        PublicEvent::SiegeLifted(place) => format!("The siege of {place} is lifted."),
        PublicEvent::Captured(place, by, how) => match how {
            Capture::Occupied => format!("{place} falls to {by}."),
            Capture::OpenedGates => format!("{place} opens its gates to {by}."),
            Capture::Surrendered => format!("{place} surrenders to {by}."),
        },
        PublicEvent::Pact(terms) => pact(terms),
        PublicEvent::Monthly(text) | PublicEvent::Text(text) => text.clone(),
    }
}

/// `Host beat Guard in 2 rounds.`, and its losses in a second sentence if it had any.
pub fn verdict(battle: &PublicEvent) -> (String, Option<String>) {
    let PublicEvent::Battle {
        sides,
        winner,
        rounds,
        losses,
        ..
    } = battle
    else {
        return Default::default();
    };
    let [these, those] = victors_first(*winner, sides).map(listed);
    let (result, link, [first, second]) = match winner {
        Some(_) => (format!("{these} beat {those}"), "in", ["victors", "losers"]),
        None => (
            format!("{these} and {those} drew"),
            "after",
            ["attackers", "defenders"],
        ),
    };
    let length = match rounds {
        0 => String::new(),
        _ => format!(" {link} {}", counted(*rounds, "round", "rounds")),
    };
    let toll = losses.filter(|losses| *losses != [0, 0]).map(|losses| {
        let [own, theirs] = victors_first(*winner, &losses).map(|lost| thousands(*lost));
        format!("Soldiers lost: {first} {own}, {second} {theirs}.")
    });
    (format!("{result}{length}."), toll)
}

/// After a draw, the attackers come first.
fn victors_first<T>(winner: Option<Side>, sides: &[T; 2]) -> [&T; 2] {
    let first = winner.unwrap_or(Side::Attacker);
    [first, first.enemy()].map(|side| &sides[side.index()])
}

fn downfall(army: &ArmyRef, how: &Downfall) -> String {
    match how {
        Downfall::Destroyed => format!("{army} was destroyed"),
        Downfall::Surrounded => format!("{army} is surrounded, and surrenders"),
        Downfall::SurrenderedIn(place) => format!("{army} has surrendered in {place}"),
        Downfall::MeltedAway => format!("{army} melted away"),
        Downfall::Mutinied => format!("{army} has mutinied and gone home"),
    }
}

/// `The Crown and the League are allies.`
pub fn pact(terms: &PactTerms) -> String {
    let [first, second] = &terms.between;
    match (terms.stance, terms.secret) {
        (stance, false) => format!("{first} and {second} {stance}."),
        (Relation::War, true) => format!("The secret pact of {first} and {second} is at an end."),
        (stance, true) => format!("In secret, {first} and {second} {stance}."),
    }
}

/// `Besiege Breda (C7)`
pub fn order(OrderSummary(verb, target, how): &OrderSummary) -> String {
    [deed(*verb, target)]
        .into_iter()
        .chain(manner(how))
        .join(", ")
}

/// `by way of Mill (B1)`, `in company with Royal Army`, `halting short of any enemy`
pub fn manner(Manner { via, with, contact }: &Manner) -> Vec<String> {
    let parts = [
        (!via.is_empty()).then(|| format!("by way of {}", listed(via))),
        with.as_ref()
            .map(|friend| format!("in company with {friend}")),
        (*contact == Contact::Halt).then(|| "halting short of any enemy".to_owned()),
    ];
    parts.into_iter().flatten().collect()
}

fn deed(verb: Verb, target: &OrderTarget) -> String {
    let named = match target {
        OrderTarget::At(location) | OrderTarget::Walls(location) => location.to_string(),
        OrderTarget::Army(army) => army.to_string(),
        OrderTarget::UnknownArmy => "an army".to_owned(),
        OrderTarget::Detachment { troops, name } => [troops].into_iter().chain(name).join(" as "),
        OrderTarget::FreeText(words) => words.clone(),
    };
    let whereabouts = match target {
        OrderTarget::At(location) => location.whereabouts(),
        _ => format!("at {named}"),
    };
    match verb {
        Verb::March if matches!(target, OrderTarget::At(_)) => format!("March to {named}"),
        Verb::March => format!("March on {named}"),
        Verb::Forage | Verb::Rest | Verb::Hold => format!("{verb} {whereabouts}"),
        Verb::Sail => format!("Sail to {named}"),
        Verb::Ambush => format!("Lie in ambush {whereabouts}"),
        Verb::Fortify if matches!(target, OrderTarget::Walls(_)) => format!("Fortify {named}"),
        Verb::Fortify => format!("Dig in {whereabouts}"),
        Verb::Harass | Verb::Besiege | Verb::Assault | Verb::Loot => format!("{verb} {named}"),
        Verb::Sap => format!("Spring a mine at {named}"),
        Verb::Sally => format!("Sally from {named}"),
        Verb::Parley | Verb::Merge => format!("{verb} with {named}"),
        Verb::Split => format!("Detach {named}"),
        Verb::Other => format!("For the GM's ruling: {named}"),
    }
}

/// `Royal Army, at C6: Besiege Breda (C7)`
pub fn sealed_order(sealed: &SealedOrder) -> String {
    match sealed {
        SealedOrder::Given(army, at, given) => {
            format!("{army}, {}: {}", at.whereabouts(), order(given))
        }
        SealedOrder::Text(text) => text.clone(),
    }
}

/// `Besiege Breda`, or before a target is picked, `Besiege a major settlement`
pub fn objective(objective: &Objective) -> String {
    let (aim, target, name) = match objective {
        Objective::Deed { aim, target, name } => (aim, target, name),
        Objective::Written(words) => return words.clone(),
    };
    let kind = target.to_string().to_lowercase();
    // These pairs would read as an order to attack a friend or to help an enemy.
    let aim = match (aim, target, name) {
        (Aim::Besiege | Aim::Destroy, Target::FriendlyArmy, Some(_)) => {
            "Win a victory beside".to_owned()
        }
        (Aim::Raid, Target::FriendlyArmy, Some(_)) => "Raid the country around".to_owned(),
        (Aim::Fortify, Target::FriendlyArmy | Target::EnemyArmy, Some(_)) => {
            "Dig in near".to_owned()
        }
        (Aim::Reinforce, Target::EnemyArmy, Some(_)) => "Keep watch on".to_owned(),
        _ => aim.to_string(),
    };
    match (name, target) {
        (Some(name), Target::Region) => format!("{aim} the region of {name}"),
        (Some(name), _) => format!("{aim} {name}"),
        (None, Target::EnemyArmy) => format!("{aim} an {kind}"),
        (None, _) => format!("{aim} a {kind}"),
    }
}

/// `Forage, loot or harass within a hex of it`
pub fn mission(mission: &Mission) -> String {
    let deed = match mission.aim {
        Aim::Reach => "End a week",
        Aim::Fortify => "Fortify",
        Aim::Reinforce => "Rest or fortify",
        Aim::Raid => "Forage, loot or harass",
        Aim::Destroy => "Win a battle, take a place or loot",
        Aim::Besiege if mission.target.is_army() => "Take a place or win a battle",
        Aim::Besiege => "Take a place",
    };
    let scene = if mission.target.is_army() {
        "within a hex of it"
    } else {
        "there"
    };
    format!("{deed} {scene}")
}

pub fn victory(victory: &Victory, location: impl Fn(Hex) -> Location) -> String {
    match victory {
        Victory::LastStanding => "The last faction standing wins.".into(),
        Victory::Hold(places) => {
            let places = listed(places.iter().copied().map(location));
            format!("The faction that holds {places} wins.")
        }
        Victory::MostPlaces(turn) => {
            format!("The faction with the most places after turn {turn} wins.")
        }
        Victory::ByTheGm => "The war goes on until the GM ends it.".into(),
    }
}

pub fn war_end(reason: &WarEnd) -> String {
    let places = |count: &u32| counted(*count, "place", "places");
    match reason {
        WarEnd::NoArmyLeft => "No army is left in the field.".into(),
        WarEnd::NoEnemyLeft => "No enemy is left in the field.".into(),
        WarEnd::PlacesHeld(held) => format!("The victors hold {}.", listed(held)),
        WarEnd::MostPlaces(most) => {
            format!("The victors hold {}, more than any enemy.", places(most))
        }
        WarEnd::Tie {
            sides,
            places: most,
        } => {
            let allies = |side: &Vec<FactionRef>| side.iter().join(" with ");
            format!(
                "{} hold {} each.",
                listed(sides.iter().map(allies)),
                places(most)
            )
        }
        WarEnd::ByTheGm => "The GM has ended the war.".into(),
        WarEnd::Text(text) => text.clone(),
    }
}
