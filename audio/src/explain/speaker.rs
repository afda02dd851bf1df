//! Explains writes to the PC speaker's timer and gate.

use super::frequency::Frequency;
use super::{Follower, Meaning, Socket, words};
use crate::chip::bit;
use crate::{Port, PortWrite};

/// Channel 2, low byte then high, square wave: as the BIOS leaves the timer.
const BIOS_CONTROL: Control = Control(0xb6);

/// A control word of the 8253.
#[derive(Clone, Copy, Debug)]
struct Control(u8);

impl Control {
    fn is_for_speaker(self) -> bool {
        self.0 >> 6 == 2
    }

    /// Whether a count has a low byte, and whether it has a high one. A latch has neither.
    fn count_bytes(self) -> [bool; 2] {
        [bit(self.0, 4), bit(self.0, 5)]
    }

    /// Modes 2 and 3, and their copies 6 and 7.
    fn repeats(self) -> bool {
        bit(self.0, 2)
    }

    fn is_decimal(self) -> bool {
        bit(self.0, 0)
    }

    fn wave(self) -> &'static str {
        match self.0 >> 1 & 7 {
            0 => "a pulse for each count",
            1 => "a pulse for each gate",
            2 | 6 => "thin pulse wave",
            3 | 7 => "square wave",
            4 => "a click after each count",
            _ => "a click after each gate",
        }
    }
}

#[derive(Debug)]
pub(super) struct Speaker {
    socket: Socket,
    control: Control,
    /// The first byte of a count of two.
    low_byte: Option<u8>,
}

impl Speaker {
    pub(super) fn new(socket: Socket) -> Self {
        Self { socket, control: BIOS_CONTROL, low_byte: None }
    }

    fn control(&mut self, control: Control) -> String {
        let [low, high] = control.count_bytes();
        if !control.is_for_speaker() {
            return "timer: not the speaker's channel".to_owned();
        }
        if !low && !high {
            return "timer: latch the count for reading".to_owned();
        }
        (self.control, self.low_byte) = (control, None);
        let settings = words([
            (true, control.wave()),
            (!high, "low byte only"),
            (!low, "high byte only"),
            (control.is_decimal(), "decimal"),
        ]);
        format!("timer: {settings}")
    }

    fn count(&mut self, value: u8) -> Meaning {
        let [low, high] = match (self.control.count_bytes(), self.low_byte.take()) {
            ([_, false], _) => [value, 0],
            ([false, _], _) => [0, value],
            (_, Some(low)) => [low, value],
            (_, None) => {
                self.low_byte = Some(value);
                return Meaning::Does("low byte of the count".to_owned());
            }
        };
        let base: u64 = if self.control.is_decimal() { 10 } else { 16 };
        let digits = [high >> 4, high & 0x0f, low >> 4, low & 0x0f];
        let count = digits.into_iter().fold(0, |count, digit| count * base + u64::from(digit));
        let count = if count == 0 { base.pow(4) } else { count };
        if self.control.repeats() {
            Meaning::Tunes(format!("tone: {}", Frequency::divided(self.socket.clock_hz(), count)))
        } else {
            Meaning::Does(format!("count {count}"))
        }
    }
}

fn gate(value: u8) -> &'static str {
    match (bit(value, 0), bit(value, 1)) {
        (true, true) => "gate on",
        (true, false) => "gate on, speaker cut off",
        (false, true) => "gate off, speaker connected",
        (false, false) => "gate off",
    }
}

impl Follower for Speaker {
    fn follow(&mut self, PortWrite { port, value, .. }: PortWrite) -> Option<Meaning> {
        Some(Meaning::Does(match port {
            Port::SPEAKER_CONTROL => self.control(Control(value)),
            Port::SPEAKER_COUNT => return Some(self.count(value)),
            Port::SPEAKER_GATE => gate(value).to_owned(),
            _ => return None,
        }))
    }
}
