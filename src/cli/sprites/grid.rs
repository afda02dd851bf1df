//! Where the cells lie on a sheet.

use anyhow::{Context, Result, ensure};
use rheum_video::{Picture, Pixels, Size};

const MAX_CELLS: usize = 65_536;

/// The same cells in each frame.
pub(super) struct Grid {
    columns: Axis,
    rows: Axis,
}

#[derive(Clone, Copy)]
struct Axis {
    sheet: usize,
    cell: usize,
    margin: usize,
    spacing: usize,
}

impl Axis {
    fn count(self) -> usize {
        (self.sheet + self.spacing).saturating_sub(self.margin) / (self.cell + self.spacing)
    }

    fn start_of(self, cell: usize) -> usize {
        self.margin + cell * (self.cell + self.spacing)
    }

    /// The first pixel past the last cell, and past the margin or the spacing that may follow it.
    fn end(self) -> usize {
        (self.start_of(self.count() - 1) + self.cell + self.margin.max(self.spacing))
            .min(self.sheet)
    }
}

pub(super) fn parse_size(text: &str) -> Result<Size> {
    let length =
        |text: &str| text.parse().ok().filter(|side| (1..=Picture::MAX_SIDE).contains(side));
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = length(width).zip(length(height)).map(|(width, height)| Size::new(width, height));
    size.context("use a width and a height in pixels, such as 16x24")
}

impl Grid {
    /// Fails if any art would be left over, since that most often means a wrong size of cell.
    pub(super) fn new(
        frames: &[Picture],
        cell: Size,
        margin: usize,
        spacing: usize,
    ) -> Result<Self> {
        let sheet = frames[0].size();
        let axis = |sheet, cell| Axis { sheet, cell, margin, spacing };
        let grid =
            Self { columns: axis(sheet.width, cell.width), rows: axis(sheet.height, cell.height) };
        let count = grid.cells_a_frame() * frames.len();
        ensure!(count > 0, "it is {sheet}, which has no room for a cell of {cell}");
        ensure!(count <= MAX_CELLS, "it would make {count} cells, and the limit is {MAX_CELLS}");
        let (right, bottom) = (grid.columns.end(), grid.rows.end());
        let has_art_left = |frame: &Picture| {
            let left_in = |y| if y < bottom { right } else { 0 }..sheet.width;
            (0..sheet.height).any(|y| left_in(y).any(|x| frame.alpha_at(x, y) > 0))
        };
        ensure!(
            !frames.iter().any(has_art_left),
            "{sheet} is not a whole number of {cell} cells, and the {} left over are not clear; \
             check --cell, --margin and --spacing",
            grid.left_over().unwrap_or_default()
        );
        Ok(grid)
    }

    pub(super) fn across(&self) -> usize {
        self.columns.count()
    }

    pub(super) fn cells_a_frame(&self) -> usize {
        self.columns.count() * self.rows.count()
    }

    fn left_over(&self) -> Option<String> {
        let [columns, rows] = [self.columns, self.rows].map(|axis| axis.sheet - axis.end());
        match (columns, rows) {
            (0, 0) => None,
            (_, 0) => Some(format!("{columns} columns")),
            (0, _) => Some(format!("{rows} rows")),
            _ => Some(format!("{columns} columns and {rows} rows")),
        }
    }

    pub(super) fn note(&self) -> Option<String> {
        Some(format!("{} of clear pixels make no whole cell, and are left out", self.left_over()?))
    }

    /// The cells of each frame in turn, across and then down.
    pub(super) fn cut(&self, frames: &[Picture]) -> Result<Vec<Picture>> {
        let cells = frames.iter().flat_map(|it| (0..self.cells_a_frame()).map(move |at| (it, at)));
        cells.map(|(frame, cell)| self.cell_of(frame, cell)).collect()
    }

    fn cell_of(&self, frame: &Picture, cell: usize) -> Result<Picture> {
        let (width, height) = (self.columns.cell, self.rows.cell);
        let picture = match frame.pixels() {
            Pixels::Indexed { indices, palette } => {
                Picture::indexed(width, height, self.part_of(indices, cell), palette.clone())?
            }
            Pixels::TrueColour(colours) => {
                Picture::true_colour(width, height, self.part_of(colours, cell))?
            }
        };
        Ok(match frame.alpha() {
            Some(alpha) => picture.with_alpha(self.part_of(alpha, cell))?,
            None => picture,
        })
    }

    fn part_of<T: Copy>(&self, pixels: &[T], cell: usize) -> Vec<T> {
        let left = self.columns.start_of(cell % self.across());
        let rows = pixels.chunks(self.columns.sheet).skip(self.rows.start_of(cell / self.across()));
        rows.take(self.rows.cell)
            .flat_map(|row| &row[left..][..self.columns.cell])
            .copied()
            .collect()
    }
}
