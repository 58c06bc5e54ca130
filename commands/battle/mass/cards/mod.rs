//! The cards of quick mass combat: what has just happened, how the sides stand, and what is next.

mod acts;
pub mod characters;
mod events;

mod sides;

use itertools::Itertools;

use self::events::MassNarrator;
use self::sides::line_up;
use crate::initiative;
use crate::taps::{InitiativeTap, MassTap};
use crate::words::{bold, facts, when};
use tercio::bot::reply::{Button, Card, Reply, Tone, escape, mention};
use tercio::ids::{BattleId, UserId};
use tercio::rules::field::Side;
use tercio::rules::mass::{Damage, Group, MassEvent, MassFight, MassForecast, Remarks, RuleSet};
use tercio::text::{clip, counted, listed, thousands};
use tercio::war::{Arrival, FIGHTERS, MassMatchup, MassReport, MassTerms, Terms, Unheeded, View};

/// A run of rounds with more events than this is summed up, and its dice go to the log.
const MOST_TOLD: usize = 16;
/// A forecast with a wider margin than this comes with a warning.
const WIDEST_MARGIN: f64 = 0.1;

/// Of what a stat block holds that plays no part, a card quotes this many characters.
const MOST_LEFT_OUT: usize = 240;

/// In the war's own form.
pub fn armour_class(view: View, ascending: i32) -> String {
    match view.armour() {
        armour if armour.descending => format!("{} [{ascending}]", armour.convert(ascending)),
        _ => ascending.to_string(),
    }
}

pub fn pool_of(group: &Group, rules: RuleSet) -> String {
    let unit = if rules == RuleSet::Hd && !group.is_character() {
        "HD"
    } else {
        "hp"
    };
    format!("{} {unit}", thousands(group.pool as i64))
}

pub fn signed(bonus: i32) -> String {
    format!("{}{}", if bonus < 0 { "" } else { "+" }, thousands(bonus))
}

pub fn attack((bonus, damage): (i32, Damage)) -> String {
    format!("{} to hit for {damage}", signed(bonus))
}

pub fn remarks(remarks: &Remarks) -> String {
    let mut sentences = Vec::new();
    sentences.extend(remarks.count_dice.map(|dice| match &remarks.rolled_count {
        Some(rolled) => format!("The count was rolled: {}.", events::pool(rolled)),
        None => format!("The count is the average of {dice}."),
    }));
    if !remarks.unsure.is_empty() {
        let unsure = escape(&clip(&remarks.unsure.join("; "), MOST_LEFT_OUT));
        sentences.push(format!(
            "Check that this was read as you meant it: {unsure}."
        ));
    }
    if !remarks.left_out.is_empty() {
        let unused = escape(&clip(&remarks.left_out.join("; "), MOST_LEFT_OUT));
        sentences.push(format!(
            "Left out, as these rules have no use for it: {unused}."
        ));
    }
    sentences.extend(remarks.unsigned_attack.map(|number| {
        format!("Its attack of {number} was read as a bonus, and not as a number of attacks.")
    }));
    if remarks.left_out.iter().any(|it| it.starts_with("with ")) {
        sentences.push("In a War Roll, `/battle advantage` gives a die for such a thing.".into());
    }
    if remarks.looks_descending {
        let advice = "Its AC was read as ascending. If lower is better in your game, set \
                      `/campaign settings descending_ac:true` and enter it again.";
        sentences.push(advice.into());
    }
    sentences.join(" ")
}

fn war_dice(view: View, sides: u32, advantages: usize) -> String {
    let more = format!("+{advantages}d{}", view.rules().mass.war_roll.advantage_die);
    format!("1d{sides}{}", when(advantages > 0, more))
}

/// The plain names of a side's troops.
pub fn troops(fight: &MassFight, side: Side) -> String {
    const MOST_NAMED: usize = 3;
    let names = fight
        .side(side)
        .filter(|group| !group.is_character() && group.parent.is_none())
        .map(|group| &group.name)
        .collect_vec();
    match names.len() {
        0 => "the party".to_owned(),
        1..=MOST_NAMED => listed(names),
        count => format!("{} and {} others", names[0], count - 1),
    }
}

fn side_name(fight: &MassFight, side: Side) -> String {
    bold(&troops(fight, side))
}

/// What the defender of a challenge would be agreeing to.
pub fn terms(view: View, terms: &Terms) -> String {
    let Terms::Mass(MassTerms { setup, allies }) = terms else {
        return String::new();
    };
    let mut terms = vec![
        setup.rules.map_or("", RuleSet::name).to_owned(),
        setup
            .multiplier
            .map_or(String::new(), |by| format!("losses ×{}", thousands(by))),
        setup
            .war_rolls
            .map_or(String::new(), |it| format!("split in {it}")),
    ];
    let allies = allies.iter().flat_map(|(id, _)| view.find(*id, FIGHTERS));
    terms.extend(allies.map(|ally| format!("with {}", bold(ally.name))));
    facts(terms)
}

