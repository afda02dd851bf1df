//! A built game: one file that holds the program and every file that it uses.
//!
//! It is a [`Container`] whose parts are each packed alone: an index, the program, and then the
//! files in the index's order. The index gives each file's path and SHA-256.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::{Files, Game, Program, stored};
use crate::container::{Container, digest, pack, to_json, unpack_json};
use crate::stored::StoredForm;

const CONTAINER: Container = Container { kind: "game", version: Game::FORMAT_VERSION };

type Index = Vec<(String, String)>;

struct Parts<'a> {
    index: Index,
    program: &'a [u8],
    files: Vec<&'a [u8]>,
}

fn parts(file: &[u8]) -> Result<Parts<'_>> {
    let mut parts = CONTAINER.open(file)?.parts.into_iter();
    let (index, program) = parts.next().zip(parts.next()).context("it holds no program")?;
    let index: Index = unpack_json(index).context("its list of files cannot be read")?;
    ensure!(index.len() == parts.len(), "it does not hold the files that it lists");
    Ok(Parts { index, program, files: parts.collect() })
}

/// A built game, and what went into building it.
pub struct Package {
    /// The contents of the file.
    pub bytes: Vec<u8>,
    /// The paths of the files that had to be packed.
    pub packed: Vec<String>,
}

impl Game {
    /// The format version of the games that are built. Every earlier one is read too.
    pub const FORMAT_VERSION: u32 = 6;

    /// Whether a file begins as a built game does.
    pub fn recognises(file: &[u8]) -> bool {
        CONTAINER.is_on(file)
    }

    /// Builds the game into one file. The same source always gives the same bytes. Files that an
    /// `earlier` package has, whatever their names, are copied from it and not packed again.
    pub fn package(&self, earlier: &[u8]) -> Result<Package> {
        let earlier = parts(earlier)
            .map(|it| it.index.into_iter().map(|(_, digest)| digest).zip(it.files).collect());
        let earlier: BTreeMap<String, &[u8]> = earlier.unwrap_or_default();
        let index: Index =
            self.files.contents.iter().map(|(path, bytes)| (path.clone(), digest(bytes))).collect();

        let program = stored::Program::store(&self.program);
        let mut parts = vec![pack(&to_json(&index)?)?, pack(&to_json(&program)?)?];
        let mut packed = Vec::new();
        for ((path, digest), bytes) in index.into_iter().zip(self.files.contents.values()) {
            if let Some(part) = earlier.get(&digest) {
                parts.push(part.to_vec());
            } else {
                parts.push(pack(bytes)?);
                packed.push(path);
            }
        }
        Ok(Package { bytes: CONTAINER.write(&parts), packed })
    }

    /// Opens a built game of this or any earlier format version, and decodes its files.
    pub fn from_package(file: &[u8]) -> Result<Self> {
        let Parts { index, program, files } = parts(file)?;
        let program: stored::Program =
            unpack_json(program).context("its program cannot be read")?;
        let program: Program = program.restore();
        program.validate().context("its program is damaged")?;
        let files = Files::unpack(&program, index.into_iter().map(|(path, _)| path).zip(files))?;
        Self::load(program, files)
    }
}
