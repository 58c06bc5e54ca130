//! Fitting any reply to Discord's limits. What does not fit is attached, never silently cut.

use itertools::Itertools;

use super::{Card, Field, Reply, whole};

pub const BUTTONS_IN_ROW: usize = 5;
pub const ALT_TEXT: usize = 1024;
pub const CONTENT: usize = 2000;
const TITLE: usize = 256;
pub const TEXT: usize = 4096;
pub const FIELD: usize = 1024;
const FOOTER: usize = 2048;
const FIELDS: usize = 25;
const CARDS: usize = 10;
/// Across all cards of a message.
pub const TOTAL: usize = 6000;

const ATTACHED: &str = "This is the start. The attached file has all of it.";
/// Discord wants a name for every field.
const CONTINUED: &str = "\u{200B}";

/// In UTF-16 units, the largest way in which Discord may count.
pub fn length(text: &str) -> usize {
    if text.is_ascii() {
        text.len()
    } else {
        text.encode_utf16().count()
    }
}

/// No text has more UTF-16 units than bytes, which spares counting them.
fn is_within(text: &str, limit: usize) -> bool {
    text.len() <= limit || length(text) <= limit
}

/// Splits off as many whole lines as fit in `limit`, or else as many words or characters.
fn split_at_limit(text: &str, limit: usize) -> (&str, &str) {
    let mut used = 0;
    let beyond = text.char_indices().find(|(_, letter)| {
        used += letter.len_utf16();
        used > limit
    });
    match beyond {
        Some((end, _)) => text[..end]
            .rsplit_once('\n')
            .or(text[..end].rsplit_once(' '))
            .map_or(text.split_at(end), |(head, _)| {
                (head, &text[head.len() + 1..])
            }),
        None => (text, ""),
    }
}

/// For a label or a title, which only names what is told in full elsewhere.
pub fn shorten(text: impl Into<String>, limit: usize) -> String {
    let text = text.into();
    if is_within(&text, limit) {
        text
    } else {
        format!("{}…", split_at_limit(&text, limit - 1).0)
    }
}

/// A field shows a heading's marks as they are typed, so there a heading is bold text.
fn without_headings(value: String) -> String {
    if !value.contains("# ") {
        return value;
    }
    let mut is_code = false;
    let plain = |line: &str| {
        let was_code = is_code;
        is_code ^= line.matches("```").count() % 2 == 1;
        match line.split_once(' ') {
            Some(("#" | "##" | "###", heading)) if !was_code => {
                format!("**{}**", heading.replace("**", ""))
            }
            _ => line.to_owned(),
        }
    };
    value.lines().map(plain).join("\n")
}

impl Card {
    pub fn length(&self) -> usize {
        let fields = self
            .fields
            .iter()
            .flat_map(|field| [&field.name, &field.value]);
        [&self.title, &self.text, &self.footer]
            .into_iter()
            .chain(fields)
            .map(|text| length(text))
            .sum()
    }

    /// Runs long fields on into further ones.
    fn spread(&mut self) {
        self.title = shorten(&self.title, TITLE);
        self.footer = shorten(&self.footer, FOOTER);
        for Field {
            name,
            value,
            inline,
        } in std::mem::take(&mut self.fields)
        {
            let (mut name, mut value) = (shorten(name, TITLE), without_headings(value));
            while !is_within(&value, FIELD) {
                let (head, rest) = split_at_limit(&value, FIELD);
                let name = std::mem::replace(&mut name, CONTINUED.to_owned());
                self.fields.extend((!head.trim().is_empty()).then(|| Field {
                    name,
                    value: head.to_owned(),
                    inline,
                }));
                value = rest.to_owned();
            }
            self.fields
                .extend((!value.trim().is_empty()).then_some(Field {
                    name,
                    value,
                    inline,
                }));
        }
    }

    fn fits(&self) -> bool {
        self.fields.len() <= FIELDS && is_within(&self.text, TEXT)
    }

    /// As much of its start as fits in `room`.
    fn cut_to(&mut self, room: usize) {
        self.footer = ATTACHED.to_owned();
        self.text = split_at_limit(&self.text, TEXT).0.to_owned();
        self.fields.truncate(FIELDS);
        while self.length() > room && self.fields.pop().is_some() {}
    }
}

impl Reply {
    pub(super) fn fit(&mut self) {
        for item in &mut self.cards {
            Card::spread(item);
        }
        let total: usize = self.cards.iter().map(Card::length).sum();
        let cards_fit =
            total <= TOTAL && self.cards.len() <= CARDS && self.cards.iter().all(Card::fits);
        if cards_fit && length(&self.content) <= CONTENT {
            return;
        }
        let all = [self.content.clone()]
            .into_iter()
            .chain(self.cards.iter().map(whole))
            .join("\n\n");
        self.files.push(super::File {
            name: "report.md".to_owned(),
            bytes: all.trim().into(),
            alt_text: None,
        });
        self.content = shorten(&self.content, CONTENT);
        if !cards_fit {
            self.cards.truncate(1);
            self.cards[0].cut_to(TOTAL);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::Tone;
    use super::*;

    fn fitted(card: Card) -> Reply {
        let mut reply = Reply::from(card);
        reply.fit();
        reply
    }

    #[test]
    fn a_field_runs_on_past_its_limit() {
        let fields = |count: usize| {
            fitted(Card::new(Tone::Plain, "T").field("F", "🎲".repeat(count))).cards[0]
                .fields
                .len()
        };
        assert_eq!((fields(512), fields(513)), (1, 2));
    }

    #[test]
    fn a_heading_in_a_field_is_bold_and_code_is_left_alone() {
        let typed = "# A\n### B **b**\n-# c\n\\# d\n```\n# e\n```\n## F";
        let shown = "**A**\n**B b**\n-# c\n\\# d\n```\n# e\n```\n**F**";
        let card = fitted(Card::new(Tone::Plain, "T").line(typed).field("F", typed))
            .cards
            .remove(0);
        assert_eq!((&*card.text, &*card.fields[0].value), (typed, shown));
    }

    #[test]
    fn what_does_not_fit_is_attached_whole() {
        let reply = fitted(
            Card::new(Tone::Plain, "T")
                .line("word\n".repeat(1000))
                .field("F", "line\n".repeat(3000) + "the end"),
        );
        assert!(reply.cards[0].fits() && reply.cards[0].length() <= TOTAL);
        assert!(reply.files[0].bytes.ends_with(b"the end"));
    }
}
