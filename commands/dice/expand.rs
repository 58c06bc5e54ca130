//! Macros anywhere in a roll: `2#sword`, `sword; sword`, `1d8+4+sneak`.

use tercio::dice::{self, RollRequest};
use tercio::text::lowered;
use tercio::war::Macro;

/// What was typed, with notation in the place of each macro.
pub struct Expansion<'a> {
    pub notation: String,
    /// The macro that the text opens with.
    pub opening: Option<&'a Macro>,
    /// A macro's words, or those after it, leave a question.
    has_question: bool,
}

impl Expansion<'_> {
    pub fn read(&self) -> Result<RollRequest, dice::Error> {
        if self.has_question {
            RollRequest::from_saved(&self.notation)
        } else {
            self.notation.parse()
        }
    }
}

pub fn expand<'a>(typed: &str, known: &'a [Macro]) -> Expansion<'a> {
    let mut expansion = Expansion {
        notation: String::new(),
        opening: None,
        has_question: false,
    };
    let mut rest = Some(typed);
    while let Some(text) = rest {
        // The parser refuses what is this long already.
        if expansion.notation.chars().count() + text.chars().count() > 2 * dice::limits::CHARACTERS
        {
            expansion.notation += text;
            break;
        }
        let opening = called(text.trim_start(), known).map(|call| (1, call));
        let opening = opening.or_else(|| {
            let (times, after) = repeats(text.trim_start())?;
            Some((times, called(after, known)?))
        });
        let own = opening.map_or(text, |(_, (_, extra))| extra);
        // An edited suggestion holds the whole of its macro, with every roll.
        let (own, later) = match own.split_once(';') {
            Some((own, later)) if !own.starts_with(':') => (own, Some(later)),
            _ => (own, None),
        };
        let own = with_operands(own, known, opening.is_some());
        if let Some((times, (saved, _))) = opening {
            let extended = saved.extended(own.trim());
            expansion.has_question |= extended.is_err();
            let notation = extended.unwrap_or_else(|(notation, _)| notation);
            if expansion.notation.is_empty() {
                expansion.opening = Some(saved);
            } else {
                expansion.notation.push(' ');
            }
            expansion.notation += &match times {
                1 => notation,
                _ => dice::repeated(&notation, times),
            };
        } else {
            expansion.notation += &own;
        }
        expansion.notation.extend(later.map(|_| ';'));
        rest = later;
    }
    expansion
}

/// The macro with the longest name that `text` opens with, and what follows it.
fn called<'a, 't>(text: &'t str, known: &'a [Macro]) -> Option<(&'a Macro, &'t str)> {
    let calls = known
        .iter()
        .filter_map(|saved| Some((saved, saved.called_by(text)?)));
    let has_other_accents = |name: &str| !lowered(text).starts_with(&lowered(name));
    calls.min_by_key(|(saved, extra)| (extra.len(), has_other_accents(&saved.name)))
}

/// The 2 of `2#sword` or `2 sword`, and what follows it.
fn repeats(text: &str) -> Option<(u32, &str)> {
    let (times, rest) = text.split_once(['#', ' '])?;
    let times = times.parse().ok().filter(|times| *times > 0)?;
    Some((times, rest.trim_start_matches(['#', ' '])))
}

/// One roll, with the sum of each macro that stands after an operator and before any marked label.
fn with_operands(roll: &str, known: &[Macro], follows_macro: bool) -> String {
    const MOST: usize = 32;
    let (mut done, mut rest, mut depth, mut tries) = (String::new(), roll, 0, 0);
    while let Some(at) = rest.find(['+', '-', '*', '/', '(', ')', '{', '}', ',', '[', '#', ':']) {
        let (mark, before) = (rest.as_bytes()[at], format!("{done}{}", &rest[..at]));
        let ends_repeats = mark == b'#' && before.trim().parse::<u32>().is_ok();
        if tries == MOST || (matches!(mark, b'#' | b':') && !ends_repeats) {
            break;
        }
        let is_operator = match mark {
            b'+' | b'*' | b'{' => true,
            // These also join the words of a label.
            b'-' | b'/' => !before.ends_with(char::is_alphabetic),
            b'(' => !(before.ends_with(' ') || follows_macro && before.is_empty()),
            b',' => depth > 0,
            _ => false,
        };
        depth += i32::from(matches!(mark, b'(' | b'{')) - i32::from(matches!(mark, b')' | b'}'));
        let end = match mark {
            b'[' => rest[at..].find(']').map_or(at, |close| at + close),
            _ => at,
        };
        done += &rest[..=end];
        rest = &rest[end + 1..];
        if is_operator && rest.trim_start().starts_with(char::is_alphabetic) {
            tries += 1;
            if let Some((saved, after)) = called(rest.trim_start(), known)
                && let Some(operand) = dice::as_operand(&saved.dice, &saved.name)
            {
                done += &operand;
                done.extend(after.starts_with(char::is_alphanumeric).then_some(' '));
                rest = after;
            }
        }
    }
    done + rest
}
