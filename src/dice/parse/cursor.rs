//! A place in the input, with the means to refuse what stands there and to rewrite it.

use std::ops::Range;

use winnow::Parser;
use winnow::combinator::preceded;
use winnow::error::EmptyError;

use super::scan::{self, ParserInput};
use crate::error::{DiceProblem, Error};

/// Places count characters, which are the bytes of the folded text.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    typed: &'a str,
    folded: &'a [u8],
    rest: ParserInput<'a>,
}

impl<'a> Cursor<'a> {
    pub fn new(typed: &'a str, folded: &'a [u8]) -> Self {
        Self {
            typed,
            folded,
            rest: folded,
        }
    }

    pub fn at(&self) -> usize {
        self.folded.len() - self.rest.len()
    }

    pub fn seek(&mut self, place: usize) {
        self.rest = &self.folded[place..];
    }

    pub fn advance(&mut self, characters: usize) {
        self.rest = &self.rest[characters..];
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn passed(&self) -> &'a [u8] {
        &self.folded[..self.at()]
    }

    pub fn last(&self) -> Option<u8> {
        self.passed().last().copied()
    }

    pub fn next(&self) -> Option<u8> {
        self.rest.first().copied()
    }

    /// Moves on only if `piece` is there.
    #[inline]
    pub fn take<T>(&mut self, mut piece: impl Parser<ParserInput<'a>, T, EmptyError>) -> Option<T> {
        let (rest, found) = piece.parse_peek(self.rest).ok()?;
        self.rest = rest;
        Some(found)
    }

    #[inline]
    pub fn sees<T>(&self, piece: impl Parser<ParserInput<'a>, T, EmptyError>) -> bool {
        { *self }.take(piece).is_some()
    }

    /// Takes the next word if it is one of `words`, and says which.
    pub fn take_word(&mut self, words: &[&str]) -> Option<usize> {
        let index = |word: &[u8]| words.iter().position(|known| known.as_bytes() == word);
        self.take(preceded(scan::spaces, scan::word.verify_map(index)))
    }

    pub fn skip_spaces(&mut self) {
        while let [b' ', rest @ ..] = self.rest {
            self.rest = rest;
        }
    }

    pub fn after_space(&self) -> bool {
        self.last() == Some(b' ')
    }

    /// The place of the spaces just passed, or this one.
    pub fn before_spaces(&self) -> usize {
        self.since(0).end
    }

    /// Whether only spaces are left of this roll.
    pub fn at_end(&self) -> bool {
        matches!(self.rest.trim_ascii_start(), [] | [b';', ..])
    }

    /// From `start` to here, without trailing spaces.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..start + self.folded[start..self.at()].trim_ascii_end().len()
    }

    /// The text as it was typed.
    pub fn typed(&self, place: Range<usize>) -> &'a str {
        // Text with one byte for each character needs no search.
        if self.typed.len() == self.folded.len() {
            return &self.typed[place];
        }
        let byte = |character| {
            let found = self.typed.char_indices().nth(character);
            found.map_or(self.typed.len(), |(byte, _)| byte)
        };
        &self.typed[byte(place.start)..byte(place.end)]
    }

    /// The whole input, with other text at `place`.
    pub fn rewrite(&self, place: Range<usize>, text: &str) -> String {
        let before = self.typed(0..place.start);
        let before = if text.starts_with(' ') {
            before.trim_end()
        } else {
            before
        };
        [before, text, self.typed(place.end..self.folded.len())].concat()
    }

    /// Refuses what was read since `start`.
    pub fn refuse(&self, problem: DiceProblem, start: usize) -> Error {
        Error::new(problem, self.since(start))
    }

    /// Refuses what was read since `start`, and offers each of `texts` in its place.
    pub fn offer(&self, problem: DiceProblem, start: usize, texts: &[String]) -> Error {
        let place = self.since(start);
        let readings = texts.iter().map(|text| self.rewrite(place.clone(), text));
        self.refuse(problem, start).offering(readings)
    }

    /// Refuses the text up to the next space.
    pub fn refuse_next(&self, problem: DiceProblem) -> Error {
        Error::new(problem, self.at()..self.at() + self.next_word().len())
    }

    pub fn next_word(&self) -> &'a [u8] {
        let mut words = self.rest.split(|byte| matches!(byte, b' ' | b';'));
        words.next().unwrap_or_default()
    }

    pub fn expected(&self, what: &'static str) -> Error {
        self.refuse_next(DiceProblem::Expected(what))
    }
}
