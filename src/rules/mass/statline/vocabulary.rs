//! The words that tell what an unlabelled number beside them is.

/// A larger number before a weapon counts troops, and not one member's attacks.
pub const MOST_ATTACKS: i32 = 12;

/// After a bonus, these words say that the bonus holds only at times.
pub const CONDITIONS: &[&str] = &[
    "vs", "versus", "against", "if", "when", "while", "unless", "in", "on", "at", "per", "from",
];

/// After a number or dice, these words say that the amount is not damage.
pub const UNITS: &[&str] = &[
    "%",
    "'",
    "’",
    "percent",
    "round",
    "rounds",
    "turn",
    "turns",
    "minute",
    "minutes",
    "hour",
    "hours",
    "day",
    "days",
    "level",
    "levels",
    "ft",
    "feet",
    "gp",
    "cp",
    "coins",
    "appearing",
    "strength",
    "dexterity",
    "constitution",
    "point of",
    "points of str",
    "points of con",
];

/// Before dice, these say that they are no damage.
pub const HARMLESS: &[&str] = &[
    "lair",
    "wild",
    "appearing",
    "carries",
    "carrying",
    "heals",
    "regains",
    "summons",
    "take",
    "takes",
    "suffer",
    "suffers",
    "wields",
];

/// The dice of these weapon traits are not the weapon's usual damage.
pub const TRAITS: &[&str] = &["deadly", "fatal", "two-hand"];

/// The stats after these are another creature's.
pub const LEADERS: &[&str] = &["leader", "leaders", "chief", "chieftain", "led by"];

pub const ABILITIES: &[&str] = &["str", "dex", "con", "int", "wis", "wil", "cha"];

/// Besides an ability's short name, what an attack can take in place of hit points.
pub const DRAINED: &[&str] = &[
    "strength",
    "dexterity",
    "constitution",
    "intelligence",
    "wisdom",
    "charisma",
    "ability",
];

/// A save straight after these is the victim's, or holds only against them.
pub const THREATS: &[&str] = &[
    "poison",
    "poisonous",
    "venom",
    "venomous",
    "disease",
    "paralysis",
    "paralyzation",
    "petrification",
    "fear",
    "charm",
    "sleep",
    "stun",
    "drain",
    "web",
    "gaze",
    "breath",
    "stench",
    "acid",
    "fire",
    "cold",
    "magic",
    "spell",
    "death",
];

/// No troops are named for these.
const NATURAL_WEAPONS: &[&str] = &[
    "attack",
    "beak",
    "bite",
    "breath",
    "butt",
    "claw",
    "constrict",
    "fang",
    "fist",
    "gaze",
    "gore",
    "grab",
    "hoof",
    "hooves",
    "horn",
    "hug",
    "kick",
    "limb",
    "mandible",
    "pincer",
    "punch",
    "rend",
    "slam",
    "spell",
    "spit",
    "sting",
    "stinger",
    "stomp",
    "strike",
    "tail",
    "talon",
    "tendril",
    "tentacle",
    "touch",
    "trample",
    "tusk",
    "weapon",
];

/// Troops can be named for these, as in `50 pikes`.
const ARMS: &[&str] = &[
    "club",
    "cudgel",
    "cutlass",
    "dagger",
    "dart",
    "falchion",
    "flail",
    "glaive",
    "halberd",
    "javelin",
    "knife",
    "knives",
    "lance",
    "mace",
    "maul",
    "melee",
    "missile",
    "morningstar",
    "musket",
    "pick",
    "pike",
    "pistol",
    "polearm",
    "ranged",
    "rapier",
    "rifle",
    "rock",
    "sabre",
    "scimitar",
    "sling",
    "trident",
    "whip",
];

/// These also end longer names, such as `longsword`.
const ARM_ENDINGS: &[&str] = &["axe", "blade", "bow", "hammer", "spear", "staff", "sword"];

/// The word in lower case, as typed and without the ending of a plural.
fn forms(word: &str) -> [String; 2] {
    let word = word.trim_end_matches('.').to_lowercase();
    [word.strip_suffix('s').unwrap_or(&word).to_owned(), word]
}

pub fn is_among(word: &str, words: &[impl AsRef<str>]) -> bool {
    words
        .iter()
        .any(|known| known.as_ref().eq_ignore_ascii_case(word))
}

/// `STR` or `Strength`.
pub fn is_ability(word: &str) -> bool {
    is_among(word, ABILITIES) || is_among(word, DRAINED)
}

pub fn is_natural_weapon(word: &str) -> bool {
    (forms(word).iter()).any(|form| NATURAL_WEAPONS.contains(&form.as_str()))
}

pub fn is_weapon(word: &str) -> bool {
    let is_arm = |form: &String| {
        ARMS.contains(&form.as_str()) || ARM_ENDINGS.iter().any(|ending| form.ends_with(ending))
    };
    is_natural_weapon(word) || forms(word).iter().any(is_arm)
}

/// Whether `2 claws` or `1 long sword` can only be what a member attacks with.
pub fn names_attacks(number: i64, words: &[&str]) -> bool {
    let mut name = words
        .iter()
        .take_while(|word| !["and", "or", "with"].contains(word));
    match number {
        1 => name.any(|word| is_weapon(word)),
        _ => number <= MOST_ATTACKS.into() && name.any(|word| is_natural_weapon(word)),
    }
}
