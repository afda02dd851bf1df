//! The shape of the monitor's tube: 4:3, whatever the number of dots.

use crate::fit::Placement;
use crate::resample::{Taps, resample};
use crate::{Fit, Picture, PictureError, Shown, Size};

/// The widest picture that is worth making for the sake of whole pixels.
const WIDEST_EXACT: usize = 3200;
/// The least width. It leaves room to draw each of 480 scan lines, and hides the blending of lines
/// that cannot be whole pixels.
const MIN_WIDTH: usize = 1440;

/// The size of a 4:3 picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TubeSize {
    width: usize,
}

impl TubeSize {
    /// The largest that fits in a window of this size.
    pub fn within(width: usize, height: usize) -> Self {
        Self { width: width.min(height * 4 / 3).max(1) }
    }

    /// Pixels across.
    pub fn width(self) -> usize {
        self.width
    }

    /// Pixels down.
    pub fn height(self) -> usize {
        (self.width * 3).div_ceil(4)
    }
}

impl Picture {
    /// The picture in its own colours and shape on a tube, to set beside what a card makes of it.
    /// [`Fit::None`] has no meaning without a card's dots, and shows all of it.
    pub fn on_tube(&self, size: TubeSize, fit: Fit) -> Result<Self, PictureError> {
        let (width, height) = (size.width(), size.height());
        Self::check_size(width, height)?;
        let fit = if fit == Fit::None { Fit::Contain } else { fit };
        let placement = Placement::smooth(self, Size::new(width, height), fit);
        Self::true_colour(width, height, placement.colours(self))
    }
}

impl Shown {
    /// The least size, from 1440x1080 up, at which every dot is the same block of whole pixels:
    /// 1600x1200 for 160x100, 320x200 and 320x240, 3200x2400 for 640x200, and 1920x1440 for 640x480.
    /// Where there is no such size, only the columns are whole: Hercules gets 1440x1080, and 640x350
    /// gets 1920x1440.
    pub fn even_size(&self) -> TubeSize {
        let (dots, lines) = (self.picture.width(), self.picture.height());
        let least = MIN_WIDTH.next_multiple_of(dots);
        let exact = (least..=WIDEST_EXACT)
            .step_by(dots)
            .find(|width| (width * 3).is_multiple_of(lines * 4));
        TubeSize { width: exact.unwrap_or(least) }
    }

    /// The picture stretched over the tube. Every dot gets the same area: a pixel that two dots
    /// share has their light in proportion, so patterns do not beat against the new size.
    pub fn at_size(&self, size: TubeSize) -> Result<Picture, PictureError> {
        Picture::check_size(size.width(), size.height())?;
        let columns = Taps::averaging(&(0..self.picture.width()), size.width());
        let lines = Taps::averaging(&(0..self.picture.height()), size.height());
        Picture::true_colour(size.width(), size.height(), resample(&self.picture, &columns, &lines))
    }
}
