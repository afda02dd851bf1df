//! The driver's part in mixing: it follows each source's [`Mix`], and lowers music under speech.

use std::time::Duration;

use super::mix::{Control, Mix, micros_in};
use super::{Driver, LogMixer, Playback, Role, Sampler};
use crate::arrange::{Gain, Micros, Priority, Sound, Source};
use crate::score::Channel;

pub(super) const HALF: Gain = Gain::ratio(1, 2);

/// What the mixer knows of one source.
#[derive(Debug)]
pub(super) struct Strip {
    source: Source,
    role: Role,
    priority: Priority,
    /// From the [`Playback`], before the mix.
    channel_volumes: [Gain; Channel::COUNT],
    /// Whether its own volume is 0.
    is_off: bool,
    /// How long before its end it must be stopped.
    lead: Duration,
    mix: Mix,
    /// When the mix was set.
    since: Micros,
    /// Whether the source has been given the gains at which the mix comes to rest.
    is_settled: bool,
}

impl Strip {
    pub(super) fn new(source: Source, playback: &Playback, lead: Duration) -> Self {
        Self {
            source,
            role: playback.role,
            priority: playback.priority,
            channel_volumes: playback.channel_volumes,
            is_off: playback.volume_percent == 0,
            lead,
            mix: Mix::default(),
            since: 0,
            is_settled: playback.volume_percent > 0,
        }
    }

    pub(super) fn end(&self) -> Option<Micros> {
        self.mix.end.map(|end| self.since + micros_in(end.saturating_sub(self.lead)))
    }

    fn gains(&self, now: Micros) -> impl Iterator<Item = (Control, Gain)> {
        let time = Duration::from_micros((now - self.since).max(0) as u64);
        let ramps = self.mix.ramps.iter().map(move |(control, ramp)| (*control, ramp.at(time)));
        ramps.chain(self.is_off.then_some((Control::Volume, Gain::SILENT)))
    }

    fn gain_of(&self, wanted: Control, now: Micros) -> Gain {
        let gains = self.gains(now).filter(|(control, _)| *control == wanted);
        gains.fold(Gain::FULL, |product, (_, gain)| product * gain)
    }

    fn gain(&self, now: Micros) -> Gain {
        self.gain_of(Control::Volume, now) * self.gain_of(Control::Fade, now)
    }

    fn is_moving(&self, now: Micros) -> bool {
        let ends = self.mix.ramps.iter().map(|(_, it)| it.delay.saturating_add(it.length));
        ends.max().is_some_and(|end| now < self.since + micros_in(end))
    }

    fn channel_volumes(&self, has_volume: bool, now: Micros) -> [Gain; Channel::COUNT] {
        let mut volumes = self.channel_volumes;
        let of_channels =
            self.gains(now).filter(|(control, _)| matches!(control, Control::Channel(_)));
        let whole = [Control::Volume, Control::Fade].map(|it| (it, self.gain_of(it, now)));
        for (control, gain) in of_channels.chain(whole) {
            let is_heard = gain > if control == Control::Volume { Gain::SILENT } else { HALF };
            let gain = match (has_volume, is_heard) {
                (true, _) => gain,
                (false, true) => Gain::FULL,
                (false, false) => Gain::SILENT,
            };
            let scaled = match control {
                Control::Channel(channel) => &mut volumes[channel.index()..=channel.index()],
                Control::Volume | Control::Fade => &mut volumes[..],
            };
            for volume in scaled {
                *volume = *volume * gain;
            }
        }
        volumes
    }
}

impl Driver {
    /// Gives a score, a sample or a log a plan of its gains and its end, in place of the last.
    pub fn set_mix(&mut self, source: Source, mix: Mix) {
        let Some(strip) = self.strips.iter_mut().find(|it| it.source == source) else { return };
        (strip.mix, strip.since, strip.is_settled) = (mix, self.now, false);
        if let Some(sequencer) = self.sequencers.iter_mut().find(|it| it.source == source) {
            sequencer.cut_at(strip.end());
        }
        self.wake();
    }

