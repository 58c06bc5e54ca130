//! War rooms: a private thread for each faction. A step says who belongs in each, and the timers
//! then bring Discord into line, one request at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Bulletin, Occasion, PingLevel, Retry, STUCK};
use crate::{Actor, Result, Station, Step, View, War, refuse};
use tercio_ids::{ChannelId, RoleId, RoomId, UserId};
use tercio_rules::campaign::Dispatch;
use tercio_text::lowered;

/// Less than the three days after which the shorter of a room's two idle times archives it.
const WAKING_INTERVAL: Duration = Duration::from_hours(48);
/// A room in which the bot has posted nothing for this many intervals is left to be archived.
const IDLE_WAKINGS: u32 = 30;
/// Beyond this many rooms, those of factions that have no players are forgotten.
const MAX_ROOMS: usize = 40;
const MAX_UNNAMED_GMS: usize = 25;

/// How far Discord has followed a user's coming or going. A request whose answer is lost may have
/// had its effect, so a user counts as a reader from before they are added until after they are removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Admission {
    Joining,
    Inside,
    Leaving,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Room {
    /// By name, since a faction has an id only once it is on the map, and an import reuses ids.
    pub faction: String,
    pub thread: Option<ChannelId>,
    /// Discord has been asked for the thread, and may have opened it.
    pub thread_asked: bool,
    /// Its thread has the shorter idle time. A change of that time counts as activity.
    pub idles_sooner: bool,
    pub retry: Retry,
    players: BTreeSet<UserId>,
    /// The players and the GMs.
    readers: BTreeMap<UserId, Admission>,
    is_archived: bool,
    next_waking: Option<Timestamp>,
    idle_wakings: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RoomTask {
    Open,
    Add(UserId),
    Remove(UserId),
    Wake,
}

/// What came of a request about a room.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RoomAnswer {
    Opened(ChannelId),
    Done,
    Archived,
    Gone,
    Forbidden,
    Refused,
}

/// Why no room is being opened.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RoomBar {
    /// It lasts until a command shows that the bot has the permission.
    NoPermission,
    /// It lasts until the next turn.
    Refused,
}

/// What a war's rooms have in common.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RoomKeeping {
    /// Discord lists nobody's roles to the bot, so a GM who is not named is known from having acted.
    /// Each has the role that makes them one, or `None` for Manage Server.
    unnamed_gms: BTreeMap<UserId, Option<RoleId>>,
    pub(super) unanswered_pings: u32,
    /// It never goes back, so that a waiting post never reaches another faction's room.
    last_room: RoomId,
    bar: Option<RoomBar>,
    /// A room or a pin has failed for want of a permission.
    pub(super) needs_link: bool,
    has_given_link: bool,
}

impl Room {
    /// Those who may be pinged in it.
    pub fn members(&self) -> BTreeSet<UserId> {
        let staying = |(user, admission): (&UserId, &Admission)| {
            (*admission != Admission::Leaving).then_some(*user)
        };
        self.readers.iter().filter_map(staying).collect()
    }

    fn first_who_is(&self, wanted: Admission) -> Option<UserId> {
        let mut readers = self.readers.iter();
        readers.find_map(|(user, admission)| (*admission == wanted).then_some(*user))
    }

    /// Its thread, unless somebody who has left the faction can still read that.
    pub fn safe_thread(&self) -> Option<ChannelId> {
        self.thread
            .filter(|_| self.first_who_is(Admission::Leaving).is_none())
    }

    /// Makes these its only members.
    fn seat(&mut self, members: &BTreeSet<UserId>) {
        let readers = self.readers.keys().filter(|user| !members.contains(user));
        for user in readers.copied().collect_vec() {
            self.show_out(user);
        }
        for user in members {
            let admission = self.readers.entry(*user).or_insert(Admission::Joining);
            if *admission == Admission::Leaving {
                *admission = Admission::Joining;
            }
        }
    }

