//! The volume that a log asks its player for.

/// A gain for a whole performance, in 32nds of a doubling, as a VGM header gives it.
///
/// It belongs to the amplifier and not to the chips, so [`Renderer`](crate::Renderer) applies it
/// and [`RawRenderer`](crate::RawRenderer) does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VolumeModifier(u8);

impl VolumeModifier {
    const STEPS_PER_DOUBLING: i32 = 32;

    /// From byte 7C of a VGM header.
    pub(crate) fn from_field(field: u8) -> Self {
        Self(field)
    }

    pub(crate) fn field(self) -> u8 {
        self.0
    }

    /// The gain in 65,536ths, from a quarter to 64 times. It is the same on every machine.
    pub fn in_65536ths(self) -> u32 {
        /// `2^(1/32)`, with 30 bits after the point.
        const STEP: u64 = 1_097_253_708;
        let steps = match self.0 {
            // The specification makes this -64 and not -63, so that a quarter can be reached.
            0xC1 => -64,
            field @ 0xC2.. => i32::from(field) - 0x100,
            field => i32::from(field),
        };
        let doublings = steps.div_euclid(Self::STEPS_PER_DOUBLING);
        let within = (0..steps.rem_euclid(Self::STEPS_PER_DOUBLING))
            .fold(1 << 30, |gain: u64, _| (gain * STEP) >> 30);
        (within >> (14 - doublings)) as u32
    }

    /// The factor for each sample.
    pub fn factor(self) -> f32 {
        self.in_65536ths() as f32 / 65_536.0
    }
}
