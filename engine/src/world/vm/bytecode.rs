//! The bytecode: one byte of opcode, and operands with their least byte first.
//!
//! ```text
//! 00        never an opcode
//! 01-1A     the instructions below, which work on a stack
//! 1B        the escape for commands from 112 up: 2 bytes hold n, plus 8000 if its arguments are
//!           on the stack; if they are not, they follow as operands
//! 1C-1F     free
//! 20-8F     command n is 20 + n, and its arguments follow as operands
//! 90-FF     command n is 90 + n, and its arguments are on the stack
//! ```
//!
//! As an operand, an actor is 1 byte: an index into the program's actors. Any other name is 2: an
//! index into its names. A text is 2 likewise, and a number is 2. All ones, or for a number -32768,
//! is an argument left out. So `walk dr-fred to laboratory-door` is 4 bytes.
//!
//! Built games hold these numbers, so none may ever change its meaning.

mod meaning;

use anyhow::{Context, Result, bail};

use crate::game::{Colour, Operator, Program, RoutineId, TextId, Value};
use crate::world::vm::commands::{Command, Kind};

const FIRST_WITH_OPERANDS: u8 = 0x20;
const FIRST_FROM_STACK: u8 = 0x90;
/// The number of commands that have opcodes of their own.
const SHORT_CODES: u16 = (FIRST_FROM_STACK - FIRST_WITH_OPERANDS) as u16;
const ESCAPE: u8 = 0x1B;
/// The bit of the word after the escape which says that the arguments are on the stack.
const ESCAPED_FROM_STACK: u16 = 0x8000;

/// An argument that is written into the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The argument was left out, or is `nothing`.
    Absent,
    /// An index into the program's actors.
    Actor(u8),
    /// An index into the program's names.
    Name(u16),
    /// One of the program's texts.
    Text(TextId),
    /// A number, or a duration in ticks.
    Number(i16),
}

/// One instruction of the stack machine, with its operands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// Pushes `nothing`.
    Nothing,
    /// Pushes true or false.
    Truth(bool),
    /// Pushes a number.
    Number(i32),
    /// Pushes the name at this index in the program's names.
    Name(u16),
    /// Pushes one of the program's texts.
    Text(TextId),
    /// Pops so many values, and pushes the text with them in it.
    Format(TextId, u8),
    /// Pushes a colour.
    Colour(Colour),
    /// Pops so many values, and pushes their list.
    List(u16),
    /// Pushes the local in this slot.
    Local(u8),
    /// Pops a value into the local in this slot.
    SetLocal(u8),
    /// Pushes the variable whose name is at this index in the program's names.
    Variable(u16),
    /// Pops a value into the variable whose name is at this index.
    SetVariable(u16),
    /// Drops the top value.
    Pop,
    /// Pushes a copy of the top value.
    Duplicate,
    /// Jumps to an offset in the same routine.
    Jump(u16),
    /// Pops a value, and jumps if its truth is this.
    JumpIf(bool, u16),
    /// Pops so many arguments. The routine's result is pushed when it returns.
    Call(RoutineId, u8),
    /// Pops the routine's result, and goes back to its caller.
    Return,
    /// Pops a value, and pushes the opposite of its truth.
    Not,
    /// Pops two values, and pushes what the operator makes of them.
    Operator(Operator),
    /// The next command does not wait.
    Meanwhile,
    /// Makes a coroutine of the Lua function that has the routine's title, with so many locals for
    /// its arguments, and pushes nothing.
    StartLua(u8),
    /// Pops an answer for the coroutine, and in the end pushes its result.
    ResumeLua,
    /// Runs a command. With no operands, its arguments are on the stack. A query pushes its answer.
    Command(&'static Command, Option<Vec<Operand>>),
}

