//! Cards for command dice: the roll, the orders, the panel for tapping them in, and standing plans.

use itertools::Itertools;

use crate::brigade;
use crate::taps::{BattleTap, BrigadeTap, Deal, OrdersTap};
use crate::words::{battalion, bold, d6_faces};
use tercio::bot::reply::{Button, Card, Choice, ControlId, Menu, Reply, Tone, escape};
use tercio::ids::PieceId;
use tercio::rules::book::{Effect, Stance};
use tercio::rules::field::{Plan, Reaper};
use tercio::rules::orders::{Allotment, Formation, Order, Orders, Share, dice_in};
use tercio::text::{capitalised, counted, listed};
use tercio::war::{Commanded, Given, PieceKind, Result, Roster, View};

fn dice(count: u32) -> String {
    counted(count, "die", "dice")
}

pub fn successes(orders: &Orders) -> String {
    let (roll, own) = (
        &orders.roll,
        counted(orders.successes, "success", "successes"),
    );
    let shared = if orders.successes == roll.hits {
        String::new()
    } else {
        format!(", its share of {}", roll.hits)
    };
    let faces = if roll.faces.is_empty() && roll.count > 0 {
        "Rolled with real dice".to_owned()
    } else {
        d6_faces(&roll.faces, roll.target)
    };
    format!(
        "{own}{shared} on {} at {}+\n{faces}",
        dice(roll.count),
        roll.target
    )
}

/// `Heavy Infantry 2: attack, form`, and under it the re-rolls.
pub fn share_line(unit: &str, share: &Share, target: u32) -> String {
    let unnamed = share.count.saturating_sub(share.given.wishes.len() as u32);
    let unnamed = (unnamed > 0).then(|| counted(unnamed, "order", "orders"));
    let orders = share
        .orders()
        .map(|order| order.to_string())
        .chain(unnamed)
        .join(", ");
    let orders = if orders.is_empty() {
        "no order"
    } else {
        &orders
    };
    let mut line = [&escape(unit), ": **", orders, "**"].concat();
    if !share.rerolls.is_empty() {
        let face = |face: &u8| {
            if u32::from(*face) < target {
                format!("{face} (lost)")
            } else {
                format!("{face} (kept)")
            }
        };
        line += &format!(
            "\n-# {}; re-rolled for disorder: {}",
            dice(share.given.dice),
            share.rerolls.iter().map(face).join(", ")
        );
    } else if share.given.dice > share.count {
        line += &format!("\n-# {}; three orders at most", dice(share.given.dice));
    }
    line
}

/// What hinders a battalion.
fn hindrance(roster: &Roster, unit: usize) -> String {
    match (roster.reserve.contains(&unit), roster.disorder[unit]) {
        (false, 0) => String::new(),
        (false, points) => format!(" (disorder {points})"),
        (true, 0) => " (reserve)".to_owned(),
        (true, points) => format!(" (reserve, disorder {points})"),
    }
}

/// An army's dice and orders are sealed in a battle, and under fog. A brigade's never are.
fn sealed(view: View, roster: &Roster, reply: Reply) -> Reply {
    let is_fogged = view.is_fogged() && roster.kind == PieceKind::Army;
    reply.private_if(is_fogged || roster.battle.is_some())
}

pub fn stance_buttons<Tap: Into<ControlId>>(tap: impl Fn(Deal) -> Tap) -> [Button; 3] {
    Stance::ALL.map(|stance| Button::primary(stance.to_string(), tap(Deal::Stance(stance))))
}

/// The stance that an army's orders make, and what that means.
fn stance_line(roster: &Roster, stance: Option<Stance>) -> String {
    match stance {
        _ if roster.kind != PieceKind::Army => String::new(),
        Some(stance) => format!(
            "Stance: **{stance}**, which beats {} and loses to {}.",
            stance.beats(),
            stance.beats().beats()
        ),
        None => {
            "Stance: **none**, which any stance beats. Attack, form or fire makes one.".to_owned()
        }
    }
}

pub(super) fn with_deal_buttons(reply: Reply, roster: &Roster) -> Reply {
    let tap = |deal| OrdersTap::Deal(roster.id, roster.rounds, deal);
    let by_hand = Button::new("By hand", OrdersTap::Panel(roster.id, roster.rounds));
    if roster.kind == PieceKind::Army {
        let advised = Button::new("Advised", tap(Deal::Advised));
        reply
            .buttons(stance_buttons(tap))
            .buttons([advised, by_hand])
    } else {
        let advised = Button::primary("Advised", tap(Deal::Advised));
        reply.buttons([advised, Button::new("Even", tap(Deal::Even)), by_hand])
    }
}

