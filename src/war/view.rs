//! What one viewer may see of a war, and finding things in it by name. Secrets are decided here alone.

use itertools::Itertools;

use super::{Actor, Battle, LogEntry, News, Refusal, Result, Settings, War, refuse};
use tercio_ids::{BattleId, ChannelId, FactionId, PieceId, UserId};
use tercio_rules::army::Army;
use tercio_rules::book::Rulebook;
use tercio_rules::mass::Force;
use tercio_rules::orders::Brigade;
use tercio_text::{clip, pick, same, suggestion};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Viewer {
    /// `None` for a timer, or for the channel at large.
    pub user: Option<UserId>,
    pub is_gm: bool,
    pub channel: ChannelId,
}

impl Viewer {
    pub fn of(actor: &Actor, settings: &Settings) -> Self {
        let named = actor.user.is_none_or(|user| settings.gms.contains(&user));
        let by_role = settings.gm_roles.iter().any(|gm| actor.roles.contains(gm));
        Self {
            user: actor.user,
            is_gm: actor.manages_server || named || by_role,
            channel: actor.channel,
        }
    }

    pub fn plays(self, piece: Piece) -> bool {
        piece.player.is_some() && piece.player == self.user
    }

    pub fn may_command(self, piece: Piece) -> bool {
        self.is_gm || self.plays(piece)
    }

    /// `to` completes "Only a GM can".
    pub fn require_gm(self, to: &str) -> Result<()> {
        if self.is_gm {
            return Ok(());
        }
        refuse(format!(
            "Only a GM can {to}. GMs are members with Manage Server, and those whom they name."
        ))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PieceKind {
    Army,
    Brigade,
    Force,
}

impl PieceKind {
    pub const ALL: &[Self] = &[Self::Army, Self::Brigade, Self::Force];

    /// Also the name of its command.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Army => "army",
            Self::Brigade => "brigade",
            Self::Force => "force",
        }
    }
}

/// Anything that has a name and can have a player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Piece<'a> {
    pub id: PieceId,
    pub kind: PieceKind,
    pub name: &'a str,
    pub player: Option<UserId>,
}

macro_rules! pieces {
    ($($kind:ident),*) => {$(
        impl<'a> From<&'a $kind> for Piece<'a> {
            fn from(piece: &'a $kind) -> Self {
                Self { id: piece.id, kind: PieceKind::$kind, name: &piece.name, player: piece.player }
            }
        }
    )*};
}
pieces!(Army, Brigade, Force);

/// How an option or a button points at something.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Which<Id = PieceId> {
    Id(Id),
    Named(String),
    /// The option was left out, so only one thing may fit.
    Only,
}

impl From<PieceId> for Which {
    fn from(id: PieceId) -> Self {
        Self::Id(id)
    }
}

impl From<BattleId> for Which<BattleId> {
    fn from(id: BattleId) -> Self {
        Self::Id(id)
    }
}

impl<Id> From<String> for Which<Id> {
    fn from(name: String) -> Self {
        Self::Named(name)
    }
}

impl<Id> From<Option<String>> for Which<Id> {
    fn from(name: Option<String>) -> Self {
        name.map_or(Self::Only, Self::Named)
    }
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(super) war: &'a War,
    pub(super) viewer: Viewer,
    /// The faction whose knowledge the viewer shares.
    pub(super) faction: Option<FactionId>,
    /// A piece that the viewer has just given away, and so has seen.
    pub(super) given: Option<PieceId>,
}

impl<'a> View<'a> {
    pub fn of(war: &'a War, actor: &Actor) -> Self {
        Self::new(war, Viewer::of(actor, &war.settings))
    }

    pub(super) fn new(war: &'a War, viewer: Viewer) -> Self {
        let faction = viewer.user.and_then(|user| war.faction_of(user));
        Self {
            war,
            viewer,
            faction,
            given: None,
        }
    }

    pub fn viewer(self) -> Viewer {
        self.viewer
    }

    pub fn faction(self) -> Option<FactionId> {
        self.faction
    }

