//! How a letter reaches its reader, or an enemy.

use itertools::Itertools;

use super::{Correspondent, Delivery, Interception};
use crate::{Addressee, Step};
use tercio_ids::LetterId;

impl Step<'_> {
    /// Moves every courier on by the week that has just been played.
    pub(crate) fn carry_letters(&mut self) {
        let carried = self.war.letters.iter().filter_map(|(id, letter)| {
            let ends = [letter.from.faction()?, letter.to.faction()?];
            Some((*id, letter.courier.clone()?, ends))
        });
        for (id, mut courier, ends) in carried.collect_vec() {
            if !self.war.settings.couriers {
                self.deliver(id);
                continue;
            }
            for faction in courier.ride(self.war.board(), ends, &mut self.dice) {
                let (by, week) = (
                    self.war.board().faction_ref(faction),
                    self.war.campaign.turn(),
                );
                let interceptions = &mut self.war.letters[id].interceptions;
                if interceptions.iter().all(|earlier| earlier.by.0 != faction) {
                    interceptions.push(Interception { by, week });
                    self.faction_letters.push((faction, id));
                }
            }
            if courier.has_arrived() {
                self.deliver(id);
            } else {
                self.war.letters[id].courier = Some(courier);
            }
        }
    }

    pub(super) fn deliver(&mut self, id: LetterId) {
        let to = self.war.letters[id].to.clone();
        let army = match &to {
            Correspondent::Army(army, faction) => {
                let post = self.war.campaign.posts.get(&army.0);
                post.filter(|post| post.faction == faction.0)
                    .map(|_| &self.war.armies[army.0])
            }
            Correspondent::Faction(_) | Correspondent::Gm => None,
        };
        let player = army.and_then(|army| army.player);
        let faction = to.faction().filter(|_| army.is_none());
        let has_players =
            faction.is_some_and(|faction| !self.view().players_of(faction).is_empty());
        let to_gms = player.is_none() && !has_players;
        let letter = &mut self.war.letters[id];
        letter.courier = None;
        letter.delivery = Some(Delivery {
            week: self.war.campaign.turn(),
            player,
            to_faction: faction.is_some(),
            to_gms,
        });
        // The player's comrades may see the alert, so it does not say who has written.
        let words = match letter.from {
            Correspondent::Gm => format!("There is word from the GM for {}.", to.name()),
            _ => format!("A letter has come for {}.", to.name()),
        };
        if let Some(player) = player {
            self.alert(Addressee::User(player), words);
        } else if to_gms {
            self.alert(Addressee::Gms, words);
        } else {
            self.faction_letters
                .extend(faction.map(|faction| (faction, id)));
        }
    }
}
