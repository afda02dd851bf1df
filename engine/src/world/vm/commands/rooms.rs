//! Commands for rooms, the camera, fades and the interface.

use anyhow::{Context, Result, ensure};
use rheum_video::Fade;

use super::Run::{Action, Lasting, Query};
use super::StatePart::{
    Boxes, Camera, Clock, CurrentRoom, Cursor, Cycles, Interface, Light, Of, Panels, Player,
    Sentence, Shake, Speech, Tasks, Wipe,
};
use super::{
    Answer, Arguments, Attribute, Command, Effect, Example, FIRST, Kind, StatePart, Target, Text,
};
use crate::game::{Facing, Name, TICKS_PER_SECOND, Value};
use crate::world::World;
use crate::world::vm::tasks::Wait;

const USUAL_FADE_TICKS: i32 = TICKS_PER_SECOND / 2;

const DOOR: StatePart = Of(FIRST, &[Attribute::Room, Attribute::Position, Attribute::Geometry]);
const LEADERS: StatePart = Of(Target::Followers, &[Attribute::Leader]);
const MOVED: &[Attribute] =
    &[Attribute::Room, Attribute::Owner, Attribute::Position, Attribute::Facing, Attribute::Walk];
const PLAYER_MOVED: StatePart = Of(Target::Player, MOVED);
const FOLLOWERS_MOVED: StatePart = Of(Target::Followers, MOVED);

