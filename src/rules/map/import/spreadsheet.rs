//! A spreadsheet with a heading row and then one row for each hex, saved as CSV.

use std::collections::HashMap;

use csv::{ReaderBuilder, StringRecord, Trim};
use indexmap::IndexMap;
use itertools::Itertools;

use super::survey::{Landmark, Patch, Realm};
use super::words::Keywords;
use super::{MapFileError, MapTool, Spot, Survey};
use crate::map::text::read_ground;
use crate::map::{HexGround, MAX_SIDE, MapRules, PlaceKind, Terrain, excerpt};
use tercio_text::{fold, name_key};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// A title and some notes may stand above the headings.
const ROWS_ABOVE: usize = 20;
const MISTAKES_NAMED: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum SheetColumn {
    Hex,
    Column,
    Row,
    Terrain,
    Place,
    Kind,
    Road,
    River,
    Region,
    Faction,
    Secret,
}

/// Each column's headings, without spaces. Where a sheet has two of them, the earlier is read.
const HEADINGS: [(SheetColumn, &str); 11] = [
    (
        SheetColumn::Hex,
        "hex hexid hexno hexnumber hexcode hexref coordinates coordinate coords coord location id",
    ),
    (SheetColumn::Column, "column col x"),
    (SheetColumn::Row, "row y"),
    (
        SheetColumn::Terrain,
        "terrain terraintype ground biome landscape",
    ),
    (
        SheetColumn::Place,
        "place placename settlement settlementname town city name",
    ),
    (
        SheetColumn::Kind,
        "kind placekind placetype settlementtype settlementsize type size feature",
    ),
    (SheetColumn::Road, "road roads hasroad"),
    (SheetColumn::River, "river rivers hasriver"),
    (SheetColumn::Region, "region province"),
    (
        SheetColumn::Faction,
        "faction holder owner controlledby state realm nation kingdom",
    ),
    (SheetColumn::Secret, "gmonly dmonly secret hidden"),
];

type Columns = HashMap<SheetColumn, usize>;

/// `None` if no row has headings for the hex and its terrain.
pub fn read(text: &str, rules: &MapRules) -> Option<Result<Survey, MapFileError>> {
    // The parser would pass over an empty line, which a spreadsheet counts as a row.
    let lines = text
        .lines()
        .map(|line| if line.is_empty() { " " } else { line });
    let text = { lines }.join("\n");
    DELIMITERS.into_iter().find_map(|delimiter| {
        let mut rows = rows(&text, delimiter);
        let with_columns = |row: StringRecord| Some((columns(&row)?, row));
        let (columns, headings) = rows.by_ref().take(ROWS_ABOVE).find_map(with_columns)?;
        Some(survey(&headings, &columns, rows, rules))
    })
}

/// Whether these look like the rows of a spreadsheet of hexes.
pub fn lacks_headings(text: &str) -> bool {
    DELIMITERS.into_iter().any(|delimiter| {
        let is_hex =
            |row: &StringRecord| row.len() > 1 && row[0].len() > 1 && label(&row[0]).is_some();
        rows(text, delimiter)
            .take(ROWS_ABOVE)
            .filter(is_hex)
            .count()
            > 1
    })
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut format = ReaderBuilder::new();
    format
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All);
    // Text in memory, in rows of any length, gives no error.
    let rows = format.from_reader(text.as_bytes()).into_records().flatten();
    rows.filter(|row| row.iter().any(|cell| cell.contains(char::is_alphanumeric)))
}

/// Its letters and digits, in lower case.
fn plain(cell: &str) -> String {
    fold(cell).replace(|c: char| !c.is_alphanumeric(), "")
}

fn columns(row: &StringRecord) -> Option<Columns> {
    let headings = row.iter().take(200).map(plain).collect_vec();
    let found = |(column, names): (SheetColumn, &str)| {
        let index = names
            .split(' ')
            .find_map(|name| headings.iter().position(|heading| heading == name))?;
        Some((column, index))
    };
    let mut columns: Columns = HEADINGS.into_iter().filter_map(found).collect();
    if columns.contains_key(&SheetColumn::Column) && columns.contains_key(&SheetColumn::Row) {
        columns.remove(&SheetColumn::Hex);
    } else if !columns.contains_key(&SheetColumn::Hex) {
        return None;
    }
    columns
        .contains_key(&SheetColumn::Terrain)
        .then_some(columns)
}

struct SheetRow<'a> {
    cells: StringRecord,
    columns: &'a Columns,
}

