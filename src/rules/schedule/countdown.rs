//! One running deadline: its reminders, its grace period, and pausing or extending it.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Interval, QuietHours, Reminder, Schedule, Zone};
use tercio_ids::UserId;

/// The least time between a reminder and the deadline or quiet hours after it, where it is moved.
const TIME_TO_ACT: SignedDuration = SignedDuration::from_mins(30);
const LONGEST_USUAL_WARNING: SignedDuration = SignedDuration::from_hours(12);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Countdown {
    opened: Timestamp,
    due: Timestamp,
    /// The deadline as first set was this many intervals after this time. Counting from one origin
    /// keeps an hour that the clocks skipped once from moving all later deadlines.
    pub(super) beat: (Timestamp, u32),
    paused: Option<Timestamp>,
    reminded: BTreeSet<UserId>,
    in_grace: bool,
}

/// A player who owes an order.
#[derive(Debug, Clone, Copy)]
pub struct Debtor<'a> {
    pub user: UserId,
    pub quiet: Option<&'a QuietHours>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Alarm {
    /// The deadline nears. These users are to be pinged.
    Reminder(Vec<UserId>),
    /// The grace period has begun. These users are awake to hear of it.
    LastCall(Vec<UserId>),
    Expired,
}

impl Debtor<'_> {
    fn is_awake(&self, now: Timestamp) -> bool {
        self.quiet.is_none_or(|quiet| quiet.spell_at(now).is_none())
    }
}

impl Countdown {
    pub fn new(now: Timestamp, due: Timestamp) -> Self {
        Self {
            opened: now,
            due,
            beat: (due, 0),
            paused: None,
            reminded: BTreeSet::new(),
            in_grace: false,
        }
    }

    pub fn due(&self) -> Timestamp {
        self.due
    }

    pub fn is_paused(&self) -> bool {
        self.paused.is_some()
    }

    /// The end of the grace period, or the deadline if there is none.
    pub fn cut_off(&self, schedule: &Schedule) -> Timestamp {
        schedule
            .grace
            .map_or(self.due, |grace| grace.after(self.due, 1, &schedule.zone))
    }

    pub fn pause(&mut self, now: Timestamp) {
        self.paused.get_or_insert(now);
    }

    /// Runs on with the time that was left.
    pub fn resume(&mut self, now: Timestamp) {
        if let Some(since) = self.paused.take() {
            let shift = |at: Timestamp| at.checked_add(now.duration_since(since)).unwrap_or(at);
            (self.opened, self.due) = (shift(self.opened), shift(self.due));
        }
    }

    /// Counts from the deadline, or from now if that has passed. Everyone is reminded afresh.
    pub fn extend(&mut self, by: Interval, zone: &Zone, now: Timestamp) {
        self.opened = self.paused.unwrap_or(now);
        self.due = by.after(self.due.max(self.opened), 1, zone);
        self.reminded.clear();
        self.in_grace = false;
    }

    /// What is to be done now. A reminder or a last call is given once.
    pub fn ring(
        &mut self,
        schedule: &Schedule,
        debtors: &[Debtor],
        now: Timestamp,
    ) -> Option<Alarm> {
        if self.next_alarm(schedule, debtors, now)? > now {
            return None;
        }
        if now < self.due {
            let is_time = |debtor: &&Debtor| self.reminder(schedule, debtor, now) == Some(now);
            let users: Vec<UserId> = debtors
                .iter()
                .filter(is_time)
                .map(|debtor| debtor.user)
                .collect();
            self.reminded.extend(&users);
            Some(Alarm::Reminder(users))
        } else if debtors.is_empty() || now >= self.cut_off(schedule) {
            Some(Alarm::Expired)
        } else {
            self.in_grace = true;
            let awake = debtors.iter().filter(|debtor| debtor.is_awake(now));
            Some(Alarm::LastCall(awake.map(|debtor| debtor.user).collect()))
        }
    }

    /// When [`Countdown::ring`] will next have something to say, if these debts stand.
    pub fn next_alarm(
        &self,
        schedule: &Schedule,
        debtors: &[Debtor],
        now: Timestamp,
    ) -> Option<Timestamp> {
        if self.is_paused() {
            return None;
        }
        if self.in_grace && !debtors.is_empty() {
            return Some(self.cut_off(schedule));
        }
        let reminders = debtors
            .iter()
            .filter_map(|debtor| self.reminder(schedule, debtor, now));
        reminders.chain([self.due]).min()
    }

    /// A reminder that falls in quiet hours waits for morning, or comes the evening before if
    /// morning would be too late.
    fn reminder(&self, schedule: &Schedule, debtor: &Debtor, now: Timestamp) -> Option<Timestamp> {
        let warning = match schedule.reminder {
            Reminder::Usual => {
                (self.due.duration_since(self.opened) / 4).min(LONGEST_USUAL_WARNING)
            }
            Reminder::Before(interval) => interval.length(),
            Reminder::Never => return None,
        };
        if self.reminded.contains(&debtor.user) {
            return None;
        }
        let usual = self.due.checked_sub(warning).ok()?.max(now);
        match debtor.quiet.and_then(|quiet| quiet.spell_at(usual)) {
            None => Some(usual),
            Some(night) if self.due.duration_since(night.end) >= TIME_TO_ACT => Some(night.end),
            Some(night) if now < night.start => {
                Some(night.start.checked_sub(TIME_TO_ACT).ok()?.max(now))
            }
            Some(_) => None,
        }
    }
}
