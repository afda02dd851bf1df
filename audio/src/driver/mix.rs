//! How loud a source is to be from now on, and when it is to end.

use std::time::Duration;

use crate::arrange::{Gain, Micros};
use crate::score::Channel;

/// A plan for a source that is playing, for [`Driver::set_mix`](super::Driver::set_mix). Its times
/// count from the driver's present moment. By default the source is at full level, and ends by
/// itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mix {
    /// When the source is to stop. Nothing that is due at that very moment is played.
    pub end: Option<Duration>,
    /// The gains, which are multiplied together.
    pub ramps: Vec<(Control, Ramp)>,
}

/// What a [`Ramp`] turns up or down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// The whole source. A device with no volume plays it unless the gain is silent.
    Volume,
    /// The whole source. A device with no volume plays it while the gain is above a half, so that
    /// one tune takes over from another in the middle of a cross-fade.
    Fade,
    /// One channel of a score, in the same way as a fade.
    Channel(Channel),
}

/// A gain that moves in a straight line from one value to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ramp {
    /// The gain until the move begins.
    pub from: Gain,
    /// The gain after the move.
    pub to: Gain,
    /// When the move begins.
    pub delay: Duration,
    /// How long the move takes.
    pub length: Duration,
}

impl Ramp {
    /// A gain that does not move.
    pub const fn steady(gain: Gain) -> Self {
        Self { from: gain, to: gain, delay: Duration::ZERO, length: Duration::ZERO }
    }

    /// The gain at a time.
    pub fn at(&self, time: Duration) -> Gain {
        const STEPS: u32 = 1 << 16;
        let Some(moved) = time.checked_sub(self.delay) else { return self.from };
        if moved >= self.length {
            return self.to;
        }
        let [from, to] = [self.from, self.to].map(|gain| u128::from(gain.of(STEPS)));
        let (part, whole) = (moved.as_nanos(), self.length.as_nanos());
        Gain::ratio(((from * (whole - part) + to * part) / whole) as u64, STEPS.into())
    }
}

/// A time on a driver's clock, or as far ahead as that can safely count.
pub(super) fn micros_in(duration: Duration) -> Micros {
    duration.as_micros().min(Micros::MAX as u128 / 4) as Micros
}
