//! `/turn deadline`, `pause` and `quiet`, `/battle deadline`, and what a deadline does when it rings.

mod buttons;
pub mod cards;

use serenity::all::CreateAutocompleteResponse;

use super::complete;
use super::options::choices;
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::Reply;
use tercio::rules::schedule::{Cadence, Interval, QuietHours, Reminder, Zone, read_moment};
use tercio::text::{fold, same};
use tercio::war::{DeadlineEdit, PingLevel, Result, Step, Timed, Which, refuse};

async fn complete_zone(_: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    complete::suggest(Zone::completions(typed))
}

fn means_none(typed: &str) -> bool {
    matches!(
        fold(typed).as_str(),
        "none" | "off" | "no" | "never" | "0" | "0s" | "0m" | "0h"
    )
}

/// The options that turns and rounds share, as they were typed.
struct DeadlineOptions {
    within: Option<String>,
    every: Option<String>,
    at: Option<String>,
    zone: Option<String>,
    extend: Option<String>,
    grace: Option<String>,
    remind: Option<String>,
    off: Option<bool>,
}

impl DeadlineOptions {
    fn read(self, step: &Step, of: Timed) -> Result<DeadlineEdit> {
        let new_zone: Option<Zone> = self.zone.map(|typed| typed.parse()).transpose()?;
        let zone = new_zone
            .as_ref()
            .unwrap_or(&step.view().deadlines().schedule(of).zone);
        let stops = self.every.as_deref().is_some_and(means_none);
        let (every, at) = (self.every.filter(|_| !stops), self.at);
        let date = match &at {
            Some(typed) => read_moment(typed, zone, step.now)?,
            None => None,
        };
        let due = match (self.within, date) {
            (Some(_), Some(_)) => {
                return refuse("Give either in or a date, as each says when the next deadline is.");
            }
            (Some(typed), None) => Some(typed.parse::<Interval>()?.after(step.now, 1, zone)),
            (None, date) => date,
        };
        let cadence = match (every, at.filter(|_| date.is_none())) {
            (Some(_), Some(_)) => {
                return refuse(
                    "Give either every or at, as each says when deadlines repeat. Only a date goes with every.",
                );
            }
            (Some(every), None) => Some(Cadence::Every(every.parse()?)),
            (None, at) => at.map(|at| at.parse().map(Cadence::At)).transpose()?,
        };
        let grace = |typed: String| (!means_none(&typed)).then(|| typed.parse()).transpose();
        let reminder = |typed: String| match typed {
            _ if means_none(&typed) => Ok(Reminder::Never),
            _ if same(&typed, "usual") => Ok(Reminder::Usual),
            _ => typed.parse().map(Reminder::Before),
        };
        Ok(DeadlineEdit {
            due,
            extend: self.extend.map(|typed| typed.parse()).transpose()?,
            cadence,
            zone: new_zone,
            grace: self.grace.map(grace).transpose()?,
            reminder: self.remind.map(reminder).transpose()?,
            off: stops || self.off == Some(true),
        })
    }
}

/// When the turn resolves. A GM can set it
#[poise::command(slash_command, rename = "deadline")]
pub async fn turn_deadline(
    ctx: Context<'_>,
    #[description = "This turn ends after this long, such as 48h"]
    #[rename = "in"]
    within: Option<String>,
    #[description = "Every turn lasts this long, such as 2 days"] every: Option<String>,
    #[description = "A date for this turn, such as jan 9 20:00, or days of every week, such as mon thu 20:00"]
    at: Option<String>,
    #[description = "The time zone, such as Europe/Berlin. UTC at first"]
    #[autocomplete = "complete_zone"]
    zone: Option<String>,
    #[description = "Add this long to the running deadline"] extend: Option<String>,
    #[description = "Wait this much longer for late orders, or none"] grace: Option<String>,
    #[description = "Remind this long before; or usual, or never"] remind: Option<String>,
    #[description = "Have no deadlines"] off: Option<bool>,
    #[description = "Post reports and reminders in this channel from now on"] here: Option<bool>,
) -> Answered {
    let typed = DeadlineOptions {
        within,
        every,
        at,
        zone,
        extend,
        grace,
        remind,
        off,
    };
    Call::from(ctx)
        .expect_posts()
        .act(move |step| {
            step.view().require_turns()?;
            let edit = typed.read(step, Timed::Turns)?;
            let is_look = edit == DeadlineEdit::default() && here != Some(true);
            if !is_look {
                step.set_deadline(Timed::Turns, None, edit)?;
            }
            if here == Some(true) {
                step.report_here()?;
            }
            Ok(cards::settings(step.view(), Timed::Turns, None).private_if(is_look))
        })
        .await
}

