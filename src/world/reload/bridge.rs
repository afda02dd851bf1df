//! Finds the place in an edited routine that answers to a place in the old one.
//!
//! Both are cut into steps wherever nothing is half worked out, so that a step is a statement or a
//! condition. The two lists of steps are then compared as the lines of two texts would be.

use std::collections::BTreeMap;
use std::ops::Range;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::game::{Program, RoutineId};
use crate::world::bytecode::Instruction;

/// The same script or handler in another build.
pub(in crate::world) fn counterpart(
    old: &Program,
    id: RoutineId,
    new: &Program,
) -> Option<RoutineId> {
    if let Some((name, script)) = old.scripts.iter().find(|(_, script)| script.routine == id) {
        return new
            .scripts
            .get(name)
            .filter(|it| it.parameters == script.parameters)
            .map(|it| it.routine);
    }
    let routine = old.routine(id)?;
    let namesakes = |program: &Program, file: Option<&str>| -> Vec<RoutineId> {
        let all = (0..=u16::MAX).map(RoutineId).zip(&program.routines);
        let alike = all
            .filter(|(_, it)| it.title == routine.title && file.is_none_or(|file| it.file == file));
        alike.map(|(id, _)| id).collect()
    };
    // Several may have one title, as `on start` can. One that is alone may have changed its file.
    let [in_old, in_new] = [old, new].map(|program| namesakes(program, Some(&routine.file)));
    let moved = || match [old, new].map(|program| namesakes(program, None)) {
        [before, after] if before.len() == 1 && after.len() == 1 => Some(after[0]),
        _ => None,
    };
    let (place, ours) = (in_old.iter().position(|it| *it == id)?, Outline::of(old, id)?);
    let others: Vec<_> =
        in_old.iter().filter(|it| **it != id).filter_map(|&it| Outline::of(old, it)).collect();
    let likeness = |(at, &candidate): (usize, &RoutineId)| {
        let theirs = Outline::of(new, candidate)?;
        let is_free = theirs.is_like(&ours) || !others.iter().any(|other| other.is_like(&theirs));
        let changes = capture_diff_slices(Algorithm::Patience, &ours.texts(), &theirs.texts());
        let shared = similar::get_diff_ratio(&changes, ours.steps.len(), theirs.steps.len());
        is_free.then_some(((shared * 1000.0) as u32, at == place, candidate))
    };
    in_new.iter().enumerate().filter_map(likeness).max().map(|(.., it)| it).or_else(moved)
}

/// A routine, without the numbers that one build gives to names and places.
pub(in crate::world) struct Outline {
    /// Each with its offsets.
    steps: Vec<(Range<usize>, String)>,
    /// Before each instruction that can be reached.
    levels: BTreeMap<usize, Level>,
    /// Each jump backward, from and to.
    loops: Vec<(usize, usize)>,
}

#[derive(Clone, Copy, Default)]
struct Level {
    /// On the stack, above the locals.
    values: usize,
    /// Cut-scenes and dialogues that are open.
    holds: u32,
}

pub(in crate::world) enum Crossing {
    /// The step is as it was, and this is the same place in it.
    Same(usize),
    /// The start of the step that has taken its place, or of the next.
    Changed(usize),
}

impl Outline {
    pub(in crate::world) fn of(program: &Program, id: RoutineId) -> Option<Self> {
        let (code, mut offset) = (&program.routine(id)?.code, 0);
        let mut outline =
            Self { steps: Vec::new(), levels: [(0, Level::default())].into(), loops: Vec::new() };
        while offset < code.len() {
            let start = offset;
            let instruction = Instruction::decode(code, &mut offset).ok()?;
            // The compiler jumps back only to where it has been, so one pass reaches all.
            let Some(level) = outline.levels.get(&start).copied() else { continue };
            outline.follow(&instruction, start..offset, level);
            let words = in_words(&instruction, program, id, start);
            match outline.steps.last_mut().filter(|_| level.values > 0) {
                Some((offsets, text)) => {
                    (offsets.end, *text) = (offset, format!("{text}; {words}"));
                }
                None => outline.steps.push((start..offset, words)),
            }
        }
        Some(outline)
    }

    fn follow(&mut self, instruction: &Instruction, offsets: Range<usize>, mut level: Level) {
        level.values = level.values.saturating_add_signed(instruction.stack_change());
        match instruction {
            Instruction::Command(command, _) if command.name() == "take-control" => {
                level.holds += 1;
            }
            Instruction::Command(command, _) if command.name() == "give-control" => {
                level.holds = level.holds.saturating_sub(1);
            }
            &Instruction::Jump(to) | &Instruction::JumpIf(_, to) => {
                self.levels.insert(to.into(), level);
                self.loops.extend(
                    (usize::from(to) <= offsets.start).then_some((offsets.start, to.into())),
                );
            }
            _ => {}
        }
        if !matches!(instruction, Instruction::Jump(_) | Instruction::Return) {
            self.levels.insert(offsets.end, level);
        }
    }

    fn texts(&self) -> Vec<&str> {
        self.steps.iter().map(|(_, text)| text.as_str()).collect()
    }

    pub(in crate::world) fn is_like(&self, other: &Self) -> bool {
        self.steps == other.steps
    }

    pub(in crate::world) fn holds_at(&self, offset: usize) -> u32 {
        self.levels.get(&offset).map_or(0, |level| level.holds)
    }

    /// The top of the innermost loop round an offset.
    pub(in crate::world) fn round_at(&self, offset: usize) -> Option<usize> {
        self.loops.iter().find(|&&(from, to)| (to..=from).contains(&offset)).map(|&(_, to)| to)
    }

    /// `None` if nothing of the new routine comes at or after that place.
    pub(in crate::world) fn cross(&self, offset: usize, new: &Self) -> Option<Crossing> {
        let step = self.steps.iter().position(|(offsets, _)| offsets.contains(&offset))?;
        let changes = capture_diff_slices(Algorithm::Patience, &self.texts(), &new.texts());
        let change = changes.into_iter().find(|change| change.old_range().contains(&step))?;
        let (offsets, text) = &self.steps[step];
        if let DiffOp::Equal { old_index, new_index, .. } = change {
            return Some(Crossing::Same(
                new.steps[new_index + step - old_index].0.start + offset - offsets.start,
            ));
        }
        let likeness =
            |place: &usize| (strsim::sorensen_dice(text, &new.steps[*place].1) * 1000.0) as u32;
        let place =
            change.new_range().rev().max_by_key(likeness).unwrap_or(change.new_range().start);
        new.steps.get(place).map(|(offsets, _)| Crossing::Changed(offsets.start))
    }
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
