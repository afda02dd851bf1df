//! `rheum strings`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::Verdict;
use crate::files::{self, InFile, Inputs, Output};
use crate::loader;
use crate::terminal;
use rheum_engine::game::Files;
use rheum_engine::translation::{self, Catalogue, Code, EXTENSION, FOLDER, Language, Tally};
use rheum_script as script;

const TEMPLATE: &str = "template.pot";

/// Whether a template has the header that rheum gives it, and nobody has translated in it.
fn is_blank_template(file: &[u8]) -> bool {
    // Merged with no texts, a catalogue keeps just the entries that have been worked on.
    String::from_utf8_lossy(file).contains("X-Source-Language:")
        && Catalogue::read(file).is_ok_and(|it| translation::merge(&it, &[]).is_empty())
}

#[derive(clap::Args)]
pub(super) struct Strings {
    /// A game's folder
    #[arg(default_value = ".")]
    game: PathBuf,
    /// Start a translation, such as de or ja; repeatable
    #[arg(long, value_name = "CODE")]
    add: Vec<Code>,
    /// Write nothing, and fail unless every text has a translation that is not fuzzy
    #[arg(long, conflicts_with = "add")]
    check: bool,
}

impl Strings {
    pub(super) fn run(&self) -> Result<Verdict> {
        ensure!(self.game.is_dir(), "{}: name the folder of a game's source", self.game.display());
        let (mut game, sources) = loader::compile_draft(&self.game)?;
        if game.program.title.is_empty() {
            game.program.title = files::name_of(&self.game.canonicalize()?);
        }
        let (phrases, title) = (script::phrases(&game.program, &sources), &game.program.title);
        let (folder, mut files) =
            (files::locate(&self.game, FOLDER)?, loader::assets_in(&self.game)?);

        let (mut outputs, mut lines, mut verdict) = (Vec::new(), Vec::new(), Verdict::Passed);
        for (path, code, old) in self.catalogues(&mut files, title)? {
            Language::new(code, &path.to_string_lossy(), &old, &mut |it| files.bytes(it))
                .in_file(&path)?;
            let new = translation::merge(&old, &phrases);
            let tally = Tally::of(&new);
            if self.check && !tally.is_complete() {
                verdict = Verdict::Failed;
            }
            lines.push(format!("{}: {tally}", path.display()));
            outputs.push((path, new));
        }
        if self.check {
            ensure!(!lines.is_empty(), "{}: there is no translation to check", folder.display());
        } else {
            let template = translation::merge(&translation::new_catalogue(title, None), &phrases);
            lines.push(format!(
                "{}: {}",
                folder.join(TEMPLATE).display(),
                terminal::counted(template.len(), "text")
            ));
            self.write(&folder, &outputs, &template)?;
        }
        lines.into_iter().try_for_each(terminal::print_line).map(|()| verdict)
    }

    fn write(
        &self,
        folder: &Path,
        catalogues: &[(PathBuf, Catalogue)],
        template: &Catalogue,
    ) -> Result<()> {
        let (template_path, inputs) = (folder.join(TEMPLATE), Inputs::default());
        let mut paths = catalogues.iter().map(|(path, _)| path).chain([&template_path]);
        paths.try_for_each(|path| files::ensure_within(path, &self.game))?;
        let template_file = Output::unnamed(&template_path, &inputs, is_blank_template)?;
        std::fs::create_dir_all(folder).in_file(folder)?;
        let mut written = vec![template_file.stage(template.to_string().as_bytes())?];
        for (path, catalogue) in catalogues {
            // No guard is needed: each new catalogue holds all that the file which it replaces did.
            written.push(
                Output::guarded(path, &inputs, |_| Ok(()))?
                    .stage(catalogue.to_string().as_bytes())?,
            );
        }
        files::commit(written)
    }

    /// The game's existing catalogues, and a blank one for each language that is to be added.
    fn catalogues(
        &self,
        files: &mut Files,
        title: &str,
    ) -> Result<Vec<(PathBuf, Code, Catalogue)>> {
        let mut found = Vec::new();
        for path in files.catalogue_paths()? {
            let path = self.game.join(path);
            files::ensure_within(&path, &self.game)?;
            let catalogue = Catalogue::read(&files::read(&path)?).in_file(&path)?;
            found.push((path.clone(), Code::of_file(&path).in_file(&path)?, catalogue));
        }
        for &code in &self.add {
            if found.iter().all(|it| it.1 != code) {
                let path = self.game.join(FOLDER).join(format!("{code}.{EXTENSION}"));
                found.push((path, code, translation::new_catalogue(title, Some(code))));
            }
        }
        Ok(found)
    }
}
