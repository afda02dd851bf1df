//! A file's header, frames and chunks. Its pixels stay packed until they are drawn.

use std::collections::BTreeMap;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::MAX_PIXELS;
use super::cel::Cel;
use super::fields::{Fields, area};
use super::layer::Layer;
use super::palette::{Depth, OldLevels, Palette};
use super::tags::Tag;
use super::tiles::Tileset;
use crate::game::Point;

const HEADER_BYTES: usize = 128;
const FILE_MAGIC: [u8; 2] = [0xE0, 0xA5];
const FRAME_MAGIC: u16 = 0xF1FA;

const HAS_LAYER_OPACITY: u32 = 1;
const COMPOSITES_GROUPS: u32 = 2;

const OLD_PALETTE: u16 = 0x0004;
/// Aseprite numbers this chunk 11, as FLI files do, and the specification gives it as 0x0011.
const OLD_SIX_BIT_PALETTES: [u16; 2] = [11, 0x0011];
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const TILESET: u16 = 0x2023;

/// The limit on the number of chunks, and on the number of frames times layers.
const MAX_CELS: usize = 1_000_000;

pub(super) struct Frame<'a> {
    pub(super) milliseconds: u16,
    /// `None` until a frame has given one.
    pub(super) palette: Option<Rc<Palette>>,
    /// The frame's cels, by the index of their layers.
    pub(super) cels: BTreeMap<usize, Cel<'a>>,
}

pub(super) struct Sprite<'a> {
    pub(super) size: Point,
    pub(super) depth: Depth,
    /// Whether a group is drawn by itself, and then blended as one layer.
    pub(super) composites_groups: bool,
    /// The layers from the bottom up, each group before what it holds.
    pub(super) layers: Vec<Layer>,
    pub(super) frames: Vec<Frame<'a>>,
    pub(super) tags: Vec<Tag>,
    pub(super) tilesets: BTreeMap<u32, Tileset<'a>>,
    has_layer_opacity: bool,
    /// Once a new palette chunk has been seen, the old ones only repeat it, for older programs.
    has_new_palette: bool,
    chunk_count: usize,
}

impl<'a> Sprite<'a> {
    pub(super) fn recognises(bytes: &[u8]) -> bool {
        bytes.get(4..6) == Some(&FILE_MAGIC)
    }

    pub(super) fn read(bytes: &'a [u8]) -> Result<Self> {
        ensure!(Self::recognises(bytes), "this is not an Aseprite file");
        let mut file = Fields(bytes);
        let mut header = Fields(file.bytes(HEADER_BYTES)?);
        header.skip(6)?;
        let (frame_count, size, bits) = (header.u16()?, header.size()?, header.u16()?);
        let (flags, usual_milliseconds) = (header.u32()?, header.u16()?);
        header.skip(8)?;
        let depth = match bits {
            32 => Depth::Rgba,
            16 => Depth::Grey,
            8 => Depth::Indexed { transparent: header.u8()? },
            _ => bail!("an Aseprite file cannot have {bits} bits a pixel"),
        };
        ensure!(frame_count > 0, "it has no frames");
        ensure!(
            area(size).saturating_mul(frame_count.into()) <= MAX_PIXELS,
            "its frames may have {MAX_PIXELS} pixels in all"
        );
        let mut sprite = Self {
            size,
            depth,
            composites_groups: flags & COMPOSITES_GROUPS != 0,
            layers: Vec::new(),
            frames: Vec::new(),
            tags: Vec::new(),
            tilesets: BTreeMap::new(),
            has_layer_opacity: flags & HAS_LAYER_OPACITY != 0,
            has_new_palette: false,
            chunk_count: 0,
        };
        for number in 1..=frame_count {
            let frame = file.block().and_then(|it| sprite.read_frame(it, usual_milliseconds));
            sprite.frames.push(frame.with_context(|| format!("frame {number}"))?);
        }
        Ok(sprite)
    }

    fn read_frame(&mut self, mut fields: Fields<'a>, usual_milliseconds: u16) -> Result<Frame<'a>> {
        ensure!(fields.u16()? == FRAME_MAGIC, "its header is damaged");
        let (old_count, milliseconds) = (fields.u16()?, fields.u16()?);
        fields.skip(2)?;
        let chunk_count = match fields.u32()? {
            0 => old_count.into(),
            count => count,
        };
        let mut frame = Frame {
            milliseconds: if milliseconds == 0 { usual_milliseconds } else { milliseconds },
            palette: self.frames.last().and_then(|it| it.palette.clone()),
            cels: BTreeMap::new(),
        };
        for _ in 0..chunk_count {
            self.read_chunk(fields.block()?, &mut frame)?;
            self.chunk_count += 1;
            self.ensure_few_cels()?;
        }
        self.ensure_few_cels().map(|()| frame)
    }

    fn ensure_few_cels(&self) -> Result<()> {
        ensure!(
            self.chunk_count.max((self.frames.len() + 1) * self.layers.len()) <= MAX_CELS,
            "a file may have {MAX_CELS} cels, counting those that are empty"
        );
        Ok(())
    }

    fn read_chunk(&mut self, mut fields: Fields<'a>, frame: &mut Frame<'a>) -> Result<()> {
        let is_indexed = matches!(self.depth, Depth::Indexed { .. });
        let heeds_old_palette = is_indexed && !self.has_new_palette;
        match fields.u16()? {
            LAYER => self.layers.push(Layer::read(fields, self.has_layer_opacity)?),
            CEL => {
                let layer = usize::from(fields.u16()?);
                ensure!(layer < self.layers.len(), "a cel is in no layer");
                let linked = |frame: usize| self.frames.get(frame)?.cels.get(&layer);
                frame.cels.insert(layer, Cel::read(fields, linked)?);
            }
            TAGS => Tag::read_all(fields, &mut self.tags)?,
            TILESET => _ = self.tilesets.insert(fields.u32()?, Tileset::read(fields)?),
            PALETTE if is_indexed => {
                self.has_new_palette = true;
                frame.palette_mut().apply(fields)?;
            }
            OLD_PALETTE if heeds_old_palette => {
                frame.palette_mut().apply_old(fields, OldLevels::EightBit)?;
            }
            kind if heeds_old_palette && OLD_SIX_BIT_PALETTES.contains(&kind) => {
                frame.palette_mut().apply_old(fields, OldLevels::SixBit)?;
            }
            // Slices, user data, colour profiles and the like do not change a frame's pixels.
            _ => {}
        }
        Ok(())
    }
}

impl Frame<'_> {
    fn palette_mut(&mut self) -> &mut Palette {
        Rc::make_mut(self.palette.get_or_insert_default())
    }
}
