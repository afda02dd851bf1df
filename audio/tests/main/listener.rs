//! Works out from port writes alone which pitches a device is sounding.

use std::time::Duration;

use rheum_audio::{Performance, Port, PortWrite, SoundCard};

/// Follows a performance, keeping a copy of the chip's registers.
pub(crate) struct Listener<P> {
    pub(crate) performance: P,
    registers: [[u16; 256]; 2],
    selected: [usize; 2],
}

impl<P: Performance> Listener<P> {
    pub(crate) fn new(performance: P) -> Self {
        let mut registers = [[0; 256]; 2];
        if let SoundCard::Tandy(_) = performance.hardware().card() {
            registers[0].fill(15);
        }
        Self { performance, registers, selected: [0; 2] }
    }

    /// The nearest key of each tone that sounds at a time in milliseconds, lowest first.
    pub(crate) fn keys_at(&mut self, millis: u64) -> Vec<u8> {
        let mut keys: Vec<_> = self.pitches_at(millis).iter().map(|it| it.round() as u8).collect();
        keys.sort_unstable();
        keys
    }

    /// Each tone as a key with a fraction. An FM voice counts while its key is down.
    pub(crate) fn pitches_at(&mut self, millis: u64) -> Vec<f64> {
        let (hardware, mut writes) = (self.performance.hardware(), Vec::new());
        let cycle = hardware.cycle_at(Duration::from_millis(millis));
        self.performance.writes_before(cycle, &mut writes);
        for write in writes {
            assert!(hardware.has_port(write.port), "{write:?}");
            self.take(write);
        }
        let key =
            |ratio: f64| 69.0 + 12.0 * (ratio * f64::from(hardware.clock_hz()) / 440.0).log2();
        self.ratios_to_clock().into_iter().map(key).collect()
    }

    /// A register of the first chip. The Tandy's are numbered as its latch byte has them.
    pub(crate) fn register(&self, number: usize) -> u16 {
        self.registers[0][number]
    }

    fn take(&mut self, PortWrite { port, value, .. }: PortWrite) {
        let (chip, value) = (usize::from(matches!(port.0, 0x222 | 0x223)), u16::from(value));
        let (registers, selected) = (&mut self.registers[chip], &mut self.selected[chip]);
        match port.0 {
            0x42 => registers[0x42] = value << 8 | registers[0x42] >> 8,
            0x43 | 0x61 => registers[usize::from(port.0)] = value,
            0x221 | 0x223 | 0x388 => *selected = value.into(),
            0xC0 if value >= 0x80 => {
                *selected = usize::from(value >> 4 & 7);
                registers[*selected] = registers[*selected] & !15 | value & 15;
            }
            0xC0 => registers[*selected] = value << 4 | registers[*selected] & 15,
            _ => registers[*selected] = value,
        }
    }

    fn ratios_to_clock(&self) -> Vec<f64> {
        let first = &self.registers[0];
        match self.performance.hardware().card() {
            SoundCard::Speaker => {
                let is_on = first[usize::from(Port::SPEAKER_GATE.0)] == 3;
                is_on.then(|| 1.0 / f64::from(first[0x42])).into_iter().collect()
            }
            SoundCard::Tandy(_) => (0..3)
                .filter(|voice| first[2 * voice + 1] < 15)
                .map(|voice| 1.0 / f64::from(32 * first[2 * voice]))
                .collect(),
            SoundCard::AdLib => (0..9)
                .map(|voice| first[0xB0 + voice] << 8 | first[0xA0 + voice])
                .filter(|word| word & 0x2000 != 0)
                .map(|word| f64::from(u32::from(word & 1023) << (word >> 10 & 7)))
                .map(|step| step / f64::from(72 << 20))
                .collect(),
            _ => (0..12)
                .map(|voice| (&self.registers[voice / 6], voice % 6))
                .filter(|&(chip, channel)| chip[channel] > 0 && chip[0x14] >> channel & 1 == 1)
                .map(|(chip, channel)| {
                    let octave = chip[0x10 + channel / 2] >> (channel % 2 * 4) & 7;
                    f64::from(1 << octave) / 512.0 / f64::from(511 - chip[8 + channel])
                })
                .collect(),
        }
    }
}
