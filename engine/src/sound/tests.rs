//! What is heard of a world.

mod adaptive;
mod declared;
mod tunes;

use hound::SampleFormat::Int;
use hound::{WavSpec, WavWriter};
use rheum_audio::{Device, Port};

use super::*;
use crate::game::duration_of;
use crate::testing::{game_with_files, midi_note};
use crate::world::{Input, Save, World};

#[test]
fn an_effect_takes_the_speaker_from_looping_music_and_gives_it_back() {
    let source = r#"sound tune "tune.mid"; sound bell "bell.mid"
        on start { start-music tune; sleep-for 2.5 seconds; start-sound bell; wait-for bell; sleep-for 1 second; stop-music }"#;
    let mut world = World::new(game_with_files(
        source,
        &[("tune.mid", midi_note(81, 4)), ("bell.mid", midi_note(57, 1))],
    ));
    let mut sheet = SoundRecording::default();
    for _ in 0..270 {
        world.tick(&[]);
        sheet.add_tick(&world);
    }
    let mut speaker = sheet.perform(Device::named("speaker").unwrap(), &SoundSetup::default());
    let (mut count, mut is_on, mut heard) = (0_u16, false, Vec::new());
    for tick in 1..=270 {
        let mut writes = Vec::new();
        speaker.writes_before(tick * 1_193_182 / 60, &mut writes);
        for write in writes {
            match write.port {
                Port::SPEAKER_COUNT => count = count >> 8 | u16::from(write.value) << 8,
                Port::SPEAKER_GATE => is_on = write.value & 3 == 3,
                _ => {}
            }
        }
        if tick % 30 == 15 {
            heard.push(if is_on { (1_193_182.0 / f64::from(count)).round() as u32 } else { 0 });
        }
    }
    assert_eq!(heard, [880, 880, 880, 880, 880, 220, 880, 880, 0]);
}

/// A world whose sound `hello` is a WAV file that lasts for 30.3 ticks.
fn speaking(script: &str) -> World {
    let spec = WavSpec { channels: 1, sample_rate: 1000, bits_per_sample: 8, sample_format: Int };
    let mut file = std::io::Cursor::new(Vec::new());
    let mut wav = WavWriter::new(&mut file, spec).unwrap();
    (0..505).for_each(|_| wav.write_sample(1_i8).unwrap());
    wav.finalize().unwrap();
    let source = format!(r#"sound hello "a.wav"; actor wren "Wren" {{}}; on start {{ {script} }}"#);
    World::new(game_with_files(&source, &[("a.wav", file.into_inner())]))
}

/// The cues and logs of 100 ticks, with the inputs of the tenth.
fn story_of(script: &str, inputs: &[Input]) -> String {
    let (mut world, mut tracker, mut story) = (speaking(script), SoundTracker::default(), vec![]);
    for tick in 0..100 {
        let notes = world.tick(if tick == 10 { inputs } else { &[] }).messages;
        let events = tracker.follow(&world).into_iter();
        let events =
            events.map(|event| if let SoundEvent::Stop(_) = event { "stop" } else { "start" });
        let events = events.chain(notes.iter().map(|note| &*note.text));
        story.extend(events.map(|event| format!("{tick} {event}")));
    }
    story.join(", ")
}

#[test]
fn a_recording_times_its_line_and_stops_with_it() {
    let (whole, cut) = ("0 start, 31 stop, 31 done", "0 start, 10 stop, 10 done");
    let (line, ten) =
        (r#"say wren "A line that would take long to read." with hello"#, "sleep-for 10 ticks");
    for (script, inputs, story) in [
        (line.to_owned(), &[][..], whole),
        (r#"narrate "Hi." at 9,9 with hello"#.into(), &[], whole),
        (r#"say "Hi." with hello"#.into(), &[], whole),
        ("start-sound hello; wait-for hello".into(), &[], whole),
        (format!("meanwhile {line}; wait-for hello"), &[], whole),
        (line.into(), &[Input::SkipLine], cut),
        (format!("cut-scene {{ {line}; {line} }}"), &[Input::Skip], cut),
        (format!(r#"meanwhile {line}; {ten}; meanwhile say wren "No.""#), &[], cut),
        (
            format!("meanwhile {line}; {ten}; stop-sound hello; wait-for message"),
            &[],
            "0 start, 10 stop, 31 done",
        ),
    ] {
        assert_eq!(story_of(&format!(r#"{script}; log "done""#), inputs), story, "{script}");
    }
}

#[test]
fn a_line_that_was_saved_goes_on_from_its_place() {
    let mut world = speaking(r#"say wren "Hi." with hello"#);
    (0..13).for_each(|_| drop(world.tick(&[])));
    let file = world.save().unwrap();
    let world = World::load(world.game().clone(), &Save::read(&file).unwrap()).unwrap().world;
    let events = SoundTracker::default().follow(&world);
    let [SoundEvent::Start(start)] = &events[..] else { panic!("nothing has started") };
    assert_eq!(start.plan.time.abs_diff(start.time), duration_of(12));
}
