//! The files of register writes that `rheum play` makes for other programs and for DOS.

use std::num::NonZeroU32;

use rheum_audio::{ExportError, LogExport, LogOptions, Repeat, Voices, VolumeModifier};

use super::Rendering;

/// A format, with the rate of its clock where there is a choice.
#[derive(Clone, Copy)]
pub(super) enum RegisterFile {
    Vgm(Option<NonZeroU32>),
    Vgz(Option<NonZeroU32>),
    Imf(NonZeroU32),
    Com,
    Exe,
}

impl RegisterFile {
    /// An IMF file at `rate_hz`, or else at the speed that players assume for its extension.
    pub(super) fn imf(extension: &str, rate_hz: Option<NonZeroU32>) -> Self {
        Self::Imf(rate_hz.unwrap_or(LogOptions::for_extension(extension).tick_rate_hz))
    }

    /// The file's bytes. Whatever it cannot keep is added to `notes`.
    pub(super) fn make(
        self,
        rendering: &Rendering,
        notes: &mut Vec<&'static str>,
    ) -> Result<Vec<u8>, ExportError> {
        let (music, loops) = (rendering.music, rendering.options.flags.loops);
        if let Some(format) = self.too_slow_for_samples().filter(|_| music.is_sample()) {
            return Err(ExportError::Samples(format));
        }
        let repeats = match loops {
            Some(repeat) => repeat == Repeat::Forever,
            None => matches!(self, Self::Com | Self::Exe) || music.is_meant_to_loop(),
        };
        let looped = music.loop_range().filter(|_| repeats);
        let export = match (self, looped.clone()) {
            (Self::Imf(_), Some(looped)) if music.as_log().is_none() => {
                rendering.played(Repeat::ONCE)?.ending_at(looped.end)
            }
            (_, Some(looped)) => match rendering.own_writes()? {
                Some(export) => export,
                None => LogExport::looped(rendering.perform_times(Repeat::Forever), looped)?,
            },
            (_, None) => rendering.played(loops.filter(|_| !repeats).unwrap_or(Repeat::ONCE))?,
        };
        let export = export.with_tags(music.title(), music.author());
        let bytes = match self {
            Self::Vgm(frame_rate_hz) => return export.to_vgm(frame_rate_hz),
            Self::Vgz(frame_rate_hz) => return export.to_vgz(frame_rate_hz),
            Self::Imf(tick_rate_hz) => export.to_imf(tick_rate_hz)?,
            Self::Com => export.to_dos_com()?,
            Self::Exe => export.to_dos_exe()?,
        };

        if music.as_log().is_some_and(|log| log.volume() != VolumeModifier::default()) {
            notes.push("the log's volume field is left out, since a real card has no such control");
        }
        if matches!(self, Self::Imf(_)) {
            if looped.is_some_and(|looped| looped.start.as_millis() > 0) {
                notes.push(
                    "IMF has no loop point, so a game that repeats it plays the intro each time",
                );
            }
            if bytes.starts_with(&[0, 0]) {
                notes.push("this is IMF type 0, with no tags, since type 1 holds only 64 KB");
            }
        }
        Ok(bytes)
    }

    fn too_slow_for_samples(self) -> Option<&'static str> {
        match self {
            Self::Vgm(rate) | Self::Vgz(rate) => rate.map(|_| "a VGM file on a frame clock"),
            Self::Imf(_) => Some("an IMF file"),
            Self::Com | Self::Exe => Some("a DOS player"),
        }
    }
}

impl Rendering<'_> {
    /// The music written out so many times, with no loop.
    fn played(&self, repeat: Repeat) -> Result<LogExport, ExportError> {
        let own = if repeat == Repeat::ONCE { self.own_writes()? } else { None };
        own.map_or_else(|| LogExport::once(self.perform_times(repeat)), |it| Ok(it.without_loop()))
    }

    /// A log's writes, at the times that its file gives them, unless some must be changed.
    fn own_writes(&self) -> Result<Option<LogExport>, ExportError> {
        let Some(log) = self.music.as_log().filter(|_| self.muted == Voices::default()) else {
            return Ok(None);
        };
        let log = self.setup.psg.into_iter().fold(log.clone(), rheum_audio::Log::with_psg);
        LogExport::of_log(&log).map(Some)
    }
}
