//! A game's Lua, as the program keeps it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Name, Program, RoutineId};

/// It is kept as source, so that a built game outlives any version of the runtime.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LuaCode {
    pub files: BTreeMap<String, String>,
    /// The files that the engine runs: `_system.lua`, and then any patches.
    pub entries: Vec<String>,
    /// The routines that stand for functions, each with its function's first line and last.
    pub functions: BTreeMap<RoutineId, [u32; 2]>,
    /// The one that runs functions with no name.
    pub closure: Option<RoutineId>,
    /// What a script cannot be called.
    pub reserved: Vec<Name>,
}

impl LuaCode {
    /// Beside its parameters, a routine's locals are the file, the line and the depth of calls that
    /// its coroutine has got to.
    pub(crate) const OWN_LOCALS: u8 = 3;
}

impl Program {
    pub(crate) fn is_lua(&self, routine: RoutineId) -> bool {
        self.lua.as_ref().is_some_and(|lua| lua.functions.contains_key(&routine))
    }

    pub(crate) fn lua_source_of(&self, routine: RoutineId) -> Option<Vec<&str>> {
        let lua = self.lua.as_ref()?;
        let &[first, last] = lua.functions.get(&routine)?;
        let lines = lua.files.get(&self.routine(routine)?.file)?.lines();
        Some(lines.take(last as usize).skip(first.saturating_sub(1) as usize).collect())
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
