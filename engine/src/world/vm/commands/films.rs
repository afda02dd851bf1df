//! Commands for films.

use anyhow::Result;

use super::Run::{Action, Lasting, Query, Waiting};
use super::StatePart::{
    Clock, Effects, Film, IsOver, Of, OwnTask, Player, Sentence, Speech, Tasks,
};
use super::{Answer, Arguments, Attribute, Command, Effect, Example, Kind, Target, Text};
use crate::game::Value;
use crate::world::World;
use crate::world::sim::film::FilmSegment;
use crate::world::vm::tasks::Wait;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        code: 66,
        syntax: "play-film FILM [part PART] [MANNER]",
        summary: "Shows a film, or one part of it, in place of the room, and waits for one pass. A film that is `looping` or `holding` stays until it is stopped, or this task ends.",
        example: Example::Direct("play-film intro"),
        reads: &[Clock, Player, Tasks, IsOver],
        writes: &[Film, Effects, Speech, Sentence, Of(Target::Player, &[Attribute::Walk])],
        text: Text::None,
        run: Lasting(Effect::Plain, play_film),
    },
    Command {
        code: 67,
        syntax: "wait-for-frame NUMBER",
        summary: "Waits until the film on show is at that frame or past it, or at the end of its pass.",
        example: Example::Direct("meanwhile play-film intro; wait-for-frame 4; start-sound horn"),
        reads: &[Film, Clock],
        writes: &[],
        text: Text::None,
        run: Waiting(Effect::Plain, |world, it| {
            Ok(world.wait_for_frame(Some(it.number(0).max(0) as usize)))
        }),
    },
    Command {
        code: 68,
        syntax: "go-to-frame NUMBER",
        summary: "Takes the film on show, and its sound, to a frame. The first frame is 0.",
        example: Example::Direct("meanwhile play-film intro; go-to-frame 6"),
        reads: &[Clock],
        writes: &[Film, Effects, Speech],
        text: Text::None,
        run: Action(Effect::Plain, |world, it| world.go_to_frame(it.number(0))),
    },
    Command {
        code: 69,
        syntax: "go-to-part PART [MANNER]",
        summary: "Takes the film on show, and its sound, to the start of a part, which is played in place of the last.",
        example: Example::Direct("meanwhile play-film intro; go-to-part storm looping"),
        reads: &[Clock, OwnTask],
        writes: &[Film, Effects, Speech],
        text: Text::None,
        run: Action(Effect::Plain, |world, it| world.go_to_part(segment(world, it, 0))),
    },
    Command {
        code: 70,
        syntax: "stop-film",
        summary: "Ends the film on show, with its sound, and shows the room again.",
        example: Example::Direct(
            "meanwhile play-film intro looping; sleep-for 3 seconds; stop-film",
        ),
        reads: &[],
        writes: &[Film, Effects, Speech],
        text: Text::None,
        run: Action(Effect::Stop, stop_film),
    },
    Command {
        code: 71,
        syntax: "current-film",
        summary: "Gives the film that is on show, or `nothing` if there is none.",
        example: Example::Direct("if current-film is intro { stop-film }"),
        reads: &[Film],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Maybe(Kind::Film), |world, _| Ok(world.film().into())),
    },
    Command {
        code: 72,
        syntax: "film-frame",
        summary: "Gives the number of the frame on show, counted from 0, or `nothing` if there is no film.",
        example: Example::Direct("meanwhile play-film intro; wait-until film-frame > 2"),
        reads: &[Film, Clock],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Maybe(Kind::Number), film_frame),
    },
];

/// The course that is given by the part at `index` in the arguments, and the manner after it.
fn segment(world: &World, arguments: &Arguments, index: usize) -> FilmSegment {
    FilmSegment {
        part: arguments.any_name(index),
        manner: arguments.word(index + 1),
        task: world.activity.tasks[arguments.task].serial,
    }
}

fn play_film(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    world.play_film(&arguments.name(0), segment(world, arguments, 1))?;
    Ok(world.wait_for_frame(None))
}

fn stop_film(world: &mut World, _: &Arguments) -> Result<()> {
    world.stop_film();
    Ok(())
}

fn film_frame(world: &mut World, _: &Arguments) -> Result<Value> {
    Ok(world.film_frame().map_or(Value::Nothing, |(_, frame)| Value::Number(frame as i32)))
}
