//! `/army`, and the builder on an army's card.

mod buttons;
pub mod cards;
mod market;

use serenity::all::User;

use super::options::person;
use super::taps::ArmyTap;
use super::words::{self, bold, when};
use super::{complete, turn};
use tercio::bot::call::{Answered, Call, Context};
use tercio::bot::reply::{Button, Card, Reply, Tone, escape};
use tercio::rules::army::Recipe;
use tercio::rules::book::Stat;
use tercio::rules::campaign::Verb;
use tercio::war::{ArmyEdit, Identity, NewArmy, PieceKind, Result, Step, TypedOrder, Which};

/// Raise and keep armies
#[poise::command(
    slash_command,
    subcommands(
        "create",
        "show",
        "list",
        "recruit",
        "dismiss",
        "assets",
        "rest",
        "give",
        "split",
        "merge",
        "market::send",
        "edit",
        "disband"
    )
)]
pub async fn army(_: Context<'_>) -> Answered {
    Ok(())
}

/// Raise an army. Whatever you leave out is rolled
#[poise::command(slash_command)]
async fn create(
    ctx: Context<'_>,
    #[description = "The army's name"] name: Option<String>,
    #[description = "Such as: 2 light infantry, 3 tercios, line officers"]
    #[autocomplete = "complete::troops"]
    troops: Option<String>,
    #[description = "Gold to spend, in place of 3d6 x 1,000"]
    #[max = 10_000_000]
    funds: Option<u32>,
    #[description = "The commander's name"] commander: Option<String>,
    #[description = "The commander's Int modifier"]
    #[min = -10]
    #[max = 10]
    int: Option<i32>,
    #[description = "The commander's Wis modifier"]
    #[min = -10]
    #[max = 10]
    wis: Option<i32>,
    #[description = "The commander's Cha modifier"]
    #[min = -10]
    #[max = 10]
    cha: Option<i32>,
    #[description = "Renown, in place of 1d4 + Cha"]
    #[max = 1000]
    renown: Option<u32>,
    #[description = "The commander's speciality"]
    #[autocomplete = "complete::speciality"]
    speciality: Option<String>,
    #[description = "Assets, up to the commander's Renown"]
    #[autocomplete = "complete::assets"]
    assets: Option<String>,
    #[description = "Whom the army fights for"]
    #[autocomplete = "complete::faction"]
    faction: Option<String>,
    #[description = "Its religion, which matters to the Zealous"]
    #[autocomplete = "complete::religion"]
    religion: Option<String>,
    #[description = "GM: who plays it. Without one, a GM's army has no player"] player: Option<
        User,
    >,
) -> Answered {
    let identity = Identity {
        name,
        commander,
        description: None,
        faction,
        religion,
    };
    let recipe = Recipe {
        int,
        wis,
        cha,
        renown,
        funds,
        ..Recipe::default()
    };
    Call::from(ctx)
        .act(move |step| {
            let new = NewArmy {
                identity,
                player: person(player.as_ref())?,
                troops,
                speciality,
                assets,
                recipe,
            };
            raise(step, new)
        })
        .await
}

fn raise(step: &mut Step, new: NewArmy) -> Result<Reply> {
    let raised = step.create_army(&new)?;
    Ok(cards::raised(step.view(), &raised))
}

/// An army's sheet, with menus to build it
#[poise::command(slash_command)]
async fn show(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete::army"]
    army: Option<String>,
) -> Answered {
    Call::from(ctx)
        .look(move |view| Ok(cards::named(view, army)?.open_in_own_room(view.is_in_own_room())))
        .await
}

/// All the armies of this war
#[poise::command(slash_command)]
async fn list(ctx: Context<'_>) -> Answered {
    Call::from(ctx)
        .look(|view| Ok(cards::list(view, 0).open_in_own_room(view.is_in_own_room())))
        .await
}

/// Buy soldiers, specialists or Supplies from the treasury
#[poise::command(slash_command)]
async fn recruit(
    ctx: Context<'_>,
    #[description = "Such as: 2 light infantry, 3 tercios, line officers. Or: 10 supplies"]
    #[autocomplete = "complete::troops"]
    troops: String,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| enlist(step, army.into(), &troops))
        .await
}

fn enlist(step: &mut Step, army: Which, troops: &str) -> Result<Reply> {
    if let Some(count) = market::supplies_asked(step.view(), troops) {
        return market::buy(step, army, count);
    }
    let (id, enlisted) = step.recruit(army, troops)?;
    cards::recruited(step.view(), id, &enlisted)
}

