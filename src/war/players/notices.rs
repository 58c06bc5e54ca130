//! What a player is told when somebody else changes their army, or when it leaves the war.

use std::collections::BTreeSet;

use garde::Validate;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Step, View, War};
use tercio_ids::{PieceId, UserId};
use tercio_rules::army::{Army, SheetLine};
use tercio_rules::campaign::{Departure, Dispatch, Location, OrderSummary};
use tercio_rules::ranges::{COUNT, MAX_LABEL, MAX_LIST, items, line, range};

/// A player's card keeps this many. The log keeps all.
const KEPT: usize = 12;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Notice {
    #[garde(custom(range(COUNT)))]
    pub week: u32,
    #[garde(skip)]
    pub army: PieceId,
    #[garde(custom(line(MAX_LABEL)))]
    pub name: String,
    /// Who may read the notice, beside the GMs.
    #[garde(dive)]
    pub player: Option<UserId>,
    #[garde(dive)]
    pub news: News,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum News {
    /// The player now commands the army.
    Given,
    /// The player no longer does.
    Taken,
    /// The player is back, and has it again from the bot.
    Returned,
    /// A GM disbanded the army, merged it into another or undid its raising.
    Removed,
    Edited(#[garde(dive, custom(items(0..=MAX_LIST)))] Vec<ArmyDifference>),
    /// A GM's undo made these changes.
    Undone(#[garde(dive, custom(items(0..=MAX_LIST)))] Vec<ArmyDifference>),
    Ruling(#[garde(dive)] Dispatch),
    /// The army was destroyed or merged, as its last dispatches tell.
    Departed(#[garde(dive, custom(items(0..=MAX_LIST)))] Vec<Dispatch>),
}

/// One thing that has changed for an army. A pair is the old value and then the new.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum ArmyDifference {
    Sheet(#[garde(dive)] [SheetLine; 2]),
    Position(#[garde(dive)] [Location; 2]),
    Order(#[garde(dive)] [Option<OrderSummary>; 2]),
    Ready(#[garde(skip)] [bool; 2]),
}

impl War {
    pub(crate) fn notice(&self, army: &Army, news: News) -> Notice {
        Notice {
            week: self.campaign.turn(),
            army: army.id,
            name: army.name.clone(),
            player: army.player,
            news,
        }
    }

    /// What has changed for an army since the last commit.
    fn differences(&self, before: &Army, after: &Army) -> Vec<ArmyDifference> {
        let (id, posts, rules) = (after.id, &self.campaign.posts, self.rules());
        let mut differences = Vec::new();
        // An undo of house rules may have taken away a kind that the army had.
        if before.missing_from(rules).is_none() {
            let sheet = before.differences(rules, after);
            differences.extend(sheet.into_iter().map(ArmyDifference::Sheet));
        }
        if let (Some(before), Some(after)) = (posts.committed(&id), posts.get(&id)) {
            let board = self.board();
            let positions = [before, after].map(|post| board.location(post.at));
            if positions[0] != positions[1] {
                differences.push(ArmyDifference::Position(positions));
            }
            let orders =
                [before, after].map(|post| Some(board.order_summary(id, post.order.as_ref()?)));
            if orders[0] != orders[1] {
                differences.push(ArmyDifference::Order(orders));
            }
            if before.ready != after.ready {
                differences.push(ArmyDifference::Ready([before.ready, after.ready]));
            }
        }
        differences
    }
}

impl<'a> View<'a> {
    /// The viewer's own, since they last looked, and last week's in any case.
    pub fn notices(self) -> impl Iterator<Item = &'a Notice> {
        let since = self.last_look();
        self.all_notices()
            .filter(move |notice| notice.week >= since)
    }

    pub(crate) fn all_notices(self) -> impl DoubleEndedIterator<Item = &'a Notice> {
        let own = self
            .viewer
            .user
            .and_then(|user| self.war.notices.get(&user));
        own.into_iter().flatten()
    }
}

impl Step<'_> {
    /// Puts a notice on its player's card, and in this step's entry of the log.
    pub(crate) fn notify(&mut self, notice: Notice) {
        if let Some(player) = notice.player {
            let kept = self.war.notices.edit(player);
            kept.push(notice.clone());
            kept.drain(..kept.len().saturating_sub(KEPT));
        }
        self.notices.push(notice);
    }

    pub(crate) fn tell_of_departures(&mut self, departures: Vec<Departure>) {
        for Departure { army, dispatches } in departures {
            self.ruled.insert(army.id);
            self.notify(self.war.notice(&army, News::Departed(dispatches)));
        }
    }

    /// Tells each player what this step has done to their armies, whatever the command. What
    /// the rules did has its own dispatches.
    pub(crate) fn tell_of_changes(&mut self) {
        if !self.war.has_turns() || self.played_turn || self.is_import {
            return;
        }
        let (war, is_undo) = (&*self.war, self.is_final);
        let armies = war.armies.touched().map(|(id, _)| *id);
        let touched: BTreeSet<PieceId> = armies
            .chain(war.campaign.posts.touched().map(|(id, _)| *id))
            .collect();
        let mut notices = Vec::new();
        for id in touched.difference(&self.ruled) {
            match (war.armies.committed(id), war.armies.get(id)) {
                (Some(before), Some(after)) if before.player == after.player => {
                    if after.player.is_none() || after.player == self.actor.user {
                        continue;
                    }
                    let differences = war.differences(before, after);
                    if !differences.is_empty() {
                        let news = if is_undo { News::Undone } else { News::Edited };
                        notices.push(war.notice(after, news(differences)));
                    }
                }
                (before, after) => {
                    let loss = if after.is_some() {
                        News::Taken
                    } else {
                        News::Removed
                    };
                    notices.extend(before.map(|army| war.notice(army, loss)));
                    notices.extend(after.map(|army| war.notice(army, News::Given)));
                }
            }
        }
        let is_for_another =
            |notice: &Notice| notice.player.is_some() && notice.player != self.actor.user;
        for notice in notices.into_iter().filter(is_for_another).collect_vec() {
            self.notify(notice);
        }
    }
}
