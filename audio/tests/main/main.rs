//! The crate as its users see it, with one module for each behaviour.

mod arranging;
mod controllers;
mod driving;
mod listener;
mod measure;
mod midi_corpus;
mod tune;
