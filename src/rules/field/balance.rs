//! The bands that the house numbers are tuned to.

use itertools::Itertools;

use super::engine::Engine;
use super::tests::{assert_within, facing};
use super::*;
use crate::army::tests::{CHECK_TROOPS, army, rules};
use crate::army::{Recipe, parse_troops, raise};
use crate::book::Effect;
use crate::orders::parse_allotments;
use tercio_dice::Generator;

/// Battles between two lists of troops. Each pair of armies rolls its own hit dice.
struct Trial<'a> {
    troops: [&'a str; 2],
    pairs: u32,
    /// Changes the attacker and the field.
    change: &'a dyn Fn(&mut Army, &mut Ground),
    /// Both sides' plans for one round, given the defender's advised stance.
    plans: &'a dyn Fn(Stance, &mut Generator) -> [Plan; 2],
}

const MIRROR: Trial = Trial {
    troops: [CHECK_TROOPS; 2],
    pairs: 200,
    change: &|_, _| {},
    plans: &|_, _| [Plan::Advised, Plan::Advised],
};

impl Trial<'_> {
    fn fight(&self) -> Forecast {
        const BATTLES_A_PAIR: u32 = 20;
        let (mut dice, mut result) = (Generator::seeded(7), Forecast::default());
        let share = 1.0 / f64::from(self.pairs * BATTLES_A_PAIR);
        for _ in 0..self.pairs {
            let mut armies = [0, 1].map(|side| army(side as u32 + 1, self.troops[side], &mut dice));
            let mut battle = facing(&armies);
            (self.change)(&mut armies[0], &mut battle.ground);
            let mixes = battle.mixes(rules(), &armies);
            let mut field = Engine::<_, false>::new(rules(), &battle, &armies, &mut dice);
            let start = field.armies.clone();
            for _ in 0..BATTLES_A_PAIR {
                (field.armies, field.rounds, field.mixes) = (start.clone(), 0, mixes);
                while field.outcome().is_none() {
                    let plans = (self.plans)(mixes[1].draw(field.dice), field.dice);
                    for (army, plan) in field.armies.iter_mut().zip(plans) {
                        army.plan.plan = plan;
                    }
                    field.round();
                }
                result.rounds += f64::from(field.rounds) * share;
                match field.outcome().and_then(Outcome::winner) {
                    Some(side) => result.wins[side.index()] += share,
                    None => result.draws += share,
                }
            }
        }
        result
    }

    fn attacker_wins(&self) -> f64 {
        self.fight().wins[0]
    }
}

/// The troops that `funds` buy when none are named.
fn default_list(funds: u32) -> String {
    let recipe = Recipe {
        funds: Some(funds),
        ..Recipe::default()
    };
    let raised = raise(rules(), &recipe, &mut Generator::seeded(1)).unwrap();
    raised
        .army
        .soldiers(rules())
        .map(|soldier| &soldier.name)
        .join(", ")
}

fn wins_against_the_default(list: &str, pairs: u32) -> f64 {
    let troops = [list, &default_list(10_000)];
    Trial {
        troops,
        pairs,
        ..MIRROR
    }
    .attacker_wins()
}

#[test]
fn a_mirror_match_is_even_and_short() {
    let mirror = MIRROR.fight();
    assert_within(mirror.wins[0] / (1.0 - mirror.draws), 0.46..0.54);
    assert_within(mirror.rounds, 2.5..4.5);
    assert_within(mirror.draws, 0.0..0.05);
}

#[test]
fn every_stance_is_in_the_hardest_mix() {
    let armies = [1, 2].map(|id| army(id, CHECK_TROOPS, &mut Generator::seeded(1)));
    for mix in facing(&armies).mixes(rules(), &armies) {
        for share in mix.0 {
            assert_within(share, 0.15..0.6);
        }
    }
}

#[test]
fn one_stance_all_battle_loses_to_its_counter() {
    for counter in Stance::ALL {
        let plans = &|_, _: &mut _| [counter.beats(), counter].map(Plan::Stance);
        assert_within(
            Trial {
                plans,
                pairs: 50,
                ..MIRROR
            }
            .attacker_wins(),
            0.0..0.25,
        );
    }
}

#[test]
fn no_fixed_plan_beats_advised() {
    let own = army(1, CHECK_TROOPS, &mut Generator::seeded(1));
    let by_hand = [
        "-, -, attack, attack, attack, attack, attack attack attack",
        "-, -, attack attack, attack attack, attack attack, -, attack attack",
        "-, -, form, form, form, form, attack attack",
        "-, -, form attack, form attack, form, -, form attack",
        "fire, fire, -, -, -, fire fire fire, attack attack",
        "-, -, -, -, -, fire fire fire, attack attack attack",
    ]
    .map(|typed| {
        let typed = parse_allotments(None, Some(typed), own.units.len()).unwrap();
        Plan::ByHand(army_allotments(rules(), &own, &typed).unwrap())
    });
    let stances = Stance::ALL.map(Plan::Stance);
    for plan in stances.into_iter().chain([Plan::Even]).chain(by_hand) {
        let plans = &|_, _: &mut _| [plan.clone(), Plan::Advised];
        assert_within(Trial { plans, ..MIRROR }.attacker_wins(), 0.0..0.55);
    }
}