pub(super) const COMMANDS: &[Command] = &[
    Command {
        code: 48,
        syntax: "come-out THING",
        summary: "Takes the player and their followers to the room of a thing such as a door, and shows that room. They stand where the thing is used from, with their backs to it.",
        example: Example::Direct("come-out stairs"),
        reads: &[DOOR, LEADERS, Player, Boxes, Interface],
        writes: &[
            PLAYER_MOVED,
            FOLLOWERS_MOVED,
            CurrentRoom,
            Camera,
            Speech,
            Sentence,
            Tasks,
            Panels,
        ],
        text: Text::None,
        run: Action(Effect::ComeOut, come_out),
    },
    Command {
        code: 133,
        syntax: "come-out THING by WIPE [over DURATION]",
        summary: "Does the same while one room's picture gives way to the other's, in a second or in the time given. The player has no control meanwhile. A WIPE is `iris`, `dissolve`, or `wipe-` or `scroll-` with `left`, `right`, `up` or `down`, the way that the edge between the pictures moves.",
        example: Example::Direct("come-out stairs by iris"),
        reads: &[DOOR, LEADERS, Player, Boxes, Interface, Clock],
        writes: &[
            PLAYER_MOVED,
            FOLLOWERS_MOVED,
            CurrentRoom,
            Camera,
            Speech,
            Sentence,
            Tasks,
            Panels,
            Wipe,
        ],
        text: Text::None,
        run: Lasting(Effect::ComeOut, |world, it| wipe(world, it, come_out)),
    },
    Command {
        code: 49,
        syntax: "change-room ROOM",
        summary: "Shows a room, and leaves everyone where they are.",
        example: Example::Direct("change-room cellar"),
        reads: &[Of(Target::InCamera, &[Attribute::Room, Attribute::Position]), Player, Interface],
        writes: &[
            Of(Target::Player, &[Attribute::Walk]),
            CurrentRoom,
            Camera,
            Speech,
            Sentence,
            Tasks,
            Panels,
        ],
        text: Text::None,
        run: Action(Effect::ShowRoom, change_room),
    },
    Command {
        code: 134,
        syntax: "change-room ROOM by WIPE [over DURATION]",
        summary: "Shows a room while the last one's picture gives way to it, as `come-out` does.",
        example: Example::Direct("change-room cellar by scroll-left over 2 seconds"),
        reads: &[
            Of(Target::InCamera, &[Attribute::Room, Attribute::Position]),
            Player,
            Interface,
            Clock,
        ],
        writes: &[
            Of(Target::Player, &[Attribute::Walk]),
            CurrentRoom,
            Camera,
            Speech,
            Sentence,
            Tasks,
            Panels,
            Wipe,
        ],
        text: Text::None,
        run: Lasting(Effect::ShowRoom, |world, it| wipe(world, it, change_room)),
    },
    Command {
        code: 50,
        syntax: "set-box BOX SWITCH [in ROOM]",
        summary: "Opens or closes a piece of floor, in the room on show unless another is named. Actors who are walking there find a new way.",
        example: Example::Direct("set-box gangway on in quay"),
        reads: &[
            Of(Target::Every, &[Attribute::Room, Attribute::Position, Attribute::IgnoresBoxes]),
            CurrentRoom,
        ],
        writes: &[Boxes, Of(Target::Every, &[Attribute::Walk, Attribute::Animation])],
        text: Text::None,
        run: Action(Effect::Plain, set_box),
    },
    Command {
        code: 51,
        syntax: "set-cycle CYCLE SWITCH [in ROOM]",
        summary: "Starts or stops a colour cycle, in the room on show unless another is named.",
        example: Example::Direct("set-cycle water off"),
        reads: &[CurrentRoom],
        writes: &[Cycles],
        text: Text::None,
        run: Action(Effect::Plain, set_cycle),
    },
    Command {
        code: 52,
        syntax: "fade-out [over DURATION]",
        summary: "Darkens the screen to black, in half a second or in the time given.",
        example: Example::Direct("fade-out over 2 seconds"),
        reads: &[Clock],
        writes: &[Light],
        text: Text::None,
        run: Lasting(Effect::Plain, |world, it| Ok(fade(world, Fade::DARK, it))),
    },
    Command {
        code: 53,
        syntax: "fade-in [over DURATION]",
        summary: "Brings the screen back to full light, in half a second or in the time given.",
        example: Example::Direct("fade-out; change-room cellar; fade-in"),
        reads: &[Clock],
        writes: &[Light],
        text: Text::None,
        run: Lasting(Effect::Plain, |world, it| Ok(fade(world, Fade::LIT, it))),
    },
    Command {
        code: 54,
        syntax: "shake-for DURATION",
        summary: "Shakes the room up and down for the time given.",
        example: Example::Direct("meanwhile shake-for 1 second"),
        reads: &[Clock],
        writes: &[Shake],
        text: Text::None,
        run: Lasting(Effect::Plain, shake),
    },
    Command {
        code: 55,
        syntax: "camera-follow ACTOR",
        summary: "The camera pans to the actor, and then keeps them in view.",
        example: Example::Direct("camera-follow otto"),
        reads: &[Of(FIRST, &[Attribute::Room, Attribute::Position]), CurrentRoom],
        writes: &[Camera],
        text: Text::None,
        run: Action(Effect::Plain, camera_follow),
    },
    Command {
        code: 56,
        syntax: "camera-pan to PLACE",
        summary: "The camera pans until a point or a thing is in the middle of the view, and then follows nobody.",
        example: Example::Direct("camera-pan to 420,100"),
        reads: &[Of(FIRST, &[Attribute::Position])],
        writes: &[Camera],
        text: Text::None,
        run: Lasting(Effect::Plain, camera_pan),
    },
    Command {
        code: 57,
        syntax: "camera-cut to PLACE",
        summary: "The camera goes at once to a point or a thing, and then follows nobody.",
        example: Example::Direct("camera-cut to door"),
        reads: &[Of(FIRST, &[Attribute::Position]), CurrentRoom, Interface],
        writes: &[Camera],
        text: Text::None,
        run: Action(Effect::Plain, camera_cut),
    },
    Command {
        code: 129,
        syntax: "camera-position",
        summary: "Gives the pixel of the room that is in the middle of the view.",
        example: Example::Direct("camera-pan to camera-position + (40,0)"),
        reads: &[Camera, Interface, CurrentRoom],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::Point), |world, _| Ok(Value::Point(world.middle()))),
    },
    Command {
        code: 62,
        syntax: "set-interface INTERFACE",
        summary: "Changes the layout of the screen, in every room that has no interface of its own.",
        example: Example::Direct("set-interface one-click"),
        reads: &[],
        writes: &[Interface, Sentence],
        text: Text::None,
        run: Action(Effect::Plain, set_interface),
    },
    Command {
        code: 63,
        syntax: "set-cursor CURSOR?",
        summary: "Shows this cursor in place of the usual one. With `nothing`, the interface sets it again.",
        example: Example::Direct("set-cursor hourglass; sleep-for 1 second; set-cursor nothing"),
        reads: &[],
        writes: &[Cursor],
        text: Text::None,
        run: Action(Effect::Plain, set_cursor),
    },
    Command {
        code: 64,
        syntax: "current-room",
        summary: "Gives the room that is on show.",
        example: Example::Direct(r#"if current-room is cellar { say "It is dark in here." }"#),
        reads: &[CurrentRoom],
        writes: &[],
        text: Text::None,
        run: Query(Answer::CurrentRoom, |world, _| Ok(world.story.room.as_ref().into())),
    },
];

