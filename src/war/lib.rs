//! One war: its state, the actions on it, who may take them, and what each viewer may see.
//!
//! Every action is a method of [`Step`]. It returns what happened as data, or a [`Refusal`], after
//! which the war is rolled back. Whatever is shown to anyone is read through a [`View`].

mod archive;
mod battles;
mod campaign;
mod deadlines;
mod letters;
mod log;
mod outbox;
mod pictures;
mod pieces;
mod players;
mod refusal;
mod server;
mod settings;
mod step;
#[cfg(test)]
mod tests;
mod undo;
mod upgrade;
mod view;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use archive::{
    ExportWriter, Forgetting, Import, ImportedLog, MAX_EXPORT_BYTES, Packed, UnpackedImport,
};
pub use battles::challenge::{Challenge, Started, Terms};
pub use battles::characters::{Feats, FieldWade};
pub use battles::joining::{Joined, Newcomer};
pub use battles::table::{Claim, Reported};

pub use battles::mass::{
    Arrival, Done, FIGHTERS, Hardship, Homecoming, MassMatchup, MassReport, MassTerms,
    NewCharacter, Setup, Unheeded,
};
pub use battles::mass::{AttackChoice, Opened};
pub use battles::orders::{Advice, Commanded, Given, ORDERED, Roster, StanceAdvice, Wanted};
pub use battles::report::{FieldArmy, FieldReport};
pub use battles::rounds::{Ending, Fought, Progress};
pub use battles::{Battle, BattleMember, Fight, PastFight};
pub use campaign::party::{KnownParty, Neighbour, Preparation, Way};
pub use campaign::{
    Annal, CampaignInfo, Chronicle, Defences, Garrison, KnownPlace, MAX_SKETCHES, MAX_WORDS,
    Overture, Parleyed, PlaceEdit, PublicBoard, Resolved, Ruling, SealedOrder, Secret, Station,
    TypedOrder, UnsealedPost, VoteCount,
};
pub use campaign::{
    ArmySetup, FactionEdit, FactionSetup, FactionSheet, MAX_SCENARIO_BYTES, ReadyWar, ScenarioFile,
};
pub use campaign::{MapExtras, MapProposal};
pub use deadlines::{Clock, DeadlineEdit, Deadlines, MAX_UNATTENDED, Rung, Timed, Wait};
pub use letters::{
    Address, Correspondent, Envelope, KnownLetter, LETTERS_A_TURN, LETTERS_KEPT, Letter,
    LetterPart, MAX_LETTER,
};
pub use log::LogEntry;
pub use outbox::{
    Addressee, Alert, BattleCard, BoardAnswer, BoardTask, Bulletin, BulletinLine, HeldPing,
    Obstacle, Occasion, OutboxJob, PINGS_IN_MESSAGE, PingLevel, PostKind, PostedCard,
    QueuedMessage, Retry, Room, RoomAnswer, RoomKeeping, RoomTask, SentPost, Undelivered, WarBoard,
};
pub use pictures::picture_key;
pub use pieces::armies::{Identity, MAX_PIECES, NewArmy};
pub use pieces::brigades::BrigadeEdit;
pub use pieces::edit::ArmyEdit;
pub use pieces::forces::{ChangedForce, ForceEdit};
pub use players::attendance::Entrance;
pub use players::membership::{FreeArmy, JoinRequest, Joining, NewMember};
pub use players::notices::{ArmyDifference, News, Notice};
pub use players::rights::Holdup;
pub use refusal::{MAX_NAME, Refusal, Result, name, refuse};
pub use server::characters::{CharacterSheet, MAX_STAT_BLOCK, SavedCharacter};
pub use server::honour::{HonourRoll, Honours, Laureate, Laurel};
pub use server::macros::{Macro, Macros, Personal, delete_macro, no_such_macro, save_macro};
pub use server::secret::SecretRoll;
pub use server::{DEFAULT_WAR, Server, WarListing};
pub use settings::house_rules::{HouseRules, Proposal};
pub use settings::{Settings, SettingsEdit};
pub use step::{Actor, Step};
pub use undo::{MAX_UNDO, Undo, UndoSearch, UndoTarget};
pub use view::{Piece, PieceKind, View, Viewer, Which};

