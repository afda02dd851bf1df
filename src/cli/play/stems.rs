//! `rheum play --stems`: a WAV file for each MIDI channel.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use rheum_audio::{Device, Repeat, Trace};

use crate::files::{self, InFile, Inputs, Output};
use crate::flags::{Channels, SoundFlags};
use crate::media::export::{write_raw_wav, write_wav};
use crate::media::input::Music;
use crate::terminal;

/// Writes `NAME-01.wav` and so on into `folder`, for each channel that has notes and is not muted.
/// Either all of them are written or none.
pub(super) fn write(
    folder: &Path,
    music: &Music,
    device: &Device,
    flags: &SoundFlags,
    is_raw: bool,
) -> Result<()> {
    let (name, setup) = (music.path().display(), flags.setup()?);
    let Some(score) = music.score() else {
        let kind = music.other_than_midi().unwrap_or("a game");
        bail!("--stems does not apply to {name}, which is {kind} and has no MIDI channels");
    };
    let Repeat::Times(times) = setup.playback.repeat else {
        bail!("{}: a stem cannot hold --loops forever", folder.display());
    };
    let (duration, hours) = (music.duration(times), Trace::MAX_DURATION.as_secs() / 3600);
    ensure!(
        duration <= Trace::MAX_DURATION,
        "{}: each stem would last longer than the limit of {hours} hours",
        folder.display()
    );
    let channels: Vec<_> =
        Channels::with_notes(score).iter().filter(|&it| flags.plays(it)).collect();
    ensure!(!channels.is_empty(), "{name}: there are no notes to make stems of");
    ensure!(folder.is_dir() || !folder.exists(), "{}: this is not a folder", folder.display());

    fs::create_dir_all(folder).in_file(folder)?;
    let inputs = Inputs::of([music.path()]).and(flags.files());
    let bar = terminal::progress_bar(channels.len());
    let mut written = Vec::new();
    for channel in channels {
        let mut file = music.path().file_stem().unwrap_or_default().to_owned();
        file.push(format!("-{channel:02}.wav"));
        let stem = Box::new(device.perform_stem(score, &setup.options, &setup.playback, channel));
        written.push(Output::checksummed(&folder.join(file), &inputs)?.stage_with(|out| {
            if is_raw { write_raw_wav(stem, duration, out) } else { write_wav(stem, out) }
        })?);
        bar.inc(1);
    }
    files::commit(written)
}
