//! An engine of your own, with a golden picture for every video mode.
//!
//! It needs only `rheum-video`, with the `files` feature, and `insta`.
//!
//! ```text
//! cargo run --example own_engine -- cga court.png
//! cargo test --example own_engine
//! ```

use std::error::Error;

use rheum_video::{Backend, Converter, Frame, Palette, Picture, Rgbi, ScreenError, Settings};

const BALL_SIZE: i32 = 12;
/// The walls stand this far in from each edge of the frame.
const WALL: i32 = 10;
const BRICK_ROWS: [Rgbi; 4] = [Rgbi::LightRed, Rgbi::Yellow, Rgbi::Green, Rgbi::LightBlue];

/// The whole engine: a ball that bounces under a wall of bricks, and a bat that never misses.
struct Court {
    ball: [i32; 2],
    velocity: [i32; 2],
}

impl Court {
    fn after(ticks: u32) -> Self {
        let mut court = Self { ball: [40, 100], velocity: [3, 2] };
        (0..ticks).for_each(|_| court.tick());
        court
    }

    fn tick(&mut self) {
        let room = [WALL..=320 - WALL - BALL_SIZE, 80..=180 - BALL_SIZE];
        for ((place, speed), room) in self.ball.iter_mut().zip(&mut self.velocity).zip(room) {
            if !room.contains(&(*place + *speed)) {
                *speed = -*speed;
            }
            *place += *speed;
        }
    }

    fn draw(&self) -> Frame {
        let mut frame = Frame::new(Palette::new(&Rgbi::palette()));
        frame.fill(0..320, 0..200, Rgbi::LightGrey.bits());
        frame.fill(WALL..320 - WALL, WALL..200, Rgbi::Black.bits());
        for (top, colour) in (30..).step_by(12).zip(BRICK_ROWS) {
            for left in (WALL + 2..320 - WALL).step_by(30) {
                frame.fill(left..left + 26, top..top + 9, colour.bits());
            }
        }
        let [x, y] = self.ball;
        frame.fill(x - 18..x + BALL_SIZE + 18, 180..188, Rgbi::LightMagenta.bits());
        frame.fill(x..x + BALL_SIZE, y..y + BALL_SIZE, Rgbi::White.bits());
        frame
    }
}

/// What the monitor shows of a frame in one mode, a pixel for each dot.
fn shown(frame: &Frame, backend: &'static dyn Backend) -> Result<Picture, ScreenError> {
    Ok(Converter::showing(backend, frame, &Settings::default())?.screen().show()?.picture)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [mode, path] = arguments.as_slice() else {
        return Err("usage: own_engine MODE OUT.png".into());
    };
    let backend = rheum_video::backend(mode).ok_or("no such video mode")?;
    Ok(std::fs::write(path, shown(&Court::after(60).draw(), backend)?.to_png())?)
}

#[test]
fn the_court_in_every_mode() {
    for &backend in rheum_video::BACKENDS {
        let name = format!("own-engine-{}", backend.mode().name);
        let golden = std::fs::read(format!("snapshots/{name}.snap.png")).unwrap_or_default();
        let png = shown(&Court::after(60).draw(), backend).unwrap().to_png_reusing(&golden);
        insta::with_settings!({ snapshot_path => "../snapshots", prepend_module_to_snapshot => false }, {
            insta::assert_binary_snapshot!(&format!("{name}.png"), png);
        });
    }
}
