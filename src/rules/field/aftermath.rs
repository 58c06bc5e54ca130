//! What a finished battle does to its armies and their commanders.

use itertools::Itertools;

use super::{Fate, FieldBattle, FieldEvent, Outcome, Side};
use crate::army::{Army, PastBattle, Verdict};
use crate::book::{Effect, Rulebook};
use crate::{Apportion, percent_of};
use tercio_text::{clip, listed, same};

/// A commander's record and grudges keep this many battles.
const REMEMBERED: usize = 50;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Consequences {
    pub verdict: Verdict,
    pub health_lost: u32,
    /// By Chirurgeons.
    pub healed: u32,
    pub renown: i32,
    /// The part of `renown` that came from avenging a defeat.
    pub revenge: i32,
    pub morale: i32,
    pub supplies: i32,
    pub assets_lost: Vec<String>,
    /// Why a victory was not worth Renown and Morale.
    pub no_renown: Option<NoRenown>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NoRenown {
    /// No enemy was of another faction or player.
    Sparring,
    WeakEnemy,
    /// Every enemy withdrew, and had lost to this army before. A friend could do that all day.
    YieldedAgain,
}

/// Two armies of one player or one faction are only sparring, unless the other of the two differs.
fn are_rivals(a: &Army, b: &Army) -> bool {
    match (&a.faction, &b.faction) {
        (Some(own), Some(theirs)) => !same(own, theirs) || a.player != b.player,
        (None, None) => a.player != b.player || (a.player.is_none() && a.family() != b.family()),
        _ => true,
    }
}

fn remember<T>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    list.extend(more);
    list.drain(..list.len().saturating_sub(REMEMBERED));
}

impl FieldBattle {
    pub(super) fn aftermath(&mut self, rules: &Rulebook, armies: &mut [Army]) -> Vec<FieldEvent> {
        let outcome = self.outcome.unwrap_or(Outcome::Draw);
        let before = armies.to_vec();
        let supplies = self.plunder(rules, &before, outcome.winner());
        let mut events = vec![FieldEvent::Ended(outcome)];
        for (part, army) in armies.iter_mut().enumerate() {
            army.supplies = army.supplies.saturating_add_signed(supplies[part]);
            let consequences = Consequences {
                supplies: supplies[part],
                ..self.settle(rules, part, army, &before)
            };
            events.push(FieldEvent::Aftermath { part, consequences });
        }
        for part in &mut self.parts {
            part.orders = None;
        }
        events
    }

    /// Each part's change in Supplies: those who hold the field share what the routed left behind.
    fn plunder(&self, rules: &Rulebook, armies: &[Army], winner: Option<Side>) -> Vec<i32> {
        let parts = || self.parts.iter().zip(armies);
        let holds = |side, fate: Option<Fate>| winner == Some(side) && fate.is_none();
        let holders: u32 = parts()
            .filter(|(part, _)| holds(part.side, part.fate))
            .map(|(_, army)| army.health)
            .sum();
        let dropped = parts().map(|(part, army)| {
            let broke = matches!(part.fate, Some(Fate::Routed | Fate::Destroyed));
            let plundered = broke && holders > 0 && winner == Some(part.side.enemy());
            if plundered {
                percent_of(army.supplies, rules.battle.plunder_percent)
            } else {
                0
            }
        });
        let dropped: Vec<u32> = dropped.collect();
        let mut spoils = Apportion::new(dropped.iter().sum(), holders);
        let change = parts().zip(dropped).map(|((part, army), dropped)| {
            if holds(part.side, part.fate) {
                spoils.take(army.health) as i32
            } else {
                -(dropped as i32)
            }
        });
        change.collect()
    }

