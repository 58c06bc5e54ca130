//! A picture that a user has attached: checked before it is decoded, and shrunk to a small JPEG.

use std::fmt;
use std::io::Cursor;

use flate2::Crc;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgb, RgbImage};
use serde::{Deserialize, Serialize};
use serde_with::As;
use serde_with::base64::Base64;

use tercio_ids::PictureId;

/// The longest side of a picture on a card, in pixels, and of one under the map.
pub const CARD_SIDE: u32 = 1280;
pub const MAP_SIDE: u32 = 2400;
/// Of a file as it is attached.
pub const MAX_PICTURE_BYTES: u32 = 20 << 20;
const MAX_MEGAPIXELS: u64 = 36;
/// A progressive JPEG takes nine bytes a pixel to decode.
const MAX_JPEG_MEGAPIXELS: u64 = 25;
const MAX_STORED_BYTES: usize = 900 << 10;
const QUALITY: u8 = 80;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PictureError {
    #[error("That file is not a PNG, JPEG, WebP or GIF picture. Save it as one of those.")]
    Format,
    #[error("That picture is damaged or cut short. Save it again, as a PNG or JPEG.")]
    Damaged,
    #[error(
        "That picture has {0} x {1} pixels; {MAX_MEGAPIXELS} million in all is the most, and \
         {MAX_JPEG_MEGAPIXELS} million in a JPEG. Save it smaller: {MAP_SIDE} pixels across is all that is kept."
    )]
    TooLarge(u32, u32),
    #[error("a stored picture is a JPEG of at most {MAP_SIDE} pixels each way and 900 KB")]
    NotShrunk,
}

/// A JPEG that is small enough to store, send and draw.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Jpeg", into = "Jpeg")]
pub struct Picture {
    jpeg: Vec<u8>,
    size: (u32, u32),
}

#[derive(Serialize, Deserialize)]
struct Jpeg(#[serde(with = "As::<Base64>")] Vec<u8>);

/// Whether the file begins as a picture of any kind does.
pub fn is_picture(file: &[u8]) -> bool {
    use ImageFormat::{Avif, Gif, Jpeg, Png, Tiff, WebP};
    // The other formats are known by two letters, with which a text may begin too.
    matches!(
        image::guess_format(file),
        Ok(Png | Jpeg | WebP | Gif | Tiff | Avif)
    )
}

impl Picture {
    /// Turns the picture upright, and drops whatever else the file holds, such as where a photo was
    /// taken. This can take a second and 230 MB.
    pub fn read(file: &[u8], longest_side: u32) -> Result<Self, PictureError> {
        let format = image::guess_format(file).ok();
        let format = format.filter(ImageFormat::reading_enabled);
        let reader =
            ImageReader::with_format(Cursor::new(file), format.ok_or(PictureError::Format)?);
        let mut decoder = reader.into_decoder().map_err(|_| PictureError::Damaged)?;
        let (width, height) = decoder.dimensions();
        // A pixel of 16 bits a channel counts twice.
        let pixels = (u64::from(width) * u64::from(height)).max(decoder.total_bytes() / 4);
        let most = match format {
            Some(ImageFormat::Jpeg) => MAX_JPEG_MEGAPIXELS,
            _ => MAX_MEGAPIXELS,
        };
        if pixels > most * 1_000_000 {
            return Err(PictureError::TooLarge(width, height));
        }
        let orientation = decoder.orientation().map_err(|_| PictureError::Damaged)?;
        let whole = DynamicImage::from_decoder(decoder).map_err(|_| PictureError::Damaged)?;

        let mut side = longest_side.min(width.max(height));
        loop {
            let mut shrunk = whole.thumbnail(side, side);
            shrunk.apply_orientation(orientation);
            let (size, mut jpeg) = ((shrunk.width(), shrunk.height()), Vec::new());
            JpegEncoder::new_with_quality(&mut jpeg, QUALITY)
                .encode_image(&on_white(shrunk))
                .map_err(|_| PictureError::Damaged)?;
            let room = MAX_STORED_BYTES as f32 / jpeg.len() as f32;
            if room >= 1.0 {
                return Ok(Self { jpeg, size });
            }
            side = (side as f32 * room.sqrt() * 0.95) as u32;
        }
    }

    /// It follows from the bytes, so that it means the same picture in any war.
    pub fn id(&self) -> PictureId {
        let mut checksum = Crc::new();
        checksum.update(&self.jpeg);
        PictureId((self.jpeg.len() as u64) << 32 | u64::from(checksum.sum()))
    }

    pub fn jpeg(&self) -> &[u8] {
        &self.jpeg
    }

    pub(super) fn data_url(&self) -> String {
        let base64 = serde_json::to_string(self).expect("a picture is plain data");
        format!("data:image/jpeg;base64,{}", base64.trim_matches('"'))
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }
}

fn on_white(picture: DynamicImage) -> RgbImage {
    if !picture.has_alpha() {
        return picture.into_rgb8();
    }
    let picture = picture.into_rgba8();
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture.get_pixel(x, y).0.map(u32::from);
        Rgb([red, green, blue].map(|level| (255 - (255 - level) * alpha / 255) as u8))
    })
}

impl TryFrom<Jpeg> for Picture {
    type Error = PictureError;

    fn try_from(Jpeg(jpeg): Jpeg) -> Result<Self, PictureError> {
        let size =
            ImageReader::with_format(Cursor::new(&jpeg), ImageFormat::Jpeg).into_dimensions();
        match size {
            Ok(size) if size.0.max(size.1) <= MAP_SIDE && jpeg.len() <= MAX_STORED_BYTES => {
                Ok(Self { jpeg, size })
            }
            _ => Err(PictureError::NotShrunk),
        }
    }
}

impl From<Picture> for Jpeg {
    fn from(picture: Picture) -> Self {
        Self(picture.jpeg)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "picture {}", self.id())
    }
}

#[cfg(test)]
mod tests {
    use image::{Rgba, RgbaImage};

    use super::*;

    fn png(width: u32, height: u32, colour: [u8; 4]) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        let picture = RgbaImage::from_pixel(width, height, Rgba(colour));
        picture.write_to(&mut file, ImageFormat::Png).unwrap();
        file.into_inner()
    }

    #[test]
    fn a_picture_is_shrunk_but_never_enlarged_and_what_is_clear_turns_white() {
        let clear = png(200, 100, [0; 4]);
        assert_eq!(Picture::read(&clear, 500).unwrap().size(), (200, 100));
        let picture = Picture::read(&clear, 50).unwrap();
        assert_eq!(picture.size(), (50, 25));
        let pixels = image::load_from_memory(picture.jpeg()).unwrap().into_rgb8();
        assert!(pixels.iter().all(|level| *level > 250));
        let stored = serde_json::to_string(&picture).unwrap();
        assert_eq!(serde_json::from_str::<Picture>(&stored).unwrap(), picture);
    }

    #[test]
    fn what_cannot_be_a_picture_is_refused_by_its_cause() {
        let read = |file: &[u8]| Picture::read(file, CARD_SIDE).unwrap_err();
        assert_eq!(read(b"<svg/>"), PictureError::Format);
        assert_eq!(read(&png(200, 100, [9; 4])[..60]), PictureError::Damaged);

        // Only the heading is there, so the size is known without decoding.
        let mut file = Vec::new();
        let mut writer = png::Encoder::new(&mut file, 9000, 9000)
            .write_header()
            .unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0; 8]).unwrap();
        drop(writer);
        assert_eq!(read(&file), PictureError::TooLarge(9000, 9000));
        assert!(serde_json::from_str::<Picture>("\"AAAA\"").is_err());
    }
}
