//! One playing of a log within a driver: its writes on the driver's clock, and its claim on voices.

use std::time::Duration;

use super::registers::{Adjustment, RegisterMap, Registers};
use crate::arrange::{Gain, Priority, Source};
use crate::{Hardware, Log, LogPerformance, Performance, Playback, PortWrite, Repeat, Role};

/// A log that has ended keeps its voices for this long, while its notes die away.
const RELEASE: Duration = Duration::from_millis(200);
/// A log's use of voices is judged by no more writes than this. A longer log may use any voice.
const MAX_SURVEYED_WRITES: usize = 100_000;
/// A loop that is given in place of a log's own is at least this long.
const SHORTEST_LOOP: Duration = Duration::from_millis(10);

/// What a log does to its copy of the registers.
#[derive(Debug)]
pub(super) enum Change {
    Write(PortWrite),
    /// It goes back to the start of a loop, at which the registers held this.
    Jump(Box<Registers>),
}

#[derive(Debug)]
pub(super) struct Replay {
    pub(super) source: Source,
    pub(super) priority: Priority,
    pub(super) role: Role,
    /// From the file and the playback, before the mix.
    pub(super) volume: Gain,
    pub(super) registers: Registers,
    pub(super) adjustment: Adjustment,
    /// For each of the card's voices, how many writes leave it sounding.
    pub(super) uses: Vec<u32>,
    pub(super) is_in_front: bool,
    pub(super) is_muted: bool,
    pub(super) has_started: bool,
    performance: LogPerformance,
    own_loop: Option<OwnLoop>,
    /// A cycle of the log's, and the driver's cycle on which that falls.
    anchor: [u64; 2],
    start_cycle: u64,
    end_cycle: u64,
    release_cycles: u64,
}

/// A loop that the file does not know of, in the log's cycles.
#[derive(Debug)]
struct OwnLoop {
    start: u64,
    end: u64,
    jumps_left: Option<u64>,
    /// The performance and the registers as they are at the start.
    performance: LogPerformance,
    registers: Registers,
}

/// Runs a performance on to `cycle` unheard.
fn catch_up(
    performance: &mut LogPerformance,
    registers: &mut Registers,
    map: &dyn RegisterMap,
    cycle: u64,
) {
    let mut writes = Vec::new();
    performance.writes_before(cycle, &mut writes);
    for write in writes {
        map.store(registers, write);
    }
}

fn survey(log: &Log, map: &dyn RegisterMap) -> Vec<u32> {
    let is_long = log.writes().len() > MAX_SURVEYED_WRITES;
    let (mut uses, mut registers) = (vec![u32::from(is_long); map.voices()], map.at_power_on());
    for &write in log.writes().iter().take(MAX_SURVEYED_WRITES) {
        if map.store(&mut registers, write).is_some() {
            for (voice, count) in uses.iter_mut().enumerate() {
                *count += u32::from(map.is_in_use(&registers, voice));
            }
        }
    }
    uses
}

impl Replay {
    pub(super) fn new(
        source: Source,
        log: &Log,
        playback: &Playback,
        map: &dyn RegisterMap,
        hardware: Hardware,
        start_cycle: u64,
    ) -> Self {
        let theirs = log.hardware();
        let own_range = playback.loop_range.clone().filter(|it| it.start + SHORTEST_LOOP <= it.end);
        let range = own_range.clone().or_else(|| log.loop_range());
        let cycles = range.map(|it| [it.start, it.end].map(|time| theirs.cycle_at(time)));
        let [loop_start, loop_end] = cycles.unwrap_or([0, u64::MAX]);
        let (length, mut position) = (loop_end - loop_start, theirs.cycle_at(playback.start));

        // Whole passes are left out. The file's own loop keeps one, as it may leave notes ringing.
        let jumps = match playback.repeat {
            Repeat::Times(times) => Some(u64::from(times.saturating_sub(1))),
            Repeat::Forever => None,
        };
        let passed = (position.saturating_sub(loop_start) / length).min(jumps.unwrap_or(u64::MAX));
        let skipped = if own_range.is_some() { passed } else { passed.saturating_sub(1) };
        position -= skipped * length;
        let jumps_left = jumps.map(|jumps| jumps - skipped);
        let repeat = match (playback.repeat, jumps_left) {
            (Repeat::Times(0), _) => Repeat::Times(0),
            _ if own_range.is_some() => Repeat::ONCE,
            (_, Some(jumps)) => Repeat::Times(jumps as u32 + 1),
            (_, None) => Repeat::Forever,
        };

        let (mut performance, mut registers) = (log.perform(repeat), map.at_power_on());
        let own_loop = own_range.map(|_| {
            let (mut performance, mut registers) = (performance.clone(), registers.clone());
            catch_up(&mut performance, &mut registers, map, loop_start);
            OwnLoop { start: loop_start, end: loop_end, jumps_left, performance, registers }
        });
        catch_up(&mut performance, &mut registers, map, position);
        let volume = u64::from(playback.volume_percent) * u64::from(log.volume().in_65536ths());
        let mut replay = Self {
            source,
            priority: playback.priority,
            role: playback.role,
            volume: Gain::ratio(volume, 100 << 16),
            registers,
            adjustment: Adjustment {
                clocks_hz: [theirs.clock_hz(), hardware.clock_hz()],
                ..Adjustment::NONE
            },
            uses: survey(log, map),
            is_in_front: true,
            is_muted: false,
            has_started: false,
            performance,
            own_loop,
            anchor: [position, start_cycle],
            start_cycle,
            end_cycle: u64::MAX,
            release_cycles: hardware.cycle_at(RELEASE),
        };
        let repeated = replay.own_loop.as_ref().map_or(Some(0), |it| it.jumps_left);
        if let Some((end, jumps)) = replay.performance.end_cycle().zip(repeated) {
            replay.end_cycle = replay.on_card(end.saturating_add(jumps.saturating_mul(length)));
        }
        replay
    }

