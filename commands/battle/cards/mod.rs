//! The cards that every kind of battle shares: challenges, waiting, and the buttons for the next round.

pub mod field;

use itertools::Itertools;

use super::{mass, table};
use crate::deadline;
use crate::taps::BattleTap;
use crate::words::{self, bold, health, player};
use tercio::app::Failure;
use tercio::bot::reply::{Button, Card, Choice, Menu, Reply, Tone, escape};
use tercio::draw::chart::{Bar, Chart};
use tercio::ids::{PieceId, UserId};
use tercio::rules::field::{Forecast, Ground, Side};
use tercio::text::{counted, listed, percent, thousands};
use tercio::war::{
    Battle, Challenge, Ending, FIGHTERS, Fight, Fought, MassReport, Newcomer, PastFight, Progress,
    Result, Started, Terms, View,
};

pub fn fought(view: View, fought: &Fought) -> Reply {
    match fought {
        Fought::Field(report) => field::report(view, report),
        Fought::Mass(report) => mass::cards::report(view, report),
    }
}

pub fn status(view: View, battle: &Battle) -> Result<Reply> {
    match battle.fight {
        Fight::Mass(_) => Ok(mass::cards::status(
            view,
            &MassReport::of(battle)?,
            &waiting_for(view, battle, true),
        )),
        Fight::Field(_) => {
            let waiting = waiting_for(view, battle, true);
            let status = field::status(view, &view.field_report(battle)?, waiting);
            Ok(table::with_claim(view, battle, status))
        }
    }
}

pub fn started(view: View, started: &Started) -> Reply {
    match started {
        Started::Opened(opened) => fought(view, opened),
        Started::Challenged {
            challenge: made,
            player,
        } => challenge(view, made).ping(player.as_slice(), "you are challenged."),
    }
}

fn contender(view: View, id: PieceId) -> Option<String> {
    let piece = view.find(id, FIGHTERS).ok()?;
    let strength = match view.army(id) {
        Ok(army) => health(army.health, army.max_health),
        Err(_) => counted(view.force(id).ok()?.count, "member", "members"),
    };
    Some(format!(
        "{} · {}\n{strength}",
        bold(piece.name),
        player(piece.player)
    ))
}

/// A chance to the nearest five points.
fn about(chance: f64) -> String {
    match (chance * 20.0).round() as u32 * 5 {
        0 => "under 5%".to_owned(),
        100 => "over 95%".to_owned(),
        points => format!("about {points}%"),
    }
}

pub fn challenge(view: View, challenge: &Challenge) -> Reply {
    let defender = view.find(challenge.sides[1], FIGHTERS);
    let who = if defender.is_ok_and(|piece| piece.player.is_none()) {
        "a GM"
    } else {
        "the defender"
    };
    let card = Card::new(Tone::Battle, escape(&challenge.name))
        .line(format!("A challenge. The battle opens when {who} accepts."));
    let card = match challenge.terms {
        Terms::Field { ground, .. } => card.line(words::ground(
            view.rules(),
            &Ground::named(view.rules(), ground),
        )),
        Terms::Mass(_) => card,
    };
    let sides = challenge.sides.into_iter().zip(["Attacker", "Defender"]);
    let card = sides.fold(
        card.line(mass::cards::terms(view, &challenge.terms)),
        |card, (id, title)| card.field(title, contender(view, id).unwrap_or_default()),
    );
    let odds = view.odds(challenge).map(|odds| {
        let [attacker, defender] = odds.wins.map(about);
        format!("The attacker wins {attacker} of such battles, and the defender {defender}.")
    });
    let card = card.field("Odds", odds.unwrap_or_default());
    let buttons = [
        Button::primary("Accept", BattleTap::Accept(challenge.id)),
        Button::new("Decline", BattleTap::Decline(challenge.id)),
    ];
    Reply::from(card).buttons(buttons)
}

pub fn newcomer(view: View, newcomer: Newcomer, hosts: &[UserId]) -> Result<Reply> {
    let Newcomer {
        battle,
        rounds,
        piece,
        side,
        fingerprint,
    } = newcomer;
    let who = if hosts.is_empty() {
        "A GM"
    } else {
        "A player who is asked, or a GM,"
    };
    let card = Card::new(Tone::Battle, escape(&view.battle(battle)?.name))
        .line(format!("{who} can let it in before the next round."))
        .field(
            format!("Asks to join the {}", ["attack", "defence"][side.index()]),
            contender(view, piece).unwrap_or_default(),
        );
    let accept = Button::primary(
        "Accept",
        BattleTap::Admit(battle, rounds, piece, side, fingerprint),
    );
    Ok(Reply::from(card)
        .buttons([accept])
        .ping(hosts, "somebody asks to join your battle."))
}

