//! `rheum completions` and `rheum man`, both made from the command line's own description.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap_complete::Shell;

use crate::files::{self, InFile, Inputs, Output};
use crate::terminal;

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

/// The file name and the text of a command's manual page.
fn page_of(command: &clap::Command) -> Result<(String, String)> {
    let source = concat!("rheum ", env!("CARGO_PKG_VERSION"));
    let (page, mut text) = (clap_mangen::Man::new(command.clone()).source(source), Vec::new());
    page.render(&mut text)?;
    Ok((page.get_filename(), String::from_utf8(text)?))
}

fn pages_of(command: &clap::Command) -> Result<Vec<(String, String)>> {
    let mut pages = vec![page_of(command)?];
    for command in command.get_subcommands() {
        pages.extend(pages_of(command)?);
    }
    Ok(pages)
}

/// Whether the title line gives some version of rheum as the page's source.
fn is_own_page(file: &[u8]) -> bool {
    let is_own_title = |line: &str| line.starts_with(".TH rheum") && line.contains("\"rheum ");
    String::from_utf8_lossy(file).lines().any(is_own_title)
}

fn write_pages(command: &clap::Command, folder: &Path) -> Result<()> {
    let pages = pages_of(command)?;
    std::fs::create_dir_all(folder).in_file(folder)?;
    let stage = |(name, text): &(String, String)| {
        Output::unnamed(&folder.join(name), &Inputs::default(), is_own_page)?.stage(text.as_bytes())
    };
    files::commit(pages.iter().map(stage).collect::<Result<_>>()?)
}
