//! What a command's output may replace.
//!
//! | The name comes from | It replaces only |
//! |---|---|
//! | The user | A file of the same kind, or an empty one |
//! | rheum | A file that rheum wrote: its content shows that, or else its recorded checksum does |
//!
//! No output replaces an input. A file is checked before the work, and again as it is replaced.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::checksums::{self, Checksum};
use super::staged::{Staged, destination};
use super::{InFile, Start};

const NOT_OURS: &str = "as far as it can tell, rheum did not write this file, or it has been \
    changed since; move it away, or write somewhere else";

/// The files that a command reads.
#[derive(Default)]
pub(crate) struct Inputs(BTreeSet<PathBuf>);

impl Inputs {
    pub(crate) fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self::default().and(paths)
    }

    #[must_use]
    pub(crate) fn and(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.0.extend(paths.into_iter().filter_map(|path| fs::canonicalize(path).ok()));
        self
    }

    pub(crate) fn ensure_apart_from(&self, output: &Path) -> Result<()> {
        ensure!(
            !fs::canonicalize(output).is_ok_and(|it| self.0.contains(&it)),
            "{}: this is also an input; choose another name for the output",
            output.display()
        );
        Ok(())
    }
}

/// Fails if the file at a path may not be replaced.
type Guard<'a> = Box<dyn Fn(&Path) -> Result<()> + 'a>;

enum Rule<'a> {
    Content(Guard<'a>),
    Checksum,
}

/// A place to which a command may write.
pub(crate) struct Output<'a> {
    path: PathBuf,
    rule: Rule<'a>,
}

impl<'a> Output<'a> {
    /// A file that the user has named. `kind` is what it is to be, such as `a save`.
    pub(crate) fn named(
        path: &Path,
        inputs: &Inputs,
        kind: &'static str,
        is_of_kind: impl Fn(&Start) -> bool + 'a,
    ) -> Result<Self> {
        Self::guarded(path, inputs, move |path| {
            let may_go = |start: Start| start.bytes.is_empty() || is_of_kind(&start);
            let is_free = !path.exists() || may_go(Start::read(path)?);
            ensure!(is_free, "this is not {kind}; choose another name or remove it");
            Ok(())
        })
    }

    /// A file that rheum has named, in a format in which `is_own` can tell rheum's own work.
    pub(crate) fn unnamed(
        path: &Path,
        inputs: &Inputs,
        is_own: impl Fn(&[u8]) -> bool + 'a,
    ) -> Result<Self> {
        Self::guarded(path, inputs, move |path| {
            ensure!(path.exists() && is_own(&super::read_unnamed(path)?), NOT_OURS);
            Ok(())
        })
    }

    /// A file that rheum has named, in a format that cannot show who wrote it.
    pub(crate) fn checksummed(path: &Path, inputs: &Inputs) -> Result<Self> {
        Self::new(path, inputs, Rule::Checksum)
    }

    /// A file with a rule of its own. `guard` is called only if a file of that name exists.
    pub(crate) fn guarded(
        path: &Path,
        inputs: &Inputs,
        guard: impl Fn(&Path) -> Result<()> + 'a,
    ) -> Result<Self> {
        Self::new(path, inputs, Rule::Content(Box::new(guard)))
    }

    fn new(path: &Path, inputs: &Inputs, rule: Rule<'a>) -> Result<Self> {
        inputs.ensure_apart_from(path)?;
        let output = Self { path: path.into(), rule };
        output.check(None).in_file(path)?;
        Ok(output)
    }

    /// Records the existing file as rheum's own, for a caller that has other proof of that.
    pub(crate) fn adopting(self) -> Result<Self> {
        checksums::record(&self.path, &self.path).map(|()| self)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if an existing file may not be replaced. `new` is its replacement, once that is known.
    fn check(&self, new: Option<&Staged>) -> Result<()> {
        if self.path.symlink_metadata().is_err() {
            return Ok(());
        }
        destination(&self.path)?;
        match (&self.rule, new) {
            (Rule::Content(guard), _) => guard(&self.path),
            (Rule::Checksum, None) => Ok(()),
            (Rule::Checksum, Some(new)) => {
                ensure!(self.path.exists(), NOT_OURS);
                let old = Checksum::of_file(&self.path)?;
                // Nothing is lost if the bytes stay the same.
                let is_own = checksums::has(&self.path, &old)
                    || old == Checksum::of_file(new.temporary_path())?;
                ensure!(is_own, NOT_OURS);
                Ok(())
            }
        }
    }

    pub(crate) fn stage_with(
        self,
        write_all: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<Written<'a>> {
        Ok(Written { staged: Staged::write(&self.path, write_all)?, output: self })
    }

    pub(crate) fn stage(self, bytes: &[u8]) -> Result<Written<'a>> {
        self.stage_with(|out| Ok(out.write_all(bytes)?))
    }

    pub(crate) fn write_with(
        self,
        write_all: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<()> {
        commit(vec![self.stage_with(write_all)?])
    }

    pub(crate) fn write(self, bytes: &[u8]) -> Result<()> {
        commit(vec![self.stage(bytes)?])
    }
}

/// An output that is whole, and has yet to take its name.
#[must_use]
pub(crate) struct Written<'a> {
    output: Output<'a>,
    staged: Staged,
}

impl Written<'_> {
    /// Lets whoever may read the file run it.
    pub(crate) fn make_executable(&self) -> Result<()> {
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;

            let path = self.staged.temporary_path();
            let mode = path.metadata()?.permissions().mode();
            fs::set_permissions(path, fs::Permissions::from_mode(mode | (mode & 0o444) >> 2))?;
        }
        Ok(())
    }
}

/// Gives the outputs their names. If any of them may not replace what is there, none does.
pub(crate) fn commit(all: Vec<Written>) -> Result<()> {
    for Written { output, staged } in &all {
        output.check(Some(staged)).in_file(&output.path)?;
    }
    for Written { output, staged } in &all {
        if matches!(output.rule, Rule::Checksum) {
            checksums::record(&output.path, staged.temporary_path())?;
        }
    }
    all.into_iter().try_for_each(|written| written.staged.commit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_comes_during_the_work_is_kept_and_so_are_the_other_outputs() {
        let (folder, inputs) = (tempfile::tempdir().unwrap(), Inputs::default());
        let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
        fs::write(&first, "old").unwrap();
        let written = vec![
            Output::named(&first, &inputs, "a text", |_| true).unwrap().stage(b"new").unwrap(),
            Output::unnamed(&second, &inputs, |_| false).unwrap().stage(b"new").unwrap(),
        ];
        fs::write(&second, "theirs").unwrap();
        assert!(format!("{:#}", commit(written).unwrap_err()).contains("did not write"));
        assert_eq!([first, second].map(|it| fs::read_to_string(it).unwrap()), ["old", "theirs"]);
        assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    }

    #[test]
    fn a_kill_between_the_checksum_and_the_file_leaves_the_old_one_known() {
        let (folder, inputs) = (tempfile::tempdir().unwrap(), Inputs::default());
        let (path, unfinished) = (folder.path().join("a.pal"), folder.path().join("unfinished"));
        Output::checksummed(&path, &inputs).unwrap().write(b"one").unwrap();
        fs::write(&unfinished, "two").unwrap();
        checksums::record(&path, &unfinished).unwrap();
        Output::checksummed(&path, &inputs).unwrap().write(b"three").unwrap();
        assert_eq!(fs::read(path).unwrap(), b"three");
    }
}
