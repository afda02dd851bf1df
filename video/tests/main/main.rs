//! The crate's behaviour, seen from outside.

mod cards;
mod conversion;
mod dithers;
mod fitting;
mod reference;
mod support;
