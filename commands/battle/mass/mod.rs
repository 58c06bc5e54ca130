//! The subcommands of `/battle` for quick mass combat, and the buttons under its cards.

mod buttons;
pub mod cards;

use serenity::all::{CreateAutocompleteResponse as Suggestions, User};

use super::SideChoice;
use crate::complete;
use crate::options::{choices, person};
use tercio::bot::call::{Answered, Call, Context};
use tercio::dice::Formula;
use tercio::rules::field::Side;
use tercio::rules::mass::{Attention, Blow, Checks, Deed, MassFight, RuleSet};
use tercio::text::clip;
use tercio::war::{Hardship, MassReport, NewCharacter, Result, Setup, Step, Which, refuse};

choices! {
    pub RuleSetChoice for RuleSet {
        Swarm = "swarm",
        Hd = "hd",
        WarRoll = "war-roll",
        Creature = "creature",
    }
}

#[derive(Clone, Copy, PartialEq, Eq, poise::ChoiceParameter)]
pub enum RulesChoice {
    #[name = "field"]
    Field,
    #[name = "swarm"]
    Swarm,
    #[name = "hd"]
    Hd,
    #[name = "war-roll"]
    WarRoll,
    #[name = "creature"]
    Creature,
}

impl RulesChoice {
    pub fn mass(self) -> Option<RuleSet> {
        match self {
            Self::Field => None,
            Self::Swarm => Some(RuleSet::Swarm),
            Self::Hd => Some(RuleSet::Hd),
            Self::WarRoll => Some(RuleSet::WarRoll),
            Self::Creature => Some(RuleSet::Creature),
        }
    }
}

choices! {
    DeedChoice for Deed {
        Scout = "scout",
        Wreck = "wreck",
        Sleep = "sleep",
        Leader = "leader",
    }
}

choices! {
    AttentionChoice for Attention {
        Low = "low",
        Some = "some",
        High = "high",
    }
}

/// Takes a step in a fight, and answers with the fight's card.
async fn rule(
    ctx: Context<'_>,
    act: impl FnOnce(&mut Step) -> Result<MassReport> + Send + 'static,
) -> Answered {
    Call::from(ctx)
        .act(|step| act(step).map(|report| cards::report(step.view(), &report)))
        .await
}

/// Suggests names from this channel's fight.
async fn from_fight(
    ctx: Context<'_>,
    typed: &str,
    names: fn(&MassFight) -> Vec<&str>,
) -> Suggestions {
    complete::among(ctx, typed, move |view| {
        view.mass_fight(Which::Only).map(names).unwrap_or_default()
    })
    .await
}

async fn groups(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_fight(ctx, typed, |fight| {
        let standing = fight.groups.iter().filter(|group| group.is_standing());
        standing.map(|group| &*group.name).collect()
    })
    .await
}

async fn waders(ctx: Context<'_>, typed: &str) -> Suggestions {
    complete::among(ctx, typed, |view| {
        let Ok(battle) = view.battle(Which::Only) else {
            return Vec::new();
        };
        let melees = battle
            .fight
            .mass()
            .into_iter()
            .flat_map(|fight| &fight.melees);
        let on_field = view.melees_in(battle.id).into_iter().map(|(_, name)| name);
        melees
            .map(|melee| &*melee.character)
            .chain(on_field)
            .collect()
    })
    .await
}

async fn advantages(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_fight(ctx, typed, |fight| {
        fight.advantages.iter().map(|one| &*one.name).collect()
    })
    .await
}

async fn threats(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_fight(ctx, typed, |fight| {
        let ready = fight.groups.iter().flat_map(|one| one.profile.ready.keys());
        let conditions = fight.conditions.iter().map(|condition| &condition.name);
        conditions.chain(ready).map(String::as_str).collect()
    })
    .await
}

/// Open a mass fight from two descriptions, with no set-up
#[poise::command(slash_command)]
pub async fn quick(
    ctx: Context<'_>,
    #[description = "Such as 100 snakes 5HD"] attacker: String,
    #[description = "Such as 50 soldiers 1HD and 5 knights 3HD"] defender: String,
    #[description = "By default war-roll for hit dice, and swarm for AC, HP and damage"]
    rules: Option<RuleSetChoice>,
    #[description = "War Roll: multiply the losses by this"] multiplier: Option<u32>,
    #[description = "Split it into this many War Rolls"]
    #[min = 1]
    #[max = 10]
    split: Option<u32>,
) -> Answered {
    let setup = Setup {
        rules: rules.map(Into::into),
        multiplier,
        war_rolls: split,
    };
    rule(ctx, move |step| {
        step.quick_fight([&attacker, &defender], setup)
    })
    .await
}

