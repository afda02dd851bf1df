//! The Lua runtime, moonseed. Nothing else knows of it.

use anyhow::{Context, Result, anyhow, bail, ensure};
use moonseed::{CallOutcome, Config, Function, HookAction, HookContext, HookEvent, HookMask, Host};
use moonseed::{HostRegistry, Journal, Libraries, NativePolicy, Runtime, StepOutcome, Value};
use serde_json::Value as Json;

use super::protocol::{Message, Reply};

const MAX_MEGABYTES: u64 = 64;
/// A coroutine is made to yield after a time slice of this many instructions.
const TIME_SLICE_INSTRUCTIONS: i32 = 10_000;
/// The work allowed for one message. Only code that cannot yield, such as a finalizer, gets near
/// this.
const MAX_FUEL: u64 = 8_000_000;
/// The work allowed for a tool, which goes through all of a game's data several times.
const MAX_TOOL_FUEL: u64 = 400_000_000;
/// The limit on a reply's nesting, which is deeper than any value that the engine has.
const MAX_DEPTH: usize = 40;

const SOURCES: [&str; 5] = [
    include_str!("kernel.lua"),
    include_str!("values.lua"),
    include_str!("tasks.lua"),
    include_str!("standard.lua"),
    include_str!("game.lua"),
];
const FIELDS_TOOL: &str =
    concat!(include_str!("tools/internals.lua"), include_str!("tools/fields.lua"));
const RELOAD_TOOL: &str =
    concat!(include_str!("tools/internals.lua"), include_str!("tools/reload.lua"));
/// The global in which a tool finds `debug`, and leaves the function that serves its message.
const TOOL: &str = "rheum tool";
const SERVE: &str = "rheum serve";
const SET_HOOK: &str = "rheum set hook";
const HOOK: &str = "rheum hook";

pub(super) struct Machine(Runtime);

/// The standard libraries, without any that reaches a file, the clock or a process. The kernel
/// hides `debug`.
fn libraries() -> Libraries {
    use Libraries as It;
    It::BASE | It::COROUTINE | It::MATH | It::TABLE | It::STRING | It::UTF8 | It::DEBUG
}

fn registry() -> HostRegistry {
    let mut registry = HostRegistry::new();
    registry.register_hook(HOOK, hook);
    registry.function(SET_HOOK, NativePolicy::VmLocal, |call| {
        let (coroutine, tells_lines): (Value, bool) = call.arguments()?;
        let (mask, count) = if tells_lines {
            (HookMask::LINE, 0)
        } else {
            (HookMask::NONE, TIME_SLICE_INSTRUCTIONS)
        };
        call.set_hook(Some(&coroutine), HOOK, mask, count)?;
        call.return_values(())
    });
    registry
}

/// Ends a time slice or a line by yielding. A yield stops a runaway where an error would not, since
/// `pcall` cannot catch it.
fn hook(context: &mut HookContext) -> moonseed::Result<HookAction> {
    let is_in_game = context.info(0)?.is_some_and(|it| it.source.starts_with(b"@"));
    if context.event() == HookEvent::Line && !is_in_game {
        return Ok(HookAction::Continue);
    }
    // Of the native functions that call back into Lua, only `pcall` and `xpcall` let it yield. Their
    // frames have no names, so the kernel calls them from a chunk by which they can be known.
    let mut is_in_native = false;
    for level in 0..context.depth()? {
        let Some(call) = context.info(level)? else { break };
        if is_in_native && call.source != b"=protected" {
            return Ok(HookAction::Continue);
        }
        is_in_native = call.what == "C";
    }
    Ok(HookAction::Yield)
}

fn broken(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("Lua cannot go on: {error}; it may use {MAX_MEGABYTES} MB")
}

impl Machine {
    pub(super) fn new() -> Result<Self> {
        let mut config = Config::default();
        config.max_logical_heap = MAX_MEGABYTES << 20;
        let builder = Runtime::builder().config(config).registry(registry()).libraries(libraries());
        let mut runtime = builder.build().map_err(broken)?;
        let set_hook = runtime.make_closure(SET_HOOK, ()).map_err(broken)?;
        runtime.globals().raw_set(&mut runtime, SET_HOOK, set_hook).map_err(broken)?;
        let mut machine = Self(runtime);
        SOURCES.into_iter().try_for_each(|source| machine.run(source))?;
        Ok(machine)
    }

    fn run(&mut self, source: &str) -> Result<()> {
        let runtime = &mut self.0;
        let chunk = moonseed::compile_named(source.as_bytes(), b"=rheum").map_err(broken)?;
        runtime.load_main(&chunk).map_err(broken)?;
        let outcome =
            runtime.run(MAX_FUEL, &mut Journal::new()).map_err(|error| anyhow!("{error:?}"))?;
        ensure!(
            outcome == StepOutcome::Completed,
            "the Lua kernel fails: {:?}",
            runtime.main_error().map(|it| it.map(|it| it.to_string()))
        );
        Ok(())
    }

    /// Gives a global another value, and gives the one that it had.
    fn swap_global(&mut self, name: &str, value: Value) -> Result<Value> {
        let runtime = &mut self.0;
        let old = runtime.globals().raw_get(runtime, name).map_err(broken)?;
        runtime.globals().raw_set(runtime, name, value).map_err(broken)?;
        Ok(old)
    }

