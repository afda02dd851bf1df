//! Finds the offset in an edited routine that corresponds to an offset in the old one.
//!
//! Both are cut into steps wherever the value stack is empty, so that a step is a statement or a
//! condition. The two lists of steps are then compared as the lines of two texts would be.

use std::collections::BTreeMap;
use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::game::{Program, RoutineId, TextId};
use crate::world::vm::bytecode::{Instruction, Operand};
use crate::world::vm::commands::{GIVE_CONTROL, TAKE_CONTROL};

/// The least likeness, in thousandths, at which a new step counts as an edit of an old one.
const MIN_LIKENESS: u32 = 500;
/// In a changed stretch, no more pairs of an old and a new step than this are compared.
const MAX_PAIRS: usize = 40_000;

/// A routine, without the numbers that one build gives to names and texts.
pub(in crate::world) struct Outline {
    pub(super) steps: Vec<Step>,
    /// Every instruction in words, with locals by slot and jumps by offset.
    listing: Vec<String>,
    /// The level before each instruction that can be reached, by its offset.
    levels: BTreeMap<usize, Level>,
    /// The offset of each jump, and the offset that it goes to.
    jumps: Vec<(usize, usize)>,
}

pub(super) struct Step {
    pub(super) offsets: Range<usize>,
    /// The step's instructions in words, with locals by name and jumps without their offsets.
    pub(super) text: String,
    /// The step's instructions, each with the offset at which it ends.
    pub(super) instructions: Vec<(Instruction, usize)>,
}

/// What is open at one offset of a routine.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The number of values on the stack, above the locals.
    values: usize,
    /// The number of cut-scenes and dialogues that are open.
    holds: u32,
}

/// Where a thread goes on in an edited routine.
#[derive(Clone, Copy)]
pub(in crate::world) enum Crossing {
    /// The step is unchanged, and this is the same offset within it.
    Same(usize),
    /// The step has changed, and this is the start of its replacement, or of the next step.
    Changed(usize),
}

impl Outline {
    pub(in crate::world) fn of(program: &Program, id: RoutineId) -> Option<Self> {
        let (code, mut offset) = (&program.routine(id)?.code, 0);
        let (steps, listing, jumps) = Default::default();
        let mut outline = Self { steps, listing, levels: [(0, Level::default())].into(), jumps };
        while offset < code.len() {
            let start = offset;
            let instruction = Instruction::decode(code, &mut offset).ok()?;
            // The compiler jumps back only to where it has been, so one pass reaches all.
            let Some(level) = outline.levels.get(&start).copied() else { continue };
            outline.follow(&instruction, start..offset, level);
            outline.listing.push(instruction.in_words(program));
            let words = in_words(&instruction, program, id, start);
            // `meanwhile` belongs to the command after it.
            let is_open = |step: &&mut Step| {
                level.values > 0 || matches!(step.instructions[..], [(Instruction::Meanwhile, _)])
            };
            if let Some(step) = outline.steps.last_mut().filter(is_open) {
                step.offsets.end = offset;
                step.text.extend(["; ", &words]);
                step.instructions.push((instruction, offset));
            } else {
                let instructions = vec![(instruction, offset)];
                outline.steps.push(Step { offsets: start..offset, text: words, instructions });
            }
        }
        (!outline.steps.is_empty()).then_some(outline)
    }

    fn follow(&mut self, instruction: &Instruction, offsets: Range<usize>, mut level: Level) {
        level.values = level.values.saturating_add_signed(instruction.stack_change());
        match instruction {
            Instruction::Command(command, _) if **command == TAKE_CONTROL => {
                level.holds += 1;
            }
            Instruction::Command(command, _) if **command == GIVE_CONTROL => {
                level.holds = level.holds.saturating_sub(1);
            }
            &Instruction::Jump(to) | &Instruction::JumpIf(_, to) => {
                self.levels.insert(to.into(), level);
                self.jumps.push((offsets.start, to.into()));
            }
            _ => {}
        }
        if !matches!(instruction, Instruction::Jump(_) | Instruction::Return) {
            self.levels.insert(offsets.end, level);
        }
    }

    fn texts(&self) -> Vec<&str> {
        self.steps.iter().map(|step| step.text.as_str()).collect()
    }

    /// Whether the code is the same, whatever its locals are called.
    pub(in crate::world) fn is_like(&self, other: &Self) -> bool {
        self.listing == other.listing
    }

    /// The share of their steps that the two have in common, in thousandths.
    pub(super) fn likeness_to(&self, other: &Self) -> u32 {
        let changes = capture_diff_slices(Algorithm::Patience, &self.texts(), &other.texts());
        (similar::get_diff_ratio(&changes, self.steps.len(), other.steps.len()) * 1000.0) as u32
    }

    /// Whether the routine only runs a Lua function.
    pub(in crate::world) fn is_lua(&self) -> bool {
        let mut instructions = self.steps.iter().flat_map(|step| &step.instructions);
        instructions.any(|(instruction, _)| *instruction == Instruction::ResumeLua)
    }

    pub(in crate::world) fn holds_at(&self, offset: usize) -> u32 {
        self.levels.get(&offset).map_or(0, |level| level.holds)
    }

    /// The number of values on the stack, above the locals, if an instruction begins there.
    pub(in crate::world) fn values_at(&self, offset: usize) -> Option<usize> {
        self.levels.get(&offset).map(|level| level.values)
    }