/// Send troops home. Before the first battle, this refunds them
#[poise::command(slash_command)]
async fn dismiss(
    ctx: Context<'_>,
    #[description = "Such as: 1 heavy cavalry"]
    #[autocomplete = "complete::troops"]
    troops: String,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| send_home(step, army.into(), &troops))
        .await
}

fn send_home(step: &mut Step, army: Which, troops: &str) -> Result<Reply> {
    let (id, troops, refund) = step.dismiss(army, troops)?;
    cards::dismissed(step.view(), id, &troops, refund)
}

/// Choose an army's assets, up to its commander's Renown
#[poise::command(slash_command)]
async fn assets(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
    #[description = "All that it should have, or none. Leave out for a menu"]
    #[autocomplete = "complete::assets"]
    assets: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| match assets {
            Some(list) => choose(step, army.into(), &list),
            None => cards::show(
                step.view(),
                step.view().commanded_army(army)?.id,
                "Choose from the Assets menu, which lists what its Renown allows.",
            ),
        })
        .await
}

fn choose(step: &mut Step, army: Which, list: &str) -> Result<Reply> {
    let id = step.choose_assets(army, list)?;
    cards::assets_chosen(step.view(), id)
}

/// GM: give an army a week's rest, or a full recovery
#[poise::command(slash_command)]
async fn rest(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
    #[description = "Restore all Health and Morale"] full: Option<bool>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let (id, rested) = step.rest(army, full == Some(true))?;
            cards::rested(step.view(), id, &rested)
        })
        .await
}

/// Hand an army, or a part of it, to another player
#[poise::command(slash_command)]
async fn give(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
    #[description = "Who takes command. Leave out to hand it to the GM's side"] player: Option<
        User,
    >,
    #[description = "Only these troops, as a detachment"]
    #[autocomplete = "complete::troops"]
    troops: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            let player = person(player.as_ref())?;
            let id = step.give(army, player, troops.as_deref())?;
            let name = escape(&step.view().army(id)?.name);
            let news = player.map_or_else(
                || "It now has no player.".to_owned(),
                |_| format!("{} takes command.", words::player(player)),
            );
            let card = Card::new(Tone::Army, format!("{name} changes hands")).line(news);
            let reply = Reply::from(card).private_if(step.view().is_fogged());
            Ok(reply.buttons([Button::new("Show army", ArmyTap::Sheet(id))]))
        })
        .await
}

/// Detach some troops as an army of their own
#[poise::command(slash_command)]
async fn split(
    ctx: Context<'_>,
    #[description = "The troops that leave, such as: 2 dragoons"]
    #[autocomplete = "complete::troops"]
    troops: String,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
    #[description = "The detachment's name"] name: Option<String>,
    #[description = "Who commands the detachment"] player: Option<User>,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            if step.view().acts_by_orders() && player.is_none() {
                let order = TypedOrder {
                    name,
                    ..TypedOrder::new(Verb::Split, Some(troops))
                };
                return turn::seal(step, army.into(), &order);
            }
            let (whole, part) = step.split(army, &troops, name.as_deref())?;
            let whole = step.view().army(whole)?;
            let news = format!(
                "Detached from {}, which keeps {} Health.",
                bold(&whole.name),
                whole.health
            );

            if let Some(player) = person(player.as_ref())? {
                step.give(part, Some(player), None)?;
            }
            cards::changed(step.view(), part, "is detached", &news)
        })
        .await
}

/// Join two armies into one, under the senior commander
#[poise::command(slash_command)]
async fn merge(
    ctx: Context<'_>,
    #[description = "One army"]
    #[autocomplete = "complete::own_army"]
    army: String,
    #[description = "The other"]
    #[autocomplete = "complete::own_army"]
    with: String,
) -> Answered {
    Call::from(ctx)
        .act(move |step| {
            if step.view().acts_by_orders() {
                return turn::seal(step, army.into(), &TypedOrder::new(Verb::Merge, Some(with)));
            }
            let (id, junior) = step.merge(army, with)?;
            let (name, commander) = (bold(&junior.name), escape(&junior.commander.name));
            let news = format!("Took in {name}, whose commander {commander} steps down.");
            cards::changed(step.view(), id, "merges", &news)
        })
        .await
}

