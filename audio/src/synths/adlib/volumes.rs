//! Samples on the AdLib: a sine that is stopped at its peak is a steady level, which its attenuator
//! sets. One voice's operators are stopped at opposite peaks, and so swing both ways from silence.

use super::registers::{CYCLES_PER_SAMPLE, FEEDBACK_CONNECTION, FREQUENCY, KEY, KEY_BLOCK, LEVEL};
use super::registers::{SUSTAIN_RELEASE, offsets};
use super::{AdLib, DAMP_MICROS, DAMP_RATE, State, VOICES};
use crate::driver::{Bus, Conversion, Converter};
use crate::synths::quantise::{Carry, nearest_step};
use crate::{Gain, Port, PortWrite};

/// The last that notes take.
const VOICE: usize = VOICES - 1;
/// 12,429 frames a second, with room between two for one register of the music's.
const CYCLES_PER_FRAME: u32 = 4 * CYCLES_PER_SAMPLE as u32;

const CHARACTER: u8 = 0x20;
const ATTACK_DECAY: u8 = 0x60;
const WAVEFORM: u8 = 0xE0;
const HOLDS: u8 = 0x20;
const ADDITIVE: u8 = 0x01;
/// In the time that the first takes to reach its crest, the second reaches its trough.
const MULTIPLES: [u8; 2] = [1, 3];
/// Block 3 and the top bits of number 256, which turn a sine a quarter in 128 of the chip's samples.
const TURNING: u8 = 3 << 2 | 1;
const QUARTER_TURN_CYCLES: u32 = 128 * CYCLES_PER_SAMPLE as u32;

const QUIETEST: usize = 63;
/// For each attenuation, which halves the level in 8 steps.
const LEVELS: [i32; QUIETEST + 1] = {
    const FIRST_EIGHT: [i32; 8] = [32767, 30047, 27554, 25267, 23170, 21247, 19483, 17866];
    let (mut levels, mut step) = ([0; QUIETEST + 1], 0);
    while step < levels.len() {
        levels[step] = FIRST_EIGHT[step % 8] >> (step / 8);
        step += 1;
    }
    levels
};
/// The operators may cancel each other by this much. More would make the steps coarse.
const MAX_OVERLAP: i32 = LEVELS[8];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Volumes {
    /// The attenuations of the operator that is stopped at its crest, and of the one at its trough.
    attenuations: [usize; 2],
    carry: Carry,
}

impl Converter for AdLib {
    fn conversion(&self) -> Conversion {
        Conversion {
            gain_percent: 432,
            notes_gain: Gain::ratio(1, 2),
            ..Conversion::new(&[VOICE], CYCLES_PER_FRAME)
        }
    }

    fn borrow_voices(&mut self, bus: &mut Bus<'_>) {
        // The sines start afresh only if the key has been up, and an old note must not click off.
        if std::mem::replace(&mut self.states[VOICE], State::Silent) != State::Silent {
            self.chip.let_go(VOICE, [DAMP_RATE; 2], bus);
            bus.wait_cycles((DAMP_MICROS * u64::from(bus.clock_hz()) / 1_000_000) as u32);
        }
        for (offset, multiple) in offsets(VOICE).into_iter().zip(MULTIPLES) {
            for (row, value) in [
                (LEVEL, QUIETEST as u8),
                (CHARACTER, HOLDS | multiple),
                (ATTACK_DECAY, 0xF0),
                (SUSTAIN_RELEASE, 0x0F),
                (WAVEFORM, 0),
            ] {
                self.chip.set(row + offset, value, bus);
            }
        }
        self.chip.set(FEEDBACK_CONNECTION + VOICE as u8, ADDITIVE, bus);
        self.chip.set(FREQUENCY + VOICE as u8, 0, bus);
        let turning_cycle = bus.free_cycle();
        self.chip.set(KEY_BLOCK + VOICE as u8, KEY | TURNING, bus);
        bus.wait_cycles(
            QUARTER_TURN_CYCLES.saturating_sub((bus.free_cycle() - turning_cycle) as u32),
        );
        self.chip.set(KEY_BLOCK + VOICE as u8, KEY, bus);
        self.volumes = Volumes { attenuations: [QUIETEST; 2], carry: Carry::default() };
    }

    fn convert(&mut self, [level, _]: [i16; 2], bus: &mut Bus<'_>) {
        let Volumes { attenuations, carry } = &mut self.volumes;
        let before = *attenuations;
        carry.aim(level.into(), |aim| {
            *attenuations = attenuations_for(aim, *attenuations);
            LEVELS[attenuations[0]] - LEVELS[attenuations[1]]
        });
        // If both move, the second is late, so that should be the one that moves less.
        let moves = [0, 1].map(|it| LEVELS[before[it]].abs_diff(LEVELS[attenuations[it]]));
        for operator in if moves[0] >= moves[1] { [0, 1] } else { [1, 0] } {
            self.chip.set(LEVEL + offsets(VOICE)[operator], attenuations[operator] as u8, bus);
        }
    }

    fn give_voices_back(&mut self, bus: &mut Bus<'_>) {
        self.chip.set(KEY_BLOCK + VOICE as u8, 0, bus);
        // The next note's key must come after the release has been seen, and has run its course.
        self.states[VOICE] = State::Damping { until_micros: bus.now_micros() + DAMP_MICROS };
    }

    fn is_first_of_two(&self, write: PortWrite) -> bool {
        write.port == Port::ADLIB_ADDRESS[0]
    }
}

/// A register takes nearly half a frame to write, so one attenuator moves if that will do:
/// the one that can get there by turning down, or else the other by turning up.
fn attenuations_for(aim: i32, now: [usize; 2]) -> [usize; 2] {
    let [crest, trough] = now.map(|step| LEVELS[step]);
    let wanted = [aim + trough, crest - aim];
    let falling = usize::from(aim > crest - trough);
    let moving = if wanted[falling] >= LEVELS[QUIETEST] { falling } else { 1 - falling };
    let mut next = now;
    if wanted[moving] <= LEVELS[0] && LEVELS[now[1 - moving]].min(wanted[moving]) <= MAX_OVERLAP {
        next[moving] = nearest_step(&LEVELS, wanted[moving]);
    } else {
        next = [aim, -aim].map(|level| nearest_step(&LEVELS, level + LEVELS[QUIETEST]));
    }
    next
}
