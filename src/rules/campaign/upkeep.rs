//! Upkeep: food, disease and pay for the armies, and stores and repairs for the places.

use super::setup::raise_garrison;
use super::{Addend, Adjustment, ArmyEvent, BoardEditor, Throw};
use crate::army::Army;
use crate::book::Rulebook;
use crate::map::Hex;
use crate::{WEEKS_PER_MONTH, percent_of, share_of};
use tercio_dice::Dice;
use tercio_ids::PieceId;

/// The part of a month's supply cost that is eaten in `week`, which counts from 1.
pub(super) fn ration(monthly: u32, week: u32) -> u32 {
    let before = (week - 1) % WEEKS_PER_MONTH;
    share_of(monthly, before + 1, WEEKS_PER_MONTH) - share_of(monthly, before, WEEKS_PER_MONTH)
}

fn hunger(rules: &Rulebook, dice: &mut dyn Dice) -> (ArmyEvent, Adjustment) {
    let numbers = &rules.campaign.upkeep;
    let throw = Throw::new(&numbers.hunger_health, dice);
    let change = Adjustment {
        health: -throw.total,
        morale: -i64::from(numbers.hunger_morale),
        ..Adjustment::NONE
    };
    (ArmyEvent::Hunger(throw.into()), change)
}

fn disease(
    rules: &Rulebook,
    army: &Army,
    at_risk: bool,
    dice: &mut dyn Dice,
) -> Option<(ArmyEvent, Adjustment)> {
    let numbers = &rules.campaign.upkeep;
    let chances = if at_risk {
        numbers.disease_chances_at_risk
    } else {
        numbers.disease_chances
    };
    (dice.die(numbers.disease_die) <= chances).then(|| {
        let throw = Throw::new(&numbers.disease_health, dice);
        let saved = army.healed_share(rules, throw.total as u32);
        let throw = throw.plus(Addend::Saved, -i64::from(saved));
        let change = Adjustment::health(-throw.total);
        (ArmyEvent::Disease(throw.into()), change)
    })
}

impl BoardEditor<'_> {
    pub(super) fn upkeep(&mut self) {
        let is_winter = self.board().winter(self.campaign.turn()).is_some();
        for id in self.ids() {
            let is_hungry = !self.campaign.posts[id].upkeep_due && self.feed(id);
            let hex = self.campaign.posts[id].at;
            let in_siege = self.board().has_siege(hex);
            let is_unhealthy = self.board().land(hex).is_some_and(|land| land.unhealthy);
            if let Some((event, change)) = disease(
                self.rules,
                &self.armies[id],
                is_hungry || is_winter || in_siege || is_unhealthy,
                self.dice,
            ) {
                self.befall(id, event, change);
            }
        }
        for hex in self.places_where(|_| true) {
            match self.campaign.places[hex].siege {
                Some(_) => self.endure(hex),
                None => self.recover(hex),
            }
        }
    }

    /// The food and pay of an army whose upkeep has waited for a battle.
    pub(super) fn settle_upkeep(&mut self, id: PieceId) {
        self.campaign.posts[id].upkeep_due = false;
        self.feed(id);
        if self.campaign.turn().is_multiple_of(WEEKS_PER_MONTH) {
            self.pay(id);
        }
    }

    /// Returns whether the army went hungry.
    fn feed(&mut self, id: PieceId) -> bool {
        let army = &self.armies[id];
        let eats = if self.board().is_quartered(self.board().post(id)) {
            0
        } else {
            ration(army.supply_cost(self.rules), self.campaign.turn())
        };
        let supplies = -i64::from(eats);
        if eats > army.supplies {
            let (event, change) = hunger(self.rules, self.dice);
            self.befall(id, event, Adjustment { supplies, ..change });
            return true;
        }
        let morale = army.morale_step(self.rules).into();
        if eats > 0 {
            self.befall(id, ArmyEvent::Rations, Adjustment::supplies(supplies));
        }
        if morale != 0 {
            self.befall(id, ArmyEvent::SpiritsSettled, Adjustment::morale(morale));
        }
        false
    }

    /// A week under siege.
    fn endure(&mut self, hex: Hex) {
        let place = &mut self.campaign.places[hex];
        let is_hungry = place.stores == 0;
        place.stores = place.stores.saturating_sub(1);
        if let Some(garrison) = &mut place.garrison {
            let hunger = is_hungry.then(|| hunger(self.rules, self.dice));
            for (_, change) in hunger
                .into_iter()
                .chain(disease(self.rules, garrison, true, self.dice))
            {
                change.apply(self.rules, garrison);
            }
        }
    }

    /// A week of peace. A place that lacks nothing is left untouched, and so is not stored again.
    fn recover(&mut self, hex: Hex) {
        let (rules, place) = (self.rules, &self.campaign.places[hex]);
        let Some(kind) = rules.campaign.stronghold(place.kind) else {
            return;
        };
        let is_worn = place
            .garrison
            .as_ref()
            .is_some_and(|army| army.health < army.max_health || army.morale_shift != 0);
        if place.walls >= kind.walls
            && place.stores >= kind.stores
            && place.garrison_in.is_none()
            && !is_worn
        {
            return;
        }
        let place = &mut self.campaign.places[hex];
        place.walls = place
            .walls
            .max((place.walls + rules.campaign.siege.repair).min(kind.walls));
        place.stores += u32::from(place.stores < kind.stores);
        if let Some(garrison) = &mut place.garrison {
            garrison.rest_a_week(rules, self.dice);
        }
        match place.garrison_in {
            Some(0) => {
                (place.garrison, place.garrison_in) = (raise_garrison(rules, kind, self.dice), None)
            }
            weeks => place.garrison_in = weeks.map(|weeks| weeks - 1),
        }
    }

    /// An army that cannot meet its Cost pays all that it has.
    pub(super) fn pay(&mut self, id: PieceId) {
        let numbers = &self.rules.campaign.upkeep;
        let army = &self.armies[id];
        let (stipend, cost) = (self.board().income(id), army.cost(self.rules));

        let is_short = army.treasury + stipend < cost;
        if is_short {
            let change = Adjustment {
                gold: -i64::from(army.treasury),
                health: -i64::from(percent_of(army.health, numbers.unpaid_health_percent)),
                morale: -i64::from(numbers.unpaid_morale),
                supplies: 0,
            };
            self.befall(id, ArmyEvent::Unpaid { stipend, cost }, change);
        } else {
            self.befall(
                id,
                ArmyEvent::Paid { stipend, cost },
                Adjustment::gold(i64::from(stipend) - i64::from(cost)),
            );
        }
        self.armies[id].unpaid = is_short;
    }
}
