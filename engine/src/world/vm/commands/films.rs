//! Commands for films.

use anyhow::Result;

use super::Run::{Action, Lasting, Query, Waiting};
use super::{Arguments, Command};
use crate::game::Value;
use crate::world::World;
use crate::world::sim::film::Course;
use crate::world::vm::tasks::Wait;

pub(super) const COMMANDS: &[Command] = &[
    Command::new(
        66,
        "play-film FILM [part PART] [MANNER]",
        "Shows a film in place of the room, and waits for one pass. One that is `looping` or `holding` stays until it is stopped, or this task ends.",
        Lasting(play_film),
    ),
    Command::new(
        67,
        "wait-for-frame NUMBER",
        "Waits until the film is at that frame or past it, or at the end of its pass.",
        Waiting(|world, it| Ok(world.wait_for_frame(Some(it.number(0).max(0) as usize)))),
    ),
    Command::new(
        68,
        "go-to-frame NUMBER",
        "Takes the picture and its sound to a frame. The first is 0.",
        Action(|world, it| world.go_to_frame(it.number(0))),
    ),
    Command::new(
        69,
        "go-to-part PART [MANNER]",
        "Takes them to the start of a part, which is played in place of the last.",
        Action(|world, it| world.go_to_part(course(world, it, 0))),
    ),
    Command::new(70, "stop-film", "Ends it, and shows the room again.", Action(stop_film)),
    Command::new(
        71,
        "current-film",
        "The film on show, or `nothing`.",
        Query(|world, _| Ok(world.film().into())),
    ),
    Command::new(72, "film-frame", "The number of its frame, or `nothing`.", Query(film_frame)),
];

/// From the part at `place`, and the manner after it.
fn course(world: &World, arguments: &Arguments, place: usize) -> Course {
    Course {
        part: arguments.any_name(place),
        manner: arguments.word(place + 1),
        task: world.live.tasks[arguments.task].serial,
    }
}

fn play_film(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    world.play_film(&arguments.name(0), course(world, arguments, 1))?;
    Ok(world.wait_for_frame(None))
}

fn stop_film(world: &mut World, _: &Arguments) -> Result<()> {
    world.stop_film();
    Ok(())
}

fn film_frame(world: &mut World, _: &Arguments) -> Result<Value> {
    Ok(world.film_frame().map_or(Value::Nothing, |(_, frame)| Value::Number(frame as i32)))
}
