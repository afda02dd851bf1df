//! The Creative Music System: two SAA1099s, each with six stereo square waves and two noises.

mod envelopes;

use super::envelope::{self, Fader};
use super::kit::{Body, Drum};
use super::noises;
use super::quantise::Carry;
use crate::arrange::{Layout, Needs, Pitch, Sound, Timbre, divide_to_nearest};
use crate::device::Device;
use crate::driver::{Bus, Converter, Synth};
use crate::{Hardware, Port};

pub(super) const DEVICE: Device =
    Device::new("cms", |_| Hardware::CMS, |_| Box::new(Cms::default())).described(
        "Creative Music System (Game Blaster): twelve square waves in stereo",
        "2 x SAA1099",
        "12 square waves, 4 of which can be noise",
    );

/// Each voice's chip and channel. Channels 0 and 3 can clock a noise generator, so drums need
/// them, and they come last to be the last that notes take.
#[rustfmt::skip]
pub(crate) const VOICES: [(usize, u8); 12] = [
    (0, 1), (0, 2), (0, 4), (0, 5), (1, 1), (1, 2), (1, 4), (1, 5), (1, 3), (1, 0), (0, 3), (0, 0),
];
const FIRST_DRUM_VOICE: usize = 8;

const AMPLITUDE: u8 = 0x00;
const OFFSET: u8 = 0x08;
const OCTAVES: u8 = 0x10;
const TONE_ENABLE: u8 = 0x14;
const NOISE_ENABLE: u8 = 0x15;
const NOISE_RATES: u8 = 0x16;
const ENVELOPES: [u8; 2] = [0x18, 0x19];
const CONTROL: u8 = 0x1C;
const SOUND_ENABLE: u8 = 0b01;
const SYNC: u8 = 0b10;

#[derive(Debug, Default)]
struct Cms {
    /// Left and right for each voice.
    faders: [Fader<2>; VOICES.len()],
    waveforms: [Option<Waveform>; VOICES.len()],
    /// What each chip holds.
    registers: [[u8; 32]; 2],
    /// Left and right, while voices are lent to samples.
    carries: Option<[Carry; 2]>,
}

/// What a channel is set to sound: its pitch, and whether that only clocks the noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Waveform {
    pitch: Pitch,
    is_noise: bool,
}

impl Waveform {
    fn of(sound: &Sound) -> Self {
        // The noise shifts at both edges of its tone.
        let noise = |rate: Pitch| Self { pitch: rate + -Pitch::OCTAVE_CENTS, is_noise: true };
        let tone = |pitch| Self { pitch, is_noise: false };
        match Drum::of(sound) {
            None => noises::rate(sound).map_or(tone(sound.pitch), noise),
            Some(drum) if drum.body == Body::Noise => noise(drum.noise_rate(sound.age_micros)),
            Some(drum) => tone(drum.pitch(sound.age_micros)),
        }
    }
}

impl Synth for Cms {
    fn layout(&self) -> Layout {
        Layout {
            level_percent: 115,
            ..Layout::new(0..VOICES.len(), FIRST_DRUM_VOICE..VOICES.len())
        }
    }

    fn needs(&self, timbre: Timbre) -> Option<Needs> {
        // 27.4 Hz to 6991 Hz.
        let range = Pitch::of_key(21) + -8..=Pitch::of_key(117) + -12;
        let tail = envelope::tail_micros(timbre)?;
        Some(if noises::is_noise(timbre) { noises::needs(tail) } else { Needs::new(range, tail) })
    }

    fn card_voice(&self, voice: usize) -> usize {
        let (chip, channel) = VOICES[voice];
        6 * chip + usize::from(channel)
    }

