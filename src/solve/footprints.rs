//! Every area in which a thing has been seen to take clicks.
//!
//! A click depends on all that could lie over its pixel, and not only on what does so now.

use std::collections::BTreeMap;

use super::state::Slot;
use rheum_engine::game::{Name, Rect};

#[derive(Default)]
pub(super) struct Footprints {
    by_room: BTreeMap<Name, Vec<(Slot, Rect)>>,
    /// Those that have been added since the search last looked.
    pub fresh: Vec<(Name, Slot, Rect)>,
}

impl Footprints {
    pub(super) fn add(&mut self, room: &Name, slot: Slot, area: Rect) {
        let known = self.by_room.entry(room.clone()).or_default();
        if !known.contains(&(slot, area)) {
            known.push((slot, area));
            self.fresh.push((room.clone(), slot, area));
        }
    }

    pub(super) fn in_room(&self, room: &Name) -> &[(Slot, Rect)] {
        self.by_room.get(room).map_or(&[], Vec::as_slice)
    }

    pub(super) fn areas_in(&self, room: &Name) -> Vec<Rect> {
        self.in_room(room).iter().map(|it| it.1).collect()
    }

    pub(super) fn meeting(&self, room: &Name, area: Rect) -> impl Iterator<Item = Slot> {
        self.in_room(room).iter().filter(move |it| !it.1.within(area).is_empty()).map(|it| it.0)
    }
}
