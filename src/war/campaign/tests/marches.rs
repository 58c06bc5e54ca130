use super::{Trial, lone};
use crate::Overture;
use tercio_rules::campaign::{Relation, TurnOrder, Verb};
use tercio_rules::field::Side;

#[test]
fn a_march_takes_as_many_turns_as_it_was_read_back() {
    let (mut trial, red) = lone("A2");
    let itinerary = trial
        .war
        .board()
        .itinerary(red, &TurnOrder::at(Verb::March, "K2".parse().unwrap()))
        .unwrap();
    trial.order(red, "march to K2");
    let halts = [(); 3].map(|()| (trial.week(), trial.at(red)).1);
    assert_eq!(halts, ["E2", "I2", "K2"]);
    assert_eq!(
        itinerary
            .halts
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        halts
    );
    assert_eq!(trial.post(red).order, None);
}

#[test]
fn cavalry_speeds_an_army_and_guns_and_size_slow_it() {
    let mut trial = Trial::new();
    let points = [
        "2 light cavalry",
        "2 light infantry",
        "9 light infantry",
        "heavy infantry, 2 siege artillery",
    ]
    .map(|troops| {
        let id = trial.raise_with("Red", "A2", troops);
        trial.war.board().march_points(id)
    });
    assert_eq!(points, [19, 13, 10, 3]);
}

#[test]
fn an_army_always_manages_one_hex_but_never_open_water() {
    let (mut trial, _) = lone("A2");
    let guns = trial.raise_with("Red", "C2", "heavy infantry, 2 siege artillery");
    trial.refuses(guns, "march L4", "Open water");
    trial.order(guns, "march C3");
    trial.week();
    assert_eq!(trial.at(guns), "C3");
}

#[test]
fn enemies_that_meet_or_cross_stop_and_fight() {
    for (blue_from, field) in [("G2", "E2"), ("F2", "D2")] {
        let (mut trial, red) = lone("C2");
        trial.war.settings.edit().battles_by_plan = false;
        let blue = trial.raise("Blue", blue_from);
        trial.order(red, "march K2");
        trial.order(blue, "march B2");
        assert_eq!(trial.week().battles.len(), 1);
        assert_eq!([trial.at(red), trial.at(blue)], [field; 2]);
        trial.order(red, "forage");
        assert_eq!(trial.week().overdue.len(), 1);
    }
}

#[test]
fn the_clock_lets_a_quick_army_slip_away_and_catches_a_slow_one() {
    for (troops, battles) in [
        ("2 light cavalry", 0),
        ("heavy infantry, 2 siege artillery", 1),
    ] {
        let (mut trial, red) = lone("C2");
        let blue = trial.raise_with("Blue", "D2", troops);
        trial.order(red, "march F2");
        trial.order(blue, "march K2");
        assert_eq!(trial.week().battles.len(), battles, "{troops}");
    }
}

#[test]
fn the_loser_falls_back_the_way_it_came_or_surrenders() {
    for is_surrounded in [false, true] {
        let (mut trial, red) = lone("K2");
        trial.war.settings.edit().battles_by_plan = false;
        trial.step().deploy(red, "L2").unwrap();
        trial.raise("Blue", "K2");
        if is_surrounded {
            for hex in ["J1", "J2", "K1", "L1", "L2"] {
                trial.raise("Blue", hex);
            }
        }
        trial.step().deploy(red, "K2").unwrap();
        let battle = trial.week().battles.remove(0);
        let winner = battle
            .armies
            .iter()
            .find(|army| army.id != red)
            .map(|army| army.side);
        trial.step().end_battle(battle.id, winner).unwrap();
        assert_eq!(trial.war.armies.get(&red).is_none(), is_surrounded);
        assert_eq!(
            trial.war.campaign.course.beaten.len(),
            usize::from(is_surrounded)
        );
    }
    let (mut trial, red) = lone("C2");
    trial.war.settings.edit().battles_by_plan = false;
    trial.raise("Blue", "F2");
    trial.order(red, "march K2");
    let battle = trial.week().battles[0].id;
    trial
        .step()
        .end_battle(battle, Some(Side::Defender))
        .unwrap();
    assert_eq!(
        (trial.at(red).as_str(), &trial.post(red).order),
        ("E2", &None)
    );
}

#[test]
fn a_faction_sees_two_hexes_or_three_with_light_cavalry_and_remembers() {
    let mut trial = Trial::new();
    let red = trial.raise_with("Red", "E2", "5 heavy infantry");
    let blue = trial.raise("Blue", "H2");
    let seen = |trial: &Trial, by| {
        trial
            .view_of(by)
            .sightings()
            .map(|(_, seen)| (seen.at.to_string(), seen.health, seen.in_sight))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (seen(&trial, red), seen(&trial, blue)),
        (vec![], vec![("E2".into(), 40, true)])
    );
    trial.order(red, "march D2");
    trial.week();
    assert_eq!(seen(&trial, blue), [("E2".into(), 40, false)]);
    assert!(trial.view_of(blue).army(red).is_err());
    trial.order_on(blue, "march", red);
    trial.week();
    assert_eq!(trial.at(blue), "E2");
    assert_eq!(seen(&trial, red), [("E2".into(), 50, true)]);
}

