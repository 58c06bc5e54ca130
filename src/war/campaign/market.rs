//! Buying Supplies, and sending gold or Supplies to another army.

use crate::{Addressee, PieceKind, Refusal, Result, Step, View, Which, refuse};
use tercio_ids::PieceId;
use tercio_rules::army::MAX_GOLD;
use tercio_rules::campaign::{Adjustment, ArmyEvent};
use tercio_text::{clip, suggestion, thousands};

const ARMY: &[PieceKind] = &[PieceKind::Army];

impl<'a> View<'a> {
    /// The most Supplies that an army of the viewer's can buy now, as far as its gold reaches.
    pub fn market(self, id: PieceId) -> u32 {
        if self.posted(id).is_err() || self.battle_of(id).is_some() {
            return 0;
        }
        let affordable = self.war.armies[id].treasury / self.rules().campaign.upkeep.supply_gp;
        self.war.board().supplies_on_sale(id).min(affordable)
    }

    /// The armies that wagons can find: those that the viewer knows in full, and those in sight.
    pub fn recipients(self) -> impl Iterator<Item = (PieceId, &'a str)> + Clone {
        let in_sight = self.sightings().filter(|(_, seen)| seen.in_sight);
        let known = self.armies().map(|army| (army.id, army.name.as_str()));
        known.chain(in_sight.map(|(id, seen)| (id, seen.name.as_str())))
    }

    fn recipient(self, typed: &str) -> Result<(PieceId, &'a str)> {
        let named = self.known_as(typed, ARMY)?;
        let is_there =
            |id: PieceId| self.war.armies.get(&id).is_some() && !self.war.is_garrison(id);
        let found = self
            .recipients()
            .find(|(id, _)| Some(*id) == named && is_there(*id));
        found.ok_or_else(|| {
            Refusal(format!(
                "No army called \"{}\" is on your side or in sight.{}",
                clip(typed, 60),
                suggestion(typed, self.recipients().map(|(_, name)| name))
            ))
        })
    }
}

impl Step<'_> {
    /// Without a `count`, the army buys all that it can. Returns the army and what it bought.
    pub fn buy_supplies(
        &mut self,
        which: impl Into<Which>,
        count: Option<u32>,
    ) -> Result<(PieceId, u32)> {
        let id = self.command_posted(which)?;
        self.require_at_peace(id)?;
        let (board, army) = (self.war.board(), &self.war.armies[id]);
        let (numbers, post) = (&board.rules.campaign.upkeep, board.post(id));
        let on_sale = board.supplies_on_sale(id);
        let count = count.unwrap_or(self.view().market(id).max(1));
        if board.is_besieged(post) {
            return refuse(format!(
                "{} is shut in by a siege, and nobody sells food there. It can sally, or march to break out.",
                army.name
            ));
        }
        if !board.is_quartered(post) {
            return refuse(format!(
                "{} is {}, and only a friendly settlement that is not besieged sells Supplies. \
                 March to one, or forage.",
                army.name,
                board.location(post.at).whereabouts()
            ));
        }
        if !(1..=on_sale).contains(&count) {
            return refuse(format!(
                "A market fills an army's wagons for up to {} weeks, so {} can buy {on_sale} more \
                 Supplies, not {count}.",
                numbers.market_weeks, army.name
            ));
        }
        if count > self.view().market(id) {
            return refuse(format!(
                "Supplies cost {} gp each, and the {} gp of {} buy {}.",
                thousands(numbers.supply_gp),
                thousands(army.treasury),
                army.name,
                self.view().market(id)
            ));
        }
        self.edit_board(|editor| editor.buy_supplies(id, count));
        Ok((id, count))
    }

    /// Returns the army that sent them, and the name of the one that has them now.
    pub fn send(
        &mut self,
        which: impl Into<Which>,
        to: &str,
        gold: u32,
        supplies: u32,
    ) -> Result<(PieceId, String)> {
        let id = self.command(which, ARMY)?;
        self.require_at_peace(id)?;
        let (other, name) = self.view().recipient(to)?;
        let name = name.to_owned();
        self.check_sending(id, (other, &name), gold, supplies)?;
        let rules = self.rules();
        let load = |sign: i64| Adjustment {
            gold: sign * i64::from(gold),
            ..Adjustment::supplies(sign * i64::from(supplies))
        };
        load(-1).apply(&rules, &mut self.war.armies[id]);
        if self.war.has_turns() {
            let sender = self.war.board().army_ref(id);
            if let Some(player) = self.war.armies[other]
                .player
                .filter(|_| !self.has_sent_this_turn(id, other))
            {
                let board = self.war.board();
                let side = board.faction_name(board.post(id).faction);
                let words = format!("Wagons from {sender} ({side}) have reached {name}.");
                self.alert(Addressee::User(player), words);
            }
            self.edit_board(|editor| editor.befall(other, ArmyEvent::Received(sender), load(1)));
            self.ruled.insert(other);
        } else {
            load(1).apply(&rules, &mut self.war.armies[other]);
        }
        // The other player has been told, and may count on it.
        let player = self.war.armies[other].player;
        self.revealed = player.is_some() && player != self.war.armies[id].player;
        Ok((id, name))
    }

    fn has_sent_this_turn(&self, id: PieceId, other: PieceId) -> bool {
        let mut diary = self.war.campaign.diaries.get(&other).into_iter().flatten();
        diary.any(|line| {
            line.week == self.war.campaign.turn()
                && matches!(&line.event, ArmyEvent::Received(from) if from.0 == id)
        })
    }

    fn check_sending(
        &self,
        id: PieceId,
        (other, name): (PieceId, &str),
        gold: u32,
        supplies: u32,
    ) -> Result<()> {
        let (board, army) = (self.war.board(), &self.war.armies[id]);
        let [own, theirs] = [id, other].map(|army| board.campaign.posts.get(&army));
        let is_apart = own
            .zip(theirs)
            .is_some_and(|(own, theirs)| board.distance(own.at, theirs.at) > 0);
        let is_foreign = own
            .zip(theirs)
            .is_some_and(|(own, theirs)| own.faction != theirs.faction);
        if other == id {
            refuse("An army cannot send to itself. Name another.")
        } else if !self.actor.is_gm && !board.is_trusted(id) {
            refuse("A newcomer can send wagons once their faction has let them in.")
        } else if !self.actor.is_gm && !army.blooded && board.turn() > 1 {
            // Otherwise a passer-by could join, hand over a new army's funds and leave.
            refuse(
                "An army that has joined a war under way can send wagons from its second turn on.",
            )
        } else if is_foreign && !self.actor.is_gm && self.has_sent_this_turn(id, other) {
            // Otherwise an enemy could crowd the news out of an army's dispatches.
            refuse("An army sends wagons to an army of another faction once in a turn.")
        } else if gold == 0 && supplies == 0 {
            refuse("Say how much to send, in gold, supplies or both.")
        } else if gold > army.treasury {
            refuse(format!(
                "{} has {} gp, not {}.",
                army.name,
                thousands(army.treasury),
                thousands(gold)
            ))
        } else if supplies > army.supplies {
            refuse(format!(
                "{} has {} Supplies, not {supplies}.",
                army.name, army.supplies
            ))
        } else if supplies > 0 && is_apart {
            refuse(format!(
                "Supplies go only to an army in the same hex, and {name} is elsewhere. Send gold, or march to it."
            ))
        } else if self.war.armies[other].treasury.saturating_add(gold) > MAX_GOLD {
            refuse(format!(
                "A treasury holds at most {} gp. Send less.",
                thousands(MAX_GOLD)
            ))
        } else {
            Ok(())
        }
    }
}
