//! The turn: sealed orders, readiness, the GM's rulings, and resolving the week.

use itertools::Itertools;

use super::TypedOrder;
use crate::dice::Dice;
use crate::rules::Id;
use crate::rules::campaign::{Change, Clash, Dispatch, Order, Post, Report, Verb};
use crate::rules::map::Hex;
use crate::text::listed;
use crate::war::refusal::line;
use crate::war::{
    Actor, FieldReport, Fight, Kind, Refusal, Result, Step, View, War, Which, refuse,
};

const MAX_RULING: usize = 500;

/// A turn that has been resolved.
#[derive(Debug, Clone, Default)]
pub struct Resolved {
    pub turn: u32,
    /// What all heard between the last turn and this one, mostly of battles fought in threads.
    pub meanwhile: Vec<String>,
    pub report: Report,
    /// Last turn's battles that were still open, and are now fought out by standing plans.
    pub overdue: Vec<FieldReport>,
    /// This turn's battles. Those without an outcome wait for their players.
    pub battles: Vec<FieldReport>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Ruling {
    pub words: String,
    pub change: Change,
}

impl War {
    pub(super) fn players_where(&self, fits: impl Fn(Id, &Post) -> bool) -> Vec<u64> {
        let posts = self.board().posts().filter(|(id, post)| fits(*id, post));
        posts
            .filter_map(|(id, _)| self.armies[id].player)
            .unique()
            .collect()
    }

    /// The players who have neither given every army an order this turn, nor said that they are
    /// ready. An army in battle can be given none.
    pub fn debtors(&self) -> Vec<u64> {
        self.players_where(|id, post| !post.ordered && !post.ready && self.battle_of(id).is_none())
    }

    /// Whether the turn need not wait: it has players, all are ready, and no order awaits a ruling.
    pub fn all_are_ready(&self) -> bool {
        let is_awaited = |(id, post): (Id, &Post)| {
            let player = self.armies[id].player;
            (!post.ready && player.is_some_and(|player| !self.deadlines.is_away(player)))
                || is_petition(post)
        };
        self.board().posts().any(|(_, post)| post.ready)
            && !self.board().posts().any(is_awaited)
            && self.can_advance().is_ok()
    }

    pub fn can_advance(&self) -> Result<()> {
        self.require_turns()?;
        match self.campaign.posts.len() >= 2 || self.campaign.course.contested {
            true => Ok(()),
            false => refuse("A war needs at least two armies. Raise them with /army create."),
        }
    }
}

fn is_petition(post: &Post) -> bool {
    post.order
        .as_ref()
        .is_some_and(|order| order.verb == Verb::Other)
}

impl<'a> View<'a> {
    /// The free-text orders that the viewer may read and that await a ruling, each with its army.
    pub fn petitions(self) -> impl Iterator<Item = (Id, &'a str)> {
        self.stations().filter_map(|station| {
            Some((
                station.army.id,
                station
                    .post
                    .filter(|post| is_petition(post))?
                    .order
                    .as_ref()?
                    .words
                    .as_str(),
            ))
        })
    }

    /// Whether splitting and merging are orders for the turn, as they are for a player in a campaign.
    pub fn acts_by_orders(self) -> bool {
        self.has_turns() && !self.viewer.is_gm
    }

    /// Where no army is named, the viewer's only one at a siege that could take this order.
    pub fn fit_for(self, verb: Verb, which: Which) -> Which {
        let board = self.board();
        let at_sieges = self.stations().filter(|station| {
            self.viewer.may_command(station.army.into())
                && board
                    .place(station.at)
                    .is_some_and(|place| place.siege.is_some())
        });
        let fit = at_sieges
            .map(|station| station.army.id)
            .filter(|id| board.check(*id, &Order::here(verb)).is_ok());
        match (which, fit.exactly_one()) {
            (Which::Only, Ok(id)) => Which::Id(id),
            (which, _) => which,
        }
    }

