//! What a player is told of their own armies.

use itertools::Itertools;

use super::narration;
use super::words::bold;

use tercio::bot::reply::{Card, escape};

use tercio::war::{ArmyDifference, News, Notice, View};

/// `Health: 34/34 → **20/34**`
pub fn difference((of, [old, new]): (String, [String; 2])) -> String {
    format!("{of}: {} → {}", escape(&old), bold(&new))
}

pub fn notice(notice: &Notice) -> String {
    let name = bold(&notice.name);
    let item = |line: String| format!("\n- {line}");
    let changes = |differences: &[ArmyDifference]| {
        let worded = differences.iter().map(narration::army_difference);
        worded.map(difference).map(item).join("")
    };
    match &notice.news {
        News::Given => format!("{name} is now yours to command."),
        News::Taken => format!("A GM has taken {name} from your command."),
        News::Returned => {
            format!("The bot commanded {name} while you were away. It is yours again.")
        }
        News::Removed => format!("A GM has removed {name} from the war."),
        News::Edited(differences) => format!("A GM changed {name}:{}", changes(differences)),
        News::Undone(differences) => format!("A GM's undo changed {name}:{}", changes(differences)),
        News::Ruling(answer) => format!("{name}: {}", escape(&narration::dispatch(answer))),
        News::Departed(dispatches) => {
            let lines = dispatches
                .iter()
                .map(|line| item(escape(&narration::dispatch(line))))
                .join("");
            format!("{name} is no more. Its last dispatches:{lines}")
        }
    }
}

/// Adds the viewer's notices to a private card.
pub fn with_notices(view: View, card: Card) -> Card {
    card.field("Word for you", view.notices().map(notice).join("\n"))
}
