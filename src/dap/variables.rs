//! The tree of values that the editor shows: locals, the story's variables, and things.

use std::collections::BTreeMap;
use std::fmt::Display;

use anyhow::{Context, Result, bail};
use dapts::{ScopesArguments, SetVariableArguments, VariablesArguments};
use serde_json::{Value as Json, json};

use super::Serving;
use crate::workshop::Expression;
use rheum_engine::game::{Name, Value};
use rheum_engine::world::World;
use rheum_engine::world::commands::{Answer, Command, Effect, Kind};
use rheum_engine::world::tools::{Focus, Home};

/// What a number that the editor has been given stands for.
#[derive(Clone)]
pub(super) enum Handle {
    /// A task's call, or the game itself.
    Frame(Option<Focus>),
    Locals(Focus),
    Variables,
    ThingsHere,
    AllThings,
    Thing(Name),
    /// A list or a map.
    Items(Value),
    /// The Lua table that an expression gives in a call.
    Table(String, Option<Focus>),
}

/// The handles since the game last stopped. No number is used twice.
#[derive(Default)]
pub(super) struct Handles {
    known: BTreeMap<u64, Handle>,
    last: u64,
}

/// One line of the tree.
#[derive(Default)]
pub(super) struct Row {
    name: String,
    text: String,
    children: Option<Handle>,
    expression: Option<String>,
    is_local: bool,
    /// The code that sets it, when a value is added.
    setter: Option<String>,
}

impl Handles {
    pub(super) fn add(&mut self, handle: Handle) -> u64 {
        self.last += 1;
        self.known.insert(self.last, handle);
        self.last
    }

    /// A handle for what a row opens into, or 0 if it does not open.
    pub(super) fn of_children(&mut self, row: &Row) -> u64 {
        row.children.clone().map_or(0, |it| self.add(it))
    }

    pub(super) fn get(&self, number: u64) -> Result<&Handle> {
        self.known.get(&number).context("the game has moved on since this was shown")
    }

    pub(super) fn clear(&mut self) {
        self.known.clear();
    }
}

impl Row {
    pub(super) fn of(name: impl Display, value: &Value, world: &World) -> Self {
        let children = match value {
            Value::Name(name) if world.game().program.things.contains_key(name) => {
                Some(Handle::Thing(name.clone()))
            }
            Value::List(items) if items.is_empty() => None,
            Value::List(_) | Value::Map(_) => Some(Handle::Items(value.clone())),
            _ => None,
        };
        Self { name: name.to_string(), text: value.to_string(), children, ..Self::default() }
    }

    /// A variable or a local of the script language.
    fn named(name: &Name, value: &Value, world: &World) -> Self {
        let (expression, setter) = (Some(name.to_string()), Some(format!("{name} is")));
        Self { expression, setter, ..Self::of(name, value, world) }
    }

    /// What an expression gives in Lua, which has put that in `words`.
    pub(super) fn of_lua(name: &str, expression: &str, words: &str, focus: Option<Focus>) -> Self {
        let is_table = words.starts_with('{') && words != "{}";
        Self {
            name: name.into(),
            text: words.into(),
            children: is_table.then(|| Handle::Table(expression.into(), focus)),
            expression: Some(expression.into()),
            is_local: focus.is_some(),
            setter: Some(format!("{expression} =")),
        }
    }

    /// An item of a Lua table. One whose key is neither a number nor a text cannot be named in code.
    fn of_item(table: &str, [key, words]: &[String; 2], focus: Option<Focus>) -> Self {
        if !key.starts_with('"') && key.parse::<f64>().is_err() {
            return Self { name: key.clone(), text: words.clone(), ..Self::default() };
        }
        let is_word = |it: &&str| {
            it.starts_with(char::is_alphabetic)
                && it.chars().all(|it| it.is_alphanumeric() || it == '_')
        };
        let name = Some(key.trim_matches('"')).filter(is_word).unwrap_or(key);
        Self::of_lua(name, &format!("({table})[{key}]"), words, focus)
    }

    fn of_thing(name: &Name, world: &World) -> Self {
        let place = world.place_of(name).map(|(room, point)| format!("in {room} at {point}"));
        let children = Some(Handle::Thing(name.clone()));
        Self {
            name: name.to_string(),
            text: place.unwrap_or("in no room".into()),
            children,
            ..Self::default()
        }
    }

    /// The expression for a watch on this, if it can have one.
    pub(super) fn watchable(self) -> Option<String> {
        self.expression.filter(|_| !self.is_local)
    }
}

