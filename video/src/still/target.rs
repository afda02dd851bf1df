//! The mode that a still is converted for, and the dots that come of it.

use super::KeyColour;
use super::choices::{Choices, Reason};
use super::raster::Raster;
use crate::dither::composite::Artefacts;
use crate::inks::given_entries;
use crate::light::Oklab;
use crate::style::Style;
use crate::tone::Adjustment;
use crate::{Backend, CardRevision, CgaColours, ColourControl, Dither, Fade, Inks, Mode, Palette};
use crate::{PaletteChoice, Rgb, Scene, SceneKind, Screen, ScreenError, Setting, Settings, Size};

/// What the dots are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    /// A whole screen, on which a clear pixel shows black.
    Screen,
    /// Sprites, whose clear pixels are never seen.
    Cells,
    /// A whole screen that is wanted quickly, and only to be looked at.
    Draft,
}

pub(super) struct Target {
    pub backend: &'static dyn Backend,
    pub mode: Mode,
    /// Without a dither that the mode lacks.
    pub settings: Settings,
    pub style: Style,
    pub purpose: Use,
    pub composite: Option<CardRevision>,
}

/// A raster as dot values.
pub(super) struct Dots {
    pub values: Vec<u8>,
    /// The colour of each value.
    pub colours: Vec<Rgb>,
    /// The value that only clear pixels have, and the colour that the file gave them.
    pub key: Option<(u8, Rgb)>,
    pub choices: Choices,
}

impl Target {
    pub(super) fn new(
        backend: &'static dyn Backend,
        settings: &Settings,
        style: Style,
        purpose: Use,
    ) -> Self {
        let mode = backend.mode();
        let settings =
            Settings { dither: settings.dither.filter(|&it| mode.has_dither(it)), ..*settings };
        let composite = backend.monitor(&settings).composite.filter(|_| mode.inks() <= 4);
        Self { backend, mode, settings, style, purpose, composite }
    }

    pub(super) fn is_composite(&self) -> bool {
        self.composite.is_some()
    }

    /// Whether a period dither or a painter of the mode's own has to do the work.
    pub(super) fn needs_frame(&self) -> bool {
        let usual = if self.style == Style::Drawn { Dither::Ordered } else { Dither::Diffusion };
        self.backend.painter(self.settings.dither.unwrap_or(usual), &self.settings).is_some()
    }

    /// The raster's pixels across each dot. A composite monitor shows a colour for each bit.
    pub(super) fn pixels_per_dot(&self) -> usize {
        if self.is_composite() { self.mode.layout.bits_per_dot() } else { 1 }
    }

    pub(super) fn raster_size(&self) -> Size {
        Size::new(self.mode.layout.width * self.pixels_per_dot(), self.mode.layout.height)
    }

