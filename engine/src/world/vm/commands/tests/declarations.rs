//! Holds every command to its declaration.
//!
//! Worlds are made by running commands at random, and each has twins that differ from it by one
//! more step. A command's writes are found by comparing a world before and after it. Its reads are
//! tested on the twins: if they differ only in what it does not declare, it must do the same in
//! both.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use fastrand::Rng;

use super::example_game;
use super::observation::{Key, Observation};
use crate::game::{Colour, Point, Program, Value};
use crate::world::vm::commands::{
    Answer, Command, Effect, Kind, Outcome, Parameter, StatePart, Text,
};
use crate::world::{Input, MouseButton, Serial, World};

const WORLDS: usize = 12;
/// The sets of arguments that each command is tried with in each world.
const TRIES: usize = 4;
/// The twins that each of those is compared with, besides those that differ in an argument.
const OTHER_TWINS: usize = 6;

struct Sample {
    world: World,
    seen: Observation,
    /// Each twin, with the parts in which it differs from the world.
    twins: Vec<(World, BTreeSet<Key>)>,
}

static SAMPLES: LazyLock<Vec<Sample>> = LazyLock::new(|| {
    let (game, mut rng) = (example_game("", None), Rng::with_seed(1));
    let commands: Vec<_> = Command::all().filter(|it| !it.writes.is_empty()).collect();
    let sample = |index: usize| {
        let mut world = World::new(game.clone());
        world.tick(&[]);
        for _ in 0..5 * index {
            stir(&mut world, rng.choice(&commands).unwrap(), &mut rng);
            if rng.usize(..4) == 0 {
                world.tick(&[]);
            }
        }
        // These are the player's doing, which no command brings about.
        if index.is_multiple_of(2) {
            world.stroll_to(Point::new(30, 120));
        }
        if index.is_multiple_of(3) {
            world.checkpoint = Some([].into());
        }
        let mut twins = vec![world.clone(); 2 * commands.len() + 4];
        twins[3].take_input(Input::PointAt(Point::new(20, 160)));
        twins[3].activity.controls.mouse.held = vec![MouseButton::Left];
        for (twin, command) in twins[4..].iter_mut().zip(commands.iter().cycle()) {
            stir(twin, command, &mut rng);
        }
        twins[0].activity.tick += 20;
        twins[1].story.spent_choices.extend(game.program.things.keys().cloned());
        twins[2].activity.controls.pending_action = None;
        let seen = Observation::of(&world);
        let with_differences = |twin: World| {
            let differences = Observation::of(&twin).differences(&seen);
            (!differences.is_empty()).then_some((twin, differences))
        };
        let twins = twins.into_iter().filter_map(with_differences).collect();
        Sample { world, seen, twins }
    };
    (0..WORLDS).map(sample).collect()
});

/// Changes a world by a command, if any of a few sets of arguments suits that.
fn stir(world: &mut World, command: &Command, rng: &mut Rng) {
    for _ in 0..5 {
        let arguments = arguments(command, &world.game.program, rng);
        if command.run(world, 0, &arguments).is_ok() {
            return;
        }
    }
}

fn arguments(command: &Command, program: &Program, rng: &mut Rng) -> Vec<Value> {
    command.parameters().map(|it| argument(it, program, rng)).collect()
}

fn argument(parameter: Parameter, program: &Program, rng: &mut Rng) -> Value {
    let point = Value::Point(Point::new(rng.i32(0..700), rng.i32(70..140)));
    match parameter.kind {
        _ if (parameter.is_optional || parameter.may_be_nothing) && rng.bool() => Value::Nothing,
        // 1 is left out, as it is the number of the task that the commands are run for.
        Kind::Number | Kind::Duration => Value::Number(rng.choice([2, 3, 5, 40]).unwrap()),
        Kind::Text => Value::Text(rng.choice(["Yes.", "No, never."]).unwrap().into()),
        Kind::Colour => Value::Colour(Colour([rng.u8(..), 0, 0])),
        // This serves as the path to no item, and as the parts of the empty map.
        Kind::List if rng.bool() => Value::List([].into()),
        Kind::List | Kind::Collection => Value::List([7, 8, 9].map(Value::Number).into()),
        Kind::Values => Value::List([Value::Number(rng.i32(0..2))].into()),
        Kind::Point => point,
        Kind::Place if rng.bool() => point,
        Kind::Value if rng.bool() => Value::Number(2),
        Kind::Value => Value::Name(rng.choice(Kind::Thing.names(program)).unwrap()),
        kind => Value::Name(rng.choice(kind.names(program)).unwrap()),
    }
}

/// What came of running a command in a copy of a world.
struct Trial {
    /// With a wait comes whether it is over already, so that what ends it counts as read.
    outcome: Result<(Outcome, bool), String>,
    after: World,
}

impl Trial {
    fn of(command: &Command, arguments: &[Value], world: &World) -> Self {
        let mut after = world.clone();
        (after.activity.last_serial, after.story.pick_ups) = (Serial(1000), 1000);
        after.output.said.clear();
        let outcome = command.run(&mut after, 0, arguments).map_err(|it| it.to_string());
        let outcome = outcome.map(|outcome| {
            let task = &after.activity.tasks[0];
            let is_over = matches!(&outcome, Outcome::Wait(wait) if after.is_over(wait, task));
            (outcome, is_over)
        });
        Self { outcome, after }
    }
}

