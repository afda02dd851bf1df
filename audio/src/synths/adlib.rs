//! The AdLib: nine two-operator FM voices, which notes and drums share.

mod volumes;

use self::volumes::Volumes;
use crate::arrange::{
    Gain, Layout, Needs, NoteId, OptionsId, Pitch, Sound, Timbre, divide_to_nearest,
};
use crate::device::{Device, DeviceOption};
use crate::driver::{Bus, Converter, OwnOptions, Synth};
use crate::{Bank, Connection, Hardware, Instrument, Operator, Patch, Port};

pub(super) const DEVICE: Device =
    Device::new("adlib", |_| Hardware::ADLIB, |options| Box::new(AdLib::new(&options.bank)))
        .described("AdLib: nine voices of two-operator FM", "YM3812", "9 FM voices")
        .with_options(&[DeviceOption::Bank]);

/// The waits that the YM3812 needs after an address and after data.
const ADDRESS_CYCLES: u32 = 12;
const DATA_CYCLES: u32 = 84;
const CYCLES_PER_SAMPLE: u64 = 72;

const VOICES: usize = 9;
const MODULATOR_OFFSETS: [u8; VOICES] = [0x00, 0x01, 0x02, 0x08, 0x09, 0x0A, 0x10, 0x11, 0x12];
const LEVEL: u8 = 0x40;
const SUSTAIN_RELEASE: u8 = 0x80;
const FREQUENCY: u8 = 0xA0;
const KEY_BLOCK: u8 = 0xB0;
const FEEDBACK_CONNECTION: u8 = 0xC0;
const KEY: u8 = 0x20;
const LEVEL_STEP: Gain = Gain::ratio(9173, 10_000);

/// A voice that is wanted for another note falls 30 dB or more in this time, at this rate.
/// Changing its patch and restarting its phase while it still sounded would click.
const DAMP_MICROS: u64 = 3000;
const DAMP_RATE: u8 = 13;
/// A voice that nothing wants fades at leisure.
const FADE_MICROS: u64 = 160_000;
const FADE_RATE: u8 = 9;
const LONGEST_TAIL_MICROS: u32 = 1_500_000;

#[derive(Debug)]
struct AdLib {
    banks: Banks,
    states: [State; VOICES],
    chip: Registers,
    volumes: Volumes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Silent,
    Playing { note: NoteId, layer: u8, softened_steps: u8 },
    Damping { until_micros: u64 },
    Fading { until_micros: u64 },
}

impl Synth for AdLib {
    fn layout(&self) -> Layout {
        Layout { unisons: true, level_percent: 125, ..Layout::new(0..VOICES, 0..VOICES) }
    }

    fn needs(&self, timbre: Timbre) -> Option<Needs> {
        self.needs_with(timbre, OptionsId::default())
    }

    fn add_options(&mut self, id: OptionsId, options: &OwnOptions) -> Layout {
        self.banks.own.extend(options.bank.clone().map(|bank| (id, bank)));
        self.layout()
    }

    fn needs_with(&self, timbre: Timbre, options: OptionsId) -> Option<Needs> {
        let instrument = self.banks.instrument(timbre, options)?;
        let Operator { decay, release, .. } = instrument.first.patch.carrier;
        let rate =
            if rings_out(timbre, &instrument.first.patch) { decay.min(release) } else { release };
        let tail_micros = (micros_per_decibel(rate) * 48).min(LONGEST_TAIL_MICROS);
        // The top is 6208 Hz. An octave below key 0, the steps of pitch reach 20 cents.
        let offset = -100 * i32::from(instrument.first.transpose_semitones);
        let range = match instrument.fixed_key {
            None => Pitch::of_key(0) + (offset - 1200)..=Pitch::of_key(114) + (offset + 80),
            Some(_) => Pitch::of_key(0)..=Pitch::of_key(127),
        };
        Some(Needs { layers: instrument.layers().count() as u8, ..Needs::new(range, tail_micros) })
    }

    fn reset(&mut self, bus: &mut Bus<'_>) {
        // Waveforms on; no speech mode; no rhythm mode, and the shallow tremolo and vibrato.
        for (register, value) in [(0x01, 0x20), (0x08, 0x00), (0xBD, 0x00)] {
            self.chip.set(register, value, bus);
        }
        for voice in 0..VOICES as u8 {
            self.chip.set(KEY_BLOCK + voice, 0, bus);
        }
    }

