//! The screen that the engine draws on.
//!
//! The engine describes the whole picture afresh for each frame, as a list of drawing operations.
//! Pixels are painted only where that list differs from the one before.

mod draw_op;
mod film_layer;
mod lighting;
mod raster;
mod sprite_cache;
mod wipe_layer;

use std::sync::Arc;

use by_address::ByAddress;
pub use draw_op::Ink;
pub(in crate::world) use draw_op::Sprite;
pub(in crate::world) use lighting::{Lighting, Shade};
use rheum_video::{Area, Frame, Marking, Palette, Size};
pub(in crate::world) use sprite_cache::Colouring;
pub(in crate::world) use wipe_layer::WipeStage;

use self::draw_op::{DrawOp, Line};
use self::film_layer::FilmLayer;
use self::lighting::LitPalette;
use self::raster::Raster;
use self::sprite_cache::SpriteCache;
use self::wipe_layer::WipeLayer;
use crate::font::Font;
use crate::game::{Film, Point, Rect, Scenery};
use crate::world::Story;

/// What decides the picture of a room that is being left.
type WipeKey = (ByAddress<Arc<Story>>, ByAddress<Arc<Scenery>>);

/// A frame, and the drawing operations that are queued for the next one.
pub struct Canvas {
    /// The operations of the frame to come, from the back to the front.
    ops: Vec<DrawOp>,
    /// The operations of the last frame, each with the area that it may have touched.
    painted: Vec<(DrawOp, Rect)>,
    raster: Raster,
    sprites: SpriteCache,
    film: Option<FilmLayer>,
    /// The lighting of the frame to come.
    lighting: Option<Lighting>,
    /// The last frame's lit palette, and its pixels in that.
    lit: Option<(LitPalette, Vec<u8>)>,
    /// How far the wipe of the frame to come has got.
    wipe_stage: Option<WipeStage>,
    wipe: Option<(WipeKey, WipeLayer)>,
    frame: Frame,
}

impl Default for Canvas {
    fn default() -> Self {
        Self::new()
    }
}

impl Canvas {
    /// A black canvas of the usual size. Drawing a world on it gives it that game's size.
    pub fn new() -> Self {
        Self::of_size(Rect::SCREEN.end)
    }

    fn of_size(size: Point) -> Self {
        let frame_size = Size::new(size.x as usize, size.y as usize);
        Self {
            ops: Vec::new(),
            painted: Vec::new(),
            raster: Raster::new(size),
            sprites: SpriteCache::default(),
            film: None,
            lighting: None,
            lit: None,
            wipe_stage: None,
            wipe: None,
            frame: Frame::of_size(frame_size, Palette::new(&[]), |_, _| 0),
        }
    }

    /// Begins afresh if the canvas has another size. Nothing must have been drawn since the last
    /// commit.
    pub fn resize(&mut self, size: Point) {
        if size != self.raster.bounds.end {
            *self = Self::of_size(size);
        }
    }

    /// A frame of whatever `draw` puts on black, all dirty.
    pub(in crate::world) fn picture(palette: Palette, draw: impl FnOnce(&mut Self)) -> Frame {
        let mut canvas = Self::new();
        draw(&mut canvas);
        canvas.update_frame(palette);
        canvas.frame
    }

    /// The frame as it was last committed. Its dirty strips are what that commit changed.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Paints the queued operations into the frame, and says whether its palette or fade has
    /// changed. Their entries are those of `palette`, which is merged into a film's if one is on
    /// show.
    pub fn commit(&mut self, palette: Palette) -> bool {
        let light = |frame: &Frame| (frame.palette().cycled(), frame.palette().fade);
        let before = light(&self.frame);
        self.frame.mark_clean();
        self.update_frame(palette);
        before != light(&self.frame)
    }

    fn update_frame(&mut self, mut palette: Palette) {
        let (had_film, mut stale) = (self.film.is_some(), self.repaint());
        let has_new_palette = self.relight();
        let had_wipe = self.wipe.take_if(|_| self.wipe_stage.is_none()).is_some();
        if has_new_palette || had_wipe || had_film && self.film.is_none() {
            stale = vec![self.raster.bounds];
        }
        let Raster { indices, markings, shades, .. } = &self.raster;
        let mut indices = indices;
        if let Some((lit, entries)) = &mut self.lit {
            for at in stale.iter().flat_map(|&area| self.raster.lines_of(area)).flatten() {
                entries[at] = lit.entry(indices[at], shades[at]);
            }
            (indices, palette) = (entries, lit.palette(&palette));
        }
        // The sizes are the frame's own, so replacing cannot fail.
        if let Some(film) = &mut self.film {
            if stale.is_empty() && film.was_laid_under(&palette) {
                return;
            }
            let mixed;
            (mixed, palette) = film.behind(&self.raster, &palette);
            self.frame.replace(&mixed, markings).ok();
        } else if let Some((stage, (_, wipe))) = self.wipe_stage.take().zip(self.wipe.as_mut()) {
            let (mixed, marked);
            (mixed, marked, palette) = wipe.mix(stage, (indices, markings), palette);
            self.frame.replace(&mixed, &marked).ok();
        } else {
            for Rect { start, end } in stale {
                let span = |from: i32, to: i32| from as usize..to as usize;
                let area = Area { columns: span(start.x, end.x), lines: span(start.y, end.y) };
                self.frame.replace_around(&area, indices, markings).ok();
            }
        }
        *self.frame.palette_mut() = palette;
    }

