//! What the window shows, apart from the window.

use std::collections::BTreeMap;

use anyhow::Result;
use rheum_video::{Backend, CardRevision, CgaPalette, Dither, PaletteChoice, Phosphor, Picture};
use rheum_video::{Rgb, Rgbi, Setting, TubeSize};
use strum::VariantArray;

use super::keys::{Change, HELP, Step};
use crate::assets::{Art, Exhibit, Look, Motion};
use crate::harness::{Canvas, Finish};

/// Where the screen is split, in this many parts of its width.
const SPLIT_PARTS: usize = 640;
const PANEL: Rgb = Rgb::from_hex(0x10_1018);

pub(crate) struct Viewer {
    art: Art,
    look: Look,
    finish: Finish,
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
        finish: Finish,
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
        !self.exhibits[&self.current].cycles().is_empty()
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
        let settings_before = self.look.settings;
        match change {
            Change::Mode(step) => {
                self.choose(step.position_after(self.current, self.backends.len()));
            }
            Change::ModeAt(mode) => self.choose(mode),
            Change::Dither(step) => self.step_dither(step),
            Change::Variant(step) => self.step_variant(step),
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
            Change::Crt => {
                self.finish = if self.finish == Finish::Crt { Finish::Plain } else { Finish::Crt }
            }
            Change::Help => self.shows_help = !self.shows_help,
        }
        if self.look.settings != settings_before {
            self.exhibits.clear();
        }
        self.advance_to(self.tick).map(drop)
    }

    /// Moves the split to column `x` of a window of this size, and says whether there is one.
    pub(super) fn drag_split(&mut self, x: usize, (width, height): (usize, usize)) -> bool {
        let tube = TubeSize::within(width, height).width();
        let on_tube = x.saturating_sub(width.saturating_sub(tube) / 2).min(tube);
        self.split_at = self.split_at.map(|_| on_tube * SPLIT_PARTS / tube);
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

    fn step_dither(&mut self, step: Step) {
        let mode = self.backends[self.current].mode();
        let named = Dither::VARIANTS.iter().filter(|&&dither| mode.has_dither(dither));
        let choices: Vec<_> = [None].into_iter().chain(named.copied().map(Some)).collect();
        self.look.settings.dither = step.after(self.look.settings.dither, &choices);
    }

    fn step_variant(&mut self, step: Step) {
        let (heeded, settings) =
            (self.backends[self.current].mode().settings, &mut self.look.settings);
        if heeded.contains(&Setting::Palette) {
            let fixed = CgaPalette::VARIANTS.iter().copied().map(PaletteChoice::Fixed);
            let choices: Vec<_> = fixed.chain([PaletteChoice::Auto]).collect();
            let current = settings.palette.unwrap_or(PaletteChoice::Fixed(CgaPalette::default()));
            settings.palette = Some(step.after(current, &choices));
        } else if heeded.contains(&Setting::Phosphor) {
            settings.phosphor =
                Some(step.after(settings.phosphor.unwrap_or_default(), Phosphor::VARIANTS));
        } else if heeded.contains(&Setting::Card) {
            settings.card =
                Some(step.after(settings.card.unwrap_or_default(), CardRevision::VARIANTS));
        }
    }

    /// What a window of this size shows: the tube in the middle, and the keys if they are wanted.
    pub(super) fn render(&self, (width, height): (usize, usize)) -> Result<Picture> {
        let mut canvas = Canvas::new(width, height, Rgb::BLACK);
        let tube = TubeSize::within(width, height);
        let corner =
            (width.saturating_sub(tube.width()) / 2, height.saturating_sub(tube.height()) / 2);
        self.draw_tube(&mut canvas, tube, corner)?;
        if self.shows_help {
            draw_help(&mut canvas, (width, height));
        }
        canvas.into_picture()
    }

    /// The tube alone, at the size that `convert` gives it.
    pub(super) fn screenshot(&self) -> Result<Picture> {
        let tube = self.exhibits[&self.current].show()?.even_size();
        let mut canvas = Canvas::new(tube.width(), tube.height(), Rgb::BLACK);
        self.draw_tube(&mut canvas, tube, (0, 0))?;
        canvas.into_picture()
    }

    fn draw_tube(
        &self,
        canvas: &mut Canvas,
        tube: TubeSize,
        (left, top): (usize, usize),
    ) -> Result<()> {
        let picture_of = |mode: usize| self.finish.apply(&self.exhibits[&mode].show()?, tube);
        let split = self.split_at.map_or(0, |at| at * tube.width() / SPLIT_PARTS);
        canvas.paste(&picture_of(self.current)?, split..tube.width(), (left, top));
        if self.split_at.is_some() {
            canvas.paste(&picture_of(self.other)?, 0..split, (left, top));
            canvas.fill(left + split..left + split + 2, top..top + tube.height(), Rgb::WHITE);

            let scale = text_scale(tube.height());
            for (mode, is_left) in [(self.other, true), (self.current, false)] {
                let name = self.backends[mode].mode().name;
                let (width, height) = Canvas::measure(name, scale);
                let x =
                    left + if is_left { 0 } else { tube.width().saturating_sub(width + 4 * scale) };
                canvas.fill(x..x + width + 4 * scale, top..top + height + scale, PANEL);
                canvas.write(name, (x + 2 * scale, top), scale, Rgb::WHITE);
            }
        }
        Ok(())
    }
}

fn text_scale(height: usize) -> usize {
    (height / 300).max(1)
}

fn draw_help(canvas: &mut Canvas, (width, height): (usize, usize)) {
    let scale = text_scale(height);
    let widest = |texts: &mut dyn Iterator<Item = &str>| {
        texts.map(|text| Canvas::measure(text, scale).0).max()
    };
    let (line, margin) = (Canvas::measure("", scale).1 + scale, 10 * scale);
    let keys_width = widest(&mut HELP.iter().map(|row| row.0)).unwrap_or(0) + margin;
    let panel_width =
        keys_width + widest(&mut HELP.iter().map(|row| row.1)).unwrap_or(0) + 2 * margin;
    let panel_height = HELP.len() * line + 2 * margin;
    let (left, top) =
        (width.saturating_sub(panel_width) / 2, height.saturating_sub(panel_height) / 2);
    canvas.fill(left..left + panel_width, top..top + panel_height, PANEL);
    for (row, (keys, meaning)) in HELP.iter().enumerate() {
        let y = top + margin + row * line;
        canvas.write(keys, (left + margin, y), scale, Rgbi::Yellow.rgb());
        canvas.write(meaning, (left + margin + keys_width, y), scale, Rgb::WHITE);
    }
}
