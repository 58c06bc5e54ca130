//! The parts of the board that a card may read. Only a [`View`] makes these, and they hold or
//! answer nothing that its viewer may not know.

use std::collections::BTreeMap;
use std::ops::Deref;

use crate::View;
use tercio_ids::{FactionId, PieceId};
use tercio_rules::campaign::{
    Board, Holding, Itinerary, Location, Opponent, OrderSummary, Pact, PactTerms, Post, TurnDate,
    TurnOrder, Victory,
};
use tercio_rules::map::{Hex, PlaceKind};

/// What everyone knows of the board. It answers nothing about an army.
#[derive(Clone, Copy)]
pub struct PublicBoard<'a>(pub(super) Board<'a>);

impl<'a> PublicBoard<'a> {
    pub fn distance(self, from: Hex, to: Hex) -> u32 {
        self.0.distance(from, to)
    }

    pub fn faction_name(self, faction: FactionId) -> &'a str {
        self.0.faction_name(faction)
    }

    pub fn places_held(self, faction: FactionId) -> usize {
        self.0.places_held(faction)
    }

    pub fn are_friends(self, a: FactionId, b: FactionId) -> bool {
        self.0.campaign.are_friends(a, b)
    }

    pub fn pact_terms(self, pact: &Pact) -> PactTerms {
        self.0.pact_terms(pact)
    }

    pub fn victory(self) -> &'a Victory {
        &self.0.campaign.course.victory
    }

    pub fn location(self, hex: Hex) -> Location {
        self.0.location(hex)
    }

    pub fn place(self, hex: Hex) -> Option<KnownPlace<'a>> {
        Some(self.known(hex, self.0.place(hex)?))
    }

    pub fn places(self) -> impl Iterator<Item = KnownPlace<'a>> + Clone {
        self.0
            .places()
            .map(move |(hex, place)| self.known(hex, place))
    }

    fn known(self, hex: Hex, place: &'a Holding) -> KnownPlace<'a> {
        KnownPlace {
            hex,
            name: &place.name,
            kind: place.kind,
            holder: place.holder,
            is_walled: self.0.is_walled(place),
            siege: place
                .siege
                .as_ref()
                .map(|siege| (siege.faction, siege.since)),
        }
    }
}

/// What everyone knows of a place.
#[derive(Clone, Copy)]
pub struct KnownPlace<'a> {
    pub hex: Hex,
    pub name: &'a str,
    pub kind: PlaceKind,
    pub holder: Option<FactionId>,
    pub is_walled: bool,
    /// The besiegers, and the turn in which they came.
    pub siege: Option<(FactionId, u32)>,
}

/// What is known of a place in sight.
pub struct Defences {
    pub walls: u32,
    /// In weeks.
    pub stores: u32,
    pub garrison: Garrison,
    pub parley: Option<ParleyTerms>,
}

pub enum Garrison {
    None,
    InBattle,
    Own {
        health: u32,
        max_health: u32,
        morale: u32,
    },
    /// Its size, as it looks from outside.
    Seen(String),
}

/// What it takes to talk a besieged settlement's gates open.
pub struct ParleyTerms {
    pub target: u32,
    pub banes: u32,
    pub from_turn: u32,
}

