//! `rheum run`, and `rheum` alone.

pub(super) mod debugging;
mod headless;
mod standalone;
mod window;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::ArgGroup;

pub(super) use self::standalone::Standalone;
use super::Verdict;
use super::load::{LOAD_HELP, starting_world};
use super::view::{self, WindowFlags};
use crate::host::{Desktop, WorkshopOverlay};
use crate::project::Project;
use crate::walk::{GameSource, RunResult, Walk, WalkRecorder};
use crate::workshop::Workshop;
use crate::{Plugs, save_folder, terminal};
use rheum_engine::game::Game;
use rheum_engine::session::{ReplayEvent, Saves, Session};
use rheum_engine::translation::Code;
use rheum_script::Sources;

const NO_DISPLAY: &str =
    "there is no display to open a window on; use --headless --ticks N --screenshot out.png";

#[derive(Default, clap::Args)]
#[command(
    group(ArgGroup::new("windowless").multiple(true).requires("length")),
    group(ArgGroup::new("length").multiple(true)),
    group(ArgGroup::new("pictures").multiple(true))
)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub(super) struct Run {
    /// A game's folder, a built game, or built-in [default: this folder, or the replay's game]
    game: Option<PathBuf>,
    /// Open the workshop: reload what is saved, with a console, a debugger and a room editor
    #[arg(long, conflicts_with_all = ["windowless", "record"])]
    dev: bool,
    /// Lay this file's scripts over the game's; repeatable
    #[arg(long, value_name = "FILE", conflicts_with = "record")]
    patch: Vec<PathBuf>,
    /// Play in one of the game's languages, such as de [default: as last chosen in the menu]
    #[arg(long, value_name = "CODE")]
    language: Option<Code>,
    #[arg(long, value_name = "SAVE", help = LOAD_HELP)]
    load: Option<PathBuf>,
    /// Where the menu keeps saves [default: among your user's data]
    #[arg(long, value_name = "FOLDER", conflicts_with = "windowless")]
    saves: Option<PathBuf>,
    /// Write what you do as a .walk file
    #[arg(long, value_name = "OUT", conflicts_with_all = ["windowless", "replay"])]
    record: Option<PathBuf>,
    /// Play a .walk file. In a window, you take over where it ends
    #[arg(long, value_name = "WALK", group = "length", conflicts_with = "load")]
    replay: Option<PathBuf>,
    /// Begin the replay at this line of the walk
    #[arg(long, value_name = "LINE", requires = "replay")]
    from: Option<usize>,
    /// With no window or sound, draw and convert every tick as fast as possible
    #[arg(long, group = "windowless", conflicts_with = "fullscreen")]
    headless: bool,
    /// How many ticks of 1/60 s to run headless [default: all of the replay]
    #[arg(long, value_name = "N", group = "length", requires = "windowless")]
    ticks: Option<u64>,
    /// Run headless, and write what is seen as a .gif
    #[arg(long, value_name = "OUT", groups = ["windowless", "pictures"], conflicts_with = "fullscreen")]
    gif: Option<PathBuf>,
    /// Run headless, and write what is heard as a .wav
    #[arg(long, value_name = "OUT", group = "windowless", conflicts_with = "fullscreen")]
    wav: Option<PathBuf>,
    /// Then write the screen as a .png
    #[arg(long, value_name = "OUT", group = "pictures", requires = "windowless")]
    screenshot: Option<PathBuf>,
    /// With one pixel a dot, without the monitor's 4:3 shape
    #[arg(long, requires = "pictures", conflicts_with = "crt")]
    raw: bool,
    /// Then print, as JSON, how many ticks ran and how many bytes they wrote to video memory
    #[arg(long, requires = "windowless")]
    stats: bool,
    /// Then write a save
    #[arg(long, value_name = "OUT", requires = "windowless")]
    save: Option<PathBuf>,
    #[command(flatten)]
    flags: WindowFlags,
}

/// A game that is ready for its first tick.
struct Started {
    source: GameSource,
    project: Project,
    sources: Sources,
    session: Session,
    replayed: Option<Replayed>,
}

/// The walk that a session replays.
struct Replayed {
    walk: Walk,
    /// For each event of the replay, the line of the walk that caused it, and whether it is a tick.
    events: Vec<(usize, bool)>,
    /// The error of the step that failed. The replay plays as far as the walk got.
    failure: Option<anyhow::Error>,
    failed_line: Option<usize>,
}

