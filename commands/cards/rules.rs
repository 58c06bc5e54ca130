//! The rule look-up, written from the rulebook so that it follows a war's house rules.

use itertools::Itertools;

use super::army::gp;
use crate::commands::reply::{Card, Choice, Menu, Reply, Tone, escape};
use crate::commands::slash::help::HelpTap;
use crate::rules::book::{Effect, Entry, Mishap, Moment, Named, Rulebook, Soldier, find, offered};
use crate::text::{clip, counted, same, suggestion};
use crate::war::{Result, refuse};

const ARMIES: &str = "Published in \"Pike & Shotte: The War, Part 2\".";
const DRUMS: &str = "Published in \"Design Notes for 'Rhythm of War Drums' Part II\".";
pub const OURS: &str = "Ours: a house rule of Tercio.";
const CHANGED: &str = "This war's own house rule.";

/// A title, and what fills its card.
pub type Topic = (&'static str, fn(&Rulebook, Card) -> Card);

const TOPICS: &[Topic] = &[
    ("Raising an army", raising),
    ("Soldiers", |rules, card| {
        table(card, &rules.soldiers, soldier_text).footer(ARMIES)
    }),
    ("Specialists", |rules, card| {
        table(card, &rules.specialists, |entry| entry_text(rules, entry)).footer(ARMIES)
    }),
    ("Specialities", |rules, card| {
        table(card, &rules.specialities, |entry| entry_text(rules, entry)).footer(ARMIES)
    }),
    ("Assets", |rules, card| {
        table(
            card.line("Together they may cost as much as the commander's Renown, each once."),
            &rules.assets,
            |entry| entry_text(rules, entry),
        )
        .footer(ARMIES)
    }),
    ("Command dice", command_dice),
    ("Orders", orders),
    ("Field battles", field_battles),
    ("Aftermath", aftermath),
];

/// Every topic. A rule set adds its own list here.
pub fn topics() -> impl Iterator<Item = &'static Topic> + Clone {
    [
        TOPICS,
        super::mass::rules::TOPICS,
        super::campaign_rules::TOPICS,
    ]
    .into_iter()
    .flatten()
}

/// Words of the game that lead to a topic.
const INDEX: &[(&str, &[&str])] = &[
    (
        "Raising an army",
        &[
            "army",
            "armies",
            "commander",
            "leadership",
            "health",
            "funds",
            "supplies",
            "cost",
            "mobility",
        ],
    ),
    (
        "Command dice",
        &["disorder", "brigade", "aides", "formations"],
    ),
    (
        "Orders",
        &["attack", "fire", "form", "rally", "move", "default plan"],
    ),
    (
        "Field battles",
        &[
            "battle",
            "skirmish",
            "shock",
            "break test",
            "morale",
            "rout",
            "pursuit",
            "withdraw",
            "withdrawal",
            "ambush",
        ],
    ),
    ("Aftermath", &["renown"]),
    (
        "War Roll",
        &[
            "war-roll",
            "mass combat",
            "quick",
            "clash",
            "advantage",
            "dice chain",
        ],
    ),
    ("Swarm War", &["force", "forces", "initiative", "saves"]),
    ("Wading in", &["wade", "luck", "melee"]),
    ("Armies as creatures", &["size", "conditions"]),
];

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
        Moment::Shock => ("in each Shock phase", None),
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

fn soldier_text(soldier: &Soldier) -> String {
    let aliases = (!soldier.aliases.is_empty())
        .then(|| format!("\n-# Also: {}", escape(&soldier.aliases.join(", "))));
    format!(
        "{} · {}{}",
        gp(soldier.gp),
        soldier_line(soldier),
        aliases.unwrap_or_default()
    )
}

fn entry_text(rules: &Rulebook, entry: &Entry) -> String {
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
        .chain([effects(rules, entry)])
        .chain(stack)
        .join(" · ")
        + &ours
}

fn table<T: Named>(
    card: Card,
    rows: &indexmap::IndexMap<String, T>,
    text: impl Fn(&T) -> String,
) -> Card {
    offered(rows).fold(card, |card, (_, row)| {
        card.field(escape(row.name()), text(row))
    })
}

