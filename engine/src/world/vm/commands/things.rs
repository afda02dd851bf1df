//! Commands for where actors and objects are, and what state they are in.

use anyhow::{Context, Result, ensure};

use super::Run::{Action, Query};
use super::actors::change;
use super::{Arguments, Command};
use crate::game::Value;
use crate::world::World;
use crate::world::sim::story::Whereabouts;

pub(super) const COMMANDS: &[Command] = &[
    Command::new(
        28,
        "put THING at PLACE [in ROOM]",
        "Moves it at once, to a point of this room or of the one named, or to where another thing is used from.",
        Action(put),
    ),
    Command::new(29, "remove THING", "Takes it out of its room or inventory.", Action(remove)),
    Command::new(30, "pick-up THING", "Puts it in the player's inventory.", Action(pick_up)),
    Command::new(31, "hand THING to ACTOR", "Puts it in their inventory.", Action(hand)),
    Command::new(
        32,
        "state-of THING is STATE",
        "Changes its state, and so its picture.",
        Action(set_state),
    ),
    Command::new(
        33,
        "set-label THING TEXT",
        "Changes what it is called.",
        Action(|world, it| change(world, it, |thing| thing.label = it.any_text(1))),
    ),
    Command::new(
        34,
        "set-touchable THING SWITCH",
        "Sets whether it can be clicked.",
        Action(|world, it| change(world, it, |thing| thing.is_touchable = Some(it.is_on(1)))),
    ),
    Command::new(
        35,
        "state-of THING",
        "Its state.",
        Query(|world, it| Ok(world.thing(&it.name(0)).state().into())),
    ),
    Command::new(
        36,
        "label-of THING",
        "What it is called.",
        Query(|world, it| Ok(Value::Text(world.thing(&it.name(0)).label()))),
    ),
    Command::new(
        37,
        "room-of THING",
        "Its room, or `nothing`.",
        Query(|world, it| Ok(world.thing(&it.name(0)).room().into())),
    ),
    Command::new(
        38,
        "owner-of THING",
        "Who carries it, or `nothing`.",
        Query(|world, it| Ok(world.thing(&it.name(0)).carrier().into())),
    ),
    Command::new(
        39,
        "carrying THING",
        "Whether the player has it.",
        Query(|world, it| Ok(Value::Truth(world.is_in_hand(&it.name(0))))),
    ),
    Command::new(
        40,
        "inventory-of ACTOR",
        "A list of what they carry, the oldest first.",
        Query(|world, it| {
            Value::list(world.inventory_of(&it.name(0)).iter().map(|thing| Some(thing.name).into()))
        }),
    ),
    Command::new(
        41,
        "position-of THING",
        "The point of its feet, or of the middle of its lowest line.",
        Query(|world, it| Ok(Value::Point(it.position(0, world)))),
    ),
];

fn put(world: &mut World, arguments: &Arguments) -> Result<()> {
    let (thing, other) = (arguments.name(0), arguments.name(1));
    let (position, facing, room) = match (arguments.point(1), world.thing(&other)) {
        (Some(point), _) => (point, None, world.story.room.as_ref()),
        (None, other) => {
            let (point, facing) = other.stand_point(other.position());
            (point, facing, other.room())
        }
    };
    let room = arguments.any_name(2).or(room.cloned()).context("there is no room to put it in")?;
    world.relocate(&thing, Whereabouts::Room(room), Some(position));
    if world.story.camera.follows.as_ref() == Some(&thing) && world.thing(&thing).is_on_show() {
        world.reset_camera();
    }
    change(world, arguments, |it| it.facing = facing.or(it.facing))
}

fn remove(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.relocate(&arguments.name(0), Whereabouts::Nowhere, None);
    Ok(())
}

fn pick_up(world: &mut World, arguments: &Arguments) -> Result<()> {
    let player = world.story.player.clone().context("there is no player")?;
    world.hand_over(&arguments.name(0), &player);
    world.scroll_to_newest_item();
    Ok(())
}

fn hand(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.hand_over(&arguments.name(0), &arguments.name(1));
    if world.is_in_hand(&arguments.name(0)) {
        world.scroll_to_newest_item();
    }
    Ok(())
}

fn set_state(world: &mut World, arguments: &Arguments) -> Result<()> {
    let (thing, state) = (arguments.name(0), arguments.name(1));
    ensure!(world.thing(&thing).declared.states.contains(&state), "{thing} has no state {state}");
    change(world, arguments, |it| it.state = Some(state))
}
