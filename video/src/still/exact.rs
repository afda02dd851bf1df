//! Finding out whether a card can show a still as it is, or all but a few stray pixels of it.

use std::collections::BTreeSet;

use super::choices::Reason;
use super::raster::Raster;
use super::target::{Dots, Target, Use};
use crate::tone::Adjustment;
use crate::{DacColour, Dither, Inks, Palette, Rgb, Scene, SceneKind};

impl Target {
    /// Applies the user's tone controls and reads EGA art as such. Then gives the dots, if the mode
    /// holds every colour that matters.
    pub(super) fn exact(&self, raster: &mut Raster) -> Option<Dots> {
        if let Some(adjustment) = Adjustment::of(&self.settings) {
            raster.recolour(|colour| adjustment.apply(colour));
        }
        if self.is_composite() {
            let dots = self.undecoded(raster).or_else(|| self.as_bits(raster));
            if dots.is_none() {
                self.read_ega_colours(raster);
            }
            return dots;
        }
        if !raster.is_exact {
            return None;
        }
        let held = |raster: &Raster| self.held(raster, &raster.colours());
        held(raster)
            .or_else(|| self.read_ega_colours(raster).and_then(|()| held(raster)))
            .or_else(|| self.held_but_for_strays(raster))
            .or_else(|| self.held_at_nearest_levels(raster))
    }

    /// Art that has the mode's own size and no more colours than it holds was made for the mode,
    /// though the program that saved it may have had other ideas of the card's levels.
    fn held_at_nearest_levels(&self, raster: &mut Raster) -> Option<Dots> {
        let is_open = raster.is_native && self.has_free_colours() && self.given().is_none();
        let is_undithered = self.settings.dither.is_none_or(|it| it == Dither::None);
        let colours = raster.colours();
        let inks: BTreeSet<_> = colours.iter().map(|it| self.backend.nearest_ink(it.0)).collect();
        let stay_apart = inks.len() == colours.len() && inks.len() <= self.mode.inks();
        (is_open && is_undithered && stay_apart).then_some(())?;
        raster.recolour(|colour| self.backend.nearest_ink(colour));
        let mut dots = self.held(raster, &raster.colours())?;
        dots.choices.reason = Reason::NearestLevels;
        Some(dots)
    }

    /// Passes over the rarest colours, as few as will do.
    fn held_but_for_strays(&self, raster: &mut Raster) -> Option<Dots> {
        let (colours, limit) = (raster.colours(), raster.stray_limit());
        // Where the colours are settled beforehand, the strays need not be the rarest.
        let inks = self.inks_for(&colours[..colours.len().min(1)], &self.settings);
        let is_ink = |colour: Rgb| inks.iter().any(|ink| ink.matches(colour));
        let settled: Vec<_> = colours.iter().copied().filter(|it| is_ink(it.0)).collect();
        let most = (colours.len() - colours.len().min(1)).min(self.mode.inks());
        let commonest = (1..=most).rev().take(16).map(|count| &colours[..count]);

        let pixels = |colours: &[(Rgb, u64)]| colours.iter().map(|it| it.1).sum::<u64>();
        let (kept, dots) = (commonest.chain([&settled[..]]))
            .filter(|kept| pixels(&colours) - pixels(kept) <= limit)
            .find_map(|kept| Some((kept, self.held(raster, kept)?)))?;
        let is_shown = |colour: Rgb| dots.colours.iter().any(|ink| ink.matches(colour));
        raster.note_strays(|colour| kept.iter().any(|it| it.0 == colour) || is_shown(colour));
        Some(dots)
    }

    /// The dots, if the mode holds all of the raster's colours that are `kept`.
    fn held(&self, raster: &Raster, kept: &[(Rgb, u64)]) -> Option<Dots> {
        if let Some(given) = self.given() {
            return self.held_by_given(raster, kept, given);
        }
        if self.has_free_colours() {
            return self
                .held_by_own_indices(raster, kept)
                .or_else(|| self.held_by_new_indices(raster, kept));
        }
        let is_few =
            kept.len() <= 256 && (kept.len() <= self.mode.inks() || raster.ega_colours.is_none());
        // Colours that differ only in how they were widened are more than the inks, yet may be held.
        let settings =
            if kept.len() <= self.mode.inks() { self.searching() } else { self.settings };
        let inks = is_few.then(|| self.inks_for(kept, &settings))?;
        holds(&inks, kept).then(|| {
            self.dots(raster, nearest_values(raster, &inks, None), inks, None, Reason::Held)
        })
    }

    fn held_by_given(&self, raster: &Raster, kept: &[(Rgb, u64)], given: &[Rgb]) -> Option<Dots> {
        let key = self.key_among(raster, given);
        holds(given, kept).then(|| {
            let mut values = nearest_values(raster, given, key);
            // A palette may have a colour twice, and art that was drawn in it knows which it means.
            let own = raster.own.iter().flat_map(|own| own.indices.iter().zip(&raster.pixels));
            for (value, (&index, pixel)) in values.iter_mut().zip(own) {
                if given.get(usize::from(index)).is_some_and(|ink| ink.matches(*pixel))
                    && Some(index) != key
                {
                    *value = index;
                }
            }
            self.dots(raster, values, given.to_vec(), key, Reason::Held)
        })
    }

