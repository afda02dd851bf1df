//! A game that is changed while it runs: reloading, the console, the debugger and the room editor.
//! None of this knows of a window or a terminal.

mod code;
mod command;
mod complete;
mod console;
mod debugger;
pub(crate) mod editor;
mod reports;
mod stepping;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use self::command::ConsoleCommand;
pub(crate) use self::complete::Vocabulary;
use self::debugger::Stop;
pub(crate) use self::debugger::{Cause, Debugger, Expression, Line};
pub(crate) use self::reports::SourceLine;
use crate::project::Project;
use crate::walk::is_players_turn;
use rheum_engine::game::{Game, TICKS_PER_SECOND};
use rheum_engine::session::Session;
use rheum_engine::world::tools::Focus;
use rheum_engine::world::{Output, ScriptMessage, Serial, World};
use rheum_script::{self as script, Sources};

/// The longest that one console command runs the game when there is no window.
const MAX_MINUTES: i32 = 10;
/// The longest that such a run goes on while the game waits for the player, in case a background
/// task reaches a breakpoint.
const MAX_IDLE_TICKS: i32 = 60 * TICKS_PER_SECOND;

pub(crate) enum Message {
    Answer(String),
    /// Where the debugger has stopped or turned to.
    Location(String),
    /// A line that the player would read.
    Said(String),
    /// Something has gone wrong in the game.
    Fault(String),
    /// The files do not build.
    Broken(anyhow::Error),
}

/// A front for the workshop in another program, which is served beside a game's window.
pub(crate) trait Remote {
    /// Does what the other program has asked, and tells it the news. Gives the workshop's messages,
    /// which it has taken to pass them on.
    fn exchange(&mut self, workshop: &mut Workshop, session: &mut Session) -> Vec<Message>;
}

/// How far a game with no window is to run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    EndOf(Serial),
    PlayersTurn,
    /// Until the debugger stops the game.
    Stop,
}

pub(crate) struct Workshop {
    project: Project,
    /// The latest build, without the code of the lines that have been typed.
    game: Arc<Game>,
    sources: Sources,
    /// Why the files, as they were last saved, are not what is running.
    fault: Option<String>,
    pub debugger: Debugger,
    is_paused: bool,
    /// Whether a task that fails stops the game.
    pub stops_at_faults: bool,
    /// The faults of this tick that have stopped it. Each comes again when the tick goes on.
    faults_stopped_at: Vec<ScriptMessage>,
    /// Why the game has last stopped, until a [`Remote`] asks.
    untold_cause: Option<Cause>,
    /// The call whose locals the console sees.
    pub focus: Option<Focus>,
    /// How far the last command meant the game to run. A stop in the debugger keeps this for
    /// `continue`.
    goal: Option<Goal>,
    /// Whether the next [`Self::run_to_goal`] is to run the game.
    should_run: bool,
    /// The lines so far of a block that is being typed.
    unfinished: String,
    messages: Vec<Message>,
}

/// Where the lines that have been typed are kept, for the window and the terminal alike.
pub(crate) fn history_path() -> Option<PathBuf> {
    let folder = crate::save_folder::data_folder()?;
    std::fs::create_dir_all(&folder).ok().map(|()| folder.join("console-history"))
}

impl Workshop {
    /// A workshop for `session`, which must be playing the game that `project` has just built from
    /// `sources`.
    pub(crate) fn new(project: Project, sources: Sources, session: &mut Session) -> Self {
        session.keep_history();
        Self {
            project,
            game: session.world().game().clone(),
            sources,
            fault: None,
            debugger: Debugger::default(),
            is_paused: false,
            stops_at_faults: false,
            faults_stopped_at: Vec::new(),
            untold_cause: None,
            focus: None,
            goal: None,
            should_run: false,
            unfinished: String::new(),
            messages: Vec::new(),
        }
    }

