//! What buttons, menus and modals do. All that one needs is in its `custom_id` and the store, so it
//! works after any restart.

use serde::{Deserialize, Serialize};

use tercio::bot::reply::ControlId;
use tercio::draw::map::PictureFrame;
use tercio::ids::{BattleId, FactionId, LetterId, PictureId, PieceId, RequestId, Subject, UserId};
use tercio::rules::book::Stance;
use tercio::rules::campaign::{Relation, Verb};
use tercio::rules::field::{Losses, Side};
use tercio::rules::map::Hex;
use tercio::rules::mass::Deed;
use tercio::rules::orders::Order;
use tercio::war::{Address, AttackChoice, MapExtras};

/// Each subject has its own enum of taps. The names of the variants are in messages that players
/// keep, so they must not change.
macro_rules! taps {
    ($($subject:ident($tap:ty)),* $(,)?) => {
        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        pub enum Tap {
            $($subject($tap),)*
            Cancel,
        }

        $(impl From<$tap> for ControlId {
            fn from(tap: $tap) -> Self {
                Self::new(&Tap::$subject(tap))
            }
        })*
    };
}

taps! {
    Archive(ArchiveTap),
    Army(ArmyTap),
    Battle(BattleTap),
    Brigade(BrigadeTap),
    Campaign(CampaignTap),
 Character(CharacterTap),
    Deadline(DeadlineTap),
    Dice(DiceTap),
    Faction(FactionTap),
    Help(HelpTap),
    Initiative(InitiativeTap),
    Letter(LetterTap),
    Log(LogTap),
    Map(MapTap),
    Mass(MassTap),
    Orders(OrdersTap),
    Party(PartyTap),
    Privacy(PrivacyTap),
    Pact(PactTap),
    Table(TableTap),
    Turn(TurnTap),
}

