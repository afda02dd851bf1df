//! Turns the bodies of scripts and handlers into bytecode, once every name is known.

mod assembler;
mod comparisons;
mod dialogues;
mod expressions;
mod possible;
mod statements;

use std::collections::{BTreeMap, BTreeSet};

use strum::VariantArray;

use self::assembler::{Assembler, Label};
use self::possible::Me;
use super::declare::{Code, Declared, MAX_TABLE_LENGTH, check_name, once_ids};
use super::diagnostic::{Checked, Diagnostic};
use super::hidden::is_reserved_action;
use super::source::{Sources, Span};
use super::syntax::{UNREADABLE, Word, query_words};
use rheum_engine::game::layout::ButtonAction;
use rheum_engine::game::program::Script;
use rheum_engine::game::{Name, Program, RoutineId, Value};
use rheum_engine::world::bytecode::Instruction;
use rheum_engine::world::commands::Kind;

/// How long a chain of constants may be in which each is declared before the one that it uses.
const MAX_CONSTANT_DEPTH: usize = 20;
/// The search stops after this many errors, since finding the name that was meant takes time.
const MAX_ERRORS: usize = 100;

/// A copy of a program with one more routine.
pub struct Extension {
    /// The whole program, which is to take the place of the one that was extended.
    pub program: Program,
    /// The routine that was added.
    pub routine: RoutineId,
}

struct Compiler<'c, 'a> {
    declared: &'c mut Declared<'a>,
    sources: &'c Sources,
    errors: &'c mut Vec<Diagnostic>,
    names: BTreeMap<Kind, BTreeSet<Name>>,
    /// False while some costume is not loaded, so that any name might be one of its animations.
    knows_animations: bool,
    name_indices: BTreeMap<Name, u16>,
    /// The value of each constant so far, and the first value of each variable.
    constants: BTreeMap<Name, Value>,
    /// The constants and variables whose values are wrong, which has been reported.
    failed: BTreeSet<Name>,
    /// The constants that are being worked out.
    pending: Vec<Name>,
    body: Body,
}

/// The routine being compiled.
#[derive(Default)]
struct Body {
    owner: Name,
    me: Me,
    code: Assembler,
    /// The locals in scope, by slot. One that the compiler makes for itself has an empty name.
    locals: Vec<Name>,
    most_locals: usize,
    /// The blocks that are open, the innermost last.
    open: Vec<Open>,
}

#[derive(Clone, Copy)]
enum Open {
    /// A loop, with the label that `leave` jumps to.
    Loop(Label),
    /// A cut-scene or a dialogue, which must give control back however it is left.
    Hold,
}

/// Checks the names in `declared`, and compiles its values and its code into its program.
pub(super) fn compile(
    declared: &mut Declared,
    sources: &Sources,
    knows_animations: bool,
    errors: &mut Vec<Diagnostic>,
) {
    declared.once_ids = once_ids(declared, sources);
    let names = Kind::VARIANTS
        .iter()
        .map(|&kind| (kind, kind.names(&declared.program).into_iter().collect()))
        .collect();
    let program = &declared.program;
    let knows_animations = knows_animations && !declared.has_doubtful_animations;
    let name_indices = program.names.iter().cloned().zip(0..=u16::MAX).collect();
    let constants =
        program.variables.clone().into_iter().chain(program.constants.clone()).collect();
    let (failed, pending, body) = Default::default();
    let mut compiler = Compiler {
        declared,
        sources,
        errors,
        names,
        knows_animations,
        name_indices,
        constants,
        failed,
        pending,
        body,
    };
    compiler.check_references();
    compiler.evaluate_named_values();
    let all_code = std::mem::take(&mut compiler.declared.code);
    for code in &all_code {
        let outcome = compiler.routine(code);
        compiler.report(outcome);
    }
    compiler.declared.code = all_code;
}

impl Compiler<'_, '_> {
    fn report(&mut self, outcome: Checked<()>) {
        let Err(error) = outcome else { return };
        let word = self.sources.text(error.span);
        if !error.is_consequence && !self.declared.doubtful_names.contains(word) {
            self.errors.push(error);
        }
    }

    fn has_given_up(&self) -> bool {
        self.errors.len() >= MAX_ERRORS
    }

