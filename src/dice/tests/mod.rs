//! The dice language from the outside: text goes in, and totals, odds or refusals come out.

mod faults;
mod games;
mod generated;
mod labels;
mod odds;
mod rulings;

use super::{Error, Fixed, Generator, Odds, RollRequest};

fn read(text: &str) -> RollRequest {
    text.parse()
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn refused(text: &str) -> Error {
    match text.parse::<RollRequest>() {
        Ok(request) => panic!("{text} was read as {request}"),
        Err(error) => error,
    }
}

#[track_caller]
fn reads_as(cases: &[(&str, &str)]) {
    for (text, standard) in cases {
        assert_eq!(read(text).to_string(), *standard, "{text}");
        assert_eq!(read(text), read(standard), "{text}");
    }
}

fn odds_of(text: &str) -> Odds {
    read(text).rolls()[0].odds(&mut Generator::seeded(1))
}

/// The first total and the whole result, for dice that fall as listed and are all used.
fn thrown(text: &str, faces: &[u32]) -> (i64, String) {
    let mut dice = Fixed::new(faces.iter().copied());
    let request = read(text);
    let thrown = request.throw(&mut dice);
    assert_eq!(dice.left(), 0, "{text} left dice unrolled");
    (
        thrown.outcomes[0].total,
        thrown.markdown(4096, str::to_owned),
    )
}
