//! Code for statements. Cut-scenes and dialogues are built from the engine's commands.

use super::assembler::Label;
use super::{Compiler, Open};
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::Span;
use crate::syntax::{Block, Expression, Statement, StatementKind, Target, Word};
use rheum_engine::game::{Name, Operator};
use rheum_engine::world::bytecode::Instruction;
use rheum_engine::world::commands::{self, Command, Kind};

impl Compiler<'_, '_> {
    pub(super) fn block(&mut self, block: &Block) {
        let (locals, open) = (self.body.locals.len(), self.body.open.len());
        for statement in block {
            if !self.has_given_up() {
                let outcome = self.statement(statement);
                self.report(outcome);
                self.body.open.truncate(open);
            }
        }
        self.close_scope(locals);
    }

    pub(super) fn at_line_of(&mut self, span: Span) {
        self.body.code.line(self.sources.line_of(span));
    }

    /// Emits a command whose arguments are on the stack.
    pub(super) fn engine(&mut self, command: &'static Command) {
        self.emit(Instruction::Command(command, None));
    }

    /// Emits code that pushes a value. An error in it is reported and not returned, so that the
    /// block which goes with it is still checked.
    pub(super) fn value(&mut self, expression: &Expression) {
        self.at_line_of(expression.span);
        let outcome = self.expression(expression, Kind::Value).map(drop);
        self.report(outcome);
    }

    pub(super) fn value_of_kind(&mut self, expression: &Expression, kind: Kind) -> Checked<()> {
        match self.expression(expression, kind)? {
            Some(value) if !kind.admits(&self.declared.program, &value) => Err(Diagnostic::new(
                expression.span,
                format!("expected {}, found {value}", kind.in_words()),
            )),
            _ => Ok(()),
        }
    }

    /// Pops a value into a new local.
    pub(super) fn keep(&mut self, word: Option<&Word>, span: Span) -> Checked<u8> {
        let slot = self.new_local(word, span)?;
        self.emit(Instruction::SetLocal(slot));
        Ok(slot)
    }

    fn statement(&mut self, Statement { span, kind }: &Statement) -> Checked<()> {
        let (span, locals) = (*span, self.body.locals.len());
        self.body.code.statement(self.sources.line_of(span));
        match kind {
            StatementKind::Command { is_meanwhile, invocation } => {
                self.invocation(invocation, *is_meanwhile)?;
            }
            StatementKind::Call(script, values) => {
                self.call(script, values)?;
                self.emit(Instruction::Pop);
            }
            StatementKind::Assign(target, operator, value) => {
                self.assign(target, *operator, value)?;
            }
            StatementKind::Local(word, value) => {
                match value {
                    Some(value) => self.value(value),
                    None => self.emit(Instruction::Nothing),
                }
                return self.keep(Some(word), span).map(drop);
            }
            StatementKind::If(arms, otherwise) => {
                self.branches(arms, otherwise, |this, condition, next| {
                    this.value(condition);
                    this.body.code.jump_if(false, next);
                });
            }
            StatementKind::Case(subject, arms, otherwise) => self.case(subject, arms, otherwise)?,
            StatementKind::While(condition, body) => self.repeat(span, |this, end| {
                if let Some(condition) = condition {
                    this.value(condition);
                    this.body.code.jump_if(false, end);
                }
                this.block(body);
                Ok(())
            })?,
            StatementKind::Count { counter, from, to, body } => {
                self.value_of_kind(from, Kind::Number)?;
                self.value_of_kind(to, Kind::Number)?;
                self.count(counter.as_ref(), span, |_| {}, |this, _| this.block(body))?;
            }
            StatementKind::Each(word, list, body) => {
                self.value_of_kind(list, Kind::Collection)?;
                let list = self.keep(None, span)?;
                self.each(word, list, span, |this, _| this.block(body))?;
            }
            StatementKind::Leave => self.leave(span)?,
            StatementKind::Return(value) => {
                value.as_ref().map_or(Ok(None), |it| self.expression(it, Kind::Value))?;
                if value.is_none() {
                    self.emit(Instruction::Nothing);
                }
                self.give_back_control(0);
                self.emit(Instruction::Return);
            }
            StatementKind::WaitUntil(condition) => self.repeat(span, |this, end| {
                this.value(condition);
                this.body.code.jump_if(true, end);
                this.engine(&commands::BREAK_HERE);
                Ok(())
            })?,
            StatementKind::CutScene(body) => self.holding_control(span, |this| {
                this.block(body);
                Ok(())
            })?,
            StatementKind::Dialogue(groups) => self.holding_control(span, |this| {
                this.repeat(span, |this, end| this.choose(groups, end, span))
            })?,
        }
        self.close_scope(locals);
        Ok(())
    }

