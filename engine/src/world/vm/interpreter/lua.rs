//! The two instructions that a Lua function's routine is made of.

use anyhow::{Context, Result, bail, ensure};

use super::{Notification, Run, Thread};
use crate::game::lua::choices::ChoiceSite;
use crate::game::{LuaCode, Program, RoutineId, Value};
use crate::world::CONSOLE_FILE;
use crate::world::vm::bytecode::Instruction;
use crate::world::vm::lua::{Coroutine, Message, Place, Reply, Request, fit};
use crate::world::vm::tasks::StopReason;

/// The time slices, of 10,000 instructions each, that a Lua task may use without waiting.
const MAX_TIME_SLICES: u32 = 200;
/// Under a debugger Lua yields at each line instead, and this many lines count as a time slice.
const LINES_PER_TIME_SLICE: u32 = 200;
const TOO_LONG: &str =
    "this has run too long without waiting, as a loop does that lacks `break_here` or `sleep_for`";

impl Thread {
    /// The stack slots of the file, the line and the depth of calls, if the call at an index is of
    /// a Lua function.
    fn lua_locals(&self, program: &Program, index: usize) -> Option<std::ops::Range<usize>> {
        let call = self.calls.get(index).filter(|call| program.is_lua(call.routine))?;
        let end = call.base.saturating_add(program.routine(call.routine)?.locals.into());
        Some(end.checked_sub(LuaCode::OWN_LOCALS.into())?..end).filter(|_| end <= self.stack.len())
    }

    /// The file and line of an offset in the innermost call.
    pub(super) fn source_at<'a>(
        &self,
        program: &'a Program,
        (routine, offset): (RoutineId, usize),
    ) -> Option<(&'a str, u32)> {
        let in_lua = || {
            let index = self
                .calls
                .len()
                .checked_sub(1)
                .filter(|&index| self.calls[index].routine == routine)?;
            let [Value::Text(file), Value::Number(line), _] =
                &self.stack[self.lua_locals(program, index)?]
            else {
                return None;
            };
            Some((program.lua.as_ref()?.files.get_key_value(&**file)?.0.as_str(), *line as u32))
        };
        in_lua()
            .or_else(|| program.routine(routine).map(|it| (it.file.as_str(), it.line_at(offset))))
    }

    /// The depth of the call stack, counting Lua's own calls.
    pub(super) fn depth(&self, program: &Program) -> usize {
        let calls = |index| match self.lua_locals(program, index).map(|locals| &self.stack[locals])
        {
            Some([.., Value::Number(depth)]) => *depth as usize,
            _ => 1,
        };
        (0..self.calls.len()).map(calls).sum()
    }
}

/// Checks a value from Lua against the engine's limits on texts and lists, which Lua does not know.
fn within_limits(value: &Value) -> Result<Value> {
    match value {
        Value::Text(text) => Value::text(text),
        Value::List(items) => Value::list(all_within_limits(items)?),
        Value::Map(_) => Value::map_of_parts(&all_within_limits(&value.parts())?),
        other => Ok(other.clone()),
    }
}

fn all_within_limits(values: &[Value]) -> Result<Vec<Value>> {
    values.iter().map(within_limits).collect()
}

