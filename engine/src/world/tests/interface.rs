//! The pointer, panels, captions and typing, as scripts see them.

use super::*;

const HALL: &str = "
include nine-verbs
actor ann { in hall at 20,100 }
object key { carried-by ann }
room hall {
  object door { area 100,20 139,79; verb open { log \"opened\" }; verb use with key { log \"unlocked\" } }
}
script pick n { log \"picked {n}\" }
panel pad {
  area 200,20 279,59
  button 200,20 239,39 start-script pick 1 label \"One\" key \"1\"
  button 240,20 279,39 start-script pick 2 label \"Two\"
}
caption note { at 160,100; text-color #ff8800 }
";
const ORANGE: Rgb = Rgb([0xFF, 0x88, 0]);
const ON_DOOR: Input = Input::PointAt(Point::new(120, 50));
const ON_SECOND_BUTTON: Input = Input::PointAt(Point::new(260, 30));

fn in_hall(code: &str) -> Player {
    Player::of(&format!("{HALL}{code}"))
}

/// What is logged while each input has a tick of its own.
fn logged_for(code: &str, inputs: &[Input]) -> Vec<String> {
    let mut player = in_hall(code);
    for &input in inputs {
        player.send(&[input]);
    }
    player.wait(200);
    player.logged().into_iter().map(String::from).collect()
}

#[test]
fn hover_is_told_once_for_each_change() {
    let code = "on start { show-panel pad }; on hover thing button { log \"{thing} {button}\" }";
    let along = Input::PointAt(Point::new(261, 31));
    assert_eq!(
        logged_for(code, &[ON_SECOND_BUTTON, along, ON_DOOR, Input::Skip]),
        ["nothing 2", "nothing nothing", "door nothing"]
    );
}

#[test]
fn a_press_and_a_release_each_have_their_place_and_a_click_is_both() {
    let code = "on press at thing is-right { log \"down {at} {thing} {is-right} {is-held right}\" }
        on release at thing { log \"up {at} {thing} {is-held right}\" }";
    let (down, up) = (Input::Hold(MouseButton::Right), Input::Release(MouseButton::Right));
    assert_eq!(
        logged_for(code, &[ON_DOOR, down, ON_SECOND_BUTTON, up, up, Input::Click]),
        [
            "down 120,50 door true true",
            "up 260,30 nothing false",
            "down 260,30 nothing false false",
            "up 260,30 nothing false"
        ]
    );
}

#[test]
fn a_script_runs_a_sentence_and_waits_for_its_answer() {
    let code = "on start { do-sentence use key with door; log x-of ann > 90 }";
    assert_eq!(logged_for(code, &[]), ["unlocked", "true"]);
    let code = "on start { remove key; do-sentence use key with door }";
    assert_eq!(logged_for(code, &[]), ["key is neither carried, nor touchable in this room"]);
}

#[test]
fn a_pop_up_takes_clicks_and_keys_and_a_click_beside_it_only_closes_it() {
    let code = "on start { show-panel pad; wait-until not is-shown pad; log position-of ann }
        on key k { log k }";
    let inputs =
        [ON_SECOND_BUTTON, Input::Click, Input::Key('1'), ON_DOOR, Input::Click, Input::Key('1')];
    assert_eq!(logged_for(code, &inputs), ["picked 2", "picked 1", "20,100", "1"]);
}

#[test]
fn a_panel_is_kept_on_the_screen_and_shows_through_a_cut_scene_where_it_cannot_be_clicked() {
    let mut player = in_hall("on start { show-panel pad at 0,0; cut-scene { sleep-for 9 } }");
    let corner = |player: &Player| colour_at(&player.world.frame(), Point::new(79, 39));
    assert_ne!(corner(&player), Rgb::BLACK);
    let click = [Input::PointAt(Point::new(60, 10)), Input::Click];
    player.send(&click);
    player.settle();
    player.send(&click);
    assert_eq!(player.logged(), ["picked 2"]);
}

#[test]
fn a_caption_stays_and_moves_by_even_steps_through_a_save_at_any_tick() {
    let code = "on start { show-caption note \"I\"; move-caption note to 160,60 over 20 ticks }";
    let mut player = in_hall(code);
    let mut tops = Vec::new();
    for _ in 0..400 {
        tops.push(pixels_of(&player.world, ORANGE)[0].y);
        player.load_in(player.world.game.clone());
        player.wait(1);
    }
    let steps: Vec<_> = tops.windows(2).map(|it| it[0] - it[1]).collect();
    assert_eq!(steps, [vec![2; 20], vec![0; 379]].concat());
}

#[test]
fn typing_has_capitals_backspace_and_a_limit_and_chooses_no_verb() {
    let code = "on start { ask-for-text note up-to 5; log text-of note }";
    let keys = |text: &str| text.chars().map(Input::Key).collect::<Vec<_>>();
    let typed = [keys("Zoo"), vec![Input::RightClick], keys("ë\u{7}\u{1F600} Loud\n")].concat();
    assert_eq!(logged_for(code, &typed), ["Zoë L"]);

    let [up, down, right] = [Facing::Back, Facing::Front, Facing::Right].map(Input::Step);
    assert_eq!(logged_for(code, &[right, down, right, down, down, up, Input::Click]), ["Bb"]);
}

#[test]
fn a_bare_layout_gives_scripts_every_key_with_its_case() {
    let code = "on start { set-interface full-screen }; on key k { log k }";
    assert_eq!(logged_for(code, &[Input::Key('o'), Input::Key('O')]), ["o", "O"]);
    assert_eq!(logged_for("on key k { log k }", &[Input::Key('o'), Input::Key('Z')]), ["Z"]);
}

const COIN: &str = "include verb-coin; actor ann { in hall at 20,100 }
    room hall { object door { area 0,0 319,99; verb anything { log the-verb } } }";

#[test]
fn the_verb_coin_can_be_worked_by_a_drag_by_clicks_or_by_keys() {
    let (down, up) = (Input::Hold(MouseButton::Left), Input::Release(MouseButton::Left));
    let by = |x, y| Input::Nudge(Point::new(x, y));
    for (inputs, verbs) in [
        (&[ON_DOOR, down, by(0, -12), up][..], &["look at"][..]),
        (&[ON_DOOR, Input::Click, by(20, 10), Input::Click], &["talk to"]),
        (&[ON_DOOR, Input::Click, Input::Key('u')], &["use"]),
        (&[ON_DOOR, down, by(0, 60), up], &[]),
        // At the edge the coin is moved in, so that a verb comes under the pointer.
        (&[Input::PointAt(Point::new(2, 46)), Input::Click], &[]),
    ] {
        let mut player = Player::of(COIN);
        for &input in inputs {
            player.send(&[input]);
        }
        player.wait(400);
        assert_eq!(player.logged(), verbs, "{inputs:?}");
    }
}

#[test]
fn a_games_own_names_hide_the_commands_that_came_after_its_release() {
    let code = "variable text-of is 3; script retry n { log n + text-of }
        on start { local saved-games is 4; retry saved-games; log has-checkpoint }";
    assert_eq!(logged_for(code, &[]), ["7", "false"]);
}
