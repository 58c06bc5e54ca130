//! The write-ahead log, which makes a batch atomic and durable for one append and one sync.
//!
//! sled's own batches cost several times that, and on Linux its flush only calls
//! `sync_file_range`, which does not survive a power cut. So sled takes the writes of many batches
//! at once and is then synced: that is a checkpoint. A start replays what came after the last one.
//!
//! A frame is a checksum and a length, then that many bytes of keys and values. Each checkpoint
//! begins a new epoch, whose frames overwrite the old ones, as a file that grows costs more to sync.
//! The checksum covers the epoch's number, which sled keeps, so an old frame is never replayed.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::Crc;
use sled::IVec;

use super::tree::Writes;
use super::values::{crc, take_chunk};
use crate::{Result, StoreError};

/// In place of a value's length.
const REMOVED: u64 = u64::MAX;
/// A checkpoint is due once the log is this long.
const CHECKPOINT_BYTES: u64 = 8 << 20;
/// The file grows by this many zeros at a time.
const GROWTH_BYTES: usize = 128 << 10;
/// How many epochs ahead of sled a frame is still recognised.
const EPOCHS_AHEAD: u64 = 1000;

/// A point in the history of the journal. Later ones compare as greater.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub epoch: u64,
    pub bytes: u64,
}

pub struct Journal {
    file: File,
    epoch: u64,
    /// Where the next frame goes.
    bytes: u64,
    file_bytes: u64,
}

impl Journal {
    /// Also returns the writes of every whole frame. A torn last frame was never answered, and is
    /// dropped. Only one frame is written at a time, so a whole frame after a broken one is damage.
    pub fn open(path: &Path, epoch: u64) -> Result<(Self, Writes)> {
        let mut file = File::options().read(true).write(true).open(path)?;
        let mut contents = Vec::new();
        file.read_to_end(&mut contents)?;
        let (mut rest, mut writes) = (&contents[..], Writes::new());
        while let Some(frame) = Frame::at(rest).filter(|frame| frame.is_of(epoch)) {
            let owned = |&(key, value): &JournalEntry| (key.to_vec(), value.map(IVec::from));
            writes.extend(frame.entries.iter().map(owned));
            rest = frame.after;
        }
        let mut beyond = (1..rest.len()).filter_map(|start| Frame::at(&rest[start..]));
        if beyond.any(|frame| frame.is_of(epoch)) {
            return Err(StoreError::Damaged("journal has a broken entry".into()));
        }
        let is_ahead = |frame: Frame| (1..=EPOCHS_AHEAD).any(|ahead| frame.is_of(epoch + ahead));
        if Frame::at(&contents).is_some_and(is_ahead) {
            return Err(StoreError::Damaged("db is older than journal".into()));
        }
        // After a kill, the last frame may be whole and yet not synced.
        file.sync_data()?;
        let bytes = file.seek(SeekFrom::Start((contents.len() - rest.len()) as u64))?;
        let journal = Self {
            file,
            epoch,
            bytes,
            file_bytes: contents.len() as u64,
        };
        Ok((journal, writes))
    }

    pub fn position(&self) -> Position {
        Position {
            epoch: self.epoch,
            bytes: self.bytes,
        }
    }