use tercio_draw::map::Overlay;
use tercio_ids::{BattleId, LetterId, MessageId, PieceId, RequestId, RoomId, UserId};
use tercio_rules::army::Army;
use tercio_rules::book::Rulebook;
use tercio_rules::campaign::Campaign;
use tercio_rules::map::Map;
use tercio_rules::mass::Force;
use tercio_rules::orders::{Allotment, Brigade, Orders};
use tercio_store::table::{Keeping, Listed, Single, Table, Tables};

/// Counters that never go back, so that an old button or log entry never means something new.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counters {
    pub last_id: u32,
    pub last_entry: u64,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct War {
    pub settings: Single<Settings>,
    pub house_rules: Single<Option<HouseRules>>,
    pub armies: Table<Army, PieceId>,
    pub brigades: Table<Brigade, PieceId>,
    pub forces: Table<Force, PieceId>,
    /// The command dice of armies that are in no battle, by army.
    pub drills: Table<Orders, PieceId>,
    pub challenges: Table<Challenge, BattleId>,
    pub battles: Table<Battle, BattleId>,
    pub past_fights: Table<PastFight, BattleId>,
    pub last_cards: Table<PostedCard, BattleId>,
    /// The victories and defeats that count for the roll of honour, oldest first.
    pub laurels: Table<Laurel, u32>,

    /// The names of armies and forces that are no more, by which `/log` still finds them.
    pub bygones: Table<String, PieceId>,
    /// Orders that are being tapped in, by army or brigade.
    pub drafts: Table<Vec<Allotment>, PieceId>,
    pub proposal: Single<Option<Proposal>>,
    pub map: Single<Option<Map>>,
    pub backdrop: Single<Option<tercio_draw::map::Backdrop>>,
    map_proposal: Single<Option<MapProposal>>,
    pub campaign: Campaign,
    pub campaign_info: Single<CampaignInfo>,
    /// The last two turns in which each player looked at their card.
    pub looks: Table<[u32; 2], UserId>,
    /// By player, oldest first.
    pub notices: Table<Vec<Notice>, UserId>,
    pub requests: Table<JoinRequest, RequestId>,
    /// Runs of log entries, in order, that are of a war which an import or its undo has replaced.
    pub hidden_log: Single<Vec<Range<u64>>>,
    pub counters: Single<Counters>,
    pub outbox: Table<QueuedMessage, u64>,
    pub sent_posts: Table<SentPost, MessageId>,
    pub held_pings: Table<HeldPing, UserId>,
    pub rooms: Table<Room, RoomId>,
    pub room_keeping: Single<RoomKeeping>,
    pub war_board: Single<WarBoard>,
    pub deadlines: Single<Deadlines>,
    pub clocks: Table<Clock, BattleId>,
    /// By turn.
    pub annals: Table<Annal, u32>,
    /// For the replay, by the turn at whose beginning each was taken.
    pub sketches: Table<Overlay, u32>,
    pub letters: Table<Letter, LetterId>,
    /// Oldest first.
    pictures: Single<Vec<pictures::KeptPicture>>,
    /// Not stored. The first release let a player keep the armies of a side that they had left, so
    /// the next step checks every army of a war that came from it, or from a file.
    has_unchecked_sides: bool,
}

