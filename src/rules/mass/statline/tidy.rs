//! Replacing what word processors, PDFs and Markdown do to a stat line.

use itertools::Itertools;

pub fn tidy(text: &str) -> String {
    // A star is Markdown or marks a special power, except in `2d6*2`.
    let is_figure = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    let times = |(at, letter)| match letter {
        '*' if at > 0 && is_figure(at - 1) && is_figure(at + 1) => 'x',
        _ => letter,
    };
    let text = String::from_iter(text.char_indices().map(times))
        .replace("<br>", " ")
        .replace('½', " 1/2")
        .replace('¼', " 1/4")
        .replace(['*', '`', '\u{feff}', '\u{200b}'], "");
    let plain = |letter| match letter {
        '−' | '–' | '—' => '-',
        '×' => 'x',
        '\n' => letter,
        _ if char::is_whitespace(letter) => ' ',
        _ => letter,
    };
    let text: String = without_emphasis(&text).chars().map(plain).collect();
    let line = |line: &str| {
        let is_markdown = |word: &&str| word.chars().all(|mark| matches!(mark, '#' | '>'));
        let words = line.split(' ').skip_while(is_markdown);
        words.filter(|word| !word.is_empty()).join(" ")
    };
    text.split('\n').map(line).join("\n")
}

/// Drops the underscores of `_Hit:_`, and keeps that of `guard_2`.
fn without_emphasis(text: &str) -> String {
    let joins_words = |at: usize| {
        text[..at].ends_with(char::is_alphanumeric)
            && text[at + 1..].starts_with(char::is_alphanumeric)
    };
    let kept = text
        .char_indices()
        .filter(|&(at, letter)| letter != '_' || joins_words(at));
    kept.map(|(_, letter)| letter).collect()
}