impl Instruction {
    /// Appends the instruction's bytes to `code`.
    pub fn encode(&self, code: &mut Vec<u8>) {
        let mut put = |opcode: u8, operands: &[&[u8]]| {
            code.extend([&[opcode], &operands.concat()[..]].concat());
        };
        match *self {
            Self::Nothing => put(0x01, &[]),
            Self::Truth(truth) => put(0x02 + u8::from(truth), &[]),
            Self::Number(small @ -128..=127) => put(0x04, &[&[small as u8]]),
            Self::Number(number) => put(0x05, &[&number.to_le_bytes()]),
            Self::Name(name) => put(0x06, &[&name.to_le_bytes()]),
            Self::Text(text) => put(0x07, &[&text.0.to_le_bytes()]),
            Self::Format(text, count) => put(0x08, &[&text.0.to_le_bytes(), &[count]]),
            Self::Colour(colour) => put(0x09, &[&colour.0]),
            Self::List(count) => put(0x0A, &[&count.to_le_bytes()]),
            Self::Local(slot) => put(0x0B, &[&[slot]]),
            Self::SetLocal(slot) => put(0x0C, &[&[slot]]),
            Self::Variable(name) => put(0x0D, &[&name.to_le_bytes()]),
            Self::SetVariable(name) => put(0x0E, &[&name.to_le_bytes()]),
            Self::Pop => put(0x0F, &[]),
            Self::Duplicate => put(0x10, &[]),
            Self::Jump(to) => put(0x11, &[&to.to_le_bytes()]),
            Self::JumpIf(truth, to) => put(0x12 + u8::from(truth), &[&to.to_le_bytes()]),
            Self::Call(routine, count) => put(0x14, &[&routine.0.to_le_bytes(), &[count]]),
            Self::Return => put(0x15, &[]),
            Self::Not => put(0x16, &[]),
            Self::Operator(operator) => put(0x17, &[&[operator as u8]]),
            Self::Meanwhile => put(0x18, &[]),
            Self::StartLua(count) => put(0x19, &[&[count]]),
            Self::ResumeLua => put(0x1A, &[]),
            Self::Command(command, ref operands) => {
                let given = command.parameters().zip(operands.iter().flatten());
                let bytes: Vec<_> =
                    given.flat_map(|(it, operand)| operand.to_bytes(it.kind)).collect();
                let (first, flag) = match operands {
                    Some(_) => (FIRST_WITH_OPERANDS, 0),
                    None => (FIRST_FROM_STACK, ESCAPED_FROM_STACK),
                };
                if command.code < SHORT_CODES {
                    put(first + command.code as u8, &[&bytes]);
                } else {
                    put(ESCAPE, &[&(command.code | flag).to_le_bytes(), &bytes]);
                }
            }
        }
    }

    /// Each instruction with its offset, up to the end of the code or the first that is damaged.
    pub fn all_in(code: &[u8]) -> impl Iterator<Item = (usize, Self)> {
        let mut offset = 0;
        std::iter::from_fn(move || Some((offset, Self::decode(code, &mut offset).ok()?)))
    }

