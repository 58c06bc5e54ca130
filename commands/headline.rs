//! The date of a week and the greatest of its events, for the report, the chronicle and the replay.

use super::narration;
use crate::rules::WEEKS_PER_MONTH;
use crate::rules::campaign::{PublicEvent, Relation};
use crate::rules::map::PlaceKind;
use crate::text::{clip, listed};
use crate::war::View;

const LONGEST: usize = 120;

/// `8 September 1631`, or in a war without a start date, `Week 2 of month 1`
pub fn date(view: View, turn: u32) -> String {
    let past = turn.saturating_sub(1);
    match view.date(turn) {
        Some(date) => date.to_string(),
        None => format!(
            "Week {} of month {}",
            past % WEEKS_PER_MONTH + 1,
            past / WEEKS_PER_MONTH + 1
        ),
    }
}

/// The kinds of news, from the least to the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Newsworthiness {
    Crossing,
    SiegeWork,
    Village,
    Siege,
    /// A battle that is yet to be decided.
    Clash,
    Fort,
    Pact,
    /// With the soldiers lost in it.
    Battle(u32),
    Capital,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Headline {
    pub weight: Newsworthiness,
    /// Plain text, without a full stop.
    pub words: String,
}

impl Headline {
    /// Of events that weigh the same, the last makes the headline.
    pub fn of<'a>(view: View, events: impl IntoIterator<Item = &'a PublicEvent>) -> Option<Self> {
        let all = events.into_iter().filter_map(|event| {
            let words = clip(words(event).trim_end_matches('.'), LONGEST);
            Some(Self {
                weight: weight(view, event)?,
                words,
            })
        });
        all.max_by_key(|headline| headline.weight)
    }
}

fn weight(view: View, event: &PublicEvent) -> Option<Newsworthiness> {
    use Newsworthiness::*;
    Some(match event {
        PublicEvent::Battle { losses, .. } => {
            Battle(losses.map_or(0, |[own, theirs]| own.saturating_add(theirs)))
        }
        PublicEvent::Fell(..) => Battle(0),
        PublicEvent::Captured(place, ..) => {
            match view.board().place(place.0).map(|place| place.kind) {
                Some(PlaceKind::Major) => Capital,
                Some(PlaceKind::Fort) => Fort,
                Some(PlaceKind::Minor) => Village,
                _ => Crossing,
            }
        }
        PublicEvent::Pact(_) => Pact,
        PublicEvent::Besieged(..)
        | PublicEvent::SiegeLifted(_)
        | PublicEvent::Breached(_)
        | PublicEvent::Mined(_)
        | PublicEvent::Countermined(_) => Siege,
        PublicEvent::Defiant(_) => SiegeWork,
        // The first release kept only the sentence.
        PublicEvent::Text(text) if text.contains(" beat ") => Battle(0),
        PublicEvent::Text(text) if text.contains(" falls to ") => Village,
        PublicEvent::Text(text) if text.contains(" is besieged by ") => Siege,
        _ => return None,
    })
}

fn words(event: &PublicEvent) -> String {
    match event {
        PublicEvent::Battle {
            battle,
            winner: None,
            ..
        } => format!("No victor in the {battle}"),
        PublicEvent::Battle {
            battle,
            sides,
            winner: Some(side),
            ..
        } => {
            let victors = match &sides[side.index()][..] {
                [first, _, _, ..] => format!("{first} and its allies"),
                few => listed(few),
            };
            format!("Victory for {victors} in the {battle}")
        }
        PublicEvent::Pact(terms) => {
            let kind = match terms.stance {
                Relation::War => "War",
                Relation::Truce(_) => "A truce",
                Relation::Alliance => "An alliance",
            };
            format!("{kind} between {}", listed(&terms.between))
        }
        _ => narration::public_event(event),
    }
}
