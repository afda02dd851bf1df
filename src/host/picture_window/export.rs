//! Writing what the picture window shows and plays into the current folder, under names that are free.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rheum_audio::{Repeat, Trace};

use super::{MusicPlayer, PictureView};
use crate::files::{self, Inputs, Output};
use rheum_frontend::export::write_wav;
use rheum_frontend::input::cga_levels;

/// Such as `harbour-cga`, for `harbour.png` on the CGA.
fn stem_for(name: &Path, hardware: &str) -> String {
    format!("{}-{hardware}", name.file_stem().unwrap_or_default().to_string_lossy())
}

/// The first numbered name that is free with each of these extensions.
fn free_name(stem: &str, extensions: &[&str]) -> Result<PathBuf> {
    let is_free = |path: &PathBuf| {
        extensions.iter().all(|it| path.with_extension(it).symlink_metadata().is_err())
    };
    let free = files::numbered_names(stem, extensions[0]).find(is_free);
    free.with_context(|| format!("{stem}: every name is taken"))
}

/// Writes the tube as a PNG, the card's memory and its palette. Returns the files' names.
pub(super) fn write_picture(view: &PictureView) -> Result<String> {
    let (display, stem) = (view.display(), stem_for(view.art_name().as_ref(), view.mode().name));
    let palette = display.screen().dump_dac().or_else(|| display.cga_colours().map(cga_levels));
    let extensions = ["png", "bin", "pal"];
    let contents = [Some(view.screenshot()?.to_png()), Some(display.screen().dump()), palette];
    let path = free_name(&stem, &extensions)?;
    let names = extensions.map(|it| path.with_extension(it).display().to_string());
    let written: Vec<_> = (names.iter().zip(&contents))
        .filter_map(|(name, bytes)| Some((name.as_str(), bytes.as_deref()?)))
        .collect();
    files::fill_folder(Path::new(""), written.iter().copied())?;
    Ok(names[..written.len()].join(", "))
}

/// A WAV file that is being written while the window goes on.
pub(super) struct WavExport(JoinHandle<Result<String>>);

impl WavExport {
    pub(super) fn start(player: &MusicPlayer) -> Result<Self> {
        let music = player.music().context("There is no tune to write")?.clone();
        let device = player.device().context("Choose a sound device first")?;
        let (mut setup, hours) = (player.setup().clone(), Trace::MAX_DURATION.as_secs() / 3600);
        let times = if let Repeat::Times(times) = setup.playback.repeat { times } else { 1 };
        (setup.playback.start, setup.playback.repeat) = (Duration::ZERO, Repeat::Times(times));
        let is_short = music.duration(times) <= Trace::MAX_DURATION;
        ensure!(is_short, "It would last longer than the limit of {hours} hours");
        let path = free_name(&stem_for(music.path(), device.name()), &["wav"])?;
        Ok(Self(std::thread::spawn(move || {
            Output::guarded(&path, &Inputs::default(), |_| bail!("this name has been taken"))?
                .write_with(|out| write_wav(music.perform(&device, &setup), out))?;
            Ok(path.display().to_string())
        })))
    }

    pub(super) fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// Waits for the file, and returns its name.
    pub(super) fn finish(self) -> Result<String> {
        self.0.join().map_err(|_| anyhow!("the WAV file could not be written"))?
    }
}
