//! A golden's test case: one capture rendered on one card or chip, and compared with its file.

use std::path::Path;

use anyhow::Result;
use rheum_audio::{Device, Trace};
use rheum_video::{Area, Backend, Picture};

use super::{picture, trace};
use crate::walk::{Capture, CaptureKind, Listen, Selection, Shot, Tolerance};
use crate::{Plugs, files};
use rheum_frontend::flags::{SoundFlags, VideoFlags};
use rheum_frontend::input::Motion;

/// The modes and devices to which the command line narrows a walk's own, and the options that
/// override the walk's.
#[derive(Default)]
pub(crate) struct HardwareSelection {
    pub video: Selection<VideoFlags>,
    pub sound: Selection<SoundFlags>,
}

pub(super) struct GoldenCase<'a> {
    pub capture: &'a Capture,
    /// The mode or device with its options, such as `cga.palette-0-low`.
    pub variant: String,
    renderer: Renderer<'a>,
}

enum Renderer<'a> {
    Card(&'a Shot, &'static dyn Backend, VideoFlags),
    Chip(&'a Listen, Device, SoundFlags),
}

/// What a golden holds.
pub(super) enum Content {
    /// A picture, how far it may differ from its golden, and the areas that are not compared.
    Picture(Picture, Tolerance, Vec<Area>),
    Trace(Trace),
}

pub(super) enum Mismatch {
    Missing,
    Unreadable(anyhow::Error),
    /// The golden's picture, and how the new one differs from it.
    Picture(Picture, picture::Difference),
    Trace(trace::Difference),
}

impl HardwareSelection {
    /// Selects every mode and device by name, since some have goldens only if they are named.
    pub(super) fn naming_everything(plugs: &Plugs) -> Self {
        let mut all = Self::default();
        all.video.names = Some(plugs.backends().iter().map(|it| it.mode().name.into()).collect());
        all.sound.names = Some(plugs.devices().iter().map(|it| it.name().into()).collect());
        all
    }

    /// Explains why this selection leaves `capture` with no golden.
    pub(super) fn why_none(&self, capture: &Capture) -> String {
        let (flag, given, own) = match &capture.kind {
            CaptureKind::Shot(shot) => ("video", &self.video.names, &shot.selection.names),
            CaptureKind::Listen(sound) => ("sound", &self.sound.names, &sound.selection.names),
        };
        match (given.as_ref().map(|it| it.join(",")), own.as_ref().map(|it| it.join(","))) {
            (Some(given), Some(own)) => {
                format!("--{flag} {given} leaves no golden of `{flag} {own}`")
            }
            (Some(given), None) => format!("--{flag} {given} leaves no golden of it"),
            (None, Some(own)) => format!("`{flag} {own}` leaves no golden of it"),
            (None, None) => "no mode or device makes a golden of it".into(),
        }
    }

    pub(super) fn cases<'a>(&self, capture: &'a Capture, plugs: &Plugs) -> Vec<GoldenCase<'a>> {
        let case = |name: &str, labels: Vec<String>, renderer| GoldenCase {
            capture,
            variant: [vec![name.into()], labels].concat().join("."),
            renderer,
        };
        match &capture.kind {
            CaptureKind::Shot(shot) => {
                let flags = self.video.flags.or(&shot.selection.flags);
                let on_card = |backend: &'static dyn Backend| {
                    let labels = flags.labels_for(&backend.mode(), &shot.art);
                    case(backend.mode().name, labels, Renderer::Card(shot, backend, flags.clone()))
                };
                // Where the walk names no modes, the command line may name any.
                let chooser =
                    if shot.selection.names.is_some() { &shot.selection } else { &self.video };
                let backends = chooser.backends(plugs).into_iter();
                backends.filter(|it| self.video.has(it.mode().name)).map(on_card).collect()
            }
            CaptureKind::Listen(sound) => {
                let flags = self.sound.flags.or(&sound.selection.flags);
                let on_chip = |device: Device| {
                    let renderer = Renderer::Chip(sound, device, flags.clone());
                    case(device.name(), flags.labels_for(&device), renderer)
                };
                let devices = sound.music.playable_on(&sound.selection.devices(plugs)).into_iter();
                // A DAC's traces run to megabytes a second, so it has goldens only if it is asked for.
                let is_asked_for = self.sound.names.is_some()
                    || sound.selection.names.is_some()
                    || sound.music.own_device().is_some();
                let is_wanted =
                    |it: &Device| self.sound.has(it.name()) && (is_asked_for || !it.has_dac());
                devices.filter(is_wanted).map(on_chip).collect()
            }
        }
    }
}

impl GoldenCase<'_> {
    pub(super) fn file_name(&self, walk_stem: &str) -> String {
        let extension = if matches!(self.renderer, Renderer::Card(..)) { "png" } else { "trace" };
        format!("{walk_stem}.{}.{}.{extension}", self.capture.name, self.variant)
    }

    pub(super) fn render(&self) -> Result<Content> {
        match &self.renderer {
            Renderer::Card(shot, backend, flags) => {
                let display = shot.art.display(*backend, &flags.look()?, Motion::Still)?;
                let picture = display.show()?.picture;
                let ignored = shot.ignored.iter();
                let ignored: Vec<_> =
                    ignored.map(|area| display.reach_of(*area, &picture)).collect();
                picture::ensure_can_differ(&picture, shot.tolerance, &ignored)?;
                Ok(Content::Picture(picture, shot.tolerance, ignored))
            }
            Renderer::Chip(sound, device, flags) => {
                let performance = sound.music.perform(device, &flags.setup()?);
                trace::record(performance, sound.length).map(Content::Trace)
            }
        }
    }
}

impl Content {
    /// Decodes a pending file, which is then compared with no tolerance.
    pub(super) fn read(path: &Path, file: &[u8]) -> Result<Self> {
        Ok(match files::extension_of(path).as_str() {
            "png" => Self::Picture(Picture::decode(file)?, Tolerance::default(), Vec::new()),
            _ => Self::Trace(trace::read(file)?),
        })
    }

    pub(super) fn to_file(&self) -> Result<Vec<u8>> {
        match self {
            Self::Picture(picture, ..) => Ok(picture.to_png()),
            Self::Trace(trace) => trace::explained(trace).map(String::into_bytes),
        }
    }

    pub(super) fn mismatch_with(&self, golden: &Path) -> Option<Mismatch> {
        if !golden.exists() {
            return Some(Mismatch::Missing);
        }
        let compare = |file: Vec<u8>| match self {
            Self::Picture(now, tolerance, ignored) => {
                let golden = Picture::decode(&file)?;
                let difference = picture::compare(&golden, now, *tolerance, ignored)?;
                Ok(difference.map(|difference| Mismatch::Picture(golden, difference)))
            }
            Self::Trace(now) => Ok(trace::compare(&trace::read(&file)?, now)?.map(Mismatch::Trace)),
        };
        let compared = files::read_unnamed(golden).and_then(compare);
        compared.unwrap_or_else(|error| Some(Mismatch::Unreadable(error)))
    }
}

impl Mismatch {
    pub(super) fn in_words(&self, golden: &Path) -> String {
        match self {
            Self::Missing => format!("the golden {} is missing", golden.display()),
            Self::Unreadable(cause) => format!("{} cannot be read: {cause:#}", golden.display()),
            Self::Picture(_, difference) => difference.to_string(),
            Self::Trace(difference) => difference.summary.clone(),
        }
    }

    pub(super) fn diff(&self) -> Option<&Picture> {
        match self {
            Self::Picture(_, difference) => difference.diff(),
            _ => None,
        }
    }
}