fn come_out(world: &mut World, arguments: &Arguments) -> Result<()> {
    let (door, player) =
        (arguments.name(0), world.story.player.clone().context("there is no player")?);
    let room =
        world.thing(&door).room().cloned().with_context(|| format!("{door} is in no room"))?;
    let door = world.thing(&door);
    let (point, facing) = door.stand_point(door.position());
    let facing = facing.or(Facing::along(door.focus() - point)).map(Facing::opposite);
    world.travel(&player, &room, point, facing);
    world.story.camera.follows = Some(player);
    world.show_room(room);
    Ok(())
}

fn change_room(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.show_room(arguments.name(0));
    Ok(())
}

fn wipe(
    world: &mut World,
    arguments: &Arguments,
    go: fn(&mut World, &Arguments) -> Result<()>,
) -> Result<Wait> {
    let ticks = arguments.any_number(2).unwrap_or(TICKS_PER_SECOND);
    let wipe = world.wipe_from_here(arguments.word(1), ticks);
    go(world, arguments)?;
    Ok(world.start_wipe(wipe))
}

/// The room and the name of the box or the cycle that is to be switched.
fn switch(world: &World, arguments: &Arguments) -> Result<(Name, Name)> {
    Ok((
        arguments.any_name(2).or(world.story.room.clone()).context("no room is on show")?,
        arguments.name(0),
    ))
}

fn set_box(world: &mut World, arguments: &Arguments) -> Result<()> {
    let (room, name) = switch(world, arguments)?;
    ensure!(
        world.boxes_of(Some(&room)).iter().any(|it| it.name == name),
        "{room} has no box {name}"
    );
    world.story.boxes.entry(room.clone()).or_default().insert(name, arguments.is_on(1));
    world.reroute(&room);
    Ok(())
}

fn set_cycle(world: &mut World, arguments: &Arguments) -> Result<()> {
    let (room, name) = switch(world, arguments)?;
    ensure!(
        world.game.scenery(Some(&room)).palette.cycle_names.contains(&Some(name.clone())),
        "{room} has no cycle {name}"
    );
    world.story.cycles.entry(room).or_default().insert(name, arguments.is_on(1));
    Ok(())
}

fn fade(world: &mut World, to: Fade, arguments: &Arguments) -> Wait {
    world.start_fade(to, arguments.any_number(0).unwrap_or(USUAL_FADE_TICKS));
    Wait::Tick(world.activity.fading.until_tick)
}

fn shake(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    world.activity.shakes_until_tick = world.activity.after(arguments.number(0));
    Ok(Wait::Tick(world.activity.shakes_until_tick))
}

fn camera_follow(world: &mut World, arguments: &Arguments) -> Result<()> {
    let actor = arguments.name(0);
    world.story.camera.heading_for = Some(world.thing(&actor))
        .filter(|it| it.is_on_show())
        .map(crate::world::sim::things::ThingView::position);
    world.story.camera.follows = Some(actor);
    Ok(())
}

fn camera_pan(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    world.story.camera.follows = None;
    world.story.camera.heading_for = Some(arguments.position(0, world));
    Ok(Wait::Camera)
}

fn camera_cut(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.story.camera.follows = None;
    world.cut_camera_to(arguments.position(0, world));
    Ok(())
}

fn set_interface(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.story.interface = arguments.any_name(0);
    world.activity.controls.forget_sentence();
    Ok(())
}

fn set_cursor(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.story.cursor = arguments.any_name(0);
    Ok(())
}
