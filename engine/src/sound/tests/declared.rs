//! What a `sound` declares: its loop, its settings and its files for other devices.

use std::time::Duration;

use rheum_audio::{Device, DeviceOptions, Playback, Port, PortWrite, Score, Trace, write_vgm};

use super::tunes::{Audience, game_of, keys_of, tune};
use crate::sound::{SoundRecording, SoundSetup};
use crate::testing::{errors_with_files, game_with_files, project_path};
use crate::world::{Save, World};

#[test]
fn a_sound_has_its_own_loop_and_settings() {
    for (declarations, keys) in [
        ("", &[60, 61, 62, 63, 64, 65, 66, 67, 60, 61, 62, 63][..]),
        (r#"loop "turn" to bar 2"#, &[60, 61, 62, 63, 62, 63, 62, 63, 62, 63, 62, 63]),
        ("loop 2.622 seconds", &[60, 61, 62, 63, 64, 65, 66, 67, 66, 67, 66, 67]),
        ("volume 0%", &[]),
        ("loop off", &[60, 61, 62, 63, 64, 65, 66, 67]),
        ("channel 2 priority 1", &[36, 37, 38, 39, 40, 41, 42, 43, 36, 37, 38, 39]),
        (r#"on speaker "twin.mid""#, &[80, 81, 82, 83, 84, 85, 0, 0, 80, 81, 82, 83]),
        (r#"on tandy "twin.mid"; on speaker nothing"#, &[]),
    ] {
        assert_eq!(keys_of(declarations, "start-music calm"), keys, "{declarations}");
    }
    assert_eq!(
        keys_of("loop", "start-sound calm; sleep-for 1 second; start-sound calm")[6..10],
        [66, 67, 60, 61]
    );
    assert_eq!(keys_of("", "start-sound calm").len(), 8);
}

#[test]
fn a_declared_tempo_gives_the_bars() {
    let script = "start-music calm; sleep-for 10 ticks; start-music link at bar";
    assert_eq!(keys_of("tempo 137.3 beats 3", script)[..5], [60, 61, 62, 80, 81]);
}

#[test]
fn music_from_a_save_follows_an_edit_to_its_section_or_its_loop() {
    let script = "start-music calm section mine";
    let saved = Audience::new(World::new(game_of("section mine bar 1 to bar 2", script))).play(10);
    let file = saved.world.save().unwrap();
    for (edited, keys) in [
        ("section mine bar 2", &[65, 66, 67, 64, 65][..]),
        ("section mine bar 2; loop off", &[65, 66, 67]),
    ] {
        let world =
            World::load(game_of(edited, script), &Save::read(&file).unwrap()).unwrap().world;
        assert_eq!(Audience::new(world).play(150).keys_from(437_000 - 16_667), keys, "{edited}");
    }
}

#[test]
fn music_that_is_played_once_ends() {
    let script = r#"start-music calm; wait-for calm; log "over"; start-music calm"#;
    let audience = Audience::new(World::new(game_of("loop off", script))).play(215);
    assert_eq!(audience.logged, [(210, "over".into())]);
    assert_eq!(audience.world.sounds().count(), 1);
}

fn writes_of(source: &str, files: &[(&str, Vec<u8>)], device: &str) -> Vec<PortWrite> {
    let (mut world, mut recording) =
        (World::new(game_with_files(source, files)), SoundRecording::default());
    for _ in 0..60 {
        world.tick(&[]);
        recording.add_tick(&world);
    }
    let performance = recording.perform(Device::named(device).unwrap(), &SoundSetup::default());
    Trace::record(performance).unwrap().writes().to_vec()
}

#[test]
fn an_effect_does_not_wait_through_its_silent_bar() {
    let files =
        [("a.mid", std::fs::read(project_path("testdata/cases/sound/jingle.mid")).unwrap())];
    assert!(Score::read(&files[0].1).unwrap().first_note() >= Some(Duration::from_secs(2)));
    let writes = writes_of(r#"sound a "a.mid"; on start { start-sound a }"#, &files, "speaker");
    let opened = writes.iter().find(|it| (it.port, it.value) == (Port::SPEAKER_GATE, 3));
    assert!(opened.unwrap().cycle < 100);
}

fn vgm_of(midi: &[u8], card: &str) -> Vec<u8> {
    let (score, device) = (Score::read(midi).unwrap(), Device::named(card).unwrap());
    let mut file = Vec::new();
    write_vgm(
        device.perform(&score, &DeviceOptions::default(), &Playback::default()),
        None,
        None,
        &mut file,
    )
    .unwrap();
    file
}

#[test]
fn a_device_plays_the_log_and_the_bank_that_are_meant_for_it() {
    let bank = std::fs::read(project_path("testdata/seeds/bank.op2")).unwrap();
    let files = [
        ("a.mid", tune(60..64, &[])),
        ("t.vgm", vgm_of(&tune(72..76, &[]), "tandy")),
        ("b.op2", bank),
    ];
    let playing = |block: &str, device| {
        writes_of(
            &format!(r#"sound a "a.mid" {{ {block} }}; on start {{ start-music a }}"#),
            &files,
            device,
        )
    };
    let differs = |block: &str| {
        ["tandy", "tandy+dac", "adlib", "speaker"].map(|it| playing(block, it) != playing("", it))
    };
    assert_eq!(differs(r#"on tandy "t.vgm""#), [true, true, false, false]);
    assert_eq!(differs(r#"bank "b.op2""#), [false, false, true, false]);
    assert_eq!(differs("arpeggio"), [false, false, false, true]);
    assert_eq!(differs("volume 50%"), [true, true, true, false]);
}

#[test]
fn a_faulty_declaration_says_what_is_wrong() {
    let midi = tune(60..64, &[(1, "Verse")]);
    let files = [("t.vgm", vgm_of(&midi, "tandy")), ("a.mid", midi)];
    for (declaration, words) in [
        (r#""t.vgm""#, "this log is for tandy alone"),
        (r#""a.mid" { on adlib "t.vgm" }"#, "t.vgm: this log is for tandy, and not for adlib"),
        (r#""a.mid" { on dac "a.mid" }"#, "dac plays samples, and no notes"),
        (r#""a.mid" { on tandi "t.vgm" }"#, "there is no sound device `tandi`"),
        (r#""a.mid" { marker chorus }"#, r#"the file has no marker "chorus"; it has "Verse""#),
        (r#""a.mid" { marker bar }"#, "`at bar` has a meaning already"),
        (r#""a.mid" { section b bar 9 }"#, "bar 9 is past the end, at 1.748 seconds"),
        (
            r#""a.mid" { loop "Verse" to bar 1 }"#,
            r#"its loop: it must end later than the marker "Verse""#,
        ),
        (r#""a.mid" { loop 3 }"#, "a place in a sound is written as"),
        (r#""a.mid" { volume 50%; volume 60% }"#, "`volume` is given twice"),
        (r#""a.mid" priority 2 { priority 3 }"#, "`priority` is given twice"),
        (r#""a.mid" { on adlib+dac "a.mid" }"#, "a file is for one card, or for the DAC"),
        (
            r#""a.mid" { section b bar 1 }; sound c "a.mid"; on start { start-music c section b }"#,
            "`c` has no section `b`",
        ),
        (r#""a.mid" { tune 2 }"#, "a.mid: "),
        (r#""a.mid" { bank "a.mid" }"#, "a.mid: "),
        (r#""a.mid"; on start { start-music a at verse }"#, "expected beat, bar, marker, end or"),
    ] {
        let errors = errors_with_files(&format!("sound a {declaration}"), &files);
        assert!(errors.contains(words), "{declaration}: {errors}");
    }
}
