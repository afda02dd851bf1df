//! Faults in files that stop a game from being compiled, but not a built game from opening.
//!
//! A game's author can mend such a file. The player of a game that was built with it cannot, and
//! earlier releases built such games.

use anyhow::{Context, Result, anyhow};

use super::program::{FontSource, FrameSource};
use super::{Asset, Faults, Game, Media, Program};

impl Media {
    /// The faults in costumes and fonts that loaded, but that the compiler is to refuse.
    pub fn source_faults(&self, program: &Program) -> Faults {
        let costumes = self.costumes.iter().filter_map(|(name, costume)| {
            let FrameSource::Aseprite(path) = program.costumes.get(name)?.frames.as_ref()? else {
                return None;
            };
            Some((Asset::Costume(name.clone()), anyhow!("{path}: {}", costume.source_fault()?)))
        });
        let fonts = self.fonts.iter().filter_map(|(name, font)| {
            let FontSource::File(path) = program.fonts.get(name)? else { return None };
            let error = font.ensure_known_charset().context(path.clone()).err()?;
            Some((Asset::Font(name.clone()), error))
        });
        costumes.chain(fonts).collect()
    }
}

impl Game {
    /// Refuses a game that has such a fault in the font of a translation.
    pub fn with_checked_language_fonts(self) -> Result<Self> {
        self.languages
            .values()
            .try_for_each(|it| it.ensure_known_charset().context(it.path.clone()))?;
        Ok(self)
    }
}
