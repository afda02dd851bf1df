//! What all the formats come down to: register writes, timed in the file's own ticks.

use std::num::NonZeroU32;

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
struct Mark {
    writes_before: usize,
    tick: u64,
}

/// One pass of a log.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Timeline {
    pub(super) events: Vec<Event>,
    pub(super) ticks: u64,
    /// Where later passes start.
    loop_start: Mark,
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
    pub(super) fn write(&mut self, to_second_chip: bool, register: u8, value: u8) {
        self.events.push(Event { tick: self.ticks, to_second_chip, register, value });
    }

    pub(super) fn wait(&mut self, ticks: u32) {
        self.ticks += u64::from(ticks);
    }

    pub(super) fn start_loop(&mut self) {
        self.loop_start = Mark { writes_before: self.events.len(), tick: self.ticks };
    }

    /// Drops the writes to a second chip if there is none.
    pub(super) fn keep_chips(&mut self, chips: Chips) {
        let is_kept = |event: &Event| chips != Chips::One || !event.to_second_chip;
        let before_loop = &self.events[..self.loop_start.writes_before];
        self.loop_start.writes_before = before_loop.iter().filter(|it| is_kept(it)).count();
        self.events.retain(is_kept);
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

        let Mark { writes_before, tick } = self.loop_start;
        let looped = Loop::new(
            hardware,
            writes_before * if ports.address.is_some() { 2 } else { 1 },
            cycle_at(tick)..cycle_at(self.ticks),
            (self.events.len() - writes_before) as u64 * spacing,
        );
        let volume = VolumeModifier::default();
        Ok(Log { format, trace, looped, spacing_cycles: spacing, volume, tags })
    }
}
