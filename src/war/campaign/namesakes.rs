//! Armies of one name. Refusing a name that the fog hides would tell that its army exists, so in a
//! campaign two factions may each have an army of that name.

use std::borrow::Cow;

use itertools::Itertools;

use crate::{Step, View};
use tercio_ids::PieceId;
use tercio_text::same;

impl<'a> View<'a> {
    /// Whether a piece other than `own` has this name. Of an army in the fog, only the name under
    /// which the viewer's side has sighted it counts.
    pub(crate) fn is_name_taken(self, name: &str, own: Option<PieceId>) -> bool {
        let posts = &self.war.campaign.posts;
        // A player on probation does not see their comrades, but cannot have their names.
        let side = self.viewer.user.and_then(|user| self.war.side_of(user));
        let open = self.war.pieces().filter(|piece| {
            let post = posts.get(&piece.id);
            post.is_none_or(|post| Some(post.faction) == side) || self.sees(*piece)
        });
        let sighted = self.sightings().map(|(id, seen)| (id, seen.name.as_str()));
        let mut known = open.map(|piece| (piece.id, piece.name)).chain(sighted);
        known.any(|(id, known)| Some(id) != own && same(known, name))
    }

    /// Adds its faction to each name that two of these pieces have: `Guard (The Crown)`.
    pub(crate) fn tell_apart(
        self,
        pieces: impl Iterator<Item = (PieceId, &'a str)>,
    ) -> Vec<(PieceId, Cow<'a, str>)> {
        let (board, pieces) = (self.war.board(), pieces.collect_vec());
        let counts = pieces.iter().map(|(_, name)| *name).counts();
        let owner = |id: PieceId| {
            let sighted = self.sightings().find(|(sighted, _)| *sighted == id);
            let posted = board.campaign.posts.get(&id).map(|post| post.faction);
            let faction = sighted.map(|(_, seen)| seen.faction).or(posted);
            faction.map_or("no faction", |faction| board.faction_name(faction))
        };
        let label = |(id, name): (PieceId, &'a str)| match counts[name] {
            1 => (id, Cow::from(name)),
            _ => (id, Cow::from(format!("{name} ({})", owner(id)))),
        };
        pieces.into_iter().map(label).collect()
    }
}

impl Step<'_> {
    /// Numbers an army that has joined a faction in which another has its name.
    pub(super) fn number_namesake(&mut self, id: PieceId) {
        let (armies, posts) = (&self.war.armies, &self.war.campaign.posts);
        let is_comrade = |other: PieceId| {
            other != id
                && posts
                    .get(&other)
                    .is_some_and(|post| post.faction == posts[id].faction)
        };
        let name = &armies[id].name;
        if armies
            .values()
            .any(|other| is_comrade(other.id) && same(&other.name, name))
        {
            self.war.armies[id].name = self.numbered_name(name);
        }
    }
}