/// Runs the built-in game, as `rheum` does with no command. With no display, writes the test card's
/// page.
pub(super) fn built_in(flags: WindowFlags, language: Option<Code>, plugs: &Plugs) -> Result<()> {
    let run = Run { language, flags, ..Run::default() };
    run.check_flags()?;
    match Desktop::open() {
        Some(desktop) => {
            let (session, _) = run.session(GameSource::BuiltIn.open()?.0, None, plugs)?;
            run.run_in_window(desktop, session, None, None, plugs)
        }
        None => view::write_test_card_page(&run.flags, plugs),
    }
}

impl Run {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<Verdict> {
        let Started { source, project, sources, mut session, replayed } = self.start(plugs)?;
        let failure = replayed.as_ref().and_then(|it| it.failure.as_ref());
        let verdict = failure.map(terminal::note).map_or(Verdict::Passed, |()| Verdict::Failed);
        if self.is_headless() {
            let walk = replayed.as_ref().map(|it| &it.walk);
            let outputs = self.outputs(&source, session.world().game(), walk)?;
            return self.run_headless(session, outputs, plugs).map(|()| verdict);
        }
        let desktop = Desktop::open().context(NO_DISPLAY)?;
        if let Some(path) = &self.record {
            session.record_with(WalkRecorder::new(path, &source, session.world())?);
        }
        let workshop = self.dev.then(|| Workshop::new(project, sources, &mut session));
        let overlay = workshop.map(|it| WorkshopOverlay::new(it, None));
        self.run_in_window(desktop, session, overlay, None, plugs).map(|()| verdict)
    }

    fn start(&self, plugs: &Plugs) -> Result<Started> {
        let walk = self.replay.as_deref().map(Walk::read).transpose()?;
        let source = match &walk {
            Some(walk) => walk.game_unless(self.game.as_deref())?.with_context(|| {
                format!(
                    "{}: this walk plays no game, so there is nothing to replay",
                    walk.path().display()
                )
            })?,
            None => GameSource::named(self.game.as_deref().unwrap_or(Path::new("."))),
        };
        self.check_flags()?;
        let project = Project::new(source.clone(), &self.patch);
        let mut project = if self.dev { project.watched()? } else { project };
        let (game, sources) = project.build()?;
        let (session, replayed) = self.session(game, walk, plugs)?;
        Ok(Started { source, project, sources, session, replayed })
    }

    fn check_flags(&self) -> Result<()> {
        self.flags.picture_flags.check_game()?;
        self.flags.music_flags.check_game()
    }

    fn is_headless(&self) -> bool {
        self.headless || self.gif.is_some() || self.wav.is_some()
    }

    /// Starts the session, with the replay queued if there is one.
    fn session(
        &self,
        game: Game,
        replay: Option<Walk>,
        plugs: &Plugs,
    ) -> Result<(Session, Option<Replayed>)> {
        self.language.iter().try_for_each(|&code| game.ensure_language(code))?;
        let game = Arc::new(game);
        let saves = if self.is_headless() {
            Saves::in_memory()
        } else {
            save_folder::saves_in(self.saves.clone(), &game)
        };
        let (mut world, slot) = starting_world(self.load.as_deref(), self.saves.clone(), &game)?;
        let Some(walk) = replay else {
            let mut session = Session::new(world, saves).in_language(self.language);
            // An author's experiments must not replace a play.
            if !self.is_headless() && !self.dev {
                session.keep_autosave(slot);
            }
            return Ok((session, None));
        };

        let RunResult { mut tape, failure, failed_line, .. } =
            walk.perform(Some(game), &self.flags.music_flags, plugs)?;
        let from = self.from.unwrap_or(0);
        let first = tape.iter().position(|entry| entry.line >= from);
        let first = first.or(failure.as_ref().map(|_| tape.len())).with_context(|| {
            format!("{}: nothing is played from line {from} on", walk.path().display())
        })?;
        tape.drain(..first).for_each(|entry| entry.event.apply_to(&mut world));
        let mut session = Session::new(world, saves).in_language(self.language);
        let events =
            tape.iter().map(|it| (it.line, matches!(it.event, ReplayEvent::Tick(_)))).collect();
        session.replay(tape.into_iter().map(|entry| entry.event));
        Ok((session, Some(Replayed { walk, events, failure, failed_line })))
    }
}
