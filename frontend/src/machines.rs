//! The hardware by its everyday names: the cards and devices with their years, and whole machines.

use rheum_audio::Device;
use rheum_video::Mode;

/// A computer as it was commonly fitted out, for `--machine`.
pub struct Machine {
    pub name: &'static str,
    pub title: &'static str,
    pub video: &'static str,
    pub sound: &'static str,
}

const fn machine([name, title, video, sound]: [&'static str; 4]) -> Machine {
    Machine { name, title, video, sound }
}

pub const MACHINES: [Machine; 8] = [
    machine(["pc", "IBM PC of 1981, on a television", "cga-composite", "speaker"]),
    machine(["xt", "IBM PC/XT of 1983", "cga", "speaker"]),
    machine(["xt-hercules", "The same in an office", "hercules", "speaker"]),
    machine(["tandy1000", "Tandy 1000 of 1984", "tandy", "tandy"]),
    machine(["at", "IBM PC/AT of 1984, with an AdLib added", "ega", "adlib"]),
    machine(["at-cms", "The same with a Game Blaster", "ega", "cms"]),
    machine(["ps2", "IBM PS/2 of 1987, with an AdLib added", "vga", "adlib"]),
    machine(["386", "A clone of 1991, with sampled sound", "vga", "adlib+dac"]),
];

/// Each built-in mode's name in a menu, and the year in which its card came out.
const CARDS: [(&str, &str, u16); 15] = [
    ("hercules", "Hercules", 1982),
    ("cga", "CGA", 1981),
    ("cga-mono", "CGA mono", 1981),
    ("cga-composite", "CGA on TV", 1981),
    ("cga-composite4", "CGA 4 on TV", 1981),
    ("cga160", "CGA 160", 1981),
    ("tandy", "Tandy", 1984),
    ("ega", "EGA", 1984),
    ("ega640", "EGA 640", 1984),
    ("ega350", "EGA 350", 1984),
    ("vga", "VGA", 1987),
    ("vga16", "VGA 16", 1987),
    ("vga480", "VGA 480", 1987),
    ("modex", "VGA Mode X", 1987),
    ("svga", "Super VGA", 1989),
];

/// Likewise for the sound devices, with each one's full name.
const DEVICES: [(&str, &str, &str, u16); 4] = [
    ("speaker", "Speaker", "PC speaker", 1981),
    ("tandy", "Tandy", "Tandy 1000, three voices and noise", 1984),
    ("cms", "CMS", "Creative Music System", 1987),
    ("adlib", "AdLib", "AdLib Music Synthesizer Card", 1987),
];

/// What to call a card or a device. One that is plugged in from outside has no year.
pub struct Names {
    /// Short enough for a row of a menu.
    pub short: String,
    pub with_year: String,
}

impl Names {
    pub fn of_mode(mode: &Mode) -> Self {
        match CARDS.iter().find(|it| it.0 == mode.name) {
            Some((_, short, year)) => {
                Self { short: (*short).into(), with_year: format!("{} ({year})", mode.title) }
            }
            None => Self { short: mode.name.into(), with_year: mode.title.into() },
        }
    }

    /// `None` is silence.
    pub fn of_device(device: Option<Device>) -> Self {
        let plain = |short: &str, long: &str| Self { short: short.into(), with_year: long.into() };
        let Some(name) = device.map(|it| it.name()) else { return plain("None", "No sound") };
        let card = name.strip_suffix("+dac");
        match DEVICES.iter().find(|it| it.0 == card.unwrap_or(name)) {
            Some((_, short, long, year)) if card.is_some() => {
                plain(&format!("{short} + DAC"), &format!("{long} ({year}), with a DAC"))
            }
            Some((_, short, long, year)) => plain(short, &format!("{long} ({year})")),
            None if name == "dac" => plain("DAC", "A DAC alone: samples, and no music"),
            None => plain(name, name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Plugs;

    #[test]
    fn every_card_has_a_year_and_every_machine_can_be_built() {
        let plugs = Plugs::default();
        let modes = plugs.backends().iter().map(|it| Names::of_mode(&it.mode()));
        let devices = plugs.devices().iter().filter(|it| it.plays_notes());
        for names in modes.chain(devices.map(|&it| Names::of_device(Some(it)))) {
            assert!(names.with_year.contains("(198"), "{}", names.with_year);
        }
        for Machine { name, video, sound, .. } in MACHINES {
            assert!(plugs.backend(video).is_some() && plugs.device(sound).is_some(), "{name}");
        }
    }
}
