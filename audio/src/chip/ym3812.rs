//! The Yamaha YM3812 (OPL2) and its YM3014 DAC, exact to the sample.
//!
//! ```text
//! register   7     6     5     4     3     2     1     0
//! 01         .     .     WSE   .     .     .     .     .      waveforms may be written
//! 02, 03     ------------- preset of timer 1, 2 -----------
//! 04         clear mask1 mask2 .     .     .     run2  run1
//! 08         CSM   NTS   .     .     .     .     .     .      composite sine mode, note select
//! 20 + op    AM    VIB   EGT   KSR   ------ multiple ------
//! 40 + op    -- KSL ---  ---------- total level -----------
//! 60 + op    ----- attack rate ----  ----- decay rate -----
//! 80 + op    ---- sustain level ---  ---- release rate ----
//! A0 + ch    --------------- F-number, low ----------------
//! B0 + ch    .     .     key   ---- block -----  F-number, high
//! BD         deep  deep  rhy-  bass  snare tom   cym-  hi-
//!            AM    VIB   thm   drum              bal   hat
//! C0 + ch    .     .     .     .     --- feedback ---  additive
//! E0 + op    .     .     .     .     .     .     waveform
//!
//! ch         0  1  2  3  4  5  6  7  8
//! op         00 01 02 08 09 0A 10 11 12    for the modulator; the carrier is 3 higher
//! ```
//!
//! A sample has two halves: every operator's phase and wave, and then the few envelopes that are
//! due to move. All that follows from the registers is worked out only when they or the LFO change,
//! and a channel that has died away is run through many samples at once.
//!
//! Sources: YM3812-LLE, a model traced from a photograph of the die, whose output this equals on
//! every reference trace; and Nuked-OPL2-Lite.
//!
//! Not modelled: the test bits of register 01; and the time that a write needs to enter the
//! register store, so a program that writes too fast for the real chip loses nothing here.

mod channel;
mod envelope;
mod lfo;
mod operator;
mod registers;
mod rhythm;
mod timers;
mod wave;

use self::channel::{Channel, Heard};
use self::envelope::{EnvelopeClock, Waiting};
use self::lfo::Lfo;
use self::registers::{ALL_CHANNELS, CHANNELS, ChannelSet, Effects, Registers, Role};
use self::rhythm::Rhythm;
use self::timers::Timers;
use crate::{Chip, Port};

#[derive(Clone, Debug, Default)]
pub(crate) struct Ym3812 {
    /// Which of a card's two places the chip is in.
    socket: usize,
    address: u8,
    registers: Registers,
    timers: Timers,
    channels: [Channel; CHANNELS],
    /// The LFO that the channels are set up for, once they have been.
    configured_for: Option<Lfo>,
    /// The channels that are behind the registers or the LFO.
    stale: ChannelSet,
    rhythm: Rhythm,
    envelope_clock: EnvelopeClock,
    /// Operator `2 * channel` is a modulator, and the next is its carrier.
    waiting: Waiting,
    samples_since_reset: u64,
    /// The last three slots, the carriers of channels 6-8, finish after the sum has gone to the
    /// DAC, and join the next one. Channel 6's is weighted as it is made; the others as they join.
    late_weighted: i32,
    late_unweighted: i32,
}

impl Ym3812 {
    pub(crate) fn new(socket: usize) -> Self {
        Self { socket, stale: ALL_CHANNELS, ..Self::default() }
    }

    /// Sets up the stale channels for the next sample.
    fn configure(&mut self, lfo: Lfo) {
        let registers = &mut self.registers;
        let keyed_by_timer = registers.composite_sine_mode && self.timers.is_pulsing();
        let stale = std::mem::take(&mut self.stale);
        let channels = self.channels.iter_mut().enumerate();
        for (index, channel) in channels.filter(|(index, _)| stale >> index & 1 == 1) {
            channel.connect(registers.feedback(index), registers.is_additive(index));
            for (role, operator) in
                [(Role::Modulator, &mut channel.modulator), (Role::Carrier, &mut channel.carrier)]
            {
                let mut note = registers.note(index, role);
                note.key |= keyed_by_timer;
                operator.configure(
                    registers.operator(index, role),
                    note,
                    registers.note_select,
                    lfo,
                );
            }
            let changes_at_once = registers.circulate(index) || registers.composite_sine_mode;
            self.stale |= ChannelSet::from(changes_at_once) << index;
            self.waiting.add(0b11 << (2 * index), EnvelopeClock::ALWAYS);
        }
    }

    /// Runs the channels that are at rest through so many samples, and says which they were. In
    /// rhythm mode the last two lend their phases to each other's drums, and never rest.
    fn skip_resting(&mut self, samples: u32) -> ChannelSet {
        let count = if self.registers.effects.contains(Effects::RHYTHM) { 7 } else { CHANNELS };
        self.channels[..count].iter_mut().rev().fold(0, |skipped, channel| {
            skipped << 1 | ChannelSet::from(channel.skip_if_at_rest(samples))
        })
    }

