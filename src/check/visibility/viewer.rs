//! One card and its monitor, set up for one room.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use rheum_video::{Area, Backend, Converter, Frame, Picture, Rgb, Settings, Spread};

use rheum_engine::game::{Point, Scenery};

pub(super) struct Viewer {
    converter: Converter,
    /// What the card shows, so that only what differs from it is converted.
    frame: Frame,
    grid: Option<Arc<Grid>>,
}

/// The dots of a monitor's picture that show each column and each line of the frame.
struct Grid {
    columns: Vec<Range<usize>>,
    lines: Vec<Range<usize>>,
}

/// A frame as the monitor shows it.
pub(super) struct View {
    picture: Picture,
    grid: Arc<Grid>,
}

impl Viewer {
    pub(super) fn new(
        backend: &'static dyn Backend,
        scenery: &Scenery,
        settings: Settings,
    ) -> Result<Self> {
        let converter = Converter::new(backend, &scenery.palette.scene, &settings)?;
        Ok(Self { converter, frame: Frame::new(scenery.palette.palette.clone()), grid: None })
    }

    pub(super) fn show(&mut self, frame: &Frame) -> Result<View> {
        self.frame.replace(frame.indices(), frame.markings())?;
        self.converter.draw(&self.frame)?;
        self.frame.mark_clean();
        let picture = self.converter.screen().show()?.picture;
        let grid = self.grid.get_or_insert_with(|| Grid::of(&self.converter, &picture).into());
        Ok(View { picture, grid: grid.clone() })
    }
}

impl Grid {
    fn of(converter: &Converter, shown: &Picture) -> Self {
        let scaled = |range: &Range<usize>, from: usize, to: usize| {
            range.start * to / from..(range.end * to).div_ceil(from).min(to)
        };
        // A period dither may leave margins. The others fill the screen.
        let dots_of = |pixels: Area| match converter.spread(&pixels) {
            Spread::Area(Area { columns, lines }) => Area {
                columns: scaled(&columns, converter.screen().mode().layout.width, shown.width()),
                lines: scaled(&lines, shown.height(), shown.height()),
            },
            _ => Area {
                columns: scaled(&pixels.columns, Frame::WIDTH, shown.width()),
                lines: scaled(&pixels.lines, Frame::HEIGHT, shown.height()),
            },
        };
        let column = |x| dots_of(Area { columns: x..x + 1, lines: 0..1 }).columns;
        let line = |y| dots_of(Area { columns: 0..1, lines: y..y + 1 }).lines;
        Self {
            columns: (0..Frame::WIDTH).map(column).collect(),
            lines: (0..Frame::HEIGHT).map(line).collect(),
        }
    }
}

impl View {
    /// The frame in its own colours, as no card need show it.
    pub(super) fn of_art(frame: &Frame) -> Option<Self> {
        let (indices, colours) = (frame.indices().to_vec(), frame.palette().base.to_vec());
        let picture = Picture::indexed(Frame::WIDTH, Frame::HEIGHT, indices, colours).ok()?;
        let [columns, lines] =
            [Frame::WIDTH, Frame::HEIGHT].map(|count| (0..count).map(|at| at..at + 1).collect());
        Some(Self { picture, grid: Grid { columns, lines }.into() })
    }

    /// The dots that show a pixel of the frame. One that is off the screen has none.
    pub(super) fn dots_at(&self, pixel: Point) -> impl Iterator<Item = Rgb> {
        let dots =
            |all: &[Range<usize>], at: i32| all.get(at as usize).cloned().unwrap_or_default();
        let (columns, lines) = (dots(&self.grid.columns, pixel.x), dots(&self.grid.lines, pixel.y));
        lines.flat_map(move |y| columns.clone().map(move |x| self.picture.rgb_at(x, y)))
    }
}
