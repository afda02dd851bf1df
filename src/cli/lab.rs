//! `rheum lab`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use rheum_engine::world::{Input, Locale, World};
use rheum_frontend::input::{Art, Look};

use super::outputs::WebFile;
use crate::files::Inputs;
use crate::walk::GameSource;
use crate::{bundled, terminal, web_page};

/// The example picture is the built-in game's title, once it has faded in.
const TITLE_TICKS: u32 = 120;
const EXAMPLE_TUNE: &str = "music/theme.mid";

#[derive(clap::Args)]
pub(super) struct Lab {
    /// The .html to write, or a .zip that holds it
    #[arg(short, long, value_name = "OUT", default_value = "lab.html")]
    output: PathBuf,
}

impl Lab {
    pub(super) fn run(&self) -> Result<()> {
        let file = WebFile::at(&self.output, &Inputs::default())?;
        let tune = bundled::DEMO.iter().find(|it| it.0 == EXAMPLE_TUNE);
        let game = Arc::new(GameSource::BuiltIn.open()?.0);
        let mut world = World::new(game.clone());
        for _ in 0..TITLE_TICKS {
            // This leaves the cursor all but off the screen.
            world.tick(&[Input::PointAt(game.program.screen().corners().1)]);
        }
        let title =
            Art::of_world("title", world, &mut Locale::default()).source(&Look::default())?;
        let (title, (_, tune)) = title.zip(tune).context("the built-in game lacks an example")?;
        let length = file.write(&web_page::lab(&game, &title.to_png(), tune)?)?;
        terminal::print_line(format_args!(
            "{}: {length} bytes; open it in a browser",
            self.output.display()
        ))
    }
}
