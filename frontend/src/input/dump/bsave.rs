//! Which mode a BSAVE file is for, and where its bytes lie in that mode's memory.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rheum_video::{BACKENDS, Backend, Bsave, Layout, Packing, Settings};

use super::{Dump, Memory, SEGMENT_BYTES, path_beside};
use crate::files::{self, InFile};

/// The segments of colour and monochrome text.
const TEXT_SEGMENTS: [usize; 2] = [0xB800, 0xB000];
/// 25, 43 or 50 lines of 80 characters and 25 of 40, some with the gap before the next page.
const TEXT_BYTES: [usize; 5] = [4000, 4096, 6880, 2000, 2048];
/// Programs save a little more than the screen, to hold a palette or by mistake.
const MAX_EXCESS_BYTES: usize = 2048;
/// The layout of Tandy's 320x200 in 16 colours, BASIC's SCREEN 5.
const TANDY_320: (usize, Packing) = (320, Packing::Banked { bits_per_dot: 4, banks: 4 });
/// Tandy's 160x200, SCREEN 3, has two banks of 100 lines of 80 bytes.
const TANDY_160_BYTES: usize = 2 * BANK_BYTES;
const BANK_BYTES: usize = 0x2000;

/// The files of planes 0 to 3, from the first one's name. QuickBASIC programs often name them
/// after the planes' colours.
pub fn plane_paths(first: &Path) -> Vec<PathBuf> {
    let is_by_colour = files::extension_of(first) == "blu";
    let others = if is_by_colour { ["grn", "red", "int"] } else { ["bs1", "bs2", "bs3"] };
    [first.to_owned()].into_iter().chain(others.map(|it| path_beside(first, it))).collect()
}

/// Reads the file as `backend`'s memory. A file that can only be another mode's gives its picture.
pub(super) fn read(path: &Path, saved: &Bsave, backend: Option<&dyn Backend>) -> Result<Memory> {
    ensure_picture(saved, backend).in_file(path)?;
    let only = only_mode(path, saved);
    if let Some(backend) = backend {
        let layout = backend.mode().layout;
        let is_own = only.as_ref().is_ok_and(|only| only.mode().layout == layout);
        let is_whole_screen_of_other = only.is_ok() && !is_own;
        if fits(saved, &layout) && !is_whole_screen_of_other {
            return Ok(Memory::Dump(dump(path, saved, backend)?));
        }
        ensure!(
            only.is_ok(),
            "{}: {} cannot be a screen of {}{}",
            path.display(),
            describe(saved),
            backend.mode().name,
            advice(&candidates(path, saved))
        );
    }
    let only = only.in_file(path)?;
    let screen = dump(path, saved, only)?.load(only, &Settings::default(), &[])?;
    Ok(Memory::Picture(screen.to_indexed()?))
}

/// Refuses text and arrays. An array that is exactly as long as the screen of the mode that the
/// user has named is taken for a copy of it.
fn ensure_picture(saved: &Bsave, backend: Option<&dyn Backend>) -> Result<()> {
    let length = saved.memory().len();
    let is_copy = backend.is_some_and(|it| it.mode().layout.plane_bytes() == length);
    ensure!(length > 0, "this BSAVE file holds no bytes");
    ensure!(
        saved.is_video_memory() || is_copy,
        "{} are not video memory, but an array, such as a sprite from GET, or code",
        describe(saved)
    );
    let is_text =
        TEXT_SEGMENTS.map(|it| 16 * it).contains(&saved.address()) && TEXT_BYTES.contains(&length);
    ensure!(!is_text, "{} are a screen of text, and rheum shows only graphics", describe(saved));
    Ok(())
}

fn describe(saved: &Bsave) -> String {
    let (length, address) = (saved.memory().len(), saved.address());
    format!("the {length} bytes that BSAVE took from {:04X}:{:04X}", address / 16, address % 16)
}

fn advice(modes: &[&dyn Backend]) -> String {
    let names: Vec<_> = modes.iter().map(|backend| backend.mode().name).collect();
    if names.is_empty() { String::new() } else { format!("; try --video {}", names.join(", ")) }
}

/// The one built-in mode that the file can be a whole screen of.
pub(super) fn only_mode(path: &Path, saved: &Bsave) -> Result<&'static dyn Backend> {
    ensure_picture(saved, None)?;
    match candidates(path, saved)[..] {
        [only] if is_whole(saved, &only.mode().layout) => Ok(only),
        [] => bail!("{} are no screen that rheum knows", describe(saved)),
        ref modes => bail!("a BSAVE file does not say which mode it is for{}", advice(modes)),
    }
}

