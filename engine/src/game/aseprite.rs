//! Aseprite's files: each frame as the editor shows it, and an animation for each tag.
//!
//! ```text
//! bytes ─▶ Sprite ─▶ a plan for each frame ─▶ RgbaBuffer ─▶ Bitmap
//!             └────▶ tags ─▶ animations
//! ```
//!
//! The layout is from `docs/ase-file-specs.md` in Aseprite's repository. What that leaves open, such
//! as rounding, is as Aseprite 1.3 does it.

mod blend;
mod cel;
mod fields;
mod layer;
mod palette;
mod pictures;
mod plan;
mod render;
mod sprite;
mod tags;
#[cfg(test)]
mod tests;
mod tiles;

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::costume::Animation;
use super::{Bitmap, Name};
pub use pictures::{AsepriteFile, AsepriteTag};
use render::Renderer;
use sprite::Sprite;

/// The most pixels in all frames together. The same limit holds for the tilesets, and for the
/// groups around one layer.
const MAX_PIXELS: usize = 64_000_000;

/// Red, green, blue and alpha. The colours are not multiplied by the alpha.
type Rgba = [u8; 4];
const CLEAR: Rgba = [0; 4];

/// Decodes a file's frames and animations. A file with no tags is one animation, `stand`.
pub(super) fn read(bytes: &[u8]) -> Result<(Vec<Bitmap>, BTreeMap<Name, Animation>)> {
    let sprite = Sprite::read(bytes)?;
    let animations = tags::animations(&sprite)?;
    let renderer = Renderer::new(&sprite)?;
    let bitmap = |frame: usize| {
        let pixels = renderer.render(frame).with_context(|| format!("frame {}", frame + 1))?;
        Ok(Bitmap::from_picture(&pictures::true_colour(&sprite, &pixels)?, None))
    };
    Ok(((0..sprite.frames.len()).map(bitmap).collect::<Result<_>>()?, animations))
}
