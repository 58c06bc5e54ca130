//! The first release filed a battle that ended after its turn's report under the next turn.
//!
//! Two things give such a battle away. It was fought in a thread of its own, or it is listed before
//! news of a siege, since a turn's own battles come after that turn's sieges.

use std::collections::HashSet;

use itertools::Itertools;

use crate::ids::BattleId;
use crate::rules::campaign::PublicEvent;
use crate::text::counted;
use crate::war::War;

impl War {
    /// Moves each such battle, with what followed from it, to the turn in which it was joined.
    pub(in crate::war) fn refile_late_battles(&mut self) {
        let mut matched = HashSet::new();
        // From the newest back, as the war remembers only its last battles.
        for turn in self
            .annals
            .keys()
            .rev()
            .copied()
            .filter(|turn| *turn > 1)
            .collect_vec()
        {
            let news = &self.annals[turn].news;
            let mut late = Vec::new();
            let mut is_before_siege = false;
            for (place, event) in news.iter().enumerate().rev() {
                let PublicEvent::Text(line) = event else {
                    continue;
                };
                is_before_siege |=
                    line.contains(" is besieged by ") || line.ends_with(" are breached.");
                if is_verdict(line) && (self.was_in_thread(line, &mut matched) || is_before_siege) {
                    let sequels = news[place + 1..]
                        .iter()
                        .take_while(|next| follows_from(next, line));
                    late.extend(place..=place + sequels.count());
                }
            }
            if late.is_empty() {
                continue;
            }
            let news = std::mem::take(&mut self.annals[turn].news);
            for (place, event) in news.into_iter().enumerate() {
                if late.contains(&place) {
                    self.annals.edit(turn - 1).news.push(event);
                } else {
                    self.annals[turn].news.push(event);
                }
            }
        }
    }

    /// Whether the newest battle that fits `verdict`, and is not `matched` yet, had its own channel.
    fn was_in_thread(&self, verdict: &str, matched: &mut HashSet<BattleId>) -> bool {
        let mut fights = self.past_fights.iter().rev();
        let found = fights.find(|(id, fight)| {
            verdict.starts_with(&format!("{}: ", fight.name))
                && verdict.ends_with(&format!(" {}.", counted(fight.rounds, "round", "rounds")))
                && matched.insert(**id)
        });
        found.is_some_and(|(_, fight)| {
            let there = self
                .battle_channels()
                .filter(|channel| *channel == fight.channel);
            fight.channel != self.campaign_info.channel && there.count() == 1
        })
    }
}

/// `Battle of Breda: Host beat Guard in 2 rounds.`
fn is_verdict(line: &str) -> bool {
    ["Battle ", "Storm of ", "Sally from "]
        .iter()
        .any(|name| line.starts_with(name))
        && (line.ends_with(" round.") || line.ends_with(" rounds."))
}

/// Whether a line tells the fate of an army or a place that `verdict` names.
fn follows_from(event: &PublicEvent, verdict: &str) -> bool {
    let PublicEvent::Text(line) = event else {
        return false;
    };
    let fates = [
        " was destroyed.",
        " is surrounded",
        " falls to ",
        " is lifted.",
    ];
    let line = line.trim_start_matches("The siege of ");
    let subject = fates.iter().find_map(|fate| line.split_once(fate));
    subject.is_some_and(|(name, _)| verdict.contains(name))
}