    /// The room keeps the user's id only until Discord has removed them.
    pub(crate) fn show_out(&mut self, user: UserId) {
        self.players.remove(&user);
        if self.readers.remove(&user).is_some() && self.thread.is_some() {
            self.readers.insert(user, Admission::Leaving);
        }
    }

    /// Gives up its thread, so that a new one is opened.
    pub(super) fn abandon_thread(&mut self) {
        let joining = |user| (user, Admission::Joining);
        *self = Self {
            faction: self.faction.clone(),
            players: self.players.clone(),
            readers: self.members().into_iter().map(joining).collect(),
            ..Self::default()
        };
    }

    pub(super) fn note_activity(&mut self, now: Timestamp) {
        self.idle_wakings = 0;
        self.next_waking = now.checked_add(WAKING_INTERVAL).ok();
    }

    /// What must be done before anything is posted in it.
    fn pressing_task(&self, may_open: bool) -> Option<RoomTask> {
        if self.thread.is_none() {
            return (may_open && !self.players.is_empty()).then_some(RoomTask::Open);
        }
        let leaving = self.first_who_is(Admission::Leaving).map(RoomTask::Remove);
        let task = leaving.or_else(|| self.first_who_is(Admission::Joining).map(RoomTask::Add))?;
        Some(if self.is_archived {
            RoomTask::Wake
        } else {
            task
        })
    }

    fn settle(&mut self, task: RoomTask, answer: RoomAnswer, now: Timestamp) {
        let has_leaver = self.safe_thread().is_none();
        let failed = std::mem::take(&mut self.retry);
        match (task, answer) {
            (RoomTask::Open, RoomAnswer::Opened(thread)) => {
                self.thread = Some(thread);
                self.note_activity(now);
            }
            (RoomTask::Open, _) => self.thread_asked = false,
            (_, RoomAnswer::Gone) => self.abandon_thread(),
            (RoomTask::Add(_) | RoomTask::Remove(_), RoomAnswer::Archived) => {
                (self.is_archived, self.retry) = (true, failed);
                self.retry.fail(now);
            }
            // A user who cannot be added has left the server, or cannot see the war's channel.
            (RoomTask::Add(user), _) => {
                if self.readers.get(&user) == Some(&Admission::Joining) {
                    self.readers.insert(user, Admission::Inside);
                }
            }
            (RoomTask::Remove(user), RoomAnswer::Done) => {
                if self.readers.get(&user) == Some(&Admission::Leaving) {
                    self.readers.remove(&user);
                }
            }
            (RoomTask::Wake, RoomAnswer::Done) => {
                (self.is_archived, self.idles_sooner) = (false, !self.idles_sooner);
                self.idle_wakings += 1;
                let next = now.checked_add(WAKING_INTERVAL).ok();
                self.next_waking = next.filter(|_| self.idle_wakings < IDLE_WAKINGS);
            }
            // The faction leaves a thread that somebody cannot be put out of.
            _ if has_leaver || self.is_archived => self.abandon_thread(),
            _ => self.next_waking = None,
        }
    }
}

impl War {
    fn may_open_rooms(&self) -> bool {
        self.has_turns() && self.room_keeping.bar.is_none()
    }

    /// The room in which a player is told things, if it is open or about to be.
    pub(super) fn room_of(&self, user: UserId) -> Option<RoomId> {
        let mut rooms = self.rooms.iter();
        let (id, room) = rooms.find(|(_, room)| room.players.contains(&user))?;
        (room.thread.is_some() || self.may_open_rooms()).then_some(*id)
    }

    pub(super) fn room_id_at(&self, channel: ChannelId) -> Option<RoomId> {
        let mut rooms = self.rooms.iter();
        rooms.find_map(|(id, room)| (room.thread == Some(channel)).then_some(*id))
    }

    pub fn room_at(&self, channel: ChannelId) -> Option<&Room> {
        self.rooms.get(&self.room_id_at(channel)?)
    }

