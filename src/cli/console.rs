//! `rheum console`.

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::Verdict;
use super::load::{LOAD_HELP, starting_world};
use crate::project::Project;
use crate::walk::GameSource;
use crate::workshop::{Message, Vocabulary, Workshop, history_path};
use crate::{files, terminal};
use rheum_engine::session::{Saves, Session};

/// The most of a line that is read. It is far more than the workshop accepts, so that the workshop
/// gives the error.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// How many lines of source a terminal shows on either side of a stop.
const LINES_AROUND_STOP: u32 = 2;

#[derive(clap::Args)]
pub(super) struct Console {
    /// A game's folder, a built game, or built-in
    #[arg(default_value = ".")]
    game: PathBuf,
    #[arg(long, value_name = "SAVE", help = LOAD_HELP)]
    load: Option<PathBuf>,
    /// Lay this file's scripts over the game's; repeatable
    #[arg(long, value_name = "FILE")]
    patch: Vec<PathBuf>,
}

struct ConsoleSession {
    workshop: Workshop,
    session: Session,
    is_on_terminal: bool,
}

impl Console {
    pub(super) fn run(&self) -> Result<Verdict> {
        let mut project = Project::new(GameSource::named(&self.game), &self.patch).watched()?;
        let (game, sources) = project.build()?;
        let (world, _) = starting_world(self.load.as_deref(), None, &Arc::new(game))?;
        let mut session = Session::new(world, Saves::default());
        let workshop = Workshop::new(project, sources, &mut session);
        let mut console =
            ConsoleSession { workshop, session, is_on_terminal: io::stdin().is_terminal() };
        if console.is_on_terminal {
            console.converse().map(|()| Verdict::Passed)
        } else {
            console.read_pipe()
        }
    }
}

impl ConsoleSession {
    /// Runs one typed line. The inner error is the line's own, and the outer is a failure to print.
    fn enter(&mut self, line: &str) -> Result<Result<Verdict>> {
        let Self { workshop, session, .. } = self;
        workshop.reload_if_changed(session);
        let outcome = workshop.enter(session, line).map(|()| workshop.run_to_goal(session));
        let mut verdict = Verdict::Passed;
        for message in workshop.take_messages() {
            match message {
                Message::Answer(text) | Message::Said(text) => terminal::print_line(text)?,
                Message::Location(text) => {
                    terminal::print_line(text)?;
                    let lines = workshop.lines_around(session.world(), LINES_AROUND_STOP);
                    lines
                        .iter()
                        .filter(|_| self.is_on_terminal)
                        .try_for_each(terminal::print_line)?;
                }
                Message::Broken(error) => super::complain(&error),
                Message::Fault(text) => {
                    terminal::note(text);
                    verdict = Verdict::Failed;
                }
            }
        }
        Ok(outcome.map(|()| verdict))
    }

    fn read_pipe(&mut self) -> Result<Verdict> {
        let (mut verdict, mut input) = (Verdict::Passed, io::stdin().lock());
        for number in 1_u64.. {
            let mut bytes = Vec::new();
            let length = (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)?;
            if length == 0 || self.session.has_quit() {
                break;
            }
            anyhow::ensure!((length as u64) < MAX_LINE_BYTES, "line {number} is too long");
            let text = files::text_of(&bytes).map_err(|_| anyhow!("line {number} is not UTF-8"))?;
            for line in text.lines() {
                verdict = verdict.max(self.enter(line)?.unwrap_or_else(|error| {
                    terminal::note(error.context(format!("line {number}")));
                    Verdict::BadInput
                }));
            }
        }
        anyhow::ensure!(!self.workshop.is_mid_entry(), "the input ends inside a block");
        Ok(verdict)
    }

    fn converse(&mut self) -> Result<()> {
        let config = Config::builder().completion_type(CompletionType::List).auto_add_history(true);
        let mut editor = Editor::<Completions, FileHistory>::with_config(config.build())?;
        // The history is a convenience, and there is none the first time.
        history_path().inspect(|path| _ = editor.load_history(path));
        terminal::report("The game stands still between lines. `help` lists what to type.");
        while !self.session.has_quit() {
            editor.set_helper(Some(Completions(self.workshop.vocabulary(self.session.world()))));
            match editor.readline(if self.workshop.is_mid_entry() { "| " } else { "> " }) {
                Ok(line) => _ = self.enter(&line)?.map_err(terminal::note),
                Err(ReadlineError::Interrupted) => self.workshop.abandon_entry(),
                Err(ReadlineError::Eof) => break,
                Err(error) => return Err(error.into()),
            }
            history_path().inspect(|path| _ = editor.append_history(path));
        }
        Ok(())
    }
}

struct Completions(Vocabulary);

impl Completer for Completions {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.0.complete(&line[..cursor]))
    }
}

impl Helper for Completions {}
impl rustyline::highlight::Highlighter for Completions {}
impl rustyline::validate::Validator for Completions {}
impl rustyline::hint::Hinter for Completions {
    type Hint = String;
}
