//! The PC speaker: one square wave from channel 2 of the 8253 timer, at one level.

mod pulses;

use self::pulses::Pulses;
use super::kit::{Body, Drum};
use super::{envelope, noises};
use crate::arrange::{Layout, Needs, NoteId, OptionsId, Pitch, Sound, Timbre};
use crate::device::{Device, DeviceOption};
use crate::driver::{Bus, Converter, OwnOptions, Synth};
use crate::{Hardware, Port};

pub(super) const DEVICE: Device = Device::new(
    "speaker",
    |_| Hardware::SPEAKER,
    |options| Box::new(Speaker { arpeggio: options.arpeggio, ..Speaker::default() }),
)
.described("PC speaker: one square wave, with no volume", "8253", "1 square wave")
.with_options(&[DeviceOption::Arpeggio]);

/// Channel 2, low byte then high, mode 3.
const SQUARE_WAVE: u8 = 0xB6;
/// The timer's gate, and its way through to the speaker.
const GATE_OPEN: u8 = 0b11;

/// With no volume, only a silence can part two notes of one pitch.
const REPEAT_GAP_MICROS: u64 = 8000;
const ARPEGGIO_NOTES: usize = 4;
const TURN_MICROS: u32 = 24_000;

#[derive(Debug, Default)]
struct Speaker {
    arpeggio: bool,
    /// The options of the scores that ask for an arpeggio themselves.
    own_arpeggios: Vec<OptionsId>,
    /// The count in the timer, while the gate is open.
    count: Option<u16>,
    last: Option<LastTone>,
    pulses: Pulses,
}

#[derive(Clone, Copy, Debug)]
struct LastTone {
    note: NoteId,
    count: u16,
    /// When the gate closed on it.
    ended_micros: Option<u64>,
}

impl Synth for Speaker {
    fn layout(&self) -> Layout {
        layout(self.arpeggio)
    }

    fn needs(&self, timbre: Timbre) -> Option<Needs> {
        self.needs_with(timbre, OptionsId::default())
    }

    fn add_options(&mut self, id: OptionsId, options: &OwnOptions) -> Layout {
        self.own_arpeggios.extend(options.arpeggio.then_some(id));
        layout(self.arpeggio || options.arpeggio)
    }

    fn needs_with(&self, timbre: Timbre, options: OptionsId) -> Option<Needs> {
        // The largest count gives 18.2 Hz. A turn of the arpeggio must hold three cycles.
        let arpeggio = self.arpeggio || self.own_arpeggios.contains(&options);
        let lowest = Pitch::of_key(if arpeggio { 48 } else { 14 });
        match timbre {
            Timbre::Drum(key) if Drum::on(key).is_none() => None,
            _ if noises::is_noise(timbre) => Some(noises::needs(0)),
            _ => Some(Needs::new(lowest..=Pitch::of_key(127), 0)),
        }
    }

    fn reset(&mut self, bus: &mut Bus<'_>) {
        bus.write(Port::SPEAKER_GATE, 0);
    }

    fn play(&mut self, voices: &[Option<Sound>], bus: &mut Bus<'_>) {
        let now = bus.now_micros();
        let tone = whose_turn(voices).and_then(|sound| {
            let count = pitch(&sound)?.divider_of(bus.clock_hz().into()).min(0xFFFF) as u16;
            let repeats_too_soon = self.last.is_some_and(|last| {
                (last.note != sound.note && last.count == count)
                    && u64::from(sound.age_micros) < 2 * REPEAT_GAP_MICROS
                    && last.ended_micros.is_none_or(|end| now < end + REPEAT_GAP_MICROS)
            });
            (!repeats_too_soon).then_some(LastTone { note: sound.note, count, ended_micros: None })
        });
        self.set_count(tone.map(|tone| tone.count), bus);
        if tone.is_some() {
            self.last = tone;
        } else if let Some(last) = &mut self.last {
            last.ended_micros.get_or_insert(now);
        }
    }

    fn is_silent(&self) -> bool {
        self.count.is_none()
    }

    fn converter(&mut self) -> Option<&mut dyn Converter> {
        Some(self)
    }
}

impl Speaker {
    fn set_count(&mut self, count: Option<u16>, bus: &mut Bus<'_>) {
        let write_count = |bus: &mut Bus<'_>, count: u16| {
            for byte in count.to_le_bytes() {
                bus.write(Port::SPEAKER_COUNT, byte);
            }
        };
        match (std::mem::replace(&mut self.count, count), count) {
            (None, Some(count)) => {
                bus.write(Port::SPEAKER_CONTROL, SQUARE_WAVE);
                write_count(bus, count);
                bus.write(Port::SPEAKER_GATE, GATE_OPEN);
            }
            // A count alone is taken up at the next edge. A control word would restart the wave.
            (Some(old), Some(count)) if old != count => write_count(bus, count),
            (Some(_), None) => bus.write(Port::SPEAKER_GATE, 0),
            _ => {}
        }
    }
}

fn layout(arpeggio: bool) -> Layout {
    let voices = if arpeggio { ARPEGGIO_NOTES } else { 1 };
    Layout { take_turns: arpeggio, has_volume: false, ..Layout::new(0..voices, 0..1) }
}

/// The melody has every other turn from its start on, and the rest share those between.
pub(super) fn whose_turn(voices: &[Option<Sound>]) -> Option<Sound> {
    // A note that is let go is only here to span a breath in its line. It plays on, because a
    // change of count is smooth, while closing and opening the gate thumps.
    let held = || voices.iter().flatten();
    let top = held().max_by_key(|sound| (sound.is_melody, sound.pitch))?;
    let others = || held().filter(|sound| sound.note != top.note);
    let turn = (top.age_micros / TURN_MICROS) as usize;
    let other = others().nth(turn / 2 % others().count().max(1));
    Some(*other.filter(|_| turn % 2 == 1).unwrap_or(top))
}

/// The pitch to play, or `None` once a drum's blip or a burst of noise is over.
fn pitch(sound: &Sound) -> Option<Pitch> {
    /// Leaps too quick to follow are the nearest that a timer comes to noise.
    const SCATTER_CENTS: [i32; 8] = [0, 740, -420, 1130, 260, -810, 930, -170];
    let scatter = SCATTER_CENTS[(sound.age_micros / 4000) as usize % SCATTER_CENTS.len()];
    if let Some(rate) = noises::rate(sound) {
        let pitch = rate + -4 * Pitch::OCTAVE_CENTS + scatter;
        return (!envelope::has_died_down(sound)).then_some(pitch);
    }
    let Some(drum) = Drum::of(sound) else { return Some(sound.pitch) };
    // Every blip is at full level, so a light drum can only be a short one.
    let blip_micros = drum.gain(0).of(drum.half_life_millis.min(36) * 1000);
    let cents = if drum.body == Body::Noise { scatter } else { 0 };
    (sound.age_micros < blip_micros).then(|| drum.pitch(sound.age_micros) + cents)
}