    /// Has somebody removed who has acted in a room and is none of its members.
    pub fn expel(&mut self, thread: ChannelId, user: UserId) {
        if let Some(id) = self.room_id_at(thread) {
            self.rooms[id]
                .readers
                .entry(user)
                .or_insert(Admission::Leaving);
        }
    }

    /// A ping brings back a player who has left the thread. Those who take no pings are added again.
    fn readmit_unpinged(&mut self) {
        for id in self.rooms.keys().copied().collect_vec() {
            for (user, admission) in &mut self.rooms[id].readers {
                if *admission == Admission::Inside
                    && self.deadlines.ping_level(*user) == PingLevel::Off
                {
                    *admission = Admission::Joining;
                }
            }
        }
    }

    pub(super) fn known_gms(&self) -> impl Iterator<Item = UserId> {
        let unnamed = self.room_keeping.unnamed_gms.keys();
        self.settings.gms.iter().chain(unnamed).copied().unique()
    }

    /// Whether posts for the room are to wait for its thread or its members.
    pub(super) fn is_room_unready(&self, id: RoomId) -> bool {
        self.rooms.get(&id).is_some_and(|room| {
            room.pressing_task(self.may_open_rooms()).is_some() && room.retry.failures < STUCK
        })
    }

    /// Each room's next task, and when it is due.
    pub(super) fn room_tasks(&self) -> impl Iterator<Item = (Timestamp, RoomId, RoomTask)> + Clone {
        self.rooms.iter().filter_map(|(id, room)| {
            let due = room.retry.not_before;
            if let Some(task) = room.pressing_task(self.may_open_rooms()) {
                return Some((due, *id, task));
            }
            let is_in_use = self.has_turns() && !room.players.is_empty();
            let waking = room.next_waking.filter(|_| is_in_use)?;
            Some((due.max(waking), *id, RoomTask::Wake))
        })
    }

    pub fn settle_room(&mut self, id: RoomId, task: RoomTask, answer: RoomAnswer, now: Timestamp) {
        let Some(room) = self.rooms.get_mut(&id) else {
            return;
        };
        room.settle(task, answer, now);
        match (task, answer) {
            (_, RoomAnswer::Opened(_)) => {
                let welcome = Bulletin::new(Occasion::RoomOpened, Some(id));
                let mut posts =
                    welcome.into_posts(self.campaign_info.channel, serde_json::Value::Null);
                // Those that have waited for the room follow its welcome.
                let waiting = self
                    .outbox
                    .iter()
                    .filter(|(_, post)| self.room_for(post) == Some(id));
                for key in waiting.map(|(key, _)| *key).collect_vec() {
                    posts.extend(self.outbox.remove(&key));
                }
                for post in posts {
                    self.queue_post(post);
                }
            }
            (RoomTask::Open, _) => {
                let keeping = self.room_keeping.edit();
                keeping.bar.get_or_insert(RoomBar::Refused);
                keeping.needs_link |= answer == RoomAnswer::Forbidden;
            }
            _ => {}
        }
    }

