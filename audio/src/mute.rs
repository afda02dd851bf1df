//! Silences some of a card's voices, by changing the writes that would make them heard.
//!
//! Unlike a muted MIDI channel, a muted voice is not given to other notes, so the rest sound just as
//! they did. It works on any performance, a log's too.

use std::collections::BTreeMap;

use crate::log::opl;
use crate::synths::CMS_VOICES;
use crate::{Hardware, Performance, Port, PortWrite, SoundCard, VolumeModifier};

const TANDY_VOICES: usize = 4;
const TANDY_LATCH: u8 = 0x80;
const TANDY_IS_VOLUME: u8 = 0x10;
const TANDY_SILENCE: u8 = 0x0F;
const SPEAKER_CONNECTED: u8 = 0x02;
const FASTEST_RELEASE: u8 = 0x0F;
/// The keys in register BD of the drums that each of a YM3812's last three voices becomes: the bass
/// drum, the snare and the hi-hat, and the tom-tom and the cymbal.
const DRUM_KEYS: [(usize, u8); 3] = [(6, 0x10), (7, 0x09), (8, 0x06)];

/// Some of a card's voices, counted from 0 as [`Hardware::voice_names`] lists them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Voices(u32);

impl Voices {
    /// Every voice but one.
    pub fn all_but(voice: usize) -> Self {
        Self(!Self::from_iter([voice]).0)
    }

    /// Whether a voice is among them.
    pub fn contains(self, voice: usize) -> bool {
        self.0 & Self::from_iter([voice]).0 != 0
    }
}

impl FromIterator<usize> for Voices {
    fn from_iter<I: IntoIterator<Item = usize>>(voices: I) -> Self {
        let bit = |voice: usize| 1_u32.checked_shl(voice.try_into().ok()?);
        Self(voices.into_iter().filter_map(bit).fold(0, |all, bit| all | bit))
    }
}

impl Hardware {
    /// What each voice is, in the order of a [`Turn`](crate::Turn)'s numbers. A DAC comes last. A
    /// custom card has none, since it is not known how to silence them.
    pub fn voice_names(self) -> Vec<&'static str> {
        let chips = self.chips().count();
        let mut names = match self.card() {
            SoundCard::Speaker => vec!["speaker"],
            SoundCard::Cms => vec!["square"; CMS_VOICES.len()],
            SoundCard::AdLib => vec!["FM"; opl::VOICES * chips],
            SoundCard::Tandy(_) => ["square", "square", "square", "noise"].repeat(chips),
            SoundCard::Dac | SoundCard::Custom(_) => Vec::new(),
        };
        names.extend(self.has_dac().then_some("DAC"));
        names
    }
}

/// A register: the port that takes its value, and the byte that selects it if one must.
type Register = (Port, Option<u8>);

/// Passes on a card's writes, without the voices that are muted.
#[derive(Clone, Debug)]
pub struct Muter {
    hardware: Hardware,
    dac_voice: usize,
    muted: Voices,
    /// For each chip, the last address that it was given. On the Tandy that is its last latch byte.
    selected: [Option<u8>; 2],
    /// What the performance last wrote to each register that muting would change.
    wanted: BTreeMap<Register, u8>,
}

impl Muter {
    /// For hardware that has just been reset.
    pub fn new(hardware: Hardware, muted: Voices) -> Self {
        let dac_voice = hardware.voice_names().len().saturating_sub(1);
        Self { hardware, dac_voice, muted, selected: [None; 2], wanted: BTreeMap::new() }
    }

    /// The write to make in place of `write`.
    pub fn pass(&mut self, write: PortWrite) -> PortWrite {
        let PortWrite { port, value, .. } = write;
        let chip_at = |ports: [Port; 2]| ports.iter().position(|&it| it == port);
        if let Some(chip) = chip_at(Port::ADLIB_ADDRESS).or(chip_at(Port::CMS_ADDRESS)) {
            self.selected[chip] = Some(value);
            return write;
        }
        let address = if let Some(chip) = chip_at(Port::TANDY) {
            self.selected[chip] = (value >= TANDY_LATCH).then_some(value).or(self.selected[chip]);
            self.selected[chip].map(|latch| latch & 0xF0)
        } else {
            chip_at(Port::ADLIB_DATA).or(chip_at(Port::CMS_DATA)).and_then(|it| self.selected[it])
        };
        let register = (port, address);
        if self.value_with(Voices(u32::MAX), register, value) == value {
            self.wanted.remove(&register);
        } else {
            self.wanted.insert(register, value);
        }
        PortWrite { value: self.value_with(self.muted, register, value), ..write }
    }

