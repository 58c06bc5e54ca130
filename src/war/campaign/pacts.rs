//! Making and breaking alliances and truces. A faction's word is that of most of its players with armies.

use std::mem::discriminant;

use itertools::Itertools;

use crate::{Refusal, Result, Secret, Step, View, refuse};
use tercio_ids::{FactionId, UserId};
use tercio_rules::campaign::{Motion, Pact, Relation};
use tercio_text::{clip, listed, pick, suggestion};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Overture {
    /// A GM's choice; a player speaks for their own faction.
    pub from: Option<FactionId>,
    pub to: FactionId,
    pub stance: Relation,
    /// No length was named, so the overture agrees to a truce that is already offered or moved.
    pub any_length: bool,
    /// `None` agrees to whatever is offered, moved or holds already, and is otherwise public.
    pub secret: Option<bool>,
}

impl Overture {
    /// From the actor's own faction.
    fn own(to: FactionId, stance: Relation, secret: Option<bool>) -> Self {
        Self {
            from: None,
            to,
            stance,
            any_length: false,
            secret,
        }
    }
}

/// How a motion stands.
pub struct VoteCount {
    pub pact: Pact,
    pub ayes: usize,
    pub needed: usize,
    /// The speakers who have not agreed.
    pub awaited: Vec<UserId>,
}

pub enum Parleyed {
    Moved(VoteCount),
    /// The actor has asked for what holds already, and so taken back their vote for a change.
    Withdrawn(Pact),
    Offered(Pact),
    Sealed(Pact),
}

impl View<'_> {
    pub fn faction_named(self, typed: &str) -> Result<FactionId> {
        pick(typed, self.factions())?.ok_or_else(|| {
            let names = self.factions().map(|(_, name)| name);
            let hint = suggestion(typed, names.clone());
            Refusal(format!(
                "No faction called \"{}\" has an army or a place.{hint} Those that do: {}.",
                clip(typed, 60),
                listed(names.take(20))
            ))
        })
    }

    /// The players of a faction.
    pub fn players_of(self, faction: FactionId) -> Vec<UserId> {
        let members = self.war.settings.members.keys().copied();
        members
            .filter(|user| self.war.faction_of(*user) == Some(faction))
            .collect()
    }

    /// The truces that the viewer's faction lost a parley for, and may still refuse.
    pub fn refusable_truces(self) -> impl Iterator<Item = Pact> {
        let pacts = self.course().pacts.iter().copied();
        pacts.filter(move |pact| pact.refusable_by.is_some() && self.speaks_for(pact.between[1]))
    }

    /// The secret pacts of the viewer's faction, or for a GM, all of them.
    pub fn secret_pacts(self) -> impl Iterator<Item = Pact> {
        let is_known = move |pact: &Pact| {
            self.viewer.is_gm || self.faction.is_some_and(|own| pact.between.contains(&own))
        };
        self.course()
            .pacts
            .iter()
            .copied()
            .filter(move |pact| pact.secret && is_known(pact))
    }

    /// The offers that the viewer speaks for a faction to answer, until one of that faction has.
    pub fn offers(self) -> impl Iterator<Item = Pact> {
        self.standing_offers().filter(move |offer| {
            let [from, to] = offer.between;
            let answer = Pact {
                between: [to, from],
                ..*offer
            };
            self.speaks_for(to)
                && self
                    .course()
                    .motions
                    .iter()
                    .all(|motion| motion.pact != answer)
        })
    }

    /// The offers to factions that no player speaks for, which a GM answers.
    pub fn offers_for_gms(self) -> impl Iterator<Item = Pact> {
        self.standing_offers()
            .filter(move |offer| self.viewer.is_gm && !self.has_speakers(offer.between[1]))
    }

    pub fn has_speakers(self, faction: FactionId) -> bool {
        !self.war.speakers(faction).is_empty()
    }

    fn standing_offers(self) -> impl Iterator<Item = Pact> {
        self.course()
            .offers
            .iter()
            .copied()
            .filter(move |offer| self.is_backed(offer))
    }

    /// The motions of the viewer's faction that wait for the viewer's word.
    pub fn motions(self) -> impl Iterator<Item = VoteCount> {
        let motions = self.course().motions.iter();
        let own = motions.filter(move |motion| self.faction == Some(motion.pact.between[0]));
        own.map(move |motion| self.tally(motion))
            .filter(move |tally| {
                tally
                    .awaited
                    .iter()
                    .any(|user| Some(*user) == self.viewer.user)
            })
    }

    /// Fills in what an overture leaves open from the pact that is offered or moved, or that holds.
    fn pact_meant(self, from: FactionId, overture: Overture) -> Result<Pact> {
        let (course, to) = (self.course(), overture.to);
        let held = self.war.campaign.pact(from, to);
        if overture.stance == Relation::War {
            if overture.secret.is_some() {
                return refuse("Only an alliance or a truce can be secret. Leave secret out.");
            }
            // The end of a secret pact is as secret as the pact was.
            return Ok(Pact::new(
                [from, to],
                Relation::War,
                held.is_some_and(|held| held.secret),
            ));
        }
        let offered = course
            .offers
            .iter()
            .filter(|offer| offer.between == [to, from]);
        let moved = course.motions.iter().map(|motion| &motion.pact);
        let mut pending = offered.chain(moved.filter(|pact| pact.between == [from, to]));
        let pending = pending.find(|pact| {
            pact.stance == overture.stance
                || (overture.any_length
                    && discriminant(&pact.stance) == discriminant(&overture.stance))
        });
        let secret = overture
            .secret
            .or(pending.or(held.as_ref()).map(|pact| pact.secret));
        let stance = pending.map_or(overture.stance, |pact| pact.stance);
        Ok(Pact::new([from, to], stance, secret == Some(true)))
    }

    fn tally(self, motion: &Motion) -> VoteCount {
        let speakers = self.war.speakers(motion.pact.between[0]);
        let (ayes, awaited): (Vec<UserId>, _) =
            speakers.iter().partition(|user| motion.ayes.contains(user));
        VoteCount {
            pact: motion.pact,
            ayes: ayes.len(),
            needed: speakers.len() / 2 + 1,
            awaited,
        }
    }

    fn offer_answered_by(self, answer: Pact) -> Option<Pact> {
        let [from, to] = answer.between;
        let mut offers = self.course().offers.iter().copied();
        offers.find(|offer| {
            *offer
                == Pact {
                    between: [to, from],
                    ..answer
                }
                && self.is_backed(offer)
        })
    }

    /// Whether those who voted for an offer are still most of their faction's speakers.
    fn is_backed(self, offer: &Pact) -> bool {
        let speakers = self.war.speakers(offer.between[0]);
        let mut motions = self.course().motions.iter();
        motions
            .find(|motion| motion.pact == *offer)
            .is_none_or(|motion| {
                let ayes = speakers.iter().filter(|user| motion.ayes.contains(user));
                2 * ayes.count() > speakers.len()
            })
    }
}

