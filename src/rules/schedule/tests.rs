use itertools::Itertools;
use jiff::ToSpan;

use super::*;
use tercio_ids::UserId;

fn berlin() -> Zone {
    "Europe/Berlin".parse().unwrap()
}

/// Berlin's clocks go forward on 28 March 2027, and back on 31 October.
fn at(wall_clock: &str) -> Timestamp {
    berlin().instant(format!("2027-{wall_clock}").parse().unwrap())
}

fn shown(instant: Timestamp) -> String {
    berlin().at(instant).strftime("%m-%d %H:%M").to_string()
}

fn schedule(cadence: Cadence) -> Schedule {
    Schedule {
        cadence: Some(cadence),
        zone: berlin(),
        ..Schedule::default()
    }
}

fn every(text: &str) -> Schedule {
    schedule(Cadence::Every(text.parse().unwrap()))
}

fn on(text: &str) -> Schedule {
    schedule(Cadence::At(text.parse().unwrap()))
}

/// Three deadlines, each of which fires a few seconds late.
fn deadlines(schedule: &Schedule, start: &str) -> Vec<String> {
    let next = |last: &Countdown| schedule.next(last, last.due() + 40.seconds());
    let all = std::iter::successors(schedule.first(at(start)), next);
    all.take(3)
        .map(|countdown| shown(countdown.due()))
        .collect()
}

/// Every alarm up to the deadline, on a clock that jumps from each to the next.
fn alarms(schedule: &Schedule, start: &str, debtors: &[Debtor]) -> Vec<String> {
    let (mut now, mut rung) = (at(start), Vec::new());
    let mut countdown = schedule.first(now).unwrap();
    loop {
        now = countdown.next_alarm(schedule, debtors, now).unwrap();
        let alarm = countdown.ring(schedule, debtors, now).unwrap();
        rung.push(format!("{} {alarm:?}", shown(now)));
        if alarm == Alarm::Expired {
            return rung;
        }
    }
}

#[test]
fn lengths_of_time_read_as_people_type_them() {
    for (typed, read) in [
        ("48h", "48 hours"),
        (" 2 DAYS ", "2 days"),
        ("in 1 day and 12 hours", "1 day 12 hours"),
        ("1d12h", "1 day 12 hours"),
        ("1.5h", "1 hour 30 minutes"),
        ("every week", "1 week"),
        ("an hour", "1 hour"),
        ("daily", "1 day"),
        ("5s", "5 seconds"),
        ("1.5 days", "1 day 12 hours"),
        ("0,5 weeks", "3 days 12 hours"),
        ("half a day", "12 hours"),
        ("two days", "2 days"),
        ("1,440 minutes", "1440 minutes"),
    ] {
        assert_eq!(typed.parse::<Interval>().unwrap().to_string(), read);
    }
    for typed in [
        "",
        "48",
        "soon",
        "1 month",
        "0s",
        "-2h",
        "2h ago",
        "-1.5 days",
        "1.5 days ago",
        "1.5 months",
        "91 days",
        "99999999999999999999h",
    ] {
        assert!(typed.parse::<Interval>().is_err(), "{typed}");
    }
}

#[test]
fn days_and_hours_read_as_people_type_them() {
    for (typed, read) in [
        ("mon,thu 20:00", "Monday, Thursday at 20:00"),
        (
            "Mondays and Thursdays at 8 p.m.",
            "Monday, Thursday at 20:00",
        ),
        ("20h on Thurs & Mon", "Monday, Thursday at 20:00"),
        ("sat to mon 12am", "Monday, Saturday, Sunday at 00:00"),
        (
            "Tues 9:30AM; weekends noon",
            "Tuesday at 09:30; Saturday, Sunday at 12:00",
        ),
        ("1830", "daily at 18:30"),
        ("friday midnight", "Saturday at 00:00"),
        ("fri 12 midnight", "Saturday at 00:00"),
        ("fri sun 24:00", "Monday, Saturday at 00:00"),
        ("friday 0:00", "Friday at 00:00"),
        ("friday 08", "Friday at 08:00"),
        ("friday 20", "Friday at 20:00"),
        ("fri 9:00 21:00", "Friday at 09:00; Friday at 21:00"),
        (
            "tue sat 7 19",
            "Tuesday, Saturday at 07:00; Tuesday, Saturday at 19:00",
        ),
        ("sun 7 and 19", "Sunday at 07:00; Sunday at 19:00"),
        ("7, 19", "daily at 07:00; daily at 19:00"),
        ("every day 8 20.15", "daily at 08:00; daily at 20:15"),
    ] {
        let calendar: Calendar = typed.parse().unwrap();
        assert_eq!(calendar.to_string(), read);
        assert_eq!(read.parse(), Ok(calendar));
    }
    for typed in [
        "",
        "monday",
        "mon 25:00",
        "mon 13pm",
        "mon 8:5",
        "mon 8pm thu",
        "t 8pm",
        "mon 8pm CET",
        "8ééé",
    ] {
        assert_eq!(
            typed.parse::<Calendar>(),
            Err(ScheduleError::Calendar),
            "{typed}"
        );
    }
    assert_eq!(
        format!("daily {}", (0..24).join(" ")).parse::<Calendar>(),
        Err(ScheduleError::CalendarFull)
    );
}

