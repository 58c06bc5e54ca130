//! A war's own rules: proposing them, and taking them up once the GM has seen what changes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Refusal, Result, Step, View, refuse};
use tercio_ids::RequestId;
use tercio_rules::book::{RuleDifference, Rulebook, STANDARD_TEXT};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct HouseRules {
    /// The whole file, comments and all.
    pub text: String,
    #[serde(deserialize_with = "Rulebook::read_stored")]
    pub book: Arc<Rulebook>,
}

/// A file that waits for a GM's yes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proposal {
    pub id: RequestId,
    pub text: String,
}

impl<'a> View<'a> {
    pub fn rules_text(self) -> &'a str {
        self.war
            .house_rules
            .as_ref()
            .map_or(STANDARD_TEXT, |house| &house.text)
    }

    fn amended(self, file: &str) -> Result<(HouseRules, Vec<RuleDifference>)> {
        self.viewer.require_gm("change the rules")?;
        let amended = self.rules().amended(self.rules_text(), file);
        let (book, text) =
            amended.map_err(|mistake| Refusal(format!("{mistake} Nothing was applied.")))?;
        if let Some(map) = self.map() {
            map.check_terrain(&book.map)?;
        }
        let differences = self.rules().differences(&book);
        if differences.is_empty() {
            return refuse("Those are already this war's rules, so nothing would change.");
        }
        let book = Arc::new(book);
        Ok((HouseRules { text, book }, differences))
    }
}

impl Step<'_> {
    pub fn propose_rules(&mut self, file: &str) -> Result<(RequestId, Vec<RuleDifference>)> {
        let (HouseRules { text, .. }, differences) = self.view().amended(file)?;
        let id = RequestId(self.war.new_id());
        *self.war.proposal.edit() = Some(Proposal { id, text });
        Ok((id, differences))
    }

    pub fn adopt_rules(&mut self, id: RequestId) -> Result<Vec<RuleDifference>> {
        self.actor.require_gm("change the rules")?;
        let Some(proposal) = self.war.proposal.edit().take_if(|file| file.id == id) else {
            return refuse("That file was already applied, or a later one took its place.");
        };
        let (house_rules, differences) = self.view().amended(&proposal.text)?;
        let old = self.rules();
        let refundable = self.war.armies.values().filter(|army| !army.blooded);
        for id in refundable.map(|army| army.id).collect::<Vec<_>>() {
            self.war.armies[id].note_prices(&old);
        }
        *self.war.house_rules.edit() = Some(house_rules);
        Ok(differences)
    }
}
