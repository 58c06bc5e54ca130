//! An army's sheet under news of what has just changed.

use itertools::Itertools;

use super::builder::builder;
use super::{sheet, show};
use crate::narration;
use crate::notices::difference;
use crate::words::{bold, facts, gp, player, rolled, when};
use tercio::bot::reply::{Card, Reply, Tone, escape};
use tercio::ids::PieceId;
use tercio::rules::army::{Army, Enlisted, Objective, Raised, Rested, Troop};
use tercio::rules::book::Rulebook;
use tercio::rules::campaign::Adjustment;
use tercio::text::listed;
use tercio::war::{Result, View};

/// The sheet under news of a change, which is all that the log keeps.
pub fn changed(view: View, id: PieceId, what: &str, news: &str) -> Result<Reply> {
    let title = format!("{} {what}", escape(&view.army(id)?.name));
    Ok(show(view, id, news)?.logging(vec![Card::new(Tone::Army, title).line(news)]))
}

fn hit_dice(rules: &Rulebook, enlisted: &Enlisted) -> Option<String> {
    let sides = rules.soldiers.get(&enlisted.troop.key)?.hit_die?;
    let faces = enlisted.hit_dice.iter().join(", ");
    (!faces.is_empty()).then(|| format!("d{sides}: {faces}"))
}

pub fn raised(view: View, raised: &Raised) -> Reply {
    let (rules, army) = (view.rules(), &raised.army);
    let left_out = match raised.left_out.as_slice() {
        [] => String::new(),
        names => format!(
            "**Left out**, as the rolled funds and Renown did not reach: {}.",
            escape(&listed(names))
        ),
    };
    let enlisted = raised.enlisted.iter();
    let hit_dice = facts(enlisted.filter_map(|enlisted| hit_dice(rules, enlisted)));
    let rolls = raised.rolls.iter();
    let rolls = facts(rolls.map(|(name, roll)| format!("{name} {}", rolled(roll))));
    let card = sheet(view, army, &left_out).field("Rolls", format!("{rolls}\nHit dice {hit_dice}"));
    let logged = Card {
        title: format!("{} is raised", card.title),
        ..card.clone()
    };
    builder(view, army, card).logging(vec![logged])
}

pub fn recruited(view: View, id: PieceId, enlisted: &[Enlisted]) -> Result<Reply> {
    let rules = view.rules();
    let each = enlisted.iter().map(|enlisted| {
        let dice =
            hit_dice(rules, enlisted).map_or_else(String::new, |dice| format!(" (Health {dice})"));
        format!("{}{dice}", bold(&enlisted.troop.label(rules)))
    });
    let news = format!("Recruited {}.", listed(each));
    changed(view, id, "recruits", &news)
}

pub fn dismissed(view: View, id: PieceId, troops: &[Troop], refund: u32) -> Result<Reply> {
    let names = listed(troops.iter().map(|troop| bold(&troop.label(view.rules()))));
    let refund = if refund > 0 {
        format!("{} back", gp(refund))
    } else {
        "no refund, as the army has taken the field".to_owned()
    };
    let news = format!("Dismissed {names}: {refund}.");
    changed(view, id, "dismisses troops", &news)
}

pub fn assets_chosen(view: View, id: PieceId) -> Result<Reply> {
    let name = |key: &String| bold(&view.rules().assets[key].name);
    let news = match &view.army(id)?.assets[..] {
        [] => "No assets now.".to_owned(),
        keys => format!("Chose {}.", listed(keys.iter().map(name))),
    };
    changed(view, id, "chooses assets", &news)
}

pub fn rested(view: View, id: PieceId, rested: &Rested) -> Result<Reply> {
    let how = rested.roll.as_ref().map_or_else(
        || "A full recovery".to_owned(),
        |roll| format!("A week's rest, rolling {}", rolled(roll)),
    );
    let change = Adjustment {
        health: rested.health.into(),
        ..Adjustment::morale(rested.morale.into())
    };
    let news = match change {
        Adjustment::NONE => format!("{how}: there was nothing to mend."),
        _ => format!("{how}: {}.", narration::adjustment(change)),
    };
    changed(view, id, "rests", &news)
}

pub fn edited(view: View, before: &Army) -> Result<Reply> {
    let differences = before.differences(view.rules(), view.army(before.id)?);
    let changes = differences.iter().map(narration::sheet_difference);
    let gm = view.viewer().user.filter(|_| view.viewer().is_gm);
    let by = gm.map(|gm| format!("GM {} set:\n", player(Some(gm))));
    let objective = &view.army(before.id)?.objective;
    let is_written =
        *objective != before.objective && matches!(objective, Some(Objective::Written(_)));
    let note = when(
        is_written,
        "\n-# These are your own words, which the bot will neither pursue nor judge.",
    );
    let news = by.unwrap_or_default() + &changes.map(difference).join("\n") + &note;
    changed(view, before.id, "is edited", &news)
}
