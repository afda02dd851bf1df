//! Reads what follows the keyword of a declaration.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use rheum_video::Rgbi;
use strum::{VariantArray, VariantNames};

use crate::diagnostic::{Checked, Diagnostic};
use crate::lexer::{Piece, Token, TokenKind};
use crate::parser::expressions::{SECONDS, TICKS, ticks_in};
use crate::parser::unexpected;
use crate::source::Span;
use crate::syntax::{Block, Body, Entry, Word};
use rheum_engine::game::{Colour, Point, Rect, TICKS_PER_SECOND};

pub(super) struct Arguments<'a> {
    entry: &'a Entry,
    /// The tokens not yet taken. The last is whatever ends the line, so this is never empty.
    rest: &'a [Token],
    has_taken_block: bool,
}

impl<'a> Arguments<'a> {
    pub(super) fn of(entry: &'a Entry) -> Self {
        Self { entry, rest: &entry.arguments, has_taken_block: false }
    }

    pub(super) fn span(&self) -> Span {
        self.rest[0].span
    }

    pub(super) fn whole_line(&self) -> Span {
        self.entry
            .arguments
            .iter()
            .rev()
            .nth(1)
            .map_or(self.entry.keyword.span, |last| self.entry.keyword.span.to(last.span))
    }

    pub(super) fn is_done(&self) -> bool {
        self.rest.len() == 1
    }

    pub(super) fn has_taken_block(&self) -> bool {
        self.has_taken_block
    }

    pub(super) fn skip_rest(&mut self) {
        self.rest = &self.rest[self.rest.len() - 1..];
    }

    pub(super) fn finish(&self) -> Checked<()> {
        match self.entry.body {
            _ if !self.is_done() => Err(unexpected(&self.rest[0], "the end of the line")),
            Body::Entries(_) | Body::Code(_) if !self.has_taken_block => Err(Diagnostic::new(
                self.whole_line(),
                format!("`{}` takes no block", self.entry.keyword.name),
            )),
            _ => Ok(()),
        }
    }

