//! What a search follows of a game, and how it classes the tasks that are under way.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::places::Places;
use rheum_engine::game::{Game, Name};
use rheum_engine::world::World;
use rheum_engine::world::tools::{Aspect, Awaited, Fact, FactHash, SourceLine, TaskState};
use rheum_script::{Cone, Dependencies, Doubt, Precision};

pub(super) struct Model<'a> {
    pub game: &'a Arc<Game>,
    pub dependencies: &'a Dependencies,
    pub cone: Cone,
    pub precision: Precision,
    pub places: Places,
    /// The facts that only talk reads. `None` in the search for a verdict.
    pub talk_facts: Option<BTreeSet<Fact>>,
    /// Whether a frame of an animation may change a fact.
    has_cues: bool,
}

/// What a task is to the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The player waits for the task, or it for the player.
    Foreground,
    /// It may change a fact because time passes.
    Timer,
    /// It may change a fact, but only once another has changed.
    Watcher,
    /// Nothing that it can still run changes a fact.
    Idler,
}

impl<'a> Model<'a> {
    pub(super) fn new(
        game: &'a Arc<Game>,
        dependencies: &'a Dependencies,
        cone: Cone,
        precision: &Precision,
    ) -> Self {
        let mut cues = game.program.costumes.values().flat_map(|it| &it.cues);
        Self {
            game,
            dependencies,
            places: Places::new(game, &cone.tests, precision.closed.clone()),
            has_cues: cues.any(|cue| cone.routines.contains(&cue.routine)),
            cone,
            precision: precision.clone(),
            talk_facts: None,
        }
    }

    /// The same model, as the one for talk that follows more than `puzzle` does.
    pub(super) fn beyond(self, puzzle: &Model) -> Self {
        Self { talk_facts: Some(&self.cone.facts - &puzzle.cone.facts), ..self }
    }

    pub(super) fn role_of(&self, task: &TaskState) -> Role {
        match task.waits_for {
            _ if task.is_in_foreground => Role::Foreground,
            _ if !self.cone.is_live(task) => Role::Idler,
            Awaited::Nothing | Awaited::Task => Role::Watcher,
            Awaited::Ticks(0 | 1) if self.dependencies.is_watch(task.line) => Role::Watcher,
            _ => Role::Timer,
        }
    }

    pub(super) fn tasks_in(&self, world: &World, role: Role) -> Vec<TaskState> {
        world.task_states().filter(|task| self.role_of(task) == role).collect()
    }

    pub(super) fn follows_position(&self, thing: &Name) -> bool {
        self.cone.facts.contains(&Fact::Of(thing.clone(), Aspect::Position))
    }

    pub(super) fn follows_elevation(&self, thing: &Name) -> bool {
        self.cone.facts.contains(&Fact::Of(thing.clone(), Aspect::Elevation))
    }

    /// Whether all that counts of an actor's position is how the tests of places come out there.
    pub(super) fn goes_by_area(&self, actor: &Name) -> bool {
        self.dependencies.players.contains(actor) && !self.precision.placed.contains(actor)
    }

    pub(super) fn follows_pixel(&self, thing: &Name) -> bool {
        self.follows_position(thing) && !self.goes_by_area(thing)
    }

    pub(super) fn position_hash(&self, thing: &Name, world: &World) -> FactHash {
        if self.goes_by_area(thing) {
            FactHash::of(world.place_of(thing).map(|(room, at)| self.places.area_at(room, at)))
        } else {
            world.read(&Fact::Of(thing.clone(), Aspect::Position))
        }
    }

    /// Whether the story could tell if a walk in the room on show were cut short.
    pub(super) fn depends_on_pace(&self, world: &World) -> bool {
        let is_followed =
            |it: &Name| self.game.program.actors.contains(it) && self.follows_position(it);
        self.has_cues || world.things_in_motion().any(is_followed)
    }

    pub(super) fn doubt(&self, line: Option<SourceLine>, what: impl Into<String>) -> Doubt {
        match line {
            Some(line) => Doubt::at(&self.game.program, line, what),
            None => Doubt { file: String::new(), line: 0, what: what.into() },
        }
    }
}
