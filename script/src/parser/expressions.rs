//! Expressions. From the loosest to the tightest: `or`, `and`, `not`, comparisons, the comma of a
//! point, `+` and `-`, then `*`, `/` and `mod`.

use super::{Parser, unexpected};
use crate::diagnostic::{Checked, Diagnostic};
use crate::lexer::{Piece, TokenKind, tokens};
use crate::span::Span;
use crate::syntax::{Expression, ExpressionKind, KEYWORDS, Word};
use rheum_engine::game::{Operator, TICKS_PER_SECOND, Value};

const OR: u8 = 1;
const AND: u8 = 2;
const COMPARISON: u8 = 3;
const POINT: u8 = 4;
const SUM: u8 = 5;
const PRODUCT: u8 = 6;

const LEVELS: [(u8, &[&str]); 6] = [
    (OR, &["or"]),
    (AND, &["and"]),
    (COMPARISON, &["is", "in", "<", "<=", ">", ">="]),
    (POINT, &[","]),
    (SUM, &["+", "-"]),
    (PRODUCT, &["*", "/", "mod"]),
];

pub(crate) const SECONDS: [&str; 2] = ["second", "seconds"];
pub(crate) const TICKS: [&str; 2] = ["tick", "ticks"];

pub(crate) fn ticks_in(thousandths_of_seconds: i32) -> i32 {
    ((i64::from(thousandths_of_seconds) * i64::from(TICKS_PER_SECOND) + 500) / 1000) as i32
}

