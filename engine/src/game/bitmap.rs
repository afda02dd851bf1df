//! A picture in a game: colours of its own, and pixels that may be clear.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use rheum_video::{ColourCycle, Picture, Rgb, Rgbi};

use super::program::Clear;
use super::{Point, Rect};

/// An indexed picture of up to 256 colours, in which any pixel may be clear.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bitmap {
    /// The width and the height, in pixels.
    pub(crate) size: Point,
    /// The palette, in the artist's order, if the file has a palette.
    pub(crate) colours: Vec<Rgb>,
    /// The ranges of `colours` that the file says are to cycle.
    pub(crate) cycles: Vec<ColourCycle>,
    /// For each pixel an index into `colours`, or `None` where it is clear.
    pixels: Vec<Option<u8>>,
}

impl Bitmap {
    /// Converts a picture. A pixel is clear if it is more than half transparent, or is what `clear`
    /// names.
    pub(crate) fn from_picture(picture: &Picture, clear: Option<Clear>) -> Self {
        let (colours, indices) = picture.to_indices();
        let pixel = |(at, index): (usize, u8)| {
            let is_named = clear == Some(Clear::Index(index))
                || clear == Some(Clear::Colour(colours[usize::from(index)].into()));
            let is_transparent = picture.alpha().is_some_and(|alpha| alpha[at] < 128);
            (!is_named && !is_transparent).then_some(index)
        };
        Self {
            size: Point::new(picture.width() as i32, picture.height() as i32),
            pixels: indices.into_iter().enumerate().map(pixel).collect(),
            // Editors round the EGA's levels in several ways.
            colours: colours
                .iter()
                .map(|&colour| Rgbi::recognise(colour).map_or(colour, Rgbi::rgb))
                .collect(),
            cycles: picture.cycles().to_vec(),
        }
    }

    /// Reads lines of hexadecimal EGA colours, in which a dot is clear.
    pub(crate) fn from_lines(lines: &[String]) -> Result<Self> {
        let width = lines.first().map_or(0, String::len);
        ensure!(
            width > 0 && lines.iter().all(|line| line.len() == width),
            "its lines must all have the same length"
        );
        let pixel = |digit: char| match digit {
            '.' => Ok(None),
            _ => digit
                .to_digit(16)
                .map(|it| Some(it as u8))
                .with_context(|| format!("`{digit}` is not a dot, 0-9 or a-f")),
        };
        let pixels =
            lines.iter().flat_map(|line| line.chars()).map(pixel).collect::<Result<_>>()?;
        let size = Point::new(width as i32, lines.len() as i32);
        Ok(Self { size, colours: Rgbi::palette().into(), cycles: Vec::new(), pixels })
    }

    /// The rectangle of all its pixels, starting at 0,0.
    pub(crate) fn bounds(&self) -> Rect {
        Rect::sized(Point::default(), self.size)
    }

    /// Each pixel's index in `colours`, row by row; `None` where it is clear.
    pub(crate) fn pixels(&self) -> &[Option<u8>] {
        &self.pixels
    }

    /// One line of pixels, which is empty if `y` is below the bitmap.
    pub(crate) fn line(&self, y: usize) -> &[Option<u8>] {
        let width = self.size.x as usize;
        self.pixels.get(y * width..(y + 1) * width).unwrap_or_default()
    }

    pub(super) fn bytes_held(&self) -> usize {
        size_of_val(&self.pixels[..])
            + size_of_val(&self.colours[..])
            + size_of_val(&self.cycles[..])
    }

    /// A pixel's index in the palette, or `None` if it is clear or outside the bitmap.
    pub fn at(&self, point: Point) -> Option<u8> {
        self.bounds()
            .contains(point)
            .then(|| self.pixels[(point.y * self.size.x + point.x) as usize])?
    }

    /// The width and the height, in pixels.
    #[must_use]
    pub fn size(&self) -> Point {
        self.size
    }

    /// The colour at a point, or `None` where the picture is clear or does not reach.
    #[must_use]
    pub fn colour_at(&self, point: Point) -> Option<Rgb> {
        self.colours.get(usize::from(self.at(point)?)).copied()
    }

    /// A copy of a rectangle, which must lie within the bitmap.
    pub(crate) fn part(&self, part: Rect) -> Result<Self> {
        ensure!(
            part.within(self.bounds()) == part,
            "the picture is only {}x{}",
            self.size.x,
            self.size.y
        );
        Ok(self.cut(part))
    }

    /// A copy of a rectangle. Whatever lies outside the bitmap is clear.
    pub(crate) fn cut(&self, part: Rect) -> Self {
        let pixels = part.points().map(|point| self.at(point)).collect();
        Self {
            size: part.size(),
            colours: self.colours.clone(),
            cycles: self.cycles.clone(),
            pixels,
        }
    }

    /// The whole cells of a sheet, from left to right and then downward.
    pub(crate) fn cells(&self, cell: Point) -> Result<Vec<Self>> {
        let fits = (1..=self.size.x).contains(&cell.x) && (1..=self.size.y).contains(&cell.y);
        ensure!(
            fits,
            "a cell of {}x{} does not fit a sheet of {}x{}",
            cell.x,
            cell.y,
            self.size.x,
            self.size.y
        );
        let grid = Point::new(self.size.x / cell.x, self.size.y / cell.y);
        ensure!(grid.x * grid.y <= i32::from(u16::MAX), "a sheet may have {} cells", u16::MAX);
        let cut = |at: Point| self.cut(Rect::sized(Point::new(at.x * cell.x, at.y * cell.y), cell));
        Ok(Rect::sized(Point::default(), grid).points().map(cut).collect())
    }

    /// The least rectangle that holds every pixel that is not clear.
    pub(crate) fn inked_bounds(&self) -> Rect {
        Rect::around(self.bounds().points().filter(|&point| self.at(point).is_some()))
    }

    /// The picture as a mask or a glyph: if none of it is clear, then black is.
    pub(crate) fn as_stencil(&self) -> Self {
        let is_inked = |&index: &u8| self.colours[usize::from(index)] != Rgb::BLACK;
        if self.pixels.contains(&None) {
            return self.clone();
        }
        Self {
            pixels: self.pixels.iter().map(|pixel| pixel.filter(is_inked)).collect(),
            ..self.clone()
        }
    }

    /// The number of pixels that have each index of the palette.
    pub fn pixel_counts(&self) -> [u64; 256] {
        let mut counts = [0; 256];
        self.pixels.iter().flatten().for_each(|&index| counts[usize::from(index)] += 1);
        counts
    }

    /// The colours that any pixel has.
    pub(crate) fn colours_used(&self) -> impl Iterator<Item = Rgb> {
        self.colours.iter().zip(self.pixel_counts()).filter(|it| it.1 > 0).map(|it| *it.0)
    }

    /// Adds the bitmap's pixels to the counts of their colours.
    pub(crate) fn tally(&self, counts: &mut BTreeMap<Rgb, u64>) {
        for (&colour, count) in
            self.colours.iter().zip(self.pixel_counts()).filter(|(_, count)| *count > 0)
        {
            *counts.entry(colour).or_default() += count;
        }
    }
}
