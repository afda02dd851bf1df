//! The crate's behaviour, seen from outside.

mod cards;
mod conversion;
mod dithers;
mod films;
mod fitting;
mod more_modes;
mod palette_files;
mod picture_files;
mod reference;
mod stills;
mod support;
