//! Which chips are fitted, how many, and at what clock.

mod custom;
mod fitting;

use std::ops::RangeInclusive;
use std::time::Duration;

pub use self::custom::CustomCard;
use crate::{Port, PsgVariant};

const NANOS_PER_SECOND: u128 = 1_000_000_000;

/// A kind of sound hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SoundCard {
    /// The PC speaker, on channel 2 of the 8253 timer.
    Speaker,
    /// The Creative Music System, or Game Blaster: Philips SAA1099s.
    Cms,
    /// The AdLib: a Yamaha YM3812, or OPL2.
    AdLib,
    /// The three-voice sound of the Tandy 1000 and PCjr: a chip of the SN76489 family.
    Tandy(PsgVariant),
    /// No card but a 16-bit stereo DAC. For one beside another card, see [`Hardware::with_dac`].
    Dac,
    /// A card from outside this crate.
    Custom(&'static CustomCard),
}

impl SoundCard {
    /// The name used in traces and on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Speaker => "speaker",
            Self::Cms => "cms",
            Self::AdLib => "adlib",
            Self::Tandy(_) => "tandy",
            Self::Dac => "dac",
            Self::Custom(card) => card.name,
        }
    }
}

/// How many chips a card holds, and where they are heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Chips {
    /// One chip.
    One,
    /// Two chips, mixed together.
    Two,
    /// Two mono chips, the first on the left and the second on the right.
    TwoPanned,
}

impl Chips {
    /// The number of chips.
    pub const fn count(self) -> usize {
        match self {
            Self::One => 1,
            Self::Two | Self::TwoPanned => 2,
        }
    }
}

/// A machine's sound hardware: a card, its clock and its number of chips.
///
/// Start from a stock card and change what differs:
///
/// ```
/// use rheum_audio::{Hardware, PsgVariant};
///
/// let bbc_micro = Hardware::TANDY.with_psg(PsgVariant::Sn76489).with_clock_hz(4_000_000)?;
/// assert_eq!(bbc_micro.native_rate_hz(), 250_000);
/// # Ok::<(), rheum_audio::HardwareError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hardware {
    card: SoundCard,
    clock_hz: u32,
    chips: Chips,
    has_dac: bool,
}

