//! Games for the unit tests.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rheum_engine::game::Game;
use rheum_script::Sources;

use crate::loader;

pub(crate) fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub(crate) fn night_ferry() -> Arc<Game> {
    static GAME: LazyLock<Arc<Game>> =
        LazyLock::new(|| loader::compile_folder(&project_path("testdata/game")).unwrap().0.into());
    GAME.clone()
}

/// It can use the files of the game in `testdata`.
pub(crate) fn game(source: &str) -> Arc<Game> {
    let mut sources = Sources::default();
    sources.add("test.rheum", source.as_bytes()).unwrap();
    let files = loader::assets_in(&project_path("testdata/game")).unwrap();
    let game = rheum_script::compile(&sources, files, "Test");
    game.unwrap_or_else(|error| panic!("{error}")).into()
}
