//! A campaign within its war: the turn, the GM's staging, pacts, and what each viewer knows.

mod atlas;
mod backdrop;
mod battle_names;
mod chronicle;
mod dispositions;
mod faction_edit;
mod fog;
mod known;
mod late_battles;
mod levies;
mod map_proposal;
mod market;
mod namesakes;
mod news;
mod objectives;
mod pacts;
pub(super) mod party;
mod resolving;
mod scenario;
mod staging;
#[cfg(test)]
mod tests;
mod turn;
mod typed;

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub use chronicle::{Annal, Chronicle, SealedOrder, Secret};
pub use dispositions::MAX_SKETCHES;
pub use faction_edit::{FactionEdit, FactionSheet};
pub use fog::Station;
pub use known::{Defences, Garrison, KnownPlace, PublicBoard, UnsealedPost};
pub use map_proposal::{MapExtras, MapProposal};
pub use pacts::{Overture, Parleyed, VoteCount};
pub use resolving::Resolved;
pub use scenario::{ArmySetup, FactionSetup, MAX_SCENARIO_BYTES, ReadyWar, ScenarioFile};
pub use staging::PlaceEdit;
pub use turn::Ruling;
pub use typed::{MAX_WORDS, TypedOrder};

use super::{News, PieceKind, Result, Step, War, refuse};
use tercio_ids::{ChannelId, PieceId};
use tercio_rules::army::{Army, Objective};
use tercio_rules::campaign::{Board, BoardEditor, Post, Report};
use tercio_rules::ranges::{MAX_ROWS, items};
use tercio_text::same;

/// Where and when the last turn was resolved.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct CampaignInfo {
    /// The channel for the turn reports, and for the threads of battles.
    #[garde(skip)]
    pub channel: ChannelId,
    /// The last turn's entry in the log.
    #[garde(skip)]
    pub entry: Option<u64>,
    /// The sample's armies, which a newcomer may choose among before joining a faction.
    #[garde(custom(items(0..=MAX_ROWS)))]
    pub on_offer: Vec<PieceId>,
    /// Every turn so far was resolved by the players alone, with no GM and no deadline.
    #[serde(default, skip_serializing_if = "tercio_rules::is_default")]
    #[garde(skip)]
    pub self_paced: bool,
}

impl War {
    pub fn board(&self) -> Board<'_> {
        Board {
            rules: self.rules(),
            map: self.map.as_ref(),
            fog: self.settings.fog,
            armies: &self.armies,
            campaign: &self.campaign,
        }
    }

    /// A campaign that has started and is not over.
    pub fn has_turns(&self) -> bool {
        self.settings.is_campaign() && !self.campaign.is_over()
    }

    pub(super) fn is_garrison(&self, army: PieceId) -> bool {
        self.campaign
            .clashes
            .values()
            .any(|clash| clash.garrison == Some(army))
    }

    fn require_turns(&self) -> Result<()> {
        match (self.settings.is_campaign(), self.campaign.is_over()) {
            (false, _) => refuse(
                "There are no turns here, as no campaign has started. A GM can begin one with \
                 /campaign start, and sample:true makes it ready to play.",
            ),
            (_, true) => refuse("This war is over. /campaign chronicle tells its story."),
            _ => Ok(()),
        }
    }
}

