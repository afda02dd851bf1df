//! Collects instructions, and works out where their jumps go.

use rheum_engine::game::program::Routine;
use rheum_engine::game::{Name, Symbols};
use rheum_engine::world::bytecode::Instruction;

#[derive(Clone, Copy)]
pub(super) struct Label(usize);

enum Item {
    Instruction(Instruction),
    /// A jump that is always taken, or only if the value on the stack has this truth.
    Jump(Option<bool>, Label),
    Label(Label),
    Line(u32),
    /// A statement begins, on this line.
    Statement(u32),
    /// The top of a loop, after which a line counts as new.
    Round,
    Scope(Vec<Name>),
}

#[derive(Default)]
pub(super) struct Assembler {
    items: Vec<Item>,
    labels: usize,
}

/// A point in the code, after which all can be discarded.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

impl Assembler {
    pub(super) fn emit(&mut self, instruction: Instruction) {
        self.items.push(Item::Instruction(instruction));
    }

    /// Notes that the next instructions come from this line of source.
    pub(super) fn line(&mut self, number: u32) {
        self.items.push(Item::Line(number));
    }

    pub(super) fn statement(&mut self, line: u32) {
        self.items.extend([Item::Line(line), Item::Statement(line)]);
    }

    /// Notes that these locals are in scope for the next instructions.
    pub(super) fn scope(&mut self, locals: &[Name]) {
        self.items.push(Item::Scope(locals.into()));
    }

    pub(super) fn round(&mut self) {
        self.items.push(Item::Round);
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub(super) fn place(&mut self, label: Label) {
        self.items.push(Item::Label(label));
    }

    /// A new label, placed here.
    pub(super) fn here(&mut self) -> Label {
        let label = self.new_label();
        self.place(label);
        label
    }

    pub(super) fn jump(&mut self, to: Label) {
        self.items.push(Item::Jump(None, to));
    }

    pub(super) fn jump_if(&mut self, truth: bool, to: Label) {
        self.items.push(Item::Jump(Some(truth), to));
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.items.len())
    }

    pub(super) fn discard_since(&mut self, mark: Mark) {
        self.items.truncate(mark.0);
    }

    /// Fills in a routine's code and lines. `None` if it is too long for a jump to cross.
    pub(super) fn finish(self, routine: &mut Routine) -> Option<Symbols> {
        // Every jump has the same length, so the first pass finds the offsets that the second uses.
        let (mut offsets, mut symbols) = (vec![0; self.labels], Symbols::default());
        for _ in 0..2 {
            (routine.code, routine.lines, symbols) = Default::default();
            let mut last_stop_line = None;
            for item in &self.items {
                let offset = u16::try_from(routine.code.len()).ok()?;
                match *item {
                    Item::Instruction(ref instruction) => instruction.encode(&mut routine.code),
                    Item::Jump(None, Label(to)) => {
                        Instruction::Jump(offsets[to]).encode(&mut routine.code);
                    }
                    Item::Jump(Some(truth), Label(to)) => {
                        Instruction::JumpIf(truth, offsets[to]).encode(&mut routine.code);
                    }
                    Item::Label(Label(label)) => offsets[label] = offset,
                    Item::Statement(line) if last_stop_line.replace(line) != Some(line) => {
                        symbols.stops.pop_if(|last| *last == offset);
                        symbols.stops.push(offset);
                    }
                    Item::Statement(_) => {}
                    Item::Round => last_stop_line = None,
                    Item::Scope(ref locals) => {
                        symbols.scopes.pop_if(|(start, _)| *start == offset);
                        symbols.scopes.push((offset, locals.clone()));
                    }
                    Item::Line(number) => {
                        routine.lines.pop_if(|(start, _)| *start == offset);
                        if routine.lines.last().is_none_or(|(_, last)| *last != number) {
                            routine.lines.push((offset, number));
                        }
                    }
                }
            }
        }
        Some(symbols)
    }
}
