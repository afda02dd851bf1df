//! The music: what is playing, and what is planned to follow it.
//!
//! A change on a beat, bar or marker is worked out as soon as it is asked for. It leaves a list of
//! playings with their times: the tune that is to end, any bridge, and the tune that is to start.

use std::time::Duration;

use super::playing::{ActiveSound, Course, tick_from};
use crate::game::sound_source::Looping;
use crate::game::{Boundary, Name};
use crate::world::World;

/// A boundary that is nearer than this is passed over, so that the host has time to meet it.
pub(crate) const NOTICE: Duration = Duration::from_millis(100);
/// The most tunes that may be fading out at once.
const MAX_FADING: usize = 3;

/// When a change begins, and how long it takes. By default it is made at once.
#[derive(Clone, Debug, Default)]
pub(in crate::world) struct Timing {
    pub(in crate::world) boundary: Option<Boundary>,
    pub(in crate::world) fade_ticks: u32,
}

/// A sound, or one section of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::world) struct Piece {
    pub(in crate::world) sound: Name,
    pub(in crate::world) section: Option<Name>,
}

impl ActiveSound {
    fn is_of(&self, piece: &Piece) -> bool {
        self.sound == piece.sound && self.course.section == piece.section
    }

    fn has_left_by(&self, time: Duration) -> bool {
        self.exit().is_some_and(|exit| exit <= time)
    }
}

impl World {
    /// The music that the story has asked for, which may have yet to start.
    pub(in crate::world) fn music(&self) -> Option<Piece> {
        Some(Piece { sound: self.story.music.clone()?, section: self.story.music_section.clone() })
    }

    /// The music's first such boundary at `time` or later. The end of a piece is a boundary of every
    /// kind but a named marker.
    fn music_boundary_from(&self, boundary: &Boundary, time: Duration) -> Option<Duration> {
        self.activity.music.iter().filter(|playing| !playing.has_left_by(time)).find_map(
            |playing| {
                let sound = self.game.media.sounds.get(&playing.sound)?;
                let next = playing.boundary_from(sound, boundary, time);
                let next = next.filter(|&next| playing.exit().is_none_or(|exit| next <= exit));
                next.or(playing.exit().filter(|_| !matches!(boundary, Boundary::Named(_))))
            },
        )
    }

    /// When a change is to begin. One that waits for a marker which will not come waits for the end
    /// of the pass, and with no music there is nothing to wait for.
    pub(super) fn time_for(&mut self, timing: &Timing) -> Duration {
        let now = self.now();
        let Some(boundary) = &timing.boundary else { return now };
        self.activity.mix.counts_beats = true;
        let next = |boundary| self.music_boundary_from(boundary, now + NOTICE);
        next(boundary).or_else(|| next(&Boundary::End)).unwrap_or(now)
    }

    /// The tick at which the music next reaches a boundary, or this one if it never will.
    pub(in crate::world) fn tick_of_next(&mut self, boundary: &Boundary) -> u64 {
        self.activity.mix.counts_beats = true;
        let next = self.music_boundary_from(boundary, self.now() + Duration::from_micros(1));
        next.map_or(self.activity.tick, tick_from)
    }

