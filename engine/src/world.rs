//! A game in play.
//!
//! The world is a pure value. It advances in ticks from its inputs alone, with no clock, file,
//! floating point or unordered iteration, and never learns which card or chip is fitted.

mod reload;
mod render;
mod save;
mod sim;
pub mod tools;
mod ui;
mod vm;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

pub use reload::{Change, moved_lines};
pub use render::canvas::{Canvas, Ink};
pub(crate) use save::SaveHeader;
pub use save::requests::HostRequest;
pub(crate) use save::requests::{SLOTS, SaveSummary};
pub use save::{Loaded, Save};
pub(crate) use sim::music::NOTICE;
pub use sim::playing::ActiveSound;
pub use sim::speech::{Said, TextSpeed};
pub use sim::story::{Camera, Changes, Story};
pub use ui::action::PlayerAction;
pub use ui::locale::{Locale, Rendition};
pub use ui::mouse::MouseButton;
pub use ui::pointer::Input;
pub(crate) use ui::pointer::step_among;
pub use ui::sentence::{Sentence, SentenceOutcome};
pub use vm::observer::Unobserved;
pub use vm::observer::{Observer, Spot};

pub use vm::{bytecode, commands, lua};

use self::tools::Trial;
use crate::game::program::Event;
use crate::game::{ArtKind, Game, Name, TICKS_PER_SECOND};

/// A cut-scene that is skipped is run through for at most ten minutes of its own time.
pub const MAX_SKIPPED_TICKS: i32 = 600 * TICKS_PER_SECOND;

/// The file that a line from a console is said to be in.
pub const CONSOLE_FILE: &str = "<console>";

/// The whole state of a game in play. A clone is a snapshot, which goes on independently.
#[derive(Clone)]
pub struct World {
    game: Arc<Game>,
    story: Story,
    activity: Activity,
    lua: vm::lua::State,
    /// The last moment at which the player had control. `None` before that, and in a game with no
    /// Lua.
    recovery_point: Option<save::RecoveryPoint>,
    /// The save that `retry` goes back to.
    checkpoint: Option<Arc<[u8]>>,
    pending_saves: Vec<save::requests::SavePlace>,
    output: Output,
    trial: Option<Box<Trial>>,
    /// The language to draw in. It is set only while drawing, so that no tick can depend on it.
    locale: Locale,
    /// The version of the art to draw, which is likewise set only while drawing.
    art_kind: Option<ArtKind>,
    /// Likewise, whether it is being drawn for a card with few colours.
    has_few_inks: bool,
    /// The index of the task with which a halted tick is to go on.
    halted_at: Option<usize>,
    /// The skipping of a cut-scene that a halted tick is in the middle of.
    skipping: Option<Skipping>,
}

#[derive(Clone, Copy, Default)]
struct Skipping {
    /// The last serial of the tick in which the player skipped. Later sounds are not heard.
    last_heard: Option<Serial>,
    ticks: i32,
    has_failed: bool,
}

/// Everything that is under way: tasks, walks, speech and sounds. Unlike the story, it has tasks at
/// offsets in the code of one build.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Activity {
    tick: u64,
    last_serial: Serial,
    tasks: Vec<vm::tasks::Task>,
    /// The task that answers the player's latest sentence, or opens the game.
    answering: Option<Serial>,
    /// How long the answering task has slept while the player had control.
    answering_idle_ticks: i32,
    walks: BTreeMap<Name, sim::walking::Walk>,
    motions: BTreeMap<Name, sim::animation::Motion>,
    touching: BTreeSet<(Name, Name)>,
    speeches: Vec<sim::speech::Speech>,
    text_speed: TextSpeed,
    /// The effects.
    sounds: Vec<ActiveSound>,
    /// In the order of their starts: any that are fading out, the present, and any that are planned.
    music: Vec<ActiveSound>,
    mix: sim::mix::Mix,
    playback: Option<sim::film::FilmPlayback>,
    fading: sim::rooms::Fading,
    shakes_until_tick: u64,
    controls: ui::pointer::Controls,
    tweens: Vec<sim::tween::Tween>,
    wipe: Option<sim::wipe::Wipe>,
    /// What the host's slots hold, by their numbers, in a game whose scripts ask.
    saves: BTreeMap<u8, SaveSummary>,
}

/// Tells one task, line of speech or playing of a sound from every other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Serial(pub u64);

impl Activity {
    fn next_serial(&mut self) -> Serial {
        self.last_serial.0 += 1;
        self.last_serial
    }

    /// The tick that is `ticks` from now.
    fn after(&self, ticks: i32) -> u64 {
        self.tick.saturating_add(ticks.max(0) as u64)
    }
}

/// What a tick has for the world outside.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// What scripts logged, and the faults that stopped tasks.
    pub messages: Vec<ScriptMessage>,
    /// Whether the player asked for the menu, which is the host's to open.
    pub wants_menu: bool,
    /// What the player's input did, in the story's terms.
    pub action: Option<PlayerAction>,
    /// What became of the player's latest sentence.
    pub outcome: Option<SentenceOutcome>,
    /// The lines that were begun, and the choices made.
    pub said: Vec<Said>,
    /// What scripts have asked the host to do, in order.
    pub requests: Vec<HostRequest>,
}

