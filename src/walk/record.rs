//! Writes real play down as named steps, with the waits that make it come out the same.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::approach::is_players_turn;
use super::file::EXTENSION;
use super::game_source::{GameSource, heading};
use super::legacy::RECORDING_HEADING;
use super::phrase::words_for;
use super::raw;
use super::words::{MAX_TICKS, quoted};
use crate::files::{self, InFile};
use crate::terminal;
use rheum_engine::game::Game;
use rheum_engine::session::Recorder;
use rheum_engine::world::commands::StatePart;
use rheum_engine::world::tools::Destination;
use rheum_engine::world::{Input, Output, PlayerAction, SentenceOutcome, World};

pub(crate) struct WalkRecorder {
    path: PathBuf,
    heading: String,
    entries: Vec<RecordedStep>,
}

/// A step, and the time from it to the next.
struct RecordedStep {
    words: String,
    /// For a sentence, what has become of it so far.
    status: Option<SentenceStatus>,
    /// The destination of a `walk-to`, until the player gets there.
    unreached: Option<Destination>,
    ticks: u64,
    /// How many of `ticks` it took for the player's turn to come.
    ticks_to_turn: Option<u64>,
    /// Whether the step is just a tick's inputs, whatever they came to.
    is_bare: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SentenceStatus {
    UnderWay,
    Answered,
    Unanswered,
}

/// Whether a game's scripts can tell more of the player's input than named steps say.
fn needs_bare_inputs(game: &Game) -> bool {
    game.watches_pointer() || game.uses(StatePart::Typing) || !game.program.panels.is_empty()
}

impl Recorder for WalkRecorder {
    fn restart_from(&mut self, world: &World) -> Result<()> {
        let mut words = "start".to_owned();
        if world.ticks_played() > 0 || world.knows_of_saves() {
            // The player may save over the slot, so the walk gets a copy of its own.
            let stem = self.path.with_extension("");
            let copy = files::write_numbered(&stem.to_string_lossy(), "save", &world.save()?)?;
            words = format!("load {}", quoted(&files::name_of(&copy)));
        }
        self.entries.push(RecordedStep::new(words, None));
        self.update_last_step(world, None);
        self.write()
    }

    fn tick(&mut self, world: &mut World, inputs: &[Input]) -> Output {
        let input = inputs.last().filter(|input| !input.only_points());
        if !inputs.is_empty() && needs_bare_inputs(world.game()) {
            let words = raw::words_for(inputs, world.game().program.screen());
            self.entries.push(RecordedStep { is_bare: true, ..RecordedStep::new(words, None) });
            if input.is_some() {
                self.write().unwrap_or_else(terminal::note);
            }
            return world.tick(inputs);
        }
        let before = input.map(|&input| (input, world.clone()));
        let output = world.tick(inputs);
        let entry =
            before.and_then(|(input, before)| RecordedStep::of(input, before, &output, world));
        let is_new_step = entry.is_some();
        match (entry, self.entries.last_mut()) {
            (None, Some(last)) => last.ticks += 1,
            (entry, _) => self.entries.extend(entry),
        }
        if self.update_last_step(world, output.outcome) || is_new_step {
            self.write().unwrap_or_else(terminal::note);
        }
        output
    }
}

impl WalkRecorder {
    /// Starts a recording at `path`. The file is written at once, so that a bad path fails before
    /// any play.
    pub(crate) fn new(path: &Path, game: &GameSource, world: &World) -> Result<Self> {
        let name = path.display();
        files::ensure_extension(path, "a walk", EXTENSION)?;
        ensure!(!path.exists(), "{name}: this is there already; choose another name or remove it");
        let heading = format!("{RECORDING_HEADING}\n{}", heading(game, path).in_file(path)?);
        let mut recorder = Self { path: path.into(), heading, entries: Vec::new() };
        recorder.restart_from(world)?;
        Ok(recorder)
    }

