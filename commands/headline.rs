//! The date of a week and the greatest of its events, for the report, the chronicle and the replay.

use super::narration;
use tercio::rules::WEEKS_PER_MONTH;
use tercio::rules::campaign::{Downfall, PublicEvent, Relation};
use tercio::rules::map::PlaceKind;
use tercio::text::{clip, listed};
use tercio::war::View;

const LONGEST: usize = 120;
/// A battle that costs so many soldiers is greater news than the fall of a town.
const GREAT_BATTLE: u32 = 2000;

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

/// The kinds of news, from the least to the greatest. A number is the soldiers lost in the battle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Newsworthiness {
    Stalemate,
    Crossing,
    Siege,
    Skirmish(u32),
    /// A battle that is yet to be decided.
    Clash,
    Town,
    /// A mine or a breach.
    SiegeWork,
    Battle(u32),
    Pact,
    ArmyLost(u32),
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
        let mut last_battle = None;
        let all = events.into_iter().filter_map(|event| {
            if let PublicEvent::Battle { .. } = event {
                last_battle = Some(event);
            }
            let (weight, words) = headline(view, event, last_battle)?;
            let words = clip(words.trim_end_matches('.'), LONGEST);
            Some(Self { weight, words })
        });
        all.max_by_key(|headline| headline.weight)
    }
}

/// The soldiers lost in a battle, and ` at Breda` or ` near Breda` where it was fought by a place.
fn toll_and_scene(view: View, battle: Option<&PublicEvent>) -> (u32, String) {
    let Some(PublicEvent::Battle { losses, at, .. }) = battle else {
        return Default::default();
    };
    let named = |word: &str, hex| Some(format!(" {word} {}", view.board().place(hex)?.name));
    let scene = at.and_then(|at| {
        let mut around = at.neighbours().filter(|_| view.map().is_some());
        named("at", at).or_else(|| around.find_map(|hex| named("near", hex)))
    });
    let toll = losses.map_or(0, |[attackers, defenders]| {
        attackers.saturating_add(defenders)
    });
    (toll, scene.unwrap_or_default())
}

/// `last_battle` is the event itself, or the battle before it, which is where an army is destroyed.
fn headline(
    view: View,
    event: &PublicEvent,
    last_battle: Option<&PublicEvent>,
) -> Option<(Newsworthiness, String)> {
    use Newsworthiness::*;
    let plain = |weight| (weight, narration::public_event(event));
    Some(match event {
        PublicEvent::Battle { sides, winner, .. } => {
            let (toll, scene) = toll_and_scene(view, last_battle);
            let words = match winner.and_then(|side| sides[side.index()].first()) {
                Some(victor) => format!("Victory for {victor}{scene}"),
                None => format!("A battle without a victor{scene}"),
            };
            (
                if toll < GREAT_BATTLE {
                    Skirmish(toll)
                } else {
                    Battle(toll)
                },
                words,
            )
        }
        PublicEvent::Fell(army, Downfall::Destroyed) => {
            let (toll, scene) = toll_and_scene(view, last_battle);
            (ArmyLost(toll), format!("{army} destroyed{scene}"))
        }
        PublicEvent::Fell(..) => plain(ArmyLost(0)),
        PublicEvent::Captured(place, ..) => {
            plain(match view.board().place(place.0).map(|place| place.kind) {
                Some(PlaceKind::Major) => Capital,
                Some(PlaceKind::Fort | PlaceKind::Minor) => Town,
                _ => Crossing,
            })
        }
        PublicEvent::Pact(terms) => {
            let kind = match terms.stance {
                Relation::War => "War",
                Relation::Truce(_) => "A truce",
                Relation::Alliance => "An alliance",
            };
            (Pact, format!("{kind} between {}", listed(&terms.between)))
        }
        PublicEvent::Besieged(place, _) => (Siege, format!("An army at the gates of {place}")),
        PublicEvent::SiegeLifted(_) | PublicEvent::Defiant(_) => plain(Siege),
        PublicEvent::Breached(_) | PublicEvent::Mined(_) | PublicEvent::Countermined(_) => {
            plain(SiegeWork)
        }
        // The first release kept only the sentence.
        PublicEvent::Text(text) if text.contains(" beat ") => {
            (Battle(0), format!("The {}", text.split(": ").next()?))
        }
        PublicEvent::Text(text) if text.contains(" falls to ") => plain(Town),
        PublicEvent::Text(text) if text.contains(" is besieged by ") => plain(Siege),
        _ => return None,
    })
}
