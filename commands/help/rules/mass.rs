//! The rule look-up for quick mass combat, written from the rulebook.

use itertools::Itertools;

use super::{OURS, RulesTopic};
use tercio::bot::reply::{Card, escape};
use tercio::rules::book::Rulebook;
use tercio::rules::mass::{Deed, MassRules};
use tercio::text::{listed, thousands};

const WAR_WOES: &str = "Published in \"War Woes: A few thoughts on running war\".";

pub const TOPICS: &[RulesTopic] = &[
    ("Swarm War", swarm_war),
    ("HD damage", hd_damage),
    ("War Roll", war_roll),
    ("Wading in", wading_in),
    ("Armies as creatures", creatures),
    ("Deeds", deeds),
    ("Ordinary fights", ordinary),
    ("Fleeing a mass fight", fleeing),
    ("Armies in mass combat", conversion),
];

fn both(card: Card, published: &[&str], ours: &[&str]) -> Card {
    super::both(card, published, ours).footer(WAR_WOES)
}

fn swarm_war(rules: &Rulebook, card: Card) -> Card {
    let (numbers, member) = (&rules.mass, &rules.mass.member);
    let published = [
        "A group is one creature, with the sum of its hit points and one member's armour class \
         and save.",
        &format!(
            "Each full {} members give +1 to attack and one more damage die.",
            numbers.swarm.members_per_bonus
        ),
        "It rolls initiative with the characters, and special troops form swarms of their own.",
        "The GM can hand parts of an allied force to the players, under any of these rules.",
    ];
    let ours = [
        "The members left are the hit points over one member's, rounded up, so the bonuses shrink.",
        "The parts of a force fight as one: each rolls the whole's attack and deals its share of \
         the damage, and what one cannot bear falls on the others.",
        &format!(
            "Initiative is a d{}, rolled once. A d20 + attack that reaches the armour class hits.",
            numbers.initiative_die
        ),
        &format!(
            "A save is a d20 + bonus against {}, and halves a blow. An area deals its damage to \
             each member caught, up to all that the member has.",
            numbers.save_difficulty
        ),
        &format!(
            "Where a stat is not given: 1 HD, average hit points on a d{}, AC {}, +1 a hit die up \
             to {:+}, {}, save {:+}.",
            member.hit_die, member.ac, member.most_attack, member.damage, member.save
        ),
    ];
    both(card, &published, &ours)
}

fn ordinary(rules: &Rulebook, card: Card) -> Card {
    card.line(format!(
        "Everybody rolls a d{} for initiative, once, and takes a turn in that order. Fewer than {} \
         creatures of a kind fight one by one, and more as a swarm.",
        rules.mass.initiative_die, rules.mass.swarm.members_per_bonus
    ))
    .line("An attack hits on reaching the armour class. For a character or a single creature, a natural 20 hits and doubles the damage dice, and a natural 1 misses.")
    .line("Whoever is at 0 hit points is down, and has no turn until healed.")
    .line("A condition of so many rounds ends on the turn in which it began, that many rounds later.")
    .footer(OURS)
}

fn fleeing(_: &Rulebook, card: Card) -> Card {
    card.line("A group whose stats give a morale score (ML) rolls 2d6 at its first loss, and again at half strength. It flees on a roll above the score. Any other group fights on.")
    .line("Creatures that came into an ordinary fight together roll together. A lone creature's losses are its hit points.")
    .footer(OURS)
}

fn hd_damage(rules: &Rulebook, card: Card) -> Card {
    let published = [
        "As a Swarm War, but damage does not grow, and the pool is the sum of the hit dice.",
        "A character who joins rolls their hit dice for their health in it.",
    ];
    let ours = [
        "The members left are the pool over one member's hit dice, rounded up.",
        &format!(
            "A hit die is a d{} unless the character's stats say otherwise.",
            rules.mass.member.hit_die
        ),
    ];
    both(card, &published, &ours)
}

fn war_roll(rules: &Rulebook, card: Card) -> Card {
    let table = &rules.mass.war_roll;
    let chain = |dice: &[u32]| dice.iter().map(|sides| format!("d{sides}")).join(", ");
    let published = [
        &format!(
            "A side's die has {} sides for each hit die of one member, rounded down to {}.",
            table.sides_per_hit_die,
            chain(&table.chain)
        ),
        &format!(
            "Each advantage, such as numbers, ground or a catapult, adds 1d{}.",
            table.advantage_die
        ),
        "Both roll, and the lower side loses members; a Clash costs nobody. This repeats until a \
         side is gone.",
        "A huge fight is split into several War Rolls, or its losses are multiplied.",
    ];
    let ours = [
        if table.chart.is_empty() {
            "The loss is the difference of the totals, and a tie is the Clash. House rules can \
             supply a chart."
        } else {
            "The loss is read from this war's chart, and a tie is the Clash."
        },
        &format!(
            "{} to 1 is the advantage of numbers, judged each round.",
            table.numbers_ratio
        ),
        "Several groups pair off. One that faces several rolls against each, and counts a share \
         of its members each time.",
        &format!(
            "A setting gives the longer chain: {}.",
            chain(&table.long_chain)
        ),
    ];
    both(card, &published, &ours)
}

