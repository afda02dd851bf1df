//! Commands with which a game makes its own menus: saving, loading, retrying and quitting.

use anyhow::{Context, Result};

use super::Run::{Action, Query, Waiting};
use super::StatePart::{Checkpoint, Clock, Host, Saves};
use super::{Answer, Arguments, Command, Effect, Example, Kind, Text};
use crate::game::Value;
use crate::world::save::requests::SavePlace;
use crate::world::vm::tasks::Wait;
use crate::world::{HostRequest, SLOTS, SaveSummary, World};

pub(super) const COMMANDS: &[Command] = &[
    Command {
        code: 140,
        syntax: "save-game NUMBER",
        summary: "Saves the game in a slot from 1 to 99, in place of any save there. The menu shows slots 1 to 9. When the save is loaded, this script goes on from the next command.",
        example: Example::Direct("save-game 10"),
        reads: &[Clock],
        writes: &[Saves],
        text: Text::None,
        run: Waiting(Effect::Plain, |world, it| Ok(save(world, SavePlace::Slot(slot(it)?)))),
    },
    Command {
        code: 141,
        syntax: "load-game NUMBER",
        summary: "Goes on from the save in a slot. This script goes on only if that cannot be loaded.",
        example: Example::Direct("if 10 in saved-games { load-game 10 }"),
        reads: &[Clock, Saves],
        writes: &[Host],
        text: Text::None,
        run: Waiting(Effect::Plain, |world, it| Ok(ask(world, HostRequest::Load(slot(it)?)))),
    },
    Command {
        code: 142,
        syntax: "saved-games",
        summary: "Gives a list of the numbers of the slots that hold a save, the lowest first.",
        example: Example::Direct("for slot in saved-games { log slot }"),
        reads: &[Saves],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::List), |world, _| {
            Value::list(world.activity.saves.keys().map(|&slot| Value::Number(slot.into())))
        }),
    },
    Command {
        code: 143,
        syntax: "saved-room NUMBER",
        summary: "Gives the room that was on show when a slot was saved, or `nothing` if the slot is empty or the room has gone.",
        example: Example::Direct("log saved-room 10"),
        reads: &[Saves],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Maybe(Kind::Room), |world, it| {
            let room = summary(world, it)?.and_then(|it| it.room.as_ref());
            Ok(room.filter(|&it| world.game.program.rooms.contains_key(it)).into())
        }),
    },
    Command {
        code: 144,
        syntax: "saved-time NUMBER",
        summary: "Gives the ticks that had been played when a slot was saved, or `nothing` if the slot is empty.",
        example: Example::Direct("log saved-time 10"),
        reads: &[Saves],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Maybe(Kind::Number), |world, it| {
            let ticks =
                summary(world, it)?.map(|it| it.ticks_played.try_into().unwrap_or(i32::MAX));
            Ok(ticks.map_or(Value::Nothing, Value::Number))
        }),
    },
    Command {
        code: 148,
        syntax: "set-checkpoint",
        summary: "Keeps the whole game as it is now, for `retry`, in place of the last checkpoint. A save holds its checkpoint too.",
        example: Example::Direct("set-checkpoint"),
        reads: &[Clock],
        writes: &[Checkpoint],
        text: Text::None,
        run: Waiting(Effect::Plain, |world, _| Ok(save(world, SavePlace::Checkpoint))),
    },
    Command {
        code: 149,
        syntax: "retry",
        summary: "Goes back to the checkpoint, where the script that set it goes on from its next command. The player stops if they were walking. It is an error if there is none.",
        example: Example::Direct("set-checkpoint; retry"),
        reads: &[Clock, Checkpoint],
        writes: &[Host],
        text: Text::None,
        run: Waiting(Effect::Plain, retry),
    },
    Command {
        code: 150,
        syntax: "has-checkpoint",
        summary: "Tells whether there is a checkpoint for `retry` to go back to.",
        example: Example::Direct("if has-checkpoint { retry }"),
        reads: &[Checkpoint],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Truth, |world, _| Ok(Value::Truth(world.checkpoint.is_some()))),
    },
    Command {
        code: 145,
        syntax: "restart-game",
        summary: "Begins a new game at once, without asking the player.",
        example: Example::Direct("restart-game"),
        reads: &[Clock],
        writes: &[Host],
        text: Text::None,
        run: Waiting(Effect::Plain, |world, _| Ok(ask(world, HostRequest::Restart))),
    },
    Command {
        code: 146,
        syntax: "quit-game",
        summary: "Closes the game at once, without asking the player or saving.",
        example: Example::Direct("quit-game"),
        reads: &[Clock],
        writes: &[Host],
        text: Text::None,
        run: Waiting(Effect::Plain, |world, _| Ok(ask(world, HostRequest::Quit))),
    },
    Command {
        code: 147,
        syntax: "open-menu",
        summary: "Opens rheum's own menu, as F5 does.",
        example: Example::Direct("open-menu"),
        reads: &[],
        writes: &[],
        text: Text::None,
        run: Action(Effect::Plain, open_menu),
    },
];

fn slot(arguments: &Arguments) -> Result<u8> {
    let slot = arguments.number(0).try_into().ok().filter(|slot| SLOTS.contains(slot));
    slot.with_context(|| format!("the slots run from {} to {}", SLOTS.start(), SLOTS.end()))
}

fn summary<'a>(world: &'a World, arguments: &Arguments) -> Result<Option<&'a SaveSummary>> {
    Ok(world.activity.saves.get(&slot(arguments)?))
}

/// The task waits for the next tick, since a save is made, and a request is met, between two ticks.
fn save(world: &mut World, place: SavePlace) -> Wait {
    world.pending_saves.retain(|&other| other != place);
    world.pending_saves.push(place);
    Wait::Tick(world.activity.after(1))
}

fn ask(world: &mut World, request: HostRequest) -> Wait {
    world.output.requests.push(request);
    Wait::Tick(world.activity.after(1))
}

fn retry(world: &mut World, _: &Arguments) -> Result<Wait> {
    let checkpoint = world.checkpoint.clone().context("no checkpoint has been set")?;
    Ok(ask(world, HostRequest::Retry(checkpoint)))
}

fn open_menu(world: &mut World, _: &Arguments) -> Result<()> {
    world.output.wants_menu = true;
    Ok(())
}