    fn play(&mut self, voices: &[Option<Sound>], bus: &mut Bus<'_>) {
        for (voice, sound) in voices.iter().enumerate() {
            self.states[voice] = self.play_voice(voice, sound.as_ref(), bus);
        }
    }

    fn is_silent(&self) -> bool {
        self.states.iter().all(|&state| state == State::Silent)
    }

    fn converter(&mut self) -> Option<&mut dyn Converter> {
        Some(self)
    }
}

impl AdLib {
    fn new(bank: &Bank) -> Self {
        Self {
            banks: Banks { usual: bank.clone(), own: Vec::new() },
            states: [State::Silent; VOICES],
            chip: Registers([None; 256]),
            volumes: Volumes::default(),
        }
    }

    fn play_voice(&mut self, voice: usize, sound: Option<&Sound>, bus: &mut Bus<'_>) -> State {
        let now = bus.now_micros();
        let state = match self.states[voice] {
            State::Damping { until_micros } | State::Fading { until_micros }
                if until_micros <= now =>
            {
                State::Silent
            }
            state => state,
        };
        match (state, sound) {
            (State::Playing { note, layer, softened_steps }, Some(sound))
                if (note, layer) == (sound.note, sound.layer) =>
            {
                self.sound(voice, sound, Some(softened_steps), bus)
            }
            (State::Silent, Some(sound)) => self.sound(voice, sound, None, bus),
            (State::Playing { .. } | State::Fading { .. }, Some(_)) => {
                self.chip.let_go(voice, [DAMP_RATE; 2], bus);
                State::Damping { until_micros: now + DAMP_MICROS }
            }
            (State::Playing { .. }, None) => {
                self.chip.let_go(voice, [FADE_RATE; 2], bus);
                State::Fading { until_micros: now + FADE_MICROS }
            }
            (State::Damping { .. }, _) | (State::Silent | State::Fading { .. }, None) => state,
        }
    }

    /// Brings a voice up to date with its note. With no `softened_steps` yet, it starts the note.
    fn sound(
        &mut self,
        voice: usize,
        sound: &Sound,
        softened_steps: Option<u8>,
        bus: &mut Bus<'_>,
    ) -> State {
        let Some(instrument) = self.banks.instrument(sound.timbre, sound.options) else {
            return State::Silent;
        };
        let layer = instrument.layers().nth(sound.layer.into()).unwrap_or(&instrument.first);
        let (patch, starts) = (&layer.patch, softened_steps.is_none());
        let softened_steps = softened_steps.unwrap_or_else(|| faded_steps(patch, sound.age_micros));
        let quieter_by = sound.gain.attenuation_steps(LEVEL_STEP, Operator::MAX_ATTENUATION);
        self.chip.set_patch(voice, patch, quieter_by + softened_steps, starts, bus);

        if starts || sound.released_micros.is_none() {
            let tuned = instrument.fixed_key.map_or(sound.pitch, Pitch::of_key)
                + 100 * i32::from(layer.transpose_semitones)
                + i32::from(layer.detune_cents);
            self.chip.key_on(voice, tuned, bus);
        } else if !rings_out(sound.timbre, patch) {
            let modulator = match patch.connection {
                Connection::Fm => patch.modulator.release,
                Connection::Additive => gentle_release(&patch.modulator),
            };
            self.chip.let_go(voice, [modulator, gentle_release(&patch.carrier)], bus);
        }
        State::Playing { note: sound.note, layer: sound.layer, softened_steps }
    }
}

/// The device's bank, and those that scores have for themselves.
#[derive(Debug)]
struct Banks {
    usual: Bank,
    own: Vec<(OptionsId, Bank)>,
}

impl Banks {
    fn instrument(&self, timbre: Timbre, options: OptionsId) -> Option<&Instrument> {
        let own = self.own.iter().find(|(id, _)| *id == options);
        let bank = own.map_or(&self.usual, |(_, bank)| bank);
        match timbre {
            Timbre::Program(program) => Some(bank.program(program)),
            Timbre::Drum(key) => bank.drum(key),
        }
    }
}

fn dies_away(patch: &Patch) -> bool {
    !patch.carrier.holds || patch.carrier.sustain >= 15
}