impl Step<'_> {
    /// Changes the campaign by its rules, and returns the news of it too.
    fn edit_board<T>(&mut self, act: impl FnOnce(&mut BoardEditor) -> T) -> (T, Report) {
        self.edit_board_for_turn(self.war.campaign.turn(), act)
    }

    /// The same, with the news filed under `turn`.
    fn edit_board_for_turn<T>(
        &mut self,
        turn: u32,
        act: impl FnOnce(&mut BoardEditor) -> T,
    ) -> (T, Report) {
        let (rules, war) = (self.rules(), &mut *self.war);
        // The change may end the week, and its news is still in that week's report.
        let is_late = turn < war.campaign.turn();
        let others = war.pieces().filter(|piece| piece.kind != PieceKind::Army);
        let mut editor = BoardEditor {
            reserved_names: others.map(|piece| piece.name.to_owned()).collect(),
            rules: &rules,
            map: war.map.as_ref(),
            fog: war.settings.fog,
            armies: &mut war.armies,
            campaign: &mut war.campaign,
            dice: &mut self.dice,
            last_id: war.counters.last_id,
            report: Report::default(),
            departures: Vec::new(),
        };
        let done = act(&mut editor);
        let BoardEditor {
            last_id,
            report,
            departures,
            ..
        } = editor;
        if last_id != war.counters.last_id {
            war.counters.edit().last_id = last_id;
        }
        war.record_news(turn, is_late, &report);
        self.tell_of_departures(departures);
        (done, report)
    }

    /// Brings the factions' knowledge up to date.
    pub(super) fn survey(&mut self) {
        self.edit_board(|editor| editor.survey());
    }

    /// To be called after any change to the map. `is_new` says that it replaced another, or none.
    pub fn map_changed(&mut self, is_new: bool) {
        self.edit_board(|editor| {
            if is_new {
                editor.start_on_new_map()
            } else {
                editor.fit_to_map()
            }
            editor.review_objectives();
            editor.survey();
        });
    }

    /// Makes the board follow whatever this step has done to armies: raising, editing, giving or disbanding them.
    pub fn muster(&mut self) {
        if !self.war.settings.is_campaign() {
            return;
        }
        let aim = |army: &Army| army.objective.as_ref().and_then(Objective::deed);
        let looks = |army: &Army| {
            (
                army.name.clone(),
                army.player,
                army.faction.clone(),
                aim(army),
            )
        };
        let changed = self.war.armies.touched().filter(|(id, before)| {
            before.map(looks) != self.war.armies.get(id).map(looks) && !self.war.is_garrison(**id)
        });
        let changed: Vec<PieceId> = changed.map(|(id, _)| *id).collect();
        self.follow_all(&changed);
        for id in changed {
            let Some(post) = self.war.campaign.posts.get(&id) else {
                continue;
            };
            let mission = post.mission.as_ref();
            if aim(&self.war.armies[id]) != mission.map(|mission| (mission.aim, mission.target)) {
                self.edit_board(|editor| editor.review_objective(id));
            }
        }
    }

    /// Takes from each player the armies that they have on another side, where there may be any.
    /// A step does so before its action, which must not show them, and after an import.
    pub(super) fn check_sides(&mut self) {
        if !self.war.has_unchecked_sides || !self.war.settings.is_campaign() {
            return;
        }
        let played = (self.war.armies.values()).filter(|army| army.player.is_some());
        let losses = played
            .map(|army| self.war.notice(army, News::Taken))
            .collect_vec();
        self.follow_all(&losses.iter().map(|loss| loss.army).collect_vec());
        // The end of the step tells the other players.
        for loss in losses {
            if loss.player == self.actor.user && self.war.armies[loss.army].player.is_none() {
                self.notify(loss);
            }
        }
    }

    fn follow_all(&mut self, armies: &[PieceId]) {
        let mut is_survey_due = false;
        for id in armies {
            is_survey_due |= self.follow(*id);
        }
        if is_survey_due {
            self.survey();
        }
    }

    /// Returns whether others may now see something else.
    fn follow(&mut self, id: PieceId) -> bool {
        let post = self.war.campaign.posts.get(&id).map(|post| post.faction);
        let Some(army) = self.war.armies.get(&id) else {
            self.war.drafts.remove(&id);
            self.war.drills.remove(&id);
            if post.is_some() {
                self.edit_board(|editor| editor.strike_off(id, None));
            }
            return post.is_some();
        };
        let player = army.player;
        let named = (army.faction.clone())
            .or_else(|| self.war.settings.members.get(&player?).cloned())
            .or_else(|| player.and(self.smallest_faction()))
            .unwrap_or_else(|| self.free_company());
        let mut sightings = self.war.campaign.sightings.get(&id).into_iter().flatten();
        let is_renamed =
            sightings.any(|shared| shared.seen.in_sight && shared.seen.name != army.name);
        let faction = self
            .war
            .campaign
            .faction_named(&named)
            .unwrap_or_else(|| self.edit_board(|editor| editor.faction(&named)).0);
        let spelled = self.war.campaign.factions[faction].name.clone();
        self.war.armies[id].faction = Some(spelled.clone());
        let listed = &self.war.settings.factions;
        if !listed.is_empty() && !listed.iter().any(|known| same(known, &spelled)) {
            self.war.settings.edit().factions.push(spelled.clone());
        }
        match post {
            None => self.edit_board(|editor| editor.deploy(id, faction, None)).0,
            Some(old) if old != faction => self.war.campaign.posts[id].change_sides(faction),
            Some(_) => {}
        }
        if let Some(player) = player {
            match self.war.settings.members.get(&player) {
                None => drop(self.war.settings.edit().members.insert(player, spelled)),
                // Nothing that happens to an army changes its player's side.
                Some(own) if !same(own, &spelled) => self.change_command(id, None),
                Some(_) => {}
            }
            if self.war.campaign.course.beaten.contains_key(&player) {
                self.war.campaign.course.edit().beaten.remove(&player);
            }
        }
        if post != Some(faction) {
            self.number_namesake(id);
        }
        post != Some(faction) || is_renamed
    }

    /// Of the listed factions, the one with the fewest players.
    fn smallest_faction(&self) -> Option<String> {
        let settings = &self.war.settings;
        let players = settings.members.values().counts();
        let listed = settings.factions.iter();
        listed.min_by_key(|faction| players.get(faction)).cloned()
    }

    /// Stands a detachment that a GM has split off beside its army.
    pub(super) fn post_beside(&mut self, part: PieceId, army: PieceId) {
        if let Some(post) = self.war.campaign.posts.get(&army).map(Post::detached) {
            self.war.campaign.posts.insert(part, post);
            self.survey();
        }
    }

    /// Hands the places that an army took to the one that a GM has merged it into.
    pub(super) fn bequeath(&mut self, junior: PieceId, senior: PieceId) {
        self.edit_board(|editor| editor.strike_off(junior, Some(senior)));
        self.survey();
    }

    /// A faction for an army that has none. It is not named for the army, which may be a secret.
    pub(super) fn free_company(&self) -> String {
        let is_free = |name: &String| !self.war.faction_names().any(|known| same(known, name));
        (1..)
            .map(|number| format!("Free Company {number}"))
            .find(is_free)
            .unwrap_or_default()
    }
}
