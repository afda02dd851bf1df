//! An expression that the debugger works out, and that changes nothing in the game.

use std::rc::Rc;

use anyhow::{Context, Result};

use rheum_engine::game::{Name, Program, Value};
use rheum_engine::world::World;
use rheum_engine::world::tools::{CallView, Focus, Home, LuaCall};
use rheum_script::{Extension, compile_expression_with, lua};

const LUA_NIL: &str = "nil";
/// How many items of a Lua table are listed.
const MAX_LUA_ITEMS: usize = 500;

#[derive(Clone)]
pub(crate) struct Expression {
    pub(super) text: String,
    /// The last compilation, and the locals that it is for.
    compiled: Option<(Scope, Rc<Extension>)>,
}

#[derive(Clone, PartialEq, Eq)]
enum Scope {
    Bytecode(Vec<Name>),
    Lua(LuaCall, Vec<Name>),
}

/// The call in focus, if it is Lua's.
pub(in crate::workshop) fn lua_call(world: &World, focus: Option<Focus>) -> Option<LuaCall> {
    if let Home::Lua(call) = world.call_view(focus?)?.home { Some(call) } else { None }
}

impl Expression {
    pub(crate) fn new(text: &str) -> Self {
        Self { text: text.trim().into(), compiled: None }
    }

    pub(super) fn forget_compilation(&mut self) {
        self.compiled = None;
    }

    /// Fails if this is no expression in sight of these locals.
    pub(super) fn check(&self, program: &Program, locals: Vec<Name>) -> Result<()> {
        self.compile(program, &Scope::Bytecode(locals)).map(drop)
    }

    fn compile(&self, program: &Program, scope: &Scope) -> Result<Extension> {
        // The brackets keep Lua from taking `a = 1` for a statement.
        let in_lua = |call| lua::compile_lua_line(program, &format!("({}\n)", self.text), call);
        match scope {
            Scope::Lua(call, locals) => {
                let mut words = self.text.split(|it: char| !it.is_alphanumeric() && it != '_');
                let needs_lua = lua::looks_like_lua(&self.text)
                    || words.any(|word| locals.iter().any(|it| it.as_str() == word));
                let own =
                    (!needs_lua).then(|| compile_expression_with(program, &self.text, &[]).ok());
                own.flatten().or_else(|| in_lua(Some(*call))).context("the game has no Lua")
            }
            Scope::Bytecode(locals) => compile_expression_with(program, &self.text, locals)
                .or_else(|error| in_lua(None).ok_or(error)),
        }
    }

    /// The value, in sight of the locals of `focus`. Lua gives its values in words, as a name.
    pub(super) fn value_in(&mut self, world: &World, focus: Option<Focus>) -> Result<Value> {
        let (scope, values) = match focus.and_then(|focus| world.call_view(focus)) {
            Some(CallView { home: Home::Lua(call), locals, .. }) => {
                (Scope::Lua(call, locals.into_iter().map(|it| it.0).collect()), Vec::new())
            }
            call => {
                let (names, values) = call.into_iter().flat_map(|it| it.locals).unzip();
                (Scope::Bytecode(names), values)
            }
        };
        let compiled = match self.compiled.take().filter(|(known, _)| *known == scope) {
            Some((_, compiled)) => compiled,
            None => self.compile(&world.game().program, &scope)?.into(),
        };
        self.compiled = Some((scope, compiled.clone()));
        let Extension { program, routine } = &*compiled;
        let is_lua = program.is_lua(*routine);
        match world.evaluate_with(program, *routine, if is_lua { Vec::new() } else { values })? {
            Value::Nothing if is_lua => Ok(Value::Name(LUA_NIL.into())),
            value => Ok(value),
        }
    }

    /// Like [`Self::value_in`], but it leaves no trace in later values, and so is slower.
    pub(crate) fn value_once(&mut self, world: &World, focus: Option<Focus>) -> Result<Value> {
        let value = self.value_in(world, focus);
        if self.is_lua() {
            World::forget_evaluations();
        }
        value
    }

    /// Whether this was Lua when it was last worked out.
    pub(crate) fn is_lua(&self) -> bool {
        self.compiled.as_ref().is_some_and(|(_, it)| it.program.is_lua(it.routine))
    }

    /// The keys and values of the Lua table that this gives, each in words that Lua could read.
    pub(crate) fn lua_items(
        &self,
        world: &World,
        focus: Option<Focus>,
    ) -> Result<Vec<[String; 2]>> {
        // Lua gives all its values as one text, with commas between them that a value may have too.
        let code = format!(
            "(function(items) local all = {{}} for key, item in next, items do \
             if #all == {} then break end \
             for _, it in next, {{ '\\1', key, '\\1', item }} do all[#all + 1] = it end \
             end return '', table.unpack(all) end)({}\n)",
            4 * MAX_LUA_ITEMS,
            self.text
        );
        let call = lua_call(world, focus);
        let Extension { program, routine } =
            lua::compile_lua_line(&world.game().program, &code, call)
                .context("the game has no Lua")?;
        let words = world.evaluate(&program, routine);
        World::forget_evaluations();
        let words: Vec<_> =
            words?.to_string().split(", \"\\1\", ").skip(1).map(String::from).collect();
        Ok(words.as_chunks().0.to_vec())
    }

    pub(super) fn holds_in(&mut self, world: &World, focus: Option<Focus>) -> Result<bool> {
        let value = self.value_in(world, focus)?;
        Ok(if self.is_lua() {
            ![LUA_NIL, "false"].contains(&&*value.to_string())
        } else {
            value.is_true()
        })
    }
}
