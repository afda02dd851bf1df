//! Commands for walking, talking and looks.

use anyhow::{Context, Result, ensure};

use super::Run::{Action, Lasting, Query};
use super::StatePart::{
    Boxes, Camera, Clock, CurrentRoom, Interface, Of, Panels, Player, Scroll, Sentence, Speech,
    Tasks,
};
use super::{
    Answer, Arguments, Attribute, Command, Effect, Example, FIRST, Kind, SECOND, Target, Text,
};
use crate::game::Value;
use crate::world::World;
use crate::world::sim::speech::Voice;
use crate::world::sim::story::{Changes, Pose};
use crate::world::sim::tween::Quantity;
use crate::world::vm::tasks::Wait;

const USUAL_FOLLOWING_DISTANCE: i32 = 24;

/// A line is not shown if its speaker is in another room.
const SPEAKING: &[super::StatePart] =
    &[Player, Clock, Of(FIRST, &[Attribute::Room, Attribute::Owner])];

pub(super) const COMMANDS: &[Command] = &[
    Command {
        code: 0,
        syntax: "walk ACTOR to PLACE",
        summary: "The actor takes the shortest way to a point, or to where a thing is used from, or goes as near as the boxes allow. A thing must be in the same room as the actor.",
        example: Example::Direct("walk otto to door"),
        reads: &[
            Of(FIRST, &[Attribute::Room, Attribute::Position, Attribute::IgnoresBoxes]),
            Of(SECOND, &[Attribute::Room, Attribute::Position, Attribute::Geometry]),
            Boxes,
            Player,
        ],
        writes: &[Of(FIRST, &[Attribute::Walk, Attribute::Animation]), Sentence],
        text: Text::None,
        run: Lasting(Effect::Walk, walk),
    },
    Command {
        code: 1,
        syntax: "stop-walking ACTOR",
        summary: "The actor stops walking or gliding, and stays where they are.",
        example: Example::Direct(
            "meanwhile walk otto to door; sleep-for 1 second; stop-walking otto",
        ),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::Walk])],
        text: Text::None,
        run: Action(Effect::Stop, stop_walking),
    },
    Command {
        code: 2,
        syntax: "face THING toward PLACE",
        summary: "The thing turns to look at a point, or at another thing.",
        example: Example::Direct("face mara toward otto"),
        reads: &[Of(FIRST, &[Attribute::Position]), Of(SECOND, &[Attribute::Geometry])],
        writes: &[Of(FIRST, &[Attribute::Facing])],
        text: Text::None,
        run: Action(Effect::Plain, face_toward),
    },
    Command {
        code: 3,
        syntax: "face THING FACING",
        summary: "The thing turns to face `front`, `back`, `left`, `right`, or a diagonal such as `front-left`.",
        example: Example::Direct("face mara left"),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::Facing])],
        text: Text::None,
        run: Action(Effect::Plain, face),
    },
    SAY,
    Command {
        code: 22,
        syntax: "say [THING] TEXT with SOUND",
        summary: "The thing, or else the player, speaks a line with a recording. The line stays for as long as the recording lasts, and the recording stops if the line is cut short.",
        example: Example::Direct(r#"say otto "Good evening." with greeting"#),
        reads: SPEAKING,
        writes: &[Speech],
        text: Text::Line { speaker: 0, text: 1 },
        run: Lasting(Effect::Plain, say),
    },
    Command {
        code: 5,
        syntax: "narrate TEXT [at POINT] [in COLOUR]",
        summary: "Shows a line that nobody speaks. It goes above a point of the screen, or else at the top, and is white unless a colour is given.",
        example: Example::Direct(r#"narrate "Meanwhile, on the quay..." at 160,40 in yellow"#),
        reads: &[Clock],
        writes: &[Speech],
        text: Text::Narration { text: 0 },
        run: Lasting(Effect::Plain, narrate),
    },
    Command {
        code: 23,
        syntax: "narrate TEXT [at POINT] [in COLOUR] with SOUND",
        summary: "Shows a line that nobody speaks, for as long as its recording plays.",
        example: Example::Direct(r#"narrate "Good evening." with greeting"#),
        reads: &[Clock],
        writes: &[Speech],
        text: Text::Narration { text: 0 },
        run: Lasting(Effect::Plain, narrate),
    },
    Command {
        code: 6,
        syntax: "do-animation THING ANIMATION [MANNER]",
        summary: "The thing stops walking and starts an animation of its costume. That plays `once`, which is the default, or goes on `looping`, or plays once and is then `holding` its last frame. Walking ends it.",
        example: Example::Direct("do-animation otto reach; wait-for otto"),
        reads: &[Of(FIRST, &[Attribute::Costume])],
        writes: &[Of(FIRST, &[Attribute::Animation, Attribute::Walk])],
        text: Text::None,
        run: Action(Effect::Plain, do_animation),
    },
    Command {
        code: 7,
        syntax: "stop-animation THING",
        summary: "The thing ends the animation that `do-animation` began, and goes back to standing.",
        example: Example::Direct(
            "do-animation otto reach looping; sleep-for 2 seconds; stop-animation otto",
        ),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::Animation])],
        text: Text::None,
        run: Action(Effect::Stop, stop_animation),
    },
    Command {
        code: 8,
        syntax: "set-costume THING COSTUME",
        summary: "The thing wears another costume from now on.",
        example: Example::Direct("set-costume mara sailor"),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::Costume])],
        text: Text::None,
        run: Action(Effect::Plain, set_costume),
    },
    Command {
        code: 9,
        syntax: "set-actor-color THING COLOUR to COLOUR",
        summary: "Shows the first colour of the thing's costume as the second. Giving the same colour twice undoes that.",
        example: Example::Direct("set-actor-color otto green to light-blue"),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::Colours])],
        text: Text::None,
        run: Action(Effect::Plain, set_colour),
    },
    Command {
        code: 10,
        syntax: "set-actor-talk-color THING COLOUR",
        summary: "Changes the colour in which the thing's lines are shown.",
        example: Example::Direct("set-actor-talk-color otto light-red"),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::TalkColour])],
        text: Text::None,
        run: Action(Effect::Plain, set_talk_colour),
    },
    Command {
        code: 11,
        syntax: "set-speed ACTOR NUMBER",
        summary: "Sets how many pixels the actor walks in a second at full size. The number must be above 0.",
        example: Example::Direct("set-speed otto 120"),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::Speed])],
        text: Text::None,
        run: Action(Effect::Plain, set_speed),
    },
    Command {
        code: 12,
        syntax: "set-scale THING NUMBER?",
        summary: "Fixes the thing's size, from 1% to 3000%. With `nothing`, the boxes set its size again.",
        example: Example::Direct("set-scale rex 50"),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::Scale])],
        text: Text::None,
        run: Action(Effect::Plain, set_scale),
    },
    Command {
        code: 13,
        syntax: "ignore-boxes ACTOR SWITCH",
        summary: "With `on`, the actor can go anywhere, and walks in a straight line. With `off`, they keep to the boxes again.",
        example: Example::Direct("ignore-boxes rex on; walk rex to 40,60"),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::IgnoresBoxes])],
        text: Text::None,
        run: Action(Effect::Plain, ignore_boxes),
    },
    Command {
        code: 14,
        syntax: "follow ACTOR behind ACTOR [by NUMBER]",
        summary: "The first actor keeps within 24 pixels of the second, or within the number given. A follower of the player also comes along when `come-out` changes the room.",
        example: Example::Direct("follow rex behind mara by 30"),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::Leader])],
        text: Text::None,
        run: Action(Effect::Follow, follow),
    },
    Command {
        code: 15,
        syntax: "stop-following ACTOR",
        summary: "The actor stops following, and stays where they are.",
        example: Example::Direct("stop-following rex"),
        reads: &[],
        writes: &[Of(FIRST, &[Attribute::Leader, Attribute::Walk])],
        text: Text::None,
        run: Action(Effect::Stop, stop_following),
    },
    Command {
        code: 16,
        syntax: "switch-to ACTOR",
        summary: "The actor becomes the player, their room is shown, and the camera follows them.",
        example: Example::Direct("switch-to otto"),
        reads: &[Of(FIRST, &[Attribute::Room, Attribute::Position]), Interface],
        writes: &[
            Player,
            Of(Target::Player, &[Attribute::Walk]),
            Scroll,
            CurrentRoom,
            Camera,
            Speech,
            Sentence,
            Tasks,
            Panels,
        ],
        text: Text::None,
        run: Action(Effect::SwitchTo, switch_to),
    },
    Command {
        code: 17,
        syntax: "player",
        summary: "Gives the actor whom the player controls.",
        example: Example::Direct(r#"if player is otto { say "I am not going down there." }"#),
        reads: &[Player],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Player, |world, _| Ok(world.story.player.as_ref().into())),
    },
    Command {
        code: 18,
        syntax: "facing-of THING",
        summary: "Gives the way that the thing faces: `front`, `back`, `left` or `right`, or a diagonal such as `back-right`.",
        example: Example::Direct("if facing-of otto is left { face otto right }"),
        reads: &[Of(FIRST, &[Attribute::Facing])],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Always(Kind::Facing), |world, it| {
            Ok(Value::Name(world.thing(&it.name(0)).facing().to_string().as_str().into()))
        }),
    },
    Command {
        code: 19,
        syntax: "is-walking ACTOR",
        summary: "Tells whether the actor is on their way somewhere.",
        example: Example::Direct(r#"if is-walking otto { say "Wait for me!" }"#),
        reads: &[Of(FIRST, &[Attribute::Walk])],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Truth, |world, it| {
            Ok(Value::Truth(world.activity.walks.contains_key(&it.name(0))))
        }),
    },
    Command {
        code: 20,
        syntax: "box-of ACTOR",
        summary: "Gives the open box that the actor is in or nearest to, or `nothing` if they keep to no boxes.",
        example: Example::Direct(r#"if box-of mara is pier { say "These planks are rotten." }"#),
        reads: &[
            Of(FIRST, &[Attribute::Room, Attribute::Position, Attribute::IgnoresBoxes]),
            Boxes,
        ],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Maybe(Kind::Box), |world, it| {
            Ok(world.thing(&it.name(0)).walk_box().map(|(_, it)| &it.name).into())
        }),
    },
    Command {
        code: 21,
        syntax: "footstep-of THING",
        summary: "Gives the `footstep` sound of the box that an actor is in or nearest to. It gives `nothing` if that box has none, and for an object.",
        example: Example::Direct("start-sound footstep-of mara"),
        reads: &[
            Of(FIRST, &[Attribute::Room, Attribute::Position, Attribute::IgnoresBoxes]),
            Boxes,
        ],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Footstep, |world, it| {
            Ok(world.thing(&it.name(0)).walk_box().and_then(|(_, it)| it.footstep.as_ref()).into())
        }),
    },
];

