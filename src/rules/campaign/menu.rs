//! The orders that an army could be given now, the likeliest first.

use itertools::Itertools;

use super::{Board, TurnOrder, Verb};
use crate::ids::PieceId;

impl Board<'_> {
    /// At most `room` orders, each of which passes [`Self::check`]: what the army can do on the spot, then
    /// against the nearest enemies, then at the nearest places.
    pub fn menu(self, id: PieceId, room: usize) -> Vec<TurnOrder> {
        const ENEMIES: usize = 3;
        const FRIENDS: usize = 2;
        let post = self.post(id);
        let distance = |hex| self.distance(post.at, hex);
        let on_the_spot = [
            Verb::Besiege,
            Verb::Assault,
            Verb::Sap,
            Verb::Parley,
            Verb::Sally,
            Verb::Forage,
            Verb::Rest,
            Verb::Fortify,
            Verb::Ambush,
            Verb::Loot,
        ];
        let enemies = self.known_enemies(post.faction);
        let enemies = enemies.filter(|(other, _)| self.is_told_of(id, *other));
        let enemies = enemies.k_smallest_by_key(ENEMIES, |(other, seen)| {
            (!seen.in_sight, distance(seen.at), *other)
        });
        let against = enemies.flat_map(|(other, seen)| {
            let verbs: &[Verb] = if distance(seen.at) <= self.sight_range(self.army(id)) {
                &[Verb::March, Verb::Harass, Verb::Parley]
            } else {
                &[Verb::March]
            };
            verbs.iter().map(move |verb| TurnOrder::on(*verb, other))
        });
        let friends = self.posts().filter(|(other, theirs)| {
            *other != id
                && theirs.faction == post.faction
                && self.army(*other).player == self.army(id).player
        });
        let merges = friends
            .k_smallest_by_key(FRIENDS, |(other, theirs)| (distance(theirs.at), *other))
            .map(|(other, _)| TurnOrder::on(Verb::Merge, other));
        let objective = post
            .mission
            .as_ref()
            .and_then(|mission| self.locate(post.faction, mission.goal?));
        let places = self
            .places()
            .map(|(hex, _)| hex)
            .filter(|hex| *hex != post.at)
            .k_smallest_by_key(room, |hex| (distance(*hex), *hex));
        let journeys = objective.into_iter().chain(places).unique().map(|hex| {
            let siege = TurnOrder::at(Verb::Besiege, hex);
            if hex != post.at && self.check(id, &siege).is_ok() {
                siege
            } else {
                TurnOrder::at(Verb::March, hex)
            }
        });
        let all = on_the_spot
            .map(TurnOrder::here)
            .into_iter()
            .chain(against)
            .chain(merges)
            .chain(journeys);
        all.filter(|order| self.check(id, order).is_ok())
            .take(room)
            .collect()
    }
}
