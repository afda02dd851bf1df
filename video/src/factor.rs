//! The numbers that the tone and dither controls take.

use std::fmt;
use std::str::FromStr;

/// A multiplier from 0 to 10, in hundredths. It reads `1.25` and `125%` alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Factor(u16);

/// Some text is not a [`Factor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("use a factor from 0 to 10, such as 1.2 or 120%; 1 changes nothing")]
pub struct FactorError;

impl Factor {
    /// The factor that changes nothing.
    pub const ONE: Self = Self(100);
    const MOST: u16 = 1000;

    /// So many hundredths, or 10 if that is less.
    pub fn from_percent(percent: u16) -> Self {
        Self(percent.min(Self::MOST))
    }

    /// The number of hundredths.
    pub fn percent(self) -> u16 {
        self.0
    }

    /// `value` times this, to the nearest whole number.
    pub(crate) fn times(self, value: i32) -> i32 {
        (value * i32::from(self.0) + 50).div_euclid(100)
    }
}

impl Default for Factor {
    fn default() -> Self {
        Self::ONE
    }
}

impl FromStr for Factor {
    type Err = FactorError;

    fn from_str(text: &str) -> Result<Self, FactorError> {
        let (number, scale) = text.strip_suffix('%').map_or((text, 100.0), |number| (number, 1.0));
        let percent = (number.parse::<f64>().map_err(|_| FactorError)? * scale).round();
        let is_in_range = (0.0..=f64::from(Self::MOST)).contains(&percent);
        is_in_range.then_some(Self(percent as u16)).ok_or(FactorError)
    }
}

/// Writes `1.25`, `1.5` or `1`.
impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f64::from(self.0) / 100.0).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_factor_is_read_as_a_number_or_a_percentage_within_its_range() {
        for (text, written) in [("1.25", "1.25"), ("125%", "1.25"), ("0", "0"), ("10.0", "10")] {
            assert_eq!(text.parse::<Factor>().unwrap().to_string(), written);
        }
        for text in ["", "%", "-1", "20", "nan", "inf", "bright"] {
            assert_eq!(text.parse::<Factor>(), Err(FactorError), "{text}");
        }
    }
}
