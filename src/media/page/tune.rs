//! A tune's part of the page.

use std::time::Duration;

use anyhow::Result;
use minijinja::{Value, context};
use rayon::prelude::*;
use rheum_audio::{Device, Fate, NoteFate, Renderer, Report, Tally};
use serde::Serialize;

use super::data_uri;
use super::roll::Roll;
use crate::files;
use crate::media::flac::flac;
use crate::media::spectrogram::{KEYS, spectrogram};
use rheum_engine::sound::SoundSetup;
use rheum_frontend::input::Music;

/// The recordings' sample rate, which is enough for the brightest card, whose filter closes at 15
/// kHz.
const RATE_HZ: u32 = 32_000;

/// A tune as one device plays it.
pub(crate) struct Recording {
    device: Device,
    /// The samples, with the channels interleaved.
    samples: Vec<i16>,
    channels: usize,
    is_cut: bool,
    report: Option<Report>,
}

impl Recording {
    pub(crate) fn new(
        music: &Music,
        device: &Device,
        setup: &SoundSetup,
        longest: Duration,
    ) -> Result<Self> {
        let mut renderer = Renderer::new(music.perform(device, setup), RATE_HZ)?;
        let channels = usize::from(renderer.channels());
        let mut samples = vec![0; longest.as_secs() as usize * RATE_HZ as usize * channels];
        let filled = renderer.render(&mut samples);
        let is_cut = filled == samples.len();
        samples.truncate(filled);
        Ok(Self { device: *device, samples, channels, is_cut, report: music.report(device, setup) })
    }

    fn frames(&self) -> usize {
        self.samples.len() / self.channels
    }

    fn facts(&self, frames: usize, roll: &Roll) -> Result<Value> {
        let to_mono = |frame: &[i16]| {
            frame.iter().copied().map(f32::from).sum::<f32>() / (32768.0 * frame.len() as f32)
        };
        let mono: Vec<_> = self.samples.chunks(self.channels).map(to_mono).collect();
        let notes = self.report.as_ref().map_or(&[][..], Report::notes);
        let seconds = frames as f64 / f64::from(RATE_HZ);
        Ok(context! {
            name => self.device.name(),
            summary => self.device.summary(),
            audio => data_uri("audio/flac", &flac(&self.samples, self.channels, frames, RATE_HZ)?),
            spectrogram => data_uri("image/png", &spectrogram(&mono, frames, RATE_HZ)?.to_png()),
            cut_notes => note_marks(notes, Fate::Cut, seconds),
            lost_notes => note_marks(notes, Fate::Lost, seconds),
            roll => self.report.as_ref().map(|report| roll.of(report)),
            tallies => self.report.as_ref().map(tally_rows),
        })
    }
}

/// An SVG path with a stroke for each note that met `fate`: 1000 units across, and one for each key.
fn note_marks(notes: &[NoteFate], fate: Fate, seconds: f64) -> String {
    let across = |time: Duration| 1000.0 * time.as_secs_f64() / seconds;
    let stroke = |note: &NoteFate| {
        let key =
            if note.is_drum { *KEYS.start() } else { note.key.clamp(*KEYS.start(), *KEYS.end()) };
        format!(
            "M{:.1} {}.5h{:.1}",
            across(note.start),
            KEYS.end() - key,
            across(note.length).max(0.5)
        )
    };
    notes
        .iter()
        .filter(|note| note.fate == fate && across(note.start) < 1000.0)
        .map(stroke)
        .collect()
}

/// A row for each channel, and last one for them all.
fn tally_rows(report: &Report) -> Vec<Value> {
    let channels = report.channels().map(|(channel, tally)| (channel.to_string(), tally));
    let row = |(channel, Tally { played, moved, cut, lost })| context! { channel, played, moved, cut, lost };
    channels.chain([("all".to_owned(), report.total())]).map(row).collect()
}

#[derive(Serialize)]
pub(crate) struct TuneSection {
    pub(super) name: String,
    tags: Vec<String>,
    seconds: f64,
    is_cut: bool,
    recordings: Vec<Value>,
}

impl TuneSection {
    pub(crate) fn new(music: &Music, recordings: &[Recording]) -> Result<Self> {
        // The recordings are padded to the longest, so that the page's players share one time line.
        let frames = recordings.iter().map(Recording::frames).fold(RATE_HZ as usize, usize::max);
        let seconds = frames as f64 / f64::from(RATE_HZ);
        let roll = Roll::new(recordings.iter().filter_map(|it| it.report.as_ref()), seconds);
        Ok(Self {
            name: files::name_of(music.path()),
            tags: [music.title(), music.author()].into_iter().flatten().map(String::from).collect(),
            seconds,
            is_cut: recordings.iter().any(|recording| recording.is_cut),
            recordings: recordings
                .par_iter()
                .map(|recording| recording.facts(frames, &roll))
                .collect::<Result<_>>()?,
        })
    }
}
