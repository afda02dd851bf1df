//! Plays a tape again with all the saving, loading and skipping that a player might put in.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::tape::TapeEntry;
use rheum_engine::session::ReplayEvent;
use rheum_engine::world::{Input, Loaded, MAX_SKIPPED_TICKS, Save, Story, World};

/// How many ticks of the tape make one job for a thread.
const CHUNK_TICKS: usize = 600;
/// The path for an edited game is slow: it goes over the whole game, and runs all its Lua twice. A
/// reload takes it whenever a task has come to a new place, and besides at this interval, which is a
/// prime so as not to keep step with a game's loops.
const TICKS_BETWEEN_EDITS: u64 = 127;
const SKIPS_PER_CUT_SCENE: usize = 32;

/// How much the thorough checks tried.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ThoroughCounts {
    pub reloads: usize,
    pub cut_scenes: usize,
    pub skips: usize,
}

/// Where the story first came out differently.
#[derive(Debug)]
pub(crate) struct Divergence {
    pub line: usize,
    pub cause: String,
}

/// A world, and the rest of the tape from there.
type StartPoint<'a> = (World, &'a [TapeEntry]);

pub(crate) fn check_thoroughly(tape: &[TapeEntry]) -> Result<ThoroughCounts, Divergence> {
    check_with(tape, &reload, &|world| _ = world.tick(&[Input::Skip]))
}

/// Saves `world` and loads it again. `earlier` is the story as it was at the last reload; without
/// it, the save is whole and is loaded as if the game had been edited in between.
fn reload(world: &World, earlier: Option<&Story>) -> Result<World> {
    let Loaded { world, changes } = match earlier {
        Some(earlier) => world.reloaded_since(earlier),
        None => World::load_as_if_edited(world.game().clone(), &Save::read(&world.save()?)?),
    }?;
    changes.first().map_or(Ok(world), |change| bail!("{change}"))
}

fn check_with(
    tape: &[TapeEntry],
    reload: &(dyn Fn(&World, Option<&Story>) -> Result<World> + Sync),
    skip: &(dyn Fn(&mut World) + Sync),
) -> Result<ThoroughCounts, Divergence> {
    let (chunks, cut_scenes) = start_points(tape);
    let reloaded = chunks.into_par_iter().map(|(world, rest)| {
        reload_throughout(world, &rest[..rest.len().min(CHUNK_TICKS)], reload)
    });
    let reloads = reloaded.collect::<Vec<_>>().into_iter().sum::<Result<_, _>>()?;
    let skipped = cut_scenes.par_iter().map(|(world, rest)| skip_at_many_ticks(world, rest, skip));
    let skips = skipped.collect::<Vec<_>>().into_iter().sum::<Result<_, _>>()?;
    Ok(ThoroughCounts { reloads, cut_scenes: cut_scenes.len(), skips })
}

/// Replays the tape once, and returns where each chunk starts and where each cut-scene does.
fn start_points(tape: &[TapeEntry]) -> (Vec<StartPoint<'_>>, Vec<StartPoint<'_>>) {
    let (mut chunks, mut cut_scenes) = (Vec::new(), Vec::new());
    let Some(TapeEntry { event: ReplayEvent::Replace(first), .. }) = tape.first() else {
        return (chunks, cut_scenes);
    };
    let (mut world, mut was_watching) = (World::clone(first), false);
    for (index, entry) in tape.iter().enumerate() {
        if index % CHUNK_TICKS == 0 {
            chunks.push((world.clone(), &tape[index..]));
        }
        let is_watching = world.is_watching() && matches!(entry.event, ReplayEvent::Tick(_));
        if is_watching && !was_watching {
            cut_scenes.push((world.clone(), &tape[index..]));
        }
        was_watching = is_watching;
        entry.event.apply_to(&mut world);
    }
    (chunks, cut_scenes)
}

/// Plays a chunk in two worlds, one of which is saved and loaded before every tick, and compares
/// them.
fn reload_throughout(
    mut reference: World,
    chunk: &[TapeEntry],
    reload: &dyn Fn(&World, Option<&Story>) -> Result<World>,
) -> Result<usize, Divergence> {
    let (mut reloaded, mut places) = (reference.clone(), BTreeSet::new());
    // The unbroken run goes first, since a thread keeps only one Lua runtime at hand.
    let after = |entry: &TapeEntry| {
        entry.event.apply_to(&mut reference);
        reference.clone()
    };
    let references: Vec<_> = chunk.iter().map(after).collect();
    for (index, (TapeEntry { line, event }, reference)) in chunk.iter().zip(&references).enumerate()
    {
        let (tick, known) = (reloaded.ticks_played(), places.len());
        places.extend(reloaded.task_states().map(|it| (it.calls, it.line)));
        let is_usual = places.len() == known && !tick.is_multiple_of(TICKS_BETWEEN_EDITS);
        let earlier = index.checked_sub(2).filter(|_| is_usual).map(|it| references[it].story());
        let fail = |cause| Divergence { line: *line, cause };
        reloaded = reload(&reloaded, earlier)
            .map_err(|error| fail(format!("a save at tick {tick} does not load: {error:#}")))?;
        event.apply_to(&mut reloaded);
        if !reloaded.is_in_step_with(reference) {
            let what = difference(reference.story(), reloaded.story());
            return Err(fail(format!("saving and loading at tick {tick} changes {what}")));
        }
    }
    Ok(chunk.len())
}