    #[expect(clippy::inline_always, reason = "a chip with no channel at rest then asks after none")]
    #[inline(always)]
    fn next_sample(&mut self, skipped: ChannelSet) -> i16 {
        let step = |index: usize, channel: &mut Channel| {
            if skipped >> index & 1 == 1 { Heard::default() } else { channel.step() }
        };
        let [melodic @ .., sixth, seventh, eighth] = &mut self.channels;
        let mut sum = 0;
        for (index, channel) in melodic.iter_mut().enumerate() {
            let heard = step(index, channel);
            sum += heard.modulator + heard.carrier;
        }

        // Drums are twice as loud, and the bass drum's modulator is never heard.
        let sixth = step(6, sixth);
        let (weight, [seventh, eighth]) = if self.registers.effects.contains(Effects::RHYTHM) {
            (2, self.rhythm.step([seventh, eighth]))
        } else {
            sum += sixth.modulator;
            (1, [step(7, seventh), step(8, eighth)])
        };
        sum += self.late_weighted;
        sum += weight * (seventh.modulator + eighth.modulator + self.late_unweighted);
        self.late_weighted = weight * sixth.carrier;
        self.late_unweighted = seventh.carrier + eighth.carrier;

        self.rhythm.advance_noise();
        if self.waiting.is_due(&self.envelope_clock) {
            self.step_envelopes();
        }
        self.envelope_clock.advance();
        self.timers.step(self.samples_since_reset);
        self.samples_since_reset += 1;
        through_dac(sum)
    }

    fn step_envelopes(&mut self) {
        let mut due = self.waiting.take_due(&self.envelope_clock);
        while due != 0 {
            let index = due.trailing_zeros() as usize;
            let Channel { modulator, carrier, .. } = &mut self.channels[index / 2];
            let operator = if index.is_multiple_of(2) { modulator } else { carrier };
            self.waiting.add(1 << index, operator.step_envelope(&self.envelope_clock));
            due &= due - 1;
        }
    }
}

/// The YM3014 takes a floating-point number, so only the top ten significant bits survive.
fn through_dac(sum: i32) -> i16 {
    let sample = sum.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    let magnitude = if sample < 0 { !sample } else { sample };
    let exponent = 7_u32.saturating_sub(magnitude.leading_zeros());
    sample >> exponent << exponent
}

impl Chip for Ym3812 {
    fn write(&mut self, port: Port, value: u8) {
        if port == Port::ADLIB_ADDRESS[self.socket] {
            self.address = value;
        } else if port == Port::ADLIB_DATA[self.socket] {
            match self.address {
                0x02..=0x04 => self.timers.write(self.address, value),
                _ => self.stale |= self.registers.write(self.address, value),
            }
        }
    }

    fn read(&self, port: Port) -> Option<u8> {
        (port == Port::ADLIB_ADDRESS[self.socket]).then(|| self.timers.status())
    }

    fn render(&mut self, mut samples: &mut [i16]) {
        while !samples.is_empty() {
            let now = self.samples_since_reset;
            let lfo = Lfo::at(now, self.registers.effects);
            if self.configured_for.replace(lfo) != Some(lfo) {
                self.stale |= self.registers.following_lfo();
            }
            if self.stale != 0 {
                self.configure(lfo);
            }
            let steady = if self.stale == 0 { Lfo::steady_samples(now) } else { 1 };
            let span;
            (span, samples) = samples.split_at_mut(steady.min(samples.len()));
            match self.skip_resting(span.len() as u32) {
                0 => span.fill_with(|| self.next_sample(0)),
                skipped => span.fill_with(|| self.next_sample(skipped)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A sample for which every channel is set up and run, and every envelope is woken.
    fn plain_sample(chip: &mut Ym3812) -> i16 {
        chip.stale = ALL_CHANNELS;
        chip.configure(Lfo::at(chip.samples_since_reset, chip.registers.effects));
        chip.next_sample(0)
    }

    #[test]
    fn the_short_cuts_change_no_sample_and_no_feedback() {
        let mut random = fastrand::Rng::with_seed(2);
        let (mut chip, mut plain) = (Ym3812::new(0), Ym3812::new(0));
        let (mut loud, mut resting) = (0, 0);
        for round in 0..30_000 {
            let address = if random.u8(..20) == 0 { random.u8(..9) } else { random.u8(..) };
            // Half of the time notes die quickly, so that channels come to rest.
            let is_release = (0x80..0xa0).contains(&address) && round / 3000 % 2 == 0;
            let value = random.u8(..) | if is_release { 0x0e } else { 0 };
            for chip in [&mut chip, &mut plain] {
                chip.write(Port::ADLIB_ADDRESS[0], address);
                chip.write(Port::ADLIB_DATA[0], value);
            }
            let mut samples = vec![0; [0, 1, 2, 4, 5, 70][random.usize(..6)]];
            chip.render(&mut samples);
            for sample in samples {
                assert_eq!(sample, plain_sample(&mut plain));
                loud += usize::from(sample.unsigned_abs() > 500);
            }
            let histories = |chip: &Ym3812| chip.channels.each_ref().map(|it| it.history);
            assert_eq!(histories(&chip), histories(&plain));
            resting += chip.clone().skip_resting(4).count_ones();
        }
        assert!(loud > 50_000 && resting > 20_000, "{loud}, {resting}");
    }
}
