//! Turning a picture upright, as its header or EXIF data asks.

use crate::{Picture, PictureError, Pixels};

/// `picture` as it should be seen. EXIF data that is missing or unreadable leaves it as stored.
pub(super) fn upright(picture: Picture, exif: Option<&[u8]>) -> Result<Picture, PictureError> {
    exif.and_then(Turn::from_exif).unwrap_or_default().applied_to(picture)
}

/// How to read the stored pixels so that they come out upright.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Turn {
    by_columns: bool,
    from_right: bool,
    from_bottom: bool,
}

impl Turn {
    fn from_exif(exif: &[u8]) -> Option<Self> {
        // Some writers copy JPEG's prefix into PNG, and makers' notes are often malformed.
        let tiff = exif.strip_prefix(b"Exif\0\0").unwrap_or(exif);
        let fields = exif::Reader::new()
            .continue_on_error(true)
            .read_raw(tiff.to_vec())
            .or_else(|error| error.distill_partial_result(drop))
            .ok()?;
        let field = fields.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?;
        Self::of_code(field.value.get_uint(0)?)
    }

    /// From the value of TIFF's and EXIF's tag `Orientation`.
    pub(super) fn of_code(code: u32) -> Option<Self> {
        (2..=8).contains(&code).then_some(Self {
            by_columns: code >= 5,
            from_right: matches!(code, 2 | 3 | 7 | 8),
            from_bottom: matches!(code, 3 | 4 | 6 | 7),
        })
    }

    pub(super) fn mirror(from_right: bool, from_bottom: bool) -> Self {
        Self { by_columns: false, from_right, from_bottom }
    }

    pub(super) fn applied_to(self, picture: Picture) -> Result<Picture, PictureError> {
        if self == Self::default() {
            return Ok(picture);
        }
        let stored = (picture.width(), picture.height());
        let (width, height) = self.size(stored);
        let turned = match picture.pixels() {
            Pixels::Indexed { indices, palette } => {
                Picture::indexed(width, height, self.apply(indices, stored), palette.clone())
            }
            Pixels::TrueColour(pixels) => {
                Picture::true_colour(width, height, self.apply(pixels, stored))
            }
        }?;
        match picture.alpha() {
            Some(alpha) => turned.with_alpha(self.apply(alpha, stored)),
            None => Ok(turned),
        }
    }

    fn size(self, (width, height): (usize, usize)) -> (usize, usize) {
        if self.by_columns { (height, width) } else { (width, height) }
    }

    fn apply<T: Copy>(self, values: &[T], (width, height): (usize, usize)) -> Vec<T> {
        let (across, down) = self.size((width, height));
        let value_at = |x, y| {
            let (x, y) = if self.by_columns { (y, x) } else { (x, y) };
            let x = if self.from_right { width - 1 - x } else { x };
            let y = if self.from_bottom { height - 1 - y } else { y };
            values[y * width + x]
        };
        (0..down).flat_map(|y| (0..across).map(move |x| value_at(x, y))).collect()
    }
}
