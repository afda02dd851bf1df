//! The player and the lab, each as one page that needs no other file.
//!
//! `web/build` makes the module, the scripts and the styles in `assets/web`, so that users need no
//! tool chain but Rust's own.

use std::io::Write;

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use minijinja::{Environment, Value, context};
use rawzip::{CompressionMethod, ZipArchiveWriter};
use rheum_engine::game::Game;

use crate::media::data_uri;
use crate::standalone::LICENCES;

const MODULE: &[u8] = include_bytes!("../assets/web/rheum.wasm.xz");
/// As text this comes near to 200 MB, which is the longest file that itch.io takes.
const MAX_GAME_MEGABYTES: usize = 150;
/// A browser copies each piece of a file while it decodes it. This must be a multiple of 4.
const PIECE_BYTES: usize = 4 << 20;
const ICON_SIDE: u16 = 64;
/// The file in an archive that itch.io opens.
pub(crate) const INDEX: &str = "index.html";

/// The page that plays a game, of which `package` is the built form. It first replays any `tape`.
pub(crate) fn player(game: &Game, package: &[u8], tape: Option<&[u8]>) -> Result<String> {
    ensure!(
        package.len() <= MAX_GAME_MEGABYTES << 20,
        "a page holds a built game of at most {MAX_GAME_MEGABYTES} MB, and this has {}",
        package.len().div_ceil(1 << 20)
    );
    let files: Vec<_> =
        [("game", package)].into_iter().chain(tape.map(|it| ("tape", it))).collect();
    let code = [include_str!("../assets/web/player.js"), include_str!("../assets/web/player.css")];
    page(&game.program.title, game, code, &files)
}

/// The lab, with a picture and a tune from `example`, and that game itself.
pub(crate) fn lab(example: &Game, picture: &[u8], tune: &[u8]) -> Result<String> {
    let package = example.package(&[])?.bytes;
    let files = [("title.png", picture), ("theme.mid", tune), ("demo.game", &package)];
    let code = [include_str!("../assets/web/lab.js"), include_str!("../assets/web/lab.css")];
    page("rheum lab", example, code, &files)
}

fn page(
    title: &str,
    game: &Game,
    [script, style]: [&str; 2],
    files: &[(&str, &[u8])],
) -> Result<String> {
    let mut licences = GzEncoder::new(Vec::new(), Compression::best());
    licences.write_all(LICENCES.as_bytes())?;
    let licences = licences.finish()?;
    let own = [("rheum.wasm.xz", MODULE), ("licences.txt.gz", &licences)];
    let pieces = own.iter().chain(files).flat_map(|&(name, bytes)| {
        bytes.chunks(PIECE_BYTES).map(move |piece| (name, piece.len(), script_text(piece)))
    });
    let context = context! {
        title,
        version => env!("CARGO_PKG_VERSION"),
        icon => game.icon(ICON_SIDE).map(|it| data_uri("image/png", &it.to_png())),
        style => Value::from_safe_string(style.into()),
        script => Value::from_safe_string(script.into()),
        pieces => pieces.collect::<Vec<_>>(),
    };
    // The name's extension turns on the escaping that keeps a title from being markup.
    Ok(Environment::new().render_named_str(
        "page.html",
        include_str!("web_page/page.html"),
        context,
    )?)
}

/// Bytes as Z85, which is shorter than base64. With `~` in place of `<`, it cannot end its element.
fn script_text(bytes: &[u8]) -> Value {
    let mut words = bytes.to_vec();
    words.resize(bytes.len().next_multiple_of(4), 0);
    Value::from_safe_string(z85::encode(words).replace('<', "~"))
}

/// A ZIP archive with nothing in it but the page.
pub(crate) fn zipped(page: &str) -> Result<Vec<u8>> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    let (mut entry, config) =
        archive.new_file(INDEX).compression_method(CompressionMethod::Deflate).start()?;
    let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
    writer.write_all(page.as_bytes())?;
    let (encoder, descriptor) = writer.finish()?;
    encoder.finish()?;
    entry.finish(descriptor)?;
    Ok(archive.finish()?)
}

/// Whether an archive holds a page and nothing else, so that nothing else is lost with it.
pub(crate) fn is_zipped_page(archive: &[u8]) -> bool {
    let Ok(archive) = rawzip::ZipArchive::from_slice(archive) else { return false };
    let first = archive.entries().next().and_then(Result::ok);
    archive.entries_hint() == 1
        && first.is_some_and(|it| it.file_path().as_ref() == INDEX.as_bytes())
}
