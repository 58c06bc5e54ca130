//! The words in which players ask for a rule, and what each asks for.

use winnow::Parser;
use winnow::combinator::{alt, not, opt, peek, preceded, terminated};
use winnow::token::one_of;

use super::modifier::{self, Keyword};
use super::phrase::{
    Certainty, Change, MOST_EDGES, Meaning, Phrases, RollKind, multiplied, scaled,
};
use super::{plain, scan};
use crate::error::DiceProblem;
use crate::term::Die;
use crate::tree::Condition::{self, AtLeast, AtMost, Exactly};

const FACES: [&str; 10] = [
    "ones", "twos", "threes", "fours", "fives", "sixes", "sevens", "eights", "nines", "tens",
];
const DICE: [&str; 4] = ["die", "dice", "roll", "rolls"];
const DAMAGE: [&str; 4] = ["damage", "dmg", "total", "result"];
const NEGATIONS: [&str; 5] = ["no", "not", "non", "without", "cancels"];

impl Phrases<'_> {
    pub(super) fn word(&mut self) -> Option<Meaning> {
        if self.cursor.sees(scan::die_mark) {
            return self.dice();
        }
        if self.cursor.take(scan::split_disadvantage).is_some() {
            return (!self.follows(&NEGATIONS)).then(|| self.edge(-1, Change::Advantage));
        }
        let start = *self;
        if let Some(times) = self.cursor.take(scan::spelled)
            && self.takes(&["times"])
        {
            return Some(multiplied(times));
        }
        *self = start;
        let word = self.cursor.take(scan::word)?;
        let meaning = self.rule(word, start)?;
        let negated = self.follows(&NEGATIONS) || self.before == [&b"o"[..], &b"w"[..]];
        // "No advantage" asks for the plain roll, but "without lowest" drops a die, and a number is
        // never passed over.
        let drops = matches!(meaning.changes[..], [Change::Keep(_)]);
        let typed = self.cursor.typed(self.cursor.since(start.cursor.at()));
        (!negated || drops || typed.contains(char::is_numeric)).then_some(meaning)
    }

    /// What `word`, which was just read from `start`, asks for with the words after it.
    fn rule(&mut self, word: &[u8], start: Self) -> Option<Meaning> {
        let ends = || self.ends();
        match word {
            b"elven" => self
                .takes(&["accuracy"])
                .then(|| Meaning::doubtful([Change::Advantage(2)])),
            b"double" | b"triple" | b"super" if self.precedes(&["adv", "advantage"]) => {
                self.takes(&["adv", "advantage"]);
                Some(Meaning::doubtful([Change::Advantage(2)]))
            }
            b"twice" | b"thrice" => Some(self.several(if word == b"twice" { 2 } else { 3 })),
            b"reroll" | b"rerolls" | b"rerolling" | b"rerolled" | b"rerol" => Some(self.reroll()),
            b"re" => {
                self.cursor.take(b'-');
                let rolls = self.takes(&["roll", "rolls", "rolling", "rolled"]);
                rolls.then(|| self.reroll())
            }
            b"explode" | b"xplode" | b"explodes" | b"exploding" | b"exploded" => {
                Some(self.explode("!", true))
            }
            b"exp" | b"expl" | b"ace" | b"aces" | b"acing" | b"explosions" | b"explosive" => {
                self.explosion_if_bare("!")
            }
            b"compound" | b"compounding" | b"compounded" => self.explosion_if_bare("!!"),
            b"penetrate" | b"penetrating" => self.explosion_if_bare("!p"),
            b"open" => {
                self.cursor.take(b'-');
                self.takes(&["ended"]).then(|| self.explode("!", false))
            }
            b"crit" | b"crits" | b"critical" | b"critted" | b"critting" | b"crited" => {
                Some(self.critical())
            }
            b"doubled" | b"doubling" => Some(self.multiplied_damage(2)),
            b"tripled" => Some(self.multiplied_damage(3)),
            b"double" | b"dbl" | b"triple" => {
                let times = if word == b"triple" { 3 } else { 2 };
                let named = self.precedes(&DAMAGE) || self.precedes(&DICE);
                (ends() || named || self.precedes(&["the", "it", "on", "if"]))
                    .then(|| self.multiplied_damage(times))
            }
            b"vulnerable" | b"vulnerability" | b"vuln" => {
                Some(Meaning::doubtful([scaled("*", 2)]).only(RollKind::Damage))
            }
            b"halved" | b"halve" | b"halving" | b"halfed" => Some(self.divided(2)),
            b"half" => self.half(),
            b"quartered" => Some(self.divided(4)),
            b"quarter" if ends() || self.precedes(&DAMAGE) => Some(self.divided(4)),
            b"resisted" | b"resistant" => Some(self.divided(2).only(RollKind::Damage)),
            b"resist" | b"resistance" if ends() && !self.opening => {
                Some(self.divided(2).only(RollKind::Damage))
            }
            b"maximized" | b"maximised" | b"maximize" | b"maximise" | b"maxed" => {
                Some(Meaning::doubtful([Change::Maximise]).only(RollKind::Damage))
            }
            b"round" | b"rounded" | b"rounding" => self
                .takes(&["up"])
                .then(|| Meaning::doubtful([Change::Wrap("ceil(", ")".into())])),
            b"plus" | b"add" | b"adding" | b"minus" | b"subtract" | b"less" | b"bonus"
            | b"penalty" | b"mod" | b"modifier" => self.added(word),
            b"times" | b"multiplied" | b"multiply" | b"repeat" | b"repeated" => {
                self.takes(&["by"]);
                self.takes_count().map(multiplied)
            }
            b"divided" | b"divide" | b"div" => {
                self.takes(&["by"]);
                self.takes_count().map(|by| self.divided(by))
            }
            b"x" => match self.cursor.take((scan::spaces, scan::spelled)) {
                Some(((), times)) => Some(multiplied(times)),
                None => {
                    *self = start;
                    self.factor()
                }
            },
            b"min" | b"minimum" => self.limit("max(", "mi"),
            b"max" | b"maximum" if self.names_the_result() => {
                Some(Meaning::doubtful([Change::Maximise]).only(RollKind::Damage))
            }
            b"max" | b"maximum" | b"cap" | b"capped" => self.limit("min(", "ma"),
            b"vs" | b"dc" | b"ac" | b"versus" | b"against" | b"beat" | b"beats" | b"meet" => {
                self.test(word)
            }
            b"hit" | b"hits" | b"hitting" | b"success" | b"successes" | b"succeed"
            | b"succeeds" | b"wound" | b"wounds" | b"wounding" | b"save" | b"saves" | b"saving"
            | b"pass" | b"passes" | b"count" | b"counting" | b"need" | b"needs" | b"needing"
            | b"target" | b"tn" | b"diff" | b"difficulty" | b"dv" | b"threshold" => {
                self.count(word)
            }
            b"under" | b"below" | b"over" | b"above" | b"least" | b"most" | b"than" => {
                self.compared(word)
            }
            b"fail" | b"fails" | b"failures" | b"botch" | b"botches" => {
                let on = self.faces()?.0.number();
                Some(Meaning::doubtful([Change::Modifiers(format!("f{on}"))]))
            }
            b"ones" | b"sixes" | b"tens" if ends() || self.precedes(&["are", "count"]) => {
                *self = start;
                self.counted_faces().map(|it| it.only(RollKind::Pool))
            }
            b"wild" => self.takes(&DICE).then(unknown),
            b"middle" | b"median" if self.follows(&["keep", "take", "the"]) && ends() => {
                Some(unknown().only(RollKind::Pool))
            }
            b"implode" | b"imploding" | b"unique" | b"rote" | b"middle" | b"median"
            | b"average" | b"avg"
                if ends() && self.opening =>
            {
                Some(Meaning::doubtful([]).only(RollKind::Damage))
            }
            _ => self.short_form(word, start),
        }
    }

    /// Advantage, keeping, modifiers and the abbreviations of other bots.
    fn short_form(&mut self, word: &[u8], start: Self) -> Option<Meaning> {
        if let Some(sign) = advantage(word) {
            return Some(self.edge(sign, Change::Advantage));
        }
        match Keyword::of(word) {
            Some(Keyword::Boon(sign)) => return Some(self.edge(sign, Change::Boons)),
            Some(keyword) => {
                *self = start;
                return self.modifiers(keyword);
            }
            None => {}
        }
        if matches!(word, b"cs" | b"cf" | b"km")
            || word.len() <= 2 && self.cursor.sees(scan::comparison)
        {
            return Some(unknown());
        }
        let keeps = |notations: &[&str]| {
            let changes = notations.iter().map(|&it| Change::Modifiers(it.into()));
            Meaning::doubtful(Vec::from_iter(changes)).only(RollKind::Pool)
        };
        let meaning = match word {
            b"a" | b"ad" => Meaning::doubtful([Change::Advantage(1)]),
            b"da" => Meaning::doubtful([Change::Advantage(-1)]),
            b"ea" => Meaning::doubtful([Change::Advantage(2)]),
            b"h" | b"hi" | b"hk" | b"kk" => keeps(&["kh1", "dh1"]),
            b"l" | b"lo" | b"lk" => keeps(&["kl1", "dl1"]),
            b"c" | b"b" => unknown().only(RollKind::Counted),
            b"u" | b"uo" | b"ra" | b"aro" | b"taro" | b"cpd" | b"cpr" | b"fitd" | b"gb"
            | b"gbs" | b"hsn" | b"hsh" | b"hsk" | b"ww" | b"mnm" | b"msa" | b"msd" | b"tdh"
            | b"tdhc" | b"wng" | b"wod" | b"yz" => unknown(),
            b"alien" | b"plot" | b"wit" => Meaning::doubtful([]),
            b"fudge" => Meaning::doubtful([]).only(RollKind::Without(Die::Fudge)),
            _ => {
                *self = start;
                return self.keep();
            }
        };
        let slip = meaning.certainty == Certainty::Doubtful && self.cursor.sees(scan::digits);
        (self.opening && self.ends() && !slip).then_some(meaning)
    }

    fn edge(&mut self, sign: i64, change: fn(i64) -> Change) -> Meaning {
        let times = self.cursor.take(scan::unsigned).unwrap_or(1);
        let change = change(sign * times.min(MOST_EDGES));
        let spoken_of = self.follows(&["a", "an", "the", "of", "to", "for", "on", "vs"])
            || self.precedes(&["of"]);
        // Bane is also a spell, and ends the names of many weapons.
        let clear = matches!(change, Change::Advantage(_));
        let sure = clear && !spoken_of && plain::is_plain_label(self.label);
        Meaning::sure_if(sure, change)
    }

    /// Whether the word just read describes the result, as in "max fire damage" or "damage max".
    fn names_the_result(&self) -> bool {
        let mut ahead = *self;
        ahead.cursor.take((b' ', scan::word));
        let names = |words: &[&str]| self.precedes(words) || ahead.precedes(words);
        let trails = self.follows(&DAMAGE) && self.cursor.at_end();
        trails || names(&DAMAGE) || names(&["healing", "heal", "hp"]) || self.precedes(&DICE)
    }

    fn takes_count(&mut self) -> Option<i64> {
        modifier::count_in_words(&mut self.cursor)
    }

    /// `twice`, which repeats the roll unless one result is then chosen.
    fn several(&mut self, times: i64) -> Meaning {
        let mut ahead = *self;
        ahead.cursor.take(b',');
        ahead.takes(&["and"]);
        if let Some(Change::Keep(keep)) = ahead.keep().and_then(|mut it| it.changes.pop()) {
            *self = ahead;
            let sign = if keep.keeps_highest() { 1 } else { -1 };
            return Meaning::doubtful([Change::Advantage(sign * (times - 1))]);
        }
        multiplied(times)
    }

    /// `take highest`, `best 3 of 4`, `drop 1`.
    pub(super) fn keep(&mut self) -> Option<Meaning> {
        const KEEPS: [&str; 8] = [
            "keep", "keeping", "take", "taking", "pick", "choose", "use", "kept",
        ];
        const DROPS: [&str; 7] = [
            "drop", "dropping", "discard", "remove", "ignore", "dropped", "toss",
        ];
        const HIGH: [&str; 8] = [
            "highest", "higher", "best", "high", "top", "better", "largest", "biggest",
        ];
        const LOW: [&str; 7] = [
            "lowest", "lower", "worst", "low", "bottom", "worse", "smallest",
        ];
        let names_the_rule = self.precedes(&["keep", "drop"]);
        // As in `droplowest`.
        let end = scan::word.verify(|word: &[u8]| {
            let mut ends = HIGH.iter().chain(&LOW);
            ends.any(|end| end.as_bytes() == word)
        });
        let joined = terminated(alt((b"drop", b"keep", b"take")), peek(end));
        let joined = self.cursor.take(joined);
        let mut drop = joined == Some(b"drop")
            || self.takes(&DROPS)
            || self.follows(&["minus", "without", "no", "less"]);
        let verb = drop || joined.is_some() || self.takes(&KEEPS);
        if verb {
            self.cursor.take(b'-');
            self.takes(&["the"]);
        }
        let mut dice = self.takes_count();
        let superlative = self.precedes(&["highest", "lowest"]);
        let highest = self.takes(&HIGH);
        if !highest && !self.takes(&LOW) {
            let bare = names_the_rule && self.opening && self.cursor.at_end();
            let keep = modifier::kept(dice.or(bare.then_some(1))?, !drop, drop);
            let meaning = Meaning::doubtful([Change::Keep(keep)]).only(RollKind::Pool);
            return (names_the_rule || verb && self.ends()).then_some(meaning);
        }
        dice = dice.or_else(|| self.takes_count());
        let mut ahead = *self;
        ahead.takes(&["out"]);
        let among = ahead.takes(&["of"]).then(|| ahead.takes_count()).flatten();
        if among.is_some() {
            *self = ahead;
        }
        self.takes(&DICE);
        drop |= self.takes(&["dropped", "removed"]);
        let ends = self.ends();
        let numbered = dice.or(among).is_some();
        let alone = ends && (superlative || self.opening);
        if !(verb || numbered || alone || superlative && self.opening) {
            return None;
        }
        let keep = Change::Keep(modifier::kept(dice.unwrap_or(1), highest, drop));
        Some(match among {
            Some(among) if dice.is_none() => {
                let extra = (among - 1).clamp(0, MOST_EDGES) * if highest { 1 } else { -1 };
                Meaning::doubtful([Change::Advantage(extra), keep])
            }
            _ if ends && (superlative || verb) => Meaning::sure_if(verb, keep),
            _ => Meaning::doubtful([keep]).only(RollKind::Pool),
        })
    }

    /// The faces named next, as in `on 4+`, `1s and 2s` or `below 3`. One number gives `Exactly`.
    /// The flag says that they were worded as faces, and not as a bare number.
    fn faces(&mut self) -> Option<(Condition, bool)> {
        let mut ahead = *self;
        ahead.cursor.take((scan::spaces, b':'));
        let mut worded = false;
        while ahead.takes(&[
            "on", "at", "all", "any", "a", "an", "of", "is", "number", "nat",
        ]) {
            worded = true;
        }
        let target = preceded(scan::spaces, scan::target);
        let found = if let Some(target) = ahead.cursor.take(target) {
            (target.condition, !target.strict)
        } else if ahead.takes(&["under", "below"]) {
            (AtMost(ahead.face()? - 1), false)
        } else if ahead.takes(&["over", "above"]) {
            (AtLeast(ahead.face()? + 1), false)
        } else {
            let first = ahead.face()?;
            let last = ahead.last_face(first);
            match ahead.bound() {
                Some(bound) => (bound(first), true),
                None if first == last => (Exactly(first), worded),
                None if first == 1 => (AtMost(last), worded),
                None => (AtLeast(first), false),
            }
        };
        *self = ahead;
        Some(found)
    }

    fn face(&mut self) -> Option<i64> {
        if let Some(index) = self.cursor.take_word(&FACES) {
            return Some(index as i64 + 1);
        }
        let whole = terminated(scan::unsigned, not(scan::die_mark));
        let face = (scan::spaces, not(scan::ordinal), whole, opt(scan::plural));
        self.cursor.take(face).map(|(_, _, face, _)| face)
    }

    /// The end of a run of faces, such as `1, 2 and 3` or `1-3`.
    fn last_face(&mut self, mut last: i64) -> i64 {
        loop {
            let mut ahead = *self;
            let range = last == 1 && ahead.cursor.take(b'-').is_some() || ahead.takes(&["to"]);
            ahead.cursor.take((scan::spaces, one_of(b",&/")));
            ahead.takes(&["and", "or"]);
            match ahead.face() {
                Some(face) if face == last + 1 || range && face > last => last = face,
                _ => return last,
            }
            *self = ahead;
        }
    }

    /// Faces with no word before them to say what they do, as in `6s count double`.
    pub(super) fn counted_faces(&mut self) -> Option<Meaning> {
        let (on, _) = self.faces()?;
        let changes = if self.takes(&["explode", "exploding"]) {
            vec![Change::Modifiers(format!("!{}", on.notation()))]
        } else if self.takes(&["hit", "succeed"]) || self.cursor.at_end() {
            vec![Change::Count(or_more(on))]
        } else {
            return Some(unknown().only(RollKind::Pool));
        };
        Some(Meaning::doubtful(changes))
    }

    fn reroll(&mut self) -> Meaning {
        let mut once = self.takes(&["once"]);
        let Some((on, _)) = self.faces() else {
            self.takes(&["the", "all", "any"]);
            if self.takes(&[
                "lowest", "highest", "misses", "failed", "fails", "failures", "one",
            ]) {
                return unknown();
            }
            return Meaning::doubtful([Change::Modifiers("r".into())]);
        };
        once |= self.takes(&["once"]);
        let faces = match on {
            Exactly(1) => vec!["1".to_owned()],
            Exactly(face) => vec![format!("={face}"), face.to_string()],
            AtMost(face) => vec![format!("<={face}")],
            AtLeast(face) => vec![format!(">={face}")],
        };
        let words: &[&str] = if once { &["r"] } else { &["r", "ir"] };
        let changes: Vec<_> = itertools::iproduct!(words, &faces)
            .map(|(word, faces)| Change::Modifiers(format!("{word}{faces}")))
            .collect();
        Meaning::new(Certainty::Sure, changes)
    }

    /// For a word that as often describes a noun, as in "explosive runes".
    fn explosion_if_bare(&mut self, style: &str) -> Option<Meaning> {
        let bare = self.ends() || self.precedes(&DICE) || { *self }.faces().is_some();
        bare.then(|| self.explode(style, false))
    }

    fn explode(&mut self, style: &str, clear: bool) -> Meaning {
        self.takes(&DICE);
        let mut once = self.takes(&["once"]);
        let on = self.faces();
        once |= self.takes(&["once"]);
        let style = if once { "!o" } else { style };
        let explode = |on: Condition| Change::Modifiers(format!("{style}{}", on.notation()));
        match on {
            None => {
                let sure = clear && self.opening && self.ends();
                Meaning::sure_if(sure, Change::Modifiers(style.into()))
            }
            Some((Exactly(face), _)) => {
                let changes = [explode(AtLeast(face)), explode(Exactly(face))];
                Meaning::new(Certainty::Sure, changes)
            }
            Some((on, worded)) => Meaning::sure_if(worded, explode(on)),
        }
    }

    /// `crit`, or `crit on 19-20`, which changes no d20's total.
    fn critical(&mut self) -> Meaning {
        self.takes(&["hit", "range"]);
        let Some((on, _)) = self.faces() else {
            return self.multiplied_damage(2).only(RollKind::Damage);
        };
        self.cursor.take((b'-', scan::digits));
        let double = Change::Modifiers(format!("ds{}", on.number()));
        Meaning::doubtful([double]).only(RollKind::Damage)
    }

    fn multiplied_damage(&mut self, times: u32) -> Meaning {
        let by = preceded((scan::spaces, one_of(b"x*"), scan::spaces), scan::natural);
        let by = self.cursor.take(by).and_then(|by| by.try_into().ok());
        let times = by.unwrap_or(times);
        self.takes(&DICE);
        Meaning::doubtful([Change::MultiplyDice(times), scaled("*", times)])
    }

    fn half(&mut self) -> Option<Meaning> {
        let mut ahead = *self;
        let hyphen = ahead.cursor.take(b'-').is_some();
        let nouns = ["orc", "elf", "giant", "dragon", "ogre", "plate", "cover"];
        if ahead.precedes(&nouns) || hyphen && !ahead.precedes(&DAMAGE) {
            return None;
        }
        *self = ahead;
        let scope = if self.ends() || self.precedes(&DAMAGE) {
            RollKind::Any
        } else {
            RollKind::Damage
        };
        Some(self.divided(2).only(scope))
    }

    pub(super) fn divided(&mut self, by: i64) -> Meaning {
        let mut ahead = *self;
        ahead.cursor.take(b',');
        if ahead.takes(&["round", "rounded", "rounding"]) && ahead.takes(&["up"]) {
            *self = ahead;
            return Meaning::doubtful([Change::Wrap("ceil((", format!(")/{by})"))]);
        }
        Meaning::doubtful([scaled("/", by)])
    }

    /// `plus 5`, `minus a d4`, `bonus die`.
    fn added(&mut self, word: &[u8]) -> Option<Meaning> {
        if matches!(word, b"bonus" | b"penalty") && self.takes(&["die", "dice"]) {
            return Some(Meaning::doubtful([]));
        }
        self.takes(&["a", "an", "of"]);
        let number = alt(((not(scan::ordinal), scan::digits).void(), scan::die_mark));
        let sum = if self.cursor.sees((scan::spaces, number)) {
            self.sum()?.to_owned()
        } else {
            self.takes_count()?.to_string()
        };
        let sign = match word {
            b"minus" | b"subtract" | b"less" | b"penalty" => '-',
            _ => '+',
        };
        let sure = matches!(word, b"plus" | b"minus")
            && !self.cursor.sees(scan::word)
            && self.is_surely_added(&sum, false);
        Some(Meaning::sure_if(sure, Change::Add(format!("{sign}{sum}"))))
    }

    /// `minimum 2`, of the total or of each die.
    fn limit(&mut self, function: &'static str, modifier: &str) -> Option<Meaning> {
        self.takes(&["of", "at"]);
        let number = self.takes_count()?;
        Some(Meaning::doubtful([
            Change::Wrap(function, format!(",{number})")),
            Change::Modifiers(format!("{modifier}{number}")),
        ]))
    }

    /// `DC 15`, `against an AC of 15`.
    fn test(&mut self, word: &[u8]) -> Option<Meaning> {
        self.cursor.take(b'.');
        self.takes(&["a", "an"]);
        let named = self.takes(&["dc", "ac"]) || matches!(word, b"dc" | b"ac");
        if !named && self.cursor.sees(scan::few_things) {
            return None;
        }
        self.cursor.take((scan::spaces, one_of(b":=-")));
        if named && let Some(number) = self.cursor.take(preceded(scan::spaces, scan::spelled)) {
            return Some(Meaning::doubtful([Change::Test(AtLeast(number))]));
        }
        let (on, _) = self.faces()?;
        let sure = named || self.ends() && word == b"vs";
        Some(self.aimed(Meaning::sure_if(sure, Change::Test(or_more(on)))))
    }

    /// `hits on 4+`, `difficulty 6`.
    fn count(&mut self, word: &[u8]) -> Option<Meaning> {
        let named = self.takes(&["successes", "hits"]);
        self.cursor.take((scan::spaces, b'='));
        let Some((on, worded)) = self.faces() else {
            let counts = matches!(word, b"successes" | b"count" | b"counting") && self.ends();
            let meaning = if named {
                unknown()
            } else {
                Meaning::doubtful([])
            };
            return counts.then(|| meaning.only(RollKind::Untargeted));
        };
        let meaning = match on {
            Exactly(face) if matches!(word, b"target" | b"tn" | b"diff" | b"difficulty") => {
                Meaning::doubtful([Change::Count(AtLeast(face)), Change::Test(AtLeast(face))])
            }
            Exactly(_) if word.starts_with(b"count") => {
                Meaning::doubtful([Change::Count(or_more(on)), Change::Count(on)])
            }
            // "Hits on 2 goblins" names no face.
            Exactly(_) => Meaning::sure_if(worded && self.ends(), Change::Count(or_more(on))),
            _ => Meaning::sure_if(worded, Change::Count(on)),
        };
        Some(self.aimed(meaning))
    }

    /// `under 45`, which includes 45 in some games and not in others.
    fn compared(&mut self, word: &[u8]) -> Option<Meaning> {
        let number = self.face()?;
        let lower = self.follows(&["less", "lower", "fewer"]);
        let targets = match word {
            b"least" => vec![format!(">={number}")],
            b"most" => vec![format!("<={number}")],
            _ if lower || matches!(word, b"under" | b"below") => {
                vec![format!("<={number}"), format!("<={}", number - 1)]
            }
            _ => vec![format!(">={number}"), format!(">={}", number + 1)],
        };
        let changes = Vec::from_iter(targets.into_iter().map(Change::Target));
        Some(self.aimed(Meaning::doubtful(changes)))
    }
}

/// A rule that has no notation here.
fn unknown() -> Meaning {
    Meaning::refused(DiceProblem::Unknown)
}

/// A target of 4 is met by 4 or more.
fn or_more(on: Condition) -> Condition {
    match on {
        Exactly(number) => AtLeast(number),
        _ => on,
    }
}

/// 1 for a word for advantage and −1 for disadvantage, cut short or misspelt as it may be.
pub fn advantage(word: &[u8]) -> Option<i64> {
    let (sign, stem) = match word {
        b"dis" | b"disad" | b"disav" | b"dadv" | b"nachteil" | b"desventaja" | b"desvantagem" => {
            return Some(-1);
        }
        b"vorteil" | b"ventaja" | b"vantagem" => return Some(1),
        [b'd', _, b's', stem @ ..] => (-1, stem),
        _ => (1, word),
    };
    let short = stem.len() >= 3 && b"advantage".starts_with(stem);
    let misspelt = || strsim::generic_damerau_levenshtein(stem, b"advantage") <= 2;
    (short || stem.len() >= 7 && stem[0] == b'a' && misspelt()).then_some(sign)
}
