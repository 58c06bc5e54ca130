//! Who may write as whom, and to whom. An army that the writer does not know of is refused in the
//! same words as one that does not exist, and one that they remember is taken even if it is gone.

use std::fmt;

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Envelope;
use crate::{Refusal, Result, Station, View, refuse};
use tercio_ids::{FactionId, LetterId, PieceId};
use tercio_rules::campaign::{ArmyRef, FactionRef, NamedId, PostalAddress};
use tercio_text::{clip, fold, pick, same, suggestion};

const GM: &str = "GM";

fn means_the_gm(name: &str) -> bool {
    let name = fold(name);
    let name = name.strip_prefix("the ").unwrap_or(&name);
    [GM, "GMs", "DM", "game master", "gamemaster"]
        .iter()
        .any(|title| same(title, name))
}

/// One end of a letter, under the names of its time.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum Correspondent {
    Army(#[garde(dive)] ArmyRef, #[garde(dive)] FactionRef),
    Faction(#[garde(dive)] FactionRef),
    Gm,
}

/// How a control names a correspondent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Address {
    Army(PieceId),
    Faction(FactionId),
    Gm,
}

/// `Royal Army (The Crown)`
impl fmt::Display for Correspondent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Army(army, faction) => write!(out, "{army} ({faction})"),
            Self::Faction(faction) => faction.fmt(out),
            Self::Gm => out.write_str("the GM"),
        }
    }
}

impl Correspondent {
    pub fn address(&self) -> Address {
        match self {
            Self::Army(army, _) => Address::Army(army.0),
            Self::Faction(faction) => Address::Faction(faction.0),
            Self::Gm => Address::Gm,
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Army(army, _) => &army.1,
            Self::Faction(faction) => &faction.1,
            Self::Gm => GM,
        }
    }

    pub fn faction(&self) -> Option<FactionId> {
        self.postal_address().map(|(faction, _)| faction)
    }

    pub(super) fn postal_address(&self) -> Option<PostalAddress> {
        match self {
            Self::Army(army, faction) => Some((faction.0, Some(army.0))),
            Self::Faction(faction) => Some((faction.0, None)),
            Self::Gm => None,
        }
    }
}

/// The correspondent whom `typed` names, by its name alone or with its faction.
fn named(typed: &str, all: Vec<Correspondent>) -> Result<Option<Correspondent>> {
    // No army or faction can take the GMs' mail by taking their name.
    if means_the_gm(typed) {
        return Ok(all.into_iter().find(|one| *one == Correspondent::Gm));
    }
    let counts = all.iter().map(Correspondent::name).counts();
    let in_full = all.iter().map(Correspondent::to_string).collect_vec();
    // Two armies may share a name, and must then be told apart by their factions.
    let is_plain =
        |one: &&Correspondent| counts[one.name()] == 1 || !matches!(one, Correspondent::Army(..));
    let short = all.iter().filter(is_plain).map(|one| (one, one.name()));
    if let Some((exact, _)) = short.clone().find(|(_, name)| same(name, typed)) {
        return Ok(Some(exact.clone()));
    }
    let long = all.iter().zip(in_full.iter().map(String::as_str));
    Ok(pick(typed, long)?.cloned())
}

