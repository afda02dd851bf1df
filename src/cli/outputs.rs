//! The kinds of file that a user can name as an output, and how each is told from the others.

use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use flate2::read::GzDecoder;
use rheum_audio::{Log, LogError, LogFormat, LogOptions, Sample, SampleFormat, Score, Trace};
use rheum_video::{BACKENDS, Bsave, PaletteFile, Picture, Screen};

use crate::files::{self, Inputs, Output, Start, Written};
use crate::web_page;
use rheum_engine::game::Game;
use rheum_engine::world::Save;
use rheum_frontend::export::Listing;
use rheum_frontend::flags::format_of;
use rheum_frontend::input::palette_path;
use rheum_script as script;

/// A .com program shares one segment with the 256 bytes that DOS puts before it.
const MAX_DOS_PROGRAM_BYTES: u64 = 0x1_0000 - 0x100;
const PCX_MARK: u8 = 10;
const GZIP_SIGNATURE: &[u8] = b"\x1f\x8b";
const VGM_SIGNATURE: [u8; 4] = *b"Vgm ";

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Png,
    Gif,
    /// A dump of video memory, with its length in the chosen mode, which may not be a built-in one.
    Dump(usize),
    Bsave,
    Pcx,
    /// Source code that rheum wrote.
    Listing,
    Palette,
    DosProgram,
    Exe,
    Wav,
    Trace,
    Vgm,
    Imf,
    Page,
    Junit,
    Game,
    Save,
}

impl Kind {
    /// The output at `path`, which the user has named.
    pub(super) fn at(self, path: &Path, inputs: &Inputs) -> Result<Output<'static>> {
        Output::named(path, inputs, self.in_words(), move |start| self.recognises(start))
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Png => "a PNG picture",
            Self::Gif => "a GIF",
            Self::Dump(_) => "a dump of video memory",
            Self::Bsave => "a BSAVE file",
            Self::Pcx => "a PCX picture",
            Self::Listing => "source code that rheum wrote",
            Self::Palette => "a palette file",
            Self::DosProgram => "a .com program",
            Self::Exe => "an .exe program for DOS",
            Self::Wav => "a WAV file",
            Self::Trace => "a trace",
            Self::Vgm => "a VGM log",
            Self::Imf => "an IMF log",
            Self::Page => "a web page",
            Self::Junit => "a JUnit report",
            Self::Game => "a built game",
            Self::Save => "a save",
        }
    }

    fn recognises(self, start: &Start) -> bool {
        let Start { bytes, file_length } = start;
        let has_tag = |tags: &[&str]| {
            let text = encoding_rs::UTF_8.decode(bytes).0.to_ascii_lowercase();
            text.trim_start().starts_with('<') && tags.iter().any(|tag| text.contains(tag))
        };
        match self {
            Self::Png => bytes.starts_with(b"\x89PNG"),
            Self::Gif => bytes.starts_with(b"GIF8"),
            // A dump has no signature, and may begin with any format's by chance.
            Self::Dump(own) => (BACKENDS.iter().map(|it| it.mode().layout.dump_bytes()))
                .chain([own])
                .any(|length| length as u64 == *file_length),
            Self::Bsave => Bsave::decode(bytes).is_some(),
            Self::Pcx => bytes.starts_with(&[PCX_MARK]) && Picture::recognises(bytes),
            Self::Listing => Listing::recognises(bytes),
            Self::Palette => {
                Picture::pixels_announced(bytes).is_none() && PaletteFile::decode(bytes).is_ok()
            }
            // A DOS program has no signature either, so it is whatever is not plainly something
            // else.
            Self::DosProgram => {
                *file_length <= MAX_DOS_PROGRAM_BYTES
                    && str::from_utf8(bytes).is_err()
                    && !bytes.starts_with(GZIP_SIGNATURE)
                    && !Picture::recognises(bytes)
                    && !Score::recognises(bytes)
                    && !Sample::recognises(bytes)
                    && ![Self::Vgm, Self::Game, Self::Save]
                        .iter()
                        .any(|other| other.recognises(start))
            }
            // A program for Windows has its relocations at 40h or later, to leave room for its own header.
            Self::Exe => bytes.starts_with(b"MZ") && bytes.get(0x18).is_some_and(|&at| at < 0x40),
            Self::Wav => SampleFormat::of(bytes) == Some(SampleFormat::Wav),
            Self::Trace => Trace::is_trace(bytes),
            Self::Vgm => {
                let mut unzipped = [0; VGM_SIGNATURE.len()];
                bytes.starts_with(&VGM_SIGNATURE)
                    || GzDecoder::new(&bytes[..]).read_exact(&mut unzipped).is_ok()
                        && unzipped == VGM_SIGNATURE
            }
            Self::Imf => match Log::read(bytes, LogOptions::default()) {
                Ok(log) => log.format() == LogFormat::Imf,
                Err(LogError::Truncated(format)) => format == LogFormat::Imf,
                // One with no note at its start is known by its length and its first, empty record.
                Err(_) => matches!(bytes[..], [low, high, 0, 0, 0, 0, ..]
                    if low % 4 == 0 && (4..*file_length).contains(&u16::from_le_bytes([low, high]).into())),
            },
            Self::Page => has_tag(&["<!doctype html", "<html"]),
            Self::Junit => has_tag(&["<testsuite"]),
            Self::Game => Game::recognises(bytes),
            Self::Save => Save::recognises(bytes),
        }
    }
}

