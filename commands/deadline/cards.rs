//! Deadlines and reminders. Discord shows each time in its reader's own zone.

use jiff::Timestamp;

use crate::taps::{BattleTap, DeadlineTap, TurnTap};
use crate::words::bold;
use tercio::bot::reply::{Button, Card, Choice, Menu, Reply, Tone, mention};
use tercio::ids::{BattleId, UserId};
use tercio::rules::schedule::{Cadence, Reminder, Schedule};
use tercio::text::listed;
use tercio::war::{MAX_UNATTENDED, PingLevel, Timed, View, Wait};

fn moment(at: Timestamp) -> String {
    format!("<t:{0}:F> (<t:{0}:R>)", at.as_second())
}

/// When the turn, or a battle's next round, is due.
pub fn due(view: View, battle: Option<BattleId>) -> Option<String> {
    let countdown = view.countdown(battle)?;
    Some(if countdown.is_paused() {
        "Paused".to_owned()
    } else {
        moment(countdown.due())
    })
}

pub fn settings(view: View, of: Timed, battle: Option<BattleId>) -> Reply {
    let (deadlines, schedule) = (view.deadlines(), view.deadlines().schedule(of));
    let (title, next) = match of {
        Timed::Turns => ("Turn deadline", due(view, None)),
        Timed::Rounds => ("Deadline for battle rounds", battle.and(due(view, battle))),
    };
    let mut card = Card::new(Tone::Plain, title);
    let has_none = next.is_none() && schedule.cadence.is_none();
    let advice = "There is none. A GM can set one with `in:48h`, `at:jan 9 20:00`, `every:2 days` or `at:mon thu 20:00`.";
    if has_none && *schedule == Schedule::default() {
        return card.line(advice).into();
    }
    let repeats = match &schedule.cadence {
        Some(Cadence::Every(interval)) => format!("Every {interval}").replace("Every 1 ", "Every "),
        Some(Cadence::At(calendar)) => calendar.to_string(),
        None => "No".to_owned(),
    };
    let reminder = match schedule.reminder {
        Reminder::Usual => "With a quarter of the time left, 12 hours at most".to_owned(),
        Reminder::Before(interval) => format!("{interval} before"),
        Reminder::Never => "None".to_owned(),
    };
    card = card
        .line(match of {
            _ if has_none => advice.to_owned(),
            _ if deadlines.paused => "All deadlines are paused.".to_owned(),
            Timed::Turns => format!(
                "The turn resolves then, or as soon as all are ready. Its report goes to <#{}>.",
                view.report_channel()
            ),
            Timed::Rounds => "A round is fought then, or as soon as all are ready.".to_owned(),
        })
        .field("Next", next.unwrap_or_default())
        .field("Repeats", repeats)
        .field("Zone", format!("`{}`", schedule.zone))
        .field(
            "Grace",
            schedule.grace.map_or(String::new(), |it| it.to_string()),
        )
        .field("Reminder", reminder)
        .line("-# `/turn quiet` sets the hours in which you are never pinged.");
    Reply::from(card).buttons([pause_button(view)])
}

fn pause_button(view: View) -> Button {
    if view.deadlines().paused {
        Button::primary("Resume", DeadlineTap::Pause(false))
    } else {
        Button::new("Pause", DeadlineTap::Pause(true))
    }
}

pub fn paused(view: View) -> Reply {
    let card = if view.deadlines().paused {
        Card::new(Tone::Plain, "Deadlines are paused").line(
            "Each keeps the time that it has left. Play can go on, and `/turn pause` again \
             resumes them.",
        )
    } else {
        Card::new(Tone::Plain, "Deadlines are resumed")
            .field("Next", due(view, None).unwrap_or_default())
    };
    Reply::from(card).buttons([pause_button(view)])
}

pub fn deserted(view: View) -> Reply {
    let card = Card::new(Tone::Plain, "The war has paused itself");
    let why = format!("Nobody has played for {MAX_UNATTENDED} deadlines. A GM can resume it.");
    Reply::from(card.line(why)).buttons([pause_button(view)])
}

/// It names only those whom it pings.
pub fn reminder(view: View, wait: &Wait, pings: &[UserId], is_last: bool) -> Option<Reply> {
    let countdown = view.countdown(wait.battle).filter(|_| !pings.is_empty())?;
    let (stage, battle) = (wait.stage, wait.battle);
    let what = match battle {
        Some(id) => format!("round {stage} of {}", bold(&view.battle(id).ok()?.name)),
        None => format!("turn {stage}"),
    };
    let way_in = match battle {
        Some(id) => Button::primary("Battle", BattleTap::Status(id)),
        None => Button::primary("My turn", TurnTap::Show),
    };
    let words = if is_last {
        let cut_off = countdown.cut_off(view.deadlines().schedule(wait.timed()));
        format!(
            "last call for {what}: the grace period ends {}.",
            moment(cut_off)
        )
    } else {
        format!("orders for {what} are due {}.", moment(countdown.due()))
    };
    Some(Reply::default().ping(pings, &words).buttons([way_in]))
}

pub fn overdue(wait: &Wait) -> String {
    match wait.owing.as_slice() {
        [] => "-# The deadline has passed.".to_owned(),
        late => format!(
            "-# The deadline has passed without {}.",
            listed(late.iter().take(20).copied().map(mention))
        ),
    }
}

/// Each level with its label and what it pings for.
pub const PING_LEVELS: [(PingLevel, &str, &str); 3] = [
    (
        PingLevel::All,
        "Everything",
        "New turns, deadlines, and whatever needs you between turns",
    ),
    (
        PingLevel::Turns,
        "Turns only",
        "New turns, deadlines and the war's end",
    ),
    (
        PingLevel::Off,
        "Nothing",
        "Nothing. Your turn's card still has all the news",
    ),
];

/// When and for what a user is pinged.
pub fn pings(view: View, user: UserId) -> Reply {
    let deadlines = view.deadlines();
    let hours = match deadlines.quiet.get(&user) {
        Some(hours) => format!(
            "Nothing in this war pings you from `{hours}`. One ping afterwards makes up for it."
        ),
        None => "You have none in this war. Set them with `/turn quiet hours:22:00-08:00 \
                 zone:Berlin`."
            .to_owned(),
    };
    let mut card = Card::new(Tone::Plain, "Your quiet hours").line(hours);
    let mut choices = Vec::new();
    for (level, label, meaning) in PING_LEVELS {
        let is_own = level == deadlines.ping_level(user);
        if is_own {
            card = card.field("You are pinged for", meaning);
        }
        choices.push(Choice::new(label, label).note(meaning).chosen(is_own));
    }
    Reply::from(card)
        .menu(Menu::new("Ping me for", DeadlineTap::Pings, choices))
        .private()
}