    pub(super) fn given(&self) -> Option<&'static [Rgb]> {
        given_entries(self.backend, &self.settings)
    }

    /// Whether each dot value can be given a colour of its own.
    pub(super) fn has_free_colours(&self) -> bool {
        self.mode.colour_control == ColourControl::Dac
            || self.mode.settings.contains(&Setting::Entries)
    }

    /// Whether clear pixels are kept apart from black ones.
    pub(super) fn keeps_clear(&self) -> bool {
        self.purpose == Use::Cells || self.has_free_colours()
    }

    /// The settings, with any CGA palette open to choice unless one is named.
    pub(super) fn searching(&self) -> Settings {
        Settings { palette: self.settings.palette.or(Some(PaletteChoice::Auto)), ..self.settings }
    }

    pub(super) fn artefacts(&self, dot_colours: &[Rgb]) -> Option<Artefacts> {
        Artefacts::new(self.composite?, dot_colours)
    }

    /// The mode's colours for at most 256 `colours`, each with its number of pixels.
    pub(super) fn inks_for(&self, colours: &[(Rgb, u64)], settings: &Settings) -> Vec<Rgb> {
        let palette = Palette::new(&colours.iter().map(|it| it.0).collect::<Vec<_>>());
        let mut scene = Scene::new(SceneKind::Still);
        scene.add_counted(&palette, std::array::from_fn(|at| colours.get(at).map_or(0, |it| it.1)));
        match Inks::chosen(self.backend, &scene, settings) {
            Inks::Colours(inks) => inks,
            Inks::Entries(entries) => {
                entries.iter().filter_map(|&it| Some(colours.get(usize::from(it))?.0)).collect()
            }
        }
    }

    /// Whether the mode can hold all but a twentieth of what is drawn on some EGA art's ground. Such
    /// art was made for the mode, and a period table would change all of it for the sake of the rest.
    pub(super) fn nearly_holds(&self, raster: &Raster) -> bool {
        let colours = raster.colours();
        let inks = self.inks_for(&colours, &self.searching().with_dither(Dither::None));
        let lacking: u64 = colours.iter().filter(|it| !inks.contains(&it.0)).map(|it| it.1).sum();
        20 * lacking <= colours.iter().skip(1).map(|it| it.1).sum()
    }

    /// The period dither that the mode would give this raster, if the user has left it the choice.
    pub(super) fn period_default(&self, raster: &Raster) -> Option<Dither> {
        let is_open = self.settings.dither.is_none()
            && self.settings.strength.is_none()
            && Adjustment::of(&self.settings).is_none();
        let colours = raster
            .ega_colours
            .as_ref()
            .filter(|_| is_open && !self.nearly_holds(raster))
            .map(|_| raster.colours())?;
        self.backend.period_dither(&Scene::of_colours(SceneKind::Still, &colours), &self.settings)
    }

    /// Dots with these `values` and `colours`, and the value `key` under the raster's clear pixels.
    pub(super) fn dots(
        &self,
        raster: &Raster,
        mut values: Vec<u8>,
        colours: Vec<Rgb>,
        key: Option<u8>,
        reason: Reason,
    ) -> Dots {
        // A sprite's clear dots are 0 even where art has that value too, so it can be ORed in.
        if let Some(clear) = key.or((self.purpose == Use::Cells).then_some(0)) {
            let pixels = (0..raster.pixels.len()).step_by(self.pixels_per_dot());
            let under_clear = values.iter_mut().zip(pixels).filter(|&(_, at)| raster.is_clear(at));
            under_clear.for_each(|(value, _)| *value = clear);
        }
        let mut choices = Choices::new(reason);
        choices.inks = self.artefacts(&colours).map_or_else(|| colours.clone(), |it| it.colours());
        choices.cga_colours = CgaColours::showing(&colours)
            .filter(|_| self.mode.settings.contains(&Setting::Palette));
        Dots { values, key: key.zip(raster.key.as_ref().map(|it| it.colour)), colours, choices }
    }

    /// A screen with the colours of `dots`, and clear memory.
    pub(super) fn screen(&self, dots: &Dots, key_colour: KeyColour) -> Result<Screen, ScreenError> {
        let mut colours = dots.colours.clone();
        match (dots.key, key_colour) {
            (Some((value, _)), KeyColour::Black) => colours[usize::from(value)] = Rgb::BLACK,
            (Some((value, colour)), KeyColour::Kept) if self.given().is_none() => {
                colours[usize::from(value)] = colour;
            }
            _ => {}
        }
        let mut screen = Screen::new(self.backend, &self.settings)?;
        screen.set_colours(&colours, Fade::LIT)?;
        Ok(screen)
    }
}

impl Dots {
    /// A whole line of the bars beside the picture. On a composite monitor it is the darkest pattern,
    /// since there no solid value need be dark.
    pub(super) fn line_for_bars(&mut self, target: &Target) -> Vec<u8> {
        let (width, bits) = (target.mode.layout.width, target.pixels_per_dot());
        let Some(artefacts) = target.artefacts(&self.colours) else {
            return vec![self.value_for_bars(target); width];
        };
        let looks: Vec<Oklab> = artefacts.colours().into_iter().map(Into::into).collect();
        let pattern = Oklab::from(Rgb::BLACK).nearest_in(&looks) as u8;
        (0..width).map(|x| pattern >> (4 - bits - x * bits % 4) & ((1 << bits) - 1)).collect()
    }

    /// The value for the bars beside the picture: the key, or black, or a spare entry made black.
    /// Failing those it is the darkest, so that bars never cost the picture a colour.
    fn value_for_bars(&mut self, target: &Target) -> u8 {
        if let Some((key, _)) = self.key {
            return key;
        }
        if target.has_free_colours()
            && target.given().is_none()
            && !self.colours.contains(&Rgb::BLACK)
        {
            let mut is_used = [false; 256];
            self.values.iter().for_each(|&value| is_used[usize::from(value)] = true);
            if self.colours.len() < target.mode.inks() {
                self.colours.push(Rgb::BLACK);
            } else if let Some(spare) = (0..self.colours.len()).rfind(|&it| !is_used[it]) {
                self.colours[spare] = Rgb::BLACK;
            }
        }
        let looks: Vec<Oklab> = self.colours.iter().map(|&it| it.into()).collect();
        Oklab::from(Rgb::BLACK).nearest_in(&looks) as u8
    }
}
