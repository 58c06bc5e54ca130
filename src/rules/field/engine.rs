//! The battle engine: the course of a battle, its opening and its orders.

use super::combatant::Combatant;

use super::{
    Fate, FieldBattle, FieldEvent, Ground, MishapRoll, Mix, Modifier, Outcome, PastRound, Side,
    Tally,
};
use crate::Apportion;
use crate::army::Army;
use crate::book::{BattleNumbers, Moment, Rulebook, Stance, Stat};
use crate::orders::{Allotment, Orders, Pool, Share};
use tercio_dice::Dice;

/// What a tonic's d4 can raise.
const TONIC_STATS: [Stat; 4] = [Stat::Skirmish, Stat::Shock, Stat::Mobility, Stat::Morale];

/// `TOLD` switches the narration on. As a constant, it costs a forecast nothing.
pub(super) struct Engine<'a, D: Dice + ?Sized, const TOLD: bool> {
    pub numbers: &'a BattleNumbers,
    pub armies: Vec<Combatant<'a>>,
    pub rounds: u32,
    pub ground: Ground,
    pub favoured: Option<(Side, Stance)>,
    pub dice: &'a mut D,
    pub events: Vec<FieldEvent>,
    pub command_target: u32,
    /// What each side's Advised armies draw from. Whoever lets one give orders sets it first.
    pub mixes: [Mix; 2],
    /// Kept between rounds to save allocating.
    pub allotments: Vec<Allotment>,
}

impl<'a, D: Dice + ?Sized, const TOLD: bool> Engine<'a, D, TOLD> {
    pub fn new(
        rules: &'a Rulebook,
        battle: &FieldBattle,
        armies: &[Army],
        dice: &'a mut D,
    ) -> Self {
        Self {
            numbers: &rules.battle,
            armies: battle.muster(rules, armies),
            rounds: battle.rounds,
            ground: battle.ground,
            favoured: battle.ground.favours(rules),
            dice,
            events: Vec::new(),
            command_target: battle.command_target,
            mixes: [Mix::EVEN; 2],
            allotments: Vec::new(),
        }
    }

    #[inline]
    pub fn tell(&mut self, event: impl FnOnce() -> FieldEvent) {
        if TOLD {
            self.events.push(event());
        }
    }

    /// Keeps a detail that only the narration needs.
    #[inline]
    pub fn note<T>(&self, details: &mut Vec<T>, detail: T) {
        if TOLD {
            details.push(detail);
        }
    }

    #[inline]
    pub fn pool(&mut self, count: u32, target: u32) -> Pool {
        if TOLD {
            Pool::roll(count, target, self.dice)
        } else {
            Pool::unwatched(count, target, self.dice)
        }
    }