    /// Stops the sources whose time is up, and gives the rest their gains.
    pub(super) fn follow_mixes(&mut self, now: Micros) {
        let mut strips = std::mem::take(&mut self.strips);
        strips.retain_mut(|strip| {
            if let Some(end) = strip.end().filter(|&end| end <= now) {
                strip.mix.end = None;
                self.stop_at(strip.source, end);
            }
            if !std::mem::replace(&mut strip.is_settled, true) {
                strip.is_settled = !strip.is_moving(now);
                if let Some(player) = self.arranger.player(strip.source) {
                    player.channel_volumes = strip.channel_volumes(player.layout.has_volume, now);
                }
            }
            let is_muted = strip.gain_of(Control::Volume, now) == Gain::SILENT;
            if let Some(sampler) = &mut self.sampler {
                sampler.set_muted(strip.source, is_muted);
            }
            if let Some(logs) = &mut self.logs {
                logs.set_muted(strip.source, is_muted);
            }
            self.is_playing(strip.source)
        });
        self.strips = strips;
    }

    /// The next moment at which a mix makes a sudden change.
    pub(super) fn next_mix_change(&self) -> Option<Micros> {
        let starts = self.strips.iter().filter(|strip| !strip.is_settled).flat_map(|strip| {
            strip.mix.ramps.iter().map(|(_, ramp)| strip.since + micros_in(ramp.delay))
        });
        let starts = starts.filter(|&start| start > self.last_step);
        self.strips.iter().filter_map(Strip::end).chain(starts).min()
    }

    fn has_only_notes(&self) -> bool {
        self.sampler.as_ref().is_none_or(Sampler::is_idle)
            && self.logs.as_ref().is_none_or(LogMixer::is_idle)
    }

    /// How far the notes of a source are lowered for a sample that has some of their voices.
    fn loan_gain(&self, strip: &Strip) -> Gain {
        let loan = self.arranger.loan.filter(|loan| strip.priority <= loan.priority);
        loan.map_or(Gain::FULL, |loan| loan.notes_gain)
    }

    /// Works out how far the music must make way for speech, and gives the samples and the logs
    /// their gains. Notes are lowered in `self.voices`.
    pub(super) fn balance(&mut self, now: Micros) {
        if self.strips.iter().all(|it| it.role == Role::Effect) && self.has_only_notes() {
            return;
        }
        let (mut music_power, mut speech_level) = (0, 0);
        for strip in self.strips.iter().filter(|strip| strip.role != Role::Effect) {
            let gain = strip.gain(now);
            let level = self.sampler.as_ref().and_then(|it| it.level(strip.source));
            let level = gain.of(level.unwrap_or(0));
            if strip.role == Role::Speech {
                speech_level = speech_level.max(level);
                continue;
            }
            music_power += u64::from(level).pow(2);
            let logs = self.logs.iter().flat_map(|logs| logs.voice_gains(strip.source));
            music_power += self.ducking.power_of(logs.map(|voice| voice * gain));
            // The notes are reckoned as they would be with no sample playing.
            let notes = self.voices.iter().flatten().filter(|it| it.note.source() == strip.source);
            let lowered = u64::from(self.loan_gain(strip).of(1000).max(1));
            music_power += self.ducking.power_of_notes(notes) * 1_000_000 / lowered.pow(2);
        }
        let ducked = self.ducking.follow(music_power, speech_level, now);

        let has_volume = self.arranger.layout().has_volume;
        for strip in self.strips.iter().filter(|it| it.role == Role::Music && ducked < Gain::FULL) {
            // What the notes have already given up for a sample counts towards the ducking.
            let [wanted, given] = [ducked, self.loan_gain(strip)].map(|it| it.of(1 << 16).into());
            let further = Gain::ratio(wanted, u64::max(given, 1));
            let is_its_own = |sound: &&mut Sound| sound.note.source() == strip.source;
            for voice in &mut self.voices {
                voice.take_if(|it| !has_volume && ducked <= HALF && is_its_own(&it));
                if let Some(sound) = voice.as_mut().filter(is_its_own) {
                    lower(sound, further);
                }
            }
        }
        for strip in &self.strips {
            let gain =
                strip.gain(now) * if strip.role == Role::Music { ducked } else { Gain::FULL };
            let loan_gain = self.loan_gain(strip);
            if let Some(sampler) = &mut self.sampler {
                sampler.set_gain(strip.source, gain);
            }
            if let Some(logs) = &mut self.logs {
                let gain = gain.min(strip.gain(now) * loan_gain);
                logs.set_gain(strip.source, gain, strip.gain_of(Control::Fade, now) > HALF);
            }
        }
    }
}

fn lower(sound: &mut Sound, gain: Gain) {
    sound.gain = sound.gain * gain;
    sound.stereo_gain = sound.stereo_gain.map(|side| side * gain);
}
