//! The tree that the parser makes. Each span covers the whole of its construct.

use super::diagnostic::Diagnostic;
use super::lexer::{Token, TokenKind};
use super::span::Span;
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

/// The name that stands in for an expression which could not be parsed. No author can write it.
pub(super) const UNREADABLE: &str = "?";

/// The words that a statement can start with, other than names.
pub(super) fn statement_words() -> impl Iterator<Item = &'static str> {
    let commands =
        Command::all().filter(|it| !it.is_query() && !it.is_internal()).map(Command::name);
    commands.chain([
        "if",
        "case",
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
    ])
}

/// The first words of the commands that give values.
pub(super) fn query_words() -> impl Iterator<Item = &'static str> {
    Command::all().filter(|it| it.is_query() && !it.is_internal()).map(Command::name)
}

/// All that could be parsed of one file.
#[derive(Debug)]
pub(super) struct Tree {
    pub(super) entries: Vec<Entry>,
    pub(super) comments: Vec<Comment>,
    pub(super) errors: Vec<Diagnostic>,
    /// The words on lines that were skipped, any of which the author may have meant to declare.
    pub(super) skipped_words: Vec<Name>,
    /// The offset of the first brace that does not match. From there on, blocks are a guess.
    pub(super) first_repair: Option<usize>,
}

#[derive(Debug)]
pub(super) struct Comment {
    pub(super) span: Span,
    /// The token before the comment on its line, or else the next token after it.
    pub(super) subject: Span,
}

impl Token {
    pub(super) fn as_word(&self) -> Option<Word> {
        if let TokenKind::Word(word) = &self.kind {
            Some(Word { name: word.as_str().into(), span: self.span })
        } else {
            None
        }
    }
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
    /// The whole entry, with its block.
    pub(super) span: Span,
    pub(super) keyword: Word,
    /// The tokens after the keyword, and last the token that ends them, so this is never empty.
    pub(super) arguments: Vec<Token>,
    pub(super) body: Body,
}

impl Entry {
    /// The word after the keyword, which in a declaration is its name.
    pub(super) fn name(&self) -> Option<Word> {
        self.arguments[0].as_word().filter(|_| self.arguments.len() > 1)
    }

    /// The entries in this one's block, if it has a block and that is not code.
    pub(super) fn properties(&self) -> &[Self] {
        if let Body::Entries(entries) = &self.body { entries } else { &[] }
    }

    /// Whether this is a declaration that may stand in a room as well as outside all.
    pub(super) fn may_be_in_room(&self) -> bool {
        let keywords =
            ["actor", "object", "script", "dialogue", "on", "variable", "constant", "caption"];
        keywords.contains(&self.keyword.as_str())
    }
}

#[derive(Debug)]
pub(super) enum Body {
    None,
    Entries(Vec<Entry>),
    Code(Block),
    /// The value of a variable or a constant.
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
    /// An assignment, with the operator if it is `+=` or `-=`.
    Assign(Target, Option<Operator>, Expression),
    Local(Word, Option<Expression>),
    If(Vec<(Expression, Block)>, Block),
    Case(Expression, Vec<(Vec<Expression>, Block)>, Block),
    /// A `while`, or a `loop` if there is no condition.
    While(Option<Expression>, Block),
    /// A `for` between two numbers, or a `repeat` if there is no counter.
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
    Dialogue(Vec<ChoiceGroup>),
}

impl StatementKind {
    /// The blocks that are directly within the statement.
    pub(super) fn blocks(&self) -> Vec<&Block> {
        match self {
            Self::If(arms, otherwise) => arms.iter().map(|it| &it.1).chain([otherwise]).collect(),
            Self::Case(_, arms, otherwise) => {
                arms.iter().map(|it| &it.1).chain([otherwise]).collect()
            }
            Self::While(_, body)
            | Self::Count { body, .. }
            | Self::Each(_, _, body)
            | Self::CutScene(body) => vec![body],
            Self::Dialogue(groups) => choices_in(groups).map(|choice| &choice.body).collect(),
            Self::Command { .. }
            | Self::Call(..)
            | Self::Assign(..)
            | Self::Local(..)
            | Self::Leave
            | Self::Return(_)
            | Self::WaitUntil(_) => Vec::new(),
        }
    }
}

/// What is assigned: a variable or a local, or an item within it.
#[derive(Debug)]
pub(super) struct Target {
    pub(super) word: Word,
    /// The keys that lead to the item, the outermost first.
    pub(super) keys: Vec<Expression>,
}

/// One choice of a dialogue, or a `for` with the choices that it offers for each item.
#[derive(Debug)]
pub(super) struct ChoiceGroup {
    pub(super) span: Span,
    pub(super) each: Option<(Word, Expression)>,
    pub(super) choices: Vec<Choice>,
}

pub(super) fn choices_in(groups: &[ChoiceGroup]) -> impl Iterator<Item = &Choice> {
    groups.iter().flat_map(|group| &group.choices)
}

/// A command or a query, with an argument or a gap for each of its parameters.
#[derive(Debug)]
pub(super) struct Invocation {
    pub(super) command: &'static Command,
    pub(super) arguments: Vec<Option<Expression>>,
}

#[derive(Debug)]
pub(super) struct Choice {
    pub(super) span: Span,
    pub(super) text: Expression,
    pub(super) is_once: bool,
    pub(super) is_silent: bool,
    pub(super) condition: Option<Expression>,
    pub(super) body: Block,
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
    /// Keys and values in turn.
    Map(Vec<Expression>),
    Not(Box<Expression>),
    Binary(Operator, Box<[Expression; 2]>),
    /// An `or` or an `and`, with the truth of the left side that settles it: true for `or`.
    Logic(bool, Box<[Expression; 2]>),
    Query(Invocation),
    Call(Word, Vec<Expression>),
}
