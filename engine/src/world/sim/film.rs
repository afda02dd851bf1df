//! The film on show, as names and ticks. Its frame and its sound follow from those.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rheum_video::Scene;

use crate::game::{ArtKind, Film, FilmSource, Game, Name, Point, Rect};
use crate::world::sim::story::Manner;
use crate::world::vm::tasks::Wait;
use crate::world::{Serial, World};

/// Subtitles stay above a dialogue's choices, unless that leaves them fewer lines than this.
const MIN_SUBTITLE_LINES: i32 = 40;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) struct FilmPlayback {
    pub(in crate::world) film: Name,
    pub(in crate::world) segment: FilmSegment,
    /// A serial that is new for each showing and each lap, but not for a branch.
    pub(in crate::world) lap: Serial,
    /// At the world's tick `since_tick`, the film was at its own tick `from_tick`.
    pub(in crate::world) since_tick: u64,
    pub(in crate::world) from_tick: u64,
}

impl FilmPlayback {
    pub(in crate::world) fn is_valid(&self) -> bool {
        self.from_tick <= crate::world::save::MAX_COUNT
    }
}

/// What is to be played, and what happens at its end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) struct FilmSegment {
    pub(in crate::world) part: Option<Name>,
    pub(in crate::world) manner: Manner,
    /// A film that would never end by itself ends with this task, or the player could never go on.
    pub(in crate::world) task: Serial,
}

/// How far a film's playback has got at this tick.
struct FilmPosition<'a> {
    playback: &'a FilmPlayback,
    film: &'a Arc<Film>,
    /// The tick within the film, counted from its first frame.
    tick: u64,
}

impl FilmPosition<'_> {
    fn part(&self) -> Option<&Name> {
        self.playback.segment.part.as_ref()
    }

    fn frame(&self) -> usize {
        self.film.frame_at(self.tick, self.part())
    }

    /// The film's tick at which the part ends. However short its frames are, a part lasts for a
    /// tick.
    fn end_tick(&self) -> u64 {
        let frames = self.film.frames_of(self.part());
        self.film.tick_of(frames.end).max(self.film.tick_of(frames.start) + 1)
    }

    fn has_run_out(&self) -> bool {
        self.tick >= self.end_tick()
    }
}

fn check_part(film: &Film, name: &Name, segment: &FilmSegment) -> Result<()> {
    let Some(part) = &segment.part else { return Ok(()) };
    ensure!(film.has_part(part), "{name} has no part {part}");
    Ok(())
}

fn track_of<'a>(game: &'a Game, film: &Name) -> Option<&'a Name> {
    game.program.films.get(film)?.sound.as_ref()
}

