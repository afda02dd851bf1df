//! Carries out what is typed.

use anyhow::{Context, Result, bail, ensure};

use super::command::ConsoleCommand;
use super::debugger::Line;
use super::{Goal, MAX_MINUTES, Message, Workshop, reports};
use crate::walk;
use rheum_engine::game::{Name, TICKS_PER_SECOND, Value};
use rheum_engine::session::Session;
use rheum_engine::world::tools::Focus;
use rheum_engine::world::{Observer, Serial, World};
use rheum_script::{self as script, Extension};

const MAX_ENTRY_BYTES: usize = 100_000;
/// How many lines `source` shows on either side.
const SOURCE_RADIUS: u32 = 4;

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

    /// Carries out a command, with what is typed after its name.
    pub(crate) fn run_command(
        &mut self,
        session: &mut Session,
        command: ConsoleCommand,
        rest: &str,
    ) -> Result<()> {
        let world = session.world();
        let lines = match command {
            ConsoleCommand::Help => {
                ConsoleCommand::help().map(|(usage, what)| format!("{usage}: {what}")).collect()
            }
            ConsoleCommand::Variables => reports::variables(world),
            ConsoleCommand::Tasks => reports::tasks(world, self.focus),
            ConsoleCommand::Task => {
                return self.focus_on(world, Focus { task: Serial(number(rest)?), call: 0 });
            }
            ConsoleCommand::Frame => {
                return self
                    .focus_on(world, Focus { call: number(rest)?, ..self.focused(world)?.0 });
            }
            ConsoleCommand::Stack => reports::stack(world, self.focused(world)?.0, &self.sources),
            ConsoleCommand::Locals => reports::locals(&self.focused(world)?.1),
            ConsoleCommand::Source => {
                let lines =
                    reports::lines_around(&self.focused(world)?.1, SOURCE_RADIUS, &self.sources);
                reports::or_else(lines.iter().map(ToString::to_string), "this code has no source")
            }
            ConsoleCommand::Break if rest.is_empty() => reports::or_else(
                self.debugger.listing().into_values(),
                "there are no breakpoints or watches",
            ),
            ConsoleCommand::Break => {
                let (place, condition) =
                    rest.split_once(" if ").map_or((rest, None), |it| (it.0, Some(it.1)));
                let line = Line::named(place.trim(), &self.game.program)?;
                line.check_condition(condition, &self.game.program)?;
                let number = self.debugger.set_breakpoint(line, condition);
                Vec::from_iter(self.debugger.listing().remove(&number))
            }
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
                let number = self.debugger.add_watch(rest, None, world)?;
                Vec::from_iter(self.debugger.listing().remove(&number))
            }
            _ => return self.act(session, command, rest),
        };
        self.messages.extend(lines.into_iter().map(Message::Answer));
        Ok(())
    }

    fn act(&mut self, session: &mut Session, command: ConsoleCommand, rest: &str) -> Result<()> {
        match command {
            ConsoleCommand::Delete => {
                let meant = (!rest.is_empty()).then(|| number::<u32>(rest)).transpose()?;
                let has_deleted = self.debugger.delete(|it| meant.is_none_or(|meant| meant == it));
                ensure!(has_deleted, "there is no such breakpoint or watch");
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
            ConsoleCommand::StepBack => self.step_back(session)?,
            ConsoleCommand::ContinueBack => self.continue_back(session, usize::MAX)?,
            ConsoleCommand::Pause => self.pause(),
            ConsoleCommand::Tick => self.run_ticks(session, ticks(rest, session.world())?),
            ConsoleCommand::Rewind => self.rewind(session, ticks(rest, session.world())?)?,
            ConsoleCommand::Restart => self.restart(session),
            ConsoleCommand::Quit => session.quit(),
            _ => {}
        }
        Ok(())
    }

    /// Jumps to `room`. A cut-scene that is under way is skipped first, so that all its effects on
    /// the story happen.
    pub(super) fn go(&mut self, session: &mut Session, room: &str) -> Result<()> {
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