    pub fn is_full(&self) -> bool {
        self.bytes > CHECKPOINT_BYTES
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn append(&mut self, writes: &Writes) -> io::Result<()> {
        let frame = frame(writes, self.epoch);
        let end = self.bytes + frame.len() as u64;
        self.file.write_all(&frame)?;
        if end > self.file_bytes {
            self.file.write_all(&vec![0; GROWTH_BYTES])?;
            self.file.seek(SeekFrom::Start(end))?;
            self.file_bytes = end + GROWTH_BYTES as u64;
        }
        self.file.sync_data()?;
        self.bytes = end;
        Ok(())
    }

    /// Takes back what a failed append left.
    pub fn roll_back(&mut self) -> io::Result<()> {
        self.cut_to(self.bytes)?;
        self.file.seek(SeekFrom::Start(self.bytes))?;
        self.file.sync_data()
    }

    pub fn begin_epoch(&mut self, epoch: u64) -> io::Result<()> {
        // One large batch may have stretched it.
        if self.bytes > 2 * CHECKPOINT_BYTES {
            self.cut_to(0)?;
        }
        (self.epoch, self.bytes) = (epoch, 0);
        self.file.rewind()
    }

    fn cut_to(&mut self, bytes: u64) -> io::Result<()> {
        self.file_bytes = bytes;
        self.file.set_len(bytes)
    }
}

fn frame(writes: &Writes, epoch: u64) -> Vec<u8> {
    let mut body = Vec::with_capacity(8 << 10);
    for (key, value) in writes {
        put_field(&mut body, Some(key));
        put_field(&mut body, value.as_deref());
    }
    let mut frame = checksum(&crc(&[&body]), epoch).to_be_bytes().to_vec();
    put_field(&mut frame, Some(&body));
    frame
}

/// A key and its new value.
type JournalEntry<'a> = (&'a [u8], Option<&'a [u8]>);

/// Bytes that have the shape of a frame.
struct Frame<'a> {
    checksum: u32,
    body_crc: Crc,
    entries: Vec<JournalEntry<'a>>,
    /// The rest of the file.
    after: &'a [u8],
}

impl<'a> Frame<'a> {
    fn at(mut bytes: &'a [u8]) -> Option<Self> {
        let checksum = u32::from_be_bytes(take_chunk(&mut bytes)?);
        let body = take_field(&mut bytes)?.filter(|body| !body.is_empty())?;
        let (mut rest, mut entries) = (body, Vec::new());
        while !rest.is_empty() {
            let key = take_field(&mut rest)?.filter(|key| !key.is_empty())?;
            entries.push((key, take_field(&mut rest)?));
        }
        Some(Self {
            checksum,
            body_crc: crc(&[body]),
            entries,
            after: bytes,
        })
    }

    fn is_of(&self, epoch: u64) -> bool {
        checksum(&self.body_crc, epoch) == self.checksum
    }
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

/// The CRC of the epoch's number followed by the body.
fn checksum(body_crc: &Crc, epoch: u64) -> u32 {
    let mut whole = crc(&[&epoch.to_be_bytes()]);
    whole.combine(body_crc);
    whole.sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first() -> Writes {
        Writes::from([(b"a".to_vec(), Some(b"".into())), (b"b".to_vec(), None)])
    }

    fn second() -> Writes {
        Writes::from([(b"c".to_vec(), Some(b"3".into())), (b"a".to_vec(), None)])
    }

    fn recovered(parts: &[&[u8]]) -> Result<Writes> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, parts.concat()).unwrap();
        Ok(Journal::open(file.path(), 7)?.1)
    }

    #[test]
    fn a_torn_last_frame_is_dropped_whole() {
        let (head, tail) = (frame(&first(), 7), frame(&second(), 7));
        let both = first().into_iter().chain(second()).collect();
        assert_eq!(recovered(&[&head, &tail]), Ok(both));
        let stale = frame(&second(), 6);
        for at in 0..tail.len() {
            assert_eq!(recovered(&[&head, &tail[..at]]), Ok(first()));
            let over_an_old_epoch = recovered(&[&head, &tail[..at], &[9; 99], &stale]);
            assert_eq!(over_an_old_epoch, Ok(first()));
        }
        assert_eq!(recovered(&[&stale, &[0; 100]]), Ok(Writes::new()));
    }

    #[test]
    fn a_broken_frame_before_a_whole_one_is_damage() {
        let (head, tail) = (frame(&first(), 7), frame(&second(), 7));
        for at in 0..head.len() {
            let mut flipped = head.clone();
            flipped[at] ^= 1;
            let outcome = recovered(&[&flipped, &tail]);
            assert!(matches!(outcome, Err(StoreError::Damaged(_))), "{at}");
        }
    }

    #[test]
    fn a_frame_of_a_later_epoch_shows_that_sled_went_back() {
        let outcome = recovered(&[&frame(&first(), 12)]);
        assert!(matches!(outcome, Err(StoreError::Damaged(_))));
    }
}
