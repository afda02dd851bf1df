//! Code for one round of a dialogue: its offers, the wait, and the answer to the one that is chosen.

use super::Compiler;
use super::assembler::Label;
use crate::diagnostic::Checked;
use crate::source::Span;
use crate::syntax::{Choice, ChoiceGroup, Word, choices_in};
use rheum_engine::game::Operator;
use rheum_engine::world::bytecode::Instruction;
use rheum_engine::world::commands::{self, Kind, MAX_ITEMS_ON_OFFER};

/// The number under which each choice is offered. A choice in a `for` has a run of
/// [`MAX_ITEMS_ON_OFFER`] numbers, which starts at a multiple of that. Last comes the first number
/// that is free.
fn offer_numbers(groups: &[ChoiceGroup]) -> Vec<i32> {
    let (mut numbers, mut free) = (Vec::new(), 0);
    for group in groups {
        let run = if group.each.is_some() { MAX_ITEMS_ON_OFFER } else { 1 };
        for _ in &group.choices {
            let first = (free + run - 1) / run * run;
            numbers.push(first);
            free = first + run;
        }
    }
    numbers.push(free);
    numbers
}

/// The `for` that a choice is in: its name for the item, and the slot of what it goes through.
type Each<'a> = Option<(&'a Word, u8)>;

impl Compiler<'_, '_> {
    /// Jumps to `end` if there is nothing left to say.
    pub(super) fn choose(&mut self, groups: &[ChoiceGroup], end: Label, span: Span) -> Checked<()> {
        let (numbers, mut loops) = (offer_numbers(groups), Vec::new());
        for group in groups {
            let each = self.offer_group(group, &numbers[loops.len()..])?;
            loops.extend(group.choices.iter().map(|_| each));
        }
        self.at_line_of(span);
        self.engine(&commands::WAIT_FOR_CHOICE);
        self.engine(&commands::CHOSEN);
        if loops.iter().any(Option::is_some) {
            // `nothing` cannot be divided, so it becomes a number that no choice has.
            let is_number = self.body.code.new_label();
            self.emit_all([
                Instruction::Duplicate,
                Instruction::Nothing,
                Instruction::Operator(Operator::Is),
                Instruction::Not,
            ]);
            self.body.code.jump_if(true, is_number);
            self.emit_all([Instruction::Pop, Instruction::Number(-1)]);
            self.body.code.place(is_number);
        }
        let (chosen, again) = (self.keep(None, span)?, self.body.code.new_label());
        for ((choice, number), each) in choices_in(groups).zip(numbers).zip(loops) {
            let (next, locals) = (self.body.code.new_label(), self.body.locals.len());
            self.enter_if_chosen(choice, number, each, chosen, next)?;
            if !choice.is_silent {
                self.emit(Instruction::Nothing);
                self.value(&choice.text);
                self.engine(&commands::SAY);
            }
            self.block(&choice.body);
            self.close_scope(locals);
            self.body.code.jump(again);
            self.body.code.place(next);
        }
        self.body.code.jump(end);
        self.body.code.place(again);
        Ok(())
    }

    /// Jumps to `next` unless the slot `chosen` has one of the choice's numbers. In a `for`, it then
    /// declares the item.
    fn enter_if_chosen(
        &mut self,
        choice: &Choice,
        number: i32,
        each: Each,
        chosen: u8,
        next: Label,
    ) -> Checked<()> {
        use Instruction::{Local, Number, Operator as Apply};
        self.at_line_of(choice.text.span);
        let Some((word, list)) = each else {
            self.emit_all([Local(chosen), Number(number), Apply(Operator::Is)]);
            self.body.code.jump_if(false, next);
            return Ok(());
        };
        self.emit_all([Local(chosen), Number(MAX_ITEMS_ON_OFFER), Apply(Operator::Divide)]);
        self.emit_all([Number(number / MAX_ITEMS_ON_OFFER), Apply(Operator::Is)]);
        self.body.code.jump_if(false, next);
        self.emit_all([Local(chosen), Number(number - 1), Apply(Operator::Subtract), Local(list)]);
        self.engine(&commands::ITEM);
        self.keep(Some(word), word.span).map(drop)
    }

    fn offer_group<'g>(&mut self, group: &'g ChoiceGroup, numbers: &[i32]) -> Checked<Each<'g>> {
        let offer_all = |this: &mut Self, slots| {
            for (choice, &number) in group.choices.iter().zip(numbers) {
                let outcome = this.offer(choice, number, slots);
                this.report(outcome);
            }
        };
        let Some((word, items)) = &group.each else {
            offer_all(self, None);
            return Ok(None);
        };
        self.at_line_of(items.span);
        self.value_of_kind(items, Kind::Collection)?;
        self.engine(&commands::ITEMS_ON_OFFER);
        let (list, locals) = (self.keep(None, group.span)?, self.body.locals.len());
        self.each(word, list, group.span, |this, next_count| {
            let item = this.local(&word.name);
            offer_all(this, item.map(|item| [item, next_count]));
        })?;
        self.close_scope(locals);
        Ok(Some((word, list)))
    }

    /// In a `for`, `slots` has those of the item and of the next count.
    fn offer(&mut self, choice: &Choice, number: i32, slots: Option<[u8; 2]>) -> Checked<()> {
        let (Choice { text, condition, .. }, next) = (choice, self.body.code.new_label());
        self.at_line_of(text.span);
        if let Some(condition) = condition {
            self.value(condition);
            self.body.code.jump_if(false, next);
        }
        match slots {
            // The next count is 2 while the first item is offered.
            Some([_, next_count]) => self.emit_all([
                Instruction::Local(next_count),
                Instruction::Number(number - 2),
                Instruction::Operator(Operator::Add),
            ]),
            None => self.emit(Instruction::Number(number)),
        }
        self.value_of_kind(text, Kind::Text)?;
        let id = self.declared.once_ids.get(&choice.span).cloned();
        self.push(&id.as_ref().into(), text.span)?;
        if let Some([item, _]) = slots.filter(|_| id.is_some()) {
            self.emit_all([Instruction::Local(item), Instruction::List(2)]);
        }
        self.engine(&commands::OFFER_CHOICE);
        self.body.code.place(next);
        Ok(())
    }
}
