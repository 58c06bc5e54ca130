//! Soldiers, specialists, specialities and assets, in words.

use itertools::Itertools;

use crate::bot::reply::escape;
use crate::commands::words::gp;
use crate::rules::book::{Effect, Entry, Mishap, Moment, Rulebook, Soldier};
use crate::text::{capitalised, counted};

fn effect(rules: &Rulebook, effect: Effect, amount: i32) -> String {
    let boons = |on: &str| {
        format!(
            "{} on {on}",
            counted(
                amount.abs(),
                if amount < 0 { "Bane" } else { "Boon" },
                if amount < 0 { "Banes" } else { "Boons" }
            )
        )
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
    let (when, stalls) = match mishap.when {
        Moment::Battle => ("as a battle opens", None),
        Moment::Shock => ("in its first Shock phase", None),
        Moment::Siege => ("in each Siege phase", Some("no progress".to_owned())),
    };
    let damage = mishap
        .damage
        .iter()
        .map(|damage| format!("{} damage to its own army", escape(&damage.to_string())));
    let doubles = mishap
        .doubles_enemy
        .then(|| "the enemy's strength doubled".to_owned());
    format!(
        "{}% {when}: {}",
        mishap.percent,
        damage.chain(doubles).chain(stalls).join(" and ")
    )
}

pub fn effects(rules: &Rulebook, entry: &Entry) -> String {
    let each = entry
        .effects
        .iter()
        .map(|(kind, amount)| effect(rules, *kind, *amount))
        .join(", ");
    let all = [each]
        .into_iter()
        .chain(entry.mishap.iter().map(mishap))
        .filter(|part| !part.is_empty())
        .join("; ");
    if all.is_empty() {
        "no effect".to_owned()
    } else {
        all
    }
}

/// What an entry does in a field battle, if anything. Its risks are told when they are rolled.
pub fn battle_effects(rules: &Rulebook, entry: &Entry) -> Option<String> {
    use Effect::{
        ForageBoons, LootBoons, Mines, ParleyBoons, Siege, SupplyPerUnit, TerrainReliefPercent,
    };
    let acts = |kind: &Effect| {
        !matches!(
            kind,
            Siege
                | SupplyPerUnit
                | TerrainReliefPercent
                | Mines
                | ForageBoons
                | LootBoons
                | ParleyBoons
        )
    };
    let text = entry
        .effects
        .iter()
        .filter(|(kind, _)| acts(kind))
        .map(|(kind, amount)| effect(rules, *kind, *amount))
        .join(", ");
    (!text.is_empty()).then_some(text)
}

pub fn soldier_line(soldier: &Soldier) -> String {
    let stats = [
        ("Skirmish", soldier.skirmish),
        ("Shock", soldier.shock),
        ("Siege", soldier.siege),
    ];
    let stats = stats
        .into_iter()
        .filter(|(_, value)| *value != 0)
        .map(|(name, value)| format!("{name} {value}"));
    let health = soldier.hit_die.map_or_else(
        || "no Health".to_owned(),
        |sides| format!("Health d{sides}"),
    );
    stats
        .chain([
            format!("Mobility {:+}", soldier.mobility),
            health,
            format!("supply {}", soldier.supply),
        ])
        .join(", ")
}

pub(super) fn soldier_text(soldier: &Soldier) -> String {
    let aliases = (!soldier.aliases.is_empty())
        .then(|| format!("\n-# Also: {}", escape(&soldier.aliases.join(", "))));
    format!(
        "{} · {}{}",
        gp(soldier.gp),
        soldier_line(soldier),
        aliases.unwrap_or_default()
    )
}

pub(super) fn entry_text(rules: &Rulebook, entry: &Entry) -> String {
    let price = [
        (entry.gp > 0).then(|| gp(entry.gp)),
        (entry.renown > 0).then(|| format!("Renown {}", entry.renown)),
    ];
    let stack = entry.stack.map(|most| {
        if most == 1 {
            "does not stack".to_owned()
        } else {
            format!("{most} can count")
        }
    });
    let ours = entry
        .house
        .iter()
        .map(|note| format!("\n-# House rule: {}", escape(note)))
        .join("");
    price
        .into_iter()
        .flatten()
        .chain([capitalised(&effects(rules, entry))])
        .chain(stack)
        .join(" · ")
        + &ours
}
