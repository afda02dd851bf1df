//! Explains writes to a YM3812. A voice's pitch is that of an operator whose multiple is 1.

mod settings;

use super::frequency::Frequency;
use super::{Follower, Meaning, Socket, on_or_off, words};
use crate::chip::bit;
use crate::{Port, PortWrite};

const VOICES: usize = 9;

const TEST: usize = 0x01;
const FINE_PITCHES: usize = 0xa0;
const KEYS: usize = 0xb0;
const RHYTHM: usize = 0xbd;

/// By their bits in the rhythm register.
const DRUMS: [&str; 5] = ["hi-hat", "cymbal", "tom", "snare", "bass drum"];

#[derive(Debug)]
pub(super) struct AdLib {
    socket: Socket,
    address: u8,
    registers: [u8; 256],
}

impl AdLib {
    pub(super) fn new(socket: Socket) -> Self {
        Self { socket, address: 0, registers: [0; 256] }
    }

    fn data(&mut self, value: u8) -> Meaning {
        let address = unmirrored(self.address);
        let old = std::mem::replace(&mut self.registers[usize::from(address)], value);
        let voice = usize::from(address & 0x0f);
        let text = match address {
            0x01..=0x04 | 0x08 => Some(self.socket.of_chip(&settings::of_chip(address, value))),
            0x20..=0x9f | 0xe0..=0xff => self.operator(address, value),
            0xa0..=0xa8 => Some(self.of_voice(voice, &self.fine_pitch(voice))),
            0xb0..=0xb8 => {
                return Meaning::Tunes(self.of_voice(voice, &self.key(voice, old, value)));
            }
            0xbd => Some(self.socket.of_chip(&rhythm(old, value))),
            0xc0..=0xc8 => Some(self.of_voice(voice, &settings::of_voice(value))),
            _ => None,
        };
        let unused = || self.socket.of_chip(&format!("unused register {address:02x}"));
        Meaning::Does(text.unwrap_or_else(unused))
    }

    fn is_drum(&self, voice: usize) -> bool {
        voice >= 6 && bit(self.registers[RHYTHM], 5)
    }

    fn of_voice(&self, voice: usize, effect: &str) -> String {
        let drums = match voice {
            _ if !self.is_drum(voice) => {
                return format!("voice {}: {effect}", self.socket.number(voice, VOICES));
            }
            6 => "bass drum",
            7 => "hi-hat and snare",
            _ => "tom and cymbal",
        };
        self.socket.of_chip(&format!("{drums}: {effect}"))
    }

    fn operator(&self, address: u8, value: u8) -> Option<String> {
        // Offsets come in groups of eight: three modulators, their carriers, and two gaps.
        let (group, place) = (usize::from(address >> 3 & 3), usize::from(address & 7));
        let (voice, side) = (3 * group + place % 3, place / 3);
        let role = ["modulator", "carrier"].get(side).filter(|_| voice < VOICES)?;
        let name = match voice {
            _ if !self.is_drum(voice) => {
                format!("voice {} {role}", self.socket.number(voice, VOICES))
            }
            6 => self.socket.of_chip(&format!("bass drum {role}")),
            7 => self.socket.of_chip(["hi-hat", "snare"][side]),
            _ => self.socket.of_chip(["tom", "cymbal"][side]),
        };
        let is_dropped = address >= 0xe0 && !bit(self.registers[TEST], 5);
        let note = if is_dropped { ", ignored: waveforms are locked" } else { "" };
        Some(format!("{name}: {}{note}", settings::of_operator(address, value)))
    }

    fn frequency(&self, voice: usize) -> Frequency {
        let (low, high) = (self.registers[FINE_PITCHES + voice], self.registers[KEYS + voice]);
        let (f_number, block) = (u64::from(u16::from_le_bytes([low, high & 3])), high >> 2 & 7);
        Frequency::divided((self.socket.clock_hz() * f_number) << block, 72 << 20)
    }

    /// Before a note's key goes on, its octave is still the last note's, so no pitch is named.
    fn fine_pitch(&self, voice: usize) -> String {
        if bit(self.registers[KEYS + voice], 5) {
            format!("fine pitch, {}", self.frequency(voice))
        } else {
            "fine pitch".to_owned()
        }
    }

    fn key(&self, voice: usize, old: u8, new: u8) -> String {
        let frequency = self.frequency(voice);
        match (bit(old, 5), bit(new, 5)) {
            (false, true) => format!("key on, {frequency}"),
            (true, true) => format!("key held, {frequency}"),
            (false, false) if self.is_drum(voice) => frequency.to_string(),
            (_, false) => format!("key off, {frequency}"),
        }
    }
}

/// The address decoder is incomplete: some addresses past a row of voices reach the first three.
fn unmirrored(address: u8) -> u8 {
    match (address >> 4, address & 0x0f) {
        (0xa..=0xc, 0x9..=0xb) => address - 0x9,
        (0xa..=0xc, 0xe..=0xf) => address - 0xe,
        _ => address,
    }
}

/// Says what changed, or restates the mode if nothing did.
fn rhythm(old: u8, new: u8) -> String {
    // The drums' keys count only in rhythm mode.
    let [old, new] = [old, new].map(|value| if bit(value, 5) { value } else { value & 0xe0 });
    let changed = if old == new { 1 << 5 } else { old ^ new };
    let names = DRUMS.into_iter().chain(["rhythm mode", "deep vibrato", "deep tremolo"]);
    let switches: Vec<_> = (0..)
        .zip(names)
        .map(|(i, name)| (bit(changed, i), format!("{name} {}", on_or_off(bit(new, i)))))
        .collect();
    words(switches.iter().rev().map(|(changed, text)| (*changed, text.as_str())))
}

impl Follower for AdLib {
    fn follow(&mut self, PortWrite { port, value, .. }: PortWrite) -> Option<Meaning> {
        if port == Port::ADLIB_ADDRESS[self.socket.index] {
            self.address = value;
            Some(Meaning::Selects(value))
        } else {
            (port == Port::ADLIB_DATA[self.socket.index]).then(|| self.data(value))
        }
    }
}
