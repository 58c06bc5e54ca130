//! JSON as JavaScript writes it, where a list begins with a dummy and a number may be a string.

use std::fmt;

use serde::de::{DeserializeOwned, Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// The entries of a list, up to `MOST`, that have the shape of `T`. serde_with's `VecSkipError` would first copy
/// each entry into a tree, at thirty times its size.
pub struct Entries<T, const MOST: usize = 50_000>(pub Vec<T>);

impl<T, const MOST: usize> Default for Entries<T, MOST> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: DeserializeOwned, const MOST: usize> Deserialize<'de> for Entries<T, MOST> {
    fn deserialize<D: Deserializer<'de>>(list: D) -> Result<Self, D::Error> {
        list.deserialize_seq(Self::default())
    }
}

impl<'de, T: DeserializeOwned, const MOST: usize> Visitor<'de> for Entries<T, MOST> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(entry) = list.next_element::<&RawValue>()? {
            if entry.get().starts_with('{') {
                self.0.extend(serde_json::from_str::<T>(entry.get()).ok());
            }
            if self.0.len() > MOST {
                return Err(A::Error::custom(format!("a list has over {MOST} entries")));
            }
        }
        Ok(self)
    }
}

/// A number, a number in quotes, or `true` for 1. Anything else is 0.
#[derive(Debug, Clone, Copy, Default)]
pub struct Figure(pub f64);

impl Figure {
    pub fn is_set(self) -> bool {
        self.0 != 0.0
    }
}

impl<'de> Deserialize<'de> for Figure {
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(value)?.get().trim_matches('"');
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        Ok(Self(number.unwrap_or(f64::from(u8::from(text == "true")))))
    }
}
