//! `rheum compare`.

mod subject;

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use rheum_audio::Device;
use rheum_video::{Backend, Picture};

use self::subject::Subject;
use super::outputs::{Kind, ensure_apart};
use crate::files::{self, Inputs, Output};
use crate::media::{Page, PictureSection, Recording, TuneSection, contact_sheet};
use crate::walk::{self, Capture, CaptureKind, GameSource, Shot, Walk};
use crate::{Plugs, terminal};
use rheum_engine::game::{AsepriteFile, Game};
use rheum_engine::sound::SoundSetup;
use rheum_frontend::export::DisplayStyle;
use rheum_frontend::flags::format_of;
use rheum_frontend::flags::{
    SoundFlags, VideoFlagLists, VideoFlags, ensure_playable, refuse_flags,
};
use rheum_frontend::input::{Art, Music};

const USUAL_SECONDS: u64 = 90;

type Sources = (Vec<Subject>, Vec<Arc<Music>>);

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
    /// Pictures, dumps, tunes and samples, and games or .walk files for their shots [default: the test card and its tune]
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// A .png contact sheet, or a .html page; a very large page gets a folder of files beside it
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The video modes, with commas between them [default: all]
    #[arg(long, value_name = "MODES", value_delimiter = ',')]
    video: Vec<String>,
    /// The sound devices, with commas between them [default: all without a DAC, and dac for a sample]
    #[arg(long, value_name = "DEVICES", value_delimiter = ',')]
    sound: Vec<String>,
    /// How much of each tune the page's players hold [default: 90]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=900))]
    seconds: Option<u64>,
    #[command(flatten)]
    picture_flags: VideoFlagLists,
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
        let backends = if self.video.is_empty() {
            plugs.backends().to_vec()
        } else {
            self.video.iter().filter_map(|name| plugs.backend(name)).collect()
        };
        picture_flags.check_modes(&backends, plugs)?;
        let mut comparison = Comparison::new(plugs, &backends, picture_flags.clone(), music_flags)?;
        if !self.sound.is_empty() {
            comparison.devices = self.sound.iter().filter_map(|name| plugs.device(name)).collect();
            comparison.are_devices_named = true;
        }
        comparison.length = self.seconds.map_or(comparison.length, Duration::from_secs);
        if !self.sources.is_empty() {
            (comparison.subjects, comparison.tunes) =
                self.read_sources(format, &backends, plugs)?;
        }

        picture_flags
            .check_arts(&comparison.subjects.iter().map(Subject::art).collect::<Vec<_>>())?;
        if comparison.devices.is_empty() {
            ensure!(
                !comparison.subjects.is_empty(),
                "there is nothing to compare with --sound none"
            );
            comparison.tunes.clear();
        } else {
            music_flags.check_devices(&comparison.devices, plugs)?;
        }
        comparison.tunes.iter().try_for_each(|tune| ensure_playable(tune, &comparison.devices))?;
        if let [tune] = &comparison.tunes[..] {
            music_flags.check_music(tune)?;
            music_flags.note_on_tunes(tune).into_iter().for_each(terminal::note);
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

    fn read_sources(
        &self,
        format: Format,
        backends: &[&'static dyn Backend],
        plugs: &Plugs,
    ) -> Result<Sources> {
        let (mut subjects, mut tunes, mut games) = (Vec::new(), Vec::new(), Games::default());
        for path in &self.sources {
            let is_walked = path.is_dir() || walk::is_walk(path);
            let (bytes, name) =
                (if is_walked { Vec::new() } else { files::read(path)? }, path.display());
            let is_named_as_dump = files::extension_of(path) == "bin";
            let has_dump_size =
                backends.iter().any(|it| it.mode().layout.dump_bytes() == bytes.len());
            let as_dump = || {
                Subject::of_dump(
                    path,
                    &bytes,
                    backends,
                    !self.video.is_empty(),
                    &self.picture_flags,
                )
            };
            // A dump has no signature, and may begin with any format's by chance.
            if is_named_as_dump && has_dump_size {
                subjects.push(as_dump()?);
            } else if is_walked || Game::recognises(&bytes) {
                for capture in self.captures_at(path, &mut games, plugs)? {
                    match capture.kind {
                        CaptureKind::Shot(shot) => subjects.extend(of_shot(shot, backends)),
                        CaptureKind::Listen(sound) if format == Format::Html => {
                            tunes.push(sound.music);
                        }
                        CaptureKind::Listen(_) => {}
                    }
                }
            } else if Picture::recognises(&bytes) || AsepriteFile::recognises(&bytes) {
                subjects
                    .extend(Subject::new(&Art::from_bytes(path, bytes, None)?.into(), backends));
            } else if Art::recognises(&bytes) {
                subjects.push(as_dump()?);
            } else if let Some(music) =
                Music::from_bytes(path, &bytes, self.music_flags.music_options())?
            {
                ensure!(
                    format == Format::Html,
                    "{name}: a .png sheet cannot hold music; write a .html page"
                );
                tunes.push(music.into());
            } else if is_named_as_dump {
                subjects.push(as_dump()?);
            } else {
                bail!("{name}: this is neither a picture nor music in a format that rheum reads");
            }
        }
        Ok((subjects, tunes))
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

/// A walk's dump is shown only in the mode that the walk read it for.
fn of_shot(shot: Shot, backends: &[&'static dyn Backend]) -> Option<Subject> {
    if !shot.art.is_dump() {
        return Subject::new(&shot.art, backends);
    }
    let own = backends.iter().copied().filter(|it| shot.selection.has(it.mode().name));
    Some(Subject::new(&shot.art, &own.collect::<Vec<_>>())?.with_flags(shot.selection.flags))
}

/// Some sources, and the modes and devices to put them through.
pub(super) struct Comparison {
    subjects: Vec<Subject>,
    tunes: Vec<Arc<Music>>,
    devices: Vec<Device>,
    are_devices_named: bool,
    picture_flags: VideoFlagLists,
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
        Self::new(plugs, plugs.backends(), VideoFlagLists::of(picture), music)
    }

    /// It holds the test card and its tune until it is given others.
    fn new(
        plugs: &Plugs,
        backends: &[&'static dyn Backend],
        picture_flags: VideoFlagLists,
        music: &SoundFlags,
    ) -> Result<Self> {
        Ok(Self {
            subjects: Vec::from_iter(Subject::new(&Art::test_card().into(), backends)),
            tunes: vec![crate::bundled::test_tune()?.into()],
            devices: plugs.devices().to_vec(),
            are_devices_named: false,
            finish: picture_flags.common().display_style(),
            picture_flags,
            setup: music.setup()?,
            length: Duration::from_secs(USUAL_SECONDS),
        })
    }

    fn picture_steps(&self) -> usize {
        self.subjects.iter().map(|subject| subject.steps(&self.picture_flags)).sum()
    }

    fn devices_for(&self, tune: &Music) -> Vec<Device> {
        if self.are_devices_named {
            tune.playable_on(&self.devices)
        } else {
            tune.usual_among(&self.devices)
        }
    }

    fn write_sheet(&self, output: Output) -> Result<()> {
        let bar = terminal::progress_bar(self.picture_steps());
        let lineups = self.subjects.par_iter().map(|it| it.lineup(&self.picture_flags, &bar));
        let sheet = contact_sheet(&lineups.collect::<Result<Vec<_>>>()?, self.finish)?;
        output.write(&sheet.to_png())
    }

    pub(super) fn write_page(&self, output: Output) -> Result<()> {
        let recordings: usize = self.tunes.iter().map(|tune| self.devices_for(tune).len()).sum();
        let bar = terminal::progress_bar(self.picture_steps() + recordings);
        let picture = |subject: &Subject| {
            PictureSection::new(&subject.lineup(&self.picture_flags, &bar)?, self.finish)
        };
        let tune = |tune: &Arc<Music>| {
            let record = |device| Recording::new(tune, device, &self.setup, self.length);
            let devices = self.devices_for(tune);
            let recordings = devices.par_iter().map(record).inspect(|_| bar.inc(1));
            TuneSection::new(tune, &recordings.collect::<Result<Vec<_>>>()?)
        };
        let page = Page {
            pictures: self.subjects.par_iter().map(picture).collect::<Result<_>>()?,
            tunes: self.tunes.par_iter().map(tune).collect::<Result<_>>()?,
        };
        let name = format!("{}_files", files::name_of(&output.path().with_extension("")));
        let ((html, linked), folder) = (page.to_html(&name)?, output.path().with_file_name(&name));
        for (name, bytes) in &linked {
            files::write_with_folders(&folder.join(name), bytes)?;
        }
        output.write(html.as_bytes())?;
        if !linked.is_empty() {
            let folder = folder.display();
            terminal::note(format_args!(
                "the page is large, so its pictures and sound are in {folder}"
            ));
        }
        Ok(())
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
