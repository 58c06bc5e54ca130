//! Files that users attach to a command.

use serenity::all::Attachment;
use unicode_normalization::UnicodeNormalization;

use super::rest::timeout_for;
use crate::app::Failure;
use crate::text::thousands;

/// serenity's own download has no timeout, no size limit and no status check.
pub async fn download(file: &Attachment, limit: u32) -> Result<Vec<u8>, Failure> {
    if file.size > limit {
        let [size, limit] = [file.size, limit].map(|bytes| thousands(bytes.div_ceil(1024)));
        return Err(Failure::refused(format!(
            "That file has {size} KB; {limit} KB is the most."
        )));
    }
    let fetch = async {
        let timeout = timeout_for(file.size as usize);
        let client = reqwest::Client::builder().timeout(timeout).build()?;
        client
            .get(&file.url)
            .send()
            .await?
            .error_for_status()?
            .bytes()
            .await
    };
    let failed = |_| Failure::refused("Discord did not hand over that file. Attach it again.");
    Ok(fetch.await.map_err(failed)?.into())
}

/// UTF-8, or whatever a byte order mark says, which is how Windows and phones save text.
/// Accents are composed, as a keyboard types them.
pub fn text(bytes: &[u8]) -> Result<String, Failure> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.nfc().collect()),
        (.., true) => Err(Failure::refused(
            "That file is not plain text in UTF-8. Save it again as UTF-8 text.",
        )),
    }
}
