//! `/battle`, and the buttons under a battle's cards.

mod buttons;
pub mod cards;
pub mod forecast;
pub mod mass;
pub mod table;

use serenity::all::User;

use self::mass::RulesChoice;
use super::options::{choices, person};
use super::words::bold;
use super::{complete, deadline};
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Card, Reply, Tone, escape};
use tercio::ids::BattleId;
use tercio::rules::book::Stat;
use tercio::rules::field::{GroundKind, Modifier, Side};
use tercio::text::{clip, listed, pick};
use tercio::war::{
    Fought, Joined, NewCharacter, PieceKind, Result, Setup, Step, Terms, View, Which, refuse,
};

/// Fight battles
#[poise::command(
    slash_command,
    subcommands(
        "start",
        "mass::quick",
        "round",
        "status",
        "forecast::forecast",
        "deadline::round_deadline",
        "join",
        "modifier",
        "withdraw",
        "end",
        "mass::wade",
        "mass::rejoin",
        "mass::deed",
        "mass::strike",
        "mass::heal",
        "mass::save",
        "mass::target",
        "mass::advantage",
        "mass::condition",
        "mass::multiply"
    )
)]
pub async fn battle(_: Context<'_>) -> Answered {
    Ok(())
}

choices! {
    pub SideChoice for Side {
        Attacker = "attacker",
        Defender = "defender",
    }
}

fn ground_named(view: View, typed: Option<String>) -> Result<Option<GroundKind>> {
    let Some(typed) = typed else {
        return Ok(None);
    };
    let names: Vec<_> = GroundKind::all(view.rules())
        .map(|kind| kind.to_string())
        .collect();
    let kinds = GroundKind::all(view.rules()).zip(names.iter().map(String::as_str));
    match pick(&typed, kinds)? {
        None => refuse(format!(
            "There is no ground called \"{}\". This war has {}.",
            clip(&typed, 60),
            listed(&names)
        )),
        kind => Ok(kind),
    }
}

/// Open a battle in this channel
#[poise::command(slash_command)]
#[allow(clippy::too_many_arguments)]
async fn start(
    ctx: Context<'_>,
    #[description = "Who attacks; in mass combat, several with commas"]
    #[autocomplete = "complete::own_fighter"]
    attacker: Option<String>,
    #[description = "Who defends"]
    #[autocomplete = "complete::fighter"]
    defender: Option<String>,
    #[description = "By default field for armies, and for forces what their stats ask for"]
    rules: Option<RulesChoice>,
    #[description = "GM: the side that lies in ambush"] ambush: Option<SideChoice>,
    #[description = "The ground that the defender stands on. It decides between equal stances"]
    #[autocomplete = "complete::ground"]
    ground: Option<String>,
    #[description = "A name for the battle"] name: Option<String>,
    #[description = "War Roll: multiply the losses by this"] multiplier: Option<u32>,
    #[description = "Split it into this many War Rolls"]
    #[min = 1]
    #[max = 10]
    split: Option<u32>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let sides = [attacker.as_deref(), defender.as_deref()];
            let (ambusher, ground) = (ambush.map(Side::from), ground_named(step.view(), ground)?);
            let terms = Terms::Field { ambusher, ground };
            if let Some(setup) = mass_setup(step.view(), sides, rules, &terms, multiplier, split)? {
                let started = step.start_fight(sides, setup, name.as_deref())?;
                return Ok(cards::started(step.view(), &started));
            }

            match defender {
                Some(defender) => attack(
                    step,
                    attacker.into(),
                    defender.into(),
                    terms,
                    name.as_deref(),
                ),
                None if terms != Terms::OPEN_FIELD || name.is_some() => {
                    refuse("Name the defender too.")
                }
                None => pick_opponent(step.view(), attacker.into()),
            }
        })
        .await
}

