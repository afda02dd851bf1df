//! What lies between each card's chips and the listener.

use std::time::Duration;

use super::Filter;
use crate::{Chips, Hardware, SoundCard};

// The loudness of each card: what its native samples are multiplied by. They are chosen so that
// ordinary tunes land near -21 dBFS RMS on all four.
const SPEAKER_GAIN: f32 = 0.35;
const CMS_GAIN: f32 = 2.2;
const ADLIB_GAIN: f32 = 1.3;
const TANDY_GAIN: f32 = 0.8;
/// The same for a recording whose peaks reach full scale, and whose RMS is some 18 dB below them.
const DAC_GAIN: f32 = 0.7;

/// Not a circuit but a small loudspeaker, as DOSBox Staging imitates it: a third-order high-pass
/// and a second-order low-pass, both Butterworth.
const SMALL_LOUDSPEAKER: &[Filter] = &[
    Filter::high_pass(120.0),
    Filter::high_pass(120.0).with_q(1.0),
    Filter::low_pass(4800.0).with_q(std::f64::consts::FRAC_1_SQRT_2),
];

/// DOSBox Staging's fit to recordings of the card.
const CMS: &[Filter] = &[Filter::low_pass(6000.0)];

/// The 1990 card's two Sallen-Key stages, from the schematic of Eric Schlaepfer's replica.
const ADLIB: &[Filter] =
    &[Filter::low_pass(15392.0).with_q(1.25), Filter::low_pass(15392.0).with_q(0.54)];

/// A card's analogue side: its filters and its loudness.
///
/// Every circuit also removes DC, as the AdLib's coupling capacitor does, from 5 Hz down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OutputCircuit {
    filters: &'static [Filter],
    pub(super) gain: f32,
    pub(super) ring_out: Duration,
}

impl OutputCircuit {
    const COUPLING: Filter = Filter::high_pass(5.0);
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

    pub(super) fn of(hardware: Hardware) -> Self {
        let circuit = match hardware.card() {
            SoundCard::Speaker => Self::new(SMALL_LOUDSPEAKER, SPEAKER_GAIN),
            SoundCard::Cms => Self::new(CMS, CMS_GAIN),
            SoundCard::AdLib => Self::new(ADLIB, ADLIB_GAIN).ringing_out(),
            SoundCard::Tandy(_) => Self::new(SMALL_LOUDSPEAKER, TANDY_GAIN),
            SoundCard::Dac => Self::new(&[], DAC_GAIN),
            SoundCard::Custom(card) => card.circuit,
        };
        // Two such chips are averaged to fit in 16 bits, yet each should be as loud as one alone.
        match (hardware.card(), hardware.chips()) {
            (SoundCard::AdLib | SoundCard::Tandy(_), Chips::Two) => {
                Self { gain: 2.0 * circuit.gain, ..circuit }
            }
            _ => circuit,
        }
    }

    pub(super) fn filters(self) -> impl Iterator<Item = Filter> {
        self.filters.iter().copied().chain([Self::COUPLING])
    }
}
