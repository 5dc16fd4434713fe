//! Parsing tokens into rules. Each statement is parsed by itself, so one error does not hide the next.

use std::collections::BTreeMap;

use levelwright_core::Key;

use super::syntax::{Action, Alternative, Assign, Body, Extent, Finding, Item, Name, Rule, SourceLine, Symbol, Syntax};
use super::token::{self, Mark, QUOTES, Token, TokenKind};
use super::{LONGEST_TEXT, MAX_RULES};

pub(super) type Parsed<T> = Result<T, Finding>;

/// Returns the rules that could be parsed, and the errors in the others.
pub(super) fn parse(text: &str) -> (Syntax, Vec<Finding>) {
    let mut parser = Parser { text, tokens: &[], last: Extent::default(), depth: 0, names: BTreeMap::new() };
    let (mut syntax, mut errors) = (Syntax::default(), Vec::new());
    if text.len() > LONGEST_TEXT {
        let message = format!("the grammar is past the limit of {} KiB", LONGEST_TEXT >> 10);
        return (syntax, vec![Finding::error(Extent::default(), message)]);
    }
    let (statements, mut is_after_fault) = (statements(text), false);
    for tokens in &statements {
        (parser.tokens, parser.depth) = (tokens, 0);
        let is_addition = matches!(tokens[0].kind, TokenKind::From | TokenKind::Condition);
        let read = match syntax.rules.last_mut() {
            _ if is_addition && is_after_fault => continue,
            Some(rule) if is_addition => parser.addition(rule),
            None if is_addition => Err(Finding::error(tokens[0].at, "this line belongs under a rule")),
            _ => parser.rule(&mut syntax),
        };
        is_after_fault = read.is_err() && !is_addition;
        errors.extend(read.err());
    }
    if syntax.rules.is_empty() && errors.is_empty() {
        errors.push(Finding::error(Extent::default(), "there is no rule: write one as `NAME := \"a\" | \"b\"`"));
    }
    syntax.names = vec![String::new(); parser.names.len()];
    parser.names.into_iter().for_each(|(text, name)| text.clone_into(&mut syntax.names[name.0]));
    (syntax, errors)
}

/// Splits the text into statements, each of which is a line with the indented lines that continue it.
fn statements(text: &str) -> Vec<Vec<Token>> {
    let mut statements: Vec<Vec<Token>> = Vec::new();
    for (start, mut tokens) in token::lines(text) {
        tokens.retain(|token| token.kind != TokenKind::Comment);
        let Some(first) = tokens.first() else { continue };
        let is_new = matches!(first.kind, TokenKind::From | TokenKind::Condition)
            || first.at.start == start && !matches!(first.kind, TokenKind::Mark(Mark::Bar | Mark::Tilde))
            || tokens.iter().any(|token| token.kind == TokenKind::Mark(Mark::Defines)) && first.kind == TokenKind::Name;
        match statements.last_mut().filter(|_| !is_new) {
            Some(statement) => statement.append(&mut tokens),
            None => statements.push(tokens),
        }
    }
    statements
}

pub(super) struct Parser<'a> {
    pub text: &'a str,
    tokens: &'a [Token],
    /// The extent of the token that was taken last.
    pub last: Extent,
    /// The nesting depth of the expression that is being parsed.
    pub depth: usize,
    names: BTreeMap<&'a str, Name>,
}

impl<'a> Parser<'a> {
    fn rule(&mut self, syntax: &mut Syntax) -> Parsed<()> {
        let name = self.name("a rule's name")?;
        let at = self.last;
        if syntax.rules.len() == MAX_RULES {
            return Err(Finding::error(at, format!("the grammar is past the limit of {MAX_RULES} rules")));
        }
        if self.eat(Mark::Open) {
            let logs = self.name("a name for the logs")?;
            // After a first rule that could not be read, this may be the first that is kept.
            if !syntax.rules.is_empty() {
                return Err(Finding::error(self.last, "only the first rule takes the logs; every rule can read them"));
            }
            syntax.logs = Some(logs);
            self.expect(Mark::Close)?;
        }
        if !self.eat(Mark::Defines) {
            return Err(self.unexpected("`:=` (a line that continues a rule is indented)"));
        }
        let alternatives = self.separated(Mark::Bar, Self::alternative)?;
        self.finish("`|`, `~` or the end of the rule")?;
        let (key, whole) = (Key::new(at.of(self.text)), at.to(self.last));
        syntax.rules.push(Rule { name, key, at, whole, alternatives, source: None, conditions: Vec::new() });
        Ok(())
    }

    /// Parses a `from:` or `condition:` line.
    fn addition(&mut self, rule: &mut Rule) -> Parsed<()> {
        if self.take(TokenKind::Condition) {
            rule.conditions.append(&mut self.separated(Mark::Bar, Self::expression)?);
            self.finish("`|` or the end of the condition")?;
        } else {
            self.advance();
            if !self.take(TokenKind::File) {
                return Err(self.unexpected("the name of a JSON file"));
            }
            if rule.source.is_some() {
                return Err(Finding::error(self.last, "this rule has a `from:` already"));
            }
            let file = file_within_folder(self.last.of(self.text)).map_err(|why| Finding::error(self.last, why))?;
            rule.source = Some(SourceLine { file, at: self.last });
            self.finish("`condition:` or a new rule")?;
        }
        rule.whole = rule.whole.to(self.last);
        Ok(())
    }

