//! Works out from the source what can bear on a puzzle, and what only on talk.
//!
//! Everything that holds or decides a value is a node. Each depends on the nodes that its value is
//! made from, and on those that the conditions round it read. What the engine's own rules read is
//! the root; whatever the root does not depend on can differ without changing the story. Where in
//! doubt, there is a dependency. What the root does depend on is its [`Cone`] of influence.

mod cone;
mod engine_rules;
mod graph;
mod liveness;
mod lua;
mod lua_reads;
mod state;
mod survey;
mod suspects;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use self::cone::Cone;
use self::graph::Node;
use self::survey::Findings;
pub use self::suspects::Doubt;
use crate::declare::Declared;
use crate::source::Sources;
use rheum_engine::game::{Game, Name, Point, RoutineId};
use rheum_engine::world::tools::{Aspect, Fact, Rounds, SourceLine};

/// A text that the source has someone say.
#[derive(Clone, Debug)]
pub struct Line {
    /// The routine in which the text is written.
    pub routine: RoutineId,
    /// The line of source whose code uses the text.
    pub number: u32,
    /// The text as it is written.
    pub text: Arc<str>,
    /// Whether values are put into the text.
    pub is_template: bool,
}

/// A question that a script asks about where the player stands or has clicked.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PlaceTest {
    /// Whether the place is left of this column.
    LeftOf(i32),
    /// Whether it is above this line.
    Above(i32),
    /// Whether it is less than this far from a pixel.
    NearPoint(Point, i32),
    /// Whether it is less than this far from a thing that never moves.
    NearThing(Name, i32),
    /// Which walk box it is in.
    Box,
}

/// What a search has found to matter, which the source alone does not show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Precision {
    /// The actors of whom it matters just where they stand.
    pub placed: BTreeSet<Name>,
    /// The walk boxes, by room and index, that may be closed where a placed player stands.
    pub closed: BTreeSet<(Name, usize)>,
    /// The routines that run while the player races a timer, so that it matters how long they take.
    pub raced: BTreeSet<RoutineId>,
    /// The tasks, by their routines, that keep a thing busy for which another waits.
    pub occupying: BTreeSet<RoutineId>,
}

/// What depends on what in a game's source.
pub struct Dependencies {
    findings: Findings,
    /// The dialogues whose offers can be made again.
    pub rounds: Arc<Rounds>,
    /// The actors whom the player may ever control.
    pub players: BTreeSet<Name>,
    /// The actors who may ever follow another.
    pub followers: BTreeSet<Name>,
    /// The things that may ever be carried.
    pub portables: BTreeSet<Name>,
}

impl Dependencies {
    pub(crate) fn of(declared: &Declared, sources: &Sources, game: &Game) -> Self {
        let program = &game.program;
        let (rounds, players) = (Rounds::of(program), engine_rules::possible_players(game));
        let decorations = engine_rules::decorations(game);
        let mut findings = survey::survey(declared, sources, &rounds, &players);
        lua::add_rules(&mut findings, program, &players);
        engine_rules::add(&mut findings, game, &players, &decorations);
        let may_follow =
            |actor: &&Name| program.lua.is_some() || findings.is_set(actor, Aspect::Leader);
        let followers = program.actors.iter().filter(may_follow).cloned().collect();
        let portables =
            program.things.keys().filter(|it| engine_rules::can_be_carried(it, &findings, program));
        let portables = portables.cloned().collect();
        Self { findings, rounds: rounds.into(), players, followers, portables }
    }

    fn roots(&self, Precision { placed, raced, occupying, .. }: &Precision) -> Vec<Node> {
        let mut roots = vec![Node::Puzzle];
        roots.extend(placed.iter().map(|actor| graph::of(actor, Aspect::Position)));
        roots.extend(
            occupying
                .iter()
                .flat_map(|&it| [Node::Alive, Node::Runs, Node::Ends].map(|node| node(it))),
        );
        if !raced.is_empty() {
            // A routine that changes no fact holds the player up only by taking control.
            let puzzle = self.findings.graph.behind(roots.clone());
            let doers = raced.iter().filter(|&&it| puzzle.contains(&Node::Runs(it)));
            roots.extend(doers.copied().map(Node::Duration));
            roots.extend(raced.iter().copied().map(Node::Hold).chain([Node::Pace]));
        }
        roots
    }

