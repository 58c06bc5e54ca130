//! Resolving a turn: last turn's open battles, the week, and the battles that it brings about.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::{Actor, Battle, FieldReport, Fight, Result, Step, War};
use tercio_dice::Dice;
use tercio_ids::{BattleId, PieceId};
use tercio_rules::campaign::{Clash, ClashKind, NamedId, PublicEvent, Report};
use tercio_rules::field::{FieldBattle, FieldEvent, Side};

/// A turn that has been resolved.
#[derive(Debug, Clone, Default)]
pub struct Resolved {
    /// The last turn that was played. That is the one before, if its open battles ended the war.
    pub turn: u32,
    /// What all heard between the last turn and this one, mostly of battles fought in threads.
    pub meanwhile: Vec<PublicEvent>,
    pub report: Report,
    /// Last turn's battles that were still open, and are now fought out by standing plans.
    pub overdue: Vec<FieldReport>,
    /// This turn's battles. Those without an outcome wait for their players.
    pub battles: Vec<FieldReport>,
}

impl War {
    /// Plays the turn on a copy, with every battle fought at once.
    pub fn rehearse(mut self, dice: &mut dyn Dice, now: jiff::Timestamp) -> Result<Resolved> {
        self.settings.edit().battles_by_plan = true;
        Step::new(&mut self, &Actor::timer(), dice, now).resolve_turn()
    }

    /// This includes the armies in a battle that is about to open.
    fn armies_in_battle(&self) -> BTreeSet<PieceId> {
        let members = self
            .battles
            .values()
            .flat_map(|battle| battle.fight.members());
        let called = self.campaign.clashes.values().flat_map(Clash::armies);
        members.map(|member| member.id).chain(called).collect()
    }
}

