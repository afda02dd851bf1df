//! What a device must offer in order to play samples on voices that were made for notes.

use super::Bus;
use crate::{Gain, Hardware, PortWrite};

/// Makes some of a [`Synth`](crate::Synth)'s voices serve as a digital-to-analogue converter.
///
/// The driver mixes the samples, brings them to the converter's rate and range, and fits the
/// music's writes between its frames, as a timer's interrupt would.
pub trait Converter {
    /// The voices, rate and range of the conversion. Asked once.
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

/// The DAC's rate is the hardware's own, divided as far as it can be and stay at or above this.
const MIN_DAC_RATE_HZ: u32 = 44_100;

impl Conversion {
    /// The DAC's. A frame lasts a whole number of the hardware's own samples, so that none comes
    /// early or late.
    pub(super) fn of_dac(hardware: Hardware) -> Self {
        let samples_per_frame = (hardware.native_rate_hz() / MIN_DAC_RATE_HZ).max(1);
        let cycles_per_frame = samples_per_frame * hardware.cycles_per_sample();
        Self { is_stereo: true, ..Self::new(&[], cycles_per_frame) }
    }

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
