//! Whole wars between armies without players, on generated maps.

use itertools::Itertools;

use super::step;
use crate::{Resolved, Settings, War};
use tercio_dice::{Dice, Generator};
use tercio_ids::{PieceId, UserId};
use tercio_rules::book::Stat;
use tercio_rules::campaign::{ArmyEvent, Downfall, PublicEvent, TurnOrder, Verb, Victory};
use tercio_rules::map::Map;
use tercio_store::table::Tables;

const TURNS: u32 = 52;
const ARMIES: usize = 8;

/// Two or three factions of rolled armies. Only a GM could end it, so it runs all its turns.
pub(super) fn new_war(seed: u64, dice: &mut Generator) -> War {
    let mut war = War::default();
    let mut step = step(&mut war, dice);
    step.start_campaign("Trial".into(), true, &Settings::default());
    super::scripts::adopt_trial_rules(&mut step);
    *step.war.map.edit() = Some(Map::generate(seed, 16, 12).unwrap());
    step.map_changed(true);
    step.set_victory(Victory::ByTheGm).unwrap();
    for faction in ["Red", "Blue", "Green"][..2 + seed as usize % 2]
        .iter()
        .cycle()
        .take(ARMIES)
    {
        let id = step.raise_unplayed(None).unwrap().army.id;
        step.war.armies[id].faction = Some((*faction).into());
        step.muster();
    }
    war.take_changes();
    war
}

/// All the gold and all the Supplies in the field.
fn wealth(war: &War) -> [i64; 2] {
    war.armies.values().fold([0; 2], |[gold, supplies], army| {
        [
            gold + i64::from(army.treasury),
            supplies + i64::from(army.supplies),
        ]
    })
}

fn check(war: &War, before: [i64; 2], resolved: &Resolved) {
    let booked = resolved
        .report
        .armies
        .iter()
        .fold(before, |[gold, supplies], (.., line)| {
            [gold + line.change.gold, supplies + line.change.supplies]
        });
    assert_eq!(wealth(war), booked, "gold and Supplies are accounted for");
    assert_eq!(war.campaign.turn(), resolved.turn + 1);
    assert!(
        war.battles.is_empty() && war.campaign.clashes.is_empty(),
        "nothing holds up the next turn"
    );
    let board = war.board();
    assert!(
        board
            .posts()
            .map(|(id, _)| id)
            .eq(war.armies.values().map(|army| army.id))
    );
    for (id, post) in board.posts() {
        let army = board.army(id);
        assert!((1..=army.max_health).contains(&army.health) && army.morale_shift <= 4);
        assert!(board.map.unwrap().is_land(post.at));
        assert!(army.assets_cost(board.rules) <= army.commander.renown);
    }
    for (id, intent) in board.intents_of(board.posts().map(|(id, _)| id)) {
        assert_eq!(board.check(id, &intent), Ok(()));
    }
    for (hex, place) in board.places() {
        assert!(place.walls <= 60 && place.stores <= 8);
        assert!(place.siege.is_none() || board.besiegers(hex).next().is_some());
        assert!(
            place
                .captor
                .is_none_or(|id| Some(board.post(id).faction) == place.holder)
        );
    }
}

#[derive(Debug, Default)]
struct Tally {
    wars_with_battles: u64,
    /// A place went from one faction to another.
    wars_with_conquests: u64,
    battles: usize,
    sieges: usize,
    armies: usize,
    /// Melted away in a week of hunger.
    starved: usize,
    /// In the last quarter of a war.
    wars_with_late_battles: u64,
    most_gold: u32,
    most_shock: u32,
}