    /// The driver's cycle on which one of the log's falls.
    fn on_card(&self, cycle: u64) -> u64 {
        let [theirs, ours] = self.adjustment.clocks_hz.map(u128::from);
        let later = u128::from(cycle.saturating_sub(self.anchor[0])) * ours / theirs;
        self.anchor[1].saturating_add(later.try_into().unwrap_or(u64::MAX))
    }

    /// The first of the log's cycles that does not fall before one of the driver's.
    fn in_log(&self, cycle: u64) -> u64 {
        let [theirs, ours] = self.adjustment.clocks_hz.map(u128::from);
        let later = (u128::from(cycle.saturating_sub(self.anchor[1])) * theirs).div_ceil(ours);
        self.anchor[0].saturating_add(later.try_into().unwrap_or(u64::MAX))
    }

    pub(super) fn stop(&mut self, cycle: u64) {
        self.end_cycle = self.end_cycle.min(cycle);
    }

    /// Takes note of having started or ended by `cycle`.
    pub(super) fn follow_clock(&mut self, cycle: u64) {
        self.has_started = self.start_cycle <= cycle && self.start_cycle < self.end_cycle;
        self.adjustment.is_released = self.end_cycle <= cycle;
    }

    pub(super) fn next_change_cycle(&self) -> Option<u64> {
        let next = if self.has_started { self.end_cycle } else { self.start_cycle };
        (!self.adjustment.is_released).then_some(next.min(self.end_cycle))
    }

    /// Whether it is to be heard.
    pub(super) fn is_running(&self) -> bool {
        self.has_started && !self.is_muted && !self.adjustment.is_released
    }

    pub(super) fn has_died_away(&self, cycle: u64) -> bool {
        self.end_cycle.saturating_add(self.release_cycles) <= cycle
    }

    /// The greater claim has the voices that both logs use.
    pub(super) fn claim(&self) -> impl Ord + use<> {
        (self.is_running(), self.is_in_front, self.priority, self.source)
    }

    /// Gives each change that has not been given yet and falls before the driver's `cycle`.
    pub(super) fn changes_before(&mut self, cycle: u64, mut take: impl FnMut(u64, Change)) {
        let (cycle, mut writes) = (cycle.min(self.end_cycle), Vec::new());
        loop {
            let jumping = self.own_loop.as_ref().filter(|it| it.jumps_left != Some(0));
            let seam = jumping.map(|it| it.end).filter(|&end| self.on_card(end) < cycle);
            self.performance.writes_before(seam.unwrap_or(self.in_log(cycle)), &mut writes);
            for write in writes.drain(..) {
                take(self.on_card(write.cycle), Change::Write(write));
            }
            let seam = seam.map(|end| self.on_card(end));
            let Some((seam, own)) = seam.zip(self.own_loop.as_mut()) else { return };
            take(seam, Change::Jump(own.registers.clone().into()));
            own.jumps_left = own.jumps_left.map(|jumps| jumps - 1);
            (self.performance, self.anchor) = (own.performance.clone(), [own.start, seam]);
        }
    }
}
