//! Gathering all that is wrong with a scenario, and saying where in its file each mistake is.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::{Refusal, Result, refuse};
use tercio_rules::book::{line_of, span_of, within};
use tercio_text::counted;

/// A file with more is not a scenario, and no list would help.
pub(super) const MAX_MISTAKES: usize = 60;

#[derive(Debug, Clone)]
enum FilePosition {
    Line(usize),
    /// A dotted path, and how many lines below that key.
    Key(String, usize),
}

/// Each is a sentence.
#[derive(Debug, Clone, Default)]
pub(super) struct Mistakes(Vec<(FilePosition, String)>);

impl Mistakes {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn on_line(&mut self, line: usize, cause: String) {
        self.0.push((FilePosition::Line(line), cause));
    }

    pub fn below(&mut self, path: &str, lines: usize, cause: String) {
        let path = path.trim_start_matches('.').to_owned();
        self.0.push((FilePosition::Key(path, lines), cause));
    }

    pub fn add(&mut self, path: &str, cause: impl Into<String>) {
        self.below(path, 0, cause.into());
    }

    pub fn check<T>(
        &mut self,
        table: &str,
        key: &str,
        checked: Result<T, impl Into<Refusal>>,
    ) -> Option<T> {
        let noted = checked.map_err(|error| self.add(&[table, key].join("."), error.into().0));
        noted.ok()
    }

    /// What `read` makes of a key that may be left out.
    pub fn read<T, E: Into<Refusal>>(
        &mut self,
        table: &str,
        key: &str,
        typed: &Option<String>,
        read: impl FnOnce(&str) -> Result<T, E>,
    ) -> Option<T> {
        self.check(table, key, read(typed.as_deref()?))
    }

    pub fn within(
        &mut self,
        table: &str,
        key: &str,
        value: Option<impl Into<i64>>,
        range: RangeInclusive<i64>,
    ) {
        let checked = value.map_or(Ok(()), |value| within(key, value, range));
        self.check(
            table,
            key,
            checked.map_err(|problem| Refusal(format!("{problem}."))),
        );
    }

    /// Refuses with every mistake, by the lines of `file` if they came from one.
    pub fn refuse_any(&self, file: Option<&str>) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let Some(file) = file else {
            return refuse(self.0.iter().map(|(_, cause)| cause).unique().join("\n"));
        };
        let line = |spot: &FilePosition| match spot {
            FilePosition::Line(line) => Some(*line),
            FilePosition::Key(path, below) => {
                Some(line_of(file, span_of(file, path)?.start) + below)
            }
        };
        let shown = self.0.iter().take(MAX_MISTAKES);
        // There is no war yet whose map could be shown.
        let placed = shown
            .map(|(spot, cause)| (line(spot), cause.replace(" /map show has them all.", "")))
            .unique();
        let lines = placed
            .sorted_by_key(|(line, _)| *line)
            .map(|(line, cause)| match line {
                Some(line) => format!("Line {line}: {cause}"),
                None => cause,
            });
        let lines = lines.collect_vec();
        let at_least = if self.count() >= MAX_MISTAKES {
            "at least "
        } else {
            ""
        };
        refuse(format!(
            "That scenario has {at_least}{}, so no war was begun.\n{}",
            counted(lines.len() as u32, "mistake", "mistakes"),
            lines.join("\n")
        ))
    }
}
