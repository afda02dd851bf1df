//! Builds and checks saved games on another thread, since that loads all their media.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use crossbeam_channel::{Receiver, Sender, unbounded};
use rheum_engine::game::Game;
use rheum_script::{Place, SourceErrors, Sources};

use crate::check::{self, Fault};
use crate::golden::HardwareSelection;
use crate::{Plugs, loader, terminal};

/// An error or a warning.
pub(super) struct Remark {
    /// `None` if it is about no one file of source.
    pub(super) path: Option<PathBuf>,
    pub(super) place: Option<Place>,
    pub(super) message: String,
    /// `None` for an error.
    pub(super) fault: Option<Fault>,
}

impl Remark {
    fn new(place: Option<&Place>, message: &str, help: Option<&str>, fault: Option<Fault>) -> Self {
        let place = place.filter(|it| !it.is_in_library).cloned();
        Self {
            path: place.as_ref().map(|it| it.file.clone().into()),
            place,
            message: with_help(message, help),
            fault,
        }
    }
}

pub(super) fn with_help(message: &str, help: Option<&str>) -> String {
    help.map_or_else(|| message.into(), |help| format!("{message}; {help}"))
}

pub(super) struct Build {
    pub(super) folder: PathBuf,
    pub(super) built: Option<(Arc<Game>, Sources)>,
    pub(super) remarks: Vec<Remark>,
}

pub(super) struct Builder {
    wanted: Sender<PathBuf>,
    /// A build comes as soon as it is made, and again with its warnings, which take far longer.
    pub(super) finished: Receiver<Build>,
}

impl Builder {
    pub(super) fn new(plugs: &Plugs) -> Self {
        let ((wanted, folders), (results, finished)) = (unbounded::<PathBuf>(), unbounded());
        let plugs = plugs.clone();
        std::thread::spawn(move || {
            while let Ok(first) = folders.recv() {
                for folder in folders.try_iter().chain([first]).collect::<BTreeSet<_>>() {
                    let tell = |built, remarks| {
                        results.send(Build { folder: folder.clone(), built, remarks }).ok()
                    };
                    let warnings = compile(&folder).and_then(|(game, sources)| {
                        tell(Some((game.clone(), sources.clone())), Vec::new());
                        warnings(&game, &sources, &plugs)
                    });
                    tell(None, warnings.unwrap_or_else(|error| errors(&error)));
                }
            }
        });
        Self { wanted, finished }
    }

    pub(super) fn build(&self, folder: &Path) {
        if folder.is_dir() {
            self.wanted.send(folder.into()).ok();
        }
    }
}

fn compile(folder: &Path) -> Result<(Arc<Game>, Sources)> {
    let (game, sources) = loader::compile_draft(folder)?;
    Ok((game.with_languages()?.with_checked_language_fonts()?.into(), sources))
}

fn warnings(game: &Arc<Game>, sources: &Sources, plugs: &Plugs) -> Result<Vec<Remark>> {
    let all = check::check(game, sources, &HardwareSelection::default(), plugs, &[])?;
    let remark = |warning: &check::Warning| {
        let (place, fault, [message, help]) = warning.parts();
        Remark::new(place, message, Some(help), Some(fault))
    };
    Ok(all.iter().map(remark).collect())
}

fn errors(error: &anyhow::Error) -> Vec<Remark> {
    match error.downcast_ref::<SourceErrors>() {
        Some(errors) => errors
            .each
            .iter()
            .map(|it| Remark::new(Some(&it.place), &it.message, it.help.as_deref(), None))
            .collect(),
        None => vec![Remark::new(None, &terminal::plain(error), None, None)],
    }
}
