//! `rheum dap`: `rheum run --dev`, with its flags and its debugger in an editor's hands.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, anyhow};
use clap::FromArgMatches;

use super::{Replayed, Run, Started};
use crate::cli::{arguments, program};
use crate::dap::{Adapter, Connection, Launch, ReplayedWalk};
use crate::files::{self, InFile};
use crate::host::{Desktop, WorkshopOverlay};
use crate::workshop::Workshop;
use crate::{Plugs, loader, walk};

/// Serves an editor on standard input and output, for one game.
pub(in crate::cli) fn serve(plugs: &Plugs) {
    let connection = Rc::new(Connection::open());
    let Some((launch, (run, started, desktop))) = connection.await_launch(|it| start(it, plugs))
    else {
        return;
    };
    let Started { project, sources, mut session, replayed, .. } = started;
    let status = u8::from(replayed.as_ref().is_some_and(|it| it.failure.is_some()));
    let walk = replayed.map(|Replayed { walk, events, failure, failed_line }| {
        ReplayedWalk::new(walk.path().into(), &events, failure.as_ref(), failed_line)
    });
    let mut workshop = Workshop::new(project, sources, &mut session);
    let (mut adapter, mut outcome) = (Adapter::new(connection.clone(), launch, walk), Ok(()));
    match (adapter.configure(&mut workshop, &mut session), desktop) {
        (false, _) => {}
        (true, None) => adapter.run_without_window(&mut workshop, &mut session),
        (true, Some(desktop)) => {
            let overlay = WorkshopOverlay::new(workshop, Some(Box::new(adapter)));
            outcome = run.run_in_window(desktop, session, Some(overlay), None, plugs);
        }
    }
    connection.finish(outcome.map(|()| status));
}

fn start(launch: &Launch, plugs: &Plugs) -> Result<(Run, Started, Option<Desktop>)> {
    if let Some(folder) = &launch.cwd {
        std::env::set_current_dir(folder).in_file(folder)?;
    }
    let words = ["rheum", "run", "--dev"].into_iter().chain(launch.args.iter().map(String::as_str));
    let refusal = |error: clap::Error| {
        let text = error.to_string();
        anyhow!(
            "in `args`: {}",
            text.lines().next().unwrap_or_default().trim_start_matches("error: ")
        )
    };
    let (mut words, target): (Vec<_>, _) =
        (words.map(OsString::from).collect(), launch.program.as_deref());
    match target.map(|it| (walk::is_walk(it), it)) {
        Some((true, walk)) => words.extend(["--replay".into(), walk.into()]),
        Some((false, path)) => words.extend(["--".into(), game_of(path)?.into()]),
        None => {}
    }
    let given = arguments::parse(&program(plugs), words).map_err(refusal)?;
    let mut run = Run::from_arg_matches(given.subcommand_matches("run").unwrap_or(&given))?;
    run.headless = !launch.window.unwrap_or(run.replay.is_none());
    let started = run.start(plugs)?;
    let no_display =
        "there is no display to open a window on; launch a walk, or set `window` to false";
    let desktop = (!run.headless).then(|| Desktop::open().context(no_display)).transpose()?;
    Ok((run, started, desktop))
}

/// The game that a path names, or that a file of source is part of.
fn game_of(path: &Path) -> Result<PathBuf> {
    let is_source = path.is_file()
        && rheum_script::is_source(path)
        && !files::read(path)?.starts_with(loader::BUILT_GAME_PREFIX);
    let whole = std::path::absolute(path)?;
    let folder = whole.parent().filter(|_| is_source).and_then(loader::folder_around);
    Ok(folder.unwrap_or(path).into())
}
