//! Deadlines for turns and battle rounds. The clocks follow the war: after every step, whatever is
//! waiting for players has a countdown, and a turn or round that is new, or undone, has a fresh one.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use garde::Validate;
use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Fought, PingLevel, Resolved, Result, Step, View, War, refuse};
use tercio_ids::{BattleId, ChannelId, UserId};
use tercio_rules::ranges::{COUNT, MAX_ROWS, items, range, require, valid_keys, values};
use tercio_rules::schedule::{
    Alarm, Cadence, Countdown, Debtor, Interval, QuietHours, Reminder, Schedule, Zone,
};

/// A player who lets this many turn deadlines pass in a row no longer holds up an early finish.
const MISSES_TO_BE_AWAY: u32 = 2;
/// A war that nobody has touched for this many turn deadlines pauses itself.
pub const MAX_UNATTENDED: u32 = 100;
/// The key of the turn's clock. A battle's is its id, and ids begin at 1.
const TURN: BattleId = BattleId(0);

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(default)]
#[garde(allow_unvalidated)]
pub struct Deadlines {
    pub turns: Schedule,
    pub rounds: Schedule,
    pub paused: bool,
    #[garde(custom(items(0..=MAX_ROWS)), custom(valid_keys), custom(values(lasting)))]
    pub quiet: BTreeMap<UserId, QuietHours>,
    /// Of those who have turned their pings down.
    #[serde(skip_serializing_if = "tercio_rules::is_default")]
    #[garde(custom(items(0..=MAX_ROWS)), custom(valid_keys))]
    ping_levels: BTreeMap<UserId, PingLevel>,
    /// The turn deadlines that each player has let pass since they last did anything.
    #[garde(custom(valid_keys), custom(values(range(COUNT))))]
    pub missed: BTreeMap<UserId, u32>,
    /// The turn deadlines since anyone did.
    #[garde(custom(range(COUNT)))]
    pub(super) unattended: u32,
}

fn lasting(hours: &QuietHours, _: &()) -> garde::Result {
    require(
        !hours.is_empty(),
        "hours must end at another hour than they begin",
    )
}

impl Deadlines {
    pub fn is_away(&self, user: UserId) -> bool {
        self.missed
            .get(&user)
            .is_some_and(|missed| *missed >= MISSES_TO_BE_AWAY)
    }

    pub fn ping_level(&self, user: UserId) -> PingLevel {
        self.ping_levels.get(&user).copied().unwrap_or_default()
    }

    pub fn schedule(&self, of: Timed) -> &Schedule {
        match of {
            Timed::Turns => &self.turns,
            Timed::Rounds => &self.rounds,
        }
    }

    fn repeat(&self) -> bool {
        self.turns.cadence.is_some() || self.rounds.cadence.is_some()
    }

    fn debtors(&self, users: &[UserId]) -> Vec<Debtor<'_>> {
        users
            .iter()
            .map(|&user| Debtor {
                user,
                quiet: self.quiet.get(&user),
            })
            .collect()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timed {
    Turns,
    Rounds,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clock {
    /// The number of the turn or round that it counts down to.
    stage: u32,
    countdown: Countdown,
    alarm: Option<Timestamp>,
}

/// A turn or round that waits for players.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Wait {
    /// `None` for the turn.
    pub battle: Option<BattleId>,
    pub stage: u32,
    pub channel: ChannelId,
    pub owing: Vec<UserId>,
}

impl Wait {
    fn key(&self) -> BattleId {
        self.battle.unwrap_or(TURN)
    }

    pub fn timed(&self) -> Timed {
        self.battle.map_or(Timed::Turns, |_| Timed::Rounds)
    }
}

/// What a clock did when it rang.
pub enum Rung {
    Reminder {
        wait: Wait,
        pings: Vec<UserId>,
        is_last: bool,
    },
    Turn(Resolved),
    Round(Wait, Fought),
    /// Nobody is playing, so the war has paused.
    Deserted,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct DeadlineEdit {
    /// For the turn or round under way alone.
    pub due: Option<Timestamp>,
    pub extend: Option<Interval>,
    pub cadence: Option<Cadence>,
    pub zone: Option<Zone>,
    pub grace: Option<Option<Interval>>,
    pub reminder: Option<Reminder>,
    pub off: bool,
}

impl War {
    pub(super) fn has_turn_deadline(&self) -> bool {
        self.deadlines.turns.cadence.is_some() || self.clocks.get(&TURN).is_some()
    }

    /// How many things post in a channel unasked: the turn reports, and each running clock.
    pub fn post_sources(&self, channel: ChannelId) -> usize {
        let reports_here = self.has_turns() && self.campaign_info.channel == channel;
        let running = self
            .clocks
            .iter()
            .filter(|(_, clock)| clock.alarm.is_some());
        let here = running.filter(|(key, _)| match **key {
            TURN => reports_here,
            battle => self.channel_of(battle) == Some(channel),
        });
        usize::from(reports_here) + here.count()
    }

