//! The checksums by which rheum knows its own outputs, in formats that have no room for a mark.
//!
//! The checksums of `FOLDER/NAME` are in `FOLDER/.rheum-outputs/NAME.sha256`, one to a line. Each
//! output has a file of its own, so that commands which run at the same time need no lock.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::InFile;

const FOLDER: &str = ".rheum-outputs";

/// A SHA-256, in hexadecimal.
#[derive(PartialEq, Eq)]
pub(super) struct Checksum(String);

impl Checksum {
    pub(super) fn of_file(path: &Path) -> io::Result<Self> {
        let (mut file, mut hasher) = (BufReader::new(File::open(path)?), Sha256::new());
        while let count @ 1.. = file.fill_buf()?.len() {
            hasher.update(file.buffer());
            file.consume(count);
        }
        let digits: Vec<_> = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(Self(digits.concat()))
    }
}

fn record_of(output: &Path) -> PathBuf {
    let mut name = output.file_name().unwrap_or_default().to_owned();
    name.push(".sha256");
    output.with_file_name(FOLDER).join(name)
}

/// Whether rheum has recorded any checksum for the file of this name.
pub(crate) fn has_checksum(output: &Path) -> bool {
    record_of(output).exists()
}

pub(super) fn has(output: &Path, checksum: &Checksum) -> bool {
    fs::read_to_string(record_of(output)).is_ok_and(|it| it.lines().any(|it| it == checksum.0))
}

/// Records the checksum of the file `new`, which is about to become `output`. The checksum of the
/// file that it replaces is kept too, in case rheum is interrupted before the rename.
pub(super) fn record(output: &Path, new: &Path) -> Result<()> {
    let new = Checksum::of_file(new).in_file(output)?;
    if has(output, &new) {
        return Ok(());
    }
    let old = Checksum::of_file(output).ok().filter(|old| *old != new);
    let lines: String = [new].into_iter().chain(old).map(|it| it.0 + "\n").collect();
    super::write_with_folders(&record_of(output), lines.as_bytes())
}
