//! House rules: reading a GM's edited rulebook.

mod difference;
mod embedded;
mod mistake;
mod typed;

use std::ops::Range;

use toml_edit::{DocumentMut, Item, TableLike};

pub use difference::RuleDifference;
pub use mistake::Mistake;

pub use self::mistake::{explain, line_of, span_of};
use self::mistake::{nearest_entry, path_at};
pub use self::typed::untangle;
use super::complete::complete;
use super::terrain::move_penalties;
use super::{Named, Rows, Rulebook};
use crate::map::MapRules;
use tercio_text::clip;

pub const MAX_FILE_BYTES: u32 = 200 * 1024;
/// A file that sets this to true holds only what changes.
const ONLY_CHANGES: &str = "only_changes";
/// Every version has handed out these, so a file that lacks one is not a whole rulebook.
const SECTIONS: [&str; 9] = [
    "raising",
    "soldiers",
    "specialists",
    "specialities",
    "assets",
    "battle",
    "mass",
    "map",
    "campaign",
];

impl Rulebook {
    /// The rules that `file` makes of these, whose own text is `present`, and their whole text.
    /// Entries that the file leaves out are retired, so that armies which have them stay whole.
    pub fn amended(&self, present: &str, file: &str) -> Result<(Rulebook, String), Mistake> {
        let file = untangle(file);
        let at = |span: Option<Range<usize>>, cause: &str| Mistake {
            line: span.map(|span| line_of(&file, span.start)),
            cause: explain(cause),
            path: None,
        };
        let mut changes: DocumentMut = file.parse().map_err(|error: toml_edit::TomlError| {
            let line = error.span().map(|span| line_of(&file, span.start));
            let line = line.and_then(|line| file.lines().nth(line - 1));
            let line = clip(line.unwrap_or_default().trim(), 60);
            let cause = format!("I cannot read \"{line}\": {}", error.message());
            at(error.span(), &cause)
        })?;
        let is_partial = changes.remove(ONLY_CHANGES).and_then(|flag| flag.as_bool()) == Some(true);
        move_penalties(&mut changes);
        let mut whole = changes;
        if is_partial {
            let present = present.parse();
            let present = present.map_err(|error: toml_edit::TomlError| at(None, error.message()));
            let changes = std::mem::replace(&mut whole, present?);
            move_penalties(&mut whole);
            overlay(whole.as_table_mut(), changes.as_table());
        }
        remove_weightless_events(&mut whole);
        let text = whole.to_string();
        if text.len() > MAX_FILE_BYTES as usize {
            let most = MAX_FILE_BYTES / 1024;
            return Err(at(None, &format!("the rules would grow past {most} KB")));
        }
        let at_path = |path: &str, cause: &str| Mistake {
            path: Some(path.to_owned()),
            ..at(span_of(&file, path), cause)
        };
        if let Some(section) = SECTIONS.iter().find(|section| !whole.contains_key(section)) {
            let cause = format!(
                "That is not a whole rules file, as it has no [{section}]. A file of changes alone must begin with \
                 {ONLY_CHANGES} = true"
            );
            return Err(at(None, &cause));
        }
        let mut rules = toml::from_str(&text).map_err(|error| at(None, error.message()))?;
        // Only an error in text has a span, which leads to the key that is wrong.
        _ = complete(&mut rules);
        let completed = toml::to_string(&rules).map_err(|error| at(None, &error.to_string()))?;
        let mut book: Rulebook = toml::from_str(&completed).map_err(|error| {
            let cause = error.message();
            match error.span().and_then(|span| path_at(&completed, span)) {
                Some(path) if path == "map.terrain.water" => {
                    at_path(&path, &format!("{path} {}", MapRules::WATER_IS_FIXED))
                }
                Some(path) if cause.starts_with("missing") => {
                    let advice = nearest_entry(present, &path);
                    at_path(&path, &format!("{path}: {cause}{advice}"))
                }
                Some(path) => at_path(&path, &format!("{path}: {cause}")),
                None => at(None, cause),
            }
        })?;
        retire(&self.soldiers, &mut book.soldiers);
        retire(&self.specialists, &mut book.specialists);
        retire(&self.specialities, &mut book.specialities);
        retire(&self.assets, &mut book.assets);
        book.validate()
            .map_err(|problem| at_path(&problem.path, &problem.to_string()))?;
        Ok((book, text))
    }
}

fn overlay(whole: &mut dyn TableLike, changes: &dyn TableLike) {
    for (key, change) in changes.iter() {
        // A table under a heading is merged. One in braces, such as `effects`, is a single value.
        let old_table = whole.get_mut(key).and_then(Item::as_table_like_mut);
        if let (Some(old), Item::Table(change)) = (old_table, change) {
            overlay(old, change);
        } else {
            *whole.entry(key).or_insert(Item::None) = unplaced(change);
        }
    }
}

