//! Stand-alone brigades: making and editing them, and whose turn it is to activate.

use itertools::Itertools;

use super::edit::disorder_list;
use crate::refusal::line;
use crate::{PieceKind, Result, Step, View, Which, name, refuse};
use tercio_ids::{PieceId, UserId};
use tercio_rules::orders::{Battalion, Brigade, Formation, MAX_BATTALIONS, MAX_DISORDER, has_gap};
use tercio_text::{clip, equal, fold, spelled_number};

const MAX_BATTALION_NAME: usize = 30;

/// The options of `/brigade create` and `edit`, as typed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct BrigadeEdit {
    pub name: Option<String>,
    pub command: Option<u32>,
    /// A count, or a list of names.
    pub battalions: Option<String>,
    pub disorder: Option<String>,
    pub formations: Option<String>,
    pub aides: Option<u32>,
    pub side: Option<String>,
    pub player: Option<UserId>,
}

fn battalion_names(typed: &str, old: &[Battalion]) -> Result<Vec<String>> {
    let folded = fold(typed);
    let count = folded.trim_end_matches("battalions").trim_end();
    let mut names = Vec::new();
    match spelled_number(count).map(f64::from).or(count.parse().ok()) {
        Some(count) if count.fract() != 0.0 => {}
        Some(count) => {
            let kept = old.iter().map(|battalion| battalion.name.clone());
            let added = (old.len() + 1..).map(|place| format!("Battalion {place}"));
            let count = (count as usize).min(MAX_BATTALIONS as usize + 1);
            names.extend(kept.chain(added).take(count));
        }
        None => {
            for name in typed.split([',', ';', '\n']) {
                if !name.trim().is_empty() {
                    names.push(line("battalion's name", name, MAX_BATTALION_NAME)?);
                }
            }
        }
    }
    if !(1..=MAX_BATTALIONS as usize).contains(&names.len()) {
        return refuse(format!(
            "A brigade has 1 to {MAX_BATTALIONS} battalions. Give a count, or names with commas."
        ));
    }
    Ok(names)
}

/// For each of `names`, which of the `old` battalions it is: the one of that name, or else the one
/// that stood in its place, which is then renamed.
fn origins(names: &[String], old: &[Battalion]) -> Vec<Option<usize>> {
    let mut origins = Vec::new();
    for name in names {
        let known = old.iter().map(|battalion| battalion.name.as_str());
        let free = known
            .enumerate()
            .filter(|(index, _)| !origins.contains(&Some(*index)));
        origins.push(equal(name, free));
    }
    for place in 0..names.len().min(old.len()) {
        if origins[place].is_none() && !origins.contains(&Some(place)) {
            origins[place] = Some(place);
        }
    }
    origins
}

/// Each battalion that stays keeps its disorder, formation and orders, wherever it now stands.
fn regroup(brigade: &mut Brigade, names: Vec<String>) {
    let origins = origins(&names, &brigade.battalions);
    if let Some(orders) = &mut brigade.orders
        && let Some(shares) = &mut orders.shares
    {
        shares.retain_mut(|share| {
            let unit = Some(share.given.unit);
            let place = origins.iter().position(|old| *old == unit);
            share.given.unit = place.unwrap_or_default();
            place.is_some()
        });
    }
    let battalion = |(name, origin): (String, Option<usize>)| Battalion {
        name,
        ..origin
            .map(|old| brigade.battalions[old].clone())
            .unwrap_or_default()
    };
    brigade.battalions = names.into_iter().zip(origins).map(battalion).collect();
}

fn formations(typed: &str, battalions: usize) -> Result<Vec<Formation>> {
    if has_gap(typed) {
        return refuse(
            "That list has a gap. Give a formation for each battalion up to the last that you mean.",
        );
    }
    let mut all = Vec::new();
    for word in typed.split([' ', ',', ';']).filter(|word| !word.is_empty()) {
        let Ok(formation) = word.trim().parse() else {
            let word = clip(word, 20);
            return refuse(format!(
                "\"{word}\" is no formation: use line, column or square."
            ));
        };
        all.push(formation);
    }
    match all[..] {
        [one] => Ok(vec![one; battalions]),
        _ if (1..=battalions).contains(&all.len()) => Ok(all),
        _ => refuse(format!(
            "Give one formation for all, or one for each of the {battalions} battalions."
        )),
    }
}

impl<'a> View<'a> {
    /// The brigades that share their rounds with this one, itself included.
    pub fn table_of(self, brigade: &Brigade) -> Vec<&'a Brigade> {
        let brigades = self.war.brigades.values();
        brigades
            .filter(|other| other.channel == brigade.channel)
            .collect()
    }
}

