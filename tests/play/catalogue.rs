//! A working use of every command, and who may make it. `rights` plays these, and the commands
//! benchmark times them.

use tercio::terminal::SentReply;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Who {
    Anyone,
    /// Ann, whose pieces the lines name.
    Player,
    Gm,
}

pub struct Case {
    /// The channel, whose scene is in [`SCENES`].
    pub channel: &'static str,
    pub who: Who,
    /// What a GM does first.
    pub before: &'static str,
    pub line: &'static str,
}

/// How a GM sets up each channel's war.
pub const SCENES: [(&str, &str); 4] = [
    (
        "general",
        "/army create name:Swedes player:@ann troops:2 jaegers, 3 tercios, dragoons, gendarmes funds:20000 renown:3 speciality:reaper
        /army create name:Imperials player:@bob troops:2 jaegers, 3 tercios, dragoons, gendarmes funds:9000
        /army create name:Bandits troops:9 tercios funds:9000
        /brigade create name:Blue command:10 battalions:4 disorder:2 1 player:@ann
        /force create name:Militia count:40 hd:1 player:@ann
        /force create name:Orcs count:35 hd:1",
    ),
    (
        "war",
        "/campaign start name:Sample sample:true
        /campaign join army:Royal Army player:@ann
        /campaign join army:Blue Brigade player:@bob",
    ),
    (
        "mapless",
        "/campaign start name:Flanders
        /army create name:Spinola faction:Spain player:@ann troops:9 tercios, basilisks, sappers funds:20000
        /army create name:Nassau faction:States player:@bob troops:9 tercios funds:9000
        /campaign place name:Breda kind:major holder:States
        /campaign place name:Antwerp kind:major holder:Spain",
    ),
    ("empty", "/help"),
];

const FIELD: &str = "/battle start attacker:Swedes defender:Imperials";
const SWARM: &str = "/battle start attacker:Militia defender:Orcs rules:swarm";
const WAR_ROLL: &str = "/battle start attacker:Militia defender:Orcs rules:war-roll";
const SIEGE: &str = "/siege open army:Spinola place:Breda";

macro_rules! cases {
    ($($channel:literal { $($who:ident: $([$before:expr])? $line:literal,)* })*) => {
        &[$($(Case { channel: $channel, who: Who::$who, before: [$($before,)? ""][0], line: $line },)*)*]
    };
}

