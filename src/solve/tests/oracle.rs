//! The truth about a tiny game: every step of a walk is tried in every whole world, with no short cut.

use std::collections::HashMap;
use std::sync::Arc;

use crate::walk::{Controller, Player};
use rheum_engine::game::{Game, Value};
use rheum_engine::world::World;

const MAX_WORLDS: usize = 500;
/// A generated game draws from at most three numbers at a time, and seldom twice in a step.
const SEEDS: u64 = 30;
/// A wait goes on until anything has changed, which takes no longer than a line of speech.
const MAX_WAITED_TICKS: usize = 100;
/// The variable that a generated game adds to whenever it sets a checkpoint.
pub(super) const CHECKPOINTS: &str = "checkpoints";

#[derive(Clone, Copy, Debug)]
pub(super) struct Truth {
    pub has_win: bool,
    pub has_death: bool,
    /// Whether some world has no win, though the game is not over there.
    pub has_dead_end: bool,
}

/// All of a world, but for the clock and what only counts up or is only drawn. A generated game copies
/// what its Lua hides into variables that it never reads.
fn identity(world: &World) -> String {
    let mut text = format!("{:?}", world.story());
    for field in ["random: ", "pick_ups: ", "turn: ", "facing: ", &format!("{CHECKPOINTS}\"): ")] {
        let mut pieces = text.split(field);
        let first = pieces.next().unwrap_or_default();
        text =
            pieces.fold(first.to_owned(), |all, it| all + &it[it.find([',', '}']).unwrap_or(0)..]);
    }
    let tasks = world
        .task_states()
        .map(|it| (world.task_digest(it.serial, |_, _| false), it.line, it.waits_for));
    let mut tasks: Vec<_> = tasks.map(|it| format!("{it:?}")).collect();
    tasks.sort();
    format!("{text} {tasks:?} {:?} {:?}", world.choices(), world.saved_slots())
}

fn after(world: &World, steps: &str) -> Option<World> {
    let mut player = Player::new(world.clone());
    steps.split("; ").try_for_each(|step| player.play(step)).ok()?;
    Some(player.world().clone())
}

fn has_drawn(before: &World, after: &World) -> bool {
    let generator = |world: &World| {
        format!("{:?}", world.story()).split("random: ").nth(1)?.split(',').next().map(String::from)
    };
    generator(before) != generator(after)
}

fn successors(world: &World, step: &str) -> Vec<World> {
    let once = |world: &World| {
        if step != "wait" {
            return after(world, step);
        }
        let (before, mut world) = (identity(world), world.clone());
        (0..MAX_WAITED_TICKS).find_map(|_| {
            world = after(&world, "wait 1 tick; wait")?;
            (identity(&world) != before).then(|| world.clone())
        })
    };
    let Some(first) = once(world) else { return Vec::new() };
    let seeds = 0..if has_drawn(world, &first) { SEEDS } else { 0 };
    let reseeded = seeds.filter_map(|seed| once(&after(world, &format!("seed {seed}"))?));
    reseeded.chain([first]).collect()
}

fn steps_in(world: &World, steps: &[String]) -> Vec<String> {
    let mut steps = match world.choices().len() {
        _ if world.story().is_over => return Vec::new(),
        0 if world.is_typing() => {
            let erased = "key backspace; ".repeat(world.typed_text().unwrap_or_default().len());
            ["", "type-text \"ok\"; ", "type-text \"no\"; "]
                .map(|it| format!("{erased}{it}key enter"))
                .into()
        }
        0 => steps.to_vec(),
        count => (1..=count).map(|number| format!("choose {number}")).collect(),
    };
    steps.extend(world.task_states().any(|it| !it.is_in_foreground).then(|| "wait".into()));
    steps
}

impl Truth {
    /// `steps` are those to try wherever the player is free. `None` if there are too many worlds, or
    /// if a save would have to outlast a restart.
    pub(super) fn of(game: &Arc<Game>, steps: &[String]) -> Option<Self> {
        let checkpoints = |world: &World| world.story().variables.get(CHECKPOINTS).cloned();
        // Each world is kept with what its checkpoint was made from.
        let origin = World::new(game.clone());
        let mut worlds = vec![(after(&origin, "start")?, String::new())];
        let (mut numbers, mut edges) = (HashMap::new(), Vec::new());
        for from in 0.. {
            let Some((world, checkpoint)) = worlds.get(from).cloned() else { break };
            for step in steps_in(&world, steps) {
                for next in successors(&world, &step) {
                    // With no save, a restart leads only to where the search began.
                    if next.ticks_played() <= worlds[0].0.ticks_played() && step.starts_with("try")
                    {
                        world.saved_slots().is_empty().then_some(())?;
                        continue;
                    }
                    let is_new = checkpoints(&next) != checkpoints(&world);
                    let is_first = checkpoints(&world) == Some(Value::Number(0));
                    let checkpoint = if is_new {
                        format!("{} {step} {is_first}", identity(&world))
                    } else {
                        checkpoint.clone()
                    };
                    let to = *numbers.entry((identity(&next), checkpoint.clone())).or_insert_with(
                        || {
                            worlds.push((next, checkpoint));
                            worlds.len() - 1
                        },
                    );
                    edges.push((from, to));
                }
            }
            if worlds.len() > MAX_WORLDS {
                return None;
            }
        }
        let stories: Vec<_> = worlds.iter().map(|it| it.0.story()).collect();
        let mut can_win: Vec<_> = stories.iter().map(|it| it.is_over && !it.is_lost).collect();
        loop {
            let more: Vec<_> =
                edges.iter().filter(|&&(from, to)| can_win[to] && !can_win[from]).collect();
            if more.is_empty() {
                break;
            }
            for &(from, _) in more {
                can_win[from] = true;
            }
        }
        Some(Self {
            has_win: can_win[0],
            has_death: stories.iter().any(|it| it.is_lost),
            has_dead_end: stories
                .iter()
                .zip(can_win)
                .any(|(story, can_win)| !can_win && !story.is_over),
        })
    }
}