#[test]
fn zones_read_as_people_type_them() {
    for (typed, read) in [
        ("europe/berlin", "Europe/Berlin"),
        ("New York", "America/New_York"),
        ("EST", "America/New_York"),
        ("utc", "UTC"),
        ("MSK", "Europe/Moscow"),
        ("NZST", "Pacific/Auckland"),
        ("Eastern Time", "America/New_York"),
        ("Central European Summer Time", "Europe/Berlin"),
        ("São Paulo", "America/Sao_Paulo"),
        ("Zürich time", "Europe/Zurich"),
        ("Johannes", "Africa/Johannesburg"),
        ("Rome", "Europe/Rome"),
        ("UTC−3", "UTC-03"),
        ("utc+5.5", "UTC+05:30"),
        ("GMT + 2", "UTC+02"),
        ("-03:30", "UTC-03:30"),
    ] {
        assert_eq!(typed.parse::<Zone>().unwrap().to_string(), read);
        assert_eq!(read.parse::<Zone>().unwrap().to_string(), read);
    }
    assert_eq!(
        "Stokholm".parse::<Zone>(),
        Err(ScheduleError::Zone(Some("Europe/Stockholm".into())))
    );
}

#[test]
fn a_zone_is_never_guessed() {
    let several = "Europe/Dublin or Asia/Jerusalem or Asia/Kolkata";
    assert_eq!(
        "IST".parse::<Zone>(),
        Err(ScheduleError::WhichZone(several.into()))
    );
    assert_eq!(Zone::completions("ist")[..3].join(" or "), several);
    for typed in ["", "XST", "time", "UTC+24", "UTC+8pm"] {
        assert_eq!(
            typed.parse::<Zone>(),
            Err(ScheduleError::Zone(None)),
            "{typed}"
        );
    }
}

#[test]
fn every_zone_of_the_database_can_be_stored_and_every_alias_has_one() {
    for name in jiff::tz::db().available().map(|name| name.to_string()) {
        let zone: Zone = name.parse().expect(&name);
        assert_eq!(
            zone.to_string().parse::<Zone>().unwrap().to_string(),
            zone.to_string()
        );
    }
    for initial in 'a'..='z' {
        for offered in Zone::completions(&initial.to_string()) {
            assert!(jiff::tz::TimeZone::get(&offered).is_ok(), "{offered}");
        }
    }
}

/// As read in Berlin at noon on Wednesday, 2 June.
fn moment(typed: &str) -> Result<Option<String>, ScheduleError> {
    let moment = read_moment(typed, &berlin(), at("06-02 12:00"))?;
    Ok(moment.map(|moment| berlin().at(moment).strftime("%F %H:%M").to_string()))
}

#[test]
fn a_date_is_one_moment() {
    for (typed, read) in [
        ("2027-06-09 20:00", "2027-06-09 20:00"),
        ("2027-06-09T20:00:00", "2027-06-09 20:00"),
        ("2027-06-09T20:00Z", "2027-06-09 22:00"),
        ("<t:1812571200:F>", "2027-06-09 22:00"),
        ("<t:1812571200>", "2027-06-09 22:00"),
        ("jun 9 20:00", "2027-06-09 20:00"),
        ("Wednesday, June 9th, 2027 at 8:00 PM", "2027-06-09 20:00"),
        ("8 pm on the 9th of June", "2027-06-09 20:00"),
        ("9 jun 8 pm", "2027-06-09 20:00"),
        ("9-Jun-2027 midnight", "2027-06-10 00:00"),
        ("12/23 9am", "2027-12-23 09:00"),
        ("23/12/27 9.30", "2027-12-23 09:30"),
        ("jun 9 08", "2027-06-09 08:00"),
        ("jun 9 20", "2027-06-09 20:00"),
        ("7/7 noon", "2027-07-07 12:00"),
        ("wed 9/6 20:00", "2027-06-09 20:00"),
        ("20.11.", "2027-11-20 23:59"),
        ("20.11 18:00", "2027-11-20 18:00"),
        ("feb 29", "2028-02-29 23:59"),
        ("tomorrow 8pm", "2027-06-03 20:00"),
        ("tomorrow 20.11", "2027-06-03 20:11"),
        ("20.11 tomorrow", "2027-06-03 20:11"),
        ("tonight at midnight", "2027-06-03 00:00"),
        ("this friday 24:00", "2027-06-05 00:00"),
        ("next monday 9am", "2027-06-07 09:00"),
    ] {
        assert_eq!(moment(typed), Ok(Some(read.into())), "{typed}");
    }
    for weekly in [
        "mon/thu 20:00",
        "20.30",
        "fri 20.10",
        "mon 8.10, thu 20:00",
        "8.30-9.30",
        "daily 8.10",
    ] {
        assert_eq!(moment(weekly), Ok(None), "{weekly}");
    }
}