impl Step<'_> {
    /// Resolves the turn now, whoever is ready. A timer is a GM.
    pub fn advance_turn(&mut self) -> Result<Resolved> {
        self.actor
            .require_gm("advance the turn; it also resolves when every player is ready")?;
        self.war.campaign_info.edit().self_paced = false;
        self.resolve_turn()
    }

    /// [`Self::advance_turn`], after which the reports come to the GM's channel, unless that is a thread.
    pub fn advance_turn_here(&mut self, in_thread: bool) -> Result<Resolved> {
        if !in_thread && self.actor.is_gm {
            self.report_here()?;
        }
        self.note_missed_turn();
        self.advance_turn()
    }

    pub fn report_here(&mut self) -> Result<()> {
        self.actor.require_gm("say where the turn's reports go")?;
        self.war.campaign_info.edit().channel = self.actor.channel;
        Ok(())
    }

    /// Resolves the turn if nothing holds it up.
    pub fn advance_if_ready(&mut self) -> Result<Option<Resolved>> {
        if !self.war.is_turn_complete() {
            return Ok(None);
        }
        self.war.campaign_info.edit().self_paced = self.war.is_self_paced();
        self.note_missed_turn();
        self.resolve_turn().map(Some)
    }

    fn resolve_turn(&mut self) -> Result<Resolved> {
        self.war.can_advance()?;
        self.answer_offers();
        let turn = self.war.campaign.turn();
        let mut resolved = Resolved {
            turn,
            meanwhile: self.war.news_since_report(),
            ..Resolved::default()
        };
        (self.is_resolving, self.revealed, self.acted_for) = (true, true, None);
        self.played_turn = true;
        self.war.campaign_info.edit().entry = Some(self.war.counters.last_entry + 1);
        let unposted = std::mem::take(&mut self.further_battles);
        self.edit_board(|editor| editor.confirm_truces());
        for id in self.battles_on_the_board() {
            resolved.overdue.extend(self.fight_out(id));
        }
        resolved.battles = std::mem::take(&mut self.further_battles);
        for battle in resolved.overdue.iter().chain(&resolved.battles) {
            resolved.report.extend(Report::clone(&battle.sequel));
        }
        if !resolved.overdue.is_empty() {
            // The war may have waited only for these battles to be decided.
            self.edit_board(|editor| {
                editor.survey();
                editor.judge();
            });
        }
        if self.war.has_turns() {
            self.take_attendance();
            self.record_orders();
            self.record_disposition();
            self.play_week(&mut resolved);
        } else {
            resolved.turn = self.war.campaign.course.weeks_played.max(1);
        }
        self.further_battles = unposted;
        self.is_resolving = false;
        // The report tells the next deadline.
        self.keep_time();
        Ok(resolved)
    }

    fn play_week(&mut self, resolved: &mut Resolved) {
        let (clashes, report) = self.edit_board(|editor| editor.play_week());
        resolved.report.extend(report);
        self.open_clashes(clashes);
        for battle in std::mem::take(&mut self.further_battles) {
            resolved.report.extend(Report::clone(&battle.sequel));
            resolved.battles.push(battle);
        }
        let ((), report) = self.edit_board(|editor| {
            editor.end_week();
            editor.judge();
        });
        resolved.report.extend(report);
        self.carry_letters();
    }

    fn battles_on_the_board(&self) -> Vec<BattleId> {
        let is_posted = |id: PieceId| self.war.campaign.posts.get(&id).is_some();
        let battles = self
            .war
            .battles
            .values()
            .filter(|battle| battle.fight.members().any(|member| is_posted(member.id)));
        battles.map(|battle| battle.id).collect()
    }

    /// Finishes a field battle by standing plans. One under the quick rules is called off as it stands.
    fn fight_out(&mut self, id: BattleId) -> Option<FieldReport> {
        let battle = self.war.battles[id].clone();
        match &battle.fight {
            Fight::Field(_) => {
                let settled = self.settle_undisputed(&battle);
                Some(settled.unwrap_or_else(|| self.fight_field(battle, u32::MAX)))
            }
            Fight::Mass(fight) => {
                self.call_off_mass(&battle, fight.clone(), None);
                None
            }
        }
    }

    /// Opens these battles into [`Step::further_battles`], and fights each at once unless a player is to.
    fn open_clashes(&mut self, clashes: Vec<Clash>) {
        // All are on the board before any is fought, so that no winner marches into one of the others.
        let ids = clashes
            .iter()
            .map(|_| BattleId(self.war.new_id()))
            .collect_vec();
        for (id, clash) in ids.iter().zip(&clashes) {
            self.war.campaign.clashes.insert(*id, clash.clone());
        }
        for (id, clash) in ids.into_iter().zip(clashes) {
            let place = self.further_battles.len();
            let battle = self.open_clash(id, &clash);
            self.further_battles.insert(place, battle);
        }
    }

    fn open_clash(&mut self, id: BattleId, clash: &Clash) -> FieldReport {
        let opened = self.open_field_battle(
            id,
            self.war.name_battle(clash),
            self.war.campaign_info.channel,
            &clash.parts().collect_vec(),
            clash.ground,
            clash.ambusher,
        );
        let is_overdue = self.is_resolving && clash.week < self.war.campaign.turn();
        let is_by_plan = |battle| {
            is_overdue
                || self.war.settings.battles_by_plan
                || self.view().holdouts(battle).next().is_none()
        };
        if self.war.battles.get(&id).is_some_and(is_by_plan) {
            self.fight_through(opened)
        } else {
            opened
        }
    }

    /// Carries a finished field battle over to the board, where the winner over a small enemy goes
    /// on with its week.
    pub(crate) fn leave_field(
        &mut self,
        battle: &Battle,
        field: &FieldBattle,
        events: &[FieldEvent],
    ) -> Report {
        let Some(clash) = self.take_clash(battle.id, field) else {
            return Report::default();
        };
        // No battle outlasts the next turn, so one that was stored without its week is the last one's.
        let week = clash.week.max(self.war.campaign.course.weeks_played);
        let (was_running, fighting) = (self.war.has_turns(), self.war.armies_in_battle());
        let plans = |war: &War, id: PieceId| {
            let post = war.campaign.posts.get(&id)?;
            Some((post.at, post.order.clone()))
        };
        let planned = clash
            .armies()
            .map(|id| (id, plans(self.war, id)))
            .collect_vec();
        let (clashes, report) = self.edit_board_for_turn(week, |editor| {
            let battle = NamedId(battle.id, battle.name.clone());
            let undeterred = editor.conclude(&clash, &battle, field, events);
            editor.resume(&undeterred, week, &fighting)
        });
        // A player who was ready for another position or order gets to think again.
        for (id, before) in planned {
            if plans(self.war, id).is_some_and(|after| Some(after) != before) {
                self.war.campaign.posts[id].ready = false;
            }
        }
        self.open_clashes(clashes);
        // A turn does this once, at its end.
        if !self.is_resolving {
            self.edit_board(|editor| {
                editor.survey();
                editor.judge();
            });
        }
        self.ended_war_afield = was_running
            && !self.war.has_turns()
            && battle.channel != self.war.campaign_info.channel;
        report
    }

    /// A battle that a GM opened by hand counts as a meeting in this turn.
    fn take_clash(&mut self, battle: BattleId, field: &FieldBattle) -> Option<Clash> {
        if !self.war.settings.is_campaign() {
            return None;
        }
        let campaign = &mut self.war.campaign;
        campaign.clashes.remove(&battle).or_else(|| {
            let post = field
                .parts
                .iter()
                .rev()
                .find_map(|part| campaign.posts.get(&part.army))?;
            let side = |side: Side| {
                let parts = field.parts.iter().filter(|part| part.side == side);
                parts.map(|part| part.army).collect()
            };
            Some(Clash {
                week: campaign.turn(),
                ..Clash::new(post.at, ClashKind::Meeting, Side::BOTH.map(side))
            })
        })
    }
}
