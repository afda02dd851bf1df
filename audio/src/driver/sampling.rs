//! The driver's part in playing samples: lending them voices, and making their frames on time.

use std::time::Duration;

use super::mix::micros_in;
use super::{Driver, Playback, Strip, bus, sampler};
use crate::arrange::{Loan, Micros, Source};
use crate::{PortWrite, Sample};

/// A sample whose delay is not yet over. It borrows no voices until then.
#[derive(Debug)]
pub(super) struct DelayedSample {
    pub(super) source: Source,
    pub(super) due: Micros,
    sample: Sample,
    playback: Playback,
}

impl Driver {
    /// The least time from telling a sample to start or stop until that is heard. A longer
    /// [`delay`](Playback::delay), or a later [end](super::Mix::end), is met exactly.
    pub const SAMPLE_LEAD: Duration = sampler::LEAD;

    /// Starts a sample, which is heard from 16 ms on. It ends by itself unless it repeats for ever.
    ///
    /// Samples that overlap are mixed, up to the eight of highest priority. Without a DAC they take
    /// some voices from the notes, and give them back after the last has ended. Where they would
    /// take every voice, notes of a higher priority come first and the samples run on unheard.
    ///
    /// On a device that [plays no samples](crate::Device::plays_samples), it ends at once.
    pub fn play_sample(&mut self, sample: &Sample, playback: &Playback) -> Source {
        let source = self.arranger.new_source();
        if self.sampler.is_some() {
            let due = self.now + micros_in(playback.delay.saturating_sub(Self::SAMPLE_LEAD));
            let sample = (playback.loop_range.clone())
                .map_or_else(|| sample.clone(), |range| sample.looping_over(range));
            let delayed = DelayedSample { source, due, sample, playback: playback.clone() };
            self.delayed_samples.push(delayed);
            self.start_due_samples(self.now);
            self.add_strip(Strip::new(source, playback, Self::SAMPLE_LEAD));
        }
        source
    }

    pub(super) fn start_due_samples(&mut self, now: Micros) {
        let Some(sampler) = &mut self.sampler else { return };
        for it in self.delayed_samples.extract_if(.., |it| it.due <= now) {
            let cycle = bus::cycle_at(self.hardware, it.due);
            sampler.start(it.source, &it.sample, &it.playback, cycle);
        }
    }

    /// Whether frames are going to the synth's converter, and so have first claim on the bus.
    pub(super) fn is_converting(&self) -> bool {
        self.dac.is_none()
            && self.sampler.as_ref().is_some_and(|it| it.next_frame_cycle().is_some())
    }

    /// Takes voices from the arranger or gives them back, and tells whether frames are to begin.
    pub(super) fn settle_loan(&mut self, now: Micros) -> bool {
        let Some(sampler) = &mut self.sampler else { return false };
        sampler.forget_ended(bus::cycle_at(self.hardware, now));
        let (voices, notes_gain) = (sampler.conversion().voices, sampler.conversion().notes_gain);
        let takes_all = !voices.is_empty() && voices.len() >= self.arranger.layout().voices();
        let has_more = |source| self.sequencers.iter().any(|it| it.is_under_way(source, now));
        let is_outranked = |&priority: &_| takes_all && self.arranger.outranks(priority, has_more);
        let wanted = sampler.priority().filter(|priority| !is_outranked(priority));

        if sampler.ends_run_unless(wanted.is_some()) {
            self.arranger.loan = None;
            self.lent = &[];
            if let Some(converter) = self.synth.converter().filter(|_| self.dac.is_none()) {
                self.schedule.write(now, |bus| converter.give_voices_back(bus));
            }
        }
        let Some(priority) = wanted else { return false };
        self.arranger.loan = Some(Loan { priority, notes_gain });
        self.lent = voices;
        sampler.next_frame_cycle().is_none()
    }

    pub(super) fn begin_frames(&mut self, now: Micros) {
        let mut cycle = bus::cycle_at(self.hardware, now);
        if let Some(converter) = self.synth.converter().filter(|_| self.dac.is_none()) {
            self.schedule.write(now, |bus| converter.borrow_voices(bus));
            cycle = self.schedule.free_cycle();
        }
        if let Some(sampler) = &mut self.sampler {
            sampler.begin_run(cycle);
        }
    }

    /// Plays the frames that are due before `cycle`. It stops early, and says so, when the last of
    /// a step's writes has found room, since the next step may then be due.
    ///
    /// The DAC's writes stand for DMA and take no time on the bus, so they go straight to `writes`.
    pub(super) fn play_frames_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) -> bool {
        let Some(sampler) = &mut self.sampler else { return false };
        while let Some(due) = sampler.next_frame_cycle().filter(|&due| due < cycle) {
            let frame = sampler.next_frame();
            if let Some(dac) = &mut self.dac {
                dac.set(frame, |port, value| writes.push(PortWrite::new(due, port, value)));
            } else if let Some(converter) = self.synth.converter() {
                let next_due = due + u64::from(sampler.conversion().cycles_per_frame);
                // A bus that is a whole frame behind drops one to catch up.
                if self.schedule.free_cycle() < next_due {
                    self.schedule.write_frame(due, |bus| converter.convert(frame, bus));
                }
                if self.schedule.has_waiting() {
                    self.schedule.fill_gap(next_due, |write| converter.is_first_of_two(write));
                    if !self.schedule.has_waiting() {
                        self.wait_for_the_bus();
                        return true;
                    }
                }
            }
        }
        false
    }
}