fn roll_card(roster: &Roster, title: &str) -> Card {
    let drill = roster.kind == PieceKind::Army && roster.battle.is_none();
    Card::new(Tone::Army, format!("{}: {title}", escape(&roster.name)))
        .line(if drill {
            "A drill: the army is in no battle, so these orders change nothing."
        } else {
            ""
        })
        .field("Successes", roster.orders.iter().map(successes).join(""))
}

pub fn rolled(view: View, roster: &Roster) -> Reply {
    let units = roster
        .units
        .iter()
        .enumerate()
        .map(|(unit, name)| battalion(unit + 1, name) + &hindrance(roster, unit));
    let card = roll_card(roster, "command dice")
        .field("Battalions", units.into_iter().join("\n"))
        .line("-# Tap below, or type `/orders assign` with dice for each battalion in order.");
    sealed(view, roster, with_deal_buttons(card.into(), roster))
}

pub fn given_card(given: &Given) -> Card {
    let roster = &given.roster;
    let orders = roster.orders.clone().unwrap_or_default();
    let stance = stance_line(roster, orders.stance());
    let shares = orders.shares.unwrap_or_default();
    let lines = shares
        .iter()
        .map(|share| share_line(&roster.units[share.given.unit], share, roster.target));
    let unspent = orders.successes - shares.iter().map(|share| share.given.dice).sum::<u32>();
    let note = match (given.short, unspent) {
        (0, 0) => String::new(),
        (0, unspent) => format!(
            "{} unspent.",
            counted(unspent, "success stays", "successes stay")
        ),
        (short, _) => format!(
            "The successes ran out {} short of what was asked.",
            dice(short)
        ),
    };
    roll_card(roster, "orders")
        .line(stance)
        .field("Orders", lines.into_iter().join("\n"))
        .footer(note)
}

pub fn given(view: View, given: &Given) -> Reply {
    let (roster, card) = (&given.roster, given_card(given));
    let reply = match (roster.battle, view.brigade(roster.id)) {
        (Some(battle), _) => Reply::from(card).buttons([Button::primary(
            "Next round",
            BattleTap::Round(battle, roster.rounds),
        )]),
        (None, Ok(own)) => Reply::from(card.line(brigade::cards::turn(view, own))).buttons([
            Button::new("Roll next round", OrdersTap::Roll(own.id, own.next_roll())),
            Button::new("Disorder, real dice", BrigadeTap::Show(own.id)),
        ]),
        (None, Err(_)) => {
            Reply::from(card).buttons([Button::primary("Fight", BattleTap::Opponents(roster.id))])
        }
    };
    sealed(view, roster, reply)
}

pub(super) fn allotment_line(roster: &Roster, given: &Allotment) -> String {
    let wishes = given.orders().join(", ");
    let colon = if wishes.is_empty() { "" } else { ": " };
    format!(
        "{}{}, {}{colon}{wishes}",
        bold(&roster.units[given.unit]),
        hindrance(roster, given.unit),
        dice(given.dice)
    )
}

