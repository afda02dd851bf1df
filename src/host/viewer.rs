//! What the window shows, apart from the window.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use rheum_video::{Backend, Picture, Rgb, Rgbi, TubeSize};
use strum::VariantArray;

use super::keys::{Change, HELP, Step};
use super::overlay::{PANEL, framed, text_scale};
use crate::media::export::{DisplayStyle, RgbCanvas};
use crate::media::input::{Art, Exhibit, Look, Motion};

/// Where the screen is split, in this many parts of its width.
const SPLIT_PARTS: usize = 640;

pub(crate) struct Viewer {
    art: Art,
    look: Look,
    finish: DisplayStyle,
    backends: Vec<&'static dyn Backend>,
    /// Kept by position in `backends`, so that going back to a mode is instant.
    exhibits: BTreeMap<usize, Exhibit>,
    /// The mode that the keys change. In a split it is on the right.
    current: usize,
    /// The mode on the left of a split; until then, the one shown last.
    other: usize,
    split_at: Option<usize>,
    shows_help: bool,
    tick: u64,
}

impl Viewer {
    /// Starts on `first`, with the keys going through `backends`.
    pub(crate) fn new(
        art: Art,
        look: Look,
        finish: DisplayStyle,
        first: &'static dyn Backend,
        backends: &[&'static dyn Backend],
    ) -> Result<Self> {
        let backends = if art.is_dump() { vec![first] } else { backends.to_vec() };
        let current =
            backends.iter().position(|it| it.mode().name == first.mode().name).unwrap_or(0);
        let last = backends.len() - 1;
        let other = if current == last { last.min(1) } else { last };
        let exhibits = BTreeMap::new();
        let mut viewer = Self {
            art,
            look,
            finish,
            backends,
            exhibits,
            current,
            other,
            split_at: None,
            shows_help: false,
            tick: 0,
        };
        viewer.advance_to(0)?;
        Ok(viewer)
    }

    /// Shows other art in the same way. If that cannot be done, nothing changes.
    pub(super) fn replace_art(&mut self, art: Art) -> Result<()> {
        let exhibit = art.exhibit(self.backends[self.current], &self.look, Motion::Cycling)?;
        (self.art, self.exhibits) = (art, [(self.current, exhibit)].into());
        self.advance_to(self.tick).map(drop)
    }

    /// The modes on show, from left to right.
    fn on_show(&self) -> impl Iterator<Item = usize> + use<> {
        self.split_at.map(|_| self.other).into_iter().chain([self.current])
    }

    /// The art's name, the modes on show, and what was chosen for the current one.
    pub(super) fn title(&self) -> String {
        let modes: Vec<_> = self.on_show().map(|mode| self.backends[mode].mode().name).collect();
        let choices = self.exhibits[&self.current].choices();
        let choices = if choices.is_empty() { choices } else { format!(" ({choices})") };
        format!("{} - {}{choices}", self.art.name(), modes.join(" | "))
    }

    pub(super) fn mode_name(&self) -> &'static str {
        self.backends[self.current].mode().name
    }

    pub(super) fn shows_help(&self) -> bool {
        self.shows_help
    }

    pub(super) fn is_moving(&self) -> bool {
        self.film_length().is_some() || !self.exhibits[&self.current].cycles().is_empty()
    }

    /// `None` unless a film is playing.
    pub(super) fn film_length(&self) -> Option<Duration> {
        self.exhibits[&self.current].reel().map(|reel| reel.length().into())
    }

    /// Brings the modes on show to `tick`, and says whether they look different.
    pub(super) fn advance_to(&mut self, tick: u64) -> Result<bool> {
        self.tick = tick;
        let mut changed = false;
        for mode in self.on_show() {
            let mut exhibit = match self.exhibits.remove(&mode) {
                Some(exhibit) => exhibit,
                None => self.art.exhibit(self.backends[mode], &self.look, Motion::Cycling)?,
            };
            changed |= exhibit.advance_to(tick)?;
            self.exhibits.insert(mode, exhibit);
        }
        Ok(changed)
    }

    pub(super) fn apply(&mut self, change: Change) -> Result<()> {
        let (settings_before, mode) = (self.look.settings, self.backends[self.current].mode());
        match change {
            Change::Mode(step) => {
                self.choose(step.position_after(self.current, self.backends.len()));
            }
            Change::ModeAt(mode) => self.choose(mode),
            Change::Dither(step) => step.change_dither(&mut self.look.settings, &mode),
            Change::Variant(step) => step.change_variant(&mut self.look.settings, &mode),
            Change::Background(step) => {
                if let Some(colours) = self.exhibits[&self.current].cga_colours() {
                    self.look.settings.background =
                        Some(step.after(colours.background, Rgbi::VARIANTS));
                }
            }
            Change::Split => self.split_at = self.split_at.xor(Some(SPLIT_PARTS / 2)),
            Change::SwapSides => std::mem::swap(&mut self.current, &mut self.other),
            Change::MoveSplit(step) => {
                let by = SPLIT_PARTS / 20;
                let moved = |at: usize| {
                    if step == Step::Next {
                        SPLIT_PARTS.min(at + by)
                    } else {
                        at.saturating_sub(by)
                    }
                };
                self.split_at = self.split_at.map(moved);
            }
            Change::Crt => self.finish = self.finish.toggled(),
            Change::Help => self.shows_help = !self.shows_help,
        }
        if self.look.settings != settings_before {
            self.exhibits.clear();
        }
        self.advance_to(self.tick).map(drop)
    }

    /// Moves the split to a share of the tube's width, and says whether there is one.
    pub(super) fn drag_split(&mut self, share: f64) -> bool {
        self.split_at = self.split_at.map(|_| (share * SPLIT_PARTS as f64) as usize);
        self.split_at.is_some()
    }

    fn choose(&mut self, mode: usize) {
        if mode < self.backends.len() && mode != self.current {
            if self.split_at.is_none() {
                self.other = self.current;
            }
            self.current = mode;
        }
    }

    pub(super) fn render(&self, window_size: (usize, usize)) -> Result<Picture> {
        framed(window_size, self.shows_help.then_some(HELP), |tube| self.tube(tube))
    }

    /// The tube alone, at the size that `convert` gives it.
    pub(super) fn screenshot(&self) -> Result<Picture> {
        self.tube(self.exhibits[&self.current].show()?.even_size())
    }

    fn tube(&self, size: TubeSize) -> Result<Picture> {
        let picture_of = |mode: usize| self.finish.apply(&self.exhibits[&mode].show()?, size);
        let Some(split) = self.split_at.map(|at| at * size.width() / SPLIT_PARTS) else {
            return picture_of(self.current);
        };
        let mut canvas = RgbCanvas::new(size.width(), size.height(), Rgb::BLACK);
        canvas.paste(&picture_of(self.other)?, 0..split, (0, 0));
        canvas.paste(&picture_of(self.current)?, split..size.width(), (0, 0));
        canvas.fill(split..split + 2, 0..size.height(), Rgb::WHITE);

        let scale = text_scale(size.height());
        for (mode, is_left) in [(self.other, true), (self.current, false)] {
            let name = self.backends[mode].mode().name;
            let (width, height) = RgbCanvas::measure(name, scale);
            let x = if is_left { 0 } else { size.width().saturating_sub(width + 4 * scale) };
            canvas.fill(x..x + width + 4 * scale, 0..height + scale, PANEL);
            canvas.write(name, (x + 2 * scale, 0), scale, Rgb::WHITE);
        }
        canvas.into_picture()
    }
}