/// A war's last id and last log entry. Every step moves it on, and so does deleting the war.
pub type Stage = (u32, u64);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum ArchiveTap {
    /// How far the war had come when the GM was asked.
    Delete(Option<Stage>),
    Chronicle,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum ArmyTap {
    Raise,
    RaiseUnplayed,
    List(usize),
    Show,
    Sheet(PieceId),
    /// With the Cost that the card showed, so that a second tap finds it changed.
    Recruit(PieceId, u32),
    Dismiss(PieceId, u32),
    /// With the Supplies that the card showed.
    Buy(PieceId, u32),
    Assets(PieceId),
    Details(PieceId),
    Describe(PieceId),
    Disband(PieceId),
}

/// Each `u32` beside a battle is the number of rounds that were over when the button was drawn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum BattleTap {
    Opponents(PieceId),
    Attack(PieceId),
    RolledEnemy(PieceId),
    Accept(BattleId),
    Decline(BattleId),
    Admit(
        BattleId,
        u32,
        PieceId,
        Side,
        #[serde(default, skip_serializing_if = "Option::is_none")] Option<u64>,
    ),
    Status(BattleId),
    Round(BattleId, u32),
    Deal(BattleId, u32, Deal),
    ByHand(BattleId, u32),
    Plans(BattleId),
    AskWithdraw(BattleId, u32),
    Withdraw(BattleId, u32),
    End(BattleId, u32),
    /// The log entry of a card, and the page of it that is turned to.
    Dice(BattleId, u64, Option<usize>),
    LineUp(BattleId),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum BrigadeTap {
    Show(PieceId),
    /// A pick names a battalion and its new disorder. The number tells a card's menus apart.
    Disorder(PieceId, usize),
    /// A pick is the successes of real dice, when so many rounds were over.
    Rolled(PieceId, u32),
}

/// For a battle on a real table. A side is the winner, and none is a draw.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum TableTap {
    Won(BattleId, Option<Side>),
    Report(BattleId, Option<Side>, Losses),
    Confirm(BattleId, Option<Side>, Losses),
    Dispute(BattleId),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum PartyTap {
    Arrive,
    Disband,
    /// With the deeds that waited against the army, so that a second tap finds more.
    Deed(PieceId, Deed, usize),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum CampaignTap {
    Join,
    Claim,
    AdoptRules(RequestId),
    LetIn(RequestId),
    TurnAway(RequestId),
    /// The GM's menu of requests.
    LetInPicked,
    /// Picks the side and the army for whoever taps it.
    JoinWar,
    /// Ends a newcomer's probation, or with `false` has it last until then.
    Vouch(UserId, bool),
    Honour,
    /// Strikes the deleted war that is picked off the roll of honour.
    StrikeOff,
}

/// Each `u32` is a checksum of a faction's name, and `None` is a new faction.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum FactionTap {
    Briefing,
    List,
    Edit(Option<u32>),
    Save(Option<u32>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum DeadlineTap {
    Pause(bool),
    /// The menu of ping levels.
    Pings,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Audience {
    All,
    Me,
    Gms,
}

/// What is wanted of some notation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    Roll(Audience),
    /// With a target, if any.
    Odds(Option<i64>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum DiceTap {
    Again(Audience),
    Odds,
    Reading(usize, Purpose),
    Reveal(u64),
    /// With the notation itself, under a card that has no footer.
    Of(Purpose, String),
    /// Rolls the macro picked in a menu.
    Macro,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum HelpTap {
    Welcome,
    Goal,
    Command,
    Rules,
    CampaignRules,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum LetterTap {
    /// A page of the viewer's letters.
    List(usize),
    /// The letter that is picked in a menu.
    Read,
    /// Whoever is picked in a menu is to get a letter.
    Pick,
    Write(Address),
    Reply(LetterId),
    /// The form of a letter from the first to the second.
    Written(Address, Address),
    /// The form of the GM's word, which without an address is for everyone.
    Told(Option<Address>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum LogTap {
    /// A subject, and the entry below which the page starts.
    Page(Option<Subject>, Option<u64>),
    Jump(Option<Subject>),
    /// So many steps, if the war's last entry and last id are still these.
    Undo(
        usize,
        u64,
        #[serde(default, skip_serializing_if = "Option::is_none")] Option<u32>,
    ),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum MapTap {
    /// From another card, which stays.
    Open,
    Show(Look),
    ZoomTo(Look),
    /// Applies the map of a preview.
    Adopt(RequestId, MapExtras),
    /// Shows the map's picture in a frame that is not yet saved.
    LineUp(PictureFrame, Nudge, Corner),
    SaveFrame(PictureFrame),
    RemovePicture,
    /// Puts a picture that a GM has seen under the map, with their `replace` option.
    UsePicture(PictureId, bool),
}

/// How far a tap moves the map's picture.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Nudge {
    Long,
    Short,
    Tiny,
}

/// What a GM looks at while lining the picture up.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Corner {
    All,
    First,
    Last,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum MassTap {
    /// A battle, its runs of rounds when the button was drawn, and the rounds to fight.
    Fight(BattleId, u32, u32),
    Forces(usize),
    /// The form of a force's stats, and that form filled in. `None` is a new force.
    Mend(PieceId),
    Described(Option<PieceId>),
    /// Ends the melee of a field battle's wader, with every enemy slain or none.
    Melee(BattleId, usize, bool),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum CharacterTap {
    /// Opens the form for the character whom the card names.
    Mend,
    Save,
    PlayNext,
}

/// A `u32` straight after the battle is the fight's runs in a turn's taps, and a group's key in the others.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum InitiativeTap {
    Join(BattleId, Option<Side>),
    /// The form of a player who has saved no character.
    JoinAs(BattleId, Side),
    Wade(BattleId, Side),
    Next(BattleId, u32),
    Roll(BattleId, u32),
    /// Shows the targets of an attack, or with `None` the attacks again.
    Aim(BattleId, u32, Option<AttackChoice>),
    /// With the target's key, unless that is picked in a menu.
    Attack(BattleId, u32, AttackChoice, Option<u32>),
    Manage(BattleId),
    /// Shows the group that is picked.
    Group(BattleId),
    /// The flag takes in all that were described with the group.
    AskStats(BattleId, u32, bool),
    Stats(BattleId, u32, bool),
    AskCondition(BattleId, u32),
    Condition(BattleId, u32),
    Out(BattleId, u32, bool),
    AskEnemies(BattleId),
    Enemies(BattleId),
    Numbers(BattleId, bool),
    InRounds(BattleId),
    End(BattleId),
}

/// How a tap shares out the dice.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Deal {
    Advised,
    Even,
    Draft,
    Stance(Stance),
}

/// Each `u32` beside a force is the number of rounds that were over when the control was drawn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum OrdersTap {
    Roll(PieceId, u32),
    Deal(PieceId, u32, Deal),
    Panel(PieceId, u32),
    /// Turns the panel to this unit, or to the one picked.
    Unit(PieceId, u32, Option<usize>),
    /// `spent` is the dice that the panel showed as given, so that a second tap finds more.
    Die {
        force: PieceId,
        unit: usize,
        spent: u32,
        order: Option<Order>,
    },
    Clear(PieceId, u32),
    Plans(PieceId),
    Plan(PieceId, Option<Deal>),
    Reaper(PieceId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    Here,
    Everywhere,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum PrivacyTap {
    Ask(Reach),
    Remove(Reach),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum PactTap {
    Accept([FactionId; 2], Relation),
    /// The truce that this faction won in a parley.
    Refuse(FactionId),
    /// A motion of the player's own faction toward this one.
    Agree(FactionId, Relation),
    AcceptSecret([FactionId; 2], Relation),
    AgreeSecret(FactionId, Relation),
}

/// Each `u32` beside an army is the turn for which the control was drawn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum TurnTap {
    Show,
    Enlist,
    Army,
    Desk,
    Order(PieceId, u32),
    Here(PieceId, u32, Verb),
    Write(PieceId, u32),
    Written(PieceId, u32),
    Ready(PieceId, u32, bool),
    Preview,
    Advance(u32),
    AskRuling,
    WriteRuling(PieceId),
    Rule(PieceId),
}

/// How a map is looked at. It rides in the map's buttons, so its names are short.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Look {
    /// A centre and a radius, or `None` for the whole map.
    #[serde(rename = "z")]
    pub zoom: Option<(Hex, u8)>,
    #[serde(rename = "t")]
    pub in_words: bool,
    /// Only what all may know, shown to all.
    #[serde(rename = "p")]
    pub public: bool,
    /// Without the GM's picture.
    #[serde(rename = "b", default, skip_serializing_if = "std::ops::Not::not")]
    pub bare: bool,
}
