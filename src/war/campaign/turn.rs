//! The turn: sealed orders, readiness and the GM's rulings.

use itertools::Itertools;

use super::TypedOrder;
use crate::refusal::line;
use crate::{News, PieceKind, Refusal, Result, Secret, Step, View, War, Which, refuse};
use tercio_ids::{PieceId, UserId};
use tercio_rules::army::Army;
use tercio_rules::campaign::{Adjustment, ArmyEvent, Dispatch, Post, TurnOrder, Verb};
use tercio_rules::map::Hex;
use tercio_text::listed;

const MAX_RULING: usize = 500;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Ruling {
    pub words: String,
    pub change: Adjustment,
    /// The turn waits for the player to give another order.
    pub reopens: bool,
}

impl War {
    pub(crate) fn players_where(&self, fits: impl Fn(PieceId, &Post) -> bool) -> Vec<UserId> {
        let posts = self.board().posts().filter(|(id, post)| fits(*id, post));
        posts
            .filter_map(|(id, _)| self.armies[id].player)
            .unique()
            .collect()
    }

    /// The players who have neither given every army an order this turn, nor said that they are ready.
    pub fn debtors(&self) -> Vec<UserId> {
        self.players_where(|_, post| !post.ordered && !post.ready)
    }

    pub fn can_advance(&self) -> Result<()> {
        self.require_turns()?;
        if self.campaign.posts.len() < 2 && !self.campaign.course.contested {
            return refuse("A war needs at least two armies. Raise them with /army create.");
        }
        Ok(())
    }
}

impl<'a> View<'a> {
    /// The free-text orders that the viewer may read and that await a ruling, each with its army.
    pub fn petitions(self) -> impl Iterator<Item = (&'a Army, &'a str)> {
        self.stations().filter_map(|station| {
            let post = station.post.filter(|post| post.awaits_ruling())?;
            Some((station.army, post.order()?.words.as_str()))
        })
    }

    /// Whether splitting and merging are orders for the turn, as they are for a player in a campaign.
    pub fn acts_by_orders(self) -> bool {
        self.has_turns() && !self.viewer.is_gm
    }

    /// Where no army is named, the viewer's only one at a siege that could take this order.
    pub fn fit_for(self, verb: Verb, which: Which) -> Which {
        let board = self.war.board();
        let at_sieges = self.stations().filter(|station| {
            self.viewer.may_command(station.army.into()) && board.has_siege(station.at)
        });
        let fit = at_sieges
            .map(|station| station.army.id)
            .filter(|id| board.check(*id, &TurnOrder::here(verb)).is_ok());
        match (which, fit.exactly_one()) {
            (Which::Only, Ok(id)) => Which::Id(id),
            (which, _) => which,
        }
    }

    /// The one besieged place whose garrison the viewer could order out.
    pub fn only_besieged(self) -> Result<Hex> {
        let own = self
            .places()
            .filter(|(_, place)| place.siege.is_some() && self.commands_garrison(place));
        match own.collect_vec()[..] {
            [(hex, _)] => Ok(hex),
            [] => refuse("No place of yours is besieged, so there is nobody to sally against."),
            ref all => refuse(format!(
                "Which place? Name one: {}",
                listed(all.iter().take(20).map(|(_, place)| &place.name))
            )),
        }
    }

    /// The log entry of the last turn, for a GM who would undo it.
    pub fn last_turn_entry(self) -> Result<u64> {
        self.viewer.require_gm("undo a turn")?;
        self.campaign_info().entry.ok_or_else(|| {
            Refusal("No turn has been resolved here. /undo takes back any other step.".into())
        })
    }

    /// Refuses a button that was drawn for another turn.
    pub fn require_turn(self, turn: u32) -> Result<()> {
        self.require_turns()?;
        match self.turn() {
            now if now == turn => Ok(()),
            now => refuse(format!(
                "That was for turn {turn}, and it is now turn {now}. Use /turn show."
            )),
        }
    }

    /// A copy of the war, on which a GM can [rehearse](War::rehearse) the turn.
    pub fn rehearsal(self) -> Result<War> {
        self.viewer.require_gm("preview a turn")?;
        self.war.can_advance()?;
        Ok(self.war.clone())
    }
}

