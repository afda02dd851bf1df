//! Tells whether a thread that has been carried into edited code is sure to do nothing twice and to
//! leave nothing out.

use std::collections::BTreeMap;

use super::outline::{Outline, Step};
use crate::game::{Operator, Program, RoutineId};
use crate::world::vm::bytecode::{Instruction, Operand};
use crate::world::vm::interpreter::Thread;

/// The effects of scripts that are called deeper than this are not counted.
const MAX_DEPTH: usize = 8;

/// How often each effect stands in some code. An effect is a command, or the variable that is set.
type Effects = BTreeMap<String, u32>;

/// The effects before a thread's place in its code, and those after it.
#[derive(Default)]
struct Progress {
    done: Effects,
    pending: Effects,
}

struct EffectCounter<'a> {
    program: &'a Program,
    of_routines: BTreeMap<RoutineId, Effects>,
}

impl EffectCounter<'_> {
    fn add(&mut self, step: &Step, effects: &mut Effects, depth: usize) {
        for (instruction, _) in &step.instructions {
            let found = match *instruction {
                Instruction::SetVariable(name) => {
                    let variable = Operand::Name(name).value(self.program);
                    variable.iter().map(|it| (format!("set {it}"), 1)).collect()
                }
                Instruction::Command(command, _)
                    if !command.is_query() && !command.is_internal() =>
                {
                    [(step.text.clone(), 1)].into()
                }
                Instruction::Call(callee, _) if depth < MAX_DEPTH => self.of(callee, depth + 1),
                _ => continue,
            };
            for (effect, count) in found {
                let sum = effects.entry(effect).or_default();
                *sum = sum.saturating_add(count);
            }
        }
    }

    fn of(&mut self, routine: RoutineId, depth: usize) -> Effects {
        if let Some(known) = self.of_routines.get(&routine) {
            return known.clone();
        }
        // The empty entry ends a script's calls of itself.
        self.of_routines.insert(routine, Effects::new());
        let mut effects = Effects::new();
        match Outline::of(self.program, routine).filter(|outline| !outline.is_lua()) {
            Some(outline) => outline.steps.iter().for_each(|it| self.add(it, &mut effects, depth)),
            None => effects.extend(self.program.routine(routine).map(|it| (it.title.clone(), 1))),
        }
        self.of_routines.insert(routine, effects.clone());
        effects
    }
}

fn progress(thread: &Thread, program: &Program) -> Progress {
    let mut counter = EffectCounter { program, of_routines: BTreeMap::new() };
    let mut progress = Progress::default();
    for (depth, routine) in thread.routines().enumerate() {
        let (offset, is_last) = (thread.offset_of(depth), depth + 1 == thread.calls.len());
        for step in Outline::of(program, routine).iter().flat_map(|outline| &outline.steps) {
            let is_current = step.offsets.contains(&offset);
            let is_done = step.offsets.end <= offset || is_current && thread.has_begun(depth);
            // The call that an outer step is making is counted as the next routine.
            if is_last || !is_current {
                counter.add(
                    step,
                    if is_done { &mut progress.done } else { &mut progress.pending },
                    0,
                );
            }
        }
    }
    progress
}

/// Whether some effect has gone from before the thread's place to after it, or the other way.
fn has_moved_an_effect(old: &Progress, new: &Progress) -> bool {
    let count = |effects: &Effects, effect: &String| effects.get(effect).copied().unwrap_or(0);
    old.done.keys().chain(old.pending.keys()).any(|effect| {
        let done = count(&new.done, effect).cmp(&count(&old.done, effect));
        done.is_ne() && done == count(&old.pending, effect).cmp(&count(&new.pending, effect))
    })
}

/// A branch of an `if`, a `case`, a loop or a dialogue.
#[derive(PartialEq, Eq)]
struct Branch<'a> {
    /// The text of its test; or for a choice, whose test is a mere number, that of its first step.
    label: &'a str,
    kind: BranchKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum BranchKind {
    Then,
    Else,
    Choice,
}

impl Outline {
    /// The branches that hold an offset, the outermost first.
    fn branches_at(&self, offset: usize) -> Vec<Branch<'_>> {
        let branch = |pair: &'_ [Step]| {
            let &(Instruction::JumpIf(_, to), end) = pair[0].instructions.last()? else {
                return None;
            };
            let is_choice = pair[0].text.starts_with("push local ;")
                && matches!(
                    pair[0].instructions[..],
                    [_, _, (Instruction::Operator(Operator::Is), _), _]
                );
            match (is_choice, self.instruction_before(to.into())) {
                (true, _) if (end..to.into()).contains(&offset) => Some(BranchKind::Choice),
                (false, _) if (end..to.into()).contains(&offset) => Some(BranchKind::Then),
                (false, Some(&Instruction::Jump(past))) => {
                    (usize::from(to)..past.into()).contains(&offset).then_some(BranchKind::Else)
                }
                _ => None,
            }
        };
        let found = self.steps.windows(2).filter_map(|pair| {
            let kind = branch(pair)?;
            Some(Branch { label: &pair[usize::from(kind == BranchKind::Choice)].text, kind })
        });
        found.collect()
    }

    fn has_step(&self, text: &str) -> bool {
        self.steps.iter().any(|step| step.text == text)
    }

    /// Whether `to` in `new` lies in the very choices of dialogues that hold `from` here.
    pub(in crate::world) fn is_same_choice(&self, from: usize, new: &Self, to: usize) -> bool {
        let [before, after] = [(self, from), (new, to)].map(|(outline, offset)| {
            let mut branches = outline.branches_at(offset);
            branches.retain(|branch| branch.kind == BranchKind::Choice);
            branches
        });
        before.len() == after.len() && self.starts_with(&before, new, &after)
    }

    /// Whether each of the branches `after` is the one `before`, or that one edited.
    fn starts_with(&self, before: &[Branch], new: &Self, after: &[Branch]) -> bool {
        let is_edit = |old: &Branch, edited: &Branch| {
            old.kind == edited.kind && !new.has_step(old.label) && !self.has_step(edited.label)
        };
        after.len() <= before.len()
            && before.iter().zip(after).all(|(a, b)| a == b || is_edit(a, b))
    }
}

/// `before` is a thread in `old`, and `after` is the same thread carried into `new`.
pub(super) fn is_safe(before: &Thread, old: &Program, after: &Thread, new: &Program) -> bool {
    let mut is_changed = false;
    for (depth, (from, to)) in before.routines().zip(after.routines()).enumerate() {
        let Some((ours, theirs)) = Outline::of(old, from).zip(Outline::of(new, to)) else {
            return false;
        };
        if ours.is_like(&theirs) || ours.is_lua() {
            continue;
        }
        is_changed = true;
        let (from, to) = (before.offset_of(depth), after.offset_of(depth));
        // A statement that is run afresh may lead out of a branch, but not into another.
        let is_afresh = before.has_begun(depth) && !after.has_begun(depth);
        let strays =
            || !ours.starts_with(&ours.branches_at(from), &theirs, &theirs.branches_at(to));
        if !ours.is_same_choice(from, &theirs, to) || is_afresh && strays() {
            return false;
        }
    }
    before.calls.len() == after.calls.len()
        && !(is_changed && has_moved_an_effect(&progress(before, old), &progress(after, new)))
}
