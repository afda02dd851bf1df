//! Commands for walking, talking and looks.

use anyhow::{Context, Result, ensure};

use super::Run::{Action, Lasting, Query};
use super::{Arguments, Command};
use crate::game::{Facing, Value};
use crate::world::World;
use crate::world::sim::speech::Voice;
use crate::world::sim::story::{Changes, Pose};
use crate::world::vm::tasks::Wait;

const USUAL_FOLLOWING_DISTANCE: i32 = 24;

pub(super) const COMMANDS: &[Command] = &[
    Command::new(
        0,
        "walk ACTOR to PLACE",
        "Takes the shortest way to a point, or to where a thing is used from, or as near as the boxes allow.",
        Lasting(walk),
    ),
    Command::new(1, "stop-walking ACTOR", "Stops where they are.", Action(stop_walking)),
    Command::new(2, "face THING toward PLACE", "Turns to look at something.", Action(face_toward)),
    Command::new(3, "face THING FACING", "Turns.", Action(face)),
    Command::new(
        4,
        "say [THING] TEXT",
        "Speaks a line. With no thing, the player speaks.",
        Lasting(say),
    ),
    Command::new(
        22,
        "say [THING] TEXT with SOUND",
        "The same with a recording, whose length times the line, and which stops if the line does.",
        Lasting(say),
    ),
    Command::new(
        5,
        "narrate TEXT [at POINT] [in COLOUR]",
        "Shows a line that nobody speaks, above a point of the screen.",
        Lasting(narrate),
    ),
    Command::new(
        23,
        "narrate TEXT [at POINT] [in COLOUR] with SOUND",
        "The same with a recording.",
        Lasting(narrate),
    ),
    Command::new(
        6,
        "do-animation THING ANIMATION [MANNER]",
        "Starts an animation: `once`, `looping`, or once and then `holding` its last frame. Walking ends it.",
        Action(do_animation),
    ),
    Command::new(7, "stop-animation THING", "Goes back to standing.", Action(stop_animation)),
    Command::new(8, "set-costume THING COSTUME", "Changes clothes.", Action(set_costume)),
    Command::new(
        9,
        "set-actor-color THING COLOUR to COLOUR",
        "Shows one colour of the costume as another. Giving the same twice undoes it.",
        Action(set_colour),
    ),
    Command::new(
        10,
        "set-actor-talk-color THING COLOUR",
        "Changes the colour of their speech.",
        Action(set_talk_colour),
    ),
    Command::new(
        11,
        "set-speed ACTOR NUMBER",
        "Sets the pixels walked in a second at full size.",
        Action(set_speed),
    ),
    Command::new(
        12,
        "set-scale THING NUMBER?",
        "Fixes their size at 1% to 3000%. With `nothing`, the boxes set it again.",
        Action(set_scale),
    ),
    Command::new(
        13,
        "ignore-boxes ACTOR SWITCH",
        "Lets them go anywhere in a straight line.",
        Action(ignore_boxes),
    ),
    Command::new(
        14,
        "follow ACTOR behind ACTOR [by NUMBER]",
        "Keeps the first within 24 pixels, or so many, of the second, from room to room too.",
        Action(follow),
    ),
    Command::new(15, "stop-following ACTOR", "Ends that.", Action(stop_following)),
    Command::new(
        16,
        "switch-to ACTOR",
        "Makes them the player, and shows their room.",
        Action(switch_to),
    ),
    Command::new(
        17,
        "player",
        "The actor whom the player controls.",
        Query(|world, _| Ok(world.story.player.as_ref().into())),
    ),
    Command::new(
        18,
        "facing-of THING",
        "The way that they face.",
        Query(|world, it| {
            Ok(Value::Name(world.thing(&it.name(0)).facing().to_string().as_str().into()))
        }),
    ),
    Command::new(
        19,
        "is-walking ACTOR",
        "Whether they are on their way somewhere.",
        Query(|world, it| Ok(Value::Truth(world.live.walks.contains_key(&it.name(0))))),
    ),
    Command::new(
        20,
        "box-of ACTOR",
        "The box that they are in, or nearest to.",
        Query(|world, it| Ok(world.thing(&it.name(0)).walk_box().map(|(_, it)| &it.name).into())),
    ),
    Command::new(
        21,
        "footstep-of THING",
        "That box's footstep, or `nothing`.",
        Query(|world, it| {
            Ok(world.thing(&it.name(0)).walk_box().and_then(|(_, it)| it.footstep.as_ref()).into())
        }),
    ),
];