impl Step<'_> {
    pub fn create_brigade(&mut self, edit: &BrigadeEdit) -> Result<PieceId> {
        let (id, player) = (self.new_piece_id()?, self.new_player(edit.player)?);
        let mut brigade = Brigade {
            id,
            player,
            channel: self.actor.channel,
            ..Brigade::default()
        };
        let table = self.view().table_of(&brigade);
        brigade.rounds = table.first().map_or(0, |other| other.rounds);
        self.apply_to_brigade(brigade, edit)
    }

    pub fn edit_brigade(&mut self, which: impl Into<Which>, edit: &BrigadeEdit) -> Result<PieceId> {
        let id = self.command(which, &[PieceKind::Brigade])?;
        let mut brigade = self.war.brigades[id].clone();
        if *edit == BrigadeEdit::default() {
            return refuse("That changes nothing. Give a new value for at least one option.");
        }
        let table = self.view().table_of(&brigade);
        let between_rounds = table.iter().all(|other| other.activated == 0)
            || table.iter().all(|other| other.has_assigned());
        if edit.aides.is_some_and(|aides| aides != brigade.aides) && !between_rounds {
            self.actor
                .require_gm("move aides-de-camp during a round; they move between rounds")?;
        }
        brigade.player = edit.player.or(brigade.player);
        self.apply_to_brigade(brigade, edit)
    }

    fn apply_to_brigade(&mut self, mut brigade: Brigade, edit: &BrigadeEdit) -> Result<PieceId> {
        if let Some(typed) = &edit.name {
            brigade.name = self.free_name(typed, Some(brigade.id))?;
        }
        brigade.command = edit.command.unwrap_or(brigade.command);
        brigade.aides = edit.aides.unwrap_or(brigade.aides);
        if let Some(typed) = &edit.side {
            brigade.side = Some(name("side", typed)?);
        }
        if let Some(typed) = &edit.battalions {
            let names = battalion_names(typed, &brigade.battalions)?;
            let is_reordered =
                (names.iter().zip(&brigade.battalions)).any(|(name, old)| *name != old.name);
            if is_reordered || names.len() < brigade.battalions.len() {
                // Orders that are half tapped in point at battalions by their places.
                self.war.drafts.remove(&brigade.id);
            }
            regroup(&mut brigade, names);
        }
        let count = brigade.battalions.len();
        if let Some(typed) = &edit.disorder {
            let each = disorder_list(typed, count, MAX_DISORDER)?;
            for (battalion, disorder) in brigade.battalions.iter_mut().zip(each) {
                battalion.disorder = disorder;
            }
        }
        if let Some(typed) = &edit.formations {
            let each = brigade.battalions.iter_mut().zip(formations(typed, count)?);
            for (battalion, formation) in each {
                battalion.formation = formation;
            }
        }
        let id = brigade.id;
        self.war.brigades.insert(id, brigade);
        Ok(id)
    }

    pub fn set_disorder(&mut self, id: PieceId, battalion: usize, points: u32) -> Result<()> {
        let id = self.command(id, &[PieceKind::Brigade])?;
        match self.war.brigades[id].battalions.get_mut(battalion) {
            Some(battalion) => battalion.disorder = points.min(MAX_DISORDER),
            None => return refuse("That battalion is gone. /brigade show has the rest."),
        }
        Ok(())
    }

    pub fn disband_brigade(&mut self, which: impl Into<Which>) -> Result<Brigade> {
        let id = self.command(which, &[PieceKind::Brigade])?;
        let brigade = self.war.brigades[id].clone();
        self.war.brigades.remove(&id);
        self.war.drafts.remove(&id);
        Ok(brigade)
    }

    /// Starts a new round at a brigade's table, although some brigades have not activated.
    pub fn new_brigade_round(&mut self, which: impl Into<Which>) -> Result<PieceId> {
        let id = self.command(which, &[PieceKind::Brigade])?;
        let table = self.view().table_of(&self.war.brigades[id]);
        let mut others = table.iter().filter(|other| other.player != self.actor.user);
        if let Some(waiting) = others.find(|other| !other.has_assigned()) {
            let to = format!("end the round before {} has had its turn", waiting.name);
            self.actor.require_gm(&to)?;
        }
        self.begin_brigade_round(id);
        Ok(id)
    }

    fn begin_brigade_round(&mut self, id: PieceId) {
        let table = self.view().table_of(&self.war.brigades[id]);
        for other in table.iter().map(|other| other.id).collect_vec() {
            self.war.brigades[other].begin_round();
        }
    }

    /// Takes a brigade's turn. Once every brigade has had one, this begins the next round.
    pub(crate) fn activate(&mut self, id: PieceId) -> Result<()> {
        let table = self.view().table_of(&self.war.brigades[id]);
        if table.iter().all(|other| other.has_assigned()) {
            self.begin_brigade_round(id);
        }
        let brigade = &self.war.brigades[id];
        let table = self.view().table_of(brigade);
        if brigade.activated > 0 {
            let waiting = table.iter().filter(|other| !other.has_assigned());
            let waiting = waiting.map(|other| &other.name).join(", ");
            return refuse(format!(
                "{} has had its turn this round. Still to give orders: {}. The next begins when \
                 they have, or at a GM's /brigade round.",
                brigade.name,
                clip(&waiting, 300)
            ));
        }
        if let Some(other) = brigade.must_wait_for(&table) {
            return refuse(format!(
                "The sides take turns, and the other side is next: {} has yet to activate.",
                other.name
            ));
        }
        self.war.brigades[id].activated =
            table.iter().map(|other| other.activated).max().unwrap_or(0) + 1;
        Ok(())
    }
}
