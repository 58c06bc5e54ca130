//! The orders that an army could be given now, the likeliest first.

use itertools::Itertools;

use super::{Board, Contact, Goal, TurnOrder, Verb};
use tercio_ids::PieceId;

const FRIENDS: usize = 2;

impl Board<'_> {
    /// At most `room` orders, each of which passes [`Self::check`]: a comrade's march to join, what the
    /// army can do on the spot, then against the nearest enemies, then at the nearest places.
    pub fn menu(self, id: PieceId, room: usize) -> Vec<TurnOrder> {
        const ENEMIES: usize = 3;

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
            Verb::Hold,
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
            let shadow = TurnOrder {
                contact: Contact::Halt,
                ..TurnOrder::on(Verb::March, other)
            };
            let orders = verbs.iter().map(move |verb| TurnOrder::on(*verb, other));
            orders.chain((seen.in_sight && distance(seen.at) > 1).then_some(shadow))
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
        let all = self
            .invitations(id)
            .into_iter()
            .chain(on_the_spot.map(TurnOrder::here))
            .chain(against)
            .chain(merges)
            .chain(self.voyages(id))
            .chain(journeys);
        all.filter(|order| self.check(id, order).is_ok())
            .take(room)
            .collect()
    }

    /// The marches of comrades that an army could join: first of those who wait for it, then of the nearest.
    fn invitations(self, id: PieceId) -> Vec<TurnOrder> {
        let post = self.post(id);
        let marching = self.posts().filter_map(|(other, theirs)| {
            let order = theirs.order.as_ref()?;
            let is_open = other != id && theirs.faction == post.faction && !theirs.route.is_empty();
            let is_joined = post
                .order
                .as_ref()
                .is_some_and(|own| own.with == Some(other));
            let rank = (
                order.with != Some(id),
                self.distance(post.at, theirs.at),
                other,
            );
            (is_open && !is_joined && self.is_told_of(id, other)).then_some((rank, other, order))
        });
        let nearest = marching.k_smallest_by_key(FRIENDS, |(rank, ..)| *rank);
        nearest
            .filter_map(|(_, other, order)| self.accompanying(id, other, order))
            .collect()
    }

    /// An army's march, each time with one thing changed: what it does on contact, its company or its way.
    pub fn variations(self, id: PieceId) -> Vec<TurnOrder> {
        const STOPS: usize = 3;
        let post = self.post(id);
        let (Some(order), Some(goal)) = (&post.order, post.route.last()) else {
            return Vec::new();
        };
        let contact = match order.contact {
            Contact::Fight => Contact::Halt,
            Contact::Halt => Contact::Fight,
        };
        let friends = self.posts().filter(|(other, _)| {
            *other != id
                && order.with != Some(*other)
                && self.is_friend(id, *other)
                && self.is_told_of(id, *other)
        });
        let friends = friends
            .k_smallest_by_key(FRIENDS, |(other, theirs)| {
                (post.at.distance(theirs.at), *other)
            })
            .map(|(friend, _)| TurnOrder {
                with: Some(friend),
                ..order.clone()
            });
        let stops = self.places().map(|(hex, _)| hex).filter(|hex| {
            *hex != post.at && order.goal != Some(Goal::Hex(*hex)) && !post.route.contains(hex)
        });
        let detours = stops
            .k_smallest_by_key(STOPS, |hex| {
                (post.at.distance(*hex) + hex.distance(*goal), *hex)
            })
            .map(|stop| TurnOrder {
                via: vec![stop],
                ..order.clone()
            });
        let all = [TurnOrder {
            contact,
            ..order.clone()
        }]
        .into_iter()
        .chain(friends)
        .chain(detours);
        all.filter(|order| self.check(id, order).is_ok()).collect()
    }
}
