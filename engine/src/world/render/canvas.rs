//! The screen that the engine draws on.
//!
//! The engine describes the whole picture afresh for each frame, as a list of drawing operations.
//! Pixels are painted only where that list differs from the one before.

mod draw_op;
mod film_layer;
mod raster;
mod sprite_cache;

use std::sync::Arc;

use by_address::ByAddress;
pub use draw_op::Ink;
pub(in crate::world) use draw_op::Sprite;
use rheum_video::{Area, Frame, Marking, Palette};
pub(in crate::world) use sprite_cache::Colouring;

use self::draw_op::{DrawOp, Line};
use self::film_layer::FilmLayer;
use self::raster::Raster;
use self::sprite_cache::SpriteCache;
use crate::font::Font;
use crate::game::{Film, Point, Rect, Scenery};

/// A frame, and the drawing operations that are queued for the next one.
pub struct Canvas {
    /// The operations of the frame to come, from the back to the front.
    ops: Vec<DrawOp>,
    /// The operations of the last frame, each with the area that it may have touched.
    painted: Vec<(DrawOp, Rect)>,
    raster: Raster,
    sprites: SpriteCache,
    film: Option<FilmLayer>,
    frame: Frame,
}

impl Default for Canvas {
    fn default() -> Self {
        Self::new()
    }
}

impl Canvas {
    /// A black canvas.
    pub fn new() -> Self {
        Self {
            ops: Vec::new(),
            painted: Vec::new(),
            raster: Raster::new(),
            sprites: SpriteCache::default(),
            film: None,
            frame: Frame::new(Palette::new(&[])),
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

    fn update_frame(&mut self, palette: Palette) {
        let stale = self.repaint();
        let Raster { indices, markings, is_clear } = &self.raster;
        // The sizes are the frame's own, so replacing cannot fail.
        if let Some(film) = &mut self.film {
            if !stale.is_empty() || !film.was_laid_under(&palette) {
                let (indices, palette) = film.behind(indices, is_clear, &palette);
                self.frame.replace(&indices, markings).ok();
                *self.frame.palette_mut() = palette;
            }
        } else {
            for Rect { start, end } in stale {
                let span = |from: i32, to: i32| from as usize..to as usize;
                let area = Area { columns: span(start.x, end.x), lines: span(start.y, end.y) };
                self.frame.replace_around(&area, indices, markings).ok();
            }
            *self.frame.palette_mut() = palette;
        }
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
            let area = op.bounds().within(Rect::SCREEN);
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
    ) {
        self.ops.push(DrawOp::Background { scenery: ByAddress(scenery.clone()), corner, clip });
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
        font.shorten(text, area.size().x - 2)
    }

    pub(crate) fn border(&mut self, area: Rect, entry: u8) {
        self.ops.push(DrawOp::Border { area, entry });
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
