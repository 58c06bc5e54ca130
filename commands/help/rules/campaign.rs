//! The campaign's topics in the rule look-up, written from the rulebook.

use itertools::Itertools;

use super::{OURS, RulesTopic, dice};
use crate::words::{gp, when};
use tercio::bot::reply::{Card, escape};
use tercio::rules::book::Rulebook;
use tercio::rules::campaign::MAX_STOPS;
use tercio::text::counted;

pub const TOPICS: &[RulesTopic] = &[
    ("Campaign", campaign),
    ("Marching", marching),
    ("Terrain", super::terrain::terrain),
    ("The sea", super::terrain::sea),
    ("Turn orders", orders),
    ("Sieges", sieges),
    ("Upkeep", upkeep),
    ("Seasons", seasons),
    ("Opponent", opponent),
    ("Fog", fog),
    ("Letters", letters),
    ("Events and victory", victory),
];

/// Words of the campaign that lead to a topic.
pub const INDEX: &[(&str, &[&str])] = &[
    (
        "Campaign",
        &["turn", "turns", "alliance", "truce", "faction", "pact"],
    ),
    (
        "Marching",
        &["map", "movement", "hex", "road", "via", "contact"],
    ),
    (
        "Turn orders",
        &[
            "forage", "rest", "fortify", "harass", "parley", "loot", "split", "merge", "boon",
            "bane",
        ],
    ),
    (
        "Sieges",
        &["besiege", "assault", "sap", "sally", "walls", "garrison"],
    ),
    (
        "Upkeep",
        &[
            "hunger", "disease", "pay", "stipend", "supply", "unpaid", "levy", "levies", "market",
            "send",
        ],
    ),
    ("Seasons", &["winter", "date", "season"]),
    ("Opponent", &["gentle", "hard", "captain", "bot"]),
    ("The sea", &["sail", "port", "ship", "landing", "water"]),
    ("Fog", &["sight", "fog of war"]),
    ("Letters", &["letter", "courier", "couriers"]),
    ("Events and victory", &["objective", "objectives"]),
];

fn campaign(_: &Rulebook, card: Card) -> Card {
    card.line(
        "A turn is a week, and four are a month. Every army has one sealed order a turn, and all \
         are resolved together. An army without one keeps its standing order, or rests. One \
         without a player follows its faction's plan.",
    )
    .field(
        "The week",
        "1. Marches, on one clock\n2. Undefended places are taken, and sieges open\n3. Harassing, \
         foraging, looting, fortifying and rest\n4. Siege phases, mines and parleys\n5. Food and \
         disease; each month, pay and an event\n6. Battles, then objectives and victory",
    )
    .field(
        "Factions",
        "They are hostile unless allied or in a truce. Allies share their sight, their \
         settlements and their victory. An offer is private, and a pact can be secret: the others \
         then take the two factions to be at war.",
    )
    .footer(OURS)
}

fn letters(rules: &Rulebook, card: Card) -> Card {
    let couriers = &rules.campaign.couriers;
    card.line(
        "A letter goes to an army's player, to a whole faction or to the GMs, and costs no order. \
         It arrives at once, unless the war has couriers. The GMs can read every letter.",
    )
    .field(
        "Couriers",
        format!(
            "They cover {} a week in a straight line, as each turn resolves. They ride to where the \
             writer's faction last saw the army, or else to the nearest place of its faction. A \
             letter to or from the GM needs none.",
            counted(couriers.hexes, "hex", "hexes")
        ),
    )
    .field(
        "Interception",
        format!(
            "Each enemy army that sees a courier pass, but for those of the faction that it rides to, \
             reads the letter on {}-in-{}. The \
             letter goes on, and neither its writer nor its reader is told.",
            couriers.read_chances, couriers.read_die
        ),
    )
    .footer(OURS)
}

