//! Turns scores, samples, logs and live messages into timed port writes.
//!
//! A [`Driver`] keeps time and runs the arranger. All that is particular to a device is its
//! [`Synth`], which is told what each voice should be playing and writes the ports to match. Samples
//! go to a DAC if there is one, and otherwise to the synth's [`Converter`].

mod bus;
mod converter;
mod ducking;
mod logs;
mod mix;
mod mixing;
mod replaying;
mod request;
mod sampler;
mod sampling;
mod schedule;
mod sequencer;

use std::time::Duration;

pub use bus::Bus;
pub use converter::{Conversion, Converter};
use ducking::Ducking;
use logs::LogMixer;
pub use mix::{Control, Mix, Ramp};
use mixing::Strip;
pub use request::{OwnOptions, Playback, Role};
use sampler::Sampler;
use sampling::DelayedSample;
use schedule::Schedule;
use sequencer::Sequencer;

use crate::arrange::{
    Arranger, Hint, Layout, Micros, Needs, OptionsId, Priority, Report, Sound, Source, Timbre,
};
use crate::chip::Dac;
use crate::score::{Channel, Message, Score};
use crate::{Hardware, Performance, PortWrite, Repeat};

/// While anything sounds, envelopes and vibrato move this often.
const STEP: Micros = 4000;
/// Messages that come closer together than this are taken in one step.
const SHORTEST_STEP: Micros = 1000;

/// The part of a driver that knows one device. See [`Device`](crate::Device) for an example.
pub trait Synth: Send {
    /// The voices that it has. Asked once.
    fn layout(&self) -> Layout;

    /// What it needs to play a timbre, or `None` if it cannot.
    fn needs(&self, timbre: Timbre) -> Option<Needs>;

    /// Takes note of the options that a score has for itself, and gives the voices that such a
    /// score has. Its notes bear `id` as their [`options`](Sound::options). By default a synth has
    /// no options.
    fn add_options(&mut self, _id: OptionsId, _options: &OwnOptions) -> Layout {
        self.layout()
    }

    /// The same as [`needs`](Self::needs), for a score that has options of its own.
    fn needs_with(&self, timbre: Timbre, _options: OptionsId) -> Option<Needs> {
        self.needs(timbre)
    }

    /// The card's own number for a voice, counting through its chips. By default it is the same.
    fn card_voice(&self, voice: usize) -> usize {
        voice
    }

