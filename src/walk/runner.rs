//! Runs a whole walk once, and collects its shots and listens.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::approach::Controller;
use super::file::Walk;
use super::phrase;
use super::player::{BadStep, Player};
use super::step::{Selection, Step, Tolerance, WalkLine};
use super::tape::Tape;
use crate::Plugs;
use rheum_engine::game::{Game, Rect, duration_of};
use rheum_engine::world::{Locale, World};
use rheum_frontend::NO_SOUND;
use rheum_frontend::flags::{SoundFlags, VideoFlags};
use rheum_frontend::input::{Art, Music, MusicOptions};
use rheum_frontend::tape as page;

/// What one run of a walk produced.
pub(crate) struct RunResult {
    pub captures: Vec<Capture>,
    pub tape: Tape,
    /// The error of the first step that failed. No step after it was run.
    pub failure: Option<anyhow::Error>,
    /// The line of that step.
    pub failed_line: Option<usize>,
    /// The steps that fell short, and passed only because an earlier rheum may have written them.
    pub excused: Vec<String>,
}

/// A `shot` or a `listen`, before it is rendered on any card or chip.
pub(crate) struct Capture {
    pub name: String,
    /// The step's location and text, such as `win.walk:12: shot inn`.
    pub step: String,
    /// The entries of the tape that the step has added.
    pub entries: Range<usize>,
    pub kind: CaptureKind,
}

pub(crate) enum CaptureKind {
    Shot(Shot),
    Listen(Listen),
}

/// The picture of a `shot`, with the modes and the tolerance that were in force.
pub(crate) struct Shot {
    pub art: Arc<Art>,
    pub selection: Selection<VideoFlags>,
    pub tolerance: Tolerance,
    /// The areas that may differ from the golden, in pixels of the frame.
    pub ignored: Vec<Rect>,
}

/// The music of a `listen`, with the devices that were in force.
pub(crate) struct Listen {
    pub music: Arc<Music>,
    /// How much of the music to record. `None` is the whole tune.
    pub length: Option<Duration>,
    pub selection: Selection<SoundFlags>,
}

/// The settings that a walk's steps have made so far, and the game that it plays.
struct Runner<'a> {
    plugs: &'a Plugs,
    /// The sound flags from the command line, which override the walk's own.
    sound_flags: &'a SoundFlags,
    player: Option<Player>,
    /// What `show` and `play` have loaded. Shots and listens take these until the next step in a
    /// game.
    art: Option<Arc<Art>>,
    music: Option<Arc<Music>>,
    video: Selection<VideoFlags>,
    sound: Selection<SoundFlags>,
    tolerance: Tolerance,
    ignored: Vec<Rect>,
    locale: Locale,
}

enum StepResult {
    Nothing,
    Captured(String, Box<CaptureKind>),
    Failed(anyhow::Error),
}

impl Walk {
    /// Runs the walk. A step that the game does not bear out is a [`RunResult::failure`]; an `Err`
    /// means that the walk itself is at fault, or a file that it names.
    pub(crate) fn perform(
        &self,
        game: Option<Arc<Game>>,
        sound_flags: &SoundFlags,
        plugs: &Plugs,
    ) -> Result<RunResult> {
        let mut runner = Runner {
            plugs,
            sound_flags,
            player: game.map(|game| Player::new(World::new(game))),
            art: None,
            music: None,
            video: Selection::default(),
            sound: Selection::default(),
            tolerance: Tolerance::default(),
            ignored: Vec::new(),
            locale: Locale::default(),
        };
        let (mut captures, mut failure, mut failed_line) = (Vec::new(), None, None);
        for line in &self.lines {
            let step = || format!("{}: {}", self.location_of(line), line.text);
            let start = runner.tape_length();
            match runner.run_step(line).with_context(|| self.location_of(line))? {
                StepResult::Nothing => {}
                StepResult::Captured(name, kind) => {
                    let entries = start..runner.tape_length();
                    captures.push(Capture { name, step: step(), entries, kind: *kind });
                }
                StepResult::Failed(cause) => {
                    (failure, failed_line) = (Some(cause.context(step())), Some(line.number));
                    break;
                }
            }
        }
        let (mut tape, mut excused) = (Tape::new(), Vec::new());
        if let Some(mut player) = runner.player {
            let at_end = || format!("{}: after the last step", self.path.display());
            failure = failure.or_else(|| player.finish().with_context(at_end).err());
            let in_words = |(line, why)| format!("{}:{line}: {why}", self.path.display());
            excused.extend(player.take_excused().into_iter().map(in_words));
            tape = player.into_tape();
        }
        Ok(RunResult { captures, tape, failure, failed_line, excused })
    }

    /// Runs the walk, which must pass, and gives what a web page needs to replay it.
    pub(crate) fn tape_for_page(&self, game: Arc<Game>, plugs: &Plugs) -> Result<page::Tape> {
        let RunResult { captures, tape, failure, .. } =
            self.perform(Some(game), &SoundFlags::default(), plugs)?;
        failure.map_or(Ok(()), Err)?;
        let marks = captures.into_iter().map(|it| page::Mark { name: it.name, events: it.entries });
        page::Tape::new(tape.into_iter().map(|it| it.event), marks.collect())
    }
}

