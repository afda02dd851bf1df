//! The envelope generator. Levels are attenuations in units of 0.1875 dB: 0 is loudest.

use super::registers::{Note, OperatorRegisters};

/// The greatest attenuation.
pub(super) const SILENCE: u16 = 511;
/// From here on, a falling envelope jumps to silence and its operator leaves the mix.
const NEARLY_SILENT: u16 = 504;

/// A register's rate times four plus the key scaling, from 4 to 63; or 0, which never moves.
#[derive(Clone, Copy, Debug, Default)]
struct Rate(u8);

impl Rate {
    /// Rates from here up can move by more than a unit, and on every sample.
    const FIRST_FAST: u8 = 48;

    fn new(register: u8, key_scaling: u8) -> Self {
        if register == 0 {
            return Self(0);
        }
        Self((register + key_scaling / 4).min(15) * 4 + key_scaling % 4)
    }

    fn is_instant(self) -> bool {
        self.0 >= 60
    }
}

/// A set of rates, one bit for each.
pub(super) type RateSet = u64;

/// The counter that paces every envelope.
#[derive(Clone, Debug, Default)]
pub(super) struct EnvelopeClock {
    /// Steps on every second sample; 18 bits.
    counter: u32,
    odd_sample: bool,
    /// The slow rates that move in this sample.
    slow_due: RateSet,
}

impl EnvelopeClock {
    const FAST_RATES: RateSet = RateSet::MAX << Rate::FIRST_FAST;
    /// Rate 0 never moves, so its bit is free to mean "on any sample".
    pub(super) const ALWAYS: RateSet = 1;

    /// Moves on to the next sample.
    pub(super) fn advance(&mut self) {
        self.odd_sample = !self.odd_sample;
        self.slow_due = 0;
        if !self.odd_sample {
            // The carry out of the top bit comes round again, so 1 is skipped after a wrap.
            self.counter = if self.counter == 1 << 18 { 2 } else { self.counter + 1 };
        } else if self.counter.trailing_zeros() < 13 {
            // The counter's lowest set bit picks a group of four rates, which all move. So do two
            // of each of the next two groups, which makes four even steps from octave to octave.
            let groups = 0b1010_1100_1111 << (Rate::FIRST_FAST - 4);
            let due: RateSet = groups >> (4 * self.counter.trailing_zeros());
            self.slow_due = due & !Self::FAST_RATES & !Self::ALWAYS;
        }
    }

    /// Whether any of `rates` may move in this sample.
    pub(super) fn is_due(&self, rates: RateSet) -> bool {
        self.due() & rates != 0
    }

    fn due(&self) -> RateSet {
        self.slow_due | Self::FAST_RATES | Self::ALWAYS
    }

    /// How hard `rate` moves in this sample, from 0 (not at all) to 3.
    fn speed(&self, rate: Rate) -> u8 {
        /// By the rate's low bits, the values of the counter's low bits that go one speed up.
        const BOOSTS: [u8; 4] = [0b0000, 0b0001, 0b0101, 0b0111];
        let Some(excess) = rate.0.checked_sub(Rate::FIRST_FAST) else {
            return (self.slow_due >> rate.0 & 1) as u8;
        };
        let boost = BOOSTS[usize::from(excess % 4)] >> (self.counter % 4) & 1;
        (excess / 4 + boost).clamp(u8::from(self.odd_sample), 3)
    }
}

/// A set of operators, one bit for each.
pub(super) type OperatorSet = u32;

/// Which operators' envelopes are waiting for each rate. In most samples none of those is due.
#[derive(Clone, Debug)]
pub(super) struct Waiting {
    rates: RateSet,
    by_rate: [OperatorSet; RateSet::BITS as usize],
}

impl Default for Waiting {
    fn default() -> Self {
        Self { rates: 0, by_rate: [0; RateSet::BITS as usize] }
    }
}

impl Waiting {
    /// `rate` has one member, or none.
    pub(super) fn add(&mut self, operators: OperatorSet, rate: RateSet) {
        if rate != 0 {
            self.rates |= rate;
            self.by_rate[rate.trailing_zeros() as usize] |= operators;
        }
    }

    pub(super) fn is_due(&self, clock: &EnvelopeClock) -> bool {
        clock.is_due(self.rates)
    }

