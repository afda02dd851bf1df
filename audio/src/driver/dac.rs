//! The DAC, which plays samples and no notes: alone, or beside another device.

use super::{Bus, Conversion, Synth, adlib, cms, speaker, tandy};
use crate::arrange::{Layout, Needs, Sound, Timbre};
use crate::{Device, Hardware};

pub(crate) const DEVICES: &[Device] = &[
    speaker::DEVICE.with_dac("speaker+dac"),
    cms::DEVICE.with_dac("cms+dac"),
    adlib::DEVICE.with_dac("adlib+dac"),
    tandy::DEVICE.with_dac("tandy+dac"),
    Device::new("dac", |_| Hardware::DAC, |_| Box::new(NoVoices)).described(
        "A 16-bit stereo DAC, for samples alone: MIDI is not heard",
        "16-bit DAC",
        "8 stereo samples, no notes",
    ),
];

const MIN_RATE_HZ: u32 = 44_100;

/// A frame lasts a whole number of the hardware's own samples, so that none comes early or late.
pub(super) fn conversion(hardware: Hardware) -> Conversion {
    let samples_per_frame = (hardware.native_rate_hz() / MIN_RATE_HZ).max(1);
    let cycles_per_frame = samples_per_frame * hardware.cycles_per_sample();
    Conversion { is_stereo: true, ..Conversion::new(&[], cycles_per_frame) }
}

struct NoVoices;

impl Synth for NoVoices {
    fn layout(&self) -> Layout {
        Layout::new(0..0, 0..0)
    }

    fn needs(&self, _: Timbre) -> Option<Needs> {
        None
    }

    fn reset(&mut self, _: &mut Bus<'_>) {}

    fn play(&mut self, _: &[Option<Sound>], _: &mut Bus<'_>) {}

    fn is_silent(&self) -> bool {
        true
    }
}
