//! A file that has no name while it is written, so that nothing is left if rheum is interrupted.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::Result;
use tempfile::NamedTempFile;

/// The most free space that [`move_contents`] needs.
const BLOCK_BYTES: usize = 1 << 16;

pub(super) struct Draft(File);

impl Draft {
    /// Writes a nameless file in `folder`, which must be on the disk where the file is to stay.
    pub(super) fn write(
        folder: &Path,
        write_all: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<Self> {
        let mut writer = BufWriter::new(tempfile::tempfile_in(folder)?);
        write_all(&mut writer)?;
        Ok(Self(writer.into_inner()?))
    }

    /// Gives the draft a hidden, temporary name in `folder`, with no second copy on the disk.
    pub(super) fn into_named(mut self, folder: &Path) -> io::Result<NamedTempFile> {
        let mut hidden = tempfile::Builder::new();
        hidden.prefix(".rheum-");
        #[cfg(target_os = "linux")]
        if let Ok(linked) = hidden.make_in(folder, |name| link(&self.0, name)) {
            return Ok(NamedTempFile::from_parts(self.0, linked.into_temp_path()));
        }
        // Unlike the files that `tempfile` creates, this one gets the user's usual permissions.
        let mut named = hidden.make_in(folder, |name| File::create_new(name))?;
        move_contents(&mut self.0, named.as_file_mut())?;
        Ok(named)
    }
}

/// Names a file that was opened with `O_TMPFILE`, as open(2) describes. Not every file system can.
#[cfg(target_os = "linux")]
fn link(file: &File, name: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};

    let open = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, open, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

/// Empties `from` as it fills `to`. A file can only shrink from its end, so `from` is first
/// reversed in place.
fn move_contents(from: &mut File, to: &mut impl Write) -> io::Result<()> {
    let mut length = from.metadata()?.len();
    let (mut front, mut back) = (0, length);
    while back - front > 1 {
        let count = ((back - front) / 2).min(BLOCK_BYTES as u64);
        back -= count;
        let (first, last) = (read_reversed(from, front, count)?, read_reversed(from, back, count)?);
        for (offset, block) in [(front, last), (back, first)] {
            from.seek(SeekFrom::Start(offset))?;
            from.write_all(&block)?;
        }
        front += count;
    }
    while length > 0 {
        let count = length.min(BLOCK_BYTES as u64);
        length -= count;
        let block = read_reversed(from, length, count)?;
        from.set_len(length)?;
        to.write_all(&block)?;
    }
    Ok(())
}

fn read_reversed(file: &mut File, offset: u64, count: u64) -> io::Result<Vec<u8>> {
    let mut block = vec![0; count as usize];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut block)?;
    block.reverse();
    Ok(block)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A writer that records the most bytes that it and its source file ever hold together.
    struct Destination {
        source: File,
        bytes: Vec<u8>,
        most_in_both: u64,
    }

    impl Write for Destination {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.bytes.extend(bytes);
            let in_both = self.source.metadata()?.len() + self.bytes.len() as u64;
            self.most_in_both = self.most_in_both.max(in_both);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn moving_a_file_keeps_its_bytes_and_never_holds_any_twice() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in [0, 1, 2, 3, BLOCK_BYTES, 2 * BLOCK_BYTES + 1, 5 * BLOCK_BYTES - 2] {
            let bytes: Vec<u8> = (0..length).map(|_| random.u8(..)).collect();
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(&bytes).unwrap();
            let source = file.try_clone().unwrap();
            let mut to = Destination { source, bytes: Vec::new(), most_in_both: 0 };
            move_contents(&mut file, &mut to).unwrap();
            assert!(to.bytes == bytes, "{length}");
            assert_eq!(to.most_in_both, length as u64);
        }
    }

    #[test]
    fn a_draft_has_no_name_until_it_is_whole_and_is_not_copied() {
        let folder = tempfile::tempdir().unwrap();
        let draft = Draft::write(folder.path(), |out| Ok(out.write_all(b"whole")?)).unwrap();
        // On Windows it has a name, which goes when the file is closed.
        assert_eq!(folder.path().read_dir().unwrap().count(), usize::from(cfg!(windows)));
        let first = same_file::Handle::from_file(draft.0.try_clone().unwrap()).unwrap();
        let named = draft.into_named(folder.path()).unwrap();
        assert_eq!(std::fs::read(&named).unwrap(), b"whole");
        let is_the_same = first == same_file::Handle::from_path(&named).unwrap();
        assert!(is_the_same || first.as_file().metadata().unwrap().len() == 0);

        let usual = File::create(folder.path().join("usual")).unwrap().metadata().unwrap();
        assert_eq!(named.path().metadata().unwrap().permissions(), usual.permissions());
    }
}
