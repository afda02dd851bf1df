//! The last moment at which the player had control and nothing was half done.
//!
//! A Lua coroutine can be taken up only by the runtime that saved it. So a game with Lua keeps this
//! moment too, for a save from the middle of a scene to go back to in any other runtime.

use std::sync::Arc;

use crate::game::TICKS_PER_SECOND;
use crate::world::vm::tasks::{Origin, Wait};
use crate::world::{Story, World, vm::lua};

/// A handler that has slept this long is no longer thought half done, for it may never end.
const MAX_IDLE_TICKS: i32 = 3 * TICKS_PER_SECOND;

#[derive(Clone)]
pub(in crate::world) struct RecoveryPoint {
    pub(in crate::world) progress: Progress,
    pub(super) fields: FieldSource,
}

#[derive(Clone)]
pub(in crate::world) struct Progress {
    pub(in crate::world) story: Story,
    /// The tasks that can be started again from their tops.
    pub(super) running: Vec<Origin>,
}

/// Where a recovery point's Lua fields are. They are read out of a runtime only when a save is made.
#[derive(Clone)]
pub(super) enum FieldSource {
    Runtime(lua::State),
    Saved(Option<Arc<lua::Fields>>),
}

/// What a save holds for a rheum that cannot read its Lua snapshot.
#[derive(Default)]
pub(super) struct Recovery {
    pub(super) fields: Option<lua::Fields>,
    /// The recovery point, which is saved only in the middle of a scene, other than the opening one.
    pub(super) point: Option<Progress>,
    pub(super) point_fields: Option<lua::Fields>,
}

impl Recovery {
    pub(super) fn to_recovery_point(&self) -> Option<RecoveryPoint> {
        let fields = FieldSource::Saved(self.point_fields.clone().map(Arc::new));
        self.point.clone().map(|progress| RecoveryPoint { progress, fields })
    }
}

impl World {
    /// Whether the player has control, and their last sentence has been answered in full.
    pub(in crate::world) fn is_settled(&self) -> bool {
        self.activity.tick > 0
            && !self.is_control_held()
            && self.tasks().all(|task| Some(task.serial) != self.activity.answering)
    }

    /// Counts time against a handler that sleeps while the player has control.
    pub(in crate::world) fn count_idle_ticks(&mut self, ticks: i32) {
        let answer = self.tasks().find(|task| Some(task.serial) == self.activity.answering);
        if self.has_control()
            && answer.is_some_and(|it| {
                matches!(it.wait, Some(Wait::Tick(_) | Wait::Named(_) | Wait::Task(_)))
            })
        {
            self.activity.answering_idle_ticks += ticks;
            self.activity
                .answering
                .take_if(|_| self.activity.answering_idle_ticks > MAX_IDLE_TICKS);
        }
    }

    /// Makes this moment the recovery point, if the game needs one.
    pub(in crate::world) fn take_recovery_point(&mut self) {
        if self.game.program.lua.is_none() || self.trial.is_some() {
            return;
        }
        let origins = self.tasks().map(|task| &task.origin);
        let running = origins.filter(|origin| origin.can_restart()).cloned().collect();
        self.recovery_point = Some(RecoveryPoint {
            progress: Progress { story: self.story.clone(), running },
            fields: FieldSource::Runtime(self.lua.clone()),
        });
    }

    /// Fields that cannot be read out, as for want of memory, do not keep the rest from being saved.
    pub(super) fn recovery(&self) -> Recovery {
        let recovery_point = self.recovery_point.as_ref().filter(|_| !self.is_settled());
        Recovery {
            fields: self.lua.fields().ok(),
            point: recovery_point.map(|it| it.progress.clone()),
            point_fields: recovery_point.and_then(|it| match &it.fields {
                FieldSource::Runtime(state) => state.fields().ok(),
                FieldSource::Saved(fields) => fields.as_deref().cloned(),
            }),
        }
    }
}

impl Origin {
    pub(super) fn can_restart(&self) -> bool {
        matches!(self, Self::Script { .. } | Self::Entry)
    }
}