fn marching(rules: &Rulebook, card: Card) -> Card {
    let march = &rules.campaign.march;
    card.field(
        "Points",
        format!(
            "{} a week, plus {} times the units' average Mobility modifier, plus other Mobility \
             bonuses, less 1 for every {} units. An army always manages one hex.",
            march.points, march.per_mobility, march.units_per_point
        ),
    )
    .field(
        "Ground",
        format!(
            "A hex costs {}, plus its terrain's penalty, and {} more for an unbridged river. A road \
             removes both.",
            rules.map.step, rules.map.river
        ),
    )
    .field(
        "Meeting",
        "Each army enters a hex at the share of its points that it has then spent. Enemies that \
         meet or cross stop and fight, and whoever was there first defends. The loser falls back \
         a hex, or surrenders if it cannot.",
    )
    .field(
        "Small enemies",
        format!(
            "An enemy with under {}% of an army's Health does not cost it its week: after that \
             battle the winner carries out its order. The armies on a side count together.",
            march.small_enemy_percent
        ),
    )
    .field(
        "Following",
        "An army that marches on a friend takes the same road, and never gets ahead. It rests \
         while the friend stands still.",
    )
    .field("By way of", format!("A march passes up to {MAX_STOPS} named stops, in order, without halting at them."))
    .field(
        "In company",
        "An army waits until its companion is bound for the same hex, and enters the road that they \
         share only with it. When each names the other, or one player has both, they keep the slower one's pace.",
    )
    .field(
        "Contact",
        "An army that is told to halt stops one hex short of an enemy in its way, and keeps its \
         order. It does not see an ambush, and the enemy may still attack it.",
    )
    .footer(OURS)
}

fn orders(rules: &Rulebook, card: Card) -> Card {
    let numbers = &rules.campaign.orders;
    let places = &rules.campaign.places;
    card.line(
        "An order with a distant target marches there, and begins the week after it arrives. A \
         Boon adds the highest of so many d6, and a Bane subtracts it.",
    )
    .field(
        "Forage",
        format!(
            "{} + {}% of Skirmish in Supplies; {}% of that where anyone foraged in the last {} \
             weeks. A hex yields one roll a week.",
            dice(&numbers.forage),
            numbers.forage_skirmish_percent,
            numbers.foraged_percent,
            numbers.foraged_weeks
        ),
    )
    .field(
        "Rest",
        format!(
            "Health +{} in a friendly settlement. The parts of a split army there share one roll.",
            dice(&rules.raising.rest_health)
        ),
    )
    .field("Hold", "As Rest, until it gets another order. It binds an army without a player too.")
    .field("Fortify",
        format!(
            "A friendly place's walls +{}, up to {}%, and the army shelters behind them. In the \
             open, enemy Shock rolls lose {} dice until it moves. The parts of a split army \
             raise one place's walls once a week.",
            numbers.fortify_walls, numbers.fortify_most_percent, numbers.earthworks
        ),
    )
    .field(
        "Ambush",
        "Hidden until an enemy enters. An ambush, like earthworks, counts when the armies in it \
         have at least half of their side's Health.",
    )
    .field(
        "Harass",
        format!(
            "Against an adjacent enemy, both roll Skirmish for {}+. The loser loses the margin in \
             Supplies, and {}% of it in Health.",
            numbers.harass_hits_on, numbers.harass_health_percent
        ),
    )
    .field(
        "Parley",
        format!(
            "{} + Renown against {} + {}% of the walls left opens a besieged settlement, once in \
             {} weeks, with a Bane for each failure. Against an adjacent army, opposed rolls \
             win a truce of {} weeks, which any player of that faction may refuse. A faction \
             hears each enemy faction's envoy once in {} weeks.",
            dice(&numbers.parley),
            numbers.parley_target,
            numbers.parley_walls_percent,
            numbers.parley_weeks,
            numbers.truce_weeks,
            numbers.parley_weeks
        ),
    )
    .field(
        "Loot",
        format!(
            "An own or undefended settlement gives {} × {} (major: {}) and {} Supplies, then \
             nothing, stipend included, for {} weeks.",
            dice(&numbers.loot),
            gp(places.minor.loot_gp),
            gp(places.major.loot_gp),
            dice(&numbers.loot_supplies),
            numbers.looted_weeks
        ),
    )
    .field(
        "Split, merge",
        "Health, Supplies, gold and stipend are divided, but what a settlement pays stays with \
         its captor. A detachment's officer has no speciality, Renown or modifiers. Merging keeps the senior commander.",
    )
    .field("Other", "Free text, which waits for the GM's ruling.")
    .footer(OURS)
}

