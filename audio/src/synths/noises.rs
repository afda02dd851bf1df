//! The General MIDI programs that are noise and have no tone.

use crate::arrange::{Needs, Pitch, Sound, Timbre};

/// The key whose frequency is the rate at which to shift a noise register, for middle C.
fn rate_key(timbre: Timbre) -> Option<u8> {
    match timbre {
        // A reversed cymbal and breath; fret noise, surf and applause; a gunshot; a helicopter.
        Timbre::Program(119 | 121) => Some(122),
        Timbre::Program(120 | 122 | 126) => Some(116),
        Timbre::Program(127) => Some(110),
        Timbre::Program(125) => Some(84),
        _ => None,
    }
}

pub(super) fn is_noise(timbre: Timbre) -> bool {
    rate_key(timbre).is_some()
}

/// Noise has no octave to be moved to, so it takes any key.
pub(super) fn needs(tail_micros: u32) -> Needs {
    Needs { is_noise: true, ..Needs::new(Pitch::of_key(0)..=Pitch::of_key(127), tail_micros) }
}

/// How fast to shift a noise register for a sound, if that is one of these programs. The rate
/// follows the key and the bend at half their pace, so that a low key rumbles and does not tick.
pub(super) fn rate(sound: &Sound) -> Option<Pitch> {
    let over_middle_c = sound.pitch.cents() - Pitch::of_key(60).cents();
    Some(Pitch::of_key(rate_key(sound.timbre)?) + over_middle_c / 2)
}
