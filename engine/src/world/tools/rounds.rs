//! The code with which a dialogue makes a round of offers, where that can be run again at will.
//!
//! A search then need not keep the offers as part of a state, and a choice depends on its own
//! condition alone, and not on those of all the others.

use std::collections::BTreeMap;

use crate::game::{Program, RoutineId};
use crate::world::bytecode::Instruction;
use crate::world::commands::{OFFER_CHOICE, WAIT_FOR_CHOICE};
use crate::world::{Unobserved, World};

pub(super) struct Round {
    pub(super) start: usize,
    /// The offset of the command that offers each choice.
    pub(super) offers: Vec<usize>,
}

/// The rounds whose code changes nothing, by their routines and the offsets of their waits.
#[derive(Default)]
pub struct Rounds(BTreeMap<(RoutineId, usize), Round>);

fn round_before(wait: usize, code: &[(usize, Instruction)]) -> Option<Round> {
    // The round begins where the innermost loop round the wait does.
    let starts = code.iter().filter_map(|(offset, instruction)| match *instruction {
        Instruction::Jump(to) if *offset > wait && usize::from(to) <= wait => Some(usize::from(to)),
        _ => None,
    });
    let mut round = Round { start: starts.max()?, offers: Vec::new() };
    for (offset, instruction) in code.iter().filter(|it| (round.start..wait).contains(&it.0)) {
        match instruction {
            Instruction::Command(command, _) if **command == OFFER_CHOICE => {
                round.offers.push(*offset);
            }
            Instruction::Command(command, _) if !command.writes.is_empty() => return None,
            Instruction::Call(..) | Instruction::SetLocal(_) => return None,
            _ => {}
        }
    }
    Some(round)
}

impl Rounds {
    /// Finds the rounds in a program's bytecode.
    pub fn of(program: &Program) -> Self {
        let mut rounds = BTreeMap::new();
        for (routine, id) in program.routines.iter().zip((0..=u16::MAX).map(RoutineId)) {
            let code: Vec<_> = Instruction::all_in(&routine.code).collect();
            for (wait, instruction) in &code {
                if matches!(instruction, Instruction::Command(it, _) if **it == WAIT_FOR_CHOICE) {
                    rounds.extend(round_before(*wait, &code).map(|round| ((id, *wait), round)));
                }
            }
        }
        Self(rounds)
    }

    /// How many of the dialogues that begin on a line have such rounds.
    pub fn count_on(&self, program: &Program, (id, line): (RoutineId, u32)) -> usize {
        let waits = self.0.range((id, 0)..=(id, usize::MAX)).map(|(&(_, wait), _)| wait);
        waits.filter(|&wait| program.routine(id).is_some_and(|it| it.line_at(wait) == line)).count()
    }

    pub(super) fn around(&self, (id, offset): (RoutineId, usize)) -> Option<&Round> {
        let (_, round) = self.0.range((id, offset)..=(id, usize::MAX)).next()?;
        (round.start <= offset).then_some(round)
    }
}

impl World {
    /// The index of the task that waits for a choice, and its round.
    fn open_round<'a>(&self, rounds: &'a Rounds) -> Option<(usize, &'a Round)> {
        let task = self.choosing()?;
        let call = task.thread.calls.last()?;
        let index = self.activity.tasks.iter().position(|it| it.serial == task.serial)?;
        Some((index, rounds.around((call.routine, call.offset.checked_sub(1)?))?))
    }

    /// Whether a dialogue is waiting whose offers can be made again.
    pub fn can_offer_again(&self, rounds: &Rounds) -> bool {
        self.open_round(rounds).is_some()
    }

    /// How many choices such a dialogue has, on offer or not.
    pub fn choice_count(&self, rounds: &Rounds) -> i32 {
        self.open_round(rounds).map_or(0, |(_, round)| round.offers.len() as i32)
    }

    /// Has the waiting dialogue make its offers afresh, if it can.
    pub fn offer_again(&mut self, rounds: &Rounds) {
        let Some((index, &Round { start, .. })) = self.open_round(rounds) else { return };
        let task = &mut self.activity.tasks[index];
        task.offers.clear();
        task.thread.calls.last_mut().into_iter().for_each(|call| call.offset = start);
        self.run_task(index, &mut Unobserved);
    }

    /// The number, among its dialogue's choices, of each choice on offer.
    pub fn offers(&self) -> Vec<i32> {
        self.choosing().iter().flat_map(|task| &task.offers).map(|it| it.number).collect()
    }
}
