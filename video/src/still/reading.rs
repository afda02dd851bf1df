//! Recognising the card's colours in a picture that has them only nearly, or as some monitor shows
//! them.

use strum::VariantArray;

use super::raster::Raster;
use super::target::Target;
use crate::colour::NEAR_MISS;
use crate::{ColourControl, Palette, Phosphor, Rgb, Rgbi, RgbiMonitor, Setting};

/// One way in which a picture may have the card's colours: each as it is seen, with the standard
/// colour that it stands for.
pub(super) struct Reading {
    pairs: Vec<(Rgb, Rgb)>,
    tolerance: u8,
}

impl Reading {
    /// Each of `inks`, and its near misses.
    pub(super) fn near(inks: &[Rgb]) -> Self {
        Self { pairs: inks.iter().map(|&ink| (ink, ink)).collect(), tolerance: NEAR_MISS }
    }

    pub(super) fn of(&self, colour: Rgb) -> Option<Rgb> {
        let nearest = self.pairs.iter().min_by_key(|(seen, _)| seen.difference(colour))?;
        (nearest.0.difference(colour) <= self.tolerance).then_some(nearest.1)
    }

    /// The number of pixels whose colours stand for none.
    pub(super) fn misfits(&self, colours: &[(Rgb, u64)]) -> u64 {
        colours.iter().filter(|it| self.of(it.0).is_none()).map(|it| it.1).sum()
    }

    /// What a colour stands for, or if nothing, what the one that looks nearest does.
    fn of_any(&self, colour: Rgb) -> Rgb {
        self.of(colour).unwrap_or_else(|| {
            let seen: Vec<_> = self.pairs.iter().map(|pair| pair.0).collect();
            self.pairs[Palette::nearest(&seen, [colour])[0]].1
        })
    }
}

impl Target {
    /// Gives the raster the standard colours, if it has a monitor's or near misses of them.
    pub(super) fn read_ega_colours(&self, raster: &mut Raster) -> Option<()> {
        if !raster.is_exact
            || self.mode.colour_control == ColourControl::Dac
            || self.given().is_some()
        {
            return None;
        }
        let through = |monitor: RgbiMonitor| Reading {
            pairs: monitor.colours().into_iter().zip(Rgbi::palette()).collect(),
            tolerance: 3,
        };
        let phosphors = Phosphor::VARIANTS.iter().map(|it| Reading {
            pairs: vec![(Rgb::BLACK, Rgb::BLACK), (it.lit(), Rgb::WHITE)],
            tolerance: NEAR_MISS,
        });
        let has_phosphor = raster.is_native && self.mode.settings.contains(&Setting::Phosphor);
        let monitors = RgbiMonitor::NAMED.into_iter().map(|it| it.1).chain(self.settings.monitor);
        let readings = (phosphors.filter(|_| has_phosphor))
            .chain(monitors.map(through))
            .chain([Reading::near(&Rgbi::palette())]);

        let colours = raster.colours();
        let reading = readings.min_by_key(|reading| reading.misfits(&colours))?;
        (reading.misfits(&colours) <= raster.stray_limit()).then_some(())?;
        raster.note_strays(|colour| reading.of(colour).is_some());
        raster.ega_colours = Some(colours.iter().map(|it| (it.0, reading.of_any(it.0))).collect());
        raster.recolour(|colour| reading.of_any(colour));
        Some(())
    }
}
