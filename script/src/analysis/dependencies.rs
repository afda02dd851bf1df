//! Works out from the source what can bear on a puzzle, and what only on talk.
//!
//! Everything that holds or decides a value is a node. Each depends on the nodes that its value is
//! made from, and on those that the conditions round it read. What the engine's own rules read is
//! the root; whatever the root does not depend on can differ without changing the story. Where in
//! doubt, there is a dependency.

mod lua;
mod state;
mod survey;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use strum::VariantArray;

use crate::declare::Declared;
use crate::source::Sources;
use rheum_engine::game::program::{Event, Thing};
use rheum_engine::game::{Name, Program, RoutineId};
use rheum_engine::world::tools::{Aspect, BackgroundTask, Fact};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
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
    /// Whether a loop goes round again, by its number.
    Loop(usize),
    /// The random numbers that a routine draws, and whatever else it reads that no fact follows.
    Chance(RoutineId),
    /// Whether a line is said, by its index among the lines.
    Line(usize),
}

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

/// Which facts and routines bear on a game's puzzles, and which only on what is said.
#[derive(Debug, Default)]
pub struct Dependencies {
    /// The facts that a puzzle may read.
    pub puzzle_facts: BTreeSet<Fact>,
    /// The other facts that some condition or line reads.
    pub talk_facts: BTreeSet<Fact>,
    /// The routines that may change a puzzle's facts.
    pub puzzle_routines: BTreeSet<RoutineId>,
    /// The routines whose random numbers may change a puzzle's facts.
    pub random_routines: BTreeSet<RoutineId>,
    /// Sets of facts that together decide whether a line is said, or a fact for talk is set.
    pub topics: BTreeSet<BTreeSet<Fact>>,
    /// The lines at which a `wait-until` waits for nothing but facts.
    watches: BTreeSet<(RoutineId, u32)>,
    /// Whether the story can tell how long a walk, a line or an animation takes.
    pub depends_on_pace: bool,
    /// Every line, except those that depend on chance or on someone's exact position.
    pub lines: Vec<Line>,
    /// The characters that an `on key` handler may be looking for.
    pub keys: BTreeSet<char>,
    /// The greatest number of choices that one dialogue has.
    pub max_choices: usize,
}

/// What each node depends on.
#[derive(Default)]
struct Graph(BTreeMap<Node, BTreeSet<Node>>);

impl Graph {
    fn depend(&mut self, node: Node, on: impl IntoIterator<Item = Node>) {
        self.0.entry(node).or_default().extend(on);
    }

    /// The nodes that `root` depends on, directly or not, and `root` itself.
    fn behind(&self, root: Node) -> BTreeSet<Node> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![root]);
        while let Some(node) = pending.pop() {
            if !found.contains(&node) {
                pending.extend(self.0.get(&node).into_iter().flatten().cloned());
                found.insert(node);
            }
        }
        found
    }

    /// The facts that `root` depends on with no other fact between.
    fn facts_just_behind(&self, root: &Node) -> BTreeSet<Fact> {
        let (mut facts, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![root]);
        while let Some(node) = pending.pop() {
            for next in self.0.get(node).into_iter().flatten() {
                match next {
                    Node::Fact(fact) => _ = facts.insert(fact.clone()),
                    // Words that are passed along with a line do not decide it.
                    Node::Line(_) => {}
                    _ => pending.extend(seen.insert(next).then_some(next)),
                }
            }
        }
        facts
    }

    /// The nodes in `found`, and every node that depends on one of them.
    fn ahead_of(&self, mut found: BTreeSet<Node>) -> BTreeSet<Node> {
        loop {
            let is_new = |(node, on): &(&Node, &BTreeSet<Node>)| {
                !found.contains(node) && !on.is_disjoint(&found)
            };
            let more: Vec<_> = self.0.iter().filter(is_new).map(|(node, _)| node.clone()).collect();
            if more.is_empty() {
                return found;
            }
            found.extend(more);
        }
    }
}

fn of(thing: &Name, aspect: Aspect) -> Node {
    Node::Fact(Fact::Of(thing.clone(), aspect))
}

/// The aspects of a thing that the engine itself reads when the player tries to use it.
fn aspects_that_count(thing: &Thing, can_be_touched: bool) -> Vec<Aspect> {
    let mut aspects = vec![Aspect::Owner, Aspect::Touchable];
    if can_be_touched {
        aspects.extend([Aspect::Room, Aspect::Region, Aspect::Leader]);
    }
    let has_own_picture = |looks: &rheum_engine::game::program::Looks| looks.picture.is_some();
    if can_be_touched && thing.area.is_none() && thing.looks_by_state.values().any(has_own_picture)
    {
        aspects.push(Aspect::State);
    }
    aspects
}

