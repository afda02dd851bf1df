//! Explains writes to an SAA1099.

use super::frequency::Frequency;
use super::{Follower, Meaning, Socket, on_or_off, words};
use crate::chip::bit;
use crate::{Port, PortWrite};

const VOICES: usize = 6;
/// Each half has three voices, a noise and an envelope.
const HALVES: usize = 2;

const OFFSETS: usize = 0x08;
const OCTAVES: usize = 0x10;
const ENVELOPES: usize = 0x18;

const ENVELOPE_SHAPES: [&str; 8] = [
    "silent",
    "full",
    "one fall",
    "repeated fall",
    "one triangle",
    "repeated triangle",
    "one rise",
    "repeated rise",
];

#[derive(Debug)]
pub(super) struct Cms {
    socket: Socket,
    address: u8,
    registers: [u8; 32],
    /// The voices whose offset has been written since their octave was.
    retuned: [bool; VOICES],
}

impl Cms {
    pub(super) fn new(socket: Socket) -> Self {
        Self { socket, address: 0, registers: [0; 32], retuned: [false; VOICES] }
    }

    fn select(&mut self, value: u8) -> Meaning {
        self.address = value & 0x1f;
        let address = usize::from(self.address);
        let steps_when_selected =
            bit(self.registers[address], 7) && bit(self.registers[address], 5);
        match address {
            0x18..=0x19 if steps_when_selected => {
                Meaning::Does(format!("{}: step the envelope", self.shaped_voice(address)))
            }
            _ => Meaning::Selects(self.address),
        }
    }

    fn data(&mut self, value: u8) -> Meaning {
        let address = usize::from(self.address);
        let changed = value ^ std::mem::replace(&mut self.registers[address], value);
        let (index, low, high) = (address & 7, value & 0x0f, value >> 4);
        Meaning::Does(match address {
            0x00..=0x05 if value == 0 => format!("{}: off", self.voice(index)),
            0x00..=0x05 => format!("{}: level {low} left, {high} right", self.voice(index)),
            0x08..=0x0d => {
                self.retuned[index] = true;
                format!("{}: fine pitch, {}", self.voice(index), self.frequency(index))
            }
            0x10..=0x12 => return Meaning::Tunes(self.octaves(2 * index, changed)),
            0x14 => self.mixer("tone", value),
            0x15 => self.mixer("noise", value),
            0x16 => format!("{}; {}", self.noise(0, low), self.noise(1, high)),
            0x18..=0x19 => format!("{}: envelope {}", self.shaped_voice(address), envelope(value)),
            0x1c if bit(value, 1) => self.socket.of_chip("hold every wave at its start"),
            0x1c => self.socket.of_chip(&format!("sound {}", on_or_off(bit(value, 0)))),
            _ => self.socket.of_chip(&format!("unused register {address:02x}")),
        })
    }

    fn voice(&self, index: usize) -> String {
        format!("voice {}", self.socket.number(index, VOICES))
    }

    /// The voice that the envelope at `address` shapes.
    fn shaped_voice(&self, address: usize) -> String {
        self.voice(3 * (address - ENVELOPES) + 2)
    }

    fn frequency(&self, voice: usize) -> Frequency {
        let octave = self.registers[OCTAVES + voice / 2] >> (4 * (voice % 2)) & 7;
        let offset = u64::from(self.registers[OFFSETS + voice]);
        Frequency::divided(self.socket.clock_hz() << octave, 512 * (511 - offset))
    }

    /// Two voices share the register. If just one of them is being retuned, the other is left out.
    fn octaves(&mut self, first: usize, changed: u8) -> String {
        let moved = [(first, changed & 0x07), (first + 1, changed & 0x70)]
            .map(|(voice, changed)| std::mem::take(&mut self.retuned[voice]) || changed != 0);
        let pitches = [first, first + 1]
            .into_iter()
            .filter(|voice| moved[voice - first] || moved == [false; 2])
            .map(|voice| format!("{}: {}", self.voice(voice), self.frequency(voice)));
        pitches.collect::<Vec<_>>().join("; ")
    }

    fn mixer(&self, wave: &str, value: u8) -> String {
        let numbers: Vec<_> = (0..VOICES)
            .filter(|&voice| bit(value, voice as u8))
            .map(|voice| self.socket.number(voice, VOICES).to_string())
            .collect();
        self.socket.of_chip(&match numbers.as_slice() {
            [] => format!("{wave} on no voice"),
            [only] => format!("{wave} on voice {only}"),
            _ => format!("{wave} on voices {}", numbers.join(", ")),
        })
    }

    fn noise(&self, half: usize, rate: u8) -> String {
        let number = self.socket.number(half, HALVES);
        match ["high", "middle", "low"].get(usize::from(rate & 3)) {
            Some(rate) => format!("noise {number}: {rate}"),
            None => format!("noise {number}: clocked by {}", self.voice(3 * half)),
        }
    }
}

fn envelope(value: u8) -> String {
    if !bit(value, 7) {
        return "off".to_owned();
    }
    words([
        (true, "on"),
        (true, ENVELOPE_SHAPES[usize::from(value >> 1 & 7)]),
        (bit(value, 0), "right mirrored"),
        (bit(value, 4), "8 steps"),
        (bit(value, 5), "stepped by selection"),
    ])
}

impl Follower for Cms {
    fn follow(&mut self, PortWrite { port, value, .. }: PortWrite) -> Option<Meaning> {
        if port == Port::CMS_ADDRESS[self.socket.index] {
            Some(self.select(value))
        } else {
            (port == Port::CMS_DATA[self.socket.index]).then(|| self.data(value))
        }
    }
}
