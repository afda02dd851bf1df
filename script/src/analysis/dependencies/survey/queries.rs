//! What queries read, and which questions about places have one answer over a whole area.

use super::Survey;
use super::commands::{argument, led};
use crate::analysis::dependencies::PlaceTest;
use crate::analysis::dependencies::graph::Node;
use crate::analysis::dependencies::state::{Followed, asks_of_box, aspect_read};
use crate::analysis::dependencies::suspects::Condition;
use crate::syntax::{Expression, ExpressionKind, Invocation};
use rheum_engine::game::{Operator, Point, Value};
use rheum_engine::world::commands::{
    Answer, Attribute, COUNT_OF, DISTANCE_FROM, Kind, STANDS_IN, StatePart, Target, X_OF, Y_OF,
};
use rheum_engine::world::tools::Aspect;

/// The values at which `x OPERATOR limit` changes, as the least `x` of each new answer.
pub(in crate::analysis::dependencies) fn steps_of(operator: Operator, limit: i32) -> Vec<i32> {
    match operator {
        Operator::Less | Operator::AtLeast => vec![limit],
        Operator::More | Operator::AtMost => vec![limit.saturating_add(1)],
        Operator::Is => vec![limit, limit.saturating_add(1)],
        _ => Vec::new(),
    }
}

