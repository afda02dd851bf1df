//! Files that a page has handed over. They stand in for the disk, which a browser does not show.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::composed;

thread_local! {
    static FILES: RefCell<BTreeMap<String, Vec<u8>>> = RefCell::default();
}

fn key_of(path: &Path) -> String {
    composed(&path.strip_prefix(".").unwrap_or(path).to_string_lossy())
}

/// Takes a file, in place of any that has its name.
pub fn add(path: &Path, bytes: Vec<u8>) {
    FILES.with_borrow_mut(|files| files.insert(key_of(path), bytes));
}

pub fn exists(path: &Path) -> bool {
    FILES.with_borrow(|files| files.contains_key(&key_of(path)))
}

/// Reads a file, leaving its name out of any error, for a caller that names the file itself.
pub fn read_unnamed(path: &Path) -> Result<Vec<u8>> {
    let bytes = FILES.with_borrow(|files| files.get(&key_of(path)).cloned());
    bytes.context("No such file or directory")
}
