//! The Tandy 1000 and PCjr: three square waves and a noise generator, each with an attenuator.

mod volumes;

use self::volumes::Volumes;
use super::envelope::{self, Fader};
use super::kit::{Body, Drum};
use super::noises;
use crate::arrange::{Gain, Layout, Needs, Pitch, Sound, Timbre};
use crate::device::{Device, DeviceOption};
use crate::driver::{Bus, Converter, Synth};
use crate::{Hardware, Port};

pub(super) const DEVICE: Device = Device::new(
    "tandy",
    |options| Hardware::TANDY.with_psg(options.psg),
    |_| Box::new(Tandy::default()),
)
.described(
    "Tandy 1000 and PCjr: three square waves and noise",
    "NCR 8496 or SN76496",
    "3 square waves, 1 noise",
)
.with_options(&[DeviceOption::Psg]);

/// The chip holds the bus for this long while it takes a byte.
const WRITE_CYCLES: u32 = 32;
const CYCLES_PER_PERIOD_STEP: u32 = 32;
const TWO_DECIBELS: Gain = Gain::ratio(7943, 10_000);
const OFF: u8 = 15;

/// The tone whose period can drive the noise.
const THIRD_TONE: usize = 2;
const NOISE: usize = 3;
const PERIODIC: u8 = 0;
const WHITE: u8 = 0b100;
const RATE_OF_THIRD_TONE: u8 = 0b11;

#[derive(Debug, Default)]
struct Tandy {
    faders: [Fader<1>; 4],
    /// The last pitch of each tone and the last level of each voice, with their register values.
    /// Most steps change neither.
    periods: [Option<(Pitch, u16)>; 3],
    attenuations: [Option<(Gain, u8)>; 4],
    /// The last sound of the noise, which that keeps while it fades.
    noise: Option<Sound>,
    /// What the chip holds: for each voice its period or noise control, then its attenuation.
    registers: [Option<u16>; 8],
    /// While voices are lent to samples.
    volumes: Option<Volumes>,
}

impl Synth for Tandy {
    fn layout(&self) -> Layout {
        Layout { level_percent: 115, ..Layout::new(0..NOISE, NOISE..NOISE + 1) }
    }

    fn needs(&self, timbre: Timbre) -> Option<Needs> {
        // The longest period gives 109.3 Hz. Above key 114 there is not a period for each semitone.
        let range = Pitch::of_key(45) + -10..=Pitch::of_key(114) + 50;
        let tail = envelope::tail_micros(timbre)?;
        Some(if noises::is_noise(timbre) { noises::needs(tail) } else { Needs::new(range, tail) })
    }

    fn reset(&mut self, bus: &mut Bus<'_>) {
        for voice in 0..=NOISE {
            self.set_level(voice, Gain::SILENT, bus);
        }
    }

    fn play(&mut self, voices: &[Option<Sound>], bus: &mut Bus<'_>) {
        let levels: [Gain; 4] = std::array::from_fn(|voice| {
            let sound = voices[voice].as_ref().map(|sound| (sound, [sound.gain]));
            self.faders[voice].follow(sound, bus.now_micros())[0]
        });
        self.noise = voices[NOISE].or(self.noise);
        // The noise goes first, to be off the third tone before a note retunes that.
        if let Some(sound) = self.noise.filter(|_| levels[NOISE] > Gain::SILENT) {
            let may_borrow = voices[THIRD_TONE].is_none() && levels[THIRD_TONE] == Gain::SILENT;
            self.set_noise(&sound, may_borrow, bus);
        }
        for (voice, sound) in voices.iter().enumerate() {
            if self.volumes.is_some() && volumes::VOICES.contains(&voice) {
                continue;
            }
            if let Some(sound) = sound.filter(|_| voice != NOISE) {
                self.set_pitch(voice, sound.pitch, bus);
            }
            self.set_level(voice, levels[voice], bus);
        }
    }

    fn is_silent(&self) -> bool {
        self.faders.iter().all(Fader::is_silent)
    }

    fn converter(&mut self) -> Option<&mut dyn Converter> {
        Some(self)
    }
}

impl Tandy {
    /// A drum with a pitch, or a noisy program, needs the third tone as its clock. While a note has
    /// that, it gives way and makes do with the nearest of the three fixed rates.
    fn set_noise(&mut self, sound: &Sound, may_borrow: bool, bus: &mut Bus<'_>) {
        /// Periodic noise is one pulse in every 15 shifts.
        const FIFTEEN_TIMES_CENTS: i32 = 4688;
        // The fixed rates are 6991, 3496 and 1748 Hz.
        let fixed = |rate: Pitch| match rate.millihertz() / 1000 {
            5000.. => WHITE,
            2500.. => WHITE | 1,
            _ => WHITE | 2,
        };
        let (borrowed, otherwise) = match (Drum::of(sound), noises::rate(sound)) {
            (Some(drum), _) => {
                let rate = drum.noise_rate(sound.age_micros);
                let periodic_rate = drum.pitch(sound.age_micros) + FIFTEEN_TIMES_CENTS;
                match drum.body {
                    Body::Skin => (Some((WHITE, rate)), WHITE | 2),
                    Body::Ring => (Some((PERIODIC, periodic_rate)), fixed(rate)),
                    Body::Noise => (None, fixed(rate)),
                }
            }
            (None, Some(rate)) => (Some((WHITE, rate)), fixed(rate)),
            (None, None) => return,
        };
        let control = borrowed.filter(|_| may_borrow).map_or(otherwise, |(kind, rate)| {
            self.set_level(THIRD_TONE, Gain::SILENT, bus);
            self.set_pitch(THIRD_TONE, rate, bus);
            kind | RATE_OF_THIRD_TONE
        });
        self.set(2 * NOISE, control.into(), bus);
    }

    fn set_pitch(&mut self, voice: usize, pitch: Pitch, bus: &mut Bus<'_>) {
        let period = remembered(&mut self.periods[voice], pitch, || {
            pitch.divider_of((bus.clock_hz() / CYCLES_PER_PERIOD_STEP).into()).clamp(1, 1023) as u16
        });
        self.set(2 * voice, period, bus);
    }

    fn set_level(&mut self, voice: usize, level: Gain, bus: &mut Bus<'_>) {
        let work_out = || level.attenuation_steps(TWO_DECIBELS, OFF);
        let steps = remembered(&mut self.attenuations[voice], level, work_out);
        self.set(2 * voice + 1, steps.into(), bus);
    }

    fn set(&mut self, register: usize, value: u16, bus: &mut Bus<'_>) {
        let old = self.registers[register].replace(value);
        let mut write = |byte| {
            bus.write(Port::TANDY[0], byte);
            bus.wait_cycles(WRITE_CYCLES);
        };
        if old != Some(value) {
            write(0x80 | (register as u8) << 4 | (value & 0x0F) as u8);
            if matches!(register, 0 | 2 | 4) {
                write((value >> 4) as u8);
            }
        }
    }
}

/// The value for `key`, which is worked out only if `last` is for another key.
fn remembered<K: Copy + Eq, V: Copy>(
    last: &mut Option<(K, V)>,
    key: K,
    work_out: impl FnOnce() -> V,
) -> V {
    last.take_if(|(old, _)| *old != key);
    last.get_or_insert_with(|| (key, work_out())).1
}