    fn settle(
        &self,
        rules: &Rulebook,
        index: usize,
        army: &mut Army,
        before: &[Army],
    ) -> Consequences {
        let (part, numbers) = (&self.parts[index], &rules.battle);
        let enemies: Vec<&Army> = self.armies_of(part.side.enemy(), before).collect();
        let verdict = match self.outcome.and_then(Outcome::winner) {
            Some(winner) if winner != part.side => Verdict::Lost,
            // The army's side won after the army had left the field.
            Some(_) if part.fate.is_some() => Verdict::Drew,
            Some(_) => Verdict::Won,
            None => Verdict::Drew,
        };
        let rivals = enemies.iter().any(|enemy| are_rivals(army, enemy));
        let no_renown = match verdict {
            Verdict::Lost | Verdict::Drew => None,
            Verdict::Won if !rivals => Some(NoRenown::Sparring),
            Verdict::Won if !self.was_worthy(rules, part.side) => Some(NoRenown::WeakEnemy),
            Verdict::Won => (self.yielded_again(index, before)).then_some(NoRenown::YieldedAgain),
        };
        let revenge = match verdict {
            Verdict::Won if rivals && no_renown != Some(NoRenown::YieldedAgain) => {
                avenge(rules, army, &enemies)
            }
            _ => 0,
        };
        let (renown, morale) = match verdict {
            Verdict::Won if no_renown.is_none() => {
                let is_senior = self.is_senior(index, before);
                (
                    numbers.victory_renown * i32::from(is_senior),
                    numbers.victory_morale,
                )
            }
            Verdict::Won | Verdict::Drew => (0, 0),
            Verdict::Lost => {
                remember(
                    &mut army.commander.grudges,
                    enemies.iter().map(|enemy| enemy.id),
                );
                (numbers.defeat_renown, numbers.defeat_morale)
            }
        };
        if verdict == Verdict::Won {
            remember(
                &mut army.commander.beaten,
                enemies.iter().map(|enemy| enemy.family()).unique(),
            );
        }
        let health_lost = part.starting_health.saturating_sub(army.health);
        let healed = if army.is_destroyed() {
            0
        } else {
            army.heal(army.healed_share(rules, health_lost))
        };
        let old_morale = army.morale(rules);
        army.shift_morale(rules, morale);
        let morale = army.morale(rules) as i32 - old_morale as i32;
        // House rules can make an asset dearer than its owner's Renown, which alone takes nothing away.
        let assets_lost = match renown + revenge {
            by @ ..0 => army.shift_renown(rules, by),
            by => {
                army.commander.renown += by.unsigned_abs();
                Vec::new()
            }
        };
        for unit in &mut army.units {
            unit.disorder = 0;
        }
        let enemy = clip(&listed(enemies.iter().map(|enemy| &enemy.name)), 100);
        remember(&mut army.commander.record, [PastBattle { enemy, verdict }]);
        let renown = army.commander.renown as i32 - before[index].commander.renown as i32;
        Consequences {
            verdict,
            health_lost,
            healed,
            renown,
            revenge,
            morale,
            supplies: 0,
            assets_lost,
            no_renown,
        }
    }

    /// Whether every enemy of `winner` withdrew, and had been beaten by it before.
    fn yielded_again(&self, winner: usize, armies: &[Army]) -> bool {
        let parts = self.parts.iter().zip(armies);
        let mut enemies = parts.filter(|(part, _)| part.side != self.parts[winner].side);
        let beaten = &armies[winner].commander.beaten;
        enemies.all(|(part, army)| part.withdrawing && beaten.contains(&army.family()))
    }

    /// The parts of a split army win one Renown between them. It goes to the army that they were
    /// split from, or else to the first of them.
    fn is_senior(&self, index: usize, armies: &[Army]) -> bool {
        let family = (armies[index].family(), self.parts[index].side);
        let holds = |part: &usize| self.parts[*part].fate.is_none();
        let kin = (0..armies.len())
            .filter(|part| (armies[*part].family(), self.parts[*part].side) == family)
            .filter(holds);
        kin.min_by_key(|part| armies[*part].origin.is_some()) == Some(index)
    }

    /// Whether the enemy of `winner` began strong enough for beating it to bring Renown.
    fn was_worthy(&self, rules: &Rulebook, winner: Side) -> bool {
        let began = |side| {
            self.parts
                .iter()
                .filter(|part| part.side == side)
                .map(|part| u64::from(part.starting_health))
                .sum::<u64>()
        };
        began(winner.enemy()) * 100 >= began(winner) * u64::from(rules.battle.worthy_enemy_percent)
    }
}

/// The Renown for beating one of `enemies` who had beaten this commander, once for each defeat.
fn avenge(rules: &Rulebook, army: &mut Army, enemies: &[&Army]) -> i32 {
    let renown = army.bonus(rules, Effect::RevengeRenown);
    let grudges = &mut army.commander.grudges;
    let grudge = grudges
        .iter()
        .position(|victor| enemies.iter().any(|enemy| enemy.id == *victor));
    grudge.filter(|_| renown != 0).map_or(0, |grudge| {
        grudges.remove(grudge);
        renown
    })
}
