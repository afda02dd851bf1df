//! The piano rolls of a tune: what each voice of a device plays, and what the device leaves out.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::time::Duration;

use minijinja::{Value, context};
use rheum_audio::{Channel, Fate, Report};

const PIXELS_PER_SECOND: f64 = 50.0;
/// A short tune is stretched to this width.
const LEAST_WIDTH: f64 = 1000.0;
const KEY_HEIGHT: usize = 4;
/// The rows above the highest key, which hold the times.
const TOP_ROWS: usize = 4;
/// The rows below the lowest key, among which the drums are spread by their keys.
const DRUM_ROWS: u8 = 6;
const SECONDS_PER_LINE: usize = 5;

/// The scale that all the rolls of one tune share.
pub(super) struct Roll {
    lowest_key: u8,
    highest_key: u8,
    seconds: f64,
    pixels_per_second: f64,
}

impl Roll {
    /// A scale for the first `seconds` of these reports.
    pub(super) fn new<'a>(reports: impl Iterator<Item = &'a Report>, seconds: f64) -> Self {
        let is_shown = |start: Duration| start.as_secs_f64() < seconds;
        // The octave above middle C is always there, to give a tune of one note some height.
        let mut keys = BTreeSet::from([60, 72]);
        for report in reports {
            let notes = report.notes().iter().filter(|it| !it.is_drum && is_shown(it.start));
            keys.extend(notes.map(|note| note.key));
            let turns = report.turns().iter().filter(|it| !report.notes()[it.note].is_drum);
            keys.extend(turns.filter(|it| is_shown(it.start)).map(|turn| turn.key));
        }
        Self {
            lowest_key: keys.first().copied().unwrap_or_default(),
            highest_key: keys.last().copied().unwrap_or_default(),
            seconds,
            pixels_per_second: PIXELS_PER_SECOND.max(LEAST_WIDTH / seconds),
        }
    }

    /// What the template needs to draw one device's roll.
    pub(super) fn of(&self, report: &Report) -> Value {
        let width = (self.seconds * self.pixels_per_second).round() as usize;
        let height = self.y(DRUM_ROWS - 1, true) + KEY_HEIGHT;
        let octaves: Vec<_> = (self.lowest_key..=self.highest_key)
            .filter(|key| key % 12 == 0)
            .map(|key| (format!("C{}", i32::from(key / 12) - 1), self.y(key, false)))
            .collect();
        let times: Vec<_> = (0..self.seconds.ceil() as usize)
            .step_by(SECONDS_PER_LINE)
            .map(|it| (it, (it as f64 * self.pixels_per_second) as usize))
            .map(|(it, x)| (format!("{}:{:02}", it / 60, it % 60), x))
            .collect();
        let across = octaves.iter().map(|(_, y)| format!("M0 {y}h{width}"));
        let lines: String =
            across.chain(times.iter().map(|(_, x)| format!("M{x} 0v{height}"))).collect();
        let [cut, lost] = [Fate::Cut, Fate::Lost].map(|fate| {
            let mut path = String::new();
            for note in report.notes().iter().filter(|note| note.fate == fate) {
                self.draw(&mut path, note.start, note.length, note.key, note.is_drum);
            }
            path
        });
        let (drums_y, voices) = (self.y(DRUM_ROWS / 2, true), self.voices(report));
        context! { width, height, octaves, drums_y, times, lines, cut, lost, voices }
    }

    /// Each voice that plays anything, with its notes as an SVG path.
    fn voices(&self, report: &Report) -> Vec<Value> {
        let mut voices: BTreeMap<usize, (String, BTreeSet<Channel>)> = BTreeMap::new();
        for turn in report.turns() {
            let (note, (path, channels)) =
                (report.notes()[turn.note], voices.entry(turn.voice).or_default());
            self.draw(path, turn.start, turn.length, turn.key, note.is_drum);
            channels.insert(note.channel);
        }
        let facts = |(voice, (notes, channels)): (usize, (String, BTreeSet<Channel>))| {
            let channels: Vec<_> = channels.iter().map(|it| format!("channel {it}")).collect();
            // From green to magenta, since red and yellow mean lost and cut.
            let (hue, lightness) = (90 + (90 + voice * 137) % 230, [60, 78][voice / 4 % 2]);
            let colour = format!("hsl({hue} 90% {lightness}%)");
            context! { number => voice + 1, colour, notes, channels => channels.join(", ") }
        };
        voices.into_iter().map(facts).collect()
    }

    /// Adds a stroke to an SVG path. It stops short, so that repeated notes are seen apart.
    fn draw(&self, path: &mut String, start: Duration, length: Duration, key: u8, is_drum: bool) {
        if start.as_secs_f64() < self.seconds {
            let [x, width] = [start, length].map(|it| it.as_secs_f64() * self.pixels_per_second);
            let _ = write!(path, "M{x:.1} {}h{:.1}", self.y(key, is_drum), (width - 1.0).max(1.0));
        }
    }

    /// The middle of a key's row.
    fn y(&self, key: u8, is_drum: bool) -> usize {
        let row = if is_drum {
            self.highest_key - self.lowest_key + 3 + key % DRUM_ROWS
        } else {
            self.highest_key.saturating_sub(key)
        };
        (TOP_ROWS + usize::from(row)) * KEY_HEIGHT + KEY_HEIGHT / 2
    }
}
