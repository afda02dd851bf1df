//! The driver's part in playing logs: starting them, and keeping their voices from the notes.

use std::time::Duration;

use super::mix::micros_in;
use super::{Driver, Playback, Strip, bus, logs};
use crate::arrange::{Micros, Source};
use crate::{Hardware, Log};

impl Log {
    /// Whether a [`Driver`] of this hardware can play it among other sounds. It must be for the same
    /// card, with no more chips. Its clock may differ.
    pub fn suits(&self, hardware: Hardware) -> bool {
        logs::can_mix(hardware, self)
    }
}

impl Driver {
    /// Starts a log. It ends by itself unless it repeats for ever, or at once if it does not
    /// [suit](Log::suits) the hardware.
    ///
    /// A log keeps the voices that it uses. Notes of a higher priority may take any of them, or if
    /// it is [music](crate::Role::Music), the third that it uses least. Of two logs, the one of
    /// higher priority has the voices that both use.
    pub fn play_log(&mut self, log: &Log, playback: &Playback) -> Source {
        let source = self.arranger.new_source();
        if let Some(logs) = self.logs.as_mut().filter(|_| log.suits(self.hardware)) {
            let cycle = bus::cycle_at(self.hardware, self.now + micros_in(playback.delay));
            logs.start(source, log, playback, cycle);
            self.add_strip(Strip::new(source, playback, Duration::ZERO));
        }
        source
    }

    /// Tells the arranger which voices samples and logs have.
    pub(super) fn withhold_voices(&mut self, now: Micros) {
        let mut withheld = std::mem::take(&mut self.arranger.withheld);
        withheld.clear();
        withheld.extend(self.lent);
        if let Some(logs) = self.logs.as_ref().filter(|logs| !logs.is_idle()) {
            let has_more = |source| self.sequencers.iter().any(|it| it.is_under_way(source, now));
            let is_outranked = |priority| self.arranger.outranks(priority, has_more);
            logs.withhold(self.arranger.layout(), is_outranked, &mut withheld);
        }
        self.arranger.withheld = withheld;
    }
}
