//! The program and controllers of one MIDI channel.

use super::sound::{Gain, Pitch, Timbre};
use crate::score::{Channel, Standard};

/// The middle of a 14-bit value.
const CENTRE: i32 = 8192;
const NO_PARAMETER: [u8; 2] = [127, 127];

#[derive(Clone, Debug)]
pub(super) struct Controls {
    program: u8,
    pub(super) drums: bool,
    standard: Standard,
    /// Whether the channel has drums when no bank says otherwise.
    is_drum_part: bool,
    /// Controller 0, if it has been sent. It takes effect at the next program change.
    bank: Option<u8>,
    pub(super) bend: i16,
    pub(super) sustain: bool,
    pub(super) modulation: u8,
    pub(super) pan: u8,
    volume: u8,
    expression: u8,
    /// The registered parameter that data entry changes. This and the next three are [MSB, LSB].
    parameter: [u8; 2],
    bend_range: [u8; 2],
    fine_tuning: [u8; 2],
    coarse_tuning: [u8; 2],
}

impl Controls {
    pub(super) fn at_power_on(channel: Channel, standard: Standard) -> Self {
        Self {
            program: 0,
            drums: channel.is_tenth(),
            standard,
            is_drum_part: channel.is_tenth(),
            bank: None,
            bend: 0,
            sustain: false,
            modulation: 0,
            pan: 64,
            volume: 100,
            expression: 127,
            parameter: NO_PARAMETER,
            bend_range: [2, 0],
            fine_tuning: [64, 0],
            coarse_tuning: [64, 0],
        }
    }

    pub(super) fn set_drums(&mut self, drums: bool) {
        (self.drums, self.is_drum_part, self.bank) = (drums, drums, None);
    }

    /// Takes a program from the bank that was last selected. Files for General MIDI and GS select
    /// bank 0 on channel 10 and still mean drums, and GS keeps the MT-32's instruments in bank 127.
    pub(super) fn set_program(&mut self, program: u8) {
        const XG_EFFECTS: u8 = 64;
        const GM2_DRUMS: u8 = 120;
        const GM2_TUNED: u8 = 121;
        const XG_EFFECT_KITS: u8 = 126;
        const XG_KITS: u8 = 127;
        self.drums = match (self.bank, self.standard) {
            (Some(GM2_DRUMS), _)
            | (Some(XG_EFFECT_KITS | XG_KITS), Standard::General | Standard::Xg) => true,
            (Some(GM2_TUNED), _) | (Some(_), Standard::Xg) => false,
            _ => self.is_drum_part,
        };
        // XG's effects come in rows of sixteen, each akin to one of General MIDI's eight.
        let is_effect = (self.bank, self.standard) == (Some(XG_EFFECTS), Standard::Xg);
        self.program = if is_effect { 120 + program / 16 } else { program };
    }

    pub(super) fn set(&mut self, number: u8, value: u8) {
        match number {
            0 => self.bank = Some(value),
            1 => self.modulation = value,
            6 => self.enter_data(|data| *data = [value, 0]),
            7 => self.volume = value,
            10 => self.pan = value,
            11 => self.expression = value,
            38 => self.enter_data(|data| data[1] = value),
            64 => self.sustain = value >= 64,
            // Data for a maker's own parameter must not land in the last registered one.
            98 | 99 => self.parameter = NO_PARAMETER,
            100 => self.parameter[1] = value,
            101 => self.parameter[0] = value,
            // "Reset all controllers" leaves the program, volume, pan and tunings alone.
            121 => {
                (self.bend, self.modulation, self.expression) = (0, 0, 127);
                (self.sustain, self.parameter) = (false, NO_PARAMETER);
            }
            _ => {}
        }
    }

    fn enter_data(&mut self, enter: impl FnOnce(&mut [u8; 2])) {
        match self.parameter {
            [0, 0] => enter(&mut self.bend_range),
            [0, 1] => enter(&mut self.fine_tuning),
            [0, 2] => enter(&mut self.coarse_tuning),
            _ => {}
        }
    }

    pub(super) fn timbre(&self, key: u8) -> Timbre {
        if self.drums { Timbre::Drum(key) } else { Timbre::Program(self.program) }
    }

    pub(super) fn pitch(&self, key: u8) -> Pitch {
        let [semitones, cents] = self.bend_range.map(i32::from);
        let [high, low] = self.fine_tuning.map(i32::from);
        let bend = i32::from(self.bend) * (semitones * 100 + cents);
        let fine = (high * 128 + low - CENTRE) * 100;
        let coarse_cents = (i32::from(self.coarse_tuning[0]) - 64) * 100;
        Pitch::of_key(key) + (bend + fine + CENTRE / 2).div_euclid(CENTRE) + coarse_cents
    }

    /// General MIDI squares this product, which would spread an ordinary tune over more decibels
    /// than a four-bit attenuator has.
    pub(super) fn gain(&self, velocity: u8, master_volume: u8) -> Gain {
        let factors = [velocity, self.volume, self.expression, master_volume];
        Gain::ratio(factors.map(u64::from).iter().product(), 127_u64.pow(4))
    }
}
