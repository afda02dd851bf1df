//! The sound chips, at the level of their ports.

mod dac;
mod pair;
mod psg_variant;
mod saa1099;
mod sn76489;
mod speaker;
mod stairs;
mod stepped;
mod ym3812;

pub(crate) use self::dac::{Dac, WithDac};
pub(crate) use self::pair::{Mix, Pair};
pub use self::psg_variant::PsgVariant;
pub(crate) use self::saa1099::Saa1099;
pub(crate) use self::sn76489::Sn76489;
pub(crate) use self::speaker::Speaker;
pub(crate) use self::stairs::{Sampled, Stair, StairChip};
pub(crate) use self::ym3812::Ym3812;
use crate::Port;

/// Sound hardware as a program sees it: bytes go in at ports and samples come out.
///
/// A chip keeps no wall time. It advances only by rendering, one native sample at a time, and a
/// write takes effect from the next sample rendered.
pub trait Chip: Send {
    /// Writes a byte to a port. A port that is not the chip's is ignored.
    fn write(&mut self, port: Port, value: u8);

    /// Reads a port, or gives `None` where the chip does not answer.
    fn read(&self, _port: Port) -> Option<u8> {
        None
    }

    /// Advances until `samples` is filled with unfiltered output, left before right if stereo.
    ///
    /// How a stretch of time is cut into calls makes no difference to the samples.
    fn render(&mut self, samples: &mut [i16]);
}

/// Whether bit `index` of a register is set.
pub(crate) fn bit(value: u8, index: u8) -> bool {
    value >> index & 1 == 1
}
