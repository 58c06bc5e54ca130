//! The war's story, kept turn by turn. Orders, positions and secrets stay out of it until the war is over.

use std::collections::BTreeMap;

use garde::Validate;
use serde::{Deserialize, Serialize};

use crate::{Correspondent, Letter, Result, Step, View, War, refuse};
use tercio_draw::map::Overlay;
use tercio_ids::PieceId;
use tercio_rules::campaign::{
    ArmyRef, BattleRef, Dispatch, Location, OrderSummary, PactTerms, PublicEvent, Report,
};
use tercio_rules::mass::Deed;
use tercio_rules::ranges::{MAX_SENTENCE, items, text};

/// Far more than the 2,000 armies of a war can do in a turn.
const MAX_ANNAL_LINES: usize = 50_000;

/// Ten years of weeks.
const TURNS_KEPT: u32 = 520;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, Validate)]
pub struct Annal {
    /// What all heard.
    #[garde(dive, custom(items(0..=MAX_ANNAL_LINES)))]
    pub news: Vec<PublicEvent>,
    /// What all heard of the turn's battles after its report.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[garde(dive, custom(items(0..=MAX_ANNAL_LINES)))]
    pub late_news: Vec<PublicEvent>,
    #[garde(dive, custom(items(0..=MAX_ANNAL_LINES)))]
    pub orders: Vec<SealedOrder>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[garde(dive, custom(items(0..=MAX_ANNAL_LINES)))]
    pub secrets: Vec<Secret>,
}

/// What only some knew at the time. Everyone may know it once the war is over.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum Secret {
    /// The GM's word to an army or a faction.
    Word {
        #[garde(dive)]
        to: Correspondent,
        #[garde(custom(text(MAX_SENTENCE)))]
        words: String,
    },
    Ruling {
        #[garde(dive)]
        army: ArmyRef,
        #[garde(custom(text(MAX_SENTENCE)))]
        asked: String,
        #[garde(dive)]
        answer: Dispatch,
    },
    Pact(#[garde(dive)] PactTerms),
    /// What the characters did to an army, with the party's name if there was one.
    Deed {
        #[garde(inner(custom(text(MAX_SENTENCE))))]
        party: Option<String>,
        #[garde(skip)]
        deed: Deed,
        #[garde(dive)]
        against: ArmyRef,
    },
    Waded {
        #[garde(custom(text(MAX_SENTENCE)))]
        character: String,
        #[garde(dive)]
        battle: BattleRef,
    },
}

/// An order that was given for a turn. Everyone may know it once the war is over.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, Validate)]
#[serde(rename_all = "snake_case")]
pub enum SealedOrder {
    Given(
        #[garde(dive)] ArmyRef,
        #[garde(dive)] Location,
        #[garde(dive)] OrderSummary,
    ),
    /// A sentence from format version 1.
    Text(#[garde(custom(text(MAX_SENTENCE)))] String),
}

pub struct Chronicle {
    /// The turns in which anything is known to have happened.
    pub annals: BTreeMap<u32, Annal>,
    /// Oldest first.
    pub letters: Vec<Letter>,
    /// The map after so many weeks.
    pub maps: Vec<(u32, Overlay)>,
}

impl War {
    /// `is_late` says that the report of `turn` was out before this happened.
    pub(super) fn record_news(&mut self, turn: u32, is_late: bool, report: &Report) {
        if report.public.is_empty() {
            return;
        }

        let annal = self.annals.edit(turn);
        let news = if is_late {
            &mut annal.late_news
        } else {
            &mut annal.news
        };
        news.extend(report.public.iter().cloned());
    }

    pub(super) fn news_since_report(&self) -> Vec<PublicEvent> {
        let turn = self.campaign.turn();
        let late = self.annals.get(&(turn - 1)).map(|annal| &annal.late_news);
        let new = self.annals.get(&turn).map(|annal| &annal.news);
        late.into_iter().chain(new).flatten().cloned().collect()
    }
}

impl Step<'_> {
    /// Notes what the armies were told, as the turn is about to resolve.
    pub(super) fn record_orders(&mut self) {
        let turn = self.war.campaign.turn();
        let (board, mut orders) = (self.war.board(), Vec::new());
        for (id, post) in board.posts().filter(|(_, post)| post.ordered) {
            if let Some(order) = &post.order {
                let (army, at) = (board.army_ref(id), board.location(post.at));
                orders.push(SealedOrder::Given(army, at, board.order_summary(id, order)));
            }
        }
        if !orders.is_empty() {
            self.war.annals.edit(turn).orders = orders;
        }
        self.war.annals.remove(&turn.saturating_sub(TURNS_KEPT));
    }

    pub(crate) fn record_deed(&mut self, deed: Deed, army: PieceId) {
        self.record_secret(Secret::Deed {
            party: self
                .war
                .campaign
                .party
                .as_ref()
                .map(|party| party.name.clone()),
            deed,
            against: self.war.board().army_ref(army),
        });
    }

    /// Only a campaign under way keeps a chronicle.
    pub(crate) fn record_secret(&mut self, secret: Secret) {
        if !self.war.has_turns() {
            return;
        }
        let turn = self.war.campaign.turn();
        self.war.annals.edit(turn).secrets.push(secret);
    }
}

impl View<'_> {
    /// The chronicle is the same for every viewer, so it can be shown to all.
    pub fn chronicle(self) -> Result<Chronicle> {
        if !self.settings().is_campaign() {
            return refuse(
                "Only a campaign has a chronicle. A GM can begin one with /campaign start.",
            );
        }
        let is_over = self.war.campaign.is_over();
        // What happened after the last week of a war belongs to that week.
        let course = &self.war.campaign.course;
        let last = if is_over || course.is_past_last_turn() {
            course.weeks_played.max(1)
        } else {
            self.turn()
        };
        let mut war = self.war.clone();
        war.refile_late_battles();
        let mut annals = BTreeMap::<u32, Annal>::new();
        for (turn, annal) in war.annals.iter() {
            let told = annals.entry(last.min(*turn)).or_default();
            let is_reported = is_over || *turn < self.turn();
            let news = annal.news.iter().chain(&annal.late_news);
            let known =
                news.filter(|event| is_reported || !matches!(event, PublicEvent::News { .. }));
            told.news.extend(known.cloned());
            if is_over {
                told.secrets.extend_from_slice(&annal.secrets);
                told.orders.extend_from_slice(&annal.orders);
            }
        }
        annals.retain(|_, annal| *annal != Annal::default());
        // What passes between a player and the GMs is no part of the story.
        let is_told = |letter: &&Letter| {
            is_over && letter.from != Correspondent::Gm && letter.to != Correspondent::Gm
        };
        let letters = war.letters.values().filter(is_told);
        Ok(Chronicle {
            annals,
            letters: letters
                .map(|letter| Letter {
                    week: last.min(letter.week),
                    ..letter.clone()
                })
                .collect(),
            maps: self.past_maps(),
        })
    }
}
