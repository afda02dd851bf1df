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
        let (now, is_timed) = (self.now(), timing.boundary.is_some());
        let settled = if is_timed { now + NOTICE } else { now };
        if next == self.music() && self.is_on_the_way(next.as_ref(), bridge, timing, settled) {
            return;
        }
        self.story.music = next.as_ref().map(|piece| piece.sound.clone());
        self.story.music_section = next.as_ref().and_then(|piece| piece.section.clone());

        self.cancel_plans_after(settled);
        let is_next = |it: &ActiveSound| {
            it.course.repeats && next.as_ref().is_some_and(|next| it.is_of(next))
        };
        let present = self.activity.music.last().filter(|it| !it.has_left_by(settled));
        if present.is_some_and(is_next) {
            return;
        }
        let (has_present, bridge) = (present.is_some(), bridge.filter(|_| present.is_some()));
        let (mut time, mut fade_ticks) = (self.time_for(timing), timing.fade_ticks);
        self.bring_effects_forward(time);
        self.bring_glides_forward(time);
        // A tune that is still fading out comes back, and is not started over itself.
        let fading = self
            .activity
            .music
            .iter()
            .position(is_next)
            .filter(|_| time == now && bridge.is_none());
        let fading = fading.map(|index| self.activity.music.remove(index));
        self.leave_music_at(time, fade_ticks);
        if let Some(mut playing) = fading {
            playing.revive(now, fade_ticks);
            return self.activity.music.push(playing);
        }

        // What follows other music in time must not wait through silent bars.
        let is_joined = has_present && (is_timed || fade_ticks > 0 || bridge.is_some());
        if let Some(bridge) = bridge {
            time = self.add_music(bridge, false, is_joined, time, fade_ticks).unwrap_or(time);
            (fade_ticks, self.activity.mix.counts_beats) = (0, true);
        }
        if let Some(next) = next {
            self.add_music(&next, self.loops_as_music(&next.sound), is_joined, time, fade_ticks);
        }
    }

    /// Whether a change to the music that was last asked for would bring it no sooner, so that a script
    /// may ask as often as it likes.
    fn is_on_the_way(
        &mut self,
        next: Option<&Piece>,
        bridge: Option<&Piece>,
        timing: &Timing,
        settled: Duration,
    ) -> bool {
        let (time, music) = (self.time_for(timing), &self.activity.music);
        let Some(present) = music.iter().find(|it| !it.has_left_by(settled)) else { return false };
        let is_present = |piece: Option<&Piece>| piece.is_some_and(|piece| present.is_of(piece));
        let has_bridge = bridge.is_none_or(|bridge| music.iter().any(|it| it.is_of(bridge)));
        is_present(next) || is_present(bridge) || has_bridge && present.has_left_by(time)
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
        for playing in music.iter_mut() {
            playing.leave(now, time, fade_ticks);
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

    /// Makes what is sounding agree with an edited game. Music whose course has changed, or that is to
    /// follow such music, starts again.
    pub(in crate::world) fn adapt_sounds(&mut self) {
        let holds = |playing: &ActiveSound| {
            let Some(sound) = self.game.media.sounds.get(&playing.sound) else { return false };
            let section = playing.course.section.as_ref().map(|name| sound.section(name));
            section.is_none_or(|it| it.is_some_and(|it| it.start == playing.offset()))
        };
        let loops_as_before = |playing: &ActiveSound| {
            self.music().is_none_or(|it| !playing.is_of(&it))
                || playing.course.repeats == self.loops_as_music(&playing.sound)
        };
        let music = &self.activity.music;
        let is_kept = music.iter().all(holds) && music.last().is_none_or(loops_as_before);
        let effects = self
            .activity
            .sounds
            .iter()
            .filter(|it| holds(it) && (!it.course.repeats || self.loops_as_effect(&it.sound)));
        self.activity.sounds = effects.cloned().collect();
        if !is_kept {
            self.activity.music.clear();
            self.resume_music();
        }
    }

    fn loops_as_music(&self, sound: &Name) -> bool {
        self.game.program.sounds.get(sound).is_none_or(|it| it.looping != Some(Looping::Off))
    }
}