    fn is_a(&self, kind: Kind, name: &Name) -> bool {
        self.names[&kind].contains(name) || kind == Kind::Animation && !self.knows_animations
    }

    /// The kind of a name, unless it is a variable, a constant or unknown.
    fn kind_of(&self, name: &Name) -> Option<Kind> {
        let kinds = [Kind::Actor, Kind::Thing].into_iter().chain(Kind::VARIANTS.iter().copied());
        kinds.into_iter().find(|kind| self.names[kind].contains(name))
    }

    /// The error for a name that is not of the kind wanted.
    fn not_a(&self, kind: Kind, name: &Name, span: Span) -> Diagnostic {
        let may_be_animation = kind == Kind::Value && !self.knows_animations;
        if name.as_str() == UNREADABLE
            || self.declared.doubtful_names.contains(name)
            || may_be_animation
        {
            return Diagnostic::new(span, format!("`{name}` is not known")).into_consequence();
        }
        let message = match self.kind_of(name) {
            Some(Kind::Thing) => format!("expected {}, but `{name}` is an object", kind.in_words()),
            Some(found) => {
                format!("expected {}, but `{name}` is {}", kind.in_words(), found.in_words())
            }
            None if kind == Kind::Value => format!("nothing is called `{name}`"),
            None => format!("expected {}, but nothing is called `{name}`", kind.in_words()),
        };
        let of_kind = self
            .names
            .iter()
            .filter(|(other, _)| kind == Kind::Value || **other == kind)
            .flat_map(|(_, names)| names);
        let holders = self.declared.values.keys().chain(&self.body.locals);
        let colours = rheum_video::Rgbi::VARIANTS
            .iter()
            .filter(|_| matches!(kind, Kind::Colour | Kind::Value))
            .map(Into::into);
        let known = of_kind
            .chain(holders)
            .map(Name::as_str)
            .chain(query_words().chain(colours).map(|it: &str| it));
        Diagnostic::new(span, message).suggesting(name.as_str(), known)
    }

    fn check_references(&mut self) {
        let mut on_buttons = BTreeMap::<_, BTreeSet<_>>::new();
        for button in self.declared.program.buttons() {
            if let ButtonAction::Script(script) = &button.action {
                on_buttons
                    .entry(script.clone())
                    .or_default()
                    .insert(u8::from(button.value.is_some()));
            }
        }
        for (kind, Word { name, span }) in std::mem::take(&mut self.declared.references) {
            let counts = on_buttons.get(&name).filter(|_| kind == Kind::Script);
            let is_unfit = |(script, counts): (&Script, &BTreeSet<u8>)| {
                script.room.is_some() || counts.iter().any(|&count| count != script.parameters)
            };
            if self.declared.program.scripts.get(&name).zip(counts).is_some_and(is_unfit) {
                self.errors.push(Diagnostic::new(
                    span,
                    "a button's script must stand outside every room, and take just the value that \
                     the button gives, if any",
                ));
            } else if kind == Kind::Value && self.declared.values.contains_key(&name) {
                let message =
                    format!("a button gives a number, a text or a name, and cannot read `{name}`");
                self.errors.push(Diagnostic::new(span, message));
            } else if !self.is_a(kind, &name)
                && (kind != Kind::Value || self.kind_of(&name).is_none())
                && !self.has_given_up()
            {
                self.report(Err(self.not_a(kind, &name, span)));
            }
        }
    }

    fn evaluate_named_values(&mut self) {
        let words: Vec<_> =
            self.declared.values.values().map(|it| (it.word.clone(), it.is_constant)).collect();
        for (word, is_constant) in words {
            let clash =
                [Kind::Thing, Kind::Room, Kind::Script, Kind::Sound, Kind::Film, Kind::State]
                    .into_iter()
                    .find(|&it| self.is_a(it, &word.name));
            let clash = clash
                .map(Kind::in_words)
                .or(is_reserved_action(word.as_str()).then_some("a command"));
            self.errors.extend(
                clash.map(|it| Diagnostic::new(word.span, format!("`{}` is also {it}", word.name))),
            );
            match self.first_value(&word) {
                Ok(value) if is_constant => {
                    drop(self.declared.program.constants.insert(word.name, value));
                }
                Ok(value) => drop(self.declared.program.variables.insert(word.name, value)),
                Err(error) => self.report(Err(error)),
            }
        }
    }

