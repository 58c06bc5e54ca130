//! Setting an army's values by hand.

use crate::{Identity, PieceKind, Result, Step, Which, refuse};
use tercio_rules::army::{Army, parse_speciality};
use tercio_rules::book::{Rulebook, Stat};
use tercio_rules::orders::parse_counts;

/// A player may change the identity. All else is for a GM.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ArmyEdit {
    pub identity: Identity,
    pub int: Option<i32>,
    pub wis: Option<i32>,
    pub cha: Option<i32>,
    pub renown: Option<u32>,
    pub speciality: Option<String>,
    pub objective: Option<String>,
    /// Morale here is today's. Beyond the usual range, its normal value moves too.
    pub stats: Vec<(Stat, u32)>,
    pub health: Option<u32>,
    pub max_health: Option<u32>,
    pub supplies: Option<u32>,
    pub treasury: Option<u32>,
    pub stipend: Option<u32>,
    /// A number for each unit, or one for all.
    pub disorder: Option<String>,
}

/// The disorder of the first battalions from a list of numbers, where a single number is for all.
pub(crate) fn disorder_list(typed: &str, battalions: usize, most: u32) -> Result<Vec<u32>> {
    let mut counts = parse_counts(typed, battalions)?;
    if let [all] = counts[..] {
        counts.resize(battalions, all);
    }
    if counts.iter().all(|count| *count <= most) {
        Ok(counts)
    } else {
        refuse(format!("Disorder runs from 0 to {most}."))
    }
}

impl Step<'_> {
    /// Gives the army as it was.
    pub fn edit_army(&mut self, which: impl Into<Which>, edit: &ArmyEdit) -> Result<Army> {
        let id = self.command(which, &[PieceKind::Army])?;
        let before = self.war.armies[id].clone();
        let mut army = before.clone();
        self.describe(&mut army, &edit.identity)?;
        let description = ArmyEdit {
            identity: edit.identity.clone(),
            ..ArmyEdit::default()
        };
        if *edit != description {
            self.actor.require_gm("set an army's numbers")?;
            edit.commander(self.war.rules(), &mut army)?;
            edit.numbers(self.war.rules(), &mut army)?;
        }

        let changes_sides = army.faction != before.faction;
        if changes_sides {
            self.check_faction(&army)?;
        }
        self.war.armies.insert(id, army);
        if let Some(typed) = &edit.objective {
            self.write_objective(id, typed)?;
        }
        if self.war.armies[id] == before {
            return refuse("That changes nothing. Give a new value for at least one option.");
        }
        if changes_sides {
            self.enrol_player_of(id)?;
        }
        Ok(before)
    }
}

impl ArmyEdit {
    fn commander(&self, rules: &Rulebook, army: &mut Army) -> Result<()> {
        let commander = &mut army.commander;
        let abilities = &mut commander.abilities;
        abilities.int = self.int.unwrap_or(abilities.int);
        abilities.wis = self.wis.unwrap_or(abilities.wis);
        abilities.cha = self.cha.unwrap_or(abilities.cha);
        if let Some(typed) = &self.speciality {
            commander.speciality = parse_speciality(rules, typed)?;
        }
        commander.renown = self.renown.unwrap_or(commander.renown);
        army.shift_renown(rules, 0);

        Ok(())
    }

    fn numbers(&self, rules: &Rulebook, army: &mut Army) -> Result<()> {
        for (stat, value) in self.stats.iter().copied() {
            if stat == Stat::Morale {
                army.shift_morale(rules, value as i32 - army.morale(rules) as i32);
                if army.morale(rules) == value {
                    continue;
                }
                army.morale_shift = 0;
            }
            army.set_stat(rules, stat, value);
        }
        army.max_health = self.max_health.unwrap_or(army.max_health);
        if self.health.is_some_and(|health| health > army.max_health) {
            return refuse(format!(
                "Its Health can be {} at most. Set max_health too, to go higher.",
                army.max_health
            ));
        }
        army.health = self.health.unwrap_or(army.health).min(army.max_health);
        army.supplies = self.supplies.unwrap_or(army.supplies);
        army.treasury = self.treasury.unwrap_or(army.treasury);
        army.stipend = self.stipend.unwrap_or(army.stipend);
        if let Some(typed) = &self.disorder {
            let counts = disorder_list(typed, army.units.len(), rules.battle.max_disorder)?;
            for (unit, disorder) in army.units.iter_mut().zip(counts) {
                unit.disorder = disorder;
            }
        }
        let mark = "a GM's edit".to_owned();
        if !army.by_hand.contains(&mark) {
            army.by_hand.push(mark);
        }
        Ok(())
    }
}