    /// Removes and gives the operators whose rates are due.
    pub(super) fn take_due(&mut self, clock: &EnvelopeClock) -> OperatorSet {
        let (mut due, mut operators) = (clock.due() & self.rates, 0);
        while due != 0 {
            operators |= std::mem::take(&mut self.by_rate[due.trailing_zeros() as usize]);
            self.rates &= !(1 << due.trailing_zeros());
            due &= due - 1;
        }
        operators
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Attack,
    Decay,
    Sustain,
    Release,
}

/// One operator's envelope.
#[derive(Clone, Debug)]
pub(super) struct Envelope {
    level: u16,
    stage: Stage,
    /// Most samples change nothing, so the envelope sleeps until one of these rates is due.
    wakes_on: RateSet,
    key: bool,
    /// Indexed by [`Stage`].
    rates: [Rate; 4],
    /// Compared with the level's top five bits.
    sustain_level: u16,
}

impl Default for Envelope {
    fn default() -> Self {
        Self {
            level: SILENCE,
            stage: Stage::Release,
            wakes_on: EnvelopeClock::ALWAYS,
            key: false,
            rates: Default::default(),
            sustain_level: 0,
        }
    }
}

impl Envelope {
    pub(super) fn configure(
        &mut self,
        registers: &OperatorRegisters,
        note: Note,
        note_select: bool,
    ) {
        let upper_half = (note.f_number >> if note_select { 8 } else { 9 } & 1) as u8;
        let key_number = 2 * note.block + upper_half;
        let key_scaling = if registers.key_scale_rate { key_number } else { key_number / 4 };
        let sustain_rate = if registers.holds_at_sustain { 0 } else { registers.release_rate };
        self.rates =
            [registers.attack_rate, registers.decay_rate, sustain_rate, registers.release_rate]
                .map(|register| Rate::new(register, key_scaling));
        self.sustain_level = match registers.sustain_level {
            15 => 31,
            level => level.into(),
        };
        self.key = note.key;
        self.wakes_on = EnvelopeClock::ALWAYS;
    }

    pub(super) fn level(&self) -> u16 {
        self.level
    }

    /// Whether the operator is left out of the mix.
    pub(super) fn is_muted(&self) -> bool {
        self.level >= NEARLY_SILENT && self.stage != Stage::Attack && !self.begins()
    }

    /// A sample in which none of these rates is due needs no [`step`](Self::step).
    pub(super) fn wakes_on(&self) -> RateSet {
        self.wakes_on
    }

    /// There is no edge detector: a key that is down during a release starts a note.
    fn begins(&self) -> bool {
        self.key && self.stage == Stage::Release
    }

    /// Whether the stage has reached its goal.
    fn stage_is_over(&self) -> bool {
        match self.stage {
            Stage::Attack => self.level == 0,
            // The test is for equality, so a decay that is already past the mark runs on.
            Stage::Decay => self.level >> 4 == self.sustain_level,
            Stage::Sustain | Stage::Release => false,
        }
    }

    /// Runs one sample, and says whether a note began.
    pub(super) fn step(&mut self, clock: &EnvelopeClock) -> bool {
        let (level_before, stage_before) = (self.level, self.stage);
        let (begins, muted) = (self.begins(), self.is_muted());
        if begins {
            self.stage = Stage::Attack;
        }
        let rate = self.rates[self.stage as usize];
        let speed = clock.speed(rate);

        match self.stage {
            Stage::Attack if begins && rate.is_instant() => self.level = 0,
            Stage::Attack if begins => {}
            Stage::Attack if self.stage_is_over() => self.stage = Stage::Decay,
            // An instant rate acts only as a note begins; set in mid-attack, it freezes the level.
            Stage::Attack if speed == 0 || rate.is_instant() || !self.key => {}
            Stage::Attack => self.level -= (self.level >> (4 - speed)) + 1,
            Stage::Decay if self.stage_is_over() => self.stage = Stage::Sustain,
            _ => self.level += (1 << speed) >> 1,
        }
        if muted {
            self.level = SILENCE;
        }
        if !self.key {
            self.stage = Stage::Release;
        }

        let turns = self.stage != stage_before || self.stage_is_over() || self.is_muted() != muted;
        self.wakes_on = if turns {
            EnvelopeClock::ALWAYS
        } else if speed == 0 || self.level != level_before {
            1 << rate.0 & !EnvelopeClock::ALWAYS
        } else {
            // It had its chance and stayed put: only a register write can move it now.
            0
        };
        begins
    }
}
