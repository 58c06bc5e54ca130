//! Naming users: whom a reply notifies, and how every name comes to show as a name.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::Reply;
use super::fit::{CONTENT, length};
use tercio_ids::UserId;
use tercio_war::PINGS_IN_MESSAGE;

/// The most that `allowed_mentions` takes.
const MOST_ALLOWED: usize = 100;
/// Begins the line that names the users of a message's cards.
pub const INTRODUCTION: &str = "-# Named below:";

/// Shows a user's name. It pings only from a reply's content, and only those in [`Reply::pings`].
pub fn mention(user: UserId) -> String {
    format!("<@{user}>")
}

/// Users' own text has a backslash before each `<`, and mentions nobody.
fn mentioned(text: &str) -> impl Iterator<Item = UserId> {
    text.match_indices("<@").filter_map(|(at, mark)| {
        let (id, _) = text[at + mark.len()..].split_once('>')?;
        let backslashes = text[..at].bytes().rev().take_while(|byte| *byte == b'\\');
        (backslashes.count() % 2 == 0).then_some(UserId(id.parse().ok()?))
    })
}

impl Reply {
    /// Notifies these users, with a few words after their names. Those for whom the message has no
    /// room get the same words in further ones.
    pub fn ping(mut self, users: &[UserId], words: &str) -> Self {
        let mut messages = users.chunks(PINGS_IN_MESSAGE).map(|users| Self {
            content: format!("{} {words}", users.iter().copied().map(mention).join(" ")),
            pings: users.to_vec(),
            ..Self::default()
        });
        if let Some(first) = messages.next() {
            (self.content, self.pings) = (first.content, first.pings);
            self.further_pings = messages.collect();
        }
        self
    }

    /// Asks `may_ping` of each user whom it, or a message that follows it, would notify in public.
    pub fn retain_pings(&mut self, may_ping: &mut dyn FnMut(UserId) -> bool) {
        if !self.private {
            self.pings.retain(|user| may_ping(*user));
            self.further_pings.retain_mut(|further| {
                further.retain_pings(may_ping);
                !further.pings.is_empty()
            });
        }
        if let Some(next) = &mut self.follow_up {
            next.retain_pings(may_ping);
        }
    }

    /// For a war room with these members. A mention in a private thread can add its user to the
    /// thread, so the content of a public message there mentions nobody else.
    pub fn confined_to(mut self, members: Option<&BTreeSet<UserId>>) -> Self {
        let confine = |next: Self| next.confined_to(members);
        self.further_pings = self.further_pings.into_iter().map(confine).collect();
        self.follow_up = self.follow_up.map(|next| Box::new(confine(*next)));
        if let Some(members) = members.filter(|_| !self.private) {
            let outsiders = mentioned(&self.content).filter(|user| !members.contains(user));
            for user in outsiders.collect_vec() {
                self.content = self.content.replace(&mention(user), "(another player)");
            }
            self.room_members = Some(members.clone());
        }
        self
    }

    /// A phone shows a mention in an embed as a number unless it already knows the user, and it
    /// learns of those in the content. So the content names them too, and notifies nobody more.
    pub(super) fn introduce_users(&mut self, known: Option<UserId>) {
        let named = mentioned(&self.content).collect_vec();
        self.pings.retain(|user| named.contains(user));
        self.pings.truncate(MOST_ALLOWED);
        let texts = self.cards.iter().flat_map(|card| {
            let fields = card.fields.iter().map(|field| &*field.value);
            [&*card.text].into_iter().chain(fields)
        });
        let strangers = texts
            .flat_map(mentioned)
            .filter(|user| known != Some(*user) && !named.contains(user))
            .filter(|user| {
                self.room_members
                    .as_ref()
                    .is_none_or(|members| members.contains(user))
            });
        let gap = if self.content.is_empty() { "" } else { "\n" };
        let mut lead = format!("{gap}{INTRODUCTION}");
        for user in strangers.unique() {
            let more = format!("{} {}", std::mem::take(&mut lead), mention(user));
            if length(&self.content) + more.len() > CONTENT {
                break;
            }
            self.content += &more;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Card, Outgoing, Tone, escape};
    use super::*;

    #[test]
    fn the_content_names_the_users_of_the_cards_and_pings_none_of_them() {
        let card = Card::new(Tone::Plain, "Round 1")
            .line(format!("<@1> <@2> <@3> {}", escape("<@5>")))
            .field("Waiting for", "<@3> and <@4>");
        let mut reply = Reply::from(card).ping(&[UserId(2)], "your move.");
        reply.pings.push(UserId(4));
        let sent = Outgoing::new(reply, Some(UserId(1)));
        assert_eq!(sent.content, "<@2> your move.\n-# Named below: <@3> <@4>");
        assert_eq!(sent.pings, [UserId(2)]);
    }

    #[test]
    fn a_crowd_is_named_as_far_as_there_is_room() {
        let crowd = (0..150).map(|number| mention(UserId(u64::MAX - number)));
        let card = Card::new(Tone::Plain, "Factions").line(crowd.format(" ").to_string());
        let sent = Outgoing::new(card.into(), None);
        assert_eq!(mentioned(&sent.content).count(), 82);
        assert!(sent.content.len() <= CONTENT && sent.files.is_empty());
    }
}
