//! Games for the tests. The compiler is built on another copy of this crate, whose types are not
//! these, so a game comes across as the bytes of a built one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use rheum_video::{Picture, Rgb};

use crate::game::Game;

type Folder = Vec<(String, Vec<u8>)>;

static FERRY_FILES: LazyLock<Folder> = LazyLock::new(|| files_in("testdata/game"));

pub(crate) fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(relative)
}

/// Each file in a folder of the project or within it, by its path from there.
pub(crate) fn files_in(folder: &str) -> Folder {
    let folder = project_path(folder);
    let entries = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
    let read = |entry: walkdir::DirEntry| {
        let path = entry.path().strip_prefix(&folder).ok()?.to_str()?.replace('\\', "/");
        Some((path, std::fs::read(entry.path()).ok()?))
    };
    entries.filter_map(read).collect()
}

/// The built game of some files, which is called "Test" unless it has a title.
pub(crate) fn package_of(files: &[(&str, &[u8])]) -> Result<Vec<u8>> {
    let is_source = |(path, _): &(&str, &[u8])| rheum_script::is_source(path.as_ref());
    let (code, assets): (Vec<_>, Vec<_>) = files.iter().copied().partition(is_source);
    let mut sources = rheum_script::Sources::default();
    code.into_iter().try_for_each(|(path, bytes)| sources.add(path, bytes))?;
    let assets = assets.into_iter().map(|(path, bytes)| (path, bytes.to_vec())).collect();
    Ok(rheum_script::compile(&sources, assets, "Test")?.package(&[])?.bytes)
}

pub(crate) fn built(files: &[(&str, &[u8])]) -> Result<Arc<Game>> {
    Ok(Game::from_package(&package_of(files)?)?.into())
}

/// The files of the game in `testdata`.
pub(crate) fn ferry_files() -> Vec<(&'static str, &'static [u8])> {
    FERRY_FILES.iter().map(|(path, bytes)| (path.as_str(), &bytes[..])).collect()
}

pub(crate) fn night_ferry() -> Arc<Game> {
    static GAME: LazyLock<Arc<Game>> = LazyLock::new(|| built(&ferry_files()).unwrap());
    GAME.clone()
}

fn try_game(source: &str, files: &[(&str, Vec<u8>)]) -> Result<Arc<Game>> {
    let mut all: Vec<_> = ferry_files();
    all.retain(|(path, _)| source.contains(path));
    all.extend(files.iter().map(|(path, bytes)| (*path, &bytes[..])));
    all.push(("test.rheum", source.as_bytes()));
    built(&all)
}

/// Compiles a game of one source file, which can use the files of the game in `testdata`.
pub(crate) fn game(source: &str) -> Arc<Game> {
    game_with_files(source, &[])
}

pub(crate) fn game_with_files(source: &str, files: &[(&str, Vec<u8>)]) -> Arc<Game> {
    try_game(source, files).unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn errors(source: &str) -> String {
    errors_with_files(source, &[])
}

pub(crate) fn errors_with_files(source: &str, files: &[(&str, Vec<u8>)]) -> String {
    try_game(source, files).err().expect(source).to_string()
}

pub(crate) fn midi_note(key: u8, half_seconds: u8) -> Vec<u8> {
    let track = [0, 0x90, key, 100, half_seconds, 0x80, key, 0, 0, 0xFF, 0x2F, 0];
    [&b"MThd\0\0\0\x06\0\0\0\x01\0\x01MTrk\0\0\0\x0C"[..], &track].concat()
}

/// A PNG with this palette, in which a pixel of `None` is clear and has index 255.
pub(crate) fn png(
    (width, height): (usize, usize),
    palette: &[Rgb],
    pixel: impl Fn(usize, usize) -> Option<u8>,
) -> Vec<u8> {
    let pixels: Vec<_> = (0..width * height).map(|at| pixel(at % width, at / width)).collect();
    let palette = (0..256).map(|index| palette.get(index).copied().unwrap_or_default()).collect();
    let picture = Picture::indexed(
        width,
        height,
        pixels.iter().map(|it| it.unwrap_or(255)).collect(),
        palette,
    );
    picture
        .unwrap()
        .with_alpha(pixels.iter().map(|it| it.map_or(0, |_| 255)).collect())
        .unwrap()
        .to_png()
}

pub(crate) fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}
