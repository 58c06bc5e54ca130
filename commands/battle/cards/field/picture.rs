//! What the picture of the field shows of a round, or of the battle at rest.

use itertools::Itertools;

use super::round::{RoundFacts, stance_word};
use super::{FieldNarrator, abridged, fate_word};

use tercio::draw::field::{Battlefield, Block, Deployment};
use tercio::rules::field::{Fate, Side};
use tercio::text::counted;

impl FieldNarrator<'_> {
    pub(super) fn battlefield(&self, round: &RoundFacts) -> Battlefield {
        Battlefield {
            ground: self.report.ground,
            terrain: self.rules.map.clone(),
            sides: Side::BOTH.map(|side| self.deployment(side, round)),
        }
    }

    fn deployment(&self, side: Side, round: &RoundFacts) -> Deployment {
        let parts = self
            .parts_of(side)
            .filter(|part| round.present.contains(part))
            .collect_vec();
        let sum = |value: &dyn Fn(usize) -> u32| parts.iter().copied().map(value).sum::<u32>();
        let health = sum(&|part| self.health_after(round, part));
        let leader = &self.army(round.leaders[side.index()]).name;
        let parting_blow = round.parting_blow.filter(|(striker, _)| *striker == side);
        let roll = round
            .shock
            .map(|pools| &pools[side.index()])
            .or(parting_blow.map(|(_, pool)| pool));
        let hits = roll
            .into_iter()
            .flat_map(|pool| pool.faces.iter().filter(|face| **face >= pool.target));
        Deployment {
            name: match parts.len() {
                0 | 1 => abridged(leader, 22),
                count => format!(
                    "{} +{}",
                    abridged(leader, 12),
                    counted(count as u32 - 1, "ally", "allies")
                ),
            },
            health,
            max_health: sum(&|part| self.army(part).max_health),
            lost: sum(&|part| round.lost(part)),
            stance: round.stances[side.index()],
            heading: self.heading(side, round, &parts),
            has_won: self
                .report
                .outcome
                .map_or(round.winner, |outcome| outcome.winner())
                == Some(side),
            hits: hits.copied().collect(),
            caption: match roll {
                Some(pool) => format!(
                    "{} on {}",
                    counted(pool.hits, "hit", "hits"),
                    counted(pool.count, "die", "dice")
                ),
                None => format!("{} soldiers", self.headcount(health)),
            },
            units: parts
                .iter()
                .flat_map(|part| self.blocks(*part, round))
                .collect(),
        }
    }

    fn heading(&self, side: Side, round: &RoundFacts, parts: &[usize]) -> String {
        if round.number == 0 {
            return ["attacker", "defender"][side.index()].to_owned();
        }
        let stance = stance_word(round.stances[side.index()]);
        let fate = round.left.get(&round.leaders[side.index()]);
        let all_left = parts.iter().all(|part| round.left.contains_key(part));
        match (fate.filter(|_| all_left), round.stance_dice[side.index()]) {
            (Some(Fate::Withdrew), _) => fate_word(Fate::Withdrew).to_owned(),
            (Some(fate), _) => format!("{stance}, {}", fate_word(*fate)),
            (None, 0) => stance,
            (None, dice) => format!("{stance} +{dice}"),
        }
    }

    fn blocks(&self, part: usize, round: &RoundFacts) -> impl Iterator<Item = Block> {
        let army = self.army(part);
        let units = army.soldiers(self.rules).zip(army.disorder()).enumerate();
        units.map(move |(unit, (soldier, disorder))| Block {
            arm: soldier.arm,
            is_heavy: soldier.shock > soldier.skirmish,
            in_reserve: army.reserve.contains(&unit),
            is_leaving: round.left.contains_key(&part),
            disorder,
            orders: round.orders_of(part, unit).collect(),
        })
    }
}
