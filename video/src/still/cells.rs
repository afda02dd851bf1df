//! Small pictures converted together, as the sprites and tiles of a game are.

use super::KeyColour;
use super::choices::{Choices, Reason};
use super::raster::Raster;
use super::target::{Dots, Target, Use};
use crate::fit::Placement;
use crate::style::Style;
use crate::{Backend, Dither, Frame, Inks, Palette, Picture, PictureError, Pixels, Rgb, Scene};
use crate::{SceneKind, Screen, ScreenError, Settings, Size, Tone};

/// Every cell starts at a multiple of this on the sheet, so all have a pattern in the same phase.
const PATTERN: usize = 8;

/// Why some pictures cannot be made [`Cells`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it all")]
pub enum CellsError {
    #[error("with each cell rounded up to a multiple of 8, {0}")]
    Size(#[from] PictureError),
    #[error(transparent)]
    Screen(#[from] ScreenError),
}

/// Some pictures converted a pixel a dot, in one set of colours.
///
/// Indices and a colour key are kept as for a [`Still`](super::Still). In a mode with fixed
/// colours, a clear pixel has value 0. Unless a dither is named, fills are regular, so that they do
/// not flicker from one frame of an animation to the next.
pub struct Cells {
    values: Vec<Vec<u8>>,
    colours: Vec<Rgb>,
    screen: Screen,
    choices: Choices,
}

impl Cells {
    /// Converts `pictures` for a mode.
    pub fn new(
        pictures: &[Picture],
        backend: &'static dyn Backend,
        settings: &Settings,
    ) -> Result<Self, CellsError> {
        let mut target = Target::new(backend, settings, Style::Drawn, Use::Cells);
        // Sprites are often darker than the scene that they stand in, and must not be lightened.
        target.settings.tone = settings.tone.or(Some(Tone::Exact));
        let grid = Grid::of(pictures);
        let sheet = grid.sheet(pictures)?;
        let size = Size::new(sheet.width() * target.pixels_per_dot(), sheet.height());
        let mut raster = Raster::placed(&sheet, &Placement::stretched(sheet.size(), size), true);

        let named = target.settings.dither.filter(|it| it.is_period());
        let dots = (named.and_then(|dither| by_table(&target, &raster, dither, Reason::Named)))
            .or_else(|| target.exact(&mut raster))
            .or_else(|| by_table(&target, &raster, target.period_default(&raster)?, Reason::EgaArt))
            .unwrap_or_else(|| target.mixed(&mut raster));

        let values_of = |(cell, picture): (usize, &Picture)| {
            let (left, top) = grid.corner(cell);
            let lines = dots.values.chunks(sheet.width()).skip(top).take(picture.height());
            lines.flat_map(|line| &line[left..left + picture.width()]).copied().collect()
        };
        let mut colours = dots.colours.clone();
        if let Some((value, colour)) = dots.key.filter(|_| target.given().is_none()) {
            colours[usize::from(value)] = backend.nearest_ink(colour);
        }
        Ok(Self {
            values: pictures.iter().enumerate().map(values_of).collect(),
            colours,
            screen: target.screen(&dots, KeyColour::Kept)?,
            choices: dots.choices,
        })
    }

    /// The dot value of each pixel of picture number `cell`, top line first; none if there is no
    /// such picture.
    pub fn values(&self, cell: usize) -> &[u8] {
        self.values.get(cell).map_or(&[], Vec::as_slice)
    }

    /// The colour of each dot value that is in use, as a digital monitor shows it.
    pub fn colours(&self) -> &[Rgb] {
        &self.colours
    }

    /// A card with those colours, and clear memory.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// What was chosen for the pictures, and why.
    pub fn choices(&self) -> &Choices {
        &self.choices
    }
}

/// The places of the cells on one sheet.
struct Grid {
    cell: Size,
    across: usize,
}

impl Grid {
    fn of(pictures: &[Picture]) -> Self {
        let most = |side: fn(&Picture) -> usize| {
            pictures.iter().map(side).max().unwrap_or(1).next_multiple_of(PATTERN)
        };
        let cell = Size::new(most(Picture::width), most(Picture::height));
        let across = pictures.len().div_ceil(Picture::MAX_SIDE / cell.height).max(1);
        Self { cell, across }
    }

    fn corner(&self, cell: usize) -> (usize, usize) {
        (cell % self.across * self.cell.width, cell / self.across * self.cell.height)
    }

    /// All the pictures as one, with their indices if they share a palette. Each is made up to a
    /// whole cell with copies of its edge, which add no colour.
    fn sheet(&self, pictures: &[Picture]) -> Result<Picture, PictureError> {
        let (width, height) = (
            self.across * self.cell.width,
            pictures.len().div_ceil(self.across) * self.cell.height,
        );
        Picture::check_size(width, height)?;
        let sources = || {
            (0..width * height).map(|at| {
                let (x, y) = (at % width, at / width);
                let cell = y / self.cell.height * self.across + x / self.cell.width;
                let picture = &pictures[cell.min(pictures.len() - 1)];
                let x = (x % self.cell.width).min(picture.width() - 1);
                (picture, (y % self.cell.height).min(picture.height() - 1) * picture.width() + x)
            })
        };
        let parts = |picture| match Picture::pixels(picture) {
            Pixels::Indexed { indices, palette } => Some((indices, palette)),
            Pixels::TrueColour(_) => None,
        };
        let palette = parts(&pictures[0]).map(|it| it.1);
        let sheet = match palette
            .filter(|_| pictures.iter().all(|it| parts(it).map(|it| it.1) == palette))
        {
            Some(palette) => {
                let indices = sources().filter_map(|(picture, at)| Some(parts(picture)?.0[at]));
                Picture::indexed(width, height, indices.collect(), palette.clone())
            }
            None => Picture::true_colour(
                width,
                height,
                sources().map(|(it, at)| it.rgb_at_offset(at)).collect(),
            ),
        };
        let opacity =
            |(picture, at): (&Picture, usize)| picture.alpha().map_or(u8::MAX, |alpha| alpha[at]);
        sheet?.with_alpha(sources().map(opacity).collect())
    }
}

/// The raster in a period dither's patterns, so that sprites match a background that has them.
/// `None` where the dither gives a pixel more than one dot.
fn by_table(target: &Target, raster: &Raster, dither: Dither, reason: Reason) -> Option<Dots> {
    const ACROSS: usize = Frame::WIDTH / PATTERN;
    let settings = target.settings.with_dither(dither);
    let mut painter =
        target.backend.painter(dither, &settings).filter(|_| target.mode.size() == Frame::SIZE)?;
    let Inks::Colours(colours) = target.backend.inks(&Scene::new(SceneKind::Still), &settings)
    else {
        return None;
    };
    // The painter is shown a frame with a square of each colour, and the patterns are read off it.
    let tally = raster.tally.clone().clustered(256);
    let squares = Frame::from_fn(Palette::new(&tally.colours), |x, y| {
        (y / PATTERN * ACROSS + x / PATTERN) as u8
    });
    painter.recolour(squares.palette());
    let mut patterns = vec![[0; Frame::WIDTH]; Frame::HEIGHT];
    patterns.iter_mut().enumerate().for_each(|(y, line)| painter.paint(&squares, 0, y, line));
    let value = |(at, &place): (usize, &u16)| {
        let (x, y, place) = (at % raster.size.width, at / raster.size.width, usize::from(place));
        patterns[place / ACROSS * PATTERN + y % PATTERN][place % ACROSS * PATTERN + x % PATTERN]
    };
    let mut dots = target.dots(
        raster,
        tally.places.iter().enumerate().map(value).collect(),
        colours,
        None,
        reason,
    );
    dots.choices.dither = dither;
    Some(dots)
}