fn rows_of(handle: &Handle, world: &World) -> Result<Vec<Row>> {
    let things = world.game().program.things.keys();
    Ok(match handle {
        Handle::Frame(_) => bail!("a frame has scopes, and no variables of its own"),
        Handle::Locals(focus) => {
            let call = world.call_view(*focus).context("the call has returned")?;
            let row = |(name, value): &(Name, Value)| match call.home {
                Home::Lua(_) => {
                    Row::of_lua(name.as_str(), name.as_str(), &value.to_string(), Some(*focus))
                }
                Home::Bytecode(_) => Row { is_local: true, ..Row::named(name, value, world) },
            };
            call.named_locals().map(row).collect()
        }
        Handle::Variables => world
            .story()
            .variables
            .iter()
            .map(|(name, value)| Row::named(name, value, world))
            .collect(),
        Handle::ThingsHere => {
            let is_here = |it: &&Name| {
                world
                    .place_of(it)
                    .is_some_and(|(room, _)| world.story().room.as_ref() == Some(room))
            };
            things.filter(is_here).map(|it| Row::of_thing(it, world)).collect()
        }
        Handle::AllThings => things.map(|it| Row::of_thing(it, world)).collect(),
        Handle::Table(table, focus) => {
            let items = Expression::new(table).lua_items(world, *focus)?;
            items.iter().map(|it| Row::of_item(table, it, *focus)).collect()
        }
        Handle::Thing(name) => rows_of_thing(name, world),
        Handle::Items(Value::List(items)) => {
            items.iter().zip(1..).map(|(item, number)| Row::of(number, item, world)).collect()
        }
        Handle::Items(map) => {
            map.parts().as_chunks().0.iter().map(|[key, item]| Row::of(key, item, world)).collect()
        }
    })
}

/// The answer to every query that takes this thing and nothing else.
fn rows_of_thing(name: &Name, world: &World) -> Vec<Row> {
    let is_actor = world.game().program.things.get(name).is_some_and(|it| it.is_actor);
    let takes_it = |command: &&Command| {
        let kinds: Vec<_> = command.parameters().map(|it| it.kind).collect();
        !command.is_internal() && (kinds == [Kind::Thing] || is_actor && kinds == [Kind::Actor])
    };
    let putting = Command::all().find(|it| it.effect() == Effect::Put);
    let row = |query: &Command| {
        let expression = format!("{} {name}", query.name());
        let setter = match query.answer()? {
            Answer::StateOf => Some(format!("{expression} is")),
            Answer::Always(Kind::Point) => putting.map(|it| format!("{} {name} at", it.name())),
            _ => None,
        };
        // A game may have taken a query's word for a name of its own.
        let value = Expression::new(&expression).value_once(world, None).ok()?;
        Some(Row {
            expression: Some(expression),
            setter,
            ..Row::of(query.name().trim_end_matches("-of"), &value, world)
        })
    };
    Command::all().filter(takes_it).filter_map(row).collect()
}

impl Serving<'_> {
    pub(super) fn scopes(&mut self, asked: &ScopesArguments) -> Result<Json> {
        let locals = self.focus_of(Some(asked.frame_id))?.map(|it| ("Locals", Handle::Locals(it)));
        let others = [
            ("Variables", Handle::Variables),
            ("Things here", Handle::ThingsHere),
            ("All things", Handle::AllThings),
        ];
        let scopes = locals.into_iter().chain(others).map(|(name, handle)| {
            let is_long = matches!(handle, Handle::AllThings);
            json!({ "name": name, "variablesReference": self.adapter.handles.add(handle), "expensive": is_long })
        });
        Ok(json!({ "scopes": scopes.collect::<Vec<_>>() }))
    }

    pub(super) fn variables(&mut self, asked: &VariablesArguments) -> Result<Json> {
        let handles = &mut self.adapter.handles;
        let rows = rows_of(handles.get(asked.variables_reference.into())?, self.session.world())?;
        let variables =
            rows.into_iter().map(|Row { name, text, children, expression, setter, .. }| {
                let reference = children.map_or(0, |it| handles.add(it));
                let mut variable =
                    json!({ "name": name, "value": text, "variablesReference": reference });
                if let Some(expression) = expression {
                    variable["evaluateName"] = expression.into();
                }
                if setter.is_none() {
                    variable["presentationHint"] = json!({ "attributes": ["readOnly"] });
                }
                variable
            });
        Ok(json!({ "variables": variables.collect::<Vec<_>>() }))
    }

    pub(super) fn row(&self, parent: u32, name: &str) -> Result<Row> {
        let rows = rows_of(self.adapter.handles.get(parent.into())?, self.session.world())?;
        rows.into_iter()
            .find(|it| it.name == name)
            .with_context(|| format!("there is no `{name}` here"))
    }

    pub(super) fn set_variable(&mut self, asked: &SetVariableArguments) -> Result<Json> {
        let (parent, name) = (asked.variables_reference, &asked.name);
        let setter = self
            .row(parent, name)?
            .setter
            .with_context(|| format!("`{name}` cannot be set here"))?;
        let focus = match *self.adapter.handles.get(parent.into())? {
            Handle::Locals(focus) => Some(focus),
            Handle::Table(_, focus) => focus,
            _ => None,
        };
        let earlier = std::mem::replace(&mut self.workshop.focus, focus);
        let outcome = self.workshop.run_code(self.session, &format!("{setter} {}", asked.value));
        self.workshop.focus = earlier;
        let Row { text, children, .. } = outcome.and_then(|()| self.row(parent, name))?;
        let reference = children.map_or(0, |it| self.adapter.handles.add(it));
        Ok(json!({ "value": text, "variablesReference": reference }))
    }
}
