//! A rules file as phones and word processors leave it.

/// Undoes what phones and word processors do to typed text: line ends, quotes, dashes and spaces.
pub(super) fn untangle(file: &str) -> String {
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
    file.replace("\r\n", "\n")
        .split_terminator(['\n', '\r'])
        .map(line)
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
    let value = match is_figure && value.split(',').skip(1).all(is_thousands) {
        true => value.replace(',', ""),
        false => value.to_owned(),
    };
    format!("{}={value}{comment}", key.to_ascii_lowercase())
}
