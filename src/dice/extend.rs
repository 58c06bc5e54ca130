//! More notation on the end of a saved roll.

use super::error::Error;
use super::parse::opens_product;
use super::tree::{Expr, Request};

/// `saved` with `extra` after the sum of its first roll, and so before that roll's test and label:
/// `d20+5 vs 15 # hide` and `+2 adv` give `2d20dl1+5+2 vs 15 # hide`. An error comes with the text
/// that it points into.
pub fn extend(saved: &str, extra: &str) -> Result<String, (String, Error)> {
    if extra.is_empty() {
        return Ok(saved.to_owned());
    }
    let read = |text: String| text.parse::<Request>().map_err(|error| (text, error));
    let mut request = read(saved.to_owned())?;
    let first = &mut request.rolls[0];
    let joined = match &first.sum {
        sum @ Expr::Binary(..) if opens_product(extra) => format!("({sum}) {extra}"),
        sum => format!("{sum} {extra}"),
    };
    let mut added = read(joined)?.rolls;
    let longer = added.remove(0);
    first.sum = longer.sum;
    first.test = longer.test.or(first.test);
    first.comment = longer.comment.or(first.comment.take());
    request.rolls.extend(added);
    Ok(request.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extra_goes_before_the_test_and_the_label() {
        for (saved, extra, whole) in [
            ("D20 + 5", "", "D20 + 5"),
            ("d20+5 dc15 hide", "+2 adv", "2d20dl1+5+2 vs 15 # hide"),
            ("2#d20 vs 9; d8", "vs 12 orc", "2#1d20 vs 12 # orc; 1d8"),
            ("2d6+3", "*2", "(2d6+3)*2"),
            ("2d6+3 fire", "X 2", "(2d6+3)*2 # fire"),
            ("2d6-3", "÷2+1", "(2d6-3)/2+1"),
            ("d20 boon", "//2", "(1d20+1d6[boon])//2"),
            ("2d6+3", "x", "2d6!+3"),
            ("8d6", "/2", "8d6/2"),
            ("16d6 4+", "r1; d6", "16d6r1 t4; 1d6"),
        ] {
            assert_eq!(extend(saved, extra).unwrap(), whole);
        }
    }
}
