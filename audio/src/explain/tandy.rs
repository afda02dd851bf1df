//! Explains writes to a chip of the SN76489 family.

use super::frequency::Frequency;
use super::{Follower, Meaning, Socket};
use crate::chip::bit;
use crate::{Port, PortWrite, PsgVariant};

const TONES: usize = 3;

#[derive(Debug)]
pub(super) struct Tandy {
    socket: Socket,
    variant: PsgVariant,
    /// The last byte that selected a register.
    latch: u8,
    periods: [u16; TONES],
}

impl Tandy {
    pub(super) fn new(socket: Socket, variant: PsgVariant) -> Self {
        Self { socket, variant, latch: 0, periods: [0; TONES] }
    }

    fn byte(&mut self, value: u8) -> Meaning {
        let selects = bit(value, 7);
        if selects {
            self.latch = value;
        }
        let (channel, is_level) = (usize::from(self.latch >> 5 & 3), bit(self.latch, 4));
        let effect = match (is_level, self.periods.get_mut(channel)) {
            (false, Some(period)) if selects => {
                *period = *period & 0x3f0 | u16::from(value & 0x0f);
                format!("fine pitch, {}", self.frequency(channel))
            }
            (false, Some(period)) => {
                *period = *period & 0x00f | u16::from(value & 0x3f) << 4;
                return Meaning::Tunes(format!(
                    "{}: {}",
                    self.name(channel),
                    self.frequency(channel)
                ));
            }
            _ if !selects && self.variant == PsgVariant::Ncr8496 => "byte ignored".to_owned(),
            (false, None) => self.noise(value),
            (true, _) => level(value & 0x0f),
        };
        Meaning::Does(format!("{}: {effect}", self.name(channel)))
    }

    fn name(&self, channel: usize) -> String {
        match self.socket.hardware.chips().count() {
            _ if channel < TONES => format!("tone {}", self.socket.number(channel, TONES)),
            1 => "noise".to_owned(),
            _ => format!("noise {}", self.socket.number(0, 1)),
        }
    }

    fn frequency(&self, channel: usize) -> Frequency {
        let period = match self.periods[channel] {
            0 if self.variant == PsgVariant::Sega => 1,
            0 => 1024,
            period => period.into(),
        };
        Frequency::divided(self.socket.clock_hz(), 32 * period)
    }

    fn noise(&self, value: u8) -> String {
        let kind = if bit(value, 2) { "white" } else { "periodic" };
        match ["high", "middle", "low"].get(usize::from(value & 3)) {
            Some(rate) => format!("{kind}, {rate}"),
            None => format!("{kind}, clocked by {}", self.name(TONES - 1)),
        }
    }
}

fn level(attenuation: u8) -> String {
    match attenuation {
        15 => "off".to_owned(),
        steps => format!("level {} dB", -2 * i32::from(steps)),
    }
}

impl Follower for Tandy {
    fn follow(&mut self, PortWrite { port, value, .. }: PortWrite) -> Option<Meaning> {
        (port == Port::TANDY[self.socket.index]).then(|| self.byte(value))
    }
}
