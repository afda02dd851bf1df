//! The encodings of sound in a VOC file.

use audio_codec_algorithms::{decode_alaw, decode_ulaw};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Codec {
    Unsigned8,
    Signed16,
    ALaw,
    MuLaw,
    Adpcm(&'static Adpcm),
}

/// One of the three kinds of ADPCM that the Sound Blaster decodes itself. A code is a sign and a
/// size; the level moves by that many steps and a half, and the step then grows or shrinks.
///
/// Source: the tables with which DOSBox emulates the card.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Adpcm {
    bits: u32,
    steps: &'static [i16],
    /// The least size that makes the step grow. A size of 0 makes it shrink.
    growing_size: u8,
}

const FOUR_BITS: Adpcm = Adpcm { bits: 4, steps: &[1, 2, 4, 8], growing_size: 5 };
/// Known as 2.6 bits, since every third code lacks its lowest bit.
const THREE_BITS: Adpcm = Adpcm { bits: 3, steps: &[1, 2, 4, 8, 10], growing_size: 3 };
const TWO_BITS: Adpcm = Adpcm { bits: 2, steps: &[1, 2, 4, 8, 16, 32], growing_size: 1 };

impl Codec {
    pub(super) fn of(code: u16) -> Option<Self> {
        Some(match code {
            0 => Self::Unsigned8,
            1 => Self::Adpcm(&FOUR_BITS),
            2 => Self::Adpcm(&THREE_BITS),
            3 => Self::Adpcm(&TWO_BITS),
            4 => Self::Signed16,
            6 => Self::ALaw,
            7 => Self::MuLaw,
            _ => return None,
        })
    }

    /// The bits of a decoded level.
    pub(super) fn bits(self) -> u32 {
        if matches!(self, Self::Unsigned8 | Self::Adpcm(_)) { 8 } else { 16 }
    }

    /// The most levels that so many bytes give.
    pub(super) fn levels_in(self, bytes: usize) -> u64 {
        match self {
            Self::Adpcm(adpcm) => bytes as u64 * u64::from(u8::BITS.div_ceil(adpcm.bits)),
            Self::Signed16 => (bytes as u64).div_ceil(2),
            Self::Unsigned8 | Self::ALaw | Self::MuLaw => bytes as u64,
        }
    }
}

/// Decodes one block of sound and those that continue it.
pub(super) struct Decoder {
    pub(super) codec: Codec,
    channels: usize,
    /// The first half of a 16-bit level.
    low_byte: Option<u8>,
    /// For ADPCM, the level and the place among the steps of each channel that has started.
    states: Vec<(i8, usize)>,
    next_channel: usize,
}

impl Decoder {
    pub(super) fn new(codec: Codec, channels: u16) -> Self {
        Self {
            codec,
            channels: channels.into(),
            low_byte: None,
            states: Vec::new(),
            next_channel: 0,
        }
    }

    pub(super) fn decode(&mut self, bytes: &[u8], levels: &mut Vec<i16>) {
        let signed = |byte: u8| (byte ^ 0x80) as i8;
        for &byte in bytes {
            match self.codec {
                Codec::Unsigned8 => levels.push(i16::from(signed(byte)) << 8),
                Codec::ALaw => levels.push(decode_alaw(byte)),
                Codec::MuLaw => levels.push(decode_ulaw(byte)),
                Codec::Signed16 => match self.low_byte.take() {
                    Some(low) => levels.push(i16::from_le_bytes([low, byte])),
                    None => self.low_byte = Some(byte),
                },
                // ADPCM starts from a plain level.
                Codec::Adpcm(_) if self.states.len() < self.channels => {
                    self.states.push((signed(byte), 0));
                    levels.push(i16::from(signed(byte)) << 8);
                }
                Codec::Adpcm(adpcm) => {
                    for used_bits in (0..u8::BITS).step_by(adpcm.bits as usize) {
                        levels
                            .push(self.follow(adpcm, byte << used_bits >> (u8::BITS - adpcm.bits)));
                    }
                }
            }
        }
    }

    fn follow(&mut self, adpcm: &Adpcm, code: u8) -> i16 {
        let (level, place) = &mut self.states[self.next_channel];
        self.next_channel = (self.next_channel + 1) % self.channels;
        let sign = 1 << (adpcm.bits - 1);
        let (size, step) = (code & !sign, adpcm.steps[*place]);
        let distance = (i16::from(size) * step + step / 2) as i8;
        *level = level.saturating_add(if code & sign == 0 { distance } else { -distance });
        if size == 0 {
            *place = place.saturating_sub(1);
        } else if size >= adpcm.growing_size {
            *place = (*place + 1).min(adpcm.steps.len() - 1);
        }
        i16::from(*level) << 8
    }
}