    fn assign(
        &mut self,
        Target { word: Word { name, span }, keys }: &Target,
        operator: Option<Operator>,
        value: &Expression,
    ) -> Checked<()> {
        let (get, set) = match (self.local(name), self.declared.values.get(name)) {
            (Some(slot), _) => (Instruction::Local(slot), Instruction::SetLocal(slot)),
            (_, Some(named)) if named.is_constant => {
                return Err(Diagnostic::new(
                    *span,
                    format!("`{name}` is a constant, and cannot change"),
                ));
            }
            (_, Some(_)) => self
                .name_index(name, *span)
                .map(|it| (Instruction::Variable(it), Instruction::SetVariable(it)))?,
            (None, None) => {
                let known = self.declared.values.keys().chain(&self.body.locals).map(Name::as_str);
                let error = Diagnostic::new(*span, format!("there is no variable `{name}`"))
                    .suggesting(name.as_str(), known);
                let has_states = self
                    .declared
                    .program
                    .things
                    .get(name)
                    .is_some_and(|thing| !thing.states.is_empty());
                return Err(error.with_help(if has_states {
                    format!("write `state-of {name} is`")
                } else {
                    format!("declare it with `variable {name}` or `local {name}`")
                }));
            }
        };
        // Each key is worked out once, though `+=` uses it twice.
        let mut slots = Vec::new();
        for key in keys {
            self.expression(key, Kind::Value)?;
            slots.push(self.keep(None, key.span)?);
        }
        if !slots.is_empty() {
            self.emit_all(slots.iter().copied().map(Instruction::Local));
            self.emit(Instruction::List(slots.len() as u16));
        }
        if let Some(operator) = operator {
            self.emit_all(slots.iter().rev().copied().map(Instruction::Local));
            self.emit(get.clone());
            self.emit_all(slots.iter().map(|_| Instruction::Command(&commands::ITEM, None)));
            self.expression(value, Kind::Value)?;
            self.emit(Instruction::Operator(operator));
        } else {
            self.expression(value, Kind::Value)?;
        }
        if !slots.is_empty() {
            self.emit(get);
            self.engine(&commands::WITH_ITEM);
        }
        self.emit(set);
        Ok(())
    }

    /// Runs the block of the first arm whose `test` does not jump to the label that it is given.
    fn branches<T>(
        &mut self,
        arms: &[(T, Block)],
        otherwise: &Block,
        test: impl Fn(&mut Self, &T, Label),
    ) {
        let end = self.body.code.new_label();
        for (index, (condition, body)) in arms.iter().enumerate() {
            let next = self.body.code.new_label();
            test(self, condition, next);
            self.block(body);
            if index + 1 < arms.len() || !otherwise.is_empty() {
                self.body.code.jump(end);
            }
            self.body.code.place(next);
        }
        self.block(otherwise);
        self.body.code.place(end);
    }