fn play(seeds: std::ops::Range<u64>) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        let mut dice = Generator::seeded(seed);
        let mut war = new_war(seed, &mut dice);
        let holders = |war: &War| {
            war.board()
                .places()
                .map(|(_, place)| place.holder)
                .collect_vec()
        };
        let (mut battles, mut conquests, mut armies) = (0, 0, Vec::<PieceId>::new());
        let mut is_lively_late = false;
        for _ in 0..TURNS {
            let (before, held) = (wealth(&war), holders(&war));
            armies.extend(war.armies.values().map(|army| army.id));
            let resolved = step(&mut war, &mut dice).advance_turn().unwrap();
            check(&war, before, &resolved);
            battles += resolved.battles.len();
            is_lively_late |= resolved.turn > TURNS * 3 / 4 && !resolved.battles.is_empty();
            for army in war.armies.values() {
                tally.most_gold = tally.most_gold.max(army.treasury);
                tally.most_shock = tally.most_shock.max(army.stat(war.rules(), Stat::Shock));
            }
            conquests += held
                .into_iter()
                .zip(holders(&war))
                .filter(|(old, new)| old.is_some() && old != new)
                .count();
            let told = |fits: fn(&ArmyEvent) -> bool| {
                let lines = resolved.report.armies.iter();
                lines
                    .filter(move |(_, line)| fits(&line.event))
                    .map(|(army, _)| army)
            };
            tally.starved +=
                told(|event| matches!(event, ArmyEvent::Fell(_, Downfall::MeltedAway)))
                    .filter(|army| {
                        told(|event| matches!(event, ArmyEvent::Hunger(_))).contains(army)
                    })
                    .count();
            tally.sieges += resolved
                .report
                .public
                .iter()
                .filter(|event| matches!(event, PublicEvent::Besieged(..)))
                .count();
        }
        assert_eq!(
            War::from_records(&records(&mut war)).map(|mut read| records(&mut read)),
            Ok(records(&mut war))
        );
        tally.wars_with_battles += u64::from(battles > 0);
        tally.wars_with_conquests += u64::from(conquests > 0);
        tally.wars_with_late_battles += u64::from(is_lively_late);
        tally.battles += battles;
        tally.armies += armies.into_iter().unique().count();
    }
    tally
}

fn records(war: &mut War) -> Vec<(String, String)> {
    let tables = war.tables().into_iter();
    tables
        .flat_map(|(kind, _, table)| {
            table
                .records()
                .map(move |(key, json)| (format!("{kind}/{key}"), json))
        })
        .collect()
}

fn assert_lively(wars: u64) {
    let tally = play(0..wars);
    println!("{wars} wars of {TURNS} turns: {tally:?}");
    assert!(
        tally.wars_with_battles * 4 >= wars * 3 && tally.wars_with_conquests * 2 > wars,
        "{tally:?}"
    );
    assert!(tally.starved * 10 < tally.armies, "{tally:?}");
    assert!(tally.wars_with_late_battles * 2 >= wars, "{tally:?}");
    assert!(
        tally.most_gold < 60_000 && tally.most_shock < 120,
        "{tally:?}"
    );
}

#[test]
fn a_few_wars_keep_the_invariants() {
    assert_lively(3);
}

#[test]
#[ignore = "plays 10,400 turns"]
fn two_hundred_wars_keep_the_invariants() {
    assert_lively(200);
}

/// As on the turn card, which leaves out an order with no way to its target or no gold for the fare.
fn offered(war: &War, id: PieceId, room: usize) -> Vec<TurnOrder> {
    let mut menu = war.board().menu(id, room);
    menu.retain(|order| war.board().itinerary(id, order).is_ok());
    menu
}

/// Every army takes a random order from its menu, and the orders come in one way round or the other.
#[test]
fn a_turn_does_not_depend_on_when_its_orders_came_in() {
    for seed in 0..4 {
        let mut dice = Generator::seeded(seed);
        let mut war = new_war(seed, &mut dice);
        for _ in 0..20 {
            let board = war.board();
            let menus = board
                .posts()
                .map(|(id, _)| (id, offered(&war, id, 25)))
                // An order to march in company is also given to the companion, so the later of two counts.
                .update(|(_, menu)| menu.retain(|order| order.with.is_none()))
                .collect_vec();
            let orders = menus
                .into_iter()
                .map(|(id, mut menu)| (id, menu.swap_remove(dice.pick(menu.len()))))
                .collect_vec();
            let turn_dice = dice.fork();
            let [forward, backward] =
                [orders.clone(), orders.into_iter().rev().collect()].map(|orders| {
                    let (mut war, mut dice) = (war.clone(), turn_dice.clone());
                    let (before, mut step) = (wealth(&war), step(&mut war, &mut dice));
                    for (id, order) in orders {
                        step.give_order(id, Some(order)).unwrap();
                    }
                    let resolved = step.advance_turn().unwrap();
                    let changes = resolved
                        .report
                        .armies
                        .iter()
                        .map(|(.., line)| line.change.gold)
                        .sum::<i64>();
                    assert_eq!(wealth(&war)[0], before[0] + changes);
                    war
                });
            assert!(
                forward == backward,
                "seed {seed}, turn {}",
                war.campaign.turn()
            );
            war = forward;
        }
    }
}