    /// What all in the room may know: its faction's secrets, and no GM's or single player's.
    /// With `None`, what everybody may.
    pub fn view_from(&self, room: Option<RoomId>) -> View<'_> {
        let room = room.and_then(|id| self.rooms.get(&id));
        View {
            faction: room.and_then(|room| self.faction_of(*room.players.first()?)),
            ..View::of(self, &Actor::timer()).public()
        }
    }

    /// Has each room follow its faction from the first name of a pair to the second. Otherwise a
    /// faction that took another's old name would be led into that one's room.
    pub(crate) fn rename_rooms(&mut self, renamed: &[(String, String)]) {
        for id in self.rooms.keys().copied().collect_vec() {
            let name = lowered(&self.rooms[id].faction);
            if let Some((_, new)) = renamed.iter().find(|(old, _)| lowered(old) == name) {
                self.rooms[id].faction.clone_from(new);
            }
        }
    }

    /// Gives each faction that has a player a room, and each room its members.
    fn seat_everyone(&mut self) {
        let mut sides = BTreeMap::<String, (String, BTreeSet<UserId>)>::new();
        let (view, is_campaign) = (self.view_from(None), self.settings.is_campaign());
        // Once a faction is on the map, its room is for those who share its knowledge.
        let is_trusted = |user: UserId, faction: &str| {
            self.faction_of(user) == self.campaign.faction_named(faction)
        };
        let members = self.settings.members.iter();
        let members = members.filter(|(user, faction)| is_campaign && is_trusted(**user, faction));
        for (typed, users) in members.map(|(user, name)| (name, *user)).into_group_map() {
            let name = view.spelled_faction(typed);
            let blank = || (name.to_owned(), BTreeSet::new());
            let (_, players) = sides.entry(lowered(name)).or_insert_with(blank);
            players.extend(users);
        }
        // A member who happens to manage the server is not led into the enemy's room.
        let is_umpire = |gm: &UserId| {
            is_campaign
                && (self.settings.gms.contains(gm) || !self.settings.members.contains_key(gm))
        };
        let gms: BTreeSet<UserId> = self.known_gms().filter(is_umpire).collect();
        let seat = |room: &mut Room, players: BTreeSet<UserId>| {
            room.seat(&(&players | &gms));
            room.players = players;
        };
        for id in self.rooms.keys().copied().collect_vec() {
            let room = &mut self.rooms[id];
            let side = sides.remove(&lowered(&room.faction));
            seat(room, side.unwrap_or_default().1);
        }
        for (faction, players) in sides.into_values() {
            let mut room = Room {
                faction,
                ..Room::default()
            };
            seat(&mut room, players);
            let keeping = self.room_keeping.edit();
            keeping.last_room.0 += 1;
            self.rooms.insert(keeping.last_room, room);
        }
        if self.rooms.len() > MAX_ROOMS {
            self.rooms.retain(|room| {
                !room.players.is_empty() || room.first_who_is(Admission::Leaving).is_some()
            });
        }
    }
}

impl<'a> View<'a> {
    /// Whether the viewer is in the war room of their own faction, and knows no more than it does.
    pub fn is_in_own_room(self) -> bool {
        let room = self.war.room_at(self.viewer.channel);
        let is_own = |(room, user): (&Room, UserId)| {
            room.players.contains(&user) && room.safe_thread().is_some()
        };
        !self.viewer.is_gm && room.zip(self.viewer.user).is_some_and(is_own)
    }

    /// Refuses what other sides would have to read.
    pub fn require_outside_rooms(self) -> Result<()> {
        if self.war.room_at(self.viewer.channel).is_none() {
            return Ok(());
        }
        refuse("This is a war room, which other sides cannot read. Do that in the war's channel.")
    }

    pub fn dispatches_of_week(
        self,
        station: Station,
        week: u32,
    ) -> impl Iterator<Item = &'a Dispatch> {
        let diaries = &self.war.campaign.diaries;
        let diary = station.post.and_then(|_| diaries.get(&station.army.id));
        let diary = diary.into_iter().flatten();
        diary.filter(move |dispatch| dispatch.week == week)
    }
}

