//! A faction's name, colour and briefing: who may read them, and a GM's changes to them.

use super::scenario::faction_name;
use crate::refusal::paragraphs;
use crate::{Address, Result, Step, View, refuse};
use tercio_rules::campaign::MAX_BRIEFING;
use tercio_rules::map::Colour;
use tercio_text::same;

#[derive(Debug, Clone, Copy)]
pub struct FactionSheet<'a> {
    pub name: &'a str,
    pub colour: Option<&'a Colour>,
    /// Only for a GM and for the faction's own players.
    pub briefing: Option<&'a str>,
}

/// As typed in the form. An empty colour or briefing removes it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct FactionEdit {
    pub name: String,
    pub colour: String,
    pub briefing: String,
}

impl<'a> View<'a> {
    pub fn faction_sheets(self) -> impl Iterator<Item = FactionSheet<'a>> {
        self.faction_names().map(move |name| {
            let id = self.war.campaign.faction_named(name);
            let faction = id.map(|id| &self.war.campaign.factions[id]);
            let readable = faction.filter(|_| self.viewer.is_gm || id == self.faction);
            FactionSheet {
                name,
                colour: faction.and_then(|faction| faction.colour.as_ref()),
                briefing: readable.and_then(|faction| faction.briefing.as_deref()),
            }
        })
    }

    /// Whether any faction has one, which everyone may know.
    pub fn has_briefings(self) -> bool {
        let mut factions = self.war.campaign.factions.values();
        factions.any(|faction| faction.briefing.is_some())
    }
}

impl Step<'_> {
    /// Changes the faction that is called `old` or, without one, founds a faction.
    pub fn edit_faction(&mut self, old: Option<&str>, edit: &FactionEdit) -> Result<()> {
        self.stage("change a faction")?;
        let name = faction_name(&edit.name)?;
        let is_other = |known: &str| same(known, &name) && old.is_none_or(|old| !same(old, known));
        if self.view().faction_names().any(is_other) {
            return refuse(format!(
                "There is already a faction called {name}. Choose another name."
            ));
        }
        let colour = Some(edit.colour.trim()).filter(|typed| !typed.is_empty());
        let colour = colour.map(str::parse).transpose()?;
        let briefing = paragraphs("briefing", &edit.briefing, MAX_BRIEFING)?;
        let id = match old {
            Some(old) => self.edit_board(|editor| editor.faction(old)).0,
            None => self.found_faction(&name)?,
        };
        let faction = &mut self.war.campaign.factions[id];
        let has_new_briefing = briefing.is_some() && briefing != faction.briefing;
        (faction.colour, faction.briefing) = (colour, briefing);
        let old = std::mem::replace(&mut faction.name, name.clone());
        if old != name {
            self.rename_faction(&old, &name);
        }
        if has_new_briefing && !self.view().players_of(id).is_empty() {
            let words = "Your faction has a new briefing. The Briefing button under /campaign status shows it.";
            self.tell(Address::Faction(id), words, None)?;
        }
        Ok(())
    }

    /// Wherever a faction is held by its name. Past events keep the name of their time.
    fn rename_faction(&mut self, old: &str, new: &str) {
        self.war.rename_rooms(&[(old.to_owned(), new.to_owned())]);
        let settings = self.war.settings.edit();
        for name in settings
            .factions
            .iter_mut()
            .chain(settings.members.values_mut())
        {
            if same(name, old) {
                *name = new.to_owned();
            }
        }
        let is_old = |name: &Option<String>| name.as_ref().is_some_and(|name| same(name, old));
        let armies = self
            .war
            .armies
            .values()
            .filter(|army| is_old(&army.faction));
        for id in armies.map(|army| army.id).collect::<Vec<_>>() {
            self.war.armies[id].faction = Some(new.to_owned());
            self.ruled.insert(id);
        }
        let requests = self
            .war
            .requests
            .values()
            .filter(|request| is_old(&request.faction));
        for id in requests.map(|request| request.id).collect::<Vec<_>>() {
            self.war.requests[id].faction = Some(new.to_owned());
        }
    }
}
