//! What a session does for a person at the screen: the automatic save, the menu's button and rows, and
//! the pointer that follows.

use std::path::Path;

use super::*;

const STORY: &str = r#"
include nine-verbs
variable presses is 0
actor hero { in hall at 100,100 }
room hall {
  box floor 0,90 319,90 319,140 0,140
  object bell { area 20,20 40,40 }
  object moth { picture "icons.png"; at 150,30 }
  object vase { area 280,60 300,80 }
  object stairs { area 60,40 260,90; verb walk-to { change-room loft } }
}
room loft {}
on key which {
  presses += 1
  if which is "0" { end-game }
  if which is "9" { cut-scene { sleep-for 5 seconds; end-game lost } }
  if which is "8" { loop { put moth at (position-of moth) + (1,0); break-here } }
}"#;

fn played_in(folder: &Path, keys: &str) -> Session {
    let mut session = Session::new(World::new(game(STORY)), Saves::new(Folder(folder.into())));
    session.keep_autosave(None);
    session.tick();
    for key in keys.chars() {
        assert!(ask(&mut session, &[Request::Input(Input::Key(key))]).is_empty());
        session.tick();
    }
    session
}

fn presses_in(folder: &Path, slot: SlotId) -> Option<String> {
    let loaded = Saves::new(Folder(folder.into())).load(slot, game(STORY)).ok()?;
    Some(loaded.world.story().variables["presses"].to_string())
}

#[test]
fn a_play_is_never_replaced_by_a_glance_or_an_ending_and_outlives_a_new_game() {
    let folder = tempfile::tempdir().unwrap();
    for (keys, automatic, earlier) in [
        ("111", "3", None),
        ("", "3", None),
        ("10", "3", None),
        ("19", "3", None),
        ("1", "1", Some("3")),
    ] {
        played_in(folder.path(), keys).autosave().unwrap();
        let kept = [SlotId::Automatic, SlotId::EarlierAutomatic(2)]
            .map(|it| presses_in(folder.path(), it));
        assert_eq!(kept.each_ref().map(Option::as_deref), [Some(automatic), earlier], "{keys}");
    }
}

#[test]
fn a_play_outlives_the_same_game_in_an_older_window() {
    let folder = tempfile::tempdir().unwrap();
    let mut older = played_in(folder.path(), "1");
    older.autosave().unwrap();
    played_in(folder.path(), "1111").autosave().unwrap();
    older.tick();
    older.autosave().unwrap();
    assert_eq!(presses_in(folder.path(), SlotId::Automatic).unwrap(), "4");

    ask(&mut older, &[Request::Input(Input::Key('1'))]);
    older.autosave().unwrap();
    let kept = [SlotId::Automatic, SlotId::EarlierAutomatic(3)];
    assert_eq!(kept.map(|it| presses_in(folder.path(), it).unwrap()), ["2", "4"]);
}

#[test]
fn a_play_outlives_any_number_of_brief_new_games() {
    let folder = tempfile::tempdir().unwrap();
    for keys in ["11111", "1111", "1", "1", "11", "1", "1", "1"] {
        played_in(folder.path(), keys).autosave().unwrap();
    }
    let kept = SlotId::EARLIER_AUTOMATIC.map(|it| presses_in(folder.path(), it).unwrap());
    assert_eq!(kept, ["5", "4", "2"]);
}

#[test]
fn only_its_own_row_begins_a_new_game_in_place_of_the_offer_to_continue() {
    let folder = tempfile::tempdir().unwrap();
    played_in(folder.path(), "11").autosave().unwrap();
    let away = Request::Input(Input::PointAt(Point::new(1, 1)));
    for request in [CLICK, Request::Escape, Request::Menu, Request::Input(Input::RightClick)] {
        let mut session = played_in(folder.path(), "");
        session.offer_to_continue();
        ask(&mut session, &[away, request]);
        assert_eq!(session.world.story().variables["presses"].to_string(), "2", "{request:?}");
    }
}

#[test]
fn the_cursor_stays_with_the_mouse_through_the_menu_and_a_load() {
    let folder = tempfile::tempdir().unwrap();
    played_in(folder.path(), "1").autosave().unwrap();
    let mut session = played_in(folder.path(), "");
    session.show_aids();
    session.offer_to_continue();
    for (at, is_in_menu) in [((7, 9), false), ((314, 4), true)] {
        let at = Point::new(at.0, at.1);
        ask(&mut session, &[Request::Input(Input::PointAt(at)), CLICK]);
        session.tick();
        assert_eq!(session.menu.as_ref().map_or(session.world.pointer(), |it| it.pointer), at);
        assert_eq!(session.is_in_menu(), is_in_menu);
    }
    ask(&mut session, &[Request::Input(Input::PointAt(Point::new(30, 30))), Request::Escape]);
    session.tick();
    assert_eq!(session.world.pointer(), Point::new(30, 30));
}

#[test]
fn the_cursor_shows_an_exit_however_large() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = played_in(folder.path(), "");
    ask(&mut session, &[Request::Input(Input::PointAt(Point::new(100, 70)))]);
    session.tick();
    let below_the_button = |session: &mut Session| {
        session.draw();
        session.frame().indices()[20 * 320..].to_vec()
    };
    let plain = below_the_button(&mut session);
    session.show_aids();
    assert!(below_the_button(&mut session) != plain);
}

#[test]
fn a_game_saves_itself_within_minutes_and_is_continued_with_one_click() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = played_in(folder.path(), "11");
    assert_eq!(presses_in(folder.path(), SlotId::Automatic), None);
    (0..3 * 60 * 60).for_each(|_| _ = session.tick());

    let mut session = played_in(folder.path(), "");
    session.offer_to_continue();
    ask(&mut session, &[CLICK]);
    assert!(!session.is_in_menu());
    assert_eq!(session.world.story().variables["presses"].to_string(), "2");
}

#[test]
fn the_menus_button_leads_to_the_hardware_and_the_choice_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = played_in(folder.path(), "");
    session.show_aids();
    session.set_hardware_labels(["a", "b", "c"].map(String::from));
    ask(&mut session, &[Request::Input(Input::PointAt(Point::new(314, 4))), CLICK]);
    assert!(session.is_in_menu());
    ask(&mut session, &[Request::Escape, Request::Menu, DOWN, DOWN, DOWN, DOWN, DOWN, LEFT]);
    let back = HardwareRequest { part: HardwarePart::Video, is_forward: false };
    assert_eq!(session.take_hardware_requests(), [back]);

    session.choose_hardware(|it| it.video = Some("cga".into()));
    assert_eq!(played_in(folder.path(), "").hardware_options().video.as_deref(), Some("cga"));
}

#[test]
fn tab_gets_past_a_thing_that_moves() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = played_in(folder.path(), "8");
    let mut reached = std::collections::BTreeSet::new();
    for _ in 0..40 {
        ask(&mut session, &[Request::Input(Input::Cycle(1))]);
        session.tick();
        reached.extend(session.world.thing_under_pointer().map(|it| it.to_string()));
    }
    assert!(["bell", "moth", "vase"].iter().all(|it| reached.contains(*it)), "{reached:?}");
}
