//! Compiles one line against a game that is built already.

use anyhow::{Result, anyhow};

use super::compile::Extension;
use super::declare::{Code, Declared};
use super::diagnostic::{Checked, Diagnostic};
use super::hidden::Hidden;
use super::lexer::{TokenKind, tokens};
use super::source::{FileId, Sources, Span};
use super::syntax::{
    Block, Expression, ExpressionKind, Statement, StatementKind, Word, statement_words,
};
use super::{compile, parser, patch};
use rheum_engine::game::program::Routine;
use rheum_engine::game::{Game, Name, Program, RoutineId};
use rheum_engine::world::CONSOLE_FILE;
use rheum_engine::world::commands::Command;

/// What has been typed at a console.
pub enum Entered {
    /// An expression, whose value the new routine returns.
    Expression(Extension),
    /// Statements. If the last calls a script, the new routine returns that script's result.
    Statements(Extension),
    /// Declarations, and the game with them laid over it as by a patch.
    Declarations(Box<Game>),
}

fn sources_of(text: &str) -> (Sources, FileId) {
    let mut sources = Sources::default();
    let file = sources.add_text(CONSOLE_FILE.into(), text.into());
    (sources, file)
}

fn hidden_by(program: &Program, locals: &[Name]) -> Hidden {
    let mut hidden = Hidden::by_program(program);
    for local in locals {
        hidden.add_name(local.as_str());
    }
    hidden
}

/// Compiles an expression into a routine that returns its value.
pub fn compile_expression(program: &Program, text: &str) -> Result<Extension> {
    compile_expression_with(program, text, &[])
}

/// Like [`compile_expression`], with `locals` as the parameters of the routine.
pub fn compile_expression_with(
    program: &Program,
    text: &str,
    locals: &[Name],
) -> Result<Extension> {
    expression(program, text, locals).map_err(|error| anyhow!("{error}"))
}

/// Whether a text is one word that a game may declare.
pub fn is_name(text: &str) -> bool {
    let first = &tokens(text, Span { end: text.len(), ..Span::default() })[0];
    first.as_word().is_some_and(|it| it.as_str() == text)
        && !super::syntax::KEYWORDS.contains(&text)
}

/// Whether a block or a bracket is still open.
pub fn is_unfinished(text: &str) -> bool {
    let depth = |token: super::lexer::Token| match token.kind {
        TokenKind::Symbol("{" | "(" | "[") => 1,
        TokenKind::Symbol("}" | ")" | "]") => -1,
        _ => 0,
    };
    tokens(text, Span { end: text.len(), ..Span::default() }).into_iter().map(depth).sum::<i32>()
        > 0
}

/// Compiles what was typed at a console, with `locals` as the parameters of its routine. Text that
/// can be read as a statement or as an expression is a statement.
pub fn compile_line(game: &Game, text: &str, locals: &[Name]) -> Result<Entered> {
    let (program, (sources, file)) = (&game.program, sources_of(text));
    let tokens = tokens(text, Span { file, start: 0, end: text.len() });
    let word = |index: usize| tokens.get(index).and_then(super::lexer::Token::as_word);
    let is_assignment =
        tokens.get(1).is_some_and(|it| ["is", "+=", "-="].iter().any(|word| it.is(word)));
    let is_statement = |word: &Word| {
        program.scripts.contains_key(&word.name) || statement_words().any(|it| it == word.as_str())
    };
    let declares = word(0).is_some_and(|word| {
        super::declare::DECLARATIONS.contains(&word.as_str())
            && !program.scripts.contains_key(&word.name)
    });
    if declares && word(1).is_some() && !is_assignment {
        return Ok(Entered::Declarations(
            patch::lay_over(game, &sources, file).map_err(|it| anyhow!(it.first()))?.into(),
        ));
    }

    let statements =
        parser::parse_statements(text, file, hidden_by(program, locals)).and_then(|mut block| {
            if let Some(Statement { span, kind }) = block.last_mut()
                && let StatementKind::Call(script, values) = kind
                && program.scripts.contains_key(&script.name)
            {
                let call = ExpressionKind::Call(script.clone(), std::mem::take(values));
                *kind = StatementKind::Return(Some(Expression { span: *span, kind: call }));
            }
            extend(program, &sources, &block, locals)
        });
    match (statements, expression(program, text, locals)) {
        (Ok(statements), _) => Ok(Entered::Statements(statements)),
        // `coins is 3` must not pass for a question just because `coins` cannot be set.
        (Err(error), Ok(_))
            if is_assignment
                && word(0).is_some_and(|it| program.constants.contains_key(&it.name)) =>
        {
            Err(anyhow!("{error}"))
        }
        (_, Ok(expression)) => Ok(Entered::Expression(expression)),
        (Err(first), Err(second)) => {
            let is_meant = word(0).is_some_and(|it| {
                is_statement(&it) || is_assignment || word(1).is_some() && !is_query(&it)
            });
            Err(anyhow!("{}", if is_meant { first } else { second }))
        }
    }
}

fn is_query(word: &Word) -> bool {
    Command::named(word.as_str()).any(Command::is_query)
}

fn expression(program: &Program, text: &str, locals: &[Name]) -> Checked<Extension> {
    let (sources, file) = sources_of(text);
    let expression = parser::parse_expression(text, file, hidden_by(program, locals))?;
    let block =
        vec![Statement { span: expression.span, kind: StatementKind::Return(Some(expression)) }];
    extend(program, &sources, &block, locals)
}

fn extend(
    program: &Program,
    sources: &Sources,
    block: &Block,
    locals: &[Name],
) -> Checked<Extension> {
    let (mut declared, mut errors, span) =
        (Declared::resuming(program.clone()), Vec::new(), Span::default());
    let routine = u16::try_from(program.routines.len()).map(RoutineId);
    let routine = routine.map_err(|_| Diagnostic::new(span, "the game has too many scripts"))?;
    let (title, file) = (sources.file(span.file).text.clone(), CONSOLE_FILE.into());
    declared.program.routines.push(Routine { title, file, ..Routine::default() });
    let parameters = locals.iter().map(|name| Word { name: name.clone(), span }).collect();
    declared.code.push(Code { routine, span, parameters, block, owner: Name::default() });
    compile::compile(&mut declared, sources, true, &mut errors);
    errors.into_iter().next().map_or(Ok(Extension { program: declared.program, routine }), Err)
}

/// Every word that code can hold: the language's own, and the names in `program`.
pub fn vocabulary(program: &Program) -> impl Iterator<Item = Name> {
    use rheum_engine::world::commands::{Command, Kind};
    use strum::VariantArray;
    let commands = Command::all().filter(|it| !it.is_internal()).map(Command::name);
    let colours = rheum_video::Rgbi::VARIANTS.iter().map(Into::into);
    let words = commands.chain(super::syntax::KEYWORDS).chain(colours).map(Name::from);
    let values = program.variables.keys().chain(program.constants.keys()).cloned();
    words.chain(values).chain(Kind::VARIANTS.iter().flat_map(|kind| kind.names(program)))
}