/// The built-in modes that the file can be for. One with other planes beside it is no part of a
/// larger screen, and one that begins with a line of block characters is text.
fn candidates(path: &Path, saved: &Bsave) -> Vec<&'static dyn Backend> {
    let has_planes = files::exists(&plane_paths(path)[1]);
    let mut modes = BACKENDS.to_vec();
    modes.retain(|backend| {
        let layout = backend.mode().layout;
        let is_text = layout.packing == Packing::Text;
        let is_half_block = |cell: &[u8]| (0xDB..=0xDF).contains(&cell[0]);
        fits(saved, &layout)
            && layout.plane_bytes() <= SEGMENT_BYTES
            && (!is_text || saved.memory().chunks(2).take(layout.width).all(is_half_block))
            && (is_whole(saved, &layout) || layout.planes() == 1 && !has_planes)
    });
    let is_text = |backend: &&dyn Backend| backend.mode().layout.packing == Packing::Text;
    if modes.iter().any(is_text) {
        modes.retain(is_text);
    }
    modes
}

/// Where the file's first byte lies in a plane of the mode's memory.
fn start_in(saved: &Bsave, layout: &Layout) -> Option<usize> {
    if saved.is_video_memory() {
        saved.address().checked_sub(16 * usize::from(layout.segment))
    } else {
        Some(0)
    }
}

/// Whether the bytes start within the mode's memory, and end not far past it.
fn fits(saved: &Bsave, layout: &Layout) -> bool {
    start_in(saved, layout).is_some_and(|start| {
        let end = start + saved.memory().len();
        start < layout.plane_bytes() && end <= layout.plane_bytes() + MAX_EXCESS_BYTES
    })
}

/// Whether the bytes reach from the mode's first line to its last.
fn is_whole(saved: &Bsave, layout: &Layout) -> bool {
    let is_banked = matches!(layout.packing, Packing::Banked { .. });
    // A bank ends with a gap, of 362 bytes at most.
    let gap = if is_banked { 512 } else { 0 };
    start_in(saved, layout) == Some(0) && saved.memory().len() + gap >= layout.plane_bytes()
}

fn dump(path: &Path, saved: &Bsave, backend: &dyn Backend) -> Result<Dump> {
    let mode = backend.mode();
    let mut memory = plane(saved, &mode.layout);
    for other in &plane_paths(path)[1..mode.layout.planes()] {
        let why = || format!("{}: {} has a BSAVE file for each plane", path.display(), mode.name);
        let bytes = files::read(other).with_context(why)?;
        let saved = Bsave::decode(&bytes).ok_or_else(|| anyhow!("this is not a BSAVE file"));
        let saved = saved.in_file(other)?.in_file(other)?;
        ensure!(
            fits(&saved, &mode.layout),
            "{}: {} cannot be a plane of {}",
            other.display(),
            describe(&saved),
            mode.name
        );
        memory.extend(plane(&saved, &mode.layout));
    }
    Dump::of_bsave(path, memory, backend)
}

/// One plane of the mode's memory. What the file does not cover is 0.
fn plane(saved: &Bsave, layout: &Layout) -> Vec<u8> {
    let mut plane = vec![0; start_in(saved, layout).unwrap_or(0)];
    plane.extend(saved.memory());
    let is_tandy_160 = (layout.width, layout.packing) == TANDY_320
        && plane.len() <= TANDY_160_BYTES + MAX_EXCESS_BYTES;
    plane.resize(layout.plane_bytes(), 0);
    if is_tandy_160 { widened(&plane) } else { plane }
}

/// Tandy's 160x200 as the 320x200 screen that looks the same, with each dot twice.
fn widened(narrow: &[u8]) -> Vec<u8> {
    let mut wide = vec![0; 4 * BANK_BYTES];
    for y in 0..200 {
        let from = &narrow[y % 2 * BANK_BYTES + y / 2 * 80..][..80];
        let to = wide[y % 4 * BANK_BYTES + y / 4 * 160..].as_chunks_mut().0;
        for (pair, byte) in to.iter_mut().zip(from) {
            *pair = [(byte >> 4) * 0x11, (byte & 15) * 0x11];
        }
    }
    wide
}