    /// Updates the latest steps after a tick, and says whether the player's turn has just come.
    fn update_last_step(&mut self, world: &World, outcome: Option<SentenceOutcome>) -> bool {
        if let Some(outcome) = outcome
            && let Some(status) = self.entries.iter_mut().rev().find_map(|it| it.status.as_mut())
        {
            *status = if outcome == SentenceOutcome::Answered {
                SentenceStatus::Answered
            } else {
                SentenceStatus::Unanswered
            };
        }
        let waiting =
            self.entries.last_mut().filter(|last| last.ticks_to_turn.is_none() && !last.is_bare);
        let Some(last) = waiting else { return false };
        last.unreached.take_if(|destination| match destination {
            Destination::OutsideRoom(_) => false,
            Destination::OffFloor => true,
            Destination::Floor(stroll) => stroll.has_arrived(world),
        });
        if !is_players_turn(world) {
            return false;
        }
        last.ticks_to_turn = Some(last.ticks);
        if last.status == Some(SentenceStatus::UnderWay) {
            last.status = Some(SentenceStatus::Unanswered);
        }
        true
    }

    fn write(&self) -> Result<()> {
        let lines = self.entries.iter().flat_map(RecordedStep::lines).map(|line| line + "\n");
        files::write(&self.path, (self.heading.clone() + &lines.collect::<String>()).as_bytes())
    }
}

impl Drop for WalkRecorder {
    fn drop(&mut self) {
        if self.path.exists() {
            self.write().unwrap_or_else(terminal::note);
        }
    }
}

impl RecordedStep {
    fn new(words: String, status: Option<SentenceStatus>) -> Self {
        Self { words, status, unreached: None, ticks: 0, ticks_to_turn: None, is_bare: false }
    }

    /// The step for `input`. `None` if the game would have gone on alike without it.
    fn of(input: Input, mut before: World, output: &Output, after: &World) -> Option<Self> {
        if let Some(action) = &output.action {
            let status =
                matches!(action, PlayerAction::Sentence(_)).then_some(SentenceStatus::UnderWay);
            let unreached = if let PlayerAction::Stroll(point) = *action {
                before.destination(point)
            } else {
                None
            };
            return Some(Self { unreached, ..Self::new(words_for(action, &before), status) });
        }
        let mut skipped = before.clone();
        skipped.tick(&[Input::SkipLine]);
        before.tick(&[]);
        let words = match input {
            _ if before.is_in_step_with(after) => return None,
            Input::Skip => "skip".into(),
            Input::Key(key) if key.is_alphanumeric() => format!("key {key}"),
            Input::Key(key) => format!("key {}", quoted(&key.to_string())),
            Input::TextSpeed(speed) => format!("text-speed {}", i32::from(speed)),
            // Hurrying a line is all that a click can do without being an action.
            _ if skipped.is_in_step_with(after) => "skip-line".into(),
            _ => "next-page".into(),
        };
        Some(Self::new(words, None))
    }

