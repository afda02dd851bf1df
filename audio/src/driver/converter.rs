//! What a device must offer in order to play samples on voices that were made for notes.

use super::Bus;
use crate::{Gain, PortWrite};

/// Makes some of a [`Synth`](crate::Synth)'s voices serve as a digital-to-analogue converter.
///
/// The driver mixes the samples, brings them to the converter's rate and range, and fits the
/// music's writes between its frames, as a timer's interrupt would.
pub trait Converter {
    /// How it does so. Asked once.
    fn conversion(&self) -> Conversion;

    /// Sets the voices up, at their [`rest`](Conversion::rest) level. Until they are given back,
    /// [`Synth::play`](crate::Synth::play) has no sound for them and must leave them alone.
    fn borrow_voices(&mut self, bus: &mut Bus<'_>);

    /// Comes as near as it can to a left and a right level. All of 16 bits is all of its range.
    fn convert(&mut self, frame: [i16; 2], bus: &mut Bus<'_>);

    /// Makes the voices, which are at rest, ready for notes again.
    fn give_voices_back(&mut self, bus: &mut Bus<'_>);

    /// Whether a write of the synth's needs the next to complete it, as a register's address does.
    /// No frame comes between the two.
    fn is_first_of_two(&self, _write: PortWrite) -> bool {
        false
    }
}

/// The facts about a [`Converter`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conversion {
    /// The voices that it takes from the notes.
    pub voices: &'static [usize],
    /// Cycles of the master clock from one frame to the next.
    pub cycles_per_frame: u32,
    /// Whether it has two sides. Otherwise, as by default, they are mixed and both given the same.
    pub is_stereo: bool,
    /// The level that silent voices amount to: 0 by default, or the bottom of the range for a chip
    /// that swings only one way. The driver glides from it and back, so as not to click.
    pub rest: i16,
    /// The gain that makes a sample as loud as on the `dac` device: 100 by default. What would
    /// then pass the range is turned down.
    pub gain_percent: u32,
    /// How far notes of no higher priority are turned down meanwhile, so as not to drown a
    /// converter that is weaker than they are. By default they are not.
    pub notes_gain: Gain,
}

impl Conversion {
    /// These voices at this rate, with the defaults for the rest.
    pub fn new(voices: &'static [usize], cycles_per_frame: u32) -> Self {
        Self {
            voices,
            cycles_per_frame,
            is_stereo: false,
            rest: 0,
            gain_percent: 100,
            notes_gain: Gain::FULL,
        }
    }
}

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
