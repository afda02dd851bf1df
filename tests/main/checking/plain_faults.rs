//! What the source plainly shows: conditions, animations, handlers and labels.

use super::{assert_marked, assert_source_marked, game};

#[test]
fn a_value_that_stands_for_a_whole_comparison() {
    assert_source_marked(
        r#"actor ann { in hall at 20,120 }
        variable n is 0
        room hall { object door { area 50,50 60,60; states closed open broken
          verb push { state-of me is any-of [open, broken]; n += 1 }
          verb use { if state-of me is open or broken { say "A" } } #! constant-condition `or broken` makes
          verb pull { if n is 1 or 2 or 3 { say "B" } } #! constant-condition `or 2` makes
          verb open { if state-of me is not open and broken { say "C" } } #! constant-condition tests nothing
          verb close { if n is 1 or 2 is n or n or 3 > n { log n is 1 and "D" or "E" } }
          verb look-at { log n is not 1 and ann or door; log owner-of me or ann }
        } }"#,
    );
}

#[test]
fn an_animation_that_is_lacking_or_never_played() {
    let folder = game(
        r#"costume plain { sheet "dog.png" cell 20,14; animation stand frame 1 }
        costume acrobat { #! unused the animation `juggle` of `acrobat`
          like plain; animation dance-left frame 2; animation juggle frame 3
          animation bow frame 2; transition dance to bow
        }
        actor ann { in hall at 20,120; costume plain }
        actor bob { in hall at 90,120; costume acrobat }
        actor cy { in hall at 190,120; costume plain }
        room hall
        on start {
          do-animation ann dance #! missing-animation it wears only `plain`
          do-animation bob dance; do-animation ann stand
          set-costume cy acrobat; do-animation cy dance
        }"#,
    );
    folder.copy("testdata/game/costumes/dog.png", "dog.png");
    assert_marked(&folder, "--video vga");
}

#[test]
fn a_handler_for_a_sentence_that_cannot_be_made() {
    assert_source_marked(
        "actor ann { in hall at 20,120 }
        object key { carried-by ann; class metal }
        object cake { carried-by ann; verb use { log 1 } }
        room hall {
          object rock { area 80,50 90,60 }
          object door { area 50,50 60,60
            verb close with key { log 1 } #! dead-handler `close` takes no second thing
            verb use with rock { log 1 } #! dead-handler neither it nor `rock`
            verb use with cake { log 1 } #! dead-handler `use cake` is answered before
            verb open, use with metal { log 1 }
            verb anything with anything { log 1 }
          }
        }",
    );
}

#[test]
fn a_label_that_is_cut() {
    assert_source_marked(
        r#"include nine-verbs
        verb use "Manipulate" { link "with" } #! cut-label on its button
        actor ann { in hall at 20,120 }
        object tin "tin of finest sardines" { carried-by ann } #! cut-label in the inventory
        object key { carried-by ann
          verb look-at { set-label me "key to the old boathouse" } #! cut-label in the inventory
        }
        room hall { object door "door of the old boathouse" { area 50,50 60,60 } }"#,
    );
}

#[test]
fn a_panel_or_a_caption_that_is_never_shown() {
    assert_source_marked(
        r#"actor ann { in hall at 20,120 }; room hall
        script pick { show-caption note "Picked" }
        panel pad { area 0,0 99,49; button 0,0 19,19 start-script pick label "Choose this" } #! cut-label Choose this
        panel spare { area 0,0 9,9 } #! unused the panel `spare`
        caption note
        caption blank #! unused the caption `blank`
        on start { show-panel pad }"#,
    );
}

#[test]
fn a_larger_screen_is_said_to_be_reduced_only_on_the_modes_that_cannot_hold_it() {
    let source = "game \"T\" { screen 320,240 } #! reduced-screen reduced to 320x200 on vga";
    assert_marked(&game(source), "--video vga,modex");
    assert_eq!(game(source).run("rheum check . --video modex,svga"), "0 warnings\n");
}

#[cfg(feature = "lua")]
#[test]
fn luas_names_and_calls_are_followed() {
    let folder = game(
        r#"actor ann { in hall at 20,120 }
        room hall { object door { area 50,50 60,60; states closed open } }
        room attic
        room cellar #! unused the room `cellar` is never entered
        script greet { say "Hello." }
        script sulk { say "No." } #! unused the script `sulk` is never run
        variable coins is 0
        variable debts is 0 #! unused the variable `debts` is never read"#,
    );
    folder.write(
        "_system.lua",
        "door:verb('open', function(me)
          me.state = 'open'; story.debts = story.coins; greet(); change_room(attic)
        end)
        function BOOT() end -- cellar, sulk",
    );
    assert_marked(&folder, "--video vga");
}