pub fn with_buttons(reply: Reply, id: BattleId, fight: &MassFight) -> Reply {
    if fight.outcome().is_some() || fight.waits_on_table() {
        return reply;
    }
    let go = |rounds| MassTap::Fight(id, fight.runs, rounds);
    let next = if fight.mid_round {
        "Finish the round"
    } else {
        "Next round"
    };
    reply
        .buttons([
            Button::primary(next, go(1)),
            Button::new("10 rounds", go(10)),
            Button::new("To the end", go(u32::MAX)),
        ])
        .buttons([
            Button::new("Join", InitiativeTap::Join(id, None)),
            Button::new("Manage", InitiativeTap::Manage(id)),
        ])
}

/// What happened, for a fight that is taken turn by turn.
pub fn narrated(view: View, report: &MassReport) -> String {
    let (fight, fought) = (&*report.fight, &report.fought);
    let told = if fought.rounds > 1 && fought.events.len() > MOST_TOLD {
        summary(report)
    } else {
        MassNarrator { view, fight }.lines(&fought.events)
    };
    let lines = [told, asides(view, report)];
    lines.iter().filter(|line| !line.is_empty()).join("\n")
}

pub fn status(view: View, report: &MassReport, waiting: &str) -> Reply {
    if report.fight.turn_order.is_some() {
        return initiative::cards::status(view, report);
    }
    let card = Card::new(Tone::Battle, escape(&report.name))
        .line(waiting)
        .line(verdict(report));
    with_buttons(line_up(view, card, report).into(), report.id, &report.fight)
}

pub fn report(view: View, report: &MassReport) -> Reply {
    if report.fight.turn_order.is_some() {
        return initiative::cards::act(view, report);
    }
    let (fight, fought) = (&report.fight, &report.fought);
    let teller = MassNarrator { view, fight };
    let (name, last) = (escape(&report.name), thousands(fight.rounds));
    let title = match fought.rounds {
        0 => name,
        1 => format!("{name}: round {last}"),
        rounds => format!(
            "{name}: rounds {} to {last}",
            thousands(fight.rounds - (rounds - 1))
        ),
    };
    let tone = fight.outcome().map_or(Tone::Battle, |_| Tone::Triumph);
    let arrivals = report.arrivals.iter().map(|one| arrival(one, report));
    let head = arrivals
        .fold(Card::new(tone, title), Card::line)
        .line(stat_notes(&report.arrivals, fight.terms.rules));
    let finish = |card: Card| {
        let card = card.line(verdict(report)).line(asides(view, report));
        line_up(view, card, report)
    };
    // The title names a single round.
    let told = teller.lines(&fought.events[usize::from(fought.rounds == 1)..]);
    if fought.rounds <= 1 || fought.events.len() <= MOST_TOLD {
        return with_buttons(finish(head.line(told)).into(), report.id, fight);
    }
    let head = head.line(summary(report));
    let untold = fought.rounds - fought.narrated;
    let (last_round, kept, rest) = if untold > 0 {
        let untold = counted(untold, "round", "rounds");
        let rest = format!("The dice of the last {untold} were not kept.");
        (None, format!("first {}", fought.narrated), rest)
    } else {
        let is_round = |event: &MassEvent| matches!(event, MassEvent::Round(_));
        let last_round = fought.events.iter().rposition(is_round);
        (last_round, "earlier".to_owned(), String::new())
    };
    let last_round = last_round.map_or(String::new(), |at| teller.lines(&fought.events[at..]));
    let shown = finish(head.clone().line(last_round))
        .line(format!("-# `/log` has the dice of the {kept} rounds."));
    let reply = Reply::from(shown).logging(vec![finish(head.line(told).line(rest))]);
    with_buttons(reply, report.id, fight)
}

fn arrival(arrival: &Arrival, report: &MassReport) -> String {
    let notes = remarks(&arrival.remarks);
    let is_late = report.arrivals.len() == 1
        && !matches!(report.fought.events.first(), Some(MassEvent::Waded(_)));
    match notes.as_str() {
        "" if is_late => format!("Into the fight: {}.", bold(&arrival.name)),
        notes if is_late => format!("Into the fight: {}. {notes}", bold(&arrival.name)),
        "" => String::new(),
        notes => format!("-# {}. {notes}", bold(&arrival.name)),
    }
}

/// A line for each set of stats that went unused or that the rulebook supplied, with all who share it.
fn stat_notes(arrivals: &[Arrival], rules: RuleSet) -> String {
    let shared = |of: fn(&Arrival) -> &[&'static str]| {
        let sets = arrivals.iter().map(of).filter(|set| !set.is_empty());
        sets.unique().map(move |set| {
            let sharing = arrivals.iter().filter(|one| of(one) == set);
            (listed(set), listed(sharing.map(|one| escape(&one.name))))
        })
    };
    let unused = shared(|one| &one.unused).map(|(stats, names)| {
        format!(
            "-# Not used in {}: the {stats} of {names}. `rules` chooses another rule set.",
            rules.name()
        )
    });
    let defaults =
        shared(|one| &one.gaps).map(|(stats, names)| format!("-# Default {stats} for {names}."));
    unused.chain(defaults).join("\n")
}