/// Rename or describe an army. A GM can set any value
#[poise::command(slash_command)]
async fn edit(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
    #[description = "A new name"] name: Option<String>,
    #[description = "The commander's name"] commander: Option<String>,
    #[description = "A line about the commander"] description: Option<String>,
    #[description = "Its faction, or none"]
    #[autocomplete = "complete::faction"]
    faction: Option<String>,
    #[description = "Its religion, or none"]
    #[autocomplete = "complete::religion"]
    religion: Option<String>,
    #[description = "GM: Health now"]
    #[max = 100_000]
    health: Option<u32>,
    #[description = "GM: maximum Health"]
    #[min = 1]
    #[max = 100_000]
    max_health: Option<u32>,
    #[description = "GM: Morale now"]
    #[max = 1000]
    morale: Option<u32>,
    #[description = "GM: Leadership"]
    #[max = 1000]
    leadership: Option<u32>,
    #[description = "GM: Mobility"]
    #[max = 1000]
    mobility: Option<u32>,
    #[description = "GM: Skirmish"]
    #[max = 10_000]
    skirmish: Option<u32>,
    #[description = "GM: Shock"]
    #[max = 10_000]
    shock: Option<u32>,
    #[description = "GM: Siege"]
    #[max = 10_000]
    siege: Option<u32>,
    #[description = "GM: Supplies"]
    #[max = 100_000]
    supplies: Option<u32>,
    #[description = "GM: gold in the treasury"]
    #[max = 10_000_000]
    treasury: Option<u32>,
    #[description = "GM: gold received each month"]
    #[max = 10_000_000]
    stipend: Option<u32>,
    #[description = "GM: Renown"]
    #[max = 1000]
    renown: Option<u32>,
    #[description = "GM: Int modifier"]
    #[min = -10]
    #[max = 10]
    int: Option<i32>,
    #[description = "GM: Wis modifier"]
    #[min = -10]
    #[max = 10]
    wis: Option<i32>,
    #[description = "GM: Cha modifier"]
    #[min = -10]
    #[max = 10]
    cha: Option<i32>,
    #[description = "GM: the speciality, or none"]
    #[autocomplete = "complete::speciality"]
    speciality: Option<String>,
    #[description = "GM: raid a minor settlement, besiege Breda, your own words, or none"]
    objective: Option<String>,
    #[description = "GM: a number for each unit, or one for all"] disorder: Option<String>,
) -> Answered {
    let stats = [
        leadership.map(|value| (Stat::Leadership, value)),
        morale.map(|value| (Stat::Morale, value)),
        mobility.map(|value| (Stat::Mobility, value)),
        skirmish.map(|value| (Stat::Skirmish, value)),
        shock.map(|value| (Stat::Shock, value)),
        siege.map(|value| (Stat::Siege, value)),
    ];
    let identity = Identity {
        name,
        commander,
        description,
        faction,
        religion,
    };
    let edit = ArmyEdit {
        identity,
        int,
        wis,
        cha,
        renown,
        speciality,
        objective,
        stats: stats.into_iter().flatten().collect(),
        health,
        max_health,
        supplies,
        treasury,
        stipend,
        disorder,
    };
    Call::from(ctx)
        .act(move |step| change(step, army.into(), &edit))
        .await
}

fn change(step: &mut Step, army: Which, edit: &ArmyEdit) -> Result<Reply> {
    let before = step.edit_army(army, edit)?;
    cards::edited(step.view(), &before)
}

/// Remove an army from the war. It asks first
#[poise::command(slash_command)]
async fn disband(
    ctx: Context<'_>,
    #[description = "Which army"]
    #[autocomplete = "complete::own_army"]
    army: Option<String>,
) -> Answered {
    Call::from(ctx)
        .act(|step| ask_to_disband(step, army.into(), PieceKind::Army))
        .await
}

pub fn ask_to_disband(step: &mut Step, which: Which, kind: PieceKind) -> Result<Reply> {
    let piece = step.view().commanded(which, &[kind])?;
    step.check_disbanding(piece.id)?;
    let is_final = kind == PieceKind::Army && step.view().acts_by_orders();
    let question = Card::new(Tone::Battle, format!("Disband {}?", escape(piece.name)))
        .line("It leaves the war with all that it has.")
        .line(when(is_final, "You cannot raise another in its place."));
    let tap = ArmyTap::Disband(piece.id);
    Ok(Reply::confirm(question, "Disband", tap))
}
