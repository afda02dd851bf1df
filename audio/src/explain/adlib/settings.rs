//! The registers of a YM3812 whose meaning lies in their own bits alone.

use crate::chip::bit;
use crate::explain::{on_or_off, words};

const MULTIPLES: [&str; 16] =
    ["1/2", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "10", "12", "12", "15", "15"];
const KEY_SCALING: [&str; 4] =
    ["", ", -3 dB an octave", ", -1.5 dB an octave", ", -6 dB an octave"];
const WAVEFORMS: [&str; 4] = ["sine", "half sine", "rectified sine", "quarter sine"];

/// Registers 01 to 04, and 08.
pub(super) fn of_chip(address: u8, value: u8) -> String {
    let switch = |index| on_or_off(bit(value, index));
    match address {
        0x01 => format!("waveforms {}", if bit(value, 5) { "unlocked" } else { "locked" }),
        0x02 | 0x03 => format!("timer {}: preset {value}", address - 1),
        0x04 if bit(value, 7) => "timers: clear the flags".to_owned(),
        0x04 => format!("timer 1 {}, timer 2 {}", switch(0), switch(1)),
        _ => format!("speech mode {}, note select {}", switch(7), switch(6)),
    }
}

/// Row C0.
pub(super) fn of_voice(value: u8) -> String {
    format!("{}, feedback {}", if bit(value, 0) { "additive" } else { "FM" }, value >> 1 & 7)
}

/// Rows 20, 40, 60, 80 and E0.
pub(super) fn of_operator(address: u8, value: u8) -> String {
    let (high, low) = (value >> 4, value & 0x0f);
    match address & 0xe0 {
        0x20 => words([
            (true, format!("multiple {}", MULTIPLES[usize::from(low)]).as_str()),
            (bit(value, 7), "tremolo"),
            (bit(value, 6), "vibrato"),
            (bit(value, 5), "sustained"),
            (bit(value, 4), "scaled rates"),
        ]),
        0x40 => format!("level {}{}", level(value & 0x3f), KEY_SCALING[usize::from(value >> 6)]),
        0x60 => format!("attack {high}, decay {low}"),
        0x80 => {
            // Steps are 3 dB, but the last counts as 31 of them.
            let steps = if high == 15 { 31 } else { i32::from(high) };
            format!("sustain {} dB, release {low}", -3 * steps)
        }
        _ => WAVEFORMS[usize::from(value & 3)].to_owned(),
    }
}

/// A step of the total level is three quarters of a decibel.
fn level(steps: u8) -> String {
    let quarters = 3 * usize::from(steps);
    let sign = if steps == 0 { "" } else { "-" };
    format!("{sign}{}{} dB", quarters / 4, ["", ".25", ".5", ".75"][quarters % 4])
}
