//! The video hardware of the early PC.

mod colour;

pub use colour::Rgb;
