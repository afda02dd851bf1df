//! The syntax tree as tools see it: one type of node, in the offsets of the saved file.

use rheum_engine::game::Name;

use crate::source::{Location, Sources, Span};
use crate::syntax::{
    Block, Body, Entry, Expression, ExpressionKind, Invocation, Statement, StatementKind, Tree,
    choices_in,
};

/// The construct that a [`Node`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// A room, a thing, a script or the like, with its keyword.
    Declaration(Name),
    /// A line such as `area` or `verb` in a declaration's block, with its keyword.
    Property(Name),
    /// A statement, with any blocks that it has.
    Statement,
    /// One `choice` of a dialogue.
    Choice,
    /// An expression, which may stand between a text's braces.
    Expression,
}

/// One construct in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    /// The kind of construct.
    pub kind: NodeKind,
    /// All of the construct, from its first word to the end of its last block.
    pub location: Location,
    /// The constructs inside this one, in the order of the source.
    pub children: Vec<Node>,
}

pub(super) fn of(tree: &Tree, sources: &Sources) -> Vec<Node> {
    tree.entries.iter().map(|entry| Builder(sources).entry(entry, true)).collect()
}

struct Builder<'a>(&'a Sources);

impl Builder<'_> {
    fn node(&self, kind: NodeKind, span: Span, mut children: Vec<Node>) -> Node {
        children.sort_by_key(|child| child.location.bytes.start);
        Node { kind, location: self.0.location(span), children }
    }

    fn entry(&self, entry: &Entry, is_declaration: bool) -> Node {
        let keyword = entry.keyword.name.clone();
        let children = match &entry.body {
            Body::None => Vec::new(),
            Body::Entries(entries) => {
                let is_room = keyword.as_str() == "room";
                entries.iter().map(|it| self.entry(it, is_room && it.may_be_in_room())).collect()
            }
            // The parser wraps a declared dialogue's choices in a statement that is not written.
            Body::Code(block) if keyword.as_str() == "dialogue" => {
                self.block(block).into_iter().flat_map(|it| it.children).collect()
            }
            Body::Code(block) => self.block(block),
            Body::Value(value) => self.expressions([value]),
        };
        let kind = if is_declaration { NodeKind::Declaration } else { NodeKind::Property };
        self.node(kind(keyword), entry.span, children)
    }

    fn block(&self, block: &Block) -> Vec<Node> {
        block.iter().map(|statement| self.statement(statement)).collect()
    }

    fn with_block<'e>(
        &self,
        head: impl IntoIterator<Item = &'e Expression>,
        body: &Block,
    ) -> Vec<Node> {
        self.expressions(head).into_iter().chain(self.block(body)).collect()
    }

    fn statement(&self, statement: &Statement) -> Node {
        let children = match &statement.kind {
            StatementKind::Command { invocation, .. } => self.arguments(invocation),
            StatementKind::Call(_, values) => self.expressions(values),
            StatementKind::Assign(target, _, value) => {
                self.expressions(target.keys.iter().chain([value]))
            }
            StatementKind::WaitUntil(value) => self.expressions([value]),
            StatementKind::Local(_, value) | StatementKind::Return(value) => {
                self.expressions(value)
            }
            StatementKind::If(arms, otherwise) => {
                let arms =
                    arms.iter().flat_map(|(condition, body)| self.with_block([condition], body));
                arms.chain(self.block(otherwise)).collect()
            }
            StatementKind::Case(subject, arms, otherwise) => {
                let arms = arms.iter().flat_map(|(values, body)| self.with_block(values, body));
                arms.chain(self.with_block([subject], otherwise)).collect()
            }
            StatementKind::While(condition, body) => self.with_block(condition, body),
            // The 1 that `repeat` counts from is not written.
            StatementKind::Count { counter: None, to: head, body, .. }
            | StatementKind::Each(_, head, body) => self.with_block([head], body),
            StatementKind::Count { from, to, body, .. } => self.with_block([from, to], body),
            StatementKind::Leave => Vec::new(),
            StatementKind::CutScene(body) => self.block(body),
            StatementKind::Dialogue(groups) => {
                let lists = self.expressions(groups.iter().flat_map(|it| &it.each).map(|it| &it.1));
                let nodes = choices_in(groups).map(|choice| {
                    let head = choice.condition.iter().chain([&choice.text]);
                    self.node(NodeKind::Choice, choice.span, self.with_block(head, &choice.body))
                });
                nodes.chain(lists).collect()
            }
        };
        self.node(NodeKind::Statement, statement.span, children)
    }

    fn arguments(&self, invocation: &Invocation) -> Vec<Node> {
        self.expressions(invocation.arguments.iter().flatten())
    }

    /// The expressions that the parser supplies itself have empty spans, and are left out.
    fn expressions<'e>(&self, all: impl IntoIterator<Item = &'e Expression>) -> Vec<Node> {
        let written = all.into_iter().filter(|it| !it.span.range().is_empty());
        written.map(|expression| self.expression(expression)).collect()
    }

    fn expression(&self, expression: &Expression) -> Node {
        let children = match &expression.kind {
            ExpressionKind::Literal(_) | ExpressionKind::Name(_) => Vec::new(),
            ExpressionKind::Template(_, values)
            | ExpressionKind::List(values)
            | ExpressionKind::Map(values)
            | ExpressionKind::Call(_, values) => self.expressions(values),
            ExpressionKind::Not(inner) => self.expressions([&**inner]),
            ExpressionKind::Binary(_, pair) | ExpressionKind::Logic(_, pair) => {
                self.expressions(&**pair)
            }
            ExpressionKind::Query(invocation) => self.arguments(invocation),
        };
        self.node(NodeKind::Expression, expression.span, children)
    }
}
