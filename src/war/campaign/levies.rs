//! Who may recruit in a campaign, and how many.

use crate::{Result, Step, View, refuse};
use tercio_ids::PieceId;
use tercio_rules::army::Troop;
use tercio_text::counted;

impl View<'_> {
    /// The units that the viewer can recruit for an army now, or `None` where only gold limits them:
    /// outside a campaign, for a GM, in the first turn, and for an army that is still being raised.
    pub fn levy(self, id: PieceId) -> Result<Option<u32>> {
        let (board, army) = (self.war.board(), &self.war.armies[id]);
        let post = self.war.campaign.posts.get(&id);
        let Some(post) = post.filter(|_| army.blooded && !self.viewer.is_gm) else {
            return Ok(None);
        };
        if army.unpaid {
            return refuse(format!(
                "{} went unpaid, and recruits nobody until it has paid a month in full. \
                 Dismissing troops lowers its Cost.",
                army.name
            ));
        }
        let Some(place) = board.place(post.at).filter(|_| board.is_quartered(post)) else {
            return refuse(format!(
                "{} is {}, and can recruit only in a friendly settlement that is not besieged. \
                 March to one first.",
                army.name,
                board.location(post.at).whereabouts()
            ));
        };
        match board.recruits_for(id) {
            _ if self.turn() == 1 => Ok(None),
            0 => refuse(format!(
                "{} gives {} a week, and has no more this week. Recruit next turn, or in another \
                 settlement.",
                place.name,
                counted(board.weekly_levy(place), "unit", "units")
            )),
            units => Ok(Some(units)),
        }
    }
}

impl Step<'_> {
    /// Draws `troops` from the week's levy of the settlement where an army stands.
    pub(crate) fn levy(&mut self, id: PieceId, troops: &[Troop]) -> Result<()> {
        let Some(left) = self.view().levy(id)? else {
            return Ok(());
        };
        let asked: u32 = troops.iter().map(|troop| troop.count).sum();
        if asked > left {
            let place = &self.war.campaign.places[self.war.campaign.posts[id].at];
            return refuse(format!(
                "{} gives {} a week, and has {left} left this week, not {asked}. Recruit fewer \
                 now, and the rest in later turns.",
                place.name,
                counted(self.war.board().weekly_levy(place), "unit", "units")
            ));
        }
        self.edit_board(|editor| editor.levy(id, asked));
        Ok(())
    }
}
