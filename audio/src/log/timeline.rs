//! What all the formats come down to: register writes, timed in the file's own ticks.

use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

use super::looping::Loop;
use super::{Log, LogError, LogFormat, Tags};
use crate::{Chips, Hardware, Port, PortWrite, SoundCard, Trace, VolumeModifier};

/// One write to one of a log's two chips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Event {
    pub(super) tick: u64,
    pub(super) to_second_chip: bool,
    /// Always 0 on the SN76489, which has no addresses.
    pub(super) register: u8,
    pub(super) value: u8,
}

/// A place between two writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Mark {
    pub(super) writes_before: usize,
    pub(super) tick: u64,
}

/// One pass of a log.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Timeline {
    pub(super) events: Vec<Event>,
    pub(super) ticks: u64,
    /// Where later passes start, if the file says.
    pub(super) loop_start: Option<Mark>,
}

/// The ports of each of a card's two chips.
pub(super) struct Ports {
    pub(super) address: Option<[Port; 2]>,
    pub(super) data: [Port; 2],
}

impl Ports {
    /// `None` for a card that no log format has.
    pub(super) fn of(card: SoundCard) -> Option<Self> {
        match card {
            SoundCard::Cms => Some(Self { address: Some(Port::CMS_ADDRESS), data: Port::CMS_DATA }),
            SoundCard::AdLib => {
                Some(Self { address: Some(Port::ADLIB_ADDRESS), data: Port::ADLIB_DATA })
            }
            SoundCard::Tandy(_) => Some(Self { address: None, data: Port::TANDY }),
            SoundCard::Speaker | SoundCard::Dac | SoundCard::Custom(_) => None,
        }
    }
}

/// `count` periods of one clock as the nearest number of another's.
pub(super) fn rescale(count: u64, from_hz: u32, to_hz: u32) -> u64 {
    let scaled = u128::from(count) * u128::from(to_hz) + u128::from(from_hz / 2);
    (scaled / u128::from(from_hz)).try_into().unwrap_or(u64::MAX)
}

impl Timeline {
    /// Writes that are no more than a 4,000th of a second apart are one burst: one step of a driver.
    pub(super) const BURST_GAPS_PER_SECOND: u32 = 4000;
    /// A burst lasts no more than a 250th of a second.
    const LONGEST_BURSTS_PER_SECOND: u32 = 250;

    pub(super) fn write(&mut self, to_second_chip: bool, register: u8, value: u8) {
        self.events.push(Event { tick: self.ticks, to_second_chip, register, value });
    }

    pub(super) fn wait(&mut self, ticks: u32) {
        self.ticks += u64::from(ticks);
    }

    pub(super) fn start_loop(&mut self) {
        self.loop_start = Some(Mark { writes_before: self.events.len(), tick: self.ticks });
    }

    /// Adds a write at the very start, before any loop.
    pub(super) fn put_first(&mut self, event: Event) {
        self.events.insert(0, event);
        self.loop_start.iter_mut().for_each(|mark| mark.writes_before += 1);
    }

    /// The writes and the ticks of the intro and then of the loop, or of the whole if it has no loop.
    pub(super) fn parts(&self) -> impl Iterator<Item = (&[Event], Range<u64>)> {
        let end = Mark { writes_before: self.events.len(), tick: self.ticks };
        let split = self.loop_start.unwrap_or(end);
        let (intro, looped) = self.events.split_at(split.writes_before);
        let looped = self.loop_start.map(|_| (looped, split.tick..end.tick));
        [(intro, 0..split.tick)].into_iter().chain(looped)
    }

    /// The same timeline with new writes for each of its [`parts`](Self::parts).
    pub(super) fn rebuilt(&self, mut part: impl FnMut(&[Event], Range<u64>) -> Vec<Event>) -> Self {
        let mut parts = self.parts().map(|(events, ticks)| part(events, ticks));
        let mut events = parts.next().unwrap_or_default();
        let loop_start = self.loop_start.map(|mark| Mark { writes_before: events.len(), ..mark });
        events.extend(parts.flatten());
        Self { events, ticks: self.ticks, loop_start }
    }

