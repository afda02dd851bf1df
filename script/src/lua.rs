//! Makes a game's Lua part of its program. The files are run once, and each script and handler that
//! they declare gets a routine, by which the engine and the other language know it.

mod definitions;

use anyhow::Result;
pub use definitions::definitions;

use super::compile::Extension;
use super::declare::{Declared, MAX_TABLE_LENGTH, NamedValue, check_name};
use super::diagnostic::{Checked, Diagnostic};
use super::source::{self, FileId, Sources, Span};
use super::syntax::{KEYWORDS, Word};
use rheum_engine::game::lua::tokens::{Token, tokens, with_calls_bracketed};
use rheum_engine::game::program::{Handler, Listener, Partner, Routine, Script, Text};
use rheum_engine::game::{LuaCode, Name, Program, RoutineId, TextId};
use rheum_engine::world::CONSOLE_FILE;
use rheum_engine::world::bytecode::Instruction;
use rheum_engine::world::commands::Command;
use rheum_engine::world::lua::{self, Role};
use rheum_engine::world::tools::LuaCall;

/// The extension of a Lua file.
pub const EXTENSION: &str = source::LUA_EXTENSION;
/// The file that the engine runs. A game without this file has no Lua.
pub const SYSTEM_FILE: &str = source::LUA_SYSTEM_FILE;
const ANYTHING: &str = "anything";
/// How many values a handler is given: its thing, the other thing and the verb.
const HANDLER_VALUES: u8 = 3;

/// Adds the Lua files among `sources`, and has the engine run `entry` after any that it runs already.
pub(super) fn link(declared: &mut Declared, sources: &Sources, entry: FileId) -> Checked<()> {
    let code = declared.program.lua.get_or_insert_default();
    let files = sources.files.iter().filter(|file| file.is_lua());
    code.files.extend(files.map(|file| (file.path.clone(), with_calls_bracketed(&file.text))));
    code.entries.push(sources.file(entry).path.clone());
    let commands =
        Command::all().filter(|it| !it.is_internal() && it.is_reserved()).map(Command::name);
    code.reserved =
        KEYWORDS.into_iter().chain(commands).chain(["second"]).map(Name::from).collect();

    // As in the other language, a colour that the source names has an entry in every palette.
    let texts = code.files.values().flat_map(|text| tokens(text)).filter_map(|(_, it)| it.text());
    let colours: Vec<_> = texts
        .filter_map(|text| rheum_engine::game::Colour::from_digits(text.strip_prefix('#')?))
        .collect();
    declared.program.colours.extend(colours);

    let top = Span { file: entry, start: 0, end: 0 };
    let span_of = |place: &lua::Place| sources.span_of_line(&place.file, place.line).unwrap_or(top);
    let found = lua::survey(&declared.program)
        .map_err(|error| Diagnostic::new(top, format!("{error:#}")))?;
    let found = found
        .map_err(|it| Diagnostic::new(it.trace.first().map_or(top, span_of), it.to_string()))?;

    let is_patch = sources.file(entry).is_patch;
    for (name, value) in found.variables {
        let word = Word { name: name.clone(), span: top };
        check_name(&word)?;
        match declared.values.get(&name) {
            Some(_) if is_patch => continue,
            Some(other) => {
                return Err(Diagnostic::new(other.word.span, format!("Lua declares `{name}` too")));
            }
            None => declared
                .values
                .insert(name.clone(), NamedValue { word, is_constant: false, value: None }),
        };
        declared.program.variables.insert(name, value);
    }
    let program = &mut declared.program;
    let listeners = std::mem::take(&mut program.listeners);
    program.listeners = listeners.into_iter().filter(|it| !program.is_lua(it.routine)).collect();
    found.functions.into_iter().try_for_each(|function| {
        let span = span_of(&function.place);
        add_function(program, function, is_patch)
            .map_err(|error| Diagnostic::new(span, error.to_string()))
    })
}

fn add_function(program: &mut Program, function: lua::Function, is_patch: bool) -> Result<()> {
    let lua::Function { title, role, place, last_line } = function;
    let (count, replaced) = match &role {
        Role::Script { name, parameters } => (*parameters, program.scripts.get(name)),
        Role::Handler { .. } | Role::Fallback { .. } => (HANDLER_VALUES, None),
        Role::Listener { event, .. } => (event.values() as u8, None),
        Role::Closure => (1, None),
    };
    anyhow::ensure!(
        replaced.is_none() || is_patch,
        "there is a script with this function's name already"
    );
    anyhow::ensure!(
        replaced.is_none_or(|it| it.parameters == count),
        "a patch must keep a script's parameters"
    );
    anyhow::ensure!(
        program.routines.len() < MAX_TABLE_LENGTH,
        "a game may have {MAX_TABLE_LENGTH} scripts and handlers"
    );
    // A function that replaces a script keeps that script's id, so that its callers call it.
    let id = replaced.map_or(RoutineId(program.routines.len() as u16), |script| script.routine);
    put_routine(
        program,
        id,
        stub(title, place.file, place.line, count, &[]),
        [place.line, last_line],
    );

    let named = |name: &Name| Some(name.clone()).filter(|name| name.as_str() != ANYTHING);
    match role {
        Role::Script { name, parameters } => {
            _ = program.scripts.insert(name, Script { routine: id, parameters, room: None });
        }
        Role::Listener { event, room } => {
            program.listeners.push(Listener { event, room, region: None, routine: id });
        }
        Role::Fallback { verb } => program.verbs.entry(verb).or_default().fallback = Some(id),
        Role::Closure => program.lua.get_or_insert_default().closure = Some(id),
        Role::Handler { thing, verbs, partners } => {
            let others =
                partners.iter().map(|it| named(it).map_or(Partner::Anything, Partner::Named));
            let handlers = &mut program.things.entry(thing).or_default().handlers;
            for partner in others.chain(partners.is_empty().then_some(Partner::Alone)) {
                for verb in verbs.iter().map(named) {
                    handlers.retain(|it| (&it.verb, &it.partner) != (&verb, &partner));
                    handlers.push(Handler { verb, partner: partner.clone(), routine: id });
                }
            }
        }
    }
    Ok(())
}