    /// The entry of a given palette that is set aside for clear pixels: the one with the key's
    /// colour, or for sprites the first. One that the art itself needs is not.
    pub(super) fn key_among(&self, raster: &Raster, given: &[Rgb]) -> Option<u8> {
        let key = raster.key.as_ref()?;
        let has_colour = |&entry: &usize| given.get(entry).is_some_and(|it| it.matches(key.colour));
        let entry = (key.entry.map(usize::from).filter(has_colour))
            .or_else(|| (0..given.len()).find(has_colour).filter(|_| key.colour != Rgb::BLACK))
            .or((self.purpose == Use::Cells).then_some(0))?;
        let is_only_one = given.iter().filter(|it| it.matches(given[entry])).count() == 1;
        let is_needed = is_only_one && raster.colours().iter().any(|it| it.0.matches(given[entry]));
        (!is_needed && given.len() > 1).then_some(entry as u8)
    }

    fn held_by_own_indices(&self, raster: &Raster, kept: &[(Rgb, u64)]) -> Option<Dots> {
        let own = raster.own.as_ref()?;
        let key = raster.key.as_ref().map_or(Some(None), |key| key.entry.map(Some))?;
        let mut counts = [0; 256];
        let shown = own.indices.iter().enumerate().filter(|&(at, _)| !raster.is_clear(at));
        shown.for_each(|(_, &index)| counts[usize::from(index)] += 1);
        for (count, colour) in counts.iter_mut().zip(&own.palette) {
            *count *= u64::from(kept.iter().any(|it| it.0 == *colour));
        }
        let (colours, values) = self.entries_for(Palette::new(&own.palette), counts, key)?;
        let key = key.and_then(|entry| values[usize::from(entry)]);
        let mut dots = nearest_values(raster, &colours, key);
        for (dot, &index) in dots.iter_mut().zip(&own.indices) {
            *dot = values[usize::from(index)].unwrap_or(*dot);
        }
        Some(self.dots(raster, dots, colours, key, Reason::Held))
    }

    /// The key is entry 0, and the colours follow in order.
    fn held_by_new_indices(&self, raster: &Raster, kept: &[(Rgb, u64)]) -> Option<Dots> {
        let mut colours: Vec<Rgb> = kept.iter().map(|it| it.0).collect();
        colours.sort_unstable();
        if colours.len() > self.mode.inks() {
            // Colours that differ only below the card's precision can share an entry.
            for colour in &mut colours {
                *colour = DacColour::showing(self.backend.nearest_ink(*colour)).rgb();
            }
            colours.sort_unstable();
            colours.dedup();
        }
        let has_room = |count: usize| count <= self.mode.inks();
        let key = (raster.key.is_some() && has_room(colours.len() + 1)).then_some(0);
        // On a whole screen, clear pixels can do without an entry sooner than the art can.
        let needs_key =
            raster.key.is_some() && self.purpose == Use::Cells && !colours.contains(&Rgb::BLACK);
        (has_room(colours.len()) && (key.is_some() || !needs_key)).then_some(())?;
        key.inspect(|_| colours.insert(0, Rgb::BLACK));
        let counts = std::array::from_fn(|entry| u64::from(entry < colours.len()));
        let (mut inks, _) = self.entries_for(Palette::new(&colours), counts, key)?;
        inks.truncate(colours.len());
        holds(&inks, kept).then_some(())?;
        let values = nearest_values(raster, &inks, key);
        Some(self.dots(raster, values, inks, key, Reason::Held))
    }

    /// The colour of each dot value and the value of each entry, if the mode takes the entries of
    /// `palette` that have `counts` as they are.
    fn entries_for(
        &self,
        mut palette: Palette,
        mut counts: [u64; 256],
        key: Option<u8>,
    ) -> Option<(Vec<Rgb>, [Option<u8>; 256])> {
        if let Some(key) = key.map(usize::from) {
            (palette.base[key], counts[key]) = (Rgb::BLACK, 1);
        }
        (counts.iter().filter(|&&count| count > 0).count() <= self.mode.inks()).then_some(())?;
        let mut scene = Scene::new(SceneKind::Still);
        scene.add_counted(&palette, counts);
        let Inks::Entries(entries) = self.backend.inks(&scene, &self.settings) else { return None };
        let mut values = [None; 256];
        for (&entry, value) in entries.iter().zip(0..=u8::MAX) {
            values[usize::from(entry)] = Some(value);
        }
        Some((entries.iter().map(|&entry| palette.base[usize::from(entry)]).collect(), values))
    }
}

fn holds(inks: &[Rgb], colours: &[(Rgb, u64)]) -> bool {
    colours.iter().all(|(colour, _)| inks.iter().any(|ink| ink.matches(*colour)))
}

/// For each pixel, the ink that it is or else looks most like, other than the `key`.
pub(super) fn nearest_values(raster: &Raster, inks: &[Rgb], key: Option<u8>) -> Vec<u8> {
    let usable = || (0..=u8::MAX).zip(inks).filter(|&(value, _)| Some(value) != key);
    let (values, colours): (Vec<u8>, Vec<Rgb>) = usable().unzip();
    let nearest = Palette::nearest(&colours, raster.tally.colours.iter().copied());
    let value = |(&colour, nearest): (&Rgb, usize)| {
        let same =
            usable().filter(|it| it.1.matches(colour)).min_by_key(|it| it.1.difference(colour));
        same.map(|it| it.0).or(values.get(nearest).copied()).unwrap_or(0)
    };
    let by_colour: Vec<u8> = raster.tally.colours.iter().zip(nearest).map(value).collect();
    raster.tally.for_pixels(&by_colour).copied().collect()
}
