//! Shrinks a game's frames for a mode with fewer dots than they have pixels.
//!
//! Taking the pixel under each dot would drop whole strokes of letters. Here each pixel of the small
//! frame stands for a block of the large one, and keeps an entry of its palette, so cycles still turn.

use std::ops::Range;

use crate::{Area, Frame, Marking, Palette, Rgb, Size};

pub(crate) struct Shrinker {
    /// The large frame's pixels that each column, and each line, of the small one stands for.
    columns: Vec<Range<usize>>,
    lines: Vec<Range<usize>>,
    small: Frame,
    is_blank: bool,
}

impl Shrinker {
    /// `None` if frames of `large` fit in `dots` as they are.
    pub(crate) fn new(large: Size, dots: Size) -> Option<Self> {
        let size = Size::new(large.width.min(dots.width), large.height.min(dots.height));
        let blocks = |pixels: usize, count: usize| {
            let edge = |at: usize| (at * pixels + count / 2) / count;
            (0..count).map(|at| edge(at)..edge(at + 1)).collect()
        };
        (size != large).then(|| Self {
            columns: blocks(large.width, size.width),
            lines: blocks(large.height, size.height),
            small: Frame::of_size(size, Palette::new(&[]), |_, _| 0),
            is_blank: true,
        })
    }

    pub(crate) fn size(&self) -> Size {
        self.small.size()
    }

    /// The small frame's pixels that stand for any of these.
    pub(crate) fn area_for(&self, pixels: &Area) -> Area {
        let meeting = |blocks: &[Range<usize>], wanted: &Range<usize>| {
            blocks.partition_point(|it| it.end <= wanted.start)
                ..blocks.partition_point(|it| it.start < wanted.end)
        };
        Area {
            columns: meeting(&self.columns, &pixels.columns),
            lines: meeting(&self.lines, &pixels.lines),
        }
    }

    /// The small frame for `large`, dirty wherever it differs from the last.
    pub(crate) fn shrink(&mut self, large: &Frame) -> &Frame {
        let is_new =
            std::mem::take(&mut self.is_blank) || self.small.palette().base != large.palette().base;
        self.small.mark_clean();
        self.small.palette_mut().clone_from(large.palette());
        let mut block = Vec::new();
        for pixels in if is_new { vec![large.size().area()] } else { large.dirty().bands() } {
            let Area { columns, lines } = self.area_for(&pixels);
            for (x, y) in lines.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                block.clear();
                for (indices, markings) in self.lines[y].clone().map(|y| large.line(y)) {
                    block.extend(self.columns[x].clone().map(|x| (indices[x], markings[x])));
                }
                let (index, marking) = representative(&block, &large.palette().base);
                self.small.plot(x as i32, y as i32, index, marking);
            }
        }
        &self.small
    }
}

/// The pixel that stands for a block. If text has half of it, that is the text's commonest colour,
/// or the lighter of two. Otherwise it is the pixel of the art that is nearest to the art's mean.
fn representative(block: &[(u8, Marking)], colours: &[Rgb; 256]) -> (u8, Marking) {
    let levels = |&(index, _): &(u8, Marking)| colours[usize::from(index)].0.map(i32::from);
    let marked = |marking| block.iter().copied().filter(move |it| it.1 == marking);
    let count = marked(Marking::Art).count();
    let chosen = if block.iter().all(|&it| it == block[0]) {
        block.first().copied()
    } else if 2 * count <= block.len() {
        marked(Marking::Solid).max_by_key(|pixel| {
            (block.iter().filter(|&it| it == pixel).count(), levels(pixel).iter().sum::<i32>())
        })
    } else {
        let sums = [0, 1, 2].map(|at| marked(Marking::Art).map(|it| levels(&it)[at]).sum::<i32>());
        marked(Marking::Art).min_by_key(|pixel| {
            let errors = levels(pixel).into_iter().zip(sums);
            errors.map(|(level, sum)| (level * count as i32 - sum).pow(2)).sum::<i32>()
        })
    };
    chosen.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    const LARGE: Size = Size::new(640, 480);

    fn greys() -> Palette {
        Palette::new(&[0, 120, 255].map(|level| Rgb([level; 3])))
    }

    #[test]
    fn a_stroke_of_text_two_lines_thick_is_kept_at_any_height() {
        for top in 10..34 {
            let mut frame = Frame::of_size(LARGE, greys(), |_, _| 1);
            for (x, y) in (0..8).flat_map(|x| (top - 2..top + 4).map(move |y| (x, y))) {
                frame.plot(x, y, if (top..top + 2).contains(&y) { 2 } else { 0 }, Marking::Solid);
            }
            let mut shrinker = Shrinker::new(LARGE, Frame::SIZE).unwrap();
            assert!(shrinker.shrink(&frame).indices().contains(&2), "line {top}");
        }
    }

    #[test]
    fn shrinking_only_the_changes_gives_the_same_frame() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut frame = Frame::of_size(LARGE, greys(), |_, _| random.u8(..3));
        let new = || Shrinker::new(LARGE, Size::new(720, 348)).unwrap();
        let mut kept = new();
        for _ in 0..4 {
            assert_eq!(kept.shrink(&frame).indices(), new().shrink(&frame).indices());
            frame.mark_clean();
            let (x, y) = (random.i32(0..640), random.i32(0..480));
            frame.fill(x..x + 33, y..y + 7, 2);
        }
        assert_eq!(kept.size(), Size::new(640, 348));
        assert!(Shrinker::new(LARGE, LARGE).is_none());
    }
}
