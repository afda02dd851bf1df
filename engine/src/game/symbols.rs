//! What a debugger needs to know of a routine, and playing does not.

use super::{Name, Program, RoutineId};

/// A routine's debugging information.
#[derive(Clone, Debug, Default)]
pub struct Symbols {
    /// In order, the offset of the first statement on each line.
    pub stops: Vec<u16>,
    /// In order, each offset at which the locals in scope change, and their names by slot.
    pub scopes: Vec<(u16, Vec<Name>)>,
}

impl Program {
    pub(crate) fn stops_in(&self, routine: RoutineId) -> &[u16] {
        self.symbols.get(&routine).map_or(&[], |symbols| &symbols.stops)
    }

    /// The names of the locals in scope at an offset in a routine, by slot.
    pub fn locals_at(&self, routine: RoutineId, offset: usize) -> &[Name] {
        let scopes = self.symbols.get(&routine).map_or(&[][..], |symbols| &symbols.scopes);
        let begun = scopes.partition_point(|(start, _)| usize::from(*start) <= offset);
        scopes[..begun].last().map_or(&[], |(_, names)| names)
    }

    /// Each file and line at which a debugger can halt.
    pub fn stops(&self) -> impl Iterator<Item = (RoutineId, &str, u32)> {
        self.symbols
            .iter()
            .filter_map(|(&id, symbols)| Some((id, self.routine(id)?, symbols)))
            .flat_map(|(id, routine, symbols)| {
                symbols
                    .stops
                    .iter()
                    .map(move |&at| (id, routine.file.as_str(), routine.line_at(at.into())))
            })
            .chain(self.lua_stops())
    }
}
