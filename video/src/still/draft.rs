//! A quick likeness of a still, for following a control while it moves.

use super::choices::Reason;
use super::raster::Raster;
use super::target::{Dots, Target, Use};
use super::{KeyColour, Still, show};
use crate::cluster::cluster;
use crate::dither::still::Source;
use crate::fit::Placement;
use crate::style::Style;
use crate::tone::Adjustment;
use crate::{
    Backend, Dither, Fit, Picture, PictureError, Rgb, Screen, ScreenError, Settings, Shown, Size,
};

/// Half of the usual frame, which is converted in a few hundredths of a second.
const MAX_PIXELS: usize = 32_000;
/// An ordered dither plans a pattern for each colour, which takes too long for more than these.
const MAX_ORDERED_COLOURS: usize = 16;

/// Why a [`Draft`] cannot be made or shown.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum DraftError {
    #[error(transparent)]
    Size(#[from] PictureError),
    #[error(transparent)]
    Screen(#[from] ScreenError),
}

/// A picture as a mode places it, with fewer pixels. It is converted much as a [`Still`] is, so it has
/// about the same colours and tones in a coarser pattern. No card would hold just that.
pub struct Draft {
    backend: &'static dyn Backend,
    style: Style,
    picture: Picture,
}

impl Draft {
    /// This does the work that no setting changes, which for a large picture is most of it.
    pub fn new(
        picture: &Picture,
        backend: &'static dyn Backend,
        fit: Fit,
    ) -> Result<Self, DraftError> {
        let style = Style::of(picture);
        let whole = Target::new(backend, &Settings::default(), style, Use::Screen).raster_size();
        let (placement, _) = Placement::of_own_pixels(picture, whole, fit, style);
        let colours = placement.colours(picture);
        let mut size = whole;
        while size.width * size.height > MAX_PIXELS {
            // The dots stay as near to square as they can.
            if 3 * size.width >= 4 * size.height {
                size.width /= 2;
            } else {
                size.height /= 2;
            }
        }
        // Taking single pixels keeps drawn art to its own colours.
        let pixel = |at: usize| {
            let (x, y) = (at % size.width, at / size.width);
            colours[y * whole.height / size.height * whole.width + x * whole.width / size.width]
        };
        let pixels = (0..size.width * size.height).map(pixel).collect();
        Ok(Self { backend, style, picture: Picture::true_colour(size.width, size.height, pixels)? })
    }

    /// What the monitor would show, more or less. It is to be stretched over the tube. It comes much
    /// sooner if the settings name the CGA's palette and background.
    pub fn show(&self, settings: &Settings) -> Result<Shown, DraftError> {
        let mut target = Target::new(self.backend, settings, self.style, Use::Draft);
        if target.needs_frame() {
            let still =
                Still::new(&self.picture, self.backend, settings, Fit::Stretch, KeyColour::Black);
            return Ok(still?.screen().show()?);
        }
        let size = self.picture.size();
        let placement = Placement::stretched(size, size);
        let mut raster = Raster::placed(&self.picture, &placement, false);
        if target.is_composite() {
            return target.in_artefact_colours(raster);
        }
        let mut dots =
            target.exact(&mut raster).unwrap_or_else(|| target.roughly_mixed(&mut raster));

        let mut shown = show(&mut dots, &placement, &target, KeyColour::Black)?.show()?;
        let (all, whole) = (&shown.picture, target.raster_size());
        let part = Size::new(
            size.width * all.width() / whole.width,
            size.height * all.height() / whole.height,
        );
        let corner =
            (0..part.width * part.height).map(|at| all.rgb_at(at % part.width, at / part.width));
        shown.picture = Picture::true_colour(part.width, part.height, corner.collect())?;
        Ok(shown)
    }
}

impl Target {
    /// Mixes a composite monitor's colours as if each were an ink, with no signal between them.
    fn in_artefact_colours(&self, mut raster: Raster) -> Result<Shown, DraftError> {
        if let Some(adjustment) = Adjustment::of(&self.settings) {
            raster.recolour(|colour| adjustment.apply(colour));
        }
        let (values, _) =
            self.inks_and_lift(&raster, &self.searching().with_dither(Dither::Diffusion));
        let inks = self.artefacts(&values).map_or(values, |it| it.colours());
        let Raster { pixels, size, tally, .. } = raster;
        let source = Source::new(&pixels, size.width, tally, Dither::Diffusion, self.style);
        let dots = source.diffuse_roughly(&inks, self.settings.strength);
        let picture = Picture::indexed(size.width, size.height, dots, inks)?;
        Ok(Shown { picture, ..Screen::new(self.backend, &self.settings)?.show()? })
    }

    /// As [`Self::mixed`], without the slowest ways of choosing inks and of mixing them.
    fn roughly_mixed(&mut self, raster: &mut Raster) -> Dots {
        let colours = raster.colours();
        let is_ordered =
            self.settings.dither.map_or(self.style == Style::Drawn, |it| it == Dither::Ordered);
        if is_ordered && colours.len() > MAX_ORDERED_COLOURS {
            self.settings.dither = Some(Dither::Diffusion);
        }
        if self.mode.inks() != 16 || !self.has_free_colours() || self.given().is_some() {
            return self.mixed(raster);
        }
        let mut inks: Vec<Rgb> = cluster(colours.into_iter(), 16)
            .into_iter()
            .map(|it| self.backend.nearest_ink(it))
            .collect();
        inks.sort_unstable();
        inks.dedup();
        let dither =
            self.settings.dither.filter(|&it| it == Dither::None).unwrap_or(Dither::Diffusion);
        self.in_inks(raster, inks, None, dither, Reason::Named)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BACKENDS, Factor, TubeSize};

    #[test]
    fn a_draft_has_the_tones_of_its_still_in_every_mode() {
        let shade = |at: usize| {
            Rgb([at % 256, at / 256, usize::midpoint(at % 256, at / 256)].map(|it| it as u8))
        };
        let picture = Picture::true_colour(256, 192, (0..256 * 192).map(shade).collect()).unwrap();
        let blurred = |shown: Shown| -> Vec<i32> {
            let small = shown.at_size(TubeSize::within(8, 6)).unwrap();
            small.colours().map(|it| it.0.into_iter().map(i32::from).sum::<i32>() / 3).collect()
        };
        for (&backend, percent) in BACKENDS.iter().zip(["60%", "140%"].into_iter().cycle()) {
            let settings =
                Settings { brightness: percent.parse::<Factor>().ok(), ..Settings::default() };
            let still = Still::new(&picture, backend, &settings, Fit::Contain, KeyColour::Black);
            let draft = Draft::new(&picture, backend, Fit::Contain).unwrap().show(&settings);
            let [still, draft] =
                [still.unwrap().screen().show().unwrap(), draft.unwrap()].map(blurred);
            let error = still.iter().zip(&draft).map(|(a, b)| (a - b).abs()).sum::<i32>() / 48;
            assert!(error <= 8, "{}: {error}", backend.mode().name);
        }
    }
}
