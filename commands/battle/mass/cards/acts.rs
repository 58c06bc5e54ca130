//! The lines for single acts, which keep a hidden group's numbers from the table.

use itertools::Itertools;

use super::armour_class;
use super::events::{MassNarrator, d20, pool};
use crate::words::{bold, facts, rolled, when};
use tercio::bot::reply::escape;
use tercio::dice::Rolled;
use tercio::rules::mass::{Attack, AttackUse, Group};
use tercio::text::thousands;

/// An attack of either kind, as it is told.
struct Swing<'a> {
    by: &'a str,
    target: &'a str,
    weapon: &'a str,
    /// Of the roll to hit.
    total: Option<i64>,
    is_critical: bool,
    /// `None` on a miss.
    dealt: Option<u64>,
    caught: Option<u32>,
    fallen: u32,
    /// The dice of the roll to hit and of the damage, where they may be shown.
    roll: String,
    damage: String,
}

impl MassNarrator<'_> {
    fn group(&self, name: &str) -> Option<&Group> {
        self.fight.groups.iter().find(|group| group.name == name)
    }

    pub(super) fn hides(&self, name: &str) -> bool {
        self.group(name)
            .is_some_and(|group| self.fight.hides(group))
    }

    /// The outcome, and below it the dice. Against somebody who is only named, the table judges the roll.
    fn swing(&self, swing: Swing) -> String {
        let foe = self.group(swing.target);
        let is_open = foe.is_some_and(Group::is_only_named) && !swing.is_critical;
        let verbs = match swing.dealt {
            None => ["misses", "miss"],
            Some(_) if is_open => ["attacks", "attack"],
            Some(_) => ["hits", "hit"],
        };
        // A swarm's name is plural.
        let is_many = self
            .group(swing.by)
            .is_some_and(|group| !group.counts_hit_points());
        let to_hit = swing.total.filter(|_| is_open && swing.dealt.is_some());
        let outcome = [
            format!(
                "{} {} {}",
                bold(swing.by),
                verbs[usize::from(is_many)],
                bold(swing.target)
            ),
            when(
                !swing.weapon.is_empty(),
                format!(" with {}", escape(swing.weapon)),
            ),
            to_hit.map_or(String::new(), |total| {
                format!(": **{}** to hit,", thousands(total))
            }),
            swing.dealt.map_or(String::new(), |dealt| {
                format!(" for **{}**", thousands(dealt as i64))
            }),
            swing
                .caught
                .map_or(String::new(), |caught| format!(" to each of {caught}")),
            self.toll(swing.target, swing.fallen),
            when(swing.is_critical, " **Critical!**"),
        ];
        let shown = foe.filter(|foe| !foe.is_only_named() && !self.fight.hides(foe));
        let against = shown
            .filter(|_| !swing.roll.is_empty())
            .map_or(String::new(), |foe| {
                format!(" against AC {}", armour_class(self.view, foe.profile.ac))
            });
        let dice = facts([swing.roll + &against, swing.damage]);
        outcome.concat() + &when(!dice.is_empty(), format!("\n-# {dice}"))
    }

    pub(super) fn used(&self, used: &AttackUse) -> String {
        let roll = used.to_hit.as_ref().map(|(roll, natural)| match *natural {
            Some(face) => {
                let faces = when(
                    roll.faces.len() > 1,
                    format!(" ({})", roll.faces.iter().join(", ")),
                );
                d20(face, (roll.total - i64::from(face)) as i32) + &faces
            }
            None => rolled(roll),
        });
        let damage = used.damage.as_ref().map(|damage| {
            let halved = when(damage.total > used.dealt as i64, ", halved");
            format!("damage {}{halved}", rolled(damage))
        });
        self.swing(Swing {
            by: &used.by,
            target: &used.target,
            weapon: &used.attack,
            total: used.to_hit.as_ref().map(|(roll, _)| roll.total),
            is_critical: matches!(used.to_hit, Some((_, Some(20)))),
            dealt: used.damage.as_ref().map(|_| used.dealt),
            caught: used.caught,
            fallen: used.fallen,
            roll: roll.unwrap_or_default(),
            damage: damage.unwrap_or_default(),
        })
    }

    pub(super) fn attack_in_turn(&self, attack: &Attack) -> String {
        let is_shown = !self.hides(&attack.by);
        let dropped = attack
            .dropped
            .map_or(String::new(), |face| format!(" (~~{face}~~)"));
        let damage = attack.damage.as_ref();
        self.swing(Swing {
            by: &attack.by,
            target: &attack.target,
            weapon: "",
            total: Some(i64::from(attack.face) + i64::from(attack.bonus)),
            is_critical: attack.is_critical,
            dealt: damage.map(|damage| attack.share.unwrap_or(damage.total)),
            caught: None,
            fallen: attack.fallen,
            roll: when(is_shown, d20(attack.face, attack.bonus) + &dropped),
            damage: when(is_shown, damage.map(pool).unwrap_or_default()),
        })
    }

    pub(super) fn healed(&self, name: &str, roll: &Rolled, gained: u64, revived: bool) -> String {
        let up = when(revived, " and is back up");
        if self.hides(name) {
            return format!("{} is healed{up}.", bold(name));
        }
        let is_told = roll.faces.is_empty() && roll.total == gained as i64;
        let rolled = when(!is_told, format!("\n-# healing {}", rolled(roll)));
        format!(
            "{} regains **{}** hp{up}.{rolled}",
            bold(name),
            thousands(gained as i64)
        )
    }

    pub(super) fn morale(&self, name: &str, faces: [u32; 2], score: u32) -> String {
        let total = faces[0] + faces[1];
        let is_pack =
            (self.fight.position(name)).is_some_and(|at| self.fight.comrades(at).len() > 1);
        let roll = when(!self.hides(name), format!(" {total} against {score},"));
        let is_one = !is_pack && self.group(name).is_some_and(Group::is_single);
        let result = match (total > score, is_one) {
            (true, true) => "**it flees!**",
            (true, false) => "**they flee!**",
            (false, true) => "it holds.",
            (false, false) => "they hold.",
        };
        format!(
            "Morale of {}{}:{roll} {result}",
            bold(name),
            when(is_pack, " and the rest")
        )
    }
}
