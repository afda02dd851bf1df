//! Finds the size of the cells in a sheet of frames.

use rheum_engine::game::Point;
use rheum_video::Picture;

/// No figure's frame is taken to be smaller.
const LEAST_SIDE: usize = 8;

/// The smallest cell at whose edges no figure is cut. It is the whole picture if nothing is clear.
pub(super) fn cell_of(sheet: &Picture) -> Point {
    let (width, height) = (sheet.width(), sheet.height());
    let is_inked = |x, y| sheet.alpha_at(x, y) >= 128;
    let columns: Vec<_> = (0..width).map(|x| (0..height).any(|y| is_inked(x, y))).collect();
    let lines: Vec<_> = (0..height).map(|y| (0..width).any(|x| is_inked(x, y))).collect();
    Point::new(side_along(&columns), side_along(&lines))
}

fn side_along(is_inked: &[bool]) -> i32 {
    let fits = |&side: &usize| {
        let is_parted = |edge: usize| !is_inked[edge - 1] || !is_inked[edge];
        is_inked.len().is_multiple_of(side)
            && is_inked[..side].contains(&true)
            && (side..is_inked.len()).step_by(side).all(is_parted)
    };
    (LEAST_SIDE..is_inked.len()).find(fits).unwrap_or(is_inked.len()) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_starters_sheets_are_cut_as_their_costumes_say() {
        let cell = |bytes: &[u8]| cell_of(&Picture::decode(bytes).unwrap());
        assert_eq!(
            cell(include_bytes!("../../../assets/starter/costumes/edna.png")),
            Point::new(32, 48)
        );
        assert_eq!(
            cell(include_bytes!("../../../assets/starter/costumes/heron.png")),
            Point::new(32, 52)
        );
    }
}
