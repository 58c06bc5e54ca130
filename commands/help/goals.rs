//! The pages of `/help`: a few steps for each thing that somebody may want to do.

use crate::taps::HelpTap;
use tercio::bot::reply::{Card, Choice, Menu, Tone};

const GOALS: [(&str, &[&str]); 8] = [
    (
        "Fight a battle",
        &[
            "1. Raise an army with `/army create`, and reshape it with the menus on its card.",
            "2. Tap **Fight** and pick an enemy, or type `/battle start`.",
            "3. Each round, tap **Charge**, **Hold** or **Fire**. Hold beats Charge, Charge beats \
             Fire, and Fire beats Hold.",
            "**Advised** picks a stance for you, and **By hand** gives each unit its own orders. \
             **Next round** leaves the choice to your **Standing plan**.",
            "Units in disorder fight worse, and an army that loses a round may break and run.",
        ],
    ),
    (
        "Join a campaign",
        &[
            "1. Tap **Join** on the pinned war board, or type `/campaign join`.",
            "2. Each turn, tap **My turn** or type `/turn show`. Pick an order, and tap **Ready**.",
            "3. When your army meets an enemy, you are called to the battle.",
            "`/map show` is what your side sees, and `/campaign leave` takes you out.",
        ],
    ),
    (
        "Deal with friends and enemies",
        &[
            "`/letter` writes to an army, a faction or the GM.",
            "`/campaign pact` offers a truce or an alliance, or declares war.",
            "`/army send` gives gold or Supplies to another army.",
        ],
    ),
    (
        "Roll dice",
        &[
            "`/roll dice:4d6kh3` rolls, and `/odds` gives the chances. Both work in a DM too.",
            "`/macro save` keeps a roll under a name.",
        ],
    ),
    (
        "Fight with characters",
        &[
            "1. Each player saves a character once, with `/character save`.",
            "2. The GM types `/initiative enemies:4 goblins`, and the players tap **Join**.",
            "3. On your turn, tap an attack and a target. `/battle heal` mends wounds.",
            "For hundreds a side, use `/battle quick attacker:100 snakes 5HD defender:50 soldiers 1HD`.",
        ],
    ),
    (
        "Run a campaign",
        &[
            "1. `/campaign start sample:true` begins a ready war, which players join from its board.",
            "2. `/turn deadline` has the turns resolve by themselves. `/turn advance` resolves one now.",
            "3. `/turn show` is your desk, and `/turn tell` is your voice.",
            "`/party create` puts the player characters on the map.",
        ],
    ),
    (
        "Use my own world",
        &[
            "1. Name the war with `/campaign start`.",
            "2. Attach your map to `/map edit`: from Worldographer, Azgaar's generator, Text Mapper \
             or a spreadsheet.",
            "`/campaign rules` changes the numbers, and `/campaign scenario` writes the whole war to \
             a file for other GMs.",
        ],
    ),
    (
        "Mend a mistake",
        &[
            "`/log` shows who did what, with every die.",
            "`/undo` takes back the last step, and `/turn undo` the last turn.",
            "A GM can change any army with `/army edit`.",
        ],
    ),
];

pub fn menu() -> Menu {
    let choices = GOALS.iter().map(|(goal, _)| Choice::new(*goal, goal));
    Menu::new("I want to…", HelpTap::Goal, choices)
}

/// A goal that the menu no longer has gets the first page.
pub fn page(picked: &str) -> Card {
    let found = GOALS.iter().find(|(goal, _)| *goal == picked);
    let (goal, steps) = found.unwrap_or(&GOALS[0]);
    Card::new(Tone::Plain, *goal).line(steps.join("\n"))
}