impl View<'_> {
    fn as_faction(self, faction: FactionId) -> Correspondent {
        Correspondent::Faction(self.war.board().faction_ref(faction))
    }

    fn as_army(self, id: PieceId, name: &str, faction: FactionId) -> Correspondent {
        Correspondent::Army(
            NamedId(id, name.to_owned()),
            self.war.board().faction_ref(faction),
        )
    }

    /// Those to whom the viewer can write: the GM, the factions, and the armies that the viewer
    /// sees, remembers or has had a letter from.
    pub fn correspondents(self) -> Vec<Correspondent> {
        let factions = self.factions().map(|(id, _)| self.as_faction(id));
        let seen = self.armies().filter_map(|army| {
            let post = self.war.campaign.posts.get(&army.id)?;
            Some(self.as_army(army.id, &army.name, post.faction))
        });
        let sighted = self
            .sightings()
            .map(|(id, seen)| self.as_army(id, &seen.name, seen.faction));
        let writers = self.letters().map(|known| known.from.clone());
        let all = [Correspondent::Gm]
            .into_iter()
            .chain(factions)
            .chain(sighted)
            .chain(seen)
            .chain(writers);
        all.unique_by(Correspondent::address).collect()
    }

    /// The correspondents to offer the viewer: all but the one who would sign the letter.
    pub fn address_book(self) -> Vec<Correspondent> {
        let own = self.signatures().into_iter().next();
        let others = self.correspondents().into_iter();
        others
            .filter(|one| own.as_ref().is_some_and(|own| own != one))
            .collect()
    }

    /// Those in whose name the viewer can write, the likeliest first.
    pub fn signatures(self) -> Vec<Correspondent> {
        let sign =
            |station: Station| self.as_army(station.army.id, &station.army.name, station.faction);
        let mut all = self.own_stations().map(sign).collect_vec();
        all.extend(self.faction.map(|own| self.as_faction(own)));
        if self.viewer.is_gm {
            all.push(Correspondent::Gm);
            all.extend(self.factions().map(|(id, _)| self.as_faction(id)));
            all.extend(self.stations().map(sign));
        }
        all.into_iter().unique_by(Correspondent::address).collect()
    }

    pub fn correspondent_named(self, typed: &str) -> Result<Address> {
        self.require_turns()?;
        let known = self.correspondents();
        let hint = suggestion(typed, known.iter().map(Correspondent::name));
        let found = named(typed, known)?.ok_or_else(|| {
            Refusal(format!(
                "You know of no army or faction called \"{}\".{hint} A letter to a faction always finds it.",
                clip(typed, 60)
            ))
        })?;
        Ok(found.address())
    }

    pub fn signature_named(self, typed: &str) -> Result<Address> {
        let found = named(typed, self.signatures())?.ok_or_else(|| {
            Refusal(format!(
                "You cannot write as \"{}\". The from option takes an army of your own, or your faction.",
                clip(typed, 60)
            ))
        })?;
        Ok(found.address())
    }

    fn correspondent(self, address: Address) -> Result<Correspondent> {
        let mut known = self.correspondents().into_iter();
        let found = known.find(|one| one.address() == address);
        found.ok_or_else(|| {
            Refusal("You have lost track of that army. Write to its faction with /letter.".into())
        })
    }

    /// Without `from`, the letter is signed by the viewer's first army.
    pub fn envelope(self, from: Option<Address>, to: Address) -> Result<Envelope> {
        self.require_turns()?;
        let mut signatures = self.signatures().into_iter();
        let Some(from) = signatures.find(|one| from.is_none_or(|from| one.address() == from))
        else {
            return refuse(
                "Letters are written by a war's players and GMs, for what they command. /campaign join gives you an army.",
            );
        };
        let is_another_faction = |(id, name)| Some(id) != from.faction() && same(name, from.name());
        if from != Correspondent::Gm
            && (means_the_gm(from.name()) || self.factions().any(is_another_faction))
        {
            return refuse(format!(
                "A letter signed \"{}\" would pass for another's. Change that name, or sign otherwise with the from option.",
                from.name()
            ));
        }
        self.seal_envelope(from, self.correspondent(to)?)
    }

    /// An answer is signed by whoever the letter was for, if the viewer still writes for them.
    pub fn envelope_for_reply(self, id: LetterId) -> Result<Envelope> {
        let known = self.letter(id)?;
        let mut signatures = self.signatures().into_iter().map(|one| one.address());
        self.envelope(
            signatures.find(|one| *one == known.to.address()),
            known.from.address(),
        )
    }

    pub fn envelope_for_word(self, to: Address) -> Result<Envelope> {
        self.viewer
            .require_gm("give the GM's word; a player writes with /letter")?;
        self.envelope(Some(Address::Gm), to)
    }
}