#[test]
fn a_doubtful_date_is_asked_about_and_a_wrong_one_refused() {
    for (typed, cause) in [
        (
            "9/7 20:00",
            "\"9 July 2027 20:00\" or \"7 September 2027 20:00\"",
        ),
        (
            "next friday 8pm",
            "\"4 June 2027 8pm\" or \"11 June 2027 8pm\"",
        ),
        ("20.11", "a date or an hour"),
        ("tonight at 8", "before or after noon"),
        ("jun 9 8", "before or after noon"),
        ("tomorrow at 11", "before or after noon"),
        ("this friday 7 o'clock", "before or after noon"),
        ("today 9am", "2 June 2027, 09:00 (Europe/Berlin) has passed"),
        (
            "may 31 20:00",
            "31 May 2027, 20:00 (Europe/Berlin) has passed",
        ),
        ("2026-12-24", "has passed"),
        ("<t:1000000000:R>", "has passed"),
        ("2072-06-09", "two years"),
        ("feb 30 20:00", "no such date"),
        ("13/13", "no such date"),
        ("2027-02-29", "no such date"),
        ("fri jun 9", "is a Wednesday"),
        ("jun 9 8pm EST", "\"est\" does not go"),
        ("jun 9 8pm 9pm", "\"9pm\" does not go"),
        ("8 jun 9", "Give a date"),
    ] {
        let refusal = moment(typed).expect_err(typed).to_string();
        assert!(refusal.contains(cause), "{typed}: {refusal}");
    }
    for typed in [
        "9 1 20:00",
        "fri 9 20:00",
        "fri 9, 20:00",
        "20 00",
        "mon thu 20 00",
    ] {
        assert!(
            matches!(typed.parse::<Calendar>(), Err(ScheduleError::BareNumber(_))),
            "{typed}"
        );
    }
}

#[test]
fn quiet_hours_that_could_begin_in_the_evening_are_asked_about() {
    let read = |typed| QuietHours::parse(typed, Zone::default()).map(|hours| hours.to_string());
    for typed in ["11-7", "10 to 7am", "8-11pm"] {
        assert_eq!(read(typed), Err(ScheduleError::WhichHalf), "{typed}");
    }
    for (typed, hours) in [
        ("23-7", "23:00 to 07:00"),
        ("1-7am", "01:00 to 07:00"),
        ("9-5pm", "09:00 to 17:00"),
        ("between 10pm and 24:00", "22:00 to 00:00"),
    ] {
        assert_eq!(read(typed), Ok(format!("{hours}, UTC")));
    }
}

#[test]
fn nothing_drifts_over_daylight_saving() {
    let spring = ["03-25 20:00", "03-29 20:00", "04-01 20:00"];
    assert_eq!(deadlines(&on("mon thu 20:00"), "03-23 09:00"), spring);
    let autumn = ["10-30 20:00", "11-01 20:00", "11-03 20:00"];
    assert_eq!(deadlines(&every("2 days"), "10-28 20:00"), autumn);
    assert_eq!(deadlines(&every("48h"), "10-28 20:00")[1], "11-01 19:00");
}

#[test]
fn an_hour_that_is_skipped_or_repeated_fires_once() {
    for schedule in [on("daily 2:30"), every("1 day")] {
        assert_eq!(
            deadlines(&schedule, "03-26 02:30"),
            ["03-27 02:30", "03-28 03:30", "03-29 02:30"]
        );
        assert_eq!(
            deadlines(&schedule, "10-29 02:30"),
            ["10-30 02:30", "10-31 02:30", "11-01 02:30"]
        );
    }
}

#[test]
fn missed_deadlines_fire_once_and_leave_time_to_play() {
    for (schedule, expected) in [
        (every("1 day"), "06-18 19:00"),
        (on("mon thu 20:00"), "06-21 20:00"),
    ] {
        let mut missed = schedule.first(at("06-01 12:00")).unwrap();
        let restart = at("06-17 19:00");
        assert_eq!(missed.ring(&schedule, &[], restart), Some(Alarm::Expired));
        let mut next = schedule.next(&missed, restart).unwrap();
        assert_eq!(next.ring(&schedule, &[], restart), None);
        assert_eq!(shown(next.due()), expected);
    }
}

