//! The part of a sample that repeats, and which frame is heard when.
//!
//! A sample is played as it is stored up to the end of its loop. Each further pass is a *repeat*,
//! and what is stored after the loop follows the last one.

use std::ops::Range;
use std::sync::Arc;

use super::{Levels, Sample};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// After each jump back, what follows the loop fades out over this many frames as the loop's start
    /// fades in.
    pub(super) blended_frames: u64,
}

impl Loop {
    pub(super) fn forward(frames: Range<u64>) -> Self {
        Self::blended(frames, 0)
    }

    pub(super) fn blended(frames: Range<u64>, blended_frames: u64) -> Self {
        Self { frames, direction: Direction::Forward, blended_frames }
    }

    /// The stored frame that is blended into the one heard `heard` frames in, and its share in 256.
    pub(super) fn blend(&self, heard: u64, added: u64) -> Option<(u64, i32)> {
        let beyond = heard
            .checked_sub(self.frames.end)
            .filter(|&it| it < added && self.blended_frames > 0)?;
        let within = beyond % self.period();
        let left = self.blended_frames.checked_sub(within)?;
        Some((self.frames.end + within, (256 * left / self.blended_frames) as i32))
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

/// A loop as a file gives it, which may not fit the sound.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct StatedLoop {
    pub(super) looped: Loop,
    /// How often it is played in all. `None` is without end.
    pub(super) passes: Option<u32>,
}

impl StatedLoop {
    /// The most loops of one file that are followed.
    pub(super) const MAX_COUNT: usize = 1000;

    fn added_frames(&self) -> u64 {
        self.looped.period().saturating_mul(u64::from(self.passes.unwrap_or(1) - 1))
    }
}

impl Sample {
    /// Writes out the counted loops, and makes the first endless one the loop.
    pub(super) fn with_stated_loops(mut self, stated: Vec<StatedLoop>) -> Self {
        let loops = self.loops_to_follow(stated);
        if loops.iter().any(|it| it.added_frames() > 0) {
            let channels = self.channels().into();
            self.levels = Arc::new(match &*self.levels {
                Levels::Coarse(levels) => Levels::Coarse(written_out(levels, channels, &loops)),
                Levels::Fine(levels) => Levels::Fine(written_out(levels, channels, &loops)),
            });
        }
        let mut added = 0;
        for stated in loops {
            let Range { start, end } = stated.looped.frames;
            if stated.passes.is_none() {
                return self
                    .with_loop(Loop { frames: start + added..end + added, ..stated.looped });
            }
            added += stated.added_frames();
        }
        let whole = Loop::forward(0..self.frames() as u64);
        self.with_loop(whole)
    }

    /// Those that lie within the sound and apart from one another, in order. One at most is endless.
    fn loops_to_follow(&self, mut stated: Vec<StatedLoop>) -> Vec<StatedLoop> {
        let frames = self.frames() as u64;
        let mut room =
            (Self::MAX_DECODED_LEVELS / u64::from(self.channels())).saturating_sub(frames);
        let mut kept: Vec<StatedLoop> = Vec::new();
        stated.sort_by_key(|it| it.passes.is_some());
        for mut next in stated.into_iter().take(StatedLoop::MAX_COUNT) {
            let own = &mut next.looped.frames;
            own.end = own.end.min(frames);
            let overlaps = |it: &StatedLoop| {
                it.looped.frames.start < own.end && own.start < it.looped.frames.end
            };
            // Editors write a loop of one frame where there is none.
            if own.end.saturating_sub(own.start) < 2 || kept.iter().any(overlaps) {
                continue;
            }
            match room.checked_sub(next.added_frames()) {
                Some(left) => room = left,
                // A count too great to be written out stands for "until the game moves on".
                None => next.passes = None,
            }
            if next.passes.is_some() || kept.iter().all(|it| it.passes.is_some()) {
                kept.push(next);
            }
        }
        kept.sort_by_key(|it| it.looped.frames.start);
        kept
    }
}

fn written_out<T: Copy>(levels: &[T], channels: usize, loops: &[StatedLoop]) -> Vec<T> {
    let added: u64 = loops.iter().map(StatedLoop::added_frames).sum();
    let (mut all, mut copied) = (Vec::with_capacity(levels.len() + added as usize * channels), 0);
    for stated in loops {
        let (end, added) = (stated.looped.frames.end, stated.added_frames());
        all.extend_from_slice(&levels[copied..end as usize * channels]);
        copied = end as usize * channels;
        let first_repeat = all.len();
        for heard in end..end + added.min(stated.looped.period()) {
            let stored = stated.looped.stored_frame(heard, added) as usize;
            all.extend_from_slice(&levels[stored * channels..][..channels]);
        }
        // What is there already doubles the repeats at each step.
        while let left @ 1.. = first_repeat + added as usize * channels - all.len() {
            all.extend_from_within(first_repeat..all.len().min(first_repeat + left));
        }
    }
    all.extend_from_slice(&levels[copied..]);
    all
}
