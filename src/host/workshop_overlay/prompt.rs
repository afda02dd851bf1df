//! The console in the window: a line to type in, and what has been said above it.

use std::collections::VecDeque;

use rheum_frontend::controls::{Key, NamedKey};
use rheum_video::{Rgb, Rgbi};
use rustyline::history::{FileHistory, History, SearchDirection};

use crate::workshop::{Vocabulary, history_path};
use rheum_engine::font::Font;
use rheum_frontend::controls::KeyPress;
use rheum_frontend::export::RgbCanvas;
use rheum_frontend::export::{PANEL, text_scale};

const MAX_LINES: usize = 1000;
const PAGE_LINES: isize = 8;
const MAX_SUGGESTIONS: usize = 40;

/// What a line of the transcript is, which decides its colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MessageKind {
    Plain,
    Typed,
    Fault,
}

pub(super) struct Prompt {
    /// The line being typed: the text before the cursor, and the text after it.
    line: [String; 2],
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
            line: Default::default(),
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
        let [before, after] = &mut self.line;
        match press.key.as_ref() {
            Key::Named(NamedKey::Enter) => return Some(self.enter()),
            Key::Character("u") if press.is_control => before.clear(),
            _ if !press.text.is_empty() => before.push_str(&press.text),
            Key::Named(NamedKey::Backspace) => _ = before.pop(),
            Key::Named(NamedKey::Delete) if !after.is_empty() => _ = after.remove(0),
            Key::Named(NamedKey::ArrowLeft) => after.insert(0, before.pop()?),
            Key::Named(NamedKey::ArrowRight) if !after.is_empty() => before.push(after.remove(0)),
            Key::Named(NamedKey::Home) => after.insert_str(0, &std::mem::take(before)),
            Key::Named(NamedKey::End) => before.push_str(&std::mem::take(after)),
            Key::Named(NamedKey::ArrowUp) => self.recall(self.recalled.0 + 1)?,
            Key::Named(NamedKey::ArrowDown) => self.recall(self.recalled.0.checked_sub(1)?)?,
            Key::Named(NamedKey::PageUp) => self.scroll(PAGE_LINES),
            Key::Named(NamedKey::PageDown) => self.scroll(-PAGE_LINES),
            Key::Named(NamedKey::Tab) => self.complete(&vocabulary()),
            _ => {}
        }
        None
    }

    fn enter(&mut self) -> String {
        let line = std::mem::take(&mut self.line).concat();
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
            self.recalled.1 = self.line.concat();
        }
        let entry = self.history.get(index, SearchDirection::Forward).ok()?;
        self.line = [entry.map_or(self.recalled.1.clone(), |it| it.entry.into()), String::new()];
        self.recalled.0 = back;
        Some(())
    }

    /// Completes the word as far as all its candidates agree. If that adds nothing, lists the
    /// candidates.
    fn complete(&mut self, vocabulary: &Vocabulary) {
        let (start, words) = vocabulary.complete(&self.line[0]);
        let shared = rustyline::completion::longest_common_prefix(&words).unwrap_or_default();
        if start + shared.len() > self.line[0].len() {
            self.line[0].replace_range(start.., shared);
        } else if words.len() > 1 {
            let more = if words.len() > MAX_SUGGESTIONS { "  …" } else { "" };
            self.add(
                &(words[..words.len().min(MAX_SUGGESTIONS)].join("  ") + more),
                MessageKind::Plain,
            );
        }
    }

    /// Draws the console from `top` down to about the middle of the window.
    pub(super) fn draw(&self, canvas: &mut RgbCanvas, top: usize, prompt_text: &str) {
        let (width, height) = canvas.size();
        let scale = text_scale(height);
        let (line_height, margin) = (RgbCanvas::measure("", scale).1, 2 * scale);
        let rows = ((height * 11 / 20).saturating_sub(top) / line_height).max(2);
        let room = width.saturating_sub(3 * margin);
        canvas.tint(0..width, top..top + rows * line_height + margin, PANEL, 85);

        let shown = self.transcript.iter().rev().skip(self.scrolled).flat_map(|(text, kind)| {
            Font::builtin()
                .wrap(text, (room / scale) as i32)
                .into_iter()
                .rev()
                .map(|line| (line, *kind))
        });
        for ((line, kind), row) in shown.zip((0..rows - 1).rev()) {
            let colour = match kind {
                MessageKind::Plain => Rgbi::White,
                MessageKind::Typed => Rgbi::Yellow,
                MessageKind::Fault => Rgbi::LightRed,
            };
            canvas.write(line, (margin, top + row * line_height), scale, colour.rgb());
        }

        // A long line slides left, to keep the cursor in view.
        let typed = format!("{prompt_text}{}", self.line[0]);
        let mut ends = typed.char_indices().map(|(at, _)| &typed[at..]);
        let typed = ends.find(|end| RgbCanvas::measure(end, scale).0 <= room).unwrap_or_default();
        let (cursor, y) =
            (margin + RgbCanvas::measure(typed, scale).0, top + (rows - 1) * line_height);
        canvas.write(&format!("{typed}{}", self.line[1]), (margin, y), scale, Rgbi::Yellow.rgb());
        canvas.fill(cursor..cursor + scale, y..y + line_height, Rgb::WHITE);
    }
}