/// A number that is implied and not written, such as the 0 in `-x`, and so has an empty span.
fn implied_number(near: Span, number: i32) -> Expression {
    let span = Span { end: near.start, ..near };
    Expression { span, kind: ExpressionKind::Literal(Value::Number(number)) }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Checked<Expression> {
        self.binary(OR, true)
    }

    /// Reads an argument of a command. This stops before `is` and `in`, which may be linking words.
    pub(super) fn argument(&mut self) -> Checked<Expression> {
        self.binary(POINT, true)
    }

    /// Reads one of several values with commas between them, so a point here needs brackets.
    pub(super) fn item(&mut self) -> Checked<Expression> {
        self.binary(OR, false)
    }

    fn binary(&mut self, loosest: u8, has_points: bool) -> Checked<Expression> {
        let (start, depth) = (self.span(), self.depth);
        self.descend()?;
        let mut left = if loosest <= COMPARISON && self.take("not") {
            let inner = self.binary(COMPARISON, has_points)?;
            Expression { span: self.since(start), kind: ExpressionKind::Not(inner.into()) }
        } else {
            self.operand()?
        };
        let allowed =
            LEVELS.iter().filter(|(level, _)| *level >= loosest && (has_points || *level != POINT));
        let operators =
            allowed.flat_map(|&(level, words)| words.iter().map(move |&word| (level, word)));
        while let Some((level, word)) = operators.clone().find(|(_, word)| self.take(word)) {
            self.descend()?;
            let is_negated = word == "is" && self.take("not");
            let word = if word == "is" && self.take("in") { "in" } else { word };
            let pair = Box::new([left, self.binary(level + 1, has_points)?]);
            let kind = match word.parse() {
                Ok(operator) => ExpressionKind::Binary(operator, pair),
                Err(_) => ExpressionKind::Logic(level == OR, pair),
            };
            left = Expression { span: self.since(start), kind };
            if is_negated {
                left = Expression { span: left.span, kind: ExpressionKind::Not(left.into()) };
            }
        }
        self.depth = depth;
        Ok(left)
    }

    /// Reads an argument of a query: one value, with its sign and its unit.
    pub(super) fn operand(&mut self) -> Checked<Expression> {
        let (start, depth) = (self.span(), self.depth);
        self.descend()?;
        let kind = if self.take("-") {
            ExpressionKind::Binary(
                Operator::Subtract,
                Box::new([implied_number(start, 0), self.operand()?]),
            )
        } else {
            let kind = self.primary()?;
            if SECONDS.iter().any(|unit| self.take(unit)) {
                let seconds = Expression { span: self.since(start), kind };
                ExpressionKind::Binary(
                    Operator::Multiply,
                    Box::new([seconds, implied_number(start, TICKS_PER_SECOND)]),
                )
            } else {
                // `tick` may also be a name, as in `start-script chime 3 tick`; after 1 it is the unit.
                let is_one = matches!(kind, ExpressionKind::Literal(Value::Number(1)));
                let _has_unit =
                    self.take("%") || self.take(TICKS[1]) || is_one && self.take(TICKS[0]);
                kind
            }
        };
        self.depth = depth;
        Ok(Expression { span: self.since(start), kind })
    }

    fn primary(&mut self) -> Checked<ExpressionKind> {
        let token = self.peek().clone();
        let is_keyword = KEYWORDS.iter().any(|word| token.is(word));
        self.next += 1;
        let value = match token.kind {
            TokenKind::Number(number) => Value::Number(number),
            TokenKind::Colour(colour) => Value::Colour(colour),
            TokenKind::Thousandths(thousandths) if SECONDS.iter().any(|unit| self.take(unit)) => {
                Value::Number(ticks_in(thousandths))
            }
            TokenKind::Thousandths(_) => {
                return Err(Diagnostic::new(
                    token.span,
                    "numbers are whole, except before `seconds`",
                ));
            }
            TokenKind::Text(pieces) => return self.text(&pieces, token.span),
            TokenKind::Symbol("(") => return self.bracketed(token.span),
            TokenKind::Symbol("[") => return self.list(token.span),
            _ if token.is("true") || token.is("false") => Value::Truth(token.is("true")),
            _ if token.is("nothing") => Value::Nothing,
            TokenKind::Word(word) if !is_keyword => {
                let word = Word { name: word.as_str().into(), span: token.span };
                return self
                    .invocation(&word, true)
                    .map_or(Ok(ExpressionKind::Name(word.name)), |it| {
                        it.map(ExpressionKind::Query)
                    });
            }
            _ => {
                self.next -= 1;
                return Err(unexpected(&token, "a value"));
            }
        };
        Ok(ExpressionKind::Literal(value))
    }

    fn close(&mut self, closing: &str, opening: Span) -> Checked<()> {
        // Lines run on inside brackets, so what follows one that is left open may be far away.
        let is_on_its_line = !self.text[opening.start..self.span().start].contains('\n');
        let never = Diagnostic::new(
            opening,
            format!("this needs a `{closing}` or has something wrong before it"),
        );
        self.expect(closing).map_err(|error| if is_on_its_line { error } else { never })
    }

    /// An expression, or a script's name and the values to call it with.
    fn bracketed(&mut self, opening: Span) -> Checked<ExpressionKind> {
        let is_plain = |word: &Word| {
            !KEYWORDS.contains(&word.as_str())
                && self.commands_named(word.as_str(), true).is_empty()
        };
        let after = self.ahead(1);
        let goes_on = LEVELS
            .iter()
            .flat_map(|(_, words)| *words)
            .chain(&SECONDS)
            .chain(&["ticks", "%"])
            .any(|it| after.is(it));
        let kind = match self.peek().as_word().filter(|word| is_plain(word) && !goes_on) {
            Some(script) => {
                self.next += 1;
                ExpressionKind::Call(script, self.values()?)
            }
            None => self.expression()?.kind,
        };
        self.close(")", opening).map(|()| kind)
    }

    fn list(&mut self, opening: Span) -> Checked<ExpressionKind> {
        let (mut items, mut is_map) = (Vec::new(), false);
        while !self.peek().is("]") {
            items.push(self.item()?);
            is_map |= items.len() == 1 && self.peek().is(":");
            if is_map {
                self.expect(":")?;
                items.push(self.item()?);
            }
            if !self.take(",") {
                break;
            }
        }
        let lacks_comma = matches!(self.peek().kind, TokenKind::Text(_));
        let help = "the items of a list have commas between them, on several lines too";
        self.close("]", opening).map_err(|it| if lacks_comma { it.with_help(help) } else { it })?;
        Ok(if is_map { ExpressionKind::Map(items) } else { ExpressionKind::List(items) })
    }

    fn text(&mut self, pieces: &[Piece], span: Span) -> Checked<ExpressionKind> {
        if let [Piece::Words(words)] = pieces {
            return Value::text(words)
                .map(ExpressionKind::Literal)
                .map_err(|error| Diagnostic::new(span, error.to_string()));
        }
        let (mut template, mut values) = (Vec::new(), Vec::new());
        for piece in pieces {
            match piece {
                Piece::Words(words) => template.push(words.replace('{', "{{")),
                &Piece::Code(span) => {
                    let mut inner = Parser {
                        depth: self.depth,
                        ..Parser::new(self.text, tokens(self.text, span), self.hidden.clone())
                    };
                    template.push(format!("{{{}}}", values.len()));
                    values.push(inner.expression()?);
                    if inner.peek().kind != TokenKind::End {
                        return Err(unexpected(inner.peek(), "`}`"));
                    }
                }
            }
        }
        Ok(ExpressionKind::Template(template.concat(), values))
    }
}
