//! `rheum run`, `build` and `disassemble`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::view::WindowFlags;
use crate::files;
use crate::flags::{chosen_backend, device_named, refuse_flags};
use crate::game::Game;
use crate::harness::Finish;
use crate::host::{Display, Loudspeakers, Theatre};
use crate::script::{self, Sources};
use crate::session::{Projector, Session, Shelf};
use crate::world::World;
use crate::{Plugs, terminal};

/// Refuses to write over any part of the game at `path`, or among its source as if it were more.
fn ensure_apart(output: &Path, path: &Path, game: &Game) -> Result<()> {
    let is_within = std::path::absolute(output)?.starts_with(std::path::absolute(path)?);
    let is_source = path.is_dir() && is_within && files::extension_of(output) == "rheum";
    ensure!(!is_source, "{}: .rheum is for source; choose another name", output.display());
    let parts: Vec<_> = game.paths().map(|part| path.join(part)).chain([path.into()]).collect();
    files::ensure_not_an_input(output, &parts)
}

#[derive(clap::Args)]
pub(super) struct Run {
    /// A game's folder, or a built game
    #[arg(default_value = ".")]
    game: PathBuf,
    /// Start from a save
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Where the menu keeps saves [default: among your user's data]
    #[arg(long, value_name = "FOLDER", conflicts_with = "headless")]
    saves: Option<PathBuf>,
    /// With no window or sound, draw and convert every tick as fast as possible
    #[arg(long, requires = "ticks", conflicts_with = "fullscreen")]
    headless: bool,
    /// How many ticks of 1/60 s to run headless
    #[arg(long, value_name = "N", requires = "headless")]
    ticks: Option<u64>,
    /// Then write the screen as a .png
    #[arg(long, value_name = "OUT", requires = "headless")]
    screenshot: Option<PathBuf>,
    /// With one pixel a dot, without the monitor's 4:3 shape
    #[arg(long, requires = "screenshot", conflicts_with = "crt")]
    raw: bool,
    /// Then write a save
    #[arg(long, value_name = "OUT", requires = "headless")]
    save: Option<PathBuf>,
    #[command(flatten)]
    flags: WindowFlags,
}

impl Run {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<()> {
        let WindowFlags { video, sound, fullscreen, picture_flags, music_flags } = &self.flags;
        let backend = chosen_backend(video.as_deref(), plugs)?;
        picture_flags.check_game()?;
        refuse_flags(
            "a game",
            &[
                ("--loops", music_flags.loops.is_some()),
                ("--tick-rate", music_flags.tick_rate.is_some()),
            ],
        )?;
        if self.headless {
            picture_flags.check_modes(&[backend], plugs)?;
        }
        if let Some(path) = &self.screenshot {
            ensure!(
                files::extension_of(path) == "png",
                "{}: a screenshot's name must end in .png",
                path.display()
            );
        }
        let setup = music_flags.setup()?;

        let game = Arc::new(script::open(&self.game)?.0);
        let saves =
            if self.headless { Shelf::default() } else { Shelf::new(self.saves.clone(), &game) };
        let world = self.load.as_ref().map_or_else(
            || Ok(World::new(game.clone())),
            |path| Shelf::load_file(path, game.clone()),
        )?;
        let mut session = Session::new(world, saves);
        let mut projector = Projector::new(backend, picture_flags.look().settings, &session)?;
        projector.update(&mut session)?;
        if self.headless {
            return self.run_headless(session, projector);
        }
        let display = Display::open().context("there is no display to open a window on; use --headless --ticks N --screenshot out.png")?;
        let loudspeakers =
            Loudspeakers::new(plugs.devices(), device_named(sound.as_deref(), plugs)?);
        display.run(
            Theatre::new(
                session,
                projector,
                picture_flags.finish(),
                plugs.backends(),
                setup,
                loudspeakers,
            ),
            *fullscreen,
        )
    }

    fn run_headless(&self, mut session: Session, mut projector: Projector) -> Result<()> {
        for output in self.screenshot.iter().chain(&self.save) {
            ensure_apart(output, &self.game, session.world().game())?;
        }
        for _ in 0..self.ticks.unwrap_or(0) {
            session.tick().into_iter().for_each(terminal::note);
            projector.update(&mut session)?;
        }
        if let Some(path) = &self.screenshot {
            let (shown, finish) = (
                projector.screen().show()?,
                if self.raw { Finish::Raw } else { self.flags.picture_flags.finish() },
            );
            files::write(path, &finish.apply(&shown, shown.even_size())?.to_png())?;
        }
        self.save.iter().try_for_each(|path| files::write(path, &session.world().save()?))
    }
}

#[derive(clap::Args)]
pub(super) struct Build {
    /// A game's folder
    game: PathBuf,
    /// The file to write, such as my.game. What has not changed since it was last built is kept
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Build {
    pub(super) fn run(&self) -> Result<()> {
        let Self { game: folder, output } = self;
        let (game, _) = script::open(folder)?;
        ensure_apart(output, folder, &game)?;
        let package = game.package(&files::read(output).unwrap_or_default())?;
        files::write(output, &package.bytes)?;
        let (packed, all) = (package.packed.len(), game.paths().count());
        terminal::print(format_args!(
            "{}: {} bytes; {packed} of {all} files packed, {} kept",
            output.display(),
            package.bytes.len(),
            all - packed
        ))
    }
}

#[derive(clap::Args)]
pub(super) struct Disassemble {
    /// A game's folder, or a built game
    game: PathBuf,
}

impl Disassemble {
    pub(super) fn run(&self) -> Result<()> {
        let (game, sources) = script::open(&self.game)?;
        terminal::print(script::disassemble(&game.program, &sources))
    }
}