fn raising(rules: &Rulebook, card: Card) -> Card {
    let raising = &rules.raising;
    let [renown, funds, supplies, ability] = [
        &raising.renown,
        &raising.funds,
        &raising.supplies,
        &raising.ability,
    ]
    .map(|formula| escape(&formula.to_string()));
    card.field(
        "Published",
        [
            format!(
                "- Leadership starts at {} and gains the average of the commander's Int and Wis \
                 modifiers. Morale starts at {} and gains the Cha modifier. Mobility starts at {}.",
                raising.base_leadership, raising.base_morale, raising.base_mobility
            ),
            format!(
                "- Renown is {renown} + the Cha modifier, funds are {funds} gp, and Supplies are \
                 {supplies}. The speciality and objective are rolled."
            ),
            "- The funds buy soldiers and specialists. Health is one hit die for each soldier \
             unit."
                .to_owned(),
            format!("- A force of {} soldiers or fewer is a band.", raising.band),
        ]
        .join("\n"),
    )
    .field(
        "Ours",
        [
            format!(
                "- Ability scores are {ability} unless typed in. Renown is never below 0, nor \
                 Mobility below {}.",
                raising.least_mobility
            ),
            format!(
                "- Cost, the monthly pay, is the price of all troops. Unspent funds are the \
                 treasury. One Health is about {} soldiers.",
                raising.soldiers_per_health
            ),
            "- An army needs a unit with a hit die. If the rolled funds fall short, it is raised \
             with what fits."
                .to_owned(),
            "- Until its first battle or turn, dismissing refunds the price, and the hit die goes \
             to the next recruit of that kind. Afterwards it refunds nothing."
                .to_owned(),
        ]
        .join("\n"),
    )
    .footer(ARMIES)
}

fn command_dice(_: &Rulebook, card: Card) -> Card {
    card.field(
        "Published",
        [
            "- A general rolls a d6 for each point of command value and each aide-de-camp. Each \
             4+ is a success; a setting makes it 3+.",
            "- The player gives the successes to battalions in any numbers.",
            "- For each point of disorder, a battalion re-rolls one die that it still holds, and \
             loses it on a failure.",
            "- Each die left is an order, three at most: move, change formation, attack or rally. \
             A move may begin with a change of formation.",
            "- The sides take turns to activate a brigade.",
        ]
        .join("\n"),
    )
    .field(
        "Ours",
        [
            "- A force rolls once and assigns once a round, and may leave successes unspent.",
            "- Each brigade activates once a round, and aides move between rounds.",
            "- Square is a formation beside line and column. A rally clears disorder.",
        ]
        .join("\n"),
    )
    .footer(DRUMS)
}

fn orders(rules: &Rulebook, card: Card) -> Card {
    let numbers = &rules.battle;
    card.line(format!(
        "An army's units are its battalions, and its Leadership is its command value. A unit has \
         0 to {} disorder.",
        numbers.max_disorder
    ))
    .field(
        "Attack",
        "Adds the unit's Shock to the Shock roll. Each attack after its first in a round gives it \
         1 disorder.",
    )
    .field("Fire", "Adds its Skirmish to the Skirmish roll.")
    .field(
        "Form",
        "Takes its Shock off the enemy's Shock roll. Once a round for each unit.",
    )
    .field("Rally", "Clears its disorder.")
    .field(
        "Move",
        format!(
            "Adds {} dice to this round's pursuit or withdrawal.",
            numbers.pursuit_dice_per_move
        ),
    )
    .field(
        "Even, the default plan",
        "Deals the successes round the units, strongest first. A unit attacks, or fires if its \
         Skirmish is the higher.",
    )
    .footer(OURS)
}

fn field_battles(rules: &Rulebook, card: Card) -> Card {
    let numbers = &rules.battle;
    card.line(
        "Each round has orders, Skirmish, Shock and a break test. Dice are scaled by current over \
         maximum Health, rounded up.",
    )
    .field(
        "Opening",
        format!(
            "An ambush is noticed on {}-in-6. Unnoticed, it leaves its victim without orders or a \
             Skirmish roll in round 1. Battle Morale is the army's own with its allies' and \
             enemies' effects, and at least 1.",
            numbers.notice_ambush
        ),
    )
    .field(
        "Skirmish",
        format!(
            "Roll Skirmish + fire orders, hitting on {}+. Every {} hits give a random enemy unit \
             1 disorder. The side with more hits takes the difference off the enemy's Shock dice.",
            numbers.skirmish_hits_on, numbers.skirmish_hits_per_disorder
        ),
    )
    .field(
        "Shock",
        format!(
            "Roll Shock + attack orders, hitting on {}+. Form orders, a Skirmish lead and \
             earthworks take away at most {}% of the dice; with walls, {}%. A hit costs 1 Health. \
             The side with more hits wins the round and takes {}%, as both do on a tie.",
            numbers.shock_hits_on,
            numbers.blunted_percent,
            numbers.blunted_by_walls_percent,
            numbers.winner_damage_percent
        ),
    )
    .field(
        "Break test",
        format!(
            "From round {}, the loser rolls {}d6, +1 for each full 1/{} of its Health that is \
             missing, and routs if that beats its Morale. At 0 Health an army is destroyed. After \
             round {}, night falls: a draw.",
            numbers.break_from_round,
            numbers.break_dice,
            numbers.break_health_parts,
            numbers.nightfall_after_round
        ),
    )
    .field(
        "Leaving",
        format!(
            "After a rout both sides roll Mobility for {}+, and the pursuer's margin is damage. \
             An army that withdraws takes {}% of that in place of the Shock, and has lost.",
            numbers.pursuit_hits_on, numbers.withdrawal_damage_percent
        ),
    )
    .field(
        "Several armies a side",
        "Each rolls its own orders; the parts of a split army share one roll. The pools add up, \
         damage is shared by Health, and each army tests and routs alone.",
    )
    .footer(OURS)
}

