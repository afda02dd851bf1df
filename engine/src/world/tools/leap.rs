//! Getting through walks, lines and pauses in a few ticks, for a search.

use crate::game::TICKS_PER_SECOND;
use crate::world::World;

const LEAP_TICKS: i32 = TICKS_PER_SECOND / 2;

impl World {
    /// Makes the next tick end every line and walk, and stand for half a second. Unlike skipping,
    /// this changes the order in which tasks that run side by side get things done.
    pub fn leap(&mut self) {
        self.hold_film_back(LEAP_TICKS as u64);
        self.activity.tick = self.activity.after(LEAP_TICKS - 1);
        self.count_idle_ticks(LEAP_TICKS - 1);
        self.activity.speeches.clear();
        self.follow_leaders();
        // Each walk's next stride is made long enough to be its last, unless that could pass a region by.
        if self.regions_of(self.story.room.as_ref()).is_empty() {
            self.activity.walks.values_mut().for_each(|walk| walk.progress = i64::MAX / 2);
        }
        if let Some(middle) = self.followed().or(self.story.camera.heading_for) {
            self.cut_camera_to(middle);
        }
    }
}
