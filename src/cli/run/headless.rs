//! Running a game with no window, and writing what is seen and heard.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rheum_engine::game::Game;
use rheum_engine::session::{Session, SessionDisplay};
use rheum_engine::sound::SoundRecording;

use super::Run;
use crate::cli::outputs::{Kind, ensure_apart};
use crate::cli::view::WindowFlags;
use crate::files::{self, Inputs, Output};
use crate::media::GifRecorder;
use crate::walk::{GameSource, Walk};
use crate::{Plugs, terminal};
use rheum_frontend::export::{DisplayStyle, write_wav};
use rheum_frontend::flags::{chosen_backend, device_named};

#[derive(Default, serde::Serialize)]
struct Stats {
    ticks: u64,
    bytes_written: usize,
    /// The bytes that the first picture wrote, to compare the rest with.
    bytes_of_whole_screen: usize,
}

/// The files that a headless run is to write.
pub(super) struct Outputs {
    screenshot: Option<Output<'static>>,
    gif: Option<Output<'static>>,
    wav: Option<Output<'static>>,
    save: Option<Output<'static>>,
}

impl Run {
    pub(super) fn outputs(
        &self,
        source: &GameSource,
        game: &Game,
        walk: Option<&Walk>,
    ) -> Result<Outputs> {
        let outputs = [
            (&self.screenshot, "a screenshot", "png"),
            (&self.gif, "a film", "gif"),
            (&self.wav, "a recording", "wav"),
        ];
        for (path, kind, extension) in outputs {
            path.iter().try_for_each(|path| files::ensure_extension(path, kind, extension))?;
        }
        ensure!(self.gif.is_none() || self.ticks != Some(0), "a film needs at least one tick");
        if let Some(save) = &self.save {
            let whole = |path: &PathBuf| std::path::absolute(path).ok();
            let mut others = outputs.into_iter().filter_map(|(path, ..)| path.as_ref());
            let is_shared = others.any(|other| whole(other) == whole(save));
            ensure!(!is_shared, "{}: two outputs cannot have one name", save.display());
        }
        // The save of `--load` is not among the inputs that are protected, since `--save` may
        // overwrite it to carry a game on.
        let inputs = Inputs::of(self.replay.iter().chain(&self.patch))
            .and(self.flags.music_flags.files())
            .and(walk.into_iter().flat_map(Walk::media));
        let output = |path: Option<&Path>, kind: Kind| {
            let Some(path) = path else { return Ok(None) };
            if let GameSource::At(folder) = source {
                ensure_apart(path, folder, game)?;
            }
            kind.at(path, &inputs).map(Some)
        };
        Ok(Outputs {
            screenshot: output(self.screenshot.as_deref(), Kind::Png)?,
            gif: output(self.gif.as_deref(), Kind::Gif)?,
            wav: output(self.wav.as_deref(), Kind::Wav)?,
            save: output(self.save.as_deref(), Kind::Save)?,
        })
    }

    pub(super) fn run_headless(
        &self,
        mut session: Session,
        outputs: Outputs,
        plugs: &Plugs,
    ) -> Result<()> {
        let WindowFlags { video, sound, picture_flags, music_flags, .. } = &self.flags;
        let mode = video
            .as_deref()
            .or_else(|| rheum_frontend::controls::exact_mode(session.world().game(), plugs));
        let (backend, settings) = (chosen_backend(mode, plugs)?, picture_flags.look()?.settings);
        let mut display = SessionDisplay::new(backend, settings, &session)?;
        display.update(&mut session)?;
        picture_flags.check_modes(&[display.backend], plugs)?;
        let style = if self.raw { DisplayStyle::Raw } else { picture_flags.display_style() };
        let (device, setup) = (device_named(sound.as_deref(), plugs)?, music_flags.setup()?);
        let silence = "--sound none leaves nothing for --wav";
        let wav = outputs.wav.map(|file| device.map(|it| (file, it)).context(silence));
        let wav = wav.transpose()?;

        let (mut recording, mut staged) = (SoundRecording::default(), Vec::new());
        let mut stats =
            Stats { bytes_of_whole_screen: display.bytes_written(), ..Stats::default() };
        let mut play = |recorder: Option<&mut GifRecorder<&mut BufWriter<File>>>| {
            self.play(&mut session, &mut display, &mut recording, &mut stats, recorder)
        };
        match outputs.gif {
            None => play(None)?,
            Some(gif) => staged.push(gif.stage_with(|out| {
                let mut recorder = GifRecorder::new(out, style);
                play(Some(&mut recorder))?;
                recorder.finish()
            })?),
        }
        if let Some((file, device)) = wav {
            staged.push(file.stage_with(|out| write_wav(recording.perform(&device, &setup), out))?);
        }
        if let Some(file) = outputs.screenshot {
            staged.push(file.stage(&style.screenshot(display.screen())?.to_png())?);
        }
        if let Some(file) = outputs.save {
            staged.push(file.stage(&session.world().save()?)?);
        }
        files::commit(staged)?;
        if self.stats {
            terminal::print(serde_json::to_string(&stats)?)?;
        }
        Ok(())
    }

    fn play(
        &self,
        session: &mut Session,
        display: &mut SessionDisplay,
        recording: &mut SoundRecording,
        stats: &mut Stats,
        mut recorder: Option<&mut GifRecorder<impl Write>>,
    ) -> Result<()> {
        for _ in 0..self.ticks.unwrap_or(u64::MAX) {
            if self.ticks.is_none() && !session.is_replaying() {
                break;
            }
            let generation = session.generation();
            session.tick().into_iter().for_each(terminal::note);
            if session.generation() != generation {
                recording.cut();
            }
            recording.add_tick(session.world());
            let has_changed = display.update(session)?;
            stats.ticks += 1;
            stats.bytes_written += display.bytes_written();
            recorder
                .iter_mut()
                .try_for_each(|recorder| recorder.add_tick(display.screen(), has_changed))?;
        }
        Ok(())
    }
}
