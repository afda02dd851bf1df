//! Carries out what is typed.

use anyhow::{Context, Result, bail, ensure};

use super::command::ConsoleCommand;
use super::debugger::Stepping;
use super::{Goal, MAX_MINUTES, Message, Workshop, reports};
use crate::walk;
use rheum_engine::game::{Name, TICKS_PER_SECOND, Value};
use rheum_engine::session::Session;
use rheum_engine::world::tools::{CallView, Focus};
use rheum_engine::world::{Observer, Serial, World};
use rheum_script::{self as script, Extension};

const MAX_ENTRY_BYTES: usize = 100_000;

impl Workshop {
    /// Whether the next line will be added to a block that is still open.
    pub(crate) fn is_mid_entry(&self) -> bool {
        !self.unfinished.is_empty()
    }

    pub(crate) fn abandon_entry(&mut self) {
        self.unfinished.clear();
    }

    pub(crate) fn enter(&mut self, session: &mut Session, line: &str) -> Result<()> {
        let text = std::mem::take(&mut self.unfinished) + line;
        ensure!(text.len() <= MAX_ENTRY_BYTES, "an entry may have {MAX_ENTRY_BYTES} bytes");
        match ConsoleCommand::of(text.trim()) {
            Some((command, rest)) if command.takes(rest) => {
                self.run_command(session, command, rest)
            }
            // A script of the game's may have the same name as a console command.
            Some((command, _))
                if !self.game.program.scripts.contains_key(command.to_string().as_str()) =>
            {
                bail!("write `{}`", command.usage())
            }
            _ if self.is_unfinished(session.world(), &text) => {
                self.unfinished = text + "\n";
                Ok(())
            }
            _ => self.run_code(session, text.trim()),
        }
    }

    fn run_command(
        &mut self,
        session: &mut Session,
        command: ConsoleCommand,
        rest: &str,
    ) -> Result<()> {
        let world = session.world();
        let lines = match command {
            ConsoleCommand::Help => ConsoleCommand::help().collect(),
            ConsoleCommand::Variables => reports::variables(world),
            ConsoleCommand::Tasks => reports::tasks(world, self.focus),
            ConsoleCommand::Task => {
                self.focus_on(world, Focus { task: Serial(number(rest)?), call: 0 })?
            }
            ConsoleCommand::Frame => {
                self.focus_on(world, Focus { call: number(rest)?, ..self.focused(world)?.0 })?
            }
            ConsoleCommand::Stack => reports::stack(world, self.focused(world)?.0, &self.sources),
            ConsoleCommand::Locals => reports::locals(&self.focused(world)?.1),
            ConsoleCommand::Break if rest.is_empty() => reports::or_else(
                self.debugger.listing().into_values(),
                "there are no breakpoints or watches",
            ),
            ConsoleCommand::Break => vec![self.debugger.add_breakpoint(rest, &self.game.program)?],
            ConsoleCommand::Watch => {
                let locals = self.focused(world).into_iter().flat_map(|(_, call)| call.locals);
                let words: Vec<_> =
                    rest.split(|it: char| !it.is_alphanumeric() && !"-_.".contains(it)).collect();
                let local = locals
                    .map(|(name, _)| name)
                    .find(|it| !it.as_str().is_empty() && words.contains(&it.as_str()));
                local.map_or(Ok(()), |name| {
                    Err(anyhow::anyhow!("`{name}` is a local, and cannot be watched"))
                })?;
                vec![self.debugger.add_watch(rest, world)?]
            }
            _ => return self.act(session, command, rest),
        };
        self.messages.extend(lines.into_iter().map(Message::Answer));
        Ok(())
    }

    fn act(&mut self, session: &mut Session, command: ConsoleCommand, rest: &str) -> Result<()> {
        match command {
            ConsoleCommand::Delete => {
                self.debugger.delete((!rest.is_empty()).then(|| number(rest)).transpose()?)?;
            }
            ConsoleCommand::Go => self.go(session, rest)?,
            ConsoleCommand::Do => self.play_sentence(session, rest)?,
            ConsoleCommand::Choose => self.choose(session, rest)?,
            ConsoleCommand::Step | ConsoleCommand::Next | ConsoleCommand::Finish => {
                self.step(session.world(), command)?;
            }
            ConsoleCommand::Continue => {
                let usual = if self.debugger.is_active() { Goal::Stop } else { Goal::PlayersTurn };
                self.run_towards(self.goal.filter(|&goal| goal != Goal::Stop).unwrap_or(usual));
            }
            ConsoleCommand::Pause => self.pause(),
            ConsoleCommand::Tick => self.run_ticks(session, ticks(rest, session.world())?),
            ConsoleCommand::Rewind => self.rewind(session, ticks(rest, session.world())?)?,
            ConsoleCommand::Restart => {
                session.replace_world(World::new(self.game.clone()));
                self.reset_after_jump(session);
            }
            ConsoleCommand::Quit => session.quit(),
            _ => {}
        }
        Ok(())
    }

    fn run_towards(&mut self, goal: Goal) {
        (self.is_paused, self.goal, self.should_run) = (false, Some(goal), true);
    }

    fn pause(&mut self) {
        self.is_paused = true;
        self.debugger.step(None);
    }

    pub(crate) fn toggle_pause(&mut self) {
        if self.is_paused { self.is_paused = false } else { self.pause() }
    }

