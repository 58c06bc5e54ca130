use jiff::ToSpan;

use super::*;
use crate::{Actor, LogEntry, Settings, Undo};
use tercio_dice::Generator;
use tercio_ids::UserId;
use tercio_store::LogRecord;

const ANN: UserId = UserId(7);

/// A war on a clock that the test moves.
struct Bench {
    war: War,
    dice: Generator,
    now: Timestamp,
    log: Vec<LogRecord>,
}

impl Bench {
    /// The sample war from noon UTC, with a deadline each day and Ann in command of one army.
    fn new() -> Self {
        let now = "2027-06-01T12:00Z".parse().unwrap();
        let mut bench = Self {
            war: War::default(),
            dice: Generator::seeded(1),
            now,
            log: Vec::new(),
        };
        bench.step(|step| {
            step.start_campaign("Sample".into(), true, &Settings::default());
            step.stage_scenario(
                &crate::ScenarioFile::read(crate::ReadyWar::Sample.text()).unwrap(),
            )
            .unwrap();
            let army = step.view().unclaimed().next().unwrap().id;
            step.join(ANN, None, Some(army)).unwrap();
            let cadence = Some(Cadence::Every("1 day".parse().unwrap()));
            step.set_deadline(
                Timed::Turns,
                None,
                DeadlineEdit {
                    cadence,
                    ..DeadlineEdit::default()
                },
            )
            .unwrap();
        });
        bench
    }

    fn step<T>(&mut self, act: impl FnOnce(&mut Step) -> T) -> T {
        let mut step = Step::new(&mut self.war, &Actor::timer(), &mut self.dice, self.now);
        let done = act(&mut step);
        let (_, log) = step.finish(false, Default::default);
        self.log.extend(log);
        done
    }

    /// What the timers do when they wake after `hours`.
    fn after(&mut self, hours: i64) -> Vec<String> {
        self.now = self.now.checked_add(hours.hours()).unwrap();
        let mut rung = Vec::new();
        while self.war.next_alarm().is_some_and(|alarm| alarm <= self.now) {
            rung.extend(
                self.step(|step| step.ring().unwrap())
                    .map(|rung| match rung {
                        Rung::Reminder { pings, .. } => format!("remind {pings:?}"),
                        Rung::Turn(resolved) => format!("turn {}", resolved.turn),
                        Rung::Round(wait, _) => format!("round {}", wait.stage),
                        Rung::Deserted => "deserted".to_owned(),
                    }),
            );
        }
        rung
    }
}

const NOTHING: [&str; 0] = [];

#[test]
fn a_month_of_missed_deadlines_is_one_turn() {
    let mut bench = Bench::new();
    assert_eq!(bench.after(30 * 24), ["turn 1"]);
    assert_eq!(bench.after(17), NOTHING);
    assert_eq!(bench.after(1), ["remind [UserId(7)]"]);
    assert_eq!(bench.after(6), ["turn 2"]);
}

#[test]
fn an_undone_turn_gets_its_full_time_again() {
    let mut bench = Bench::new();
    bench.after(24);
    bench.after(5);
    let last = bench.log.pop().unwrap();
    let mut undo = Undo::default();
    undo.add(LogEntry::decode(&last).unwrap(), &last).unwrap();
    bench.step(|step| step.undo(undo).unwrap());
    assert_eq!(bench.after(23), ["remind [UserId(7)]"]);
    assert_eq!(bench.after(1), ["turn 1"]);
}

#[test]
fn a_reminder_waits_out_quiet_hours_and_spares_a_player_who_is_ready() {
    let mut bench = Bench::new();
    let night = QuietHours::parse("22-9", Zone::default()).ok();
    bench.step(|step| step.set_quiet_hours(ANN, night));
    assert_eq!(bench.after(20), NOTHING);
    assert_eq!(bench.after(1), ["remind [UserId(7)]"]);
    assert_eq!(bench.after(3), ["turn 1"]);
    let army = bench
        .war
        .armies
        .values()
        .find(|army| army.player == Some(ANN))
        .unwrap()
        .id;
    bench.step(|step| step.set_ready(army.into(), true).unwrap());
    assert_eq!(bench.after(23), NOTHING);
}

#[test]
fn a_turn_that_is_advanced_during_a_pause_stays_paused() {
    let mut bench = Bench::new();
    bench.step(|step| step.pause(true).and_then(|()| step.advance_turn()).unwrap());
    assert_eq!(bench.after(100), NOTHING);
    bench.step(|step| step.pause(false).unwrap());
    assert_eq!(bench.after(23), ["remind [UserId(7)]"]);
}

#[test]
fn the_clock_stops_when_the_war_ends_or_is_deserted() {
    let mut bench = Bench::new();
    bench.step(|step| step.war.deadlines.edit().unattended = MAX_UNATTENDED);
    assert_eq!(bench.after(24), ["deserted"]);
    assert_eq!(bench.war.next_alarm(), None);
    bench.step(|step| step.pause(false).unwrap());
    assert!(bench.war.next_alarm().is_some());
    bench.step(|step| step.end_campaign(None).unwrap());
    assert_eq!(bench.war.next_alarm(), None);
}
