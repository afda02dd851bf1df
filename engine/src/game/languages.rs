//! The languages that a game can be shown in.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::Game;
use crate::font::Font;
use crate::translation::{Catalogue, Code, Language};

impl Game {
    /// Reads the game's PO files, and the fonts that they name.
    pub fn with_languages(mut self) -> Result<Self> {
        let (files, mut languages) = (Arc::make_mut(&mut self.files), BTreeMap::new());
        for path in files.catalogue_paths()? {
            let catalogue = files.decode(&path, Catalogue::read)?;
            let code = Code::of_file(path.as_ref()).context(path.clone())?;
            let language = Language::new(code, &path, &catalogue, &mut |it| files.bytes(it))
                .context(path.clone())?;
            let font_bytes = language.font.as_ref().map_or(0, Font::bytes_held);
            files.footprint.add(font_bytes).context(path.clone())?;
            let is_new = languages.insert(code, language).is_none();
            ensure!(is_new, "{path}: the game has another file for {code}");
        }
        Ok(Self { languages: languages.into(), ..self })
    }

    /// The code of the language that the game is written in, and then those of its translations.
    pub(crate) fn language_codes(&self) -> Vec<Code> {
        let own = self.languages.values().next().map_or(Code::ENGLISH, |it| it.source);
        [own].into_iter().chain(self.languages.keys().copied().filter(|&it| it != own)).collect()
    }

    /// Fails, listing the game's languages, if `code` is not among them.
    pub fn ensure_language(&self, code: Code) -> Result<()> {
        let codes = self.language_codes();
        let known: Vec<_> = codes.iter().map(Code::to_string).collect();
        ensure!(
            codes.contains(&code),
            "the game has no language {code}; it has {}",
            known.join(", ")
        );
        Ok(())
    }
}
