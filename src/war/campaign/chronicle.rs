//! The war's story, kept turn by turn. Orders and positions stay out of it until the war is over.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::draw::map::Overlay;
use crate::rules::campaign::Report;
use crate::war::{Actor, Result, Step, View, Viewer, War, refuse};

/// Ten years of weeks.
const TURNS_KEPT: u32 = 520;
/// About this many turns, evenly spread, keep their positions.
const SKETCHES: u32 = 8;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annal {
    /// What all heard.
    pub news: Vec<String>,
    /// The sealed orders that were given.
    pub orders: Vec<String>,
}

pub struct Chronicle {
    /// The turns in which anything is known to have happened.
    pub annals: BTreeMap<u32, Annal>,
    /// The map as some turns began.
    pub sketches: Vec<(u32, Overlay)>,
}

impl War {
    pub(super) fn record_news(&mut self, turn: u32, report: &Report) {
        if !report.public.is_empty() {
            self.annal(turn)
                .news
                .extend(report.public.iter().map(|(_, text)| text.clone()));
        }
    }

    fn annal(&mut self, turn: u32) -> &mut Annal {
        if self.annals.get(&turn).is_none() {
            self.annals.insert(turn, Annal::default());
        }
        &mut self.annals[turn]
    }
}

impl Step<'_> {
    /// Notes where the armies stand and what they were told, as the turn is about to resolve.
    pub(super) fn record_orders(&mut self) {
        let view = View::new(self.war, Viewer::of(&Actor::default(), &self.war.settings));
        let turn = view.turn();
        let given = view
            .board()
            .posts()
            .filter(|(_, post)| post.ordered)
            .filter_map(|(id, post)| {
                let order = view.board().phrase(id, post.order.as_ref()?);
                Some(format!(
                    "{}, {}: {order}",
                    self.war.armies[id].name,
                    view.board().whereabouts(post.at)
                ))
            });
        let orders: Vec<String> = given.collect();
        let stride = (turn / SKETCHES).next_power_of_two();
        let is_sketched = |turn: u32| turn % stride == 1 % stride;
        if view.map().is_some() && is_sketched(turn) {
            let sketch = view.overlay();
            let turns = self.war.sketches.iter().map(|(turn, _)| *turn);
            for thinned in turns.filter(|turn| !is_sketched(*turn)).collect::<Vec<_>>() {
                self.war.sketches.remove(&thinned);
            }
            self.war.sketches.insert(turn, sketch);
        }
        if !orders.is_empty() {
            self.war.annal(turn).orders = orders;
        }
        self.war.annals.remove(&turn.saturating_sub(TURNS_KEPT));
    }
}

impl View<'_> {
    /// The same for every viewer, so it can be shown to all.
    pub fn chronicle(self) -> Result<Chronicle> {
        if !self.settings().is_campaign() {
            return refuse(
                "Only a campaign has a chronicle. A GM can begin one with /campaign start.",
            );
        }
        let is_over = self.war.campaign.is_over();
        let annals = self.war.annals.iter().map(|(turn, annal)| {
            let orders = if is_over {
                annal.orders.clone()
            } else {
                Vec::new()
            };
            (
                *turn,
                Annal {
                    news: annal.news.clone(),
                    orders,
                },
            )
        });
        let sketches = self.war.sketches.iter().map(|(turn, sketch)| {
            let armies = if is_over {
                sketch.armies.clone()
            } else {
                Vec::new()
            };
            (
                *turn,
                Overlay {
                    armies,
                    ..sketch.clone()
                },
            )
        });
        Ok(Chronicle {
            annals: annals
                .filter(|(_, annal)| *annal != Annal::default())
                .collect(),
            sketches: sketches.collect(),
        })
    }
}