    /// Whether a routine has a thing do something.
    pub fn uses(&self, routine: RoutineId, thing: &Name) -> bool {
        self.findings.users.contains(&(thing.clone(), routine))
    }

    /// What can bear on winning.
    pub fn puzzle_cone(&self, game: &Game, precision: &Precision) -> Cone {
        Cone::of(self.findings.graph.behind(self.roots(precision)), &self.findings, game)
    }

    /// What can bear on winning, on the lines that are said, or on an error.
    pub fn talk_cone(&self, game: &Game, precision: &Precision) -> Cone {
        let graph = &self.findings.graph;
        let unforeseen = self.unforeseen(precision, &BTreeSet::new());
        // A line is decided by its conditions, which are branches. That it is said `once` is not.
        let read = [Node::Branch, Node::Speech].into_iter().flat_map(|it| graph.just_behind(&it));
        let read = read.filter(|it| !matches!(it, Node::Line(_)) && !unforeseen.contains(it));
        Cone::of(graph.behind(read.cloned().chain(self.roots(precision))), &self.findings, game)
    }

    /// The lines of which a search can tell whether they are ever said. Those that hang on chance, on
    /// just where someone stands, or on the `idlers` that run in the background, are left out.
    pub fn judged_lines(&self, precision: &Precision, idlers: &BTreeSet<RoutineId>) -> Vec<&Line> {
        let (spoken, unforeseen) =
            (self.findings.flow.behind([Node::Speech]), self.unforeseen(precision, idlers));
        let lines = (0..).map(Node::Line).zip(&self.findings.lines);
        lines
            .filter(|(it, _)| spoken.contains(it) && !unforeseen.contains(it))
            .map(|it| it.1)
            .collect()
    }

    /// The nodes outside the puzzle that depend on something which a search does not follow for talk.
    fn unforeseen(&self, precision: &Precision, idlers: &BTreeSet<RoutineId>) -> BTreeSet<Node> {
        let graph = &self.findings.graph;
        let puzzle = graph.behind(self.roots(precision));
        let is_restless = |node: &Node| match node {
            Node::Fact(
                Fact::Of(_, Aspect::Position | Aspect::Facing) | Fact::Turns | Fact::Saves,
            )
            | Node::Draw(_)
            | Node::Alive(_)
            | Node::Test(_)
            | Node::Input(_) => true,
            Node::Suspect(index) => self.findings.suspects[*index].is_certain(),
            _ => false,
        };
        let read = graph.behind([Node::Branch, Node::Speech]);
        let restless = read.into_iter().filter(|it| is_restless(it) && !puzzle.contains(it));
        let idle = idlers.iter().copied().map(Node::Runs).filter(|it| !puzzle.contains(it));
        graph.ahead_of(restless.chain(idle))
    }

    /// Whether a routine is from a library that the game includes.
    pub fn is_in_library(&self, game: &Game, routine: RoutineId) -> bool {
        game.program.routine(routine).is_some_and(|it| self.findings.libraries.contains(&it.file))
    }

    /// Whether any code may walk or put an actor somewhere, or make them cover another area.
    pub fn may_move(&self, game: &Game, actor: &Name) -> bool {
        game.program.lua.is_some() || self.findings.moved.contains(actor)
    }

    /// Whether a line is a `wait-until`, which runs as soon as what it reads has changed.
    pub fn is_watch(&self, line: SourceLine) -> bool {
        self.findings.watches.contains(&line)
    }

    /// A line that points the camera at an actor, who may stand anywhere.
    pub fn camera_doubt(&self) -> Option<&Doubt> {
        self.findings.camera_doubt.as_ref()
    }

    /// The first line that sets a fact.
    pub fn first_setting(&self, fact: &Fact) -> Option<SourceLine> {
        let sets = self.findings.sets.iter();
        sets.filter(|(node, _)| matches!(node, Node::Fact(it) if it == fact)).map(|it| it.1).next()
    }
}

#[cfg(test)]
mod tests;
