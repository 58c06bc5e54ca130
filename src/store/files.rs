//! File operations that survive a power cut.

use std::fs::{DirBuilder, File};
use std::io;
use std::path::Path;

/// Creates a folder that only its owner can read, since wars hold secret orders.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Makes the creation, renaming and removal of a folder's entries durable.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    // Windows cannot open a folder as a file.
    if cfg!(unix) {
        File::open(path)?.sync_all()?;
    }
    Ok(())
}

/// A handle that may be synced on every platform.
pub fn open_for_sync(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}