    /// Each side's sum over its armies that are still on the field.
    #[inline]
    pub fn totals(&self, value: impl Fn(&Combatant) -> u32) -> [u32; 2] {
        let mut totals = [0; 2];
        for army in self.armies.iter().filter(|army| army.is_standing()) {
            totals[army.side.index()] += value(army);
        }
        totals
    }

    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        match self.totals(|_| 1) {
            [0, 0] => Some(Outcome::Draw),
            [_, 0] => Some(Outcome::Victory(Side::Attacker)),
            [0, _] => Some(Outcome::Victory(Side::Defender)),
            _ => (self.rounds >= self.numbers.nightfall_after_round).then_some(Outcome::Nightfall),
        }
    }

    #[inline]
    pub fn is_contested(&self) -> bool {
        !self.totals(|_| 1).contains(&0)
    }

    pub fn open(&mut self, ambusher: Option<Side>) {
        if let Some(ambusher) = ambusher {
            self.ambush(ambusher.enemy());
        }
        for part in 0..self.armies.len() {
            self.arrive(part);
        }
    }

    fn ambush(&mut self, victim: Side) {
        let victims = self.armies.iter().filter(|army| army.side == victim);
        let wariest = victims.map(|army| army.notice_ambush).max().unwrap_or(0);
        let (chances, roll) = (
            (self.numbers.notice_ambush + wariest).clamp(0, 6) as u32,
            self.dice.die(6),
        );
        let noticed = roll <= chances;
        self.tell(|| FieldEvent::Ambush {
            victim,
            roll,
            chances,
            noticed,
        });
        for army in self.armies.iter_mut().filter(|army| army.side == victim) {
            army.state.surprised = !noticed;
        }
    }

    pub fn arrive(&mut self, part: usize) {
        for tonic in 0..self.armies[part].tonics.len() {
            let (source, amount) = self.armies[part].tonics[tonic];
            let roll = self.dice.die(TONIC_STATS.len() as u32);
            let stat = TONIC_STATS[roll as usize - 1];
            self.armies[part].state.stats[stat as usize] += amount;
            self.tell(|| FieldEvent::Tonic {
                part,
                roll,
                modifier: Modifier {
                    name: source.to_owned(),
                    stat,
                    amount,
                },
            });
        }
        self.risk_mishaps(part, Moment::Battle);
    }

    /// Returns whether one of them doubles the enemy's strength.
    #[inline]
    pub fn risk_mishaps(&mut self, part: usize, when: Moment) -> bool {
        let mut doubles_enemy = false;
        for index in 0..self.armies[part].mishaps.len() {
            let (source, mishap) = self.armies[part].mishaps[index];
            if mishap.when == when {
                let roll = MishapRoll::roll(mishap, self.dice);
                let damage = roll.health_lost();
                doubles_enemy |= mishap.doubles_enemy && roll.struck();
                self.tell(|| FieldEvent::Mishap {
                    part,
                    source: source.to_owned(),
                    roll,
                });
                if damage > 0 {
                    self.wound(part, damage);
                }
            }
        }
        doubles_enemy
    }

    #[inline]
    pub fn wound(&mut self, part: usize, damage: u32) {
        let state = &mut self.armies[part].state;
        let amount = damage.min(state.health);
        state.health -= amount;
        let health = state.health;
        self.tell(|| FieldEvent::Damage {
            part,
            amount,
            health,
        });
        if health == 0 {
            self.leave(part, Fate::Destroyed);
        }
    }

    pub fn leave(&mut self, part: usize, fate: Fate) {
        if self.armies[part].state.fate.replace(fate) != Some(fate) {
            self.tell(|| FieldEvent::Left { part, fate });
        }
    }

    pub fn round(&mut self) -> PastRound {
        self.rounds += 1;
        let round = self.rounds;
        self.tell(|| FieldEvent::Round(round));
        let health_before = self.healths();
        self.give_all_orders();
        let (mut stances, mut winner) = ([None; 2], None);
        if self.is_contested() {
            stances = self.compare_stances();
            let skirmish_hits = self.skirmish();
            self.withdrawals(skirmish_hits);
            if self.is_contested() {
                winner = self.shock(skirmish_hits);
            }
            if let Some(winner) = winner {
                self.break_tests(winner.enemy());
            }
        }
        for army in &mut self.armies {
            let state = &mut army.state;
            (state.surprised, state.has_better_stance) = (false, false);
            (state.tally, state.stance) = (Tally::default(), None);
        }
        let health = self.healths();
        PastRound {
            round,
            stances,
            winner,
            losses: [0, 1].map(|side| health_before[side] - health[side]),
        }
    }

    /// Each side's Health, with that of the armies that have left the field.
    #[inline]
    fn healths(&self) -> [u32; 2] {
        let mut healths = [0; 2];
        for army in &self.armies {
            healths[army.side.index()] += army.state.health;
        }
        healths
    }

    #[inline]
    pub fn give_all_orders(&mut self) {
        for part in 0..self.armies.len() {
            self.give_orders(part);
        }
    }

    /// The parts of a split army share one roll of their best Leadership, in proportion to their units in the line.
    #[inline]
    pub fn roll_command(&mut self, part: usize) {
        let (family, side) = (self.armies[part].family, self.armies[part].side);
        let shares = |army: &Combatant| {
            army.family == family
                && army.stands_for(side)
                && army.orders.is_none()
                && !army.state.surprised
        };
        let (mut leadership, mut units) = (0, 0);
        for army in self.armies.iter().filter(|army| shares(army)) {
            leadership = leadership.max(army.stat(Stat::Leadership));
            units += army.line.len() as u32;
        }
        let roll = self.pool(leadership, self.command_target);
        let mut successes = Apportion::new(roll.hits, units);
        for army in self.armies.iter_mut().filter(|army| shares(army)) {
            let successes = successes.take(army.line.len() as u32);
            army.orders = Some(Orders {
                successes,
                ..Orders::from(roll.clone())
            });
        }
    }

    fn give_orders(&mut self, part: usize) {
        let army = &self.armies[part];
        if !army.is_standing() {
            return;
        }
        // A GM's edit or a character's deed can bring Health to 0 between rounds.
        if army.state.health == 0 {
            return self.leave(part, Fate::Destroyed);
        }
        if army.state.surprised {
            return self.tell(|| FieldEvent::Surprised { part });
        }
        if army.orders.is_none() {
            self.roll_command(part);
        }
        let mut orders = self.armies[part].orders.take().unwrap_or_default();
        let by_plan = orders.shares.is_none();
        match &orders.shares {
            Some(shares) => {
                let army = &mut self.armies[part];
                army.state.stance = orders.stance();
                for share in shares {
                    army.obey(share, self.numbers);
                }
            }
            None => orders.shares = Some(self.follow_plan(part, orders.successes)),
        }
        let tally = self.armies[part].state.tally;
        self.tell(|| FieldEvent::Orders {
            part,
            orders,
            by_plan,
            tally,
        });
    }

    #[inline]
    fn follow_plan(&mut self, part: usize, successes: u32) -> Vec<Share> {
        self.allot(part, successes);
        self.armies[part].state.stance = Stance::of(&self.allotments);
        let mut shares = Vec::new();
        for given in &self.allotments {
            let army = &mut self.armies[part];
            let share = Share::resolve(
                *given,
                army.battalions[given.unit].disorder,
                self.command_target,
                self.dice,
            );
            army.obey(&share, self.numbers);
            self.note(&mut shares, share);
        }
        shares
    }
}
