//! The part of a game that a search has to follow.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::graph::{Input, Node};
use super::survey::Findings;
use super::suspects::{Condition, Doubt, Wanted};
use super::{PlaceTest, liveness};
use rheum_engine::game::program::Event;
use rheum_engine::game::{Game, Name, Program, RoutineId, Value};
use rheum_engine::world::tools::{Aspect, Fact, SourceLine, TaskState};

/// A cone of influence: some facts, and all that can change them.
pub struct Cone {
    /// The facts.
    pub facts: BTreeSet<Fact>,
    /// The routines that may change one.
    pub routines: BTreeSet<RoutineId>,
    /// The lines whose random numbers may. Line 0 stands for all of a routine.
    pub draws: Arc<BTreeSet<SourceLine>>,
    /// What may change one, and is not modelled.
    pub doubts: BTreeSet<Doubt>,
    /// What is asked about where the player stands or clicks.
    pub tests: BTreeSet<PlaceTest>,
    /// The characters that an `on key` handler may be looking for.
    pub keys: BTreeSet<char>,
    /// The texts that a typed one may be compared with.
    pub texts: BTreeSet<String>,
    /// The listeners for the mouse that may change a fact, unless a sentence can do all that they do.
    pub mouse_listeners: Vec<RoutineId>,
    /// The things, and perhaps `message`, that a script may wait for before it changes a fact.
    pub subjects: BTreeSet<Name>,
    locals: BTreeMap<RoutineId, BTreeSet<Name>>,
    /// The routines of which it matters when a task ends.
    awaited: BTreeSet<RoutineId>,
    /// The offsets from which a routine may yet change a fact.
    live: BTreeSet<(RoutineId, usize)>,
}

/// Whether some button stands for a verb that has no key, so that a library's coin must be clicked.
fn needs_coin(program: &Program) -> bool {
    let verbs = program
        .buttons()
        .filter_map(|it| program.verbs.get(it.value.as_ref().and_then(Value::as_name)?));
    verbs.into_iter().any(|verb| verb.key.is_none())
}

fn doubts_among(nodes: &BTreeSet<Node>, findings: &Findings, program: &Program) -> BTreeSet<Doubt> {
    let fed_by = |input| findings.flow.ahead_of([Node::Input(input)]);
    let fed = BTreeMap::from([Input::Text, Input::Point].map(|it| (it, fed_by(it))));
    let suspects = nodes.iter().filter_map(|node| match node {
        Node::Suspect(index) => Some(&findings.suspects[*index]),
        _ => None,
    });
    let holds = |condition: &Condition| match condition {
        Condition::Always => true,
        Condition::TakesInput(input, values) => values.iter().any(|it| fed[input].contains(it)),
        Condition::ComparesTypedWithComputed(values) => {
            values.iter().any(|it| fed[&Input::Text].contains(it))
                && findings.flow.behind(values.clone()).iter().any(Node::is_computed)
        }
        Condition::IsEffect(sound) => {
            [Some(sound.clone()), None].iter().any(|it| findings.effects.contains(it))
        }
        Condition::Moves(_) if program.lua.is_some() => true,
        Condition::Moves(actor) if program.actors.contains(actor) => findings.moved.contains(actor),
        Condition::Moves(object) => findings.is_set(object, Aspect::Position),
    };
    suspects.filter(|it| holds(&it.condition)).map(|it| it.doubt.clone()).collect()
}

impl Cone {
    pub(super) fn of(nodes: BTreeSet<Node>, findings: &Findings, game: &Game) -> Self {
        let program = &game.program;
        let mut wanted = Wanted { keys: findings.lua_keys.clone(), ..Wanted::default() };
        let typed = findings.flow.ahead_of([Input::Key, Input::Text].map(Node::Input));
        for sides in findings.comparisons.iter().filter(|it| it.iter().any(|it| typed.contains(it)))
        {
            wanted.add(&findings.flow.behind(sides.iter().cloned()));
        }
        let is_trusted = |file: &str| findings.libraries.contains(file) && !needs_coin(program);
        let mut doubts = doubts_among(&nodes, findings, program);
        doubts.retain(|it| !is_trusted(&it.file));
        let mouse_listeners = program.listeners.iter().filter(|it| {
            matches!(it.event, Event::Click | Event::Press | Event::Release | Event::Hover)
                && nodes.contains(&Node::Runs(it.routine))
                && program.routine(it.routine).is_some_and(|it| !is_trusted(&it.file))
        });
        let mouse_listeners = mouse_listeners.map(|it| it.routine).collect();
        let lines = findings.sets.iter().filter(|(node, _)| nodes.contains(node));
        let lines = lines.map(|it| it.1).collect();

        let (mut facts, mut routines, mut draws, mut tests, mut awaited): (
            BTreeSet<_>,
            BTreeSet<_>,
            BTreeSet<_>,
            BTreeSet<_>,
            BTreeSet<_>,
        ) = Default::default();
        let (mut locals, mut subjects) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeSet::new());
        for node in nodes {
            match node {
                Node::Fact(fact) => facts.insert(fact),
                Node::Runs(routine) => routines.insert(routine),
                Node::Draw(line) => draws.insert(line),
                Node::Test(test) => tests.insert(test),
                Node::Alive(routine) => awaited.insert(routine),
                Node::Busy(subject) => subjects.insert(subject),
                Node::Local(routine, name) => locals.entry(routine).or_default().insert(name),
                _ => false,
            };
        }
        let live = liveness::live_offsets(program, &facts, &routines, &lines);
        let Wanted { keys, texts } = wanted;
        let draws = draws.into();
        Self {
            facts,
            routines,
            draws,
            doubts,
            tests,
            keys,
            texts,
            mouse_listeners,
            subjects,
            locals,
            awaited,
            live,
        }
    }

    /// Whether a search of this cone would tell apart all that one of `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        self.facts.is_superset(&other.facts)
            && self.routines.is_superset(&other.routines)
            && self.doubts.is_superset(&other.doubts)
            && self.tests.is_superset(&other.tests)
            && self.locals == other.locals
    }

    /// Whether what a task can still run may change a fact, or its end may.
    pub fn is_live(&self, task: &TaskState) -> bool {
        let is_awaited = |routine| {
            self.awaited.contains(routine) || task.is_answer && self.routines.contains(routine)
        };
        task.calls.first().is_some_and(|(routine, _)| is_awaited(routine))
            || task.calls.iter().any(|call| self.live.contains(call))
    }

    /// Whether a local cannot change a fact. The compiler's own, which have no names, may.
    pub fn ignores_local(&self, routine: RoutineId, name: &Name) -> bool {
        !name.as_str().is_empty() && self.locals.get(&routine).is_none_or(|it| !it.contains(name))
    }
}
