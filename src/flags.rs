//! The options for pictures and music, which the command line and walkthroughs share.

mod channels;
mod colours;
mod sound;
mod video;

use std::fmt::Debug;
use std::str::FromStr;

use anyhow::{Result, anyhow};
pub(crate) use channels::Channels;
use clap::builder::{PossibleValuesParser, TypedValueParser};
pub(crate) use sound::{SoundFlags, chosen_device, device_named, ensure_playable};
use strum::VariantArray;
pub(crate) use video::{Variant, VideoFlagLists, VideoFlags, chosen_backend};

/// Reads one of an enum's names, and lists them all in the help.
pub(crate) fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Copy + Into<&'static str> + FromStr + Send + Sync,
    T::Err: std::error::Error + Send + Sync + Debug,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(|&variant| variant.into()))
        .try_map(|name| name.parse())
}

/// Fails on the first flag that was given although it does not apply to `subject`.
pub(crate) fn refuse_flags(subject: &str, given: &[(&str, bool)]) -> Result<()> {
    match given.iter().find(|(_, is_given)| *is_given) {
        Some((flag, _)) => Err(anyhow!("{flag} does not apply to {subject}")),
        None => Ok(()),
    }
}
