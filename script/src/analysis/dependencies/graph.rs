//! The graph of what depends on what.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::PlaceTest;
use rheum_engine::game::{Name, RoutineId};
use rheum_engine::world::tools::{Aspect, Fact, SourceLine};

/// Something that holds or decides a value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Node {
    /// What the player can do, and whether the game is won.
    Puzzle,
    /// Which way any condition goes, and whether a sum or a list gives an error.
    Branch,
    /// The words that are said.
    Speech,
    Fact(Fact),
    /// An aspect of a thing that is not known until the game runs.
    OfSomething(Aspect),
    /// Whether a thing, or some unknown one, is set down in a room. That changes its owner only if
    /// it can have one.
    SetDown(Option<Name>),
    /// Which film is on show.
    Film,
    Local(RoutineId, Name),
    /// The value that a routine gives.
    Returned(RoutineId),
    /// Whether a routine is run.
    Runs(RoutineId),
    /// Whether a routine comes to its end.
    Ends(RoutineId),
    /// Whether a task that was started with a routine has ended yet.
    Alive(RoutineId),
    /// Whether a `wait-for` ever ends, by its index among the waits.
    Wait(usize),
    /// Whether a thing, or `message`, is kept busy for ever.
    Busy(Name),
    /// Where an actor has been led to, if they ever follow another.
    Led(Name),
    /// How long a routine takes.
    Duration(RoutineId),
    /// How long a routine, with those that it starts, keeps control from the player.
    Hold(RoutineId),
    /// What bears on how long any move takes.
    Pace,
    /// Whether a loop goes round again, by its number.
    Loop(usize),
    /// The random numbers that a line draws.
    Draw(SourceLine),
    /// Something that a search does not follow, by its index among the suspects.
    Suspect(usize),
    /// A question about a place, whose answer is the same over a whole area.
    Test(PlaceTest),
    /// What the player gives freely.
    Input(Input),
    /// A text that is written in the source.
    Text(Arc<str>),
    /// A number that is written in the source.
    Number(i32),
    /// A script or a sound that is named in the source.
    Named(Name),
    /// Values are put into a text.
    Template,
    /// A value is worked out, and so may be one that is written nowhere.
    Computed,
    /// Whether a line is said, by its index among the lines.
    Line(usize),
}

impl Node {
    pub(super) fn is_computed(&self) -> bool {
        matches!(self, Self::Computed | Self::Draw(_))
    }
}

/// An input with too many values to try them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Input {
    Key,
    Text,
    /// The pixel that was clicked.
    Point,
}

pub(super) fn of(thing: &Name, aspect: Aspect) -> Node {
    Node::Fact(Fact::Of(thing.clone(), aspect))
}

/// What each node depends on.
#[derive(Default)]
pub(super) struct Graph(BTreeMap<Node, BTreeSet<Node>>);

impl Graph {
    pub(super) fn depend(&mut self, node: Node, on: impl IntoIterator<Item = Node>) {
        self.0.entry(node).or_default().extend(on);
    }

    pub(super) fn just_behind<'a>(
        &'a self,
        node: &Node,
    ) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.0.get(node).into_iter().flatten()
    }

    /// The nodes that `roots` depend on, directly or not, and `roots` themselves.
    pub(super) fn behind(&self, roots: impl IntoIterator<Item = Node>) -> BTreeSet<Node> {
        closure(roots, |node| self.just_behind(node))
    }

    /// `roots`, and every node that depends on one of them.
    pub(super) fn ahead_of(&self, roots: impl IntoIterator<Item = Node>) -> BTreeSet<Node> {
        let mut dependents = BTreeMap::<_, Vec<_>>::new();
        for (node, on) in &self.0 {
            for it in on {
                dependents.entry(it).or_default().push(node);
            }
        }
        closure(roots, |node| dependents.get(node).cloned().unwrap_or_default())
    }
}

fn closure<'a, Next: IntoIterator<Item = &'a Node>>(
    roots: impl IntoIterator<Item = Node>,
    next: impl Fn(&Node) -> Next,
) -> BTreeSet<Node> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(roots));
    while let Some(node) = pending.pop() {
        if !found.contains(&node) {
            pending.extend(next(&node).into_iter().filter(|&it| !found.contains(it)).cloned());
            found.insert(node);
        }
    }
    found
}
