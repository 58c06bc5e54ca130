//! The cost of a turn, and of one army's order, in a small war and in a large one.
//!
//! A turn is timed with its battles, and with the records and log entry that it commits.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BatchSize, Criterion};
use jiff::Timestamp;
use tercio::dice::Generator;
use tercio::ids::{PieceId, UserId};
use tercio::rules::campaign::Victory;
use tercio::rules::map::Map;
use tercio::store::table::Tables;
use tercio::war::{Actor, Identity, Settings, SettingsEdit, Step, TypedOrder, War};

/// Armies, then the map's width and height.
const WARS: [(u32, u8, u8); 2] = [(20, 16, 12), (200, 60, 60)];
/// Two months, so that marches, battles, sieges and pay days all count.
const TURNS: u32 = 8;
const PLAYER: UserId = UserId(1);

fn act<T>(
    war: &mut War,
    user: Option<UserId>,
    dice: &mut Generator,
    action: impl FnOnce(&mut Step) -> T,
) {
    let mut step = Step::new(
        war,
        &Actor {
            user,
            ..Actor::timer()
        },
        dice,
        Timestamp::UNIX_EPOCH,
    );
    black_box(action(&mut step));
    black_box(step.finish(false, Default::default));
}

/// Four factions, each spread over the places of a band of the map. One army has a player.
fn war((armies, width, height): (u32, u8, u8)) -> (War, PieceId) {
    let (mut war, mut dice) = (War::default(), Generator::seeded(1));
    let mut step = Step::new(&mut war, &Actor::timer(), &mut dice, Timestamp::UNIX_EPOCH);
    step.start_campaign("Benchmark".into(), true, &Settings::default());
    let map = Map::generate(1, width, height).unwrap();
    step.set_map(map.clone(), true, false).unwrap();
    step.set_victory(Victory::ByTheGm).unwrap();
    let by_plan = SettingsEdit {
        battles_by_plan: Some(true),
        ..SettingsEdit::default()
    };
    step.change_settings(&by_plan).unwrap();
    let mut last = PieceId::default();
    for place in map.places().iter().cycle().take(armies as usize) {
        let realm = u32::from(place.hex.column) * 4 / u32::from(width);
        let identity = Identity {
            faction: Some(format!("Realm {realm}")),
            ..Identity::default()
        };
        last = step
            .raise(&Default::default(), None, &identity)
            .unwrap()
            .army
            .id;
        step.muster();
        step.deploy(last, &place.name).unwrap();
    }
    step.give(last, Some(PLAYER), None).unwrap();
    step.muster();
    war.take_changes();
    (war, last)
}

/// Returns the armies that took part, summed over the turns.
fn play(mut war: War) -> usize {
    let mut dice = Generator::seeded(2);
    let turn = |_| {
        let armies = war.armies.len();
        act(&mut war, None, &mut dice, |step| {
            step.advance_turn().unwrap()
        });
        armies
    };
    (0..TURNS).map(turn).sum()
}

/// An order, and all that is read for the card and the menu that answer it.
fn order(war: &mut War, army: PieceId, what: &str) {
    act(war, Some(PLAYER), &mut Generator::seeded(3), |step| {
        step.give_typed_order(
            army,
            &TypedOrder {
                what: what.into(),
                ..TypedOrder::default()
            },
        )
        .unwrap();
        let view = step.view();
        let (_, post) = view.posted(army).unwrap();
        let routes = post
            .menu(25)
            .iter()
            .filter_map(|order| post.itinerary(order))
            .count();
        (
            routes,
            view.stations().count(),
            view.sightings().count(),
            view.awaited(),
        )
    });
}

fn fastest(runs: u32, mut work: impl FnMut()) -> Duration {
    let timed = (0..runs).map(|_| {
        let start = Instant::now();
        work();
        start.elapsed()
    });
    timed.min().unwrap_or_default()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let [small, large] = WARS.map(|size| {
        let ((mut war, army), name) = (
            war(size),
            format!("{} armies on {} x {}", size.0, size.1, size.2),
        );
        criterion.bench_function(&format!("{TURNS} turns of {name}"), |bench| {
            bench.iter_batched(|| war.clone(), play, BatchSize::LargeInput)
        });
        let (army_turns, turns) = (play(war.clone()), fastest(15, || _ = play(war.clone())));
        let orders = fastest(200, || {
            for what in ["forage", "rest"] {
                order(&mut war, army, what);
            }
        }) / 2;
        let per_army = turns / army_turns as u32;
        println!(
            "{name}: a turn {:.2?}, which is {per_army:.2?} an army; an order with its card \
             {orders:.2?}",
            turns / TURNS
        );
        [per_army, orders]
    });
    let [turn, order] = [0, 1].map(|cost| large[cost].div_duration_f64(small[cost]));
    println!(
        "From the small war to the large, a turn's cost per army grows {turn:.2} times, and an \
         order's {order:.2} times"
    );
}
