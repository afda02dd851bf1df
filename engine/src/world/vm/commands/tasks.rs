//! Commands for starting, stopping and waiting, and the parts of cut-scenes and dialogues.

use anyhow::{Context, Result, ensure};

use super::Run::{Action, Log, Query, Waiting};
use super::StatePart::{
    Camera, Clock, CurrentRoom, Effects, Film, IsOver, Light, Music, Of, OwnTask, Player, Script,
    Scroll, Sentence, Speech, SpentChoices, Tasks, Wipe,
};
use super::kind::{CAMERA, FADE, LOST, MESSAGE};
use super::{Answer, Arguments, Attribute, Command, Effect, Example, FIRST, Kind, Target, Text};
use crate::game::{OnceChoice, Value};
use crate::world::vm::tasks::{Choice, MAX_TASKS, Origin, Task, Wait};
use crate::world::{Serial, World};

pub(super) const COMMANDS: &[Command] = &[
    START_SCRIPT,
    Command {
        code: 77,
        syntax: "stop-script SCRIPT",
        summary: "Ends every task that was started with the script, and the lines that those tasks are saying.",
        example: Example::Direct("stop-script patrol"),
        reads: &[],
        writes: &[Script(0), Speech],
        text: Text::None,
        run: Action(Effect::Stop, stop_script),
    },
    BREAK_HERE,
    Command {
        code: 79,
        syntax: "sleep-for DURATION",
        summary: "Waits for the time given, and for at least one tick.",
        example: Example::Direct("sleep-for 1.5 seconds"),
        reads: &[Clock],
        writes: &[],
        text: Text::None,
        run: Waiting(Effect::Plain, |world, it| {
            Ok(Wait::Tick(world.activity.after(it.number(0).max(1))))
        }),
    },
    Command {
        code: 80,
        syntax: "wait-for SUBJECT",
        summary: "Waits until a thing has stopped moving, talking and gesturing, or until a sound, a film or a script has ended. With `message` it waits until no line is on the screen, with `camera` for the end of a pan, and with `fade` for the end of a fade.",
        example: Example::Direct(r#"meanwhile walk otto to door; say "After you."; wait-for otto"#),
        reads: &[
            Of(
                FIRST,
                &[
                    Attribute::Walk,
                    Attribute::Animation,
                    Attribute::Costume,
                    Attribute::Facing,
                    Attribute::Room,
                    Attribute::Elevation,
                ],
            ),
            Script(0),
            CurrentRoom,
            Music,
            Effects,
            Speech,
            Film,
            Camera,
            Light,
            Clock,
        ],
        writes: &[],
        text: Text::None,
        run: Waiting(Effect::Plain, wait_for),
    },
    Command {
        code: 81,
        syntax: "end-game",
        summary: "Ends the story, after which a click opens the menu.",
        example: Example::Direct(r#"narrate "The End"; end-game"#),
        reads: &[Player],
        writes: &[IsOver, Sentence, Of(Target::Player, &[Attribute::Walk])],
        text: Text::None,
        run: Action(Effect::Plain, end_game),
    },
    Command {
        code: 139,
        syntax: "end-game ENDING",
        summary: "Ends the story as `won` or as `lost`. Walks and `solve` tell the two apart, and plain `end-game` is a win.",
        example: Example::Direct(r#"narrate "You have drowned."; end-game lost"#),
        reads: &[Player],
        writes: &[IsOver, Sentence, Of(Target::Player, &[Attribute::Walk])],
        text: Text::None,
        run: Action(Effect::Plain, end_game),
    },
    Command {
        code: 82,
        syntax: "log VALUE",
        summary: "Prints a value on the author's terminal. The player never sees it.",
        example: Example::Direct(r#"log "Otto is at {position-of otto}""#),
        reads: &[Of(FIRST, &[Attribute::Label])],
        writes: &[],
        text: Text::ForAuthor,
        run: Log,
    },
    Command {
        code: 83,
        syntax: "is-running SCRIPT",
        summary: "Tells whether a task that was started with the script has yet to end.",
        example: Example::Direct("if not is-running patrol { start-script patrol otto }"),
        reads: &[Script(0)],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Truth, |world, it| Ok(Value::Truth(world.is_running(&it.name(0))))),
    },
    TAKE_CONTROL,
    GIVE_CONTROL,
    OFFER_CHOICE,
    WAIT_FOR_CHOICE,
    CHOSEN,
    ITEMS_ON_OFFER,
    Command {
        code: 89,
        syntax: "all-tasks",
        summary: "Gives a list with a pair for each task: its number, and the script that it was started with.",
        example: Example::Lua("for task in tasks() do log(task.number) end"),
        reads: &[Tasks],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::List), all_tasks),
    },
    Command {
        code: 90,
        syntax: "this-task",
        summary: "Gives the number of the task that is running.",
        example: Example::Lua("log(is_running(this_task()))"),
        reads: &[OwnTask],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::Number), |world, it| {
            Ok(Value::Number(world.activity.tasks[it.task].serial.0 as i32))
        }),
    },
    Command {
        code: 91,
        syntax: "stop-task NUMBER",
        summary: "Ends the task that has this number, and the line that it is saying.",
        example: Example::Lua("stop_script(start_script(patrol, otto))"),
        reads: &[],
        writes: &[Tasks, Speech],
        text: Text::None,
        run: Action(Effect::Stop, stop_task),
    },
    Command {
        code: 92,
        syntax: "wait-for-task NUMBER",
        summary: "Waits until the task that has this number has ended.",
        example: Example::Lua("wait_for_script(start_script(function() sleep_for(5) end))"),
        reads: &[Tasks],
        writes: &[],
        text: Text::None,
        run: Waiting(Effect::Plain, |_, it| Ok(Wait::Task(Serial(it.number(0) as u64)))),
    },
    Command {
        code: 93,
        syntax: "start-closure NUMBER VALUES",
        summary: "Starts the Lua function that has this number as a task. The values are the function's file and line.",
        example: Example::Lua(r#"start_script(function() say("Hello.") end)"#),
        reads: &[],
        writes: &[Tasks],
        text: Text::None,
        run: Action(Effect::Plain, start_closure),
    },
];