    pub fn next_alarm(&self) -> Option<Timestamp> {
        self.clocks.values().filter_map(|clock| clock.alarm).min()
    }
}

impl<'a> View<'a> {
    pub fn deadlines(self) -> &'a Deadlines {
        &self.war.deadlines
    }

    /// Of a battle's next round, or with `None`, of the turn.
    pub fn countdown(self, battle: Option<BattleId>) -> Option<&'a Countdown> {
        Some(&self.war.clocks.get(&battle.unwrap_or(TURN))?.countdown)
    }

    fn waits(self) -> Vec<Wait> {
        let turn = self.has_turns().then(|| Wait {
            battle: None,
            stage: self.turn(),
            channel: self.campaign_info().channel,
            owing: self.war.debtors(),
        });
        let played = self
            .battles()
            .filter(|one| self.is_run_by_players(one) && !self.waits_for_table(one));
        let awaited = |battle| self.awaited_in(battle).into_iter().filter_map(|one| one.1);
        let rounds = played.map(|battle| Wait {
            battle: Some(battle.id),
            stage: battle.fight.rounds() + 1,
            channel: battle.channel,
            owing: awaited(battle).unique().collect(),
        });
        turn.into_iter().chain(rounds).collect()
    }
}

impl Step<'_> {
    /// Sets the clocks by the state of the war.
    pub fn keep_time(&mut self) {
        let deadlines = &*self.war.deadlines;
        if let Some(user) = self.actor.user
            && (deadlines.unattended > 0 || deadlines.missed.contains_key(&user))
        {
            let deadlines = self.war.deadlines.edit();
            deadlines.unattended = 0;
            deadlines.missed.remove(&user);
        }
        if self.war.clocks.is_empty() && !self.war.deadlines.repeat() {
            return;
        }
        let waits = self.view().waits();
        let clocks: BTreeMap<_, _> = waits
            .iter()
            .filter_map(|wait| Some((wait.key(), self.clock_for(wait)?)))
            .collect();
        self.war.clocks.retain(|_| false);
        for (key, clock) in clocks {
            self.war.clocks.insert(key, clock);
        }
    }

    fn clock_for(&self, wait: &Wait) -> Option<Clock> {
        let deadlines = &*self.war.deadlines;
        let schedule = deadlines.schedule(wait.timed());
        let mut countdown = match self.war.clocks.get(&wait.key()) {
            Some(clock) if clock.stage == wait.stage => clock.countdown.clone(),
            Some(clock) => schedule.next(&clock.countdown, self.now)?,
            None => schedule.begin(self.now)?,
        };
        if deadlines.paused {
            countdown.pause(self.now)
        } else {
            countdown.resume(self.now)
        }
        let alarm = countdown.next_alarm(schedule, &deadlines.debtors(&wait.owing), self.now);
        Some(Clock {
            stage: wait.stage,
            countdown,
            alarm,
        })
    }

    /// Resolves a turn that is complete, or else rings the clock that has been due longest, so that
    /// each turn or round is a step of its own.
    pub fn ring(&mut self) -> Result<Option<Rung>> {
        if let Some(resolved) = self.advance_if_ready()? {
            return Ok(Some(Rung::Turn(resolved)));
        }
        let alarm = |wait: &Wait| self.war.clocks.get(&wait.key())?.alarm;
        let waits = self.view().waits().into_iter();
        let Some(wait) = waits.filter(|wait| alarm(wait).is_some()).min_by_key(alarm) else {
            return Ok(None);
        };
        let deadlines = &self.war.deadlines;
        let debtors = deadlines.debtors(&wait.owing);
        let countdown = &mut self.war.clocks[wait.key()].countdown;
        let Some(alarm) = countdown.ring(deadlines.schedule(wait.timed()), &debtors, self.now)
        else {
            return Ok(None);
        };
        let is_last = matches!(alarm, Alarm::LastCall(_));
        let rung = match (alarm, wait.battle) {
            (Alarm::Reminder(pings) | Alarm::LastCall(pings), _) => Rung::Reminder {
                wait,
                pings,
                is_last,
            },
            (Alarm::Expired, Some(battle)) => Rung::Round(wait, self.fight(battle, 1)),
            (Alarm::Expired, None) => return self.close_turn(&wait),
        };
        self.keep_time();
        Ok(Some(rung))
    }

    fn close_turn(&mut self, wait: &Wait) -> Result<Option<Rung>> {
        let can_advance = self.war.can_advance().is_ok();
        let deadlines = self.war.deadlines.edit();
        deadlines.unattended += 1;
        if deadlines.unattended > MAX_UNATTENDED {
            deadlines.paused = true;
            self.war.clocks.remove(&TURN);
            return Ok(Some(Rung::Deserted));
        }
        if !can_advance {
            self.war.clocks.remove(&TURN);
            return Ok(None);
        }
        for user in &wait.owing {
            *deadlines.missed.entry(*user).or_default() += 1;
        }
        Ok(Some(Rung::Turn(self.advance_turn()?)))
    }

    /// `battle` is the one that `due` and `extend` are for, when the edit is for rounds.
    pub fn set_deadline(
        &mut self,
        of: Timed,
        battle: Option<BattleId>,
        edit: DeadlineEdit,
    ) -> Result<()> {
        self.actor.require_gm("set deadlines")?;
        if of == Timed::Turns {
            self.view().require_turns()?;
        }
        let sets_time = edit.due.is_some() || edit.cadence.is_some();
        if edit.off && (sets_time || edit.extend.is_some()) {
            return refuse("Either turn the deadline off or set one, but not both at once.");
        }
        let deadlines = self.war.deadlines.edit();
        deadlines.paused &= !sets_time;
        let schedule = match of {
            Timed::Turns => &mut deadlines.turns,
            Timed::Rounds => &mut deadlines.rounds,
        };
        let moves_slots = edit.zone.is_some() && matches!(schedule.cadence, Some(Cadence::At(_)));
        let restarts = edit.off || edit.cadence.is_some() || moves_slots;
        let cadence = edit.cadence.or(schedule.cadence.take());
        *schedule = Schedule {
            cadence: cadence.filter(|_| !edit.off),
            zone: edit.zone.unwrap_or(schedule.zone.clone()),
            grace: edit.grace.unwrap_or(schedule.grace),
            reminder: edit.reminder.unwrap_or(schedule.reminder),
        };
        let (schedule, now) = (schedule.clone(), self.now);
        for wait in self.view().waits().iter().filter(|wait| wait.timed() == of) {
            let countdown = match edit.due.filter(|_| wait.battle == battle) {
                Some(due) => Some(Countdown::new(now, due)),
                None if restarts => schedule.first(now),
                None => continue,
            };
            self.war.clocks.remove(&wait.key());
            if let Some(countdown) = countdown {
                let clock = Clock {
                    stage: wait.stage,
                    countdown,
                    alarm: None,
                };
                self.war.clocks.insert(wait.key(), clock);
            }
        }
        if let Some(by) = edit.extend {
            let Some(clock) = self.war.clocks.get_mut(&battle.unwrap_or(TURN)) else {
                return refuse("No deadline is running. Set one with the in, every or at option.");
            };
            clock.countdown.extend(by, &schedule.zone, now);
        }
        self.keep_time();
        if edit.due.is_some() && self.view().countdown(battle).is_none() {
            return refuse("That battle has no player to wait for. Fight it with /battle round.");
        }
        Ok(())
    }

    /// Takes the deadlines of an imported war, unless this one has its own. An undo leaves them,
    /// so over a running campaign they come paused. A player's wishes about pings always come along.
    pub(super) fn adopt_deadlines(&mut self, theirs: &Deadlines) {
        if theirs.repeat() && !self.war.deadlines.repeat() {
            *self.war.deadlines.edit() = Deadlines {
                paused: theirs.paused || self.war.has_turns(),
                missed: BTreeMap::new(),
                unattended: 0,
                quiet: self.war.deadlines.quiet.clone(),
                ping_levels: self.war.deadlines.ping_levels.clone(),
                ..theirs.clone()
            };
        }
        let own = self.war.deadlines.edit();
        for (user, level) in &theirs.ping_levels {
            own.ping_levels.entry(*user).or_insert(*level);
        }
        for (user, hours) in &theirs.quiet {
            own.quiet.entry(*user).or_insert_with(|| hours.clone());
        }
    }

    /// Stops or restarts every clock of the war.
    pub fn pause(&mut self, paused: bool) -> Result<()> {
        self.actor.require_gm("pause or resume the deadlines")?;
        self.war.deadlines.edit().paused = paused;
        self.keep_time();
        Ok(())
    }

    pub fn set_quiet_hours(&mut self, user: UserId, hours: Option<QuietHours>) {
        let quiet = &mut self.war.deadlines.edit().quiet;
        quiet.remove(&user);
        quiet.extend(hours.map(|hours| (user, hours)));
        self.reschedule_held_ping(user);
    }

    pub fn set_ping_level(&mut self, user: UserId, level: PingLevel) {
        let levels = &mut self.war.deadlines.edit().ping_levels;
        levels.insert(user, level);
        levels.retain(|_, level| *level != PingLevel::All);
        self.reschedule_held_ping(user);
    }
}
