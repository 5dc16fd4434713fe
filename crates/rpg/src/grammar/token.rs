//! The tokeniser. It accepts any text, so that a half-typed grammar can be highlighted.

use super::syntax::{Assignment, Extent, Operator};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub at: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Number,
    /// A string, including its quotes.
    Text,
    Flag(bool),
    Not,
    Operator(Operator),
    Assign(Assignment),
    Mark(Mark),
    /// `from:` or `source:` at the start of a line.
    From,
    /// The rest of a `from:` line, which names a file.
    File,
    /// `condition:` at the start of a line.
    Condition,
    Comment,
    UnclosedText,
    Stray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Defines,
    Bar,
    Tilde,
    Colon,
    Comma,
    Question,
    Dot,
    Dots,
    Open,
    Close,
    OpenSquare,
    CloseSquare,
}

/// Longer signs come first, so that they match before their prefixes.
const SIGNS: [(&str, TokenKind); 27] = {
    use TokenKind::{Assign, Mark as M, Operator as O};
    [
        (":=", M(Mark::Defines)),
        ("..", M(Mark::Dots)),
        ("<-", Assign(Assignment::Set)),
        ("+=", Assign(Assignment::Add)),
        ("-=", Assign(Assignment::Subtract)),
        ("=>", O(Operator::Implies)),
        ("==", O(Operator::Equal)),
        ("!=", O(Operator::Unequal)),
        ("<=", O(Operator::AtMost)),
        (">=", O(Operator::AtLeast)),
        ("=", O(Operator::Equal)),
        ("<", O(Operator::Less)),
        (">", O(Operator::More)),
        ("+", O(Operator::Add)),
        ("-", O(Operator::Subtract)),
        ("*", O(Operator::Multiply)),
        ("/", O(Operator::Divide)),
        ("|", M(Mark::Bar)),
        ("~", M(Mark::Tilde)),
        (":", M(Mark::Colon)),
        (",", M(Mark::Comma)),
        ("?", M(Mark::Question)),
        (".", M(Mark::Dot)),
        ("(", M(Mark::Open)),
        (")", M(Mark::Close)),
        ("[", M(Mark::OpenSquare)),
        ("]", M(Mark::CloseSquare)),
    ]
};

const WORDS: [(&str, TokenKind); 6] = [
    ("and", TokenKind::Operator(Operator::And)),
    ("or", TokenKind::Operator(Operator::Or)),
    ("in", TokenKind::Operator(Operator::In)),
    ("not", TokenKind::Not),
    ("true", TokenKind::Flag(true)),
    ("false", TokenKind::Flag(false)),
];

/// Curly quotes are accepted because word processors insert them.
pub(super) const QUOTES: [char; 3] = ['"', '“', '”'];

impl Mark {
    pub(super) fn spelling(self) -> &'static str {
        SIGNS.iter().find(|(_, kind)| *kind == TokenKind::Mark(self)).map_or("", |(sign, _)| sign)
    }
}

/// Returns the byte offset and the tokens of each line.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, Vec<Token>)> {
    text.split_inclusive('\n').scan(0, |offset, line| {
        let start = std::mem::replace(offset, *offset + line.len());
        Some((start, tokens_of(line.trim_end(), start)))
    })
}

fn tokens_of(line: &str, offset: usize) -> Vec<Token> {
    let (mut tokens, mut rest) = (Vec::<Token>::new(), line.trim_start());
    while !rest.is_empty() {
        let (kind, length) = next(rest, tokens.last().map(|token| token.kind));
        let start = offset + line.len() - rest.len();
        tokens.push(Token { kind, at: Extent { start, end: start + length } });
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Returns the token that `rest` starts with, and its length.
fn next(rest: &str, previous: Option<TokenKind>) -> (TokenKind, usize) {
    let run = |belongs: fn(char) -> bool| rest.find(|letter| !belongs(letter)).unwrap_or(rest.len());
    let first = rest.chars().next().unwrap_or(' ');
    if first == '#' {
        (TokenKind::Comment, rest.len())
    } else if previous == Some(TokenKind::From) {
        (TokenKind::File, rest[..run(|letter| letter != '#')].trim_end().len())
    } else if QUOTES.contains(&first) {
        let close = rest.char_indices().skip(1).find(|(_, letter)| QUOTES.contains(letter));
        close.map_or((TokenKind::UnclosedText, rest.len()), |(at, quote)| (TokenKind::Text, at + quote.len_utf8()))
    } else if first.is_ascii_digit() {
        (TokenKind::Number, run(|letter| letter.is_ascii_digit()))
    } else if first.is_alphabetic() || first == '_' {
        word(rest, run(|letter| letter.is_alphanumeric() || letter == '_'), previous)
    } else {
        let sign = SIGNS.iter().find(|(sign, _)| rest.starts_with(sign));
        sign.map_or((TokenKind::Stray, first.len_utf8()), |&(sign, kind)| (kind, sign.len()))
    }
}

fn word(rest: &str, length: usize, previous: Option<TokenKind>) -> (TokenKind, usize) {
    let is = |known: &str| rest[..length].eq_ignore_ascii_case(known);
    let after_colon = rest[length..].trim_start().strip_prefix(':').filter(|after| !after.starts_with('='));
    match (previous, after_colon) {
        (None, Some(after)) if is("from") || is("source") => (TokenKind::From, rest.len() - after.len()),
        (None, Some(after)) if is("condition") => (TokenKind::Condition, rest.len() - after.len()),
        (Some(TokenKind::Mark(Mark::Dot)), _) => (TokenKind::Name, length),
        _ => (WORDS.iter().find(|(known, _)| is(known)).map_or(TokenKind::Name, |&(_, kind)| kind), length),
    }
}
