//! The colours that a mode offers a scene.

use crate::{Backend, Rgb, Scene, Setting, Settings};

/// What each dot value of a mode stands for during one scene.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inks {
    /// Value n shows colour n, and the frame's colours are mixed from these. Two or four
    /// that go to a composite monitor are mixed as the 16 patterns which it makes of them.
    Colours(Vec<Rgb>),
    /// Value n shows the nth of these entries of the frame's palette, whatever its colour becomes.
    Entries(Vec<u8>),
}

impl Inks {
    /// The entries that `settings` give, or else the back-end's own choice.
    pub(crate) fn chosen(backend: &dyn Backend, scene: &Scene, settings: &Settings) -> Self {
        match given_entries(backend, settings) {
            Some(entries) => {
                Self::Colours(entries.iter().map(|&it| backend.nearest_ink(it)).collect())
            }
            None => backend.inks(scene, settings),
        }
    }
}

/// As many of the entries in `settings` as the mode takes, if it takes any.
pub(crate) fn given_entries(backend: &dyn Backend, settings: &Settings) -> Option<&'static [Rgb]> {
    let mode = backend.mode();
    let entries = settings
        .entries
        .filter(|it| !it.is_empty() && mode.settings.contains(&Setting::Entries))?;
    Some(&entries[..entries.len().min(mode.inks())])
}
