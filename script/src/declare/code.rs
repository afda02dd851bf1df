//! Scripts, handlers of events, variables and constants.

use strum::VariantNames;

use super::{Arguments, Declarer, NamedValue};
use crate::diagnostic::{Checked, Diagnostic};
use crate::hidden::is_reserved_action;
use crate::syntax::{Body, Entry};
use rheum_engine::game::Name;
use rheum_engine::game::program::{Event, Listener, Script};

impl<'a> Declarer<'a, '_> {
    pub(super) fn script(
        &mut self,
        arguments: &mut Arguments<'a>,
        room: Option<&Name>,
    ) -> Checked<()> {
        let word = self.new_name(arguments, "a script")?;
        if is_reserved_action(word.as_str()) {
            self.errors.push(Diagnostic::new(
                word.span,
                format!("`{}` is a command, and cannot be a script's name", word.name),
            ));
        }
        let parameters = arguments.words();
        let count = parameters.len() as u8;
        let script = Script {
            routine: self.routine(arguments, parameters)?,
            parameters: count,
            room: room.cloned(),
        };
        self.out.program.scripts.insert(word.name, script);
        Ok(())
    }

    pub(super) fn listener(
        &mut self,
        event: Event,
        arguments: &mut Arguments<'a>,
        room: Option<&Name>,
    ) -> Checked<()> {
        let parameters = arguments.words();
        if let Some(extra) = parameters.get(event.values()) {
            return Err(Diagnostic::new(
                extra.span,
                format!("`{event}` comes with {} values", event.values()),
            ));
        }
        if room.is_some() && event == Event::Start {
            return Err(Diagnostic::new(
                arguments.whole_line(),
                "`on start` goes outside every room",
            )
            .with_help("a room has `enter`"));
        }
        self.owner = room.cloned().unwrap_or(Event::VARIANTS[event as usize].into());
        let listener = Listener {
            event,
            room: room.cloned(),
            region: None,
            routine: self.routine(arguments, parameters)?,
        };
        self.out.program.listeners.push(listener);
        Ok(())
    }

    pub(super) fn named_value(
        &mut self,
        entry: &'a Entry,
        arguments: &mut Arguments<'a>,
        is_constant: bool,
    ) -> Checked<()> {
        let word = self.new_name(arguments, "a variable or a constant")?;
        let value = if let Body::Value(value) = &entry.body { Some(value) } else { None };
        self.out.values.insert(word.name.clone(), NamedValue { word, is_constant, value });
        if is_constant && value.is_none() { arguments.expect("is") } else { Ok(()) }
    }
}
