//! Appends words and small numbers to a string without `fmt`, whose overhead would be most of the
//! cost of a roll.

use std::fmt::Write;

use super::tree::Expr;

#[derive(Default)]
pub(super) struct Text(String);

impl Text {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(String::with_capacity(bytes))
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn put(&mut self, text: &str) -> &mut Self {
        self.0.push_str(text);
        self
    }

    #[inline]
    pub fn number(&mut self, number: impl Into<i64>) -> &mut Self {
        let digit = |value: i64| char::from(b'0' + value as u8);
        match number.into() {
            number @ 0..10 => self.0.push(digit(number)),
            number @ 10..100 => {
                self.0.push(digit(number / 10));
                self.0.push(digit(number % 10));
            }
            number => write!(self.0, "{number}").expect("a String takes any text"),
        }
        self
    }

    pub fn constant(&mut self, number: &Expr) {
        match number {
            Expr::Number { units, places: 0 } => self.number(*units as i64),
            _ => self.put(&number.to_string()),
        };
    }
}

impl From<Text> for String {
    fn from(text: Text) -> Self {
        text.0
    }
}