    /// Takes up the lighting of the frame to come, and says whether it differs from the last.
    fn relight(&mut self) -> bool {
        let lighting = self.lighting.take();
        let is_new = lighting.as_ref() != self.lit.as_ref().map(|(lit, _)| &lit.lighting);
        if is_new {
            self.lit = lighting.map(|it| (LitPalette::new(it), vec![0; self.raster.indices.len()]));
        }
        is_new
    }

    /// Paints wherever an operation has come, gone or changed, and says where that is.
    fn repaint(&mut self) -> Vec<Rect> {
        let mut stale = Vec::new();
        let kept = self.ops.len().min(self.painted.len());
        self.painted.drain(kept..).for_each(|(_, area)| include(&mut stale, area));
        for (index, op) in self.ops.drain(..).enumerate() {
            if self.painted.get(index).is_some_and(|(earlier, _)| *earlier == op) {
                continue;
            }
            let area = op.bounds(self.raster.bounds).within(self.raster.bounds);
            include(&mut stale, area);
            match self.painted.get_mut(index) {
                Some(earlier) => include(&mut stale, std::mem::replace(earlier, (op, area)).1),
                None => self.painted.push((op, area)),
            }
        }
        if stale.is_empty() {
            return stale;
        }
        for &area in &stale {
            self.raster.fill(area, 0, Marking::Art);
            for (op, bounds) in self.painted.iter().filter(|(_, it)| it.meets(area)) {
                op.paint(&mut self.raster, &mut self.sprites, bounds.within(area));
            }
        }
        let film = self.painted.iter().find_map(|(op, _)| match op {
            DrawOp::Film { film, frame, .. } => Some((film, *frame)),
            _ => None,
        });
        let earlier = self.film.take();
        self.film = film.and_then(|(film, frame)| FilmLayer::of(film, frame, earlier));
        stale
    }

    /// Puts a frame of a film behind the canvas. It shows on so many lines from the top, wherever
    /// nothing more is drawn.
    pub(in crate::world) fn show_film(&mut self, film: &Arc<Film>, frame: usize, lines: i32) {
        self.ops.push(DrawOp::Film { film: ByAddress(film.clone()), frame, lines });
    }

    /// Fills a rectangle with one entry of the palette.
    pub fn fill(&mut self, area: Rect, entry: u8, marking: Marking) {
        self.ops.push(DrawOp::Fill { area, entry, marking });
    }

    pub(in crate::world) fn show_background(
        &mut self,
        scenery: &Arc<Scenery>,
        corner: Point,
        clip: Rect,
        shade: Shade,
    ) {
        let scenery = ByAddress(scenery.clone());
        self.ops.push(DrawOp::Background { scenery, corner, clip, shade });
    }

    /// Lights what has been drawn so far, with any torch's middle and radius.
    pub(in crate::world) fn light(
        &mut self,
        lighting: Lighting,
        torch: Option<(Point, i32)>,
        clip: Rect,
    ) {
        self.ops.extend(torch.map(|(centre, radius)| DrawOp::Torch { centre, radius, clip }));
        self.lighting = Some(lighting);
    }

    /// Mixes the frame with the `earlier` one, which is drawn only once for each story and room.
    pub(in crate::world) fn wipe(
        &mut self,
        stage: WipeStage,
        (story, scenery): (&Arc<Story>, &Arc<Scenery>),
        earlier: impl FnOnce() -> Frame,
    ) {
        let key = (ByAddress(story.clone()), ByAddress(scenery.clone()));
        let kept = self.wipe.take().filter(|(other, _)| *other == key);
        self.wipe = Some(kept.unwrap_or_else(|| (key, WipeLayer::new(earlier()))));
        self.wipe_stage = Some(stage);
    }

    /// Draws a sprite in the palette of `scenery`, behind those of its masks that the sprite names.
    pub(in crate::world) fn draw_sprite(&mut self, sprite: Sprite, scenery: &Arc<Scenery>) {
        self.ops.push(DrawOp::Sprite(sprite, ByAddress(scenery.clone())));
    }

    /// Writes a line in solid colour with an outline, which keeps it legible on any card.
    pub fn write(&mut self, font: &Font, text: &str, corner: Point, ink: Ink, clip: Rect) {
        let line = Line { font: font.clone(), text: text.into(), ink };
        self.ops.push(DrawOp::Text { line, corner, clip });
    }

    /// Writes a line in the middle of `area`, cut short if need be. A highlighted label is
    /// underlined too, for the cards that have only one colour.
    pub(crate) fn label(&mut self, font: &Font, text: &str, area: Rect, ink: Ink, is_lit: bool) {
        let line = Line { font: font.clone(), text: text.into(), ink };
        self.ops.push(DrawOp::Label { line, area, is_underlined: is_lit });
    }

    /// As much of a label as is shown in an area.
    pub fn label_within(font: &Font, text: &str, area: Rect) -> String {
        font.shorten(text, area.size().x - 2 * font.outline())
    }

    pub(crate) fn border(&mut self, area: Rect, entry: u8, thickness: i32) {
        self.ops.push(DrawOp::Border { area, entry, thickness });
    }
}

/// Adds an area to a list of disjoint ones, merging it with any that it overlaps.
fn include(areas: &mut Vec<Rect>, mut area: Rect) {
    if area.is_empty() {
        return;
    }
    while let Some(index) = areas.iter().position(|other| other.meets(area)) {
        area = area.joined(areas.swap_remove(index));
    }
    areas.push(area);
}
