//! Why an action was not taken, and the checks on text that people type.

use itertools::Itertools;

use tercio_rules::army::ArmyError;
use tercio_rules::campaign::OrderError;
use tercio_rules::map::MapError;
use tercio_rules::mass::MassError;
use tercio_rules::orders::OrdersError;
use tercio_rules::schedule::ScheduleError;
pub use tercio_text::MAX_NAME;

/// Plain text for the person who asked: the cause, and the way on.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

pub type Result<T, E = Refusal> = std::result::Result<T, E>;

pub fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(Refusal(why.into()))
}

/// The errors of the rules are already worded for players.
macro_rules! refusals {
    ($($error:ty),* $(,)?) => {$(
        impl From<$error> for Refusal {
            fn from(error: $error) -> Self {
                Self(error.to_string())
            }
        }
    )*};
}
refusals!(
    MapError,
    tercio_rules::map::import::MapFileError,
    ScheduleError,
    ArmyError,
    MassError,
    OrderError,
    OrdersError,
    tercio_text::Ambiguous
);

/// One line of at most `limit` characters, without those that are invisible or turn the text around it.
pub fn line(what: &str, typed: &str, limit: usize) -> Result<String> {
    let shown = typed
        .replace(tercio_text::is_invisible, "")
        .replace(char::is_control, " ");
    let line = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    sized(what, line, limit)
}

fn sized(what: &str, text: String, limit: usize) -> Result<String> {
    match text.chars().count() {
        0 => refuse(format!("The {what} is empty.")),
        length if length > limit => refuse(format!(
            "The {what} has {length} characters; {limit} is the most."
        )),
        _ => Ok(text),
    }
}

/// [`line`], for a text that keeps its lines and paragraphs.
pub fn passage(what: &str, typed: &str, limit: usize) -> Result<String> {
    let lines = typed
        .lines()
        .map(|typed| line(what, typed, usize::MAX).unwrap_or_default());
    let text = lines
        .dedup_by(|a, b| a.is_empty() && b.is_empty())
        .join("\n");
    sized(what, text.trim().to_owned(), limit)
}

pub fn name(what: &str, typed: &str) -> Result<String> {
    line(what, typed, MAX_NAME)
}

/// A [`passage`] that may be left empty.
pub fn paragraphs(what: &str, typed: &str, limit: usize) -> Result<Option<String>> {
    let has_words = !typed.trim().is_empty();
    has_words.then(|| passage(what, typed, limit)).transpose()
}