    /// Mutes other voices from `cycle` on, and appends the writes that take effect at once.
    pub fn change(&mut self, muted: Voices, cycle: u64, writes: &mut Vec<PortWrite>) {
        let before = std::mem::replace(&mut self.muted, muted);
        let mut write = |port, value| writes.push(PortWrite::new(cycle, port, value));
        for (&register @ (port, address), &wanted) in &self.wanted {
            let value = self.value_with(muted, register, wanted);
            if value == self.value_with(before, register, wanted) {
                continue;
            }
            let chip_at = |ports: [Port; 2]| ports.iter().position(|&it| it == port);
            let fm = chip_at(Port::ADLIB_DATA).map(|chip| (chip, Port::ADLIB_ADDRESS[chip]));
            let cms = chip_at(Port::CMS_DATA).map(|chip| (chip, Port::CMS_ADDRESS[chip]));
            // The performance's next byte may be for the register that it last selected.
            if let Some(((chip, address_port), address)) = fm.or(cms).zip(address) {
                write(address_port, address);
                write(port, value);
                write(address_port, self.selected[chip].unwrap_or(address));
            } else if let Some((chip, latch)) = chip_at(Port::TANDY).zip(address) {
                write(port, latch | value & 0x0F);
                if let Some(tone) = self.selected[chip].filter(|it| it & TANDY_IS_VOLUME == 0) {
                    write(port, tone);
                }
            } else {
                write(port, value);
            }
        }
    }

    /// What a register gets in place of `value` while those voices are `muted`.
    fn value_with(&self, muted: Voices, (port, address): Register, value: u8) -> u8 {
        let chip_at = |ports: [Port; 2]| ports.iter().position(|&it| it == port);
        let unless_muted = |voice, silent| if muted.contains(voice) { silent } else { value };
        if (Port::DAC_LOW_BYTE..=Port::DAC_SIDES[1]).contains(&port) && self.hardware.has_dac() {
            return unless_muted(self.dac_voice, 0);
        }
        let changed = || match self.hardware.card() {
            SoundCard::Speaker => {
                (port == Port::SPEAKER_GATE).then(|| unless_muted(0, value & !SPEAKER_CONNECTED))
            }
            SoundCard::Tandy(_) => {
                let latch = address.filter(|it| it & TANDY_IS_VOLUME != 0)?;
                let voice = chip_at(Port::TANDY)? * TANDY_VOICES + usize::from(latch >> 5 & 3);
                Some(unless_muted(voice, value | TANDY_SILENCE))
            }
            SoundCard::Cms => {
                let place = (chip_at(Port::CMS_DATA)?, address? & 0x1F);
                Some(unless_muted(CMS_VOICES.iter().position(|&it| it == place)?, 0))
            }
            SoundCard::AdLib => {
                let first = chip_at(Port::ADLIB_DATA)? * opl::VOICES;
                let register = opl::unmirrored(address?);
                if register == opl::DRUMS {
                    let drums = DRUM_KEYS.iter().filter(|(voice, _)| muted.contains(first + voice));
                    return Some(drums.fold(value, |value, (_, keys)| value & !keys));
                }
                let silent = match register & 0xE0 {
                    opl::SUSTAIN_RELEASE => value | FASTEST_RELEASE,
                    _ => value & !opl::keys(register, value),
                };
                Some(unless_muted(first + opl::voice_of(register)?, silent))
            }
            SoundCard::Dac | SoundCard::Custom(_) => None,
        };
        changed().unwrap_or(value)
    }
}

/// A performance in which some voices are silent throughout.
pub struct Muted<P> {
    performance: P,
    muter: Muter,
}

impl<P: Performance> Muted<P> {
    /// Plays `performance` without `voices`.
    pub fn new(performance: P, voices: Voices) -> Self {
        Self { muter: Muter::new(performance.hardware(), voices), performance }
    }
}

impl<P: Performance> Performance for Muted<P> {
    fn hardware(&self) -> Hardware {
        self.performance.hardware()
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        let start = writes.len();
        self.performance.writes_before(cycle, writes);
        for write in &mut writes[start..] {
            *write = self.muter.pass(*write);
        }
    }

