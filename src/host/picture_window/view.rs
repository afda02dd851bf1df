//! What the picture window shows: the art in one video mode, or in two with a split between them.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use rheum_video::{Backend, Picture, Rgb, Rgbi, TubeSize};
use strum::VariantArray;

use super::keys::{Change, HELP};
use crate::host::decoration::{PANEL, framed, text_scale};
use crate::host::direction::Direction;
use crate::media::export::{DisplayStyle, RgbCanvas};
use crate::media::input::{Art, ArtDisplay, Look, Motion};

/// The position of the split is counted in this many parts of the tube's width.
const SPLIT_PARTS: usize = 640;

pub(crate) struct PictureView {
    art: Art,
    look: Look,
    style: DisplayStyle,
    backends: Vec<&'static dyn Backend>,
    /// The art in each mode visited so far, by index in `backends`, so that going back is instant.
    displays: BTreeMap<usize, ArtDisplay>,
    /// The index of the mode that the keys change. In a split it is on the right.
    current: usize,
    /// The index of the mode on the left of a split. With no split, it is the mode shown before
    /// `current`.
    other: usize,
    split_at: Option<usize>,
    shows_help: bool,
    tick: u64,
}

impl PictureView {
    /// Starts in the mode of `first`. The keys cycle through `backends`, unless the art is a dump.
    pub(crate) fn new(
        art: Art,
        look: Look,
        style: DisplayStyle,
        first: &'static dyn Backend,
        backends: &[&'static dyn Backend],
    ) -> Result<Self> {
        let backends = if art.is_dump() { vec![first] } else { backends.to_vec() };
        let current =
            backends.iter().position(|it| it.mode().name == first.mode().name).unwrap_or(0);
        let last = backends.len() - 1;
        let other = if current == last { last.min(1) } else { last };
        let displays = BTreeMap::new();
        let mut view = Self {
            art,
            look,
            style,
            backends,
            displays,
            current,
            other,
            split_at: None,
            shows_help: false,
            tick: 0,
        };
        view.advance_to(0)?;
        Ok(view)
    }

    /// Shows other art with the same settings. On an error, nothing changes.
    pub(super) fn replace_art(&mut self, art: Art) -> Result<()> {
        let display = art.display(self.backends[self.current], &self.look, Motion::Cycling)?;
        (self.art, self.displays) = (art, [(self.current, display)].into());
        self.advance_to(self.tick).map(drop)
    }

    /// The indices of the visible modes, from left to right.
    fn visible_modes(&self) -> impl Iterator<Item = usize> + use<> {
        self.split_at.map(|_| self.other).into_iter().chain([self.current])
    }

    /// The art's name, the visible modes, and the colours and dither of the current mode.
    pub(super) fn title(&self) -> String {
        let modes: Vec<_> =
            self.visible_modes().map(|mode| self.backends[mode].mode().name).collect();
        let choices = self.displays[&self.current].choices();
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
        self.film_length().is_some() || !self.displays[&self.current].cycles().is_empty()
    }

    /// The length of one lap of the film, if a film is playing.
    pub(super) fn film_length(&self) -> Option<Duration> {
        self.displays[&self.current].reel().map(|reel| reel.length().into())
    }

    /// Brings the visible modes to `tick`, and returns whether they look different.
    pub(super) fn advance_to(&mut self, tick: u64) -> Result<bool> {
        self.tick = tick;
        let mut changed = false;
        for mode in self.visible_modes() {
            let mut display = match self.displays.remove(&mode) {
                Some(display) => display,
                None => self.art.display(self.backends[mode], &self.look, Motion::Cycling)?,
            };
            changed |= display.advance_to(tick)?;
            self.displays.insert(mode, display);
        }
        Ok(changed)
    }

    pub(super) fn apply(&mut self, change: Change) -> Result<()> {
        let (settings_before, mode) = (self.look.settings, self.backends[self.current].mode());
        match change {
            Change::Mode(direction) => {
                self.choose(direction.index_after(self.current, self.backends.len()));
            }
            Change::ModeAt(mode) => self.choose(mode),
            Change::Dither(direction) => direction.change_dither(&mut self.look.settings, &mode),
            Change::Variant(direction) => direction.change_variant(&mut self.look.settings, &mode),
            Change::Background(direction) => {
                if let Some(colours) = self.displays[&self.current].cga_colours() {
                    self.look.settings.background =
                        Some(direction.after(colours.background, Rgbi::VARIANTS));
                }
            }
            Change::Split => self.split_at = self.split_at.xor(Some(SPLIT_PARTS / 2)),
            Change::SwapSides => std::mem::swap(&mut self.current, &mut self.other),
            Change::MoveSplit(direction) => {
                let by = SPLIT_PARTS / 20;
                let moved = |at: usize| {
                    if direction == Direction::Next {
                        SPLIT_PARTS.min(at + by)
                    } else {
                        at.saturating_sub(by)
                    }
                };
                self.split_at = self.split_at.map(moved);
            }
            Change::Crt => self.style = self.style.toggled(),
            Change::Help => self.shows_help = !self.shows_help,
        }
        if self.look.settings != settings_before {
            self.displays.clear();
        }
        self.advance_to(self.tick).map(drop)
    }

    /// Moves the split to a share of the tube's width, and returns whether the screen is split at
    /// all.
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
        self.tube(self.displays[&self.current].show()?.even_size())
    }

    fn tube(&self, size: TubeSize) -> Result<Picture> {
        let picture_of = |mode: usize| self.style.apply(&self.displays[&mode].show()?, size);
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
