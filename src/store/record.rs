//! The envelope of every stored value: JSON with the format version that wrote it.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Result, StoreError};

pub const FORMAT: u32 = 2;
const STRING_KEYS: &str = "records have only string keys";

#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "T: Deserialize<'de>"))]
struct Versioned<T> {
    v: u32,
    /// Required even where `T` is an `Option`.
    #[serde(deserialize_with = "T::deserialize")]
    data: T,
}

pub fn encode<T: Serialize>(data: &T) -> String {
    serde_json::to_string(&Versioned { v: FORMAT, data }).expect(STRING_KEYS)
}

/// For a record of about this many `bytes`, where a buffer that doubles would waste megabytes.
pub fn encode_sized<T: Serialize>(data: &T, bytes: usize) -> String {
    let mut json = Vec::with_capacity(bytes);
    serde_json::to_writer(&mut json, &Versioned { v: FORMAT, data }).expect(STRING_KEYS);
    String::from_utf8(json).expect("JSON is text")
}

/// For a record that goes inside another.
pub fn encode_raw<T: Serialize>(data: &T) -> Box<RawValue> {
    serde_json::value::to_raw_value(&Versioned { v: FORMAT, data }).expect(STRING_KEYS)
}

/// For data that a file of that `version` holds.
pub fn encode_as(version: u32, data: &RawValue) -> String {
    serde_json::to_string(&Versioned { v: version, data }).expect(STRING_KEYS)
}

pub fn version(json: &str) -> Result<u32> {
    Ok(decode_with_version::<IgnoredAny>(json)?.1)
}

pub fn decode<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T> {
    Ok(decode_with_version(json)?.0)
}

pub fn decode_with_version<'a, T: Deserialize<'a>>(json: &'a str) -> Result<(T, u32)> {
    match serde_json::from_str(json) {
        Ok(Versioned { v, data }) if v <= FORMAT => Ok((data, v)),
        Ok(Versioned { v, .. }) => Err(StoreError::Newer(v)),
        // A newer record may have any shape.
        Err(error) => match serde_json::from_str::<Versioned<IgnoredAny>>(json) {
            Ok(Versioned { v, .. }) if v > FORMAT => Err(StoreError::Newer(v)),
            _ => Err(StoreError::Damaged(error.to_string())),
        },
    }
}
