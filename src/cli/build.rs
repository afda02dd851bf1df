//! `rheum build`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rheum_engine::game::Game;
use rheum_frontend::flags::{format_of, refuse_flags};

use super::outputs::{Kind, WebFile, WebFormat, ensure_apart};
use crate::files::{self, InFile, Inputs, Output};
use crate::standalone::{self, LICENCES, Runtime};
use crate::walk::{GameSource, Walk};
use crate::{Plugs, terminal, web_page};

/// Systems take a file with one of these extensions for a program.
const PROGRAM_EXTENSIONS: [&str; 4] = ["exe", "com", "app", "appimage"];

#[derive(clap::Args)]
pub(super) struct Build {
    /// A game's folder, a built game, or built-in
    game: PathBuf,
    /// A built game such as my.game, in which what has not changed is kept; an .html that plays it in
    /// a browser; or a .zip of that page, for itch.io
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Write a program that plays the game with nothing else installed, and its licences beside it
    #[arg(long)]
    standalone: bool,
    /// A rheum program for the system that it is to run on [default: this one]
    #[arg(long, value_name = "FILE", requires = "standalone")]
    runtime: Option<PathBuf>,
    /// Let the page play this .walk first. The player takes over where it ends
    #[arg(long, value_name = "WALK", conflicts_with = "standalone")]
    replay: Option<PathBuf>,
}

impl Build {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<()> {
        let output = &self.output;
        ensure!(
            self.standalone || !PROGRAM_EXTENSIONS.contains(&files::extension_of(output).as_str()),
            "{}: a built game is data, not a program; add --standalone, or end the name in .game",
            output.display()
        );
        let is_page = format_of::<WebFormat>(output).is_ok();
        refuse_flags("a web page", &[("--standalone", self.standalone && is_page)])?;
        refuse_flags(
            "anything but a web page",
            &[("--replay", self.replay.is_some() && !is_page)],
        )?;
        let (game, _) = GameSource::named(&self.game).open()?;
        ensure_apart(output, &self.game, &game)?;
        if self.standalone {
            return self.write_program(&game);
        }
        if is_page {
            return self.write_page(&game.into(), plugs);
        }
        let file = Kind::Game.at(output, &Inputs::default())?;
        let package = game.package(&files::read(output).unwrap_or_default())?;
        // A file past the limit on inputs could never be opened again.
        files::ensure_readable_length(package.bytes.len() as u64).in_file(output)?;
        file.write(&package.bytes)?;
        let (packed, all) = (package.packed.len(), game.paths().count());
        terminal::print(format_args!(
            "{}: {} bytes; {packed} of {all} files packed, {} kept",
            output.display(),
            package.bytes.len(),
            all - packed
        ))
    }

    fn write_page(&self, game: &Arc<Game>, plugs: &Plugs) -> Result<()> {
        let output = &self.output;
        let file = WebFile::at(output, &Inputs::of(&self.replay))?;
        let tape = |walk: &Path| Walk::read(walk)?.tape_for_page(game.clone(), plugs)?.to_file();
        let tape = self.replay.as_deref().map(tape).transpose()?;
        let page = web_page::player(game, &game.package(&[])?.bytes, tape.as_deref());
        let length = file.write(&page.in_file(output)?)?;
        terminal::print_line(format_args!("{}: {length} bytes", output.display()))
    }

    fn write_program(&self, game: &Game) -> Result<()> {
        let output = &self.output;
        let own = || std::env::current_exe().context("rheum cannot find itself; give --runtime");
        let runtime_path = self.runtime.clone().map_or_else(own, Ok)?;
        let runtime = Runtime::read(files::read(&runtime_path)?).in_file(&runtime_path)?;
        let is_named_exe = files::extension_of(output) == "exe";
        ensure!(
            is_named_exe == runtime.is_for_windows(),
            "{}: {}",
            output.display(),
            if is_named_exe {
                "an .exe is for Windows; give a rheum for Windows as --runtime rheum.exe"
            } else {
                "the name of a program for Windows must end in .exe"
            }
        );

        let inputs = Inputs::of([&runtime_path]).and(game.paths_on_disk());
        let file = Output::guarded(output, &inputs, |path| {
            let may_go = path.metadata()?.len() == 0 || standalone::game_in_file(path).is_some();
            ensure!(may_go, "this is not a standalone game; choose another name or remove it");
            Ok(())
        })?;
        let (licences_path, heading) = (licences_beside(output), LICENCES.lines().next());
        let is_own = |file: &[u8]| String::from_utf8_lossy(file).lines().next() == heading;
        let licences = Output::unnamed(&licences_path, &inputs, is_own)?;

        let package = game.package(&standalone::game_in_file(output).unwrap_or_default())?;
        let program = runtime.with_game(game, &package.bytes).in_file(&runtime_path)?;
        let written = file.stage(&program)?;
        written.make_executable().in_file(output)?;
        files::commit(vec![written, licences.stage(LICENCES.as_bytes())?])?;
        terminal::print_line(format_args!(
            "{}: {} bytes; give it out with {}",
            output.display(),
            program.len(),
            licences_path.display()
        ))
    }
}

fn licences_beside(program: &Path) -> PathBuf {
    let mut name = program.file_stem().unwrap_or_default().to_owned();
    name.push("-licences.txt");
    program.with_file_name(name)
}