    pub(crate) fn take_messages(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.messages)
    }

    fn answer(&mut self, text: impl Into<String>) {
        self.messages.push(Message::Answer(text.into()));
    }

    pub(crate) fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Why the game has stopped, if it has since this was last called.
    pub(crate) fn take_cause(&mut self) -> Option<Cause> {
        self.untold_cause.take().filter(|_| self.is_paused)
    }

    /// The latest build.
    pub(crate) fn game(&self) -> &Arc<Game> {
        &self.game
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Where one of the game's files is, unless it is built into rheum.
    pub(crate) fn path_of(&self, file: &str) -> Option<PathBuf> {
        self.sources.path_on_disk(file).filter(|it| self.project.has_file(it))
    }

    pub(crate) fn unsaved_changes(&self) -> usize {
        self.project.unsaved().len()
    }

    /// Reloads the game if any of its files has been saved, and says whether one had.
    pub(crate) fn reload_if_changed(&mut self, session: &mut Session) -> bool {
        self.project.has_changed() && {
            self.reload(session);
            true
        }
    }

    pub(crate) fn reload(&mut self, session: &mut Session) {
        match self.project.build() {
            Ok((game, sources)) => {
                let has_changed = self.fault.is_some()
                    || game.build != self.game.build
                    || !sources.has_same_text_as(&self.sources);
                self.install(session, (game, sources));
                if has_changed {
                    self.answer("reloaded");
                }
            }
            Err(error) => {
                let brief = script::in_brief(&error);
                if self.fault.replace(brief.clone()) != Some(brief) {
                    self.messages.push(Message::Broken(error));
                }
            }
        }
    }

    fn install(&mut self, session: &mut Session, (game, sources): (Game, Sources)) {
        self.debugger.follow_edits(&self.sources, &sources, &game.program);
        let old = (std::mem::replace(&mut self.sources, sources), self.game.clone());
        self.fault = None;
        self.messages.extend(self.project.take_notes().into_iter().map(Message::Fault));
        let has_first_player = self.game.program.player.is_none() && game.program.player.is_some();
        self.switch_to_game(session, game.into());
        if has_first_player {
            self.restart(session);
            self.answer("the game has a player now, and begins anew");
        }
        // Freeing a large game takes longer than a frame.
        rayon::spawn(|| drop(old));
    }

    fn switch_to_game(&mut self, session: &mut Session, game: Arc<Game>) {
        self.game = game;
        self.adopt_latest_game(session);
    }

    /// Brings a world from an earlier build, as after rewinding, into the latest.
    fn adopt_latest_game(&mut self, session: &mut Session) {
        if !Arc::ptr_eq(session.world().game(), &self.game) {
            let game = self.with_running_lines(session.world());
            let changes = session.world_mut().adopt(&game);
            self.messages.extend(changes.iter().map(|it| Message::Answer(it.to_string())));
        }
        self.debugger.follow_world(session.world());
    }

    /// Lets 1/60 s go by, unless the game is paused.
    pub(crate) fn tick(&mut self, session: &mut Session) {
        if !self.is_paused {
            self.advance(session);
        }
    }

    /// Runs a tick, or the rest of one, and says whether the debugger has stopped.
    fn advance(&mut self, session: &mut Session) -> bool {
        self.focus = None;
        if !session.world().is_halted() {
            self.faults_stopped_at.clear();
        }
        loop {
            let generation = session.generation();
            self.debugger.begin_tick(session.world());
            let output = session.tick_observed(&mut self.debugger);
            self.messages.extend(session.take_warnings().into_iter().map(Message::Fault));
            if session.generation() != generation {
                self.adopt_latest_game(session);
            }
            self.debugger.finish_tick(session.world());
            session.drop_console_code(&self.game);
            let has_halted = self.debugger.has_hits() && session.world().is_halted();
            let has_stopped =
                self.report_output(&output, session) | self.stop_at_fault(&output, session);
            if has_stopped || !has_halted {
                return has_stopped;
            }
        }
    }

    /// Queues messages for a tick's output and the debugger's notices, and says whether the
    /// debugger has stopped the game.
    fn report_output(&mut self, output: &Output, session: &Session) -> bool {
        let world = session.world();
        // A choice appears in the output when it is made and again when it is spoken, so repeats
        // are dropped.
        for text in output.said.chunk_by(|a, b| a.text == b.text).map(|alike| &alike[0].text) {
            let speaker =
                world.speaker_of(text).map(|name| format!("{name}: ")).unwrap_or_default();
            self.messages.push(Message::Said(format!("{speaker}{text:?}")));
        }
        let kind = |is_fault| if is_fault { Message::Fault } else { Message::Answer };
        self.messages
            .extend(output.messages.iter().map(|note| kind(note.is_fault)(note.to_string())));

        self.messages.extend(self.debugger.take_notices().into_iter().map(Message::Answer));
        self.debugger.take_stop(world).map(|stop| self.report_stop(stop, world)).is_some()
    }

    fn report_stop(&mut self, Stop { cause, task, notices }: Stop, world: &World) {
        self.messages.extend(notices.into_iter().map(Message::Answer));
        // A condition may have changed the copy of Lua's data that the locals are read from.
        World::forget_evaluations();
        (self.is_paused, self.untold_cause) = (true, Some(cause));
        self.focus = task.map(|task| Focus { task, call: 0 });
        self.report_location(world);
    }

    fn report_location(&mut self, world: &World) {
        if let Ok((focus, call)) = self.focused(world) {
            let location = reports::location(&call, &self.sources);
            self.messages.push(Message::Location(format!("task {} in {location}", focus.task.0)));
        }
    }

    /// The lines of source within `radius` of where the call in focus has got to.
    pub(crate) fn lines_around(&self, world: &World, radius: u32) -> Vec<SourceLine<'_>> {
        let lines = |(_, call)| reports::lines_around(&call, radius, &self.sources);
        self.focused(world).map(lines).unwrap_or_default()
    }

    /// Runs the game as far as the last command needs. When there is no window, time passes only
    /// here and in `tick` commands.
    pub(crate) fn run_to_goal(&mut self, session: &mut Session) {
        let Some(goal) = self.goal.filter(|_| std::mem::take(&mut self.should_run)) else { return };
        let mut idle_ticks = 0;
        for _ in 0..MAX_MINUTES * 60 * TICKS_PER_SECOND {
            if self.advance(session) {
                return;
            }
            let world = session.world();
            idle_ticks += i32::from(is_players_turn(world));
            let is_reached = match goal {
                _ if self.debugger.is_stepping() => false,
                Goal::EndOf(task) => !world.has_task(task),
                Goal::PlayersTurn => is_players_turn(world),
                Goal::Stop => false,
            };
            if is_reached || !world.choices().is_empty() || idle_ticks >= MAX_IDLE_TICKS {
                if !is_reached && world.choices().is_empty() {
                    self.answer("the game has waited a minute for the player");
                }
                self.goal = None;
                let choices = reports::choices(world);
                return self.messages.extend(choices.into_iter().map(Message::Answer));
            }
        }
        self.answer(format!("the game is still busy after {MAX_MINUTES} minutes"));
    }
}

#[cfg(test)]
mod tests;
