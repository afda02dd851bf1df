//! `rheum compare`.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;
use rheum_audio::Device;
use rheum_video::{Backend, Picture};

use super::format_of;
use super::outputs::{Kind, ensure_apart};
use crate::files::{self, Inputs, Output};
use crate::flags::{SoundFlags, VideoFlags, ensure_playable, refuse_flags};
use crate::media::export::{
    DisplayStyle, Page, PictureSection, Recording, TuneSection, contact_sheet,
};
use crate::media::input::{Art, ArtDisplay, Look, Motion, Music};
use crate::walk::{self, Capture, CaptureKind, GameSource, Walk};
use crate::{Plugs, terminal};
use rheum_engine::game::Game;
use rheum_engine::sound::SoundSetup;

const USUAL_SECONDS: u64 = 90;

type Sources = (Vec<Arc<Art>>, Vec<Arc<Music>>);

/// The games that have been opened, so that each is compiled once however many walks play it.
#[derive(Default)]
struct Games(BTreeMap<GameSource, Arc<Game>>);

impl Games {
    fn open(&mut self, source: &GameSource) -> Result<Arc<Game>> {
        // Walks in different folders spell the path of one game differently.
        let key = match source {
            GameSource::At(path) => path.canonicalize().map_or(source.clone(), GameSource::At),
            GameSource::BuiltIn => GameSource::BuiltIn,
        };
        Ok(match self.0.entry(key) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => new.insert(Arc::new(source.open()?.0)).clone(),
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
enum Format {
    Png,
    Html,
}

#[derive(clap::Args)]
pub(super) struct Compare {
    /// Pictures, tunes and WAV files, and games or .walk files for their shots [default: the test card and its tune]
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// A .png contact sheet, or a .html page that holds all that it needs
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The video modes, with commas between them [default: all]
    #[arg(long, value_name = "MODES", value_delimiter = ',')]
    video: Vec<String>,
    /// The sound devices, with commas between them [default: all without a DAC, and dac for a WAV]
    #[arg(long, value_name = "DEVICES", value_delimiter = ',')]
    sound: Vec<String>,
    /// How much of each tune the page's players hold [default: 90]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=900))]
    seconds: Option<u64>,
    #[command(flatten)]
    picture_flags: VideoFlags,
    #[command(flatten)]
    music_flags: SoundFlags,
}

impl Compare {
    pub(super) fn run(&self, plugs: &Plugs) -> Result<()> {
        let Self { picture_flags, music_flags, .. } = self;
        let format = format_of(&self.output)?;
        let kind = if format == Format::Html { Kind::Page } else { Kind::Png };
        let output = kind.at(
            &self.output,
            &Inputs::of(&self.sources).and(music_flags.files()).and(picture_flags.files()),
        )?;
        let mut comparison = Comparison::of_test_card(plugs, picture_flags, music_flags)?;
        if !self.video.is_empty() {
            comparison.backends =
                self.video.iter().filter_map(|name| plugs.backend(name)).collect();
        }
        if !self.sound.is_empty() {
            comparison.devices = self.sound.iter().filter_map(|name| plugs.device(name)).collect();
            comparison.are_devices_named = true;
        }
        comparison.length = self.seconds.map_or(comparison.length, Duration::from_secs);
        if !self.sources.is_empty() {
            (comparison.arts, comparison.tunes) = self.read_sources(format, plugs)?;
        }

        picture_flags.check_modes(&comparison.backends, plugs)?;
        comparison.arts.iter().try_for_each(|art| picture_flags.check_art(art))?;
        if comparison.devices.is_empty() {
            comparison.tunes.clear();
        } else {
            music_flags.check_devices(&comparison.devices, plugs)?;
        }
        comparison.tunes.iter().try_for_each(|tune| ensure_playable(tune, &comparison.devices))?;
        if let [tune] = &comparison.tunes[..] {
            music_flags.check_music(tune)?;
        }
        match format {
            Format::Html => comparison.write_page(output),
            Format::Png => {
                refuse_flags(
                    "a .png sheet, which holds no music",
                    &[("--seconds", self.seconds.is_some())],
                )?;
                comparison.write_sheet(output)
            }
        }
    }

    fn read_sources(&self, format: Format, plugs: &Plugs) -> Result<Sources> {
        let (mut arts, mut tunes, mut games) = (Vec::new(), Vec::new(), Games::default());
        for path in &self.sources {
            let is_walked = path.is_dir() || files::extension_of(path) == walk::EXTENSION;
            let (bytes, name) =
                (if is_walked { Vec::new() } else { files::read(path)? }, path.display());
            if is_walked || Game::recognises(&bytes) {
                for capture in self.captures_at(path, &mut games, plugs)? {
                    match capture.kind {
                        CaptureKind::Shot(shot) if !shot.art.is_dump() => arts.push(shot.art),
                        CaptureKind::Listen(sound) if format == Format::Html => {
                            tunes.push(sound.music);
                        }
                        _ => {}
                    }
                }
            } else if Picture::recognises(&bytes) {
                arts.push(Art::from_bytes(path, bytes, None)?.into());
            } else if let Some(music) = Music::from_bytes(path, &bytes, self.music_flags.tick_rate)?
            {
                ensure!(
                    format == Format::Html,
                    "{name}: a .png sheet cannot hold music; write a .html page"
                );
                tunes.push(music.into());
            } else {
                bail!("{name}: this is neither a picture nor music in a format that rheum reads");
            }
        }
        Ok((arts, tunes))
    }

    /// The captures of a walk, or of all the walks in a folder. A game with no shot gives its
    /// opening.
    fn captures_at(&self, path: &Path, games: &mut Games, plugs: &Plugs) -> Result<Vec<Capture>> {
        let found = files::find(path, walk::EXTENSION)?;
        let mut walks = found.iter().map(|path| Walk::read(path)).collect::<Result<Vec<_>>>()?;
        walks.retain(|walk| walk.capture_names().next().is_some());
        if walks.is_empty() {
            ensure!(found != [path], "{}: there is no shot or listen in this walk", path.display());
            walks.push(Walk::of_opening(path)?);
        }
        let mut captures = Vec::new();
        for walk in walks {
            Inputs::of(walk.media()).ensure_apart_from(&self.output)?;
            let source = walk.game_unless(None)?;
            let game = source.as_ref().map(|source| games.open(source)).transpose()?;
            if let (Some(GameSource::At(folder)), Some(game)) = (&source, &game) {
                ensure_apart(&self.output, folder, game)?;
            }
            let run = walk.perform(game, &self.music_flags, plugs)?;
            captures.extend(run.failure.map_or(Ok(run.captures), Err)?);
        }
        Ok(captures)
    }
}

/// Some sources, and the modes and devices to put them through.
pub(super) struct Comparison {
    arts: Vec<Arc<Art>>,
    tunes: Vec<Arc<Music>>,
    backends: Vec<&'static dyn Backend>,
    devices: Vec<Device>,
    are_devices_named: bool,
    look: Look,
    finish: DisplayStyle,
    setup: SoundSetup,
    /// The most of a tune that is recorded.
    length: Duration,
}

impl Comparison {
    pub(super) fn of_test_card(
        plugs: &Plugs,
        picture: &VideoFlags,
        music: &SoundFlags,
    ) -> Result<Self> {
        Ok(Self {
            arts: vec![Art::test_card().into()],
            tunes: vec![Music::test_card()?.into()],
            backends: plugs.backends().to_vec(),
            devices: plugs.devices().to_vec(),
            are_devices_named: false,
            look: picture.look()?,
            finish: picture.display_style(),
            setup: music.setup()?,
            length: Duration::from_secs(USUAL_SECONDS),
        })
    }

    fn displays(&self, art: &Art, bar: &ProgressBar) -> Result<Vec<ArtDisplay>> {
        let displays = self
            .backends
            .par_iter()
            .map(|&backend| art.display(backend, &self.look, Motion::Still));
        displays.inspect(|_| bar.inc(1)).collect()
    }

    fn devices_for(&self, tune: &Music) -> Vec<Device> {
        if self.are_devices_named {
            tune.playable_on(&self.devices)
        } else {
            tune.usual_among(&self.devices)
        }
    }

    fn write_sheet(&self, output: Output) -> Result<()> {
        let bar = terminal::progress_bar(self.arts.len() * self.backends.len());
        let pictures = self.arts.par_iter().map(|art| Ok((art.name(), self.displays(art, &bar)?)));
        let sheet = contact_sheet(&pictures.collect::<Result<Vec<_>>>()?, self.finish)?;
        output.write(&sheet.to_png())
    }

    pub(super) fn write_page(&self, output: Output) -> Result<()> {
        let recordings: usize = self.tunes.iter().map(|tune| self.devices_for(tune).len()).sum();
        let bar = terminal::progress_bar(self.arts.len() * self.backends.len() + recordings);
        let picture = |art: &Arc<Art>| {
            PictureSection::new(art.name(), &self.displays(art, &bar)?, self.finish)
        };
        let tune = |tune: &Arc<Music>| {
            let record = |device| Recording::new(tune, device, &self.setup, self.length);
            let devices = self.devices_for(tune);
            let recordings = devices.par_iter().map(record).inspect(|_| bar.inc(1));
            TuneSection::new(tune, &recordings.collect::<Result<Vec<_>>>()?)
        };
        let page = Page {
            pictures: self.arts.par_iter().map(picture).collect::<Result<_>>()?,
            tunes: self.tunes.par_iter().map(tune).collect::<Result<_>>()?,
        };
        output.write(page.to_html()?.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_game_is_compiled_once_however_its_path_is_spelled() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["one", "two"] {
            fs::create_dir(folder.path().join(name)).unwrap();
            fs::write(folder.path().join(name).join("a.rheum"), "room hall { }").unwrap();
        }
        let mut games = Games::default();
        let [first, again, other] = ["one", "two/../one", "two"]
            .map(|path| games.open(&GameSource::At(folder.path().join(path))).unwrap());
        assert!(Arc::ptr_eq(&first, &again));
        assert!(!Arc::ptr_eq(&first, &other));
    }
}
