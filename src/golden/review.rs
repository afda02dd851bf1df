//! The pending files that a test has left, for a person to go through.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rheum_video::{Picture, Rgb};

use super::case::{Content, Mismatch};
use super::folder::Folder;
use crate::Plugs;
use crate::files::{self, InFile};

/// The size of each picture on a terminal, whose cells hold two pixels each. Three fit in 80 columns.
const THUMBNAIL: (usize, usize) = (26, 20);

pub(crate) struct Pending {
    folder: Folder,
    name: String,
}

impl Pending {
    /// The pending files of the walk at `path`, or all those within the folder at `path`.
    pub(crate) fn at(path: &Path, plugs: &Plugs) -> Result<Vec<Self>> {
        let walk = path.metadata().in_file(path)?.is_file().then_some(path);
        ensure!(
            walk.is_none_or(crate::walk::is_walk),
            "{}: name a .walk file, or a folder",
            path.display()
        );
        let one = walk.map(Folder::beside).or_else(|| Folder::at(path));
        let mut all = Vec::new();
        for folder in one.map_or_else(|| Folder::all_within(path), |it| Ok(vec![it]))? {
            folder.ensure_no_link_escapes()?;
            let names = walk.map_or_else(
                || folder.all_pending(plugs),
                |it| folder.listing(plugs).pending_of(it),
            );
            all.extend(names.into_iter().map(|name| Self { folder: folder.clone(), name }));
        }
        Ok(all)
    }

    pub(crate) fn golden(&self) -> PathBuf {
        self.folder.golden(&self.name)
    }

    /// What has changed, and the files to look at. A terminal gets small pictures too.
    pub(crate) fn describe(&self, has_colour: bool) -> Result<String> {
        let (path, golden) = (self.folder.pending(&self.name), self.golden());
        let now = Content::read(&path, &files::read(&path)?).in_file(&path)?;
        let mismatch = now.mismatch_with(&golden);
        let words = mismatch.as_ref().map(|mismatch| mismatch.in_words(&golden));
        let mut lines = vec![words.unwrap_or_else(|| "it is the same as the golden".into())];
        lines.push(format!("now:  {}", path.display()));
        let diff = Some(self.folder.diff(&self.name)).filter(|diff| diff.exists());
        lines.extend(diff.map(|diff| format!("diff: {}", diff.display())));
        match (&mismatch, &now) {
            (Some(Mismatch::Trace(difference)), _) => {
                let [old, new] = &difference.excerpts;
                for (sign, part) in [(' ', &old.alike), ('-', &old.unlike), ('+', &new.unlike)] {
                    lines.extend(part.iter().take(4).map(|line| format!("{sign} {line}")));
                }
            }
            (Some(Mismatch::Picture(old, difference)), Content::Picture(new, ..)) if has_colour => {
                lines.extend(thumbnails(&[Some(old), Some(new), difference.diff()]));
            }
            (_, Content::Picture(new, ..)) if has_colour => lines.extend(thumbnails(&[Some(new)])),
            _ => {}
        }
        Ok(lines.iter().map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n"))
    }

    /// Makes the pending file the golden. It is decoded first, so that a damaged file never
    /// replaces one.
    pub(crate) fn accept(&self) -> Result<()> {
        let path = self.folder.pending(&self.name);
        let file = files::read(&path)?;
        Content::read(&path, &file).in_file(&path)?;
        self.folder.accept(&self.name, &file)?;
        self.folder.tidy()
    }

    pub(crate) fn reject(&self) -> Result<()> {
        self.folder.forget_pending(&self.name)?;
        self.folder.tidy()
    }
}

/// Draws pictures side by side as lines for a terminal, in coloured upper half blocks.
fn thumbnails(pictures: &[Option<&Picture>]) -> Vec<String> {
    let (columns, lines) = THUMBNAIL;
    let mean = |picture: &Picture, column: usize, line: usize| {
        let part = |at: usize, of: usize, length: usize| {
            at * length / of..((at + 1) * length).div_ceil(of)
        };
        let (xs, ys) =
            (part(column, columns, picture.width()), part(line, lines, picture.height()));
        let cell: Vec<Rgb> =
            ys.flat_map(|y| xs.clone().map(move |x| picture.rgb_at(x, y))).collect();
        let level =
            |channel: usize| cell.iter().map(|it| usize::from(it.0[channel])).sum::<usize>();
        [0, 1, 2].map(|channel| (level(channel) / cell.len().max(1)).to_string()).join(";")
    };
    let row = |line: usize| {
        let mut row = String::new();
        for picture in pictures.iter().flatten() {
            for column in 0..columns {
                let [upper, lower] = [line, line + 1].map(|line| mean(picture, column, line));
                _ = write!(row, "\x1b[38;2;{upper}m\x1b[48;2;{lower}m▀");
            }
            row += "\x1b[0m";
        }
        row
    };
    (0..lines).step_by(2).map(row).collect()
}