    /// Takes the next token if `read` makes something of it.
    fn next<T>(&mut self, wanted: &str, read: impl FnOnce(&'a Token) -> Option<T>) -> Checked<T> {
        let read = read(&self.rest[0])
            .filter(|_| !self.is_done())
            .ok_or_else(|| unexpected(&self.rest[0], wanted))?;
        self.rest = &self.rest[1..];
        Ok(read)
    }

    pub(super) fn expect(&mut self, text: &str) -> Checked<()> {
        self.next(&format!("`{text}`"), |token| token.is(text).then_some(()))
    }

    pub(super) fn take(&mut self, text: &str) -> bool {
        self.rest[0].is(text) && self.expect(text).is_ok()
    }

    pub(super) fn is_at(&self, text: &str) -> bool {
        self.rest[0].is(text)
    }

    pub(super) fn is_at_number(&self) -> bool {
        matches!(self.rest[0].kind, TokenKind::Number(_))
    }

    pub(super) fn is_at_text(&self) -> bool {
        matches!(self.rest[0].kind, TokenKind::Text(_))
    }

    pub(super) fn word(&mut self, wanted: &str) -> Checked<Word> {
        self.next(wanted, Token::as_word)
    }

    pub(super) fn words(&mut self) -> Vec<Word> {
        std::iter::from_fn(|| self.word("").ok()).collect()
    }

    pub(super) fn one_of<T: FromStr + VariantNames>(&mut self) -> Checked<T> {
        let word = self.word(&format!("one of {}", T::VARIANTS.join(", ")))?;
        word.as_str().parse().map_err(|_| {
            Diagnostic::new(word.span, format!("`{}` is not known here", word.name))
                .listing(word.as_str(), T::VARIANTS)
        })
    }

    pub(super) fn number<T: TryFrom<i32>>(&mut self, range: RangeInclusive<i32>) -> Checked<T> {
        let span = self.span();
        let number = self.next("a number", |token| {
            if let TokenKind::Number(number) = token.kind { Some(number) } else { None }
        })?;
        within(number, &range).ok_or_else(|| {
            Diagnostic::new(span, format!("this must be from {} to {}", range.start(), range.end()))
        })
    }

    /// Takes one or more numbers, and ranges such as `3 to 6`.
    pub(super) fn numbers(&mut self, range: &RangeInclusive<i32>) -> Checked<Vec<u16>> {
        let mut numbers = Vec::new();
        while numbers.is_empty() || self.is_at_number() {
            let first: u16 = self.number(range.clone())?;
            let last = if self.take("to") { self.number(range.clone())? } else { first };
            numbers.extend((first..=last).chain((last..=first).rev().filter(|_| last < first)));
            self.take(",");
        }
        Ok(numbers)
    }

    pub(super) fn coordinate(&mut self) -> Checked<i32> {
        self.number(-Point::LIMIT..=Point::LIMIT)
    }

    pub(super) fn point(&mut self) -> Checked<Point> {
        let mut read = || {
            Ok(Point::new(self.coordinate()?, self.expect(",").and_then(|()| self.coordinate())?))
        };
        read().map_err(|error: Diagnostic| error.with_help("a point is written as 160,100"))
    }

    /// Takes a rectangle as two opposite corners, both included.
    pub(super) fn rect(&mut self) -> Checked<Rect> {
        Ok(Rect::spanning(self.point()?, self.point()?))
    }

    pub(super) fn ticks(&mut self) -> Checked<u16> {
        let span = self.span();
        let ticks = if let TokenKind::Thousandths(thousandths) = self.rest[0].kind {
            self.rest = &self.rest[1..];
            self.unit(SECONDS).then(|| ticks_in(thousandths))
        } else {
            let number: i32 = self.number(1..=u16::MAX.into())?;
            self.unit(TICKS)
                .then_some(number)
                .or_else(|| self.unit(SECONDS).then_some(number * TICKS_PER_SECOND))
        };
        let ticks = ticks.ok_or_else(|| unexpected(&self.rest[0], "`ticks` or `seconds`"))?;
        within(ticks, &(1..=u16::MAX.into())).ok_or_else(|| {
            Diagnostic::new(span, format!("this must be from 1 to {} ticks", u16::MAX))
        })
    }

    /// Takes a number that may have up to three decimals, and gives it in thousandths.
    pub(super) fn thousandths(&mut self, range: RangeInclusive<i32>) -> Checked<u32> {
        let span = self.span();
        let thousandths = self.next("a number", |token| match token.kind {
            TokenKind::Number(number) => Some(number.saturating_mul(1000)),
            TokenKind::Thousandths(thousandths) => Some(thousandths),
            _ => None,
        })?;
        let (least, most) = range.into_inner();
        within(thousandths, &(least * 1000..=most * 1000))
            .ok_or_else(|| Diagnostic::new(span, format!("this must be from {least} to {most}")))
    }

    /// Takes a number of seconds, which is not rounded to ticks.
    pub(super) fn exact_time(&mut self) -> Checked<Duration> {
        let millis = self.thousandths(0..=86_400)?;
        let time = self.unit(SECONDS).then(|| Duration::from_millis(millis.into()));
        time.ok_or_else(|| unexpected(&self.rest[0], "`seconds`"))
    }

    fn unit(&mut self, spellings: [&str; 2]) -> bool {
        spellings.iter().any(|unit| self.take(unit))
    }

    pub(super) fn text(&mut self) -> Checked<String> {
        let span = self.span();
        match &self.next("a text", |token| {
            if let TokenKind::Text(pieces) = &token.kind { Some(pieces) } else { None }
        })?[..]
        {
            [Piece::Words(words)] => Ok(words.clone()),
            _ => Err(Diagnostic::new(span, "a text in a declaration cannot hold values")
                .with_help("write `\\{` for the brace itself")),
        }
    }

    pub(super) fn key(&mut self) -> Checked<char> {
        let span = self.span();
        self.text()?
            .to_lowercase()
            .parse()
            .map_err(|_| Diagnostic::new(span, "a key is one character"))
    }

    pub(super) fn colour(&mut self) -> Checked<Colour> {
        if let Ok(colour) = self.next("", |token| {
            if let TokenKind::Colour(colour) = token.kind { Some(colour) } else { None }
        }) {
            return Ok(colour);
        }
        let word = self.word("a colour")?;
        let names: Vec<&str> = Rgbi::VARIANTS.iter().map(Into::into).collect();
        let unknown = |_| {
            Diagnostic::new(word.span, format!("there is no colour `{}`", word.name))
                .listing(word.as_str(), &names)
        };
        word.as_str().parse::<Rgbi>().map(|it| it.rgb().into()).map_err(unknown)
    }

    /// The properties in the block, if there is one.
    pub(super) fn entries(&mut self) -> &'a [Entry] {
        self.has_taken_block = true;
        self.entry.properties()
    }

    pub(super) fn code(&mut self) -> Checked<&'a Block> {
        self.has_taken_block = true;
        if let Body::Code(block) = &self.entry.body {
            Ok(block)
        } else {
            Err(unexpected(&self.rest[0], "`{`"))
        }
    }
}

fn within<T: TryFrom<i32>>(number: i32, range: &RangeInclusive<i32>) -> Option<T> {
    range.contains(&number).then(|| number.try_into().ok())?
}