fn sieges(rules: &Rulebook, card: Card) -> Card {
    let (places, numbers) = (&rules.campaign.places, &rules.campaign.siege);
    let kinds = [
        ("Minor settlement", &places.minor),
        ("Fort", &places.fort),
        ("Major settlement", &places.major),
    ];
    let card = kinds.into_iter().fold(card, |card, (name, kind)| {
        let unit =
            |(key, count): (&String, _)| format!("{count} {}", escape(&rules.soldiers[key].name));
        let units = kind.garrison.iter().map(unit).join(", ");
        let (walls, stores, percent) = (kind.walls, kind.stores, kind.garrisoned_percent);
        let chance = when(percent < 100, format!(" ({percent}% have one)"));
        let text = format!("Walls {walls}, stores for {stores} weeks. Garrison{chance}: {units}.");
        card.field(name, text)
    });
    card.field(
        "Siege phase",
        format!(
            "Each week, roll Siege + 1 for every {} infantry units. Each {}+ takes 1 off the \
             walls. The siege lasts while an enemy army stays outside. A band can neither besiege \
             nor take a place. A siege that is laid again within {} weeks keeps its sprung mines and \
             its failed parleys.", numbers.infantry_per_die, numbers.hits_on, numbers.resume_weeks
        ),
    )
    .field(
        "Assault, sap, sally",
        "An assault is a battle in which the attacker's Shock roll loses a die for each point of \
         wall. A mine is a Shock roll that ignores the walls and draws no reply. The garrison may \
         sally, and a relieving army fights the besieger. In one week, they fight together.",
    )
    .field(
        "The end",
        format!(
            "Without stores a garrison starves, and gives up at Morale 0. A place at peace mends \
             {} of wall a week, and replaces a lost garrison after {} weeks.",
            numbers.repair, numbers.new_garrison_weeks
        ),
    )
    .footer(OURS)
}

fn upkeep(rules: &Rulebook, card: Card) -> Card {
    let (numbers, places) = (&rules.campaign.upkeep, &rules.campaign.places);
    card.field(
        "Published",
        "Hunger costs Morale and Health, and Morale tends to a median.",
    )
    .field(
        "Food",
        format!(
            "The monthly supply cost is eaten in four weekly parts. A friendly settlement that is \
             not besieged feeds an army. Hunger costs {} Morale and {} Health a week; in any \
             other week Morale moves {} toward normal.",
            numbers.hunger_morale,
            dice(&numbers.hunger_health),
            rules.raising.rest_morale
        ),
    )
    .field(
        "Disease",
        format!(
            "{}-in-{die} a week, or {}-in-{die} in unhealthy terrain, a siege or hunger, for {} Health.",
            numbers.disease_chances,
            numbers.disease_chances_at_risk,
            dice(&numbers.disease_health),
            die = numbers.disease_die
        ),
    )
    .field(
        "Pay",
        format!(
            "Each month an army receives its stipend and pays its Cost. The stipend is its \
             starting funds or {}, whichever is more; a settlement taken adds {}, a major one \
             {}. An army that is short pays all that it has, loses {} Morale and {}% of its \
             Health, and recruits nobody until it has paid a month in full.",
            gp(numbers.least_stipend),
            gp(places.minor.stipend),
            gp(places.major.stipend),
            numbers.unpaid_morale,
            numbers.unpaid_health_percent
        ),
    )
    .field(
        "Levies",
        format!(
            "After the first turn, a friendly settlement that is not besieged gives {} a week, \
             and a major one {}, among all the armies in it. Specialists count as units.",
            counted(numbers.minor_levy, "unit", "units"),
            numbers.major_levy
        ),
    )
    .field(
        "Markets",
        format!(
            "Such a settlement also sells Supplies at {} each, until an army has food for {} weeks. \
             Gold can be sent to any army on your side or in sight, and Supplies to one in the same hex.",
            gp(numbers.supply_gp),
            numbers.market_weeks
        ),
    )
    .footer("The numbers are ours: house rules of Tercio.")
}