/// How these sides fight as quick mass combat, or `None` for a field battle.
pub fn mass_setup(
    view: View,
    sides: [Option<&str>; 2],
    rules: Option<RulesChoice>,
    field: &Terms,
    multiplier: Option<u32>,
    war_rolls: Option<u32>,
) -> Result<Option<Setup>> {
    let setup = Setup {
        rules: rules.and_then(RulesChoice::mass),
        multiplier,
        war_rolls,
    };
    if view.is_field_battle(sides, rules == Some(RulesChoice::Field), setup)? {
        Ok(None)
    } else if *field != Terms::OPEN_FIELD {
        refuse(
            "An ambush and ground are for field battles. In a War Roll, give them as /battle advantage.",
        )
    } else {
        Ok(Some(setup))
    }
}

fn attack(
    step: &mut Step,
    attacker: Which,
    defender: Which,
    terms: Terms,
    name: Option<&str>,
) -> Result<Reply> {
    let started = step.start_battle(attacker, defender, terms, name)?;
    Ok(cards::started(step.view(), &started))
}

fn pick_opponent(view: View, attacker: Which) -> Result<Reply> {
    cards::opponents(view, view.commanded(attacker, &[PieceKind::Army])?.id)
}

fn accept(step: &mut Step, challenge: BattleId) -> Result<Reply> {
    let opened = step.accept(challenge)?;
    Ok(cards::fought(step.view(), &opened))
}

/// Get ready for the next round. It is fought when both sides are, or at once for a GM
#[poise::command(slash_command)]
async fn round(
    ctx: Context<'_>,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
    #[description = "Fight up to this many rounds, and sum them up"]
    #[min = 1]
    rounds: Option<u32>,
) -> Answered {
    let (call, rounds) = (Call::from(ctx), rounds.unwrap_or(1));
    let fight =
        move |step: &mut Step| match step.view().open_challenge().filter(|_| battle.is_none()) {
            Some(_) if rounds > 1 => {
                refuse("The battle has not opened. Accept the challenge first.")
            }
            Some(challenge) => accept(step, challenge.id),
            None => next_round(step, battle.into(), rounds),
        };
    call.act_weighed(|_| rounds > 1, fight).await
}

pub fn next_round(step: &mut Step, battle: Which<BattleId>, rounds: u32) -> Result<Reply> {
    let progress = step.next_round(battle, rounds)?;
    cards::progress(step.view(), &progress, "")
}

/// How a battle stands, and whom it waits for
#[poise::command(slash_command)]
async fn status(
    ctx: Context<'_>,
    #[description = "Which battle"]
    #[autocomplete = "complete::any_battle"]
    battle: Option<String>,
) -> Answered {
    Call::from(ctx)
        .look(move |view| match view.battle(battle.clone()) {
            Ok(battle) => cards::status(view, battle),
            Err(refusal)
                if battle.is_none()
                    && view
                        .battles()
                        .any(|other| other.channel == view.viewer().channel) =>
            {
                Err(refusal)
            }
            Err(refusal) => {
                let waiting = view
                    .open_challenge()
                    .filter(|_| battle.is_none())
                    .map(|challenge| cards::challenge(view, challenge));
                waiting
                    .or_else(|| view.past_fight(battle.as_deref()).map(cards::past))
                    .ok_or(refusal)
            }
        })
        .await
}

/// Bring an army, a force or a character into a battle, before it starts or as a late arrival
#[poise::command(slash_command)]
#[allow(clippy::too_many_arguments)]
async fn join(
    ctx: Context<'_>,
    #[description = "The side that it joins"] side: SideChoice,
    #[description = "Which army or force"]
    #[autocomplete = "complete::own_fighter"]
    army: Option<String>,
    #[description = "Mass combat: a character's name"] character: Option<String>,
    #[description = "Their stats, such as HP 20, HD 4d8, AC 15, +3, 1d8"] stats: Option<String>,
    #[description = "Their initiative, if rolled at the table"]
    #[min = -100]
    #[max = 100]
    initiative: Option<i32>,
    #[description = "GM: who plays them"] player: Option<User>,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let (side, player) = (Side::from(side), person(player.as_ref())?);
            let joined = match character {
                Some(_) if army.is_some() => {
                    return refuse("Name an army or a character, and not both.");
                }
                Some(name) => Fought::Mass(step.join_as_character(
                    battle,
                    NewCharacter {
                        name,
                        side: Some(side),
                        stats,
                        initiative,
                        player,
                    },
                )?),
                None if stats.is_some() || initiative.is_some() || player.is_some() => {
                    return refuse(
                        "Stats, initiative and a player belong to a character. Name one too.",
                    );
                }
                None => match step.join_battle(battle.into(), army.into(), side)? {
                    Joined::Arrived(arrived) => arrived,
                    Joined::Asked(newcomer, hosts) => {
                        return cards::newcomer(step.view(), newcomer, &hosts);
                    }
                },
            };
            Ok(cards::fought(step.view(), &joined))
        })
        .await
}

