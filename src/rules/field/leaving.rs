//! Leaving the field, by rout or withdrawal, and the pursuit.

use super::combatant::Combatant;
use super::engine::Engine;
use super::{Fate, FieldEvent, ShockDice, Side};
use crate::book::Stat;
use crate::orders::Pool;
use crate::{percent_of, scaled, share_of};
use tercio_dice::Dice;

impl<D: Dice + ?Sized, const TOLD: bool> Engine<'_, D, TOLD> {
    #[inline]
    pub fn rout(&mut self, side: Side, routed: Parts) {
        if routed.is_empty() {
            return;
        }
        if let Some(pools) = self.pursue(side, routed, Fate::Routed) {
            let damage = pools[side.enemy().index()]
                .hits
                .saturating_sub(pools[side.index()].hits);
            self.cut_down(side, routed, pools, None, damage);
        }
    }

    #[inline]
    pub fn withdrawals(&mut self, skirmish_hits: [u32; 2]) {
        for side in Side::BOTH {
            let mut leaving = Parts::default();
            for (part, army) in self.armies.iter().enumerate() {
                if army.stands_for(side) && army.state.withdrawing {
                    leaving.insert(part);
                }
            }
            if !leaving.is_empty() {
                self.withdraw(side, leaving, skirmish_hits);
            }
        }
    }

    /// Those who leave take their share, by Health, of one Shock roll against their whole side.
    fn withdraw(&mut self, side: Side, leaving: Parts, skirmish_hits: [u32; 2]) {
        let own = side.index();
        let dice = self.shock_dice(side.enemy(), skirmish_hits, false);
        let whole = self.totals(|army| army.state.health)[own];
        let Some(pools) = self.pursue(side, leaving, Fate::Withdrew) else {
            return;
        };
        let blow = self.pool(dice.rolled(), self.numbers.shock_hits_on);
        let staying = self.totals(|army| army.state.health)[own];
        let share = |hits| percent_of(hits, self.numbers.withdrawal_damage_percent);
        let hits = share_of(blow.hits, whole - staying, whole);
        let (fled, chased) = (pools[own].hits, pools[side.enemy().index()].hits);
        let damage = (share(hits) + share(chased.saturating_sub(fled)))
            .saturating_sub(share(fled.saturating_sub(chased)))
            .max(scaled(hits, self.numbers.withdrawal_least_percent, 100));
        self.cut_down(side, leaving, pools, Some((dice, blow)), damage);
    }

    /// The `fleeing` armies leave. Returns the Mobility rolls, unless every enemy is leaving too.
    fn pursue(&mut self, side: Side, fleeing: Parts, fate: Fate) -> Option<[Pool; 2]> {
        let pursues = |army: &Combatant| army.stands_for(side.enemy()) && !army.state.withdrawing;
        let runs = |(part, army): &(usize, &Combatant)| pursues(army) || fleeing.contains(*part);
        let runners = self.armies.iter().enumerate().filter(runs);
        let mut counts = [0; 2];
        for (part, army) in runners.clone() {
            // The parts of a split army have one base Mobility between them.
            let mut earlier = runners.clone().take_while(|(other, _)| *other < part);
            let is_counted =
                earlier.any(|(_, other)| (other.family, other.side) == (army.family, army.side));
            let mobility =
                army.stat(Stat::Mobility) as i32 - army.base_mobility * i32::from(is_counted);
            let moves = army.state.tally.moves * self.numbers.pursuit_dice_per_move;
            counts[army.side.index()] +=
                mobility.signum() * army.scaled(mobility.unsigned_abs()) as i32 + moves as i32;
        }
        let is_pursued = self.armies.iter().any(pursues);
        for part in (0..self.armies.len()).filter(|part| fleeing.contains(*part)) {
            self.leave(part, fate);
        }
        let counts = counts.map(|count| count.max(1).unsigned_abs());
        is_pursued.then(|| self.pools(counts, self.numbers.pursuit_hits_on))
    }

    fn cut_down(
        &mut self,
        side: Side,
        fleeing: Parts,
        pools: [Pool; 2],
        blow: Option<(ShockDice, Pool)>,
        damage: u32,
    ) {
        let parts = 0..self.armies.len();
        self.tell(|| FieldEvent::Pursuit {
            fleeing: side,
            parts: parts.filter(|part| fleeing.contains(*part)).collect(),
            pools,
            blow,
            damage,
        });
        self.share_damage(damage, |part, _| fleeing.contains(part));
    }
}

/// A set of parts, of which a battle has at most [`super::MAX_PARTS`].
#[derive(Clone, Copy, Default)]
pub(super) struct Parts(u64);

impl Parts {
    pub fn insert(&mut self, part: usize) {
        self.0 |= 1 << part;
    }

    fn contains(self, part: usize) -> bool {
        self.0 >> part & 1 == 1
    }

    fn is_empty(self) -> bool {
        self.0 == 0
    }
}