/// A character wades into a War Roll or a field battle, and draws enemies and allies into a melee
#[poise::command(slash_command)]
pub async fn wade(
    ctx: Context<'_>,
    #[description = "Their name"] character: String,
    #[description = "Their Luck score"]
    #[min = 1]
    #[max = 30]
    luck: i32,
    #[description = "Their Charisma score, to rally allies"]
    #[min = 1]
    #[max = 30]
    charisma: Option<i32>,
    #[description = "Their side"] side: Option<SideChoice>,
    #[description = "How much attention they draw; low by default"] attention: Option<
        AttentionChoice,
    >,
    #[description = "Fight the melee at the table, and not as a Swarm War"] table: Option<bool>,
    #[description = "Such as HP 20, AC 15, +3, 1d8"] stats: Option<String>,
    #[description = "GM: who plays them"] player: Option<User>,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
) -> Answered {
    let attention = attention.map_or(Attention::Low, Attention::from);
    let checks = Checks {
        luck,
        charisma,
        attention,
        at_table: table.unwrap_or(false),
    };
    Call::from(ctx)
        .act(move |step| {
            let new = NewCharacter {
                name: character,
                side: side.map(Side::from),
                stats,
                initiative: None,
                player: person(player.as_ref())?,
            };
            let battle = step.view().battle(battle)?;
            let id = battle.id;
            if battle.fight.mass().is_some() {
                let report = step.wade(id, new, checks)?;
                return Ok(cards::report(step.view(), &report));
            }
            let wade = step.wade_into_field(id, new, checks)?;
            Ok(cards::characters::wade(step.view(), &wade))
        })
        .await
}

/// End a character's melee, and send its survivors back to the battle
#[poise::command(slash_command)]
pub async fn rejoin(
    ctx: Context<'_>,
    #[description = "Who waded in"]
    #[autocomplete = "waders"]
    character: Option<String>,
    #[description = "Allies who survived; all by default"] allies: Option<u32>,
    #[description = "Enemies who survived; all by default"] enemies: Option<u32>,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let battle = step.view().battle(battle)?;
            let (id, character) = (battle.id, character.as_deref());
            if battle.fight.mass().is_some() {
                let report = step.rejoin(id, character, [allies, enemies])?;
                return Ok(cards::report(step.view(), &report));
            }
            let wader = step.wader_named(id, character)?;
            let wade = step.leave_melee(id, wader, [allies, enemies])?;
            Ok(cards::characters::wade(step.view(), &wade))
        })
        .await
}

/// GM: the characters scout, wreck machines, ruin sleep or remove the leader
#[poise::command(slash_command)]
pub async fn deed(
    ctx: Context<'_>,
    #[description = "What they did"] deed: DeedChoice,
    #[description = "The side that they did it for"] side: Option<SideChoice>,
    #[description = "War Roll: the advantage that is wrecked"]
    #[autocomplete = "advantages"]
    machine: Option<String>,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
    #[description = "The army that they did it against. Outside a battle, it waits for that army's next"]
    #[autocomplete = "complete::army"]
    army: Option<String>,
) -> Answered {
    let (deed, side) = (deed.into(), side.map(Side::from));
    Call::from(ctx)
        .act(move |step| {
            let done = match army {
                Some(_) if side.is_some() || machine.is_some() || battle.is_some() => {
                    return refuse("The army says whom the deed is against. Leave out side, machine and battle.");
                }
                Some(army) => step.deed_against(army, deed)?,
                None if battle.is_none() && step.view().battles().next().is_none() => {
                    step.actor().require_gm("rule that a deed is done")?;
                    return refuse("There is no battle. Name the army that the deed is against, and it waits for that army's next.");
                }
                None => step.deed(battle, deed, side, machine.as_deref())?,
            };
            cards::characters::deed(step.view(), deed, &done)
        })
        .await
}

/// Deal a character's damage to a group in a mass fight
#[poise::command(slash_command)]
pub async fn strike(
    ctx: Context<'_>,
    #[description = "A number, or dice such as 3d6"] damage: String,
    #[description = "Which group"]
    #[autocomplete = "groups"]
    target: Option<String>,
    #[description = "Area damage: how many members it catches"]
    #[min = 1]
    area: Option<u32>,
    #[description = "They save for half against this difficulty"]
    #[min = 1]
    #[max = 100]
    save: Option<i32>,
    #[description = "They save for half against this threat, such as fire"]
    #[autocomplete = "threats"]
    threat: Option<String>,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
) -> Answered {
    rule(ctx, move |step| {
        let damage = formula(&damage, "damage")?;
        let blow = Blow {
            damage,
            area,
            save,
            threat,
        };
        step.strike(battle, target.as_deref(), blow)
    })
    .await
}

