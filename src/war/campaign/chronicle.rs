//! The war's story, kept turn by turn. Orders and positions stay out of it until the war is over.

use std::collections::BTreeMap;

use garde::Validate;
use serde::{Deserialize, Serialize};

use crate::draw::map::{Overlay, Palette};
use crate::ranges::{MAX_SENTENCE, items, text};
use crate::rules::campaign::{ArmyRef, Location, OrderSummary, PublicEvent, Report};
use crate::war::{Actor, Result, Step, View, War, refuse};

/// Far more than the 2,000 armies of a war can do in a turn.
const MAX_ANNAL_LINES: usize = 50_000;

/// Ten years of weeks.
const TURNS_KEPT: u32 = 520;
/// About this many turns, evenly spread, keep their positions.
const SKETCHES: u32 = 8;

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
    /// The map as some turns began.
    pub sketches: Vec<(u32, Overlay)>,
}

impl War {
    pub(super) fn record_news(&mut self, turn: u32, report: &Report) {
        if report.public.is_empty() {
            return;
        }
        let is_late = turn < self.campaign.turn();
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
    /// Notes where the armies stand and what they were told, as the turn is about to resolve.
    pub(super) fn record_orders(&mut self) {
        let view = View::of(self.war, &Actor::timer());
        let turn = view.turn();
        let (board, mut orders) = (self.war.board(), Vec::new());
        for (id, post) in board.posts().filter(|(_, post)| post.ordered) {
            if let Some(order) = &post.order {
                let (army, at) = (board.army_ref(id), board.location(post.at));
                orders.push(SealedOrder::Given(army, at, board.order_summary(id, order)));
            }
        }
        let stride = (turn / SKETCHES).next_power_of_two();
        let is_sketched = |turn: u32| turn % stride == 1 % stride;
        if view.map().is_some() && is_sketched(turn) {
            let sketch = Overlay {
                palette: Palette::default(),
                ..view.overlay()
            };
            let turns = self.war.sketches.iter().map(|(turn, _)| *turn);
            for thinned in turns.filter(|turn| !is_sketched(*turn)).collect::<Vec<_>>() {
                self.war.sketches.remove(&thinned);
            }
            self.war.sketches.insert(turn, sketch);
        }
        if !orders.is_empty() {
            self.war.annals.edit(turn).orders = orders;
        }
        self.war.annals.remove(&turn.saturating_sub(TURNS_KEPT));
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
        let mut annals = BTreeMap::<u32, Annal>::new();
        for (turn, annal) in self.war.annals.iter() {
            let told = annals.entry(last.min(*turn)).or_default();
            told.news
                .extend(annal.news.iter().chain(&annal.late_news).cloned());
            if is_over && *turn <= last {
                told.orders.clone_from(&annal.orders);
            }
        }
        annals.retain(|_, annal| *annal != Annal::default());
        let sketches = self.war.sketches.iter().filter(|(turn, _)| **turn <= last);
        let sketches = sketches.map(|(turn, sketch)| {
            let armies = if is_over {
                sketch.armies.clone()
            } else {
                Vec::new()
            };
            (
                *turn,
                Overlay {
                    armies,
                    palette: self.palette(),
                    ..sketch.clone()
                },
            )
        });
        Ok(Chronicle {
            annals,
            sketches: sketches.collect(),
        })
    }
}