fn is_stored(key: &Key) -> bool {
    !matches!(key, Key::Derived(..))
}

fn suits(answer: Answer, value: &Value, program: &Program) -> bool {
    match (answer.kind(), value) {
        (_, Value::Nothing) => answer.may_be_nothing(),
        (Some(kind), _) => kind.admits(program, value),
        (None, _) => answer != Answer::Truth || matches!(value, Value::Truth(_)),
    }
}

/// The ways in which a command does what it does not declare.
fn breaches(command: &Command) -> BTreeSet<String> {
    let (mut breaches, mut rng) = (BTreeSet::new(), Rng::with_seed(command.code.into()));
    let (mut has_run, mut has_drawn, mut comparisons) = (false, false, 0);
    for Sample { world, seen, twins } in SAMPLES.iter().flat_map(|it| [it; TRIES]) {
        let program = &world.game.program;
        let arguments = arguments(command, program, &mut rng);
        let covers = |parts: &[StatePart], key: &Key, world: &World| {
            parts.iter().any(|&part| key.is_in(part, &arguments, world))
        };
        let trial = Trial::of(command, &arguments, world);
        let seen_after = Observation::of(&trial.after);

        let written = seen_after.differences(seen).into_iter().filter(is_stored);
        let undeclared = written.filter(|key| !covers(command.writes, key, world));
        breaches.extend(undeclared.map(|key| format!("writes {key:?}")));
        has_drawn |= trial.after.story.random != world.story.random;
        if let Ok((outcome, _)) = &trial.outcome {
            has_run = true;
            let is_as_declared = match outcome {
                Outcome::Done => !command.may_wait(),
                Outcome::Wait(_) => command.may_wait(),
                Outcome::Answer(it) => {
                    command.answer().is_some_and(|kind| suits(kind, it, program))
                }
                Outcome::Log(_) => command.text == Text::ForAuthor,
            };
            breaches.extend((!is_as_declared).then(|| format!("gives {outcome:?}")));
            let said = trial.after.output.said.first().map(|it| Value::Text(it.text.clone()));
            if said.as_ref() != command.text.spoken().map(|index| &arguments[index]) {
                breaches.insert(format!("says {said:?}"));
            }
        }

        let is_declared = |key: &Key, twin: &World| {
            let parts = [command.reads, command.writes];
            parts.iter().any(|parts| covers(parts, key, world) || covers(parts, key, twin))
        };
        let is_of_argument = |key: &Key| matches!(key, Key::Of(name, _) if arguments.contains(&Value::Name(name.clone())));
        let alike =
            twins.iter().filter(|(twin, keys)| !keys.iter().any(|it| is_declared(it, twin)));
        for (twin, differences) in alike {
            comparisons += 1;
            let other = Trial::of(command, &arguments, twin);
            let mut is_same = other.outcome == trial.outcome;
            // Observing is slow, so the writes of most twins are only sampled.
            if !command.writes.is_empty()
                && (differences.iter().any(is_of_argument)
                    || rng.usize(..twins.len()) < OTHER_TWINS)
            {
                let mut after = Observation::of(&other.after).differences(&seen_after);
                after.remove(&Key::Whole(StatePart::Scroll));
                is_same &=
                    after.iter().filter(|it| is_stored(it)).all(|it| differences.contains(it));
            }
            breaches.extend((!is_same).then(|| format!("reads some of {differences:?}")));
        }
    }
    // The game has no Lua, so the one command that starts a Lua function can only fail in it.
    let starts_lua = command.effect() == Effect::Plain && command.writes == [StatePart::Tasks];
    if comparisons == 0 || !has_run && !starts_lua {
        breaches.insert("was never tested".into());
    }
    if has_drawn != command.is_random() {
        breaches.insert(format!("draws a random number: {has_drawn}"));
    }
    breaches
}

#[test]
fn every_command_does_only_what_it_declares() {
    let report =
        |it| breaches(it).into_iter().take(4).map(move |breach| format!("{it:?} {breach}"));
    let all: Vec<_> = Command::all().flat_map(report).collect();
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn a_declaration_that_leaves_something_out_is_caught() {
    let entry = |syntax| Command::all().find(|it| it.syntax == syntax).unwrap();
    for (command, words) in [
        (Command { reads: &[], ..*entry("footstep-of THING") }, "reads"),
        (Command { reads: &[], ..*entry("face THING toward PLACE") }, "reads"),
        (Command { reads: &[], ..*entry("sleep-for DURATION") }, "reads"),
        (Command { writes: &[], ..*entry("remove THING") }, "writes"),
        (Command { writes: &[], ..*entry("any-of LIST") }, "draws"),
        (Command { text: Text::None, ..*entry("say [THING] TEXT") }, "says"),
    ] {
        assert!(breaches(&command).iter().any(|it| it.starts_with(words)), "{command:?}");
    }
}
