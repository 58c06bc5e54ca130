//! The smallest pieces of notation, read from text folded to one byte for each character.

use winnow::Parser;
use winnow::combinator::{alt, not, opt, peek, preceded, terminated};
use winnow::error::EmptyError;
use winnow::token::{one_of, take_while};

use crate::tree::Condition;
use tercio_text::leading_number;

pub type ParserInput<'a> = &'a [u8];
pub type Scan<T> = Result<T, EmptyError>;

/// Stand-ins for characters outside ASCII.
const LETTER: u8 = 0x80;
const SYMBOL: u8 = 0x81;
pub const AT_LEAST: u8 = 0x82;
pub const AT_MOST: u8 = 0x83;

pub fn fold(character: char) -> u8 {
    match character {
        ' '..='~' => character.to_ascii_lowercase() as u8,
        '！'..='～' => ((u32::from(character) - 0xFEE0) as u8).to_ascii_lowercase(),
        '−' | '‐'..='―' | '﹣' => b'-',
        '×' | '✕' | '✖' | '∗' => b'*',
        '÷' | '∕' => b'/',
        '≥' | '≧' | '⩾' => AT_LEAST,
        '≤' | '≦' | '⩽' => AT_MOST,
        '’' => b'\'',
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE0F}' | '\u{FEFF}' => b' ',
        _ if character.is_whitespace() || character.is_control() => b' ',
        _ if character.is_alphabetic() => LETTER,
        _ => SYMBOL,
    }
}

pub fn is_letter(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'\'' | b'_' | LETTER)
}

pub fn spaces(input: &mut ParserInput) -> Scan<()> {
    take_while(0.., b' ').void().parse_next(input)
}

pub fn word<'a>(input: &mut ParserInput<'a>) -> Scan<&'a [u8]> {
    take_while(1.., is_letter).parse_next(input)
}

pub fn digits<'a>(input: &mut ParserInput<'a>) -> Scan<&'a [u8]> {
    take_while(1.., b'0'..=b'9').parse_next(input)
}

/// Saturates, so that the caller can name the limit that an enormous number breaks.
pub fn value_of<'a>(digits: impl IntoIterator<Item = &'a u8>) -> u64 {
    digits.into_iter().fold(0, |value: u64, digit| {
        value
            .saturating_mul(10)
            .saturating_add(u64::from(digit - b'0'))
    })
}

pub fn natural(input: &mut ParserInput) -> Scan<u64> {
    digits.map(value_of).parse_next(input)
}

/// Saturates far enough from the ends of `i64` that a step either way still fits.
pub fn unsigned(input: &mut ParserInput) -> Scan<i64> {
    natural
        .map(|value| value.min(1 << 62) as i64)
        .parse_next(input)
}

pub fn signed(input: &mut ParserInput) -> Scan<i64> {
    alt((unsigned, preceded(b'-', unsigned).map(|value| -value))).parse_next(input)
}

/// `ten`, `twenty-five` or `a hundred`.
pub fn spelled(input: &mut ParserInput) -> Scan<i64> {
    let small = |input: &mut ParserInput| {
        let text = input.utf8_chunks().next().ok_or(EmptyError)?.valid();
        let (number, rest) = leading_number(text).ok_or(EmptyError)?;
        *input = &input[text.len() - rest.len()..];
        not(word).value(i64::from(number)).parse_next(input)
    };
    let multiple = || {
        word.verify_map(|word: &[u8]| match word {
            b"dozen" => Some(12),
            b"hundred" => Some(100),
            b"thousand" => Some(1_000),
            _ => None,
        })
    };
    alt((
        (small, opt(preceded(b' ', multiple()))).map(|(number, by)| number * by.unwrap_or(1)),
        preceded(opt(b"a "), multiple()),
    ))
    .parse_next(input)
}

