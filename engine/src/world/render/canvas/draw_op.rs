//! The drawing operations that a frame is made of. Two that are equal paint the same pixels.
//!
//! What an operation shares with the game is compared by its address, for a game never changes.

use std::sync::Arc;

use by_address::ByAddress;
use rheum_video::Marking;

use super::lighting::{Shade, TORCH_LEVELS};
use super::raster::Raster;
use super::sprite_cache::{Colouring, SpriteCache, SpriteKey};
use super::wipe_layer::round_distance_squared;
use crate::font::Font;
use crate::game::{Bitmap, Film, Point, Rect, Scenery};

/// The order in which the pixels of a block take the next level of a torch's light, out of 16.
const TORCH_DITHER: [[i64; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

#[derive(PartialEq)]
pub(super) enum DrawOp {
    Fill { area: Rect, entry: u8, marking: Marking },
    Border { area: Rect, entry: u8, thickness: i32 },
    Film { film: ByAddress<Arc<Film>>, frame: usize, lines: i32 },
    Background { scenery: ByAddress<Arc<Scenery>>, corner: Point, clip: Rect, shade: Shade },
    Torch { centre: Point, radius: i32, clip: Rect },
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
    pub(crate) shade: Shade,
    pub(crate) colouring: Colouring,
    /// The numbers of the masks that hide the sprite, and where on the screen those have their top
    /// left.
    pub(crate) behind: (Vec<u8>, Point),
}

impl DrawOp {
    /// The rectangle outside which the operation changes nothing.
    pub(super) fn bounds(&self, screen: Rect) -> Rect {
        match self {
            Self::Fill { area, .. } | Self::Border { area, .. } | Self::Label { area, .. } => *area,
            // A film's palette affects whatever else is drawn.
            Self::Film { .. } => screen,
            &Self::Torch { centre, radius, clip } => {
                let reach = Point::from([radius, radius]);
                Rect::spanning(centre - reach, centre + reach).within(clip)
            }
            Self::Background { scenery, corner, clip, .. } => {
                Rect::sized(*corner, scenery.size).within(*clip)
            }
            Self::Sprite(sprite, _) => sprite.area.within(sprite.clip),
            Self::Text { line, corner, clip } => {
                let Rect { start, end } = Rect::around(line.pixels(&line.text, *corner));
                Rect { start: start - line.outline(), end: end + line.outline() }.within(*clip)
            }
        }
    }

    /// Paints a `part` of the operation's bounds.
    pub(super) fn paint(&self, raster: &mut Raster, sprites: &mut SpriteCache, part: Rect) {
        match self {
            &Self::Fill { entry, marking, .. } => raster.fill(part, entry, marking),
            &Self::Border { area, entry, thickness } => {
                let ((start, last), inward) = (area.corners(), thickness - 1);
                let sides = [
                    (start, Point { x: start.x + inward, ..last }),
                    (start, Point { y: start.y + inward, ..last }),
                    (last, Point { x: last.x - inward, ..start }),
                    (last, Point { y: last.y - inward, ..start }),
                ];
                for (from, to) in sides {
                    raster.fill(Rect::spanning(from, to).within(part), entry, Marking::Solid);
                }
            }
            &Self::Torch { centre, radius, .. } => paint_torch(raster, centre, radius, part),
            &Self::Film { lines, .. } => {
                raster.clear(Rect { end: Point { y: lines.min(part.end.y), ..part.end }, ..part });
            }
            Self::Background { scenery, corner, shade, .. } => {
                raster.copy(&scenery.entries, Rect::sized(*corner, scenery.size), part, *shade);
            }
            Self::Sprite(sprite, scenery) => sprite.paint(scenery, raster, sprites, part),
            Self::Text { line, corner, .. } => line.paint(&line.text, *corner, raster, part),
            Self::Label { line, area, is_underlined } => {
                let text = super::Canvas::label_within(&line.font, &line.text, *area);
                let size = Point::new(line.font.width_of(&text), line.font.line_height());
                let spare = area.size() - size;
                let corner = line.font.aligned(area.start + Point::new(spare.x / 2, spare.y / 2));
                line.paint(&text, corner, raster, part);
                if *is_underlined {
                    let thickness = line.font.outline();
                    let underline = Rect {
                        start: corner + Point::new(0, size.y - thickness),
                        end: corner + size,
                    };
                    raster.fill(underline.within(part), line.ink.entry, Marking::Solid);
                }
            }
        }
    }
}

/// The light is full in the middle, and falls off evenly in area over the outer part of the circle.
fn paint_torch(raster: &mut Raster, centre: Point, radius: i32, part: Rect) {
    let (whole, brightest) = (i64::from(radius).pow(2), i64::from(TORCH_LEVELS - 1));
    let edge = (whole * 2 / 3).max(1);
    for point in part.points() {
        let depth = whole - round_distance_squared(point - centre, raster.bounds.end);
        let sixteenths = 16 * brightest * depth.clamp(0, edge) / edge;
        let level = (sixteenths + TORCH_DITHER[point.y as usize % 4][point.x as usize % 4]) / 16;
        let at = raster.offset_of(point);
        raster.shades[at] = raster.shades[at].in_torch(level as u8);
    }
}

impl Line {
    fn outline(&self) -> Point {
        Point::new(1, 1) * self.font.outline()
    }

    fn pixels(&self, text: &str, corner: Point) -> impl Iterator<Item = Point> + use<> {
        self.font.ink(text).into_iter().map(move |(x, y)| corner + Point::new(x, y))
    }

    /// Paints `text`, which is the line's own or as much of it as fits.
    fn paint(&self, text: &str, corner: Point, raster: &mut Raster, part: Rect) {
        let outline = self.outline();
        let halo = |point: Point| Rect::spanning(point - outline, point + outline).within(part);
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
            shade: Shade::UNLIT,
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
        let visible = self.area.within(self.clip).within(raster.bounds);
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
            raster.lay(start, entries, is_shown, (self.marking, self.shade));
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
