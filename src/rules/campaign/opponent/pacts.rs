//! Whether a faction without players takes the pact that it is offered.

use crate::campaign::{Board, BoardEditor, FactionEvent, Pact, Relation, Victory};
use tercio_ids::FactionId;

impl Board<'_> {
    /// The second faction's answer, from who holds the places and from the armies that it has seen.
    pub fn accepts(self, offer: Pact) -> bool {
        let [from, own] = offer.between;
        let factions = self.campaign.factions.keys().copied();
        let others =
            factions.filter(|other| *other != from && self.campaign.are_hostile(own, *other));
        let greatest_other = others
            .map(|other| self.places_held(other))
            .max()
            .unwrap_or(0);
        let [theirs, held] = offer.between.map(|faction| self.places_held(faction));
        match offer.stance {
            Relation::War => false,
            Relation::Alliance => greatest_other > held && greatest_other >= theirs,
            Relation::Truce(until) => {
                let weeks = (until + 1).saturating_sub(self.turn());
                let is_race = matches!(self.campaign.course.victory, Victory::MostPlaces(_));
                let would_keep_their_lead = is_race && theirs > held.max(greatest_other);
                weeks <= self.rules.campaign.opponent.longest_truce
                    && !would_keep_their_lead
                    && !self.is_besieging(own, from)
                    && (greatest_other > theirs || self.is_outnumbered(own, from))
            }
        }
    }

    fn is_besieging(self, faction: FactionId, holder: FactionId) -> bool {
        self.places().any(|(_, place)| {
            place.holder == Some(holder)
                && place
                    .siege
                    .as_ref()
                    .is_some_and(|siege| siege.faction == faction)
        })
    }

    fn is_outnumbered(self, faction: FactionId, by: FactionId) -> bool {
        let own = self.posts().filter(|(_, post)| post.faction == faction);
        let seen = self
            .sightings(faction)
            .filter(|(_, seen)| seen.faction == by);
        seen.map(|(_, seen)| seen.health).sum::<u32>()
            > own.map(|(id, _)| self.army(id).health).sum()
    }
}

impl BoardEditor<'_> {
    pub fn decline(&mut self, offer: Pact) {
        let course = self.campaign.course.edit();
        course.offers.retain(|other| *other != offer);
        course.motions.retain(|motion| motion.pact != offer);
        let [from, to] = offer.between;
        self.tell_faction(
            from,
            FactionEvent::OfferDeclined(self.board().faction_ref(to)),
        );
    }
}