/// A drum that dies away by itself needs no key-off.
fn rings_out(timbre: Timbre, patch: &Patch) -> bool {
    matches!(timbre, Timbre::Drum(_)) && dies_away(patch)
}

/// The operator's release rate, kept from being so fast that it clicks or so slow that it hangs.
fn gentle_release(operator: &Operator) -> u8 {
    operator.release.clamp(4, if operator.rate_scaling { 9 } else { 10 })
}

/// How slowly an envelope falls at a rate on low notes: 96 dB in 39 s at rate 1.
fn micros_per_decibel(rate: u8) -> u32 {
    818_000 >> rate.min(15)
}

/// The chip can only start a note from its beginning. One that comes in late and would have faded
/// by now starts up to 12 dB softer, so as not to be heard as a new stroke.
fn faded_steps(patch: &Patch, age_micros: u32) -> u8 {
    const ON_TIME_MICROS: u32 = 12_000;
    let decibels =
        age_micros.saturating_sub(ON_TIME_MICROS) / micros_per_decibel(patch.carrier.decay);
    if dies_away(patch) { (decibels.min(12) * 4 / 3) as u8 } else { 0 }
}

/// What the chip's registers hold, so that only changes are written.
#[derive(Debug)]
struct Registers([Option<u8>; 256]);

impl Registers {
    /// Sets the levels of a voice, and if `whole`, the rest of its patch.
    fn set_patch(
        &mut self,
        voice: usize,
        patch: &Patch,
        quieter_by: u8,
        whole: bool,
        bus: &mut Bus<'_>,
    ) {
        // A modulator that is not heard sets the tone colour, which volume must leave alone.
        let modulator_by = if patch.connection == Connection::Additive { quieter_by } else { 0 };
        let operators = [(&patch.modulator, modulator_by), (&patch.carrier, quieter_by)];
        for (offset, (operator, quieter_by)) in offsets(voice).into_iter().zip(operators) {
            for (row, value) in Operator::ROWS.into_iter().zip(operator.registers()) {
                if row == LEVEL {
                    self.set(row + offset, operator.level_register(quieter_by), bus);
                } else if whole {
                    self.set(row + offset, value, bus);
                }
            }
        }
        self.set(FEEDBACK_CONNECTION + voice as u8, patch.channel_register(), bus);
    }

    /// The pitch is `number * 2^block * sample rate / 2^20`; the lowest block is the most exact.
    fn key_on(&mut self, voice: usize, pitch: Pitch, bus: &mut Bus<'_>) {
        let scaled = (pitch.millihertz() * CYCLES_PER_SAMPLE) << 20;
        let clock_millihertz = u64::from(bus.clock_hz()) * 1000;
        let number = |block: u8| divide_to_nearest(scaled, clock_millihertz << block);
        let block = (0..7).find(|&block| number(block) < 1024).unwrap_or(7);
        let [low, high] = (number(block).min(1023) as u16).to_le_bytes();
        self.set(FREQUENCY + voice as u8, low, bus);
        self.set(KEY_BLOCK + voice as u8, KEY | block << 2 | high, bus);
    }

    /// Lifts the key, with these release rates for the modulator and the carrier.
    fn let_go(&mut self, voice: usize, rates: [u8; 2], bus: &mut Bus<'_>) {
        for (offset, rate) in offsets(voice).into_iter().zip(rates) {
            let register = SUSTAIN_RELEASE + offset;
            self.set(register, self.get(register) & 0xF0 | rate.min(15), bus);
        }
        let register = KEY_BLOCK + voice as u8;
        self.set(register, self.get(register) & !KEY, bus);
    }

    fn get(&self, register: u8) -> u8 {
        self.0[usize::from(register)].unwrap_or(0)
    }

    fn set(&mut self, register: u8, value: u8, bus: &mut Bus<'_>) {
        if self.0[usize::from(register)].replace(value) != Some(value) {
            bus.write(Port::ADLIB_ADDRESS[0], register);
            bus.wait_cycles(ADDRESS_CYCLES);
            bus.write(Port::ADLIB_DATA[0], value);
            bus.wait_cycles(DATA_CYCLES);
        }
    }
}

/// The register offsets of a voice's modulator and carrier.
fn offsets(voice: usize) -> [u8; 2] {
    [MODULATOR_OFFSETS[voice], MODULATOR_OFFSETS[voice] + 3]
}
