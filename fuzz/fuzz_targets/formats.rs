//! Fuzzes the format that the environment variable `FORMAT` names.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs, process};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use rheum::fuzzing::{FORMATS, Format, damage};

/// With no such format, prints the names of all.
static FORMAT: LazyLock<&Format> = LazyLock::new(|| {
    let name = env::var("FORMAT").unwrap_or_default();
    FORMATS.iter().find(|format| format.name == name).unwrap_or_else(|| {
        FORMATS.iter().for_each(|format| println!("{}", format.name));
        process::exit(i32::from(!name.is_empty()))
    })
});

fn sow() {
    let folder = format!("{}/corpus/{}", env!("CARGO_MANIFEST_DIR"), FORMAT.name);
    fs::create_dir_all(&folder).unwrap();
    for (number, seed) in (FORMAT.seeds)().iter().enumerate() {
        fs::write(format!("{folder}/seed-{number}"), seed).unwrap();
    }
}

fuzz_target!(init: sow(), |file: &[u8]| drop((FORMAT.exercise)(file)));

// libFuzzer's own changes seldom leave text or JSON readable.
fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut random = fastrand::Rng::with_seed(seed.into());
    if random.usize(..4) < if str::from_utf8(&buffer[..size]).is_ok() { 1 } else { 3 } {
        return fuzzer_mutate(buffer, size, most);
    }
    let mut file = buffer[..size].to_vec();
    damage(&mut file, &mut |count| random.usize(..count));
    file.truncate(most);
    buffer[..file.len()].copy_from_slice(&file);
    file.len()
});