#[derive(Clone, Copy, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(super) enum WebFormat {
    Html,
    Htm,
    Zip,
}

/// The place for a player's or a lab's page.
pub(super) struct WebFile(WebFormat, Output<'static>);

impl WebFile {
    pub(super) fn at(path: &Path, inputs: &Inputs) -> Result<Self> {
        let format = format_of(path)?;
        let output = match format {
            WebFormat::Html | WebFormat::Htm => Kind::Page.at(path, inputs),
            WebFormat::Zip => Output::guarded(path, inputs, |path| {
                let old = files::read_unnamed(path)?;
                ensure!(
                    old.is_empty() || web_page::is_zipped_page(&old),
                    "this is not an archive of just an {}; choose another name or remove it",
                    web_page::INDEX
                );
                Ok(())
            }),
        };
        Ok(Self(format, output?))
    }

    /// Returns the file's length.
    pub(super) fn write(self, page: &str) -> Result<usize> {
        let zipped =
            matches!(self.0, WebFormat::Zip).then(|| web_page::zipped(page)).transpose()?;
        let bytes = zipped.as_deref().unwrap_or(page.as_bytes());
        self.1.write(bytes).map(|()| bytes.len())
    }
}

/// Writes the palette of `screen` beside `output`, if its mode has one. `is_own` says that the file
/// there is known to be rheum's without a checksum.
pub(super) fn stage_palette(
    screen: &Screen,
    output: &Path,
    inputs: &Inputs,
    is_own: bool,
) -> Result<Option<Written<'static>>> {
    let Some(levels) = screen.dump_dac() else { return Ok(None) };
    let path = palette_path(output);
    // An input may serve as it is, as when `title.bin` becomes `title.bsv`.
    if inputs.ensure_apart_from(&path).is_err() && files::read(&path)? == levels {
        return Ok(None);
    }
    let palette = Output::checksummed(&path, inputs)?;
    if is_own { palette.adopting()? } else { palette }.stage(&levels).map(Some)
}

/// Refuses an output that would replace any file of the game at `path`, or be taken for more of its
/// source.
pub(super) fn ensure_apart(output: &Path, path: &Path, game: &Game) -> Result<()> {
    let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
    let folders = output.parent().and_then(real).zip(real(path));
    let is_within = folders.is_some_and(|(inner, game)| inner.starts_with(game));
    ensure!(
        !(is_within && script::is_source(output)),
        "{}: .{} is for source; choose another name",
        output.display(),
        files::extension_of(output)
    );
    Inputs::of(game.paths_on_disk()).and([path]).ensure_apart_from(output)
}

/// Refuses the reports of `rheum test` if they would replace files of another kind.
pub(super) fn check_reports(junit: Option<&Path>, page: Option<&Path>) -> Result<()> {
    let named = [junit.zip(Some(Kind::Junit)), page.zip(Some(Kind::Page))].into_iter().flatten();
    named.map(|(path, kind)| kind.at(path, &Inputs::default())).try_for_each(|it| it.map(drop))
}
