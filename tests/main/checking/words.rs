//! What is unused, and what a font lacks.

use super::{assert_marked, assert_source_marked, game};

#[test]
fn code_and_values_are_unused_unless_something_that_runs_needs_them() {
    assert_source_marked(
        r#"room hall {}
        constant spare is 1 #! unused the constant `spare`
        constant base is 2
        constant price is base * 2
        variable visits is 0 #! unused `visits` is never read
        variable coins is 0
        variable next is later
        script ping { pong } #! unused `ping` is never run
        script pong { ping } #! unused `pong` is never run
        script stopped {} #! unused `stopped`
        script later {}
        script pressed {}
        dialogue chat { choice "Hello" } #! unused `chat`
        interface mine { like nine-verbs; button 0,0 9,9 start-script pressed }
        on start {
          set-interface mine
          visits += 1
          coins += 1
          narrate "{coins} of {price}"
          start-script next
          stop-script stopped
        }"#,
    );
}

#[test]
fn rooms_things_and_states_are_unused_if_play_never_comes_to_them() {
    assert_source_marked(
        r#"actor ann { in hall at 5,5 }
        room hall {
          object door {
            area 0,0 9,9
            states shut open
            state broken #! unused never in the state `broken`
            verb open { swing me; if state-of me is broken { log room-of ghost } }
            verb use { for it in [gift] { hand it to ann }; say voice "Boo"; come-out gate }
          }
        }
        room yard { object gate { area 0,0 9,9 } }
        room attic { #! unused `attic` is never entered
          object ladder { area 0,0 9,9; verb use { only-up-here; change-room roof } }
        }
        room roof { enter { change-room attic } } #! unused `roof` is never entered
        object ghost {} #! unused `ghost` never appears
        object gift {}
        object voice {}
        script swing thing { state-of thing is open }
        script only-up-here {}"#,
    );
}

#[test]
fn media_and_parts_of_the_interface_are_unused_but_never_a_librarys() {
    let folder = game(
        r#"include nine-verbs
        include one-click
        actor ann { in hall at 50,50; costume coat }
        room hall { box floor 50,50 footstep step }
        costume model { sheet pixels ["ff" "ff"] cell 2,2; animation walk frame 1
          cue walk frame 1 { start-sound footstep-of me } }
        costume coat { like model }
        costume hat { like model }
        costume cape { like model } #! unused `cape` is never worn
        sound step "a.mid"
        sound bell "a.mid"
        sound horn "a.mid" #! unused `horn` is never played
        font spare sheet pixels ["f"] cell 1,1 characters "A" #! unused the font `spare`
        cursor hand pixels ["f"]
        cursor foot pixels ["f"] #! unused the cursor `foot`
        interface map {} #! unused the interface `map`
        verb lick "Lick" {} #! unused `lick` cannot be chosen
        on start { set-costume ann hat; set-cursor hand; start-sound any-of [bell]; stop-sound horn }"#,
    );
    folder.copy("assets/starter/sounds/click.mid", "a.mid");
    assert_marked(&folder, "--video vga");
}

#[test]
fn a_character_that_no_font_has_is_missing_wherever_it_is_shown() {
    assert_source_marked(
        r#"actor ann { in hall at 5,5 }
        room hall {
          object sign "看板" { area 0,0 9,9 } #! missing-glyph `板` (U+677F) and `看`
          object draught "風" { area 20,0 29,9; untouchable }
        }
        variable motto is "Ω" #! missing-glyph `Ω`
        script tell line { say line }
        on start {
          tell "Déjà vu\nagain"
          tell "Да" #! missing-glyph rheum's own font lacks `Д`
          narrate "{motto} and ☃" #! missing-glyph `☃`
          log "только для автора"
          set-label sign "Ж" #! missing-glyph `Ж`
          dialogue { choice "ק" silently { leave } } #! missing-glyph U+05E7
        }"#,
    );
}

#[test]
fn a_text_is_held_against_the_font_that_shows_it() {
    assert_source_marked(
        r#"font runes sheet pixels ["fff"] cell 1,1 characters "ABЖ"
        actor ann { in hall at 5,5 }
        object troll { font runes }
        room hall { enter { narrate "Plain words" } }
        interface title { font runes }
        room card {
          interface title
          enter { narrate "Cab" } #! borrowed-glyph the font `runes` lacks `C`
        }
        variable coins is 1
        on start {
          say troll "Abba ж"
          say troll "Abba?" #! borrowed-glyph lacks `?`
          say troll "A {coins}" #! borrowed-glyph `7` and 2 more
          say ann "ж" #! missing-glyph rheum's own font lacks `ж`
          change-room card
        }
        menu {
          font runes #! borrowed-glyph the font `runes`
          resume "Ж"
          quit "Я" #! missing-glyph the font `runes` lacks `Я`
        }"#,
    );
}
