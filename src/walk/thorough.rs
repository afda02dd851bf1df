//! Plays a tape again with all the saving, loading and skipping that a player might put in.

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::tape::Cued;
use rheum_engine::session::ReplayEvent;
use rheum_engine::world::{Input, Loaded, MAX_SKIPPED_TICKS, Save, Story, World};

/// The share of the reloading that one thread takes at a time.
const STRETCH_TICKS: usize = 600;
/// That way runs all of a game's Lua twice. A prime, so as not to keep step with a game's loops.
const TICKS_BETWEEN_EDITS: u64 = 7;
const SKIPS_PER_CUT_SCENE: usize = 32;

/// What was tried.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Trials {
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
type Mark<'a> = (World, &'a [Cued]);

pub(crate) fn try_thoroughly(tape: &[Cued]) -> Result<Trials, Divergence> {
    try_with(tape, &reload, &|world| _ = world.tick(&[Input::Skip]))
}

/// Saves and loads, at some ticks by the way that a save takes into an edited game.
fn reload(world: &World) -> Result<World> {
    let (game, file) = (world.game().clone(), world.save()?);
    let is_as_edited = world.ticks_played().is_multiple_of(TICKS_BETWEEN_EDITS);
    let load = if is_as_edited { World::load_as_if_edited } else { World::load };
    let Loaded { world, changes } = load(game, &Save::read(&file)?)?;
    changes.first().map_or(Ok(world), |change| bail!("{change}"))
}

fn try_with(
    tape: &[Cued],
    reload: &(dyn Fn(&World) -> Result<World> + Sync),
    skip: &(dyn Fn(&mut World) + Sync),
) -> Result<Trials, Divergence> {
    let (stretches, cut_scenes) = marks(tape);
    let reloaded = stretches.into_par_iter().map(|(world, rest)| {
        reload_throughout(world, &rest[..rest.len().min(STRETCH_TICKS)], reload)
    });
    let reloads = reloaded.collect::<Vec<_>>().into_iter().sum::<Result<_, _>>()?;
    let skipped = cut_scenes.par_iter().map(|(world, rest)| skip_here_and_there(world, rest, skip));
    let skips = skipped.collect::<Vec<_>>().into_iter().sum::<Result<_, _>>()?;
    Ok(Trials { reloads, cut_scenes: cut_scenes.len(), skips })
}

/// The starts of the stretches, and those of the cut-scenes.
fn marks(tape: &[Cued]) -> (Vec<Mark<'_>>, Vec<Mark<'_>>) {
    let (mut stretches, mut cut_scenes) = (Vec::new(), Vec::new());
    let Some(Cued { beat: ReplayEvent::Become(first), .. }) = tape.first() else {
        return (stretches, cut_scenes);
    };
    let (mut world, mut was_watching) = (World::clone(first), false);
    for (place, cued) in tape.iter().enumerate() {
        if place % STRETCH_TICKS == 0 {
            stretches.push((world.clone(), &tape[place..]));
        }
        let is_watching = world.is_watching() && matches!(cued.beat, ReplayEvent::Tick(_));
        if is_watching && !was_watching {
            cut_scenes.push((world.clone(), &tape[place..]));
        }
        was_watching = is_watching;
        cued.beat.apply_to(&mut world);
    }
    (stretches, cut_scenes)
}

fn reload_throughout(
    mut unbroken: World,
    stretch: &[Cued],
    reload: &dyn Fn(&World) -> Result<World>,
) -> Result<usize, Divergence> {
    let mut broken = unbroken.clone();
    for Cued { line, beat } in stretch {
        let fail = |cause| Divergence { line: *line, cause };
        let tick = unbroken.ticks_played();
        broken = reload(&broken)
            .map_err(|error| fail(format!("a save at tick {tick} does not load: {error:#}")))?;
        beat.apply_to(&mut broken);
        beat.apply_to(&mut unbroken);
        if !broken.is_in_step_with(&unbroken) {
            let what = difference(unbroken.story(), broken.story());
            return Err(fail(format!("saving and loading at tick {tick} changes {what}")));
        }
    }
    Ok(stretch.len())
}

fn skip_here_and_there(
    start: &World,
    rest: &[Cued],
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
            if let Some(what) = outcome_of_both(watched.clone(), skipped, afterwards) {
                let cause = format!("skipping the cut-scene after {tick} ticks changes {what}");
                return Err(Divergence { line: rest[0].line, cause });
            }
            skips += 1;
        }
        world.tick(&[]);
    }
    Ok(skips)
}

fn after_cut_scene(mut world: World, mut tape: &[Cued]) -> &[Cued] {
    while let Some((cued, rest)) = tape.split_first().filter(|_| world.is_watching()) {
        cued.beat.apply_to(&mut world);
        tape = rest;
    }
    tape
}

/// A skip cuts fades and effects short, so the two are played on until nothing tells them apart.
fn outcome_of_both(mut watched: World, mut skipped: World, tape: &[Cued]) -> Option<String> {
    if watched.story() == skipped.story() {
        for Cued { beat, .. } in tape {
            if watched.is_in_step_with(&skipped) || matches!(beat, ReplayEvent::Become(_)) {
                break;
            }
            beat.apply_to(&mut watched);
            beat.apply_to(&mut skipped);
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
    use crate::walk::Player;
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
        let trials = try_thoroughly(&tape).unwrap();
        assert_eq!(trials, Trials { reloads: tape.len(), cut_scenes: 1, skips: 26 });
    }

    #[test]
    fn a_load_that_forgets_is_caught() {
        let lossy = |world: &World| match world.ticks_played() {
            650 => Ok(World::new(world.game().clone())),
            _ => Ok(world.clone()),
        };
        let caught = try_with(&tape(), &lossy, &|_| {}).unwrap_err();
        assert_eq!(caught.cause, "saving and loading at tick 650 changes count from 1 to 0");
    }

    #[test]
    fn a_skip_that_leaves_something_out_is_caught() {
        let caught = try_with(&tape(), &|world| Ok(world.clone()), &|_| {}).unwrap_err();
        assert_eq!(caught.cause, "skipping the cut-scene after 0 ticks changes count from 1 to 0");
    }
}
