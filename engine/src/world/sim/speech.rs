//! Lines of speech: how long they stay, and when their pages turn.

use std::sync::Arc;

use crate::font::breaks::page_starts;
use crate::game::{Colour, Name, Point};
use crate::world::sim::things::ThingView;
use crate::world::{Serial, World};

const MIN_TICKS: i32 = 50;
const TICKS_PER_CHARACTER: i32 = 4;
const WIDEST_LINE: i32 = 240;
const LINES_PER_PAGE: usize = 4;

/// How quickly lines of speech go by, from 1, the slowest, to 5.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(from = "i32", into = "i32")]
pub struct TextSpeed(u8);

impl TextSpeed {
    /// The highest level.
    pub const FASTEST: i32 = 5;

    fn percent_of_usual_time(self) -> i32 {
        [200, 140, 100, 70, 50][usize::from(self.0) - 1]
    }
}

impl Default for TextSpeed {
    fn default() -> Self {
        Self(3)
    }
}

impl From<i32> for TextSpeed {
    fn from(level: i32) -> Self {
        Self(level.clamp(1, Self::FASTEST) as u8)
    }
}

impl From<TextSpeed> for i32 {
    fn from(speed: TextSpeed) -> Self {
        speed.0.into()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) enum Voice {
    Thing(Name),
    /// The narrator, with any point on the screen above which the words go, and their colour.
    Narrator(Option<Point>, Option<Colour>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::world) struct Speech {
    pub(in crate::world) serial: Serial,
    pub(in crate::world) voice: Voice,
    /// Empty for talk in another room, which takes its time unseen.
    pub(in crate::world) text: Arc<str>,
    pub(in crate::world) since_tick: u64,
    pub(in crate::world) until_tick: u64,
    /// The time that the player has saved by turning pages.
    pub(in crate::world) skipped_ticks: u64,
    /// The sound that is heard for as long as the line stays.
    pub(in crate::world) recording: Option<Name>,
}

impl Speech {
    /// How far through its own time the line is.
    pub(in crate::world) fn elapsed_at(&self, tick: u64) -> u64 {
        tick - self.since_tick + self.skipped_ticks
    }
}

/// A line that has been begun, or a choice that has been made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Said {
    /// The words, in the language that the game is written in.
    pub text: Arc<str>,
    /// Who says the line. `None` for narration and for a choice.
    pub speaker: Option<Name>,
    /// Whether the speaker is in another room, and the line is no part of a cut-scene, a dialogue
    /// or the answer to the player's sentence.
    pub is_elsewhere: bool,
    /// The serial of the line's speech, or `None` for a choice.
    pub(in crate::world) speech: Option<Serial>,
}

impl Said {
    pub(in crate::world) fn choice(text: Arc<str>) -> Self {
        Self { text, speaker: None, is_elsewhere: false, speech: None }
    }
}

impl ThingView<'_> {
    pub(in crate::world) fn is_talking(self) -> bool {
        self.speech().is_some()
    }
}

impl World {
    /// Starts a line, in place of any that the same voice is saying. It stays for as long as its
    /// recording lasts, or without one for as long as it takes to read. `task` is the index of the
    /// task that says it.
    pub(in crate::world) fn say(
        &mut self,
        task: usize,
        voice: Voice,
        text: Arc<str>,
        recording: Option<Name>,
    ) -> Serial {
        let usual_ticks = MIN_TICKS + TICKS_PER_CHARACTER * text.chars().count() as i32;
        let until_tick = self.activity.after(match &recording {
            Some(sound) => self.ticks_of(sound),
            None => {
                usual_ticks.saturating_mul(self.activity.text_speed.percent_of_usual_time()) / 100
            }
        });
        let serial = self.activity.next_serial();
        let speaker = if let Voice::Thing(name) = &voice { Some(name.clone()) } else { None };
        let is_elsewhere = !self.has_players_attention(task)
            && speaker.as_ref().is_some_and(|name| self.is_in_another_room(name));
        // A room's own script may mean a voice to come from next door.
        let is_left_behind =
            is_elsewhere && self.activity.tasks.get(task).is_none_or(|it| it.room.is_none());
        self.output.said.push(Said {
            text: text.clone(),
            speaker,
            is_elsewhere,
            speech: Some(serial),
        });
        self.activity.speeches.retain(|speech| speech.voice != voice);
        self.activity.speeches.push(Speech {
            serial,
            voice,
            text: if is_left_behind { Arc::default() } else { text },
            since_tick: self.activity.tick,
            until_tick,
            skipped_ticks: 0,
            recording: recording.filter(|_| !is_left_behind),
        });
        serial
    }

    fn has_players_attention(&self, task: usize) -> bool {
        let task = self.activity.tasks.get(task);
        task.is_some_and(|task| task.holds > 0 || self.activity.answering == Some(task.serial))
    }

    /// A carried thing is where its carrier is. One that is nowhere is a voice-over, and belongs to
    /// every room.
    fn is_in_another_room(&self, name: &Name) -> bool {
        let thing = self.thing(name);
        let thing = thing.carrier().map_or(thing, |carrier| self.thing(carrier));
        thing.room().is_some() && !thing.is_on_show()
    }

    pub(in crate::world) fn end_speeches(&mut self) {
        self.activity.speeches.retain(|speech| speech.until_tick > self.activity.tick);
    }

    pub(in crate::world) fn widest_line(&self) -> i32 {
        WIDEST_LINE * self.game.program.zoom()
    }

    /// The font that a voice is written in, if that is not rheum's own.
    pub(in crate::world) fn font_name_of<'a>(&'a self, voice: &'a Voice) -> Option<&'a Name> {
        let own = match voice {
            Voice::Thing(name) => self.thing(name).declared.font.as_ref(),
            Voice::Narrator(..) => None,
        };
        own.or(self.interface().font.as_ref())
    }

    /// How long after its start each page of a line comes up, and last the line's whole length.
    /// This goes by the author's words and font, so that it is the same in every language. A text
    /// whose lines the author has broken stays on one page.
    pub(in crate::world) fn page_ticks(&self, speech: &Speech) -> Vec<u64> {
        let Speech { text, voice, .. } = speech;
        let lines = self.game.font(self.font_name_of(voice)).wrap(text, self.widest_line()).len();
        let count = if text.contains('\n') { 1 } else { lines.div_ceil(LINES_PER_PAGE) };
        let whole = speech.until_tick - speech.since_tick + speech.skipped_ticks;
        let tick_at = |offset: usize| whole * offset as u64 / text.len().max(1) as u64;
        page_starts(text, count).into_iter().map(tick_at).chain([whole]).collect()
    }

    /// Takes each line to its next page. One that is on its last ends, and so does one with a
    /// recording, which cannot be hurried.
    pub(in crate::world) fn turn_pages(&mut self) {
        let (mut speeches, now) = (std::mem::take(&mut self.activity.speeches), self.activity.tick);
        speeches.retain_mut(|speech| {
            let elapsed = speech.elapsed_at(now);
            let next = self.page_ticks(speech).into_iter().find(|&tick| tick > elapsed);
            let skipped = next.map_or(0, |next| next - elapsed);
            speech.skipped_ticks += skipped;
            speech.until_tick -= skipped;
            speech.recording.is_none() && speech.until_tick > now
        });
        self.activity.speeches = speeches;
    }
}