pub const CASES: &[Case] = cases! {
    "general" {
        Anyone: "/army create name:Danes",
        Anyone: "/army show army:Swedes",
        Anyone: [FIELD] "/army show army:Swedes",
        Anyone: "/army list",
        Player: "/army recruit army:Swedes troops:2 dragoons",
        Player: "/army dismiss army:Swedes troops:jaegers",
        Player: "/army assets army:Swedes assets:varangians",
        Gm: "/army rest army:Swedes",
        Player: "/army give army:Swedes player:@bob",
        Player: "/army split army:Swedes troops:tercios",
        Player: ["/army split army:Swedes troops:tercios name:Wing"] "/army merge army:Swedes with:Wing",
        Player: "/army send army:Swedes to:Imperials gold:100",
        Player: "/army edit army:Swedes commander:Horn",
        Gm: "/army edit army:Swedes shock:30",
        Player: "/army disband army:Swedes",
        Anyone: "/brigade create name:Red command:8 battalions:3",
        Anyone: "/brigade show name:Blue",
        Player: "/brigade edit name:Blue disorder:1",
        Player: "/brigade round name:Blue",
        Player: "/brigade disband name:Blue",
        Player: "/orders roll force:Blue",
        Player: "/orders assign force:Blue dice:1",
        Player: [FIELD] "/orders assign force:Swedes dice:1 1 2 2",
        Player: [FIELD] "/orders advise force:Swedes",
        Player: "/orders plan army:Swedes plan:advised",
        Player: "/battle start attacker:Swedes defender:Imperials",
        Player: "/battle start attacker:Swedes",
        Player: [FIELD] "/battle round",
        Anyone: [FIELD] "/battle status",
        Anyone: "/battle forecast attacker:Militia defender:Orcs",
        Anyone: "/battle forecast attacker:Swedes defender:Bandits",
        Player: ["/battle start attacker:Bandits defender:Imperials"] "/battle join army:Swedes side:attacker",
        Gm: [FIELD] "/battle modifier army:Swedes name:Hill stat:Shock amount:2",
        Player: [FIELD] "/battle withdraw army:Swedes",
        Player: [FIELD] "/battle end",
        Gm: [FIELD] "/battle deadline in:2 days",
        Anyone: "/battle quick attacker:100 snakes 5HD defender:50 soldiers 1HD",
        Player: [SWARM] "/battle round",
        Player: [SWARM] "/battle strike damage:2d6 target:Orcs",
        Player: [SWARM] "/battle save group:Militia difficulty:12",
        Player: [SWARM] "/battle target group:Militia target:Orcs",
        Player: [WAR_ROLL] "/battle wade character:Ulf luck:9 charisma:12 side:attacker table:true",
        Player: ["/battle start attacker:Militia defender:Orcs\n/battle wade character:Ulf luck:1 attention:high side:attacker table:true player:@ann"]
            "/battle rejoin character:Ulf",
        Gm: [FIELD] "/battle deed deed:leader side:attacker",
        Gm: [FIELD] "/battle wade character:Ulf luck:9 side:attacker",
        Gm: [WAR_ROLL] "/battle advantage side:attacker name:Catapult",
        Gm: [SWARM] "/battle condition side:attacker name:Hunger",
        Gm: [WAR_ROLL] "/battle multiply by:10",
        Gm: ["/battle start attacker:Militia defender:Orcs rules:swarm\n/battle strike damage:3 target:Orcs"] "/battle heal target:Orcs amount:2",
        Anyone: "/initiative enemies:4 goblins",
        Anyone: "/character save name:Mira stats:HP 24, AC 16, Axe +5 1d8+3",
        Anyone: "/character list",
        Gm: ["/character save name:Brand stats:HP 9"] "/character delete name:Brand",
        Anyone: "/force create name:Wolves count:12 hd:2",
        Anyone: "/force show force:Militia",
        Anyone: "/force list",
        Player: "/force edit name:Militia rename:Levy",
        Player: "/force give name:Militia player:@bob count:10",
        Player: ["/force give name:Militia player:@ann count:10 part:Wing"] "/force merge name:Militia part:Wing",
        Player: "/force disband name:Militia",
        Anyone: "/roll dice:4d6kh3",
        Anyone: "/roll dice:d20 secret:gm",
        Anyone: "/roll dice:5d10>6",
        Anyone: "/odds dice:50d20kh25 target:400",
        Anyone: "/macro save name:fireball dice:8d6",
        Gm: "/macro save name:volley dice:16d6 4+ server:true",
        Anyone: ["/macro save name:volley dice:16d6 4+ server:true"] "/macro list",
        Anyone: ["/campaign settings factions:Union, League"] "/campaign status",
        Gm: ["/macro save name:volley dice:16d6 4+ server:true"] "/macro delete name:volley server:true",
        Anyone: "/log army:Swedes",
        Gm: ["/army rest army:Swedes"] "/undo",
        Gm: ["/army rest army:Swedes\n/army rest army:Bandits"] "/undo steps:2",
        Anyone: "/rules topic:Assets",
        Anyone: "/help",
        Anyone: "/privacy",
        Anyone: "/campaign rules",
        Gm: "/campaign rules preset:legions",
        Gm: "/campaign settings command_dice:3",
        Gm: "/campaign export",
    }
    "war" {
        Anyone: "/campaign status",
        Anyone: "/campaign settings",
        Player: "/army show army:Royal Army",
        Anyone: ["/letter from:Blue Brigade to:Royal Army text:Yield"] "/letter",
        Gm: "/campaign scenario",
        Gm: "/campaign join army:Old Tercios player:@cat",
        Player: "/campaign leave player:@ann",
        Gm: "/campaign leave player:@bob",
        Gm: "/campaign join faction:The Crown player:@cat",
        Anyone: ["/turn advance\n/campaign leave player:@ann"] "/campaign join faction:The Crown",
        Gm: "/campaign bring army:Bandits faction:The Crown",
        Gm: "/campaign place name:Bergmond walls:5",
        Gm: "/campaign deploy army:Royal Army at:Richeroy",
        Player: "/campaign pact with:The League terms:truce faction:The Crown",
        Gm: "/campaign victory condition:last standing",
        Anyone: ["/turn advance"] "/campaign chronicle",
        Gm: "/campaign end",
        Gm: "/campaign delete",
        Player: "/turn show army:Royal Army",
        Player: "/turn order army:Royal Army do:besiege target:Bergmond",
        Player: "/turn ready army:Royal Army",
        Gm: "/turn advance",
        Gm: "/turn preview",
        Anyone: ["/turn order army:Royal Army do:other target:Bribe the ferryman"] "/turn show",
        Gm: ["/turn order army:Royal Army do:other target:Bribe the ferryman"] "/turn rule army:Royal Army ruling:He agrees",
        Gm: ["/turn advance"] "/turn undo",
        Player: "/letter to:The League text:Yield",
        Player: ["/letter from:Blue Brigade to:Royal Army text:Yield"] "/letter from:Royal Army to:GM text:May we ford here?",
        Gm: "/turn tell to:all text:The river floods",
        Gm: "/turn tell to:Royal Army text:A spy returns",
        Gm: "/turn deadline every:2 days",
        Gm: ["/turn deadline every:2 days"] "/turn pause",
        Anyone: "/turn quiet hours:22:00-08:00",
        Gm: "/party create name:The Rats at:Bergmond",
        Gm: ["/party create name:The Rats at:Bergmond"] "/party move to:Valmont",
        Gm: ["/party create name:The Rats at:Bergmond"] "/party show",
        Gm: "/battle deed deed:sleep army:Blue Brigade",
        Anyone: "/map show",
        Gm: "/map edit hex:E5 terrain:marsh",
    }
    "mapless" {
        Gm: "/siege open army:Spinola place:Breda",
        Anyone: [SIEGE] "/siege status",
        Player: [SIEGE] "/siege assault army:Spinola",
        Player: [SIEGE] "/siege sap army:Spinola",
        Player: ["/siege open army:Nassau place:Antwerp"] "/siege sally place:Antwerp",
    }
    "empty" {
        Gm: "/campaign start name:Another",
        Gm: "/campaign channel war:Sample",
        Gm: ["/campaign start name:Third"] "/map generate seed:1618",
        Gm: ["/campaign start name:Fourth"] "/campaign import file:war.json",
    }
};

