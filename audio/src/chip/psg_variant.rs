//! The chips that a Tandy may hold.

/// A member of the SN76489 family of programmable sound generators. They differ mostly in noise.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum PsgVariant {
    /// NCR's copy, in most Tandy 1000s.
    #[default]
    Ncr8496,
    /// Texas Instruments' part, in the PCjr and the first Tandy 1000s.
    Sn76496,
    /// The original, in the BBC Micro.
    Sn76489,
    /// The copy inside the Master System's and Game Gear's video chip.
    Sega,
}
