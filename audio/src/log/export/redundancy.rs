//! Finds the writes that change nothing.
//!
//! Those are the writes of a value that the register already holds, but for a few on which a chip
//! acts all the same. A key that is struck again is safe, since its bit changes twice.

use super::registers::{Address, Card, Registers, cms, speaker, tandy};
use crate::log::timeline::{Event, Timeline};

/// An SAA1099 has taken up a new offset within two edges of its lowest tone.
const OFFSET_SETTLING_CYCLES: u64 = 2 * 511 * 256;
const ENVELOPE_ON: u8 = 0x80;
const SYNC: u8 = 0x02;

/// `ticks_in` gives the timeline's ticks in so many cycles of the chip's clock.
pub(super) fn remove(card: Card, timeline: &Timeline, ticks_in: impl Fn(u64) -> u64) -> Timeline {
    let mut registers = Registers::default();
    let mut at_the_end = Registers::default();
    timeline.events.iter().for_each(|&event| _ = at_the_end.write(event));
    let settling_ticks = ticks_in(OFFSET_SETTLING_CYCLES) + 2;

    timeline.rebuilt(|events, ticks| {
        let mut offsets = [[Offset::default(); 6]; 2];
        if timeline.loop_start.is_some_and(|mark| mark.tick == ticks.start) {
            // The loop is entered from the intro and from its own end, and must serve for both.
            registers.keep_common(&at_the_end);
            offsets = [[Offset { settled_at: ticks.start + settling_ticks, waits: true }; 6]; 2];
        }
        let mut has_effect = |event: Event| {
            let changes = registers.write(event);
            let Address { on_second_chip, register } = Address::of(event);
            match card {
                Card::AdLib => changes,
                // Writing the noise control starts the noise afresh.
                Card::Tandy(_) => changes || register == tandy::NOISE_CONTROL,
                // A control word stops the timer, and a count loads it.
                Card::Speaker => changes || register != speaker::GATE,
                Card::Cms => {
                    let offsets = &mut offsets[usize::from(on_second_chip)];
                    has_effect_on_cms(event, changes, offsets, settling_ticks)
                }
            }
        };
        events.iter().copied().filter(|&event| has_effect(event)).collect()
    })
}

/// A tone's offset, which the chip holds back for one more edge unless its octave is written next.
#[derive(Clone, Copy, Default)]
struct Offset {
    /// From this tick on, the last new value is surely in use.
    settled_at: u64,
    /// Whether it has been written since the octave was.
    waits: bool,
}

fn has_effect_on_cms(
    Event { tick, register, value, .. }: Event,
    changes: bool,
    offsets: &mut [Offset; 6],
    settling_ticks: u64,
) -> bool {
    match register {
        cms::OFFSET..cms::OCTAVES => {
            let offset = &mut offsets[usize::from(register - cms::OFFSET)];
            // Each write with no octave after it holds a new value back once more.
            if changes || offset.waits && tick < offset.settled_at {
                offset.settled_at = tick + settling_ticks;
            }
            let is_pending = tick < offset.settled_at;
            offset.waits |= is_pending;
            is_pending
        }
        cms::OCTAVES..cms::TONE_ENABLE => {
            let pair = &mut offsets[2 * usize::from(register - cms::OCTAVES)..][..2];
            let ends_a_wait = pair.iter().any(|it| it.waits && tick < it.settled_at);
            for offset in pair {
                offset.waits = false;
            }
            changes || ends_a_wait
        }
        // A write starts an envelope again, and may be its clock.
        0x18 | 0x19 => changes || value & ENVELOPE_ON != 0,
        0x1C => changes || value & SYNC != 0,
        _ => changes,
    }
}
