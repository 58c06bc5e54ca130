//! The topics of armies and field battles in the rule look-up.

use super::{ARMIES, DRUMS, OURS, both, dice};
use tercio::bot::reply::{Card, escape};
use tercio::rules::book::{Rulebook, Stance, offered};
use tercio::text::listed;

pub(super) fn raising(rules: &Rulebook, card: Card) -> Card {
    let raising = &rules.raising;
    let (renown, funds) = (dice(&raising.renown), dice(&raising.funds));
    let (supplies, ability) = (dice(&raising.supplies), dice(&raising.ability));
    let published = [
        &format!(
            "Leadership starts at {} and gains the average of the commander's Int and Wis \
             modifiers. Morale starts at {} and gains the Cha modifier. Mobility starts at {}.",
            raising.base_leadership, raising.base_morale, raising.base_mobility
        ),
        &format!(
            "Renown is {renown} + the Cha modifier, funds are {funds} gp, and Supplies are \
             {supplies}. The speciality and objective are rolled."
        ),
        "The funds buy soldiers and specialists. Health is one hit die for each soldier unit.",
        &format!("A force of {} soldiers or fewer is a band.", raising.band),
    ];
    let ours = [
        &format!(
            "Ability scores are {ability} unless typed in. Renown is never below 0, nor Mobility \
             below {}.",
            raising.least_mobility
        ),
        &format!(
            "Cost, the monthly pay, is the price of all troops. Unspent funds are the treasury. \
             One Health is about {} soldiers.",
            raising.soldiers_per_health
        ),
        "An army needs a unit with a hit die. If the rolled funds fall short, it is raised with \
         what fits.",
        "Until its first battle or turn, dismissing refunds the price, and the hit die goes to \
         the next recruit of that kind. Afterwards it refunds nothing.",
    ];
    both(card, &published, &ours).footer(ARMIES)
}

pub(super) fn command_dice(_: &Rulebook, card: Card) -> Card {
    let published = [
        "A general rolls a d6 for each point of command value and each aide-de-camp. Each 4+ is \
         a success; a setting makes it 3+.",
        "The player gives the successes to battalions in any numbers.",
        "For each point of disorder, a battalion re-rolls one die that it still holds, and loses \
         it on a failure.",
        "Each die left is an order, three at most: move, change formation, attack or rally. A \
         move may begin with a change of formation.",
        "The sides take turns to activate a brigade.",
    ];
    let ours = [
        "A force rolls once and assigns once a round, and may leave successes unspent.",
        "Each brigade activates once a round, and aides move between rounds.",
        "Square is a formation beside line and column. A rally clears disorder.",
    ];
    both(card, &published, &ours).footer(DRUMS)
}

pub(super) fn orders(rules: &Rulebook, card: Card) -> Card {
    let numbers = &rules.battle;
    card.line(format!(
        "An army's units are its battalions, and its Leadership is its command value. A unit has \
         0 to {} disorder. Orders are sealed until the round is fought.",
        numbers.max_disorder
    ))
    .field(
        "Attack",
        "Adds the unit's Shock to the Shock roll. Each attack after its first in a round gives it \
         1 disorder.",
    )
    .field(
        "Fire",
        format!(
            "Adds {} times its Skirmish to the Skirmish roll.",
            numbers.skirmish_dice_per_fire
        ),
    )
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
        "The even plan",
        "Deals the successes round the units, strongest first. A unit attacks, or fires if its \
         Skirmish is the higher.",
    )
    .footer(OURS)
}

pub(super) fn stances(rules: &Rulebook, card: Card) -> Card {
    let numbers = &rules.battle;
    let temperaments = Stance::ALL.map(|stance| {
        let own = offered(&rules.specialities)
            .filter(|(key, _)| numbers.temperaments.get(*key) == Some(&stance));
        format!(
            "- {stance}: {}.",
            listed(own.map(|(_, entry)| escape(&entry.name)))
        )
    });
    card.line(
        "The order that an army gives most, counted before the re-rolls, is its stance: attack is \
         **Charge**, form is **Hold**, and fire is **Fire**. A tie goes to the order given first.",
    )
    .line("**Hold beats Charge, Charge beats Fire, and Fire beats Hold.** Any stance beats none.")
    .field(
        "The better stance",
        format!(
            "Earns {} Shock dice for each order of its kind that gets through, or {} from a unit \
             that is made for it: cavalry to charge, artillery to fire, and infantry with more \
             Shock than Skirmish to hold. Nothing scales these dice or takes them away.",
            numbers.stance_dice, numbers.made_for_dice
        ),
    )
    .field(
        "Ground",
        "Decides between equal stances. A river, a bridge, a pass, earthworks and walls favour \
         the defender's Hold, and the topic Terrain says what each terrain favours. \
         Outside a campaign, only ground that is named counts.",
    )
    .field(
        "Advised",
        "Draws a stance from the mix that is hardest to beat for these armies on this ground. An \
         army without orders does this.",
    )
    .field(
        "Temperaments",
        format!(
            "A commander without a player takes the stance of their speciality {}% of the time, \
             and is otherwise advised.\n{}",
            numbers.temperament_percent,
            temperaments.join("\n")
        ),
    )
    .footer(OURS)
}

pub(super) fn field_battles(rules: &Rulebook, card: Card) -> Card {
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
        "The line",
        format!(
            "A commander keeps as many units in the line as their Leadership, the strongest first. \
             The rest are the reserve: they add {}% of their Shock and Skirmish, with or without \
             orders, take no disorder from the Skirmish, and earn nothing for a stance.",
            numbers.reserve_percent
        ),
    )
    .field( "Skirmish", format!( "Roll Skirmish + fire orders, hitting on {}+. Every {} hits give a random enemy unit \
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
             missing, and routs if that beats its Morale. Weariness adds 1 for each round from \
             round {} on. At 0 Health an army is destroyed. After round {}, night falls: a draw.", numbers.break_from_round, numbers.break_dice, numbers.break_health_parts, numbers.weary_from_round,
            numbers.nightfall_after_round
        ),
    )
    .field(
        "Leaving",
        format!(
            "After a rout both sides roll Mobility for {}+, and the pursuer's margin is damage. \
             An army that withdraws has lost. After the Skirmish it takes {1}% of the hits of one \
             unanswered Shock roll, plus or minus {1}% of that margin, and at least {2}% of those hits.", numbers.pursuit_hits_on, numbers.withdrawal_damage_percent, numbers.withdrawal_least_percent
        ),
    )
    .field(
        "Several armies a side",
        "Each rolls its own orders, and sets its stance against that of the largest enemy. The parts \
         of a split army share one roll, one line, one base Mobility and one gain of Renown. The pools add up, damage is shared by \
         Health, and each army tests and routs alone.",
    )
    .footer(OURS)
}

pub(super) fn aftermath(rules: &Rulebook, card: Card) -> Card {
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
                 faction or player and began with at least {}% as much Health. An enemy that it has \
                 beaten before gives neither by withdrawing.",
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
