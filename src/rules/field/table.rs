//! A battle that its players fight on a real table, and whose result they report.

use serde::{Deserialize, Serialize};

use super::{Fate, FieldBattle, FieldEvent, Side};
use crate::army::Army;
use crate::book::{Problem, Rulebook, ranges, within};
use crate::percent_of;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Losses {
    Light,
    Heavy,
    Crushing,
}

impl Losses {
    pub const ALL: [Self; 3] = [Self::Light, Self::Heavy, Self::Crushing];
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableResult {
    /// `None` for a draw.
    pub winner: Option<Side>,
    pub losses: Losses,
}

/// In percent of Health.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LossShares {
    pub winner: u32,
    pub loser: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableNumbers {
    light: LossShares,
    heavy: LossShares,
    crushing: LossShares,
    pub dispute_hours: u32,
}

impl TableNumbers {
    pub fn shares(&self, losses: Losses) -> &LossShares {
        match losses {
            Losses::Light => &self.light,
            Losses::Heavy => &self.heavy,
            Losses::Crushing => &self.crushing,
        }
    }

    pub fn validate(&self) -> Result<(), Problem> {
        ranges!("battle.table", self; dispute_hours => 0..=1_000;);
        for losses in Losses::ALL {
            ranges!(format!("battle.table.{losses}"), self.shares(losses); winner, loser => 0..=99;);
        }
        Ok(())
    }
}

impl TableResult {
    /// The share of its Health that `side` loses.
    pub fn percent_lost(self, rules: &Rulebook, side: Side) -> u32 {
        let shares = rules.battle.table.shares(self.losses);
        match self.winner {
            None => shares.winner.midpoint(shares.loser),
            Some(winner) if winner == side => shares.winner,
            Some(_) => shares.loser,
        }
    }
}

impl FieldBattle {
    /// Ends the battle with its aftermath. After light losses the loser withdraws, and after any other it routs.
    pub fn settle_on_table(
        &mut self,
        rules: &Rulebook,
        armies: &mut [Army],
        result: TableResult,
    ) -> Vec<FieldEvent> {
        let parts = self.parts.iter_mut().zip(&mut *armies);
        for (part, army) in parts.filter(|(part, _)| part.fate.is_none()) {
            army.health -= percent_of(army.health, result.percent_lost(rules, part.side));
            if result.winner == Some(part.side.enemy()) {
                part.withdrawing = result.losses == Losses::Light;
                part.fate = Some(if part.withdrawing {
                    Fate::Withdrew
                } else {
                    Fate::Routed
                });
            }
        }
        self.call_off(rules, armies, result.winner)
    }
}
