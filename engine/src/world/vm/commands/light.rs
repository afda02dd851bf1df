//! Commands for light, and for things that move without walking.

use anyhow::{Context, Result, ensure};

use super::Run::{Action, Lasting, Query};
use super::StatePart::{Clock, CurrentRoom, Lighting, Of};
use super::{Answer, Arguments, Attribute, Command, Effect, Example, FIRST, Kind, SECOND, Text};
use crate::game::{Light, Point, Value};
use crate::world::World;
use crate::world::sim::light::{Surface, Torch};
use crate::world::sim::tween::{Quantity, amount_of};
use crate::world::vm::tasks::Wait;

const USUAL_TORCH_RADIUS: i32 = 50;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        code: 130,
        syntax: "set-tint [SURFACE] COLOUR [in ROOM] [over DURATION]",
        summary: "Colours the light on a thing, on a named range of colours, or else on a room, which is the one on show unless another is named. With `white` it is as it was painted.",
        example: Example::Direct("set-tint #6070c0 over 2 seconds"),
        reads: &[CurrentRoom, Clock],
        writes: &[Lighting, Of(FIRST, &[Attribute::Colours])],
        text: Text::None,
        run: Lasting(Effect::Plain, set_tint),
    },
    Command {
        code: 131,
        syntax: "set-brightness [SURFACE] NUMBER [in ROOM] [over DURATION]",
        summary: "Sets the strength of the light on a thing, a named range of colours or a room, from 0% to 400%.",
        example: Example::Direct("set-brightness 30% in cellar"),
        reads: &[CurrentRoom, Clock],
        writes: &[Lighting, Of(FIRST, &[Attribute::Colours])],
        text: Text::None,
        run: Lasting(Effect::Plain, set_brightness),
    },
    Command {
        code: 132,
        syntax: "set-torch BEARER? [radius NUMBER]",
        summary: "Lifts the darkness of a room in a circle round a thing or the `pointer`, in every room, until it is given `nothing`. The radius is 50 pixels unless another is given.",
        example: Example::Direct("set-torch mara radius 40"),
        reads: &[],
        writes: &[Lighting],
        text: Text::None,
        run: Action(Effect::Plain, set_torch),
    },
    Command {
        code: 135,
        syntax: "glide THING to PLACE over DURATION",
        summary: "Moves a thing evenly in a straight line, with no regard to boxes, and without turning it or changing its animation.",
        example: Example::Direct("glide rope to 340,60 over 2 seconds"),
        reads: &[Of(FIRST, &[Attribute::Position]), Of(SECOND, &[Attribute::Position]), Clock],
        writes: &[Of(FIRST, &[Attribute::Walk, Attribute::Position])],
        text: Text::None,
        run: Lasting(Effect::Walk, glide),
    },
    Command {
        code: 136,
        syntax: "set-elevation THING NUMBER [over DURATION]",
        summary: "Draws a thing so many pixels above where it stands, or below for a number under 0. Its size, and what it is in front of, stay those of its place on the floor.",
        example: Example::Direct(
            "set-elevation rex 20 over 10 ticks; set-elevation rex 0 over 10 ticks",
        ),
        reads: &[Clock],
        writes: &[Of(FIRST, &[Attribute::Elevation])],
        text: Text::None,
        run: Lasting(Effect::Plain, |world, it| {
            let to = amount_of([it.number(1), 0].into());
            Ok(world.start_tween(Quantity::Elevation(it.name(0)), to, it.any_number(2)))
        }),
    },
    Command {
        code: 137,
        syntax: "elevation-of THING",
        summary: "Gives how many pixels above its place a thing is drawn.",
        example: Example::Direct(r#"if elevation-of rex > 0 { say "Down, Rex!" }"#),
        reads: &[Of(FIRST, &[Attribute::Elevation])],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::Number), |world, it| {
            Ok(Value::Number(world.thing(&it.name(0)).elevation()))
        }),
    },
    STANDS_IN,
];

/// `stands-in`, whose answer is the same all over a region.
pub const STANDS_IN: Command = Command {
    code: 138,
    syntax: "stands-in THING REGION",
    summary: "Tells whether a thing's feet are in a region of its room that has this name.",
    example: Example::Direct(r#"if stands-in mara puddle { say "My socks are wet." }"#),
    reads: &[Of(FIRST, &[Attribute::Room, Attribute::Position])],
    writes: &[],
    text: Text::None,
    run: Query(Answer::Truth, |world, it| {
        Ok(Value::Truth(world.thing(&it.name(0)).stands_in(&it.name(1))))
    }),
};

/// What the first and the third argument say is to be lit.
fn surface(world: &World, arguments: &Arguments) -> Result<Surface> {
    let room = arguments.any_name(2);
    let Some(name) = arguments.any_name(0) else {
        return room.or(world.story.room.clone()).map(Surface::Room).context("no room is on show");
    };
    ensure!(room.is_none(), "{name} has one light in every room, so it takes no `in`");
    let is_thing = world.game.program.things.contains_key(&name);
    Ok(if is_thing { Surface::Thing(name) } else { Surface::Range(name) })
}

fn set_tint(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    let to = arguments.colour(1).unwrap_or_default().0.map(i32::from);
    Ok(world.start_tween(Quantity::Tint(surface(world, arguments)?), to, arguments.any_number(3)))
}

fn set_brightness(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    let (percent, most) = (arguments.number(1), Light::MAX_PERCENT);
    ensure!(
        (0..=most).contains(&percent),
        "a brightness is from 0% to {most}%, and not {percent}%"
    );
    let quantity = Quantity::Brightness(surface(world, arguments)?);
    Ok(world.start_tween(quantity, [percent, 0, 0], arguments.any_number(3)))
}

fn set_torch(world: &mut World, arguments: &Arguments) -> Result<()> {
    let program = &world.game.program;
    let radius = arguments.any_number(1).unwrap_or(USUAL_TORCH_RADIUS * program.zoom());
    ensure!((0..=Point::LIMIT).contains(&radius), "a radius is from 0 to {}", Point::LIMIT);
    let torch =
        |name| Torch { bearer: Some(name).filter(|it| program.things.contains_key(it)), radius };
    world.story.torch = arguments.any_name(0).map(torch);
    Ok(())
}

fn glide(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    let (thing, to) = (arguments.name(0), amount_of(arguments.position(1, world)));
    world.activity.walks.remove(&thing);
    // Regions notice only what moves between two ticks.
    Ok(world.start_tween(Quantity::Position(thing), to, Some(arguments.number(2).max(1))))
}
