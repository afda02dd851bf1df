//! The console in the window: a line to type in, what has been said, and the source at a stop.

use std::collections::VecDeque;

use rheum_frontend::controls::{Key, NamedKey};
use rheum_video::{Rgb, Rgbi};
use rustyline::history::{FileHistory, History, SearchDirection};

use super::pen::{Pen, fill};
use super::text_line::TextLine;
use crate::workshop::{SourceLine, Vocabulary, history_path};
use rheum_engine::font::Font;
use rheum_engine::game::{Point, Rect};
use rheum_frontend::controls::KeyPress;
use rheum_frontend::export::{PANEL, RgbCanvas};

const MAX_LINES: usize = 1000;
const PAGE_LINES: isize = 4;
/// The rows of the dock, which takes at most half of the window.
const ROWS: i32 = 12;
/// How many lines of source are shown on either side of a stop.
pub(super) const SOURCE_RADIUS: u32 = 2;
const HEADING: Rgb = Rgb::from_hex(0x18_3060);
const SOURCE: Rgb = Rgb::from_hex(0x20_2030);
const CURRENT_LINE: Rgb = Rgb::from_hex(0x50_4810);
const MAX_SUGGESTIONS: usize = 40;

/// What a line of the transcript is, which decides its colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MessageKind {
    Plain,
    Typed,
    Fault,
}

pub(super) struct Prompt {
    line: TextLine,
    history: FileHistory,
    /// How many entries back the line has been taken from, and what was being typed before that.
    recalled: (usize, String),
    transcript: VecDeque<(String, MessageKind)>,
    /// How many lines of the transcript lie below the view.
    scrolled: usize,
}

impl Prompt {
    pub(super) fn new() -> Self {
        let mut history = FileHistory::new();
        // The history is a convenience, and there is none the first time.
        history_path().inspect(|path| _ = history.load(path));
        let greeting = ("`help` lists what to type".into(), MessageKind::Plain);
        Self {
            line: TextLine::default(),
            history,
            recalled: Default::default(),
            transcript: [greeting].into(),
            scrolled: 0,
        }
    }

    pub(super) fn add(&mut self, text: &str, kind: MessageKind) {
        self.transcript.push_back((text.into(), kind));
        self.transcript.drain(..self.transcript.len().saturating_sub(MAX_LINES));
    }

    pub(super) fn scroll(&mut self, back: isize) {
        self.scrolled = self.scrolled.saturating_add_signed(back).min(self.transcript.len() - 1);
    }

    /// Handles a key, and returns the line if the key was Enter.
    pub(super) fn press(
        &mut self,
        press: &KeyPress,
        vocabulary: impl FnOnce() -> Vocabulary,
    ) -> Option<String> {
        match press.key.as_ref() {
            Key::Named(NamedKey::Enter) => return Some(self.enter()),
            Key::Named(NamedKey::ArrowUp) => self.recall(self.recalled.0 + 1)?,
            Key::Named(NamedKey::ArrowDown) => self.recall(self.recalled.0.checked_sub(1)?)?,
            Key::Named(NamedKey::PageUp) => self.scroll(PAGE_LINES),
            Key::Named(NamedKey::PageDown) => self.scroll(-PAGE_LINES),
            Key::Named(NamedKey::Tab) => self.complete(&vocabulary()),
            _ => self.line.press(press),
        }
        None
    }

    fn enter(&mut self) -> String {
        let line = std::mem::take(&mut self.line).text();
        (self.recalled, self.scrolled) = Default::default();
        self.history.add(&line).ok();
        history_path().inspect(|path| _ = self.history.append(path));
        line
    }

    /// Replaces the line with the history's entry that is `back` from its end. 0 brings back what
    /// was being typed.
    fn recall(&mut self, back: usize) -> Option<()> {
        let index = self.history.len().checked_sub(back)?;
        if self.recalled.0 == 0 {
            self.recalled.1 = self.line.text();
        }
        let entry = self.history.get(index, SearchDirection::Forward).ok()?;
        self.line = TextLine::of(entry.map_or(self.recalled.1.clone(), |it| it.entry.into()));
        self.recalled.0 = back;
        Some(())
    }

