//! A bar chart for a phone: one row for each bar, so that every label and figure is level.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::{Error, escape};
use tercio_text::clip;

/// Close to the width that a phone gives the picture in a card.
const WIDTH: f64 = 340.0;
const MARGIN: f64 = 12.0;
const ROW: f64 = 19.0;
/// A generous width for one character of a label.
const CHARACTER: f64 = 8.0;

const PAPER: &str = "#fbf7ee";
const INK: &str = "#26221c";
const PLAIN: &str = "#a9b8c6";
const HIGHLIGHT: &str = "#a8321f";

/// About twenty bars fill a phone's screen.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Chart {
    pub title: String,
    /// A line under the title, such as what the highlight means. It may be empty.
    pub note: String,
    pub bars: Vec<Bar>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Bar {
    pub label: String,
    /// Drawn in proportion to the longest.
    pub length: f64,
    /// Written at the end of the bar, such as `12.5%`.
    pub figure: String,
    /// Darker, and in bold, so that colour is not the only sign.
    pub highlighted: bool,
}

impl Chart {
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        super::png(&self.svg().to_string(), 2.0)
    }

    /// The title, the note and every bar's figure, for those who cannot see the picture.
    pub fn alt_text(&self) -> String {
        let bars = self
            .bars
            .iter()
            .map(|bar| format!("{}: {}", bar.label, bar.figure))
            .join("; ");
        let title = format!("Bar chart: {}", clip(&self.title, 80));
        [&title, &self.note, &bars]
            .into_iter()
            .filter(|part| !part.is_empty())
            .join(". ")
    }

    pub fn svg(&self) -> impl Display {
        fmt::from_fn(|f| {
            let top = if self.note.is_empty() { 38.0 } else { 56.0 };
            let height = top + ROW * self.bars.len() as f64 + MARGIN;
            let (title, note) = (clip(&self.title, 34), clip(&self.note, 48));
            let (title, note) = (escape(&title), escape(&note));
            writeln!(
                f,
                r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-size="13" fill="{INK}">
<rect width="{WIDTH}" height="{height}" fill="{PAPER}"/>
<text x="{MARGIN}" y="26" font-size="16" font-weight="bold">{title}</text>
<text x="{MARGIN}" y="45">{note}</text>"#
            )?;
            self.write_bars(f, top)?;
            f.write_str("</svg>")
        })
    }

    fn write_bars(&self, f: &mut Formatter, top: f64) -> fmt::Result {
        const LABEL: usize = 20;
        const FIGURE: usize = 10;
        let room = |text: fn(&Bar) -> &String, most: usize| {
            let widest = self.bars.iter().map(|bar| text(bar).chars().count()).max();
            widest.unwrap_or(0).min(most) as f64 * CHARACTER + 6.0
        };
        let left = MARGIN + room(|bar| &bar.label, LABEL);
        let span = WIDTH - MARGIN - left - room(|bar| &bar.figure, FIGURE);
        let lengths = self.bars.iter().map(|bar| bar.length);
        let longest = lengths.fold(f64::MIN_POSITIVE, f64::max);
        for (row, bar) in self.bars.iter().enumerate() {
            let y = top + ROW * row as f64;
            let width = (span * bar.length / longest).max(0.5);
            let (fill, weight) = if bar.highlighted {
                (HIGHLIGHT, "bold")
            } else {
                (PLAIN, "normal")
            };
            let (label, figure) = (clip(&bar.label, LABEL), clip(&bar.figure, FIGURE));
            let (label, figure) = (escape(&label), escape(&figure));
            let (label_x, figure_x, line) = (left - 6.0, left + width + 5.0, y + 12.5);
            writeln!(
                f,
                r#"<text x="{label_x:.1}" y="{line}" text-anchor="end" font-weight="{weight}">{label}</text>
<rect x="{left:.1}" y="{y}" width="{width:.1}" height="16" fill="{fill}"/>
<text x="{figure_x:.1}" y="{line}" font-weight="{weight}">{figure}</text>"#
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_are_in_proportion_and_labels_stay_text() {
        let bar = |label: &str, length, highlighted| Bar {
            label: label.into(),
            length,
            figure: tercio_text::percent(length),
            highlighted,
        };
        let chart = Chart {
            title: "Swedes & <Saxons> against the Catholic League at Breitenfeld".into(),
            note: "Dark bars are wins".into(),
            bars: vec![
                bar("Swedes", 0.6, true),
                bar("</text>", 0.3, false),
                bar("Neither", 0.0, false),
            ],
        };
        insta::assert_snapshot!(chart.svg());
        assert!(chart.png().unwrap().starts_with(b"\x89PNG"));
    }
}
