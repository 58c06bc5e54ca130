//! The file that names the current generation, and the end of the last commit that was answered.
//!
//! It stands outside the generation's folder, so it shows a journal that was cut short and any file
//! that was swapped for an older copy. It is written after the journal's sync and needs no sync of
//! its own: after a power cut it can be behind the journal, but never ahead.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::Path;

use super::journal::Position;
use super::values::{crc, take_chunk};
use crate::files;

pub const NAME: &str = "manifest";

pub struct Manifest {
    file: File,
    generation: u64,
}

impl Manifest {
    /// The generation and position. `None` if the file is missing or damaged.
    pub fn read(folder: &Path) -> io::Result<Option<(u64, Position)>> {
        match fs::read(folder.join(NAME)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => Ok(decode(&bytes?)),
        }
    }

    pub fn open(folder: &Path, generation: u64) -> io::Result<Self> {
        let file = files::open_for_sync(&folder.join(NAME))?;
        Ok(Self { file, generation })
    }

    /// Makes `generation` the current one, in one durable step.
    pub fn create(folder: &Path, generation: u64, position: Position) -> io::Result<Self> {
        let draft = folder.join(NAME).with_extension("new");
        let mut file = File::create(&draft)?;
        file.write_all(&encode(generation, position))?;
        file.sync_all()?;
        fs::rename(draft, folder.join(NAME))?;
        files::sync_folder(folder)?;
        Ok(Self { file, generation })
    }

    /// The journal must be synced up to `position`.
    pub fn record(&mut self, position: Position) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(&encode(self.generation, position))
    }
}

fn encode(generation: u64, position: Position) -> Vec<u8> {
    let numbers = [generation, position.epoch, position.bytes];
    let mut bytes = numbers.map(u64::to_be_bytes).concat();
    bytes.extend(crc(&[&bytes]).sum().to_be_bytes());
    bytes
}

fn decode(stored: &[u8]) -> Option<(u64, Position)> {
    let mut rest = stored;
    let mut number = || take_chunk(&mut rest).map(u64::from_be_bytes);
    let (generation, epoch, bytes) = (number()?, number()?, number()?);
    let position = Position { epoch, bytes };
    (encode(generation, position) == stored).then_some((generation, position))
}