pub fn declined(challenge: &Challenge) -> Reply {
    Card::new(Tone::Plain, escape(&challenge.name))
        .line("The challenge is called off.")
        .into()
}

pub fn opponents(view: View, attacker: PieceId) -> Result<Reply> {
    let card = Card::new(
        Tone::Battle,
        format!("Whom does {} attack?", escape(&view.army(attacker)?.name)),
    );
    // The newest first, as a menu holds only some of a large war's armies.
    let enemies = view
        .opponents(attacker)
        .collect_vec()
        .into_iter()
        .rev()
        .collect_vec();
    let can_roll = view.viewer().is_gm || !enemies.iter().any(|enemy| view.fights_unasked(*enemy));
    let hint = match enemies.len() {
        0 => {
            "No other army is free. Fight a rolled one of the same cost, or have a friend raise \
             theirs."
        }
        count if count > Menu::MOST => "These are the newest armies. `/battle start` can name any.",
        _ => {
            "An army's player must accept, or a GM for one without. A rolled enemy fights at once."
        }
    };
    let choices = enemies
        .iter()
        .filter_map(|enemy| view.army(enemy.id).ok())
        .map(|enemy| {
            let played = if enemy.player.is_some() {
                "has a player"
            } else if view.fights_unasked(enemy.into()) {
                "fights at once"
            } else {
                "the GM's"
            };
            Choice::new(&enemy.name, enemy.id).note(format!(
                "Health {}/{} · {played}",
                enemy.health, enemy.max_health
            ))
        });
    let rolled =
        can_roll.then(|| Button::primary("Fight a rolled enemy", BattleTap::RolledEnemy(attacker)));
    Ok(Reply::from(card.line(hint))
        .menu(Menu::new("Attack", BattleTap::Attack(attacker), choices))
        .buttons(rolled)
        .private())
}

fn waiting_for(view: View, battle: &Battle, with_players: bool) -> String {
    if view.waits_for_table(battle) {
        return table::waiting(view, battle);
    }
    let mut awaited = view
        .awaited_in(battle)
        .into_iter()
        .map(|(name, user)| {
            if with_players {
                format!("{} ({})", bold(name), player(user))
            } else {
                bold(name)
            }
        })
        .collect_vec();
    // This stands above a field battle's card, which must stay short.
    if battle.fight.mass().is_none() && awaited.len() > 3 {
        let others = awaited.drain(2..).count();
        awaited.push(format!("{others} more"));
    }
    let round = battle.fight.rounds() + 1;
    if awaited.is_empty() && battle.fight.mass().is_some_and(|fight| fight.mid_round) {
        format!("Round {round} is under way.")
    } else if awaited.is_empty() {
        format!("Round {round} is next.")
    } else {
        let due =
            deadline::cards::due(view, Some(battle.id)).map(|due| format!(" Deadline: {due}."));
        format!(
            "Round {round} waits for {}.{}",
            listed(awaited),
            due.unwrap_or_default()
        )
    }
}

/// `news` says what the caller has just done, besides getting ready.
pub fn progress(view: View, progress: &Progress, news: &str) -> Result<Reply> {
    let (battle, nudge) = match progress {
        Progress::Fought(report) => return Ok(fought(view, report)),
        Progress::Waiting { battle, nudge } => (view.battle(*battle)?, nudge),
    };
    let Fight::Mass(fight) = &battle.fight else {
        return Ok(field::waiting::ready(view, battle, nudge, news));
    };
    let ready = view
        .members(battle)
        .filter(|piece| battle.ready.contains(&piece.id))
        .map(|piece| bold(piece.name));
    let card = Card::new(Tone::Battle, escape(&battle.name))
        .line(news)
        .line(match listed(ready).as_str() {
            "" => String::new(),
            ready => format!("Ready: {ready}."),
        })
        .line(waiting_for(view, battle, true));
    let reply = mass::cards::with_buttons(card.into(), battle.id, fight);
    Ok(reply.ping(nudge, "your move."))
}

