//! `rheum play --stems`: a WAV file for each MIDI channel.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use rheum_audio::{Device, Repeat, Trace};

use crate::files::{InFile, Inputs, Output, Written};
use crate::flags::{Channels, SoundFlags};
use crate::media::export::{WavLength, write_raw_wav};
use crate::media::input::Music;
use crate::terminal;

/// Makes `NAME-01.wav` and so on for `folder`, for each channel that has notes and is not muted.
/// None may have the path of the `mix`.
pub(super) fn stage(
    folder: &Path,
    mix: Option<&Path>,
    music: &Music,
    device: &Device,
    flags: &SoundFlags,
    is_raw: bool,
) -> Result<Vec<Written<'static>>> {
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
    // The filters ring for longer after some channels than after others.
    let length = (!is_raw).then(|| WavLength::of(music.perform(device, &setup))).transpose()?;
    let real = |path: &Path| {
        let folder = Path::new(".").join(path.parent()?).canonicalize().ok()?;
        Some(folder.join(path.file_name()?))
    };
    let mut written = Vec::new();
    for channel in channels {
        let mut file = music.path().file_stem().unwrap_or_default().to_owned();
        file.push(format!("-{channel:02}.wav"));
        let path = folder.join(file);
        ensure!(
            mix.is_none_or(|mix| real(mix) != real(&path)),
            "{}: this is the name of a stem; give the mix another",
            path.display()
        );
        let stem = Box::new(device.perform_stem(score, &setup.options, &setup.playback, channel));
        written.push(Output::checksummed(&path, &inputs)?.stage_with(|out| match length {
            Some(length) => length.write_wav(stem, out),
            None => write_raw_wav(stem, duration, out),
        })?);
        bar.inc(1);
    }
    Ok(written)
}
