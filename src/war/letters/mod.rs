//! Letters between armies, factions and the GMs, and the GM's word.

mod addresses;
mod delivery;
mod reading;

use garde::Validate;
use serde::{Deserialize, Serialize};

pub use addresses::{Address, Correspondent};
pub use reading::{KnownLetter, LetterPart};

use super::refusal::passage;
use super::{PieceKind, Result, Secret, Step, View, refuse};
use tercio_ids::{LetterId, PictureId, UserId};
use tercio_rules::campaign::{Courier, FactionRef};
use tercio_rules::is_default;
use tercio_rules::ranges::{COUNT, MAX_LIST, MAX_SENTENCE, items, range, text};

/// In characters.
pub const MAX_LETTER: usize = 2000;
/// By one player. A GM has no limit.
pub const LETTERS_A_TURN: usize = 20;
/// A war keeps its newest letters.
pub const LETTERS_KEPT: usize = 1000;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Letter {
    /// The turn in which it was written.
    #[garde(custom(range(COUNT)))]
    pub week: u32,
    #[garde(dive)]
    pub author: Option<UserId>,
    #[garde(dive)]
    pub from: Correspondent,
    #[garde(dive)]
    pub to: Correspondent,
    #[garde(custom(text(MAX_SENTENCE)))]
    pub words: String,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(skip)]
    pub picture: Option<PictureId>,
    /// `None` once it has arrived.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(dive)]
    pub courier: Option<Courier>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(dive)]
    pub delivery: Option<Delivery>,
    /// The enemies that have read it on its way, each with the turn.
    #[serde(default, skip_serializing_if = "is_default")]
    #[garde(dive, custom(items(0..=MAX_LIST)))]
    pub interceptions: Vec<Interception>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Delivery {
    #[garde(custom(range(COUNT)))]
    pub week: u32,
    /// Who commanded the army then.
    #[garde(dive)]
    pub player: Option<UserId>,
    /// It was for the whole faction, or for an army that the faction no longer had.
    #[garde(skip)]
    pub to_faction: bool,
    /// No player was there to take it, so it is the GMs' to answer.
    #[garde(skip)]
    pub to_gms: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Interception {
    #[garde(dive)]
    pub by: FactionRef,
    #[garde(custom(range(COUNT)))]
    pub week: u32,
}

/// A letter that has yet to be given its words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Envelope {
    pub from: Correspondent,
    pub to: Correspondent,
}

impl View<'_> {
    /// `None` for a GM, who may write any number.
    pub fn letters_left(self) -> Option<usize> {
        let is_counted =
            |letter: &&Letter| letter.week == self.turn() && letter.author == self.viewer.user;
        let written = self.war.letters.values().filter(is_counted).count();
        (!self.viewer.is_gm).then(|| LETTERS_A_TURN.saturating_sub(written))
    }

    fn seal_envelope(self, from: Correspondent, to: Correspondent) -> Result<Envelope> {
        if self.letters_left() == Some(0) {
            return refuse(format!(
                "You have written {LETTERS_A_TURN} letters this turn, which is the most. You can write again next turn."
            ));
        }
        if from == to && !matches!(to, Correspondent::Faction(_)) {
            return refuse(format!(
                "That letter would go from {from} to {to}. Name another."
            ));
        }
        Ok(Envelope { from, to })
    }
}

impl Step<'_> {
    /// Sends a letter. A letter from or to the GM needs no courier.
    pub fn send_letter(&mut self, envelope: Envelope, words: &str) -> Result<LetterId> {
        let words = passage("letter", words, MAX_LETTER)?;
        if let Correspondent::Army(army, _) = &envelope.from {
            self.command(army.0, &[PieceKind::Army])?;
        }
        Ok(self.post_letter(envelope, self.actor.user, words, None))
    }

    /// The GM's word to an army or a faction. The chronicle tells it once the war is over.
    pub fn tell(
        &mut self,
        to: Address,
        words: &str,
        picture: Option<PictureId>,
    ) -> Result<LetterId> {
        let envelope = self.view().envelope_for_word(to)?;
        let words = passage("text", words, MAX_LETTER)?;
        self.record_secret(Secret::Word {
            to: envelope.to.clone(),
            words: words.clone(),
        });
        // The GM's word is part of the war's story, and no letter of that user's.
        Ok(self.post_letter(envelope, None, words, picture))
    }

    fn post_letter(
        &mut self,
        Envelope { from, to }: Envelope,
        author: Option<UserId>,
        words: String,
        picture: Option<PictureId>,
    ) -> LetterId {
        let ends = from.postal_address().zip(to.postal_address());
        let courier = ends
            .filter(|_| self.war.settings.couriers)
            .map(|(from, (faction, army))| {
                // A writer on probation does not share what their faction knows of that army.
                let is_trusted = self.actor.is_gm || self.view().faction == Some(from.0);
                self.war
                    .board()
                    .courier(from, (faction, army.filter(|_| is_trusted)))
            });
        let (id, is_instant) = (LetterId(self.war.new_id()), courier.is_none());
        let letter = Letter {
            week: self.war.campaign.turn(),
            author,
            from,
            to,
            words,
            picture,
            courier,
            delivery: None,
            interceptions: Vec::new(),
        };
        self.war.letters.insert(id, letter);
        self.war.letters.keep_last(LETTERS_KEPT);
        self.revealed = true;
        if is_instant {
            self.deliver(id);
        }
        id
    }
}
