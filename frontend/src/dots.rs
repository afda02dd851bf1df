//! Where a rectangle of the frame lies among the dots of a monitor's picture.

use std::ops::Range;

use rheum_video::{Area, Converter, Frame, Picture, Spread};

use rheum_engine::game::Rect;

/// What becomes of a dot that straddles the edge of a rectangle, as on a Hercules card, where a
/// pixel is 2.25 dots wide and 1.74 high.
#[derive(Clone, Copy)]
pub enum Rounding {
    /// The dot is included, so that none is missed. This is for measuring or masking an area.
    Outward,
    /// Both edges round down, so that rectangles which meet share no dot and leave no gap. This is
    /// for cropping, so the result is never empty.
    Tiling,
}

impl Rounding {
    /// Maps `range` from an axis that is `from` long to one that is `to` long.
    fn scale(self, range: &Range<usize>, from: usize, to: usize) -> Range<usize> {
        let start = range.start * to / from;
        match self {
            Self::Outward => start.min(to)..(range.end * to).div_ceil(from).min(to),
            Self::Tiling => {
                let start = start.min(to - 1);
                start..(range.end * to / from).clamp(start + 1, to)
            }
        }
    }
}

/// The same pixels as the video crate describes them. `pixels` must have no negative coordinate.
pub fn area_of(Rect { start, end }: Rect) -> Area {
    Area { columns: start.x as usize..end.x as usize, lines: start.y as usize..end.y as usize }
}

/// The dots of `shown` that show `pixels` of the frame. `converter` is what put the frame on the
/// card, and is `None` for a dump of video memory.
///
/// A dither that works pixel by pixel knows its own dots exactly, and may leave margins. Any other
/// stretches the frame over the whole screen.
pub fn dots_of(
    pixels: &Area,
    converter: Option<&Converter>,
    shown: &Picture,
    rounding: Rounding,
) -> Area {
    let scaled = |area: &Area, width, height| Area {
        columns: rounding.scale(&area.columns, width, shown.width()),
        lines: rounding.scale(&area.lines, height, shown.height()),
    };
    if let Some((Spread::Area(dots), layout)) =
        converter.map(|it| (it.spread(pixels), it.screen().mode().layout))
    {
        // A composite monitor shows several dots for each that the card holds.
        return scaled(&dots, layout.width, layout.height);
    }
    let size = converter.map_or(Frame::SIZE, Converter::frame_size);
    scaled(pixels, size.width, size.height)
}

#[cfg(test)]
mod tests {
    use rheum_video::{BACKENDS, Dither, Palette, Rgb, Settings};
    use strum::VariantArray;

    use super::*;

    #[test]
    fn a_dot_on_the_edge_goes_to_both_sides_when_rounding_outward_and_to_one_when_tiling() {
        let on_hercules = |rounding: Rounding| [0..1, 1..2].map(|it| rounding.scale(&it, 320, 720));
        assert_eq!(on_hercules(Rounding::Outward), [0..3, 2..5]);
        assert_eq!(on_hercules(Rounding::Tiling), [0..2, 2..4]);
    }

    #[test]
    fn tiles_meet_exactly_and_lie_within_the_outward_dots_in_every_mode_and_dither() {
        let palette = Palette::new(&[Rgb::BLACK, Rgb::from_hex(0x80_6040)]);
        let frame = Frame::from_fn(palette, |x, _| (x % 2) as u8);
        let [first, second] = [(3..50, 5..31), (50..99, 31..77)];
        let [first, second] = [first, second].map(|(columns, lines)| Area { columns, lines });
        for &backend in BACKENDS {
            for &dither in Dither::VARIANTS.iter().filter(|&&it| backend.mode().has_dither(it)) {
                let mut settings = Settings::default();
                settings.dither = Some(dither);
                let converter = Converter::showing(backend, &frame, &settings).unwrap();
                let shown = converter.screen().show().unwrap().picture;
                assert_eq!(shown.height(), backend.mode().layout.height);

                let dots = |pixels, rounding| dots_of(pixels, Some(&converter), &shown, rounding);
                let (tile, next) =
                    (dots(&first, Rounding::Tiling), dots(&second, Rounding::Tiling));
                assert_eq!(
                    (tile.columns.end, tile.lines.end),
                    (next.columns.start, next.lines.start)
                );
                let outward = dots(&first, Rounding::Outward);
                for (tile, outward) in
                    [(tile.columns, outward.columns), (tile.lines, outward.lines)]
                {
                    assert_eq!(outward.start, tile.start);
                    assert!([tile.end, tile.end + 1].contains(&outward.end));
                }
            }
        }
    }
}