    fn alternative(&mut self) -> Parsed<Alternative> {
        let (start, mut weight) = (self.here(), None);
        while self.eat(Mark::OpenSquare) {
            let low = self.expression()?;
            if self.eat(Mark::Dots) {
                let body = Body::Range { low, high: Some(self.expression()?) };
                self.expect(Mark::CloseSquare)?;
                return Ok(Alternative { at: start.to(self.last), weight, body });
            }
            if weight.replace(low).is_some() || !self.eat(Mark::CloseSquare) {
                return Err(self.unexpected("`]` after a weight, or `..` in a range"));
            }
        }
        let body = match self.eat(Mark::Open) {
            true => Body::Range { low: self.until(Mark::Close)?, high: None },
            false => Body::Items(self.separated(Mark::Tilde, Self::item)?),
        };
        Ok(Alternative { at: start.to(self.last), weight, body })
    }

    fn item(&mut self) -> Parsed<Item> {
        let symbol = match self.take(TokenKind::Text) {
            true => Symbol::Text(self.last_text()),
            false => Symbol::Rule(self.name("a rule's name or a \"string\"")?),
        };
        let at = self.last;
        let actions = if self.eat(Mark::Colon) { self.separated(Mark::Comma, Self::action)? } else { Vec::new() };
        Ok(Item { at, symbol, actions })
    }

    fn action(&mut self) -> Parsed<Action> {
        if matches!(self.peek(1), Some(TokenKind::Assign(_))) {
            return Ok(Action { test: None, then: self.assign()?, otherwise: None });
        }
        let test = Some(self.expression()?);
        if !self.eat(Mark::Question) {
            return Err(self.unexpected("`?` after a test (an assignment is written `Name <- value`)"));
        }
        let then = self.assign()?;
        Ok(Action { test, then, otherwise: self.eat(Mark::Colon).then(|| self.assign()).transpose()? })
    }

    fn assign(&mut self) -> Parsed<Assign> {
        let (variable, at) = (self.name("a variable's name")?, self.last);
        let Some(TokenKind::Assign(how)) = self.peek(0) else { return Err(self.unexpected("`<-`, `+=` or `-=`")) };
        self.advance();
        Ok(Assign { at, variable, how, value: self.expression()? })
    }

    pub fn separated<T>(&mut self, by: Mark, read: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut parts = vec![read(self)?];
        while self.eat(by) {
            parts.push(read(self)?);
        }
        Ok(parts)
    }

    pub fn name(&mut self, wanted: &str) -> Parsed<Name> {
        if !self.take(TokenKind::Name) {
            return Err(self.unexpected(wanted));
        }
        let next = Name(self.names.len());
        Ok(*self.names.entry(self.last.of(self.text)).or_insert(next))
    }

    pub fn last_text(&self) -> String {
        self.last.of(self.text).trim_matches(QUOTES).to_owned()
    }

    pub fn peek(&self, ahead: usize) -> Option<TokenKind> {
        self.tokens.get(ahead).map(|token| token.kind)
    }

    /// Returns the extent of the next token, or of the last one at the end of a statement.
    pub fn here(&self) -> Extent {
        self.tokens.first().map_or(self.last, |token| token.at)
    }

    pub fn advance(&mut self) {
        self.last = self.here();
        self.tokens = self.tokens.get(1..).unwrap_or_default();
    }

    pub fn take(&mut self, kind: TokenKind) -> bool {
        (self.peek(0) == Some(kind)).then(|| self.advance()).is_some()
    }

    pub fn eat(&mut self, mark: Mark) -> bool {
        self.take(TokenKind::Mark(mark))
    }

    pub fn expect(&mut self, mark: Mark) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { Err(self.unexpected(&format!("`{}`", mark.spelling()))) }
    }

    fn finish(&self, wanted: &str) -> Parsed<()> {
        if self.tokens.is_empty() { Ok(()) } else { Err(self.unexpected(wanted)) }
    }

    pub fn unexpected(&self, wanted: &str) -> Finding {
        let found = self.here().quote(self.text);
        let message = match self.peek(0) {
            None => format!("expected {wanted} after `{found}`"),
            Some(TokenKind::UnclosedText) => "this string has no closing quote".to_owned(),
            Some(_) => format!("expected {wanted}, and found `{found}`"),
        };
        Finding::error(self.here(), message)
    }
}

/// Normalises a table's path to the form under which a grammar holds it, and refuses a path that leaves the folder.
fn file_within_folder(written: &str) -> Result<String, String> {
    let written = written.trim_matches(QUOTES);
    let parts: Vec<&str> = written.split(['/', '\\']).filter(|part| *part != ".").collect();
    match parts.iter().any(|part| part.is_empty() || *part == ".." || part.contains(':')) || parts.is_empty() {
        true => Err(format!("`{written}` leaves the grammar's folder: a table lies beside the grammar, or below it")),
        false => Ok(parts.join("/")),
    }
}