impl Survey<'_> {
    fn constant(&self, expression: &Expression) -> Option<Value> {
        match &expression.kind {
            ExpressionKind::Literal(value) => Some(value.clone()),
            ExpressionKind::Name(name) if !self.locals.contains(name) => {
                self.program.constants.get(name).cloned()
            }
            ExpressionKind::Binary(operator, pair) => {
                operator.apply(&self.constant(&pair[0])?, &self.constant(&pair[1])?).ok()
            }
            _ => None,
        }
    }

    /// What a comparison reads, if it is of a coordinate or a distance with a fixed number.
    pub(super) fn place_test(
        &mut self,
        operator: Operator,
        pair: &[Expression; 2],
    ) -> Option<Vec<Node>> {
        let (query, steps) =
            match (&pair[0].kind, &pair[1].kind, pair.each_ref().map(|it| self.constant(it))) {
                (ExpressionKind::Query(query), _, [_, Some(Value::Number(limit))]) => {
                    (query, steps_of(operator, limit))
                }
                (_, ExpressionKind::Query(query), [Some(Value::Number(limit)), _]) => {
                    let turned = match operator {
                        Operator::Less | Operator::AtLeast => Operator::More,
                        Operator::More | Operator::AtMost => Operator::Less,
                        other => other,
                    };
                    (query, steps_of(turned, limit))
                }
                _ => return None,
            };
        let mut reads = Vec::new();
        let test: Box<dyn Fn(i32) -> PlaceTest> = match query.command {
            _ if steps.is_empty() => return None,
            it if *it == X_OF => Box::new(PlaceTest::LeftOf),
            it if *it == Y_OF => Box::new(PlaceTest::Above),
            it if *it == DISTANCE_FROM && operator != Operator::Is => {
                let ends = || query.arguments.iter().flatten();
                let point = |it| {
                    if let Value::Point(point) = self.constant(it)? { Some(point) } else { None }
                };
                let is_fixed =
                    |it: &_| self.program.things.contains_key(it) && !self.players.contains(it);
                let fixed: Option<Point> = ends().find_map(point);
                match (fixed, ends().filter_map(|it| self.named(it)).find(is_fixed)) {
                    (Some(point), _) => Box::new(move |step| PlaceTest::NearPoint(point, step)),
                    (_, Some(object)) => {
                        let what = "this measures from a thing that moves";
                        reads.push(self.suspect(Condition::Moves(object.clone()), what));
                        Box::new(move |step| PlaceTest::NearThing(object.clone(), step))
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        reads.extend(steps.into_iter().map(test).map(Node::Test));
        reads.extend(query.arguments.iter().flatten().flat_map(|it| self.reads(it)));
        let state = self.state_read(query);
        Some([reads, led(&state), state].concat())
    }

    /// The nodes that a value is made from, where the order of its items does not matter.
    pub(super) fn unordered(&mut self, expression: &Expression) -> Vec<Node> {
        match &expression.kind {
            ExpressionKind::Query(it) if it.command.answer() == Some(Answer::Inventory) => {
                let given: Vec<_> =
                    it.arguments.iter().flatten().flat_map(|it| self.reads(it)).collect();
                [given, self.state_read(it)].concat()
            }
            _ => self.reads(expression),
        }
    }

    /// The nodes that a query's answer is made from.
    pub(super) fn query(&mut self, invocation: &Invocation) -> Vec<Node> {
        let command = invocation.command;
        let mut given = Vec::new();
        for argument in invocation.arguments.iter().flatten() {
            given.extend(if *command == COUNT_OF {
                self.unordered(argument)
            } else {
                self.reads(argument)
            });
        }
        // A list may lack the item, which stops the task.
        if matches!(command.answer(), Some(Answer::ItemOf(_))) && command.writes.is_empty() {
            self.may_fail(given.clone());
        } else if command.answer() == Some(Answer::MadeOfArguments) {
            self.findings.graph.depend(Node::Branch, given.clone());
        }
        self.findings.comparisons.push(given.clone());
        let mut reads = self.state_read(invocation);
        let goes_by_area = asks_of_box(command) || *command == STANDS_IN;
        reads.extend(if goes_by_area { led(&reads) } else { self.free_place(&reads) });
        reads.extend(asks_of_box(command).then_some(Node::Test(PlaceTest::Box)));
        reads.extend(
            (command.answer() == Some(Answer::Always(Kind::Number))).then_some(Node::Computed),
        );
        let asks_of_save = command.reads.contains(&StatePart::Saves) && !given.is_empty();
        let is_timed = command.attributes_read().any(|it| it.1 == Attribute::Walk)
            || command.reads.contains(&StatePart::Camera);
        if command.answer() == Some(Answer::Inventory) {
            reads
                .push(self.suspect(Condition::Always, "this depends on the order of an inventory"));
        } else if asks_of_save || is_timed {
            reads.push(self.unfollowed(invocation, Condition::Always));
        }
        for &part in command.writes {
            if let Followed::As(node) = Followed::of(part) {
                self.set(node, given.clone());
            }
        }
        [self.worked_on(&given), given, reads].concat()
    }

    fn unfollowed(&mut self, invocation: &Invocation, condition: Condition) -> Node {
        let name = invocation.command.name();
        self.suspect(condition, &format!("what `{name}` gives is not followed"))
    }

    /// The nodes for the parts of the world that a query declares.
    fn state_read(&mut self, invocation: &Invocation) -> Vec<Node> {
        let (command, mut reads, mut is_followed) = (invocation.command, Vec::new(), true);
        for (target, attribute) in command.attributes_read() {
            let is_click = matches!(target, Target::Argument(index)
                if argument(invocation, index).is_some_and(|it| self.is_point_clicked(it)));
            match aspect_read(attribute) {
                Some(Aspect::Position) if is_click => {}
                Some(aspect) => reads.extend(self.of_target(invocation, target, aspect)),
                None => is_followed = false,
            }
        }
        for &part in command.reads.iter().chain(command.writes) {
            match Followed::of(part) {
                Followed::ByAspect | Followed::ByEngine => {}
                Followed::As(node) => reads.push(node),
                Followed::ByName => reads.extend(self.facts_named(invocation, part)),
                Followed::Script(index) => {
                    for routine in self.scripts(argument(invocation, index)) {
                        reads.push(self.findings.alive(routine));
                    }
                }
                Followed::No if part == StatePart::Random => {
                    reads.push(Node::Draw((self.code.routine, self.line_number)));
                }
                Followed::No => is_followed = false,
            }
        }
        if !is_followed {
            let sound =
                command.index_of(Kind::Sound).and_then(|it| self.named(argument(invocation, it)?));
            reads.push(
                self.unfollowed(invocation, sound.map_or(Condition::Always, Condition::IsEffect)),
            );
        }
        reads
    }

    /// Whether an expression is the name that a listener gives to the point of a click.
    fn is_point_clicked(&self, expression: &Expression) -> bool {
        use rheum_engine::game::program::Event::{Click, Press, Release};
        let mut listeners = self.program.listeners.iter();
        let first = self.code.parameters.first();
        matches!(&expression.kind, ExpressionKind::Name(name) if first.is_some_and(|it| it.name == *name))
            && listeners.any(|it| {
                it.routine == self.code.routine && matches!(it.event, Click | Press | Release)
            })
    }
}
