//! The first release filed a battle that ended after its turn's report under the next turn.
//!
//! Three things give such a battle away. It was fought in a thread of its own; it was still open on
//! that turn's map; or it is listed before news of a siege, as a turn's own battles come last.

use std::collections::HashSet;

use itertools::Itertools;

use crate::{Annal, War};
use tercio_ids::BattleId;
use tercio_rules::campaign::PublicEvent;
use tercio_text::counted;

impl War {
    /// Moves each such battle, with what followed from it, to the turn in which it was joined.
    pub(crate) fn refile_late_battles(&mut self) {
        let is_refiled = |annal: &Annal| {
            annal
                .late_news
                .iter()
                .any(|event| sentence(event).is_some())
        };
        if self.annals.values().any(is_refiled) {
            return;
        }
        let mut matched = HashSet::new();
        // From the newest back, as the war remembers only its last battles.
        let turns = self.annals.keys().rev().copied().filter(|turn| *turn > 1);
        for turn in turns.collect_vec() {
            let late = self.late_lines(turn, &mut matched);
            let news = std::mem::take(&mut self.annals[turn].news);
            for (place, event) in news.into_iter().enumerate() {
                if late.contains(&place) {
                    self.annals.edit(turn - 1).late_news.push(event);
                } else {
                    self.annals[turn].news.push(event);
                }
            }
        }
    }

    /// The places, in a turn's news, of the lines that belong to the turn before.
    fn late_lines(&self, turn: u32, matched: &mut HashSet<BattleId>) -> Vec<usize> {
        let lines = self.annals[turn]
            .news
            .iter()
            .map_while(sentence)
            .collect_vec();
        let is_siege =
            |line: &&str| line.contains(" is besieged by ") || line.ends_with(" are breached.");
        let last_siege = lines.iter().rposition(is_siege).unwrap_or(0);
        let still_open = self
            .sketches
            .get(&turn)
            .map_or(0, |sketch| sketch.battles.len());
        let verdicts = lines
            .iter()
            .positions(|line| is_verdict(line))
            .collect_vec();
        let mut late = Vec::new();
        for (rank, place) in verdicts.into_iter().enumerate().rev() {
            if self.was_in_thread(lines[place], matched) || rank < still_open || place < last_siege
            {
                let sequels = lines[place + 1..]
                    .iter()
                    .take_while(|next| follows_from(next, lines[place]))
                    // A place falls once in a battle, and its second fall is the next week's.
                    .take_while_inclusive(|next| !next.contains(" falls to "));
                late.extend(place..=place + sequels.count());
            }
        }
        late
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

fn sentence(event: &PublicEvent) -> Option<&str> {
    match event {
        PublicEvent::Text(line) => Some(line),
        _ => None,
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
fn follows_from(line: &str, verdict: &str) -> bool {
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
