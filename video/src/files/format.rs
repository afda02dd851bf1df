//! Telling formats apart by their first bytes.

use super::{bmp, flic, pcx, tga};

/// A format that [`Picture::decode`](crate::Picture::decode) reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
#[non_exhaustive]
pub enum PictureFormat {
    /// Portable Network Graphics.
    Png,
    /// The first frame of a GIF.
    Gif,
    /// A Windows or OS/2 bitmap.
    Bmp,
    /// PC Paintbrush.
    Pcx,
    /// DeluxePaint's ILBM and PBM.
    Iff,
    /// Baseline or progressive JPEG.
    Jpeg,
    /// The first frame of an Autodesk Animator film.
    Fli,
    /// The first frame of an Animator Pro film.
    Flc,
    /// Truevision's Targa.
    Tga,
    /// Lossy or lossless WebP, or the first frame of an animated one.
    #[strum(serialize = "WebP")]
    WebP,
    /// The first picture of a TIFF or BigTIFF file.
    Tiff,
}

impl PictureFormat {
    pub(super) fn of(file: &[u8]) -> Option<Self> {
        Some(match file {
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [b'G', b'I', b'F', b'8', ..] => Self::Gif,
            [0xff, 0xd8, 0xff, ..] => Self::Jpeg,
            _ if matches!(form_type(file, *b"FORM"), Some(b"ILBM" | b"PBM ")) => Self::Iff,
            [b'I', b'I', b'*' | b'+', 0, ..] | [b'M', b'M', 0, b'*' | b'+', ..] => Self::Tiff,
            _ if form_type(file, *b"RIFF") == Some(b"WEBP") => Self::WebP,
            // A film starts with its size, which may look like the next two's short signatures.
            _ if flic::format_of(file).is_some() => return flic::format_of(file),
            _ if bmp::recognises(file) => Self::Bmp,
            _ if pcx::recognises(file) => Self::Pcx,
            _ if tga::size(file).is_some() => Self::Tga,
            _ => return None,
        })
    }
}

/// The name of the picture format that `file` is in, if it is a common one that we do not read.
pub(super) fn foreign_name(file: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(&[u8], &str); 7] = [
        (b"8BPS", "PSD"),
        (b"gimp xcf", "XCF"),
        (b"qoif", "QOI"),
        (b"\xff\x0a", "JPEG XL"),
        (b"\0\0\0\x0cJXL ", "JPEG XL"),
        (b"\0\0\0\x0cjP  ", "JPEG 2000"),
        (b"%PDF-", "PDF"),
    ];
    if let Some((_, name)) = SIGNATURES.iter().find(|(signature, _)| file.starts_with(signature)) {
        return Some(name);
    }
    match (form_type(file, *b"FORM"), file.get(4..12)) {
        (Some(b"ANIM"), _) => Some("IFF ANIM"),
        (Some(b"ACBM"), _) => Some("IFF ACBM"),
        (Some(b"DEEP"), _) => Some("IFF DEEP"),
        (_, Some(b"ftypavif" | b"ftypavis")) => Some("AVIF"),
        (_, Some(b"ftypheic" | b"ftypheix" | b"ftypmif1" | b"ftypmsf1")) => Some("HEIC"),
        _ if matches!(file, [b'P', b'1'..=b'7', b'\n' | b'\r' | b' ', ..]) => Some("Netpbm"),
        _ => is_svg(file).then_some("SVG"),
    }
}

/// What an IFF or RIFF `container` says that it holds.
fn form_type(file: &[u8], container: [u8; 4]) -> Option<&[u8]> {
    file.strip_prefix(&container)?.get(4..8)
}

fn is_svg(file: &[u8]) -> bool {
    // The root element may follow a declaration, a comment and a document type.
    let start = String::from_utf8_lossy(&file[..file.len().min(1024)]);
    start.trim_start_matches('\u{feff}').trim_start().starts_with('<') && start.contains("<svg")
}
