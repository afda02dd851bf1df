//! A thread's calls, as a debugger shows them.

use super::Thread;
use crate::game::Value;
use crate::world::tools::{CallView, Home, LuaCall};
use crate::world::vm::lua::{Coroutine, Message, Reply};
use crate::world::{Serial, World};

impl Thread {
    /// Whether the call at an index has begun the instruction before its offset, or is about to
    /// begin the one there.
    pub(in crate::world) fn has_begun(&self, index: usize) -> bool {
        self.calls[index].offset > 0 && !(self.is_before_line && index + 1 == self.calls.len())
    }

    /// An offset within the instruction that a call is at.
    pub(in crate::world) fn offset_of(&self, index: usize) -> usize {
        self.calls[index].offset - usize::from(self.has_begun(index))
    }

    /// The locals of a call, and what it has half worked out.
    pub(in crate::world) fn values_of(&self, index: usize) -> &[Value] {
        let end = self.calls.get(index + 1).map_or(self.stack.len(), |next| next.base);
        self.stack.get(self.calls[index].base..end).unwrap_or_default()
    }

    pub(in crate::world) fn call_views(&self, world: &World, task: Serial) -> Vec<CallView> {
        let program = &world.game.program;
        let view = |index: usize| {
            let (id, offset) = (self.calls[index].routine, self.offset_of(index));
            let (routine, names) = (program.routine(id)?, program.locals_at(id, offset));
            let (file, line) = self.source_at(program, (id, offset))?;
            Some(CallView {
                title: routine.title.clone(),
                file: file.into(),
                line,
                locals: names.iter().cloned().zip(self.values_of(index).iter().cloned()).collect(),
                home: Home::Bytecode(index),
            })
        };
        let lua_views = |depth: usize| {
            let question = Message::Inspect { coroutine: Coroutine { task, depth } };
            let Ok(Reply::Frames { frames }) = world.lua.scratch().send(question) else {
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
        let views = |index: usize| {
            let is_in_lua = program.is_lua(self.calls[index].routine) && self.has_begun(index);
            let views = if is_in_lua { lua_views(index + 1) } else { Vec::new() };
            if views.is_empty() { view(index).into_iter().collect() } else { views }
        };
        (0..self.calls.len()).rev().flat_map(views).collect()
    }

    /// The first locals of the routine that the thread was started with, even once that has
    /// returned.
    pub(in crate::world) fn first_locals(&self, count: usize) -> &[Value] {
        &self.stack[..count.min(self.stack.len())]
    }

    pub(in crate::world) fn set_locals(&mut self, index: usize, values: &[Value]) {
        let base = self.calls.get(index).map_or(usize::MAX, |call| call.base);
        self.stack
            .iter_mut()
            .skip(base)
            .zip(values)
            .for_each(|(local, value)| local.clone_from(value));
    }
}
