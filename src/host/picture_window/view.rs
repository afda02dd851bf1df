//! What the picture window shows: the art in one video mode, or in two with a split between them.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use rheum_video::{Backend, Mode, Picture, Rgbi, Settings, TubeSize};
use strum::VariantArray;

use super::open_files::ArtAndMode;
use rheum_frontend::controls::Direction;
use rheum_frontend::controls::Switch;
use rheum_frontend::controls::{Split, first_partner};
use rheum_frontend::export::DisplayStyle;
use rheum_frontend::input::{Art, ArtDisplay, Look, Motion};

pub(crate) struct PictureView {
    art: Art,
    look: Look,
    style: DisplayStyle,
    backends: Vec<&'static dyn Backend>,
    /// The art in each mode visited so far, by index in `backends`, so that going back is instant.
    displays: BTreeMap<usize, ArtDisplay>,
    /// The index of the mode that the keys change. In a split it is on the right.
    chosen: usize,
    /// The index of the one mode that can show the art, if that is a dump.
    dump_mode: Option<usize>,
    /// The index of the mode on the left of a split. With no split, it is the mode shown before
    /// `chosen`.
    other: usize,
    split: Option<Split>,
    tick: u64,
}

fn index_of(backend: &dyn Backend, backends: &[&dyn Backend]) -> usize {
    backends.iter().position(|it| it.mode().name == backend.mode().name).unwrap_or(0)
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
        let chosen = index_of(first, backends);
        let names: Vec<_> = backends.iter().map(|it| it.mode().name).collect();
        let mut view = Self {
            dump_mode: art.is_dump().then_some(chosen),
            art,
            look,
            style,
            backends: backends.to_vec(),
            displays: BTreeMap::new(),
            chosen,
            other: first_partner(chosen, &names),
            split: None,
            tick: 0,
        };
        view.advance_to(0)?;
        Ok(view)
    }

    /// Shows other art with the same settings. On an error, nothing changes.
    pub(super) fn replace_art(&mut self, (art, mode): ArtAndMode) -> Result<()> {
        let dump_mode = mode.filter(|_| art.is_dump()).map(|it| index_of(it, &self.backends));
        let current = dump_mode.unwrap_or(self.chosen);
        let display = art.display(self.backends[current], &self.look, Motion::Cycling)?;
        (self.art, self.dump_mode, self.displays) = (art, dump_mode, [(current, display)].into());
        self.advance_to(self.tick).map(drop)
    }

    fn current(&self) -> usize {
        self.dump_mode.unwrap_or(self.chosen)
    }

    pub(super) fn is_split(&self) -> bool {
        self.split.is_some() && self.dump_mode.is_none()
    }

    /// The art on the card that the keys change.
    pub(super) fn display(&self) -> &ArtDisplay {
        &self.displays[&self.current()]
    }

    /// The indices of the visible modes, from left to right.
    fn visible_modes(&self) -> impl Iterator<Item = usize> + use<> {
        self.is_split().then_some(self.other).into_iter().chain([self.current()])
    }

    /// The art's name, the visible modes, and the colours and dither of the current mode.
    pub(super) fn title(&self) -> String {
        let modes: Vec<_> =
            self.visible_modes().map(|mode| self.backends[mode].mode().name).collect();
        let choices = self.display().choices();
        let choices = if choices.is_empty() { choices } else { format!(" ({choices})") };
        format!("{} - {}{choices}", self.art.name(), modes.join(" | "))
    }

    pub(super) fn art_name(&self) -> String {
        self.art.name()
    }

    pub(super) fn mode(&self) -> Mode {
        self.backends[self.current()].mode()
    }

    pub(super) fn is_moving(&self) -> bool {
        self.film_length().is_some() || !self.display().cycles().is_empty()
    }

    /// The length of one lap of the film, if a film is playing.
    pub(super) fn film_length(&self) -> Option<Duration> {
        self.display().reel().map(|reel| reel.length().into())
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

    /// Changes the card or the monitor.
    pub(super) fn switch(&mut self, switch: Switch) -> Result<()> {
        let mode = self.mode();
        match switch {
            Switch::Mode(direction) => {
                let mut backend = self.backends[self.chosen];
                direction.change_backend(&mut backend, &self.backends);
                self.choose(index_of(backend, &self.backends));
            }
            Switch::ModeAt(mode) => self.choose(mode),
            Switch::Dither(direction) => self.adjust(|it| direction.change_dither(it, &mode)),
            Switch::Variant(direction) => self.adjust(|it| direction.change_variant(it, &mode)),
            Switch::Split => self.split = self.split.xor(Some(Split::MIDDLE)),
            Switch::Crt => self.style = self.style.toggled(),
            Switch::Sound(_) => {}
        }
        self.advance_to(self.tick).map(drop)
    }

    pub(super) fn change_background(&mut self, direction: Direction) -> Result<()> {
        if let Some(colours) = self.display().cga_colours() {
            self.adjust(|it| {
                it.background = Some(direction.after(colours.background, Rgbi::VARIANTS));
            });
        }
        self.advance_to(self.tick).map(drop)
    }

    pub(super) fn swap_sides(&mut self) -> Result<()> {
        std::mem::swap(&mut self.chosen, &mut self.other);
        self.advance_to(self.tick).map(drop)
    }

    /// Moves the split, if there is one.
    pub(super) fn move_split(&mut self, to: impl FnOnce(Split) -> Split) {
        self.split = self.split.map(to);
    }

    fn adjust(&mut self, change: impl FnOnce(&mut Settings)) {
        let before = self.look.settings;
        change(&mut self.look.settings);
        if self.look.settings != before {
            self.displays.clear();
        }
    }

    fn choose(&mut self, mode: usize) {
        if mode < self.backends.len() && mode != self.chosen && self.dump_mode.is_none() {
            if self.split.is_none() {
                self.other = self.chosen;
            }
            self.chosen = mode;
        }
    }

    /// The tube alone, at the size that `convert` gives it.
    pub(super) fn screenshot(&self) -> Result<Picture> {
        self.tube(self.display().show()?.even_size())
    }

    pub(super) fn tube(&self, size: TubeSize) -> Result<Picture> {
        let named = |mode: usize| {
            let picture = self.style.apply(&self.displays[&mode].show()?, size)?;
            anyhow::Ok((picture, self.backends[mode].mode().name))
        };
        match self.split.filter(|_| self.is_split()) {
            Some(split) => split.draw([named(self.other)?, named(self.chosen)?]),
            None => Ok(named(self.current())?.0),
        }
    }
}
