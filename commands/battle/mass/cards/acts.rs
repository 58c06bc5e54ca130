//! The lines for single acts, which keep a hidden group's numbers from the table.

use super::armour_class;
use super::events::{MassNarrator, pool};
use crate::bot::reply::escape;
use crate::commands::words::{bold, rolled, when};
use crate::dice::Rolled;
use crate::rules::mass::{Attack, AttackUse, Group};
use crate::text::thousands;

impl MassNarrator<'_> {
    fn group(&self, name: &str) -> Option<&Group> {
        self.fight.groups.iter().find(|group| group.name == name)
    }

    pub(super) fn hides(&self, name: &str) -> bool {
        self.group(name)
            .is_some_and(|group| self.fight.hides(group))
    }

    /// The first line of an attack. Against somebody who is only named, the table judges the roll.
    fn swing(
        &self,
        [by, target]: [&str; 2],
        weapon: &str,
        roll: String,
        natural: Option<u32>,
        hits: bool,
    ) -> String {
        let foe = self.group(target);
        let is_open = foe.is_some_and(Group::is_only_named) && !matches!(natural, Some(1 | 20));
        let verb = if is_open {
            ["attacks", "attack"]
        } else if hits {
            ["hits", "hit"]
        } else {
            ["misses", "miss"]
        };
        let shown = foe.filter(|foe| !foe.is_only_named() && !self.fight.hides(foe));
        let against =
            shown.map(|foe| format!(" against AC {}", armour_class(self.view, foe.profile.ac)));
        let roll = when(
            !roll.is_empty(),
            format!(": {roll}{}", against.unwrap_or_default()),
        );
        let mark = match natural {
            Some(20) => ". **Critical!**",
            Some(1) => ". A natural 1.",
            _ => ".",
        };
        // A swarm's name is plural.
        let is_many = self
            .group(by)
            .is_some_and(|group| !group.counts_hit_points());
        format!(
            "{} {} {}{weapon}{roll}{mark}",
            bold(by),
            verb[usize::from(is_many)],
            bold(target)
        )
    }

    /// The second line of an attack that hits.
    fn wound(&self, target: &str, damage: String, fallen: u32) -> String {
        let is_open = self.group(target).is_some_and(Group::is_only_named);
        format!(
            "\n{damage} damage{}{}",
            when(is_open, " on a hit"),
            self.toll(target, fallen)
        )
    }

    pub(super) fn used(&self, used: &AttackUse) -> String {
        let (roll, natural) = match &used.to_hit {
            Some((roll, natural)) => (rolled(roll), *natural),
            None => (String::new(), None),
        };
        let weapon = format!(" with {}", escape(&used.attack));
        let line = self.swing(
            [&used.by, &used.target],
            &weapon,
            roll,
            natural,
            used.damage.is_some(),
        );
        let Some(damage) = &used.damage else {
            return line;
        };
        let halved = when(
            damage.total > used.dealt as i64,
            format!(", halved to {}", thousands(used.dealt as i64)),
        );
        line + &self.wound(
            &used.target,
            format!("**{}**{halved}", rolled(damage)),
            used.fallen,
        )
    }

    pub(super) fn attack_in_turn(&self, attack: &Attack) -> String {
        let is_hidden = self.hides(&attack.by);
        let is_open = self.group(&attack.target).is_some_and(Group::is_only_named);
        let total = thousands(attack.face as i32 + attack.bonus);
        let dropped = attack
            .dropped
            .map(|face| format!(", ~~{face}~~"))
            .unwrap_or_default();
        let roll = if is_hidden {
            when(is_open, total)
        } else {
            format!("{total} ({}{dropped})", attack.face)
        };
        let natural = attack.is_critical.then_some(20);
        let line = self.swing(
            [&attack.by, &attack.target],
            "",
            roll,
            natural,
            attack.damage.is_some(),
        );
        let Some(damage) = &attack.damage else {
            return line;
        };
        let dealt = bold(&thousands(attack.share.unwrap_or(damage.total) as i64));
        let damage = if is_hidden || attack.share.is_some() {
            dealt
        } else {
            pool(damage)
        };
        line + &self.wound(&attack.target, damage, attack.fallen)
    }

    pub(super) fn healed(&self, name: &str, roll: &Rolled, gained: u64, revived: bool) -> String {
        let up = when(revived, " and is back up");
        if self.hides(name) {
            return format!("{} is healed{up}.", bold(name));
        }
        let is_told = roll.faces.is_empty() && roll.total == gained as i64;
        let rolled = when(!is_told, format!(" The healing was {}.", rolled(roll)));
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
        let result = if total > score {
            "**they flee!**"
        } else {
            "they hold."
        };
        format!(
            "Morale of {}{}:{roll} {result}",
            bold(name),
            when(is_pack, " and the rest")
        )
    }
}