impl Step<'_> {
    /// An army on the board that the actor may act for. An army takes orders in a battle too, so
    /// that an enemy who stalls there cannot cost the army its week.
    pub(super) fn command_posted(&mut self, which: impl Into<Which>) -> Result<PieceId> {
        let id = self.view().posted(which)?.0.id;
        self.command(id, &[PieceKind::Army])
    }

    pub fn give_typed_order(
        &mut self,
        which: impl Into<Which>,
        typed: &TypedOrder,
    ) -> Result<PieceId> {
        let id = self.command_posted(which)?;
        let order = self.view().read_order(id, typed)?;
        self.give_order(id, order)
    }

    /// Seals an army's order in place of any other. `None` withdraws the order.
    pub fn give_order(&mut self, army: PieceId, order: Option<TurnOrder>) -> Result<PieceId> {
        let id = self.command_posted(army)?;
        let Some(order) = order else {
            self.war.campaign.posts[id].drop_order();
            return Ok(id);
        };
        let (board, player) = (self.war.board(), self.war.armies[id].player);
        if order
            .with
            .is_some_and(|friend| !board.is_told_of(id, friend))
        {
            return refuse("You know of no such army to march with. Name another.");
        }
        self.seal_order(id, order.clone())?;
        // One order sends off two armies of one player.
        if let Some(friend) = order
            .companion()
            .filter(|friend| self.war.armies[*friend].player == player)
            && let Some(same) = self.war.board().accompanying(friend, id, &order)
        {
            self.command_posted(friend)?;
            self.seal_order(friend, same)?;
        }
        Ok(id)
    }

    fn seal_order(&mut self, id: PieceId, order: TurnOrder) -> Result<()> {
        let board = self.war.board();
        board.check(id, &order)?;
        let route = board.itinerary(id, &order)?.route;
        let post = &mut self.war.campaign.posts[id];
        (post.order, post.route, post.ordered) = (Some(order), route, true);
        Ok(())
    }

    /// Seals, or withdraws, a sally by the garrison of a besieged place.
    pub fn order_sally(&mut self, hex: Hex, sallies: bool) -> Result<()> {
        self.war.require_turns()?;
        let (view, board) = (self.view(), self.war.board());
        let place = board.place(hex).filter(|place| place.siege.is_some());
        let place = place.ok_or_else(|| {
            Refusal(format!(
                "There is no siege {}. /siege status lists them.",
                board.location(hex).whereabouts()
            ))
        })?;
        if view.faction.is_none() || view.faction != place.holder {
            self.actor.require_gm(&format!(
                "order a sally from {}, which your faction does not hold",
                place.name
            ))?;
        }
        let is_beaten = self
            .actor
            .user
            .is_some_and(|user| view.course().beaten.contains_key(&user));
        if !is_beaten && !place.holder.is_some_and(|holder| view.speaks_for(holder)) {
            self.actor
                .require_gm("order a sally without having an army of that faction")?;
        }
        if place.garrison.is_none() {
            return refuse(format!(
                "{} has no garrison behind its walls. An army in it can sally by its own order.",
                place.name
            ));
        }
        if let Some(siege) = &mut self.war.campaign.places[hex].siege {
            siege.sally = sallies;
        }
        Ok(())
    }

    /// Marks the named army, or else all of the actor's own. Returns them.
    pub fn set_ready(&mut self, which: Which, ready: bool) -> Result<Vec<PieceId>> {
        self.war.require_turns()?;
        let view = self.view();
        let own = view.own_stations().map(|station| station.army.id);

        let armies = match (which, own.collect_vec()) {
            (Which::Only, own) if !own.is_empty() => own,
            (Which::Only, _) if self.actor.is_gm => {
                return refuse(
                    "You command no army. Name one to make it ready, or resolve the turn with \
                     /turn advance.",
                );
            }
            (which, _) => vec![view.posted(which)?.0.id],
        };
        for id in &armies {
            self.command_posted(*id)?;
            self.war.campaign.posts[*id].ready = ready;
        }
        Ok(armies)
    }

    /// Notes that the actor has read this turn's card. All of a turn's cards show the same news.
    pub fn note_look(&mut self) {
        let turn = self.war.campaign.turn();
        let Some(user) = self
            .actor
            .user
            .filter(|user| self.war.settings.members.contains_key(user))
        else {
            return;
        };
        self.drop_held_ping(user);
        match self.war.looks.get(&user).copied().unwrap_or_default() {
            [_, last] if last == turn => {}
            [_, last] => self.war.looks.insert(user, [last, turn]),
        }
    }

    /// Answers a free-text order. Returns the army, the order's words and the answer.
    pub fn rule(&mut self, which: Which, ruling: &Ruling) -> Result<(PieceId, String, Dispatch)> {
        self.actor.require_gm("rule on an order")?;
        self.war.require_turns()?;
        let waiting = self
            .view()
            .petitions()
            .map(|(army, _)| army.id)
            .collect_vec();
        let id = match (which, waiting.as_slice()) {
            (Which::Only, [only]) => *only,
            (Which::Only, []) => return refuse("No order waits for a ruling."),
            (Which::Only, all) => {
                return refuse(format!(
                    "Which army? Name one: {}",
                    listed(all.iter().take(20).map(|id| &self.war.armies[*id].name))
                ));
            }
            (which, _) => self.view().posted(which)?.0.id,
        };
        let post = &mut self.war.campaign.posts[id];
        let Some(asked) = post.order.take_if(|order| order.verb == Verb::Other) else {
            return refuse(format!(
                "{} has no order that waits for a ruling. /army edit changes an army at any time.",
                self.war.armies[id].name
            ));
        };
        post.ready &= !ruling.reopens;
        let words = line("ruling", &ruling.words, MAX_RULING)?;
        self.subjects.insert(id.into());
        let ((), mut report) =
            self.edit_board(|editor| editor.befall(id, ArmyEvent::Ruling(words), ruling.change));
        let (army, answer) = report.armies.remove(0);
        self.record_secret(Secret::Ruling {
            army,
            asked: asked.words.clone(),
            answer: answer.clone(),
        });
        self.ruled.insert(id);
        self.notices.push(
            self.war
                .notice(&self.war.armies[id], News::Ruling(answer.clone())),
        );
        Ok((id, asked.words, answer))
    }
}