    /// Silences the chip and sets it up, before anything is played.
    fn reset(&mut self, bus: &mut Bus<'_>);

    /// Makes each voice play its sound, or fall silent if it has none. This is called when
    /// something changes, and every 4 ms until there are no notes and the synth is silent.
    fn play(&mut self, voices: &[Option<Sound>], bus: &mut Bus<'_>);

    /// Whether every voice has died away.
    fn is_silent(&self) -> bool;

    /// Its way of playing samples. By default it has none, and they are heard only on a DAC.
    fn converter(&mut self) -> Option<&mut dyn Converter> {
        None
    }
}

/// Plays any number of scores, samples, logs and live sources at once on one device.
///
/// It is an endless [`Performance`]. Its present moment is the cycle up to which writes have been
/// taken, and whatever it is told takes effect then.
///
/// ```
/// use rheum_audio::{Channel, Command, Device, DeviceOptions, Message, Performance, Priority};
///
/// let mut driver = Device::named("tandy").unwrap().driver(&DeviceOptions::default());
/// let bell = driver.open(Priority(1));
/// let strike = Command::NoteOn { key: 81, velocity: 100 };
/// driver.send(bell, Message::Channel(Channel::new(1).unwrap(), strike));
///
/// let (mut writes, second) = (Vec::new(), u64::from(driver.hardware().clock_hz()));
/// driver.writes_before(second, &mut writes);
/// driver.stop(bell);
/// driver.writes_before(2 * second, &mut writes);
/// assert!(driver.is_idle());
/// ```
pub struct Driver {
    hardware: Hardware,
    synth: Box<dyn Synth>,
    arranger: Arranger,
    /// The options that scores have had for themselves, by [`OptionsId`], with the voices for each.
    own_options: Vec<(OwnOptions, Layout)>,
    sequencers: Vec<Sequencer>,
    /// One for each score, sample and log.
    strips: Vec<Strip>,
    ducking: Ducking,
    /// What each voice is playing, after the ducking.
    voices: Vec<Option<Sound>>,
    now: Micros,
    last_step: Micros,
    /// When a step is due for any reason but a score's next message.
    next_step: Option<Micros>,
    /// No step comes before this, so that the bus can never fall behind.
    earliest_step: Micros,
    schedule: Schedule,
    /// `None` if the device cannot play samples.
    sampler: Option<Sampler>,
    /// What the DAC holds, if there is one.
    dac: Option<Dac>,
    delayed_samples: Vec<DelayedSample>,
    /// The voices that samples have borrowed.
    lent: &'static [usize],
    /// `None` if no log is for this card.
    logs: Option<LogMixer>,
}

impl Driver {
    /// A driver that plays on `hardware` through `synth`.
    pub fn new(hardware: Hardware, mut synth: Box<dyn Synth>) -> Self {
        let mut schedule = Schedule::new(hardware);
        schedule.write(0, |bus| synth.reset(bus));
        let conversion = if hardware.has_dac() {
            Some(Conversion::of_dac(hardware))
        } else {
            synth.converter().map(|converter| converter.conversion())
        };
        let card_voices = (0..synth.layout().voices()).map(|voice| synth.card_voice(voice));
        Self {
            hardware,
            logs: LogMixer::new(hardware, card_voices.collect()),
            arranger: Arranger::new(synth.layout()),
            own_options: vec![(OwnOptions::default(), synth.layout())],
            synth,
            sequencers: Vec::new(),
            strips: Vec::new(),
            ducking: Ducking::new(hardware),
            voices: Vec::new(),
            now: 0,
            last_step: 0,
            next_step: None,
            earliest_step: 0,
            schedule,
            sampler: conversion.map(|conversion| Sampler::new(hardware, conversion)),
            dac: hardware.has_dac().then(Dac::default),
            delayed_samples: Vec::new(),
            lent: &[],
        }
    }

    /// Its present moment, counted from when it began.
    pub fn now(&self) -> Duration {
        Duration::from_micros(self.now as u64)
    }

    /// Starts a score. It ends by itself unless it repeats for ever.
    pub fn play(&mut self, score: &Score, playback: &Playback) -> Source {
        let (options, layout) = self.options_id(&playback.own_options);
        let player = self.arranger.open_with(playback.priority, options, layout);
        self.sequencers.push(Sequencer::start(score, playback, player, self.now));
        let source = player.source;
        self.add_strip(Strip::new(source, playback, Duration::ZERO));
        source
    }

    fn add_strip(&mut self, strip: Strip) {
        self.strips.push(strip);
        self.wake();
    }

    /// Opens a source with sixteen channels of its own, for [`send`](Self::send).
    pub fn open(&mut self, priority: Priority) -> Source {
        self.arranger.open(priority).source
    }

    /// Acts on a message as if the source had played it. A source that has ended ignores it.
    pub fn send(&mut self, source: Source, message: Message) {
        if let Some(player) = self.arranger.player(source) {
            player.apply(message, Hint::default(), self.now);
            self.wake();
        }
    }

    /// Changes which of a source's channels get voices first.
    pub fn set_channel_priority(&mut self, source: Source, channel: Channel, priority: Priority) {
        if let Some(player) = self.arranger.player(source) {
            player.channel_priorities[channel.index()] = priority;
        }
    }

    /// Ends a source. Its notes are let go, and die away as they do; a sample fades out.
    pub fn stop(&mut self, source: Source) {
        self.stop_at(source, self.now);
        if self.is_playing(source) {
            self.wake();
        }
    }

    fn stop_at(&mut self, source: Source, at: Micros) {
        let cycle = bus::cycle_at(self.hardware, at);
        self.delayed_samples.retain(|delayed| delayed.source != source);
        if let Some(sampler) = &mut self.sampler {
            sampler.stop(source, cycle);
        }
        if let Some(logs) = &mut self.logs {
            logs.stop(source, cycle);
        }
        self.sequencers.retain(|sequencer| sequencer.source != source);
        if let Some(player) = self.arranger.player(source) {
            player.close(at);
        }
    }

    /// Whether a source has yet to end, or its last notes to die away.
    pub fn is_playing(&self, source: Source) -> bool {
        self.arranger.is_playing(source)
            || self.delayed_samples.iter().any(|delayed| delayed.source == source)
            || self.sampler.as_ref().is_some_and(|sampler| sampler.is_playing(source))
            || self.logs.as_ref().is_some_and(|logs| logs.is_playing(source))
    }

    /// Whether no score, sample or log is running and every voice has been silenced.
    pub fn is_idle(&self) -> bool {
        self.step_due().is_none() && self.schedule.is_empty()
    }

    /// Plays a score through once, unheard, to see what becomes of its notes.
    pub(crate) fn report(mut self, score: &Score, playback: &Playback) -> Report {
        let once = Playback { start: Duration::ZERO, repeat: Repeat::ONCE, ..playback.clone() };
        let source = self.play(score, &once);
        if let Some(player) = self.arranger.player(source) {
            player.fates = Some(Vec::new());
        }
        while let Some(due) = self.step_due() {
            self.step(due);
            self.schedule.take_before(u64::MAX).for_each(drop);
        }
        Report::new(self.arranger.player(source).and_then(|it| it.fates.take()).unwrap_or_default())
    }

    /// Tells the synth of these options, unless it knows them already.
    fn options_id(&mut self, options: &OwnOptions) -> (OptionsId, Layout) {
        let known = self.own_options.iter().position(|(known, _)| known == options);
        let id = OptionsId(known.unwrap_or(self.own_options.len()));
        if known.is_none() {
            self.own_options.push((options.clone(), self.synth.add_options(id, options)));
        }
        (id, self.own_options[id.0].1.clone())
    }

    fn wake(&mut self) {
        self.next_step = Some(self.now);
    }

    fn step_due(&self) -> Option<Micros> {
        let of_logs = self.logs.as_ref().and_then(LogMixer::next_change_cycle);
        let due = (self.sequencers.iter().map(Sequencer::next_due))
            .chain(self.delayed_samples.iter().map(|delayed| delayed.due))
            .chain(of_logs.map(|cycle| bus::micros_at(self.hardware, cycle)))
            .chain(self.next_mix_change())
            .chain(self.next_step);
        Some(due.min()?.max(self.earliest_step))
    }

    fn step(&mut self, now: Micros) {
        self.sequencers.retain_mut(|sequencer| {
            self.arranger.player(sequencer.source).is_some_and(|player| sequencer.run(now, player))
        });
        self.start_due_samples(now);
        self.follow_mixes(now);
        let (cycle, was_converting) = (bus::cycle_at(self.hardware, now), self.is_converting());
        if let Some(logs) = &mut self.logs {
            logs.follow_clock(cycle, was_converting);
        }
        let borrows = self.settle_loan(now);
        self.withhold_voices(now);
        let voices = self.arranger.arrange(now, |timbre, id| self.synth.needs_with(timbre, id));
        voices.clone_into(&mut self.voices);
        self.balance(now);
        if let Some(logs) = &mut self.logs {
            logs.share_voices(&self.voices, self.lent, cycle);
        }
        if self.is_converting() {
            self.schedule.write_between_frames(now, |bus| self.synth.play(&self.voices, bus));
        } else {
            self.schedule.write(now, |bus| self.synth.play(&self.voices, bus));
        }
        if borrows {
            self.begin_frames(now);
        }

        let is_sounding = self.arranger.has_notes()
            || !self.synth.is_silent()
            || self.sampler.as_ref().is_some_and(|sampler| !sampler.is_idle())
            || self.logs.as_ref().is_some_and(|logs| !logs.is_idle());
        self.last_step = now;
        self.next_step = is_sounding.then_some(now + STEP);
        self.earliest_step = now + SHORTEST_STEP;
        self.wait_for_the_bus();
    }

    /// Gives up the writes that come before `cycle`, with those of any logs among them.
    fn take_writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        let made = self.schedule.take_before(cycle);
        match &mut self.logs {
            Some(logs) => logs.mix(made, cycle, writes),
            None => writes.extend(made),
        }
    }

    fn wait_for_the_bus(&mut self) {
        let free = bus::micros_at(self.hardware, self.schedule.free_cycle());
        self.earliest_step = self.earliest_step.max(free);
    }
}

impl Performance for Driver {
    fn hardware(&self) -> Hardware {
        self.hardware
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        self.now = bus::micros_at(self.hardware, cycle);
        let first = writes.len();
        loop {
            // A step waits until all of the last one's writes have found room.
            let step =
                self.step_due().filter(|&due| due < self.now && !self.schedule.has_waiting());
            let until = step.map_or(cycle, |due| bus::cycle_at(self.hardware, due));
            if self.play_frames_before(until, writes) {
                continue;
            }
            let Some(due) = step else { break };
            self.take_writes_before(until, writes);
            self.step(due);
        }
        self.take_writes_before(cycle, writes);
        if self.dac.is_some() {
            writes[first..].sort_by_key(|write| write.cycle);
        }
    }

    fn end_cycle(&self) -> Option<u64> {
        None
    }
}

/// A score or a sample on a device, from [`Device::perform`](crate::Device::perform) or
/// [`perform_sample`](crate::Device::perform_sample).
/// It ends when its last sound has died away, which it only knows on getting there.
pub struct ScorePerformance(pub(crate) Driver);

impl Performance for ScorePerformance {
    fn hardware(&self) -> Hardware {
        self.0.hardware
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        self.0.writes_before(cycle, writes);
    }

    fn end_cycle(&self) -> Option<u64> {
        // One more sample, so that the last write is heard.
        let end = self.0.schedule.free_cycle() + u64::from(self.0.hardware.cycles_per_sample());
        self.0.step_due().is_none().then_some(end)
    }
}
