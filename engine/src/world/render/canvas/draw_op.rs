//! The drawing operations that a frame is made of. Two that are equal paint the same pixels.
//!
//! What an operation shares with the game is compared by its address, for a game never changes.

use std::sync::Arc;

use by_address::ByAddress;
use rheum_video::Marking;

use super::raster::Raster;
use super::sprite_cache::{Colouring, SpriteCache, SpriteKey};
use crate::font::Font;
use crate::game::{Bitmap, Film, Point, Rect, Scenery};

const OUTLINE: Point = Point::new(1, 1);

#[derive(PartialEq)]
pub(super) enum DrawOp {
    Fill { area: Rect, entry: u8, marking: Marking },
    Border { area: Rect, entry: u8 },
    Film { film: ByAddress<Arc<Film>>, frame: usize, lines: i32 },
    Background { scenery: ByAddress<Arc<Scenery>>, corner: Point, clip: Rect },
    Sprite(Sprite, ByAddress<Arc<Scenery>>),
    Text { line: Line, corner: Point, clip: Rect },
    Label { line: Line, area: Rect, is_underlined: bool },
}

/// The palette entries that text is written in.
#[derive(Clone, Copy, PartialEq)]
pub struct Ink {
    pub(crate) entry: u8,
    pub(crate) outline: u8,
}

#[derive(PartialEq)]
pub(super) struct Line {
    pub(super) font: Font,
    pub(super) text: String,
    pub(super) ink: Ink,
}

/// How a bitmap is put on the canvas.
#[derive(PartialEq)]
pub(crate) struct Sprite {
    pub(crate) bitmap: ByAddress<Arc<Bitmap>>,
    /// The rectangle that the bitmap is stretched to fill.
    pub(crate) area: Rect,
    pub(crate) clip: Rect,
    pub(crate) is_mirrored: bool,
    pub(crate) marking: Marking,
    pub(crate) colouring: Colouring,
    /// The numbers of the masks that hide the sprite, and where on the screen those have their top
    /// left.
    pub(crate) behind: (Vec<u8>, Point),
}

impl DrawOp {
    /// The rectangle outside which the operation changes nothing.
    pub(super) fn bounds(&self) -> Rect {
        match self {
            Self::Fill { area, .. } | Self::Border { area, .. } | Self::Label { area, .. } => *area,
            // A film's palette affects whatever else is drawn.
            Self::Film { .. } => Rect::SCREEN,
            Self::Background { scenery, corner, clip } => {
                Rect::sized(*corner, scenery.size).within(*clip)
            }
            Self::Sprite(sprite, _) => sprite.area.within(sprite.clip),
            Self::Text { line, corner, clip } => {
                let Rect { start, end } = Rect::around(line.pixels(&line.text, *corner));
                Rect { start: start - OUTLINE, end: end + OUTLINE }.within(*clip)
            }
        }
    }

    /// Paints a `part` of the operation's bounds.
    pub(super) fn paint(&self, raster: &mut Raster, sprites: &mut SpriteCache, part: Rect) {
        match self {
            &Self::Fill { entry, marking, .. } => raster.fill(part, entry, marking),
            &Self::Border { area, entry } => {
                let (start, last) = area.corners();
                for corner in [Point::new(start.x, last.y), Point::new(last.x, start.y)] {
                    for side in [Rect::spanning(start, corner), Rect::spanning(corner, last)] {
                        raster.fill(side.within(part), entry, Marking::Solid);
                    }
                }
            }
            &Self::Film { lines, .. } => {
                raster.clear(Rect { end: Point { y: lines.min(part.end.y), ..part.end }, ..part });
            }
            Self::Background { scenery, corner, .. } => {
                raster.copy(&scenery.entries, Rect::sized(*corner, scenery.size), part);
            }
            Self::Sprite(sprite, scenery) => sprite.paint(scenery, raster, sprites, part),
            Self::Text { line, corner, .. } => line.paint(&line.text, *corner, raster, part),
            Self::Label { line, area, is_underlined } => {
                let text = super::Canvas::label_within(&line.font, &line.text, *area);
                let size = Point::new(line.font.width_of(&text), line.font.line_height());
                let spare = area.size() - size;
                let corner = area.start + Point::new(spare.x / 2, spare.y / 2);
                line.paint(&text, corner, raster, part);
                if *is_underlined {
                    let underline =
                        Rect::sized(corner + Point::new(0, size.y - 1), Point::new(size.x, 1));
                    raster.fill(underline.within(part), line.ink.entry, Marking::Solid);
                }
            }
        }
    }
}