/// A small number of things, such as `2 orcs`, which is no target.
pub fn few_things(input: &mut ParserInput) -> Scan<()> {
    let few = natural.verify(|number| (2..=6).contains(number));
    let plural = word.verify(|word: &[u8]| super::plain::is_plural(word));
    (spaces, few, b' ', plural).void().parse_next(input)
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Comparison {
    pub condition: Condition,
    /// Written with a bare `<` or `>`.
    pub strict: bool,
}

/// Such as `>= 4`.
pub fn comparison(input: &mut ParserInput) -> Scan<Comparison> {
    let sign = one_of([b'<', b'>', b'=', AT_LEAST, AT_MOST]).parse_next(input)?;
    let or_equal = opt(b'=').parse_next(input)?.is_some();
    let number = preceded(spaces, signed).parse_next(input)?;
    let strict = matches!(sign, b'<' | b'>') && !or_equal;
    let condition = match sign {
        b'>' | AT_LEAST => Condition::AtLeast(number + i64::from(strict)),
        b'<' | AT_MOST => Condition::AtMost(number - i64::from(strict)),
        _ => Condition::Exactly(number),
    };
    Ok(Comparison { condition, strict })
}

/// The `+` of `4+`, which has nothing after it to add.
pub fn or_more(input: &mut ParserInput) -> Scan<()> {
    let addend = (spaces, alt((operand, (b'-', spaces, operand).void())));
    (b'+', not(b'+'), not(addend)).void().parse_next(input)
}

/// What makes a number the start of a sum or of dice.
pub fn more_arithmetic(input: &mut ParserInput) -> Scan<()> {
    let operator = (
        spaces,
        one_of(b"+-*/"),
        opt(b'/'),
        spaces,
        not(ordinal),
        operand,
    );
    alt((operator.void(), die_mark)).parse_next(input)
}

/// Disadvantage typed as two words, which are not two opposites that cancel.
pub fn split_disadvantage(input: &mut ParserInput) -> Scan<()> {
    let rest = alt((b"-advantage".void(), b" advantage".void(), b"-adv".void()));
    (b"dis", rest, not(word)).void().parse_next(input)
}

/// Such as `2nd`.
pub fn ordinal(input: &mut ParserInput) -> Scan<()> {
    let ending = word.verify(|word: &[u8]| matches!(word, b"st" | b"nd" | b"rd" | b"th"));
    (digits, ending).void().parse_next(input)
}

/// What opens a label though it has digits: `2nd`, `@bob7`, or Discord's mention or emoji.
pub fn natural_label(input: &mut ParserInput) -> Scan<()> {
    let mention = (b'<', opt(b'a'), one_of(b"@#:")).void();
    alt((ordinal, mention, (b'@', word).void())).parse_next(input)
}

/// The ending of `6s`.
pub fn plural(input: &mut ParserInput) -> Scan<()> {
    let ending = word.verify(|word: &[u8]| matches!(word, b"s" | b"'s"));
    ending.void().parse_next(input)
}

/// A `#` within a label that marks the rest as plain text, as that of `attack #2` does not.
pub fn label_mark(input: &mut ParserInput) -> Scan<()> {
    (b'#', not(digits)).void().parse_next(input)
}

/// Another bot's flag for the order in which dice are listed, which changes no result.
pub fn sort_flag(input: &mut ParserInput) -> Scan<()> {
    let flag = word.verify(|word: &[u8]| matches!(word, b"s" | b"sa" | b"sd" | b"ns"));
    (flag, not(digits), not(comparison))
        .void()
        .parse_next(input)
}

/// A comparison, or `4+`.
pub fn target(input: &mut ParserInput) -> Scan<Comparison> {
    let plus = terminated(unsigned, or_more).map(|number| Comparison {
        condition: Condition::AtLeast(number),
        strict: false,
    });
    alt((comparison, plus)).parse_next(input)
}

/// The `f` of `dF`, `dFate` or `dF.2`, unless it only begins a word.
pub fn fudge(input: &mut ParserInput) -> Scan<()> {
    let stray = word.verify(|word: &[u8]| super::modifier::Keyword::of(word).is_none());
    let ending = alt((b"ate".void(), b"udge".void(), (b".2", not(digits)).void()));
    (b'f', opt(ending), not(stray)).void().parse_next(input)
}

/// The `d` of a dice term.
pub fn die_mark(input: &mut ParserInput) -> Scan<()> {
    let sides = alt(((spaces, digits).void(), b'%'.void(), fudge));
    (b'd', peek(sides)).void().parse_next(input)
}

/// A function's name, up to its bracket.
pub fn function<'a>(input: &mut ParserInput<'a>) -> Scan<&'a [u8]> {
    let name = word.verify(|name: &[u8]| {
        matches!(
            name,
            b"floor" | b"ceil" | b"round" | b"abs" | b"min" | b"max"
        )
    });
    terminated(name, (spaces, peek(b'('))).parse_next(input)
}

/// The start of a number, dice, a bracket or a function.
pub fn operand(input: &mut ParserInput) -> Scan<()> {
    alt((
        (opt(b'.'), digits).void(),
        b'('.void(),
        (
            b'{',
            spaces,
            alt((digits.void(), die_mark, one_of(b"({-").void())),
        )
            .void(),
        die_mark,
        function.void(),
    ))
    .parse_next(input)
}
