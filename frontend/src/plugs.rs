//! The video modes and sound devices that the program offers.

use rheum_audio::Device;
use rheum_video::{BACKENDS, Backend};

/// The value of `--sound` that asks for silence.
pub const NO_SOUND: &str = "none";

/// How many of the built-in modes, from the first, a walk checks if it names none. A new mode must
/// not raise this, or every existing walk would fail for want of its goldens.
const USUAL_MODES: usize = 9;

/// The video modes and sound devices that the flags, the help, the window's keys and `compare`
/// offer. The default is all that are built in.
#[derive(Clone)]
pub struct Plugs {
    backends: Vec<&'static dyn Backend>,
    /// The modes that are checked only where they are named.
    unusual_modes: Vec<&'static str>,
    devices: Vec<Device>,
}

impl Default for Plugs {
    fn default() -> Self {
        Self {
            backends: BACKENDS.to_vec(),
            unusual_modes: BACKENDS[USUAL_MODES..].iter().map(|it| it.mode().name).collect(),
            devices: [Device::all(), Device::all_with_dac()].concat(),
        }
    }
}

impl Plugs {
    /// Adds a video mode, in place of any that has its name.
    #[must_use]
    pub fn with_backend(mut self, backend: &'static dyn Backend) -> Self {
        self.backends.retain(|other| other.mode().name != backend.mode().name);
        self.unusual_modes.retain(|&name| name != backend.mode().name);
        self.backends.push(backend);
        self
    }

    /// Adds a sound device, in place of any that has its name, and also as `NAME+dac`.
    #[must_use]
    pub fn with_device(mut self, device: Device) -> Self {
        // A device's name lasts as long as the program, and plugs are added once, at its start.
        let with_dac =
            (!device.has_dac()).then(|| device.with_dac(format!("{}+dac", device.name()).leak()));
        for device in [device].into_iter().chain(with_dac) {
            self.devices.retain(|other| other.name() != device.name());
            self.devices.push(device);
        }
        self.devices.sort_by_key(Device::has_dac);
        self
    }

    pub fn backends(&self) -> &[&'static dyn Backend] {
        &self.backends
    }

    /// Whether a walk that names no modes checks this one.
    pub fn is_usual(&self, backend: &dyn Backend) -> bool {
        !self.unusual_modes.contains(&backend.mode().name)
    }

    pub fn devices(&self) -> &[Device] {
        &self.devices
    }

    pub fn backend(&self, name: &str) -> Option<&'static dyn Backend> {
        self.backends.iter().copied().find(|backend| backend.mode().name.eq_ignore_ascii_case(name))
    }

    pub fn device(&self, name: &str) -> Option<Device> {
        self.devices.iter().copied().find(|device| device.name().eq_ignore_ascii_case(name))
    }
}
