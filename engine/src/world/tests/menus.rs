//! Saves, checkpoints and endings that scripts ask for.

use super::*;
use crate::session::{Request, Saves, Session};

const KEYS: &str = "variable n is 0; room hall; room cave
on key k {
  case k {
    when \"1\" { n += 1 }
    when \"2\" { change-room cave; save-game 42; log \"after save {n}\" }
    when \"3\" { load-game 42; log \"not loaded\" }
    when \"4\" { log \"{n}: {saved-games} {saved-room 42} {saved-time 42}\" }
    when \"5\" { restart-game }
    when \"6\" { set-checkpoint; log \"checkpoint {n}\" }
    when \"7\" { if has-checkpoint { retry } else { log \"none\" } }
    when \"8\" { quit-game }
  }
}";

/// A session after some keys, each of which has had three ticks, with what it logged.
fn after(keys: &str) -> (Session, Vec<String>) {
    let mut session = Session::new(World::new(game(KEYS)), Saves::in_memory());
    let mut logged = Vec::new();
    for key in keys.chars() {
        session.request(Request::Input(Input::Key(key)));
        for _ in 0..3 {
            let output = session.tick_observed(&mut Unobserved);
            logged.extend(output.messages.into_iter().map(|note| note.text));
        }
    }
    (session, logged)
}

#[test]
fn a_script_saves_lists_and_loads_and_the_slots_outlast_a_restart() {
    let logged = after("1215434").1;
    assert_eq!(logged, ["after save 1", "0: 42 cave 4", "after save 1", "1: 42 cave 4"]);
}

#[test]
fn a_load_of_an_empty_slot_is_a_warning_and_the_script_goes_on() {
    let (mut session, logged) = after("3");
    assert_eq!((logged, session.take_warnings().len()), (vec!["not loaded".into()], 1));
}

#[test]
fn a_checkpoint_can_be_retried_often_and_goes_with_a_save_but_not_a_restart() {
    assert_eq!(after("7161717").1, ["none", "checkpoint 1", "checkpoint 1", "checkpoint 1"]);
    let logged = after("16125737").1;
    assert_eq!(logged, ["checkpoint 1", "after save 2", "none", "after save 2", "checkpoint 1"]);
}

#[test]
fn a_script_quits() {
    assert!(after("8").0.has_quit() && !after("1").0.has_quit());
}

#[test]
fn a_save_in_a_skipped_cut_scene_is_of_its_own_moment() {
    let code = "variable n is 0
        on start { cut-scene { sleep-for 9; n is 1; save-game 1; sleep-for 9; n is 2 } }";
    let mut player = Player::of(code);
    let requests = player.world.tick(&[Input::Skip]).requests;
    let [HostRequest::Save(1, file)] = &requests[..] else { panic!("{requests:?}") };
    assert_eq!(player.variable("n"), "2");
    player.world = World::load(game(code), &Save::read(file).unwrap()).unwrap().world;
    assert_eq!(player.variable("n"), "1");
}

#[test]
fn a_lost_ending_is_kept_by_a_save() {
    for (ending, is_lost) in [("", false), ("won", false), ("lost", true)] {
        let mut player = Player::of(&format!("on start {{ end-game {ending} }}"));
        player.load_in(player.world.game.clone());
        assert_eq!((player.world.story.is_over, player.world.story.is_lost), (true, is_lost));
    }
}
