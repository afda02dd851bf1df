//! Commands for where actors and objects are, and what state they are in.

use anyhow::{Context, Result, ensure};

use super::Run::{Action, Query};
use super::StatePart::{Camera, CurrentRoom, Interface, Of, Player, Scroll};
use super::actors::change;
use super::{
    Answer, Arguments, Attribute, Command, Effect, Example, FIRST, Kind, SECOND, Target, Text,
};
use crate::game::Value;
use crate::world::World;
use crate::world::sim::story::Location;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        code: 28,
        syntax: "put THING at PLACE [in ROOM]",
        summary: "Moves the thing at once, out of any inventory, to a point or to where another thing is used from. Unless a room is named, a point is in the room on show, and a thing's place is in that thing's room.",
        example: Example::Direct("put otto at 100,120 in cellar"),
        reads: &[
            Of(SECOND, &[Attribute::Room, Attribute::Position, Attribute::Geometry]),
            CurrentRoom,
            Interface,
        ],
        writes: &[
            Of(
                FIRST,
                &[
                    Attribute::Room,
                    Attribute::Owner,
                    Attribute::Position,
                    Attribute::Facing,
                    Attribute::Walk,
                ],
            ),
            Camera,
        ],
        text: Text::None,
        run: Action(Effect::Put, put),
    },
    Command {
        code: 29,
        syntax: "remove THING",
        summary: "Takes the thing out of its room or inventory, so that it is nowhere.",
        example: Example::Direct("remove rope"),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::Room, Attribute::Owner, Attribute::Walk])],
        text: Text::None,
        run: Action(Effect::Remove, remove),
    },
    Command {
        code: 30,
        syntax: "pick-up THING",
        summary: "Puts the thing in the player's inventory, from wherever it is.",
        example: Example::Direct("pick-up rope"),
        reads: &[Player],
        writes: &[Of(FIRST, &[Attribute::Room, Attribute::Owner, Attribute::Walk]), Scroll],
        text: Text::None,
        run: Action(Effect::Give, pick_up),
    },
    Command {
        code: 31,
        syntax: "hand THING to ACTOR",
        summary: "Puts the thing in the actor's inventory, from wherever it is.",
        example: Example::Direct("hand rope to otto"),
        reads: &[Player],
        writes: &[Of(FIRST, &[Attribute::Room, Attribute::Owner, Attribute::Walk]), Scroll],
        text: Text::None,
        run: Action(Effect::Give, hand),
    },
    Command {
        code: 32,
        syntax: "state-of THING is STATE",
        summary: "Puts the thing in another of its states, and so shows that state's picture.",
        example: Example::Direct("state-of door is open"),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::State])],
        text: Text::None,
        run: Action(Effect::Plain, set_state),
    },
    Command {
        code: 33,
        syntax: "set-label THING TEXT",
        summary: "Changes the words by which the player knows the thing.",
        example: Example::Direct(r#"set-label rope "wet rope""#),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::Label])],
        text: Text::Label { thing: 0, text: 1 },
        run: Action(Effect::Plain, |world, it| {
            change(world, it, |thing| thing.label = it.any_text(1))
        }),
    },
    Command {
        code: 34,
        syntax: "set-touchable THING SWITCH",
        summary: "Sets whether the player can point at the thing and click it.",
        example: Example::Direct("set-touchable door off"),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::Touchable])],
        text: Text::None,
        run: Action(Effect::Plain, |world, it| {
            change(world, it, |thing| thing.is_touchable = Some(it.is_on(1)))
        }),
    },
    Command {
        code: 35,
        syntax: "state-of THING",
        summary: "Gives the state that the thing is in, or `nothing` if it has no states.",
        example: Example::Direct(r#"if state-of door is closed { say "It is shut." }"#),
        reads: &[Of(FIRST, &[Attribute::State])],
        writes: &[],
        text: Text::None,
        run: Query(Answer::StateOf, |world, it| Ok(world.thing(&it.name(0)).state().into())),
    },
    Command {
        code: 36,
        syntax: "label-of THING",
        summary: "Gives the words by which the player knows the thing, as a text.",
        example: Example::Direct(r#"say "That is a " + (label-of rope)"#),
        reads: &[Of(FIRST, &[Attribute::Label])],
        writes: &[],
        text: Text::None,
        run: Query(Answer::LabelOf, |world, it| Ok(Value::Text(world.thing(&it.name(0)).label()))),
    },
    Command {
        code: 37,
        syntax: "room-of THING",
        summary: "Gives the room that the thing is in, or `nothing` if it is carried or is nowhere.",
        example: Example::Direct(r#"if room-of otto is quay { say "There he is." }"#),
        reads: &[Of(FIRST, &[Attribute::Room])],
        writes: &[],
        text: Text::None,
        run: Query(Answer::RoomOf, |world, it| Ok(world.thing(&it.name(0)).room().into())),
    },
    Command {
        code: 38,
        syntax: "owner-of THING",
        summary: "Gives the actor who carries the thing, or `nothing` if nobody does.",
        example: Example::Direct(r#"if owner-of rope is otto { say "Otto has it." }"#),
        reads: &[Of(FIRST, &[Attribute::Owner])],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Maybe(Kind::Actor), |world, it| {
            Ok(world.thing(&it.name(0)).carrier().into())
        }),
    },
    Command {
        code: 39,
        syntax: "carrying THING",
        summary: "Tells whether the thing is in the player's inventory.",
        example: Example::Direct(r#"if carrying rope { say "I could climb down." }"#),
        reads: &[Of(FIRST, &[Attribute::Owner]), Player],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Truth, |world, it| Ok(Value::Truth(world.is_in_hand(&it.name(0))))),
    },
    Command {
        code: 40,
        syntax: "inventory-of ACTOR",
        summary: "Gives a list of the things that the actor carries, the oldest first.",
        example: Example::Direct("for thing in inventory-of mara { hand thing to otto }"),
        reads: &[Of(Target::Every, &[Attribute::Owner])],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Inventory, |world, it| {
            Value::list(world.inventory_of(&it.name(0)).iter().map(|thing| Some(thing.name).into()))
        }),
    },
    Command {
        code: 41,
        syntax: "position-of THING",
        summary: "Gives the point of the room at the thing's feet, or at the middle of its lowest line.",
        example: Example::Direct("walk rex to position-of otto"),
        reads: &[Of(FIRST, &[Attribute::Position])],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::Point), |world, it| {
            Ok(Value::Point(it.position(0, world)))
        }),
    },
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
    world.relocate(&thing, Location::Room(room), Some(position));
    if world.story.camera.follows.as_ref() == Some(&thing) && world.thing(&thing).is_on_show() {
        world.reset_camera();
    }
    change(world, arguments, |it| it.facing = facing.or(it.facing))
}

fn remove(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.relocate(&arguments.name(0), Location::Nowhere, None);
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
