//! Classes of things. A class becomes a constant list, so the engine knows nothing of them.

use std::collections::BTreeMap;

use super::{Arguments, Declarer, NamedValue, check_name};
use crate::diagnostic::{Checked, Diagnostic};
use rheum_engine::game::program::{Handler, Partner};
use rheum_engine::game::{Name, Value};
use rheum_engine::world::commands::Kind;

impl Declarer<'_, '_> {
    /// `class sharp, heavy`, in the thing that is being declared.
    pub(super) fn join_classes(&mut self, arguments: &mut Arguments) -> Checked<()> {
        loop {
            let word = arguments.word("the name of a class")?;
            check_name(&word)?;
            let (_, things) = self.classes.entry(word.name.clone()).or_insert((word, Vec::new()));
            if things.last() != Some(&self.owner) {
                things.push(self.owner.clone());
            }
            arguments.take(",");
            if arguments.is_done() {
                return Ok(());
            }
        }
    }

    /// Declares each class's constant, and gives a handler that names a class to each of its things.
    pub(super) fn finish_classes(&mut self) {
        let (out, mut members) = (&mut self.out, BTreeMap::<Name, _>::new());
        for (name, (word, things)) in std::mem::take(&mut self.classes) {
            let list = Value::list(things.iter().cloned().map(Value::Name));
            let fault = match list {
                _ if out.values.contains_key(&name) => "is also a variable or a constant".into(),
                Ok(list) => {
                    out.program.constants.insert(name.clone(), list);
                    out.values
                        .insert(name.clone(), NamedValue { word, is_constant: true, value: None });
                    if !out.program.things.contains_key(&name) {
                        members.insert(name, things);
                    }
                    continue;
                }
                Err(error) => format!("is too large: {error}"),
            };
            self.errors.push(Diagnostic::new(word.span, format!("the class `{name}` {fault}")));
        }
        out.references
            .retain(|(kind, word)| *kind != Kind::Thing || !members.contains_key(&word.name));

        let things_of = |handler: &Handler| match &handler.partner {
            Partner::Named(name) => members.get(name),
            Partner::Alone | Partner::Anything => None,
        };
        for handlers in out.program.things.values_mut().map(|thing| &mut thing.handlers) {
            let of_classes: Vec<_> =
                handlers.extract_if(.., |it| things_of(it).is_some()).collect();
            for handler in &of_classes {
                for thing in things_of(handler).into_iter().flatten() {
                    let partner = Partner::Named(thing.clone());
                    if !handlers.iter().any(|it| it.verb == handler.verb && it.partner == partner) {
                        handlers.push(Handler { partner, ..handler.clone() });
                    }
                }
            }
        }
    }
}
