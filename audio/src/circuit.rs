//! The analogue circuit between a chip and the listener.

mod filter;

use std::time::Duration;

pub(crate) use self::filter::Biquad;
pub use self::filter::Filter;

/// A card's analogue side: its filters and its loudness.
///
/// Every circuit also removes DC, as the AdLib's coupling capacitor does, from 5 Hz down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutputCircuit {
    filters: &'static [Filter],
    pub(crate) gain: f32,
    pub(crate) ring_out: Duration,
}

impl OutputCircuit {
    /// The corner of the first-order high-pass that removes DC.
    pub(crate) const COUPLING_HZ: f64 = 5.0;
    const LONGEST_RING_OUT: Duration = Duration::from_millis(1900);

    /// `filters` in series, and a `gain` that multiplies the chip's samples.
    pub const fn new(filters: &'static [Filter], gain: f32) -> Self {
        Self { filters, gain, ring_out: Duration::from_millis(30) }
    }

    /// The same, for a chip whose notes die away by themselves after a performance ends.
    /// They are given 1.9 s to do so, where other chips are faded out in 30 ms.
    #[must_use]
    pub const fn ringing_out(self) -> Self {
        Self { ring_out: Self::LONGEST_RING_OUT, ..self }
    }

    pub(crate) fn amplified(self, factor: f32) -> Self {
        Self { gain: factor * self.gain, ..self }
    }

    pub(crate) fn filters(self) -> impl Iterator<Item = Filter> {
        self.filters.iter().copied()
    }
}
