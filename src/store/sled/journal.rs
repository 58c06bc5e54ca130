//! The file that makes a batch atomic and durable, for one append and one sync.
//!
//! sled's own batches cost several times that, and on Linux its flush only calls
//! `sync_file_range`, which does not survive a power cut. So sled takes plain writes, is synced
//! now and then, and at start-up is given again whatever the journal holds.
//!
//! A frame is a checksum and a length, then that many bytes of keys and values.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use sled::IVec;

use super::keys::Key;

/// Keys with their new values. `None` removes the key.
pub type Writes = Vec<(Key, Option<IVec>)>;

/// In place of a value's length.
const REMOVED: u64 = u64::MAX;

pub struct Journal {
    file: File,
    bytes: u64,
}

impl Journal {
    /// Also returns the writes of every whole frame. A torn one was never acknowledged.
    pub fn open(path: &Path) -> io::Result<(Self, Writes)> {
        let mut options = File::options();
        let mut file = options.read(true).write(true).create(true).open(path)?;
        let mut content = Vec::new();
        let bytes = file.read_to_end(&mut content)? as u64;
        let mut rest = &content[..];
        let writes = std::iter::from_fn(|| take_frame(&mut rest)).flatten();
        Ok((Self { file, bytes }, writes.collect()))
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn append(&mut self, writes: &Writes) -> io::Result<()> {
        let frame = frame(writes);
        self.file.write_all(&frame)?;
        self.file.sync_data()?;
        self.bytes += frame.len() as u64;
        Ok(())
    }

    /// Takes back what a failed append left.
    pub fn roll_back(&mut self) -> io::Result<()> {
        self.file.set_len(self.bytes)?;
        self.file.seek(SeekFrom::Start(self.bytes))?;
        self.file.sync_data()
    }

    pub fn clear(&mut self) -> io::Result<()> {
        self.bytes = 0;
        self.roll_back()
    }
}

fn frame(writes: &Writes) -> Vec<u8> {
    let mut body = Vec::new();
    for (key, value) in writes {
        put_field(&mut body, Some(key));
        put_field(&mut body, value.as_deref());
    }
    let mut frame = checksum(&body).to_be_bytes().to_vec();
    put_field(&mut frame, Some(&body));
    frame
}

fn take_frame(rest: &mut &[u8]) -> Option<Writes> {
    let expected = u32::from_be_bytes(take_chunk(rest)?);
    let mut body = take_field(rest)?.filter(|body| checksum(body) == expected)?;
    let mut writes = Vec::new();
    while !body.is_empty() {
        let key = take_field(&mut body)??.to_vec();
        writes.push((key, take_field(&mut body)?.map(IVec::from)));
    }
    Some(writes)
}

fn put_field(bytes: &mut Vec<u8>, field: Option<&[u8]>) {
    let length = field.map_or(REMOVED, |field| field.len() as u64);
    bytes.extend_from_slice(&length.to_be_bytes());
    bytes.extend_from_slice(field.unwrap_or_default());
}

fn take_field<'a>(rest: &mut &'a [u8]) -> Option<Option<&'a [u8]>> {
    match u64::from_be_bytes(take_chunk(rest)?) {
        REMOVED => Some(None),
        length => rest.split_off(..usize::try_from(length).ok()?).map(Some),
    }
}

fn take_chunk<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_torn_or_flipped_frame_is_dropped_whole() {
        let first: Writes = vec![(b"a".to_vec(), Some(b"".into())), (b"b".to_vec(), None)];
        let second: Writes = vec![(b"c".to_vec(), Some(b"3".into())), (b"a".to_vec(), None)];
        let file = tempfile::NamedTempFile::new().unwrap();
        let recovered = |tail: &[u8]| {
            std::fs::write(&file, [&frame(&first), tail].concat()).unwrap();
            Journal::open(file.path()).unwrap().1
        };

        let tail = frame(&second);
        assert_eq!(recovered(&tail), [first.clone(), second].concat());
        assert_eq!(recovered(&[0; 100]), first);
        for at in 0..tail.len() {
            assert_eq!(recovered(&tail[..at]), first);
            let mut flipped = tail.clone();
            flipped[at] ^= 1;
            assert_eq!(recovered(&flipped), first);
        }
    }
}
