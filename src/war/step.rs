//! One action by one actor, and the checks that every action shares.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;

use super::{
    Alert, FieldReport, ImportedLog, LogEntry, Notice, PieceKind, Result, View, Viewer, War, Which,
    refuse,
};
use tercio_dice::{Counted, Dice};
use tercio_draw::picture::Picture;
use tercio_ids::{ChannelId, FactionId, LetterId, PictureId, PieceId, RoleId, Subject, UserId};
use tercio_rules::book::Rulebook;

/// Who acts, and where.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Actor {
    /// `None` for a timer.
    pub user: Option<UserId>,
    pub roles: Vec<RoleId>,
    pub manages_server: bool,
    pub channel: ChannelId,
}

impl Actor {
    /// The bot's own clock, which has a GM's rights.
    pub fn timer() -> Self {
        Self {
            user: None,
            roles: Vec::new(),
            manages_server: false,
            channel: ChannelId::default(),
        }
    }
}

pub struct Step<'a> {
    pub(super) war: &'a mut War,
    pub(super) actor: Viewer,
    /// The actor with their roles.
    pub(super) caller: Actor,
    /// A piece that the actor has given away in this step.
    pub(super) given: Option<PieceId>,
    /// Counted, as a player cannot undo a roll.
    pub dice: Counted<'a, dyn Dice + 'a>,
    pub now: Timestamp,
    /// The player whose piece a GM has moved.
    pub acted_for: Option<UserId>,
    /// What the log entry is about, besides what changes.
    pub subjects: BTreeSet<Subject>,
    /// It showed somebody a secret, so only a GM can undo it.
    pub revealed: bool,
    /// Nobody can undo it.
    pub is_final: bool,
    /// A battle outside the war's own channel has ended the war.
    pub ended_war_afield: bool,
    /// The battles that armies have gone on to after beating a small enemy, which are yet to be posted.
    pub further_battles: Vec<FieldReport>,
    /// Whom it is to tell that something awaits them.
    pub alerts: Vec<Alert>,
    /// Those whom it has pinged, or will when their quiet hours end.
    pub(super) pinged: BTreeSet<UserId>,
    /// The nonces of its posts.
    pub(super) posted: Vec<u64>,
    /// The letters that a whole faction has received or intercepted, which are yet to be shown to it.
    pub faction_letters: Vec<(FactionId, LetterId)>,
    /// It is in the middle of resolving a turn.
    pub(super) is_resolving: bool,
    /// It has resolved a turn or undone one, which every player hears of.
    pub(super) played_turn: bool,
    pub(super) is_import: bool,
    /// The armies whose players this step has told of its changes in another way.
    pub(super) ruled: BTreeSet<PieceId>,
    /// For its entry in the log.
    pub(super) notices: Vec<Notice>,
    /// Earlier log entries that this step has changed.
    pub(super) rewritten: Vec<LogEntry>,
    /// The pictures to store, or with `None`, to delete.
    pub(super) blobs: BTreeMap<PictureId, Option<Picture>>,
    /// The log that it has imported, which must be stored before the step is.
    pub imported_log: ImportedLog,
}

impl<'a> Step<'a> {
    pub fn new(war: &'a mut War, actor: &Actor, dice: &'a mut dyn Dice, now: Timestamp) -> Self {
        Self {
            actor: Viewer::of(actor, &war.settings),
            war,
            dice: Counted::new(dice),
            now,
            given: None,
            acted_for: None,
            subjects: BTreeSet::new(),
            revealed: false,
            is_final: false,
            ended_war_afield: false,
            further_battles: Vec::new(),
            alerts: Vec::new(),
            pinged: BTreeSet::new(),
            posted: Vec::new(),
            caller: actor.clone(),
            faction_letters: Vec::new(),
            is_resolving: false,
            played_turn: false,
            is_import: false,
            ruled: BTreeSet::new(),
            notices: Vec::new(),
            rewritten: Vec::new(),
            blobs: BTreeMap::new(),
            imported_log: ImportedLog::default(),
        }
    }

    pub fn view(&self) -> View<'_> {
        View {
            given: self.given,
            ..View::new(self.war, self.actor)
        }
    }

    pub fn actor(&self) -> Viewer {
        self.actor
    }

    pub fn rules(&self) -> Arc<Rulebook> {
        self.war.rules().clone()
    }

    /// Finds a piece that the actor may act for.
    pub fn command(&mut self, which: impl Into<Which>, kinds: &[PieceKind]) -> Result<PieceId> {
        let piece = self.view().commanded(which, kinds)?;
        let (id, player) = (piece.id, piece.player);
        if player.is_some() && player != self.actor.user {
            self.acted_for = player;
        }
        self.subjects.insert(id.into());
        Ok(id)
    }

    /// Refuses a change that cannot be made in the middle of a battle.
    pub fn require_at_peace(&self, id: PieceId) -> Result<()> {
        match (self.war.battle_of(id), self.war.piece(id)) {
            (Some(battle), Some(piece)) => refuse(format!(
                "{} is in a battle: {}. Fight it out, or use /battle withdraw.",
                piece.name, battle.name
            )),
            _ => Ok(()),
        }
    }
}