/// A message for the author: a task was stopped, or used `log`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptMessage {
    /// The source file of the statement.
    pub file: String,
    /// The statement's line, counted from 1. It is 0 in old code from a save, which keeps no lines.
    pub line: u32,
    /// Whether this is an error that stopped the task, and not the output of `log`.
    pub is_fault: bool,
    /// The words of the message.
    pub text: String,
}

impl ScriptMessage {
    /// Where the statement is, as a user is told: `hall.rheum:12`.
    pub fn place(&self) -> String {
        match self.line {
            0 => format!("{} (old code)", self.file),
            line => format!("{}:{line}", self.file),
        }
    }
}

impl fmt::Display for ScriptMessage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = if self.is_fault { "; the task was stopped" } else { "" };
        write!(f, "{}: {}{end}", self.place(), self.text)
    }
}

impl World {
    /// A new game, before its first tick.
    pub fn new(game: Arc<Game>) -> Self {
        let mut world = Self::with_story(Story::new(&game.program), game);
        world.announce(Event::Start, &[]);
        world.activity.answering = world.activity.tasks.last().map(|task| task.serial);
        if let Some(room) = world.game.program.starting_room().cloned() {
            world.show_room(room);
        }
        world
    }

    fn with_story(story: Story, game: Arc<Game>) -> Self {
        let mut activity = Activity::default();
        activity.controls.pointer = game.program.screen().centre();
        Self {
            lua: vm::lua::State::of(&game.program),
            game,
            story,
            activity,
            checkpoint: None,
            pending_saves: Vec::new(),
            art_kind: None,
            has_few_inks: false,
            recovery_point: None,
            output: Output::default(),
            trial: None,
            locale: Locale::default(),
            halted_at: None,
            skipping: None,
        }
    }

    /// The game that is being played.
    pub fn game(&self) -> &Arc<Game> {
        &self.game
    }

    /// The variables, the room on show, and what has become of each thing.
    pub fn story(&self) -> &Story {
        &self.story
    }

    /// The number of ticks since the game began, counting those that were skipped.
    pub fn ticks_played(&self) -> u64 {
        self.activity.tick
    }

    /// Advances by 1/60 s; or if the player skips a cut-scene, to its end.
    pub fn tick(&mut self, inputs: &[Input]) -> Output {
        self.tick_observed(inputs, &mut Unobserved)
    }

    /// Like [`Self::tick`], but the observer may halt the tick part of the way through.
    pub fn tick_observed(&mut self, inputs: &[Input], observer: &mut dyn Observer) -> Output {
        if inputs.contains(&Input::Skip) && self.is_watching() {
            self.skipping.get_or_insert_default();
        }
        for &input in inputs {
            self.take_input(input);
        }
        self.step(observer);
        if let Some(skipping) = self.skipping.take() {
            self.fast_forward(skipping, observer);
        }
        std::mem::take(&mut self.output)
    }

    /// Whether an observer has halted a tick, which the next call to [`Self::tick`] finishes.
    pub fn is_halted(&self) -> bool {
        self.halted_at.is_some()
    }

    fn step(&mut self, observer: &mut dyn Observer) {
        if !self.is_halted() {
            self.count_idle_ticks(1);
            if self.is_settled() {
                self.take_recovery_point();
            }
            self.activity.tick += 1;
            self.end_wipe();
            self.close_pop_up_left_behind();
            self.notice_hover();
            let places = self.places_among_regions();
            self.move_actors();
            self.run_tweens();
            self.notice_crossings(places);
            self.finish_pending_action();
            self.notice_collisions();
            self.end_speeches();
            self.end_sounds();
            self.end_film();
            if observer.is_active() && observer.halts_after_change(self, None) {
                self.halted_at = Some(0);
                return;
            }
        }
        self.run_tasks(observer);
        if !self.is_halted() {
            self.animate();
            self.move_camera();
            self.make_pending_saves();
        }
    }

    /// Skipping runs the very ticks that watching would, so the story cannot come out differently.
    fn fast_forward(&mut self, mut skipping: Skipping, observer: &mut dyn Observer) {
        let last_heard = loop {
            // Tasks that keep running away would make this take as long as watching.
            skipping.has_failed |= self.output.messages.iter().any(|message| message.is_fault);
            if self.is_halted() {
                self.skipping = Some(skipping);
                return;
            }
            let last_heard = *skipping.last_heard.get_or_insert(self.activity.last_serial);
            if !self.is_watching() || skipping.has_failed || skipping.ticks == MAX_SKIPPED_TICKS {
                break last_heard;
            }
            skipping.ticks += 1;
            self.step(observer);
        };
        self.activity.fading.finish();
        self.mute_sounds_after(last_heard);
        self.catch_track_up();
    }

    /// Whether there is nothing for the player to do but watch or skip.
    pub fn is_watching(&self) -> bool {
        self.is_control_held()
            && self.choosing().is_none()
            && !self.is_typing()
            && !self.story.is_over
    }

    /// Whether the player can act: no cut-scene, dialogue or film is running, and the game is not
    /// over.
    pub fn has_control(&self) -> bool {
        !self.is_control_held() && !self.story.is_over
    }
}

#[cfg(test)]
mod tests;