/// Fails when a registered command has no case.
pub fn check_complete() {
    let commands = crate::schema::commands();
    let is_played = |name: &String| {
        CASES
            .iter()
            .any(|case| format!("{} ", case.line).starts_with(&format!("{name} ")))
    };
    let missing: Vec<_> = commands
        .iter()
        .map(|command| &command.name)
        .filter(|name| !is_played(name))
        .collect();
    assert!(missing.is_empty(), "add a case for {missing:?}");
}

/// Gives the table the file that a case imports: the open war of its server.
pub async fn attach_export(game: &mut crate::game::Game) {
    let export = game.play("in general\n/campaign export").await;
    game.table
        .attach("war.json", export.files().next().unwrap().bytes.clone());
}

/// `BattleRound` for the custom id `[1,{"Battle":{"Round":[4,0]}}]`.
pub fn kind(custom_id: &str) -> String {
    custom_id.split('"').skip(1).step_by(2).take(2).collect()
}

/// The kind of each button, menu and form of a reply, and a line that uses it.
pub fn controls(reply: &SentReply) -> Vec<(String, String)> {
    let tapped = reply.components().map(|control| {
        let line = match control.options.first() {
            Some(choice) => format!("select {}", choice.name),
            None => format!("click {}", control.name()),
        };
        (kind(&control.custom_id), line)
    });
    let filled = reply.modal.iter().map(|modal| {
        let first = modal.inputs().next().unwrap().name();
        (kind(&modal.custom_id), format!("submit \"{first}=forage\""))
    });
    tapped.chain(filled).collect()
}
