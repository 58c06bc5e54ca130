//! What happened in a mass fight, a line or two for each event, with every die.

use itertools::Itertools;

use super::{armour_class, named, side_name, signed};
use crate::help;
use crate::words::{bold, rolled, when};
use tercio::bot::reply::escape;
use tercio::rules::field::Side;
use tercio::rules::mass::{
    Attack, DamageRoll, Faces, MassEvent, MassFight, RuleSet, SaveRoll, WarDice,
};
use tercio::text::{counted, thousands};
use tercio::war::View;

/// A tally of more faces than this would not read on a phone.
const MOST_TALLIED: usize = 20;

pub struct MassNarrator<'a> {
    pub view: View<'a>,
    pub fight: &'a MassFight,
}

pub(super) fn d20(face: u32, bonus: i32) -> String {
    let working = when(bonus != 0, format!("{face}{} = ", signed(bonus)));
    format!("{working}**{}**", thousands(face as i32 + bonus))
}

pub(super) fn pool(pool: &DamageRoll) -> String {
    let faces = match &pool.faces {
        Faces::Listed(faces) if faces.len() > 1 || pool.damage.bonus != 0 => {
            format!(" ({})", faces.iter().join(", "))
        }
        Faces::Tally(counts) if (2..=MOST_TALLIED).contains(&counts.len()) => {
            let seen = (1..).zip(counts).filter(|(_, count)| **count > 0);
            let mut shown = seen.map(|(face, count)| format!("{face}×{}", thousands(*count)));
            format!(" ({})", shown.join(" "))
        }
        _ => String::new(),
    };
    let total = thousands(pool.total as i64);
    format!("{}{faces} = **{total}**", pool.damage)
}

fn save(roll: &SaveRoll) -> String {
    let threat = roll.threat.as_deref().map(escape);
    let threat = threat.map_or(String::new(), |threat| format!(" against {threat}"));
    let (name, rolled, needed) = (bold(&roll.name), d20(roll.face, roll.bonus), roll.needed);
    let result = if roll.made() { "saved" } else { "failed" };
    format!("{name}, save{threat}: {rolled}, needing {needed}: {result}.")
}

/// Who suffered, and from what.
fn hardship(event: &MassEvent) -> Option<(&str, &str)> {
    match event {
        MassEvent::Suffered { name, cause, .. } => Some((name, cause)),
        _ => None,
    }
}

