//! What the armies without a player do, and what they may know.

use itertools::Itertools;

use super::step;
use super::wars::new_war;
use super::{Trial, lone};
use crate::War;
use tercio_dice::{Dice, Generator};
use tercio_ids::{FactionId, PieceId};
use tercio_rules::book::Stat;
use tercio_rules::campaign::{
    ArmyEvent, FactionEvent, Goal, Opponent, Pact, Relation, TurnOrder, Verb, Victory,
};

impl Trial {
    /// An army without a player, and with no gold to spare.
    fn unplayed(&mut self, faction: &str, at: &str) -> PieceId {
        let id = self.raise(faction, at);
        let army = &mut self.war.armies[id];
        (army.player, army.treasury, army.stipend) = (None, 0, 7_500);
        id
    }

    fn intent(&self, id: PieceId) -> (Verb, String) {
        let order = self.war.board().intent(id);
        let hex = order
            .goal
            .and_then(|goal| self.war.board().locate(self.post(id).faction, goal));
        (order.verb, hex.unwrap_or(self.post(id).at).to_string())
    }
}

#[test]
fn it_spends_its_gold_within_the_levy_and_pays_the_listed_price() {
    let (mut trial, _) = lone("E2");
    let red = trial.unplayed("Red", "A2");
    trial.war.armies[red].blooded = true;
    trial.war.campaign.course.edit().weeks_played = 1;
    let army = &mut trial.war.armies[red];
    (army.treasury, army.stipend, army.supplies) = (20_000, 20_000, 0);
    let count = |trial: &Trial| {
        trial
            .army(red)
            .troops()
            .iter()
            .map(|troop| troop.count)
            .sum::<u32>()
    };
    let before = count(&trial);
    trial.week();
    assert_eq!(count(&trial), before + 3);
    let diary = &trial.war.campaign.diaries[red];
    assert_eq!(diary[0].event, ArmyEvent::BoughtSupplies);
    let (army, food) = (trial.army(red), diary[0].change.supplies as u32 * 100);
    assert_eq!(army.treasury + army.cost(trial.war.rules()) + food, 27_500);
}

#[test]
fn it_dismisses_what_it_cannot_pay() {
    let (mut trial, _) = lone("E2");
    let red = trial.unplayed("Red", "A2");
    (trial.war.armies[red].stipend, trial.war.armies[red].blooded) = (7_000, true);
    trial.war.campaign.course.edit().weeks_played = 3;
    trial.week();
    assert_told!(trial, red, ArmyEvent::Paid { cost: 7_000, .. });
}

#[test]
fn it_gathers_for_a_battle_that_one_army_would_not_risk() {
    let mut trial = Trial::new();
    let (first, blue) = (trial.unplayed("Red", "C2"), trial.raise("Blue", "A2"));
    trial.step().open_siege(blue, "Westburg").unwrap();
    assert_ne!(trial.intent(first), (Verb::March, "A2".into()));
    trial.unplayed("Red", "E2");
    trial.in_threads();
    trial.week();
    assert_eq!(
        trial.war.battle_of(blue).unwrap().fight.members().count(),
        3
    );
}

#[test]
fn it_judges_by_the_forecast_and_not_by_health_alone() {
    let relieves = |shock| {
        let mut trial = Trial::new();
        let (red, blue) = (trial.unplayed("Red", "C2"), trial.raise("Blue", "A2"));
        trial.step().open_siege(blue, "Westburg").unwrap();
        let rules = trial.war.rules().clone();
        trial.war.armies[red].set_stat(&rules, Stat::Shock, shock);
        trial.intent(red) == (Verb::March, "A2".into())
    };
    assert_eq!([relieves(5), relieves(80)], [false, true]);
}

#[test]
fn it_guards_a_threatened_town_from_an_ambush_or_from_the_walls() {
    let answers = (1..=9).map(|count| {
        let mut trial = Trial::new();
        let blue = trial.unplayed("Blue", "L2");
        trial
            .war
            .campaign
            .places
            .retain(|place| place.name != "Tollen");
        trial.war.armies[blue].supplies = 100;
        trial.raise_with("Red", "I2", &format!("{count} heavy infantry"));
        trial.intent(blue)
    });
    let at_home = answers.filter(|(_, hex)| hex == "L2").map(|(verb, _)| verb);
    assert_eq!(at_home.dedup().collect_vec(), [Verb::Ambush, Verb::Fortify]);
}

