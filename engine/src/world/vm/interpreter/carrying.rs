//! Carries a thread over into edited code.

use std::ops::Range;

use super::{Call, Run, Thread};
use crate::game::{Program, RoutineId, Value};
use crate::world::reload::{Crossing, Outline, Site, counterpart};
use crate::world::{Change, World};

/// How a thread goes on in edited code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::world) enum Carried {
    /// The thread goes on after the statement at which it waits.
    InPlace,
    /// That statement has changed, so the thread runs whatever stands there now.
    Anew,
    Gone,
}

fn title_of(program: &Program, routine: RoutineId) -> String {
    program.routine(routine).map(|it| it.title.clone()).unwrap_or_default()
}

impl Thread {
    /// The cut-scenes and dialogues that the thread is inside, but for those of Lua.
    pub(in crate::world) fn holds(&self, program: &Program) -> u32 {
        let holds = |call: &Call| Some(Outline::of(program, call.routine)?.holds_at(call.offset));
        self.calls.iter().filter_map(holds).sum()
    }

    /// Moves the thread from `old` into the game of `world`, in which it is the thread of the task
    /// at index `task`. A dialogue that `is_choosing` and has been edited makes its offers again.
    pub(in crate::world) fn carry_over(
        &mut self,
        old: &Program,
        world: &World,
        task: usize,
        is_choosing: bool,
        changes: &mut Vec<Change>,
    ) -> Carried {
        let new = &world.game.program;
        let mut carried = Self { is_before_line: self.is_before_line, ..Self::default() };
        for (depth, call) in self.calls.iter().enumerate() {
            let is_offering = is_choosing && depth + 1 == self.calls.len();
            let found = counterpart(old, call.routine, new).and_then(|routine| {
                let (before, after) = (Outline::of(old, call.routine)?, Outline::of(new, routine)?);
                // A call cannot go on in the other language.
                (before.is_lua() == after.is_lua()).then_some(())?;
                let crossing = self.cross(depth, [old, new], [&before, &after], is_offering)?;
                Some((routine, before, after, crossing))
            });
            let Some((routine, before, after, crossing)) = found else {
                changes.push(Change::TaskGone(title_of(old, call.routine)));
                return Carried::Gone;
            };

            let (values, from) = (self.values_of(depth), self.offset_of(depth));
            let slots = old.routine(call.routine).map_or(0, |it| it.locals.into());
            let (locals, operands) = values.split_at(values.len().min(slots));
            let (Crossing::Same(to) | Crossing::Changed(to)) = crossing;
            let base = carried.stack.len();
            if before.is_like(&after) || before.is_lua() {
                carried.stack.extend_from_slice(locals);
            } else {
                let was =
                    Site { program: old, routine: call.routine, outline: &before, offset: from };
                let site = Site { program: new, routine, outline: &after, offset: to };
                carried.stack.extend(carry_locals(locals, was, site, world, task, changes));
            }
            carried.enter(new, routine, base);

            if let Crossing::Changed(_) = crossing {
                changes.extend(match self.calls.get(depth + 1) {
                    Some(inner) => Some(Change::CallDropped(title_of(old, inner.routine))),
                    None if is_offering || !self.has_begun(depth) => None,
                    None => Some(Change::StatementChanged(title_of(new, routine))),
                });
                carried.calls[depth].offset = to;
                *self = Self { is_before_line: true, ..carried };
                return Carried::Anew;
            }
            carried.calls[depth].offset = to + call.offset - from;
            carried.stack.extend_from_slice(operands);
        }
        *self = carried;
        Carried::InPlace
    }

    /// Where the call at `depth` goes on.
    fn cross(
        &self,
        depth: usize,
        [old, new]: [&Program; 2],
        [before, after]: [&Outline; 2],
        is_offering: bool,
    ) -> Option<Crossing> {
        let (offset, from) = (self.calls[depth].offset, self.offset_of(depth));
        if before.is_lua() {
            return Some(Crossing::Same(from));
        }
        if offset == 0 {
            return Some(Crossing::Same(0));
        }
        Some(match before.cross(from, after)? {
            Crossing::Same(to) if is_offering && !before.is_like(after) => {
                Crossing::Changed(after.round_at(to)?)
            }
            // The number of the choice that was made may now be another's.
            Crossing::Changed(to) if !before.is_same_choice(from, after, to) => {
                Crossing::Changed(after.round_at(to).unwrap_or(to))
            }
            // A script that is half done is not run again because its arguments have changed.
            Crossing::Changed(to) => {
                let callee =
                    self.calls.get(depth + 1).and_then(|it| counterpart(old, it.routine, new));
                let end = callee.and_then(|callee| after.after_call(to, callee));
                let end = end.filter(|&end| after.values_at(end) == before.values_at(offset));
                end.map_or(Crossing::Changed(to), |end| Crossing::Same(end - 1))
            }
            same @ Crossing::Same(_) => same,
        })
    }
}

/// The values of the locals at `site`, from those at `was`. One that is new gets its first value.
fn carry_locals(
    values: &[Value],
    was: Site,
    site: Site,
    world: &World,
    task: usize,
    changes: &mut Vec<Change>,
) -> Vec<Value> {
    let slots = site.slots_at(was);
    let value_of = |slot: &Option<usize>| values.get((*slot)?).cloned();
    let mut locals: Vec<_> = slots.iter().map(|slot| value_of(slot).unwrap_or_default()).collect();
    let added: Vec<_> = (0..slots.len()).filter(|&slot| slots[slot].is_none()).collect();
    let mut set = Vec::new();
    for (step, its_slots) in site.steps_that_set(&added) {
        if let Some(after) = world.clone().try_step(task, site.routine, step, &locals) {
            for slot in its_slots {
                locals[slot] = after.get(slot).cloned().unwrap_or_default();
                set.push(slot);
            }
        }
    }
    let named = added.into_iter().filter(|&slot| !site.names()[slot].as_str().is_empty());
    changes.extend(named.map(|slot| Change::NewLocal {
        title: title_of(site.program, site.routine),
        local: site.names()[slot].clone(),
        has_value: set.contains(&slot),
    }));
    locals
}

impl World {
    /// The locals after one step of a routine. `None` if the step waits or fails.
    fn try_step(
        mut self,
        task: usize,
        routine: RoutineId,
        step: Range<usize>,
        locals: &[Value],
    ) -> Option<Vec<Value>> {
        let game = self.game.clone();
        let mut thread = Thread::new(&game.program, routine, locals.to_vec());
        thread.calls[0].offset = step.start;
        self.lua = self.lua.scratch();
        let mut run = Run::new(&mut thread, &mut self, &game.program, task, false);
        while run.thread.calls.len() > 1 || run.thread.calls.first()?.offset < step.end {
            if run.step().ok()?.is_some() {
                return None;
            }
        }
        Some(thread.stack)
    }
}