impl Step<'_> {
    /// Refuses a step that has put a battle, or the war's reports, in a war room.
    pub fn check_rooms(&self) -> Result<()> {
        let war = &*self.war;
        let challenges = war.challenges.values().map(|challenge| challenge.channel);
        let battles = war.battles.values().map(|battle| battle.channel);
        let mut in_use = challenges.chain(battles).chain([war.campaign_info.channel]);
        if in_use.contains(&self.actor.channel) {
            self.view().require_outside_rooms()?;
        }
        Ok(())
    }

    /// The members of the war room in which this step is taken, if it is.
    pub fn room_members(&self) -> Option<BTreeSet<UserId>> {
        self.war.room_at(self.actor.channel).map(Room::members)
    }

    /// Whether it has changed the members, the deadlines or the course of the war, and has
    /// neither a report nor a post that tells of it.
    pub fn concerns_all_sides(&self) -> bool {
        let war = &*self.war;
        !self.played_turn
            && self.posted.is_empty()
            && (war.settings.has_changed()
                || war.deadlines.has_changed()
                || war.campaign.course.has_changed())
    }

    /// Takes in whether the bot may open rooms in `channel`, as a command there has shown.
    pub fn note_permission(&mut self, channel: ChannelId, may_open_rooms: bool) {
        let is_barred = self.war.room_keeping.bar == Some(RoomBar::NoPermission);
        if self.war.has_turns()
            && channel == self.war.campaign_info.channel
            && is_barred == may_open_rooms
        {
            let keeping = self.war.room_keeping.edit();
            keeping.bar = (!may_open_rooms).then_some(RoomBar::NoPermission);
            keeping.needs_link = !may_open_rooms;
            self.war.war_board.edit().try_again();
        }
    }

    /// Whether to give the actor the link that grants what the bot lacks. It is given once.
    pub fn take_link(&mut self) -> bool {
        let keeping = &self.war.room_keeping;
        let is_due = self.actor.is_gm && keeping.needs_link && !keeping.has_given_link;
        if is_due {
            self.war.room_keeping.edit().has_given_link = true;
        }
        is_due
    }

    /// `has_played` says that the step has changed the game.
    pub(super) fn keep_rooms(&mut self, has_changed: impl Fn(&str) -> bool, has_played: bool) {
        let (war, caller) = (&mut *self.war, &self.caller);
        if !war.settings.is_campaign() && war.rooms.is_empty() {
            return;
        }
        let (settings, known) = (&war.settings, &war.room_keeping.unnamed_gms);
        let mut gms = known.clone();
        gms.retain(|_, role| role.is_none_or(|role| settings.gm_roles.contains(&role)));
        if let Some(user) = caller.user {
            let mut roles = caller.roles.iter().copied();
            let role = roles.find(|role| settings.gm_roles.contains(role));
            // A moderator who only looks in, or who joins a faction, is not running the war.
            let runs_war = gms.remove(&user).is_some()
                || (has_played && !settings.members.contains_key(&user))
                || (gms.is_empty() && settings.gms.is_empty());
            if runs_war && (caller.manages_server || role.is_some()) && gms.len() < MAX_UNNAMED_GMS
            {
                gms.insert(user, role.filter(|_| !caller.manages_server));
            }
        }
        let has_new_gms = gms != *known;
        if has_new_gms {
            war.room_keeping.edit().unnamed_gms = gms;
        }
        let has_new_sides = ["settings", "faction", "career", "course"]
            .into_iter()
            .any(has_changed);
        if has_new_gms || has_new_sides || war.rooms.is_empty() {
            war.seat_everyone();
        }
        if self.played_turn {
            war.readmit_unpinged();
            war.room_keeping
                .edit()
                .bar
                .take_if(|bar| *bar == RoomBar::Refused);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silent_room_is_woken_before_it_is_archived_and_not_for_ever() {
        let (mut war, mut now, id) = (War::default(), Timestamp::now(), RoomId(1));
        let settings = war.settings.edit();
        settings.campaign = Some("Vale".to_owned());
        settings.members.insert(UserId(7), "Spain".to_owned());
        war.seat_everyone();
        war.settle_room(id, RoomTask::Open, RoomAnswer::Opened(ChannelId(9)), now);
        war.settle_room(id, RoomTask::Add(UserId(7)), RoomAnswer::Done, now);
        let mut idle_times = Vec::new();
        while let Some((due, _, task)) = war.room_tasks().min_by_key(|(due, ..)| *due) {
            assert_eq!(task, RoomTask::Wake);
            assert!(due.duration_since(now).as_hours() < 72);
            now = due;
            war.settle_room(id, task, RoomAnswer::Done, now);
            idle_times.push(war.rooms[id].idles_sooner);
        }
        assert_eq!(idle_times, [true, false].repeat(15));
    }
}
