//! From the bytes of a pixel to its colour.

use anyhow::Result;

use super::fields::Fields;
use super::{CLEAR, Rgba};

const ENTRY_HAS_NAME: u16 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Rgba,
    /// A value and an alpha.
    Grey,
    Indexed {
        transparent: u8,
    },
}

impl Depth {
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Grey => 2,
            Self::Indexed { .. } => 1,
        }
    }

    /// The colour of the pixel whose bytes are at the start of `pixel`.
    pub(super) fn colour(self, pixel: &[u8], palette: &Palette) -> Rgba {
        match self {
            Self::Rgba => [pixel[0], pixel[1], pixel[2], pixel[3]],
            Self::Grey => [pixel[0], pixel[0], pixel[0], pixel[1]],
            Self::Indexed { transparent } if pixel[0] == transparent => CLEAR,
            Self::Indexed { .. } => palette.colour(pixel[0]),
        }
    }
}

/// The range of a channel in an old palette chunk.
#[derive(Clone, Copy)]
pub(super) enum OldLevels {
    SixBit,
    EightBit,
}

/// The entries that a pixel can name. A file may list more. Those that it does not list are clear.
#[derive(Clone)]
pub(super) struct Palette([Rgba; 256]);

impl Default for Palette {
    fn default() -> Self {
        Self([CLEAR; 256])
    }
}

impl Palette {
    pub(super) fn colour(&self, index: u8) -> Rgba {
        self.0[usize::from(index)]
    }

    /// The entries up to the last that is not blank.
    pub(super) fn listed(&self) -> &[Rgba] {
        &self.0[..self.0.iter().rposition(|&entry| entry != CLEAR).map_or(0, |last| last + 1)]
    }

    /// This palette with each entry's own index for its red, green and blue.
    pub(super) fn numbered(&self) -> Self {
        Self(std::array::from_fn(|at| [at as u8, at as u8, at as u8, self.0[at][3]]))
    }

    fn set(&mut self, index: usize, colour: Rgba) {
        if let Some(entry) = self.0.get_mut(index) {
            *entry = colour;
        }
    }

    /// A palette chunk gives the new number of entries, and one range of them.
    pub(super) fn apply(&mut self, mut fields: Fields) -> Result<()> {
        let (count, first, last) = (fields.u32()?, fields.u32()?, fields.u32()?);
        fields.skip(8)?;
        if count > 0 {
            self.0.iter_mut().skip(count as usize).for_each(|entry| *entry = CLEAR);
        }
        for index in first..=last {
            let flags = fields.u16()?;
            self.set(index as usize, fields.array()?);
            if flags & ENTRY_HAS_NAME != 0 {
                fields.string()?;
            }
        }
        Ok(())
    }

    /// An old palette chunk gives runs of opaque entries.
    pub(super) fn apply_old(&mut self, mut fields: Fields, levels: OldLevels) -> Result<()> {
        let widen = |level: u8| match levels {
            OldLevels::SixBit => level << 2 | level >> 4,
            OldLevels::EightBit => level,
        };
        // Unlike an FLI reader, Aseprite counts a skip from the start of the run before.
        let mut first = 0;
        for _ in 0..fields.u16()? {
            first += usize::from(fields.u8()?);
            let count = match fields.u8()? {
                0 => 256,
                count => usize::from(count),
            };
            for index in first..first + count {
                let [red, green, blue] = fields.array()?.map(widen);
                self.set(index, [red, green, blue, u8::MAX]);
            }
        }
        Ok(())
    }
}
