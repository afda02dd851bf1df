//! A thread's calls from outside: as a debugger shows them, and carried over to edited code.

use super::{Call, Thread};
use crate::game::{Name, Program, Value};
use crate::world::lua::{Coroutine, Message, Reply};
use crate::world::reload::bridge::{Crossing, Outline, counterpart};
use crate::world::{CallView, Home, LuaCall, Serial, World};

/// How a thread goes on in edited code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::world) enum Carried {
    /// After the statement at which it waits.
    InPlace,
    /// With what stands in place of that statement.
    Anew,
    /// One of its calls starts again.
    FromTop,
    Gone,
}

impl Thread {
    /// Whether the call at a place has begun the instruction before its offset, or is about to
    /// begin the one there.
    fn has_begun(&self, place: usize) -> bool {
        self.calls[place].offset > 0 && !(self.is_before_line && place + 1 == self.calls.len())
    }

    /// An offset within the instruction that a call is at.
    fn offset_of(&self, place: usize) -> usize {
        self.calls[place].offset - usize::from(self.has_begun(place))
    }

    /// The locals of a call, and what it has half worked out.
    fn values_of(&self, place: usize) -> &[Value] {
        let end = self.calls.get(place + 1).map_or(self.stack.len(), |next| next.base);
        self.stack.get(self.calls[place].base..end).unwrap_or_default()
    }

    pub(in crate::world) fn call_views(&self, world: &World, task: Serial) -> Vec<CallView> {
        let program = &world.game.program;
        let view = |place: usize| {
            let (id, offset) = (self.calls[place].routine, self.offset_of(place));
            let (routine, names) = (program.routine(id)?, program.locals_at(id, offset));
            let (file, line) = self.source_at(program, (id, offset))?;
            Some(CallView {
                title: routine.title.clone(),
                file: file.into(),
                line,
                locals: names.iter().cloned().zip(self.values_of(place).iter().cloned()).collect(),
                home: Home::Bytecode(place),
            })
        };
        let lua_views = |depth: usize| {
            let question = Message::Inspect { coroutine: Coroutine { task, depth } };
            let Ok(Reply::Frames { frames }) = world.lua.aside().send(question) else {
                return Vec::new();
            };
            let views = frames.into_iter().enumerate().map(|(frame, it)| CallView {
                title: it.title,
                file: it.place.file,
                line: it.place.line,
                locals: it
                    .locals
                    .into_iter()
                    .map(|(name, words)| (name, Value::Name(words.as_str().into())))
                    .collect(),
                home: Home::Lua(LuaCall { task, depth, frame }),
            });
            views.collect()
        };
        let views = |place: usize| {
            let is_in_lua = program.is_lua(self.calls[place].routine) && self.has_begun(place);
            let views = if is_in_lua { lua_views(place + 1) } else { Vec::new() };
            if views.is_empty() { view(place).into_iter().collect() } else { views }
        };
        (0..self.calls.len()).rev().flat_map(views).collect()
    }

    /// Of the routine that it was started with, even once that has returned.
    pub(in crate::world) fn first_locals(&self, count: usize) -> &[Value] {
        &self.stack[..count.min(self.stack.len())]
    }

    pub(in crate::world) fn set_locals(&mut self, place: usize, values: &[Value]) {
        let base = self.calls.get(place).map_or(usize::MAX, |call| call.base);
        self.stack
            .iter_mut()
            .skip(base)
            .zip(values)
            .for_each(|(local, value)| local.clone_from(value));
    }

    /// The cut-scenes and dialogues that it is inside, but for those of Lua.
    pub(in crate::world) fn holds(&self, program: &Program) -> u32 {
        let holds = |call: &Call| Some(Outline::of(program, call.routine)?.holds_at(call.offset));
        self.calls.iter().filter_map(holds).sum()
    }

    /// A dialogue that `is_choosing` and has been edited makes its offers again.
    pub(in crate::world) fn carry_over(
        &mut self,
        old: &Program,
        new: &Program,
        is_choosing: bool,
    ) -> Carried {
        let mut carried = Self { is_before_line: self.is_before_line, ..Self::default() };
        let mut manner = Carried::InPlace;
        for (place, call) in self.calls.iter().enumerate() {
            let outlines = counterpart(old, call.routine, new)
                .and_then(|id| Some((id, Outline::of(old, call.routine)?, Outline::of(new, id)?)));
            let Some((routine, before, after)) = outlines else { return Carried::Gone };
            let (from, values) = (self.offset_of(place), self.values_of(place));
            let is_reoffering =
                is_choosing && place + 1 == self.calls.len() && !before.is_like(&after);
            let crossing = before.cross(from, &after).and_then(|crossing| match crossing {
                Crossing::Same(to) if is_reoffering => after.round_at(to).map(Crossing::Changed),
                other => Some(other),
            });

            let old_names = old.locals_at(call.routine, from);
            let locals_at = |to| {
                if before.is_like(&after) {
                    Some(values.to_vec())
                } else {
                    by_name(new.locals_at(routine, to), old_names, values)
                }
            };
            let crossed = crossing.and_then(|crossing| match crossing {
                Crossing::Same(to) => {
                    Some((Carried::InPlace, to + call.offset - from, locals_at(to)?))
                }
                Crossing::Changed(to) => Some((Carried::Anew, to, locals_at(to)?)),
            });
            let parameters =
                || values.iter().take(new.locals_at(routine, 0).len()).cloned().collect();
            let (how, offset, locals) =
                crossed.unwrap_or_else(|| (Carried::FromTop, 0, parameters()));

            let base = carried.stack.len();
            carried.stack.extend(locals);
            carried.enter(new, routine, base);
            carried.calls[place] = Call { routine, offset, base };
            manner = how;
            if how != Carried::InPlace {
                carried.is_before_line = true;
                break;
            }
            let slots = old.routine(call.routine).map_or(0, |it| it.locals.into());
            carried.stack.extend(values.iter().skip(slots).cloned());
        }
        *self = carried;
        manner
    }
}

/// The value of each of `names` among the old locals. `None` if one of them is new.
fn by_name(names: &[Name], old_names: &[Name], values: &[Value]) -> Option<Vec<Value>> {
    let value_of = |(slot, name): (usize, &Name)| {
        let earlier_namesakes = names[..slot].iter().filter(|it| *it == name).count();
        let namesakes = old_names.iter().zip(values).filter(|(it, _)| *it == name);
        namesakes.map(|(_, value)| value.clone()).nth(earlier_namesakes)
    };
    names.iter().enumerate().map(value_of).collect()
}
