//! From timed port writes back to writes of registers.

use crate::log::timeline::{Event, Ports, Timeline};
use crate::trace::for_each_write;
use crate::{Hardware, Performance, PortWrite, TraceError, VolumeModifier};

/// A timeline whose ticks are the hardware's cycles. On the speaker, a register is a port.
pub(super) fn to_the_end(performance: impl Performance) -> Result<Timeline, TraceError> {
    let ports = Ports::of(performance.hardware().card());
    let (mut events, mut selected) = (Vec::new(), [0; 2]);
    let ticks = for_each_write(performance, |PortWrite { cycle: tick, port, value }| {
        let chip_among = |ports: [_; 2]| ports.iter().position(|&it| it == port);
        let Some(ports) = &ports else {
            events.push(Event { tick, to_second_chip: false, register: port.0 as u8, value });
            return Ok(());
        };
        if let Some(chip) = ports.address.and_then(chip_among) {
            selected[chip] = value;
        } else if let Some(chip) = chip_among(ports.data) {
            events.push(Event { tick, to_second_chip: chip == 1, register: selected[chip], value });
        }
        Ok::<_, TraceError>(())
    })?;
    Ok(Timeline { events, ticks, loop_start: None })
}

/// The start of a performance that may be endless.
pub(super) struct Until<P> {
    performance: P,
    end_cycle: u64,
}

impl<P> Until<P> {
    pub(super) fn new(performance: P, end_cycle: u64) -> Self {
        Self { performance, end_cycle }
    }
}

impl<P: Performance> Performance for Until<P> {
    fn hardware(&self) -> Hardware {
        self.performance.hardware()
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        self.performance.writes_before(cycle.min(self.end_cycle), writes);
    }

    fn end_cycle(&self) -> Option<u64> {
        Some(self.end_cycle)
    }

    fn volume(&self) -> VolumeModifier {
        self.performance.volume()
    }
}
