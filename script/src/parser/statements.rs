//! Statements. The shapes of commands come from the engine's table.

use super::{Parser, unexpected};
use crate::diagnostic::{Checked, Diagnostic, nearest};
use crate::lexer::{Token, TokenKind};
use crate::span::Span;
use crate::syntax::{
    Block, Choice, ChoiceGroup, Expression, ExpressionKind, Invocation, KEYWORDS, Statement,
    StatementKind, Target, Word, query_words, statement_words,
};
use rheum_engine::game::{Operator, Value};
use rheum_engine::world::commands::{self, Command, Kind, Parameter};

const ASSIGNMENTS: [(&str, Option<Operator>); 3] =
    [("is", None), ("+=", Some(Operator::Add)), ("-=", Some(Operator::Subtract))];

fn no_command(word: &Word) -> Diagnostic {
    Diagnostic::new(word.span, format!("there is no command `{}`", word.name))
}

/// The likelier error of two ways to read a line, which is the one that got further.
fn further(first: Diagnostic, second: Diagnostic) -> Diagnostic {
    if second.span.start >= first.span.start { second } else { first }
}

impl Parser<'_> {
    /// The commands, or the queries, that start with a word and are not hidden.
    pub(super) fn commands_named(&self, word: &str, is_query: bool) -> Vec<&'static Command> {
        let named = Command::named(word).filter(|it| it.is_query() == is_query);
        named.filter(|it| !it.is_internal() && !self.hidden.has(it)).collect()
    }

    /// Takes the name of a new local.
    fn local(&mut self) -> Checked<Word> {
        self.word("a name").inspect(|word| self.hidden.add_name(word.as_str()))
    }

    pub(super) fn block(&mut self) -> Checked<Block> {
        self.braced(Self::statement)
    }

    pub(super) fn statement(&mut self) -> Checked<Statement> {
        let word = self.word("a command")?;
        let kind = match word.as_str() {
            "if" => self.conditional()?,
            "case" => self.case()?,
            "loop" => StatementKind::While(None, self.block()?),
            "while" => StatementKind::While(Some(self.expression_or_stand_in()), self.block()?),
            "repeat" => {
                let from =
                    Expression { span: word.span, kind: ExpressionKind::Literal(Value::Number(1)) };
                let to = self.expression()?;
                self.take("times");
                StatementKind::Count { counter: None, from, to, body: self.block()? }
            }
            "for" => self.for_loop()?,
            "leave" => StatementKind::Leave,
            "return" => StatementKind::Return(
                (!self.is_at_line_end()).then(|| self.expression()).transpose()?,
            ),
            "local" => StatementKind::Local(
                self.local()?,
                self.take("is").then(|| self.expression_or_stand_in()),
            ),
            "wait-until" => StatementKind::WaitUntil(self.expression()?),
            "cut-scene" => StatementKind::CutScene(self.block()?),
            "dialogue" => StatementKind::Dialogue(self.braced(Self::choice_group)?),
            "meanwhile" => {
                let word = self.word("a command")?;
                self.command(&word, true)?
            }
            "else" | "when" | "otherwise" | "choice" => {
                return Err(Diagnostic::new(
                    word.span,
                    format!("this `{}` belongs to no `if`, `case` or `dialogue`", word.name),
                ));
            }
            _ if self.is_at_assignment() => {
                self.assignment(Target { word: word.clone(), keys: Vec::new() })?
            }
            name if name == commands::ITEM.name() => {
                let target = self.item_target()?;
                self.assignment(target)?
            }
            _ => self.command(&word, false)?,
        };
        Ok(Statement { span: self.since(word.span), kind })
    }

    fn is_at_assignment(&self) -> bool {
        ASSIGNMENTS.iter().any(|(sign, _)| self.peek().is(sign))
    }

    fn assignment(&mut self, target: Target) -> Checked<StatementKind> {
        match ASSIGNMENTS.into_iter().find(|(sign, _)| self.take(sign)) {
            Some((_, operator)) => Ok(StatementKind::Assign(target, operator, self.expression()?)),
            None => Err(unexpected(self.peek(), "`is`, `+=` or `-=`")),
        }
    }

    /// What follows the `item` of `item 2 of dials is 9`, up to the `is`.
    fn item_target(&mut self) -> Checked<Target> {
        let mut keys = Vec::new();
        while keys.is_empty() || self.take(commands::ITEM.name()) {
            keys.push(self.operand()?);
            self.expect("of")?;
        }
        keys.reverse();
        Ok(Target { word: self.word("a variable")?, keys })
    }

    fn command(&mut self, word: &Word, is_meanwhile: bool) -> Checked<StatementKind> {
        let invocation = self.invocation(word, false).transpose()?;
        if is_meanwhile && !invocation.as_ref().is_some_and(|it| it.command.allows_meanwhile()) {
            let mut lasting: Vec<_> =
                Command::all().filter(|it| it.allows_meanwhile()).map(Command::name).collect();
            lasting.dedup();
            if invocation.is_none() && nearest(word.as_str(), &lasting).is_some() {
                return Err(no_command(word).suggesting(word.as_str(), lasting));
            }
            return Err(Diagnostic::new(
                word.span,
                format!("`meanwhile` cannot go before `{}`", word.name),
            )
            .listing(word.as_str(), &lasting));
        }
        if let Some(invocation) = invocation {
            return Ok(StatementKind::Command { is_meanwhile, invocation });
        }
        // A command that is misspelt has linking words, which are no values.
        let arguments = self.values().map_err(|error| {
            let unknown = no_command(word);
            let suggested = unknown.clone().suggesting(word.as_str(), statement_words());
            if suggested == unknown { error } else { suggested }
        });
        Ok(StatementKind::Call(word.clone(), arguments?))
    }

    /// A query that is misspelt is read as a name, so the parser stops at its first argument. This
    /// gives the better error if that has happened at `span`, in the line that begins at token `start`.
    pub(super) fn misspelt_query_before(&self, start: usize, span: Span) -> Option<Diagnostic> {
        let line = self.tokens.get(start..)?;
        let at =
            line.iter().take_while(|token| token.span <= span).position(|it| it.span == span)?;
        let word = line.get(at.checked_sub(1)?)?.as_word().filter(|_| at > 1)?;
        let is_value = |token: &Token| match token.kind {
            TokenKind::Word(_) => !KEYWORDS.iter().any(|it| token.is(it)),
            TokenKind::Number(_) | TokenKind::Text(_) => true,
            _ => token.is("[") || token.is("("),
        };
        // A short name is near to too many words, and one that is part of a query's is no typing error.
        let is_alike = |name: &&str| name.len() > 4 && name.len().abs_diff(word.as_str().len()) < 3;
        let meant = nearest(word.as_str(), query_words().filter(is_alike))?;
        (is_value(&line[at]) && meant != word.as_str())
            .then(|| no_command(&word).suggesting(word.as_str(), [meant]))
    }

    /// The values on the rest of a line, or up to a bracket.
    pub(super) fn values(&mut self) -> Checked<Vec<Expression>> {
        let mut values = Vec::new();
        while !self.is_at_line_end() && !self.peek().is(")") {
            values.push(self.argument()?);
        }
        Ok(values)
    }

    /// Reads the rest of the command or query that starts with `word`, if there is one.
    pub(super) fn invocation(
        &mut self,
        word: &Word,
        is_query: bool,
    ) -> Option<Checked<Invocation>> {
        let (start, depth, mut failure) = (self.next, self.depth, None::<Diagnostic>);
        let commands = self.commands_named(word.as_str(), is_query);
        for &command in &commands {
            (self.next, self.depth) = (start, depth);
            match self.arguments(&command.parameters().collect::<Vec<_>>(), is_query) {
                Ok(mut arguments) => {
                    arguments.reverse();
                    return Some(Ok(Invocation { command, arguments }));
                }
                Err(error) => {
                    failure = [failure, Some(error)].into_iter().flatten().reduce(further);
                }
            }
        }
        let forms: Vec<_> =
            commands.iter().map(|it| format!("`{}`", it.syntax.replace('?', ""))).collect();
        Some(Err(failure?.with_help(format!("write {}", forms.join(" or ")))))
    }

    /// An argument for each parameter, the last first.
    fn arguments(
        &mut self,
        parameters: &[Parameter],
        is_query: bool,
    ) -> Checked<Vec<Option<Expression>>> {
        let Some((&parameter, later)) = parameters.split_first() else {
            return if is_query || self.is_at_line_end() {
                Ok(Vec::new())
            } else {
                Err(unexpected(self.peek(), "the end of the line"))
            };
        };
        let (start, depth) = (self.next, self.depth);
        let then_the_rest = |parser: &mut Self, argument| {
            let mut arguments = parser.arguments(later, is_query)?;
            arguments.push(argument);
            Ok(arguments)
        };
        match self
            .parameter(parameter, is_query)
            .and_then(|argument| then_the_rest(self, Some(argument)))
        {
            Err(error) if parameter.is_optional => {
                (self.next, self.depth) = (start, depth);
                then_the_rest(self, None).map_err(|without| further(without, error))
            }
            outcome => outcome,
        }
    }

    fn parameter(&mut self, parameter: Parameter, is_query: bool) -> Checked<Expression> {
        parameter.word.map_or(Ok(()), |word| self.expect(word))?;
        let start = self.span();
        match parameter.kind {
            Kind::Values if self.is_at_line_end() || self.peek().is(")") => {
                let span = self.tokens[self.next - 1].span.after();
                Ok(Expression { span, kind: ExpressionKind::List(Vec::new()) })
            }
            Kind::Values => self.values().map(|values| Expression {
                span: self.since(start),
                kind: ExpressionKind::List(values),
            }),
            kind if self.is_at_line_end() => Err(unexpected(self.peek(), kind.in_words())),
            // An animation may be a tag in a file, which no declaration names.
            Kind::Animation
                if self.ends_line(1)
                    || Kind::Manner.words().iter().any(|it| self.ahead(1).is(it)) =>
            {
                self.peek().as_word().iter().for_each(|it| self.hidden.add_name(it.as_str()));
                self.argument()
            }
            _ if is_query => self.operand(),
            Kind::Value => self.expression(),
            _ => self.argument(),
        }
    }

    fn conditional(&mut self) -> Checked<StatementKind> {
        let mut arms = vec![(self.expression_or_stand_in(), self.block()?)];
        while self.is_at_after_breaks("else") && self.take("else") {
            if !self.take("if") {
                return Ok(StatementKind::If(arms, self.block()?));
            }
            arms.push((self.expression_or_stand_in(), self.block()?));
        }
        Ok(StatementKind::If(arms, Block::new()))
    }

    fn case(&mut self) -> Checked<StatementKind> {
        let subject = self.expression_or_stand_in();
        let arms = self.braced(|parser| {
            if parser.take("otherwise") {
                return Ok((Vec::new(), parser.block()?));
            }
            parser.expect("when")?;
            let mut values = vec![parser.item()?];
            while parser.take(",") {
                values.push(parser.item()?);
            }
            Ok((values, parser.block()?))
        })?;
        let (otherwise, arms): (Vec<_>, _) =
            arms.into_iter().partition(|(values, _)| values.is_empty());
        Ok(StatementKind::Case(
            subject,
            arms,
            otherwise.into_iter().flat_map(|(_, block)| block).collect(),
        ))
    }

    fn for_loop(&mut self) -> Checked<StatementKind> {
        let name = self.local()?;
        if self.take("in") {
            return Ok(StatementKind::Each(name, self.expression()?, self.block()?));
        }
        self.expect("from").map_err(|error| {
            error.with_help("write `for NAME in LIST` or `for NAME from NUMBER to NUMBER`")
        })?;
        let from = self.expression()?;
        self.expect("to")?;
        Ok(StatementKind::Count {
            counter: Some(name),
            from,
            to: self.expression()?,
            body: self.block()?,
        })
    }

    pub(super) fn choice_group(&mut self) -> Checked<ChoiceGroup> {
        let start = self.span();
        let (each, choices) = if self.take("for") {
            let name = self.local()?;
            self.expect("in")?;
            (Some((name, self.expression()?)), self.braced(Self::choice)?)
        } else {
            (None, vec![self.choice()?])
        };
        Ok(ChoiceGroup { span: self.since(start), each, choices })
    }

    fn choice(&mut self) -> Checked<Choice> {
        let start = self.span();
        self.expect("choice")?;
        let text = self.operand()?;
        let (mut is_once, mut is_silent) = (false, false);
        while self.peek().is("once") || self.peek().is("silently") {
            is_once |= self.take("once");
            is_silent |= self.take("silently");
        }
        let condition = self.take("if").then(|| self.expression_or_stand_in());
        let body = if self.is_at_block() { self.block()? } else { Block::new() };
        Ok(Choice { span: self.since(start), text, is_once, is_silent, condition, body })
    }
}