/// Changes the thing that is the first argument.
pub(super) fn change(
    world: &mut World,
    arguments: &Arguments,
    change: impl FnOnce(&mut Changes),
) -> Result<()> {
    change(world.story.change(&arguments.name(0)));
    Ok(())
}

fn walk(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    let actor = arguments.name(0);
    let room = world.thing(&actor).room().with_context(|| format!("{actor} is in no room"))?;
    if let Some(point) = arguments.point(1) {
        world.start_walk(&actor, point, None);
    } else {
        let thing = arguments.name(1);
        ensure!(
            world.thing(&thing).room() == Some(room),
            "{actor} is in {room}, and {thing} is not"
        );
        world.start_walk_to(&actor, &thing);
    }
    if world.story.player.as_ref() == Some(&actor) {
        world.live.controls.errand = None;
    }
    Ok(Wait::Walk(actor))
}

fn stop_walking(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.live.walks.remove(&arguments.name(0));
    Ok(())
}

fn face_toward(world: &mut World, arguments: &Arguments) -> Result<()> {
    let focus = arguments.point(1).unwrap_or_else(|| world.thing(&arguments.name(1)).focus());
    let facing = Facing::along(focus - arguments.position(0, world));
    change(world, arguments, |it| it.facing = facing.or(it.facing))
}

fn face(world: &mut World, arguments: &Arguments) -> Result<()> {
    change(world, arguments, |it| it.facing = Some(arguments.word(1)))
}

fn say(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    let speaker = arguments.any_name(0).or(world.story.player.clone());
    let voice = speaker.map_or(Voice::Narrator(None, None), Voice::Thing);
    Ok(Wait::Speech(world.say(arguments.task, voice, arguments.text(1), arguments.any_name(2))))
}

fn narrate(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    let voice = Voice::Narrator(arguments.point(1), arguments.colour(2));
    Ok(Wait::Speech(world.say(arguments.task, voice, arguments.text(0), arguments.any_name(3))))
}

fn do_animation(world: &mut World, arguments: &Arguments) -> Result<()> {
    let (thing, animation) = (arguments.name(0), arguments.name(1));
    let costume =
        world.thing(&thing).costume().with_context(|| format!("{thing} has no costume"))?;
    ensure!(costume.has(&animation), "the costume of {thing} has no animation {animation}");
    world.strike_pose(&thing, Pose { animation, manner: arguments.word(2) });
    Ok(())
}

fn stop_animation(world: &mut World, arguments: &Arguments) -> Result<()> {
    change(world, arguments, |it| it.pose = None)
}

fn set_costume(world: &mut World, arguments: &Arguments) -> Result<()> {
    change(world, arguments, |it| it.costume = arguments.any_name(1))
}

fn set_colour(world: &mut World, arguments: &Arguments) -> Result<()> {
    let [from, to] = [1, 2].map(|place| arguments.colour(place).unwrap_or_default());
    change(world, arguments, |it| {
        it.recolours.retain(|&(other, _)| other != from);
        it.recolours.extend((from != to).then_some((from, to)));
    })
}

fn set_talk_colour(world: &mut World, arguments: &Arguments) -> Result<()> {
    change(world, arguments, |it| it.talk_colour = arguments.colour(1))
}

fn set_speed(world: &mut World, arguments: &Arguments) -> Result<()> {
    ensure!(arguments.number(1) > 0, "a speed must be above 0");
    change(world, arguments, |it| it.pixels_per_second = arguments.any_number(1))
}

fn set_scale(world: &mut World, arguments: &Arguments) -> Result<()> {
    change(world, arguments, |it| it.scale_percent = arguments.any_number(1))
}

fn ignore_boxes(world: &mut World, arguments: &Arguments) -> Result<()> {
    change(world, arguments, |it| it.ignores_boxes = Some(arguments.is_on(1)))
}

fn follow(world: &mut World, arguments: &Arguments) -> Result<()> {
    let distance = arguments.any_number(2).unwrap_or(USUAL_FOLLOWING_DISTANCE);
    change(world, arguments, |it| it.leader = Some((arguments.name(1), distance)))
}

fn stop_following(world: &mut World, arguments: &Arguments) -> Result<()> {
    change(world, arguments, |it| it.leader = None)?;
    stop_walking(world, arguments)
}

fn switch_to(world: &mut World, arguments: &Arguments) -> Result<()> {
    let actor = arguments.name(0);
    world.drop_errand();
    world.live.controls.inventory_row = 0;
    world.story.player = Some(actor.clone());
    world.story.camera.follows = Some(actor.clone());
    if let Some(room) = world.thing(&actor).room().cloned() {
        world.show_room(room);
    }
    Ok(())
}