#[test]
fn an_ambush_is_hidden_and_earthworks_blunt_an_attack() {
    let (mut trial, red) = lone("C2");
    let blue = trial.raise("Blue", "E2");
    trial.order(blue, "fortify");
    trial.week();
    trial.order(blue, "ambush");
    trial.week();
    assert!(
        trial
            .view_of(red)
            .sightings()
            .all(|(_, seen)| !seen.in_sight)
    );
    trial.order(red, "march G2");
    assert_eq!(trial.week().battles[0].ground.earthworks, [0, 3]);
}

#[test]
fn allies_share_their_sight_and_pass_each_other() {
    let (mut trial, red) = lone("C2");
    let green = trial.raise("Green", "E2");
    let [from, to] = [red, green].map(|id| trial.post(id).faction);
    trial
        .step_as(red)
        .propose(Overture {
            any_length: false,
            secret: None,
            from: None,
            to,
            stance: Relation::Alliance,
        })
        .unwrap();
    assert!(trial.view_of(red).army(green).is_err());
    trial
        .step_as(green)
        .propose(Overture {
            any_length: false,
            secret: None,
            from: None,
            to: from,
            stance: Relation::Alliance,
        })
        .unwrap();
    trial.order(green, "march A2");
    let view = trial.view_of(red);
    assert!(
        view.station(view.army(green).unwrap())
            .unwrap()
            .post
            .is_none()
    );
    assert!(trial.week().battles.is_empty());
    assert_eq!(trial.holder("Westburg").unwrap(), "Red");
}

#[test]
fn with_no_map_a_march_takes_a_week_and_battles_are_for_the_gm() {
    let mut trial = Trial::with_no_map();
    let fort = crate::PlaceEdit {
        kind: Some(tercio_rules::map::PlaceKind::Fort),
        holder: Some("Blue".into()),
        ..Default::default()
    };
    trial.step().edit_place("Breda", &fort).unwrap();
    let (red, blue) = (trial.raise("Red", "field"), trial.raise("Blue", "Breda"));
    assert_eq!(trial.view_of(red).sightings().count(), 0);
    trial.order(red, "besiege Breda");
    assert!(trial.week().battles.is_empty());
    assert_eq!(
        trial
            .view_of(red)
            .sightings()
            .map(|(id, _)| id)
            .collect::<Vec<_>>(),
        [blue]
    );
    trial.week();
    assert_eq!(trial.place("Breda").walls, 18);
}

#[test]
fn a_follower_keeps_behind_its_leader_for_as_long_as_that_marches() {
    for start in ["C2", "A2", "E2"] {
        let (mut trial, lead) = lone("C2");
        let tail = trial.raise_with("Red", start, "2 light cavalry");
        let last = trial.raise_with("Red", start, "2 light cavalry");
        trial.order(lead, "march K2");
        trial.order_on(tail, "march", lead);
        trial.order_on(last, "march", tail);
        for halt in ["G2", "K2", "K2"] {
            trial.week();
            assert_eq!(
                [lead, tail, last].map(|id| trial.at(id)),
                [halt; 3],
                "from {start}"
            );
        }
        trial.order(lead, "march I2");
        trial.week();
        assert_eq!(trial.at(last), "I2");
    }
}

#[test]
fn a_follower_joins_its_leaders_battle_and_keeps_its_order() {
    let (mut trial, lead) = lone("C2");
    trial.in_threads();
    let tail = trial.raise_with("Red", "C2", "2 light cavalry");
    trial.raise("Blue", "E2");
    trial.order(lead, "march K2");
    trial.order_on(tail, "march", lead);
    assert_eq!(trial.week().battles[0].armies.len(), 3);
    trial.win(lead);
    assert_eq!(
        trial.post(tail).order,
        Some(TurnOrder::on(Verb::March, lead))
    );
}

#[test]
fn where_a_gm_put_an_army_is_neither_sighted_nor_remembered() {
    let (mut trial, red) = lone("C2");
    let blue = trial.raise("Blue", "K2");
    trial.week();
    let seen = |trial: &Trial, by| {
        let sightings = trial.view_of(by).sightings();
        sightings
            .map(|(_, seen)| seen.at.to_string())
            .collect::<Vec<_>>()
    };
    trial.step().deploy(blue, "D2").unwrap();
    let (_, part) = trial.step().split(blue, "light infantry", None).unwrap();
    trial.step().deploy(part, "K2").unwrap();
    assert_eq!([seen(&trial, red), seen(&trial, blue)], [[""; 0]; 2]);
    trial.order(blue, "march H2");
    trial.week();
    assert_eq!([seen(&trial, red), seen(&trial, blue)], [[""; 0]; 2]);
    trial.step().deploy(blue, "E2").unwrap();
    trial.week();
    assert_eq!([seen(&trial, red), seen(&trial, blue)], [["E2"], ["C2"]]);
}

#[test]
fn a_detachment_lends_a_host_no_earthworks() {
    let (mut trial, red) = lone("C2");
    let diggers = trial.raise_with("Blue", "E2", "light infantry");
    trial.raise("Blue", "E2");
    trial.order(diggers, "fortify");
    trial.order(red, "march G2");
    assert_eq!(trial.week().battles[0].ground.earthworks, [0, 0]);
}
