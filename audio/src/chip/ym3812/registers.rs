//! The register store. Only this file and the timers' control know where a field's bits lie.

use bitflags::bitflags;

use super::wave::Waveform;
use crate::chip::bit;

pub(super) const CHANNELS: usize = 9;

/// A set of channels, one bit for each.
pub(super) type ChannelSet = u16;
pub(super) const ALL_CHANNELS: ChannelSet = (1 << CHANNELS) - 1;

/// The two operators of a channel, in the order that they are stored and run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Modulator,
    Carrier,
}

bitflags! {
    /// Register BD.
    #[derive(Clone, Copy, Debug, Default)]
    pub(super) struct Effects: u8 {
        const DEEP_TREMOLO = 0x80;
        const DEEP_VIBRATO = 0x40;
        const RHYTHM = 0x20;
        const BASS_DRUM = 0x10;
        const SNARE = 0x08;
        const TOM = 0x04;
        const CYMBAL = 0x02;
        const HI_HAT = 0x01;
    }
}

/// Rows 20, 40, 60, 80 and E0 for one operator.
#[derive(Clone, Copy, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a bit of a register")]
pub(super) struct OperatorRegisters {
    pub(super) tremolo: bool,
    pub(super) vibrato: bool,
    pub(super) holds_at_sustain: bool,
    pub(super) key_scale_rate: bool,
    pub(super) multiple: u8,
    pub(super) key_scale_level: u8,
    pub(super) total_level: u8,
    pub(super) attack_rate: u8,
    pub(super) decay_rate: u8,
    pub(super) sustain_level: u8,
    pub(super) release_rate: u8,
    pub(super) waveform: Waveform,
}

/// Rows A0 and B0 for one channel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Note {
    pub(super) f_number: u16,
    pub(super) block: u8,
    pub(super) key: bool,
}

impl Note {
    fn write(&mut self, row: u8, value: u8) {
        if row == 0xa0 {
            self.f_number = self.f_number & 0x300 | u16::from(value);
        } else {
            self.f_number = self.f_number & 0xff | u16::from(value & 3) << 8;
            self.block = value >> 2 & 7;
            self.key = bit(value, 5);
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct ChannelRegisters {
    operators: [OperatorRegisters; 2],
    note: Note,
    feedback: u8,
    additive: bool,
    /// `note` and `feedback` as they stood during the previous sample.
    late_note: Note,
    late_feedback: u8,
}

/// Every register but the timers'.
///
/// The chip keeps these in a circulating store, and some are read just before the point where
/// writes enter it. Those arrive a sample late: the note for the modulators of channels 0-2, and
/// the feedback of channels 3-5 (YM3812-LLE).
#[derive(Clone, Debug, Default)]
pub(super) struct Registers {
    channels: [ChannelRegisters; CHANNELS],
    waveforms_writable: bool,
    pub(super) composite_sine_mode: bool,
    pub(super) note_select: bool,
    pub(super) effects: Effects,
}

impl Registers {
    /// Writes a register, and says which channels that may change.
    pub(super) fn write(&mut self, address: u8, value: u8) -> ChannelSet {
        match address {
            0x01 => self.waveforms_writable = bit(value, 5),
            0x08 => (self.composite_sine_mode, self.note_select) = (bit(value, 7), bit(value, 6)),
            0xbd => self.effects = Effects::from_bits_retain(value),
            0x20..=0x9f => return self.write_operator(address, value),
            0xa0..=0xcf => return self.write_channel(address, value),
            0xe0..=0xff if self.waveforms_writable => return self.write_operator(address, value),
            _ => {}
        }
        ALL_CHANNELS
    }

    fn write_operator(&mut self, address: u8, value: u8) -> ChannelSet {
        // Offsets come in groups of eight: three modulators, their carriers, and two gaps.
        let (group, place) = (usize::from(address >> 3 & 3), usize::from(address & 7));
        if group == 3 || place >= 6 {
            return 0;
        }
        let channel = 3 * group + place % 3;
        let operator = &mut self.channels[channel].operators[place / 3];
        let (high, low) = (value >> 4, value & 0x0f);
        match address & 0xe0 {
            0x20 => {
                operator.tremolo = bit(value, 7);
                operator.vibrato = bit(value, 6);
                operator.holds_at_sustain = bit(value, 5);
                operator.key_scale_rate = bit(value, 4);
                operator.multiple = low;
            }
            0x40 => (operator.key_scale_level, operator.total_level) = (value >> 6, value & 0x3f),
            0x60 => (operator.attack_rate, operator.decay_rate) = (high, low),
            0x80 => (operator.sustain_level, operator.release_rate) = (high, low),
            _ => operator.waveform = Waveform::ALL[usize::from(value & 3)],
        }
        1 << channel
    }

    fn write_channel(&mut self, address: u8, value: u8) -> ChannelSet {
        let (row, digit) = (address & 0xf0, usize::from(address & 0x0f));
        // The address decoder is incomplete. Its first mirror also lands early in the store.
        let (index, arrives_at_once) = match digit {
            0x0..=0x8 => (digit, false),
            0x9..=0xb => (digit - 0x9, true),
            0xe..=0xf => (digit - 0xe, false),
            _ => return 0,
        };
        let channel = &mut self.channels[index];
        if row == 0xc0 {
            (channel.feedback, channel.additive) = (value >> 1 & 7, bit(value, 0));
        } else {
            channel.note.write(row, value);
            if arrives_at_once {
                channel.late_note.write(row, value);
            }
        }
        1 << index
    }

    pub(super) fn operator(&self, channel: usize, role: Role) -> &OperatorRegisters {
        &self.channels[channel].operators[role as usize]
    }

    /// The note as one operator sees it, with its drum's key counted in.
    pub(super) fn note(&self, channel: usize, role: Role) -> Note {
        let registers = &self.channels[channel];
        let drum = match (channel, role) {
            (0..=2, Role::Modulator) => return registers.late_note,
            (6, _) => Effects::BASS_DRUM,
            (7, Role::Modulator) => Effects::HI_HAT,
            (7, Role::Carrier) => Effects::SNARE,
            (8, Role::Modulator) => Effects::TOM,
            (8, Role::Carrier) => Effects::CYMBAL,
            _ => return registers.note,
        };
        let struck = self.effects.contains(Effects::RHYTHM | drum);
        Note { key: registers.note.key || struck, ..registers.note }
    }

    pub(super) fn feedback(&self, channel: usize) -> u8 {
        let registers = &self.channels[channel];
        if (3..=5).contains(&channel) { registers.late_feedback } else { registers.feedback }
    }

    pub(super) fn is_additive(&self, channel: usize) -> bool {
        self.channels[channel].additive
    }

    /// The channels on which tremolo or vibrato acts.
    pub(super) fn following_lfo(&self) -> ChannelSet {
        self.channels.iter().rev().fold(0, |set, channel| {
            set << 1 | u16::from(channel.operators.iter().any(|it| it.tremolo || it.vibrato))
        })
    }

    /// Lets a channel's late fields catch up, as they do during any sample. Says whether any was
    /// behind.
    pub(super) fn circulate(&mut self, channel: usize) -> bool {
        let channel = &mut self.channels[channel];
        let current = (channel.note, channel.feedback);
        let was_behind = (channel.late_note, channel.late_feedback) != current;
        (channel.late_note, channel.late_feedback) = current;
        was_behind
    }
}