choices! {
    StatChoice for Stat without Siege {
        Leadership = "Leadership",
        Morale = "Morale",
        Mobility = "Mobility",
        Skirmish = "Skirmish",
        Shock = "Shock",
    }
}

/// GM: give an army a named modifier for this battle, such as high ground
#[poise::command(slash_command)]
async fn modifier(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete::army"]
    army: String,
    #[description = "What the cards call it"] name: String,
    #[description = "What it changes"] stat: StatChoice,
    #[description = "By how much; 0 removes it"]
    #[min = -100]
    #[max = 100]
    amount: i32,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let (id, modifier) = step.set_modifier(
                army,
                Modifier {
                    name,
                    stat: stat.into(),
                    amount,
                },
            )?;
            let effect = if amount == 0 {
                "no longer counts".to_owned()
            } else {
                format!("{} {amount:+} for this battle", modifier.stat)
            };
            Ok(Card::new(Tone::Battle, escape(&modifier.name))
                .line(format!("{}: {effect}.", bold(&step.view().army(id)?.name)))
                .into())
        })
        .await
}

/// Leave the field in the next round, and lose the battle
#[poise::command(slash_command)]
async fn withdraw(
    ctx: Context<'_>,
    #[description = "Which army or force"]
    #[autocomplete = "complete::own_fighter"]
    army: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(|step| match step.withdraw_from_fight(army.clone())? {
            Some(report) => Ok(mass::cards::report(step.view(), &report)),
            None => leave(step, vec![army.into()]),
        })
        .await
}

fn leave(step: &mut Step, armies: Vec<Which>) -> Result<Reply> {
    if let Some(army) = armies.first()
        && let Some((battle, conceded)) = step.concede(army.clone())?
    {
        return table::reported(step.view(), battle, conceded);
    }
    let (ids, progress) = step.withdraw(armies)?;
    let view = step.view();
    let names = ids
        .iter()
        .filter_map(|id| view.army(*id).ok())
        .map(|army| bold(&army.name));
    let news = format!("{} will withdraw.", listed(names));
    // Under fog this too is an order, and stays sealed.
    if view.is_fogged() {
        return Ok(cards::field::waiting::with_sealed(
            cards::progress(view, &progress, "")?,
            &news,
        ));
    }
    cards::progress(view, &progress, &news)
}

/// End a battle: a GM at once, players when both sides ask
#[poise::command(slash_command)]
async fn end(
    ctx: Context<'_>,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
    #[description = "GM: the side that wins. Without one it is a draw"] winner: Option<SideChoice>,
) -> Answered {
    Call::from(ctx)
        .act(
            move |step| match step.view().open_challenge().filter(|_| battle.is_none()) {
                Some(_) if winner.is_some() => {
                    refuse("The battle has not opened, so it can have no winner.")
                }
                Some(challenge) => Ok(cards::declined(&step.decline(challenge.id)?)),
                None => call_off(step, battle.into(), winner.map(Side::from)),
            },
        )
        .await
}

pub fn call_off(step: &mut Step, battle: Which<BattleId>, winner: Option<Side>) -> Result<Reply> {
    let ending = step.end_battle(battle, winner)?;
    cards::ending(step.view(), &ending)
}