impl MassNarrator<'_> {
    pub fn lines(&self, events: &[MassEvent]) -> String {
        // Days of one hardship share a line.
        let runs = events.chunk_by(|a, b| hardship(a).is_some() && hardship(a) == hardship(b));
        runs.map(|run| self.line(run))
            .filter(|line| !line.is_empty())
            .join("\n")
    }

    fn line(&self, run: &[MassEvent]) -> String {
        let side = |side: &Side| side_name(self.fight, *side);
        match &run[0] {
            MassEvent::Round(number) => format!("__Round {}__", thousands(*number)),
            // With no bonus, the order below shows the die itself.
            MassEvent::Initiative { bonus: 0, .. } | MassEvent::Turn(_) => String::new(),
            MassEvent::Initiative { .. } if self.fight.turn_order.is_some() => String::new(),
            MassEvent::Initiative { name, face, bonus } => {
                format!("{}, initiative: {}", bold(name), d20(*face, *bonus))
            }
            MassEvent::Health { name, rolled } => {
                format!("{}, health: {}", bold(name), pool(rolled))
            }
            MassEvent::WarRoll {
                dice,
                loser,
                fallen,
            } => self.war_roll(dice, *loser, *fallen),
            MassEvent::Attack(attack) if self.fight.turn_order.is_some() => {
                self.attack_in_turn(attack)
            }
            MassEvent::Attack(attack) => self.attack(attack),
            MassEvent::Used(used) => self.used(used),
            MassEvent::Healed {
                name,
                rolled,
                gained,
                revived,
            } => self.healed(name, rolled, *gained, *revived),
            MassEvent::Morale { name, faces, score } => self.morale(name, *faces, *score),
            MassEvent::Changed { name, .. } if self.hides(name) => {
                format!("The stats of {} change.", bold(name))
            }
            MassEvent::Changed { name, stats } => {
                format!(
                    "{} now has {}.",
                    bold(name),
                    escape(&stats.line(self.view.armour()))
                )
            }
            MassEvent::Marked {
                name,
                condition,
                rounds,
            } => {
                let lasting =
                    rounds.map(|rounds| format!(" for {}", counted(rounds, "round", "rounds")));
                format!(
                    "{}: {}{}.",
                    bold(name),
                    escape(condition),
                    lasting.unwrap_or_default()
                )
            }
            MassEvent::Unmarked { name, condition } => {
                format!("{}: {} ends.", bold(name), escape(condition))
            }
            MassEvent::Passed(name) => format!("{}: end of turn.", bold(name)),
            MassEvent::Returned(name) => format!("{}: back in the fight.", bold(name)),
            MassEvent::Save(roll) if self.hides(&roll.name) => {
                let result = if roll.made() { "saved" } else { "failed" };
                format!("{}, save: {result}.", bold(&roll.name))
            }
            MassEvent::Save(roll) => save(roll),
            MassEvent::Suffered { name, cause, .. } => {
                let (mut days, mut all) = (Vec::new(), 0);
                for day in run {
                    if let MassEvent::Suffered { rolled, fallen, .. } = day {
                        days.push(pool(rolled));
                        all += fallen;
                    }
                }
                let (days, toll) = (days.join(", "), self.toll(name, all));
                format!("{}, {}: {days}{toll}", bold(name), escape(cause))
            }
            MassEvent::Struck {
                name,
                rolled: roll,
                each,
                caught,
                dealt,
                fallen,
            } => {
                let mut line = format!("Damage to {}: {}", bold(name), rolled(roll));
                if roll.total > *each as i64 {
                    line += &format!(", halved to **{}**", thousands(*each as i64));
                }
                if let Some(caught) = caught.filter(|_| !self.hides(name)) {
                    let (members, all) = (thousands(caught), thousands(*dealt as i64));
                    line += &format!(" to each of {members}, so **{all}** in all");
                    if *dealt < each * u64::from(caught) {
                        line += ", as none can lose more than it has";
                    }
                }
                line + &self.toll(name, *fallen)
            }
            MassEvent::Waded(name) => format!("{} wades in.", bold(name)),
            MassEvent::Luck {
                face,
                attention,
                luck,
                enemies,
            } => {
                let result = match enemies {
                    0 => "Nobody turns on them, so they are free to act and their allies stay in \
                          the line."
                        .to_owned(),
                    _ => format!(
                        "{} on them.",
                        counted(*enemies, "enemy turns", "enemies turn")
                    ),
                };
                format!("Luck {luck}, rolled {}. {result}", d20(*face, *attention))
            }
            MassEvent::Charisma {
                face,
                charisma,
                allies,
            } => {
                let result = match allies {
                    0 => "Nobody rallies".to_owned(),
                    _ => counted(*allies, "ally rallies", "allies rally"),
                };
                format!("Charisma {charisma}, rolled {}. {result}.", d20(*face, 0))
            }
            MassEvent::Rejoined { name, survivors: 0 } => {
                format!("Nobody is left to rejoin {}.", bold(name))
            }
            MassEvent::Rejoined { name, survivors } => format!(
                "{} {}.",
                counted(*survivors, "survivor rejoins", "survivors rejoin"),
                bold(name)
            ),
            MassEvent::Deed { deed, side: own } => {
                let effect = help::rules::mass::effect(&self.view.rules().mass, *deed);
                let has_effect = self.fight.terms.rules != RuleSet::WarRoll;
                let effect = when(has_effect, format!(": {effect}"));
                format!("**{}**, for {}{effect}.", deed.name(), side(own))
            }
            MassEvent::Advantage {
                name,
                side: own,
                won,
            } => {
                if *won {
                    format!("One more die for {}: {}.", side(own), escape(name))
                } else {
                    format!("One die less for {}: {} is gone.", side(own), escape(name))
                }
            }
            MassEvent::Condition { condition, lifted } => {
                let (name, side) = (escape(&condition.name), side(&condition.side));
                if *lifted {
                    format!("{name} is lifted from {side}.")
                } else {
                    let how_long = condition
                        .rounds
                        .map(|rounds| format!(", for {}", counted(rounds, "round", "rounds")));
                    format!(
                        "{name} deals {} to {side} every round{}.",
                        condition.damage,
                        how_long.unwrap_or_default()
                    )
                }
            }
            MassEvent::Multiplied(by) => {
                format!("From now on, losses are multiplied by {}.", thousands(*by))
            }
            MassEvent::Aimed { name, target } => {
                format!("New target for {}: {}.", bold(name), bold(target))
            }
            MassEvent::Withdrew(name) => format!("{}: withdrawn from the fight.", bold(name)),
            MassEvent::Fell { name, character } if *character => format!("{} is down.", bold(name)),
            MassEvent::Fell { name, .. } => format!("Nobody is left of {}.", bold(name)),
        }
    }

    pub(super) fn toll(&self, name: &str, fallen: u32) -> String {
        let is_one = |index: usize| self.fight.groups[index].counts_hit_points();
        if fallen == 0 || self.fight.position(name).is_some_and(is_one) {
            ".".to_owned()
        } else {
            format!(". {}.", counted(fallen, "falls", "fall"))
        }
    }

    fn war_roll(&self, dice: &[WarDice; 2], loser: Option<Side>, fallen: u32) -> String {
        let throw = |dice: &WarDice| {
            let faces = format!(" ({})", dice.faces.iter().join(", "));
            let faces = when(dice.faces.len() > 1, faces);
            let thrown = super::war_dice(self.view, dice.sides, dice.faces.len() - 1);
            let name = named(&dice.name, dice.player);
            format!("{name}: {thrown}{faces} = **{}**", dice.total())
        };
        let result = match loser {
            Some(side) => format!(
                "→ {}: {} {}.",
                escape(&dice[side.index()].name),
                bold(&thousands(fallen)),
                if fallen == 1 { "falls" } else { "fall" }
            ),
            None => "→ **Clash!** Nobody falls.".to_owned(),
        };
        format!("{}\n{}\n{result}", throw(&dice[0]), throw(&dice[1]))
    }

    fn attack(&self, attack: &Attack) -> String {
        let roll = d20(attack.face, attack.bonus);
        let ac = armour_class(self.view, attack.ac);
        let share = attack.share.map_or(String::new(), |share| {
            format!(", of which its share is **{}**", thousands(share as i64))
        });
        let result = match &attack.damage {
            Some(damage) => format!(
                "hits AC {ac}\n→ {} damage{share}{}",
                pool(damage),
                self.toll(&attack.target, attack.fallen)
            ),
            None => format!("misses AC {ac}"),
        };
        let (by, target) = (named(&attack.by, attack.player), escape(&attack.target));
        format!("{by} against {target}\n→ {roll} {result}")
    }
}