    /// The value of a constant, or the one that a variable starts with.
    fn first_value(&mut self, Word { name, span }: &Word) -> Checked<Value> {
        if let Some(value) = self.constants.get(name) {
            return Ok(value.clone());
        }
        let named = &self.declared.values[name];
        if self.failed.contains(name) || named.is_constant && named.value.is_none() {
            return Err(Diagnostic::new(*span, format!("`{name}` has no value")).into_consequence());
        }
        let Some(expression) = named.value else { return Ok(Value::Nothing) };
        if self.pending.contains(name) || self.pending.len() >= MAX_CONSTANT_DEPTH {
            return Err(Diagnostic::new(
                *span,
                format!(
                    "`{name}` depends on itself, or on a chain of over {MAX_CONSTANT_DEPTH} constants"
                ),
            ));
        }
        self.pending.push(name.clone());
        let outer =
            std::mem::replace(&mut self.body, Body { owner: name.clone(), ..Body::default() });
        let value = self.expression(expression, Kind::Value);
        self.body = outer;
        self.pending.pop();
        let value = value.and_then(|it| {
            it.ok_or_else(|| {
                Diagnostic::new(expression.span, "this must be known before the game starts")
            })
        });
        match &value {
            Ok(value) => _ = self.constants.insert(name.clone(), value.clone()),
            Err(_) => _ = self.failed.insert(name.clone()),
        }
        value
    }

    /// The index of a name in the program's table, to which it is added if it is new.
    fn name_index(&mut self, name: &Name, span: Span) -> Checked<u16> {
        let names = &mut self.declared.program.names;
        if names.len() >= MAX_TABLE_LENGTH {
            return Err(Diagnostic::new(span, format!("a game may use {MAX_TABLE_LENGTH} names")));
        }
        Ok(*self.name_indices.entry(name.clone()).or_insert_with(|| {
            names.push(name.clone());
            names.len() as u16 - 1
        }))
    }

    fn emit(&mut self, instruction: Instruction) {
        self.body.code.emit(instruction);
    }

    fn emit_all(&mut self, instructions: impl IntoIterator<Item = Instruction>) {
        for instruction in instructions {
            self.emit(instruction);
        }
    }

    fn new_local(&mut self, word: Option<&Word>, span: Span) -> Checked<u8> {
        word.map_or(Ok(()), check_name)?;
        let slot = u8::try_from(self.body.locals.len()).ok().filter(|&slot| slot < u8::MAX);
        self.body.locals.push(word.map(|word| word.name.clone()).unwrap_or_default());
        self.body.code.scope(&self.body.locals);
        self.body.most_locals = self.body.most_locals.max(self.body.locals.len());
        slot.ok_or_else(|| {
            Diagnostic::new(span, format!("a script may have {} locals at once", u8::MAX))
        })
    }

    /// Forgets the locals that were declared after the first `locals` of them.
    fn close_scope(&mut self, locals: usize) {
        if locals < self.body.locals.len() {
            self.body.locals.truncate(locals);
            self.body.code.scope(&self.body.locals);
        }
    }

    fn local(&self, name: &Name) -> Option<u8> {
        self.body.locals.iter().rposition(|local| local == name).map(|slot| slot as u8)
    }

    fn routine(&mut self, code: &Code) -> Checked<()> {
        self.body = Body { owner: code.owner.clone(), me: self.me_in(code), ..Body::default() };
        self.body.code.line(self.sources.line_of(code.span));
        for parameter in &code.parameters {
            self.new_local(Some(parameter), parameter.span)?;
        }
        self.block(code.block);
        self.emit(Instruction::Nothing);
        self.emit(Instruction::Return);

        let Body { code: assembler, most_locals, .. } = std::mem::take(&mut self.body);
        let routine = &mut self.declared.program.routines[usize::from(code.routine.0)];
        routine.locals = most_locals as u8;
        let symbols = assembler.finish(routine).ok_or_else(|| {
            Diagnostic::new(code.span, "this compiles to over 64 KB; split it into several scripts")
        })?;
        self.declared.program.symbols.insert(code.routine, symbols);
        Ok(())
    }
}
