//! The file that makes a batch atomic and durable, for one append and one sync.
//!
//! sled's own batches cost several times that, and on Linux its flush only calls
//! `sync_file_range`, which does not survive a power cut. So sled takes plain writes, is synced
//! now and then, and at start-up is given again whatever the journal holds.
//!
//! A frame is a checksum and a length, then that many bytes of keys and values. After each sync of
//! sled the journal begins a new lap over its old frames, as a file that grows costs more to sync.
//! The checksum covers the lap's number, which sled keeps, so a frame of an old lap is never read.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use sled::IVec;

use super::keys::Key;

/// Keys with their new values. `None` removes the key.
pub type Writes = Vec<(Key, Option<IVec>)>;

/// In place of a value's length.
const REMOVED: u64 = u64::MAX;
/// A file that one large batch has stretched past this is cut back.
const KEPT_BYTES: u64 = 1 << 20;

pub struct Journal {
    file: File,
    lap: u64,
    bytes: u64,
}

impl Journal {
    /// Also returns the writes of every whole frame. A torn one was never acknowledged.
    pub fn open(path: &Path, lap: u64) -> io::Result<(Self, Writes)> {
        let mut options = File::options();
        let mut file = options.read(true).write(true).create(true).open(path)?;
        let mut content = Vec::new();
        let bytes = file.read_to_end(&mut content)? as u64;
        let mut rest = &content[..];
        let writes = std::iter::from_fn(|| take_frame(&mut rest, lap)).flatten();
        Ok((Self { file, lap, bytes }, writes.collect()))
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn append(&mut self, writes: &Writes) -> io::Result<()> {
        let frame = frame(writes, self.lap);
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

    pub fn next_lap(&self) -> u64 {
        self.lap + 1
    }

    pub fn begin_next_lap(&mut self) -> io::Result<()> {
        if self.bytes > KEPT_BYTES {
            self.file.set_len(0)?;
        }
        (self.lap, self.bytes) = (self.next_lap(), 0);
        self.file.rewind()
    }
}

fn frame(writes: &Writes, lap: u64) -> Vec<u8> {
    let mut body = Vec::with_capacity(8 << 10);
    for (key, value) in writes {
        put_field(&mut body, Some(key));
        put_field(&mut body, value.as_deref());
    }
    let mut frame = checksum(&body, lap).to_be_bytes().to_vec();
    put_field(&mut frame, Some(&body));
    frame
}

fn take_frame(rest: &mut &[u8], lap: u64) -> Option<Writes> {
    let expected = u32::from_be_bytes(take_chunk(rest)?);
    let mut body = take_field(rest)?.filter(|body| checksum(body, lap) == expected)?;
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

fn checksum(bytes: &[u8], lap: u64) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(&lap.to_be_bytes());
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
            std::fs::write(&file, [&frame(&first, 7), tail].concat()).unwrap();
            Journal::open(file.path(), 7).unwrap().1
        };

        let tail = frame(&second, 7);
        assert_eq!(recovered(&tail), [first.clone(), second.clone()].concat());
        assert_eq!(recovered(&[0; 100]), first);
        assert_eq!(
            recovered(&frame(&second, 6)),
            first,
            "a frame of the lap before"
        );
        for at in 0..tail.len() {
            assert_eq!(recovered(&tail[..at]), first);
            let mut flipped = tail.clone();
            flipped[at] ^= 1;
            assert_eq!(recovered(&flipped), first);
        }
    }
}