    /// Changes or drops each write.
    pub(super) fn filter_map(&mut self, mut change: impl FnMut(Event) -> Option<Event>) {
        *self = self.rebuilt(|events, _| events.iter().copied().filter_map(&mut change).collect());
    }

    /// Drops the writes to a second chip if there is none.
    pub(super) fn keep_chips(&mut self, chips: Chips) {
        self.filter_map(|event| (chips != Chips::One || !event.to_second_chip).then_some(event));
    }

    /// The same writes on another clock. A loop's length is rounded by itself, since any error in
    /// it is repeated, and is never 0.
    pub(super) fn retimed(&self, tick_at: impl Fn(u64) -> u64) -> Self {
        let (loop_start, ticks) = match self.loop_start {
            Some(mark) => {
                let (tick, length) = (tick_at(mark.tick), tick_at(self.ticks - mark.tick).max(1));
                (Some(Mark { tick, ..mark }), tick + length)
            }
            None => (None, tick_at(self.ticks)),
        };
        let retime = |event: &Event| Event { tick: tick_at(event.tick).min(ticks), ..*event };
        Self { events: self.events.iter().map(retime).collect(), ticks, loop_start }
    }

    /// The same writes, each with the tick at which its burst starts.
    pub(super) fn in_bursts(&self, tick_rate_hz: u32) -> Self {
        let gap = u64::from(tick_rate_hz / Self::BURST_GAPS_PER_SECOND);
        let longest = u64::from(tick_rate_hz / Self::LONGEST_BURSTS_PER_SECOND);
        self.rebuilt(|events, _| {
            let runs = events.chunk_by(|a, b| b.tick - a.tick <= gap);
            let gathered = runs.flat_map(|run| {
                run.iter().scan(run[0].tick, |start, &event| {
                    *start = if event.tick - *start > longest { event.tick } else { *start };
                    Some(Event { tick: *start, ..event })
                })
            });
            gathered.collect()
        })
    }

    pub(super) fn into_log(
        self,
        format: LogFormat,
        hardware: Hardware,
        tick_rate_hz: NonZeroU32,
        tags: Tags,
    ) -> Result<Log, LogError> {
        let ports = Ports::of(hardware.card()).ok_or(LogError::NotALog)?;
        let cycle_at = |tick| rescale(tick, tick_rate_hz.get(), hardware.clock_hz());
        // A log gives many writes one time. The YM3812 misses a key that goes off and on again
        // within a sample, which the real bus was too slow to allow.
        let is_fm = hardware.card() == SoundCard::AdLib;
        let spacing = if is_fm { hardware.cycles_per_sample().into() } else { 0 };

        let (mut writes, mut free_cycle) = (Vec::new(), 0);
        for event in &self.events {
            let (chip, cycle) = (usize::from(event.to_second_chip), cycle_at(event.tick));
            let cycle = cycle.max(free_cycle);
            writes.extend(ports.address.map(|it| PortWrite::new(cycle, it[chip], event.register)));
            writes.push(PortWrite::new(cycle, ports.data[chip], event.value));
            free_cycle = cycle.saturating_add(spacing);
        }
        let trace = Trace::new(hardware, writes, cycle_at(self.ticks).max(free_cycle))?;

        let Mark { writes_before, tick } = self.loop_start.unwrap_or_default();
        let looped = Loop::new(
            hardware,
            writes_before * if ports.address.is_some() { 2 } else { 1 },
            cycle_at(tick)..cycle_at(self.ticks),
            (self.events.len() - writes_before) as u64 * spacing,
        );
        let volume = VolumeModifier::default();
        let source = Some((Arc::new(self), tick_rate_hz));
        Ok(Log { format, trace, source, looped, spacing_cycles: spacing, volume, tags })
    }
}
