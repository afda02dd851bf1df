//! Reads a game's source files, and writes back the edits that rheum's tools have made to them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rheum_engine::game::ensure_within_limit;
use rheum_script::lua::{self, SYSTEM_FILE};
use rheum_script::{EXTENSION, SourceEditor, ensure_source_size};

use crate::files::{self, InFile, Spellings, Staged};

/// Whether a file only describes Lua to an editor, and is no part of the game.
pub(crate) fn is_lua_definitions(path: &Path) -> bool {
    files::name_of(path).ends_with(".d.lua")
}

/// The path of a file within a game's folder, as source writes it.
pub(crate) fn path_within(folder: &Path, path: &Path) -> Result<String> {
    let parts: Vec<_> = path.strip_prefix(folder)?.iter().map(|it| it.to_string_lossy()).collect();
    Ok(parts.join("/"))
}

/// Every source file in a folder or within it.
pub(crate) fn read_sources(folder: &Path) -> Result<SourceEditor> {
    let read = |path: PathBuf| {
        Ok((path_within(folder, &path)?, files::read_unnamed(&path).in_file(&path)?))
    };
    let mut spellings = Spellings::default();
    let stored = spellings.of(folder, SYSTEM_FILE.as_ref());
    if let Some(other) = stored.first().filter(|_| stored.iter().all(|it| it != SYSTEM_FILE)) {
        bail!(
            "{}: the letter case differs: Lua starts from `{SYSTEM_FILE}`; rename this file",
            folder.join(other).display()
        );
    }
    let mut found = files::find(folder, EXTENSION)?;
    ensure!(
        !found.is_empty() || folder.join(SYSTEM_FILE).is_file(),
        "{}: there is no .{EXTENSION} file in this folder",
        folder.display()
    );
    let lua = files::find(folder, lua::EXTENSION)?;
    found.extend(lua.into_iter().filter(|path| !is_lua_definitions(path)));
    let mut total = 0;
    for path in &found {
        files::ensure_within(path, folder)?;
        let bytes = path.metadata().in_file(path)?.len() as usize;
        total += bytes;
        ensure_source_size(bytes).and_then(|()| ensure_within_limit(total)).in_file(path)?;
    }
    Ok(SourceEditor::new(folder, found.into_iter().map(read).collect::<Result<_>>()?))
}

/// Writes the files that have been revised, and gives their paths within the game.
pub(crate) fn save_sources<'a>(editor: &'a SourceEditor, folder: &Path) -> Result<Vec<&'a str>> {
    let staged =
        editor.changed().map(|file| Staged::of(&folder.join(&file.path), &file.revised[..]));
    let staged = staged.collect::<Result<Vec<_>>>()?;
    // Changes made elsewhere are looked for after staging, which waits for the disk.
    for file in editor.changed() {
        let path = folder.join(&file.path);
        let is_there = path.symlink_metadata().is_ok();
        let now = is_there.then(|| files::read_unnamed(&path).in_file(&path)).transpose()?;
        ensure!(now == file.on_disk, "{}: this has just been changed elsewhere", path.display());
        let is_locked = is_there && path.metadata()?.permissions().readonly();
        ensure!(!is_locked, "{}: this is read-only", path.display());
    }
    staged.into_iter().try_for_each(Staged::commit)?;
    // Undoing the room that a file was made for leaves nothing in it.
    for file in editor.changed().filter(|file| file.revised.is_empty()) {
        let path = folder.join(&file.path);
        std::fs::remove_file(&path).in_file(&path)?;
    }
    Ok(editor.changed().map(|file| file.path.as_str()).collect())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use rheum_script::{Declaration, Property, SourceEdit};

    use super::*;

    #[test]
    fn a_file_that_has_just_been_edited_elsewhere_is_never_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let (path, theirs) = (folder.path().join("a.rheum"), "room quay\n# More.\n");
        fs::write(&path, "room quay\n").unwrap();
        let mut editor = read_sources(folder.path()).unwrap();
        let quay = Declaration::Room("quay".into());
        editor.revise(&SourceEdit::add(quay, Property::new("box deck 2,2"))).unwrap();
        fs::write(&path, theirs).unwrap();
        let error = save_sources(&editor, folder.path()).unwrap_err();
        assert!(error.to_string().contains("changed elsewhere"));
        assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
