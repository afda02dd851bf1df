//! The layer chunk.

use anyhow::Result;

use super::blend::BlendMode;
use super::fields::Fields;

const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
/// The flag of a reference layer: a picture to trace over, which is no part of the sprite.
const REFERENCE: u16 = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LayerKind {
    Image,
    Group,
    Tilemap {
        tileset: u32,
    },
    /// A kind of layer that a later Aseprite has added.
    Unknown,
}

pub(super) struct Layer {
    pub(super) name: String,
    pub(super) kind: LayerKind,
    /// The number of groups around the layer.
    pub(super) level: u16,
    /// Whether the layer's own flags show it. A group around it may still hide it.
    pub(super) is_shown: bool,
    pub(super) is_background: bool,
    /// `None` for a mode from a later Aseprite.
    pub(super) blend_mode: Option<BlendMode>,
    pub(super) opacity: u8,
}

impl Layer {
    /// `has_opacity` is from the file's header: older files leave that field at zero.
    pub(super) fn read(mut fields: Fields, has_opacity: bool) -> Result<Self> {
        let (flags, kind, level) = (fields.u16()?, fields.u16()?, fields.u16()?);
        fields.skip(4)?;
        let (blend_mode, opacity) = (BlendMode::from_repr(fields.u16()?), fields.u8()?);
        fields.skip(3)?;
        let (name, is_background) = (fields.string()?, flags & BACKGROUND != 0);
        let kind = match kind {
            0 => LayerKind::Image,
            1 => LayerKind::Group,
            2 => LayerKind::Tilemap { tileset: fields.u32()? },
            _ => LayerKind::Unknown,
        };
        Ok(Self {
            name,
            kind,
            level,
            is_shown: flags & (VISIBLE | REFERENCE) == VISIBLE,
            is_background,
            blend_mode: if is_background { Some(BlendMode::Normal) } else { blend_mode },
            opacity: if has_opacity && !is_background { opacity } else { u8::MAX },
        })
    }
}
