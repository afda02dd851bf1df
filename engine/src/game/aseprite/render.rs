//! Draws the frames of a sprite.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::cel::Cel;
use super::fields::area;
use super::palette::{Depth, Palette};
use super::plan::{self, Item, Source};
use super::sprite::Sprite;
use super::tiles::Tiles;
use super::{CLEAR, MAX_PIXELS, Rgba};
use crate::game::{Point, Rect};

/// The most pixels in all cels and composited groups together, counting a linked cel each time that
/// it is drawn.
const MAX_DRAWN_PIXELS: usize = 4 * MAX_PIXELS;

/// The pixels of one rectangle of a frame.
struct RgbaBuffer {
    bounds: Rect,
    pixels: Vec<Rgba>,
}

impl RgbaBuffer {
    fn filled(bounds: Rect, colour: Rgba) -> Self {
        Self { bounds, pixels: vec![colour; area(bounds.size())] }
    }

    /// Blends one line of an item, given the colour at each x. A line outside it is passed over.
    fn blend_line(&mut self, item: &Item, y: i32, colour_at: impl Fn(i32) -> Rgba) {
        let Rect { start, end } = item.bounds;
        if !(start.y..end.y).contains(&y) {
            return;
        }
        let from = Point::new(start.x, y) - self.bounds.start;
        let line = &mut self.pixels[(from.y * self.bounds.size().x + from.x) as usize..];
        for (pixel, x) in line.iter_mut().zip(start.x..end.x) {
            *pixel = item.blend_mode.blend(*pixel, colour_at(x), item.opacity);
        }
    }
}

pub(super) struct Renderer<'a> {
    sprite: &'a Sprite<'a>,
    /// What to draw in each frame.
    plans: Vec<Vec<Item<'a>>>,
    /// The tilesets that the plans use, by their ids.
    tilesets: BTreeMap<u32, Tiles>,
}

impl<'a> Renderer<'a> {
    /// Refuses a sprite that would take too long or too much memory, before anything is unpacked.
    pub(super) fn new(sprite: &'a Sprite<'a>) -> Result<Self> {
        let plans = sprite.frames.iter().map(|frame| plan::of_frame(sprite, frame));
        let plans = plans.collect::<Result<Vec<_>>>()?;
        let items = || plans.iter().flatten();
        ensure!(
            items().map(Item::work).fold(0, usize::saturating_add) <= MAX_DRAWN_PIXELS,
            "its cels may have {MAX_DRAWN_PIXELS} pixels in all"
        );
        ensure!(
            items().all(|it| it.group_pixels() <= MAX_PIXELS),
            "the groups around a layer may have {MAX_PIXELS} pixels in all"
        );

        let mut users = BTreeMap::new();
        for plan in &plans {
            find_tilesets(plan, &mut users);
        }
        let pixel_counts = users.keys().map(|id| sprite.tilesets[id].pixel_count());
        ensure!(
            pixel_counts.fold(0, usize::saturating_add) <= MAX_PIXELS,
            "its tilesets may have {MAX_PIXELS} pixels in all"
        );
        let unpack = |(id, layer): (u32, &str)| {
            let tiles = sprite.tilesets[&id].unpack(sprite.depth);
            Ok((id, tiles.with_context(|| format!("layer {layer:?}"))?))
        };
        let tilesets = users.into_iter().map(unpack).collect::<Result<_>>()?;
        Ok(Self { sprite, plans, tilesets })
    }

    /// The pixels of a frame, row by row.
    pub(super) fn render(&self, frame: usize) -> Result<Vec<Rgba>> {
        self.render_in(frame, self.sprite.frames[frame].palette.as_deref())
    }

    /// The pixels of a frame, with `given` in place of its own palette.
    pub(super) fn render_in(&self, frame: usize, given: Option<&Palette>) -> Result<Vec<Rgba>> {
        let (Sprite { size, depth, layers, .. }, none) = (self.sprite, Palette::default());
        let (palette, backdrop) = match *depth {
            Depth::Indexed { transparent } => {
                let palette = given.context("it has indexed colours, but no palette")?;
                // On a background, the transparent index is a colour like any other.
                let is_opaque = layers.iter().any(|it| it.is_background && it.is_shown);
                (palette, if is_opaque { palette.colour(transparent) } else { CLEAR })
            }
            _ => (&none, CLEAR),
        };
        let mut buffer = RgbaBuffer::filled(Rect::sized(Point::default(), *size), backdrop);
        self.draw(&self.plans[frame], palette, &mut buffer)?;
        Ok(buffer.pixels)
    }

    fn draw(&self, items: &[Item], palette: &Palette, buffer: &mut RgbaBuffer) -> Result<()> {
        for item in items {
            match &item.source {
                Source::Image(cel) => self.draw_image(item, cel, palette, buffer),
                Source::Tilemap { cel, tileset } => {
                    self.draw_tilemap(item, cel, &self.tilesets[tileset], palette, buffer)
                }
                Source::Group(inner) => self.draw_group(item, inner, palette, buffer),
            }
            .with_context(|| format!("layer {:?}", item.layer.name))?;
        }
        Ok(())
    }

    fn draw_image(
        &self,
        item: &Item,
        cel: &Cel,
        palette: &Palette,
        buffer: &mut RgbaBuffer,
    ) -> Result<()> {
        let depth = self.sprite.depth;
        cel.data.for_each_row(cel.size, depth.bytes(), |y, row| {
            buffer.blend_line(item, cel.position.y + y, |x| {
                depth.colour(&row[(x - cel.position.x) as usize * depth.bytes()..], palette)
            });
        })
    }

    fn draw_tilemap(
        &self,
        item: &Item,
        cel: &Cel,
        tiles: &Tiles,
        palette: &Palette,
        buffer: &mut RgbaBuffer,
    ) -> Result<()> {
        let format = cel.tile_format.context("a cel has no tiles")?;
        let shown = item.bounds.moved(Point::default() - cel.position);
        cel.data.for_each_row(cel.size, format.bytes, |row_number, row| {
            let top = row_number.saturating_mul(tiles.size.y);
            for y in top.max(shown.start.y)..top.saturating_add(tiles.size.y).min(shown.end.y) {
                buffer.blend_line(item, cel.position.y + y, |frame_x| {
                    let x = frame_x - cel.position.x;
                    let cell = &row[(x / tiles.size.x) as usize * format.bytes..][..format.bytes];
                    let pixel = tiles.pixel(cell, format, Point::new(x % tiles.size.x, y - top));
                    pixel.map_or(CLEAR, |it| self.sprite.depth.colour(it, palette))
                });
            }
        })
    }

    fn draw_group(
        &self,
        item: &Item,
        inner: &[Item],
        palette: &Palette,
        buffer: &mut RgbaBuffer,
    ) -> Result<()> {
        let (mut group, start) = (RgbaBuffer::filled(item.bounds, CLEAR), item.bounds.start);
        self.draw(inner, palette, &mut group)?;
        for (line, y) in group.pixels.chunks(item.bounds.size().x as usize).zip(start.y..) {
            buffer.blend_line(item, y, |x| line[(x - start.x) as usize]);
        }
        Ok(())
    }
}

/// Adds the id of each tileset that the items use, with the name of a layer that uses it.
fn find_tilesets<'a>(items: &[Item<'a>], users: &mut BTreeMap<u32, &'a str>) {
    for item in items {
        match &item.source {
            Source::Image(_) => {}
            Source::Tilemap { tileset, .. } => _ = users.insert(*tileset, &item.layer.name),
            Source::Group(inner) => find_tilesets(inner, users),
        }
    }
}