    fn reset(&mut self, bus: &mut Bus<'_>) {
        for chip in 0..2 {
            self.write(chip, CONTROL, SYNC, bus);
            let channels = (0..6).flat_map(|channel| [AMPLITUDE + channel, OFFSET + channel]);
            for register in channels.chain(ENVELOPES).chain([TONE_ENABLE, NOISE_ENABLE]) {
                self.write(chip, register, 0, bus);
            }
            // A pitch is only taken up at an edge, so idle voices run fast.
            for pair in 0..3 {
                self.write(chip, OCTAVES + pair, 0x77, bus);
            }
            // Both noise generators follow their tones.
            self.write(chip, NOISE_RATES, 0x33, bus);
            self.write(chip, CONTROL, SOUND_ENABLE, bus);
        }
    }

    fn play(&mut self, voices: &[Option<Sound>], bus: &mut Bus<'_>) {
        for (voice, (sound, (chip, channel))) in voices.iter().zip(VOICES).enumerate() {
            if let Some(sound) = sound {
                self.set_waveform(voice, Waveform::of(sound), bus);
            }
            let sound = sound.as_ref().map(|sound| (sound, sound.stereo_gain));
            let [left, right] = self.faders[voice].follow(sound, bus.now_micros());
            let (left, right) = (left.of(15) as u8, right.of(15) as u8);
            if self.carries.is_none() || !envelopes::LENT_VOICES.contains(&voice) {
                self.set_bits(chip, AMPLITUDE + channel, 0xFF, right << 4 | left, bus);
            }
        }
    }

    fn is_silent(&self) -> bool {
        self.faders.iter().all(Fader::is_silent)
    }

    fn converter(&mut self) -> Option<&mut dyn Converter> {
        Some(self)
    }
}

impl Cms {
    fn set_waveform(&mut self, voice: usize, waveform: Waveform, bus: &mut Bus<'_>) {
        if self.waveforms[voice].replace(waveform) != Some(waveform) {
            let ((chip, channel), Waveform { pitch, is_noise }) = (VOICES[voice], waveform);
            self.set_pitch(chip, channel, pitch, bus);
            self.set_bits(chip, TONE_ENABLE, 1 << channel, u8::from(!is_noise) << channel, bus);
            self.set_bits(chip, NOISE_ENABLE, 1 << channel, u8::from(is_noise) << channel, bus);
        }
    }

    /// The pitch is `clock * 2^octave / (512 * (511 - offset))`.
    fn set_pitch(&mut self, chip: usize, channel: u8, pitch: Pitch, bus: &mut Bus<'_>) {
        let (clock_millihertz, millihertz) = (u64::from(bus.clock_hz()) * 1000, pitch.millihertz());
        let divider = |octave: u8| divide_to_nearest(clock_millihertz << octave, 512 * millihertz);
        let octave = (0..7).find(|&octave| divider(octave) >= 256).unwrap_or(7);
        let offset = (511 - divider(octave).clamp(256, 511)) as u8;

        let (pair, shift) = (OCTAVES + channel / 2, 4 * (channel % 2));
        let octaves = self.registers[chip][usize::from(pair)] & !(0x0F << shift) | octave << shift;
        let holds = |register: u8, value| self.registers[chip][usize::from(register)] == value;
        if !holds(OFFSET + channel, offset) || !holds(pair, octaves) {
            // An offset with no octave after it would wait for one more edge (SAASound).
            self.write(chip, OFFSET + channel, offset, bus);
            self.write(chip, pair, octaves, bus);
        }
    }

    fn set_bits(&mut self, chip: usize, register: u8, mask: u8, bits: u8, bus: &mut Bus<'_>) {
        let old = self.registers[chip][usize::from(register)];
        if old & mask != bits {
            self.write(chip, register, old & !mask | bits, bus);
        }
    }

    fn write(&mut self, chip: usize, register: u8, value: u8, bus: &mut Bus<'_>) {
        bus.write(Port::CMS_ADDRESS[chip], register);
        bus.write(Port::CMS_DATA[chip], value);
        self.registers[chip][usize::from(register)] = value;
    }
}