    /// The function that serves a tool's messages. The game sees neither it nor `debug`.
    fn load_tool(&mut self, source: &str) -> Result<Function> {
        let games_own = self.swap_global("debug", Value::Nil)?;
        self.0.install_debug().map_err(|error| broken(format_args!("{error:?}")))?;
        let debug = self.swap_global("debug", games_own)?;
        self.swap_global(TOOL, debug)?;
        self.run(source)?;
        let Value::Function(serve) = self.swap_global(TOOL, Value::Nil)? else {
            bail!("Lua has been tampered with");
        };
        Ok(serve)
    }

    pub(super) fn restore(snapshot: &[u8]) -> Result<Self> {
        let host = Host::new(registry())
            .libraries(libraries())
            .effect_domain(Config::default().effect_domain);
        Ok(Self(Runtime::restore(snapshot, &host).map_err(broken)?))
    }

    pub(super) fn snapshot(&self) -> Result<Vec<u8>> {
        self.0.snapshot().map_err(|error| broken(format_args!("{error:?}")))
    }

    /// Gives the reply to a message, and the fuel that it took. After an error the machine is of no
    /// more use.
    pub(super) fn send(&mut self, message: &Message) -> Result<(Reply, u64)> {
        let before = self.0.fuel_consumed();
        let (serve, fuel) = match message {
            Message::GetFields | Message::SetFields { .. } => {
                (self.load_tool(FIELDS_TOOL)?, MAX_TOOL_FUEL)
            }
            Message::GetGame | Message::MoveLines { .. } | Message::Reload { .. } => {
                (self.load_tool(RELOAD_TOOL)?, MAX_TOOL_FUEL)
            }
            Message::Load { .. }
            | Message::Start { .. }
            | Message::Resume { .. }
            | Message::Inspect { .. }
            | Message::Describe { .. } => {
                (self.0.globals().raw_get(&mut self.0, SERVE).map_err(broken)?, MAX_FUEL)
            }
        };
        let runtime = &mut self.0;
        let message = to_lua(runtime, &serde_json::to_value(message)?).map_err(broken)?;
        let reply = match runtime
            .call::<Value>(&serve, message, &mut Journal::new(), fuel)
            .map_err(broken)?
        {
            CallOutcome::Done(reply) => from_lua(runtime, &reply, 0)?,
            _ => bail!("this has run too long in a place where Lua cannot wait"),
        };
        let reply =
            serde_json::from_value(reply).context("Lua has given what the engine cannot hold")?;
        Ok((reply, self.0.fuel_consumed() - before))
    }
}

fn to_lua(runtime: &mut Runtime, json: &Json) -> moonseed::Result<Value> {
    let mut table_of = |pairs: &mut dyn Iterator<Item = (Json, &Json)>| {
        let table = runtime.create_table()?;
        for (key, value) in pairs {
            let (key, value) = (to_lua(runtime, &key)?, to_lua(runtime, value)?);
            table.raw_set(runtime, key, value)?;
        }
        Ok(Value::Table(table))
    };
    match json {
        Json::Array(items) => table_of(&mut (1..).map(Json::from).zip(items)),
        Json::Object(fields) => {
            table_of(&mut fields.iter().map(|(key, it)| (key.as_str().into(), it)))
        }
        Json::String(text) => runtime.create_string(text).map(Value::String),
        Json::Number(number) => Ok(number.as_i64().map_or(Value::Nil, Value::Integer)),
        Json::Bool(truth) => Ok(Value::Boolean(*truth)),
        Json::Null => Ok(Value::Nil),
    }
}

/// Converts a Lua value to JSON. A table with no key that is a string is a list.
fn from_lua(runtime: &mut Runtime, value: &Value, depth: usize) -> Result<Json> {
    ensure!(depth < MAX_DEPTH, "this value nests too deep");
    let text = |runtime: &Runtime, it: &moonseed::LuaString| {
        Ok::<_, anyhow::Error>(
            String::from_utf8_lossy(it.as_bytes(runtime).map_err(broken)?).into_owned(),
        )
    };
    Ok(match value {
        Value::Boolean(truth) => Json::Bool(*truth),
        Value::Integer(number) => Json::from(*number),
        Value::String(string) => Json::String(text(runtime, string)?),
        Value::Table(table) => {
            let (mut fields, mut last) = (serde_json::Map::new(), None);
            while let Some((key, value)) = table.next(runtime, last.as_ref()).map_err(broken)? {
                if let Value::String(name) = &key {
                    fields.insert(text(runtime, name)?, from_lua(runtime, &value, depth + 1)?);
                }
                last = Some(key);
            }
            if !fields.is_empty() {
                return Ok(Json::Object(fields));
            }
            let indices = 1..=table.raw_len(runtime).map_err(broken)?;
            let item = |index| {
                let item = table.raw_get(runtime, index).map_err(broken)?;
                from_lua(runtime, &item, depth + 1)
            };
            Json::Array(indices.map(item).collect::<Result<_>>()?)
        }
        _ => Json::Null,
    })
}
