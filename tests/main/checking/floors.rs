//! Boxes, and what can be reached from them.

use super::{assert_marked, assert_source_marked, game};

#[test]
fn a_concave_box_is_a_warning_here_and_still_an_error_elsewhere() {
    let folder = game(
        "actor ann { in hall at 5,5 }
        room hall {
          box bent 0,0 100,0 100,40 50,10 0,40 #! concave-box `bent`
          box beyond 100,20 200,20 200,40 100,40
          object vase { area 150,0 160,20 }
        }
        variable spare #! unused `spare`",
    );
    assert_marked(&folder, "--video vga");
    let (status, output) = folder.outcome("rheum build . -o built.game");
    assert!(status == 2 && output.contains("this box is not convex"), "{output}");
    assert!(folder.refusal("rheum check --allow concave-box").contains("does not run"));
}

#[test]
fn a_box_is_cut_off_unless_someone_can_come_to_it() {
    assert_source_marked(
        "actor ann { in hall at 5,5 }
        actor clerk { in hall at 5,65 }
        room hall {
          box floor 0,0 20,0 20,10 0,10
          box touching 21,0 40,0 40,10 21,10
          box apart 42,0 60,0 60,10 42,10 #! cut-off-box `apart` in `hall` is cut off
          box bridge 10,10 10,30 off
          box far-bank 0,30 20,30
          box ruin 30,10 30,30 off #! cut-off-box is never on
          box past-ruin 30,30 40,30 #! cut-off-box is cut off
          box behind-counter 0,65 20,65
          box balcony 100,0 120,0
          box ledge 200,0 220,0
          object lever { area 0,0 9,9; verb pull { flip bridge; set-box ruin off; climb hatch } }
          object hatch { area 100,0 110,1; verb use { put player at 210,0 } }
        }
        script flip which { set-box which on }
        script climb door { come-out door }",
    );
}

#[test]
fn a_thing_is_unreachable_if_the_player_can_never_walk_to_it() {
    assert_source_marked(
        r#"include nine-verbs
        verb admire "Admire" { key "a"; from-afar }
        actor ann { in hall at 5,100 }
        actor clerk { in hall at 290,100; area 285,80 295,100; from-afar }
        room hall {
          box floor 0,100 100,100
          box gate 100,100 120,100 off
          box yard 120,100 140,100
          box island 200,100 300,100
          object coin {
            area 200,80 205,90
            stand-at 202,100 #! unreachable `coin` is used from 202,100
            verb take { pocket coin }
          }
          object flag { area 210,80 215,90 } #! unreachable `flag`
          object shelf { area 220,80 225,90; stand-at 50,100 }
          object moon { area 230,80 235,90; from-afar }
          object view { area 240,80 245,90; verb admire {} }
          object weed { area 250,80 255,90; untouchable }
          object prize { area 260,80 265,90 }
          object ball { area 270,80 275,90 }
          object well { area 130,80 135,90 }
          object lever { area 0,0 9,9; verb pull { set-box gate on; pocket prize; put ball at 9,100 } }
        }
        script pocket thing { pick-up thing }"#,
    );
}

#[test]
fn a_thing_is_unreachable_if_it_can_never_be_clicked() {
    assert_source_marked(
        "room hall {
          object key { area 10,10 19,19; verb take {} } #! unreachable `wall` covers it
          object coin { area 110,10 119,19; verb take {} }
          object wall { area 0,0 50,50 }
          object nail { area 30,30 39,39; verb take {} }
          object rug { area 100,0 150,50; verb take { pick-up me } }
          object lost { area 400,10 409,19; verb take {} } #! unreachable lies outside
          object ghost { at 200,10; verb take {} } #! unreachable nothing to click
          object marker { at 210,10 }
        }",
    );
}
