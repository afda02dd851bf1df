//! Performs a whole walk once, and keeps what it looks at and listens to.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::approach::Approach;
use super::player::BadStep;
use super::step::{Line, Selection, Step, Tolerance};
use super::tape::Tape;
use super::{Player, Walk, phrase};
use crate::Plugs;
use crate::flags::{SoundFlags, VideoFlags};
use crate::media::input::{Art, Music};
use crate::plugs::NO_SOUND;
use rheum_engine::game::{Game, Rect, duration_of};
use rheum_engine::world::{Locale, World};

/// One performance of a walk.
pub(crate) struct RunResult {
    pub captures: Vec<Capture>,
    pub tape: Tape,
    /// The step that the game did not bear out. None after it was taken.
    pub failure: Option<anyhow::Error>,
    /// The steps that fell short, and passed only because an earlier rheum may have written them.
    pub excused: Vec<String>,
}

/// A `shot` or a `listen`, before any card or chip has had it.
pub(crate) struct Capture {
    pub name: String,
    /// Such as `win.walk:12: shot inn`.
    pub step: String,
    pub subject: Subject,
}

pub(crate) enum Subject {
    Sight(Sight),
    Sound(Sound),
}

pub(crate) struct Sight {
    pub art: Arc<Art>,
    pub selection: Selection<VideoFlags>,
    pub leeway: Leeway,
}

/// In what a picture may differ from its golden.
#[derive(Clone, Default)]
pub(crate) struct Leeway {
    pub tolerance: Tolerance,
    /// In pixels of the frame.
    pub ignored: Vec<Rect>,
}

pub(crate) struct Sound {
    pub music: Arc<Music>,
    /// `None` is all of it.
    pub length: Option<Duration>,
    pub selection: Selection<SoundFlags>,
}

struct Stage<'a> {
    plugs: &'a Plugs,
    /// From the command line.
    sound_flags: &'a SoundFlags,
    player: Option<Player>,
    /// What `show` and `play` have put before the game.
    art: Option<Arc<Art>>,
    music: Option<Arc<Music>>,
    video: Selection<VideoFlags>,
    sound: Selection<SoundFlags>,
    leeway: Leeway,
    reader: Locale,
}

enum StepResult {
    Nothing,
    Captured(String, Subject),
    Failed(anyhow::Error),
}

impl Walk {
    /// It is an error if the walk itself is at fault, or a file that it names.
    pub(crate) fn perform(
        &self,
        game: Option<Arc<Game>>,
        sound_flags: &SoundFlags,
        plugs: &Plugs,
    ) -> Result<RunResult> {
        let mut stage = Stage {
            plugs,
            sound_flags,
            player: game.map(|game| Player::new(World::new(game))),
            art: None,
            music: None,
            video: Selection::default(),
            sound: Selection::default(),
            leeway: Leeway::default(),
            reader: Locale::default(),
        };
        let (mut captures, mut failure) = (Vec::new(), None);
        for line in &self.lines {
            let step = || format!("{}: {}", self.place_of(line), line.text);
            match stage.take(line).with_context(|| self.place_of(line))? {
                StepResult::Nothing => {}
                StepResult::Captured(name, subject) => {
                    captures.push(Capture { name, step: step(), subject });
                }
                StepResult::Failed(cause) => {
                    failure = Some(cause.context(step()));
                    break;
                }
            }
        }
        let (mut tape, mut excused) = (Tape::new(), Vec::new());
        if let Some(mut player) = stage.player {
            let at_end = || format!("{}: after the last step", self.path.display());
            failure = failure.or_else(|| player.finish().with_context(at_end).err());
            let in_words = |(line, why)| format!("{}:{line}: {why}", self.path.display());
            excused.extend(player.take_excused().into_iter().map(in_words));
            tape = player.into_tape();
        }
        Ok(RunResult { captures, tape, failure, excused })
    }
}

