//! Choosing the inks and the dither for a still whose colours the card cannot all show.

use super::choices::Reason;
use super::raster::Raster;
use super::target::{Dots, Target, Use};
use crate::cluster::cluster;
use crate::colour::NEAR_MISS;
use crate::dither::composite;
use crate::dither::still::Source;
use crate::nearest::NearestFinder;
use crate::reduce::Reducer;
use crate::style::Style;
use crate::tally::Tally;
use crate::tone::Lift;
use crate::{Dither, Palette, Rgb, Rgbi, Setting, Settings, Tone};

/// The search of the CGA's 96 palettes takes a picture as this many colours.
const SEARCHED_COLOURS: usize = 40;

impl Target {
    pub(super) fn mixed(&self, raster: &mut Raster) -> Dots {
        let is_ega_art = raster.ega_colours.is_some();
        let (dither, reason) = match self.settings.dither {
            Some(named) if !named.is_period() => (named, Reason::Named),
            // Mixing would lay stripes over fills that were drawn solid.
            _ if self.has_solid_patterns(raster) => (Dither::None, Reason::EgaArt),
            _ if self.style == Style::Drawn => (Dither::Ordered, Reason::Drawn),
            _ => (Dither::Diffusion, Reason::Shaded),
        };
        // EGA art has the CGA's usual colours, as it had in the games of the time.
        let settings = match (is_ega_art && !self.is_composite()).then(|| self.nearly_holds(raster))
        {
            Some(false) => self.settings.with_dither(dither),
            Some(true) => self.searching().with_dither(Dither::None),
            None => self.searching().with_dither(dither),
        };

        let (mut dots, lift) =
            if self.mode.inks() == 256 && self.has_free_colours() && self.given().is_none() {
                (self.in_256_colours(raster, dither, reason), None)
            } else {
                let (inks, lift) = self.inks_and_lift(raster, &settings);
                (self.in_inks(raster, inks, lift.as_ref(), dither, reason), lift)
            };
        dots.choices.dither = dither;
        dots.choices.gain = lift.map(|lift| lift.gain());
        dots
    }

    /// Whether the raster is EGA art in the composite mode that has a colour for each of the EGA's.
    fn has_solid_patterns(&self, raster: &Raster) -> bool {
        let is_white_on_black = || self.inks_for(&[], &self.settings) == [Rgb::BLACK, Rgb::WHITE];
        raster.ega_colours.is_some() && self.is_composite() && is_white_on_black()
    }

    /// So many chosen colours lie close together, and the nearest two serve for any pixel.
    fn in_256_colours(&self, raster: &Raster, dither: Dither, reason: Reason) -> Dots {
        let shown = raster.pixels.iter().enumerate().filter(|&(at, _)| !raster.is_clear(at));
        let shown = shown.map(|(_, &colour)| colour);
        // Entry 0 is black, for the key or for bars. One colour in so many is not missed.
        let mut colours = match self.style {
            Style::Drawn => fills_and_edges(shown.collect(), 255),
            _ => cluster(shown.map(|colour| (colour, 1)), 255),
        };
        let key = raster.key.as_ref().map(|_| 0);
        if key.is_some() || !colours.contains(&Rgb::BLACK) {
            colours.insert(0, Rgb::BLACK);
        }
        let first = usize::from(key.is_some()).min(colours.len() - 1);
        let reducer = Reducer::new(&colours[first..]).with_strength(self.settings.strength);
        let mut values = reducer.dither(&raster.pixels, raster.size.width, dither);
        for value in &mut values {
            *value += first as u8;
        }
        self.dots(raster, values, colours, key, reason)
    }

    pub(super) fn inks_and_lift(
        &self,
        raster: &Raster,
        settings: &Settings,
    ) -> (Vec<Rgb>, Option<Lift>) {
        let is_searched = self.mode.settings.contains(&Setting::Palette);
        // A composite monitor has enough colours for shadows, except when they are mixed by lines.
        let is_by_lines = self.style == Style::Drawn && settings.dither == Some(Dither::Ordered);
        let has_few_inks =
            self.mode.inks() <= Lift::FEW_INKS && (!self.is_composite() || is_by_lines);
        if !(is_searched || has_few_inks || self.has_free_colours()) && self.mode.inks() <= 16 {
            let commonest = raster.colours().into_iter().take(256).collect::<Vec<_>>();
            return (self.inks_for(&commonest, settings), None);
        }
        let colours = self.steady_colours(raster);
        // The inks are chosen before any lift, so that a dark picture keeps its black.
        let count = if is_searched { SEARCHED_COLOURS } else { 256 };
        let inks = self.inks_for(&summary(&colours, count), settings);
        let may_lift = has_few_inks && settings.tone != Some(Tone::Exact);
        let lift = may_lift.then(|| Lift::for_colours(&colours, &inks)).flatten();
        (inks, lift)
    }

    /// The colours to choose by. For drawn art the rare ones are left out and the counts are
    /// rounded, so that an edit to a few pixels does not change the choice, and with it every dot.
    fn steady_colours(&self, raster: &Raster) -> Vec<(Rgb, u64)> {
        let mut colours = raster.colours();
        if self.style == Style::Drawn {
            let mut rare = 0;
            let limit = raster.stray_limit();
            while let Some(&(_, pixels)) =
                colours.last().filter(|it| rare + it.1 <= limit && it.1 <= limit / 8)
            {
                rare += pixels;
                colours.pop();
            }
            for (_, pixels) in &mut colours {
                *pixels = rounded(*pixels);
            }
            colours.sort_unstable();
        }
        colours
    }