impl World {
    fn film_position(&self) -> Option<FilmPosition<'_>> {
        let playback = self.activity.playback.as_ref()?;
        let played = self.activity.tick.saturating_sub(playback.since_tick);
        let film = self.game.media.films.get(&playback.film)?;
        Some(FilmPosition { playback, film, tick: playback.from_tick.saturating_add(played) })
    }

    /// The name of the film on show.
    pub fn film(&self) -> Option<&Name> {
        self.activity.playback.as_ref().map(|playback| &playback.film)
    }

    /// The tick at which the film on show last began or branched, and its sound track with it.
    pub fn film_since_tick(&self) -> Option<u64> {
        self.activity.playback.as_ref().map(|playback| playback.since_tick)
    }

    /// The film on show, and the number of its frame.
    pub(in crate::world) fn film_frame(&self) -> Option<(&Arc<Film>, usize)> {
        self.film_position().map(|now| (now.film, now.frame()))
    }

    /// The colours for which a card that shows a `kind` of art chooses its palette and dither: those
    /// of the film on show, or else of the room.
    pub fn scene(&self, kind: Option<ArtKind>) -> Cow<'_, Scene> {
        let palette = &self.game.art(kind).scenery(self.story.room.as_ref()).palette;
        match self.film_position() {
            Some(now) => Cow::Borrowed(&now.film.scene),
            None if self.has_lighting() => Cow::Owned(palette.lit_scene()),
            None => Cow::Borrowed(&palette.scene),
        }
    }

    /// A film has all the screen's lines, but for a panel of choices below the view.
    pub(in crate::world) fn film_lines(&self) -> i32 {
        let (view, choices) = (self.interface().view, self.interface().choices);
        let has_panel = self.choosing().is_some() && view.end.y <= choices.start.y;
        if has_panel { choices.start.y } else { self.game.program.screen().end.y }
    }

    /// Where speech goes while a film is on show.
    pub(in crate::world) fn subtitle_area(&self) -> Option<Rect> {
        let choices = self.choosing().map(|_| self.interface().choices.start.y);
        let foot = choices
            .filter(|&y| y >= MIN_SUBTITLE_LINES)
            .unwrap_or(self.game.program.screen().end.y);
        self.film().map(|_| Rect {
            end: Point { y: foot, ..self.game.program.screen().end },
            ..self.game.program.screen()
        })
    }

    /// Starts a film in place of any other.
    pub(in crate::world) fn play_film(&mut self, name: &Name, segment: FilmSegment) -> Result<()> {
        let film = self.game.media.films.get(name).context("unknown film")?;
        check_part(film, name, &segment)?;
        let from_tick = film.tick_of(film.frames_of(segment.part.as_ref()).start);
        if self.has_control() {
            self.cancel_pending_action();
        }
        self.stop_film();
        let (lap, since_tick) = (self.activity.next_serial(), self.activity.tick);
        self.activity.playback =
            Some(FilmPlayback { film: name.clone(), segment, lap, since_tick, from_tick });
        self.restart_track();
        Ok(())
    }

    pub(in crate::world) fn stop_film(&mut self) {
        if let Some(track) = self.film().and_then(|film| track_of(&self.game, film)).cloned() {
            self.stop_sound(&track, 0);
        }
        self.activity.playback = None;
    }

    pub(in crate::world) fn go_to_part(&mut self, segment: FilmSegment) -> Result<()> {
        let now = self.film_position().context("no film is on show")?;
        check_part(now.film, &now.playback.film, &segment)?;
        self.branch(now.film.tick_of(now.film.frames_of(segment.part.as_ref()).start), segment);
        Ok(())
    }

    /// Jumps to a frame. One outside the part that is being played leads on to the end of the whole
    /// film.
    pub(in crate::world) fn go_to_frame(&mut self, number: i32) -> Result<()> {
        let now = self.film_position().context("no film is on show")?;
        let frames = now.film.frames_of(None);
        let frame = usize::try_from(number).ok().filter(|it| frames.contains(it));
        let frame = frame.with_context(|| {
            let (name, last) = (&now.playback.film, frames.end - 1);
            format!("{name} has no frame {number}; its frames are 0 to {last}")
        })?;
        let mut segment = now.playback.segment.clone();
        segment.part.take_if(|part| !now.film.frames_of(Some(part)).contains(&frame));
        self.branch(now.film.tick_of(frame), segment);
        Ok(())
    }

    fn branch(&mut self, from_tick: u64, segment: FilmSegment) {
        let since_tick = self.activity.tick;
        let branched = |it| FilmPlayback { segment, since_tick, from_tick, ..it };
        self.activity.playback = self.activity.playback.take().map(branched);
        self.restart_track();
    }

    /// Starts the sound track afresh in step with the picture, for the rest of the part.
    fn restart_track(&mut self) {
        let Some(now) = self.film_position() else { return };
        let ticks = now.tick..now.end_tick();
        if let Some(track) = track_of(&self.game, &now.playback.film).cloned() {
            self.start_excerpt(&track, ticks);
        }
    }

    /// After a skip, the host has yet to learn how far the sound has got.
    pub(in crate::world) fn catch_track_up(&mut self) {
        let track = self.film().and_then(|film| track_of(&self.game, film));
        if track.is_some_and(|track| self.is_sounding(track)) {
            self.restart_track();
        }
    }

    /// The wait for a frame, or if none is given, for the end of the part.
    pub(in crate::world) fn wait_for_frame(&self, frame: Option<usize>) -> Wait {
        match &self.activity.playback {
            Some(playback) => Wait::Film { lap: playback.lap, frame },
            None => Wait::Tick(self.activity.tick),
        }
    }

    /// Whether a lap has come to a frame, or gone past it, or has ended.
    pub(in crate::world) fn has_film_reached(&self, lap: Serial, frame: Option<usize>) -> bool {
        self.film_position().is_none_or(|now| {
            now.playback.lap != lap
                || now.has_run_out()
                || frame.is_some_and(|frame| now.frame() >= frame)
        })
    }

    /// Stops or loops a film that has run out. This runs before the tick's tasks, so that one can
    /// follow a film with another and no room between.
    pub(in crate::world) fn end_film(&mut self) {
        let Some(now) = self.film_position() else {
            self.activity.playback = None;
            return;
        };
        let FilmPlayback { film, segment, .. } = now.playback;
        match segment.manner {
            Manner::Looping | Manner::Holding if !self.has_task(segment.task) => self.stop_film(),
            Manner::Once if now.has_run_out() => self.stop_film(),
            Manner::Looping if now.has_run_out() => {
                let (film, segment) = (film.clone(), segment.clone());
                self.play_film(&film, segment).unwrap_or_else(|_| self.stop_film());
            }
            _ => {}
        }
    }

    /// For the solver's leaps, and no part of play: holds the film back if a leap of `ticks` would
    /// take it past a frame that is waited for.
    pub(in crate::world) fn hold_film_back(&mut self, ticks: u64) {
        let Some(now) = self.film_position() else { return };
        let awaited = self.tasks().filter_map(|task| match task.wait {
            Some(Wait::Film { frame, .. }) => Some(now.film.tick_of(frame?).max(now.tick)),
            _ => None,
        });
        if let Some(tick) = awaited.min().filter(|&tick| tick < now.tick + ticks) {
            let since_tick = self.activity.tick + ticks;
            let braked = |it| FilmPlayback { since_tick, from_tick: tick, ..it };
            self.activity.playback = self.activity.playback.take().map(braked);
        }
    }

    /// The film on show, and its length in ticks.
    pub(in crate::world) fn film_as_declared(&self) -> Option<(FilmSource, u64)> {
        let now = self.film_position()?;
        let source = self.game.program.films.get(&now.playback.film)?;
        Some((source.clone(), now.film.print.reel().length().first_tick()))
    }

    /// Follows an edit: a film that has changed goes on from the same moment, and one that has gone
    /// ends.
    pub(in crate::world) fn renew_film(&mut self, old: Option<&(FilmSource, u64)>) {
        if old != self.film_as_declared().as_ref() {
            old.and_then(|(film, _)| film.sound.as_ref())
                .inspect(|track| self.stop_sound(track, 0));
            if let Some(now) = self.film_position() {
                let (tick, mut segment) = (now.tick, now.playback.segment.clone());
                segment.part.take_if(|part| !now.film.has_part(part));
                return self.branch(tick, segment);
            }
            self.activity.playback = None;
        }
    }
}