/// Red offers a pact to Blue, which has no player, one army and one place. Returns what then holds.
fn answer(stance: Relation, prepare: impl FnOnce(&mut Trial)) -> Relation {
    let mut trial = Trial::new();
    let (red, blue) = (trial.raise("Red", "A2"), trial.unplayed("Blue", "L2"));
    trial.order(blue, "hold");
    prepare(&mut trial);
    let between = [red, blue].map(|id| trial.post(id).faction);
    trial
        .war
        .campaign
        .course
        .edit()
        .offers
        .push(Pact::new(between, stance, false));
    trial.week();
    assert!(trial.war.campaign.course.offers.is_empty());
    let now = trial.war.campaign.stance(between[0], between[1]);
    if now == Relation::War {
        assert_told!(trial, red, ArmyEvent::Faction(event) if matches!(**event, FactionEvent::OfferDeclined(_)));
    }
    now
}

#[test]
fn it_takes_a_short_truce_from_an_enemy_that_it_knows_to_be_stronger() {
    let host_at = |at: &'static str| {
        move |trial: &mut Trial| {
            trial.raise_with("Red", at, "9 heavy infantry");
        }
    };
    assert_eq!(
        answer(Relation::Truce(4), host_at("K2")),
        Relation::Truce(4)
    );
    assert_eq!(answer(Relation::Truce(4), host_at("B2")), Relation::War);
    assert_eq!(answer(Relation::Truce(20), host_at("K2")), Relation::War);
    let in_a_race = |trial: &mut Trial| {
        host_at("K2")(trial);
        trial.step().set_victory(Victory::MostPlaces(5)).unwrap();
    };
    assert_eq!(answer(Relation::Truce(4), in_a_race), Relation::War);
}

#[test]
fn it_allies_only_against_a_greater_enemy() {
    assert_eq!(answer(Relation::Alliance, |_| {}), Relation::War);
    let with_a_rival = |trial: &mut Trial| {
        let green = trial.raise("Green", "E2");
        let green = Some(trial.post(green).faction);
        for place in ["Mill", "Tollen"] {
            trial.place(place).holder = green;
        }
    };
    assert_eq!(answer(Relation::Alliance, with_a_rival), Relation::Alliance);
}

/// Changes all that a faction cannot know: the others' numbers and orders, where their unseen
/// armies stand, and the state of the places out of its sight.
fn scramble(war: &mut War, faction: FactionId, dice: &mut Generator) {
    let board = war.board();
    let sight = board.sight(faction);
    let map = board.map.unwrap();
    let dark = map
        .hexes()
        .filter(|hex| map.is_land(*hex) && !sight.contains(*hex))
        .collect_vec();
    let strangers = board
        .posts()
        .filter(|(_, post)| post.faction != faction)
        .map(|(id, _)| id);
    for id in strangers.collect_vec() {
        let army = &mut war.armies[id];
        army.units.truncate(1);
        (army.max_health, army.health) = (500, dice.die(500));
        (army.treasury, army.supplies) = (dice.die(50_000), dice.die(50));
        let post = &mut war.campaign.posts[id];
        let elsewhere = dark
            .get(dice.pick(dark.len().max(1)))
            .copied()
            .unwrap_or(post.at);
        post.order = Some(TurnOrder::new(Verb::Ambush, Some(Goal::Hex(elsewhere))));
        if !sight.contains(post.at) {
            post.move_to(elsewhere);
        }
    }
    for hex in dark {
        war.campaign.foraged.insert(hex, 1);
        if let Some(place) = war.campaign.places.get_mut(&hex) {
            (place.walls, place.stores, place.garrison) = (dice.die(60), 0, None);
        }
    }
}

#[test]
fn its_orders_do_not_change_with_what_it_cannot_see() {
    for (seed, opponent) in [
        (0, Opponent::Hard),
        (1, Opponent::Hard),
        (2, Opponent::Gentle),
    ] {
        let mut dice = Generator::seeded(seed);
        let mut war = new_war(seed, &mut dice);
        war.campaign.course.edit().opponent = opponent;
        for _ in 0..16 {
            step(&mut war, &mut dice).advance_turn().unwrap();
            let factions = war.campaign.factions.keys().copied().collect_vec();
            let faction = factions[dice.pick(factions.len())];
            let orders = |war: &War| {
                let own = war
                    .board()
                    .posts()
                    .filter(|(_, post)| post.faction == faction);
                war.board().intents_of(own.map(|(id, _)| id))
            };
            let mut other = war.clone();
            scramble(&mut other, faction, &mut dice);
            assert_eq!(
                orders(&war),
                orders(&other),
                "seed {seed}, turn {}",
                war.campaign.turn()
            );
        }
    }
}