/// An event that has `weight = 0` and no text removes nothing, so it stays to be reported.
fn remove_weightless_events(rules: &mut DocumentMut) {
    let campaign = rules.get_mut("campaign").and_then(Item::as_table_like_mut);
    let events = campaign.and_then(|campaign| campaign.get_mut("events"));
    let Some(events) = events else {
        return;
    };
    if let Some(table) = events.as_table_like_mut() {
        let is_weightless = |event: &Item| {
            event.get("weight").and_then(Item::as_integer) == Some(0) && event.get("text").is_some()
        };
        let weightless = table.iter().filter(|(_, event)| is_weightless(event));
        let keys: Vec<_> = weightless.map(|(key, _)| key.to_owned()).collect();
        for key in keys {
            table.remove(&key);
        }
    }
    // With no event left, the table would not be written at all.
    if let Some(table) = events.as_table_mut().filter(|table| table.is_empty()) {
        table.set_implicit(false);
    }
}

/// A copy of `item` without its position in the GM's file, so that it is written beside the other
/// tables of its section.
fn unplaced(item: &Item) -> Item {
    let mut item = item.clone();
    if let Item::Table(table) = &mut item {
        table.set_position(None);
        for (_, inner) in table.iter_mut() {
            *inner = unplaced(inner);
        }
    }
    item
}

fn retire<T: Named + Clone>(old: &Rows<T>, new: &mut Rows<T>) {
    for (key, row) in old {
        new.entry(key.clone())
            .or_insert_with(|| row.clone().into_retired());
    }
}

fn joined(path: &str, key: &str) -> String {
    if path.is_empty() {
        key.to_owned()
    } else {
        format!("{path}.{key}")
    }
}

#[cfg(test)]
mod tests {
    use super::super::STANDARD_TEXT;
    use super::*;

    fn amend(file: &str) -> Result<(Rulebook, String), Mistake> {
        Rulebook::standard().amended(STANDARD_TEXT, file)
    }

    fn changes(file: &str) -> Vec<String> {
        let differences = Rulebook::standard().differences(&amend(file).unwrap().0);
        let side = |value: &Option<String>| value.clone().unwrap_or("-".into());
        differences
            .iter()
            .map(|each| {
                format!(
                    "{}, {}: {} {}",
                    each.subject,
                    each.value,
                    side(&each.old),
                    side(&each.new)
                )
            })
            .collect()
    }

