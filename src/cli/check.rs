//! `rheum check`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde_json::json;

use super::Verdict;
use super::hardware_selection::HardwareFlags;
use crate::Plugs;
use crate::check::{self, Fault, Warning};
use crate::golden::HardwareSelection;
use crate::loader;
use crate::terminal::{self, counted};
use crate::walk::GameSource;
use rheum_frontend::flags::{one_of, refuse_flags};
use rheum_script::SourceErrors;

#[derive(clap::Args)]
pub(super) struct Check {
    /// A game's folder, a built game, or built-in
    #[arg(default_value = ".")]
    game: PathBuf,
    /// Print the errors and warnings as JSON
    #[arg(long)]
    json: bool,
    /// Say nothing of these kinds of warning, with commas between them
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = one_of::<Fault>())]
    allow: Vec<Fault>,
    #[command(flatten)]
    hardware_selection: HardwareFlags,
}

impl Check {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<Verdict> {
        let hardware_selection = self.hardware_selection(plugs)?;
        let warnings = match self.warnings(&hardware_selection, plugs) {
            Err(error) if self.json => {
                let errors = match error.downcast_ref::<SourceErrors>() {
                    Some(errors) => json!(errors.each),
                    None => json!([{ "message": format!("{error:#}") }]),
                };
                terminal::print(format_args!("{:#}", json!({ "errors": errors, "warnings": [] })))?;
                return Ok(Verdict::BadInput);
            }
            outcome => outcome?,
        };
        if self.json {
            terminal::print(format_args!("{:#}", json!({ "errors": [], "warnings": warnings })))?;
        } else {
            warnings.iter().try_for_each(terminal::print_line)?;
            terminal::print(counted(warnings.len(), "warning"))?;
        }
        Ok(if warnings.is_empty() { Verdict::Passed } else { Verdict::Failed })
    }

    fn hardware_selection(&self, plugs: &Plugs) -> Result<HardwareSelection> {
        for fault in &self.allow {
            ensure!(fault.can_be_allowed(), "--allow {fault}: a game that has one does not run");
        }
        let HardwareFlags { picture_flags, music_flags, .. } = &self.hardware_selection;
        refuse_flags("a check, which looks at the bare dots", &[("--crt", picture_flags.crt)])?;
        picture_flags.check_game()?;
        music_flags.check_game()?;
        self.hardware_selection.checked(plugs)
    }

    fn warnings(
        &self,
        hardware_selection: &HardwareSelection,
        plugs: &Plugs,
    ) -> Result<Vec<Warning>> {
        let (game, sources) = match GameSource::named(&self.game) {
            GameSource::At(path) if path.is_dir() => {
                let (game, sources) = loader::compile_draft(&path)?;
                (game.with_languages()?.with_checked_language_fonts()?, sources)
            }
            other => other.open()?,
        };
        check::check(&Arc::new(game), &sources, hardware_selection, plugs, &self.allow)
    }
}
