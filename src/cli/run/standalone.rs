//! The command line of a standalone game, which plays that game and has no commands.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rheum_engine::game::Game;
use rheum_engine::translation::Code;

use super::{NO_DISPLAY, Run};
use crate::cli::load::LOAD_HELP;
use crate::cli::view::WindowFlags;
use crate::host::Desktop;
use crate::standalone::LICENCES;
use crate::walk::GameSource;
use crate::{Plugs, terminal};

#[derive(clap::Parser)]
pub(in crate::cli) struct Standalone {
    /// Play in one of the game's languages, such as de [default: as last chosen in the menu]
    #[arg(long, value_name = "CODE")]
    language: Option<Code>,
    #[arg(long, value_name = "SAVE", help = LOAD_HELP)]
    load: Option<PathBuf>,
    /// Where the menu keeps saves [default: among your user's data]
    #[arg(long, value_name = "FOLDER")]
    saves: Option<PathBuf>,
    /// Print the licences of the software in this program
    #[arg(long, alias = "licenses")]
    licences: bool,
    /// Run with no window or sound, to check that the program works
    #[arg(long, requires = "ticks", conflicts_with = "fullscreen")]
    headless: bool,
    /// For so many ticks of 1/60 s
    #[arg(long, value_name = "N", requires = "headless")]
    ticks: Option<u64>,
    /// Then write the screen as a .png
    #[arg(long, value_name = "OUT", requires = "headless")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    flags: WindowFlags,
}

impl Standalone {
    /// `program` is the file that holds the game.
    pub(in crate::cli) fn run(self, game: Game, program: &Path, plugs: &Plugs) -> Result<()> {
        let Self { language, load, saves, licences, headless, ticks, screenshot, flags } = self;
        if licences {
            return terminal::print(LICENCES.trim_end());
        }
        let run =
            Run { language, load, saves, headless, ticks, screenshot, flags, ..Run::default() };
        run.check_flags()?;
        let title = game.program.title.clone();
        let (session, _) = run.session(game, None, plugs)?;
        if headless {
            let source = GameSource::At(program.into());
            let outputs = run.outputs(&source, session.world().game(), None)?;
            return run.run_headless(session, outputs, plugs);
        }
        run.run_in_window(Desktop::open().context(NO_DISPLAY)?, session, None, Some(title), plugs)
    }
}
