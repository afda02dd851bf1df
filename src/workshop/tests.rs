//! The workshop as an author meets it, with no window.

mod building;
mod debugging;
mod editing;
#[cfg(feature = "lua")]
mod lua;
mod reloading;
mod typing;

use std::fs;

use super::*;
use crate::walk::GameSource;
use rheum_engine::session::Saves;
use rheum_engine::world::World;

struct Author {
    folder: tempfile::TempDir,
    /// The file that the test edits.
    file: &'static str,
    workshop: Workshop,
    session: Session,
}

impl Author {
    fn of(source: &str) -> Self {
        Self::of_files(&[("a.rheum", source)])
    }

    fn of_files(files: &[(&'static str, &str)]) -> Self {
        let (folder, file) = (tempfile::tempdir().unwrap(), files[0].0);
        for (name, source) in files {
            fs::write(folder.path().join(name), source).unwrap();
        }
        Self::in_folder(folder, file)
    }

    fn in_folder(folder: tempfile::TempDir, file: &'static str) -> Self {
        let mut project = Project::new(GameSource::At(folder.path().into()), &[]);
        let (game, sources) = project.build().unwrap_or_else(|error| panic!("{error}"));
        let mut session = Session::new(World::new(game.into()), Saves::default());
        Self { folder, file, workshop: Workshop::new(project, sources, &mut session), session }
    }

    fn source(&self) -> String {
        fs::read_to_string(self.folder.path().join(self.file)).unwrap()
    }

    /// Changes the file, as another program would.
    fn write(&self, from: &str, to: &str) {
        assert!(self.source().contains(from), "{from}");
        fs::write(self.folder.path().join(self.file), self.source().replacen(from, to, 1)).unwrap();
    }

    fn edit(&mut self, from: &str, to: &str) -> String {
        self.write(from, to);
        self.workshop.reload(&mut self.session);
        self.heard()
    }

    fn heard(&mut self) -> String {
        let words = |message| match message {
            Message::Answer(text)
            | Message::Location(text)
            | Message::Said(text)
            | Message::Fault(text) => text,
            Message::Broken(error) => script::in_brief(&error),
        };
        self.workshop.take_messages().into_iter().map(words).collect::<Vec<_>>().join("\n")
    }

    /// Types `lines` at the console, and returns all the answers.
    fn enter(&mut self, lines: &str) -> String {
        for line in lines.lines() {
            match self.workshop.enter(&mut self.session, line) {
                Ok(()) => self.workshop.run_to_goal(&mut self.session),
                Err(error) => self.workshop.answer(format!("error: {error:#}")),
            }
        }
        self.heard()
    }

    /// Runs `ticks` ticks, and returns what the game logs.
    fn logs_in(&mut self, ticks: usize) -> Vec<String> {
        let heard = self.enter(&format!("tick {ticks}"));
        heard
            .lines()
            .filter_map(|line| Some(line.strip_prefix(self.file)?.split_once(": ")?.1.into()))
            .collect()
    }
}
