//! One card and its monitor, set up for one room.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use rheum_video::{Area, Backend, Converter, Frame, Palette, Picture, Rgb, Scene, Settings, Size};

use rheum_engine::game::Point;
use rheum_frontend::dots::{Rounding, dots_of};

/// Shows unrelated frames of one room in turn, and keeps the monitor's picture of each.
pub(super) struct SampleDisplay {
    converter: Converter,
    /// A copy of the frame on the card, so that only what differs from it is converted.
    frame: Frame,
    grid: Option<Arc<Grid>>,
}

/// The dots of a monitor's picture that show each column and each line of the frame.
struct Grid {
    columns: Vec<Range<usize>>,
    lines: Vec<Range<usize>>,
}

/// A frame as the monitor shows it.
pub(super) struct ShownFrame {
    picture: Picture,
    grid: Arc<Grid>,
}

impl SampleDisplay {
    pub(super) fn new(
        backend: &'static dyn Backend,
        scene: &Scene,
        settings: Settings,
    ) -> Result<Self> {
        let converter = Converter::new(backend, scene, &settings)?;
        let frame = Frame::of_size(converter.frame_size(), Palette::new(&[]), |_, _| 0);
        Ok(Self { converter, frame, grid: None })
    }

    pub(super) fn show(&mut self, frame: &Frame) -> Result<ShownFrame> {
        self.frame.replace(frame.indices(), frame.markings())?;
        self.frame.palette_mut().clone_from(frame.palette());
        self.converter.draw(&self.frame)?;
        self.frame.mark_clean();
        let picture = self.converter.screen().show()?.picture;
        let grid = self.grid.get_or_insert_with(|| Grid::of(&self.converter, &picture).into());
        Ok(ShownFrame { picture, grid: grid.clone() })
    }
}

impl Grid {
    fn of(converter: &Converter, shown: &Picture) -> Self {
        let dots = |pixels| dots_of(&pixels, Some(converter), shown, Rounding::Outward);
        let column = |x| dots(Area { columns: x..x + 1, lines: 0..1 }).columns;
        let line = |y| dots(Area { columns: 0..1, lines: y..y + 1 }).lines;
        Self {
            columns: (0..converter.frame_size().width).map(column).collect(),
            lines: (0..converter.frame_size().height).map(line).collect(),
        }
    }
}

impl ShownFrame {
    /// The frame in its own colours, without passing through any card.
    pub(super) fn of_art(frame: &Frame) -> Option<Self> {
        let (indices, colours) = (frame.indices().to_vec(), frame.palette().base.to_vec());
        let Size { width, height } = frame.size();
        let picture = Picture::indexed(width, height, indices, colours).ok()?;
        let [columns, lines] =
            [width, height].map(|count| (0..count).map(|at| at..at + 1).collect());
        Some(Self { picture, grid: Grid { columns, lines }.into() })
    }

    /// The colours of the dots that show a pixel of the frame. A pixel that is off the screen has
    /// none.
    pub(super) fn dots_at(&self, pixel: Point) -> impl Iterator<Item = Rgb> {
        let dots =
            |all: &[Range<usize>], at: i32| all.get(at as usize).cloned().unwrap_or_default();
        let (columns, lines) = (dots(&self.grid.columns, pixel.x), dots(&self.grid.lines, pixel.y));
        lines.flat_map(move |y| columns.clone().map(move |x| self.picture.rgb_at(x, y)))
    }
}
