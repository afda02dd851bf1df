//! The picture of a room that is being left, mixed with that of the next.

use std::collections::BTreeSet;

use rheum_video::{Frame, Marking, Palette, Rgb, Rgbi};

use crate::game::{Facing, Point, Rect};
use crate::world::sim::wipe::WipeStyle;

/// How far a wipe has got.
#[derive(Clone, Copy)]
pub(crate) struct WipeStage {
    pub(crate) style: WipeStyle,
    /// The ticks that have gone by, and those that it takes.
    pub(crate) progress: (u64, u64),
    /// The part of the screen that is wiped.
    pub(crate) area: Rect,
    /// Where an iris closes, and where it opens.
    pub(crate) centres: [Point; 2],
}

/// Where a pixel of the screen comes from.
enum Source {
    Earlier(Point),
    Later(Point),
    Black,
}

/// One palette for both pictures, and each picture's entries in it.
struct Merged {
    /// The later picture's colours, for which this was worked out.
    later: [Rgb; 256],
    base: [Rgb; 256],
    tables: [Vec<usize>; 2],
    /// Whether the later picture has kept its entries, and so its cycles.
    keeps_entries: bool,
}

pub(super) struct WipeLayer {
    earlier: Frame,
    merged: Option<Merged>,
}

impl WipeStage {
    fn share_of(self, length: i32) -> i32 {
        let (part, whole) = self.progress;
        (length as u64 * part.min(whole) / whole.max(1)) as i32
    }

    fn source_of(self, pixel: Point, screen: Point) -> Source {
        use WipeStyle as Style;
        let either =
            |is_later| if is_later { Source::Later(pixel) } else { Source::Earlier(pixel) };
        let (direction, scrolls) = match self.style {
            _ if !self.area.contains(pixel) => return Source::Later(pixel),
            Style::Iris => {
                // The radius is in 256ths of the way to the farthest corner, and negative while closing.
                let radius = self.share_of(512) - 256;
                let centre = self.centres[usize::from(radius > 0)];
                let (before, after) = (centre - self.area.start, self.area.end - centre);
                let farthest = Point::new(before.x.max(after.x), before.y.max(after.y));
                let [here, most] =
                    [pixel - centre, farthest].map(|it| round_distance_squared(it, screen));
                let is_open = here << 16 <= most * i64::from(radius).pow(2) && radius != 0;
                return if is_open { either(radius > 0) } else { Source::Black };
            }
            Style::Dissolve => {
                let side = 2 * screen.x / Rect::SCREEN.end.x;
                let cell = ((pixel.y / side) << 10 | (pixel.x / side)) as u32;
                let mix = |bits: u32, factor: u32| (bits ^ bits >> 15).wrapping_mul(factor);
                let rank = mix(mix(cell, 0x85EB_CA6B), 0xC2B2_AE35) >> 24;
                return either((rank as i32) < self.share_of(256));
            }
            Style::WipeLeft => (Facing::Left, false),
            Style::WipeRight => (Facing::Right, false),
            Style::WipeUp => (Facing::Back, false),
            Style::WipeDown => (Facing::Front, false),
            Style::ScrollLeft => (Facing::Left, true),
            Style::ScrollRight => (Facing::Right, true),
            Style::ScrollUp => (Facing::Back, true),
            Style::ScrollDown => (Facing::Front, true),
        };
        let step = direction.step();
        let length = if step.y == 0 { self.area.size().x } else { self.area.size().y };
        let behind = pixel - step * self.share_of(length);
        match self.area.contains(behind) {
            is_earlier if !scrolls => either(!is_earlier),
            true => Source::Earlier(behind),
            false => Source::Later(behind + step * length),
        }
    }
}

/// The square of a distance in widths of a pixel, as it looks on a 4:3 tube.
pub(super) fn round_distance_squared(offset: Point, screen: Point) -> i64 {
    let (tall, wide) = (i64::from(3 * screen.x), i64::from(4 * screen.y));
    i64::from(offset.x).pow(2) + (i64::from(offset.y) * tall).pow(2) / wide.pow(2)
}

impl WipeLayer {
    pub(super) fn new(earlier: Frame) -> Self {
        Self { earlier, merged: None }
    }

    /// The screen's entries, markings and palette, given those of the later picture.
    pub(super) fn mix(
        &mut self,
        stage: WipeStage,
        (indices, markings): (&[u8], &[Marking]),
        palette: Palette,
    ) -> (Vec<u8>, Vec<Marking>, Palette) {
        let merged = self.merged.take().filter(|it| it.later == palette.base);
        let merged = merged.unwrap_or_else(|| Merged::of(&self.earlier, &palette.base));
        let size = self.earlier.size();
        let screen =
            Rect { end: Point::new(size.width as i32, size.height as i32), ..Rect::SCREEN };
        let pixel = |point: Point| {
            let (picture, Point { x, y }, indices, markings) =
                match stage.source_of(point, screen.end) {
                    Source::Earlier(at) => (0, at, self.earlier.indices(), self.earlier.markings()),
                    Source::Later(at) => (1, at, indices, markings),
                    Source::Black => return (0, Marking::Art),
                };
            let at = y as usize * size.width + x as usize;
            (merged.tables[picture][usize::from(indices[at])] as u8, markings[at])
        };
        let (indices, markings) = screen.points().map(pixel).unzip();
        let cycles = if merged.keeps_entries { palette.cycles } else { Vec::new() };
        let palette = Palette { base: merged.base, cycles, ..palette };
        self.merged = Some(merged);
        (indices, markings, palette)
    }
}

impl Merged {
    fn of(earlier: &Frame, later: &[Rgb; 256]) -> Self {
        let (own, mut is_used) = (earlier.palette().cycled(), [false; 256]);
        earlier.indices().iter().for_each(|&index| is_used[usize::from(index)] = true);
        let wanted = own.iter().zip(is_used).filter(|it| it.1).map(|it| *it.0);
        let lacking: BTreeSet<_> = wanted.filter(|colour| !later.contains(colour)).collect();
        // A palette is made up with black, so the entries after its last other colour are free.
        let taken = later.iter().rposition(|&it| it != Rgb::BLACK).map_or(1, |last| last + 1);
        let keeps_entries = taken + lacking.len() <= 256;
        let colours = if keeps_entries {
            later[..taken].iter().copied().chain(lacking).collect()
        } else {
            let (ega, all) = (Rgbi::palette(), later.iter().copied().chain(lacking));
            let others: BTreeSet<_> = all.filter(|colour| !ega.contains(colour)).collect();
            [&ega[..], &Palette::choose(others.into_iter().map(|it| (it, 1)), 256 - ega.len())]
                .concat()
        };
        let of_later =
            if keeps_entries { (0..256).collect() } else { Palette::nearest(&colours, *later) };
        let tables = [Palette::nearest(&colours, own), of_later];
        Self { later: *later, base: Palette::new(&colours).base, tables, keeps_entries }
    }
}