    fn lines(&self) -> Vec<String> {
        let is_unfinished = self.is_bare
            || self.unreached.is_some()
            || self.status.is_some_and(|it| it != SentenceStatus::Answered);
        let attempt = if is_unfinished { "try " } else { "" };
        let pace = if self.ticks_to_turn.is_none() { "meanwhile " } else { "" };
        let mut lines = vec![format!("{attempt}{pace}{}", self.words)];
        let mut left = self.ticks - self.ticks_to_turn.unwrap_or(0);
        while left > 0 {
            let ticks = left.min(MAX_TICKS);
            lines.push(format!("wait {}", terminal::counted(ticks as usize, "tick")));
            left -= ticks;
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::Plugs;
    use crate::testing::{game, night_ferry};
    use crate::walk::file::Walk;
    use rheum_engine::game::Point;
    use rheum_engine::world::{MouseButton, Save};
    use rheum_frontend::flags::SoundFlags;

    fn some_inputs(random: &mut fastrand::Rng) -> Vec<Input> {
        let pointing_at = Input::PointAt(Point::new(random.i32(0..320), random.i32(0..200)));
        let key = Input::Key(random.choice(*b"pugotlx12#").unwrap().into());
        match random.u32(..400) {
            0..4 => vec![pointing_at, Input::Click],
            4..10 => vec![Input::Cycle(random.i8(-9..9)), Input::Click],
            10..13 => vec![Input::Cycle(random.i8(-9..9)), Input::RightClick],
            13..18 => vec![key],
            18 => vec![Input::Skip],
            19 => vec![Input::SkipLine],
            20 => vec![Input::Scroll(1), Input::TextSpeed(random.i32(1..=5).into())],
            _ => Vec::new(),
        }
    }

    fn record_and_replay(game: &Arc<Game>, seed: u64) {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(seed));
        let (path, mut world) = (folder.path().join("a.walk"), World::new(game.clone()));
        let mut recorder = WalkRecorder::new(&path, &GameSource::BuiltIn, &world).unwrap();
        let mut save = Vec::new();
        for tick in 0..5000 {
            recorder.tick(&mut world, &some_inputs(&mut random));
            if tick == 2000 {
                save = world.save().unwrap();
            } else if tick == 2500 {
                world = World::load(game.clone(), &Save::read(&save).unwrap()).unwrap().world;
                recorder.restart_from(&world).unwrap();
            }
        }
        drop(recorder);

        let text = std::fs::read_to_string(&path).unwrap();
        // `unmarked` is the walk as an older recorder wrote it: with no heading, and no `try`
        // before a `walk-to`.
        let unmark = |line: &str| {
            let is_stroll = line.contains("walk-to") && line.contains(',');
            format!("{}\n", line.strip_prefix("try ").filter(|_| is_stroll).unwrap_or(line))
        };
        let unmarked: String = text.lines().skip(1).map(unmark).collect();
        for text in [&text, &unmarked] {
            let walk = Walk::parse(&path, text.as_bytes()).unwrap();
            let run = walk.perform(Some(game.clone()), &SoundFlags::default(), &Plugs::default());
            let run = run.unwrap();
            assert!(run.failure.is_none(), "seed {seed}: {:#}\n{text}", run.failure.unwrap());
            assert!(run.excused.is_empty() || *text == unmarked, "{:?}", run.excused);
            let mut replayed = World::new(game.clone());
            run.tape.iter().for_each(|entry| entry.event.apply_to(&mut replayed));
            assert!(replayed.is_in_step_with(&world), "seed {seed}:\n{text}");
        }
        assert!(!text.contains("click") && text.contains("load \"a.save\""), "{text}");
    }

    #[test]
    fn play_with_held_buttons_and_typing_is_written_as_inputs_that_come_out_the_same() {
        let game = game(
            "include verb-coin; actor ann { in hall at 40,120 }; caption name
            room hall { object desk { area 0,0 199,99; verb use { ask-for-text name } } }",
        );
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1));
        let (path, mut world) = (folder.path().join("a.walk"), World::new(game.clone()));
        let mut recorder = WalkRecorder::new(&path, &GameSource::BuiltIn, &world).unwrap();
        for _ in 0..5000 {
            let inputs = match random.u32(..60) {
                0 => vec![Input::Hold(MouseButton::Left)],
                1 => vec![Input::Release(MouseButton::Left)],
                2 => vec![Input::Key(
                    random.choice("uU\"\\ #{é".chars().collect::<Vec<_>>()).unwrap(),
                )],
                3 => vec![Input::Nudge(Point::new(random.i32(-20..20), 9))],
                _ => some_inputs(&mut random),
            };
            // A key or a pad's button moves the pointer on by one thing only.
            let by_one =
                |it| if let Input::Cycle(by) = it { Input::Cycle(by.signum() | 1) } else { it };
            let inputs: Vec<_> = inputs.into_iter().map(by_one).collect();
            recorder.tick(&mut world, &inputs);
        }
        drop(recorder);

        let text = std::fs::read_to_string(&path).unwrap();
        let walk = Walk::parse(&path, text.as_bytes()).unwrap();
        let run = walk.perform(Some(game.clone()), &SoundFlags::default(), &Plugs::default());
        let (run, mut replayed) = (run.unwrap(), World::new(game));
        run.tape.iter().for_each(|entry| entry.event.apply_to(&mut replayed));
        assert!(run.failure.is_none() && replayed.is_in_step_with(&world), "{text}");
        assert!(text.contains("button-down") && text.contains("type-text"), "{text}");
    }

    #[test]
    fn any_play_is_written_as_named_steps_that_come_out_the_same() {
        let obstacles = game(
            "include nine-verbs
            actor ann { in hall at 40,120; speed 400 }
            room hall {
              box near 0,20 150,20 150,140 0,140; box far 200,20 319,20 319,140 200,140
              object rock { area 60,100 90,130 }; object tree { area 220,100 250,130 }
              enter { loop { wait-until y-of ann < 60; cut-scene { walk ann to 40,120 } } }
            }",
        );
        let games = [night_ferry(), Arc::new(GameSource::BuiltIn.open().unwrap().0), obstacles];
        for (game, seed) in games.iter().cycle().zip(0..6) {
            record_and_replay(game, seed);
        }
    }
}
