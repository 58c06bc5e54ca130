//! The size and checksum of a tree's contents, kept up to date key by key.
//!
//! sled's recovery skips what it cannot read, without an error. So every commit stores the checksum
//! of the whole tree, and a start compares it with what sled still holds.

use super::{keys, values};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    /// Of all keys and values.
    pub bytes: u64,
    /// The sum of a CRC of each key with its value, so the order of writes does not matter.
    pub checksum: u64,
}

impl Totals {
    /// Counts one key's change of value. `None` is an absent key.
    pub fn replace(&mut self, key: &[u8], old: Option<&[u8]>, new: Option<&[u8]>) {
        if key.starts_with(keys::METADATA) {
            return;
        }
        self.bytes = (self.bytes + keys::size(key, new)).saturating_sub(keys::size(key, old));
        self.checksum = (self.checksum.wrapping_add(crc(key, new))).wrapping_sub(crc(key, old));
    }
}

fn crc(key: &[u8], value: Option<&[u8]>) -> u64 {
    let length = (key.len() as u64).to_be_bytes();
    value.map_or(0, |value| values::crc(&[&length, key, value]).sum().into())
}
