//! Commands for music, effects and their mix.

use anyhow::{Context, Result, ensure};

use super::Run::{Action, Query, Waiting};
use super::StatePart::{Clock, Effects, Mix, Music, Speech};
use super::{Answer, Arguments, Command, Effect, Example, Text};
use crate::game::{Boundary, Name, Value};
use crate::world::World;
use crate::world::sim::mix::FULL_PERCENT;
use crate::world::sim::music::{Piece, Timing};
use crate::world::vm::tasks::Wait;

pub(super) const COMMANDS: &[Command] = &[
    Command {
        code: 58,
        syntax: "start-music SOUND",
        summary: "Loops a tune in place of the last. If that tune is playing already, it goes on from where it is.",
        example: Example::Direct("start-music theme"),
        reads: &[Clock],
        writes: &[Music, Effects, Mix],
        text: Text::None,
        run: Action(Effect::Plain, start_music),
    },
    Command {
        code: 103,
        syntax: "start-music SOUND [section SECTION] [at BOUNDARY] [through BRIDGE] [over DURATION]",
        summary: "Changes to a tune, or to one section of it, when the music next reaches a beat, a bar, a marker or its end. A bridge is a sound or a section that is played once in between. With `over`, the old music fades out as the new fades in.",
        example: Example::Direct("start-music theme section chase at bar through stone"),
        reads: &[Clock],
        writes: &[Music, Effects, Mix],
        text: Text::None,
        run: Action(Effect::Plain, start_music),
    },
    Command {
        code: 59,
        syntax: "stop-music",
        summary: "Stops the tune that `start-music` began. Effects go on.",
        example: Example::Direct("stop-music"),
        reads: &[Clock],
        writes: &[Music, Effects, Mix],
        text: Text::None,
        run: Action(Effect::Stop, stop_music),
    },
    Command {
        code: 104,
        syntax: "stop-music [at BOUNDARY] [through BRIDGE] [over DURATION]",
        summary: "Stops the music when it next reaches a beat, a bar, a marker or its end. A bridge is then played once as its ending. With `over`, the music fades out.",
        example: Example::Direct("start-music theme; stop-music at bar over 2 seconds"),
        reads: &[Clock],
        writes: &[Music, Effects, Mix],
        text: Text::None,
        run: Action(Effect::Plain, stop_music),
    },
    Command {
        code: 105,
        syntax: "set-layer LAYER SWITCH [at BOUNDARY] [over DURATION]",
        summary: "Brings a layer of the music in or out, in every tune that has a layer of that name. The tune goes on, and the layer stays as it is set.",
        example: Example::Direct("set-layer drums on at bar"),
        reads: &[Clock, Music],
        writes: &[Mix],
        text: Text::None,
        run: Action(Effect::Plain, set_layer),
    },
    Command {
        code: 106,
        syntax: "wait-for-music BOUNDARY",
        summary: "Waits until the music next reaches a beat, a bar, a marker or its end. It does not wait if there is no music, or for a marker that will not come.",
        example: Example::Direct("start-music theme; wait-for-music climax; shake-for 1 second"),
        reads: &[Clock, Music],
        writes: &[Mix],
        text: Text::None,
        run: Waiting(Effect::Plain, wait_for_music),
    },
    Command {
        code: 60,
        syntax: "start-sound SOUND?",
        summary: "Plays an effect from its first note, once unless it is declared to `loop`. It borrows voices from sounds of a lower priority. With `nothing`, no sound is played.",
        example: Example::Direct("start-sound horn"),
        reads: &[Clock],
        writes: &[Effects, Speech],
        text: Text::None,
        run: Action(Effect::Plain, start_sound),
    },
    Command {
        code: 107,
        syntax: "start-sound SOUND? [at BOUNDARY] [over DURATION]",
        summary: "Plays an effect when the music next reaches a beat, a bar, a marker or its end, as a sting is played. With `over`, the effect fades in.",
        example: Example::Direct("start-sound horn at beat"),
        reads: &[Clock, Music],
        writes: &[Effects, Speech, Mix],
        text: Text::None,
        run: Action(Effect::Plain, start_sound),
    },
    Command {
        code: 61,
        syntax: "stop-sound SOUND",
        summary: "Cuts short an effect, or the recording of a line. Only `stop-music` stops the music.",
        example: Example::Direct("start-sound horn; sleep-for 10 ticks; stop-sound horn"),
        reads: &[Clock],
        writes: &[Effects, Speech],
        text: Text::None,
        run: Action(Effect::Stop, stop_sound),
    },
    Command {
        code: 108,
        syntax: "stop-sound SOUND over DURATION",
        summary: "Fades an effect out, and then stops it.",
        example: Example::Direct("start-sound horn; stop-sound horn over 10 ticks"),
        reads: &[Clock],
        writes: &[Effects, Speech],
        text: Text::None,
        run: Action(Effect::Stop, stop_sound),
    },
    Command {
        code: 109,
        syntax: "set-volume VOLUME NUMBER [over DURATION]",
        summary: "Sets the volume of all `music`, all `effects`, all `speech` or one sound, from 0 to 100. It stays so until it is set again. The script does not wait for the change.",
        example: Example::Direct("set-volume music 40% over 2 seconds"),
        reads: &[Clock],
        writes: &[Mix],
        text: Text::None,
        run: Action(Effect::Stop, set_volume),
    },
    Command {
        code: 65,
        syntax: "is-playing SOUND",
        summary: "Tells whether the sound is playing, as the music, as an effect or with a line.",
        example: Example::Direct("if not is-playing horn { start-sound horn }"),
        reads: &[Music, Effects, Speech],
        writes: &[],
        text: Text::None,
        run: Query(Answer::Truth, |world, it| Ok(Value::Truth(world.is_sounding(&it.name(0))))),
    },
];