impl Runner<'_> {
    fn player(&mut self) -> Result<&mut Player> {
        self.player.as_mut().context("this step needs a game")
    }

    fn tape_length(&self) -> usize {
        self.player.as_ref().map_or(0, Player::tape_length)
    }

    fn run_step(&mut self, line: &WalkLine) -> Result<StepResult> {
        match &line.step {
            Step::Game(step) => {
                (self.art, self.music) = (None, None);
                return match self.player()?.run_step(step, line.number) {
                    Ok(()) => Ok(StepResult::Nothing),
                    Err(cause) if cause.is::<BadStep>() => Err(cause),
                    Err(cause) => Ok(StepResult::Failed(cause)),
                };
            }
            Step::Shot(name) => {
                return Ok(StepResult::Captured(name.clone(), self.shot(name)?.into()));
            }
            Step::Listen(name, ticks) => return self.listen(name, *ticks, line.number),
            Step::Show(path) => {
                let only_mode = match self.video.backends(self.plugs)[..] {
                    [mode] => Some(mode),
                    _ => None,
                };
                self.art = Some(Arc::new(Art::read(path, only_mode)?));
            }
            Step::Play(path) => {
                self.music = Some(Arc::new(Music::read(path, self.music_options())?));
            }
            Step::Video(video) => self.choose_video(video)?,
            Step::Sound(sound) => self.choose_sound(sound)?,
            &Step::Language(code) => {
                self.player()?.world().game().ensure_language(code)?;
                self.locale = Locale::of(Some(code));
            }
            Step::Tolerance(tolerance) => self.tolerance = *tolerance,
            Step::Ignore(Some(area)) => {
                let screen = self
                    .player
                    .as_ref()
                    .map_or(Rect::SCREEN, |it| it.world().game().program.screen());
                let (area, last) = (area.within(screen), screen.corners().1);
                ensure!(!area.is_empty(), "this area is off the screen, which runs to {last}");
                self.ignored.push(area);
            }
            Step::Ignore(None) => self.ignored.clear(),
        }
        Ok(StepResult::Nothing)
    }

    fn choose_video(&mut self, video: &Selection<VideoFlags>) -> Result<()> {
        let known: Vec<_> = self.plugs.backends().iter().map(|it| it.mode().name).collect();
        let names = video.names.iter().flatten().filter(|&name| name != super::step::ALL);
        ensure_known(names, "video mode", &known)?;
        video.check(self.plugs)?;
        self.video = video.clone();
        Ok(())
    }

    fn choose_sound(&mut self, sound: &Selection<SoundFlags>) -> Result<()> {
        let names = self.plugs.devices().iter().map(rheum_audio::Device::name);
        let known: Vec<_> = names.chain([NO_SOUND]).collect();
        ensure_known(sound.names.iter().flatten(), "sound device", &known)?;
        sound.check(self.plugs)?;
        self.sound = sound.clone();
        Ok(())
    }

    fn shot(&mut self, name: &str) -> Result<CaptureKind> {
        let art = if let Some(art) = self.art.clone() {
            art
        } else {
            let world = self.player()?.world().clone();
            Arc::new(Art::of_world(name, world, &mut self.locale))
        };
        Ok(CaptureKind::Shot(Shot {
            art,
            selection: self.video.clone(),
            tolerance: self.tolerance,
            ignored: self.ignored.clone(),
        }))
    }

    fn music_options(&self) -> MusicOptions {
        self.sound_flags.or(&self.sound.flags).music_options()
    }

    fn listen(&mut self, name: &str, ticks: Option<u64>, line: usize) -> Result<StepResult> {
        let music = match (self.music.clone(), ticks) {
            (Some(music), _) if music.options() == self.music_options() => music,
            // A `sound` step has come since the file was read.
            (Some(music), _) => Arc::new(Music::read(music.path(), self.music_options())?),
            (None, None) => bail!("a game has no end to listen for; add a time, such as 5 seconds"),
            (None, Some(ticks)) => match self.player()?.listen(ticks, line) {
                Ok(recording) => Arc::new(Music::of_game(name, recording)),
                Err(cause) => return Ok(StepResult::Failed(cause)),
            },
        };
        let devices = self.sound.devices(self.plugs);
        if !devices.is_empty() {
            rheum_frontend::flags::ensure_playable(&music, &devices)?;
        }
        let sound = Listen { music, length: ticks.map(duration_of), selection: self.sound.clone() };
        Ok(StepResult::Captured(name.into(), CaptureKind::Listen(sound).into()))
    }
}

fn ensure_known<'a>(
    names: impl Iterator<Item = &'a String>,
    kind: &str,
    known: &[&str],
) -> Result<()> {
    for name in names {
        let hint = phrase::suggestion(name, known);
        let hint = if hint.is_empty() { format!("; there are {}", known.join(", ")) } else { hint };
        ensure!(known.contains(&name.as_str()), anyhow!("there is no {kind} `{name}`{hint}"));
    }
    Ok(())
}
