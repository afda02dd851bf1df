//! The crate as its users see it, with one module for each behaviour.

mod any_writes;
mod arranging;
mod bank_files;
mod bench;
mod controllers;
mod driving;
mod explaining;
mod instruments;
mod likeness;
mod listener;
mod listening;
mod log_conventions;
mod log_export;
mod log_frames;
mod logs;
mod measure;
mod midi_corpus;
mod output_stage;
mod own_tunes;
mod recordings;
mod reference_vectors;
mod sampling;
mod trace_text;
mod tune;
mod tuning;
mod wav_files;
