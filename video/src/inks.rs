//! The colours that a mode offers a scene.

use crate::Rgb;

/// What each dot value of a mode stands for during one scene.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Inks {
    /// Value n shows colour n, and the frame's colours are mixed from these.
    Colours(Vec<Rgb>),
    /// Value n shows the nth of these entries of the frame's palette, whatever its colour becomes.
    Entries(Vec<u8>),
}