    #[test]
    fn the_file_handed_out_comes_back_unchanged_and_is_plain_ascii() {
        assert_eq!(
            amend(STANDARD_TEXT).unwrap(),
            ((**Rulebook::standard()).clone(), STANDARD_TEXT.to_owned())
        );
        // An editor that saves in a Windows code page then changes no byte of it.
        assert!(STANDARD_TEXT.is_ascii());
    }

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let clean =
            "only_changes = true\n[soldiers.light_infantry]\nname = \"Velites\"\nmobility = -1\n";
        for file in [
            clean.to_owned(),
            clean.replace('\n', "\r\n\r\n"),
            clean.replace('\n', "\r"),
            format!("Our rules\n```toml\n{clean}Arm = \"Infantry\"\n```"),
            clean
                .replace("\"Velites\"", "“Velites”")
                .replace(' ', "\u{A0}")
                .replace('-', "–"),
            clean.replace("s\"", "s”"),
        ] {
            assert_eq!(
                changes(&file),
                [
                    "Light Infantry, mobility: 1 -1",
                    "Light Infantry, name: Light Infantry Velites"
                ],
                "{file}"
            );
        }
    }

    #[test]
    fn capitals_and_commas_in_numbers_are_read() {
        let file = "Only_changes = true\n[raising]\nFunds = \"2d6 x \
                    1,000\"\n[soldiers.light_infantry]\nGp = 1,200 # dear";
        let book = amend(file).unwrap().0;
        assert_eq!(
            (book.soldiers["light_infantry"].gp, book.raising.funds.max()),
            (1200, 12_000)
        );
    }

    #[test]
    fn changes_keep_the_comments_and_come_back_as_a_whole_file() {
        let (book, text) = amend(include_str!("../../../../data/examples/legions.toml")).unwrap();
        assert!(text.contains("# Field battles.") && !text.contains("\nonly_changes"));
        assert_eq!(book.amended(&text, &text).unwrap().0, book);
    }

    #[test]
    fn an_entry_that_is_left_out_is_retired() {
        let (start, end) = (
            STANDARD_TEXT.find("[soldiers.heavy_infantry]").unwrap(),
            STANDARD_TEXT.find("[soldiers.light_cavalry]").unwrap(),
        );
        let file = [&STANDARD_TEXT[..start], &STANDARD_TEXT[end..]].concat();
        let [gone] = &Rulebook::standard().differences(&amend(&file).unwrap().0)[..] else {
            panic!("one entry is one difference")
        };
        assert_eq!(
            (&*gone.subject, &*gone.value, &gone.new),
            ("Heavy Infantry", "", &None)
        );
        assert!(amend(&file).unwrap().0.soldiers["heavy_infantry"].retired);
    }

    #[test]
    fn a_required_key_that_is_left_out_takes_its_standard_value() {
        let standard = &**Rulebook::standard();
        let mut file: DocumentMut = STANDARD_TEXT.parse().unwrap();
        file["battle"].as_table_mut().unwrap().clear();
        file["campaign"].as_table_mut().unwrap().remove("siege");
        assert_eq!(&amend(&file.to_string()).unwrap().0, standard);

        let stored = serde_json::to_string(standard).unwrap();
        let lacking = stored.replace(&format!("\"band\":{},", standard.raising.band), "");
        assert_ne!(lacking, stored);
        let read = Rulebook::read_stored(&mut serde_json::Deserializer::from_str(&lacking));
        assert_eq!(serde_json::to_string(&read.unwrap()).unwrap(), stored);
    }

    #[test]
    fn an_optional_key_that_is_left_out_stays_out() {
        let mut file: DocumentMut = STANDARD_TEXT.parse().unwrap();
        let row = file["soldiers"]["heavy_infantry"].as_table_mut().unwrap();
        row.remove("aliases").unwrap();
        let book = amend(&file.to_string()).unwrap().0;
        assert!(book.soldiers["heavy_infantry"].aliases.is_empty());
    }

    #[test]
    fn an_event_without_weight_is_removed() {
        let weightless = |key: &String| format!("[campaign.events.{key}]\nweight = 0\n");
        let file = format!("only_changes = true\n{}", weightless(&"levy".into()));
        let (book, text) = amend(&file).unwrap();
        assert!(!book.campaign.events.contains_key("levy"));
        assert_eq!(book.amended(&text, &text).unwrap().0, book);

        let all: String = Rulebook::standard()
            .campaign
            .events
            .keys()
            .map(weightless)
            .collect();
        let (book, _) = amend(&format!("only_changes = true\n{all}")).unwrap();
        assert!(book.campaign.events.is_empty());
        let misspelt = amend(&file.replace("levy", "levvy")).unwrap_err();
        assert!(misspelt.cause.contains("Did you mean levy?"), "{misspelt}");
    }

    #[test]
    fn an_added_event_is_told_without_what_it_leaves_out() {
        let file = "only_changes = true\n[campaign.events.windfall]\nweight = 2\ntext = \"A chest is found.\"\nchanges = { gold = \"1d4\" }";
        assert_eq!(
            changes(file),
            ["Event \"windfall\", : - A chest is found. Weight 2; changes an army's gold by 1d4"]
        );
    }

    #[test]
    fn a_mistake_names_its_line_and_the_nearest_name() {
        for (lines, said) in [
            (
                "[soldiers.light_infantry]\nshok = 2",
                "Line 3: soldiers.light_infantry.shok: unknown field \"shok\". Did you mean shock?",
            ),
            (
                "[assets.archmage]\neffects = { moral = 2 }",
                "Line 3: assets.archmage.effects.moral: unknown name \"moral\". Did you mean \
                 morale?",
            ),
            (
                "\n[battle]\nbreak_dice = 99",
                "Line 4: battle.break_dice must be from 0 to 10, not 99.",
            ),
            (
                "[battle]\nbreak_dice = -1",
                "Line 3: battle.break_dice: found integer \"-1\", expected a whole number from 0 \
                 up.",
            ),
            (
                "[soldiers.elephants]\nname = \"Elephants\"",
                "Line 2: soldiers.elephants: missing field \"arm\".",
            ),
            (
                "[assets.varangian]\nrenown = 2",
                "Line 2: assets.varangian: missing field \"name\". Did you mean varangians?",
            ),
            (
                "[batle]\nbreak_dice = 1",
                "Line 2: batle: unknown field \"batle\". Did you mean battle?",
            ),
        ] {
            assert_eq!(
                amend(&format!("only_changes = true\n{lines}"))
                    .unwrap_err()
                    .to_string(),
                said
            );
        }
        assert_eq!(amend("# one\n\nname = Swedes").unwrap_err().line, Some(3));
        for partial in ["", "[battle]\nnightfall_after_round = 6"] {
            assert!(
                amend(partial)
                    .unwrap_err()
                    .cause
                    .contains("only_changes = true")
            );
        }
        assert!(amend(&format!("a = {}", "[".repeat(100_000))).is_err());
        let line = line_of(STANDARD_TEXT, STANDARD_TEXT.find("gp = 500").unwrap());
        assert_eq!(
            amend(&STANDARD_TEXT.replacen("gp = 500", "gp = \"cheap\"", 1))
                .unwrap_err()
                .line,
            Some(line)
        );
    }
}
