//! The same damage on every run, to every format.

use std::collections::BTreeSet;

use super::*;

/// How many damaged files to try: fewer for the formats that need a game to be run.
fn trials_of(format: &Format) -> usize {
    match format.name {
        "lua" => 12,
        "snapshot" | "script" | "po" | "walk" | "package" | "program" | "save" | "aseprite" => 60,
        "frames" | "bsave" | "mus" | "xmi" | "voc" | "flac" | "ogg" => 200,
        _ => 1000,
    }
}

#[test]
fn a_cut_or_corrupted_file_of_any_format_is_refused_or_can_be_used() {
    for format in FORMATS {
        let (name, seeds) = (format.name, (format.seeds)());
        for seed in &seeds {
            (format.exercise)(seed).unwrap_or_else(|error| panic!("{name}: {error:#}"));
        }
        let (mut random, mut outcomes) = (fastrand::Rng::with_seed(1), BTreeSet::new());
        for trial in 0..trials_of(format) {
            let mut file = seeds[trial % seeds.len()].clone();
            damage(&mut file, &mut |count| random.usize(..count));
            let outcome = std::panic::catch_unwind(|| (format.exercise)(&file));
            let outcome = outcome.unwrap_or_else(|_| panic!("{name}: {}", file.escape_ascii()));
            outcomes.insert(outcome.map_err(|error| format!("{error:#}")));
        }
        // A single outcome would mean that the damage does not reach the reader, or never gets past
        // its first check.
        assert!(outcomes.len() > 1, "{name}: always {outcomes:?}");
    }
}
