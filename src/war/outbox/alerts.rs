//! Telling people that something awaits them: in their war room, or else by a bare ping.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{PostKind, QueuedMessage};
use crate::{Holdup, News, Notice, Step};
use tercio_ids::{ChannelId, FactionId, RoomId, UserId};
use tercio_rules::campaign::{Course, Post};

/// A mention takes up to 24 of a message's 2,000 characters.
pub const PINGS_IN_MESSAGE: usize = 50;
/// GMs who have not come after this many pings get no more until the next turn.
const UNANSWERED_PINGS: u32 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Addressee {
    User(UserId),
    /// Every member of the faction.
    Faction(FactionId),
    Gms,
    /// Every member of every faction.
    Everyone,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Alert {
    pub to: Addressee,
    /// A plain sentence that the addressee's whole faction may read.
    pub words: String,
    /// A message for the war room, in the form of whoever sends it.
    pub enclosure: Option<Value>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    RoomOpened,
    TurnOpened(u32),
    /// An undo has gone back to this turn.
    TurnReopened(u32),
    WarEnded,
    Word,
    GmAwaited,
}

/// A post that tells people of something. It is worded and drawn only when it is sent, so that a
/// turn's commit holds no picture.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bulletin {
    pub occasion: Occasion,
    /// Without one, it goes to the war's channel and shows no more than its occasion.
    pub room: Option<RoomId>,
    pub lines: Vec<BulletinLine>,
    pub pings: Vec<UserId>,
    /// It pings for an earlier bulletin, which had no space for that or came in quiet hours.
    pub is_ping_only: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BulletinLine {
    /// `None` where it is for the whole room.
    pub player: Option<UserId>,
    pub words: String,
}

impl Alert {
    fn line(&self) -> BulletinLine {
        let player = match self.to {
            Addressee::User(user) => Some(user),
            _ => None,
        };
        BulletinLine {
            player,
            words: self.words.clone(),
        }
    }
}

impl Bulletin {
    pub(super) fn new(occasion: Occasion, room: Option<RoomId>) -> Self {
        Self {
            occasion,
            room,
            lines: Vec::new(),
            pings: Vec::new(),
            is_ping_only: false,
        }
    }
}

impl Step<'_> {
    /// Pings the addressee once the step is committed. Only a war room shows `words`.
    pub fn alert(&mut self, to: Addressee, words: impl Into<String>) {
        self.alerts.push(Alert {
            to,
            words: words.into(),
            enclosure: None,
        });
    }

    /// Raises the alerts that follow from what this step has changed, whatever the command.
    /// Returns the occasion that every player is to hear of, if there is one.
    pub(crate) fn alert_of_changes(&mut self) -> Option<Occasion> {
        if self.is_import || !self.war.settings.is_campaign() {
            return None;
        }
        let told = self.notices.iter();
        let told = told
            .filter_map(|notice| Some((notice.player?, self.words_for(notice.player?, notice)?)));
        for (player, words) in told.collect_vec() {
            self.alert(Addressee::User(player), words);
        }
        if self.played_turn {
            self.tell_of_unplayed_losses();
        }
        if !self.actor.is_gm && self.leaves_work_for_a_gm() {
            self.alert(Addressee::Gms, "");
        }
        let stage = |course: &Course| (course.weeks_played, course.conclusion.is_some());
        let course = &self.war.campaign.course;
        let before = course.table.committed(&0).map(stage).unwrap_or_default();
        let turn = self.war.campaign.turn();
        if stage(course) == before {
            None
        } else if course.conclusion.is_some() {
            Some(Occasion::WarEnded)
        } else if stage(course) > before {
            Some(Occasion::TurnOpened(turn))
        } else {
            Some(Occasion::TurnReopened(turn))
        }
    }

    /// `None` for a notice that can wait until its player next looks, and for one who has left.
    fn words_for(&self, player: UserId, notice: &Notice) -> Option<String> {
        let (name, settings) = (&notice.name, &self.war.settings);
        let side = settings.members.get(&player)?;
        let before = settings
            .table
            .committed(&0)
            .and_then(|old| old.members.get(&player));
        let you = if self.is_final {
            "After an undo, you"
        } else {
            "You"
        };
        Some(match notice.news {
            News::Given => format!("{you} now command {name}."),
            News::Taken | News::Removed if before == Some(side) => {
                format!("{you} no longer command {name}.")
            }
            // The room of their new side must not learn the army's name.
            News::Taken | News::Removed => {
                format!("{you} now fight for {side}, and have left your old army.")
            }
            News::Ruling(_) => {
                format!("A GM has ruled on the order of {name}. You can give it another this turn.")
            }
            News::Departed(_) => format!("{name} is no more."),
            _ => return None,
        })
    }

    /// An army takes its diary with it, and one without a player leaves nobody a notice.
    fn tell_of_unplayed_losses(&mut self) {
        let lost = self
            .notices
            .iter()
            .filter(|notice| notice.player.is_none() && matches!(notice.news, News::Departed(_)));
        let lost = lost.filter_map(|notice| {
            let faction = self.war.campaign.posts.committed(&notice.army)?.faction;
            Some((faction, format!("{} is no more.", notice.name)))
        });
        for (faction, words) in lost.collect_vec() {
            self.alert(Addressee::Faction(faction), words);
        }
    }

    fn leaves_work_for_a_gm(&self) -> bool {
        let (war, posts) = (&*self.war, &self.war.campaign.posts);
        let became = |holds: fn(&Post) -> bool| {
            posts
                .touched()
                .any(|(id, before)| posts.get(id).is_some_and(holds) && !before.is_some_and(holds))
        };
        let new_requests = war.requests.touched().filter(|(_, was)| was.is_none());
        let mut new_requests = new_requests.filter_map(|(id, _)| war.requests.get(id));
        became(Post::awaits_ruling)
            || new_requests.any(|request| war.hosts(request).is_empty())
            || (became(|post| post.ready) && war.holdup() == Some(Holdup::Rivals))
    }

    /// Turns the step's alerts into posts: one for each room, and one more for each enclosure.
    pub(super) fn queue_bulletins(&mut self, for_all: Option<Occasion>) {
        let occasion = for_all.unwrap_or(Occasion::Word);
        let mut by_room = BTreeMap::new();
        let mut enclosed = Vec::new();
        if for_all.is_some() {
            for (room, users) in self.by_room(Addressee::Everyone) {
                let pings = self.admitted(users);
                by_room.insert(
                    room,
                    Bulletin {
                        pings,
                        ..Bulletin::new(occasion, room)
                    },
                );
            }
        }
        let alerts = std::mem::take(&mut self.alerts).into_iter();
        let (for_gms, for_players): (Vec<_>, Vec<_>) =
            alerts.partition(|alert| alert.to == Addressee::Gms);
        for alert in for_players {
            for (room, mut users) in self.by_room(alert.to) {
                users.retain(|user| Some(*user) != self.actor.user);
                if let (Some(_), Some(enclosure)) = (room, &alert.enclosure) {
                    let bulletin = Bulletin {
                        lines: vec![alert.line()],
                        pings: self.admitted(users),
                        ..Bulletin::new(Occasion::Word, room)
                    };
                    enclosed.push((bulletin, enclosure.clone()));
                } else if !users.is_empty() || for_all.is_some() {
                    let blank = || Bulletin::new(occasion, room);
                    let bulletin = by_room.entry(room).or_insert_with(blank);
                    bulletin.pings.extend(self.admitted(users));
                    if !bulletin.lines.contains(&alert.line()) {
                        bulletin.lines.push(alert.line());
                    }
                }
            }
        }
        let plain = by_room.into_values().map(|each| (each, Value::Null));
        for (bulletin, enclosure) in plain.chain(enclosed) {
            self.queue_bulletin(bulletin, enclosure);
        }
        if (self.actor.is_gm && self.actor.user.is_some()) || for_all.is_some() {
            self.war.room_keeping.edit().unanswered_pings = 0;
        }
        if !for_gms.is_empty() {
            self.call_gms();
        }
    }

    fn call_gms(&mut self) {
        if self.war.room_keeping.unanswered_pings >= UNANSWERED_PINGS {
            return;
        }
        self.war.room_keeping.edit().unanswered_pings += 1;
        let mut gms = self.war.known_gms().collect_vec();
        gms.retain(|gm| Some(*gm) != self.actor.user);
        let bulletin = Bulletin {
            pings: self.admitted(gms),
            ..Bulletin::new(Occasion::GmAwaited, None)
        };
        self.queue_bulletin(bulletin, Value::Null);
    }

    /// The users of an address, by the room in which each is told.
    fn by_room(&self, to: Addressee) -> BTreeMap<Option<RoomId>, Vec<UserId>> {
        let users = match to {
            Addressee::User(user) => vec![user],
            Addressee::Faction(faction) => self.view().players_of(faction),
            Addressee::Gms => self.war.known_gms().collect(),
            // One who has drifted away was told so once, and is then left in peace.
            Addressee::Everyone => {
                let (members, absent) = (
                    self.war.settings.members.keys(),
                    &self.war.campaign.course.absent,
                );
                members
                    .copied()
                    .filter(|user| !absent.contains_key(user))
                    .collect()
            }
        };
        let mut by_room = BTreeMap::<_, Vec<_>>::new();
        for user in users {
            let room = self.war.room_of(user);
            by_room.entry(room).or_default().push(user);
        }
        by_room
    }

    fn admitted(&mut self, mut users: Vec<UserId>) -> Vec<UserId> {
        users.retain(|user| self.may_ping(*user));
        users
    }

    fn queue_bulletin(&mut self, bulletin: Bulletin, enclosure: Value) {
        let channel = self.war.campaign_info.channel;
        for post in bulletin.into_posts(channel, enclosure) {
            self.queue_post(post);
        }
    }
}

impl Bulletin {
    /// As many posts as its pings need. Outside a room it is nothing but its pings.
    pub(super) fn into_posts(
        mut self,
        channel: ChannelId,
        mut enclosure: Value,
    ) -> Vec<QueuedMessage> {
        if self.room.is_none() && self.pings.is_empty() {
            return Vec::new();
        }
        let rest = self.pings.split_off(self.pings.len().min(PINGS_IN_MESSAGE));
        let overflow = rest.chunks(PINGS_IN_MESSAGE).map(|pings| Self {
            pings: pings.to_vec(),
            is_ping_only: true,
            ..Self::new(self.occasion, self.room)
        });
        let overflow = overflow.collect_vec();
        let post = |bulletin| QueuedMessage {
            kind: PostKind::Bulletin(bulletin),
            ..QueuedMessage::new(channel, enclosure.take())
        };
        [self].into_iter().chain(overflow).map(post).collect()
    }
}
