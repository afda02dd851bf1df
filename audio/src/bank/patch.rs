//! The settings of one YM3812 channel, by name, and their register bytes.

/// The shape of an operator's wave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Waveform {
    /// A whole sine.
    #[default]
    Sine = 0,
    /// The positive half of a sine, then silence.
    HalfSine = 1,
    /// The positive half twice, which sounds an octave higher.
    AbsoluteSine = 2,
    /// The rising quarter twice, each followed by silence; also an octave higher.
    QuarterSine = 3,
}

/// How much quieter an operator becomes for each octave of pitch.
///
/// The values are the chip's, which are not in order of strength.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum LevelScaling {
    /// Not at all.
    #[default]
    Off = 0,
    /// 1.5 dB an octave.
    Gentle = 2,
    /// 3 dB an octave.
    Medium = 1,
    /// 6 dB an octave.
    Steep = 3,
}

/// How a channel's two operators are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Connection {
    /// The modulator bends the carrier's phase, and only the carrier is heard.
    #[default]
    Fm = 0,
    /// Both are heard, so a change of volume must reach both.
    Additive = 1,
}

/// One oscillator and its envelope. A number too large for its field acts as the largest that fits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(clippy::struct_excessive_bools, reason = "the chip has these four independent switches")]
pub struct Operator {
    /// The shape of the wave.
    pub waveform: Waveform,
    /// The chip's code for the ratio to the channel's frequency, 0-15. It is the ratio itself, but
    /// that 0 gives a half, 11 gives 10, 13 gives 12 and 14 gives 15.
    pub multiple: u8,
    /// Steps of 0.75 dB below full level, 0-63.
    pub attenuation: u8,
    /// Further attenuation of high notes.
    pub level_scaling: LevelScaling,
    /// Rate of the rise at key-on, 0 (never) to 15 (at once). Each step doubles a rate.
    pub attack: u8,
    /// Rate of the fall to the sustain level, 0-15.
    pub decay: u8,
    /// The sustain level in steps of 3 dB below the peak, 0-14; 15 is silence.
    pub sustain: u8,
    /// Rate of the last fall, 0-15.
    pub release: u8,
    /// Stays at the sustain level until key-off, instead of going straight on to the release.
    pub holds: bool,
    /// The envelope runs much faster on high notes.
    pub rate_scaling: bool,
    /// Follows the chip's 6.1 Hz pitch wobble.
    pub vibrato: bool,
    /// Follows the chip's 3.7 Hz level wobble.
    pub tremolo: bool,
}

impl Operator {
    /// The register rows that [`registers`](Self::registers) fills. Add an operator's offset.
    pub const ROWS: [u8; 5] = [0x20, 0x40, 0x60, 0x80, 0xE0];

    /// The greatest [`attenuation`](Self::attenuation).
    pub const MAX_ATTENUATION: u8 = 63;

    /// The bytes for [`ROWS`](Self::ROWS), in that order.
    pub fn registers(&self) -> [u8; 5] {
        let nibbles = |high: u8, low: u8| high.min(15) << 4 | low.min(15);
        let switches = u8::from(self.tremolo) << 3
            | u8::from(self.vibrato) << 2
            | u8::from(self.holds) << 1
            | u8::from(self.rate_scaling);
        [
            nibbles(switches, self.multiple),
            self.level_register(0),
            nibbles(self.attack, self.decay),
            nibbles(self.sustain, self.release),
            self.waveform as u8,
        ]
    }

    /// The byte for row 40 that plays this operator `quieter_by` steps of 0.75 dB below its own level.
    pub fn level_register(&self, quieter_by: u8) -> u8 {
        let attenuation = self.attenuation.saturating_add(quieter_by).min(Self::MAX_ATTENUATION);
        (self.level_scaling as u8) << 6 | attenuation
    }

    /// The operator that these bytes for [`ROWS`](Self::ROWS) set up. Bits that the YM3812 lacks are ignored.
    pub fn from_registers(
        [character, level, attack_decay, sustain_release, wave]: [u8; 5],
    ) -> Self {
        use {LevelScaling as L, Waveform as W};
        Self {
            waveform: [W::Sine, W::HalfSine, W::AbsoluteSine, W::QuarterSine]
                [usize::from(wave & 3)],
            multiple: character & 15,
            attenuation: level & Self::MAX_ATTENUATION,
            level_scaling: [L::Off, L::Medium, L::Gentle, L::Steep][usize::from(level >> 6)],
            attack: attack_decay >> 4,
            decay: attack_decay & 15,
            sustain: sustain_release >> 4,
            release: sustain_release & 15,
            holds: character & 0x20 != 0,
            rate_scaling: character & 0x10 != 0,
            vibrato: character & 0x40 != 0,
            tremolo: character & 0x80 != 0,
        }
    }
}

/// A two-operator sound: everything that one channel needs but its pitch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Patch {
    /// The first operator.
    pub modulator: Operator,
    /// The second operator, which is always heard.
    pub carrier: Operator,
    /// How strongly the modulator modulates itself, 0-7. Much of it on a loud modulator makes noise.
    pub feedback: u8,
    /// How the two are joined.
    pub connection: Connection,
}

impl Patch {
    /// The byte for the channel's register in row C0.
    pub fn channel_register(&self) -> u8 {
        self.feedback.min(7) << 1 | self.connection as u8
    }

    /// An operator with no attack never sounds, which is how editors leave unused instruments.
    pub(super) fn sounds(&self) -> bool {
        self.carrier.attack > 0
            || self.connection == Connection::Additive && self.modulator.attack > 0
    }

    /// The patch that these bytes set up: [`Operator::ROWS`] for each operator, and row C0.
    pub fn from_registers(modulator: [u8; 5], carrier: [u8; 5], channel: u8) -> Self {
        Self {
            modulator: Operator::from_registers(modulator),
            carrier: Operator::from_registers(carrier),
            feedback: channel >> 1 & 7,
            connection: if channel & 1 == 0 { Connection::Fm } else { Connection::Additive },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_land_in_their_bits() {
        let operator = Operator {
            waveform: Waveform::AbsoluteSine,
            multiple: 3,
            attenuation: 20,
            level_scaling: LevelScaling::Gentle,
            attack: 15,
            decay: 2,
            sustain: 4,
            release: 7,
            holds: true,
            tremolo: true,
            ..Operator::default()
        };
        assert_eq!(operator.registers(), [0xA3, 0x94, 0xF2, 0x47, 0x02]);
        assert_eq!(operator.level_register(3), 0x97);
        assert_eq!(operator.level_register(255), 0xBF);
    }

    #[test]
    fn every_register_value_survives_a_round_trip() {
        for byte in 0..=255 {
            let patch = Patch::from_registers([byte; 5], [0; 5], byte);
            assert_eq!(patch.modulator.registers(), [byte, byte, byte, byte, byte & 3]);
            assert_eq!(patch.channel_register(), byte & 15);
        }
    }
}