    fn case(
        &mut self,
        subject: &Expression,
        arms: &[(Vec<Expression>, Block)],
        otherwise: &Block,
    ) -> Checked<()> {
        self.value(subject);
        let slot = self.keep(None, subject.span)?;
        self.branches(arms, otherwise, |this, values, next| {
            this.at_line_of(values[0].span);
            this.emit(Instruction::Local(slot));
            for value in values {
                let outcome = this
                    .comparand(subject, value)
                    .and_then(|_| this.check_equality(subject, value));
                this.report(outcome);
            }
            this.emit(Instruction::List(values.len() as u16));
            this.emit(Instruction::Operator(Operator::In));
            this.body.code.jump_if(false, next);
        });
        Ok(())
    }

    /// Runs `round` again and again, until it jumps to the label that it is given or meets `leave`.
    fn repeat(
        &mut self,
        span: Span,
        round: impl FnOnce(&mut Self, Label) -> Checked<()>,
    ) -> Checked<()> {
        let (top, end) = (self.body.code.here(), self.body.code.new_label());
        self.body.open.push(Open::Loop(end));
        round(self, end)?;
        self.body.open.pop();
        self.at_line_of(span);
        self.body.code.jump(top);
        self.body.code.place(end);
        Ok(())
    }

    /// Emits a loop that counts between the two numbers on the stack. `fetch` emits code that turns
    /// the count into the value of the local `word`. `body` is given the slot of the next count.
    fn count(
        &mut self,
        word: Option<&Word>,
        span: Span,
        fetch: impl FnOnce(&mut Self),
        body: impl FnOnce(&mut Self, u8),
    ) -> Checked<()> {
        let (last, next) = (self.keep(None, span)?, self.keep(None, span)?);
        self.repeat(span, |this, end| {
            this.emit_all([
                Instruction::Local(next),
                Instruction::Local(last),
                Instruction::Operator(Operator::More),
            ]);
            this.body.code.jump_if(true, end);
            if word.is_some() {
                this.emit(Instruction::Local(next));
                fetch(this);
                this.keep(word, span)?;
            }
            this.emit_all([
                Instruction::Local(next),
                Instruction::Number(1),
                Instruction::Operator(Operator::Add),
                Instruction::SetLocal(next),
            ]);
            this.body.code.round();
            body(this, next);
            Ok(())
        })
    }

    /// Emits a loop through the collection in the slot `list`, as [`Self::count`] does.
    pub(super) fn each(
        &mut self,
        word: &Word,
        list: u8,
        span: Span,
        body: impl FnOnce(&mut Self, u8),
    ) -> Checked<()> {
        self.emit(Instruction::Number(1));
        self.emit(Instruction::Local(list));
        self.engine(&commands::COUNT_OF);
        let fetch = |this: &mut Self| {
            this.emit(Instruction::Local(list));
            this.engine(&commands::ITEM);
        };
        self.count(Some(word), span, fetch, body)
    }

    /// Emits a `give-control` for each cut-scene and dialogue among the open blocks from
    /// `outermost` inward.
    fn give_back_control(&mut self, outermost: usize) {
        for _ in
            0..self.body.open[outermost..].iter().filter(|open| matches!(open, Open::Hold)).count()
        {
            self.engine(&commands::GIVE_CONTROL);
        }
    }

    fn leave(&mut self, span: Span) -> Checked<()> {
        let innermost = self.body.open.iter().enumerate().rev().find_map(|(index, open)| {
            if let Open::Loop(end) = open { Some((index, *end)) } else { None }
        });
        let outside = || {
            Diagnostic::new(span, "`leave` must be in a loop or a dialogue")
                .with_help("`return` ends a script")
        };
        let (index, end) = innermost.ok_or_else(outside)?;
        self.give_back_control(index);
        self.body.code.jump(end);
        Ok(())
    }

    fn holding_control(
        &mut self,
        span: Span,
        inside: impl FnOnce(&mut Self) -> Checked<()>,
    ) -> Checked<()> {
        self.engine(&commands::TAKE_CONTROL);
        self.body.open.push(Open::Hold);
        inside(self)?;
        self.body.open.pop();
        self.at_line_of(span);
        self.engine(&commands::GIVE_CONTROL);
        Ok(())
    }
}
