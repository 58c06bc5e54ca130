//! The month's event, which raises, changes or destroys an army.

use itertools::Itertools;

use super::numbers::{Fortune, troops_of};
use super::{Adjustment, ArmyEvent, BoardEditor, Downfall, FactionEvent, MAX_ARMIES, PublicEvent};
use crate::army::{MAX_UNITS, Recipe, army_name, raise};
use tercio_dice::Formula;
use tercio_ids::PieceId;

/// An event never takes a war below the armies that it needs.
const LEAST_ARMIES: usize = 2;

impl BoardEditor<'_> {
    pub(super) fn draw_event(&mut self) {
        let events = self.rules.campaign.events.values();
        let total: u32 = events.clone().map(|event| event.weight).sum();
        if total == 0 || self.campaign.posts.is_empty() {
            return;
        }
        let roll = self.dice.die(total);
        let mut reached = events.scan(0, |sum, event| {
            *sum += event.weight;
            Some((*sum, event))
        });
        let Some((_, event)) = reached.find(|(sum, _)| roll <= *sum) else {
            return;
        };
        self.announce(PublicEvent::Monthly(event.text.clone()));
        if let Some(funds) = &event.raises {
            self.reinforce_weakest(funds);
        }
        if let Some(fortune) = &event.changes {
            self.visit(&event.text, fortune);
        }
        if let Some(health) = event.destroys {
            self.disband_weakest(health);
        }
    }

    /// Only a faction that is still in the field gains an army.
    fn reinforce_weakest(&mut self, funds: &Formula) {
        let board = self.board();
        let strengths = board
            .posts()
            .map(|(id, post)| (post.faction, board.army(id).health))
            .into_grouping_map()
            .sum();
        let weakest = strengths
            .into_iter()
            .min_by_key(|(faction, health)| (*health, *faction));
        let Some((faction, _)) = weakest.filter(|_| self.campaign.posts.len() < MAX_ARMIES) else {
            return;
        };
        let recipe = Recipe {
            funds: Some(funds.roll(self.dice).total as u32),
            ..Recipe::default()
        };
        let Ok(mut army) = raise(self.rules, &recipe, self.dice).map(|raised| raised.army) else {
            return;
        };
        let name = army_name(self.dice);
        let id = PieceId(self.new_id());
        (army.id, army.name) = (id, self.free_name(&name, None));
        army.faction = Some(self.board().faction_name(faction).to_owned());
        army.by_hand.clear();
        army.pick_assets(self.rules, self.dice);
        let purse = Adjustment {
            gold: army.treasury.into(),
            supplies: army.supplies.into(),
            ..Adjustment::NONE
        };
        self.armies.insert(id, army);
        self.deploy(id, faction, None);
        let board = self.board();
        let (army, at) = (board.army_ref(id), board.location(board.post(id).at));
        self.tell_faction(faction, FactionEvent::Mustered(army.clone(), at.clone()));
        self.record(id, ArmyEvent::Mustered(army, at), purse);
    }

    fn visit(&mut self, text: &str, fortune: &Fortune) {
        let ids = self.ids();
        let id = ids[self.dice.pick(ids.len())];
        let mut roll = |formula: &Option<Formula>| {
            formula
                .as_ref()
                .map_or(0, |formula| formula.roll(self.dice).total)
        };
        let change = Adjustment {
            health: roll(&fortune.health),
            morale: roll(&fortune.morale),
            supplies: roll(&fortune.supplies),
            gold: roll(&fortune.gold),
        };
        self.befall(id, ArmyEvent::Monthly(text.to_owned()), change);
        for troop in troops_of(&fortune.troops) {
            if self.armies[id].units.len() as u32 + troop.count <= MAX_UNITS {
                self.armies[id].enlist(self.rules, &troop, self.dice);
                let (count, name) = (troop.count, troop.name(self.rules).to_owned());
                self.tell(id, ArmyEvent::TroopsJoined { count, name });
            }
        }
    }

    fn disband_weakest(&mut self, most_health: u32) {
        let board = self.board();
        let unplayed = board
            .posts()
            .map(|(id, _)| board.army(id))
            .filter(|army| army.player.is_none() && army.health <= most_health);
        let weakest = unplayed
            .min_by_key(|army| army.health)
            .filter(|_| self.campaign.posts.len() > LEAST_ARMIES);
        if let Some(id) = weakest.map(|army| army.id) {
            self.fall(id, Downfall::Mutinied);
        }
    }
}