/// `start-script`, for which Lua has an error message of its own.
pub(in crate::world) const START_SCRIPT: Command = Command {
    code: 76,
    syntax: "start-script SCRIPT VALUES",
    summary: "Starts a script as a task of its own, with a value for each of its parameters. If the script is running with the same values, it starts again.",
    example: Example::Direct("start-script patrol otto"),
    reads: &[CurrentRoom],
    writes: &[Script(0)],
    text: Text::None,
    run: Action(Effect::StartScript, start_script),
};

/// `break-here`, with which `wait-until` waits between two tests.
pub const BREAK_HERE: Command = Command {
    code: 78,
    syntax: "break-here",
    summary: "Waits for the next tick, so that a loop lets the rest of the game go on.",
    example: Example::Direct("while is-walking otto { break-here }"),
    reads: &[Clock],
    writes: &[],
    text: Text::None,
    run: Waiting(Effect::Poll, |world, _| Ok(Wait::Tick(world.activity.after(1)))),
};

/// Opens a cut-scene or a dialogue.
pub const TAKE_CONTROL: Command = Command {
    code: 84,
    syntax: "take-control",
    summary: "Takes control from the player, at the start of a cut-scene or a dialogue.",
    example: Example::Construct(r#"cut-scene { say "Listen." }"#),
    reads: &[Tasks, Film, Wipe, IsOver, Player],
    writes: &[OwnTask, Sentence, Of(Target::Player, &[Attribute::Walk])],
    text: Text::None,
    run: Action(Effect::Plain, take_control),
};

/// Closes a cut-scene or a dialogue.
pub const GIVE_CONTROL: Command = Command {
    code: 85,
    syntax: "give-control",
    summary: "Gives control back at the end of a cut-scene or a dialogue. A task whose room has been left ends here.",
    example: Example::Construct(r#"cut-scene { say "Listen." }"#),
    reads: &[CurrentRoom],
    writes: &[OwnTask],
    text: Text::None,
    run: Action(Effect::Plain, give_control),
};

/// Offers one choice of a dialogue.
pub const OFFER_CHOICE: Command = Command {
    code: 86,
    syntax: "offer-choice NUMBER TEXT VALUE",
    summary: "Adds a numbered choice to this task's offers. The last value is the id of a `once` choice, or in a loop a list of that and the item. Such a choice is left out if it has been made.",
    example: Example::Construct(r#"dialogue { choice "Goodbye." once { leave } }"#),
    reads: &[SpentChoices],
    writes: &[OwnTask],
    text: Text::Choice { text: 1 },
    run: Action(Effect::Plain, offer_choice),
};

/// Waits for the player to pick one of the offers.
pub const WAIT_FOR_CHOICE: Command = Command {
    code: 87,
    syntax: "wait-for-choice",
    summary: "Shows this task's offers, and waits until the player picks one.",
    example: Example::Construct(r#"dialogue { choice "Goodbye." { leave } }"#),
    reads: &[OwnTask],
    writes: &[Scroll],
    text: Text::None,
    run: Waiting(Effect::Plain, wait_for_choice),
};

/// Gives the number of the offer that was picked.
pub const CHOSEN: Command = Command {
    code: 88,
    syntax: "chosen",
    summary: "Gives the number of the choice that the player picked, or `nothing`, and forgets it.",
    example: Example::Construct(r#"dialogue { choice "Goodbye." { leave } }"#),
    reads: &[OwnTask],
    writes: &[OwnTask],
    text: Text::None,
    run: Query(Answer::Maybe(Kind::Number), |world, it| {
        Ok(world.activity.tasks[it.task].chosen.take().map_or(Value::Nothing, Value::Number))
    }),
};

/// How many times a `for` in a dialogue may offer its choices.
pub const MAX_ITEMS_ON_OFFER: i32 = 64;

/// Holds a dialogue's `for` to its limit.
pub const ITEMS_ON_OFFER: Command = Command {
    code: 114,
    syntax: "items-on-offer COLLECTION",
    summary: "Gives back what a `for` in a dialogue goes through, unless that has too many items.",
    example: Example::Construct(r#"dialogue { for n in [1, 2] { choice "{n}" { leave } } }"#),
    reads: &[],
    writes: &[],
    text: Text::None,
    run: Query(Answer::MadeOfArguments, |_, it| {
        ensure!(
            it.value(0).count() <= MAX_ITEMS_ON_OFFER as usize,
            "a `for` in a dialogue may go through {MAX_ITEMS_ON_OFFER} items"
        );
        Ok(it.value(0).clone())
    }),
};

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
    world.activity.speeches.retain(|speech| !waits.contains(&Wait::Speech(speech.serial)));
    world.end_tasks(is_meant);
}

fn all_tasks(world: &mut World, _: &Arguments) -> Result<Value> {
    let entry = |task: &Task| {
        let script = if let Origin::Script { name, .. } = &task.origin { Some(name) } else { None };
        Value::List([Value::Number(task.serial.0 as i32), script.into()].into())
    };
    Value::list(world.tasks().map(entry))
}

/// The routine that runs a closure keeps the closure's number, file and line as its locals.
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
        FADE => Wait::Tick(world.activity.fading.until_tick),
        _ => Wait::Named(subject),
    })
}

fn end_game(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.cancel_pending_action();
    (world.story.is_over, world.story.is_lost) = (true, arguments.name(0).as_str() == LOST);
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
    let id = match arguments.list(2) {
        [Value::Name(id), item] => Some(OnceChoice::id_for_item(id, item)),
        _ => arguments.any_name(2),
    };
    let choice = Choice {
        number: arguments.number(0),
        text: arguments.text(1),
        once: id.map(|id| reworded.get(&id).cloned().unwrap_or(id)),
    };
    if choice.once.as_ref().is_none_or(|id| !world.story.spent_choices.contains(id)) {
        world.activity.tasks[arguments.task].offers.push(choice);
    }
    Ok(())
}

fn wait_for_choice(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    let is_empty = world.activity.tasks[arguments.task].offers.is_empty();
    if let Some(trial) = world.trial.as_mut().filter(|_| is_empty) {
        trial.count_whole_round();
    }
    world.activity.controls.choice_row = 0;
    Ok(Wait::Choice)
}