/// Skips the cut-scene that begins at `start` at ticks spread over its length, and compares each
/// result with watching it to the end.
fn skip_at_many_ticks(
    start: &World,
    rest: &[TapeEntry],
    skip: &dyn Fn(&mut World),
) -> Result<usize, Divergence> {
    let (mut watched, mut length) = (start.clone(), 0);
    while watched.is_watching() {
        if length == MAX_SKIPPED_TICKS as usize {
            let cause = "this cut-scene lasts over 10 minutes, which is more than a skip passes";
            return Err(Divergence { line: rest[0].line, cause: cause.into() });
        }
        watched.tick(&[]);
        length += 1;
    }
    let afterwards = after_cut_scene(start.clone(), rest);
    let (mut world, mut skips) = (start.clone(), 0);
    for tick in 0..length {
        if tick % length.div_ceil(SKIPS_PER_CUT_SCENE) == 0 || tick == length - 1 {
            let mut skipped = world.clone();
            skip(&mut skipped);
            if let Some(what) = lasting_difference(watched.clone(), skipped, afterwards) {
                let cause = format!("skipping the cut-scene after {tick} ticks changes {what}");
                return Err(Divergence { line: rest[0].line, cause });
            }
            skips += 1;
        }
        world.tick(&[]);
    }
    Ok(skips)
}

fn after_cut_scene(mut world: World, mut tape: &[TapeEntry]) -> &[TapeEntry] {
    while let Some((entry, rest)) = tape.split_first().filter(|_| world.is_watching()) {
        entry.event.apply_to(&mut world);
        tape = rest;
    }
    tape
}

/// How the story differs between a watched and a skipped cut-scene, if it does. A skip cuts fades
/// and effects short, so both worlds play on along `tape` until they are in step.
fn lasting_difference(
    mut watched: World,
    mut skipped: World,
    tape: &[TapeEntry],
) -> Option<String> {
    if watched.story() == skipped.story() {
        for TapeEntry { event, .. } in tape {
            if watched.is_in_step_with(&skipped) || matches!(event, ReplayEvent::Replace(_)) {
                break;
            }
            event.apply_to(&mut watched);
            event.apply_to(&mut skipped);
        }
    }
    (watched.story() != skipped.story()).then(|| difference(watched.story(), skipped.story()))
}

fn difference(right: &Story, wrong: &Story) -> String {
    let variable = right.variables.iter().find_map(|(name, value)| {
        let other = wrong.variables.get(name).filter(|&other| other != value)?;
        Some(format!("{name} from {value} to {other}"))
    });
    let mut things = right.things.keys().chain(wrong.things.keys());
    let thing = things.find(|&name| right.things.get(name) != wrong.things.get(name));
    let rest = if right == wrong { "what is under way" } else { "the story" };
    variable.or(thing.map(ToString::to_string)).unwrap_or_else(|| rest.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::game;
    use crate::walk::player::Player;
    use crate::walk::tape::Tape;

    fn tape() -> Tape {
        let source = "variable count is 0
            on start { cut-scene { sleep-for 99 ticks; count is 1 } }
            on key { count is count + 1 }";
        let mut player = Player::new(World::new(game(source)));
        for step in ["start", "wait 700 ticks", "key a", "expect count is 2"] {
            player.play(step).unwrap();
        }
        player.into_tape()
    }

    #[test]
    fn every_tick_is_reloaded_and_a_cut_scene_is_skipped_throughout() {
        let tape = tape();
        let counts = check_thoroughly(&tape).unwrap();
        assert_eq!(counts, ThoroughCounts { reloads: tape.len(), cut_scenes: 1, skips: 26 });
    }

    #[test]
    fn a_load_that_forgets_is_caught() {
        let lossy = |world: &World, _: Option<&Story>| match world.ticks_played() {
            650 => Ok(World::new(world.game().clone())),
            _ => Ok(world.clone()),
        };
        let caught = check_with(&tape(), &lossy, &|_| {}).unwrap_err();
        assert_eq!(caught.cause, "saving and loading at tick 650 changes count from 1 to 0");
    }

    #[test]
    fn a_skip_that_leaves_something_out_is_caught() {
        let caught = check_with(&tape(), &|world, _| Ok(world.clone()), &|_| {}).unwrap_err();
        assert_eq!(caught.cause, "skipping the cut-scene after 0 ticks changes count from 1 to 0");
    }
}
