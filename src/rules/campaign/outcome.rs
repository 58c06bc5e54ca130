//! What the board makes of a finished battle.

use std::cmp::Reverse;

use itertools::Itertools;

use super::objective::Deed;
use super::{Change, Clash, ClashKind, Order, THE_FIELD, Theatre, Topic};
use crate::rules::Id;
use crate::rules::army::{Army, Commander, Verdict};
use crate::rules::field::{Consequences, Event, FieldBattle, Outcome, Part, Side};
use crate::rules::map::Hex;
use crate::text::{counted, listed};

impl Clash {
    /// The side that has to leave the hex. Those who came from behind walls or siege lines return to them.
    fn gives_ground(&self, outcome: Outcome) -> Option<Side> {
        match (self.kind, outcome.winner()) {
            (ClashKind::Meeting, None) => Some(Side::Attacker),
            (ClashKind::Sally | ClashKind::Breakout, Some(Side::Defender)) | (_, None) => None,
            (_, Some(winner)) => Some(winner.enemy()),
        }
    }
}

impl Theatre<'_> {
    /// Carries a finished battle over to the board. `events` are those of its last step.
    pub fn conclude(&mut self, clash: &Clash, name: &str, field: &FieldBattle, events: &[Event]) {
        let outcome = field.outcome.unwrap_or(Outcome::Draw);
        self.announce(Topic::Battle, self.verdict(name, field, outcome));
        self.return_garrison(clash, outcome);
        for event in events {
            if let Event::Aftermath { part, consequences } = event {
                self.take_stock(field, &field.parts[*part], name, consequences);
            }
        }
        let posted = field
            .parts
            .iter()
            .filter_map(|part| Some((part, self.campaign.posts.get(&part.army)?.at)))
            .collect_vec();
        for (part, at) in &posted {
            // A battle that a GM opened between distant armies moves neither.
            let is_in_the_way = clash.garrison.is_some()
                || posted
                    .iter()
                    .any(|(other, there)| other.side != part.side && there == at);
            if self.armies[part.army].is_destroyed() {
                self.fall_in_public(part.army, "was destroyed");
            } else if clash.gives_ground(outcome) == Some(part.side) && is_in_the_way {
                self.fall_back(part.army);
            }
        }
        let board = self.board();
        self.occupy(
            board
                .armies_at(clash.at)
                .filter(|id| board.is_unopposed(*id))
                .collect_vec(),
        );
        self.lift_sieges();
    }

    /// Tells an army how its battle went. An order against an enemy in it has been carried out.
    fn take_stock(&mut self, field: &FieldBattle, part: &Part, name: &str, result: &Consequences) {
        let Some(post) = self.campaign.posts.get_mut(&part.army) else {
            return;
        };
        if post
            .order
            .as_ref()
            .and_then(Order::army)
            .is_some_and(|enemy| field.position(enemy).is_some())
        {
            post.drop_order();
        }
        let verb = match result.verdict {
            Verdict::Won => "Won",
            Verdict::Drew => "Fought",
            Verdict::Lost => "Lost",
        };
        let health = i64::from(result.healed) - i64::from(result.health_lost);
        self.record(
            part.army,
            format!("{verb} the {name}"),
            Change {
                health,
                morale: result.morale.into(),
                supplies: result.supplies.into(),
                gold: 0,
            },
        );
        if result.verdict == Verdict::Won {
            self.achieve(part.army, Deed::Conquest);
        }
    }

    fn verdict(&self, name: &str, field: &FieldBattle, outcome: Outcome) -> String {
        let names = |side| {
            listed(
                field
                    .parts
                    .iter()
                    .filter(|part| part.side == side)
                    .map(|part| &self.armies[part.army].name),
            )
        };
        let rounds = counted(field.rounds, "round", "rounds");
        match outcome.winner() {
            Some(winner) => format!(
                "{name}: {} beat {} in {rounds}.",
                names(winner),
                names(winner.enemy())
            ),
            None => format!(
                "{name}: {} and {} drew after {rounds}.",
                names(Side::Attacker),
                names(Side::Defender)
            ),
        }
    }

    fn return_garrison(&mut self, clash: &Clash, outcome: Outcome) {
        let garrison = clash.garrison.and_then(|id| self.armies.remove(&id));
        let (Some(garrison), Some(place)) = (garrison, self.campaign.places.get_mut(&clash.at))
        else {
            return;
        };
        let is_lost = garrison.is_destroyed()
            || (clash.kind == ClashKind::Assault && outcome.winner() == Some(Side::Attacker));
        // It keeps no record, Renown or plunder, and so stays plain and small.
        place.garrison = Some(Army {
            id: 0,
            supplies: 0,
            commander: Commander::default(),
            ..garrison
        });
        if is_lost {
            self.lose_garrison(clash.at);
        }
    }

    /// One hex, away from all enemies: the way it came, or else toward its own side. It surrenders if there is none.
    pub(super) fn fall_back(&mut self, id: Id) {
        let (board, post) = (self.board(), self.board().post(id));
        let is_free = |hex: &Hex| {
            board.armies_at(*hex).all(|other| {
                !self
                    .campaign
                    .are_hostile(post.faction, board.post(other).faction)
            })
        };
        let homes = board
            .places()
            .filter(|(hex, place)| *hex != post.at && board.is_home(post.faction, place))
            .map(|(hex, _)| hex)
            .collect_vec();
        let appeal = |hex: &Hex| {
            (
                post.came_from == Some(*hex),
                Reverse(homes.iter().map(|home| home.distance(*hex)).min()),
            )
        };
        let retreat = match self.map {
            Some(map) => map.exits(post.at).filter(is_free).max_by_key(appeal),
            None => Some(THE_FIELD),
        };
        let Some(hex) = retreat else {
            return self.fall_in_public(id, "is surrounded, and surrenders");
        };
        let post = &mut self.campaign.posts[id];
        post.move_to(hex);
        post.came_from = None;
        post.drop_order();
        self.tell(id, format!("Fell back to {}", self.board().spot(hex)));
    }
}
