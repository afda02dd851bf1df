//! The bytecode: one byte of opcode, and operands with their least byte first.
//!
//! ```text
//! 00        never an opcode
//! 01-1F     the instructions below, which work on a stack
//! 20-8F     command n is 20 + n, and its arguments follow as operands
//! 90-FF     command n is 90 + n, and its arguments are on the stack
//! ```
//!
//! As an operand, an actor is 1 byte: a place in the program's actors. Any other name is 2: a place
//! in its names. A text is 2 likewise, and a number is 2. All ones, or for a number -32768, is an
//! argument left out. So `walk dr-fred to laboratory-door` is 4 bytes.
//!
//! Built games hold these numbers, so none may ever change its meaning.

mod meaning;

use anyhow::{Context, Result, bail};

use crate::game::{Colour, Operator, Program, RoutineId, TextId, Value};
use crate::world::vm::commands::{Command, Kind};

const FIRST_WITH_OPERANDS: u8 = 0x20;
const FIRST_FROM_STACK: u8 = 0x90;
pub(in crate::world) const MAX_COMMANDS: u8 = FIRST_FROM_STACK - FIRST_WITH_OPERANDS;

/// An argument that is written into the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Absent,
    Actor(u8),
    Name(u16),
    Text(TextId),
    Number(i16),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction {
    Nothing,
    Truth(bool),
    Number(i32),
    Name(u16),
    Text(TextId),
    /// Pops so many values, and pushes the text with them in it.
    Format(TextId, u8),
    Colour(Colour),
    /// Pops so many values, and pushes their list.
    List(u16),
    Local(u8),
    SetLocal(u8),
    /// A variable goes by its place in the program's names.
    Variable(u16),
    SetVariable(u16),
    Pop,
    Duplicate,
    /// To an offset in the same routine.
    Jump(u16),
    /// Pops a value, and jumps if its truth is this.
    JumpIf(bool, u16),
    /// Pops so many arguments. The routine's result is pushed when it returns.
    Call(RoutineId, u8),
    Return,
    Not,
    Operator(Operator),
    /// The next command does not wait.
    Meanwhile,
    /// Makes a coroutine of the Lua function that has the routine's title, with so many locals for
    /// its arguments, and pushes nothing.
    StartLua(u8),
    /// Pops an answer for the coroutine, and in the end pushes its result.
    ResumeLua,
    /// With its arguments, unless they are on the stack. A query pushes its answer.
    Command(&'static Command, Option<Vec<Operand>>),
}

impl Instruction {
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
            Self::Command(command, None) => put(FIRST_FROM_STACK + command.code, &[]),
            Self::Command(command, Some(ref operands)) => {
                let bytes = command
                    .parameters()
                    .zip(operands)
                    .flat_map(|(it, operand)| operand.to_bytes(it.kind));
                put(FIRST_WITH_OPERANDS + command.code, &[&bytes.collect::<Vec<_>>()]);
            }
        }
    }

    /// Reads the instruction at `offset`, and moves that past it.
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
            FIRST_WITH_OPERANDS..FIRST_FROM_STACK => {
                let command =
                    Command::with_code(opcode - FIRST_WITH_OPERANDS).with_context(unknown)?;
                let operands = command.parameters().map(|parameter| code.operand(parameter.kind));
                Self::Command(command, Some(operands.collect::<Result<_>>()?))
            }
            FIRST_FROM_STACK.. => Self::Command(
                Command::with_code(opcode - FIRST_FROM_STACK).with_context(unknown)?,
                None,
            ),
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
            (Self::Actor(place), _) => vec![place],
            (Self::Name(place) | Self::Text(TextId(place)), _) => place.to_le_bytes().into(),
            (Self::Number(number), _) => number.to_le_bytes().into(),
        }
    }

    pub fn value(self, program: &Program) -> Result<Value> {
        let name = |names: &[_], place: usize| {
            names.get(place).map(|name| Some(name).into()).context("unknown name")
        };
        match self {
            Self::Absent => Ok(Value::Nothing),
            Self::Actor(place) => name(&program.actors, place.into()),
            Self::Name(place) => name(&program.names, place.into()),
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
