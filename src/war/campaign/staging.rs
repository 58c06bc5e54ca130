//! What a GM sets by hand: places, positions, sieges, the victory condition and the end.

use itertools::Itertools;

use crate::{PieceKind, Refusal, Result, Step, Which, name, refuse};
use tercio_ids::PieceId;
use tercio_rules::campaign::{Conclusion, Post, THE_FIELD, TurnOrder, Verb, Victory, WarEnd};
use tercio_rules::map::{Hex, MAX_PLACES, MAX_SIDE, PlaceKind};
use tercio_text::same;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PlaceEdit {
    /// Only without a map.
    pub kind: Option<PlaceKind>,
    /// A faction, or `none`.
    pub holder: Option<String>,
    pub walls: Option<u32>,
    pub stores: Option<u32>,
    pub garrison: Option<bool>,
}

impl Step<'_> {
    /// `to` completes "Only a GM can".
    pub(super) fn stage(&mut self, to: &str) -> Result<()> {
        self.actor.require_gm(to)?;
        self.war.require_turns()
    }

    fn require_quiet(&self, hex: Hex) -> Result<()> {
        if self.view().battlefields().contains(&hex) {
            return refuse("A battle is being fought there. Finish it first, or use /battle end.");
        }
        Ok(())
    }

    /// Changes a place. Without a map, a new name makes a new place.
    pub fn edit_place(&mut self, typed: &str, edit: &PlaceEdit) -> Result<Hex> {
        self.stage("change a place")?;
        let hex = if self.war.map.is_none() && self.war.campaign.place_named(typed).is_none() {
            self.found(typed, edit.kind.unwrap_or(PlaceKind::Minor))?
        } else {
            self.view().hex(typed)?
        };
        self.require_quiet(hex)?;
        let place = self.war.board().place(hex).ok_or_else(|| {
            Refusal(format!(
                "There is no place at {hex}. Add one with /map edit."
            ))
        })?;
        if let Some(kind) = edit.kind.filter(|kind| *kind != place.kind) {
            if self.war.map.is_some() {
                return refuse("On a map, change a place's kind with /map edit.");
            }
            let (name, holder) = (place.name.clone(), place.holder);
            self.edit_board(|editor| {
                editor.set_holder(hex, None);
                editor.found(hex, &name, kind);
                editor.set_holder(hex, holder);
            });
        }
        let place = &self.war.campaign.places[hex];
        if !self.war.board().is_walled(place)
            && (edit.walls.is_some() || edit.stores.is_some() || edit.garrison.is_some())
        {
            return refuse(format!(
                "{} lies open: only settlements and forts have walls, stores and a garrison.",
                place.name
            ));
        }
        let holder = edit
            .holder
            .as_deref()
            .map(|typed| {
                (!same(typed, "none"))
                    .then(|| self.war.settings.faction(typed))
                    .transpose()
            })
            .transpose()?;
        self.edit_board(|editor| {
            let holder = holder.map(|name| name.map(|name| editor.faction(&name)));
            if let Some(holder) =
                holder.filter(|holder| *holder != editor.campaign.places[hex].holder)
            {
                editor.set_holder(hex, holder);
            }
            if let Some(garrison) = edit.garrison {
                editor.set_garrison(hex, garrison);
            }
            let place = &mut editor.campaign.places[hex];
            place.walls = edit.walls.unwrap_or(place.walls);
            place.stores = edit.stores.unwrap_or(place.stores);
            editor.review_objectives();
            editor.survey();
        });
        Ok(hex)
    }

    fn found(&mut self, typed: &str, kind: PlaceKind) -> Result<Hex> {
        let name = name("place's name", typed)?;
        let numbers = (1..MAX_SIDE)
            .cartesian_product(0..MAX_SIDE)
            .map(|(column, row)| Hex::new(column, row));
        let free = numbers
            .take(MAX_PLACES)
            .find(|hex| self.war.campaign.places.get(hex).is_none());
        let hex = free.ok_or_else(|| {
            Refusal(format!(
                "A war can have {MAX_PLACES} places. Remove one first."
            ))
        })?;
        self.edit_board(|editor| editor.found(hex, &name, kind));
        Ok(hex)
    }

    /// Removes a place from a war with no map. Returns its name.
    pub fn remove_place(&mut self, typed: &str) -> Result<String> {
        self.stage("remove a place")?;
        if self.war.map.is_some() {
            return refuse("On a map, remove a place with /map edit.");
        }
        let hex = self.view().hex(typed)?;
        self.require_quiet(hex)?;
        let (board, name) = (self.war.board(), self.war.campaign.places[hex].name.clone());
        let concerned = board
            .posts()
            .filter(|(_, post)| post.at == hex || post.route.contains(&hex));
        for (id, at) in concerned.map(|(id, post)| (id, post.at)).collect_vec() {
            self.put(id, if at == hex { THE_FIELD } else { at });
        }
        self.edit_board(|editor| editor.raze(hex));
        self.survey();
        Ok(name)
    }

    fn put(&mut self, id: PieceId, hex: Hex) {
        let post = &mut self.war.campaign.posts[id];
        *post = Post {
            mission: post.mission.take(),
            ..Post::new(post.faction, hex)
        };
    }

    /// Puts an army anywhere at once.
    pub fn deploy(&mut self, which: impl Into<Which>, typed: &str) -> Result<PieceId> {
        self.stage("place an army by hand; a player marches with /turn order")?;
        let id = self.view().posted(which)?.0.id;
        self.require_at_peace(id)?;
        let hex = self.camp(typed)?;
        self.command(id, &[PieceKind::Army])?;
        self.put(id, hex);
        self.edit_board(|editor| editor.lift_sieges());
        self.survey();
        Ok(id)
    }

    /// Puts an army before a place, and opens the siege at once.
    pub fn open_siege(&mut self, which: impl Into<Which>, typed: &str) -> Result<Hex> {
        self.stage("open a siege by hand; a player uses /turn order do:besiege")?;
        let (id, hex) = (self.view().posted(which)?.0.id, self.view().hex(typed)?);
        if self.war.campaign.posts[id].at != hex {
            self.deploy(id, typed)?;
        }
        self.give_order(id, Some(TurnOrder::at(Verb::Besiege, hex)))?;
        self.edit_board(|editor| editor.invest(id));
        match &self.war.campaign.places[hex] {
            place if place.siege.is_none() => refuse(format!(
                "Nobody defends {}, so an army takes it by halting there. /campaign place can \
                 give it a garrison.",
                place.name
            )),
            _ => Ok(hex),
        }
    }

    pub fn set_victory(&mut self, victory: Victory) -> Result<()> {
        self.stage("set the victory condition")?;
        match &victory {
            Victory::MostPlaces(turn) if *turn < self.war.campaign.turn() => {
                return refuse(format!(
                    "Turn {turn} is past. Name turn {} or a later one.",
                    self.war.campaign.turn()
                ));
            }
            Victory::Hold(places) if places.is_empty() => {
                return refuse("Name the places to hold, with commas, in the places option.");
            }
            _ => {}
        }
        self.war.campaign.course.edit().victory = victory;
        Ok(())
    }

    /// Ends the war, and with it the fog. Battles still open are called off.
    pub fn end_campaign(&mut self, winner: Option<&str>) -> Result<()> {
        self.stage("end the campaign")?;
        let winners = winner
            .map(|typed| self.view().faction_named(typed))
            .transpose()?;
        let winners = self.war.board().with_allies(winners.as_slice());
        self.war.campaign.course.edit().conclusion = Some(Conclusion {
            winners,
            reason: WarEnd::ByTheGm,
        });
        let open = self.war.campaign.clashes.iter().map(|(id, _)| *id);
        for battle in open.collect_vec() {
            self.end_battle(battle, None)?;
        }
        self.revealed = true;
        Ok(())
    }
}
