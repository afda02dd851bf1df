//! The two timers and the status byte, by which programs detect the card.

use crate::chip::bit;

/// Status bits 2 and 1. Disputed: Nuked-OPL2-Lite reads them as set, YM3812-LLE as clear.
const IDLE_STATUS: u8 = 0x06;

#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a latch on the die")]
struct Timer {
    preset: u8,
    count: u8,
    running: bool,
    /// The preset is loaded at the start of the next sample.
    loading: bool,
    masked: bool,
    flag: bool,
}

impl Timer {
    fn set_mask(&mut self, masked: bool) {
        self.masked = masked;
        self.flag &= !masked;
    }

    fn set_running(&mut self, running: bool) {
        self.loading |= running && !self.running;
        self.running = running;
    }

    fn step(&mut self, prescaler_wraps: bool) {
        if std::mem::take(&mut self.loading) {
            self.count = self.preset;
        }
        if self.running && prescaler_wraps {
            (self.count, self.loading) = self.count.overflowing_add(1);
            self.flag |= self.loading && !self.masked;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Timers {
    /// Timer 1, which counts every 4 samples (80 µs).
    fast: Timer,
    /// Timer 2, which counts every 16 samples (320 µs).
    slow: Timer,
    /// Timer 1 sees its start bit a sample late (YM3812-LLE).
    fast_start_bit: bool,
}

impl Timers {
    /// Writes register 02, 03 or 04.
    pub(super) fn write(&mut self, address: u8, value: u8) {
        match address {
            0x02 => self.fast.preset = value,
            0x03 => self.slow.preset = value,
            _ if bit(value, 7) => (self.fast.flag, self.slow.flag) = (false, false),
            _ => {
                self.fast.set_mask(bit(value, 6));
                self.slow.set_mask(bit(value, 5));
                self.slow.set_running(bit(value, 1));
                self.fast_start_bit = bit(value, 0);
            }
        }
    }

    pub(super) fn status(&self) -> u8 {
        let (fast, slow) = (u8::from(self.fast.flag), u8::from(self.slow.flag));
        (fast | slow) << 7 | fast << 6 | slow << 5 | IDLE_STATUS
    }

    /// Whether timer 1 is about to load, which in composite sine mode keys every operator.
    pub(super) fn is_pulsing(&self) -> bool {
        self.fast.loading
    }

    /// Runs the given sample since reset. The prescaler runs free, so a first count comes early.
    pub(super) fn step(&mut self, sample: u64) {
        self.fast.step(sample % 4 == 3);
        self.slow.step(sample % 16 == 15);
        self.fast.set_running(self.fast_start_bit);
    }
}
