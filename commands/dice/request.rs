//! What a roll is asked with: its text, and the saved rolls that the caller can name.

use itertools::Itertools;

use tercio::dice::RollRequest;
use tercio::text::lowered;
use tercio::war::Macro;

/// Rolls that one `/odds` compares.
pub const MAX_COMPARED: usize = 4;

/// Notation that has been read, and the macro that it came from.
pub struct Asked {
    pub request: RollRequest,
    pub notation: String,
    /// Markdown, and empty for notation that was typed out.
    pub title: String,
}

/// The macros that a caller can use, by name.
#[derive(Default)]
pub struct Known {
    pub own: Vec<Macro>,
    pub shared: Vec<Macro>,
}

impl Known {
    /// A user's own macro hides the server's of the same name.
    pub fn all(&self) -> Vec<Macro> {
        let all = self.own.iter().chain(&self.shared).cloned();
        all.unique_by(|saved| lowered(&saved.name)).collect()
    }
}