    /// Changes the music, in place of any change that is planned. Music that is playing already
    /// goes on from where it is. A bridge is played once, between the old music and the new.
    pub(in crate::world) fn change_music(
        &mut self,
        next: Option<Piece>,
        bridge: Option<&Piece>,
        timing: &Timing,
    ) {
        let is_planned = |piece| self.activity.music.last().is_some_and(|it| it.is_of(piece));
        if next == self.music() && next.as_ref().is_some_and(is_planned) {
            return;
        }
        self.story.music = next.as_ref().map(|piece| piece.sound.clone());
        self.story.music_section = next.as_ref().and_then(|piece| piece.section.clone());

        let (now, is_timed) = (self.now(), timing.boundary.is_some());
        let settled = if is_timed { now + NOTICE } else { now };
        self.cancel_plans_after(settled);
        let present = self.activity.music.last().filter(|it| !it.has_left_by(settled));
        if present.zip(next.as_ref()).is_some_and(|(it, next)| it.is_of(next) && it.course.repeats)
        {
            return;
        }
        let bridge = bridge.filter(|_| present.is_some());
        let (mut time, mut fade_ticks) = (self.time_for(timing), timing.fade_ticks);
        self.leave_music_at(time, fade_ticks);

        // What follows other music in time must not wait through silent bars.
        let is_joined = is_timed && time > now || bridge.is_some();
        if let Some(bridge) = bridge {
            time = self.add_music(bridge, false, is_joined, time, fade_ticks).unwrap_or(time);
            (fade_ticks, self.activity.mix.counts_beats) = (0, true);
        }
        if let Some(next) = next {
            let looping = self.game.program.sounds.get(&next.sound).map(|it| &it.looping);
            self.add_music(
                &next,
                looping != Some(&Some(Looping::Off)),
                is_joined,
                time,
                fade_ticks,
            );
        }
    }

    /// Drops what was to start after `time`, and lets what was to give way to it go on.
    fn cancel_plans_after(&mut self, time: Duration) {
        self.activity.music.retain(|playing| playing.start() <= time);
        if let Some(playing) = self.activity.music.last_mut().filter(|it| !it.has_left_by(time))
            && let Some(sound) = self.game.media.sounds.get(&playing.sound)
        {
            playing.set_exit(playing.natural_end(sound), 0);
        }
    }

    fn leave_music_at(&mut self, time: Duration, fade_ticks: u32) {
        let now = self.now();
        let music = &mut self.activity.music;
        for playing in music.iter_mut().filter(|playing| !playing.has_left_by(time)) {
            playing.set_exit(Some(time), fade_ticks);
        }
        // A change that is made at once cuts short whatever is fading out.
        let kept = if time == now && fade_ticks == 0 { 0 } else { MAX_FADING };
        music.drain(..music.len().saturating_sub(kept));
    }

    /// Adds a playing to the music, and gives its end if it has one.
    fn add_music(
        &mut self,
        piece: &Piece,
        repeats: bool,
        is_joined: bool,
        start: Duration,
        fade_ticks: u32,
    ) -> Option<Duration> {
        let sound = self.game.media.sounds.get(&piece.sound)?.clone();
        let section = piece.section.as_ref().and_then(|name| sound.section(name));
        let from = section.map(|it| it.start).or(is_joined.then(|| sound.first_bar()));
        let from_micros = from.unwrap_or_default().as_micros() as u64;
        let course = Course { section: piece.section.clone(), from_micros, repeats };
        let mut playing = self.new_playing(&piece.sound, course);
        playing.set_start(start, fade_ticks);
        let end = playing.natural_end(&sound);
        playing.set_exit(end, 0);
        self.activity.music.push(playing);
        end
    }

    pub(super) fn end_music(&mut self) {
        let (tick, music) = (self.activity.tick, &mut self.activity.music);
        if music.extract_if(.., |it| it.until_tick.is_some_and(|until| until <= tick)).count() > 0
            && music.is_empty()
        {
            (self.story.music, self.story.music_section) = (None, None);
        }
    }

    /// Starts the story's music afresh, in a world in which none is playing.
    pub(in crate::world) fn resume_music(&mut self) {
        self.change_music(self.music(), None, &Timing::default());
    }

    /// Stops whatever plays a sound or a section that an edit has taken away.
    pub(in crate::world) fn forget_missing_sounds(&mut self) {
        let sounds = &self.game.program.sounds;
        let exists = |playing: &ActiveSound| {
            let section = playing.course.section.as_ref();
            let sound = sounds.get(&playing.sound);
            sound.is_some_and(|it| section.is_none_or(|name| it.sections.contains_key(name)))
        };
        let is_music_lost = !self.activity.music.iter().all(exists);
        self.activity.sounds.retain(exists);
        if is_music_lost {
            self.activity.music.clear();
            self.resume_music();
        }
    }
}
