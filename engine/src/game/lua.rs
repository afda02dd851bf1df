//! A game's Lua, as the program keeps it.

pub mod choices;
mod literal;
pub mod structure;
pub mod tokens;

use std::collections::BTreeMap;

pub use self::literal::Literal;
use self::tokens::{Token, tokens};
use super::{Name, Program, RoutineId};

/// A game's Lua. It is kept as source, so that a built game outlives any version of the runtime.
#[derive(Clone, Debug, Default)]
pub struct LuaCode {
    /// The text of each Lua file, by its path.
    pub files: BTreeMap<String, String>,
    /// The files that the engine runs: `_system.lua`, and then any patches.
    pub entries: Vec<String>,
    /// The routines that stand for functions, each with its function's first line and last.
    pub functions: BTreeMap<RoutineId, [u32; 2]>,
    /// The routine that runs functions with no name.
    pub closure: Option<RoutineId>,
    /// The names that a script may not have.
    pub reserved: Vec<Name>,
}

impl LuaCode {
    /// Beside its parameters, a routine's locals are the file, the line and the depth of calls that
    /// its coroutine has got to.
    pub const OWN_LOCALS: u8 = 3;
}

impl Program {
    /// Whether a routine stands for a Lua function.
    pub fn is_lua(&self, routine: RoutineId) -> bool {
        self.lua.as_ref().is_some_and(|lua| lua.functions.contains_key(&routine))
    }

    /// The tokens of the Lua function that a routine stands for.
    pub(crate) fn lua_function(&self, routine: RoutineId) -> Option<Vec<Token<'_>>> {
        let (lua, stub) = (self.lua.as_ref()?, self.routine(routine)?);
        let &[first, last] = lua.functions.get(&routine)?;
        let all = tokens(lua.files.get(&stub.file)?).skip_while(|&(line, _)| line < first);
        let on_its_lines: Vec<_> = all.take_while(|it| it.0 <= last).map(|it| it.1).collect();
        // Several functions may begin on one line.
        let name = stub.title.strip_prefix("function ").unwrap_or_default();
        let named = [Token::Word("function"), Token::Word(name)];
        let start = (on_its_lines.windows(2).position(|pair| pair == named))
            .or_else(|| on_its_lines.iter().position(|&token| token == named[0]))?;
        Some(structure::group(&on_its_lines[start..]).to_vec())
    }

    /// Each line that may hold a statement, with the routine whose body it is in.
    pub(super) fn lua_stops(&self) -> impl Iterator<Item = (RoutineId, &str, u32)> {
        self.lua.iter().flat_map(|lua| lua.files.iter().map(move |file| (lua, file))).flat_map(
            move |(lua, (file, text))| {
                let holder = move |line: u32| {
                    let holds = |(id, [first, last]): &(&RoutineId, &[u32; 2])| {
                        (first + u32::from(first < last)..=*last).contains(&line)
                            && self.routine(**id).is_some_and(|it| it.file == *file)
                    };
                    lua.functions
                        .iter()
                        .find(holds)
                        .map(|(id, _)| *id)
                        .or(lua.closure)
                        .unwrap_or_default()
                };
                let is_bare =
                    |text: &str| ["", "else", "do"].contains(&text) || text.starts_with("--");
                let lines = text.lines().zip(1..).filter(move |(text, _)| !is_bare(text.trim()));
                lines.map(move |(_, line)| (holder(line), file.as_str(), line))
            },
        )
    }
}
