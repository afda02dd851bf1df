//! Takes out the waits that only a driver's bus put between its writes, where no one can hear it.

use super::registers::{Address, Card, Registers};
use crate::log::opl;
use crate::log::timeline::{Event, Timeline};

/// A square wave's writes come no more than a 10,000th of a second early.
const MOST_GAIN_PER_SECOND: u32 = 10_000;

/// Gives such writes the tick of the write before.
pub(super) fn close_up(card: Card, timeline: &Timeline, tick_rate_hz: u32) -> Timeline {
    let gap = u64::from(tick_rate_hz / Timeline::BURST_GAPS_PER_SECOND);
    let most_gain = u64::from(tick_rate_hz / MOST_GAIN_PER_SECOND);
    let mut registers = Registers::default();
    timeline.rebuilt(|events, _| {
        let mut closed: Vec<Event> = Vec::new();
        for burst in events.chunk_by(|a, b| b.tick - a.tick <= gap) {
            let mut tick = burst[0].tick;
            for &event in burst {
                let may_move = match card {
                    Card::AdLib => is_unheard_as_yet(event, &registers),
                    _ => event.tick - tick <= most_gain,
                };
                tick = if may_move { tick } else { event.tick };
                registers.write(event);
                closed.push(Event { tick, ..event });
            }
        }
        closed
    })
}

/// Whether a write only prepares for a key to be struck or lifted. The key keeps its own time.
fn is_unheard_as_yet(event: Event, registers: &Registers) -> bool {
    let get = |register| registers[Address { register, ..Address::of(event) }].unwrap_or(0);
    let has_drums = get(opl::DRUMS) & opl::RHYTHM_MODE != 0;
    opl::voice_of(event.register).is_some_and(|voice| {
        let key = opl::KEY_BLOCK + voice as u8;
        let is_up = get(key) & opl::KEY == 0 && !has_drums;
        event.register != key && (is_up || opl::is_release_register(event.register))
    })
}
