//! The built-in game under random input, from many points of its story.

use std::path::Path;
use std::sync::Arc;

use crate::Plugs;
use crate::walk::file::Walk;
use crate::walk::game_source::GameSource;
use rheum_engine::game::{Facing, Point};
use rheum_engine::session::{Request, Saves, Session};
use rheum_engine::world::{Input, Save, World};
use rheum_frontend::flags::SoundFlags;

/// Worlds from `count` points of the walkthrough, most of which random play would never reach.
fn starts(count: usize) -> Vec<World> {
    let game = Arc::new(GameSource::BuiltIn.open().unwrap().0);
    let walk = Walk::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("demo/win.walk")).unwrap();
    let outcome = walk.perform(Some(game.clone()), &SoundFlags::default(), &Plugs::default());
    let (tape, mut world) = (outcome.unwrap().tape, World::new(game));
    let mut starts = Vec::new();
    for chunk in tape.chunks(tape.len().div_ceil(count)) {
        starts.push(world.clone());
        for entry in chunk {
            entry.event.apply_to(&mut world);
        }
    }
    starts
}

/// Random inputs for one tick, which come to about ten clicks a second.
fn some_inputs(random: &mut fastrand::Rng) -> Vec<Input> {
    let pointing_at = Input::PointAt(Point::new(random.i32(-9..330), random.i32(-9..210)));
    match random.u8(..60) {
        0..4 => vec![pointing_at, Input::Click],
        4..7 => vec![Input::Cycle(random.i8(..)), Input::Click],
        7..9 => vec![Input::Cycle(random.i8(..)), Input::RightClick],
        9 => vec![Input::Key(random.choice(*b"gouptlx123").unwrap().into())],
        10 => vec![Input::NextPage, Input::Scroll(random.i8(-1..=1)), Input::Step(Facing::Left)],
        11 if random.u8(..8) == 0 => vec![Input::Skip],
        _ => Vec::new(),
    }
}

/// Plays at random, and asserts that no script fails, that a save gives the same world back, and
/// that a frame which is repainted only where it has changed equals one painted afresh.
fn play(start_count: usize, ticks_from_each: usize, ticks_between_frames: usize) {
    let mut random = fastrand::Rng::with_seed(1);
    for (start, world) in starts(start_count).into_iter().enumerate() {
        let mut session = Session::new(world, Saves::default());
        for tick in 0..ticks_from_each {
            // The clicks come in bursts, so that some actions have time to finish.
            let is_clicking = tick % 1200 < 300;
            let inputs = if is_clicking { some_inputs(&mut random) } else { Vec::new() };
            for input in inputs {
                session.request(Request::Input(input));
            }
            assert_eq!(session.tick(), [""; 0], "start {start}, tick {tick}");
            if session.is_in_menu() {
                session.request(Request::Menu);
            }
            if tick % ticks_between_frames == 0 {
                session.draw();
            }
            if tick % (8 * ticks_between_frames) == 0 {
                let (kept, fresh) = (session.frame(), &session.world().frame());
                let [kept, fresh] =
                    [kept, fresh].map(|it| (it.indices(), it.markings(), it.palette()));
                assert!(kept == fresh, "start {start}, tick {tick}");
            }
        }
        let (world, file) = (session.world(), session.world().save().unwrap());
        let loaded = World::load(world.game().clone(), &Save::read(&file).unwrap()).unwrap().world;
        assert!(loaded.is_in_step_with(world), "start {start}");
    }
}

#[test]
fn random_clicks_break_nothing() {
    play(24, 200, 1);
}

#[test]
#[ignore = "takes minutes"]
fn random_clicks_for_a_million_ticks_break_nothing() {
    play(50, 20_000, 101);
}