impl View<'_> {
    /// `None` in a war without a start date.
    pub fn date(self, turn: u32) -> Option<TurnDate> {
        self.war.board().date(turn)
    }

    pub fn opponent(self) -> Opponent {
        self.course().opponent
    }

    /// What each army whose orders the viewer may read will try this week.
    pub fn intents(self) -> BTreeMap<PieceId, TurnOrder> {
        let unsealed = self.stations().filter(|station| station.post.is_some());
        self.war
            .board()
            .intents_of(unsealed.map(|station| station.army.id))
    }

    /// `None` for a place that is out of the viewer's sight.
    pub fn defences(self, hex: Hex) -> Option<Defences> {
        let board = self.war.board();
        let place = board
            .place(hex)
            .filter(|_| self.sight().is_none_or(|sight| sight.contains(hex)))?;
        let is_inside =
            self.sees_everything() || self.faction.is_some_and(|own| board.is_home(own, place));
        let garrison = match &place.garrison {
            None if self.battlefields().any(|field| field == hex) => Garrison::InBattle,
            None => Garrison::None,
            Some(army) if is_inside => Garrison::Own {
                health: army.health,
                max_health: army.max_health,
                morale: army.morale(self.rules()),
            },
            Some(army) => Garrison::Seen(board.rough_size(army.health)),
        };
        let siege = place.siege.as_ref().filter(|_| place.kind.is_settlement());
        let parley = siege.map(|siege| ParleyTerms {
            target: board.parley_target(place),
            banes: siege.failed_parleys,
            from_turn: siege.next_parley.max(self.turn()),
        });
        Some(Defences {
            walls: place.walls,
            stores: place.stores,
            garrison,
            parley,
        })
    }

    /// Whether the viewer's faction has sealed a sally for the garrison there.
    pub fn knows_of_sally(self, hex: Hex) -> bool {
        self.war
            .board()
            .place(hex)
            .is_some_and(|place| place.will_sally() && self.commands_garrison(place))
    }

    pub(super) fn commands_garrison(self, place: &Holding) -> bool {
        self.viewer.is_gm || (self.faction.is_some() && self.faction == place.holder)
    }
}

/// The post of an army whose orders the viewer may read, and what the rules make of its orders.
#[derive(Clone, Copy)]
pub struct UnsealedPost<'a> {
    pub(super) board: Board<'a>,
    pub(super) army: PieceId,
}

impl Deref for UnsealedPost<'_> {
    type Target = Post;

    fn deref(&self) -> &Post {
        self.board.post(self.army)
    }
}

impl<'a> UnsealedPost<'a> {
    pub fn order(self) -> Option<&'a TurnOrder> {
        self.board.post(self.army).order.as_ref()
    }

    pub fn summary(self, order: &TurnOrder) -> OrderSummary {
        self.board.order_summary(self.army, order)
    }

    /// What the army will try this week, with an order or without.
    pub fn intent(self) -> TurnOrder {
        self.board.intent(self.army)
    }

    pub fn menu(self, room: usize) -> Vec<TurnOrder> {
        self.board.menu(self.army, room)
    }

    pub fn variations(self) -> Vec<TurnOrder> {
        self.board.variations(self.army)
    }

    pub fn can_take(self, order: &TurnOrder) -> bool {
        self.board.check(self.army, order).is_ok()
    }

    /// `None` where there is no way.
    pub fn itinerary(self, order: &TurnOrder) -> Option<Itinerary> {
        self.board.itinerary(self.army, order).ok()
    }

    /// The first port at which `route` has the army take ship, and the fare for all its voyages.
    pub fn passage(self, route: &[Hex]) -> Option<(Hex, u32)> {
        let ports: Vec<Hex> = self.board.ports_on(self.army, route).collect();
        let fares = self
            .board
            .fare(self.army)
            .saturating_mul(ports.len() as u32);
        Some((*ports.first()?, fares))
    }

    pub fn is_afloat(self) -> bool {
        self.board.is_afloat(self.army)
    }

    pub fn has_walls_for(self, order: &TurnOrder) -> bool {
        self.board.has_walls_for(&self, order)
    }

    pub fn siege_dice(self) -> u32 {
        self.board.siege_dice(self.army)
    }

    pub fn march_points(self) -> u32 {
        self.board.march_points(self.army)
    }

    pub fn first_hungry_turn(self, order: &TurnOrder, itinerary: &Itinerary) -> Option<u32> {
        self.board
            .first_hungry_turn(self.army, order.verb, itinerary)
    }

    pub fn weeks_of_pay(self) -> Option<u32> {
        self.board.weeks_of_pay(self.army)
    }

    pub fn is_quartered(self) -> bool {
        self.board.is_quartered(&self)
    }

    pub fn is_besieged(self) -> bool {
        self.board.is_besieged(&self)
    }

    pub fn is_sheltered(self) -> bool {
        self.board.is_sheltered(&self)
    }
}