impl Line {
    fn pixels(&self, text: &str, corner: Point) -> impl Iterator<Item = Point> + use<> {
        self.font.ink(text).into_iter().map(move |(x, y)| corner + Point::new(x, y))
    }

    /// Paints `text`, which is the line's own or as much of it as fits.
    fn paint(&self, text: &str, corner: Point, raster: &mut Raster, part: Rect) {
        let halo = |point: Point| Rect::spanning(point - OUTLINE, point + OUTLINE).within(part);
        let near: Vec<_> = self.pixels(text, corner).filter(|&it| !halo(it).is_empty()).collect();
        for &point in &near {
            halo(point).points().for_each(|it| raster.plot(it, self.ink.outline, Marking::Solid));
        }
        for point in near.into_iter().filter(|&point| part.contains(point)) {
            raster.plot(point, self.ink.entry, Marking::Solid);
        }
    }
}

impl Sprite {
    pub(crate) fn new(bitmap: &Arc<Bitmap>, corner: Point, clip: Rect) -> Self {
        Self {
            bitmap: ByAddress(bitmap.clone()),
            area: Rect::sized(corner, bitmap.size),
            clip,
            is_mirrored: false,
            marking: Marking::Art,
            colouring: Colouring::Shared(Vec::new()),
            behind: Default::default(),
        }
    }

    pub(crate) fn centred(bitmap: &Arc<Bitmap>, area: Rect) -> Self {
        Self::new(bitmap, area.centre() - bitmap.bounds().centre(), area)
    }

    fn paint(
        &self,
        scenery: &ByAddress<Arc<Scenery>>,
        raster: &mut Raster,
        sprites: &mut SpriteCache,
        part: Rect,
    ) {
        let visible = self.area.within(self.clip).within(Rect::SCREEN);
        let scaled = sprites.get(SpriteKey {
            bitmap: self.bitmap.clone(),
            scenery: scenery.clone(),
            colouring: self.colouring.clone(),
            is_mirrored: self.is_mirrored,
            size: self.area.size(),
            window: Rect::sized(visible.start - self.area.start, visible.size()),
        });
        let (numbers, room_corner) = &self.behind;
        let masks: Vec<_> =
            scenery.masks.iter().filter(|it| numbers.contains(&it.number)).collect();
        let mut unhidden = Vec::new();
        for y in part.start.y..part.end.y {
            let start = Point { y, ..part.start };
            let (entries, mut is_shown) = scaled.run(start - visible.start, part.size().x as usize);
            if !masks.is_empty() {
                is_shown.clone_into(&mut unhidden);
                for mask in &masks {
                    hide(&mut unhidden, &mask.stencil, start - *room_corner);
                }
                is_shown = &unhidden;
            }
            raster.lay(start, entries, is_shown, self.marking);
        }
    }
}

/// Takes away those of a run of pixels that a stencil covers. The run begins at the stencil's pixel
/// `start`.
fn hide(is_shown: &mut [bool], stencil: &Bitmap, start: Point) {
    let line = usize::try_from(start.y).map_or(&[][..], |y| stencil.line(y));
    let covers = line.get(start.x.max(0) as usize..).unwrap_or_default();
    let is_shown = is_shown.get_mut((-start.x).max(0) as usize..).unwrap_or_default();
    for (is_shown, cover) in is_shown.iter_mut().zip(covers) {
        *is_shown &= cover.is_none();
    }
}
