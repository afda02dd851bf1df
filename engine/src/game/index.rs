//! Tables that spare each tick and each save a pass over all of a program.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::{Name, Program, RoutineId};

pub(crate) struct Index {
    /// By room or by carrier, the things that are declared there.
    contents: BTreeMap<Name, Vec<Name>>,
    /// By routine, those that an edit could confuse it with. Each list is found when a save first
    /// needs it.
    lookalikes: Vec<OnceLock<Vec<RoutineId>>>,
}

impl Index {
    pub(super) fn of(program: &Program) -> Self {
        let mut contents = BTreeMap::<_, Vec<_>>::new();
        for (name, thing) in &program.things {
            if let Some(holder) = thing.carried_by.as_ref().or(thing.room.as_ref()) {
                contents.entry(holder.clone()).or_default().push(name.clone());
            }
        }
        Self { contents, lookalikes: vec![OnceLock::new(); program.routines.len()] }
    }

    /// The things that start in a room, or with an actor.
    pub(crate) fn contents(&self, holder: &Name) -> &[Name] {
        self.contents.get(holder).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn lookalikes(
        &self,
        routine: RoutineId,
        find: impl FnOnce() -> Vec<RoutineId>,
    ) -> &[RoutineId] {
        self.lookalikes.get(usize::from(routine.0)).map_or(&[], |it| it.get_or_init(find))
    }
}
