//! One of the two envelope generators.

use crate::chip::bit;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Shape {
    #[default]
    Zero,
    Full,
    Falling,
    Triangle,
    Rising,
}

/// What moves an envelope on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Clock {
    #[default]
    ToneEdge,
    /// The selecting of the envelope's own register.
    AddressWrite,
}

/// Register 18 or 19, apart from its enable bit.
#[derive(Clone, Copy, Debug, Default)]
struct Control {
    clock: Clock,
    three_bit: bool,
    shape: Shape,
    repeats: bool,
    mirrors_right: bool,
}

impl Control {
    fn from_register(value: u8) -> Self {
        Self {
            clock: if bit(value, 5) { Clock::AddressWrite } else { Clock::ToneEdge },
            three_bit: bit(value, 4),
            shape: match value >> 1 & 7 {
                0 => Shape::Zero,
                1 => Shape::Full,
                2 | 3 => Shape::Falling,
                4 | 5 => Shape::Triangle,
                _ => Shape::Rising,
            },
            repeats: bit(value, 1),
            mirrors_right: bit(value, 0),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Envelope {
    enabled: bool,
    control: Control,
    /// A write that waits for the end of the present pass.
    held: Option<Control>,
    /// The step within the shape; `None` once it has ended.
    position: Option<u8>,
}

impl Envelope {
    pub(super) fn write(&mut self, value: u8) {
        let control = Control::from_register(value);
        self.enabled = bit(value, 7);
        match &mut self.position {
            _ if !self.enabled => self.position = None,
            None => self.start(control),
            Some(position) => {
                // Of a held write, only the resolution acts at once.
                if control.three_bit != self.control.three_bit {
                    *position = *position & !1 | u8::from(!control.three_bit);
                    self.control.three_bit = control.three_bit;
                }
                self.held = Some(control);
            }
        }
    }

    fn start(&mut self, control: Control) {
        (self.control, self.held, self.position) = (control, None, Some(0));
    }

    /// Takes a step, if `clock` is the one that the envelope follows.
    pub(super) fn pulse(&mut self, clock: Clock) {
        let Some(position) = self.position.filter(|_| clock == self.control.clock) else { return };
        let next = position + if self.control.three_bit { 2 } else { 1 };
        let length = if self.control.shape == Shape::Triangle { 32 } else { 16 };
        if next < length {
            self.position = Some(next);
        } else if let Some(held) = self.held {
            self.start(held);
        } else {
            self.position = self.control.repeats.then_some(next - length);
        }
    }

    /// The left and right levels, 0 to 15, while enabled.
    pub(super) fn levels(&self) -> Option<[u8; 2]> {
        let level = self.position.map_or(0, |position| match self.control.shape {
            Shape::Zero => 0,
            Shape::Full => 15,
            Shape::Falling => 15 - position,
            Shape::Triangle => position.min(31 - position),
            Shape::Rising => position,
        });
        let top = if self.control.three_bit { 0b1110 } else { 0b1111 };
        let left = level & top;
        self.enabled.then_some([left, if self.control.mirrors_right { top - left } else { left }])
    }
}