    /// The one besieged place whose garrison the viewer could order out.
    pub fn only_besieged(self) -> Result<Hex> {
        let own = self.places().filter(|(_, place)| {
            place.siege.is_some()
                && (self.viewer.is_gm || (self.faction.is_some() && place.holder == self.faction))
        });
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
        self.gazette().entry.ok_or_else(|| {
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

impl War {
    /// Plays the turn on a copy, with every battle fought at once.
    pub fn rehearse(mut self, dice: &mut dyn Dice, now: jiff::Timestamp) -> Result<Resolved> {
        self.settings.edit().battles_by_plan = true;
        Step::new(&mut self, &Actor::default(), dice, now).resolve_turn()
    }
}

impl Step<'_> {
    /// An army on the board that the actor may act for, and that is in no battle.
    fn command_posted(&mut self, which: impl Into<Which>) -> Result<Id> {
        let id = self.view().posted(which)?.0.id;
        self.command(id, &[Kind::Army])?;
        self.require_at_peace(id)?;
        Ok(id)
    }

    pub fn give_typed_order(&mut self, which: impl Into<Which>, typed: &TypedOrder) -> Result<Id> {
        let id = self.command_posted(which)?;
        let order = self.view().read_order(id, typed)?;
        self.give_order(id, order)
    }

    /// Seals an army's order in place of any other. `None` leaves it with none.
    pub fn give_order(&mut self, army: Id, order: Option<Order>) -> Result<Id> {
        let id = self.command_posted(army)?;
        let Some(order) = order else {
            self.war.campaign.posts[id].drop_order();
            return Ok(id);
        };
        let board = self.war.board();
        board.check(id, &order)?;
        let route = board.itinerary(id, &order)?.route;
        let post = &mut self.war.campaign.posts[id];
        (post.order, post.route, post.ordered) = (Some(order), route, true);
        Ok(id)
    }

    /// Seals, or withdraws, a sally by the garrison of a besieged place.
    pub fn order_sally(&mut self, hex: Hex, sallies: bool) -> Result<()> {
        self.war.require_turns()?;
        let (view, board) = (self.view(), self.war.board());
        let place = board.place(hex).filter(|place| place.siege.is_some());
        let place = place.ok_or_else(|| {
            Refusal(format!(
                "There is no siege {}. /siege status lists them.",
                board.whereabouts(hex)
            ))
        })?;
        if view.faction.is_none() || view.faction != place.holder {
            self.actor.require_gm(&format!(
                "order a sally from {}, which your faction does not hold",
                place.name
            ))?;
        }
        if place.garrison.is_none() {
            return refuse(format!(
                "{} has no garrison behind its walls. An army in it can sally by its own order.",
                place.name
            ));
        }
        self.war.campaign.places[hex]
            .siege
            .iter_mut()
            .for_each(|siege| siege.sally = sallies);
        Ok(())
    }

    /// Marks the named army, or else all of the actor's own. Returns them.
    pub fn set_ready(&mut self, which: Which, ready: bool) -> Result<Vec<Id>> {
        self.war.require_turns()?;
        let view = self.view();
        let own = view
            .stations()
            .filter(|station| view.viewer.plays(station.army.into()))
            .map(|station| station.army.id);
        let is_free = |id: &Id| view.battle_of(*id).is_none();
        let armies = match (which, own.collect_vec()) {
            (Which::Only, own) if own.iter().any(is_free) => {
                own.into_iter().filter(is_free).collect()
            }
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
        match self.war.looks.get(&user).copied().unwrap_or_default() {
            [_, last] if last == turn => {}
            [_, last] => self.war.looks.insert(user, [last, turn]),
        }
    }

    /// Answers a free-text order. Returns the army, the order's words and the answer.
    pub fn rule(&mut self, which: Which, ruling: &Ruling) -> Result<(Id, String, Dispatch)> {
        self.actor.require_gm("rule on an order")?;
        self.war.require_turns()?;
        let waiting = self.view().petitions().map(|(id, _)| id).collect_vec();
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
        let Some(asked) = self
            .view()
            .petitions()
            .find(|(army, _)| *army == id)
            .map(|(_, words)| words.to_owned())
        else {
            return refuse(format!(
                "{} has no order that waits for a ruling. /army edit changes an army at any time.",
                self.war.armies[id].name
            ));
        };
        let words = line("ruling", &ruling.words, MAX_RULING)?;
        self.subjects.insert(id);
        self.war.campaign.posts[id].order = None;
        let ((), mut report) = self.in_theatre(|theatre| {
            theatre.befall(
                id,
                format!("The GM rules: {}", words.trim_end_matches('.')),
                ruling.change,
            )
        });
        Ok((id, asked, report.private.remove(0).2))
    }

    /// Resolves the turn now, whoever is ready. A timer is a GM.
    pub fn advance_turn(&mut self) -> Result<Resolved> {
        self.actor
            .require_gm("advance the turn; it also resolves when every player is ready")?;
        self.resolve_turn()
    }

    /// [`Self::advance_turn`], after which the reports come to the GM's channel, unless that is a thread.
    pub fn advance_turn_here(&mut self, in_thread: bool) -> Result<Resolved> {
        if !in_thread && self.actor.is_gm {
            self.report_here()?;
        }
        self.advance_turn()
    }

    pub fn report_here(&mut self) -> Result<()> {
        self.actor.require_gm("say where the turn's reports go")?;
        self.war.gazette.edit().channel = self.actor.channel;
        Ok(())
    }

    /// Resolves the turn if nobody is awaited.
    pub fn advance_if_ready(&mut self) -> Result<Option<Resolved>> {
        self.war
            .all_are_ready()
            .then(|| self.resolve_turn())
            .transpose()
    }

    fn resolve_turn(&mut self) -> Result<Resolved> {
        self.war.can_advance()?;
        let turn = self.war.campaign.turn();
        let mut resolved = Resolved {
            turn,
            meanwhile: self
                .war
                .annals
                .get(&turn)
                .map(|annal| annal.news.clone())
                .unwrap_or_default(),
            ..Resolved::default()
        };
        (self.is_resolving, self.revealed, self.acted_for) = (true, true, None);
        self.war.gazette.edit().entry = Some(self.war.counters.last_entry + 1);
        self.record_orders();
        for id in self.battles_on_the_board() {
            resolved.overdue.extend(self.fight_out(id));
        }
        resolved
            .overdue
            .iter()
            .for_each(|battle| resolved.report.extend(battle.sequel.clone()));
        if !resolved.overdue.is_empty() {
            // The war may have waited only for these battles to be decided.
            self.in_theatre(|theatre| {
                theatre.survey();
                theatre.judge();
            });
        }
        if self.war.has_turns() {
            self.play_week(&mut resolved);
        }
        self.is_resolving = false;
        // The report tells the next deadline.
        self.keep_time();
        Ok(resolved)
    }

    fn play_week(&mut self, resolved: &mut Resolved) {
        let (clashes, report) = self.in_theatre(|theatre| theatre.play_week());
        resolved.report.extend(report);
        resolved.battles = clashes
            .into_iter()
            .map(|clash| self.open_clash(clash))
            .collect();
        resolved
            .battles
            .iter()
            .for_each(|battle| resolved.report.extend(battle.sequel.clone()));
        let ((), report) = self.in_theatre(|theatre| {
            theatre.end_week();
            theatre.judge();
        });
        resolved.report.extend(report);
    }

    fn battles_on_the_board(&self) -> Vec<Id> {
        let is_posted = |id: Id| self.war.campaign.posts.get(&id).is_some();
        let battles = self
            .war
            .battles
            .values()
            .filter(|battle| battle.fight.members().any(|member| is_posted(member.id)));
        battles.map(|battle| battle.id).collect()
    }

    /// Finishes a field battle by standing plans. One under the quick rules is called off as it stands.
    fn fight_out(&mut self, id: Id) -> Option<FieldReport> {
        let battle = self.war.battles[id].clone();
        match &battle.fight {
            Fight::Field(_) => Some(self.fight_field(battle, u32::MAX)),
            Fight::Mass(fight) => {
                self.call_off_mass(&battle, fight.clone(), None);
                None
            }
        }
    }

    /// Opens a battle, and fights it at once unless a player is to.
    fn open_clash(&mut self, clash: Clash) -> FieldReport {
        let (id, name) = (self.war.new_id(), self.war.board().battle_name(&clash));
        self.war.campaign.clashes.insert(id, clash.clone());
        let opened = self.open_field_battle(
            id,
            name,
            self.war.gazette.channel,
            &clash.parts().collect_vec(),
            clash.ground,
            clash.ambusher,
        );
        let is_by_plan = |battle| {
            self.war.settings.battles_by_plan || self.view().holdouts(battle).next().is_none()
        };
        match self.war.battles.get(&id).is_some_and(is_by_plan) {
            true => self.fight_through(opened),
            false => opened,
        }
    }
}