impl Run<'_> {
    fn coroutine(&self) -> Coroutine {
        Coroutine {
            task: self.world.activity.tasks[self.task].serial,
            depth: self.thread.calls.len(),
        }
    }

    fn own_locals(&mut self) -> Result<&mut [Value]> {
        let locals = self.thread.lua_locals(self.program, self.thread.calls.len() - 1);
        Ok(&mut self.thread.stack[locals.context("this is no Lua function")?])
    }

    /// Makes the coroutine of a Lua function, with the first `count` locals as its arguments.
    pub(super) fn start_lua(&mut self, count: u8) -> Result<Value> {
        let routine = self.program.routine(self.at.0).context("unknown routine")?;
        let function =
            if routine.file == CONSOLE_FILE { CONSOLE_FILE } else { &routine.title }.into();
        let arguments = (0..count).map(|slot| self.local(slot).cloned()).collect::<Result<_>>()?;
        let alive = self.world.tasks().map(|task| task.serial).collect();
        let message = Message::Start { coroutine: self.coroutine(), function, arguments, alive };
        self.world.lua.send(message).map(|_| Value::Nothing)
    }

    /// Gives the coroutine the answer on the stack. Until it returns, this instruction is to run
    /// again, with the answer to whatever it has asked next.
    pub(super) fn resume_lua(&mut self) -> Result<Option<StopReason>> {
        let (mut answer, end) =
            (Ok(self.pop()?), self.thread.calls.last().map_or(0, |it| it.offset));
        self.jump(self.at.1 as u16);
        loop {
            ensure!(
                self.lua_lines < MAX_TIME_SLICES * LINES_PER_TIME_SLICE && !self.is_nearly_spent(),
                TOO_LONG
            );
            let message = Message::Resume {
                coroutine: self.coroutine(),
                answer,
                tells_lines: self.is_observed,
            };
            match self.world.lua.send(message)? {
                Reply::Returned { value } => {
                    self.jump(end as u16);
                    self.thread.stack.push(within_limits(&value)?);
                    return Ok(None);
                }
                Reply::Failed(failure) => {
                    self.record_place(failure.trace.first())?;
                    bail!("{failure}");
                }
                Reply::Asks { place, request } => {
                    self.record_place(place.as_ref())?;
                    match self.grant(request, place) {
                        Ok(stop) => return Ok(stop),
                        // The author's code may catch it, as any other error.
                        Err(error) => answer = Err(format!("{error:#}")),
                    }
                    self.lua_lines += LINES_PER_TIME_SLICE / 10;
                }
                _ => bail!("Lua has been tampered with"),
            }
        }
    }

    fn record_place(&mut self, place: Option<&Place>) -> Result<()> {
        let [file, line] = place
            .map(|it| [Value::Text(it.file.as_str().into()), Value::Number(it.line as i32)])
            .unwrap_or_default();
        self.own_locals()?[..2].clone_from_slice(&[file, line]);
        Ok(())
    }

    /// Serves a request from Lua. It leaves the answer on the stack, or enters a script that will.
    fn grant(&mut self, request: Request, place: Option<Place>) -> Result<Option<StopReason>> {
        let answer = match request {
            Request::Command { name, arguments, is_meanwhile } => {
                let (command, arguments) =
                    fit(&name, &all_within_limits(&arguments)?, self.program)?;
                ensure!(
                    !is_meanwhile || command.allows_meanwhile(),
                    "{name} does not last, and needs no `meanwhile`"
                );
                self.thread.stack.extend(arguments);
                self.is_meanwhile = is_meanwhile;
                let stop = self.command(command, None)?;
                self.thread.stack.extend((!command.is_query()).then_some(Value::Nothing));
                return Ok(stop);
            }
            Request::Call { script: name, arguments } => {
                let script = self
                    .program
                    .scripts
                    .get(&name)
                    .with_context(|| format!("there is no script {name}"))?;
                let (wanted, given) = (script.parameters, arguments.len());
                ensure!(usize::from(wanted) == given, "{name} takes {wanted} values, not {given}");
                let call = Instruction::Call(script.routine, wanted);
                ensure!(
                    self.thread.calls.len() < super::MAX_CALL_DEPTH,
                    "scripts have called each other too deep"
                );
                self.thread.stack.extend(all_within_limits(&arguments)?);
                return self.act(&call).map(|()| None);
            }
            Request::Get { variable } => match self.program.constants.get(&variable) {
                Some(constant) => constant.clone(),
                None => self.story_variable(&variable)?.clone(),
            },
            Request::Set { variable, value } => {
                *self.story_variable(&variable)? = within_limits(&value)?;
                self.notification = Some(Notification::Action);
                Value::Nothing
            }
            Request::Variables => {
                let names = self.world.story.variables.keys();
                Value::list(names.map(|name| Value::Text(name.as_str().into())))?
            }
            Request::ChoiceId { id, earlier } => {
                let twins = self.world.game.lua_twin_choices();
                let site =
                    |Place { file, line }| ChoiceSite { file, line, id: id.clone(), earlier };
                Value::Text(
                    place.and_then(|it| twins.get(&site(it))).unwrap_or(&id).as_str().into(),
                )
            }
            Request::TimeSlice => {
                self.lua_lines += LINES_PER_TIME_SLICE;
                Value::Nothing
            }
            Request::Line { depth } => {
                self.own_locals()?[2] = Value::Number(depth as i32);
                (self.lua_lines, self.notification) =
                    (self.lua_lines + 1, Some(Notification::LuaLine));
                Value::Nothing
            }
        };
        self.thread.stack.push(answer);
        Ok(None)
    }

    fn story_variable(&mut self, name: &crate::game::Name) -> Result<&mut Value> {
        let field = crate::world::vm::lua::lua_name(name.as_str());
        let unknown = |_| {
            anyhow::anyhow!(
                "story.{field} is not declared; give it a first value outside every function"
            )
        };
        self.named_variable(name).map_err(unknown)
    }
}