    pub(super) fn in_inks(
        &self,
        raster: &mut Raster,
        mut colours: Vec<Rgb>,
        lift: Option<&Lift>,
        dither: Dither,
        reason: Reason,
    ) -> Dots {
        let key = match (self.given(), &raster.key) {
            (Some(given), _) => self.key_among(raster, given),
            (None, Some(_)) if self.has_free_colours() => {
                self.make_room_for_key(raster, &mut colours);
                Some(0)
            }
            _ => None,
        };
        let artefacts = self.artefacts(&colours);
        let mut inks =
            artefacts.as_ref().map_or_else(|| colours.clone(), composite::Artefacts::colours);
        key.inspect(|&key| {
            inks.remove(key.into());
        });

        if self.has_solid_patterns(raster) && dither == Dither::None {
            let solids = composite::still::PATTERNS_FOR_RGBI.map(|pattern| inks[pattern]);
            raster
                .recolour(|it| Rgbi::recognise(it).map_or(it, |it| solids[usize::from(it.bits())]));
        } else if self.style == Style::Drawn {
            // A near miss would otherwise be a fill with specks in it.
            let tolerance = if inks.len() > 16 { NEAR_MISS / 4 } else { NEAR_MISS };
            let meant = |colour: Rgb| {
                let nearest = inks.iter().copied().min_by_key(|ink| ink.difference(colour));
                nearest.filter(|ink| ink.difference(colour) <= tolerance)
            };
            raster.recolour(|colour| match (meant(colour), lift) {
                (Some(ink), Some(_)) if ink != Rgb::BLACK => ink,
                (_, Some(lift)) => meant(lift.apply(colour)).unwrap_or(lift.apply(colour)),
                (ink, None) => ink.unwrap_or(colour),
            });
        } else if let Some(lift) = lift {
            let is_fill = |ink: &Rgb| {
                1000 * raster.pixels.iter().filter(|it| it.matches(*ink)).count()
                    > raster.pixels.len()
            };
            let fills: Vec<_> = inks.iter().copied().filter(is_fill).collect();
            raster.recolour(|colour| lift.apply_unless_held(colour, &fills));
        }

        let source = Source::new(
            &raster.pixels,
            raster.size.width,
            raster.tally.clone(),
            dither,
            self.style,
        );
        let mut values = match artefacts {
            Some(artefacts) => {
                composite::still::dither(&source, artefacts, dither, self.settings.strength)
            }
            None if self.purpose == Use::Draft && dither == Dither::Diffusion => {
                source.diffuse_roughly(&inks, self.settings.strength)
            }
            None => source.dither(&inks, dither, self.settings.strength, self.mode.size()),
        };
        if let Some(key) = key {
            for value in &mut values {
                *value += u8::from(*value >= key);
            }
        }
        self.dots(raster, values, colours, key, reason)
    }

    /// Makes entry 0 the key's. If all are taken, the ink that fewest pixels are near gives way.
    fn make_room_for_key(&self, raster: &Raster, inks: &mut Vec<Rgb>) {
        if inks.len() >= self.mode.inks() {
            let (colours, mut pixels) = (raster.colours(), vec![0; inks.len()]);
            for (ink, (_, count)) in
                Palette::nearest(inks, colours.iter().map(|it| it.0)).into_iter().zip(&colours)
            {
                pixels[ink] += count;
            }
            inks.remove((0..inks.len()).min_by_key(|&ink| pixels[ink]).unwrap_or(0));
        }
        inks.insert(0, Rgb::BLACK);
    }
}

/// A count rounded up in wide steps, which a small edit seldom crosses and a fill of round size is
/// seldom near.
fn rounded(pixels: u64) -> u64 {
    let mut steps = std::iter::successors(Some(1_u64), |step| Some(3 * step + 2));
    steps.find(|&step| step >= pixels).unwrap_or(pixels)
}

/// At most `count` colours for drawn art that has more: each fill's own, and some that stand for
/// its soft edges and shading. Like [`Target::steady_colours`], they seldom change with a small edit.
fn fills_and_edges(mut pixels: Vec<Rgb>, count: usize) -> Vec<Rgb> {
    pixels.sort_unstable();
    let mut fills: Vec<_> =
        pixels.chunk_by(Rgb::eq).filter(|run| run.len() > pixels.len() / 2000).collect();
    fills.sort_by_key(|run| std::cmp::Reverse(rounded(run.len() as u64)));
    let mut colours: Vec<Rgb> = fills.iter().take(count / 2).map(|run| run[0]).collect();
    colours.sort_unstable();
    pixels.retain(|pixel| colours.binary_search(pixel).is_err());
    let rest = Tally::coarse(&pixels);
    let weighed = rest.colours.iter().zip(rest.counts()).filter(|it| it.1 > 1);
    colours.extend(cluster(
        weighed.map(|(&colour, pixels)| (colour, rounded(pixels))),
        count - colours.len(),
    ));
    colours
}

/// At most `count` colours that stand for these, each with its number of pixels.
fn summary(colours: &[(Rgb, u64)], count: usize) -> Vec<(Rgb, u64)> {
    if colours.len() <= count {
        return colours.to_vec();
    }
    let centres = cluster(colours.iter().copied(), count);
    let finder = NearestFinder::new(&centres);
    let mut summary: Vec<_> = centres.into_iter().map(|centre| (centre, 0)).collect();
    for &(colour, pixels) in colours {
        summary[usize::from(finder.nearest(colour.into()))].1 += pixels;
    }
    summary
}
