//! `rheum run`, and `rheum` alone.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::ArgGroup;

use super::Verdict;
use super::outputs::{Kind, ensure_apart};
use super::view::{self, WindowFlags};
use crate::files::{self, Inputs, Output};
use crate::flags::{chosen_backend, device_named};
use crate::host::{Desktop, GameWindow, Loudspeakers, Overlay, WorkshopOverlay};
use crate::media::export::{DisplayStyle, GifRecorder, write_wav};
use crate::media::input::load_save;
use crate::project::Project;
use crate::walk::{GameSource, RunResult, Walk, WalkRecorder};
use crate::workshop::Workshop;
use crate::{Plugs, save_folder, terminal};
use rheum_engine::game::Game;
use rheum_engine::session::{Saves, Session, SessionDisplay};
use rheum_engine::sound::SoundRecording;
use rheum_engine::translation::Code;
use rheum_engine::world::World;
use rheum_video::Backend;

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
    /// Start from a save
    #[arg(long, value_name = "FILE")]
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

#[derive(Default, serde::Serialize)]
struct Stats {
    ticks: u64,
    bytes_written: usize,
    /// The bytes that the first picture wrote, to compare the rest with.
    bytes_of_whole_screen: usize,
}

/// The files that a headless run is to write.
struct Outputs {
    screenshot: Option<Output<'static>>,
    gif: Option<Output<'static>>,
    wav: Option<Output<'static>>,
    save: Option<Output<'static>>,
}

/// Runs the built-in game, as `rheum` does with no command. With no display, writes the test card's
/// page.
pub(super) fn built_in(flags: WindowFlags, language: Option<Code>, plugs: &Plugs) -> Result<()> {
    let run = Run { language, flags, ..Run::default() };
    run.check_flags()?;
    match Desktop::open() {
        Some(desktop) => {
            let (session, _) = run.session(GameSource::BuiltIn.open()?.0, None, plugs)?;
            run.run_in_window(desktop, session, None, plugs)
        }
        None => view::write_test_card_page(&run.flags, plugs),
    }
}

impl Run {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<Verdict> {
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
        let (mut session, verdict) = self.session(game, walk.as_ref(), plugs)?;
        if self.is_headless() {
            let outputs = self.outputs(&source, session.world().game(), walk.as_ref())?;
            return self.run_headless(session, outputs, plugs).map(|()| verdict);
        }
        let desktop = Desktop::open().context(
            "there is no display to open a window on; use --headless --ticks N --screenshot out.png",
        )?;
        if let Some(path) = &self.record {
            session.record_with(WalkRecorder::new(path, &source, session.world())?);
        }
        let workshop = self.dev.then(|| Workshop::new(project, sources, &mut session));
        self.run_in_window(desktop, session, workshop, plugs).map(|()| verdict)
    }

    fn check_flags(&self) -> Result<()> {
        self.flags.picture_flags.check_game()?;
        self.flags.music_flags.check_game()
    }

    fn is_headless(&self) -> bool {
        self.headless || self.gif.is_some() || self.wav.is_some()
    }

    /// Starts the session, with the replay queued if there is one. A replay that fails is reported
    /// at once, and then plays as far as it got.
    fn session(
        &self,
        game: Game,
        replay: Option<&Walk>,
        plugs: &Plugs,
    ) -> Result<(Session, Verdict)> {
        self.language.iter().try_for_each(|&code| game.ensure_language(code))?;
        let game = Arc::new(game);
        let saves = if self.is_headless() {
            Saves::in_memory()
        } else {
            save_folder::saves_in(self.saves.clone(), &game)
        };
        let mut world = match &self.load {
            Some(path) => load_save(path, game.clone())?,
            None => World::new(game.clone()),
        };
        let Some(walk) = replay else {
            return Ok((Session::new(world, saves).in_language(self.language), Verdict::Passed));
        };

        let RunResult { mut tape, failure, .. } =
            walk.perform(Some(game), &self.flags.music_flags, plugs)?;
        let from = self.from.unwrap_or(0);
        let first = tape.iter().position(|entry| entry.line >= from);
        let first = first.or(failure.as_ref().map(|_| tape.len())).with_context(|| {
            format!("{}: nothing is played from line {from} on", walk.path().display())
        })?;
        tape.drain(..first).for_each(|entry| entry.event.apply_to(&mut world));
        let mut session = Session::new(world, saves).in_language(self.language);
        session.replay(tape.into_iter().map(|entry| entry.event));
        Ok((session, failure.map(terminal::note).map_or(Verdict::Passed, |()| Verdict::Failed)))
    }

    fn new_display(&self, session: &mut Session, plugs: &Plugs) -> Result<SessionDisplay> {
        // A larger screen is shown by default in a mode that has its every pixel and colour.
        let program = &session.world().game().program;
        let holds_it =
            |it: &&dyn Backend| it.mode().size() == program.frame_size() && it.mode().inks() == 256;
        let exact =
            program.screen_size.and_then(|_| plugs.backends().iter().copied().find(holds_it));
        let backend =
            chosen_backend(self.flags.video.as_deref().or(exact.map(|it| it.mode().name)), plugs)?;
        let mut display =
            SessionDisplay::new(backend, self.flags.picture_flags.look()?.settings, session)?;
        display.update(session)?;
        Ok(display)
    }