/// When battle rounds are fought without those who are late. A GM can set it
#[poise::command(slash_command, rename = "deadline")]
pub async fn round_deadline(
    ctx: Context<'_>,
    #[description = "This battle's next round comes after this long"]
    #[rename = "in"]
    within: Option<String>,
    #[description = "Each round of every battle lasts this long, such as 12h"] every: Option<
        String,
    >,
    #[description = "A date for this battle's next round, or times for all, such as daily 20:00"]
    at: Option<String>,
    #[description = "The time zone. UTC at first"]
    #[autocomplete = "complete_zone"]
    zone: Option<String>,
    #[description = "Add this long to this battle's deadline"] extend: Option<String>,
    #[description = "Wait this much longer for late orders, or none"] grace: Option<String>,
    #[description = "Remind this long before; or usual, or never"] remind: Option<String>,
    #[description = "Have no deadlines for rounds"] off: Option<bool>,
    #[description = "Which battle, if not this channel's"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
) -> Answered {
    let typed = DeadlineOptions {
        within,
        every,
        at,
        zone,
        extend,
        grace,
        remind,
        off,
    };
    Call::from(ctx)
        .expect_posts()
        .act(move |step| {
            let edit = typed.read(step, Timed::Rounds)?;
            let needs_battle = battle.is_some() || edit.due.is_some() || edit.extend.is_some();
            let battle = match step.view().battle(Which::from(battle)) {
                Err(_) if !needs_battle => None,
                found => Some(found?.id),
            };
            let is_look = edit == DeadlineEdit::default();
            if !is_look {
                step.set_deadline(Timed::Rounds, battle, edit)?;
            }
            Ok(cards::settings(step.view(), Timed::Rounds, battle).private_if(is_look))
        })
        .await
}

/// GM: stop the clocks of turns and battles, or start them again
#[poise::command(slash_command)]
pub async fn pause(
    ctx: Context<'_>,
    #[description = "True resumes and false pauses. Left out, it switches"] resume: Option<bool>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| set_paused(step, !resume.unwrap_or(step.view().deadlines().paused)))
        .await
}

fn set_paused(step: &mut Step, paused: bool) -> Result<Reply> {
    step.pause(paused)?;
    Ok(cards::paused(step.view()))
}

choices!(PingChoice for PingLevel {
    All = "all",
    Turns = "turns",
    Off = "none",
});

/// When and for what this war pings you
#[poise::command(slash_command)]
pub async fn quiet(
    ctx: Context<'_>,
    #[description = "Such as 22:00-08:00, or none"] hours: Option<String>,
    #[description = "Your time zone, if it is not the war's"]
    #[autocomplete = "complete_zone"]
    zone: Option<String>,
    #[description = "Ping me for all that needs me, for turns and deadlines only, or for none of it"]
    pings: Option<PingChoice>,
) -> Answered {
    let call = Call::from(ctx);
    let user = call.user;
    call.act(move |step| {
        let deadlines = step.view().deadlines();
        let old = deadlines.quiet.get(&user);
        if zone.is_some() && hours.is_none() && old.is_none() {
            return refuse("Give the hours too, such as hours:22:00-08:00.");
        }
        let zone = match zone {
            Some(typed) => typed.parse()?,
            None => old.map_or(&deadlines.turns.zone, |old| &old.zone).clone(),
        };
        let new = match hours {
            Some(typed) if means_none(&typed) => None,
            Some(typed) => Some(QuietHours::parse(&typed, zone)?),
            None => old.cloned().map(|old| old.in_zone(zone)),
        };
        step.set_quiet_hours(user, new);
        if let Some(level) = pings {
            step.set_ping_level(user, level.into());
        }
        Ok(cards::pings(step.view(), user))
    })
    .await
}
