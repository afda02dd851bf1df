//! The crate as its users see it, with one module for each behaviour.

mod any_writes;
mod arranging;
mod bench;
mod controllers;
mod driving;
mod listener;
mod measure;
mod midi_corpus;
mod own_tunes;
mod reference_vectors;
mod trace_text;
mod tune;
mod tuning;
