//! The options for pictures and music, which the command line and walkthroughs share.

mod channels;
mod colours;
mod hardware_names;
mod sound;
mod video;

use std::fmt::Debug;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, anyhow};
pub use channels::Channels;
use clap::builder::{PossibleValuesParser, TypedValueParser};
pub use hardware_names::{offer, parse_words};
pub use sound::{SoundFlags, chosen_device, device_named, ensure_playable};
use strum::VariantArray;
pub use video::{Variant, VideoFlagLists, VideoFlags, chosen_backend};

use crate::files;

/// Reads one of an enum's names, and lists them all in the help.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantArray + Copy + Into<&'static str> + FromStr + Send + Sync,
    T::Err: std::error::Error + Send + Sync + Debug,
{
    PossibleValuesParser::new(T::VARIANTS.iter().map(|&variant| variant.into()))
        .try_map(|name| name.parse())
}

/// The kind of output that a file's extension asks for.
pub fn format_of<T: VariantArray + Copy + Into<&'static str>>(output: &Path) -> Result<T> {
    let extension = files::extension_of(output);
    T::VARIANTS.iter().copied().find(|&format| format.into() == extension).ok_or_else(|| {
        let known: Vec<_> =
            T::VARIANTS.iter().map(|&format| format!(".{}", format.into())).collect();
        anyhow!("{}: the output's name must end in one of {}", output.display(), known.join(", "))
    })
}

/// A flag was given that would make no difference.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotHeeded(String);

/// Fails on the first flag that was given although it does not apply to `subject`.
pub fn refuse_flags(subject: &str, given: &[(&str, bool)]) -> Result<()> {
    match given.iter().find(|(_, is_given)| *is_given) {
        Some((flag, _)) => Err(NotHeeded(format!("{flag} does not apply to {subject}")).into()),
        None => Ok(()),
    }
}
