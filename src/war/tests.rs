use jiff::{SignedDuration, Timestamp};
use proptest::prelude::*;

use super::*;
use tercio_dice::Generator;
use tercio_ids::{BattleId, PieceId, UserId};
use tercio_rules::campaign::Sighting;
use tercio_rules::field::{Plan, Side};
use tercio_store::LogRecord;
use tercio_store::table::Tables;

/// A war with its log, and what a store would hold of it.
struct Game {
    war: War,
    /// Newest first.
    log: Vec<LogRecord>,
    stored: std::collections::BTreeMap<String, String>,
    dice: Generator,
    now: Timestamp,
}

const GM: UserId = UserId(1);

impl Game {
    fn new(seed: u64) -> Self {
        Self {
            war: War::default(),
            log: Vec::new(),
            stored: Default::default(),
            dice: Generator::seeded(seed),
            now: Timestamp::UNIX_EPOCH,
        }
    }

    fn act<T>(&mut self, user: UserId, action: impl FnOnce(&mut Step) -> Result<T>) -> Result<T> {
        let actor = Actor {
            user: Some(user),
            manages_server: user == GM,
            ..Actor::timer()
        };
        let mut step = Step::new(&mut self.war, &actor, &mut self.dice, self.now);
        let result = action(&mut step);
        if result.is_err() {
            self.war.roll_back();
            return result;
        }
        let (changes, log) = step.finish(false, Default::default);
        for change in changes {
            match change.after {
                Some(json) => self.stored.insert(change.key, json),
                None => self.stored.remove(&change.key),
            };
        }
        for entry in log {
            self.log.retain(|old| old.number != entry.number);
            self.log.push(entry);
        }
        self.log
            .sort_by_key(|entry| std::cmp::Reverse(entry.number));
        result
    }

    /// Every record of the game, without the bookkeeping.
    fn state(&mut self) -> Vec<Vec<(String, String)>> {
        let tables = self
            .war
            .tables()
            .into_iter()
            .filter(|(_, keeping, _)| *keeping != Keeping::Aside);
        tables
            .map(|(.., table)| table.records().collect())
            .collect()
    }
}

fn undo_of(viewer: Viewer, log: &[LogRecord], steps: usize) -> Result<Undo> {
    let mut search = UndoSearch::new(viewer, UndoTarget::Steps(steps))?;
    for stored in log {
        if !search.read(LogEntry::decode(stored).unwrap()) {
            break;
        }
    }
    let mut undo = Undo::default();
    for entry in search.finish()? {
        let stored = log.iter().find(|stored| stored.number == entry.number);
        undo.add(entry, stored.unwrap()).unwrap();
    }
    Ok(undo)
}

