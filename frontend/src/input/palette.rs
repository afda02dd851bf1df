//! The palette files that users bring.

use std::path::Path;

use anyhow::Result;
use rheum_engine::game::AsepriteFile;
use rheum_video::{PaletteFile, Rgb};

use crate::files::{self, InFile};

/// The colours of a palette file or a picture, in its order. A raw palette does not say whether it
/// has six bits a channel or eight, so the name `.act` settles that it has eight.
pub fn read_palette(path: &Path) -> Result<Vec<Rgb>> {
    let bytes = files::read(path)?;
    let palette = if AsepriteFile::recognises(&bytes) {
        PaletteFile::of_picture(&AsepriteFile::read(&bytes).in_file(path)?.frames[0].0)
    } else if files::extension_of(path) == "act" {
        PaletteFile::decode_8_bit(&bytes)
    } else {
        PaletteFile::decode(&bytes)
    };
    Ok(palette.in_file(path)?.colours().to_vec())
}
