//! What lies between each card's chips and the listener.

use crate::{Chips, Filter, Hardware, OutputCircuit, SoundCard};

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

impl OutputCircuit {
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
            (SoundCard::AdLib | SoundCard::Tandy(_), Chips::Two) => circuit.amplified(2.0),
            _ => circuit,
        }
    }
}
