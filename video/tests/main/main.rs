//! The crate's behaviour, seen from outside.

mod cards;
mod conversion;
mod dithers;
mod fitting;
mod picture_files;
mod reference;
mod support;