impl Tables for War {
    fn tables(&mut self) -> Vec<Listed<'_>> {
        use Keeping::{Aside, Game, Subject};
        let Self {
            armies,
            battles,
            brigades,
            challenges,
            drills,
            forces,
            hidden_log,
            past_fights,
            last_cards,
            laurels,
            house_rules,
            settings,
            map,
            backdrop,
            map_proposal,
            campaign,
            notices,
            requests,
            campaign_info,
            annals,
            sketches,
            letters,
            deadlines,
            clocks,
            bygones,

            looks,
            counters,
            drafts,
            outbox,
            sent_posts,
            held_pings,
            rooms,
            room_keeping,
            war_board,
            proposal,
            pictures,
            has_unchecked_sides: _,
        } = self;
        let Campaign {
            course,
            factions,
            sightings,
            posts,
            diaries,
            places,
            clashes,
            foraged,
            careers,
            party,
        } = campaign;
        vec![
            ("army", Subject, armies),
            ("battle", Subject, battles),
            ("brigade", Subject, brigades),
            ("challenge", Subject, challenges),
            ("drill", Subject, drills),
            ("force", Subject, forces),
            (archive::HIDDEN_LOG, Game, &mut hidden_log.table),
            ("past", Game, past_fights),
            ("rules", Game, &mut house_rules.table),
            ("settings", Game, &mut settings.table),
            ("map", Game, &mut map.table),
            ("backdrop", Game, &mut backdrop.table),
            ("preview", Aside, &mut map_proposal.table),
            ("course", Game, &mut course.table),
            ("faction", Game, factions),
            ("sighting", Game, sightings),
            ("station", Game, posts),
            ("diary", Game, diaries),
            ("place", Game, places),
            ("clash", Game, clashes),
            ("foraged", Game, foraged),
            ("career", Game, careers),
            ("party", Game, &mut party.table),
            ("laurel", Game, laurels),
            ("notice", Game, notices),
            ("request", Aside, requests),
            ("gazette", Game, &mut campaign_info.table),
            ("annal", Game, annals),
            ("sketch", Game, sketches),
            ("letter", Game, letters),
            ("deadlines", Aside, &mut deadlines.table),
            ("clock", Aside, clocks),
            ("card", Aside, last_cards),
            ("bygone", Aside, bygones),
            ("pictures", Aside, &mut pictures.table),
            ("look", Aside, looks),
            ("counters", Aside, &mut counters.table),
            ("draft", Aside, drafts),
            ("post", Aside, outbox),
            ("sent", Aside, sent_posts),
            ("ping", Aside, held_pings),
            ("room", Aside, rooms),
            ("keeping", Aside, &mut room_keeping.table),
            ("board", Aside, &mut war_board.table),
            ("proposal", Aside, &mut proposal.table),
        ]
    }

    fn upgrade<'a>(
        &mut self,
        key: &str,
        json: Option<&'a str>,
    ) -> tercio_store::Result<Option<Cow<'a, str>>> {
        upgrade::for_war(self, key, json)
    }

    fn wake_at(&self) -> Option<i64> {
        // A step that completes the turn leaves it to the timers, which resolve it as a step of its own.
        if self.is_turn_complete() {
            return Some(0);
        }
        let wake = self.next_job().into_iter().chain(self.next_alarm()).min()?;
        Some(wake.as_second() + i64::from(wake.subsec_nanosecond() > 0))
    }
}

impl War {
    pub fn rules(&self) -> &Arc<Rulebook> {
        self.house_rules
            .as_ref()
            .map_or(Rulebook::standard(), |house| &house.book)
    }

    pub fn new_id(&mut self) -> u32 {
        let counters = self.counters.edit();
        counters.last_id += 1;
        counters.last_id
    }

    /// Everything that has a name and can have a player, whoever may see it.
    pub fn pieces(&self) -> impl Iterator<Item = Piece<'_>> + Clone {
        self.armies
            .values()
            .map(Piece::from)
            .chain(self.brigades.values().map(Piece::from))
            .chain(self.forces.values().map(Piece::from))
    }

    pub fn piece(&self, id: PieceId) -> Option<Piece<'_>> {
        let army = self.armies.get(&id).map(Piece::from);
        army.or_else(|| self.brigades.get(&id).map(Piece::from))
            .or_else(|| self.forces.get(&id).map(Piece::from))
    }

    /// The battle that a piece takes part in, even if it has left the field.
    pub fn battle_of(&self, piece: PieceId) -> Option<&Battle> {
        self.battles
            .values()
            .find(|battle| battle.fight.members().any(|member| member.id == piece))
    }
}