pub fn ending(view: View, ending: &Ending) -> Result<Reply> {
    let (battle, side) = match ending {
        Ending::Ended(report) => return Ok(fought(view, report)),
        Ending::Offered { battle, side } => (view.battle(*battle)?, *side),
    };
    let of = |wanted: Side| {
        view.standing(battle)
            .filter(move |(_, side)| *side == wanted)
            .map(|(piece, _)| piece)
    };
    let (who, asked) = match battle.fight {
        Fight::Mass(_) => ("Everybody else in it", view.against_draw(battle)),
        Fight::Field(_) => {
            let enemies = of(side.enemy()).filter_map(|piece| piece.player);
            ("The other side", enemies.unique().collect_vec())
        }
    };
    let has_rounds = !view.waits_for_table(battle);
    let until = words::when(has_rounds, " before the next round");
    let offer = format!(
        "An offer from {}: end the battle as a draw. {who} or a GM can agree{until}.",
        listed(of(side).map(|piece| bold(piece.name)))
    );
    let reply = Reply::from(Card::new(Tone::Battle, escape(&battle.name)).line(offer));
    let (id, rounds) = (battle.id, battle.fight.rounds());
    let agree = Button::new("Agree to a draw", BattleTap::End(id, rounds));
    let fight_on = has_rounds.then(|| Button::new("Next round", BattleTap::Round(id, rounds)));
    Ok(reply
        .buttons([agree].into_iter().chain(fight_on))
        .ping(&asked, "a draw is offered."))
}

pub fn past(fight: &PastFight) -> Reply {
    let result = match fight.winners.as_slice() {
        [] => "a draw".to_owned(),
        winners => format!(
            "victory for {}",
            listed(winners.iter().map(|name| bold(name)))
        ),
    };
    let line = format!(
        "The battle is over: {result}, after {}. `/log` has every die.",
        counted(fight.rounds, "round", "rounds")
    );
    Card::new(Tone::Plain, escape(&fight.name))
        .line(line)
        .into()
}

fn mean(value: f64) -> String {
    if value < 1000.0 {
        format!("{value:.1}")
    } else {
        thousands(value.round() as i64)
    }
}

/// `names` are the attacker's and the defender's, and `unit` is what they lose.
pub fn forecast(
    names: &[String; 2],
    forecast: &Forecast,
    unit: &str,
    basis: &str,
    notes: &str,
) -> Result<Reply, Failure> {
    const CHART: &str = "forecast.png";
    let chances = [forecast.wins[0], forecast.draws, forecast.wins[1]];
    let labels = [names[0].clone(), "Draw".to_owned(), names[1].clone()];
    let best = chances.into_iter().fold(0.0, f64::max);
    let bar = |(label, length): (String, f64)| Bar {
        label: tercio::text::clip(&label, 18),
        length,
        figure: percent(length),
        highlighted: length == best,
    };
    let chart = Chart {
        title: "Who wins".to_owned(),
        note: String::new(),
        bars: labels.into_iter().zip(chances).map(bar).collect(),
    };
    let losses = names
        .iter()
        .zip(forecast.losses)
        .map(|(name, lost)| format!("{} {unit} for {}", mean(lost), bold(name)));
    let sample = counted(forecast.battles, "battle", "battles");
    let margin = match forecast.margin() * 100.0 {
        ..=0.5 => "half a point".to_owned(),
        points => counted(points.ceil() as u32, "point", "points"),
    };
    let card = Card::new(
        Tone::Battle,
        format!("Forecast: {} vs {}", escape(&names[0]), escape(&names[1])),
    )
    .line(format!("The chances of {}.", bold(&names[0])))
    .line(notes)
    .stat("Win", percent(chances[0]))
    .stat("Draw", percent(chances[1]))
    .stat("Lose", percent(chances[2]))
    .field("Rounds", format!("{} on average", mean(forecast.rounds)))
    .field("Losses", losses.into_iter().join("\n"))
    .footer(format!(
        "{basis}. From {sample}, so within {margin}. Nothing was changed."
    ))
    .image(CHART);
    let png = chart.png().map_err(anyhow::Error::from)?;
    Ok(Reply::from(card).picture(CHART, png, chart.alt_text()))
}
