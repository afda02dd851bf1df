//! Reading and writing picture files.

mod bmp;
mod bsave;
mod contents;
mod cursor;
mod error;
mod exact;
mod flic;
mod format;
mod gif;
mod gif_film;
mod gif_film_writer;
mod gif_screen;
mod gif_writer;
mod iff;
mod ilbm;
mod jpeg;
mod orientation;
mod palette_file;
mod pcx;
mod pcx_writer;
mod png;
mod png_writer;
mod raster;
mod tga;
mod tiff;
mod webp;

pub use bsave::{Bsave, BsaveCutShort};
pub(crate) use contents::{Contents, Stream};
pub use error::DecodeError;
pub use format::PictureFormat;
pub use gif_film_writer::GifFilmWriter;
pub use gif_writer::GifWriter;
pub use palette_file::{PaletteError, PaletteFile, PaletteFormat};

use crate::Picture;

impl Picture {
    /// Reads a file in any [`PictureFormat`]. The content decides which.
    pub fn decode(file: &[u8]) -> Result<Self, DecodeError> {
        let Some(format) = PictureFormat::of(file) else {
            return Err(match format::foreign_name(file) {
                Some(name) => DecodeError::ForeignFormat(name),
                None if file.is_empty() => DecodeError::Empty,
                None => DecodeError::UnknownFormat,
            });
        };
        let decode = match format {
            PictureFormat::Png => png::decode,
            PictureFormat::Gif => gif::decode,
            PictureFormat::Bmp => bmp::decode,
            PictureFormat::Pcx => pcx::decode,
            PictureFormat::Iff => ilbm::decode,
            PictureFormat::Jpeg => jpeg::decode,
            PictureFormat::Tga => tga::decode,
            PictureFormat::WebP => webp::decode,
            PictureFormat::Tiff => tiff::decode,
            PictureFormat::Fli | PictureFormat::Flc => {
                let contents = Contents::of(file)?;
                return Stream::new(&contents).read(&contents, file, 0);
            }
        };
        decode(file).map_err(|fault| fault.in_format(format))
    }

    /// How many pixels a file's header announces, from the first bytes of the file. Nothing is
    /// decoded. `None` if `start` holds no whole header, or the size is one that is refused.
    pub fn pixels_announced(start: &[u8]) -> Option<usize> {
        let (width, height) = match PictureFormat::of(start)? {
            PictureFormat::Png => png::size(start),
            PictureFormat::Gif => gif::size(start),
            PictureFormat::Bmp => bmp::size(start),
            PictureFormat::Pcx => pcx::size(start),
            PictureFormat::Iff => ilbm::size(start),
            PictureFormat::Jpeg => jpeg::size(start),
            PictureFormat::Tga => tga::size(start),
            PictureFormat::WebP => webp::size(start),
            PictureFormat::Tiff => tiff::size(start),
            PictureFormat::Fli | PictureFormat::Flc => flic::size(start),
        }?;
        Self::check_size(width, height).ok().map(|()| width * height)
    }

    /// Whether `file` starts as a picture does, even one that [`Self::decode`] refuses by name.
    pub fn recognises(file: &[u8]) -> bool {
        PictureFormat::of(file).is_some() || format::foreign_name(file).is_some()
    }

    /// This picture as a PNG file, indexed if it has at most 256 colours. Cycles are left out.
    pub fn to_png(&self) -> Vec<u8> {
        png_writer::encode(self)
    }

    /// This picture as a PCX file of 2, 16 or 256 colours, with its own indices if it has any.
    /// Transparency and cycles are left out.
    pub fn to_pcx(&self) -> Vec<u8> {
        pcx_writer::encode(self)
    }

    /// `old` if that is a PNG file with the same pixels, and otherwise [`Self::to_png`].
    ///
    /// Give this to a snapshot tool that compares bytes, and a new compressor will fail no test.
    pub fn to_png_reusing(&self, old: &[u8]) -> Vec<u8> {
        let is_same = png::decode(old).is_ok_and(|old| {
            old.width() == self.width()
                && old.alpha() == self.alpha()
                && old.colours().eq(self.colours())
        });
        if is_same { old.to_vec() } else { self.to_png() }
    }
}