fn seasons(rules: &Rulebook, card: Card) -> Card {
    let winter = &rules.campaign.winter;
    card.line("A war has seasons once a GM gives it a start date. A turn's season is that of its first day.")
        .field(
            "Winter",
            format!(
                "From December to February foraging yields {}%, armies have {} fewer points, and disease strikes as in a marsh.",
                winter.forage_percent, winter.lost_points
            ),
        )
        .footer(OURS)
}

fn opponent(rules: &Rulebook, card: Card) -> Card {
    let numbers = &rules.campaign.opponent;
    let mut card = card.line(
        "Armies without a player act as one faction. They know only what it sees, have no bonus, and \
         recruit as players do. A GM's order or objective comes before their plan.",
    );
    for (name, skill) in [("Hard", &numbers.hard), ("Gentle", &numbers.gentle)] {
        let text = format!(
            "Attacks with up to {} at a chance of {}%, and spends {}% of its stipend on pay.{}",
            counted(skill.most_together, "army", "armies"),
            skill.attack_chance,
            skill.spend_percent,
            when(
                skill.objective_first,
                " Each army puts its own objective first."
            ) + &when(!skill.hunts, " It fights only for places.")
        );
        card = card.field(name, text);
    }
    card.field(
        "Pacts",
        format!(
            "A faction without players answers an offer when the turn resolves. It takes a truce of up \
             to {} weeks if it is the weaker or has a greater enemy, but not from a rival who leads on \
             places when those decide the war. It allies only against an enemy who holds more places than it does.",
            numbers.longest_truce
        ),
    )
    .footer(OURS)
}

fn fog(rules: &Rulebook, card: Card) -> Card {
    let sight = &rules.campaign.sight;
    let mut scouts = String::new();
    for soldier in rules.soldiers.values().filter(|soldier| soldier.sight > 0) {
        let hexes = sight.hexes + soldier.sight;
        scouts += &format!(", or {hexes} with {}", escape(&soldier.name));
    }
    card.field(
        "Sight",
        format!(
            "A faction sees {} hexes from its armies and places{scouts}. It sees an enemy's size \
             only roughly, and remembers for {} weeks where it last saw one. An army that was \
             raised or placed by hand neither sights nor is sighted until the turn resolves.",
            sight.hexes, sight.memory_weeks
        ),
    )
    .field(
        "Known to all",
        "The map, who holds each place, sieges and their mines, pacts that are not secret, and the armies that fight a battle.",
    )
    .field(
        "Sealed",
        "An order for the turn, to all but the army's faction and the GM. An order in battle, \
         until its round is fought. The fog lifts when the war ends.",
    )
    .footer(OURS)
}

fn victory(rules: &Rulebook, card: Card) -> Card {
    let numbers = &rules.campaign;
    card.field(
        "Published",
        "Events raise, change and destroy armies. An objective is rolled, and odd pairs stand. A \
         war has at least two armies.",
    )
    .field(
        "Events",
        format!(
            "One is drawn each month from a table of {}. All hear of it, but only the army that \
             it touches learns how.",
            numbers.events.len()
        ),
    )
    .field(
        "Objectives",
        format!(
            "The target is picked among those within {} hexes. The deed is done on a place, in a \
             region, or within a hex of an army. Meeting it gives Morale {:+} and a new objective.",
            numbers.objectives.range, numbers.objectives.morale
        ),
    )
    .field(
        "Victory",
        format!(
            "The GM chooses: the last faction standing, named places held, or the most places at \
             a set turn. Allies count their places together, and share the victory. A faction \
             with no army stands for {} weeks more if a beaten player may \
             come back.", numbers.victory.return_weeks ), )
    .field(
        "One roll a player",
        format!(
            "A player's army is rolled once in a war. One who has lost their last army gets another at \
             the next turn, with {}% of those funds and a new commander, at most once in {} turns. An \
             army that they disbanded, gave away or merged gives no such right.",
            numbers.victory.comeback_funds_percent, numbers.victory.comeback_weeks
        ),
    )
    .footer("All but what is marked as published is ours: house rules of Tercio.")
}
