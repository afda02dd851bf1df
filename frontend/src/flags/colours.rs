//! The flags that take either a name or a file of colours: `--palette` and `--monitor`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use rheum_video::{CgaPalette, PaletteChoice, Rgb, RgbiMonitor};
use strum::VariantArray;

use crate::files;
use crate::input::read_palette;

#[derive(Clone, Debug)]
pub(super) enum NameOrFile<T> {
    Name(&'static str, T),
    File(ColourFile),
}

/// A palette file, which is read once however many pictures it is used for.
#[derive(Clone, Debug)]
pub(super) struct ColourFile {
    path: PathBuf,
    colours: Arc<OnceLock<&'static [Rgb]>>,
}

impl ColourFile {
    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// A flag's colours last as long as the program, which lets the settings be copied freely.
    pub(super) fn colours(&self) -> Result<&'static [Rgb]> {
        if let Some(colours) = self.colours.get() {
            return Ok(colours);
        }
        let colours = read_palette(&self.path)?;
        Ok(self.colours.get_or_init(|| colours.leak()))
    }
}

impl<T: Copy> NameOrFile<T> {
    pub(super) fn named(&self) -> Option<T> {
        if let Self::Name(_, value) = self { Some(*value) } else { None }
    }

    pub(super) fn file(&self) -> Option<&ColourFile> {
        if let Self::File(file) = self { Some(file) } else { None }
    }

    /// The name, or the file's name without its extension.
    pub(super) fn label(&self) -> String {
        match self {
            Self::Name(name, _) => (*name).to_owned(),
            Self::File(file) => {
                files::composed(&file.path.file_stem().unwrap_or_default().to_string_lossy())
            }
        }
    }

    /// The name, or the file's name without its folders.
    pub(super) fn as_typed(&self) -> String {
        self.file().map_or_else(|| self.label(), |file| files::name_of(&file.path))
    }

    /// Resolves the path from `folder`, for a flag that was written in a file there.
    pub(super) fn find_file_in(&mut self, folder: &Path) -> Result<()> {
        if let Self::File(file) = self {
            file.path = files::locate(folder, &file.path.to_string_lossy())?;
        }
        Ok(())
    }
}

impl NameOrFile<RgbiMonitor> {
    pub(super) fn monitor(&self) -> Result<RgbiMonitor> {
        let file = match self {
            Self::Name(_, monitor) => return Ok(*monitor),
            Self::File(file) => file,
        };
        let colours = file.colours()?;
        let (name, count) = (file.path.display(), colours.len());
        let first = colours.first_chunk().copied().map(RgbiMonitor::Own);
        first.with_context(|| format!("{name}: a monitor has 16 colours, and this has {count}"))
    }
}

/// Reads one of some names, or else takes the word for a file.
#[derive(Clone)]
pub(super) struct NameOrFileParser<T>(Vec<(&'static str, T)>);

pub(super) fn palette_parser() -> NameOrFileParser<PaletteChoice> {
    let fixed = CgaPalette::VARIANTS.iter().map(|&it| (it.into(), PaletteChoice::Fixed(it)));
    NameOrFileParser(fixed.chain([("auto", PaletteChoice::Auto)]).collect())
}

pub(super) fn monitor_parser() -> NameOrFileParser<RgbiMonitor> {
    NameOrFileParser(RgbiMonitor::NAMED.into())
}

impl<T: Copy + Send + Sync + 'static> TypedValueParser for NameOrFileParser<T> {
    type Value = NameOrFile<T>;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        word: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        if let Some(&(name, value)) = self.0.iter().find(|(name, _)| word == *name) {
            return Ok(NameOrFile::Name(name, value));
        }
        let path = PathBuf::from(word);
        // A bare word that names no file is a misspelt name, for which clap has the best message.
        if path.extension().is_none() && path.components().count() < 2 && !files::exists(&path) {
            PossibleValuesParser::new(self.0.iter().map(|it| it.0))
                .parse_ref(command, flag, word)?;
        }
        Ok(NameOrFile::File(ColourFile { path, colours: Arc::default() }))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(|it| it.0.into())))
    }
}