fn add_engine_rules(graph: &mut Graph, program: &Program) {
    for (name, thing) in &program.things {
        let can_be_touched = !thing.is_untouchable
            || [of(name, Aspect::Touchable), Node::OfSomething(Aspect::Touchable)]
                .iter()
                .any(|node| graph.0.contains_key(node))
            || program.player.as_ref() == Some(name);
        let aspects = aspects_that_count(thing, can_be_touched);
        graph.depend(Node::Puzzle, aspects.into_iter().map(|aspect| of(name, aspect)));
        let can_be_carried = thing.carried_by.is_some()
            || program.lua.is_some()
            || [of(name, Aspect::Owner), Node::OfSomething(Aspect::Owner)]
                .iter()
                .any(|node| graph.0.contains_key(node));
        if can_be_carried {
            graph.depend(of(name, Aspect::Owner), [Some(name.clone()), None].map(Node::SetDown));
        }
        // An object with no area stands at the foot of its picture, which its state chooses.
        if thing.area.is_none() && !thing.looks_by_state.is_empty() {
            graph.depend(of(name, Aspect::Position), [of(name, Aspect::State)]);
        }
        for &aspect in Aspect::VARIANTS {
            graph.depend(of(name, aspect), [Node::OfSomething(aspect)]);
        }
    }
    let watches_places = |event| matches!(event, Event::Collide | Event::StepIn | Event::StepOut);
    for listener in program.listeners.iter().filter(|it| watches_places(it.event)) {
        let actors = program.actors.iter();
        let places = actors.flat_map(|it| [of(it, Aspect::Position), of(it, Aspect::Room)]);
        graph.depend(Node::Runs(listener.routine), places);
    }
}

/// The facts that the engine reads whatever the scripts do.
fn engine_facts(program: &Program) -> impl Iterator<Item = Fact> {
    let boxes = program.rooms.keys().cloned().map(Fact::Boxes);
    [Fact::Room, Fact::Player, Fact::Interface, Fact::IsOver].into_iter().chain(boxes)
}

fn facts_among(nodes: &BTreeSet<Node>) -> BTreeSet<Fact> {
    let fact = |node: &Node| if let Node::Fact(it) = node { Some(it.clone()) } else { None };
    nodes.iter().filter_map(fact).collect()
}

fn is_position(fact: &Fact) -> bool {
    matches!(fact, Fact::Of(_, Aspect::Position))
}

impl Dependencies {
    /// Whether a task may change a puzzle's facts because time passes, and not only because other
    /// facts have changed.
    pub fn is_timer(&self, task: &BackgroundTask) -> bool {
        let is_watching = task.ticks_left <= 1 && self.watches.contains(&task.line);
        self.puzzle_routines.contains(&task.routine) && !is_watching
    }

    pub(crate) fn of(declared: &Declared, sources: &Sources) -> Self {
        let program = &declared.program;
        let survey::Findings { mut graph, flow, lines, watches, mut keys, mut max_choices } =
            survey::survey(declared, sources);
        if program.lua.is_some() {
            keys.extend(lua::add_rules(&mut graph, program));
            max_choices = max_choices.max(lua::MAX_CHOICES);
        }
        add_engine_rules(&mut graph, program);
        let [puzzle, branch, speech] =
            [Node::Puzzle, Node::Branch, Node::Speech].map(|root| graph.behind(root));

        let routines = || (0..program.routines.len()).map(|index| RoutineId(index as u16));
        let those = |node: fn(RoutineId) -> Node| {
            routines().filter(|&it| puzzle.contains(&node(it))).collect::<BTreeSet<_>>()
        };
        let puzzle_routines = those(Node::Runs);
        let with_locals = puzzle.iter().filter_map(|node| match node {
            Node::Local(routine, _) => Some(*routine),
            _ => None,
        });
        let mut puzzle_facts = facts_among(&puzzle);
        puzzle_facts.extend(engine_facts(program));
        puzzle_facts.insert(Fact::Dialogue(with_locals.collect()));
        puzzle_facts.insert(Fact::Tasks(puzzle_routines.clone()));

        // Where someone stands changes at every step, and a list's turn at every use, so these are
        // followed only for a puzzle's sake.
        let is_restless = |fact: &Fact| is_position(fact) || *fact == Fact::Turns;
        let (unfollowed, talk_facts): (BTreeSet<_>, _) =
            (&facts_among(&(&branch | &speech)) - &puzzle_facts).into_iter().partition(is_restless);
        let unforeseen = routines().map(Node::Chance).chain(unfollowed.into_iter().map(Node::Fact));
        let judged = &flow.behind(Node::Speech) - &graph.ahead_of(unforeseen.collect());
        let (nodes, lines): (Vec<_>, Vec<_>) =
            (0..).map(Node::Line).zip(lines).filter(|(node, _)| judged.contains(node)).unzip();

        let for_lines = nodes.iter().map(|line| graph.facts_just_behind(line));
        let for_facts = talk_facts.iter().map(|fact| {
            &graph.facts_just_behind(&Node::Fact(fact.clone())) | &BTreeSet::from([fact.clone()])
        });
        let topics = for_lines.chain(for_facts).filter(|it| !it.is_disjoint(&talk_facts)).collect();

        let mut cues = program.costumes.values().flat_map(|it| &it.cues).map(|cue| cue.routine);
        let counts =
            |cue| puzzle_routines.contains(&cue) || lines.iter().any(|it| it.routine == cue);
        Self {
            depends_on_pace: puzzle_facts.iter().any(is_position) || cues.any(counts),
            random_routines: those(Node::Chance),
            puzzle_facts,
            talk_facts,
            puzzle_routines,
            topics,
            watches,
            lines,
            keys,
            max_choices,
        }
    }
}

#[cfg(test)]
mod tests;
