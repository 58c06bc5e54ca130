//! Files that users attach to a command.

use serenity::all::Attachment;
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

use super::call::Call;
use tercio_app::Failure;
use tercio_draw::picture::{MAX_PICTURE_BYTES, Picture};
use tercio_text::thousands;

/// serenity's own download has no timeout, no size limit and no status check.
pub async fn download(call: &Call, file: &Attachment, limit: u32) -> Result<Vec<u8>, Failure> {
    if file.size > limit {
        let [size, limit] = [file.size, limit].map(|bytes| thousands(bytes.div_ceil(1024)));
        return Err(Failure::refused(format!(
            "That file has {size} KB; {limit} KB is the most."
        )));
    }
    let fetch = call.responder.rest.download(&file.url, file.size as usize);
    let failed = |_| Failure::refused("Discord did not hand over that file. Attach it again.");
    fetch.await.map_err(failed)
}

/// Downloads a file, and reads it on a worker thread. The caller must hold no war.
pub async fn read<T: Send + 'static>(
    call: &Call,
    file: &Attachment,
    limit: u32,
    read: impl FnOnce(Vec<u8>) -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    /// A large picture or map takes over 100 MB while it is read, so files take turns.
    static TURNS: Semaphore = Semaphore::const_new(1);
    let _turn = TURNS.acquire().await.map_err(anyhow::Error::from)?;
    let bytes = download(call, file, limit).await?;
    call.heavy(move || read(bytes)).await?
}

/// A picture, shrunk to `longest_side` pixels. The caller must hold no war.
pub async fn picture(
    call: &Call,
    file: &Attachment,
    longest_side: u32,
) -> Result<Picture, Failure> {
    read(call, file, MAX_PICTURE_BYTES, move |bytes| {
        Picture::read(&bytes, longest_side).map_err(|error| Failure::refused(error.to_string()))
    })
    .await
}

/// UTF-8, or whatever a byte order mark says, which is how Windows and phones save text.
/// Accents are composed, as a keyboard types them.
pub fn text(bytes: &[u8]) -> Result<String, Failure> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.nfc().collect()),
        (text, _, true) => {
            let is_whole = |line: &&str| !line.contains(char::REPLACEMENT_CHARACTER);
            let line = 1 + text.lines().take_while(is_whole).count();
            Err(Failure::refused(format!(
                "That file is not plain text in UTF-8, as line {line} shows. Save it again as UTF-8 text."
            )))
        }
    }
}
