//! Converted cells as the monitor shows them.

use anyhow::Result;
use rheum_video::{Cells, Picture, Rgb, Screen, Size};

/// Every row starts at a multiple of this on the screen, and as far from the last. A composite
/// monitor's colours depend on a dot's place and on its neighbours.
const ALIGNMENT: usize = 8;

/// The cells side by side, at most `across` in a row, with a pixel for each dot and their clear
/// pixels clear. `pictures` are those of which `cells` was made.
pub(super) fn picture(pictures: &[Picture], cells: &Cells, across: usize) -> Result<Picture> {
    let Size { width, height } = pictures[0].size();
    let rows = (0..pictures.len()).flat_map(|cell| cells.values(cell).chunks(width));
    let colours = shown(cells.screen(), rows)?;
    // A composite monitor may show two pixels for a dot.
    let shown_width = colours.len() / (pictures.len() * height);
    let across = across.min(Picture::MAX_SIDE / shown_width).max(1);
    let size = Size::new(across * shown_width, pictures.len().div_ceil(across) * height);
    let pixel = |at: usize| {
        let (x, y) = (at % size.width, at / size.width);
        let (cell, x, y) = (y / height * across + x / shown_width, x % shown_width, y % height);
        pictures.get(cell).map_or((Rgb::BLACK, 0), |picture| {
            let colour = colours[(cell * height + y) * shown_width + x];
            (colour, picture.alpha_at(x * width / shown_width, y))
        })
    };
    let (colours, alpha) = (0..size.width * size.height).map(pixel).unzip();
    Ok(Picture::true_colour(size.width, size.height, colours)?.with_alpha(alpha)?)
}

/// The colours of some rows of dots, end to end. They are put on the screen, as many at a time as
/// it holds, and read off the monitor.
fn shown<'a>(screen: &Screen, rows: impl Iterator<Item = &'a [u8]>) -> Result<Vec<Rgb>> {
    let Size { width, height } = screen.mode().size();
    let (mut pieces, mut colours) = (rows.flat_map(|row| row.chunks(width)).peekable(), Vec::new());
    while pieces.peek().is_some() {
        let (mut dots, mut places) = (vec![0; width * height], Vec::new());
        for y in 0..height {
            let mut x = 0;
            while let Some(piece) = pieces.next_if(|piece| x + piece.len() <= width) {
                dots[y * width + x..][..piece.len()].copy_from_slice(piece);
                places.push((x..x + piece.len(), y));
                x += piece.len().next_multiple_of(ALIGNMENT) + ALIGNMENT;
            }
        }
        let picture = screen.show_dots(&dots)?.picture;
        let scale = picture.width() / width;
        for (columns, y) in places {
            let columns = columns.start * scale..columns.end * scale;
            colours.extend(columns.map(|x| picture.rgb_at(x, y * picture.height() / height)));
        }
    }
    Ok(colours)
}
