//! The fighting in a round: Skirmish, Shock and the break test.

use std::cmp::Ordering;

use super::combatant::Combatant;
use super::engine::Engine;
use super::leaving::Parts;
use super::{FieldEvent, Reaper, ShockDice, Side};
use crate::book::{Moment, Stat};
use crate::orders::Pool;
use crate::{Apportion, percent_of};
use tercio_dice::Dice;

fn more_hits(pools: &[Pool; 2]) -> Option<Side> {
    match pools[0].hits.cmp(&pools[1].hits) {
        Ordering::Greater => Some(Side::Attacker),
        Ordering::Less => Some(Side::Defender),
        Ordering::Equal => None,
    }
}

impl<D: Dice + ?Sized, const TOLD: bool> Engine<'_, D, TOLD> {
    #[inline]
    pub fn pools(&mut self, counts: [u32; 2], target: u32) -> [Pool; 2] {
        [self.pool(counts[0], target), self.pool(counts[1], target)]
    }

    /// Returns each side's hits.
    pub fn skirmish(&mut self) -> [u32; 2] {
        let counts = self.totals(|army| {
            if army.state.surprised {
                0
            } else {
                army.scaled(army.stat(Stat::Skirmish) + army.state.tally.fire)
            }
        });
        let pools = self.pools(counts, self.numbers.skirmish_hits_on);
        let (hits, units) = (
            [pools[0].hits, pools[1].hits],
            self.totals(|army| army.line.len() as u32),
        );
        let mut disordered = Vec::new();
        for side in Side::BOTH
            .into_iter()
            .filter(|side| units[side.index()] > 0)
        {
            for _ in 0..hits[side.enemy().index()] / self.numbers.skirmish_hits_per_disorder {
                let unit = self.dice.pick(units[side.index()] as usize);
                let struck = self.disorder(side, unit);
                self.note(&mut disordered, struck);
            }
        }
        self.tell(|| FieldEvent::Skirmish { pools, disordered });
        hits
    }

    /// `unit` counts through the lines of all the side's armies. Returns its part and its place there.
    #[inline]
    fn disorder(&mut self, side: Side, mut unit: usize) -> (usize, usize) {
        let mut part = 0;
        while !self.armies[part].stands_for(side) || unit >= self.armies[part].line.len() {
            if self.armies[part].stands_for(side) {
                unit -= self.armies[part].line.len();
            }
            part += 1;
        }
        let unit = self.armies[part].line[unit];
        let battalion = &mut self.armies[part].battalions[unit];
        battalion.disorder = (battalion.disorder + 1).min(self.numbers.max_disorder);
        (part, unit)
    }

    /// Returns the round's winner.
    pub fn shock(&mut self, skirmish_hits: [u32; 2]) -> Option<Side> {
        let dice = self.shock_pools(skirmish_hits);
        let mut pools = self.pools(dice.map(|dice| dice.rolled()), self.numbers.shock_hits_on);
        while let Some(part) = self.reaper_to_reroll(&pools) {
            self.armies[part].state.rerolls_used += 1;
            let pool = &mut pools[self.armies[part].side.index()];
            let first = std::mem::replace(pool, self.pool(pool.count, pool.target));
            self.tell(|| FieldEvent::Reroll { part, first });
        }
        let (winner, hits) = (more_hits(&pools), [pools[0].hits, pools[1].hits]);
        self.tell(|| FieldEvent::Shock {
            dice,
            pools,
            winner,
        });
        for side in Side::BOTH {
            let lost = winner == Some(side.enemy());
            let percent = if lost {
                100
            } else {
                self.numbers.winner_damage_percent
            };
            self.share_damage(
                percent_of(hits[side.enemy().index()], percent),
                |_, army| army.stands_for(side),
            );
        }
        winner
    }

    /// Each side's Shock dice, after the mishaps of an army's first Shock phase.
    #[inline]
    pub fn shock_pools(&mut self, skirmish_hits: [u32; 2]) -> [ShockDice; 2] {
        let mut doubled = [false; 2];
        for part in 0..self.armies.len() {
            let army = &mut self.armies[part];
            if army.is_standing() && !std::mem::replace(&mut army.state.has_shocked, true) {
                doubled[self.armies[part].side.enemy().index()] |=
                    self.risk_mishaps(part, Moment::Shock);
            }
        }
        Side::BOTH.map(|side| self.shock_dice(side, skirmish_hits, doubled[side.index()]))
    }

    #[inline]
    pub fn shock_dice(&self, side: Side, skirmish_hits: [u32; 2], doubled: bool) -> ShockDice {
        let (own, enemy) = (side.index(), side.enemy().index());
        let mut dice = ShockDice {
            doubled,
            skirmish_lead: skirmish_hits[enemy].saturating_sub(skirmish_hits[own]),
            earthworks: self.ground.earthworks[enemy],
            walls: self.ground.walls[enemy],
            ..ShockDice::default()
        };
        for army in self.armies.iter().filter(|army| army.is_standing()) {
            let tally = &army.state.tally;
            if army.side != side {
                dice.formed += army.scaled(tally.form);
            } else if !army.state.withdrawing {
                dice.strength += army.scaled(army.stat(Stat::Shock) + tally.attack);
                dice.stance += tally.stance * u32::from(army.state.has_better_stance);
            }
        }
        let cap = match dice.walls {
            0 => self.numbers.blunted_percent,
            _ => self.numbers.blunted_by_walls_percent,
        };
        dice.taken = dice.against().min(percent_of(dice.full(), cap));
        dice
    }

    #[inline]
    fn reaper_to_reroll(&self, pools: &[Pool; 2]) -> Option<usize> {
        self.armies.iter().position(|army| {
            if army.state.rerolls_used >= army.rerolls || !army.is_standing() {
                return false;
            }
            let own = &pools[army.side.index()];
            let loses = own.count > 0 && more_hits(pools) == Some(army.side.enemy());
            let below_average = own.hits * 6 < own.count * (7 - own.target);
            match army.plan.reaper {
                Reaper::Wisely => loses && below_average,
                Reaper::FirstLoss => loses,
                Reaper::Never => false,
            }
        })
    }

    /// Shares `damage` among the armies picked, in proportion to their Health.
    #[inline]
    pub fn share_damage(&mut self, damage: u32, picked: impl Fn(usize, &Combatant) -> bool) {
        let armies = self
            .armies
            .iter()
            .enumerate()
            .filter(|(part, army)| picked(*part, army));
        let mut shares = Apportion::new(damage, armies.map(|(_, army)| army.state.health).sum());
        for part in 0..self.armies.len() {
            if picked(part, &self.armies[part]) {
                let share = shares.take(self.armies[part].state.health);
                self.wound(part, share);
            }
        }
    }

    pub fn break_tests(&mut self, loser: Side) {
        // Nobody runs from an enemy that the same Shock destroyed.
        if self.rounds < self.numbers.break_from_round || !self.is_contested() {
            return;
        }
        let mut routed = Parts::default();
        for part in 0..self.armies.len() {
            if self.armies[part].stands_for(loser) && self.break_test(part) {
                routed.insert(part);
            }
        }
        self.rout(loser, routed);
    }

    #[inline]
    fn break_test(&mut self, part: usize) -> bool {
        let army = &self.armies[part];
        let wounds = (army.max_health - army.state.health) * self.numbers.break_health_parts
            / army.max_health;
        let weariness = (self.rounds + 1).saturating_sub(self.numbers.weary_from_round);
        let morale = army.battle_morale(&self.armies);
        let (mut total, mut faces) = (wounds + weariness, Vec::new());
        for _ in 0..self.numbers.break_dice {
            let face = self.dice.die(6);
            total += face;
            self.note(&mut faces, face);
        }
        let routed = total > morale;
        self.tell(|| FieldEvent::BreakTest {
            part,
            faces,
            wounds,
            weariness,
            total,
            morale,
            routed,
        });
        routed
    }
}
