//! What is lost on some card or device.

use rheum_video::{Picture, Rgbi};
use serde_json::json;

use super::{assert_marked, game, report};
use crate::support::Folder;

/// A game with a brown `wall.png`, on which a red square is painted at 100,20 and a white at 200,20.
/// The CGA shows red and brown alike.
fn walled_game(source: &str) -> Folder {
    let colour = |at: usize| match (at % 320, at / 320) {
        (100..116, 20..36) => Rgbi::Red.rgb(),
        (200..216, 20..36) => Rgbi::White.rgb(),
        _ => Rgbi::Brown.rgb(),
    };
    // `<4>` is a square of EGA colour 4.
    let square = |digit: char| {
        format!("pixels [{}]", format!("\"{}\" ", digit.to_string().repeat(12)).repeat(12))
    };
    let source = "0468f"
        .chars()
        .fold(source.to_owned(), |it, digit| it.replace(&format!("<{digit}>"), &square(digit)));
    let folder = game(&source);
    folder.write(
        "wall.png",
        Picture::true_colour(320, 144, (0..320 * 144).map(colour).collect()).unwrap().to_png(),
    );
    folder
}

#[test]
fn a_picture_vanishes_in_the_modes_that_show_it_like_its_background() {
    let folder = walled_game(
        r#"room hall {
          background "wall.png"
          object brick { picture <4> at 10,60 } #! vanishing-object `brick` vanishes against its background
          object chalk { picture <f> at 30,60 }
          object lamp {
            at 50,60
            state off picture <0>
            state on picture <4> #! vanishing-object `lamp`, when `on`,
            state gone picture <6>
            verb use { state-of me is any-of [on, gone]; put seal at 75,71 }
          }
          object plate { picture <f> at 90,60 }
          object jam { picture <4> at 90,60 }
        }
        object seal { picture <4> } #! vanishing-object `seal`"#,
    );
    assert_marked(&folder, "--video cga,ega");
    let (_, found) = report(&folder, "--video cga,ega,tandy");
    assert_eq!(found["warnings"][0]["modes"], json!(["cga"]));
    assert_eq!(folder.run("rheum check --video ega,vga"), "0 warnings\n");
}

#[test]
fn an_object_that_is_painted_on_the_background_can_vanish_too() {
    let folder = walled_game(
        r#"room hall {
          background "wall.png"
          object stain { area 100,20 115,35 } #! vanishing-object `stain`
          object poster { area 200,20 215,35 }
          object way-out { area 0,0 20,143 }
        }"#,
    );
    assert_marked(&folder, "--video cga,ega");
}

#[test]
fn costumes_and_icons_vanish_as_scripts_leave_them() {
    let folder = walled_game(
        r#"room hall { background "wall.png" }
        costume white { sheet <f> cell 12,12 }
        costume red { sheet <4> cell 12,12 }
        actor ann { in hall at 50,100; costume white }
        actor imp { in hall at 80,100; costume red } #! vanishing-object the actor `imp`
        object coal { carried-by ann; icon <8> } #! vanishing-object the icon of the object `coal`
        object ruby { carried-by ann; icon <4> }
        on start {
          set-costume ann red #! vanishing-object `ann`, as `red`,
          set-actor-color ann white to red #! vanishing-object `ann`, in red,
          set-actor-color ann white to black
        }"#,
    );
    assert_marked(&folder, "--video cga,ega");
}

#[test]
fn words_are_too_faint_in_some_colours_on_some_cards() {
    let folder = game(
        r#"game "" { interface mine }
        room hall {}
        actor ann { in hall at 50,100; talk-color blue } #! vanishing-text `ann`, in blue, is too faint to read well in `hall`, on ega
        actor mute { in hall at 90,100; talk-color blue }
        actor bob { in hall at 130,100; talk-color black }
        interface mine {
          like nine-verbs
          text-color green #! vanishing-text on hercules
          sentence-color light-red
        }
        menu { highlight-color blue } #! vanishing-text of the menu
        on start {
          say "Hello"
          say bob "Hello"
          set-actor-talk-color bob blue #! vanishing-text `bob`, in blue,
          narrate "Later" in blue #! vanishing-text this line
          narrate "Later" in light-blue
        }"#,
    );
    assert_marked(&folder, "--video hercules,ega");
}

/// Eight seconds of two parts that step up and down together, each from a key at a velocity.
fn duet(parts: [(u8, u8); 2]) -> Vec<u8> {
    let mut track = Vec::new();
    for step in [0, 2, 4, 5].repeat(4) {
        for (channel, (key, velocity)) in (0..).zip(parts) {
            track.extend([0, 0x90 + channel, key + step, velocity]);
        }
        for (channel, (key, _)) in (0..).zip(parts) {
            track.extend([if channel == 0 { 96 } else { 0 }, 0x80 + channel, key + step, 0]);
        }
    }
    track.extend([0, 0xFF, 0x2F, 0]);
    let length = (track.len() as u32).to_be_bytes();
    [b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk", &length[..], &track].concat()
}

#[test]
fn a_melody_is_lost_on_one_voice_only_if_a_priority_hides_it() {
    let folder = game(
        r#"sound descant "descant.mid" #! lost-melody on speaker for 100% of the time, first on channel 1 at 0:00
        sound whisper "whisper.mid" #! lost-melody on speaker
        sound equals "equals.mid"
        sound bass "bass.mid"
        on start { start-music any-of [descant, whisper, equals, bass] }"#,
    );
    folder.write("descant.mid", duet([(64, 120), (79, 70)]));
    folder.write("whisper.mid", duet([(64, 120), (79, 30)]));
    folder.write("equals.mid", duet([(64, 100), (79, 95)]));
    folder.write("bass.mid", duet([(36, 127), (72, 70)]));
    assert_marked(&folder, "--priority 2=1");
    assert_eq!(report(&folder, "--priority 2=1").1["warnings"][0]["devices"], json!(["speaker"]));
    for arguments in ["", "--priority 2=1 --sound tandy,adlib,cms", "--sound none"] {
        assert_eq!(folder.run(&format!("rheum check {arguments}")), "0 warnings\n");
    }
}

#[test]
fn a_melody_over_a_louder_figure_or_under_a_softer_one_is_not_lost() {
    let folder = game(
        r#"sound over "over.mid"
        sound under "under.mid"
        on start { start-music any-of [over, under] }"#,
    );
    folder.copy("testdata/cases/sound/melody-on-top.mid", "over.mid");
    folder.copy("testdata/cases/sound/under-ostinato.mid", "under.mid");
    assert_eq!(folder.run("rheum check"), "0 warnings\n");
}
