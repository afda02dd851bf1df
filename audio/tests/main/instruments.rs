//! The AdLib's banks, judged by the sound that they make.

use std::ops::RangeInclusive;

use rheum_audio::{Bank, Command, DeviceOptions, Hardware, Playback};

use crate::bench::raw;
use crate::measure::{Spectrum, cents, channel, level_db};
use crate::tune::{Tune, device};

const RATE_HZ: u32 = Hardware::ADLIB.native_rate_hz();
const HELD_MILLIS: u64 = 4000;

/// In General MIDI's numbers, from 1. The rest are drums and sound effects.
const PITCHED: RangeInclusive<u8> = 1..=115;
/// What is struck or plucked. The distorted guitars, synth basses and two effects are meant to hold.
const DYING: [RangeInclusive<u8>; 9] =
    [1..=16, 25..=29, 32..=38, 46..=48, 56..=56, 97..=97, 99..=99, 101..=101, 105..=109];

fn dies(program: u8) -> bool {
    program > 112 || DYING.iter().any(|kind| kind.contains(&program))
}

fn sound(tune: &Tune, bank: &Bank) -> Vec<f32> {
    let mut options = DeviceOptions::default();
    options.bank = bank.clone();
    channel(&raw(device("adlib").perform(&tune.score(), &options, &Playback::default())), 0, 1)
}

fn note(bank: &Bank, program: u8, key: u8, millis: u64) -> Vec<f32> {
    sound(&Tune::new().with(0, 1, Command::Program(program - 1)).note(0..millis, 1, key), bank)
}

/// The level in each twentieth of a second.
fn levels_db(sound: &[f32]) -> Vec<f64> {
    sound.chunks_exact(RATE_HZ as usize / 20).map(level_db).collect()
}

fn loudest_db(sound: &[f32]) -> f64 {
    levels_db(sound).into_iter().fold(f64::MIN, f64::max)
}

/// How far the fundamental is from the key, if it is there and nothing lower rivals it.
fn mistuning_cents(sound: &[f32], key: u8) -> Option<f64> {
    let hz = 440.0 * ((f64::from(key) - 69.0) / 12.0).exp2();
    let spectrum = Spectrum::of(&sound[..RATE_HZ as usize / 2], RATE_HZ);
    let fundamental = spectrum.strongest(hz / 1.06..hz * 1.06);
    let (below, strongest) =
        (spectrum.strongest(30.0..0.8 * hz), spectrum.strongest(30.0..20_000.0));
    (fundamental.db > below.db + 6.0 && fundamental.db > strongest.db - 20.0)
        .then(|| cents(fundamental.hz, hz))
}

#[test]
fn every_pitched_instrument_is_in_tune() {
    let mut faults = Vec::new();
    for program in PITCHED {
        for key in [45, 60, 79] {
            let error = mistuning_cents(&note(&Bank::builtin(), program, key, 600), key);
            if error.is_none_or(|cents| cents.abs() > 10.0) {
                faults.push((program, key, error));
            }
        }
    }
    assert_eq!(faults, []);
}

#[test]
fn every_instrument_is_as_loud_as_the_others_and_holds_or_dies_as_its_kind_does() {
    let mut faults = Vec::new();
    for program in 1..=128 {
        let sound = note(&Bank::builtin(), program, 60, HELD_MILLIS);
        let (loudest, levels) = (loudest_db(&sound), levels_db(&sound));
        let fall = loudest - levels[HELD_MILLIS as usize / 50 - 1];
        let has_its_shape =
            !PITCHED.contains(&program) || if dies(program) { fall > 12.0 } else { fall < 6.0 };
        println!("{program} {loudest:.1} {fall:.1}");
        if !(-32.0..-26.0).contains(&loudest) || !has_its_shape {
            faults.push((program, loudest, fall));
        }
    }
    assert_eq!(faults, []);
}

/// Too much feedback hisses on low keys, where level scaling leaves the modulator at its loudest.
/// Too much modulation aliases on high keys, which puts partials between the harmonics.
#[test]
fn no_instrument_hisses_on_a_low_key_or_aliases_on_a_high_one() {
    /// Tubular bells, timpani and the lead in fifths.
    const INHARMONIC: [u8; 3] = [15, 48, 87];
    const KEY_88_HZ: f64 = 1318.5;
    let mut faults = Vec::new();
    for program in 1..=112 {
        let [low, high] = [36, 88].map(|key| {
            let sound = note(&Bank::builtin(), program, key, 400);
            Spectrum::of(&sound[..RATE_HZ as usize * 2 / 5], RATE_HZ)
        });
        let below_peak_db = |spectrum: &Spectrum, band| {
            spectrum.strongest(30.0..20_000.0).db - spectrum.strongest(band).db
        };
        let hiss = below_peak_db(&low, 8000.0..20_000.0);
        let gaps = (0..9).map(f64::from).map(|it| (it + 0.2) * KEY_88_HZ..(it + 0.8) * KEY_88_HZ);
        let aliases = gaps.map(|gap| below_peak_db(&high, gap)).fold(f64::MAX, f64::min);
        if hiss < 35.0 || aliases < 30.0 && !INHARMONIC.contains(&program) {
            faults.push((program, hiss, aliases));
        }
    }
    assert_eq!(faults, []);
}

#[test]
fn every_drum_is_heard_and_dies_away() {
    for key in Bank::DRUM_KEYS {
        let sound = sound(&Tune::new().note(0..HELD_MILLIS, 10, key), &Bank::builtin());
        let (loudest, last) =
            (loudest_db(&sound), levels_db(&sound)[HELD_MILLIS as usize / 50 - 1]);
        assert!(
            (-42.0..-20.0).contains(&loudest) && last < loudest - 30.0,
            "drum {key}: {loudest}, {last}"
        );
    }
}

#[test]
fn an_ibk_replaces_the_programs_and_leaves_the_drums() {
    let sine = [0x21, 0x21, 0x3F, 0, 0, 0xF0, 0, 0x0A, 0, 0, 0, 0, 0, 0, 0, 0];
    let bank =
        Bank::read(&[&b"IBK\x1A"[..], &sine.repeat(128), &b"Sine\0\0\0\0\0".repeat(128)].concat())
            .unwrap();
    assert_eq!((bank.program(40).name.as_str(), bank.drum(36)), ("Sine", Bank::builtin().drum(36)));
    assert!(mistuning_cents(&note(&bank, 41, 69, 600), 69).unwrap().abs() < 2.0);
}

#[test]
#[ignore = "needs Debian's freedoom"]
fn freedooms_genmidi_plays_at_the_written_pitch() {
    let wad = std::fs::read("/usr/share/games/doom/freedoom1.wad").unwrap();
    let number = |bytes: &[u8]| u32::from_le_bytes(*bytes.first_chunk().unwrap()) as usize;
    let entry = wad[number(&wad[8..])..]
        .chunks(16)
        .find(|entry| entry[8..].starts_with(b"GENMIDI"))
        .unwrap();
    let bank = Bank::read(&wad[number(entry)..][..number(&entry[4..])]).unwrap();
    assert_ne!(bank.drum(36), Bank::builtin().drum(36));
    // Piano, guitar, violin, trumpet, clarinet and flute.
    for program in [1, 25, 41, 57, 72, 74] {
        let error = mistuning_cents(&note(&bank, program, 60, 600), 60);
        assert!(
            error.is_some_and(|cents| cents.abs() < 20.0),
            "{}: {error:?}",
            bank.program(program - 1).name
        );
    }
}