#[test]
fn a_good_guess_pays() {
    let plans = &|enemy: Stance, dice: &mut Generator| {
        let guess = match dice.die(10) {
            1..=6 => enemy,
            7 | 8 => enemy.beats(),
            _ => enemy.beats().beats(),
        };
        [guess.beats().beats(), enemy].map(Plan::Stance)
    };
    assert_within(Trial { plans, ..MIRROR }.attacker_wins(), 0.60..0.72);
}

#[test]
fn each_edge_counts() {
    for edge in [
        (Stat::Leadership, 4),
        (Stat::Morale, 4),
        (Stat::Shock, 3),
        (Stat::Skirmish, 4),
    ] {
        let change = &|army: &mut Army, _: &mut _| army.adjustments.extend([edge]);
        assert_within(Trial { change, ..MIRROR }.attacker_wins(), 0.54..0.70);
    }
}

#[test]
fn a_hill_is_worth_defending() {
    let change = &|_: &mut _, ground: &mut Ground| {
        ground.kind = Some(GroundKind::Open(crate::map::Terrain::HILLS))
    };
    assert_within(Trial { change, ..MIRROR }.fight().wins[1], 0.53..0.62);
}

#[test]
fn more_gold_and_more_units_win_more() {
    assert_within(
        wins_against_the_default(&default_list(13_000), 200),
        0.6..0.80,
    );
    let twice = [default_list(10_000), default_list(10_000)].join(", ");
    assert_within(wins_against_the_default(&twice, 100), 0.85..1.01);
}

#[test]
fn the_strongest_lists_stay_beatable() {
    for list in [
        "20 jaegers",
        "10 tercios",
        "5 gendarmes",
        "6 dragoons, tercios",
        "4 tercios, 12 jaegers",
        "smiths, 4 tercios, 6 jaegers",
        "14 jaegers, smiths",
        "8 jaegers, 2 smiths",
        "14 jaegers, wizards",
    ] {
        assert_within(wins_against_the_default(list, 100), 0.0..0.72);
    }
}

#[test]
fn armies_of_a_hundred_units_seldom_draw() {
    for list in [
        "100 jaegers",
        "100 tercios",
        "40 jaegers, 40 tercios, 20 gendarmes",
    ] {
        let trial = Trial {
            troops: [list; 2],
            pairs: 10,
            ..MIRROR
        };
        assert_within(trial.fight().draws, 0.0..0.2);
    }
}

#[test]
fn withdrawing_costs_blood() {
    let mut dice = Generator::seeded(3);
    let armies = [1, 2].map(|id| army(id, CHECK_TROOPS, &mut dice));
    let mut battle = facing(&armies);
    battle.parts[0].withdrawing = true;
    let lost = battle
        .forecast(rules(), &armies, None, 2_000, &mut dice)
        .losses[0];
    assert_within(lost / f64::from(armies[0].health), 0.06..0.2);
}

/// Every list that leaves less of `gold` than the cheapest troop costs.
fn lists(troops: &[(&str, u32)], gold: u32) -> Vec<String> {
    let [(name, price), cheaper @ ..] = troops else {
        return vec![String::new()];
    };
    let most = gold / price;
    let counts = if cheaper.is_empty() {
        most..=most
    } else {
        0..=most
    };
    let with = |count: u32| {
        let own = if count > 0 {
            format!("{count} {name}, ")
        } else {
            String::new()
        };
        let rests = lists(cheaper, gold - count * price);
        rests.into_iter().map(move |rest| own.clone() + &rest)
    };
    counts.flat_map(with).collect()
}

/// Each heat keeps the best eighth of the lists, and fights four times as many battles with each.
#[test]
#[ignore = "fights about a million battles"]
fn the_best_list_for_the_gold_stays_beatable() {
    let soldiers = rules()
        .soldiers
        .values()
        .filter(|soldier| soldier.shock + soldier.skirmish > 0);
    let fighting = [Stat::Leadership, Stat::Morale, Stat::Shock].map(Stat::effect);
    let specialists = rules().specialists.values().filter(|entry| {
        (entry.effects.keys())
            .any(|effect| fighting.contains(effect) || *effect == Effect::ShockPerUnit)
    });
    let troops = (soldiers.map(|soldier| (soldier.name.as_str(), soldier.gp)))
        .chain(specialists.map(|entry| (entry.name.as_str(), entry.gp)))
        .sorted_by_key(|(_, price)| std::cmp::Reverse(*price))
        .collect_vec();
    let can_be_raised = |list: &String| {
        let troops = parse_troops(rules(), list).ok();
        let recipe = Recipe {
            troops,
            funds: Some(10_000),
            ..Recipe::default()
        };
        raise(rules(), &recipe, &mut Generator::seeded(1)).is_ok()
    };
    let all = lists(&troops, 10_000).into_iter().filter(can_be_raised);
    let (mut heat, mut pairs) = (all.map(|list| (0.0, list)).collect_vec(), 2);
    while heat.len() > 5 {
        println!("{} lists, {pairs} pairs each", heat.len());
        for (wins, list) in &mut heat {
            *wins = wins_against_the_default(list, pairs);
        }
        heat.sort_by(|a, b| b.0.total_cmp(&a.0));
        heat.truncate((heat.len() / 8).max(5));
        pairs *= 4;
    }
    println!("{heat:#?}");
    assert_within(heat[0].0, 0.5..0.72);
}