/// One of the actions, on pieces picked by `a` and `b`. Many are refused.
fn any_action(step: &mut Step, action: u8, a: usize, b: usize) -> Result<()> {
    let pick = |place: usize| {
        step.war
            .pieces()
            .cycle()
            .nth(place)
            .map_or(PieceId(0), |piece| piece.id)
    };
    let (a, b, battle) = (
        pick(a),
        pick(b),
        step.war
            .battles
            .values()
            .next()
            .map_or(BattleId(0), |battle| battle.id),
    );
    let brigade = BrigadeEdit {
        name: Some(format!("B{a}")),
        command: Some(6),
        battalions: Some("3".into()),
        ..Default::default()
    };
    match action {
        0 | 1 => step.create_army(&NewArmy::default()).map(drop),
        2 => step
            .dismiss(a, "jaegers")
            .and_then(|_| step.recruit(a, "jaegers"))
            .map(drop),
        3 => step.choose_assets(a, "apothecary").map(drop),
        4 => step.give(a, Some(UserId(2)), Some("tercios")).map(drop),
        5 => step.merge(a, b).map(drop),
        6 => step.disband(a).map(drop),
        7 | 8 => step.start_battle(a, b, Terms::OPEN_FIELD, None).map(drop),
        9 => step.join_field(battle, a, Side::Defender).map(drop),
        10 => step
            .assign_orders(a, &Wanted::Plan(Plan::Advised))
            .map(drop),
        11..=13 => step.next_round(battle, 2).map(drop),
        14 => step.withdraw([a.into()]).map(drop),
        15 => step.end_battle(battle, None).map(drop),
        16 => step.set_plan(a, Some(Plan::Even), None).map(drop),
        17 => step
            .edit_army(
                a,
                &ArmyEdit {
                    health: Some(b.0 % 3),
                    ..Default::default()
                },
            )
            .map(drop),
        18 => step.create_brigade(&brigade).map(drop),
        _ => step.change_settings(&SettingsEdit {
            command_target: Some(3),
            ..Default::default()
        }),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn undoing_any_sequence_restores_the_state_exactly(
        seed: u64,
        actions in prop::collection::vec((prop_oneof![Just(GM), (1..4u64).prop_map(UserId)], 0..20u8, 0..8usize, 0..8usize), 1..60),
        at_once in 1..5usize,
    ) {
        let mut game = Game::new(seed);
        let mut states = vec![game.state()];
        for (user, action, a, b) in actions {
            let _ = game.act(user, |step| any_action(step, action, a, b));
            if game.log.len() == states.len() {
                states.push(game.state());
            }
            prop_assert_eq!(states.last(), Some(&game.state()), "a change was not logged, or a refusal made one");
        }
        let records: Vec<_> = game.stored.clone().into_iter().collect();
        prop_assert_eq!(&War::from_records(&records).unwrap(), &game.war);
        while states.len() > 1 {
            let (steps, log) = (at_once.min(states.len() - 1), game.log.clone());
            game.act(GM, |step| step.undo(undo_of(step.actor, &log, steps)?)).unwrap();
            states.truncate(states.len() - steps);
            prop_assert_eq!(states.last(), Some(&game.state()));
        }
    }
}

#[test]
fn a_round_kept_waiting_for_a_day_can_be_forced() {
    let mut game = Game::new(1);
    let [ann, bob] = [2, 3].map(|user| {
        game.act(UserId(user), |step| step.create_army(&NewArmy::default()))
            .unwrap()
            .army
            .id
    });
    game.act(GM, |step| {
        step.start_battle(ann, bob, Terms::OPEN_FIELD, None)
    })
    .unwrap();
    let mut after = |hours| {
        game.now += SignedDuration::from_hours(hours);
        game.act(UserId(2), |step| step.next_round(Which::Only, 5))
            .map(|_| game.war.battles.values().next().unwrap().fight.rounds())
    };
    assert_eq!(after(0), Ok(0));
    assert!(after(23).unwrap_err().0.contains("in 1 hour"));
    assert_eq!(after(1), Ok(1));
}

#[test]
fn a_players_undo_reads_a_bounded_number_of_entries() {
    let mut game = Game::new(1);
    game.act(GM, |step| step.create_army(&NewArmy::default()))
        .unwrap();
    let imported = LogEntry {
        changed: Vec::new(),
        ..LogEntry::decode(&game.log[0]).unwrap()
    };
    let player = game.act(UserId(2), |step| Ok(step.actor)).unwrap();
    let mut search = UndoSearch::new(player, UndoTarget::Steps(1)).unwrap();
    let last = (1..150_000).find(|_| !search.read(imported.clone()));
    assert_eq!(last, Some(MAX_UNDO));
    assert!(search.finish().unwrap_err().0.contains("no recent step"));
}

#[test]
fn a_later_change_to_many_records_of_a_kind_holds_back_a_players_undo_of_one() {
    let mut game = Game::new(1);
    let player = game
        .act(UserId(2), |step| {
            step.create_army(&NewArmy::default()).map(|_| step.actor)
        })
        .unwrap();
    let entry = |actor, keys: &[String]| LogEntry {
        actor,
        told: false,
        subjects: Vec::new(),
        changed: log::changed(keys.iter().map(String::as_str)),
        ..LogEntry::decode(&game.log[0]).unwrap()
    };
    let many: Vec<_> = (1..2000).map(|id| format!("station/{id}")).collect();
    assert_eq!(entry(None, &many).changed, ["station"]);
    for (own, is_free) in [("station/7", false), ("drill/7", true)] {
        let mut search = UndoSearch::new(player, UndoTarget::Steps(1)).unwrap();
        assert!(search.read(entry(None, &many)));
        assert!(!search.read(entry(player.user, &[own.to_owned()])));
        assert_eq!(search.finish().is_ok(), is_free);
    }
}

#[test]
fn a_turn_rewrites_only_the_sightings_that_changed() {
    let mut game = Game::new(1);
    game.act(GM, |step| {
        step.start_campaign("Sample".into(), false, &Settings::default());
        step.stage_scenario(&crate::ScenarioFile::read(crate::ReadyWar::Sample.text()).unwrap())
            .map(drop)
    })
    .unwrap();
    let mut unchanged = 0;
    for _ in 0..8 {
        let before = game.war.campaign.sightings.clone();
        game.act(GM, |step| step.advance_turn().map(drop)).unwrap();
        let logged = LogEntry::before_images(&game.log[0]).unwrap();
        for (army, now) in game.war.campaign.sightings.iter() {
            let Some([was]) = before.get(army).map(Vec::as_slice) else {
                continue;
            };
            let looks = |seen: &Sighting| (seen.at, seen.health, seen.dug_in, seen.in_sight);
            if looks(&was.seen) == looks(&now[0].seen) {
                unchanged += 1;
                assert!(
                    logged
                        .iter()
                        .all(|(key, _)| *key != format!("sighting/{army}"))
                );
            }
        }
    }
    assert!(unchanged > 0);
}
