//! `rheum play --stems`: a WAV file for each MIDI channel.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rheum_audio::{Channel, Repeat, Score, Trace};

use super::Rendering;
use crate::export::{WavLength, write_raw_wav};
use crate::flags::Channels;

pub struct Stems<'a> {
    /// `NAME-01.wav` and so on, for each channel that has notes and is not muted.
    pub files: Vec<(PathBuf, Channel)>,
    rendering: &'a Rendering<'a>,
    score: &'a Score,
    duration: Duration,
    /// The length of the mix, unless they are raw. The filters ring for longer after some channels
    /// than after others.
    length: Option<WavLength>,
}

impl Rendering<'_> {
    /// Checks that stems can be made for `folder`.
    pub fn stems(&self, folder: &Path) -> Result<Stems<'_>> {
        let Self { options, music, setup, .. } = self;
        let name = music.path().display();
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
            Channels::with_notes(score).iter().filter(|&it| options.flags.plays(it)).collect();
        ensure!(!channels.is_empty(), "{name}: there are no notes to make stems of");

        let file = |channel| {
            let mut name = music.path().file_stem().unwrap_or_default().to_owned();
            name.push(format!("-{channel:02}.wav"));
            (folder.join(name), channel)
        };
        let files = channels.into_iter().map(file).collect();
        let length = (!options.raw).then(|| WavLength::of(self.perform())).transpose()?;
        Ok(Stems { files, rendering: self, score, duration, length })
    }
}

impl Stems<'_> {
    pub fn write(&self, channel: Channel, out: impl Write + Seek) -> Result<()> {
        let Rendering { device, setup, .. } = self.rendering;
        let stem =
            Box::new(device.perform_stem(self.score, &setup.options, &setup.playback, channel));
        match self.length {
            Some(length) => length.write_wav(stem, out),
            None => write_raw_wav(stem, self.duration, out),
        }
    }
}