#[test]
fn an_early_finish_gives_the_next_turn_fair_time() {
    for (schedule, finish, expected) in [
        (every("2 days"), "06-09 19:00", "06-11 19:00"),
        (on("mon thu 20:00"), "06-08 09:00", "06-10 20:00"),
        (on("mon thu 20:00"), "06-10 09:00", "06-14 20:00"),
    ] {
        let countdown = schedule.first(at("06-07 20:00")).unwrap();
        assert_eq!(
            shown(schedule.next(&countdown, at(finish)).unwrap().due()),
            expected
        );
    }
}

#[test]
fn a_pause_keeps_the_time_left_and_an_extension_adds_to_it() {
    let schedule = every("1 day");
    let mut countdown = schedule.first(at("06-01 12:00")).unwrap();
    countdown.pause(at("06-02 09:00"));
    assert_eq!(countdown.ring(&schedule, &[], at("06-05 00:00")), None);

    countdown.resume(at("06-10 15:00"));
    assert_eq!(shown(countdown.due()), "06-10 18:00");
    countdown.extend("2h".parse().unwrap(), &berlin(), at("06-10 16:00"));
    assert_eq!(shown(countdown.due()), "06-10 20:00");
}

#[test]
fn grace_is_only_for_those_who_owe_an_order() {
    let schedule = Schedule {
        grace: "1h".parse().ok(),
        ..every("1 day")
    };
    assert_eq!(
        alarms(&schedule, "06-01 12:00", &[]),
        ["06-02 12:00 Expired"]
    );
    let late = [Debtor {
        user: UserId(1),
        quiet: None,
    }];
    assert_eq!(
        alarms(&schedule, "06-01 12:00", &late),
        [
            "06-02 06:00 Reminder([UserId(1)])",
            "06-02 12:00 LastCall([UserId(1)])",
            "06-02 13:00 Expired"
        ]
    );
    let mut countdown = schedule.first(at("06-01 12:00")).unwrap();
    countdown.ring(&schedule, &late, at("06-02 12:00"));
    assert_eq!(
        countdown.ring(&schedule, &[], at("06-02 12:10")),
        Some(Alarm::Expired)
    );
    assert_eq!(
        shown(schedule.next(&countdown, at("06-02 13:00")).unwrap().due()),
        "06-03 12:00"
    );
}

#[test]
fn nobody_is_pinged_in_their_quiet_hours() {
    let early = QuietHours::parse("10pm to 7am", berlin()).unwrap();
    let late = QuietHours::parse("01:00 – 10:00", berlin()).unwrap();
    let debtors = [(1, None), (2, Some(&early)), (3, Some(&late))].map(|(user, quiet)| Debtor {
        user: UserId(user),
        quiet,
    });
    let schedule = Schedule {
        grace: "1h".parse().ok(),
        ..every("1 day")
    };
    assert_eq!(
        alarms(&schedule, "06-01 09:00", &debtors),
        [
            "06-02 00:30 Reminder([UserId(3)])",
            "06-02 03:00 Reminder([UserId(1)])",
            "06-02 07:00 Reminder([UserId(2)])",
            "06-02 09:00 LastCall([UserId(1), UserId(2)])",
            "06-02 10:00 Expired",
        ]
    );
    assert_eq!(
        alarms(&every("2h"), "06-01 02:00", &debtors[1..]),
        ["06-01 04:00 Expired"]
    );
}

#[test]
fn a_schedule_is_stored_as_it_reads() {
    let schedule = Schedule {
        grace: "90 min".parse().ok(),
        ..on("fri 6pm")
    };
    let json = serde_json::to_string(&schedule).unwrap();
    assert_eq!(
        json,
        r#"{"cadence":{"at":"Friday at 18:00"},"zone":"Europe/Berlin","grace":"90 minutes","reminder":"usual"}"#
    );
    assert_eq!(serde_json::from_str::<Schedule>(&json).unwrap(), schedule);
}

#[test]
fn a_weekly_hour_that_could_be_in_the_evening_is_asked_about() {
    for typed in [
        "friday 8",
        "8",
        "mon thu 7",
        "sun 7 and 9",
        "mon 8, thu 8pm",
    ] {
        assert_eq!(
            typed.parse::<Calendar>(),
            Err(ScheduleError::WhichHalf),
            "{typed}"
        );
    }
    let refusal = "fri 9 21".parse::<Calendar>().unwrap_err().to_string();
    assert!(refusal.contains("Write hours like 20:00"), "{refusal}");
}
