//! How the table of commands is called from Lua, which has no linking words and no bare names.

use anyhow::{Result, bail};
use rheum_video::Rgbi;

use crate::game::{Colour, Program, Value};
use crate::world::vm::commands::{Command, Kind, OFF, ON, Parameter, START_SCRIPT};

/// A name as Lua spells it, with `_` for `-`.
pub fn lua_name(name: &str) -> String {
    name.replace('-', "_")
}

/// The command with this name that the values suit, and a value for each of its parameters.
pub fn fit(
    name: &str,
    values: &[Value],
    program: &Program,
) -> Result<(&'static Command, Vec<Value>)> {
    let name = name.replace('_', "-");
    let namesakes = || Command::all().filter(|command| command.name() == name);
    let fitted = |command: &'static Command| {
        let mut arguments = arguments(&command.parameters().collect::<Vec<_>>(), values, program)?;
        arguments.reverse();
        Some((command, arguments))
    };
    if let Some(found) = namesakes().find_map(fitted) {
        return Ok(found);
    }
    if name == START_SCRIPT.name()
        && let Some(Value::Text(script)) = values.first()
    {
        bail!("there is no script {script}");
    }
    let forms: Vec<_> = namesakes().map(signature).collect();
    let given: Vec<_> = values
        .iter()
        .map(|it| if *it == Value::Nothing { "nil".into() } else { it.to_string() })
        .collect();
    bail!("{} needs {}, and is given ({})", lua_name(&name), forms.join(" or "), given.join(", "))
}

fn signature(command: &Command) -> String {
    let word = |it: Parameter| {
        format!("{}{}", if it.is_optional { "perhaps " } else { "" }, it.kind.in_words())
    };
    format!("({})", command.parameters().map(word).collect::<Vec<_>>().join("; "))
}

/// Matches Lua's values to the parameters, and gives a value for each in reverse order. Two numbers
/// can be a point, and an optional argument can be left out anywhere.
fn arguments(parameters: &[Parameter], values: &[Value], program: &Program) -> Option<Vec<Value>> {
    let Some((&parameter, later)) = parameters.split_first() else {
        return values.iter().all(|it| *it == Value::Nothing).then(Vec::new);
    };
    let mut readings = Vec::new();
    match values {
        _ if parameter.kind == Kind::Values => {
            readings.push((Value::List(values.into()), values.len()));
        }
        [Value::Number(x), Value::Number(y), ..] if parameter.kind != Kind::Value => {
            readings.extend([
                (Value::Point([*x, *y].into()), 2),
                (as_kind(&values[0], parameter.kind), 1),
            ]);
        }
        _ => readings.extend(values.first().map(|it| (as_kind(it, parameter.kind), 1))),
    }
    readings.extend((parameter.is_optional || values.is_empty()).then_some((Value::Nothing, 0)));
    readings.into_iter().filter(|(value, _)| parameter.admits(program, value)).find_map(
        |(value, taken)| {
            let mut all = arguments(later, &values[taken..], program)?;
            all.push(value);
            Some(all)
        },
    )
}

/// Converts a value as Lua writes it, such as a string for a name, to the kind that is wanted.
fn as_kind(value: &Value, kind: Kind) -> Value {
    match (value, kind) {
        (Value::Number(number), Kind::Text) => Value::Text(number.to_string().into()),
        (Value::Truth(is_on), Kind::Switch) => Value::Name(if *is_on { ON } else { OFF }.into()),
        (Value::Text(text), Kind::Colour) => {
            let mixed = text.strip_prefix('#').and_then(Colour::from_digits);
            let named = || Some(text.parse::<Rgbi>().ok()?.rgb().into());
            mixed.or_else(named).map_or(value.clone(), Value::Colour)
        }
        (Value::Text(name), _) if !matches!(kind, Kind::Text | Kind::Value | Kind::Collection) => {
            Value::Name((**name).into())
        }
        _ => value.clone(),
    }
}
