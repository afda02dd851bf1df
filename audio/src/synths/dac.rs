//! The DAC, which plays samples and no notes: alone, or beside another device.

use super::{adlib, cms, speaker, tandy};
use crate::arrange::{Layout, Needs, Sound, Timbre};
use crate::driver::{Bus, Synth};
use crate::{Device, Hardware};

pub(super) const DEVICES: &[Device] = &[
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
