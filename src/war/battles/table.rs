//! Battles on a real table: one side reports the result, and the other confirms it.

use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Addressee, Battle, FieldReport, Result, Step, View, War, Which, refuse};
use tercio_ids::{BattleId, PieceId, UserId};
use tercio_rules::field::{Losses, Side, TableResult};

/// A result that waits for the other side's word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub by: Side,
    pub result: TableResult,
    pub at: Timestamp,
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
    pub(crate) fn waits_for_table(&self, battle: &Battle) -> bool {
        self.settings.battles_on_table
            && battle.fight.field().is_some_and(|field| field.rounds == 0)
    }

    /// Whether the army's side has yet to report its battle, or to answer the other side's report.
    pub(crate) fn owes_result(&self, army: PieceId) -> bool {
        let owes = |battle: &Battle| {
            let mut members = battle.fight.members();
            let has_reported =
                |claim: Claim| members.any(|member| member.id == army && member.side == claim.by);
            self.waits_for_table(battle) && !battle.claim.is_some_and(has_reported)
        };
        self.settings.battles_on_table && self.battle_of(army).is_some_and(owes)
    }

    pub(crate) fn has_open_claim(&self) -> bool {
        let mut battles = self.battles.values();
        battles.any(|battle| battle.claim.is_some() && self.waits_for_table(battle))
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
        let alike = battle.claim.filter(|claim| claim.result == result);
        let Some(by) = side.filter(|side| alike.is_none_or(|claim| claim.by == *side)) else {
            let battle = battle.clone();
            return Ok(Reported::Settled(self.settle(battle, result).into()));
        };
        if alike.is_some() {
            return Ok(Reported::Claimed { ask: Vec::new() });
        }
        let (ask, at) = (self.view().players_on(battle, by.enemy()), self.now);
        self.war.battles[id].claim = Some(Claim { by, result, at });
        // Its undo would leave the other side with a card that no longer stands.
        self.revealed = true;
        if ask.is_empty() {
            self.alert(Addressee::Gms, "A battle's result waits for your word.");
        }
        Ok(Reported::Claimed { ask })
    }

    /// To leave a battle on the table is to report it lost, with light losses. `None` for any other battle.
    pub fn concede(&mut self, army: Which) -> Result<Option<(BattleId, Reported)>> {
        let view = self.view();
        let army = view.commanded_army(army)?.id;
        let battle = view
            .battle_of(army)
            .filter(|battle| view.waits_for_table(battle));
        let own = battle.and_then(|battle| {
            let (_, side) = view.standing(battle).find(|(piece, _)| piece.id == army)?;
            Some((battle.id, side))
        });
        let Some((id, side)) = own else {
            return Ok(None);
        };
        let result = TableResult {
            winner: Some(side.enemy()),
            losses: Losses::Light,
        };
        Ok(Some((id, self.report_result(id, result)?)))
    }

    fn settle(&mut self, battle: Battle, result: TableResult) -> FieldReport {
        let rules = self.rules();
        // The other side has seen it, so no player can take it back.
        self.revealed = true;
        let report = self.on_field(battle, |field, armies, _| {
            field.settle_on_table(&rules, armies, result)
        });
        FieldReport {
            on_table: true,
            ..report
        }
    }

    /// As the turn resolves, a loser gains nothing by silence: a result stands if a GM advances the
    /// turn, or if a player has had time to dispute it.
    pub(crate) fn settle_undisputed(&mut self, battle: &Battle) -> Option<FieldReport> {
        let claim = battle.claim.filter(|_| self.war.waits_for_table(battle))?;
        let hours = self.now.duration_since(claim.at).as_hours();
        let was_open_to_dispute = hours >= i64::from(self.war.rules().battle.table.dispute_hours)
            && !self.view().players_on(battle, claim.by.enemy()).is_empty();
        let is_by_gm = self.actor.is_gm && self.actor.user.is_some();
        (is_by_gm || was_open_to_dispute).then(|| self.settle(battle.clone(), claim.result))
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
        self.alert(Addressee::Gms, "A battle's result is disputed.");
        Ok(claim.by)
    }
}
