//! Soldiers, specialists, specialities and assets, in words.

use itertools::Itertools;

use crate::words::{facts, gp, when};
use tercio::bot::reply::escape;
use tercio::rules::book::{Effect, Entry, Mishap, Moment, Rulebook, Soldier};
use tercio::text::{capitalised, counted};

fn effect(rules: &Rulebook, effect: Effect, amount: i32) -> String {
    let boons = |on: &str| match amount {
        ..0 => format!("{} on {on}", counted(-amount, "Bane", "Banes")),
        _ => format!("{} on {on}", counted(amount, "Boon", "Boons")),
    };
    match effect {
        Effect::Leadership
        | Effect::Morale
        | Effect::Mobility
        | Effect::Skirmish
        | Effect::Shock
        | Effect::Siege => format!("{effect:?} {amount:+}"),
        Effect::FriendlyMorale => format!("friendly Morale {amount:+}"),
        Effect::EnemyMorale => format!("enemy Morale {amount:+}"),
        Effect::MoraleAgainstOtherReligion => format!("Morale {amount:+} against another religion"),
        Effect::ShockPerUnit => format!("Shock {amount:+} on every soldier unit"),
        Effect::SupplyPerUnit => format!("each unit's supply cost {amount:+}, to no less than 1"),
        Effect::HealingPercent => format!("{amount}% less Health lost to battle and disease"),
        Effect::TerrainReliefPercent => format!("terrain penalties cut by {amount}%"),
        Effect::ShockRerolls => format!(
            "may re-roll {} a battle",
            counted(amount, "Shock roll", "Shock rolls")
        ),
        Effect::Mines => format!(
            "{} a siege, for a free Shock roll",
            counted(amount, "mine", "mines")
        ),
        Effect::NoticeAmbush => format!(
            "notices an ambush on {}-in-6",
            rules.battle.notice_ambush + amount
        ),
        Effect::RevengeRenown => {
            format!("Renown {amount:+} for beating an enemy who had won before")
        }
        Effect::Tonic => {
            format!("{amount:+} to Skirmish, Shock, Mobility or Morale by d4 before a battle")
        }
        Effect::ForageBoons => boons("foraging"),
        Effect::LootBoons => boons("looting"),
        Effect::ParleyBoons => boons("parleys"),
    }
}

fn mishap(mishap: &Mishap) -> String {
    let when = match mishap.when {
        Moment::Battle => "as a battle opens",
        Moment::Shock => "in its first Shock phase",
        Moment::Siege => "in each Siege phase",
    };
    let damage = mishap.damage.as_ref();
    let damage = damage.map(|dice| escape(&dice.to_string()) + " damage to its own army");
    let doubles = mishap
        .doubles_enemy
        .then_some("the enemy's strength doubled");
    let stalls = (mishap.when == Moment::Siege).then_some("no progress");
    let harm = [damage.as_deref(), doubles, stalls];
    format!(
        "{}% {when}: {}",
        mishap.percent,
        harm.iter().flatten().join(" and ")
    )
}

pub fn effects(rules: &Rulebook, entry: &Entry) -> String {
    let gains = some_effects(rules, entry, |_| true);
    match (gains, entry.mishap.as_ref().map(mishap)) {
        (Some(gains), Some(risk)) => format!("{gains}; {risk}"),
        (gains, risk) => gains.or(risk).unwrap_or_else(|| "no effect".to_owned()),
    }
}

fn some_effects(
    rules: &Rulebook,
    entry: &Entry,
    is_told: impl Fn(Effect) -> bool,
) -> Option<String> {
    let told = entry.effects.iter().filter(|(kind, _)| is_told(**kind));
    let mut each = told.map(|(kind, amount)| effect(rules, *kind, *amount));
    Some(each.join(", ")).filter(|text| !text.is_empty())
}

/// What an entry does in a field battle, if anything. Its risks are told when they are rolled.
pub fn battle_effects(rules: &Rulebook, entry: &Entry) -> Option<String> {
    use Effect::{
        ForageBoons, LootBoons, Mines, ParleyBoons, Siege, SupplyPerUnit, TerrainReliefPercent,
    };
    let on_the_march = [SupplyPerUnit, TerrainReliefPercent, ForageBoons, LootBoons];
    let is_idle =
        |kind| on_the_march.contains(&kind) || matches!(kind, Siege | Mines | ParleyBoons);
    some_effects(rules, entry, |kind| !is_idle(kind))
}

pub fn soldier_line(soldier: &Soldier) -> String {
    let stats = [
        ("Skirmish", soldier.skirmish),
        ("Shock", soldier.shock),
        ("Siege", soldier.siege),
    ];
    let stats = stats.into_iter().filter(|(_, value)| *value != 0);
    let mut parts = stats
        .map(|(name, value)| format!("{name} {value}"))
        .collect_vec();
    parts.push(format!("Mobility {:+}", soldier.mobility));
    parts.push(match soldier.hit_die {
        Some(sides) => format!("Health d{sides}"),
        None => "no Health".to_owned(),
    });
    parts.push(format!("supply {}", soldier.supply));
    parts.join(", ")
}

pub(super) fn soldier_text(soldier: &Soldier) -> String {
    let aliases = format!("\n-# Also: {}", escape(&soldier.aliases.join(", ")));
    facts([gp(soldier.gp), soldier_line(soldier)]) + &when(!soldier.aliases.is_empty(), aliases)
}

pub(super) fn entry_text(rules: &Rulebook, entry: &Entry) -> String {
    let stack = match entry.stack {
        None => String::new(),
        Some(1) => "does not stack".to_owned(),
        Some(most) => format!("{most} can count"),
    };
    let note = entry.house.as_deref().map(escape);
    facts([
        when(entry.gp > 0, gp(entry.gp)),
        when(entry.renown > 0, format!("Renown {}", entry.renown)),
        capitalised(&effects(rules, entry)),
        stack,
    ]) + &note.map_or(String::new(), |note| format!("\n-# House rule: {note}"))
}
