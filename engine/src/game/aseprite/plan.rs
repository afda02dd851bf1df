//! What is drawn in a frame, in what order, and at what cost.

use anyhow::{Context, Result, bail, ensure};

use super::blend::{BlendMode, scale};
use super::cel::Cel;
use super::fields::area;
use super::layer::{Layer, LayerKind};
use super::palette::Depth;
use super::sprite::{Frame, Sprite};
use crate::game::{Point, Rect};

/// How deeply composited groups may nest.
const MAX_GROUP_DEPTH: usize = 64;

pub(super) enum Source<'a> {
    Image(&'a Cel<'a>),
    Tilemap {
        cel: &'a Cel<'a>,
        tileset: u32,
    },
    /// The items of a group, from the back to the front, which are composited before the group is.
    Group(Vec<Item<'a>>),
}

pub(super) struct Item<'a> {
    pub(super) layer: &'a Layer,
    pub(super) source: Source<'a>,
    /// The part of the frame that the item covers. Never empty.
    pub(super) bounds: Rect,
    pub(super) blend_mode: BlendMode,
    pub(super) opacity: u8,
}

impl Item<'_> {
    /// The cost of drawing the item, as a number of pixels and tiles.
    pub(super) fn work(&self) -> usize {
        // Packed data can be padded without end. Real data never takes this much for a pixel.
        const MAX_BYTES_PER_PIXEL: usize = 8;
        let unpacking =
            |cel: &Cel| area(cel.size).max(cel.data.stored_bytes() / MAX_BYTES_PER_PIXEL);
        match &self.source {
            Source::Image(cel) => unpacking(cel),
            Source::Tilemap { cel, .. } => unpacking(cel).max(area(self.bounds.size())),
            Source::Group(items) => {
                items.iter().map(Self::work).fold(area(self.bounds.size()), usize::saturating_add)
            }
        }
    }

    /// The most pixels that the item's nested groups hold at one time.
    pub(super) fn group_pixels(&self) -> usize {
        let Source::Group(items) = &self.source else { return 0 };
        area(self.bounds.size()) + items.iter().map(Self::group_pixels).max().unwrap_or(0)
    }
}

/// The items of a frame, from the back to the front.
pub(super) fn of_frame<'a>(sprite: &'a Sprite<'a>, frame: &'a Frame<'a>) -> Result<Vec<Item<'a>>> {
    Planner { sprite, frame }.items(0, &sprite.layers, 0)
}

struct Planner<'a> {
    sprite: &'a Sprite<'a>,
    frame: &'a Frame<'a>,
}

impl<'a> Planner<'a> {
    /// `layers` are the whole sprite's or one composited group's, and begin at the index `first`.
    fn items(&self, first: usize, layers: &'a [Layer], depth: usize) -> Result<Vec<Item<'a>>> {
        ensure!(depth <= MAX_GROUP_DEPTH, "its groups may be {MAX_GROUP_DEPTH} deep");
        let (mut ranked, mut at, mut order) = (Vec::new(), 0, 0);
        while let Some(layer) = layers.get(at) {
            let is_group = layer.kind == LayerKind::Group;
            let is_one_unit = is_group && (self.sprite.composites_groups || !layer.is_shown);
            let inner =
                layers[at + 1..].iter().take_while(|it| is_one_unit && it.level > layer.level);
            let inner = &layers[at + 1..][..inner.count()];
            let cel = self.frame.cels.get(&(first + at)).filter(|_| !is_group);
            let item = match cel {
                _ if !layer.is_shown => None,
                Some(cel) => self.cel_item(layer, cel)?,
                None => self.group_item(layer, first + at + 1, inner, depth)?,
            };
            // The order is that of NOTE.5 in the specification, but nothing goes behind the background.
            let z_index = cel.map_or(0, |it| isize::from(it.z_index));
            let rank = (!layer.is_background, order as isize + z_index, z_index);
            ranked.extend(item.map(|item| (rank, item)));
            at += 1 + inner.len();
            // Hidden layers count in the order too, and a composited group counts once for all that
            // it holds.
            order = if self.sprite.composites_groups { order + 1 } else { at };
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(ranked.into_iter().map(|(_, item)| item).collect())
    }

    fn group_item(
        &self,
        layer: &'a Layer,
        first: usize,
        inner: &'a [Layer],
        depth: usize,
    ) -> Result<Option<Item<'a>>> {
        if inner.is_empty() {
            return Ok(None);
        }
        let items = self.items(first, inner, depth + 1)?;
        let bounds = items.iter().map(|it| it.bounds).reduce(Rect::joined).unwrap_or_default();
        self.item(layer, Source::Group(items), bounds, u8::MAX)
    }

    fn cel_item(&self, layer: &'a Layer, cel: &'a Cel<'a>) -> Result<Option<Item<'a>>> {
        let name = &layer.name;
        let (source, size) = match (layer.kind, cel.tile_format) {
            (LayerKind::Image, None) => (Source::Image(cel), cel.size),
            (LayerKind::Tilemap { tileset }, Some(_)) => {
                let found = self.sprite.tilesets.get(&tileset);
                let tile =
                    found.with_context(|| format!("layer {name:?} has no tileset"))?.tile_size;
                // Still far beyond any frame, but with room to add the cel's position.
                let length = |tiles: i32, pixels| tiles.saturating_mul(pixels).min(i32::MAX / 2);
                let size = Point::new(length(cel.size.x, tile.x), length(cel.size.y, tile.y));
                (Source::Tilemap { cel, tileset }, size)
            }
            _ => bail!("layer {name:?} is of an unknown kind, or is damaged"),
        };
        self.item(layer, source, Rect::sized(cel.position, size), cel.opacity)
    }

    /// Makes an item, or gives `None` if it lies outside the frame.
    fn item(
        &self,
        layer: &'a Layer,
        source: Source<'a>,
        bounds: Rect,
        opacity: u8,
    ) -> Result<Option<Item<'a>>> {
        let bounds = bounds.within(Rect::sized(Point::default(), self.sprite.size));
        let mode = layer
            .blend_mode
            .with_context(|| format!("layer {:?} has an unknown blend mode", layer.name))?;
        let blend_mode = if self.sprite.depth == Depth::Grey { mode.for_greys() } else { mode };
        let opacity = scale(opacity.into(), layer.opacity.into()) as u8;
        Ok((!bounds.is_empty()).then_some(Item { layer, source, bounds, blend_mode, opacity }))
    }
}
