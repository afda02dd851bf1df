//! A cache of sprites that have been scaled and mapped to a room's palette.

use std::collections::HashMap;
use std::sync::Arc;

use by_address::ByAddress;

use crate::game::{Bitmap, Colour, Point, Rect, Scenery};

/// The cache is emptied beyond sixteen screens of pixels, where a walking actor needs less than
/// one.
const MAX_PIXELS_KEPT: usize = 1 << 20;
const MAX_SPRITES_KEPT: usize = 4096;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Colouring {
    /// The colours that every room shares, with some colours shown as others.
    Shared(Vec<(Colour, Colour)>),
    /// The room's own colours, which cycle where the background does.
    Scenery,
}

/// All that decides the pixels of a scaled sprite.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct SpriteKey {
    pub(super) bitmap: ByAddress<Arc<Bitmap>>,
    pub(super) scenery: ByAddress<Arc<Scenery>>,
    pub(super) colouring: Colouring,
    pub(super) is_mirrored: bool,
    /// The size that the bitmap is stretched to.
    pub(super) size: Point,
    /// The part of the stretched bitmap that is wanted.
    pub(super) window: Rect,
}

pub(super) struct ScaledSprite {
    width: usize,
    entries: Vec<u8>,
    is_opaque: Vec<bool>,
}

#[derive(Default)]
pub(super) struct SpriteCache {
    kept: HashMap<SpriteKey, ScaledSprite>,
    pixel_count: usize,
}

impl SpriteCache {
    pub(super) fn get(&mut self, key: SpriteKey) -> &ScaledSprite {
        if self.pixel_count > MAX_PIXELS_KEPT || self.kept.len() > MAX_SPRITES_KEPT {
            *self = Self::default();
        }
        self.kept.entry(key).or_insert_with_key(|key| {
            let scaled = key.cut();
            self.pixel_count += scaled.entries.len();
            scaled
        })
    }
}

impl ScaledSprite {
    /// The entries of some pixels of a line, and which of them show.
    pub(super) fn run(&self, start: Point, length: usize) -> (&[u8], &[bool]) {
        let at = start.y as usize * self.width + start.x as usize;
        (&self.entries[at..][..length], &self.is_opaque[at..][..length])
    }
}

impl SpriteKey {
    fn cut(&self) -> ScaledSprite {
        let Self { bitmap, size, window, .. } = self;
        // Each pixel takes the source's at its own middle.
        let source = |along: i32, length: i32, source_length: i32| {
            (i64::from(2 * along + 1) * i64::from(source_length) / i64::from(2 * length)) as usize
        };
        let along = |x: i32| if self.is_mirrored { size.x - 1 - x } else { x };
        let columns: Vec<_> = (window.start.x..window.end.x)
            .map(|x| source(along(x), size.x, bitmap.size.x))
            .collect();
        let mut by_index = [None; 256];
        let mut entry_of =
            |index| *by_index[usize::from(index)].get_or_insert_with(|| self.entry_of(index));
        let (entries, is_opaque) = (window.start.y..window.end.y)
            .map(|y| bitmap.line(source(y, size.y, bitmap.size.y)))
            .flat_map(|line| columns.iter().map(|&column| line.get(column).copied().flatten()))
            .map(|index| (index.map_or(0, &mut entry_of), index.is_some()))
            .unzip();
        ScaledSprite { width: columns.len(), entries, is_opaque }
    }

    fn entry_of(&self, index: u8) -> u8 {
        let (colour, palette) = (self.bitmap.colours[usize::from(index)], &self.scenery.palette);
        match &self.colouring {
            Colouring::Scenery => palette.scenery_entry(index, colour),
            Colouring::Shared(recolours) => {
                let other = recolours.iter().find(|(own, _)| *own == colour.into());
                palette.entry(other.map_or(colour, |&(_, other)| other.into()))
            }
        }
    }
}
