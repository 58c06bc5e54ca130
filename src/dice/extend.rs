//! More notation on the end of a saved roll.

use itertools::Itertools;

use super::error::Error;
use super::parse::{opens_product, read_notation};
use super::tree::{Expr, Roll, RollRequest};

/// `saved` with `extra` after the sum of its first roll, and so before that roll's test and label:
/// `d20+5 vs 15 # hide` and `+2 adv` give `2d20dl1+5+2 vs 15 # hide`. An error comes with the text
/// that it points into, which holds all of both, so that its readings lose nothing.
pub fn extend(saved: &str, extra: &str) -> Result<String, (String, Error)> {
    let mut request = match RollRequest::from_saved(saved) {
        Ok(_) if extra.is_empty() => return Ok(saved.to_owned()),
        Err(error) if extra.is_empty() => return Err((saved.to_owned(), error)),
        Ok(request) => request,
        Err(_) => {
            let text = before_doubt(saved, extra)?;
            let request = RollRequest::from_saved(&text).map_err(|error| (text, error))?;
            return Ok(request.to_string());
        }
    };
    let first = &mut request.rolls[0];
    let joined = match &first.sum {
        sum @ Expr::Binary(..) if opens_product(extra) => format!("({sum}) {extra}"),
        sum => format!("{sum} {extra}"),
    };
    let Ok(RollRequest { rolls: mut added }) = joined.parse() else {
        let text = written_out(&request, &joined);
        let request: RollRequest = text.parse().map_err(|error| (text, error))?;
        return Ok(request.to_string());
    };
    let longer = added.remove(0);
    first.sum = longer.sum;
    first.test = longer.test.or(first.test);
    first.comment = longer.comment.or(first.comment.take());
    request.rolls.extend(added);
    Ok(request.to_string())
}

/// A saved roll as a part of another's sum, if it is a single sum.
pub fn as_operand(saved: &str, name: &str) -> Option<String> {
    let request = RollRequest::from_saved(saved).ok()?;
    let [
        Roll {
            repeats: 1,
            test: None,
            sum,
            ..
        },
    ] = request.rolls()
    else {
        return None;
    };
    let tag = name.replace(['[', ']', ';'], " ");
    Some(match sum {
        Expr::Dice(term) if term.hit.is_none() => format!("{sum}[{tag}]"),
        _ => format!("({sum})[{tag}]"),
    })
}

/// `notation` with each of its rolls made so many `times` as often.
pub fn repeated(notation: &str, times: u32) -> String {
    let Ok(mut request) = notation.parse::<RollRequest>() else {
        return format!("{times}#{notation}");
    };
    for roll in &mut request.rolls {
        roll.repeats = roll.repeats.saturating_mul(times);
    }
    request.to_string()
}

/// For a `saved` roll that has a question: `extra` goes before the labels, which stay as they were
/// typed, so that the question is still asked and no answer makes a label of `extra`.
fn before_doubt(saved: &str, extra: &str) -> Result<String, (String, Error)> {
    let marked = |plain: &RollRequest| RollRequest::from_saved(&plain.to_string()).is_ok();
    let Some(plain) = read_notation(saved).filter(marked) else {
        let (notation, label, later) = split(saved);
        return Ok(format!("{notation} {extra} {label}{later}"));
    };
    let mut text = extend(&plain.to_string(), extra)?;
    for label in plain
        .rolls
        .iter()
        .filter_map(|roll| roll.comment.as_deref())
    {
        let (before, _) = saved.rsplit_once(label).unwrap_or_default();
        if !before.trim_end().ends_with(['#', ':']) && !before.ends_with(" ! ") {
            text = text.replacen(&format!("# {label}"), label, 1);
        }
    }
    Ok(text)
}

/// The first roll of `text` up to its marked label, that label, and the later rolls.
fn split(text: &str) -> (&str, &str, &str) {
    let (first, later) = text.split_at(text.find(';').unwrap_or(text.len()));
    let dice = first.find(['d', 'D']).unwrap_or(0);
    let in_tag = |at: usize| first[..at].rfind('[') > first[..at].rfind(']');
    let marks = ["#", ":", " ! "].map(|mark| {
        let mut places = first.match_indices(mark).map(|(at, _)| at);
        places.find(|&at| at > dice && !in_tag(at))
    });
    let mark = marks.into_iter().flatten().min();
    let (notation, label) = first.split_at(mark.unwrap_or(first.len()));
    (notation.trim_end(), label.trim(), later)
}

/// `saved` with `joined` in the place of its first sum.
fn written_out(saved: &RollRequest, joined: &str) -> String {
    let first = &saved.rolls[0];
    let (notation, label, later) = split(joined);
    let mut text = first.opening().to_string() + notation;
    if let Some(test) = first.test {
        text += &format!(" vs {}", test.notation());
    }
    match &first.comment {
        _ if !label.is_empty() => text += &format!(" {label}"),
        Some(comment) => text += &format!(" # {comment}"),
        None => {}
    }
    let others = saved.rolls[1..].iter().map(Roll::to_string);
    [text].into_iter().chain(others).join("; ") + later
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

    #[test]
    fn a_question_keeps_all_of_the_saved_roll_and_of_the_extra() {
        for (saved, extra, reading) in [
            (
                "2#(Axe) d8+1 vs 6 hew; d4",
                "crit",
                "2#(Axe) 2d8+1 vs 6 # hew; 1d4",
            ),
            ("6d6 # bows; d4", ">4", "6d6 4+ # bows; 1d4"),
            ("d8+1 crit # hew; d4", "+2", "2d8+1+2 # hew; 1d4"),
            ("d20 climb +4", "", "1d20[climb]+4"),
            ("d8+1 mace +1", "*2", "(1d8+1)*2+1 # mace"),
            ("d20 climb adv", "+2", "2d20dl1+2 # climb"),
        ] {
            let (text, error) = extend(saved, extra).unwrap_err();
            assert_eq!(error.readings()[0], reading);
            assert_eq!(RollRequest::from_saved(&text), Err(error));
        }
    }
}