/// What did not go as it was asked for, and whom a GM decided for.
fn asides(view: View, report: &MassReport) -> String {
    let mut lines = Vec::new();
    if !report.stopped_for.is_empty() {
        let names = (report.stopped_for.iter()).map(|(name, player)| named(name, *player));
        lines.push(format!(
            "It stops here for {}: more rounds at once take everybody's tap, or a GM's.",
            listed(names)
        ));
    }
    lines.extend(report.unheeded.iter().map(|option| match option {
        Unheeded::Difficulty(name) => format!(
            "-# The save of {} is a number to roll, which no difficulty changes.",
            escape(name)
        ),
        Unheeded::Area(name) => format!(
            "-# {} fights as one creature, so an area catches it once.",
            escape(name)
        ),
    }));
    if let Some(gm) = view.viewer().user.filter(|_| !report.acted_for.is_empty()) {
        let players = listed(report.acted_for.iter().copied().map(mention));
        lines.push(format!("-# GM {} acted for {players}.", mention(gm)));
    }
    lines.join("\n")
}

fn summary(report: &MassReport) -> String {
    let (fight, fought) = (&report.fight, &report.fought);
    let clashes = counted(fought.clashes, "Clash", "Clashes");
    let clashes = when(fought.clashes > 0, format!(", with {clashes}"));
    let has_troops = |side: &Side| fight.side(*side).any(|group| !group.is_character());
    let units = [format!(" {}", loss_unit(fight)), String::new()];
    let losses = Side::BOTH
        .into_iter()
        .filter(has_troops)
        .zip(units)
        .map(|(side, unit)| {
            let losses = thousands(fought.losses[side.index()]);
            format!("{} lost {losses}{unit}", side_name(fight, side))
        });
    let (rounds, losses) = (
        counted(fought.rounds, "round", "rounds"),
        losses.collect_vec(),
    );
    let losses = if losses.is_empty() {
        "the characters traded blows".to_owned()
    } else {
        losses.join("; ")
    };
    let downed = listed(fought.downed.iter().map(|name| bold(name)));
    let downed = when(!downed.is_empty(), format!(" {downed} went down."));
    format!("In {rounds}{clashes}, {losses}.{downed}")
}

pub fn loss_unit(fight: &MassFight) -> &'static str {
    if fight.terms.rules == RuleSet::Creature {
        "hp"
    } else {
        "members"
    }
}

/// How it ended, or else what the table must do before it goes on.
fn verdict(report: &MassReport) -> String {
    let fight = &report.fight;
    let up_next = fight.up_next().into_iter();
    let up_next = listed(up_next.map(|group| named(&group.name, group.player)));
    match fight.outcome().map(|outcome| outcome.winner()) {
        Some(Some(side)) => format!("### Victory for {}", escape(&troops(fight, side))),
        Some(None) => "### A draw".to_owned(),
        None if report.fought.stalemate => "Nobody can hurt their target. It takes a deed, a \
                                            character's blow, another target or `/battle end`."
            .to_owned(),
        None if fight.waits_on_table() => "What is left is fought at the table. `/battle rejoin` \
                                           brings the survivors back."
            .to_owned(),
        None if !up_next.is_empty() => {
            format!("To act now: {up_next}. `/battle strike` deals their damage.")
        }
        None => String::new(),
    }
}

fn named(name: &str, player: Option<UserId>) -> String {
    player.map_or_else(
        || bold(name),
        |player| format!("{} ({})", bold(name), mention(player)),
    )
}

/// What a forecast has left out or filled in.
pub fn forecast_notes(matchup: &MassMatchup) -> String {
    let remarked = matchup.arrivals.iter().filter_map(|one| {
        let notes = remarks(&one.remarks);
        (!notes.is_empty()).then(|| format!("-# {}. {notes}", bold(&one.name)))
    });
    let stripped = matchup.is_stripped.then(|| {
        "-# These are the troops as they stand, without characters or the GM's rulings.".to_owned()
    });
    let stats = stat_notes(&matchup.arrivals, matchup.fight.terms.rules);
    let lines = stripped.into_iter().chain(remarked).chain([stats]);
    lines.filter(|line| !line.is_empty()).join("\n")
}

pub fn forecast_basis(fight: &MassFight, odds: &MassForecast) -> String {
    let multiplied = match odds.multiplier {
        1 => String::new(),
        by if by == fight.terms.multiplier => format!(", losses ×{}", thousands(by)),
        by => format!(
            ", with losses ×{} as it is too long to sample at ×{}",
            thousands(by),
            fight.terms.multiplier
        ),
    };
    let warning = if odds.forecast.margin() > WIDEST_MARGIN {
        ". This fight is too long to forecast well, so take the figures as a rough guide"
    } else {
        ""
    };
    format!("{}{multiplied}{warning}", fight.terms.rules.name())
}
