//! Battles on a real table: one side reports the result, and the other confirms it.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::ids::{BattleId, PieceId, UserId};
use crate::rules::field::{Side, TableResult};
use crate::war::{Battle, FieldReport, Result, Step, View, War, refuse};

/// A result that waits for the other side's word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub by: Side,
    pub result: TableResult,
}

pub enum Reported {
    /// `ask` holds the players to ping, where that is news. With no player to confirm it, a GM does.
    Claimed {
        ask: Vec<UserId>,
    },
    Settled(Box<FieldReport>),
}

impl War {
    /// Once dice have fought a round, they fight the rest.
    pub(in crate::war) fn waits_for_table(&self, battle: &Battle) -> bool {
        self.settings.battles_on_table
            && battle.fight.field().is_some_and(|field| field.rounds == 0)
    }

    pub(in crate::war) fn is_on_table(&self, army: PieceId) -> bool {
        self.settings.battles_on_table
            && (self.battle_of(army)).is_some_and(|battle| self.waits_for_table(battle))
    }
}

impl<'a> View<'a> {
    pub fn waits_for_table(self, battle: &Battle) -> bool {
        self.war.waits_for_table(battle)
    }

    pub fn players_on(self, battle: &Battle, side: Side) -> Vec<UserId> {
        let players = self.players_in(battle).into_iter();
        let on_side = players.filter(|(_, on)| *on == side);
        on_side.map(|(player, _)| player).collect()
    }

    /// A battle on the table, and the side that the viewer reports for. A GM speaks for both, and so
    /// does a player who commands both.
    pub fn table_battle(self, id: BattleId) -> Result<(&'a Battle, Option<Side>)> {
        let battle = self.battle(id)?;
        if !self.waits_for_table(battle) {
            return refuse("That battle is fought with dice now. /battle status shows it.");
        }
        if self.viewer.is_gm {
            return Ok((battle, None));
        }
        self.own_in(battle)?;
        let is_own = |side: &Side| {
            let mut armies = self.standing(battle).filter(|(_, on)| on == side);
            armies.any(|(army, _)| self.viewer.plays(army))
        };
        Ok((
            battle,
            Side::BOTH.into_iter().filter(is_own).exactly_one().ok(),
        ))
    }
}

impl Step<'_> {
    /// The same result from both sides settles the battle.
    pub fn report_result(&mut self, id: BattleId, result: TableResult) -> Result<Reported> {
        let (battle, side) = self.view().table_battle(id)?;
        let agrees = |by: &Side| {
            battle.claim
                == Some(Claim {
                    by: by.enemy(),
                    result,
                })
        };
        let Some(by) = side.filter(|by| !agrees(by)) else {
            let (battle, rules) = (battle.clone(), self.rules());
            // The other side has seen it, so no player can take it back.
            self.revealed = true;
            let report = self.on_field(battle, |field, armies, _| {
                field.settle_on_table(&rules, armies, result)
            });
            let report = FieldReport {
                on_table: true,
                ..report
            };
            return Ok(Reported::Settled(report.into()));
        };
        let mut ask = self.view().players_on(battle, by.enemy());
        let is_unplayed = ask.is_empty();
        let earlier = self.war.battles[id].claim.replace(Claim { by, result });
        if earlier.is_some_and(|earlier| earlier.by == by) {
            ask.clear();
        } else if is_unplayed {
            let words = "The result of a battle on the table waits for your word.";
            self.alert(crate::war::Addressee::Gms, words);
        }
        Ok(Reported::Claimed { ask })
    }

    /// The claim that the actor may answer.
    fn claim_to_answer(&self, id: BattleId) -> Result<Claim> {
        let (battle, side) = self.view().table_battle(id)?;
        match battle.claim {
            None => refuse(
                "That result no longer stands. /battle status has the buttons to report one.",
            ),
            Some(claim) if Some(claim.by) == side => {
                refuse("Your side reported that. The other side or a GM answers it.")
            }
            Some(claim) => Ok(claim),
        }
    }

    /// `result` is the one that the actor was shown.
    pub fn confirm_result(&mut self, id: BattleId, result: TableResult) -> Result<Reported> {
        if self.claim_to_answer(id)?.result != result {
            return refuse("Another result has been reported since. /battle status shows it.");
        }
        self.report_result(id, result)
    }

    /// Returns the side that had reported it.
    pub fn dispute_result(&mut self, id: BattleId) -> Result<Side> {
        let claim = self.claim_to_answer(id)?;
        self.war.battles[id].claim = None;
        Ok(claim.by)
    }
}
