//! Whose word a mass fight needs before it goes on or is called off.

use itertools::Itertools;

use super::groups_in;
use crate::{Battle, Fight, Fought, Result, Step, View, War, refuse};
use tercio_ids::{BattleId, UserId};
use tercio_rules::field::Side;
use tercio_rules::mass::{Group, MassFight};

impl War {
    /// Who speaks for a group: its force's player, or else the one whose character it is or follows.
    pub(crate) fn player_of(&self, group: &Group) -> Option<UserId> {
        let piece = group.source.piece().and_then(|id| self.piece(id));
        piece.and_then(|piece| piece.player).or(group.player)
    }
}

/// The groups and characters that are still in a mass fight. A field battle has none.
fn present(battle: &Battle) -> impl Iterator<Item = &Group> {
    groups_in(battle).iter().filter(|group| group.has_a_turn())
}

impl View<'_> {
    /// Each player who still has a piece or a character in a battle, with their side.
    pub fn players_in(self, battle: &Battle) -> Vec<(UserId, Side)> {
        let pieces = self
            .standing(battle)
            .map(|(piece, side)| (piece.player, side));
        let groups = present(battle).map(|group| (self.war.player_of(group), group.side));
        let all = pieces.chain(groups);
        all.filter_map(|(player, side)| Some((player?, side)))
            .unique_by(|(player, side)| (*player, side.index()))
            .collect()
    }

    pub(crate) fn is_run_by_players(self, battle: &Battle) -> bool {
        let mut pieces = self.standing(battle);
        pieces.any(|(piece, _)| piece.player.is_some())
    }

    /// Whether the viewer has a part in a battle that players run. One between the GM's own forces
    /// goes on at the GM's word, whatever characters are in it.
    pub(crate) fn has_a_voice(self, battle: &Battle) -> bool {
        let is_own = |(player, _): &(UserId, Side)| Some(*player) == self.viewer.user;
        self.is_run_by_players(battle) && self.players_in(battle).iter().any(is_own)
    }

    /// The characters whom the next round waits for: one who is to act now, and one whom the bot
    /// would roll for.
    pub(crate) fn awaited_characters(self, battle: &Battle) -> Vec<&Group> {
        let (Some(fight), true) = (battle.fight.mass(), self.is_run_by_players(battle)) else {
            return Vec::new();
        };
        let is_rolled = |group: &&Group| {
            group.is_character()
                && group.player.is_some()
                && !group.by_hand
                && fight.takes_turns(group)
        };
        let rolled = present(battle).filter(is_rolled);
        let mut all = fight.up_next();
        all.extend(rolled);
        all.retain(|group| group.agreed_rounds == 0);
        all
    }

    /// Whether a side has troops that only a GM speaks for, and no player.
    fn is_gms_side(self, battle: &Battle, side: Side) -> bool {
        present(battle).any(|group| group.side == side)
            && self.players_in(battle).iter().all(|(_, on)| *on != side)
    }

    /// The players of a mass fight who have not asked for the draw that is on offer.
    pub fn against_draw(self, battle: &Battle) -> Vec<UserId> {
        let undecided = present(battle).filter(|group| !group.agreed_draw);
        let players = undecided.filter_map(|group| self.war.player_of(group));
        players.unique().collect()
    }

    /// Those who have a say in how many rounds are fought at once: the players' groups, and the
    /// characters who act at the table.
    pub(crate) fn with_a_say(self, fight: &MassFight) -> impl Iterator<Item = &Group> {
        let groups = fight.groups.iter().filter(|group| group.has_a_turn());
        groups.filter(move |group| group.by_hand || self.war.player_of(group).is_some())
    }
}

impl Step<'_> {
    /// Changes each group of a mass fight that the actor speaks for.
    fn for_own_groups(&mut self, battle: BattleId, change: impl Fn(&mut Group)) {
        let Some(mut fight) = self.war.battles[battle].fight.mass().cloned() else {
            return;
        };
        for group in &mut fight.groups {
            if self.war.player_of(group) == self.actor.user {
                change(group);
            }
        }
        self.war.battles[battle].fight = Fight::Mass(fight);
    }

    pub(crate) fn agree_to_rounds(&mut self, battle: BattleId, rounds: u32) {
        self.for_own_groups(battle, |group| group.agreed_rounds = rounds);
    }

    /// Fights as many of `rounds` as everybody has agreed to, and at least one.
    pub(crate) fn fight_agreed_rounds(&mut self, id: BattleId, rounds: u32) -> Fought {
        let (view, fight) = (self.view(), self.war.battles[id].fight.mass());
        let say = fight.into_iter().flat_map(|fight| view.with_a_say(fight));
        let wanted = |group: &Group| group.agreed_rounds.max(1);
        let unwilling = say.filter(|group| wanted(group) < rounds).collect_vec();
        let agreed = unwilling.iter().map(|group| wanted(group)).min();
        let named = |group: &Group| (group.name.clone(), group.player);
        let stopped_for = unwilling.into_iter().map(named).collect();
        let mut fought = self.fight(id, agreed.unwrap_or(rounds));
        if let Fought::Mass(report) = &mut fought
            && report.fight.outcome().is_none()
        {
            report.stopped_for = stopped_for;
        }
        fought
    }

    /// Notes a player's wish for a draw, and gives their side if anybody has yet to agree. Troops
    /// without a player need an opposing player's word, or else a GM's.
    pub(crate) fn ask_for_draw(&mut self, id: BattleId) -> Result<Option<Side>> {
        let (view, battle) = (self.view(), &self.war.battles[id]);
        let players = view.players_in(battle);
        let own = players.iter().find(|one| Some(one.0) == self.actor.user);
        let Some(&(user, side)) = own else {
            return view.own_in(battle).map(|_| None);
        };
        let needs_gm = Side::BOTH
            .into_iter()
            .any(|side| view.is_gms_side(battle, side))
            || (players.iter().all(|(player, _)| *player == user) && !view.referees(battle));
        let undecided = view.against_draw(battle);
        if !needs_gm && undecided.iter().all(|player| *player == user) {
            return Ok(None);
        }
        if !undecided.contains(&user) {
            return refuse("You have already offered to end it. The others or a GM must agree.");
        }
        self.for_own_groups(id, |group| group.agreed_draw = true);
        Ok(Some(*self.war.battles[id].offer.get_or_insert(side)))
    }
}