impl Stage<'_> {
    fn player(&mut self) -> Result<&mut Player> {
        self.player.as_mut().context("this step needs a game")
    }

    fn take(&mut self, line: &Line) -> Result<StepResult> {
        match &line.step {
            Step::Move(step) => {
                (self.art, self.music) = (None, None);
                return match self.player()?.take(step, line.number) {
                    Ok(()) => Ok(StepResult::Nothing),
                    Err(cause) if cause.is::<BadStep>() => Err(cause),
                    Err(cause) => Ok(StepResult::Failed(cause)),
                };
            }
            Step::Shot(name) => return Ok(StepResult::Captured(name.clone(), self.look(name)?)),
            Step::Listen(name, ticks) => return self.listen(name, *ticks, line.number),
            Step::Show(path) => {
                let only_mode = match self.video.backends(self.plugs)[..] {
                    [mode] => Some(mode),
                    _ => None,
                };
                self.art = Some(Arc::new(Art::read(path, only_mode)?));
            }
            Step::Play(path) => {
                let tick_rate = self.sound_flags.tick_rate.or(self.sound.flags.tick_rate);
                self.music = Some(Arc::new(Music::read(path, tick_rate)?));
            }
            Step::Video(video) => self.choose_video(video)?,
            Step::Sound(sound) => self.choose_sound(sound)?,
            &Step::Language(code) => {
                self.player()?.world().game().ensure_language(code)?;
                self.reader = Locale::of(Some(code));
            }
            Step::Tolerance(tolerance) => self.leeway.tolerance = *tolerance,
            Step::Ignore(Some(area)) => self.leeway.ignored.push(*area),
            Step::Ignore(None) => self.leeway.ignored.clear(),
        }
        Ok(StepResult::Nothing)
    }

    fn choose_video(&mut self, video: &Selection<VideoFlags>) -> Result<()> {
        let known: Vec<_> = self.plugs.backends().iter().map(|it| it.mode().name).collect();
        ensure_known(video, "video mode", &known)?;
        video.check(self.plugs)?;
        self.video = video.clone();
        Ok(())
    }

    fn choose_sound(&mut self, sound: &Selection<SoundFlags>) -> Result<()> {
        let names = self.plugs.devices().iter().map(rheum_audio::Device::name);
        ensure_known(sound, "sound device", &names.chain([NO_SOUND]).collect::<Vec<_>>())?;
        sound.check(self.plugs)?;
        self.sound = sound.clone();
        Ok(())
    }

    fn look(&mut self, name: &str) -> Result<Subject> {
        let art = if let Some(art) = self.art.clone() {
            art
        } else {
            let mut world = self.player()?.world().clone();
            Arc::new(world.read_as(&mut self.reader, |world| Art::of_world(name, world)))
        };
        Ok(Subject::Sight(Sight {
            art,
            selection: self.video.clone(),
            leeway: self.leeway.clone(),
        }))
    }

    fn listen(&mut self, name: &str, ticks: Option<u64>, line: usize) -> Result<StepResult> {
        let music = match (self.music.clone(), ticks) {
            (Some(music), _) => music,
            (None, None) => bail!("a game has no end to listen for; add a time, such as 5 seconds"),
            (None, Some(ticks)) => match self.player()?.listen(ticks, line) {
                Ok(cues) => Arc::new(Music::of_game(name, cues)),
                Err(cause) => return Ok(StepResult::Failed(cause)),
            },
        };
        let devices = self.sound.devices(self.plugs);
        if !devices.is_empty() {
            crate::flags::ensure_playable(&music, &devices)?;
        }
        let sound = Sound { music, length: ticks.map(duration_of), selection: self.sound.clone() };
        Ok(StepResult::Captured(name.into(), Subject::Sound(sound)))
    }
}

fn ensure_known<Flags>(selection: &Selection<Flags>, kind: &str, known: &[&str]) -> Result<()> {
    for name in selection.names.iter().flatten() {
        let hint = phrase::suggestion(name, known);
        let hint = if hint.is_empty() { format!("; there are {}", known.join(", ")) } else { hint };
        ensure!(known.contains(&name.as_str()), anyhow!("there is no {kind} `{name}`{hint}"));
    }
    Ok(())
}
