//! Brings the levels of a sample to the few that a chip has.

/// Carries what one frame was out by into the next. That moves the noise of a few coarse levels up
/// out of the middle of the band, and lets a sound that is smaller than one step be heard.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Carry {
    error: i32,
    last_level: i32,
    still_frames: u8,
}

impl Carry {
    /// A level that moves by no more than this, on a scale of some 14 bits, is standing still.
    const STILL: u32 = 4;
    const MIN_STILL_FRAMES: u8 = 64;

    /// Calls `set` with the level to aim for. It gives back the one that it reached.
    pub(super) fn aim(&mut self, level: i32, set: impl FnOnce(i32) -> i32) {
        // A steady level between two steps would otherwise whistle, and so would a slow one if all
        // of the error were carried.
        let is_still = level.abs_diff(self.last_level) <= Self::STILL;
        let still_frames = if is_still { self.still_frames.saturating_add(1) } else { 0 };
        let carried = if still_frames < Self::MIN_STILL_FRAMES { self.error * 3 / 4 } else { 0 };
        let aim = level + carried;
        *self = Self { error: aim - set(aim), last_level: level, still_frames };
    }
}

/// A level of a frame on a scale from 0 to `top`.
pub(super) fn from_bottom(level: i16, top: i32) -> i32 {
    ((i64::from(level) + 32768) * i64::from(top) / 65536) as i32
}

/// Which of an attenuator's `levels`, which only fall, is nearest to `aim`.
pub(super) fn nearest_step(levels: &[i32], aim: i32) -> usize {
    let below = levels.partition_point(|&level| level > aim).min(levels.len() - 1);
    let above = below.saturating_sub(1);
    if levels[above] - aim < aim - levels[below] { above } else { below }
}
