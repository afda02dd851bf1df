//! Carries out what is typed.

use anyhow::{Context, Result, bail, ensure};

use super::debugger::Stepping;
use super::order::Order;
use super::{Goal, MAX_MINUTES, Message, Workshop, reports};
use crate::walk;
use rheum_engine::game::{Name, TICKS_PER_SECOND, Value};
use rheum_engine::session::Session;
use rheum_engine::world::{CallView, Focus, Observer, Serial, World};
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
        match Order::of(text.trim()) {
            Some((order, rest)) if order.takes(rest) => self.obey(session, order, rest),
            // A script of the game's may have an order's name.
            Some((order, _))
                if !self.game.program.scripts.contains_key(order.to_string().as_str()) =>
            {
                bail!("write `{}`", order.usage())
            }
            _ if self.is_unfinished(session.world(), &text) => {
                self.unfinished = text + "\n";
                Ok(())
            }
            _ => self.run_code(session, text.trim()),
        }
    }

    fn obey(&mut self, session: &mut Session, order: Order, rest: &str) -> Result<()> {
        let world = session.world();
        let lines = match order {
            Order::Help => Order::help().collect(),
            Order::Variables => reports::variables(world),
            Order::Tasks => reports::tasks(world, self.focus),
            Order::Task => self.turn_to(world, Focus { task: Serial(number(rest)?), call: 0 })?,
            Order::Frame => {
                self.turn_to(world, Focus { call: number(rest)?, ..self.focused(world)?.0 })?
            }
            Order::Stack => reports::stack(world, self.focused(world)?.0, &self.sources),
            Order::Locals => reports::locals(&self.focused(world)?.1),
            Order::Break if rest.is_empty() => reports::or_else(
                self.debugger.listing().into_values(),
                "there are no breakpoints or watches",
            ),
            Order::Break => vec![self.debugger.add_breakpoint(rest, &self.game.program)?],
            Order::Watch => {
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
            _ => return self.act(session, order, rest),
        };
        self.messages.extend(lines.into_iter().map(Message::Answer));
        Ok(())
    }

    fn act(&mut self, session: &mut Session, order: Order, rest: &str) -> Result<()> {
        match order {
            Order::Delete => {
                self.debugger.delete((!rest.is_empty()).then(|| number(rest)).transpose()?)?;
            }
            Order::Go => self.go(session, rest)?,
            Order::Do => self.play_sentence(session, rest)?,
            Order::Choose => self.choose(session, rest)?,
            Order::Step | Order::Next | Order::Finish => self.step(session.world(), order)?,
            Order::Continue => {
                let usual =
                    if self.debugger.is_attentive() { Goal::Stop } else { Goal::PlayersTurn };
                self.set_off(self.goal.filter(|&goal| goal != Goal::Stop).unwrap_or(usual));
            }
            Order::Pause => self.pause(),
            Order::Tick => self.run_ticks(session, ticks(rest, session.world())?),
            Order::Rewind => self.rewind(session, ticks(rest, session.world())?)?,
            Order::Restart => {
                session.replace_world(World::new(self.game.clone()));
                self.leave_the_present(session);
            }
            Order::Quit => session.quit(),
            _ => {}
        }
        Ok(())
    }

    fn set_off(&mut self, goal: Goal) {
        (self.is_paused, self.goal, self.is_due) = (false, Some(goal), true);
    }

    fn pause(&mut self) {
        self.is_paused = true;
        self.debugger.step(None);
    }

    pub(crate) fn toggle_pause(&mut self) {
        if self.is_paused { self.is_paused = false } else { self.pause() }
    }

    /// The first is the rest of any tick that has been halted.
    pub(crate) fn run_ticks(&mut self, session: &mut Session, ticks: usize) {
        self.pause();
        if !(0..ticks).any(|_| self.advance(session)) {
            self.answer(format!("at tick {}", session.world().ticks_played()));
        }
    }

    pub(crate) fn rewind(&mut self, session: &mut Session, ticks: usize) -> Result<()> {
        ensure!(ticks > 0 && session.rewind(ticks), "there is nothing to go back to");
        self.pause();
        self.leave_the_present(session);
        self.answer(format!("at tick {}", session.world().ticks_played()));
        Ok(())
    }

    fn leave_the_present(&mut self, session: &mut Session) {
        (self.focus, self.goal) = (None, None);
        self.debugger.step(None);
        self.catch_up(session);
    }

    fn focused(&self, world: &World) -> Result<(Focus, CallView)> {
        let focused = self.focus.and_then(|focus| Some((focus, world.call_view(focus)?)));
        focused
            .context("no task has been stopped; `tasks` lists them, and `task NUMBER` turns to one")
    }

    fn turn_to(&mut self, world: &World, focus: Focus) -> Result<Vec<String>> {
        ensure!(world.has_task(focus.task), "there is no task {}", focus.task.0);
        let call = world.call_view(focus).context("the task has no such call")?;
        self.pause();
        self.focus = Some(focus);
        Ok(vec![format!("task {} in {}", focus.task.0, reports::place(&call, &self.sources))])
    }

    fn step(&mut self, world: &World, order: Order) -> Result<()> {
        let stepping = match self.focused(world) {
            Ok((Focus { task, call }, _)) => {
                let calls = world.task_views().into_iter().find(|it| it.serial == task);
                let depth = calls.map_or(0, |it| it.calls.len()) - call;
                let most_depth = match order {
                    Order::Next => depth,
                    Order::Finish => depth - 1,
                    _ => usize::MAX,
                };
                Stepping { task: Some(task), most_depth }
            }
            Err(error) if order == Order::Finish => return Err(error),
            Err(_) => Stepping { task: None, most_depth: usize::MAX },
        };
        self.debugger.step(Some(stepping));
        self.set_off(self.goal.unwrap_or(Goal::Stop));
        Ok(())
    }

    /// A cut-scene that is under way is skipped first, so that the story has all that it does.
    fn go(&mut self, session: &mut Session, room: &str) -> Result<()> {
        let rooms = &self.game.program.rooms;
        let (room, _) = rooms.get_key_value(room).with_context(|| {
            format!(
                "there is no room `{room}`{}",
                walk::suggestion(room, rooms.keys().map(Name::as_str))
            )
        })?;
        let (room, world) = (room.clone(), session.world_mut());
        let notes =
            [&[][..], &[rheum_engine::world::Input::Skip]].map(|inputs| world.tick(inputs).notes);
        world.jump_to(&room);
        self.hear(
            &rheum_engine::world::Output { notes: notes.concat(), ..Default::default() },
            session,
        );
        self.leave_the_present(session);
        if self.is_paused {
            self.advance(session);
        } else {
            self.set_off(Goal::PlayersTurn);
        }
        Ok(())
    }

    fn play_sentence(&mut self, session: &mut Session, words: &str) -> Result<()> {
        let (verb, first, second) = match words.split_whitespace().collect::<Vec<_>>()[..] {
            [verb, first] => (verb, first, None),
            [verb, first, second] | [verb, first, _, second] => (verb, first, Some(second.into())),
            _ => bail!("write `{}`", Order::Do.usage()),
        };
        let sentence = walk::sentence(verb, &first.into(), second.as_ref(), &self.game.program)?;
        ensure!(
            session.world().ticks_played() > 0,
            "the game has yet to begin; `continue` runs its opening"
        );
        session.world_mut().order(sentence)?;
        self.set_off(Goal::PlayersTurn);
        Ok(())
    }

    fn choose(&mut self, session: &mut Session, words: &str) -> Result<()> {
        let choices = session.world().choices();
        ensure!(!choices.is_empty(), "no dialogue is waiting for a choice");
        let place = match words.parse::<usize>() {
            Ok(number) if (1..=choices.len()).contains(&number) => number - 1,
            Ok(_) => bail!("the choices run from 1 to {}", choices.len()),
            Err(_) => walk::choice(words.trim_matches('"'), &choices)?,
        };
        session.world_mut().choose(place);
        self.set_off(Goal::PlayersTurn);
        Ok(())
    }
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T> {
    text.parse().ok().with_context(|| format!("`{text}` is not a number"))
}

/// A duration as the language writes it, or else one tick.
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
