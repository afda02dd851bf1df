//! The screen that the engine draws on, afresh for each frame.

mod projection;

use std::sync::Arc;

use rheum_video::{Frame, Marking, Palette};

use self::projection::Projection;
use crate::font::Font;
use crate::game::{Bitmap, Film, Point, Rect};

/// The entries that text is written in.
#[derive(Clone, Copy)]
pub(crate) struct Ink {
    pub entry: u8,
    pub(super) outline: u8,
}

pub(crate) struct Canvas {
    indices: Vec<u8>,
    markings: Vec<Marking>,
    /// Where a film shows through.
    is_clear: Vec<bool>,
    film: Option<Projection>,
}

/// How a bitmap is put on the canvas.
pub(super) struct Stamp<'a> {
    pub(super) bitmap: &'a Bitmap,
    /// It is stretched to fill this.
    pub(super) area: Rect,
    pub(super) clip: Rect,
    pub(super) is_mirrored: bool,
    pub(super) marking: Marking,
}

impl<'a> Stamp<'a> {
    pub(super) fn new(bitmap: &'a Bitmap, corner: Point, clip: Rect) -> Self {
        Self {
            bitmap,
            area: Rect::sized(corner, bitmap.size),
            clip,
            is_mirrored: false,
            marking: Marking::Art,
        }
    }

    pub(super) fn centred(bitmap: &'a Bitmap, area: Rect) -> Self {
        Self::new(bitmap, area.centre() - bitmap.bounds().centre(), area)
    }
}

fn offset_of(point: Point) -> usize {
    point.y as usize * Frame::WIDTH + point.x as usize
}

impl Canvas {
    pub(crate) fn new() -> Self {
        let pixels = Frame::WIDTH * Frame::HEIGHT;
        Self {
            indices: vec![0; pixels],
            markings: vec![Marking::Art; pixels],
            is_clear: vec![false; pixels],
            film: None,
        }
    }

    /// Puts a frame of a film behind the canvas, or takes it away.
    pub(super) fn put_behind(&mut self, frame: Option<(&Arc<Film>, usize)>) {
        let earlier = self.film.take();
        self.film = frame.and_then(|(film, frame)| Projection::of(film, frame, earlier));
    }

    /// Lets the film show on so many lines from the top, wherever nothing more is drawn.
    pub(super) fn clear(&mut self, lines: i32) {
        let end = offset_of(Point::new(0, lines.clamp(0, Rect::SCREEN.end.y)));
        self.is_clear[..end].fill(true);
        self.markings[..end].fill(Marking::Art);
    }

    /// Makes `frame` the same as this. Only the strips that differ become dirty.
    /// `palette` is what it was drawn in, which over a film gives way to the film's.
    pub(crate) fn commit(&self, frame: &mut Frame, palette: Palette) {
        let over_film =
            self.film.as_ref().map(|film| film.behind(&self.indices, &self.is_clear, &palette));
        let (indices, palette) = match &over_film {
            Some((indices, palette)) => (indices, palette.clone()),
            None => (&self.indices, palette),
        };
        // The sizes are the frame's own.
        frame.replace(indices, &self.markings).ok();
        *frame.palette_mut() = palette;
    }

    fn plot(&mut self, point: Point, entry: u8, marking: Marking) {
        let at = offset_of(point);
        (self.indices[at], self.markings[at], self.is_clear[at]) = (entry, marking, false);
    }

    pub(crate) fn fill(&mut self, area: Rect, entry: u8, marking: Marking) {
        let area = area.within(Rect::SCREEN);
        for y in (area.start.y..area.end.y).filter(|_| !area.is_empty()) {
            let line = offset_of(Point { y, ..area.start })..offset_of(Point { y, ..area.end });
            self.indices[line.clone()].fill(entry);
            self.is_clear[line.clone()].fill(false);
            self.markings[line].fill(marking);
        }
    }