fn wading_in(rules: &Rulebook, card: Card) -> Card {
    let attention = &rules.mass.attention;
    let published = [
        "A Luck check, harder the more attention a character draws, says how many enemies turn on \
         them. A Charisma check rallies allies.",
        "Both groups leave the War Roll for a fight of their own, at the table or as a Swarm War.",
        "Wrecking a war machine removes its advantage die.",
    ];
    let ours = [
        &format!(
            "Luck: d20 + attention ({:+}, {:+} or {:+}). One enemy comes for each point over the \
             score.",
            attention.low, attention.some, attention.high
        ),
        "Charisma: a d20 at or under the score brings 1 ally, and 1 more for each point under.",
        "The survivors rejoin the War Roll.",
    ];
    both(card, &published, &ours)
}

fn creatures(rules: &Rulebook, card: Card) -> Card {
    let (mut hit_points, mut members, usual) = (Vec::new(), Vec::new(), &rules.mass.creature);
    for (size, row) in &rules.mass.sizes {
        hit_points.push(format!("{} {}", size.name(), row.hp));
        members.push(format!("{} to {}", size.name(), thousands(row.members)));
    }
    let published = [
        "An army has one stat block: attack, damage, armour class, and a save for each threat \
         that it is ready for.",
        &format!("Hit points: {}.", hit_points.join(", ")),
        "Hunger and weather deal damage, and the characters' deeds change the stats.",
    ];
    let ours = [
        &*format!(
            "Where a stat is not given: {:+}, {}, AC {}, save {:+}.",
            usual.attack, usual.damage, usual.ac, usual.save
        ),
        &format!(
            "A condition deals {} a round or day. An army that is ready for it saves to take none.",
            usual.condition
        ),
        &format!("With no size given, by members: {}.", members.join(", ")),
    ];
    both(card, &published, &ours)
}

/// What a deed does under the rules that have attacks.
pub fn effect(numbers: &MassRules, deed: Deed) -> String {
    match deed {
        Deed::Scout => format!("saves {:+}", numbers.deeds.scout_saves),
        Deed::Wreck => "the enemy's damage die is one size smaller".to_owned(),
        Deed::Sleep => format!("the enemy takes {}", numbers.deeds.sleep_damage),
        Deed::Leader => format!("enemy attack {:+}", numbers.deeds.leader_attack),
    }
}

fn deeds(rules: &Rulebook, card: Card) -> Card {
    let line = |deed: Deed| {
        let modifier = deed.modifier(&rules.mass);
        let whose = if deed == Deed::Scout { "" } else { "enemy " };
        format!(
            "{}: {}. In a field battle, {whose}{} {:+}.",
            deed.name(),
            effect(&rules.mass, deed),
            modifier.stat,
            modifier.amount
        )
    };
    let lines = Deed::ALL.map(line);
    let in_war_roll =
        "In a War Roll, wrecking removes an advantage die, and any other deed wins one.";
    let published = "Scouting the enemy raises one's saves, wrecking machines lowers their \
                     damage, ruining their sleep costs them hit points, and removing their leader \
                     lowers their attack.";
    let ours = lines.iter().map(String::as_str).chain([in_war_roll]);
    both(card, &[published], &ours.collect_vec())
}

fn conversion(rules: &Rulebook, card: Card) -> Card {
    let army = &rules.mass.army;
    let advantages = army
        .advantages
        .iter()
        .map(|one| format!("{} at {} {}", escape(&one.name), one.stat, one.least));
    let shares = [
        ("Attack", &army.attack),
        ("AC", &army.ac),
        ("Save", &army.save),
    ]
    .map(|(name, shares)| {
        let mut each = shares
            .iter()
            .map(|one| format!("+1 for each {} {} over {}", one.per, one.stat, one.from));
        format!("{name}: the usual, {}.", each.join(", "))
    });
    let damage = army
        .damage
        .iter()
        .map(|step| format!("{} from {}", step.damage, step.shock))
        .join(", ");
    card.line(format!(
        "A Pike & Shotte army has {} members for each Health. It takes its share of losses home, \
         less what Chirurgeons heal, and its Renown stays as it is.",
        thousands(rules.raising.soldiers_per_health)
    ))
    .field(
        "In a War Roll",
        format!(
            "One hit die for each {} Shock of its average unit. Advantages: {}. Between armies, \
             losses are multiplied by {}.",
            army.shock_per_hit_die,
            listed(advantages),
            thousands(army.multiplier)
        ),
    )
    .field(
        "As a creature",
        format!(
            "Size goes by its members at full Health.\n{}\nDamage by Shock: {damage}.",
            shares.join("\n")
        ),
    )
    .footer(OURS)
}
