//! The AdLib: nine two-operator FM voices, which notes and drums share.

pub(super) mod registers;
mod volumes;

use self::registers::Registers;
use self::volumes::Volumes;
use crate::arrange::{Gain, Layout, Needs, NoteId, OptionsId, Pitch, Sound, Timbre};
use crate::device::{Device, DeviceOption};
use crate::driver::{Bus, Converter, OwnOptions, Synth};
use crate::{Bank, Connection, Hardware, Instrument, Layer, Operator, Patch};

pub(super) const DEVICE: Device =
    Device::new("adlib", |_| Hardware::ADLIB, |options| Box::new(AdLib::new(&options.bank)))
        .described("AdLib: nine voices of two-operator FM", "YM3812", "9 FM voices")
        .with_options(&[DeviceOption::Bank]);

const VOICES: usize = 9;
const LEVEL_STEP: Gain = Gain::ratio(9173, 10_000);

/// A voice that is wanted for another note falls 30 dB or more in this time, at this rate.
/// Changing its patch and restarting its phase while it still sounded would click.
const DAMP_MICROS: u64 = 3000;
pub(super) const DAMP_RATE: u8 = 13;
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
    Playing(Playing),
    Damping { until_micros: u64 },
    Fading { until_micros: u64 },
}

/// A voice's note, as the chip was last told of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Playing {
    note: NoteId,
    layer: u8,
    pitch: Pitch,
    gain: Gain,
    /// Further attenuation, for a note that came in late.
    softened_steps: u8,
    released: bool,
}

impl Playing {
    fn new(sound: &Sound, softened_steps: u8, released: bool) -> Self {
        let Sound { note, layer, pitch, gain, .. } = *sound;
        Self { note, layer, pitch, gain, softened_steps, released }
    }
}

impl Synth for AdLib {
    fn layout(&self) -> Layout {
        Layout { unisons: true, level_percent: 115, ..Layout::new(0..VOICES, 0..VOICES) }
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
        self.chip.reset(bus);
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
            chip: Registers::unknown(),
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
            (State::Playing(playing), Some(sound))
                if (playing.note, playing.layer) == (sound.note, sound.layer) =>
            {
                self.follow(voice, playing, sound, bus)
            }
            (State::Silent, Some(sound)) => self.start(voice, sound, bus),
            (State::Playing(_) | State::Fading { .. }, Some(_)) => {
                self.chip.let_go(voice, [DAMP_RATE; 2], bus);
                State::Damping { until_micros: now + DAMP_MICROS }
            }
            (State::Playing(_), None) => {
                self.chip.let_go(voice, [FADE_RATE; 2], bus);
                State::Fading { until_micros: now + FADE_MICROS }
            }
            (State::Damping { .. }, _) | (State::Silent | State::Fading { .. }, None) => state,
        }
    }

    fn start(&mut self, voice: usize, sound: &Sound, bus: &mut Bus<'_>) -> State {
        let Some((instrument, layer)) = self.banks.layer(sound) else { return State::Silent };
        let patch = &layer.patch;
        let softened_steps = faded_steps(patch, sound.age_micros);
        self.chip.set_patch(voice, patch, quieter_by(instrument, sound) + softened_steps, bus);
        self.chip.set_depths(patch, instrument.depths, bus);
        self.chip.key_on(voice, tuned(instrument, layer, sound), bus);
        State::Playing(Playing::new(sound, softened_steps, false))
    }

    /// Brings a voice up to date with its note. In most steps the note has not changed.
    fn follow(&mut self, voice: usize, was: Playing, sound: &Sound, bus: &mut Bus<'_>) -> State {
        let is = Playing::new(sound, was.softened_steps, sound.released_micros.is_some());
        if is == was {
            return State::Playing(is);
        }
        let Some((instrument, layer)) = self.banks.layer(sound) else { return State::Silent };
        let patch = &layer.patch;
        if is.gain != was.gain {
            let steps = quieter_by(instrument, sound) + is.softened_steps;
            self.chip.set_levels(voice, patch, steps, bus);
        }
        if !is.released && is.pitch != was.pitch {
            self.chip.key_on(voice, tuned(instrument, layer, sound), bus);
        } else if is.released && !was.released && !rings_out(sound.timbre, patch) {
            let modulator = match patch.connection {
                Connection::Fm => patch.modulator.release,
                Connection::Additive => gentle_release(&patch.modulator),
            };
            self.chip.let_go(voice, [modulator, gentle_release(&patch.carrier)], bus);
        }
        State::Playing(is)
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

    fn layer(&self, sound: &Sound) -> Option<(&Instrument, &Layer)> {
        let instrument = self.instrument(sound.timbre, sound.options)?;
        Some((instrument, instrument.layers().nth(sound.layer.into()).unwrap_or(&instrument.first)))
    }
}

/// The steps by which a note is below its instrument's own level.
fn quieter_by(instrument: &Instrument, sound: &Sound) -> u8 {
    let struck = sound.velocity.max(1);
    let played = struck.saturating_add_signed(instrument.velocity_offset).clamp(1, 127);
    let gain = sound.gain.times_percent(100 * u32::from(played) / u32::from(struck));
    gain.attenuation_steps(LEVEL_STEP, Operator::MAX_ATTENUATION)
}

/// The pitch to which a layer's channel is set.
fn tuned(instrument: &Instrument, layer: &Layer, sound: &Sound) -> Pitch {
    instrument.fixed_key.map_or(sound.pitch, Pitch::of_key)
        + 100 * i32::from(layer.transpose_semitones)
        + i32::from(layer.detune_cents)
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
