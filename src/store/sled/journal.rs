//! The file that makes a batch atomic and durable, for one append and one sync.
//!
//! sled's own batches cost several times that, and on Linux its flush only calls
//! `sync_file_range`, which does not survive a power cut. So sled takes the writes of many batches
//! at once, is then synced, and at start-up is given whatever the journal holds.
//!
//! A frame is a checksum and a length, then that many bytes of keys and values. After each sync of
//! sled the journal begins a new lap over its old frames, as a file that grows costs more to sync.
//! The checksum covers the lap's number, which sled keeps, so a frame of an old lap is never read.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use sled::IVec;

use super::tree::Writes;
use super::values::take_chunk;

/// In place of a value's length.
const REMOVED: u64 = u64::MAX;
/// A lap ends once it is this long.
const LAP_BYTES: u64 = 8 << 20;
/// The file grows by this many zeros at a time.
const GROWTH_BYTES: usize = 128 << 10;

pub struct Journal {
    file: File,
    lap: u64,
    /// Where the next frame goes.
    bytes: u64,
    file_bytes: u64,
}

impl Journal {
    /// Also returns the writes of every whole frame. A torn one was never acknowledged.
    pub fn open(path: &Path, lap: u64) -> io::Result<(Self, Writes)> {
        let mut options = File::options();
        let mut file = options.read(true).write(true).create(true).open(path)?;
        let (mut frames, mut writes) = (BufReader::new(&file), Writes::new());
        while let Some(frame) = read_frame(&mut frames, lap)? {
            writes.extend(frame);
        }
        let bytes = file.seek(SeekFrom::End(0))?;
        Ok((
            Self {
                file,
                lap,
                bytes,
                file_bytes: bytes,
            },
            writes,
        ))
    }

    pub fn is_full(&self) -> bool {
        self.bytes > LAP_BYTES
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn append(&mut self, writes: &Writes) -> io::Result<()> {
        let frame = frame(writes, self.lap);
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

    pub fn next_lap(&self) -> u64 {
        self.lap + 1
    }

    pub fn begin_next_lap(&mut self) -> io::Result<()> {
        // One large batch may have stretched it.
        if self.bytes > 2 * LAP_BYTES {
            self.cut_to(0)?;
        }
        (self.lap, self.bytes) = (self.next_lap(), 0);
        self.file.rewind()
    }

    fn cut_to(&mut self, bytes: u64) -> io::Result<()> {
        self.file_bytes = bytes;
        self.file.set_len(bytes)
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

fn read_frame(file: &mut impl Read, lap: u64) -> io::Result<Option<Writes>> {
    let (mut header, mut body) = (Vec::new(), Vec::new());
    file.take(12).read_to_end(&mut header)?;
    let header = &mut &header[..];
    let (Some(expected), Some(length)) = (take_chunk(header), take_chunk(header)) else {
        return Ok(None);
    };
    file.take(u64::from_be_bytes(length))
        .read_to_end(&mut body)?;
    let is_whole = checksum(&body, lap).to_be_bytes() == expected
        && body.len() as u64 == u64::from_be_bytes(length);
    Ok(is_whole.then(|| writes_in(&body)).flatten())
}

fn writes_in(mut body: &[u8]) -> Option<Writes> {
    let mut writes = Writes::new();
    while !body.is_empty() {
        let key = take_field(&mut body)??.to_vec();
        writes.insert(key, take_field(&mut body)?.map(IVec::from));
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
        let first = Writes::from([(b"a".to_vec(), Some(b"".into())), (b"b".to_vec(), None)]);
        let second = Writes::from([(b"c".to_vec(), Some(b"3".into())), (b"a".to_vec(), None)]);
        let file = tempfile::NamedTempFile::new().unwrap();
        let recovered = |tail: &[u8]| {
            std::fs::write(&file, [&frame(&first, 7), tail].concat()).unwrap();
            Journal::open(file.path(), 7).unwrap().1
        };

        let tail = frame(&second, 7);
        let mut both = first.clone();
        both.extend(second.clone());
        assert_eq!(recovered(&tail), both);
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