    /// Completes the word as far as all its candidates agree. If that adds nothing, lists the
    /// candidates.
    fn complete(&mut self, vocabulary: &Vocabulary) {
        let (start, words) = vocabulary.complete(&self.line.before);
        let shared = rustyline::completion::longest_common_prefix(&words).unwrap_or_default();
        if start + shared.len() > self.line.before.len() {
            self.line.before.replace_range(start.., shared);
        } else if words.len() > 1 {
            let more = if words.len() > MAX_SUGGESTIONS { "  …" } else { "" };
            self.add(
                &(words[..words.len().min(MAX_SUGGESTIONS)].join("  ") + more),
                MessageKind::Plain,
            );
        }
    }

    /// The dock at the bottom of a window.
    pub(super) fn area(size @ (width, height): (usize, usize)) -> Rect {
        let (pen, end) = (Pen::for_window(size), Point::new(width as i32, height as i32));
        Rect { start: Point::new(0, end.y - (ROWS * pen.line_height()).min(end.y / 2)), end }
    }

    /// Draws the dock: a heading, any `source` around a stop, the transcript, and the line.
    pub(super) fn draw(
        &self,
        canvas: &mut RgbCanvas,
        heading: &str,
        source: &[SourceLine],
        prompt_text: &str,
    ) {
        let (area, pen) = (Self::area(canvas.size()), Pen::for_window(canvas.size()));
        let (margin, rows) = (2 * pen.scale, area.size().y / pen.line_height());
        let width = area.size().x - 2 * margin;
        let row_area = |row: i32| {
            Rect::sized(
                area.start + Point::new(0, row * pen.line_height()),
                Point::new(area.size().x, pen.line_height()),
            )
        };
        let corner = |row, x| row_area(row).start + Point::new(margin + x, 0);
        fill(canvas, area, PANEL);
        fill(canvas, row_area(0), HEADING);
        pen.write(canvas, heading, corner(0, 0), width, Rgb::WHITE);

        let gutter = pen.width_of("00000 ");
        for (line, row) in source.iter().zip(1..) {
            let (paper, ink) = if line.is_current {
                (CURRENT_LINE, Rgbi::White)
            } else {
                (SOURCE, Rgbi::LightGrey)
            };
            fill(canvas, row_area(row), paper);
            pen.write(
                canvas,
                &line.number.to_string(),
                corner(row, 0),
                gutter,
                Rgbi::LightCyan.rgb(),
            );
            // The font's space is narrow, and would hide the indentation.
            let code = line.text.trim_start();
            let indent = line.text[..line.text.len() - code.len()].replace('\t', "  ").len() as i32
                * pen.width_of("0");
            let left = gutter + indent.min(width / 3);
            pen.write(canvas, code, corner(row, left), width - left, ink.rgb());
        }

        let shown = self.transcript.iter().rev().skip(self.scrolled).flat_map(|(text, kind)| {
            Font::builtin()
                .wrap(text, width / pen.scale)
                .into_iter()
                .rev()
                .map(|line| (line, *kind))
        });
        for ((line, kind), row) in shown.zip((1 + source.len() as i32..rows - 1).rev()) {
            let colour = match kind {
                MessageKind::Plain => Rgbi::White,
                MessageKind::Typed => Rgbi::Yellow,
                MessageKind::Fault => Rgbi::LightRed,
            };
            pen.write(canvas, line, corner(row, 0), width, colour.rgb());
        }

        let (left, yellow) = (pen.width_of(prompt_text), Rgbi::Yellow.rgb());
        pen.write(canvas, prompt_text, corner(rows - 1, 0), width, yellow);
        self.line.draw(canvas, pen, corner(rows - 1, left), width - left, yellow);
    }
}