/// Why hardware cannot be built as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HardwareError {
    /// The clock lies outside [`Hardware::CLOCK_LIMITS_HZ`].
    #[error(
        "a clock of {0} Hz is outside the limits of {min} to {max} Hz",
        min = Hardware::CLOCK_LIMITS_HZ.start(),
        max = Hardware::CLOCK_LIMITS_HZ.end()
    )]
    Clock(u32),
    /// The named card has no place for a second chip.
    #[error("the {0} device cannot have two chips")]
    SecondChip(&'static str),
    /// The named card's chips are stereo already.
    #[error("the {0} device's chips are stereo and cannot be panned")]
    Panned(&'static str),
}

impl Hardware {
    /// The PC speaker.
    pub const SPEAKER: Self = Self::stock(SoundCard::Speaker);
    /// A Creative Music System, with its two SAA1099s.
    pub const CMS: Self = Self::stock(SoundCard::Cms);
    /// An AdLib.
    pub const ADLIB: Self = Self::stock(SoundCard::AdLib);
    /// A Tandy 1000 with the NCR 8496.
    pub const TANDY: Self = Self::stock(SoundCard::Tandy(PsgVariant::Ncr8496));
    /// A DAC alone, at 44.1 kHz.
    pub const DAC: Self = Self::stock(SoundCard::Dac);

    /// The clocks that a chip may be given. Real machines used about 1 to 8 MHz.
    pub const CLOCK_LIMITS_HZ: RangeInclusive<u32> = 100_000..=20_000_000;

    /// The card as it was sold.
    pub const fn stock(card: SoundCard) -> Self {
        // Each period card's clock is the PC's 14.31818 MHz crystal divided by 12, 2 or 4.
        let (clock_hz, chips) = match card {
            SoundCard::Speaker => (1_193_182, Chips::One),
            SoundCard::Cms => (7_159_090, Chips::Two),
            SoundCard::AdLib | SoundCard::Tandy(_) => (3_579_545, Chips::One),
            SoundCard::Dac => (1_411_200, Chips::One),
            SoundCard::Custom(card) => (card.clock_hz, Chips::One),
        };
        Self { card, clock_hz, chips, has_dac: matches!(card, SoundCard::Dac) }
    }

    /// The same hardware with a 16-bit stereo DAC beside its card, on the same clock.
    #[must_use]
    pub const fn with_dac(self) -> Self {
        Self { has_dac: true, ..self }
    }

    /// The card without any DAC beside it, or `None` if there is only a DAC.
    pub(crate) const fn card_alone(self) -> Option<Self> {
        match self.card {
            SoundCard::Dac => None,
            _ => Some(Self { has_dac: false, ..self }),
        }
    }

    /// Whether there is a DAC, alone or beside a card.
    pub const fn has_dac(self) -> bool {
        self.has_dac
    }

    /// The name used in traces and on the command line. A custom card has only its own.
    pub const fn name(self) -> &'static str {
        match (self.card, self.has_dac) {
            (SoundCard::Speaker, true) => "speaker+dac",
            (SoundCard::Cms, true) => "cms+dac",
            (SoundCard::AdLib, true) => "adlib+dac",
            (SoundCard::Tandy(_), true) => "tandy+dac",
            (card, _) => card.name(),
        }
    }

    /// The same hardware on another master clock, which scales every pitch.
    pub fn with_clock_hz(self, clock_hz: u32) -> Result<Self, HardwareError> {
        if !Self::CLOCK_LIMITS_HZ.contains(&clock_hz) {
            return Err(HardwareError::Clock(clock_hz));
        }
        Ok(Self { clock_hz, ..self })
    }

    /// The same hardware with another number of chips.
    pub fn with_chips(self, chips: Chips) -> Result<Self, HardwareError> {
        match (self.card, chips) {
            (SoundCard::AdLib | SoundCard::Tandy(_), _)
            | (SoundCard::Cms, Chips::Two)
            | (_, Chips::One) => Ok(Self { chips, ..self }),
            (SoundCard::Cms, _) => Err(HardwareError::Panned(self.card.name())),
            _ => Err(HardwareError::SecondChip(self.card.name())),
        }
    }

    /// The same hardware with another sound generator, if it is a Tandy; otherwise unchanged.
    #[must_use]
    pub const fn with_psg(self, variant: PsgVariant) -> Self {
        match self.card {
            SoundCard::Tandy(_) => Self { card: SoundCard::Tandy(variant), ..self },
            _ => self,
        }
    }

    /// The kind of card.
    pub const fn card(self) -> SoundCard {
        self.card
    }

    /// The master clock, whose cycles time every [`PortWrite`](crate::PortWrite).
    pub const fn clock_hz(self) -> u32 {
        self.clock_hz
    }

    /// How many chips are fitted.
    pub const fn chips(self) -> Chips {
        self.chips
    }

    /// Master-clock cycles in one native sample.
    pub const fn cycles_per_sample(self) -> u32 {
        match self.card {
            SoundCard::Speaker => 1,
            SoundCard::Cms | SoundCard::Dac => 32,
            SoundCard::AdLib => 72,
            SoundCard::Tandy(_) => 16,
            SoundCard::Custom(card) => card.cycles_per_sample,
        }
    }

    /// Native samples a second, to the nearest whole number: the rate for a raw WAV's header.
    pub const fn native_rate_hz(self) -> u32 {
        (self.clock_hz + self.cycles_per_sample() / 2) / self.cycles_per_sample()
    }

    /// 1 for mono, 2 for stereo.
    pub const fn channels(self) -> u16 {
        match (self.card, self.chips) {
            _ if self.has_dac => 2,
            (SoundCard::Cms, _) | (_, Chips::TwoPanned) => 2,
            (SoundCard::Custom(card), _) => card.channels,
            _ => 1,
        }
    }

    /// Whether a fitted chip listens at `port`.
    pub fn has_port(self, port: Port) -> bool {
        let fitted = |pair: [Port; 2]| pair[..self.chips.count()].contains(&port);
        let is_dac_port = (Port::DAC_LOW_BYTE..=Port::DAC_SIDES[1]).contains(&port);
        match self.card {
            _ if self.has_dac && is_dac_port => true,
            SoundCard::Dac => false,
            SoundCard::Speaker => {
                matches!(port, Port::SPEAKER_COUNT | Port::SPEAKER_CONTROL | Port::SPEAKER_GATE)
            }
            SoundCard::Cms => fitted(Port::CMS_ADDRESS) || fitted(Port::CMS_DATA),
            SoundCard::AdLib => fitted(Port::ADLIB_ADDRESS) || fitted(Port::ADLIB_DATA),
            SoundCard::Tandy(_) => fitted(Port::TANDY),
            SoundCard::Custom(card) => card.ports.contains(&port),
        }
    }

    /// The cycle nearest to `time`.
    pub fn cycle_at(self, time: Duration) -> u64 {
        let scaled = time.as_nanos() * u128::from(self.clock_hz);
        u64::try_from((scaled + NANOS_PER_SECOND / 2) / NANOS_PER_SECOND).unwrap_or(u64::MAX)
    }

    /// The time at which `cycle` begins.
    pub fn time_at(self, cycle: u64) -> Duration {
        Duration::from_secs(cycle) / self.clock_hz
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stock_cards_have_their_known_rates() {
        let stock = [Hardware::SPEAKER, Hardware::CMS, Hardware::ADLIB, Hardware::TANDY];
        assert_eq!(stock.map(Hardware::native_rate_hz), [1_193_182, 223_722, 49_716, 223_722]);
        assert_eq!(stock.map(Hardware::channels), [1, 2, 1, 1]);
    }

    #[test]
    fn a_second_chip_brings_its_ports() {
        assert!(!Hardware::ADLIB.has_port(Port::ADLIB_DATA[1]));
        assert!(Hardware::ADLIB.with_chips(Chips::Two).unwrap().has_port(Port::ADLIB_DATA[1]));
        assert!(!Hardware::CMS.with_chips(Chips::One).unwrap().has_port(Port::CMS_DATA[1]));
    }

    #[test]
    fn impossible_hardware_is_refused() {
        assert_eq!(Hardware::CMS.with_clock_hz(4), Err(HardwareError::Clock(4)));
        assert_eq!(Hardware::CMS.with_chips(Chips::TwoPanned), Err(HardwareError::Panned("cms")));
        assert_eq!(
            Hardware::SPEAKER.with_chips(Chips::Two),
            Err(HardwareError::SecondChip("speaker"))
        );
    }

    #[test]
    fn cycles_survive_the_trip_through_time() {
        for cycle in [0, 1, 7_159_089, 7_159_090, 123_456_789_012] {
            assert_eq!(Hardware::CMS.cycle_at(Hardware::CMS.time_at(cycle)), cycle);
        }
    }
}
