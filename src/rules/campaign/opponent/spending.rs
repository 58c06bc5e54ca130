//! How an army without a player spends its gold: on food, and on the recruits that add the most.

use itertools::Itertools;

use crate::army::{Army, Troop, TroopKind};
use crate::book::{Effect, Rulebook, Stat, offered};
use crate::campaign::{Adjustment, ArmyEvent, Board, BoardEditor, Verb};
use crate::{WEEKS_PER_MONTH, percent_of};
use tercio_ids::PieceId;

/// What one more of a troop adds to an army in battle.
fn gain(rules: &Rulebook, army: &Army, troop: &Troop) -> u32 {
    let numbers = &rules.campaign.opponent;
    let (worth, units, line) = (
        &numbers.recruits,
        army.units.len() as u32,
        army.stat(rules, Stat::Leadership),
    );
    if troop.kind == TroopKind::Soldier {
        if army.supply_cost(rules) >= numbers.most_supply_cost {
            return 0;
        }
        let soldier = &rules.soldiers[&troop.key];
        let arms = army.unit_shock(rules, soldier) * worth.shock
            + soldier.skirmish.max(0) as u32 * worth.skirmish;
        let share = if units < line {
            100
        } else {
            rules.battle.reserve_percent
        };
        return percent_of(arms, share)
            + soldier
                .hit_die
                .map_or(0, |die| (die + 1) * worth.health / 2);
    }
    let entry = &rules.specialists[&troop.key];
    if entry
        .stack
        .is_some_and(|stack| army.count_of(troop) >= stack)
    {
        return 0;
    }
    let effect = |effect: Effect| entry.effects.get(&effect).copied().unwrap_or(0);
    let gains = [
        (
            effect(Effect::Shock) + effect(Effect::ShockPerUnit) * units.min(line) as i32,
            worth.shock,
        ),
        (effect(Effect::Skirmish), worth.skirmish),
        (effect(Effect::Leadership), worth.leadership),
        (
            effect(Effect::Morale) + effect(Effect::FriendlyMorale) - effect(Effect::EnemyMorale),
            worth.morale,
        ),
    ];
    gains
        .into_iter()
        .map(|(amount, worth)| amount.max(0) as u32 * worth)
        .sum()
}

impl Board<'_> {
    /// The dearest recruit that an army could pay for now, and go on paying.
    pub(super) fn recruiting_budget(self, id: PieceId) -> u32 {
        let (army, months) = (
            self.army(id),
            u64::from(self.rules.campaign.opponent.deficit_months),
        );
        let pay = u64::from(percent_of(self.income(id), self.skill().spend_percent));
        let spare = (pay * months + u64::from(army.treasury))
            .saturating_sub(u64::from(army.cost(self.rules)) * months);
        (spare / (months + 1)).min(army.treasury.into()) as u32
    }

    /// The best recruit for an army that may take `room` more this week. With little room and much
    /// gold, that is the strongest, and else the one that gives the most for its price.
    pub(super) fn next_recruit(self, id: PieceId, room: u32) -> Option<Troop> {
        let (rules, army) = (self.rules, self.army(id));
        if room == 0 || army.unpaid {
            return None;
        }
        let budget = self.recruiting_budget(id);
        let soldiers = offered(&rules.soldiers).filter(|(_, soldier)| soldier.gp <= budget);
        let specialists = offered(&rules.specialists).filter(|(_, entry)| entry.gp <= budget);
        let troops = soldiers
            .map(|(key, _)| Troop::new(TroopKind::Soldier, key, 1))
            .chain(specialists.map(|(key, _)| Troop::new(TroopKind::Specialist, key, 1)));
        let value = |troop: &Troop| {
            let price = troop.price(rules).max(budget / room).max(1);
            u64::from(gain(rules, army, troop)) * 1_000_000 / u64::from(price)
        };
        let best = troops
            .filter(|troop| army.room_for(troop.kind) > 0)
            .max_by_key(value);
        best.filter(|troop| value(troop) > 0)
    }
}

impl BoardEditor<'_> {
    /// An army under a GM's order is left as the GM made it, unless the order is to rest.
    pub(in crate::campaign) fn spend_gold(&mut self) {
        for id in self.ids() {
            let order = self.campaign.posts[id].order.as_ref();
            if self.armies[id].player.is_none()
                && order.is_none_or(|order| order.verb == Verb::Rest)
            {
                self.stock_up(id);
                self.recruit(id);
                self.cut_cost(id);
            }
        }
    }

    fn stock_up(&mut self, id: PieceId) {
        let (board, army) = (self.board(), &self.armies[id]);
        let wanted = board
            .supplies_on_sale(id)
            .min(army.supplies_short_of(self.rules, board.skill().supply_weeks));
        if wanted == 0 {
            return;
        }
        let owed = army.cost(self.rules).saturating_sub(board.income(id));
        let count =
            wanted.min(army.treasury.saturating_sub(owed) / self.rules.campaign.upkeep.supply_gp);
        if count > 0 {
            self.buy_supplies(id, count);
        }
    }

    fn recruit(&mut self, id: PieceId) {
        let (mut units, mut gold) = (0, 0);
        let is_unlimited =
            self.campaign.turn() == 1 && self.board().is_quartered(self.board().post(id));
        loop {
            let room = if is_unlimited {
                u32::MAX
            } else {
                self.board().recruits_for(id)
            };
            let Some(troop) = self.board().next_recruit(id, room) else {
                break;
            };
            self.armies[id].enlist(self.rules, &troop, self.dice);
            if !is_unlimited {
                self.levy(id, 1);
            }
            let price = Adjustment::gold(-i64::from(troop.price(self.rules)));
            gold += price.apply(self.rules, &mut self.armies[id]).gold;
            units += 1;
        }
        if units > 0 {
            self.record(id, ArmyEvent::Recruited { units }, Adjustment::gold(gold));
        }
    }

    /// On the eve of a pay day that it cannot meet, an army sends home what it will miss the least.
    fn cut_cost(&mut self, id: PieceId) {
        let rules = self.rules;
        if !self.campaign.turn().is_multiple_of(WEEKS_PER_MONTH) || !self.armies[id].blooded {
            return;
        }
        let means = self.armies[id].treasury + self.board().income(id);
        // An army that a GM has made far larger than its stipend is meant to be so.
        while (means + 1..means + means / 4).contains(&self.armies[id].cost(rules)) {
            let army = &mut self.armies[id];
            let short = army.cost(rules) - means;
            let troops = army.troops().into_iter().map(|troop| troop.times(1));
            let mut troops = troops.sorted_by_key(|troop| {
                (
                    troop.price(rules) < short,
                    troop.has_hit_die(rules),
                    troop.price(rules),
                )
            });
            let Some(troop) =
                troops.find(|troop| army.dismiss(rules, std::slice::from_ref(troop)).is_ok())
            else {
                return;
            };
            self.tell(id, ArmyEvent::Dismissed(troop.label(rules)));
        }
    }
}
