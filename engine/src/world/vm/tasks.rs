//! The scheduler. Each tick, every task that is not waiting runs until it waits again, oldest first.
//! It knows nothing of a task's language but [`Thread::resume`].

use std::sync::Arc;

use rheum_video::Fade;

use crate::game::program::Event;
use crate::game::{Name, RoutineId, Value};
use crate::world::sim::tween::Quantity;
use crate::world::vm::interpreter::Thread;
use crate::world::{Observer, ScriptMessage, Serial, World};

/// The most tasks at once, counting those that have ended within the tick, so that tasks cannot
/// start each other for ever.
pub(in crate::world) const MAX_TASKS: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) struct Task {
    pub(in crate::world) serial: Serial,
    pub(in crate::world) origin: Origin,
    /// The room that the task belongs to. It ends when that room is left.
    pub(in crate::world) room: Option<Name>,
    pub(in crate::world) wait: Option<Wait>,
    /// The number of cut-scenes and dialogues that the task is inside.
    pub(in crate::world) holds: u32,
    pub(in crate::world) offers: Vec<Choice>,
    pub(in crate::world) chosen: Option<i32>,
    pub(in crate::world) has_ended: bool,
    pub(in crate::world) thread: Thread,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) enum Origin {
    Script {
        name: Name,
        arguments: Vec<Value>,
    },
    /// A room's `enter`.
    Entry,
    /// The answer to a sentence: its thing, its other thing and its verb.
    Sentence(Vec<Value>),
    Event,
    Console,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Wait {
    Tick(u64),
    Walk(Name),
    Speech(Serial),
    AllSpeech,
    Camera,
    Choice,
    /// Until every thing, sound, film and script of this name is done.
    Named(Name),
    Task(Serial),
    /// Until a frame of one lap of a film, or if none is given, until its end.
    Film {
        lap: Serial,
        frame: Option<usize>,
    },
    Tween(Quantity),
    /// Until the player has walked for their sentence, and it has been answered.
    Sentence,
    /// Until the player has edited a caption, which may have so many characters.
    Typing {
        caption: Name,
        most: u16,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) struct Choice {
    pub(in crate::world) number: i32,
    pub(in crate::world) text: Arc<str>,
    /// The id under which the choice is remembered, if it can be made only once.
    pub(in crate::world) once: Option<Name>,
}

/// Why a thread has stopped running.
pub(in crate::world) enum StopReason {
    Waiting(Wait),
    /// An observer has halted the tick.
    Halted,
    Ended,
    Failed(ScriptMessage),
}

impl World {
    /// Adds a task. It first runs later in this tick, or in the next if this one's tasks have run.
    /// `None` if there are too many.
    pub(in crate::world) fn start_task(
        &mut self,
        routine: RoutineId,
        arguments: Vec<Value>,
        origin: Origin,
        room: Option<Name>,
    ) -> Option<Serial> {
        if self.activity.tasks.len() >= MAX_TASKS {
            return None;
        }
        let (serial, thread) =
            (self.activity.next_serial(), Thread::new(&self.game.program, routine, arguments));
        let offers = Vec::new();
        self.activity.tasks.push(Task {
            serial,
            origin,
            room,
            wait: None,
            holds: 0,
            offers,
            chosen: None,
            has_ended: false,
            thread,
        });
        Some(serial)
    }

    /// Starts a script as a task. One that is running with the same arguments starts again from its
    /// top.
    pub(in crate::world) fn start_script(
        &mut self,
        name: &Name,
        arguments: Vec<Value>,
    ) -> Option<Serial> {
        let script = self.game.program.scripts.get(name)?.clone();
        let origin = Origin::Script { name: name.clone(), arguments: arguments.clone() };
        self.end_tasks(|task| task.origin == origin);
        self.start_task(script.routine, arguments, origin, script.room)
    }

    /// Starts a task for each listener to an event, in the room on show or in every room.
    pub(in crate::world) fn announce(&mut self, event: Event, values: &[Value]) {
        let game = self.game.clone();
        for listener in game.program.listeners.iter().filter(|listener| listener.event == event) {
            let is_here = listener.room.is_none() || listener.room == self.story.room;
            if is_here && listener.region.is_none() {
                let origin = if event == Event::Enter { Origin::Entry } else { Origin::Event };
                let room = listener.room.clone().filter(|_| event != Event::Exit);
                self.start_task(listener.routine, values.to_vec(), origin, room);
            }
        }
    }

    pub(in crate::world) fn tasks(&self) -> impl DoubleEndedIterator<Item = &Task> {
        self.activity.tasks.iter().filter(|task| !task.has_ended)
    }

    /// Whether a task has yet to end.
    pub fn has_task(&self, serial: Serial) -> bool {
        self.tasks().any(|task| task.serial == serial)
    }

    pub(in crate::world) fn is_running(&self, script: &Name) -> bool {
        self.tasks().any(|task| task.runs(script))
    }

    pub(in crate::world) fn end_tasks(&mut self, is_meant: impl Fn(&Task) -> bool) {
        for task in &mut self.activity.tasks {
            task.has_ended |= is_meant(task);
        }
    }

    /// Ends the tasks that belong to a room. One that is in a cut-scene plays it to its end first.
    pub(in crate::world) fn end_room_tasks(&mut self) {
        self.end_tasks(|task| task.room.is_some() && task.holds == 0);
    }

    /// A film or a wipe hides the room, so it holds control as a cut-scene does.
    pub(in crate::world) fn is_control_held(&self) -> bool {
        self.is_in_cut_scene() || self.film().is_some() || self.activity.wipe.is_some()
    }

    fn is_in_cut_scene(&self) -> bool {
        self.tasks().any(|task| task.holds > 0)
    }

    /// The task whose choices are on offer.
    pub(in crate::world) fn choosing(&self) -> Option<&Task> {
        self.tasks().rfind(|task| task.wait == Some(Wait::Choice) && !task.offers.is_empty())
    }

    pub(in crate::world) fn take_control(&mut self, task: usize) {
        if self.has_control() {
            self.cancel_pending_action();
        }
        self.activity.tasks[task].holds += 1;
    }

    pub(in crate::world) fn give_control(&mut self, task: usize) {
        let task = &mut self.activity.tasks[task];
        task.holds = task.holds.saturating_sub(1);
        task.has_ended |= task.holds == 0 && task.room.is_some() && task.room != self.story.room;
    }

    pub(in crate::world) fn run_tasks(&mut self, observer: &mut dyn Observer) {
        let mut index = self.halted_at.take().unwrap_or(0);
        while let Some(task) = self.activity.tasks.get(index) {
            let is_paused = self.trial.as_ref().is_some_and(|it| it.paused.contains(&task.serial));
            let is_due = !task.has_ended
                && !is_paused
                && task.wait.as_ref().is_none_or(|wait| self.is_over(wait, task));
            if is_due && matches!(self.run_task(index, observer), StopReason::Halted) {
                self.halted_at = Some(index);
                return;
            }
            index += 1;
        }
        // A task that dies in a cut-scene gives the input back, and must not leave the player in the dark.
        let cut_short = self.activity.tasks.iter().any(|task| task.has_ended && task.holds > 0);
        self.activity.tasks.retain(|task| !task.has_ended);
        if cut_short && !self.is_in_cut_scene() && !self.story.is_over {
            self.start_fade(Fade::LIT, 0);
        }
    }

    pub(in crate::world) fn run_task(
        &mut self,
        index: usize,
        observer: &mut dyn Observer,
    ) -> StopReason {
        self.activity.tasks[index].wait = None;
        let mut thread = std::mem::take(&mut self.activity.tasks[index].thread);
        let stop = thread.resume(self, index, observer);
        let task = &mut self.activity.tasks[index];
        task.thread = thread;
        match &stop {
            StopReason::Waiting(wait) => task.wait = Some(wait.clone()),
            StopReason::Halted => {}
            StopReason::Ended => task.has_ended = true,
            StopReason::Failed(message) => {
                task.has_ended = true;
                self.output.messages.push(message.clone());
            }
        }
        stop
    }

    /// Whether `task` has waited long enough.
    pub(in crate::world) fn is_over(&self, wait: &Wait, task: &Task) -> bool {
        match wait {
            Wait::Tick(tick) => self.activity.tick >= *tick,
            Wait::Walk(actor) => !self.activity.walks.contains_key(actor),
            Wait::Speech(serial) => {
                self.activity.speeches.iter().all(|speech| speech.serial != *serial)
            }
            Wait::AllSpeech => self.activity.speeches.is_empty(),
            Wait::Camera => self.story.camera.heading_for.is_none(),
            Wait::Choice => task.offers.is_empty(),
            Wait::Task(serial) => *serial == task.serial || !self.has_task(*serial),
            Wait::Film { lap, frame } => self.has_film_reached(*lap, *frame),
            Wait::Tween(quantity) => !self.is_changing(quantity),
            Wait::Sentence => {
                let answer = self.activity.answering.filter(|&it| it > task.serial);
                self.activity.controls.pending_action.is_none()
                    && answer.is_none_or(|it| !self.has_task(it))
            }
            Wait::Typing { .. } => false,
            Wait::Named(name) if self.film() == Some(name) => false,
            Wait::Named(name) => {
                let is_running =
                    self.tasks().any(|other| other.serial != task.serial && other.runs(name));
                !is_running && !self.is_sounding(name) && !self.thing(name).is_busy()
            }
        }
    }
}

impl Task {
    pub(in crate::world) fn runs(&self, script: &Name) -> bool {
        matches!(&self.origin, Origin::Script { name, .. } if name == script)
    }
}
