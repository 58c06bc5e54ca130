//! Pictures: each is written as SVG and sent as PNG.

pub mod chart;
pub mod field;
mod fonts;
mod indexed;
pub mod map;
pub mod odds;
pub mod picture;
mod raster;
mod sheet;
mod symbols;

use std::fmt::{self, Display};

use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg;

use self::fonts::PictureFonts;
use self::indexed::Indexed;

#[derive(Debug, thiserror::Error)]
#[error("the picture could not be drawn: {0}")]
pub struct Error(String);

/// Draws on white, at `scale` pixels for each unit of the SVG. Text is set in the built-in font, or
/// else in one of the host. This takes milliseconds, so keep it off the async threads.
pub fn png(svg: &str, scale: f32) -> Result<Vec<u8>, Error> {
    let tree = parsed(svg)?;
    let size = tree.size();
    let mut pixmap = blank(size.width() * scale, size.height() * scale, Color::WHITE)?;
    resvg::render(
        &tree,
        Transform::from_scale(scale, scale),
        &mut pixmap.as_mut(),
    );
    encode_png(&pixmap)
}

fn parsed(svg: &str) -> Result<usvg::Tree, Error> {
    let fonts = PictureFonts::default();
    let resolvers = usvg::Resolvers {
        font: &fonts,
        ..Default::default()
    };
    let read = |svg: &str| {
        usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
            .map_err(|error| Error(error.to_string()))
    };
    let tree = read(svg)?;
    fonts
        .transliterated(svg)
        .map_or(Ok(tree), |spelled| read(&spelled))
}

fn blank(width: f32, height: f32, colour: Color) -> Result<Pixmap, Error> {
    let mut pixmap = Pixmap::new(width.round() as u32, height.round() as u32)
        .ok_or_else(|| Error("it has no usable size".into()))?;
    pixmap.fill(colour);
    Ok(pixmap)
}

/// Flat colours pack smaller without PNG's filters, and faster.
fn encode_png(opaque: &Pixmap) -> Result<Vec<u8>, Error> {
    let (Indexed { colours, indices }, mut bytes) = (Indexed::of(opaque), Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, opaque.width(), opaque.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(colours.as_flattened());
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    encoder.set_filter(png::Filter::NoFilter);
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(&indices)?;
        writer.finish()
    });
    written.map_err(|error| Error(error.to_string()))?;
    Ok(bytes)
}

fn encode_jpeg(opaque: &Pixmap) -> Result<Vec<u8>, Error> {
    let (pixels, _) = opaque.data().as_chunks();
    let rgb: Vec<[u8; 3]> = pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    let (width, height, mut bytes) = (opaque.width(), opaque.height(), Vec::new());
    JpegEncoder::new_with_quality(&mut bytes, 85)
        .encode(rgb.as_flattened(), width, height, ExtendedColorType::Rgb8)
        .map_err(|error| Error(error.to_string()))?;
    Ok(bytes)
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

    /// Whether in a font of this host or in Latin letters. Empty boxes would all look alike.
    #[test]
    fn names_in_other_scripts_can_be_told_apart() {
        for [one, other] in [
            ["北京", "上海"],
            ["حلب", "حمص"],
            ["עכו", "יפו"],
            ["पटना", "आगरा"],
        ] {
            assert!(drawn(one) != drawn(other), "{one}");
        }
    }

    #[test]
    fn a_mixed_name_is_set_in_stretches_of_one_script() {
        assert_eq!(fonts::stretches("Old Tercios"), ["Old Tercios"]);
        assert_eq!(fonts::stretches("C7 · جيش حلب"), ["C7 ·", " ", "جيش حلب"]);
        assert_eq!(fonts::stretches("جيش 2"), ["2", " ", "جيش"]);
    }

    #[test]
    fn markup_is_drawn_as_text() {
        assert_ne!(drawn("<g/>"), drawn(""));
        assert_ne!(drawn("&amp;"), drawn("&"));
        assert_eq!(drawn("a\0b\u{FFFF}c"), drawn("a b c"));
    }
}
