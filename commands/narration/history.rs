//! Public events as a history tells them, in the past tense.

use super::{public_event, verdict};
use crate::rules::campaign::{Capture, Downfall, PactTerms, PublicEvent, Relation};
use crate::text::counted;

/// `siege_weeks` is how long the place that the event names had been besieged, if it had.
pub fn event(event: &PublicEvent, siege_weeks: Option<u32>) -> String {
    let after = siege_weeks
        .filter(|weeks| *weeks > 1)
        .map(|weeks| counted(weeks, "week", "weeks"));
    match event {
        PublicEvent::Battle { battle, .. } => format!("At the {battle}, {}", verdict(event)),
        PublicEvent::Fell(army, Downfall::Surrounded) => {
            format!("{army} was surrounded, and surrendered.")
        }
        PublicEvent::Fell(army, Downfall::SurrenderedIn(place)) => {
            format!("{army} surrendered in {place}.")
        }
        PublicEvent::Fell(army, Downfall::Mutinied) => format!("{army} mutinied and went home."),
        PublicEvent::Besieged(place, by) => format!("{by} laid siege to {place}."),
        PublicEvent::Breached(place) => format!("The walls of {place} were breached."),
        PublicEvent::Mined(place) => format!("The besiegers sprang a mine under {place}."),
        PublicEvent::Countermined(place) => format!("{place} sprang a mine under its besiegers."),
        PublicEvent::Defiant(place) => format!("{place} was summoned, and kept its gates shut."),
        PublicEvent::SiegeLifted(place) => match after {
            Some(weeks) => format!("After {weeks} the siege of {place} was lifted."),
            None => format!("The siege of {place} was lifted."),
        },
        PublicEvent::Captured(place, by, how) => {
            let fell = match how {
                Capture::Occupied => "fell",
                Capture::OpenedGates => "opened its gates",
                Capture::Surrendered => "surrendered",
            };
            match after {
                Some(weeks) => format!("After a siege of {weeks}, {place} {fell} to {by}."),
                None => format!("{place} {fell} to {by}."),
            }
        }
        PublicEvent::Pact(terms) => pact(terms),
        _ => public_event(event),
    }
}

pub fn pact(terms: &PactTerms) -> String {
    let [first, second] = &terms.between;
    let deed = match (terms.stance, terms.secret) {
        (Relation::War, false) => "went to war".to_owned(),
        (Relation::War, true) => "ended their secret pact".to_owned(),
        (Relation::Alliance, false) => "became allies".to_owned(),
        (Relation::Alliance, true) => "became allies in secret".to_owned(),
        (Relation::Truce(until), false) => format!("made a truce to the end of turn {until}"),
        (Relation::Truce(until), true) => format!("made a secret truce to the end of turn {until}"),
    };
    format!("{first} and {second} {deed}.")
}
