//! Sound hardware from outside this crate.

use crate::{Chip, Hardware, OutputCircuit, Port};

/// A card of your own. Once it is a [`Hardware`], the renderers and the player take it like any
/// other. Two cards are the same if their names are.
///
/// This is the Covox Speech Thing, a DAC on the printer port:
///
/// ```
/// use rheum_audio::*;
///
/// struct Dac(i16);
///
/// impl Chip for Dac {
///     fn write(&mut self, _: Port, value: u8) {
///         self.0 = i16::from(value) * 128;
///     }
///     fn render(&mut self, samples: &mut [i16]) {
///         samples.fill(self.0);
///     }
/// }
///
/// const PRINTER: Port = Port(0x378);
/// static COVOX: CustomCard = CustomCard::new("covox", 1_000_000, 10, &[PRINTER], || Box::new(Dac(0)))
///     .with_circuit(OutputCircuit::new(&[Filter::low_pass(3000.0)], 0.5));
///
/// let saw = (0..8000).map(|i| PortWrite::new(125 * i, PRINTER, (16 * i) as u8));
/// let trace = Trace::new(Hardware::stock(SoundCard::Custom(&COVOX)), saw.collect(), 1_000_000)?;
/// let mut samples = [0; 4800];
/// Renderer::new(trace, 48_000)?.render(&mut samples);
/// assert!(samples.iter().any(|&sample| sample > 4000));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct CustomCard {
    pub(crate) name: &'static str,
    pub(crate) clock_hz: u32,
    pub(crate) cycles_per_sample: u32,
    pub(crate) channels: u16,
    pub(crate) ports: &'static [Port],
    pub(crate) new_chip: fn() -> Box<dyn Chip>,
    pub(crate) circuit: OutputCircuit,
}

impl CustomCard {
    /// A mono card with no filter, whose chip makes a sample every `cycles_per_sample` of its clock.
    ///
    /// # Panics
    ///
    /// If the clock is outside [`Hardware::CLOCK_LIMITS_HZ`] or `cycles_per_sample` is 0. In a
    /// `static`, that is an error at compile time.
    pub const fn new(
        name: &'static str,
        clock_hz: u32,
        cycles_per_sample: u32,
        ports: &'static [Port],
        new_chip: fn() -> Box<dyn Chip>,
    ) -> Self {
        let limits = Hardware::CLOCK_LIMITS_HZ;
        assert!(*limits.start() <= clock_hz && clock_hz <= *limits.end(), "clock out of limits");
        assert!(cycles_per_sample > 0, "a sample must take at least one cycle");
        let circuit = OutputCircuit::new(&[], 1.0);
        Self { name, clock_hz, cycles_per_sample, channels: 1, ports, new_chip, circuit }
    }

    /// The same card, with a chip that renders left and right in turn.
    #[must_use]
    pub const fn stereo(self) -> Self {
        Self { channels: 2, ..self }
    }

    /// The same card, heard through `circuit`.
    #[must_use]
    pub const fn with_circuit(self, circuit: OutputCircuit) -> Self {
        Self { circuit, ..self }
    }
}

impl PartialEq for CustomCard {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for CustomCard {}