/// Hosts and pickets under players, with random orders, and battles that end in every way.
#[test]
fn no_order_ends_without_a_dispatch_and_no_interrupted_week_is_left_over() {
    let mut resumed = 0;
    for seed in 0..6 {
        let mut dice = Generator::seeded(seed);
        let mut war = new_war(seed, &mut dice);
        for _ in 0..30 {
            let ids = war.board().posts().map(|(id, _)| id).collect_vec();
            for id in ids.iter().copied() {
                war.armies[id].player = Some(UserId(war.campaign.posts[id].faction.0.into()));
                if war.battle_of(id).is_some() {
                    continue;
                }
                let mut menu = offered(&war, id, 14);
                if let Some(troop) = war.armies[id].troops().first().filter(|_| ids.len() < 24) {
                    let words = troop.times(1).label(war.rules());
                    let split = TurnOrder {
                        words,
                        ..TurnOrder::here(Verb::Split)
                    };
                    menu.extend(
                        war.board()
                            .check(id, &split)
                            .map(|()| vec![split; 4])
                            .unwrap_or_default(),
                    );
                }
                let order = menu.swap_remove(dice.pick(menu.len()));
                step(&mut war, &mut dice)
                    .give_order(id, Some(order))
                    .unwrap();
            }
            war.campaign.diaries.retain(|_| false);
            let given = war
                .board()
                .posts()
                .filter_map(|(id, post)| Some((id, post.order.clone()?)))
                .collect_vec();
            war.settings.edit().battles_by_plan = dice.die(3) == 1;
            step(&mut war, &mut dice).advance_turn().unwrap();
            while !war.battles.is_empty() && dice.die(12) > 1 {
                let open = war.battles.keys().copied().collect_vec();
                let (battle, rounds) = (open[dice.pick(open.len())], dice.die(4));
                step(&mut war, &mut dice).fight(battle, rounds);
            }
            let fighting = (war.battles.values())
                .flat_map(|battle| battle.fight.members())
                .map(|member| member.id)
                .collect_vec();
            assert!(fighting.iter().all_unique(), "seed {seed}");
            assert!(
                fighting.iter().all(|id| war.armies.get(id).is_some()),
                "seed {seed}"
            );
            for (id, post) in war.board().posts() {
                let is_waiting = war
                    .campaign
                    .clashes
                    .values()
                    .any(|clash| clash.at == post.at);
                assert!(
                    is_waiting || (post.interrupted.is_none() && !post.upkeep_due),
                    "seed {seed}: {post:?}"
                );
                let diary = war
                    .campaign
                    .diaries
                    .get(&id)
                    .into_iter()
                    .flatten()
                    .collect_vec();
                resumed += diary
                    .iter()
                    .filter(|line| line.event == ArmyEvent::Resumed)
                    .count();
                let is_upkeep = |event: &ArmyEvent| {
                    use ArmyEvent::{Disease, Hunger, Paid, Rations, SpiritsSettled, Unpaid};
                    matches!(
                        event,
                        Rations
                            | SpiritsSettled
                            | Disease(_)
                            | Hunger(_)
                            | Paid { .. }
                            | Unpaid { .. }
                    )
                };
                let is_told = diary.iter().any(|line| !is_upkeep(&line.event));
                let order = given.iter().find(|(army, _)| *army == id);
                assert!(
                    order.is_none() || post.order.is_some() || is_told || is_waiting,
                    "seed {seed}: {order:?}"
                );
            }
        }
    }
    assert!(resumed > 0);
}

#[test]
fn the_sample_war_plays_itself_to_a_victory() {
    let (mut war, mut dice) = (War::default(), Generator::seeded(1));
    let mut step = step(&mut war, &mut dice);
    step.start_campaign("Sample".into(), true, &Settings::default());
    step.stage_scenario(&crate::ScenarioFile::read(crate::ReadyWar::Sample.text()).unwrap())
        .unwrap();
    assert_eq!(
        (
            step.view().factions().count(),
            step.view().unclaimed().count()
        ),
        (2, 6)
    );
    let turns = std::iter::from_fn(|| step.advance_turn().ok())
        .take(100)
        .count();
    assert!(turns <= 26 && war.campaign.is_over());
}