    pub(super) fn step_at(&self, offset: usize) -> Option<&Step> {
        self.steps.iter().find(|step| step.offsets.contains(&offset))
    }

    pub(in crate::world) fn instruction_before(&self, offset: usize) -> Option<&Instruction> {
        let instructions = &self.step_at(offset.checked_sub(1)?)?.instructions;
        instructions.iter().find(|(_, end)| *end == offset).map(|(instruction, _)| instruction)
    }

    /// The texts, other than those with values in them, of the step that ends at an offset.
    pub(in crate::world) fn texts_before(&self, offset: usize) -> Vec<TextId> {
        let step = offset.checked_sub(1).and_then(|offset| self.step_at(offset));
        let mut texts = Vec::new();
        for (instruction, _) in step.iter().flat_map(|step| &step.instructions) {
            match instruction {
                Instruction::Text(text) => texts.push(*text),
                Instruction::Command(_, Some(operands)) => {
                    texts.extend(operands.iter().filter_map(|it| {
                        if let Operand::Text(text) = it { Some(text) } else { None }
                    }));
                }
                Instruction::Format(..) | Instruction::Operator(_) | Instruction::Call(..) => {
                    return Vec::new();
                }
                _ => {}
            }
        }
        texts
    }

    /// The offset after a call of `callee`, in the step at an offset.
    pub(in crate::world) fn after_call(&self, offset: usize, callee: RoutineId) -> Option<usize> {
        let calls = |it: &Instruction| matches!(it, Instruction::Call(id, _) if *id == callee);
        self.step_at(offset)?.instructions.iter().find(|(it, _)| calls(it)).map(|(_, end)| *end)
    }

    /// The top of the innermost loop round an offset.
    pub(in crate::world) fn round_at(&self, offset: usize) -> Option<usize> {
        self.jumps.iter().find(|&&(from, to)| (to..=from).contains(&offset)).map(|&(_, to)| to)
    }

    /// Whether a thread that has come to `reached` may have jumped over the earlier `offset`.
    pub(super) fn may_skip(&self, offset: usize, reached: usize) -> bool {
        self.jumps.iter().any(|&(from, to)| from < offset && offset < to && to <= reached)
    }

    /// Where a thread at `offset` goes on in `new`, or `None` if the offset is not in this routine.
    pub(in crate::world) fn cross(&self, offset: usize, new: &Self) -> Option<Crossing> {
        let step = self.steps.iter().position(|step| step.offsets.contains(&offset))?;
        if self.is_like(new) {
            return Some(Crossing::Same(offset));
        }
        let (before, after) = (self.texts(), new.texts());
        let changes = capture_diff_slices(Algorithm::Patience, &before, &after);
        let change = changes.into_iter().find(|change| change.old_range().contains(&step))?;
        let (old_range, new_range) = (change.old_range(), change.new_range());
        let within = step - old_range.start;
        if let DiffOp::Equal { .. } = change {
            let start = new.steps[new_range.start + within].offsets.start;
            return Some(Crossing::Same(start + offset - self.steps[step].offsets.start));
        }
        let index = new_range.start + successor(&before[old_range], within, &after[new_range]);
        new.steps.get(index).or(new.steps.last()).map(|step| Crossing::Changed(step.offsets.start))
    }
}

/// The index among the `new` steps at which to go on from `old[index]`. That is its edited version,
/// or else the first step after those that correspond to steps which have been run.
fn successor(old: &[&str], index: usize, new: &[&str]) -> usize {
    if old.len() * new.len() > MAX_PAIRS {
        return index.min(new.len());
    }
    let likeness = |from: usize, to: usize| {
        let likeness = (strsim::sorensen_dice(old[from], new[to]) * 1000.0) as u32;
        if likeness < MIN_LIKENESS { 0 } else { likeness }
    };
    // The greatest sum of likenesses in a pairing, in order, of the steps from these two on.
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    for from in (0..old.len()).rev() {
        for to in (0..new.len()).rev() {
            let paired = likeness(from, to) + best[from + 1][to + 1];
            best[from][to] = paired.max(best[from + 1][to]).max(best[from][to + 1]);
        }
    }
    let (mut from, mut to, mut after_run) = (0, 0, 0);
    while from <= index && to < new.len() {
        let pair = likeness(from, to);
        if pair > 0 && best[from][to] == pair + best[from + 1][to + 1] {
            if from == index {
                return to;
            }
            (from, to, after_run) = (from + 1, to + 1, to + 1);
        } else if best[from][to] == best[from + 1][to] {
            from += 1;
        } else {
            to += 1;
        }
    }
    after_run
}

fn in_words(instruction: &Instruction, program: &Program, id: RoutineId, offset: usize) -> String {
    let local = |slot: u8| {
        program
            .locals_at(id, offset)
            .get(usize::from(slot))
            .map_or(slot.to_string(), ToString::to_string)
    };
    match *instruction {
        Instruction::Local(slot) => format!("push local {}", local(slot)),
        Instruction::SetLocal(slot) => format!("set local {}", local(slot)),
        Instruction::Jump(_) => "jump".into(),
        Instruction::JumpIf(truth, _) => format!("jump if {truth}"),
        _ => instruction.in_words(program),
    }
}