    fn end_cycle(&self) -> Option<u64> {
        self.performance.end_cycle()
    }

    fn volume(&self) -> VolumeModifier {
        self.performance.volume()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Device, DeviceOptions, Message, Playback, Renderer, Score, Trace};

    const RATE_HZ: u32 = 8000;

    /// A chord of three organ notes, held for a second.
    fn chord() -> Score {
        let message = |status, data| (Duration::ZERO, Message::from_bytes(status, data).unwrap());
        let notes = [60, 66, 73].map(|key| message(0x90, [key, 100]));
        let all = [message(0xC0, [19, 0])].into_iter().chain(notes);
        Score::from_messages(all, Duration::from_secs(1)).unwrap()
    }

    /// The mean square of the sound in each tenth of the first second.
    fn powers(performance: impl Performance + 'static) -> Vec<f32> {
        let mut renderer = Renderer::new(performance, RATE_HZ).unwrap();
        let mut samples = vec![0.0; RATE_HZ as usize * usize::from(renderer.channels())];
        renderer.render_f32(&mut samples);
        let power = |part: &[f32]| part.iter().map(|it| it * it).sum::<f32>() / part.len() as f32;
        samples.chunks(samples.len() / 10).map(power).collect()
    }

    #[test]
    fn just_the_voices_in_the_report_are_heard_and_their_powers_add_up() {
        let (options, playback) = (DeviceOptions::default(), Playback::default());
        for device in Device::all().iter().filter(|it| it.plays_notes()) {
            let heard =
                |muted| powers(Muted::new(device.perform(&chord(), &options, &playback), muted))[5];
            let (whole, report) =
                (heard(Voices::default()), device.report(&chord(), &options, &playback));
            let mut sum = 0.0;
            for voice in 0..device.hardware(&options).voice_names().len() {
                let (alone, name) = (heard(Voices::all_but(voice)), device.name());
                let has_note = report.turns().iter().any(|turn| turn.voice == voice);
                assert_eq!(alone > whole / 1000.0, has_note, "{name}, voice {voice}");
                sum += alone;
            }
            assert!((0.9..1.1).contains(&(sum / whole)), "{}: {sum} of {whole}", device.name());
        }
    }

    #[test]
    fn a_held_note_stops_when_it_is_muted_and_comes_back() {
        for device in Device::all().iter().filter(|it| it.plays_notes()) {
            let mut source =
                device.perform(&chord(), &DeviceOptions::default(), &Playback::default());
            let hardware = source.hardware();
            let (mut muter, mut writes) = (Muter::new(hardware, Voices::default()), Vec::new());
            let at = |millis| hardware.cycle_at(Duration::from_millis(millis));
            for (millis, muted) in [(300, Voices(u32::MAX)), (600, Voices(0)), (1000, Voices(0))] {
                let mut batch = Vec::new();
                source.writes_before(at(millis), &mut batch);
                writes.extend(batch.into_iter().map(|it| muter.pass(it)));
                muter.change(muted, at(millis), &mut writes);
            }
            let heard = powers(Trace::new(hardware, writes, at(1000)).unwrap());
            assert!(heard[5] < heard[2] / 1e4, "{}: {heard:?}", device.name());
            assert!(heard[8] > heard[2] / 2.0, "{}: {heard:?}", device.name());
        }
    }

    #[test]
    fn drums_and_a_tandys_data_bytes_are_muted_too() {
        let passed = |hardware, voice, writes: &[(Port, u8)]| {
            let mut muter = Muter::new(hardware, Voices::from_iter([voice]));
            let all =
                writes.iter().map(|&(port, it)| muter.pass(PortWrite::new(0, port, it)).value);
            all.collect::<Vec<_>>()
        };
        let drums = [(Port::ADLIB_ADDRESS[0], 0xBD), (Port::ADLIB_DATA[0], 0x3F)];
        assert_eq!(passed(Hardware::ADLIB, 7, &drums), [0xBD, 0x36]);
        let tandy = [0xB0, 0x02, 0xA5, 0x02].map(|value| (Port::TANDY[0], value));
        assert_eq!(passed(Hardware::TANDY, 1, &tandy), [0xBF, 0x0F, 0xA5, 0x02]);
    }
}
