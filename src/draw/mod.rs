//! Pictures: each is written as SVG and sent as PNG.

pub mod chart;
pub mod field;
pub mod map;
pub mod odds;
pub mod picture;
mod sheet;
mod symbols;

use std::fmt::{self, Display};

use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver};

#[derive(Debug, thiserror::Error)]
#[error("the picture could not be drawn: {0}")]
pub struct Error(String);

/// Draws on white, at `scale` pixels for each unit of the SVG. All text is set in the built-in font, whatever
/// family it names. This takes milliseconds, so keep it off the async threads.
pub fn png(svg: &str, scale: f32) -> Result<Vec<u8>, Error> {
    let resolvers = usvg::Resolvers {
        font: &BuiltInFont,
        ..Default::default()
    };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
        .map_err(|error| Error(error.to_string()))?;
    let size = tree.size().to_int_size().scale_by(scale);
    let mut pixmap = size
        .and_then(|size| Pixmap::new(size.width(), size.height()))
        .ok_or_else(|| Error("it has no usable size".into()))?;
    pixmap.fill(Color::WHITE);
    resvg::render(
        &tree,
        Transform::from_scale(scale, scale),
        &mut pixmap.as_mut(),
    );
    encode(&pixmap).map_err(|error| Error(error.to_string()))
}

/// Flat colours pack smaller without PNG's filters, and faster.
fn encode(opaque: &Pixmap) -> Result<Vec<u8>, png::EncodingError> {
    let (pixels, _) = opaque.data().as_chunks();
    let rgb: Vec<[u8; 3]> = pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, opaque.width(), opaque.height());
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

/// `text` without the scripts that the built-in font lacks, which would be drawn as empty boxes.
pub fn drawable(text: &str) -> String {
    let is_latin_greek_or_cyrillic =
        |letter: &char| matches!(letter, '\0'..='\u{52F}' | '\u{1E00}'..='\u{2027}');
    let kept: String = text.chars().filter(is_latin_greek_or_cyrillic).collect();
    kept.trim().to_owned()
}

/// Users' text, safe inside an SVG element or a quoted attribute.
pub fn escape(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|character| match character {
            '<' | '>' | '&' | '"' | '\'' => write!(f, "&#{};", u32::from(character)),
            // XML has no way to write most of these.
            '\0'..='\u{1F}' | '\u{FFFE}' | '\u{FFFF}' => f.write_str(" "),
            _ => character.fmt(f),
        })
    })
}

/// Regular and bold. Their bytes stay in the binary's pages until a picture has text.
struct BuiltInFont;

static FACES: [&[u8]; 2] = [
    include_bytes!("../../data/font/regular.ttf"),
    include_bytes!("../../data/font/bold.ttf"),
];

impl FontResolver for BuiltInFont {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey((font.weight() >= 600).into()))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(*FACES.get(key.0 as usize)?, 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(text: &str) -> Vec<u8> {
        let text = escape(text);
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="90" height="20"><text y="15">{text}</text></svg>"#
        );
        png(&svg, 1.0).unwrap()
    }

    #[test]
    fn the_font_has_accented_latin_greek_and_cyrillic() {
        let (blank, missing) = (drawn(""), drawn("\u{E000}"));
        for letter in ["ü", "ł", "ș", "ễ", "Ω", "ж"] {
            let picture = drawn(letter);
            assert!(picture != blank && picture != missing, "{letter}");
        }
    }

    #[test]
    fn markup_is_drawn_as_text() {
        assert_ne!(drawn("<g/>"), drawn(""));
        assert_ne!(drawn("&amp;"), drawn("&"));
        assert_eq!(drawn("a\0b\u{FFFF}c"), drawn("a b c"));
    }
}
