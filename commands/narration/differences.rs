//! What has changed for an army, in words.

use std::fmt::Display;

use itertools::Itertools;

use super::{objective, order};
use tercio::rules::army::{Abilities, NamedCount, SheetLine};
use tercio::text::thousands;
use tercio::war::ArmyDifference;

/// What has changed, its old value and its new.
pub fn army_difference(changed: &ArmyDifference) -> (String, [String; 2]) {
    let (of, values) = match changed {
        ArmyDifference::Sheet(lines) => return sheet_difference(lines),
        ArmyDifference::Position(at) => ("Position", at.each_ref().map(ToString::to_string)),
        ArmyDifference::Order(orders) => (
            "Order",
            orders
                .each_ref()
                .map(|given| or_none(given.iter().map(order))),
        ),
        ArmyDifference::Ready(ready) => (
            "Ready",
            ready.map(|ready| if ready { "yes" } else { "no" }.to_owned()),
        ),
    };
    (of.to_owned(), values)
}

pub fn sheet_difference(lines: &[SheetLine; 2]) -> (String, [String; 2]) {
    let [(of, old), (_, new)] = lines.each_ref().map(sheet_line);
    (of, [old, new])
}

/// The line's heading and its value.
fn sheet_line(line: &SheetLine) -> (String, String) {
    let troop = |NamedCount(name, count): &NamedCount| format!("{count} {name}");
    let disorder = |NamedCount(unit, points): &NamedCount| format!("{unit} ({points})");
    let (heading, value) = match line {
        SheetLine::Name(name) => ("Name", name.clone()),
        SheetLine::Commander(name) => ("Commander", name.clone()),
        SheetLine::Description(text) => ("Description", or_none(text)),
        SheetLine::Faction(name) => ("Faction", or_none(name)),
        SheetLine::Religion(name) => ("Religion", or_none(name)),
        SheetLine::Abilities(Abilities { int, wis, cha }) => {
            ("Int, Wis, Cha", format!("{int:+} {wis:+} {cha:+}"))
        }
        SheetLine::Renown(renown) => ("Renown", renown.to_string()),
        SheetLine::Speciality(name) => ("Speciality", or_none(name)),
        SheetLine::Assets(names) => ("Assets", or_none(names)),
        SheetLine::Objective(aim) => ("Objective", or_none(aim.iter().map(objective))),
        SheetLine::Troops(troops) => ("Troops", or_none(troops.iter().map(troop))),
        SheetLine::Health([health, most]) => ("Health", format!("{health}/{most}")),
        SheetLine::Supplies(supplies) => ("Supplies", supplies.to_string()),
        SheetLine::Treasury(gp) => ("Treasury", format!("{} gp", thousands(*gp))),
        SheetLine::Stipend(gp) => ("Stipend", format!("{} gp", thousands(*gp))),
        SheetLine::Disorder(units) => ("Disorder", or_none(units.iter().map(disorder))),
        SheetLine::Plan(name) => ("Standing plan", or_none(name)),
        SheetLine::Stat(stat, [today, normal]) if today == normal => {
            return (stat.to_string(), today.to_string());
        }
        SheetLine::Stat(stat, [today, normal]) => {
            return (stat.to_string(), format!("{today} (normally {normal})"));
        }
    };
    (heading.to_owned(), value)
}

fn or_none(values: impl IntoIterator<Item = impl Display>) -> String {
    let list = values.into_iter().join(", ");
    if list.is_empty() {
        "none".to_owned()
    } else {
        list
    }
}