/// `say`, with which the player speaks the choice that they have made in a dialogue.
pub const SAY: Command = Command {
    code: 4,
    syntax: "say [THING] TEXT",
    summary: "The thing speaks a line, which stays for as long as it takes to read. With no thing, the player speaks.",
    example: Example::Direct(r#"say otto "We shall miss the ferry.""#),
    reads: SPEAKING,
    writes: &[Speech],
    text: Text::Line { speaker: 0, text: 1 },
    run: Lasting(Effect::Plain, say),
};

/// Applies `change` to the story's record of the thing that is the first argument.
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
        world.activity.controls.pending_action = None;
    }
    Ok(Wait::Walk(actor))
}

fn stop_walking(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.activity.walks.remove(&arguments.name(0));
    world.end_tween(&Quantity::Position(arguments.name(0)));
    Ok(())
}

fn face_toward(world: &mut World, arguments: &Arguments) -> Result<()> {
    let focus = arguments.point(1).unwrap_or_else(|| world.thing(&arguments.name(1)).focus());
    let facing = world.thing(&arguments.name(0)).facing_along(focus - arguments.position(0, world));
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
    world.set_pose(&thing, Pose { animation, manner: arguments.word(2) });
    Ok(())
}

fn stop_animation(world: &mut World, arguments: &Arguments) -> Result<()> {
    change(world, arguments, |it| it.pose = None)
}

fn set_costume(world: &mut World, arguments: &Arguments) -> Result<()> {
    change(world, arguments, |it| it.costume = arguments.any_name(1))
}

fn set_colour(world: &mut World, arguments: &Arguments) -> Result<()> {
    let [from, to] = [1, 2].map(|index| arguments.colour(index).unwrap_or_default());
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
    let distance =
        arguments.any_number(2).unwrap_or(USUAL_FOLLOWING_DISTANCE * world.game.program.zoom());
    change(world, arguments, |it| it.leader = Some((arguments.name(1), distance)))
}

fn stop_following(world: &mut World, arguments: &Arguments) -> Result<()> {
    change(world, arguments, |it| it.leader = None)?;
    stop_walking(world, arguments)
}

fn switch_to(world: &mut World, arguments: &Arguments) -> Result<()> {
    let actor = arguments.name(0);
    world.cancel_pending_action();
    world.activity.controls.inventory_row = 0;
    world.story.player = Some(actor.clone());
    world.story.camera.follows = Some(actor.clone());
    if let Some(room) = world.thing(&actor).room().cloned() {
        world.show_room(room);
    }
    Ok(())
}
