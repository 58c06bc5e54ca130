//! Who may read a letter, and what each of them learns of its journey.

use super::{Correspondent, Interception, Letter};
use crate::{Refusal, Result, View, Viewer};
use tercio_ids::{FactionId, LetterId, PictureId};

/// A letter as one viewer knows it.
#[derive(Clone, Copy)]
pub struct KnownLetter<'a> {
    pub id: LetterId,
    pub from: &'a Correspondent,
    pub to: &'a Correspondent,
    pub words: &'a str,
    pub picture: Option<PictureId>,
    pub part: LetterPart,
    /// The turn in which the viewer came to know it. A reader is not told when it was written, as
    /// that would tell how far away its writer is.
    pub week: u32,
    /// For its writer and the GMs, the turn in which its courier will have arrived.
    pub due: Option<u32>,
    /// For the GMs alone.
    pub interceptions: &'a [Interception],
}

/// The viewer's part in a letter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LetterPart {
    Received,
    Sent,
    Intercepted,
    /// A GM reads all letters.
    Overseen,
}

impl<'a> View<'a> {
    fn part_in(self, letter: &Letter) -> Option<(LetterPart, u32)> {
        let is_own = |faction: Option<FactionId>| faction.is_some() && faction == self.faction;
        let is_viewer = |user: Option<_>| user.is_some() && user == self.viewer.user;
        let commands = match &letter.to {
            Correspondent::Army(army, faction) => {
                is_own(Some(faction.0))
                    && self
                        .war
                        .armies
                        .get(&army.0)
                        .is_some_and(|army| is_viewer(army.player))
            }
            Correspondent::Faction(_) | Correspondent::Gm => false,
        };
        let received = letter.delivery.filter(|delivery| {
            commands
                || is_viewer(delivery.player)
                || (delivery.to_faction && is_own(letter.to.faction()))
                || (delivery.to_gms && self.viewer.is_gm && letter.from != Correspondent::Gm)
        });
        let is_signed_for_all =
            matches!(&letter.from, Correspondent::Faction(from) if is_own(Some(from.0)));
        let intercepted = letter
            .interceptions
            .iter()
            .find(|read| is_own(Some(read.by.0)));
        if is_viewer(letter.author) {
            Some((LetterPart::Sent, letter.week))
        } else if let Some(delivery) = received {
            Some((LetterPart::Received, delivery.week))
        } else if is_signed_for_all {
            Some((LetterPart::Sent, letter.week))
        } else if let Some(read) = intercepted {
            Some((LetterPart::Intercepted, read.week))
        } else {
            self.viewer
                .is_gm
                .then_some((LetterPart::Overseen, letter.week))
        }
    }

    fn known_letter(self, id: LetterId, letter: &'a Letter) -> Option<KnownLetter<'a>> {
        let (part, week) = self.part_in(letter)?;
        let courier = letter
            .courier
            .as_ref()
            .filter(|_| part != LetterPart::Intercepted);
        let hexes = self.rules().campaign.couriers.hexes;
        Some(KnownLetter {
            id,
            from: &letter.from,
            to: &letter.to,
            words: &letter.words,
            picture: letter.picture,
            part,
            week,
            due: courier.map(|courier| self.turn() + courier.weeks(hexes)),
            interceptions: if self.viewer.is_gm {
                &letter.interceptions
            } else {
                &[]
            },
        })
    }

    /// The letters that the viewer may read, the last written first.
    pub fn letters(self) -> impl Iterator<Item = KnownLetter<'a>> {
        let all = self.war.letters.iter().rev();
        all.filter_map(move |(id, letter)| self.known_letter(*id, letter))
    }

    pub fn letter(self, id: LetterId) -> Result<KnownLetter<'a>> {
        let letter = self.war.letters.get(&id);
        let known = letter.and_then(|letter| self.known_letter(id, letter));
        known.ok_or_else(|| Refusal("That letter is not among yours. /letter lists them.".into()))
    }

    /// A letter that has just reached a faction, as all of that faction may know it.
    pub fn faction_letter(self, faction: FactionId, id: LetterId) -> Result<KnownLetter<'a>> {
        let viewer = Viewer {
            user: None,
            is_gm: false,
            ..self.viewer
        };
        Self {
            faction: Some(faction),
            viewer,
            ..self
        }
        .letter(id)
    }

    /// Those that have reached the viewer since they last looked, and last week in any case, but
    /// for those that they have answered.
    pub fn new_letters(self) -> impl Iterator<Item = KnownLetter<'a>> {
        let since = self.last_look();
        let mut written: Vec<KnownLetter> = Vec::new();
        self.letters().filter(move |known| {
            let is_answer = |own: &KnownLetter| {
                own.to.address() == known.from.address() && own.week >= known.week
            };
            match known.part {
                LetterPart::Sent => {
                    written.push(*known);
                    false
                }
                LetterPart::Received => known.week >= since && !written.iter().any(is_answer),
                LetterPart::Intercepted => known.week >= since,
                LetterPart::Overseen => false,
            }
        })
    }
}