impl SheetRow<'_> {
    /// Empty where the cell says that there is nothing.
    fn cell(&self, column: SheetColumn) -> &str {
        let cell = self
            .columns
            .get(&column)
            .and_then(|index| self.cells.get(*index));
        let is_nothing = |cell: &str| {
            let says = |word: &&str| cell.eq_ignore_ascii_case(word);
            ["-", "–", "—", "none", "n/a", "#n/a", "null"]
                .iter()
                .any(says)
        };
        cell.filter(|cell| !is_nothing(cell)).unwrap_or_default()
    }

    /// Anything but a no is a yes, as a river's cell may hold its name.
    fn says_yes(&self, column: SheetColumn) -> bool {
        let no = [
            "", "no", "n", "false", "f", "0", "0.0", "falsch", "faux", "falso", "nein", "non", "☐",
        ];
        !no.contains(&self.cell(column).to_lowercase().as_str())
    }

    /// As a spreadsheet numbers it.
    fn number(&self) -> u64 {
        self.cells.position().map_or(0, csv::Position::record) + 1
    }

    /// By its own column, or by a word in any column but the place's name.
    fn is_secret(&self) -> bool {
        let words = ["gm", "dm", "gmonly", "dmonly", "secret", "hidden"];
        let name = self.cell(SheetColumn::Place);
        let says_so = |cell: &str| cell != name && words.contains(&plain(cell).as_str());
        self.says_yes(SheetColumn::Secret) || self.cells.iter().any(says_so)
    }

    /// Its column and row, counted as the sheet counts them.
    fn hex(&self) -> Result<(i32, i32), String> {
        let (typed, hex) = if self.columns.contains_key(&SheetColumn::Hex) {
            (
                self.cell(SheetColumn::Hex).to_owned(),
                label(self.cell(SheetColumn::Hex)),
            )
        } else {
            let [column, row] = [SheetColumn::Column, SheetColumn::Row].map(|part| self.cell(part));
            let hex = whole_number(column)
                .or_else(|| letters(column))
                .zip(whole_number(row));
            (format!("{column} {row}"), hex)
        };
        hex.ok_or_else(|| {
            format!(
                "\"{}\" is not a hex. Write it as C7, 0307 or 03.07.",
                excerpt(&typed)
            )
        })
    }
}

fn survey(
    headings: &StringRecord,
    columns: &Columns,
    rows: impl Iterator<Item = StringRecord>,
    rules: &MapRules,
) -> Result<Survey, MapFileError> {
    let mut hexes: IndexMap<(i32, i32), SheetRow> = IndexMap::new();
    let mut mistakes = Vec::new();
    for cells in rows.filter(|cells| cells != headings) {
        let row = SheetRow { cells, columns };
        let mistake = match row.hex() {
            Ok(hex) => match hexes.get(&hex).filter(|earlier| earlier.cells != row.cells) {
                Some(earlier) => format!(
                    "it is the same hex as row {}. Give each hex one row, and format hexes such as 03.10 as text.",
                    earlier.number()
                ),
                None => {
                    hexes.insert(hex, row);
                    continue;
                }
            },
            // A note, or a total under the table.
            Err(_) if Keywords::new(row.cell(SheetColumn::Terrain)).is_empty() => continue,
            Err(mistake) => mistake,
        };
        mistakes.push(format!("Row {}: {mistake}", row.number()));
    }
    if !mistakes.is_empty() {
        let count = mistakes.len();
        mistakes.truncate(MISTAKES_NAMED);
        return Err(MapFileError::Rows(count, mistakes));
    }
    let span = |part: fn(&(i32, i32)) -> i32| hexes.keys().map(part).minmax().into_option();
    let ((west, east), (north, south)) = (span(|hex| hex.0).zip(span(|hex| hex.1)))
        .ok_or(MapFileError::NoLand(MapTool::Spreadsheet))?;
    // The sheet's first column sits high, whether it is numbered 0 or 1. Hexes that fit keep their labels.
    let fits = west > 0 && north > 0 && east.max(south) <= MAX_SIDE.into();
    let (west, north) = match west {
        _ if fits => (1, 1),
        0 => (0, north),
        _ => (west - (west + 1).rem_euclid(2), north),
    };
    let mut survey = Survey::of_hexes(
        MapTool::Spreadsheet,
        (east - west + 1) as usize,
        (south - north + 1) as usize,
    )?;
    let is_unread =
        |(index, heading): &(usize, &str)| !heading.is_empty() && !columns.values().contains(index);
    let unread = headings.iter().enumerate().filter(is_unread).take(100);
    survey.omitted.unread_columns = unread.map(|(_, heading)| excerpt(heading)).collect();

    let (mut regions, mut realms) = (IndexMap::new(), IndexMap::new());
    for ((column, row), cells) in &hexes {
        let at = Spot::of_hex(column - west, row - north);
        let region = number_of(cells.cell(SheetColumn::Region), &mut regions);
        if let Some(ground) = ground(cells, rules, &mut survey) {
            survey.patches.push(Patch { at, ground, region });
        }
        if let Some(kind) = place(cells, &mut survey) {
            survey.landmarks.push(Landmark {
                realm: number_of(cells.cell(SheetColumn::Faction), &mut realms),
                ..Landmark::new(cells.cell(SheetColumn::Place), kind, at)
            });
        }
    }
    survey.regions = (0..).zip(regions.into_values()).collect();
    let realm = |name| Realm {
        name,
        ..Realm::default()
    };
    survey.realms = (0..).zip(realms.into_values().map(realm)).collect();
    Ok(survey)
}