    pub fn rules(self) -> &'a Rulebook {
        self.war.rules()
    }

    /// The rules, for work that outlives the view.
    pub fn rulebook(self) -> std::sync::Arc<Rulebook> {
        self.war.rules().clone()
    }

    pub fn settings(self) -> &'a Settings {
        &self.war.settings
    }

    /// Whether an army's sheet and orders must be kept from the channel.
    pub fn is_fogged(self) -> bool {
        self.settings().fog && !self.war.campaign.is_over()
    }

    /// Whether the viewer may know all of it but its sealed orders.
    pub(super) fn sees(self, piece: Piece) -> bool {
        !self.is_fogged()
            || self.given == Some(piece.id)
            || self.viewer.may_command(piece)
            || self.is_on_own_side(piece.id)
    }

    /// As much of an entry as the viewer may read. Of another's secret step that is its notices alone.
    pub fn readable(self, mut entry: LogEntry) -> Option<LogEntry> {
        let (user, notices) = (self.viewer.user, &mut entry.notices);
        if self.viewer.is_gm || self.war.campaign.is_over() {
            // The entry's own text tells the rest.
            notices.retain(|notice| matches!(notice.news, News::Departed(_)));
            return Some(entry);
        }
        notices.retain(|notice| user.is_some() && notice.player == user);
        if !entry.secret || entry.actor == user {
            return Some(entry);
        }
        (entry.title, entry.text) = Default::default();
        (!entry.notices.is_empty()).then_some(entry)
    }

    pub fn pieces(self, kinds: &[PieceKind]) -> impl Iterator<Item = Piece<'a>> + Clone {
        self.war
            .pieces()
            .filter(move |piece| kinds.contains(&piece.kind) && self.sees(*piece))
    }

    pub fn armies(self) -> impl Iterator<Item = &'a Army> + Clone {
        self.war
            .armies
            .values()
            .filter(move |army| self.sees(Piece::from(*army)))
    }

    pub fn battles(self) -> impl Iterator<Item = &'a Battle> + Clone {
        self.war.battles.values()
    }

    pub fn battle_of(self, piece: PieceId) -> Option<&'a Battle> {
        self.war.battle_of(piece)
    }

    pub fn army(self, which: impl Into<Which>) -> Result<&'a Army> {
        Ok(&self.war.armies[self.find(which, &[PieceKind::Army])?.id])
    }

    pub fn commanded_army(self, which: impl Into<Which>) -> Result<&'a Army> {
        Ok(&self.war.armies[self.commanded(which, &[PieceKind::Army])?.id])
    }

    pub fn brigade(self, which: impl Into<Which>) -> Result<&'a Brigade> {
        Ok(&self.war.brigades[self.find(which, &[PieceKind::Brigade])?.id])
    }

    /// A piece that the viewer may act for.
    pub fn commanded(self, which: impl Into<Which>, kinds: &[PieceKind]) -> Result<Piece<'a>> {
        let piece = self.find(which, kinds)?;
        if self.viewer.may_command(piece) {
            Ok(piece)
        } else {
            refuse(format!(
                "{} is not yours: only its player or a GM can act for it.",
                piece.name
            ))
        }
    }

    /// What the viewer cannot see is refused in the same words as what does not exist.
    pub fn find(self, which: impl Into<Which>, kinds: &[PieceKind]) -> Result<Piece<'a>> {
        let what = || kinds.iter().map(|kind| kind.noun()).join(" or ");
        match which.into() {
            Which::Id(id) => {
                let fits = |piece: &Piece| kinds.contains(&piece.kind) && self.sees(*piece);
                let piece = self.war.piece(id).filter(fits);
                piece.ok_or_else(|| Refusal(format!("That {} is gone.", what())))
            }
            Which::Named(name) => {
                let Some(id) = self.known_as(&name, kinds)? else {
                    let hint = suggestion(&name, self.pieces(kinds).map(|piece| piece.name));
                    return refuse(format!(
                        "There is no {} called \"{}\" here.{hint}",
                        what(),
                        clip(&name, 60)
                    ));
                };
                match self.sightings().find(|(sighted, _)| *sighted == id) {
                    Some((_, seen)) => refuse(format!(
                        "{} is not of your side, and the fog hides its numbers. /army show tells \
                         what you know of it.",
                        seen.name
                    )),
                    None => self.find(id, kinds),
                }
            }
            Which::Only => self.only(kinds, &what()),
        }
    }

    /// What `typed` names among the pieces that the viewer sees and the armies that they have sighted.
    pub(super) fn known_as(self, typed: &str, kinds: &[PieceKind]) -> Result<Option<PieceId>> {
        let seen = self.pieces(kinds).map(|piece| (piece.id, piece.name));
        let sighted = self
            .sightings()
            .filter(|_| kinds.contains(&PieceKind::Army));
        let sighted = sighted.map(|(id, seen)| (id, seen.name.as_str()));
        // The whole name of a piece of another kind is not taken for a beginning.
        let others = self.war.pieces().filter(|piece| {
            !kinds.contains(&piece.kind) && same(piece.name, typed) && self.sees(*piece)
        });
        let known = self.tell_apart(seen.chain(sighted));
        let known = known.iter().map(|(id, name)| (*id, name.as_ref()));
        // A player's own army needs no faction after its name.
        let own = self.pieces(kinds).filter(|piece| self.viewer.plays(*piece));
        let named = |piece: Piece<'a>| (piece.id, piece.name);
        let named = pick(typed, known.chain(own.chain(others).map(named)))?;
        let fits = |id: &PieceId| {
            self.war
                .piece(*id)
                .is_none_or(|piece| kinds.contains(&piece.kind))
        };
        Ok(named.filter(fits))
    }

    /// The viewer's own piece; for a GM without one, the GM's side; then whatever is there.
    fn only(self, kinds: &[PieceKind], what: &str) -> Result<Piece<'a>> {
        let all = self.pieces(kinds);
        let own = all.clone().filter(|piece| self.viewer.plays(*piece));
        let mut fitting = own.collect_vec();
        if fitting.is_empty() && self.viewer.is_gm {
            fitting.extend(all.clone().filter(|piece| piece.player.is_none()));
        }
        let has_none = fitting.is_empty();
        if has_none {
            fitting.extend(all);
        }
        let fights_here = |piece: &&Piece| {
            self.battle_of(piece.id)
                .is_some_and(|battle| battle.channel == self.viewer.channel)
        };
        let fighting = fitting.iter().filter(fights_here).exactly_one();
        match (fitting.as_slice(), fighting) {
            ([only], _) | (_, Ok(only)) => Ok(*only),
            (all, _) if all.is_empty() || (has_none && !self.viewer.is_gm) => refuse(format!(
                "You have no {what} here. Name one, or make your own with /{} create.",
                kinds[0].noun()
            )),
            (all, _) => refuse(format!(
                "Which {what}? Name one: {}",
                clip(&all.iter().take(20).map(|piece| piece.name).join(", "), 300)
            )),
        }
    }

    pub fn battle(self, which: impl Into<Which<BattleId>>) -> Result<&'a Battle> {
        let over = || Refusal("That battle is over.".into());
        match which.into() {
            Which::Id(id) => self.war.battles.get(&id).ok_or_else(over),
            Which::Named(name) => self.battle_named(&name),
            Which::Only => self.battle_here(),
        }
    }

    /// A battle also goes by the name of any piece in it.
    fn battle_named(self, name: &str) -> Result<&'a Battle> {
        let by_name = self.battles().map(|battle| (battle.id, &*battle.name));
        let members =
            |battle: &'a Battle| self.members(battle).map(|piece| (battle.id, piece.name));
        let by_piece = self.battles().flat_map(members);
        // The whole name of a finished battle is not taken for a beginning.
        let past = self.battle_names().filter(|(_, known)| same(known, name));
        let picked = pick(name, by_name.clone().chain(by_piece).chain(past))?;
        if let Some(battle) = picked.and_then(|id| self.war.battles.get(&id)) {
            return Ok(battle);
        }
        let hint = suggestion(name, by_name.map(|(_, known)| known));
        let name = clip(name, 60);
        refuse(format!(
            "No battle called \"{name}\" is being fought.{hint}"
        ))
    }

    fn battle_here(self) -> Result<&'a Battle> {
        let is_here = |battle: &&Battle| battle.channel == self.viewer.channel;
        let is_own = |battle: &&Battle| self.members(battle).any(|piece| self.viewer.plays(piece));
        let here = self.battles().filter(is_here).collect_vec();
        match (&here[..], here.iter().copied().filter(is_own).exactly_one()) {
            (&[only], _) | (_, Ok(only)) => Ok(only),
            // A quick fight is often left where it stood once the table has its answer.
            ([.., newest], _) if self.runs_quick_fight(newest) => Ok(newest),
            ([], _) if let Some(own) = self.battles().find(is_own) => refuse(format!(
                "Your battle, {}, is fought in another channel. Go there, or name it with the \
                 battle option.",
                own.name
            )),
            ([], _) => refuse(
                "There is no battle in this channel. Open one with /battle start, or name one \
                 with the battle option.",
            ),
            (all, _) => refuse(format!(
                "Which battle? Name one: {}",
                clip(&all.iter().map(|battle| &battle.name).join(", "), 300)
            )),
        }
    }

    /// Those who fight in the open are known to all.
    pub fn members(self, battle: &Battle) -> impl Iterator<Item = Piece<'a>> {
        battle
            .fight
            .members()
            .filter_map(move |member| self.war.piece(member.id))
    }
}