/// A routine that runs the instructions in `first`, and then a Lua function with `count` values.
fn stub(title: String, file: String, line: u32, count: u8, first: &[Instruction]) -> Routine {
    let mut code = Vec::new();
    for instruction in first.iter().chain(&[
        Instruction::StartLua(count),
        Instruction::ResumeLua,
        Instruction::Return,
    ]) {
        instruction.encode(&mut code);
    }
    Routine {
        title,
        file,
        locals: count.saturating_add(LuaCode::OWN_LOCALS),
        code,
        lines: vec![(0, line)],
    }
}

fn put_routine(program: &mut Program, id: RoutineId, routine: Routine, lines: [u32; 2]) {
    let index = usize::from(id.0).min(program.routines.len());
    program.routines.splice(index..program.routines.len().min(index + 1), [routine]);
    program.symbols.remove(&id);
    program.lua.get_or_insert_default().functions.insert(id, lines);
}

/// A routine that runs a line of Lua, in sight of the locals of a call, and gives its values in
/// words. `None` for a game with no Lua.
pub fn compile_lua_line(program: &Program, text: &str, call: Option<LuaCall>) -> Option<Extension> {
    let mut program = program.lua.is_some().then(|| program.clone())?;
    let (routine, text_id) =
        (program.routines.len().try_into().ok()?, program.texts.len().try_into().ok()?);
    program.texts.push(Text { id: String::new(), text: text.into() });
    let numbers = call.into_iter().flat_map(|it| [it.task.0 as usize, it.depth, it.frame]);
    let values = [Instruction::Text(TextId(text_id))]
        .into_iter()
        .chain(numbers.map(|it| Instruction::Number(it as i32)));
    let first: Vec<_> =
        values.zip(0..).flat_map(|(value, slot)| [value, Instruction::SetLocal(slot)]).collect();
    let title = text.into();
    put_routine(
        &mut program,
        RoutineId(routine),
        stub(title, CONSOLE_FILE.into(), 1, 4, &first),
        [0, 0],
    );
    Some(Extension { program, routine: RoutineId(routine) })
}

/// The paths of the Lua files that never run: those that the [`SYSTEM_FILE`] does not lead to.
/// There are none if `require` or `dofile` is given anything but a text.
pub fn idle_files(sources: &Sources) -> Vec<&str> {
    let mut idle: Vec<_> = sources.files.iter().filter(|file| file.is_lua()).collect();
    let mut named = vec![SYSTEM_FILE.to_owned()];
    while let Some(index) = idle.iter().position(|file| named.contains(&file.path)) {
        let text = with_calls_bracketed(&idle.remove(index).text);
        let code: Vec<_> = tokens(&text).map(|(_, token)| token).collect();
        for at in 0..code.len() {
            let [Token::Word("require" | "dofile"), arguments @ ..] = &code[at..] else { continue };
            let [Token::Symbol("("), Token::Text(name), Token::Symbol(")"), ..] = arguments else {
                return Vec::new();
            };
            let name = name.value();
            let stem = name.trim_end_matches(".lua").replace('.', "/");
            named.extend([name, format!("{stem}.lua"), format!("{stem}/init.lua")]);
        }
    }
    idle.into_iter().map(|file| file.path.as_str()).collect()
}

/// Whether a line has what only Lua would have.
pub fn looks_like_lua(text: &str) -> bool {
    let is_mark = |(_, token)| matches!(token, Token::Symbol("=" | "==" | "~=" | ":" | "." | ".."));
    let code = text.split("# ").next().unwrap_or_default();
    let bare = code.split('"').step_by(2).collect::<Vec<_>>().join(" ");
    let mut words = bare.split(|it: char| !it.is_alphanumeric() && !"-_".contains(it));
    let mut pairs = bare.chars().zip(bare.chars().skip(1));
    let is_colour = |it: &str| it.len() == 6 && it.chars().all(|it| it.is_ascii_hexdigit());
    tokens(code).any(is_mark)
        || bare.contains("--")
        || bare.replace(' ', "").contains("{{")
        || bare.strip_prefix('#').is_some_and(|rest| !is_colour(rest))
        || words.clone().next().is_some_and(|first| first.contains('_'))
        || words.any(|word| ["end", "function", "nil", "then", "do"].contains(&word))
        || pairs.any(|(before, it)| it == '(' && before.is_alphanumeric())
}

/// Whether a block of Lua is still open.
pub fn is_unfinished_lua(text: &str) -> bool {
    tokens(text).map(|(_, token)| token.nesting()).sum::<i32>() > 0
}
