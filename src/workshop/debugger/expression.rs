//! An expression that the debugger works out, and that changes nothing in the game.

use std::rc::Rc;

use anyhow::{Context, Result};

use rheum_engine::game::{Name, Program, Value};
use rheum_engine::world::World;
use rheum_engine::world::tools::{CallView, Focus, Home, LuaCall};
use rheum_script::{Extension, compile_expression_with, lua};

const LUA_NIL: &str = "nil";

#[derive(Clone)]
pub(crate) struct Expression {
    pub(super) text: String,
    /// The last compilation, and the locals that it is for.
    compiled: Option<(Scope, Rc<Extension>)>,
}

#[derive(Clone, PartialEq, Eq)]
enum Scope {
    Bytecode(Vec<Name>),
    Lua(LuaCall),
}

impl Expression {
    pub(crate) fn new(text: &str) -> Self {
        Self { text: text.trim().into(), compiled: None }
    }

    pub(super) fn forget_compilation(&mut self) {
        self.compiled = None;
    }

    /// Fails if this is no expression outside every call.
    pub(super) fn check(&self, program: &Program) -> Result<()> {
        self.compile(program, &Scope::Bytecode(Vec::new())).map(drop)
    }

    fn compile(&self, program: &Program, scope: &Scope) -> Result<Extension> {
        // The brackets keep Lua from taking `a = 1` for a statement.
        let in_lua = |call| lua::compile_lua_line(program, &format!("({}\n)", self.text), call);
        match scope {
            Scope::Lua(call) => in_lua(Some(*call)).context("the game has no Lua"),
            Scope::Bytecode(locals) => compile_expression_with(program, &self.text, locals)
                .or_else(|error| in_lua(None).ok_or(error)),
        }
    }

    /// The value, in sight of the locals of `focus`. Lua gives its values in words, as a name.
    pub(crate) fn value_in(&mut self, world: &World, focus: Option<Focus>) -> Result<Value> {
        let (scope, values) = match focus.and_then(|focus| world.call_view(focus)) {
            Some(CallView { home: Home::Lua(call), .. }) => (Scope::Lua(call), Vec::new()),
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

    pub(super) fn holds_in(&mut self, world: &World, focus: Option<Focus>) -> Result<bool> {
        let value = self.value_in(world, focus)?;
        let is_lua = self.compiled.as_ref().is_some_and(|(_, it)| it.program.is_lua(it.routine));
        Ok(if is_lua {
            ![LUA_NIL, "false"].contains(&&*value.to_string())
        } else {
            value.is_true()
        })
    }
}
