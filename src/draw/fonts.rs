//! The built-in font, and the host's fonts for the scripts that it lacks.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use deunicode::deunicode_char;
use resvg::usvg::fontdb::{Database, FaceInfo, Source, Style};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, FontdbResolver};

use super::escape;

/// Regular and bold. Their bytes stay in the binary's pages until a picture has text.
static FACES: [&[u8]; 2] = [
    include_bytes!("../../data/font/regular.ttf"),
    include_bytes!("../../data/font/bold.ttf"),
];
const BUILT_IN: [FontKey; 2] = [FontKey(0), FontKey(1)];

/// The host's folders are first read when a picture has a letter that the built-in font lacks.
static HOST: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(installed));

/// The built-in faces, which keep their keys, and then the host's, the best match for them first.
fn installed() -> Database {
    let (mut found, mut sorted) = (Database::new(), Database::new());
    found.load_system_fonts();
    for face in FACES {
        sorted.load_font_source(Source::Binary(Arc::new(face)));
    }
    let mut faces: Vec<FaceInfo> = found.faces().cloned().collect();
    faces.sort_by_cached_key(|face| {
        let name = &face.post_script_name;
        let is_plain = face.style == Style::Normal && !face.monospaced && name.contains("Sans");
        (!is_plain, face.weight.0.abs_diff(400), name.clone())
    });
    for face in faces {
        sorted.push_face_info(face);
    }
    sorted
}

/// A search opens every font file until one has the letter, so its answer is kept.
fn host_face(letter: char, font: &Font) -> Option<FontKey> {
    static KNOWN: LazyLock<Mutex<HashMap<char, Option<FontKey>>>> = LazyLock::new(Mutex::default);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let search = || HOST.select_fallback(letter, font, &BUILT_IN);
    *known.entry(letter).or_insert_with(search)
}

/// Latin, Greek, Cyrillic and punctuation.
pub fn is_built_in(letter: char) -> bool {
    matches!(letter, '\0'..='\u{52F}' | '\u{1E00}'..='\u{2027}' | '−')
}

/// The fonts of one picture.
#[derive(Default)]
pub struct PictureFonts {
    /// The font of the first text with a letter that nothing on this host can draw.
    wanting: OnceLock<Font>,
}

impl PictureFonts {
    /// After `svg` was read with these fonts: the same with Latin letters for those that would be
    /// drawn as empty boxes, if there were any.
    pub fn transliterated(&self, svg: &str) -> Option<String> {
        let font = self.wanting.get()?;
        let mut spelled = String::new();
        for letter in svg.chars() {
            if is_built_in(letter) || host_face(letter, font).is_some() {
                spelled.push(letter);
            } else {
                spelled += &escape(deunicode_char(letter).unwrap_or("?")).to_string();
            }
        }
        Some(spelled)
    }
}

impl FontResolver for PictureFonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(BUILT_IN[usize::from(font.weight() >= 600)])
    }

    fn select_fallback(&self, letter: char, font: &Font, _: &[FontKey]) -> Option<FontKey> {
        let face = host_face(letter, font);
        if face.is_none() {
            self.wanting.get_or_init(|| font.clone());
        }
        face
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        match FACES.get(key.0 as usize) {
            Some(face) => Some(FontData::new(*face, 0)),
            None => HOST.load(key),
        }
    }
}

/// `text` in stretches that each need one font, and the spaces between those, from left to right.
/// usvg cannot join two fonts in one text where either has ligatures, as Arabic and Hindi do.
pub fn stretches(text: &str) -> Vec<&str> {
    let is_blank = |letter| matches!(letter, ' ' | '\u{200C}' | '\u{200D}');
    let mut parts = Vec::new();
    let (mut start, mut end, mut is_ours) = (0, 0, None);
    for (at, letter) in text.char_indices().filter(|(_, letter)| !is_blank(*letter)) {
        if is_ours.is_some_and(|is_ours| is_ours != is_built_in(letter)) {
            parts.extend([&text[start..end], &text[end..at]]);
            start = at;
        }
        (end, is_ours) = (at + letter.len_utf8(), Some(is_built_in(letter)));
    }
    parts.push(&text[start..]);
    let first = text.chars().find(|letter| letter.is_alphabetic());
    if first.is_some_and(runs_leftward) {
        parts.reverse();
    }
    parts
}

/// Hebrew, Arabic and their neighbours.
pub fn runs_leftward(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8FF}')
}
