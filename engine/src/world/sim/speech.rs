//! Lines of speech: how long they stay, and where on the screen they go.

use std::sync::Arc;

use rheum_video::Rgb;

use crate::game::{Colour, Name, Point, Rect};
use crate::translation::Role;
use crate::world::render::canvas::Canvas;
use crate::world::sim::things::ThingView;
use crate::world::{Serial, World};

const MIN_TICKS: i32 = 50;
const TICKS_PER_CHARACTER: i32 = 4;
const WIDEST_LINE: i32 = 240;
/// Room for the outline, and one more: Hercules shows no line 199.
const MARGIN: i32 = 2;
const GAP_ABOVE_HEAD: i32 = 4;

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
    pub(in crate::world) text: Arc<str>,
    pub(in crate::world) since_tick: u64,
    pub(in crate::world) until_tick: u64,
    /// The sound that is heard for as long as the line stays.
    pub(in crate::world) recording: Option<Name>,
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
        self.world
            .activity
            .speeches
            .iter()
            .any(|speech| matches!(&speech.voice, Voice::Thing(name) if name == self.name))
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
            text,
            since_tick: self.activity.tick,
            until_tick,
            recording,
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

    pub(in crate::world) fn draw_speeches(&self, canvas: &mut Canvas) {
        let subtitles = self.subtitle_area();
        let (view, margin) =
            (subtitles.unwrap_or(self.interface().view), Point::new(MARGIN, MARGIN));
        let mut taken: Vec<Rect> = Vec::new();
        for speech in &self.activity.speeches {
            let (font, colour, anchor) = match &speech.voice {
                Voice::Narrator(at, colour) => (None, *colour, *at),
                Voice::Thing(name) => {
                    let thing = self.thing(name);
                    let head = Point::new(thing.position().x, thing.top() - GAP_ABOVE_HEAD);
                    let colour = thing.changes.talk_colour.or(thing.declared.talk_colour);
                    (
                        thing.declared.font.as_ref(),
                        colour,
                        (thing.is_on_show() && subtitles.is_none())
                            .then(|| head + self.room_offset()),
                    )
                }
            };
            let font = self.font_for(font.or(self.interface().font.as_ref()));
            let area = if matches!(speech.voice, Voice::Narrator(Some(_), _)) {
                Rect::SCREEN
            } else {
                view
            };
            let area = Rect { start: area.start + margin, end: area.end - margin };

            // What is too tall for the view is shown a page at a time.
            let role = match &speech.voice {
                Voice::Thing(name) => Role::Line(name.clone()),
                Voice::Narrator(..) => Role::Narration,
            };
            let text = self.translate(&speech.text, &role);
            let lines = font.wrap(&text, WIDEST_LINE.min(area.size().x));
            let pages: Vec<_> =
                lines.chunks((area.size().y / font.line_height()).max(1) as usize).collect();
            let (elapsed, whole) =
                (self.activity.tick - speech.since_tick, speech.until_tick - speech.since_tick);
            let page = pages
                [((elapsed * pages.len() as u64 / whole.max(1)) as usize).min(pages.len() - 1)];

            let width = page.iter().map(|line| font.width_of(line)).max().unwrap_or(0);
            let size = Point::new(width, page.len() as i32 * font.line_height());
            let anchor =
                anchor.unwrap_or(Point::new(area.centre().x, subtitles.map_or(0, |it| it.end.y)));
            let block = place(size, anchor, area, &taken);
            taken.push(block);
            let ink = self.ink(colour.unwrap_or(Rgb::WHITE.into()));
            for (line, row) in page.iter().zip(0..) {
                let corner = block.start
                    + Point::new((width - font.width_of(line)) / 2, row * font.line_height());
                canvas.write(font, line, corner, ink, Rect::SCREEN);
            }
        }
    }
}

/// A block of `size` just above `anchor`, moved as little as keeps it in `area` and off `taken`.
fn place(size: Point, anchor: Point, area: Rect, taken: &[Rect]) -> Rect {
    let corners = Rect { end: area.end - size + Point::new(1, 1), ..area };
    let wanted = corners.nearest(anchor - Point::new(size.x / 2, size.y));
    let beside = taken.iter().flat_map(|other| [other.start.y - size.y, other.end.y]);
    let tries = [wanted.y].into_iter().chain(beside).map(|y| Point::new(wanted.x, y));
    let is_free = |&corner: &Point| {
        corners.contains(corner)
            && taken.iter().all(|it| it.within(Rect::sized(corner, size)).is_empty())
    };
    Rect::sized(
        tries.filter(is_free).min_by_key(|corner| corner.y.abs_diff(wanted.y)).unwrap_or(wanted),
        size,
    )
}