impl Step<'_> {
    /// A GM's word holds at once. A faction can declare war alone, and any other pact needs both.
    pub fn propose(&mut self, overture: Overture) -> Result<Parleyed> {
        self.war.require_turns()?;
        let (view, to) = (self.view(), overture.to);
        let is_speaker = view.faction.is_some_and(|own| view.speaks_for(own));
        let decrees = self.actor.is_gm && (overture.from.is_some() || !is_speaker);
        if overture.from.is_some() && overture.from != view.faction {
            self.actor.require_gm("speak for another faction")?;
        }
        if !decrees && view.probation().is_some() {
            return refuse("A player on probation has no vote. Your side or a GM can let you in.");
        }
        if !decrees && !is_speaker {
            return refuse(
                "A faction is spoken for by its players with armies. Take one with /campaign join.",
            );
        }
        let only_other = || {
            view.factions()
                .map(|(id, _)| id)
                .filter(|id| *id != to)
                .exactly_one()
                .ok()
        };
        let from = overture
            .from
            .or(view.faction)
            .or_else(only_other)
            .ok_or_else(|| {
                Refusal("Name both factions: one in with, the other in faction.".into())
            })?;
        let pact = view.pact_meant(from, overture)?;
        let held = self.war.campaign.pact(from, to);
        let stance = pact.stance;
        let holds = self.war.campaign.stance(from, to) == stance
            && held.is_none_or(|held| held.secret == pact.secret);
        let refuses_truce =
            stance == Relation::War && view.refusable_truces().any(|truce| truce.binds(from, to));
        match self.war.campaign.stance(from, to) {
            _ if from == to => refuse("A pact needs two factions. Name another."),
            _ if holds && self.withdraw_vote(pact) => Ok(Parleyed::Withdrawn(pact)),
            _ if holds => {
                let [first, second] = self.war.board().pact_terms(&pact).between;
                refuse(format!(
                    "Nothing would change: {first} and {second} {stance}."
                ))
            }
            _ if decrees || refuses_truce => Ok(self.seal(pact)),
            Relation::Truce(until) if stance == Relation::War => refuse(format!(
                "The truce holds to the end of turn {until}. Only a GM can end it sooner."
            )),
            _ => self.vote(pact),
        }
    }

    /// Takes the actor's voice off their faction's motions toward the other, except `kept`. An
    /// offer that nobody then backs is gone. Returns whether there was any.
    fn withdraw_vote(&mut self, kept: Pact) -> bool {
        let Some(user) = self.actor.user else {
            return false;
        };
        let is_theirs = |motion: &Motion| {
            motion.pact.between == kept.between
                && motion.pact != kept
                && motion.ayes.contains(&user)
        };
        let Some(place) = self.war.campaign.course.motions.iter().position(is_theirs) else {
            return false;
        };
        let course = self.war.campaign.course.edit();
        course.motions[place].ayes.remove(&user);
        if course.motions[place].ayes.is_empty() {
            let dropped = course.motions.remove(place);
            course.offers.retain(|offer| *offer != dropped.pact);
        }
        true
    }

    /// Adds the actor's voice to a motion. The motion is carried out once most of the faction agree.
    fn vote(&mut self, pact: Pact) -> Result<Parleyed> {
        self.withdraw_vote(pact);
        let (motions, week) = (&self.war.campaign.course.motions, self.war.campaign.turn());
        let standing = motions.iter().find(|motion| motion.pact == pact).cloned();
        let mut motion = standing.unwrap_or(Motion {
            pact,
            ayes: Default::default(),
            week,
        });
        motion.ayes.extend(self.actor.user);
        let (tally, offer) = (
            self.view().tally(&motion),
            self.view().offer_answered_by(pact),
        );
        let course = self.war.campaign.course.edit();
        course.motions.retain(|other| other.pact != pact);
        course.motions.push(motion);
        if tally.ayes < tally.needed {
            return Ok(Parleyed::Moved(tally));
        }
        if offer.is_some() || pact.stance == Relation::War {
            return Ok(self.seal(offer.unwrap_or(pact)));
        }
        let [from, to] = pact.between;
        course.offers.retain(|offer| !offer.binds(from, to));
        course.offers.push(pact);
        Ok(Parleyed::Offered(pact))
    }

    /// Agrees to a motion of the actor's own faction.
    pub fn agree(&mut self, to: FactionId, stance: Relation, secret: bool) -> Result<Parleyed> {
        let view = self.view();
        let is_it = |motion: &Motion| {
            view.faction.map(|own| [own, to]) == Some(motion.pact.between)
                && (motion.pact.stance, motion.pact.secret) == (stance, secret)
        };
        if !view.course().motions.iter().any(is_it) {
            return refuse("Your faction has no such motion before it now.");
        }
        self.propose(Overture::own(
            to,
            stance,
            (stance != Relation::War).then_some(secret),
        ))
    }

    /// Accepts the offer that stands between two factions, on behalf of the faction that received it.
    pub fn accept_pact(&mut self, offered: Pact) -> Result<Parleyed> {
        self.war.require_turns()?;
        let [from, to] = offered.between;
        if !self.view().speaks_for(to) {
            self.actor
                .require_gm("answer an offer for a faction, or else its players with armies")?;
        }
        if !self.war.campaign.course.offers.contains(&offered) {
            return refuse("That offer no longer stands.");
        }
        if self.view().speaks_for(to) {
            if !self.view().is_backed(&offered) {
                return refuse(format!(
                    "Most of the players of {} have not agreed to that offer, so it does not stand now.",
                    self.war.board().faction_name(from)
                ));
            }
            return self.vote(Pact {
                between: [to, from],
                ..offered
            });
        }

        Ok(self.seal(offered))
    }

    pub fn refuse_truce(&mut self, with: FactionId) -> Result<Parleyed> {
        if !self
            .view()
            .refusable_truces()
            .any(|truce| truce.between[0] == with)
        {
            return refuse("That truce can no longer be refused.");
        }
        self.propose(Overture::own(with, Relation::War, None))
    }

    /// The factions that no player speaks for answer the offers that a GM has not answered for them.
    pub(super) fn answer_offers(&mut self) {
        let view = self.view();
        let waiting = view
            .standing_offers()
            .filter(|offer| !view.has_speakers(offer.between[1]));
        for offer in waiting.collect_vec() {
            if self.war.board().accepts(offer) {
                self.seal(offer);
            } else {
                self.edit_board(|editor| editor.decline(offer));
            }
        }
    }

    fn seal(&mut self, pact: Pact) -> Parleyed {
        self.revealed = true;
        if pact.secret {
            self.record_secret(Secret::Pact(self.war.board().pact_terms(&pact)));
        }
        self.edit_board(|editor| {
            editor.seal_and_tell(pact);
            editor.lift_sieges();
            editor.survey();
        });
        Parleyed::Sealed(pact)
    }
}
