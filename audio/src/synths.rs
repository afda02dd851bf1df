//! The built-in devices, each with the [`Synth`](crate::Synth) that turns notes into its port writes.

mod adlib;
mod cms;
mod dac;
mod envelope;
mod kit;
mod noises;
mod quantise;
mod speaker;
mod stem;
mod tandy;

pub(crate) use self::cms::VOICES as CMS_VOICES;
use crate::Device;

/// Every device of the period. To add one, write its synth in a file and name it here.
const DEVICES: &[Device] = &[speaker::DEVICE, cms::DEVICE, adlib::DEVICE, tandy::DEVICE];

impl Device {
    /// The built-in devices that have no DAC.
    pub const fn all() -> &'static [Self] {
        DEVICES
    }

    /// The other built-in devices: each of [`all`](Self::all) with a DAC, and `dac` alone.
    pub const fn all_with_dac() -> &'static [Self] {
        dac::DEVICES
    }

    /// The built-in device of this name, such as `adlib` or `adlib+dac`.
    pub fn named(name: &str) -> Option<&'static Self> {
        DEVICES
            .iter()
            .chain(Self::all_with_dac())
            .find(|device| device.name().eq_ignore_ascii_case(name))
    }
}
