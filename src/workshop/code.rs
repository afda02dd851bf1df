//! Runs code that is typed, in whichever language it is.

use std::sync::Arc;

use anyhow::Result;
use strum::VariantArray;

use super::command::ConsoleCommand;
use super::debugger::lua_call;
use super::{Goal, Workshop};
use rheum_engine::game::{Game, Value};
use rheum_engine::session::Session;
use rheum_engine::world::World;
use rheum_engine::world::tools::Answer;
use rheum_script::{self as script, Entered, Extension, lua};

impl Workshop {
    /// Whether a typed line is Lua: it is if the focus is on a Lua call, or if it looks like Lua
    /// and the game has some.
    fn is_lua(&self, world: &World, text: &str) -> bool {
        self.game.program.lua.is_some()
            && (lua::looks_like_lua(text) || lua_call(world, self.focus).is_some())
    }

    pub(super) fn is_unfinished(&self, world: &World, text: &str) -> bool {
        if self.is_lua(world, text) {
            lua::is_unfinished_lua(text)
        } else {
            script::is_unfinished(text)
        }
    }

    fn compile(&self, world: &World, text: &str) -> Result<Entered> {
        let game = world.game();
        let in_lua = || lua::compile_lua_line(&game.program, text, lua_call(world, self.focus));
        if let Some(extension) = self.is_lua(world, text).then(in_lua).flatten() {
            return Ok(Entered::Statements(extension));
        }
        let call = self.focus.and_then(|focus| world.call_view(focus));
        let locals: Vec<_> =
            call.into_iter().flat_map(|call| call.locals).map(|(name, _)| name).collect();
        script::compile_line(game, text, &locals).or_else(|error| {
            // A single word that the script language does not know may be one of Lua's globals.
            let is_one_word = text.chars().all(|it| it.is_alphanumeric() || it == '_');
            let near = script::nearest(
                text,
                ConsoleCommand::VARIANTS.iter().map(ConsoleCommand::to_string),
            );
            let error = near.map_or(error, |command| {
                anyhow::anyhow!("nothing is called `{text}`; did you mean `{command}`?")
            });
            is_one_word.then(in_lua).flatten().map(Entered::Statements).ok_or(error)
        })
    }

    /// The latest build, plus a new compilation of each typed line that `world` is still running.
    pub(super) fn with_running_lines(&self, world: &World) -> Arc<Game> {
        let old = &world.game().program;
        world.running_lines().fold(self.game.clone(), |game, id| {
            let text = old.routine(id).map_or("", |routine| &routine.title);
            let entered = if old.is_lua(id) {
                lua::compile_lua_line(&game.program, text, None).map(Entered::Statements)
            } else {
                script::compile_line(&game, text, old.locals_at(id, 0)).ok()
            };
            match entered {
                Some(Entered::Statements(it) | Entered::Expression(it)) => {
                    game.with_code(it.program, text).into()
                }
                _ => game,
            }
        })
    }

    pub(crate) fn run_code(&mut self, session: &mut Session, text: &str) -> Result<()> {
        let game = session.world().game().clone();
        let (Extension { program, routine }, is_expression) =
            match self.compile(session.world(), text)? {
                Entered::Expression(extension) => (extension, true),
                Entered::Statements(extension) => (extension, false),
                Entered::Declarations(game) => {
                    self.switch_to_game(session, game.into());
                    return Ok(());
                }
            };
        let extended = game.with_code(program, text).into();
        let locals_from = self.focus.filter(|_| !self.is_lua(session.world(), text));
        let (answer, output) =
            session.world_mut().run_line(extended, routine, locals_from, &mut self.debugger);
        session.serve_later(&output.requests);
        let has_stopped = self.report_output(&output, session);
        // The debugger is not told of changes made while the world is halted, so its watches must
        // not blame them on the next task.
        self.debugger.follow_world(session.world());
        match answer? {
            Answer::Value(value) if is_expression || value != Value::Nothing => {
                self.answer(value.to_string());
            }
            Answer::UnderWay(task) if !session.world().is_halted() => {
                (self.goal, self.should_run) = (Some(Goal::EndOf(task)), !has_stopped);
            }
            Answer::Value(_) | Answer::UnderWay(_) => {}
        }
        Ok(())
    }
}
