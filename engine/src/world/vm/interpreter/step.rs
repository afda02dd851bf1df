//! What each instruction does.

use anyhow::{Context, Result, ensure};

use super::{COMMAND_COST, MAX_CALL_DEPTH, MAX_INSTRUCTIONS, Notification, Run};
use crate::game::Value;
use crate::world::vm::bytecode::{Instruction, Operand};
use crate::world::vm::commands::{Command, Outcome};
use crate::world::vm::tasks::StopReason;

const MAX_STACK: usize = 50_000;

impl Run<'_> {
    /// Runs one instruction, and says if the thread is to run no more for now.
    pub(super) fn step(&mut self) -> Result<Option<StopReason>> {
        let Some(call) = self.thread.calls.last_mut() else { return Ok(Some(StopReason::Ended)) };
        self.at = (call.routine, call.offset);
        let routine = self.program.routine(call.routine).context("unknown routine")?;
        let instruction = Instruction::decode(&routine.code, &mut call.offset)?;
        if let Some(trial) = &mut self.world.trial {
            trial.note_instruction(self.at, routine.line_at(self.at.1));
        }
        self.spent += 1;
        ensure!(
            self.spent < MAX_INSTRUCTIONS,
            "this has run too long without waiting, as a loop does that lacks `break-here` or `sleep-for`"
        );
        ensure!(self.thread.stack.len() < MAX_STACK, "the stack is full");

        let value = match instruction {
            Instruction::Nothing => Value::Nothing,
            Instruction::Truth(truth) => Value::Truth(truth),
            Instruction::Number(number) => Value::Number(number),
            Instruction::Name(name) => Value::Name(self.name(name)?.clone()),
            Instruction::Text(text) => Operand::Text(text).value(self.program)?,
            Instruction::Format(text, count) => {
                let values = self.pop_many(count.into())?;
                if let Some(trial) = &mut self.world.trial {
                    trial.note_values(&values);
                }
                Value::text(&fill_in(self.program.text(text), |index| {
                    Some(self.world.in_words(values.get(index)?))
                }))?
            }
            Instruction::Colour(colour) => Value::Colour(colour),
            Instruction::List(count) => Value::list(self.pop_many(count.into())?)?,
            Instruction::Local(slot) => self.local(slot)?.clone(),
            Instruction::Variable(name) => self.variable(name)?.clone(),
            Instruction::Duplicate => {
                self.thread.stack.last().context("the stack is empty")?.clone()
            }
            Instruction::Not => Value::Truth(!self.pop()?.is_true()),
            Instruction::Operator(operator) => {
                let (right, left) = (self.pop()?, self.pop()?);
                if let (items @ (Value::List(_) | Value::Map(_)), _) | (_, items @ Value::List(_)) =
                    (&left, &right)
                {
                    self.spent += items.count() as u32 / 16;
                }
                operator.apply(&left, &right)?
            }
            Instruction::Return => {
                let result = self.pop()?;
                // The outermost locals stay, for a console that has lent them.
                if let Some(call) =
                    self.thread.calls.pop().filter(|_| !self.thread.calls.is_empty())
                {
                    self.thread.stack.truncate(call.base);
                }
                result
            }
            Instruction::Command(command, operands) => return self.command(command, operands),
            Instruction::StartLua(count) => self.start_lua(count)?,
            Instruction::ResumeLua => return self.resume_lua(),
            other => return self.act(&other).map(|()| None),
        };
        self.thread.stack.push(value);
        Ok(None)
    }

    /// Runs an instruction that pushes nothing.
    pub(super) fn act(&mut self, instruction: &Instruction) -> Result<()> {
        match *instruction {
            Instruction::SetLocal(slot) => *self.local(slot)? = self.pop()?,
            Instruction::SetVariable(name) => {
                *self.variable(name)? = self.pop()?;
                self.world.trial.iter_mut().for_each(|trial| trial.note_action());
                self.notification = Some(Notification::Action);
            }
            Instruction::Pop => drop(self.pop()?),
            Instruction::Jump(to) => self.jump(to),
            Instruction::JumpIf(truth, to) if self.pop()?.is_true() == truth => self.jump(to),
            Instruction::Call(routine, count) => {
                ensure!(
                    self.thread.calls.len() < MAX_CALL_DEPTH,
                    "scripts have called each other {MAX_CALL_DEPTH} deep"
                );
                let base = self
                    .thread
                    .stack
                    .len()
                    .checked_sub(count.into())
                    .context("the stack is empty")?;
                self.thread.enter(self.program, routine, base);
            }
            Instruction::Meanwhile => self.is_meanwhile = true,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn command(
        &mut self,
        command: &Command,
        operands: Option<Vec<Operand>>,
    ) -> Result<Option<StopReason>> {
        let arguments: Vec<_> = match operands {
            Some(operands) => {
                operands.into_iter().map(|it| it.value(self.program)).collect::<Result<_>>()?
            }
            None => self.pop_many(command.parameters().count())?,
        };
        self.spent += COMMAND_COST;
        self.notification = (!command.is_query()).then_some(Notification::Action);
        if let Some(trial) = &mut self.world.trial {
            trial.note_command(command, &arguments);
        }
        let is_meanwhile = std::mem::take(&mut self.is_meanwhile);
        let outcome = command.run(self.world, self.task, &arguments)?;
        let task = &self.world.activity.tasks[self.task];
        match outcome {
            _ if task.has_ended => return Ok(Some(StopReason::Ended)),
            Outcome::Wait(wait) if !is_meanwhile && !self.world.is_over(&wait, task) => {
                return Ok(Some(StopReason::Waiting(wait)));
            }
            Outcome::Answer(value) => self.thread.stack.push(value),
            Outcome::Log(text) => self.world.output.messages.push(self.message(text, false)),
            Outcome::Done | Outcome::Wait(_) => {}
        }
        Ok(None)
    }
}

/// Replaces `{0}` and the like with what `value` gives, and `{{` with a brace.
fn fill_in(template: &str, value: impl Fn(usize) -> Option<String>) -> String {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) =
        rest.split_once('{').filter(|_| text.len() <= Value::MAX_TEXT_BYTES)
    {
        let filled = after
            .split_once('}')
            .and_then(|(index, after)| Some((value(index.parse().ok()?)?, after)));
        let (middle, after) =
            filled.unwrap_or(("{".into(), after.strip_prefix('{').unwrap_or(after)));
        text.extend([before, &middle]);
        rest = after;
    }
    text + rest
}
