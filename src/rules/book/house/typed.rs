//! A rules file as phones and word processors leave it.

/// Undoes what phones and word processors do to typed text: line ends, quotes, dashes and spaces.
/// A title line, or the fence round a block that was copied from a chat, becomes a comment.
pub fn untangle(file: &str) -> String {
    let line = |line: &str| {
        let line = line
            .replace(['\u{A0}', '\u{202F}'], " ")
            .replace(['\u{FEFF}', '\u{200B}'], "")
            .replace('−', "-");
        let straight = line.matches('"').count();
        // Curly quotes between straight ones are part of the text.
        let quotes_text = straight > 0
            && straight.is_multiple_of(2)
            && line.find('"') < line.find(['“', '„']).or(Some(usize::MAX));
        let line = if quotes_text {
            line
        } else {
            line.replace(['“', '”', '„'], "\"")
        };
        plain_pair(line.replace("= –", "= -")) + "\n"
    };
    let mut has_begun = false;
    let unless_wrapping = |text: &str| {
        let start = text.trim_start();
        has_begun |= !start.starts_with('#') && text.contains(['=', '[']);
        let is_title = !(has_begun || start.is_empty() || start.starts_with('#'));
        if is_title || start.starts_with("```") {
            format!("# {}", line(text))
        } else {
            line(text)
        }
    };
    file.replace("\r\n", "\n")
        .split_terminator(['\n', '\r'])
        .map(unless_wrapping)
        .collect()
}

/// Undoes a phone's capital in `Gp = 1,000`, and drops the comma from a number or from dice.
fn plain_pair(line: String) -> String {
    let Some((key, rest)) = line.split_once('=').filter(|(key, _)| {
        key.trim()
            .chars()
            .all(|letter| letter.is_ascii_alphabetic() || letter == '_')
    }) else {
        return line;
    };
    let (value, comment) = rest.split_at(rest.find('#').unwrap_or(rest.len()));
    let is_thousands = |after: &str| after.bytes().take_while(u8::is_ascii_digit).count() == 3;
    let is_figure = value
        .chars()
        .all(|letter| letter.is_ascii_digit() || " \",dx*+-".contains(letter));
    let value = if is_figure && value.split(',').skip(1).all(is_thousands) {
        value.replace(',', "")
    } else {
        value.to_owned()
    };
    let key = key.to_ascii_lowercase();
    let key = key.replace("color", "colour").replace("favors", "favours");
    // These values are keywords, so their letter case does not matter.
    let value = if matches!(key.trim(), "arm" | "favours" | "sign") {
        value.to_ascii_lowercase()
    } else {
        value
    };
    format!("{key}={value}{comment}")
}