    /// Reads the instruction at `offset`, and moves the offset past it.
    pub fn decode(code: &[u8], offset: &mut usize) -> Result<Self> {
        let mut code = Reader { code, offset };
        let opcode = code.byte()?;
        let unknown = || format!("unknown opcode {opcode:02X}");
        Ok(match opcode {
            0x01 => Self::Nothing,
            0x02 | 0x03 => Self::Truth(opcode == 0x03),
            0x04 => Self::Number((code.byte()? as i8).into()),
            0x05 => Self::Number(i32::from_le_bytes(code.bytes()?)),
            0x06 => Self::Name(code.word()?),
            0x07 => Self::Text(TextId(code.word()?)),
            0x08 => Self::Format(TextId(code.word()?), code.byte()?),
            0x09 => Self::Colour(Colour(code.bytes()?)),
            0x0A => Self::List(code.word()?),
            0x0B => Self::Local(code.byte()?),
            0x0C => Self::SetLocal(code.byte()?),
            0x0D => Self::Variable(code.word()?),
            0x0E => Self::SetVariable(code.word()?),
            0x0F => Self::Pop,
            0x10 => Self::Duplicate,
            0x11 => Self::Jump(code.word()?),
            0x12 | 0x13 => Self::JumpIf(opcode == 0x13, code.word()?),
            0x14 => Self::Call(RoutineId(code.word()?), code.byte()?),
            0x15 => Self::Return,
            0x16 => Self::Not,
            0x17 => Self::Operator(Operator::from_repr(code.byte()?).context("unknown operator")?),
            0x18 => Self::Meanwhile,
            0x19 => Self::StartLua(code.byte()?),
            0x1A => Self::ResumeLua,
            ESCAPE => {
                let word = code.word()?;
                let number = word & !ESCAPED_FROM_STACK;
                let command = Command::with_code(number).filter(|_| number >= SHORT_CODES);
                let command = command.with_context(|| format!("unknown command {number}"))?;
                let has_operands = word & ESCAPED_FROM_STACK == 0;
                Self::Command(command, has_operands.then(|| code.operands(command)).transpose()?)
            }
            FIRST_WITH_OPERANDS..FIRST_FROM_STACK => {
                let number = (opcode - FIRST_WITH_OPERANDS).into();
                let command = Command::with_code(number).with_context(unknown)?;
                Self::Command(command, Some(code.operands(command)?))
            }
            FIRST_FROM_STACK.. => {
                let number = (opcode - FIRST_FROM_STACK).into();
                Self::Command(Command::with_code(number).with_context(unknown)?, None)
            }
            _ => bail!(unknown()),
        })
    }
}

impl Operand {
    fn to_bytes(self, kind: Kind) -> Vec<u8> {
        match (self, kind) {
            (Self::Absent, Kind::Actor) => vec![u8::MAX],
            (Self::Absent, Kind::Number | Kind::Duration) => i16::MIN.to_le_bytes().into(),
            (Self::Absent, _) => u16::MAX.to_le_bytes().into(),
            (Self::Actor(index), _) => vec![index],
            (Self::Name(index) | Self::Text(TextId(index)), _) => index.to_le_bytes().into(),
            (Self::Number(number), _) => number.to_le_bytes().into(),
        }
    }

    /// The value that the operand stands for in a program.
    pub fn value(self, program: &Program) -> Result<Value> {
        let name = |names: &[_], index: usize| {
            names.get(index).map(|name| Some(name).into()).context("unknown name")
        };
        match self {
            Self::Absent => Ok(Value::Nothing),
            Self::Actor(index) => name(&program.actors, index.into()),
            Self::Name(index) => name(&program.names, index.into()),
            Self::Text(text) => Value::text(program.text(text)),
            Self::Number(number) => Ok(Value::Number(number.into())),
        }
    }
}

struct Reader<'a> {
    code: &'a [u8],
    offset: &'a mut usize,
}

impl Reader<'_> {
    fn bytes<const COUNT: usize>(&mut self) -> Result<[u8; COUNT]> {
        let bytes = self
            .code
            .get(*self.offset..)
            .and_then(<[u8]>::first_chunk)
            .context("the code is cut short")?;
        *self.offset += COUNT;
        Ok(*bytes)
    }

    fn byte(&mut self) -> Result<u8> {
        self.bytes().map(u8::from_le_bytes)
    }

    fn word(&mut self) -> Result<u16> {
        self.bytes().map(u16::from_le_bytes)
    }

    fn operands(&mut self, command: &Command) -> Result<Vec<Operand>> {
        command.parameters().map(|parameter| self.operand(parameter.kind)).collect()
    }

    fn operand(&mut self, kind: Kind) -> Result<Operand> {
        let operand = match kind {
            Kind::Actor => Some(self.byte()?).filter(|&it| it != u8::MAX).map(Operand::Actor),
            Kind::Number | Kind::Duration => {
                Some(self.word()? as i16).filter(|&it| it != i16::MIN).map(Operand::Number)
            }
            Kind::Text => {
                Some(self.word()?).filter(|&it| it != u16::MAX).map(|it| Operand::Text(TextId(it)))
            }
            _ => Some(self.word()?).filter(|&it| it != u16::MAX).map(Operand::Name),
        };
        Ok(operand.unwrap_or(Operand::Absent))
    }
}
