//! Commands for what the player points at, and for sentences that scripts make.

use anyhow::{Result, ensure};

use super::Run::{Lasting, Query};
use super::StatePart::{
    Answering, Boxes, Camera, Clock, CurrentRoom, Film, Interface, IsOver, Of, Panels, Player,
    Pointer, Scroll, Sentence, Shake, Speech, Tasks, Wipe,
};
use super::{Answer, Arguments, Attribute, Command, Effect, Example, Kind, SECOND, Target, Text};
use crate::game::Value;
use crate::world::vm::tasks::Wait;
use crate::world::{self, World};

/// What decides whether a thing can be used, and from where.
const USE: &[Attribute] = &[
    Attribute::Room,
    Attribute::Owner,
    Attribute::Position,
    Attribute::Geometry,
    Attribute::Touchable,
];

pub(super) const COMMANDS: &[Command] = &[
    Command {
        code: 115,
        syntax: "pointer-position",
        summary: "Gives the pixel of the room that the pointer is on.",
        example: Example::Direct("face mara toward pointer-position"),
        reads: &[Pointer, Camera, Interface, CurrentRoom, Shake, Clock],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::Point), |world, _| {
            Ok(Value::Point(world.pointer() - world.room_offset()))
        }),
    },
    Command {
        code: 116,
        syntax: "pointer-on-screen",
        summary: "Gives the pixel of the screen that the pointer is on.",
        example: Example::Direct("show-panel keypad at pointer-on-screen"),
        reads: &[Pointer],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::Point), |world, _| Ok(Value::Point(world.pointer()))),
    },
    Command {
        code: 117,
        syntax: "pointed-thing",
        summary: "Gives the thing that a click would be on, in the room or in an inventory, or `nothing` if there is none.",
        example: Example::Direct(r#"if pointed-thing is door { say "Not that way." }"#),
        reads: &[
            Of(
                Target::Every,
                &[
                    Attribute::Room,
                    Attribute::Owner,
                    Attribute::Position,
                    Attribute::Geometry,
                    Attribute::Touchable,
                    Attribute::Leader,
                    Attribute::State,
                    Attribute::Costume,
                    Attribute::Animation,
                    Attribute::Facing,
                    Attribute::Scale,
                    Attribute::Elevation,
                    Attribute::Walk,
                    Attribute::IgnoresBoxes,
                ],
            ),
            Pointer,
            Boxes,
            Speech,
            Camera,
            Interface,
            CurrentRoom,
            Shake,
            Clock,
            Tasks,
            Film,
            Wipe,
            IsOver,
            Player,
            Panels,
            Scroll,
        ],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Maybe(Kind::Thing), |world, _| {
            Ok(world.pointed_thing().as_ref().into())
        }),
    },
    Command {
        code: 118,
        syntax: "pointed-button",
        summary: "Gives the value of the button that a click would be on, or `nothing` if there is none. A button with no value gives its script or its verb.",
        example: Example::Direct("if pointed-button is look-at { start-sound horn }"),
        reads: &[
            Of(Target::Every, &[Attribute::Owner]),
            Pointer,
            Interface,
            CurrentRoom,
            Tasks,
            Film,
            Wipe,
            IsOver,
            Player,
            Panels,
            Scroll,
        ],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Maybe(Kind::Value), |world, _| Ok(world.pointed_button())),
    },
    Command {
        code: 119,
        syntax: "is-held BUTTON",
        summary: "Tells whether the `left` or the `right` button of the mouse is down. A click by a key or a gamepad is never held.",
        example: Example::Direct("while is-held left { put rope at pointer-position; break-here }"),
        reads: &[Pointer],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Truth, |world, it| {
            Ok(Value::Truth(world.activity.controls.mouse.held.contains(&it.word(0))))
        }),
    },
    Command {
        code: 120,
        syntax: "do-sentence VERB THING [with THING]",
        summary: "Does what the player could ask for: their actor walks to the thing, and its handler runs. Each thing must be carried, or be touchable in the room on show.",
        example: Example::Direct("do-sentence open door"),
        reads: &[
            Of(SECOND, USE),
            Of(Target::Argument(2), USE),
            Of(
                Target::Player,
                &[
                    Attribute::Room,
                    Attribute::Position,
                    Attribute::Costume,
                    Attribute::IgnoresBoxes,
                ],
            ),
            Player,
            CurrentRoom,
            Boxes,
        ],
        writes: &[
            Answering,
            Sentence,
            Tasks,
            Panels,
            Of(Target::Player, &[Attribute::Walk, Attribute::Facing, Attribute::Animation]),
        ],
        text: Text::None,
        run: Lasting(Effect::Plain, do_sentence),
    },
];

fn do_sentence(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    let (first, second) = (arguments.name(1), arguments.any_name(2));
    for thing in [&first].into_iter().chain(&second) {
        ensure!(world.can_be_used(thing), "{thing} is neither carried, nor touchable in this room");
    }
    world.carry_out(world::Sentence { verb: arguments.name(0), first, second });
    Ok(Wait::Sentence)
}
