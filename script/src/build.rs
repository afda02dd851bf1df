//! Builds a game: takes the analysis of its source, runs its Lua, loads its media and compiles.

use anyhow::Result;
use rheum_engine::game::{Costume, Faults, Files, Game, Media};
use rheum_engine::text;

use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::lua;
use crate::report::SourceErrors;
use crate::source::{EXTENSION, Sources};

/// Compiles a game, with its media from `files`. `title` is for a game that gives none.
///
/// Mistakes in the source come as one [`SourceErrors`].
pub fn compile(sources: &Sources, files: Files, title: &str) -> Result<Game> {
    build(sources, files, title, |_| true)?.with_languages()?.with_checked_language_fonts()
}

/// Compiles a game that is to be looked over and not played, so its boxes may be concave.
pub fn compile_draft(sources: &Sources, files: Files) -> Result<Game> {
    build(sources, files, "", |it| !it.spares_draft)
}

/// Compiles a folder that is held in memory, as each file's path and bytes.
pub fn compile_bundle(bundle: &[(&str, &[u8])]) -> Result<(Game, Sources)> {
    let mut sources = Sources::default();
    for (path, bytes) in
        bundle.iter().filter(|(path, _)| text::extension_of(path.as_ref()) == EXTENSION)
    {
        sources.add(path, bytes)?;
    }
    let files = bundle.iter().map(|&(path, bytes)| (path, bytes.to_vec())).collect();
    Ok((compile(&sources, files, "")?, sources))
}

fn build(
    sources: &Sources,
    mut files: Files,
    title: &str,
    is_fatal: fn(&Diagnostic) -> bool,
) -> Result<Game> {
    let Analysis { mut declared, diagnostics: mut errors, .. } = Analysis::of(sources);
    if !declared.has_title {
        declared.program.title = title.into();
    }
    if let Some(entry) = sources.id_of(lua::SYSTEM_FILE)
        && let Err(error) = lua::link(&mut declared, sources, entry)
    {
        // The analysis gives the errors in code that do not hang on what the Lua would declare.
        let mut errors = Analysis::of(sources).all_diagnostics();
        errors.push(error);
        return Err(SourceErrors::new(errors, sources).into());
    }
    let mut faults = Faults::new();
    let media = Media::load(&declared.program, &mut files, &mut faults);
    faults.extend(media.source_faults(&declared.program));
    declared.program.animations = media.costumes.values().flat_map(Costume::actions).collect();
    let knows_animations = media.costumes.len() == declared.program.costumes.len();
    crate::compile::compile(&mut declared, sources, knows_animations, &mut errors);

    // A room whose pictures are missing would only fail again.
    let mut room_faults = Faults::new();
    let game = Game::new(declared.program, media, files, &mut room_faults)?;
    let faults = if faults.is_empty() { room_faults } else { faults };
    errors.extend(faults.into_iter().map(|(asset, error)| {
        let span = declared.asset_spans.get(&asset).copied().unwrap_or_default();
        Diagnostic::new(span, format!("{error:#}"))
    }));
    if errors.iter().any(is_fatal) {
        return Err(SourceErrors::new(errors, sources).into());
    }
    Ok(game)
}