/// `None` for a hex that is left blank.
fn ground(row: &SheetRow, rules: &MapRules, survey: &mut Survey) -> Option<HexGround> {
    let typed = Some(row.cell(SheetColumn::Terrain)).filter(|typed| !typed.is_empty())?;
    let phrase = Keywords::new(typed);
    let in_own_signs = || {
        read_ground(typed, Some(rules))
            .ok()
            .map(|ground| ground.terrain)
    };
    let terrain = phrase.terrain(rules).or_else(in_own_signs);
    if terrain.is_none() && phrase.place().is_none() && !phrase.is_river() && !phrase.is_road() {
        survey.omitted.note_unknown(typed);
    }
    let is_dry = terrain != Some(Terrain::WATER);
    Some(HexGround {
        terrain: terrain.unwrap_or(Terrain::PLAINS),
        road: is_dry && (row.says_yes(SheetColumn::Road) || phrase.is_road()),
        river: is_dry && (row.says_yes(SheetColumn::River) || phrase.is_river()),
    })
}

fn place(row: &SheetRow, survey: &mut Survey) -> Option<PlaceKind> {
    let [name, typed] = [SheetColumn::Place, SheetColumn::Kind].map(|column| row.cell(column));
    if name.is_empty() && typed.is_empty() {
        return None;
    }
    if row.is_secret() {
        survey.omitted.note_secret(name);
        return None;
    }
    if typed.is_empty() {
        return Keywords::new(row.cell(SheetColumn::Terrain))
            .place()
            .or(Some(PlaceKind::Minor));
    }
    let kind = Keywords::new(typed).place();
    if kind.is_none() {
        survey.omitted.note_unknown(typed);
    }
    kind
}

/// The place of a name among those seen so far, which it joins if it is new.
fn number_of(name: &str, seen: &mut IndexMap<String, String>) -> Option<u32> {
    if name.is_empty() {
        return None;
    }
    let entry = seen.entry(name_key(name.trim_end_matches('.')));
    let number = entry.index() as u32;
    entry.or_insert_with(|| name.to_owned());
    Some(number)
}

/// `C7`, `0307`, `03.07` or `3, 7`. A spreadsheet makes `307` of the second.
fn label(typed: &str) -> Option<(i32, i32)> {
    let typed = typed.trim_matches(['\'', '#', '(', ')', '=', '"']);
    let first_digit = typed.find(|c: char| c.is_ascii_digit())?;
    if let Some(column) = letters(typed[..first_digit].trim_end_matches([' ', '-'])) {
        return Some((column, whole_number(&typed[first_digit..])?));
    }
    // `307.0` is a number, and `3.0` a column and a row.
    let digits = typed
        .strip_suffix(".0")
        .filter(|digits| digits.len() > 2)
        .unwrap_or(typed);
    if let Some(number) = whole_number(digits).filter(|_| !digits.contains('.')) {
        let rows = if digits.len() > 4 { 1000 } else { 100 };
        return Some((number / rows, number % rows));
    }
    let (column, row) = typed.split_once(['.', ',', '-', '/', ':', ';', ' '])?;
    whole_number(column.trim()).zip(whole_number(row.trim()))
}

/// A spreadsheet may write 7 as `7.0`.
fn whole_number(typed: &str) -> Option<i32> {
    let number = typed.strip_suffix(".0").unwrap_or(typed).parse().ok();
    number.filter(|number| (0..1_000_000).contains(number))
}

/// 1 for A, and 27 for AA.
fn letters(typed: &str) -> Option<i32> {
    let are_letters =
        (1..=2).contains(&typed.len()) && typed.bytes().all(|byte| byte.is_ascii_alphabetic());
    let value = |byte: u8| i32::from(byte.to_ascii_uppercase() - b'A' + 1);
    are_letters.then(|| {
        typed
            .bytes()
            .fold(0, |column, byte| column * 26 + value(byte))
    })
}
