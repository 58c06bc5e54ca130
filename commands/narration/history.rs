//! Public events as a history tells them, in the past tense.

use super::{public_event, victors_first};
use tercio::rules::campaign::{
    ArmyRef, Capture, Downfall, PactTerms, PublicEvent, Relation, WarEnd,
};
use tercio::text::{capitalised, counted, listed, thousands};

const PAST_TENSES: [(&str, &str); 9] = [
    (" is besieged by ", " was besieged by "),
    (" are breached.", " were breached."),
    (" is lifted.", " was lifted."),
    (" falls to ", " fell to "),
    (" opens its gates to ", " opened its gates to "),
    (" surrenders to ", " surrendered to "),
    ("No army is left", "No army was left"),
    ("No enemy is left", "No enemy was left"),
    (" hold ", " held "),
];

fn army(army: &ArmyRef) -> String {
    army.1.replacen("Garrison of ", "the garrison of ", 1)
}

/// A battle, in words that follow from its losses. The victors come first in each pair.
fn fought(
    battle: &str,
    [these, those]: [String; 2],
    is_won: bool,
    losses: Option<[u32; 2]>,
) -> String {
    let Some([own, theirs]) = losses.filter(|losses| *losses != [0, 0]) else {
        let result = if is_won { "beat" } else { "drew with" };
        return format!("{these} {result} {those} in the {battle}.");
    };
    let [lost, felled] = [own, theirs].map(thousands);
    if !is_won {
        format!(
            "{these} and {those} fought the {battle} to a standstill, and lost {lost} and {felled} soldiers."
        )
    } else if own == 0 {
        format!(
            "without a loss, {these} swept {those} from the field in the {battle}, where {felled} soldiers fell."
        )
    } else if theirs / 3 >= own {
        format!(
            "in the {battle}, {these} overwhelmed {those}. The beaten side lost {felled} soldiers, and the victors only {lost}."
        )
    } else if own >= theirs {
        format!(
            "{these} won the {battle} against {those}, but paid for it with {lost} soldiers to the enemy's {felled}."
        )
    } else {
        format!(
            "{these} met {those} in the {battle}, and had the better of it, losing {lost} soldiers to the enemy's {felled}."
        )
    }
}

/// Why a war ended, where that was a part of its story.
pub fn war_end(reason: &WarEnd) -> String {
    match reason {
        WarEnd::ByTheGm => String::new(),
        _ => past(super::war_end(reason)),
    }
}

fn past(sentence: String) -> String {
    PAST_TENSES.iter().fold(sentence, |text, (present, past)| {
        text.replace(present, past)
    })
}

/// `siege_weeks` is how long the place that the event names had been besieged, if it had.
pub fn event(event: &PublicEvent, siege_weeks: Option<u32>) -> String {
    let after = siege_weeks
        .filter(|weeks| *weeks > 1)
        .map(|weeks| counted(weeks, "week", "weeks"));
    match event {
        PublicEvent::Battle {
            battle,
            sides,
            winner,
            losses,
            ..
        } => {
            let armies = victors_first(*winner, sides).map(|side| listed(side.iter().map(army)));
            let losses = losses.map(|losses| victors_first(*winner, &losses).map(|lost| *lost));
            capitalised(&fought(&battle.1, armies, winner.is_some(), losses))
        }
        PublicEvent::Monthly(text) => format!("It was said on the roads: “{text}”"),
        // The first release kept only the sentence.
        PublicEvent::Text(text) => past(text.clone()),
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
