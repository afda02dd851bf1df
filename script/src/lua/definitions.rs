//! What the Lua language server is told: the table of commands, the library, and a game's names.

use std::collections::BTreeMap;

use rheum_engine::game::{Name, Program};
use rheum_engine::world::commands::{Command, Kind, Parameter};
use rheum_engine::world::lua::lua_name;

/// Whether the Lua library has its own form of a command, which `library.d.lua` describes. It has
/// one for each that takes a script, since in Lua that may be a function or a task.
fn is_wrapped(command: &Command) -> bool {
    command.index_of(Kind::Script).is_some()
}

fn type_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Value | Kind::Values => "any",
        Kind::Number | Kind::Duration => "number",
        Kind::List => "any[]",
        Kind::Collection => "table|string",
        Kind::Point => "Point",
        Kind::Place => "Point|Thing|string",
        Kind::Thing | Kind::Actor | Kind::Room | Kind::Subject | Kind::Surface | Kind::Bearer => {
            "Thing|string"
        }
        Kind::Switch => "boolean",
        Kind::Facing => {
            r#""front"|"back"|"left"|"right"|"front-left"|"front-right"|"back-left"|"back-right""#
        }
        Kind::Manner => r#""once"|"looping"|"holding""#,
        _ => "string",
    }
}

/// The parameters of each way to call a command: with and without what is optional, and with
/// two numbers for a point.
fn forms(command: &Command) -> Vec<Vec<String>> {
    command.parameters().zip(1..).fold(
        vec![Vec::new()],
        |forms, (Parameter { kind, is_optional, may_be_nothing, .. }, number)| {
            let nothing = if may_be_nothing { "?" } else { "" };
            let mut ways = vec![vec![format!(
                "{}{number}{nothing}: {}",
                format!("{kind:?}").to_lowercase(),
                type_of(kind)
            )]];
            ways.extend(
                matches!(kind, Kind::Point | Kind::Place)
                    .then(|| ["x", "y"].map(|it| format!("{it}{number}: number")).into()),
            );
            ways.extend(is_optional.then(Vec::new));
            forms
                .iter()
                .flat_map(|form| ways.iter().map(move |way| [&form[..], way].concat()))
                .collect()
        },
    )
}

/// The text of a `.d.lua` file that describes the library, the commands and a game's names.
pub fn definitions(program: &Program) -> String {
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for command in Command::all().filter(|it| !it.is_internal() && !is_wrapped(it)) {
        by_name.entry(lua_name(command.name())).or_default().push(command);
    }
    let mut lines = vec![include_str!("library.d.lua").to_owned()];
    for (name, commands) in &by_name {
        for Command { summary, example, .. } in commands {
            lines.push(format!("---{summary} In rheum's own language: `{}`", example.source()));
        }
        let signatures = commands.iter().flat_map(|command| {
            let result = if command.is_query() { ": any" } else { "" };
            forms(command).into_iter().map(move |form| format!("fun({}){result}", form.join(", ")))
        });
        let kind = signatures.map(|it| format!("({it})")).collect::<Vec<_>>().join("|");
        lines.extend([format!("---@type {kind}"), format!("{name} = function() end")]);
        lines.extend(
            commands.iter().any(|it| it.is_method()).then(|| format!("Thing.{name} = {name}")),
        );
        lines.push(String::new());
    }

    let is_plain =
        |name: &&Name| name.as_str().is_ascii() && !by_name.contains_key(&lua_name(name.as_str()));
    for name in program.things.keys().chain(program.rooms.keys()).filter(is_plain) {
        lines.push(format!("{} = things[{:?}]", lua_name(name.as_str()), name.as_str()));
    }
    let scripts = program
        .scripts
        .iter()
        .filter(|(name, script)| is_plain(name) && !program.is_lua(script.routine));
    lines.extend(scripts.map(|(name, _)| format!("function {}(...) end", lua_name(name.as_str()))));
    lines.join("\n")
}
