//! What a console can see of a world, and do to it between ticks.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use rheum_video::Fade;

use crate::game::{Game, Name, Program, RoutineId, Value};
use crate::world::sim::speech::Voice;
use crate::world::vm::interpreter::Thread;
use crate::world::vm::lua;
use crate::world::vm::tasks::{Origin, StopReason, Task, Wait};
use crate::world::{Observer, Output, Sentence, Serial, Unobserved, World};

/// A task, as a debugger lists it.
pub struct TaskView {
    /// The number by which the task is known.
    pub serial: Serial,
    /// What the task is doing, such as `sleeps for 20 more ticks`.
    pub state: String,
    /// Whether the task is in a cut-scene or a dialogue.
    pub holds_control: bool,
    /// The call stack, the innermost first.
    pub calls: Vec<CallView>,
}

/// One frame of a task's call stack.
pub struct CallView {
    /// The title of the routine or the Lua function.
    pub title: String,
    /// The source file that the call has got to.
    pub file: String,
    /// The line that the call has got to.
    pub line: u32,
    /// The locals in scope, by slot. One that the compiler has made has an empty name.
    pub locals: Vec<(Name, Value)>,
    /// Where the call's locals are kept.
    pub home: Home,
}

impl CallView {
    /// The locals that code in the call can name. Of two with one name, the later hides the earlier.
    pub fn named_locals(&self) -> impl Iterator<Item = &(Name, Value)> {
        let is_named = |&(slot, (name, _)): &(usize, &(Name, Value))| {
            !name.as_str().is_empty() && self.locals[slot + 1..].iter().all(|it| it.0 != *name)
        };
        self.locals.iter().enumerate().filter(is_named).map(|(_, local)| local)
    }
}

/// Where a call's locals are.
#[derive(Clone, Copy)]
pub enum Home {
    /// On the thread's stack, in the call with this index.
    Bytecode(usize),
    /// In a Lua coroutine. Such locals are shown in words, since Lua has values that the engine
    /// lacks.
    Lua(LuaCall),
}

/// Identifies one frame of a Lua coroutine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LuaCall {
    /// The task that runs the coroutine.
    pub task: Serial,
    /// The depth of the thread's call that has the coroutine.
    pub depth: usize,
    /// The index of the frame within the coroutine, from the innermost.
    pub frame: usize,
}

/// One call of one task, counted from the innermost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Focus {
    /// The task's serial.
    pub task: Serial,
    /// The index of the call in [`TaskView::calls`].
    pub call: usize,
}

/// What has come of a line from the console.
pub enum Answer {
    /// The line ran to its end, and gave this value.
    Value(Value),
    /// The line is waiting or halted, and goes on as this task.
    UnderWay(Serial),
}

impl World {
    /// Every task that has not ended, the oldest first.
    pub fn task_views(&self) -> Vec<TaskView> {
        let view = |task: &Task| TaskView {
            serial: task.serial,
            state: self.state_of(task),
            holds_control: task.holds > 0,
            calls: task.thread.call_views(self, task.serial),
        };
        self.tasks().map(view).collect()
    }

    /// A task's call stack, the innermost first. It is empty if the task has ended.
    pub fn call_views(&self, task: Serial) -> Vec<CallView> {
        let found = self.tasks().find(|it| it.serial == task);
        found.map(|it| it.thread.call_views(self, task)).unwrap_or_default()
    }

    /// One call of one task, if it still exists.
    pub fn call_view(&self, Focus { task, call }: Focus) -> Option<CallView> {
        self.call_views(task).into_iter().nth(call)
    }

    /// The value of a routine of `program`, which is this game's with more in it. Whatever the
    /// routine changes is forgotten.
    pub fn evaluate(&self, program: &Program, routine: RoutineId) -> Result<Value> {
        self.evaluate_with(program, routine, Vec::new())
    }

    /// Like [`Self::evaluate`], for a routine that takes values.
    pub fn evaluate_with(
        &self,
        program: &Program,
        routine: RoutineId,
        arguments: Vec<Value>,
    ) -> Result<Value> {
        let (mut world, mut thread) = (self.clone(), Thread::new(program, routine, arguments));
        world.lua = self.lua.scratch();
        world
            .start_task(routine, Vec::new(), Origin::Event, None)
            .context("there are too many tasks")?;
        match thread.run(&mut world, program, self.activity.tasks.len(), &mut Unobserved) {
            StopReason::Ended => Ok(thread.result()),
            StopReason::Waiting(_) | StopReason::Halted => {
                bail!("a script that waits has no value at once")
            }
            StopReason::Failed(message) => bail!(message.text),
        }
    }

    /// Evaluations share one copy of Lua's data, since a copy for each would be slow. This has the next
    /// begin with a fresh one.
    pub fn forget_evaluations() {
        lua::State::forget_scratch();
    }

