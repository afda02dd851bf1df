//! The speed of `rheum-video`.

use std::hint::black_box;

use rheum_bench::{Goal, is_wanted, race, report, report_speed};
use rheum_video::plain::{self, PlainConverter};
use rheum_video::{CardRevision, Converter, Fit, Frame, Monitor, Palette, Picture, Rgbi};
use rheum_video::{Settings, backend};

const ROOM: &[u8] = include_bytes!("../../demo/rooms/harbour.png");

fn main() {
    let frame = ega_art();
    for mode in ["cga", "hercules", "ega", "tandy"] {
        whole_frame(mode, &frame);
    }
    composite(&frame);
}

/// One of the demo's rooms, filling the frame, in the EGA's 16 entries.
fn ega_art() -> Frame {
    let picture = Picture::decode(ROOM).expect("the demo's room is valid");
    let own = Frame::from_picture(&picture, Fit::Cover, None);
    let numbers = Palette::nearest(&Rgbi::palette(), own.palette().base);
    let number_at = |x, y| numbers[usize::from(own.indices()[y * Frame::WIDTH + x])] as u8;
    Frame::from_fn(Palette::new(&Rgbi::palette()), number_at)
}

/// The frame is never marked clean, so each drawing converts all of it.
fn whole_frame(mode: &str, frame: &Frame) {
    let work = format!("whole frame, {mode}");
    if !is_wanted(&work) {
        return;
    }
    let (backend, settings) = (backend(mode).expect("a built-in mode"), Settings::default());
    let mut converter = Converter::showing(backend, frame, &settings).expect("a sound mode");
    let plain = PlainConverter::new(backend, frame, &settings).expect("a pattern dither");
    let mut memory = vec![0; backend.mode().layout.dump_bytes()];
    let times = race(|| converter.draw(frame), || plain.draw(frame, black_box(&mut memory)));
    assert!(memory == converter.screen().dump(), "the two must do the same work");
    report_speed(&work, "the plain reference", times, Goal::AtLeast(8.0));

    let mut copy = frame.indices().to_vec();
    let copying = || black_box(&mut copy).copy_from_slice(frame.indices());
    let (ours, copying) = race(|| converter.draw(frame), copying);
    let basis = format!("{ours:.1?} beside {copying:.1?} for 64,000 bytes");
    report(&format!("{work}, in copies"), ours.div_duration_f64(copying), Goal::Stated, &basis);
}

fn composite(frame: &Frame) {
    let work = "composite decoding";
    if !is_wanted(work) {
        return;
    }
    let backend = backend("cga-composite").expect("a built-in mode");
    let converter = Converter::showing(backend, frame, &Settings::default()).expect("a sound mode");
    let signal = converter.screen().card().scan_out().expect("the card is in a graphics mode");
    let mut monitor = Monitor::default();
    monitor.composite = Some(CardRevision::Old);
    let times =
        race(|| monitor.show(signal.clone()), || plain::composite(&signal, CardRevision::Old));
    report_speed(work, "the plain reference", times, Goal::AtLeast(5.0));
}
