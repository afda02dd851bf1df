//! The two kinds of picture that already hold a composite mode's dots: art that was drawn in them,
//! and the monitor's own picture of them.

use super::choices::Reason;
use super::exact::nearest_values;
use super::raster::Raster;
use super::reading::Reading;
use super::target::{Dots, Target};
use crate::{CgaColours, PaletteChoice, Rgb, Setting};

impl Target {
    /// Each set of dot colours that a composite mode could have.
    fn composite_choices(&self) -> Vec<Vec<Rgb>> {
        if self.mode.settings.contains(&Setting::Palette) {
            CgaColours::allowed(&self.searching()).iter().map(|it| it.inks().to_vec()).collect()
        } else {
            vec![self.inks_for(&[], &self.settings)]
        }
    }

    /// The dots of which the raster is a composite monitor's picture.
    pub(super) fn undecoded(&self, raster: &Raster) -> Option<Dots> {
        (raster.has_a_pixel_a_dot && raster.size.width == self.raster_size().width).then_some(())?;
        self.composite_choices().into_iter().find_map(|colours| {
            let values = self.artefacts(&colours)?.undo(&raster.pixels, raster.size.width)?;
            Some(self.dots(raster, values, colours, None, Reason::Dots))
        })
    }

    /// The raster as the card's dots, if it has their colours and their size. That is how art for a
    /// composite monitor is drawn.
    pub(super) fn as_bits(&self, raster: &mut Raster) -> Option<Dots> {
        let step = self.pixels_per_dot();
        let is_whole_dots = raster.size.width.is_multiple_of(step)
            && raster.pixels.chunks(step).all(|dot| dot[0] == dot[step - 1]);
        (raster.is_exact && is_whole_dots && (step > 1 || raster.has_a_pixel_a_dot))
            .then_some(())?;
        let colours = raster.colours();
        // With the burst off the monitor shows only greys, which nobody means unless they say so.
        let has_colour = |inks: &Vec<Rgb>| {
            self.settings.palette.is_some_and(|it| it != PaletteChoice::Auto)
                || self
                    .artefacts(inks)
                    .is_some_and(|it| it.colours().iter().any(|it| !it.is_grey()))
        };
        let choices = self.composite_choices().into_iter().filter(has_colour);
        let inks = choices.min_by_key(|inks| Reading::near(inks).misfits(&colours))?;
        (Reading::near(&inks).misfits(&colours) <= raster.stray_limit()).then_some(())?;
        raster.note_strays(|colour| Reading::near(&inks).of(colour).is_some());
        let values = nearest_values(raster, &inks, None).into_iter().step_by(step).collect();
        Some(self.dots(raster, values, inks, None, Reason::Dots))
    }
}
