use itertools::Itertools;

use super::*;
use tercio_dice::Fixed;

fn given(dice: u32) -> Allotment {
    Allotment {
        dice,
        ..Allotment::default()
    }
}

#[test]
fn the_published_checks() {
    assert_eq!(Chances::of(1, 2, 4).at_least(1), 0.25);
    assert_eq!(Chances::of(3, 2, 4).at_least(2), 0.75);
    assert_eq!(Chances::of(4, 1, 4).at_least(3), 1.0);
}

#[test]
fn the_published_example() {
    let mut orders = Orders::from(Pool::roll(
        16,
        4,
        &mut Fixed::new([1, 2, 3, 3, 4, 4, 5, 6].repeat(2)),
    ));
    assert_eq!(orders.successes, 8);
    let allotments = parse_allotments(Some("3 3 1 1"), None, 4).unwrap();
    // The last battalion loses its lone die at once, and so has nothing left to re-roll.
    let mut rerolls = Fixed::new([4, 5, 1, 6, 6, 4, 2]);
    orders.assign(&allotments, |_| 2, &mut rerolls);
    assert_eq!(
        orders
            .shares
            .unwrap()
            .iter()
            .map(|share| share.count)
            .collect_vec(),
        [3, 2, 1, 0]
    );
    assert_eq!(rerolls.left(), 0);
}

#[test]
fn the_chances_are_those_of_every_way_the_dice_can_fall() {
    for (dice, disorder, target) in itertools::iproduct!(0..7, 1..4, [3, 4]) {
        let falls = (0..disorder).map(|_| 1..=6).multi_cartesian_product();
        let counts = falls
            .map(|faces| {
                Share::resolve(given(dice), disorder, target, &mut Fixed::new(faces)).count
            })
            .collect_vec();
        for orders in 0..=3 {
            let share = counts.iter().filter(|count| **count >= orders).count() as f64
                / counts.len() as f64;
            assert!(
                (share - Chances::of(dice, disorder, target).at_least(orders as usize)).abs()
                    < 1e-12
            );
        }
    }
}

#[test]
fn the_advised_split_beats_every_other() {
    let (disorder, needs) = ([2, 1, 0, 3], [2, 2, 0, 1]);
    for successes in 0..12 {
        let chance_of = |split: Vec<u32>| {
            (0..4)
                .map(|unit| {
                    Chances::of(split[unit], disorder[unit], 4).at_least(needs[unit] as usize)
                })
                .product::<f64>()
        };
        let splits = (0..4).map(|_| 0..=5).multi_cartesian_product();
        let best = splits
            .filter(|split| split.iter().sum::<u32>() <= successes)
            .map(chance_of)
            .fold(0.0, f64::max);
        let (split, chance) = split_for_needs(successes, &disorder, 4, &needs);
        assert!(
            (chance - best).abs() < 1e-12 && dice_in(&split) <= successes,
            "{successes}"
        );
    }
}

#[test]
fn dealing_gives_one_each_before_any_gets_a_second() {
    let dealt = |successes| {
        deal([2, 0, 1].into_iter(), successes)
            .map(|given| (given.unit, given.dice))
            .collect_vec()
    };
    assert_eq!(dealt(2), [(2, 1), (0, 1)]);
    assert_eq!(dealt(7), [(2, 3), (0, 2), (1, 2)]);
}

#[test]
fn typed_orders_find_their_battalions() {
    let read = |dice, orders| {
        let line = |given: &Allotment| {
            format!(
                "{}:{} {}",
                given.unit + 1,
                given.dice,
                given.wishes.iter().join("+")
            )
        };
        parse_allotments(dice, Some(orders), 4).map(|all| all.iter().map(line).join(", "))
    };
    assert_eq!(
        read(Some("0,2, 0 3"), "Attack FORM; rally").unwrap(),
        "2:2 attack+form, 4:3 rally"
    );
    assert_eq!(
        read(Some("1 2 1"), "-, fire").unwrap(),
        "1:1 , 2:2 fire, 3:1 "
    );
    assert_eq!(
        read(None, "move in column, , form square then attack").unwrap(),
        "1:1 move in column, 3:2 form square+attack"
    );
    assert_eq!(
        read(None, "attack attack attack attack"),
        Err(OrdersError::TooManyOrders)
    );
    assert_eq!(
        read(Some("1 0"), "attack, fire"),
        Err(OrdersError::OrdersWithoutDice(2))
    );
    assert_eq!(
        read(Some("1 -1"), ""),
        Err(OrdersError::BadCount("-1".into()))
    );
    assert!(
        read(None, "atack")
            .unwrap_err()
            .to_string()
            .contains("Did you mean attack?")
    );
}

#[test]
fn a_certain_order_is_exactly_certain() {
    for (disorder, target) in itertools::iproduct!(0..=MAX_DISORDER, 2..=6) {
        assert_eq!(Chances::of(disorder + 1, disorder, target).at_least(1), 1.0);
    }
}

#[test]
fn no_part_of_typed_orders_is_dropped() {
    let wishes = |typed| Ok(parse_allotments(None, Some(typed), 2)?[0].wishes.to_vec());
    assert_eq!(
        wishes("attack change"),
        Ok(vec![Order::Attack, Order::Form])
    );
    assert_eq!(
        wishes("change formation to square"),
        Ok(vec![Order::Change(Formation::Square)])
    );
    assert_eq!(wishes("attack in column"), Err(OrdersError::InFormation));
    assert_eq!(parse_counts("3, 1,", 4), Ok(vec![3, 1]));
    assert_eq!(parse_counts("3,,1", 4), Err(OrdersError::Gap));
    assert_eq!(parse_counts(", 2", 4), Err(OrdersError::Gap));
    assert_eq!(
        parse_counts("+1", 4),
        Err(OrdersError::BadCount("+1".into()))
    );
}
