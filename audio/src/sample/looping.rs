//! The part of a sample that repeats, and which frame is heard when.
//!
//! A sample is played as it is stored up to the end of its loop. Each further pass is a *repeat*,
//! and what is stored after the loop follows the last one.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(dead_code)]
pub(super) enum Direction {
    Forward,
    /// Back to the loop's first frame and on to its last again, which together make one repeat.
    ToAndFro,
    Backward,
}

/// Frames of a sample: at least two, unless it goes forward.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Loop {
    pub(super) frames: Range<u64>,
    pub(super) direction: Direction,
}

impl Loop {
    pub(super) fn forward(frames: Range<u64>) -> Self {
        Self { frames, direction: Direction::Forward }
    }

    /// The frames in one repeat.
    pub(super) fn period(&self) -> u64 {
        let length = self.frames.end - self.frames.start;
        match self.direction {
            Direction::Forward | Direction::Backward => length,
            // The frames at which it turns are not played twice.
            Direction::ToAndFro => 2 * (length - 1),
        }
    }

    /// The first frame, as they are heard, from which all comes round again after a period.
    pub(super) fn periodic_from(&self) -> u64 {
        match self.direction {
            Direction::Forward | Direction::ToAndFro => self.frames.start,
            Direction::Backward => self.frames.end,
        }
    }

    /// The stored frame that is heard `heard` frames in, when repeats add `added` frames in all.
    pub(super) fn stored_frame(&self, heard: u64, added: u64) -> u64 {
        let Range { start, end } = self.frames;
        let Some(beyond) = heard.checked_sub(end) else { return heard };
        if beyond >= added {
            return heard - added;
        }
        let within = beyond % self.period();
        match self.direction {
            Direction::Forward => start + within,
            Direction::Backward => end - 1 - within,
            Direction::ToAndFro => start + (within + 1).abs_diff(end - 1 - start),
        }
    }
}
