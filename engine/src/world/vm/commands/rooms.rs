//! Commands for rooms, the camera, light, sound and the interface.

use anyhow::{Context, Result, ensure};
use rheum_video::Fade;

use super::Run::{Action, Lasting, Query};
use super::{Arguments, Command};
use crate::game::{Facing, Name, TICKS_PER_SECOND, Value};
use crate::world::World;
use crate::world::vm::tasks::Wait;

const USUAL_FADE_TICKS: i32 = TICKS_PER_SECOND / 2;

pub(super) const COMMANDS: &[Command] = &[
    Command::new(
        48,
        "come-out THING",
        "Takes the player to the room of a door or the like, standing with their back to it.",
        Action(come_out),
    ),
    Command::new(
        49,
        "change-room ROOM",
        "Shows a room, and leaves everyone where they are.",
        Action(change_room),
    ),
    Command::new(
        50,
        "set-box BOX SWITCH [in ROOM]",
        "Opens or closes a piece of floor. Those who are walking find a new way.",
        Action(set_box),
    ),
    Command::new(
        51,
        "set-cycle CYCLE SWITCH [in ROOM]",
        "Starts or stops a colour cycle.",
        Action(set_cycle),
    ),
    Command::new(
        52,
        "fade-out [over DURATION]",
        "Darkens the screen, in half a second or as given.",
        Lasting(|world, it| Ok(fade(world, Fade::DARK, it))),
    ),
    Command::new(
        53,
        "fade-in [over DURATION]",
        "Lights it again.",
        Lasting(|world, it| Ok(fade(world, Fade::LIT, it))),
    ),
    Command::new(54, "shake-for DURATION", "Shakes the room.", Lasting(shake)),
    Command::new(
        55,
        "camera-follow ACTOR",
        "Pans to them, and keeps them in view.",
        Action(camera_follow),
    ),
    Command::new(56, "camera-pan to PLACE", "Pans there, and follows nobody.", Lasting(camera_pan)),
    Command::new(
        57,
        "camera-cut to PLACE",
        "Goes there at once, and follows nobody.",
        Action(camera_cut),
    ),
    Command::new(
        58,
        "start-music SOUND",
        "Loops a tune in place of the last. One that is playing goes on.",
        Action(set_music),
    ),
    Command::new(59, "stop-music", "Ends it.", Action(set_music)),
    Command::new(
        60,
        "start-sound SOUND?",
        "Plays an effect once. It borrows voices from what has a lower priority.",
        Action(start_sound),
    ),
    Command::new(61, "stop-sound SOUND", "Cuts it short.", Action(stop_sound)),
    Command::new(
        62,
        "set-interface INTERFACE",
        "Changes the layout of the screen.",
        Action(set_interface),
    ),
    Command::new(
        63,
        "set-cursor CURSOR?",
        "Changes the cursor. With `nothing`, the interface sets it again.",
        Action(set_cursor),
    ),
    Command::new(
        64,
        "current-room",
        "The room on show.",
        Query(|world, _| Ok(world.story.room.as_ref().into())),
    ),
    Command::new(
        65,
        "is-playing SOUND",
        "Whether it is sounding.",
        Query(|world, it| Ok(Value::Truth(world.is_sounding(&it.name(0))))),
    ),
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

/// The room that a switch is in, and its name.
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
    Wait::Tick(world.live.fading.until_tick)
}

fn shake(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    world.live.shakes_until_tick = world.live.after(arguments.number(0));
    Ok(Wait::Tick(world.live.shakes_until_tick))
}

fn camera_follow(world: &mut World, arguments: &Arguments) -> Result<()> {
    let actor = arguments.name(0);
    world.story.camera.heading_for = Some(world.thing(&actor))
        .filter(|it| it.is_on_show())
        .map(crate::world::sim::things::ThingNow::position);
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

fn set_music(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.set_music(arguments.any_name(0));
    Ok(())
}

fn start_sound(world: &mut World, arguments: &Arguments) -> Result<()> {
    if let Some(sound) = arguments.any_name(0) {
        world.start_sound(&sound);
    }
    Ok(())
}

fn stop_sound(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.stop_sound(&arguments.name(0));
    Ok(())
}

fn set_interface(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.story.interface = arguments.any_name(0);
    world.live.controls.forget_sentence();
    Ok(())
}

fn set_cursor(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.story.cursor = arguments.any_name(0);
    Ok(())
}
