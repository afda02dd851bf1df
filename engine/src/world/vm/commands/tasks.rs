//! Commands for starting, stopping and waiting, and those that cut-scenes and dialogues are made of.

use anyhow::{Context, Result, ensure};

use super::Run::{Action, Log, Query, Waiting};
use super::kind::{CAMERA, FADE, MESSAGE};
use super::{Arguments, Command};
use crate::game::Value;
use crate::world::vm::tasks::{Choice, MAX_TASKS, Origin, Task, Wait};
use crate::world::{Serial, World};

pub(super) const COMMANDS: &[Command] = &[
    Command::new(
        76,
        "start-script SCRIPT VALUES",
        "Starts a task. If the script is running with the same values, it starts again.",
        Action(start_script),
    ),
    Command::new(
        77,
        "stop-script SCRIPT",
        "Ends every task that was started with it, and the lines that they are saying.",
        Action(stop_script),
    ),
    Command::new(
        78,
        "break-here",
        "Waits for the next tick.",
        Waiting(|world, _| Ok(Wait::Tick(world.live.after(1)))),
    ),
    Command::new(
        79,
        "sleep-for DURATION",
        "Waits so long, and at least a tick.",
        Waiting(|world, it| Ok(Wait::Tick(world.live.after(it.number(0).max(1))))),
    ),
    Command::new(
        80,
        "wait-for SUBJECT",
        "Waits until a thing has stopped walking, talking and gesturing; until a sound, a film or a script has ended; or for `message`, `camera` or `fade`.",
        Waiting(wait_for),
    ),
    Command::new(
        81,
        "end-game",
        "Ends the story. The next click opens the menu.",
        Action(end_game),
    ),
    Command::new(82, "log VALUE", "Prints a value on the author's terminal.", Log),
    Command::new(
        83,
        "is-running SCRIPT",
        "Whether a task was started with it and has not ended.",
        Query(|world, it| Ok(Value::Truth(world.is_running(&it.name(0))))),
    ),
    Command::new(84, "take-control", "", Action(take_control)),
    Command::new(85, "give-control", "", Action(give_control)),
    Command::new(86, "offer-choice NUMBER TEXT VALUE", "", Action(offer_choice)),
    Command::new(87, "wait-for-choice", "", Waiting(wait_for_choice)),
    Command::new(
        88,
        "chosen",
        "",
        Query(|world, it| {
            Ok(world.live.tasks[it.task].chosen.take().map_or(Value::Nothing, Value::Number))
        }),
    ),
    Command::new(89, "all-tasks", "", Query(all_tasks)),
    Command::new(
        90,
        "this-task",
        "",
        Query(|world, it| Ok(Value::Number(world.live.tasks[it.task].serial.0 as i32))),
    ),
    Command::new(91, "stop-task NUMBER", "", Action(stop_task)),
    Command::new(
        92,
        "wait-for-task NUMBER",
        "",
        Waiting(|_, it| Ok(Wait::Task(Serial(it.number(0) as u64)))),
    ),
    Command::new(93, "start-closure NUMBER VALUES", "", Action(start_closure)),
];

fn start_script(world: &mut World, arguments: &Arguments) -> Result<()> {
    let (name, values) = (arguments.name(0), arguments.list(1));
    let script = world.game.program.scripts.get(&name).context("unknown script")?;
    ensure!(
        usize::from(script.parameters) == values.len(),
        "{name} takes {} values, not {}",
        script.parameters,
        values.len()
    );
    if let Some(room) = script.room.as_ref().filter(|&room| Some(room) != world.story.room.as_ref())
    {
        anyhow::bail!("{name} belongs to {room}, which is not on show");
    }
    world
        .start_script(&name, values.to_vec())
        .with_context(|| format!("there are {MAX_TASKS} tasks already"))?;
    Ok(())
}

fn stop_script(world: &mut World, arguments: &Arguments) -> Result<()> {
    stop(world, |task| task.runs(&arguments.name(0)));
    Ok(())
}

fn stop_task(world: &mut World, arguments: &Arguments) -> Result<()> {
    stop(world, |task| task.serial.0 == arguments.number(0) as u64);
    Ok(())
}

fn stop(world: &mut World, is_meant: impl Fn(&Task) -> bool) {
    let waits: Vec<_> =
        world.tasks().filter(|it| is_meant(it)).filter_map(|it| it.wait.clone()).collect();
    world.live.speeches.retain(|speech| !waits.contains(&Wait::Speech(speech.serial)));
    world.end_tasks(is_meant);
}

/// Each as its number, and the script that it was started with.
fn all_tasks(world: &mut World, _: &Arguments) -> Result<Value> {
    let entry = |task: &Task| {
        let script = if let Origin::Script { name, .. } = &task.origin { Some(name) } else { None };
        Value::List([Value::Number(task.serial.0 as i32), script.into()].into())
    };
    Value::list(world.tasks().map(entry))
}

/// The values are the function's file and line, which its routine keeps as locals.
fn start_closure(world: &mut World, arguments: &Arguments) -> Result<()> {
    let routine =
        world.game.program.lua.as_ref().and_then(|lua| lua.closure).context("there is no Lua")?;
    let locals =
        [arguments.value(0)].into_iter().chain(arguments.list(1).iter()).cloned().collect();
    let task = world.start_task(routine, locals, Origin::Event, None);
    task.map(drop).with_context(|| format!("there are {MAX_TASKS} tasks already"))
}

fn wait_for(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    let subject = arguments.name(0);
    Ok(match subject.as_str() {
        MESSAGE => Wait::AllSpeech,
        CAMERA => Wait::Camera,
        FADE => Wait::Tick(world.live.fading.until_tick),
        _ => Wait::Named(subject),
    })
}

fn end_game(world: &mut World, _: &Arguments) -> Result<()> {
    world.drop_errand();
    world.story.is_over = true;
    Ok(())
}

fn take_control(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.take_control(arguments.task);
    Ok(())
}

fn give_control(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.give_control(arguments.task);
    Ok(())
}

fn offer_choice(world: &mut World, arguments: &Arguments) -> Result<()> {
    let reworded = &world.story.reworded_choices;
    let choice = Choice {
        number: arguments.number(0),
        text: arguments.text(1),
        once: arguments.any_name(2).map(|id| reworded.get(&id).cloned().unwrap_or(id)),
    };
    if choice.once.as_ref().is_none_or(|id| !world.story.spent_choices.contains(id)) {
        world.live.tasks[arguments.task].offers.push(choice);
    }
    Ok(())
}

fn wait_for_choice(world: &mut World, _: &Arguments) -> Result<Wait> {
    world.live.controls.choice_row = 0;
    Ok(Wait::Choice)
}