fn aftermath(rules: &Rulebook, card: Card) -> Card {
    let numbers = &rules.battle;
    card.field(
        "Published",
        "Winning raises Renown and losing lowers it. When it falls, assets go until they fit.",
    )
    .field(
        "Ours",
        [
            format!(
                "- The winner gains Renown {:+} and Morale {:+}, if the enemy was of another \
                 faction or player and began with at least {}% as much Health.",
                numbers.victory_renown, numbers.victory_morale, numbers.worthy_enemy_percent
            ),
            format!(
                "- It takes {}% of the Supplies of an enemy that was routed or destroyed.",
                numbers.plunder_percent
            ),
            format!(
                "- The loser has Renown {:+} and Morale {:+}. The asset chosen last goes first.",
                numbers.defeat_renown, numbers.defeat_morale
            ),
            format!(
                "- Morale stays between 0 and its normal value + {}. Disorder clears.",
                rules.raising.morale_headroom
            ),
        ]
        .join("\n"),
    )
    .footer(ARMIES)
}

/// All that can be looked up: the topics, then every entry.
pub fn names(rules: &Rulebook) -> impl Iterator<Item = &str> + Clone {
    let entries = [&rules.specialists, &rules.specialities, &rules.assets]
        .into_iter()
        .flat_map(|rows| rows.values().map(Named::name));
    topics()
        .map(|(title, _)| *title)
        .chain(rules.soldiers.values().map(Named::name))
        .chain(entries)
}

fn card(rules: &Rulebook, typed: &str) -> Option<Card> {
    let titled = |title: &str| {
        topics()
            .find(|(known, _)| same(known, title))
            .map(|(title, fill)| fill(rules, Card::new(Tone::Plain, *title)))
    };
    let row = |name: &str, retired: bool, text: String| {
        Card::new(Tone::Plain, escape(name))
            .line(if retired {
                "**Removed from this war.** Armies that have it keep it."
            } else {
                ""
            })
            .line(text)
            .footer(ARMIES)
    };
    let soldier = || {
        find(&rules.soldiers, typed)
            .map(|(_, soldier)| row(&soldier.name, soldier.retired, soldier_text(soldier)))
    };
    let entries = [&rules.specialists, &rules.specialities, &rules.assets];
    let entry = || {
        entries
            .iter()
            .find_map(|rows| find(rows, typed))
            .map(|(_, entry)| row(&entry.name, entry.retired, entry_text(rules, entry)))
    };
    let indexed = || {
        titled(
            INDEX
                .iter()
                .chain(super::campaign_rules::INDEX)
                .find(|(_, words)| words.iter().any(|word| same(word, typed)))?
                .0,
        )
    };
    let begun = || {
        titled(
            topics()
                .find(|(title, _)| crate::text::fold(title).contains(&crate::text::fold(typed)))?
                .0,
        )
    };
    titled(typed)
        .or_else(soldier)
        .or_else(entry)
        .or_else(indexed)
        .or_else(begun)
}

pub fn look_up(rules: &Rulebook, topic: Option<&str>) -> Result<Reply> {
    let shown = match topic.map(|typed| (typed, card(rules, typed))) {
        Some((typed, Some(found)))
            if card(Rulebook::standard(), typed).as_ref() != Some(&found) =>
        {
            found.footer(CHANGED)
        }
        Some((_, Some(found))) => found,
        Some((typed, None)) => {
            return refuse(format!(
                "The rules have nothing on \"{}\".{} /rules lists the topics.",
                clip(typed, 60),
                suggestion(typed, names(rules))
            ));
        }
        None => Card::new(Tone::Plain, "Rules").line(
            "Pick a topic, or name any unit, speciality or asset: `/rules topic:Reaper`. Each \
             says whether it is published or ours.",
        ),
    };
    Ok(Reply::from(shown).menu(Menu::new(
        "Topics",
        HelpTap::Rules,
        topics().map(|(title, _)| Choice::new(*title, title)),
    )))
}