fn formula(typed: &str, what: &str) -> Result<Formula> {
    typed.parse().or_else(|_| {
        refuse(format!(
            "I cannot read \"{}\" as {what}. Give a number, or dice such as 3d6+1.",
            clip(typed, 60)
        ))
    })
}

async fn anybody(ctx: Context<'_>, typed: &str) -> Suggestions {
    from_fight(ctx, typed, |fight| {
        fight.groups.iter().map(|group| &*group.name).collect()
    })
    .await
}

/// Heal a character or a group in a fight, or revive one who is down
#[poise::command(slash_command)]
pub async fn heal(
    ctx: Context<'_>,
    #[description = "Whom"]
    #[autocomplete = "anybody"]
    target: String,
    #[description = "A number, or dice such as 2d4+2"] amount: String,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
) -> Answered {
    rule(ctx, move |step| {
        let (id, key) = step.view().group_named(battle, &target)?;
        step.heal(id, key, &formula(&amount, "healing")?)
    })
    .await
}

/// Roll a group's save in a mass fight
#[poise::command(slash_command)]
pub async fn save(
    ctx: Context<'_>,
    #[description = "Which group"]
    #[autocomplete = "groups"]
    group: String,
    #[description = "Such as fear"]
    #[autocomplete = "threats"]
    threat: Option<String>,
    #[description = "What d20 + bonus must reach"]
    #[min = 1]
    #[max = 100]
    difficulty: Option<i32>,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
) -> Answered {
    rule(ctx, move |step| {
        step.roll_save(battle, &group, threat.as_deref(), difficulty)
    })
    .await
}

/// Choose whom a group attacks in a mass fight
#[poise::command(slash_command)]
pub async fn target(
    ctx: Context<'_>,
    #[description = "The enemy"]
    #[autocomplete = "groups"]
    target: String,
    #[description = "Who attacks it"]
    #[autocomplete = "groups"]
    group: Option<String>,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
) -> Answered {
    rule(ctx, move |step| step.aim(battle, group.as_deref(), &target)).await
}

/// GM: give a side one more die in a War Roll, or take one away
#[poise::command(slash_command)]
pub async fn advantage(
    ctx: Context<'_>,
    #[description = "Whose"] side: SideChoice,
    #[description = "Such as High ground or Catapult"]
    #[autocomplete = "advantages"]
    name: String,
    #[description = "Take it away"] remove: Option<bool>,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
) -> Answered {
    rule(ctx, move |step| {
        step.set_advantage(battle, side.into(), &name, remove != Some(true))
    })
    .await
}

/// A condition on one target, such as prone, or hunger that deals damage to a side
#[poise::command(slash_command)]
pub async fn condition(
    ctx: Context<'_>,
    #[description = "Such as Prone or Hunger"]
    #[autocomplete = "threats"]
    name: String,
    #[description = "The character or group that has it"]
    #[autocomplete = "anybody"]
    target: Option<String>,
    #[description = "How many rounds it lasts"]
    #[min = 1]
    #[max = 1000]
    rounds: Option<u32>,
    #[description = "GM: the side that takes its damage every round"] side: Option<SideChoice>,
    #[description = "1d4 by default"] damage: Option<String>,
    #[description = "Everyone saves against this difficulty"]
    #[min = 1]
    #[max = 100]
    save: Option<i32>,
    #[description = "Deal this many days of it now, and no more"]
    #[min = 1]
    #[max = 30]
    days: Option<u32>,
    #[description = "Lift it"] remove: Option<bool>,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
) -> Answered {
    let lift = remove == Some(true);
    let deals_damage = damage.is_some() || save.is_some() || days.is_some();
    rule(ctx, move |step| match (side, target) {
        (Some(side), None) => {
            let hardship = Hardship {
                side: side.into(),
                name,
                damage,
                difficulty: save,
                days,
                rounds,
                lift,
            };
            step.set_condition(battle, hardship)
        }
        (None, Some(_)) if deals_damage || (lift && rounds.is_some()) => refuse(
            "A target's condition takes rounds or remove. Damage, save and days are for a side.",
        ),
        (None, Some(target)) => {
            let (id, key) = step.view().group_named(battle, &target)?;
            step.mark(id, key, &name, rounds, lift)
        }
        _ => refuse("Name either a target or a side."),
    })
    .await
}

/// GM: multiply a War Roll's losses from now on
#[poise::command(slash_command)]
pub async fn multiply(
    ctx: Context<'_>,
    #[description = "Such as 10"] by: u32,
    #[description = "Which battle"]
    #[autocomplete = "complete::battle"]
    battle: Option<String>,
) -> Answered {
    rule(ctx, move |step| step.multiply(battle, by)).await
}