/// Pick a unit, then tap its orders. Each tap gives it one die.
pub fn panel(Commanded { roster, draft }: &Commanded, unit: usize) -> Reply {
    let (id, rounds, unit) = (roster.id, roster.rounds, unit.min(roster.units.len() - 1));
    let spent = dice_in(draft);
    let left = roster
        .open_roll()
        .map_or(0, |orders| orders.successes.saturating_sub(spent));
    let prompt = match left {
        0 => "Every die is given.".to_owned(),
        left => format!(
            "{} left. Tap orders for {}{}.",
            dice(left),
            bold(&roster.units[unit]),
            hindrance(roster, unit)
        ),
    };
    let stance = (!draft.is_empty()).then(|| stance_line(roster, Stance::of(draft)));
    let card = roll_card(roster, "orders by hand").line(prompt);
    let card = card.line(stance.unwrap_or_default()).field(
        "So far",
        draft
            .iter()
            .map(|given| allotment_line(roster, given))
            .join("\n"),
    );

    let first = unit / Menu::MOST * Menu::MOST;
    let units = roster
        .units
        .iter()
        .enumerate()
        .skip(first)
        .map(|(place, name)| {
            Choice::new(name, place)
                .note(hindrance(roster, place).trim())
                .chosen(place == unit)
        });
    let next = if first + Menu::MOST < roster.units.len() {
        first + Menu::MOST
    } else {
        0
    };
    let more =
        (next != first).then(|| Button::new("More units", OrdersTap::Unit(id, rounds, Some(next))));
    let orders: &[Order] = match roster.kind {
        PieceKind::Army => &[
            Order::Attack,
            Order::Fire,
            Order::Form,
            Order::Rally,
            Order::Move,
        ],
        _ => &[
            Order::Attack,
            Order::Move,
            Order::Rally,
            Order::Change(Formation::Line),
            Order::Change(Formation::Column),
            Order::Change(Formation::Square),
        ],
    };
    let give = |order: Option<Order>| {
        let label = order.map_or_else(|| "spare die".to_owned(), |order| order.to_string());
        Button::new(
            capitalised(&label),
            OrdersTap::Die {
                force: id,
                unit,
                spent,
                order,
            },
        )
    };
    let gives = orders
        .iter()
        .copied()
        .map(Some)
        .chain([None])
        .filter(|_| left > 0)
        .map(give)
        .collect_vec();
    let (first_row, second_row) = gives.split_at(gives.len().min(3));
    let ends = [
        Button::primary("Give orders", OrdersTap::Deal(id, rounds, Deal::Draft)),
        Button::new("Start over", OrdersTap::Clear(id, rounds)),
    ];
    Reply::from(card)
        .menu(Menu::new(
            "Pick a unit",
            OrdersTap::Unit(id, rounds, None),
            units,
        ))
        .buttons(first_row.to_vec())
        .buttons(second_row.to_vec())
        .buttons(ends.into_iter().chain(more))
        .private()
}

pub fn plan_card(view: View, id: PieceId) -> Result<Card> {
    let army = view.army(id)?;
    let card = Card::new(Tone::Army, format!("{}: standing plan", escape(&army.name)));
    let Some(standing) = &army.plan else {
        return Ok(card.line(
            "None: each round waits for this army's player. With a plan, it fights without asking.",
        ));
    };
    let names = army.unit_names(view.rules());
    let how = match &standing.plan {
        Plan::Even => "**Even** orders".to_owned(),
        Plan::Advised => "**Advised** orders".to_owned(),
        Plan::Stance(stance) => format!("**{stance}**"),
        Plan::ByHand(wanted) => {
            let each = |given: &Allotment| {
                format!(
                    "{} ({})",
                    escape(&names[given.unit]),
                    given.orders().join(", ")
                )
            };
            format!(
                "Orders for {}, while the successes last,",
                listed(wanted.iter().map(each))
            )
        }
    };
    let reroll = rerolls(view, id)?.map(|source| {
        format!(
            "{}: {}.",
            escape(source),
            reaper_words(standing.reaper).to_lowercase()
        )
    });
    Ok(card
        .line(format!(
            "{how} in every round, in this battle and the next. No round waits for its player."
        ))
        .line(reroll.unwrap_or_default()))
}

/// What lets an army re-roll Shock, if anything does.
fn rerolls<'a>(view: View<'a>, id: PieceId) -> Result<Option<&'a str>> {
    Ok(view
        .army(id)?
        .sources(view.rules(), Effect::ShockRerolls)
        .next()
        .map(|(source, _)| source))
}

fn reaper_words(reaper: Reaper) -> &'static str {
    match reaper {
        Reaper::Wisely => "Re-roll a poor roll that loses",
        Reaper::FirstLoss => "Re-roll the first roll that loses",
        Reaper::Never => "Never re-roll",
    }
}

pub const REAPER_CHOICES: [Reaper; 3] = [Reaper::Wisely, Reaper::FirstLoss, Reaper::Never];

pub fn plans(view: View, id: PieceId) -> Result<Reply> {
    let plan = view.army(id)?.plan.as_ref();
    let chosen = plan.map(|standing| standing.reaper);
    let can_reroll = rerolls(view, id)?.is_some();
    let choices = REAPER_CHOICES
        .into_iter()
        .enumerate()
        .filter(|_| can_reroll);
    let choices = choices.map(|(place, reaper)| {
        Choice::new(reaper_words(reaper), place).chosen(chosen == Some(reaper))
    });
    let buttons = [
        Button::primary("Always advised", OrdersTap::Plan(id, Some(Deal::Advised))),
        Button::new("Always even", OrdersTap::Plan(id, Some(Deal::Even))),
        Button::new("Ask me each round", OrdersTap::Plan(id, None)),
    ];
    Ok(Reply::from(plan_card(view, id)?)
        .menu(Menu::new(
            "Leave a plan with this re-roll",
            OrdersTap::Reaper(id),
            choices,
        ))
        .buttons(buttons)
        .private())
}
