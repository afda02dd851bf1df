//! Every format that rheum reads, for the fuzzer in `fuzz/` and the test of damaged files.
//!
//! A file that loads is also used. Checksums and compression are applied here, after the damage, so
//! that the damage reaches the parsers behind them.

mod damage;
mod games;
mod media;
mod stored;

use std::path::{Path, PathBuf};

use anyhow::Result;
pub use damage::damage;

use crate::files;

/// One kind of file.
pub struct Format {
    /// The format's name in the fuzzer.
    pub name: &'static str,
    /// Good files of this kind.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Reads a file and uses it. An error is a refusal; a panic is a fault of ours.
    pub exercise: fn(&[u8]) -> Result<()>,
}

/// Every format that is fuzzed.
pub static FORMATS: &[Format] = &[
    Format { name: "png", seeds: || seeds(&["png"]), exercise: media::png },
    Format { name: "gif", seeds: || seeds(&["gif"]), exercise: media::picture },
    Format { name: "bmp", seeds: || seeds(&["bmp"]), exercise: media::picture },
    Format { name: "pcx", seeds: || seeds(&["pcx"]), exercise: media::picture },
    Format { name: "iff", seeds: || seeds(&["lbm"]), exercise: media::picture },
    Format { name: "jpeg", seeds: || seeds(&["jpg"]), exercise: media::picture },
    Format { name: "flic", seeds: || seeds(&["fli", "flc"]), exercise: media::picture },
    Format { name: "tga", seeds: || seeds(&["tga"]), exercise: media::picture },
    Format { name: "webp", seeds: || seeds(&["webp"]), exercise: media::picture },
    Format { name: "tiff", seeds: || seeds(&["tif"]), exercise: media::picture },
    Format {
        name: "palette",
        seeds: || seeds(&["gpl", "pal", "act", "hex"]),
        exercise: media::palette,
    },
    Format { name: "bsave", seeds: media::bsaves, exercise: media::bsave },
    Format { name: "midi", seeds: || seeds(&["mid", "rmi"]), exercise: media::music },
    Format { name: "mus", seeds: || seeds(&["mus"]), exercise: media::music },
    Format { name: "xmi", seeds: || seeds(&["xmi"]), exercise: media::music },
    Format { name: "wav", seeds: || seeds(&["wav"]), exercise: media::music },
    Format { name: "voc", seeds: || seeds(&["voc"]), exercise: media::music },
    Format { name: "flac", seeds: || seeds(&["flac"]), exercise: media::music },
    Format { name: "ogg", seeds: || seeds(&["ogg"]), exercise: media::ogg },
    Format { name: "trace", seeds: || seeds(&["trace"]), exercise: media::music },
    Format { name: "vgm", seeds: || seeds(&["vgm", "vgz"]), exercise: media::music },
    Format { name: "dro", seeds: || seeds(&["dro"]), exercise: media::music },
    Format { name: "imf", seeds: || seeds(&["imf"]), exercise: media::music },
    Format {
        name: "bank",
        seeds: || seeds(&["bank", "ibk", "op2", "sbi", "wopl"]),
        exercise: media::bank,
    },
    Format { name: "font", seeds: || seeds(&["bdf", "psf"]), exercise: media::font },
    Format { name: "aseprite", seeds: || seeds(&["aseprite"]), exercise: games::costume },
    Format { name: "frames", seeds: || seeds(&["aseprite"]), exercise: media::frames },
    Format { name: "script", seeds: || seeds(&["rheum"]), exercise: games::script },
    Format { name: "po", seeds: || seeds(&["po"]), exercise: games::translation },
    Format { name: "walk", seeds: || seeds(&["walk"]), exercise: games::walk },
    Format { name: "dap", seeds: games::requests, exercise: games::request },
    Format { name: "package", seeds: stored::packages, exercise: stored::package },
    Format { name: "standalone", seeds: stored::standalones, exercise: stored::standalone },
    Format { name: "program", seeds: stored::programs, exercise: stored::program },
    Format { name: "save", seeds: stored::saves, exercise: stored::save },
    Format {
        name: "save-1",
        seeds: stored::saves_of_version_1,
        exercise: stored::save_of_version_1,
    },
    #[cfg(feature = "lua")]
    Format { name: "lua", seeds: || seeds(&["lua"]), exercise: games::lua },
    #[cfg(feature = "lua")]
    Format { name: "snapshot", seeds: stored::lua::snapshots, exercise: stored::lua::snapshot },
    #[cfg(feature = "lua")]
    Format { name: "recovery", seeds: stored::lua::recoveries, exercise: stored::lua::recovery },
];

fn seed_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/seeds")
}

fn seeds(extensions: &[&str]) -> Vec<Vec<u8>> {
    let paths = extensions.iter().flat_map(|it| files::find(&seed_folder(), it).unwrap());
    paths.map(|path| files::read(&path).unwrap()).collect()
}

fn crc(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// Picks one of `ways` by the file's checksum. A file is always tried in the same way, since trying
/// it in all would be slow.
fn one_of<'a, T>(ways: &'a [T], file: &[u8]) -> &'a T {
    &ways[crc(file) as usize % ways.len()]
}

#[cfg(test)]
mod tests;
