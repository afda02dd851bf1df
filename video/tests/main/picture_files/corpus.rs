//! Real files, against what other programs read from them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rheum_video::{CycleDirection, Picture};
use sha2::{Digest, Sha256};

use super::{hex, indices, read, rgb_bytes};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/pictures").join(name)
}

pub(crate) fn has_digest(bytes: &[u8], expected: &str) -> bool {
    let expected = (0..32).map(|n| u8::from_str_radix(&expected[2 * n..][..2], 16).unwrap());
    Sha256::digest(bytes).into_iter().eq(expected)
}

/// Each row of an `expected.tsv`, by the names of its columns.
pub(crate) fn rows_of(table: &str) -> impl Iterator<Item = BTreeMap<&str, &str>> {
    let (columns, rows) = table.split_once('\n').unwrap();
    rows.lines().map(move |line| columns.split('\t').zip(line.split('\t')).collect())
}

fn check_colours(picture: &Picture, row: &BTreeMap<&str, &str>) {
    let (name, rgb) = (row["file"], rgb_bytes(picture));
    assert!(row["compare"] != "exact" || has_digest(&rgb, row["rgb_sha256"]), "{name}");
    assert!(
        row["index_sha256"] == "-" || has_digest(indices(picture), row["index_sha256"]),
        "{name}"
    );
    for (channel, mean) in row["mean_rgb"].split(',').filter(|&mean| mean != "-").enumerate() {
        let sum: f64 = rgb[channel..].iter().step_by(3).map(|&level| f64::from(level)).sum();
        let error = sum * 3.0 / rgb.len() as f64 - mean.parse::<f64>().unwrap();
        // The reader of the 16-bit BMP rounds down where we round to the nearest.
        assert!(error.abs() < 0.5, "{name}: {error}");
    }
}

fn check_alpha(picture: &Picture, name: &str, expected: &str) {
    let alpha = picture.alpha().unwrap_or_default();
    let count = |levels: std::ops::Range<u8>| alpha.iter().filter(|a| levels.contains(a)).count();
    let (clear, partial) = (count(0..1), count(1..255));
    if let Some(key) = expected.strip_prefix("index ") {
        let keyed =
            indices(picture).iter().map(|index| if index.to_string() == key { 0 } else { 255 });
        assert!(keyed.eq(alpha.iter().copied()), "{name}");
    } else if expected == "mask plane" {
        assert!((1..alpha.len()).contains(&clear) && partial == 0, "{name}");
    } else if expected == "none" {
        assert_eq!(alpha, [0_u8; 0], "{name}");
    } else {
        assert_eq!(format!("{clear} clear, {partial} partial"), expected, "{name}");
    }
}

/// The table lists idle ranges too, and not the half-bright twins of ranges.
fn check_cycles(picture: &Picture, row: &BTreeMap<&str, &str>) {
    let moves =
        |range: &&str| (range.ends_with("/1") || range.ends_with("/3")) && !range.contains("/0/");
    let expected: Vec<_> = row["crng"].split(' ').filter(moves).collect();
    let own = picture.cycles().len() / if row["format"].contains("EHB") { 2 } else { 1 };
    let found = picture.cycles()[..own].iter().map(|cycle| {
        let (first, last) = cycle.indices().into_inner();
        let flags = if cycle.direction() == CycleDirection::Up { 1 } else { 3 };
        format!("{first}-{last}/{}/{flags}", cycle.rate())
    });
    assert_eq!(found.collect::<Vec<_>>(), expected, "{}", row["file"]);
}

#[test]
#[ignore = "needs the shared corpus"]
fn every_picture_reads_as_listed() {
    let table = std::fs::read_to_string(path("expected.tsv")).unwrap();
    assert!(rows_of(&table).count() > 40);
    for row in rows_of(&table) {
        let file = std::fs::read(path(row["file"])).unwrap();
        // Damaged copies of the large ones take long and show nothing more.
        let picture =
            if file.len() < 10_000 { read(&file) } else { Picture::decode(&file).unwrap() };
        let size = [picture.width(), picture.height()].map(|side| side.to_string());
        assert_eq!(size, [row["width"], row["height"]], "{}", row["file"]);
        check_colours(&picture, &row);
        check_alpha(&picture, row["file"], row["alpha"]);
        check_cycles(&picture, &row);
    }
}

/// The BSAVE files among them need a mode, and so are tested with the program.
#[test]
#[ignore = "needs the shared corpus"]
fn every_screen_reads_as_listed() {
    let table = std::fs::read_to_string(path("../screens/expected.tsv")).unwrap();
    let rows: Vec<_> = rows_of(&table).filter(|row| row["kind"] != "bsave").collect();
    assert!(rows.len() >= 8);
    for row in rows {
        let (name, digest) = (row["file"], row["index_sha256"]);
        let picture =
            Picture::decode(&std::fs::read(path("../screens").join(name)).unwrap()).unwrap();
        let size = [picture.width(), picture.height()].map(|side| side.to_string());
        assert_eq!(size, [row["width"], row["height"]], "{name}");
        assert!(has_digest(&rgb_bytes(&picture), row["rgb_sha256"]), "{name}");
        assert!(digest == "-" || has_digest(indices(&picture), digest), "{name}");
    }
}

/// The picture's own text says so: cyan, magenta and light grey, on a cyan that hides a message.
#[test]
#[ignore = "needs the shared corpus"]
fn the_cga_test_picture_has_the_colours_that_it_asks_for() {
    let picture = Picture::decode(&std::fs::read(path("cga_tst1.pcx")).unwrap()).unwrap();
    let expected = [0x00_aaaa, 0x00_aaaa, 0xaa_00aa, 0xaa_aaaa];
    assert!(indices(&picture).iter().map(|&index| expected[usize::from(index)]).eq(hex(&picture)));
}
