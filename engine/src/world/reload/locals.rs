//! Pairs the locals at a place in an edited routine with those at a place in the old one.

use std::ops::Range;

use super::outline::Outline;
use crate::game::{Name, Program, RoutineId};
use crate::world::vm::bytecode::Instruction;

/// A place in a routine of one build.
#[derive(Clone, Copy)]
pub(in crate::world) struct Site<'a> {
    pub(in crate::world) program: &'a Program,
    pub(in crate::world) routine: RoutineId,
    pub(in crate::world) outline: &'a Outline,
    pub(in crate::world) offset: usize,
}

struct Local<'a> {
    /// Empty for one that the compiler makes for a loop, a `case` or a dialogue.
    name: &'a Name,
    /// `None` for a parameter.
    declaration: Option<Declaration<'a>>,
}

#[derive(Clone, Copy)]
struct Declaration<'a> {
    /// The offset of the step that declares the local.
    offset: usize,
    /// In words, the code that works out its first value.
    value: &'a str,
    /// The local's index among the locals that the step declares, and their number. A counted loop
    /// has two.
    rank: (usize, usize),
}

/// Whether a new local is an old one.
type Test<'a, 't> = dyn Fn(&Local<'a>, &Local<'a>) -> bool + 't;

fn slots_set(instructions: &[(Instruction, usize)]) -> Vec<usize> {
    let slot = |(instruction, _): &(Instruction, usize)| match instruction {
        Instruction::SetLocal(slot) => Some(usize::from(*slot)),
        _ => None,
    };
    instructions.iter().filter_map(slot).collect()
}

impl<'a> Site<'a> {
    pub(in crate::world) fn names(self) -> &'a [Name] {
        self.program.locals_at(self.routine, self.offset)
    }

    fn locals(self) -> Vec<Local<'a>> {
        let scopes = self.program.symbols.get(&self.routine).map_or(&[][..], |it| &it.scopes);
        let begun = &scopes[..scopes.partition_point(|(at, _)| usize::from(*at) <= self.offset)];
        let declaration = |slot: usize| {
            let (start, _) =
                begun.iter().rev().take_while(|(_, names)| names.len() > slot).last()?;
            let step = self.outline.step_at((*start).into()).filter(|_| *start > 0)?;
            let slots = slots_set(&step.instructions);
            Some(Declaration {
                offset: step.offsets.start,
                value: step.text.split("; set local").next()?,
                rank: (slots.iter().position(|&it| it == slot)?, slots.len()),
            })
        };
        let local = |(slot, name)| Local { name, declaration: declaration(slot) };
        self.names().iter().enumerate().map(local).collect()
    }

    /// For each local at this site, the slot that has its value at `old`, unless it is new.
    pub(in crate::world) fn slots_at(self, old: Self) -> Vec<Option<usize>> {
        let (locals, old_locals) = (self.locals(), old.locals());
        let is_hidden = |local: &Local| local.name.as_str().is_empty();
        let may_be_renamed = |new: &Local, old: &Local| {
            is_hidden(new) == is_hidden(old) && (is_hidden(old) || !self.names().contains(old.name))
        };
        let value = |local: &Local<'a>| local.declaration.map(|it| (it.value, it.rank));
        let rank = |local: &Local| local.declaration.map(|it| it.rank);
        // The surest first: the same name, the same first value, and the same part of a loop.
        let tests: [&Test<'a, '_>; 3] = [
            &|new, old| !is_hidden(new) && new.name == old.name,
            &|new, old| may_be_renamed(new, old) && value(new) == value(old),
            &|new, old| is_hidden(new) && is_hidden(old) && rank(new) == rank(old),
        ];
        let mut slots = vec![None; locals.len()];
        for is_same in tests {
            for (slot, local) in locals.iter().enumerate() {
                let is_free = |old: &usize| !slots.contains(&Some(*old));
                let mut free = (0..old_locals.len()).filter(is_free);
                let found =
                    slots[slot].or_else(|| free.find(|&it| is_same(local, &old_locals[it])));
                slots[slot] = found;
            }
        }
        slots
    }

    /// The steps before this site that give the locals in `slots` their first values, each with the
    /// slots that it sets.
    pub(in crate::world) fn steps_that_set(
        self,
        slots: &[usize],
    ) -> Vec<(Range<usize>, Vec<usize>)> {
        let locals = self.locals();
        let is_wanted = |slot: &usize, start: usize| {
            let declaration = locals.get(*slot).and_then(|local| local.declaration);
            slots.contains(slot) && declaration.is_some_and(|it| it.offset <= start)
        };
        let earlier = self.outline.steps.iter().filter(|step| step.offsets.end <= self.offset);
        let setting = earlier.filter_map(|step| {
            let (set, start) = (slots_set(&step.instructions), step.offsets.start);
            let is_run = !set.is_empty()
                && set.iter().all(|slot| is_wanted(slot, start))
                && !self.outline.may_skip(start, self.offset);
            is_run.then(|| (step.offsets.clone(), set))
        });
        setting.collect()
    }
}
