//! Reads a patch: code that replaces a program's own, or adds to it.

use super::{Arguments, Declared, Declarer};
use crate::diagnostic::{Checked, Diagnostic};
use crate::source::Sources;
use crate::syntax::{Entry, Tree};
use rheum_engine::game::program::{Event, Handler, Partner, Thing};
use rheum_engine::game::{Name, Program};
use rheum_engine::world::commands::Kind;

pub(crate) fn declare_patch<'a>(
    tree: &'a Tree,
    base: &Program,
    sources: &'a Sources,
    errors: &mut Vec<Diagnostic>,
) -> Declared<'a> {
    let mut declarer = Declarer::new(Declared::resuming(base.clone()), sources, errors);
    declarer.out.doubtful_names.extend(tree.skipped_words.iter().cloned());
    declarer.each(&tree.entries, |this, entry, arguments| this.patch(entry, arguments, None, base));

    let listeners = &mut declarer.out.program.listeners;
    let added = listeners.split_off(base.listeners.len());
    listeners.retain(|old| {
        added
            .iter()
            .all(|new| (new.event, &new.room, &new.region) != (old.event, &old.room, &old.region))
    });
    listeners.extend(added);
    declarer.out
}

fn not_code(entry: &Entry) -> Diagnostic {
    let message = format!("`{}` cannot be changed here, but only code", entry.keyword.name);
    Diagnostic::new(entry.keyword.span, message)
        .with_help("that is scripts, dialogues, handlers, and new variables and constants")
}

fn in_words(Handler { verb, partner, .. }: &Handler) -> String {
    let verb = verb.as_ref().map_or("anything", Name::as_str);
    match partner {
        Partner::Alone => format!("verb {verb}"),
        Partner::Anything => format!("verb {verb} with anything"),
        Partner::Named(other) => format!("verb {verb} with {other}"),
    }
}

impl<'a> Declarer<'a, '_> {
    fn patch(
        &mut self,
        entry: &'a Entry,
        arguments: &mut Arguments<'a>,
        room: Option<&Name>,
        base: &Program,
    ) -> Checked<()> {
        let name = entry.arguments[0].as_word().map(|word| word.name).unwrap_or_default();
        match entry.keyword.as_str() {
            "script" | "dialogue" if base.scripts.contains_key(&name) => {
                self.replace_script(arguments, base)
            }
            "variable" | "constant" if self.out.values.contains_key(&name) => {
                Err(Diagnostic::new(arguments.span(), format!("the game has `{name}` already")))
            }
            "script" | "dialogue" | "on" | "variable" | "constant" => {
                self.anywhere(entry, arguments, room).unwrap_or(Ok(()))
            }
            "enter" if room.is_some() => self.listener(Event::Enter, arguments, room),
            "exit" if room.is_some() => self.listener(Event::Exit, arguments, room),
            "room" if room.is_none() => {
                self.owner = self.reference(arguments, Kind::Room)?;
                self.each(arguments.entries(), |this, entry, arguments| {
                    this.patch(entry, arguments, Some(&name), base)
                });
                Ok(())
            }
            "actor" | "object" => self.replace_handlers(arguments),
            "verb" if room.is_none() => self.replace_fallback(arguments),
            _ => Err(not_code(entry)),
        }
    }

    /// Replaces a script's code. Its routine keeps its id, so that its callers call the new code.
    fn replace_script(&mut self, arguments: &mut Arguments<'a>, base: &Program) -> Checked<()> {
        let word = self.new_name(arguments, "a script")?;
        let (old, parameters) = (&base.scripts[&word.name], arguments.words());
        if parameters.len() != usize::from(old.parameters) {
            let message = format!("the game gives `{}` {} values", word.name, old.parameters);
            return Err(Diagnostic::new(arguments.whole_line(), message));
        }
        self.routine(arguments, parameters)?;
        if let Some(lua) = &mut self.out.program.lua {
            lua.functions.remove(&old.routine);
        }
        let routines = &mut self.out.program.routines;
        if usize::from(old.routine.0) < base.routines.len() {
            routines.swap_remove(old.routine.0.into());
            self.out.code.last_mut().into_iter().for_each(|code| code.routine = old.routine);
        }
        Ok(())
    }

    fn replace_handlers(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        self.owner = self.reference(arguments, Kind::Thing)?;
        let mut patch = Thing::default();
        self.each(arguments.entries(), |this, entry, arguments| match entry.keyword.as_str() {
            "verb" => {
                let earlier = patch.handlers.len();
                this.handlers(&mut patch, arguments)?;
                // Another block of the patch may be for the same thing.
                patch.handlers[earlier..].iter().try_for_each(|handler| {
                    let words = format!("{} {}", this.owner, in_words(handler));
                    this.given.once(&words, entry.keyword.span)
                })
            }
            _ => Err(not_code(entry)),
        });
        if let Some(thing) = self.out.program.things.get_mut(&self.owner) {
            let new = patch.handlers;
            thing.handlers.retain(|old| {
                new.iter().all(|it| (&it.verb, &it.partner) != (&old.verb, &old.partner))
            });
            thing.handlers.extend(new);
        }
        Ok(())
    }

    fn replace_fallback(&mut self, arguments: &mut Arguments<'a>) -> Checked<()> {
        self.owner = self.reference(arguments, Kind::Verb)?;
        self.each(arguments.entries(), |this, entry, arguments| {
            if entry.keyword.as_str() != "otherwise" {
                return Err(not_code(entry));
            }
            this.given.once(&format!("{} otherwise", this.owner), entry.keyword.span)?;
            let routine = this.handler_routine(arguments)?;
            if let Some(verb) = this.out.program.verbs.get_mut(&this.owner) {
                verb.fallback = Some(routine);
            }
            Ok(())
        });
        Ok(())
    }
}