    fn run_in_window(
        &self,
        desktop: Desktop,
        mut session: Session,
        workshop: Option<Workshop>,
        plugs: &Plugs,
    ) -> Result<()> {
        let WindowFlags { sound, fullscreen, picture_flags, music_flags, .. } = &self.flags;
        let (display, setup) = (self.new_display(&mut session, plugs)?, music_flags.setup()?);
        let speakers = Loudspeakers::new(plugs.devices(), device_named(sound.as_deref(), plugs)?);
        let style = picture_flags.display_style();
        let overlay = workshop.map(|it| Box::new(WorkshopOverlay::new(it)) as Box<dyn Overlay>);
        let backends = plugs.backends();
        let window = GameWindow::new(session, display, style, backends, setup, speakers, overlay);
        desktop.run(window, *fullscreen)
    }

    fn outputs(&self, source: &GameSource, game: &Game, walk: Option<&Walk>) -> Result<Outputs> {
        let outputs = [
            (&self.screenshot, "a screenshot", "png"),
            (&self.gif, "a film", "gif"),
            (&self.wav, "a recording", "wav"),
        ];
        for (path, kind, extension) in outputs {
            path.iter().try_for_each(|path| files::ensure_extension(path, kind, extension))?;
        }
        ensure!(self.gif.is_none() || self.ticks != Some(0), "a film needs at least one tick");
        if let Some(save) = &self.save {
            let whole = |path: &PathBuf| std::path::absolute(path).ok();
            let mut others = outputs.into_iter().filter_map(|(path, ..)| path.as_ref());
            let is_shared = others.any(|other| whole(other) == whole(save));
            ensure!(!is_shared, "{}: two outputs cannot have one name", save.display());
        }
        // The save of `--load` is not among the inputs that are protected, since `--save` may
        // overwrite it to carry a game on.
        let inputs = Inputs::of(self.replay.iter().chain(&self.patch))
            .and(self.flags.music_flags.files())
            .and(walk.into_iter().flat_map(Walk::media));
        let output = |path: Option<&Path>, kind: Kind| {
            let Some(path) = path else { return Ok(None) };
            if let GameSource::At(folder) = source {
                ensure_apart(path, folder, game)?;
            }
            kind.at(path, &inputs).map(Some)
        };
        Ok(Outputs {
            screenshot: output(self.screenshot.as_deref(), Kind::Png)?,
            gif: output(self.gif.as_deref(), Kind::Gif)?,
            wav: output(self.wav.as_deref(), Kind::Wav)?,
            save: output(self.save.as_deref(), Kind::Save)?,
        })
    }

    fn run_headless(&self, mut session: Session, outputs: Outputs, plugs: &Plugs) -> Result<()> {
        let WindowFlags { sound, picture_flags, music_flags, .. } = &self.flags;
        let mut display = self.new_display(&mut session, plugs)?;
        picture_flags.check_modes(&[display.backend], plugs)?;
        let style = if self.raw { DisplayStyle::Raw } else { picture_flags.display_style() };
        let (device, setup) = (device_named(sound.as_deref(), plugs)?, music_flags.setup()?);
        let silence = "--sound none leaves nothing for --wav";
        let wav = outputs.wav.map(|file| device.map(|it| (file, it)).context(silence));
        let wav = wav.transpose()?;

        let (mut recording, mut staged) = (SoundRecording::default(), Vec::new());
        let mut stats =
            Stats { bytes_of_whole_screen: display.bytes_written(), ..Stats::default() };
        let mut play = |recorder: Option<&mut GifRecorder<&mut BufWriter<File>>>| {
            self.play(&mut session, &mut display, &mut recording, &mut stats, recorder)
        };
        match outputs.gif {
            None => play(None)?,
            Some(gif) => staged.push(gif.stage_with(|out| {
                let mut recorder = GifRecorder::new(out, style);
                play(Some(&mut recorder))?;
                recorder.finish()
            })?),
        }
        if let Some((file, device)) = wav {
            staged.push(file.stage_with(|out| write_wav(recording.perform(&device, &setup), out))?);
        }
        if let Some(file) = outputs.screenshot {
            staged.push(file.stage(&style.screenshot(display.screen())?.to_png())?);
        }
        if let Some(file) = outputs.save {
            staged.push(file.stage(&session.world().save()?)?);
        }
        files::commit(staged)?;
        if self.stats {
            terminal::print(serde_json::to_string(&stats)?)?;
        }
        Ok(())
    }

    fn play(
        &self,
        session: &mut Session,
        display: &mut SessionDisplay,
        recording: &mut SoundRecording,
        stats: &mut Stats,
        mut recorder: Option<&mut GifRecorder<impl Write>>,
    ) -> Result<()> {
        for _ in 0..self.ticks.unwrap_or(u64::MAX) {
            if self.ticks.is_none() && !session.is_replaying() {
                break;
            }
            let generation = session.generation();
            session.tick().into_iter().for_each(terminal::note);
            if session.generation() != generation {
                recording.cut();
            }
            recording.add_tick(session.world());
            let has_changed = display.update(session)?;
            stats.ticks += 1;
            stats.bytes_written += display.bytes_written();
            recorder
                .iter_mut()
                .try_for_each(|recorder| recorder.add_tick(display.screen(), has_changed))?;
        }
        Ok(())
    }
}
