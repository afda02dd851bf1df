//! Compiles one expression against a game that is built already.

use anyhow::{Result, anyhow};

use super::declare::{Code, Declared};
use super::source::Sources;
use super::syntax::{Statement, StatementKind};
use super::{compile, parser};
use crate::game::program::Routine;
use crate::game::{Name, Program, RoutineId};

/// A copy of a program with one more routine, which gives the value of an expression.
pub(crate) struct Extension {
    pub program: Program,
    pub routine: RoutineId,
}

pub(crate) fn compile_expression(program: &Program, text: &str) -> Result<Extension> {
    let (mut sources, mut errors) = (Sources::default(), Vec::new());
    let file = sources.add_text(String::new(), text.into());
    let expression = parser::parse_expression(&sources, file).map_err(|it| anyhow!("{it}"))?;
    let span = expression.span;
    let block = vec![Statement { span, kind: StatementKind::Return(Some(expression)) }];

    let mut declared = Declared::resuming(program.clone());
    let routine = RoutineId(u16::try_from(program.routines.len())?);
    declared.program.routines.push(Routine::default());
    let (parameters, owner) = (Vec::new(), Name::default());
    declared.code.push(Code { routine, span, parameters, block: &block, owner });
    compile::compile(&mut declared, &sources, true, &mut errors);
    match errors.first() {
        Some(error) => Err(anyhow!("{error}")),
        None => Ok(Extension { program: declared.program, routine }),
    }
}