fn fade_ticks(arguments: &Arguments, index: usize) -> u32 {
    arguments.number(index).max(0) as u32
}

/// The timing that the arguments give with a boundary and a duration at these indices.
fn timing(arguments: &Arguments, [boundary, duration]: [usize; 2]) -> Timing {
    let boundary = arguments.any_name(boundary).map(Boundary::named);
    Timing { boundary, fade_ticks: fade_ticks(arguments, duration) }
}

fn has_section(world: &World, sound: &Name, section: &Name) -> bool {
    world.game.program.sounds.get(sound).is_some_and(|it| it.sections.contains_key(section))
}

/// A bridge is a section of the next tune or of the present one, or else a sound, or else a section
/// of any tune.
fn bridge(world: &World, name: Name, next: Option<&Name>) -> Result<Piece> {
    let sounds = &world.game.program.sounds;
    let others = sounds.keys().filter(|_| !sounds.contains_key(&name));
    let mut tunes = next.into_iter().chain(&world.story.music).chain(others);
    if let Some(sound) = tunes.find(|sound| has_section(world, sound, &name)).cloned() {
        return Ok(Piece { sound, section: Some(name) });
    }
    let sound = sounds.contains_key(&name).then_some(name).context("there is no such bridge")?;
    Ok(Piece { sound, section: None })
}

fn start_music(world: &mut World, arguments: &Arguments) -> Result<()> {
    let (sound, section) = (arguments.name(0), arguments.any_name(1));
    if let Some(section) = &section {
        ensure!(has_section(world, &sound, section), "{sound} has no section {section}");
    }
    let bridge = arguments.any_name(3).map(|it| bridge(world, it, Some(&sound))).transpose()?;
    world.change_music(Some(Piece { sound, section }), bridge.as_ref(), &timing(arguments, [2, 4]));
    Ok(())
}

fn stop_music(world: &mut World, arguments: &Arguments) -> Result<()> {
    let bridge = arguments.any_name(1).map(|it| bridge(world, it, None)).transpose()?;
    world.change_music(None, bridge.as_ref(), &timing(arguments, [0, 2]));
    Ok(())
}

fn set_layer(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.set_layer(&arguments.name(0), arguments.is_on(1), &timing(arguments, [2, 3]));
    Ok(())
}

fn wait_for_music(world: &mut World, arguments: &Arguments) -> Result<Wait> {
    Ok(Wait::Tick(world.tick_of_next(&Boundary::named(arguments.name(0)))))
}

fn start_sound(world: &mut World, arguments: &Arguments) -> Result<()> {
    if let Some(sound) = arguments.any_name(0) {
        world.start_sound(&sound, &timing(arguments, [1, 2]));
    }
    Ok(())
}

fn stop_sound(world: &mut World, arguments: &Arguments) -> Result<()> {
    world.stop_sound(&arguments.name(0), fade_ticks(arguments, 1));
    Ok(())
}

fn set_volume(world: &mut World, arguments: &Arguments) -> Result<()> {
    let percent = arguments.number(1).clamp(0, FULL_PERCENT.into()) as u8;
    let timing = Timing { boundary: None, fade_ticks: fade_ticks(arguments, 2) };
    world.set_volume(&arguments.name(0), percent, &timing);
    Ok(())
}