    fn state_of(&self, task: &Task) -> String {
        let halted = self.halted_at.and_then(|index| self.activity.tasks.get(index));
        match &task.wait {
            None if halted.is_some_and(|it| it.serial == task.serial) => "is stopped".into(),
            None => "is ready to run".into(),
            Some(wait) if self.is_over(wait, task) => "waits for its turn to run".into(),
            Some(Wait::Tick(tick)) if *tick == self.activity.tick + 1 => {
                "waits for the next tick".into()
            }
            Some(Wait::Tick(tick)) => {
                format!("sleeps for {} more ticks", tick - self.activity.tick)
            }
            Some(Wait::Walk(actor)) => format!("waits for {actor} to stop walking"),
            Some(Wait::Speech(serial)) => {
                let speech = self.activity.speeches.iter().find(|speech| speech.serial == *serial);
                format!("waits for the line {:?}", speech.map_or("", |speech| &speech.text))
            }
            Some(Wait::AllSpeech) => "waits for all speech to end".into(),
            Some(Wait::Camera) => "waits for the camera".into(),
            Some(Wait::Choice) => "waits for the player's choice".into(),
            Some(Wait::Task(other)) => format!("waits for task {}", other.0),
            Some(Wait::Film { frame: Some(frame), .. }) => format!("waits for frame {frame}"),
            Some(Wait::Film { frame: None, .. }) => "waits for the film".into(),
            Some(Wait::Tween(_)) => "waits for a glide or a change of light".into(),
            Some(Wait::Sentence) => "waits for a sentence to be answered".into(),
            Some(Wait::Typing { caption, .. }) => format!("waits for the player to type {caption}"),
            Some(Wait::Named(name)) => format!("waits for {name}"),
        }
    }

    /// Who is saying a line, unless it is the narrator.
    pub fn speaker_of(&self, text: &str) -> Option<&Name> {
        let speech = self.activity.speeches.iter().rfind(|speech| *speech.text == *text)?;
        if let Voice::Thing(name) = &speech.voice { Some(name) } else { None }
    }

    /// Runs a routine at once. `game` is this one with the routine added, and stays for as long as
    /// the routine runs. It is given the locals of `focus`, and they take its changes.
    pub fn run_line(
        &mut self,
        game: Arc<Game>,
        routine: RoutineId,
        focus: Option<Focus>,
        observer: &mut dyn Observer,
    ) -> (Result<Answer>, Output) {
        let plain = std::mem::replace(&mut self.game, game);
        let answer = self.run_at_once(routine, focus, observer);
        if !matches!(answer, Ok(Answer::UnderWay(_))) {
            self.game = plain;
        }
        (answer, std::mem::take(&mut self.output))
    }

    fn run_at_once(
        &mut self,
        routine: RoutineId,
        focus: Option<Focus>,
        observer: &mut dyn Observer,
    ) -> Result<Answer> {
        let lender = focus.and_then(|focus| match self.call_view(focus)? {
            CallView { home: Home::Bytecode(call), locals, .. } => Some((focus.task, call, locals)),
            _ => None,
        });
        let values: Vec<_> =
            lender.iter().flat_map(|(.., locals)| locals).map(|(_, it)| it.clone()).collect();
        let (index, count) = (self.activity.tasks.len(), values.len());
        let serial = self
            .start_task(routine, values, Origin::Console, None)
            .context("there are too many tasks")?;
        // A tick that is halted already cannot be halted again.
        let observer = if self.is_halted() { &mut Unobserved } else { observer };
        let stop = self.run_task(index, observer);

        let mut thread = self.activity.tasks[index].thread.clone();
        if let Some((task, call, _)) = lender
            && let Some(task) = self.activity.tasks.iter_mut().find(|it| it.serial == task)
        {
            task.thread.set_locals(call, thread.first_locals(count));
        }
        if self.activity.tasks[index].has_ended {
            self.activity.tasks.remove(index);
        }
        match stop {
            StopReason::Waiting(_) | StopReason::Halted => Ok(Answer::UnderWay(serial)),
            StopReason::Ended => Ok(Answer::Value(thread.result())),
            StopReason::Failed(message) => {
                self.output.messages.pop();
                bail!(if message.file == crate::world::CONSOLE_FILE {
                    message.text
                } else {
                    message.to_string()
                })
            }
        }
    }

    /// The routines of the console's lines that are still running.
    pub fn running_lines(&self) -> impl Iterator<Item = RoutineId> {
        self.tasks()
            .filter(|task| task.origin == Origin::Console)
            .filter_map(|task| task.thread.routine())
    }

    /// Goes back to the game without the console's lines, if none of those is still running.
    pub(crate) fn drop_console_code(&mut self, plain: &Arc<Game>) {
        if !Arc::ptr_eq(&self.game, plain)
            && self.activity.tasks.iter().all(|it| it.origin != Origin::Console)
        {
            self.game = plain.clone();
        }
    }

    /// Breaks off any cut-scene or dialogue, and shows a room. The player goes to its first box.
    pub fn jump_to(&mut self, room: &Name) {
        self.end_tasks(|task| task.holds > 0);
        self.start_fade(Fade::LIT, 0);
        let floor = &self.game.scenery(Some(room)).floor;
        let middle = floor.middles(self.open_boxes(Some(room))).next();
        let has_floors = self.game.program.rooms.values().any(|room| !room.boxes.is_empty());
        let point = middle.or((!has_floors).then(|| self.game.program.screen().centre()));
        if let Some((player, point)) = self.story.player.clone().zip(point) {
            if self.thing(&player).room() != Some(room) {
                self.travel(&player, room, point, None);
            }
            self.story.camera.follows = Some(player);
        }
        // A room that is on show is entered afresh.
        if self.story.room.take_if(|shown| shown == room).is_some() {
            self.end_room_tasks();
        }
        self.show_room(room.clone());
    }

    /// Begins a sentence as if the player had clicked it together.
    pub fn order(&mut self, sentence: Sentence) -> Result<()> {
        ensure!(self.has_control(), "the player has no control just now");
        for thing in [&sentence.first].into_iter().chain(&sentence.second) {
            ensure!(self.can_be_used(thing), "{thing} is neither carried nor here to be clicked");
        }
        self.begin_sentence(sentence);
        Ok(())
    }
}