    /// Copies a picture of `entries` that fills `area`.
    pub(super) fn copy(&mut self, entries: &[u8], area: Rect, clip: Rect) {
        let seen = area.within(clip).within(Rect::SCREEN);
        for y in (seen.start.y..seen.end.y).filter(|_| !seen.is_empty()) {
            let from = ((y - area.start.y) * area.size().x + seen.start.x - area.start.x) as usize;
            let (to, width) = (offset_of(Point { y, ..seen.start }), seen.size().x as usize);
            self.indices[to..][..width].copy_from_slice(&entries[from..][..width]);
        }
    }

    /// `entry_of` is asked once for each of the bitmap's colours that is used.
    pub(super) fn stamp(
        &mut self,
        stamp: &Stamp,
        entry_of: impl Fn(u8) -> u8,
        is_hidden: impl Fn(Point) -> bool,
    ) {
        let (&Stamp { bitmap, area, .. }, mut entries) = (stamp, [None; 256]);
        // Each pixel takes the source's at its own middle.
        let source = |along: i32, length: i32, source_length: i32| {
            (i64::from(2 * along + 1) * i64::from(source_length) / i64::from(2 * length)) as i32
        };
        let seen = area.within(stamp.clip).within(Rect::SCREEN);
        let column = |x: i32| if stamp.is_mirrored { area.end.x - 1 - x } else { x - area.start.x };
        let columns: Vec<_> = (seen.start.x..seen.end.x)
            .map(|x| (x, source(column(x), area.size().x, bitmap.size.x)))
            .collect();
        for y in seen.start.y..seen.end.y {
            let line = source(y - area.start.y, area.size().y, bitmap.size.y);
            for &(x, column) in &columns {
                if let Some(index) =
                    bitmap.at(Point::new(column, line)).filter(|_| !is_hidden(Point::new(x, y)))
                {
                    let entry = *entries[usize::from(index)].get_or_insert_with(|| entry_of(index));
                    self.plot(Point::new(x, y), entry, stamp.marking);
                }
            }
        }
    }

    /// Writes a line in solid colour with an outline, which keeps it legible on any card.
    pub(crate) fn write(&mut self, font: &Font, text: &str, corner: Point, ink: Ink, clip: Rect) {
        let pixels: Vec<_> =
            font.ink(text).into_iter().map(|(x, y)| corner + Point::new(x, y)).collect();
        for &point in &pixels {
            self.fill(
                Rect::sized(point - Point::new(1, 1), Point::new(3, 3)).within(clip),
                ink.outline,
                Marking::Solid,
            );
        }
        for point in pixels.into_iter().filter(|&point| clip.within(Rect::SCREEN).contains(point)) {
            self.plot(point, ink.entry, Marking::Solid);
        }
    }

    /// Writes a line in the middle of `area`, cut short if need be. What is lit is underlined too,
    /// for the cards that have only one colour.
    pub(crate) fn label(&mut self, font: &Font, text: &str, area: Rect, ink: Ink, is_lit: bool) {
        let text = font.shorten(text, area.size().x - 2);
        let size = Point::new(font.width_of(&text), font.line_height());
        let spare = area.size() - size;
        let corner = area.start + Point::new(spare.x / 2, spare.y / 2);
        self.write(font, &text, corner, ink, area);
        if is_lit {
            let underline = Rect::sized(corner + Point::new(0, size.y - 1), Point::new(size.x, 1));
            self.fill(underline.within(area), ink.entry, Marking::Solid);
        }
    }

    pub(crate) fn frame(&mut self, area: Rect, entry: u8) {
        let (across, down, last) = (
            Point::new(area.size().x, 1),
            Point::new(1, area.size().y),
            area.end - Point::new(1, 1),
        );
        for (corner, size) in [
            (area.start, across),
            (area.start, down),
            (Point { y: last.y, ..area.start }, across),
            (Point { x: last.x, ..area.start }, down),
        ] {
            self.fill(Rect::sized(corner, size), entry, Marking::Solid);
        }
    }
}
