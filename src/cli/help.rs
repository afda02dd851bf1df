//! `rheum completions` and `rheum man`, both made from the command line's own description.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap_complete::Shell;

use crate::{files, terminal};

#[derive(clap::Args)]
pub(super) struct Completions {
    /// The shell that is to read them
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self, mut program: clap::Command) -> Result<()> {
        let (name, mut script) = (program.get_name().to_owned(), Vec::new());
        clap_complete::generate(self.shell, &mut program, name, &mut script);
        terminal::print(String::from_utf8(script)?.trim_end())
    }
}

#[derive(clap::Args)]
pub(super) struct Man {
    /// Write it into this folder, with a page for each command
    #[arg(short, long, value_name = "FOLDER")]
    output: Option<PathBuf>,
}

impl Man {
    pub(super) fn run(&self, program: clap::Command) -> Result<()> {
        let mut program = program.disable_help_subcommand(true);
        program.build();
        match &self.output {
            Some(folder) => write_pages(&program, folder),
            None => terminal::print(page_of(&program)?.1.trim_end()),
        }
    }
}

/// The name of its file, and its text.
fn page_of(command: &clap::Command) -> Result<(String, String)> {
    let source = concat!("rheum ", env!("CARGO_PKG_VERSION"));
    let (page, mut text) = (clap_mangen::Man::new(command.clone()).source(source), Vec::new());
    page.render(&mut text)?;
    Ok((page.get_filename(), String::from_utf8(text)?))
}

fn write_pages(command: &clap::Command, folder: &Path) -> Result<()> {
    let (name, text) = page_of(command)?;
    files::write_with_folders(&folder.join(name), text.as_bytes())?;
    command.get_subcommands().try_for_each(|command| write_pages(command, folder))
}
