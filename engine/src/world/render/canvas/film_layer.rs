//! A film behind the canvas. Its decoder lives here, so that the world holds no pixels.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rheum_video::{Fade, Frame, Palette, Projector, Rgb};

use super::Shade;
use super::raster::Raster;
use crate::game::Film;

pub(super) struct FilmLayer {
    film: Arc<Film>,
    projector: Projector,
    /// A copy of the decoder from when it last sought backwards, so that the laps of a loop do not
    /// decode from the start.
    bookmark: Option<Projector>,
    /// The palette and the fade of the drawing that the film was last put behind.
    under: Option<([Rgb; 256], Fade)>,
}

impl FilmLayer {
    /// Shows a frame, going on from `earlier` if that is of the same film. `None` if the film is
    /// damaged, which loading it has ruled out.
    pub(super) fn of(film: &Arc<Film>, frame: usize, earlier: Option<Self>) -> Option<Self> {
        let mut this = earlier.filter(|it| Arc::ptr_eq(&it.film, film)).or_else(|| {
            let projector = Projector::new(&film.print, None).ok()?;
            Some(Self { film: film.clone(), projector, bookmark: None, under: None })
        })?;
        let goes_back = frame < this.projector.position();
        if let Some(bookmark) = this.bookmark.take_if(|it| goes_back && it.position() <= frame) {
            this.projector = bookmark;
        }
        this.projector.seek(frame).ok()?;
        if goes_back {
            this.bookmark = Some(this.projector.clone());
        }
        Some(this)
    }

    pub(super) fn was_laid_under(&self, palette: &Palette) -> bool {
        self.under == Some((palette.base, palette.fade))
    }

    /// The film's frame under what is drawn in entries of `palette`, wherever that lets it through.
    pub(super) fn behind(&mut self, raster: &Raster, palette: &Palette) -> (Vec<u8>, Palette) {
        self.under = Some((palette.base, palette.fade));
        let frame = self.projector.frame();
        let stretched = stretched(frame, raster);
        let is_clear = || raster.shades.iter().map(|&shade| shade == Shade::FILM);
        let pixels = || stretched.iter().zip(&raster.indices).zip(is_clear());
        let (mut seen, mut is_drawn) = ([0_u32; 256], [false; 256]);
        for ((&behind, &drawn), is_clear) in pixels() {
            if is_clear {
                seen[usize::from(behind)] += 1;
            } else {
                is_drawn[usize::from(drawn)] = true;
            }
        }
        let wanted = palette.base.iter().zip(is_drawn).filter(|it| it.1).map(|it| *it.0).collect();
        let own = &frame.palette().base;
        let lent = lend(own, &seen, self.film.reserved(), &wanted);

        let mut base = *own;
        for (&colour, &entry) in self.film.reserved().iter().chain(&lent) {
            base[usize::from(entry)] = colour;
        }
        let of_drawn = palette.base.map(|colour| lent.get(&colour).copied().unwrap_or(0));
        let of_film: [u8; 256] = std::array::from_fn(|entry| {
            let is_lost = seen[entry] > 0 && base[entry] != own[entry];
            (if is_lost { Palette::nearest(&base, [own[entry]])[0] } else { entry }) as u8
        });
        let entry = |((&behind, &drawn), is_clear): ((&u8, &u8), bool)| {
            if is_clear { of_film[usize::from(behind)] } else { of_drawn[usize::from(drawn)] }
        };
        (pixels().map(entry).collect(), Palette { fade: palette.fade, ..Palette::new(&base) })
    }
}

/// A film's frame at the size of the screen.
fn stretched<'a>(frame: &'a Frame, raster: &Raster) -> Cow<'a, [u8]> {
    let (size, screen) = (frame.size(), raster.bounds.end);
    if frame.indices().len() == raster.indices.len() {
        return frame.indices().into();
    }
    let under =
        |at: i32, count: i32, pixels: usize| (2 * at as usize + 1) * pixels / (2 * count as usize);
    let offsets = raster.bounds.points().map(|it| {
        under(it.y, screen.y, size.height) * size.width + under(it.x, screen.x, size.width)
    });
    offsets.map(|at| frame.indices()[at]).collect()
}

/// An entry for each colour that is `wanted`: the one reserved for it, or else one of the film's
/// `own` that has it, or else the one of which the fewest pixels are `seen`.
fn lend(
    own: &[Rgb; 256],
    seen: &[u32; 256],
    reserved: &BTreeMap<Rgb, u8>,
    wanted: &BTreeSet<Rgb>,
) -> BTreeMap<Rgb, u8> {
    let mut free: Vec<u8> =
        (0..=u8::MAX).filter(|entry| reserved.values().all(|it| it != entry)).collect();
    let mut borrow = |colour: Rgb| {
        let loss = |entry: u8| (own[usize::from(entry)] != colour, seen[usize::from(entry)]);
        let index = (0..free.len()).min_by_key(|&index| loss(free[index]))?;
        Some(free.remove(index))
    };
    let entry =
        |&colour| Some((colour, reserved.get(&colour).copied().or_else(|| borrow(colour))?));
    wanted.iter().filter_map(entry).collect()
}