    /// Pauses the game and runs `ticks` ticks. If the debugger has halted a tick, the rest of it
    /// counts as the first.
    pub(crate) fn run_ticks(&mut self, session: &mut Session, ticks: usize) {
        self.pause();
        if !(0..ticks).any(|_| self.advance(session)) {
            self.answer(format!("at tick {}", session.world().ticks_played()));
        }
    }

    pub(crate) fn rewind(&mut self, session: &mut Session, ticks: usize) -> Result<()> {
        ensure!(ticks > 0 && session.rewind(ticks), "there is nothing to go back to");
        self.pause();
        self.reset_after_jump(session);
        self.answer(format!("at tick {}", session.world().ticks_played()));
        Ok(())
    }

    /// Drops the focus, the goal and any stepping, after the world has been replaced or has changed
    /// room.
    fn reset_after_jump(&mut self, session: &mut Session) {
        (self.focus, self.goal) = (None, None);
        self.debugger.step(None);
        self.adopt_latest_game(session);
    }

    fn focused(&self, world: &World) -> Result<(Focus, CallView)> {
        let focused = self.focus.and_then(|focus| Some((focus, world.call_view(focus)?)));
        focused
            .context("no task has been stopped; `tasks` lists them, and `task NUMBER` turns to one")
    }

    fn focus_on(&mut self, world: &World, focus: Focus) -> Result<Vec<String>> {
        ensure!(world.has_task(focus.task), "there is no task {}", focus.task.0);
        let call = world.call_view(focus).context("the task has no such call")?;
        self.pause();
        self.focus = Some(focus);
        Ok(vec![format!("task {} in {}", focus.task.0, reports::location(&call, &self.sources))])
    }

    fn step(&mut self, world: &World, command: ConsoleCommand) -> Result<()> {
        let stepping = match self.focused(world) {
            Ok((Focus { task, call }, _)) => {
                let calls = world.task_views().into_iter().find(|it| it.serial == task);
                let depth = calls.map_or(0, |it| it.calls.len()) - call;
                let max_depth = match command {
                    ConsoleCommand::Next => depth,
                    ConsoleCommand::Finish => depth - 1,
                    _ => usize::MAX,
                };
                Stepping { task: Some(task), max_depth }
            }
            Err(error) if command == ConsoleCommand::Finish => return Err(error),
            Err(_) => Stepping { task: None, max_depth: usize::MAX },
        };
        self.debugger.step(Some(stepping));
        self.run_towards(self.goal.unwrap_or(Goal::Stop));
        Ok(())
    }

    /// Jumps to `room`. A cut-scene that is under way is skipped first, so that all its effects on
    /// the story happen.
    fn go(&mut self, session: &mut Session, room: &str) -> Result<()> {
        let rooms = &self.game.program.rooms;
        let (room, _) = rooms.get_key_value(room).with_context(|| {
            format!(
                "there is no room `{room}`{}",
                walk::suggestion(room, rooms.keys().map(Name::as_str))
            )
        })?;
        let (room, world) = (room.clone(), session.world_mut());
        let notes = [&[][..], &[rheum_engine::world::Input::Skip]]
            .map(|inputs| world.tick(inputs).messages);
        world.jump_to(&room);
        self.report_output(
            &rheum_engine::world::Output { messages: notes.concat(), ..Default::default() },
            session,
        );
        self.reset_after_jump(session);
        if self.is_paused {
            self.advance(session);
        } else {
            self.run_towards(Goal::PlayersTurn);
        }
        Ok(())
    }

    fn play_sentence(&mut self, session: &mut Session, words: &str) -> Result<()> {
        let (verb, first, second) = match words.split_whitespace().collect::<Vec<_>>()[..] {
            [verb, first] => (verb, first, None),
            [verb, first, second] | [verb, first, _, second] => (verb, first, Some(second.into())),
            _ => bail!("write `{}`", ConsoleCommand::Do.usage()),
        };
        let sentence = walk::sentence(verb, &first.into(), second.as_ref(), &self.game.program)?;
        ensure!(
            session.world().ticks_played() > 0,
            "the game has yet to begin; `continue` runs its opening"
        );
        session.world_mut().order(sentence)?;
        self.run_towards(Goal::PlayersTurn);
        Ok(())
    }

    fn choose(&mut self, session: &mut Session, words: &str) -> Result<()> {
        let choices = session.world().choices();
        ensure!(!choices.is_empty(), "no dialogue is waiting for a choice");
        let index = match words.parse::<usize>() {
            Ok(number) if (1..=choices.len()).contains(&number) => number - 1,
            Ok(_) => bail!("the choices run from 1 to {}", choices.len()),
            Err(_) => walk::choice(words.trim_matches('"'), &choices)?,
        };
        session.world_mut().choose(index);
        self.run_towards(Goal::PlayersTurn);
        Ok(())
    }
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T> {
    text.parse().ok().with_context(|| format!("`{text}` is not a number"))
}

/// Evaluates a duration in the script language, in ticks. An empty `text` is one tick.
fn ticks(text: &str, world: &World) -> Result<usize> {
    if text.is_empty() {
        return Ok(1);
    }
    let Extension { program, routine } = script::compile_expression(&world.game().program, text)?;
    match world.evaluate(&program, routine)? {
        Value::Number(ticks) if (0..=MAX_MINUTES * 60 * TICKS_PER_SECOND).contains(&ticks) => {
            Ok(ticks as usize)
        }
        _ => bail!("write a duration of up to {MAX_MINUTES} minutes, such as `30` or `2 seconds`"),
    }
}
