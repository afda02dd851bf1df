//! The tree that the parser makes. Every part knows its place in the source.

use super::lexer::Token;
use super::source::{Sources, Span};
use rheum_engine::container::digest;
use rheum_engine::game::{Name, Operator, Value};
use rheum_engine::world::commands::Command;

/// Words that cannot be names.
pub(super) const KEYWORDS: [&str; 30] = [
    "if",
    "else",
    "case",
    "when",
    "otherwise",
    "loop",
    "while",
    "repeat",
    "for",
    "leave",
    "return",
    "local",
    "meanwhile",
    "wait-until",
    "cut-scene",
    "dialogue",
    "choice",
    "and",
    "or",
    "not",
    "is",
    "in",
    "mod",
    "to",
    "true",
    "false",
    "nothing",
    "seconds",
    "ticks",
    "anything",
];

/// One file.
#[derive(Debug, Default)]
pub(super) struct Tree {
    pub(super) entries: Vec<Entry>,
    /// Whether a declaration could not be read.
    pub(super) has_lost_names: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Word {
    pub(super) name: Name,
    pub(super) span: Span,
}

impl Word {
    pub(super) fn as_str(&self) -> &str {
        self.name.as_str()
    }
}

/// A declaration, or one of its properties: a keyword, the rest of its line, and perhaps a block.
#[derive(Debug)]
pub(super) struct Entry {
    /// All of it, with its block.
    pub(super) span: Span,
    pub(super) keyword: Word,
    /// The last is whatever ends them.
    pub(super) arguments: Vec<Token>,
    pub(super) body: Body,
}

#[derive(Debug)]
pub(super) enum Body {
    None,
    Entries(Vec<Entry>),
    Code(Block),
    /// Of a variable or a constant.
    Value(Expression),
}

pub(super) type Block = Vec<Statement>;

#[derive(Debug)]
pub(super) struct Statement {
    pub(super) span: Span,
    pub(super) kind: StatementKind,
}

#[derive(Debug)]
pub(super) enum StatementKind {
    Command {
        is_meanwhile: bool,
        invocation: Invocation,
    },
    Call(Word, Vec<Expression>),
    /// With the operator of `+=` or `-=`.
    Assign(Word, Option<Operator>, Expression),
    Local(Word, Option<Expression>),
    If(Vec<(Expression, Block)>, Block),
    Case(Expression, Vec<(Vec<Expression>, Block)>, Block),
    /// With no condition, for ever.
    While(Option<Expression>, Block),
    /// With no counter, this is `repeat`.
    Count {
        counter: Option<Word>,
        from: Expression,
        to: Expression,
        body: Block,
    },
    Each(Word, Expression, Block),
    Leave,
    Return(Option<Expression>),
    WaitUntil(Expression),
    CutScene(Block),
    Dialogue(Vec<Choice>),
}

/// A command or a query, with an argument or a gap for each of its parameters.
#[derive(Debug)]
pub(super) struct Invocation {
    pub(super) command: &'static Command,
    pub(super) arguments: Vec<Option<Expression>>,
}

#[derive(Debug)]
pub(super) struct Choice {
    pub(super) text: Expression,
    pub(super) is_once: bool,
    pub(super) is_silent: bool,
    pub(super) condition: Option<Expression>,
    pub(super) body: Block,
}

impl Choice {
    /// A once-only choice is remembered by its words, so that it stays spent when the source is
    /// rearranged. `owner` is the declaration that holds it.
    pub(super) fn once_id(&self, owner: &Name, sources: &Sources) -> Option<Name> {
        let words = match &self.text.kind {
            ExpressionKind::Literal(Value::Text(words)) => words.to_string(),
            ExpressionKind::Template(words, _) => words.clone(),
            _ => sources.text(self.text.span).split_whitespace().collect::<Vec<_>>().join(" "),
        };
        self.is_once.then(|| text_id(owner, &words).as_str().into())
    }
}

/// The id of a text in a declaration.
pub(super) fn text_id(owner: &Name, text: &str) -> String {
    format!("{owner}/{}", &digest(text)[..8])
}

#[derive(Debug)]
pub(super) struct Expression {
    pub(super) span: Span,
    pub(super) kind: ExpressionKind,
}

#[derive(Debug)]
pub(super) enum ExpressionKind {
    Literal(Value),
    /// A text with `{0}` and so on for its values.
    Template(String, Vec<Expression>),
    Name(Name),
    List(Vec<Expression>),
    Not(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    /// `or` if the truth that settles it is true, and `and` if it is false.
    Logic(bool, Box<[Expression; 2]>),
    Query(Invocation),
    Call(Word, Vec<Expression>),
}
