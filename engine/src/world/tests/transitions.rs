//! One animation leading into another.

use super::*;
use crate::testing::errors;

/// Each animation logs its name as it begins, and lasts 10 ticks.
fn stage(transitions: &str, code: &str) -> String {
    let animation = |name| {
        format!(
            "animation {name} frames 1 2 every 5 ticks; cue {name} frame 1 {{ log \"{name}\" }}\n"
        )
    };
    let animations = ["stand", "walk", "sink", "sitting", "rise", "halt"].map(animation).concat();
    format!(
        "costume first {{ sheet \"costumes/dog.png\" cell 20,14\n{animations}{transitions} }}
         costume heir {{ like first; transition sink to halt; transition halt to stand }}
         room yard; actor rex {{ in yard at 100,100; costume first }}
         on start {{ sleep-for 2 ticks; {code} }}"
    )
}

/// What is logged in the first 100 ticks, without repeats, each with its tick.
fn played(transitions: &str, code: &str) -> String {
    let (mut world, mut seen) = (World::new(game(&stage(transitions, code))), Vec::new());
    for tick in 1..=100 {
        seen.extend(world.tick(&[]).messages.into_iter().map(|note| (note.text, tick)));
    }
    seen.dedup_by(|later, earlier| later.0 == earlier.0);
    seen.iter().map(|(text, tick)| format!("{text}@{tick}")).collect::<Vec<_>>().join(" ")
}

const SITTER: &str = "transition sink to sitting; transition sitting to anything through rise";

#[test]
fn a_sequel_follows_what_is_played_once_and_the_last_of_a_chain_loops() {
    let once = "do-animation rex sink; wait-for rex; log \"done\"";
    assert_eq!(played("", once), "stand@2 sink@4 done@14 stand@14");
    assert_eq!(played(SITTER, once), "stand@2 sink@4 done@14 sitting@14");
    assert_eq!(
        played("transition sink to rise; transition rise to stand", once),
        "stand@2 sink@4 rise@14 done@24 stand@24"
    );
    for manner in ["looping", "holding"] {
        assert_eq!(played(SITTER, &format!("do-animation rex sink {manner}")), "stand@2 sink@4");
    }
}

#[test]
fn a_costume_inherits_transitions_and_can_overrule_them() {
    let code = "set-costume rex heir; do-animation rex sink; wait-for rex
        do-animation rex sitting; wait-for rex";
    assert_eq!(played(SITTER, code), "stand@2 sink@4 halt@14 stand@24 sitting@25 rise@35 stand@45");
}

#[test]
fn an_in_between_plays_when_the_action_changes_and_is_waited_for() {
    let code = "do-animation rex sitting looping; sleep-for 7 ticks
        stop-animation rex; wait-for rex; log \"done\"";
    assert_eq!(played(SITTER, code), "stand@2 sitting@4 rise@11 done@21 stand@21");
    let named = format!("{SITTER}; transition sitting to stand through halt");
    assert_eq!(played(&named, code), "stand@2 sitting@4 halt@11 done@21 stand@21");
}

#[test]
fn an_in_between_is_not_cut_short_or_played_twice() {
    let sit = "do-animation rex sitting looping; sleep-for 7 ticks";
    assert_eq!(
        played(
            SITTER,
            &format!("{sit}; stop-animation rex; sleep-for 3 ticks; do-animation rex halt")
        ),
        "stand@2 sitting@4 rise@11 halt@21 stand@31"
    );
    assert_eq!(
        played(SITTER, &format!("{sit}; do-animation rex rise")),
        "stand@2 sitting@4 rise@11 stand@21"
    );
}

#[test]
fn a_walker_sets_off_after_the_in_between_and_does_not_stir_for_a_walk_to_the_spot() {
    let both = "transition stand to walk through rise; transition walk to stand through halt";
    let walk = |to| format!("walk rex to {to}; log \"there\"; wait-for rex; log \"done\"");
    assert_eq!(played("", &walk("120,100")), "stand@2 walk@4 there@23 done@23 stand@24");
    assert_eq!(
        played(both, &walk("120,100")),
        "stand@2 rise@4 walk@14 there@33 halt@34 done@44 stand@44"
    );
    assert_eq!(played(both, &walk("100,100")), "stand@2 there@4 done@4 stand@12");
}

const SCENE: &str =
    "cut-scene { do-animation rex sink; wait-for rex; walk rex to 130,100; log \"end\" }";

#[test]
fn saving_on_every_tick_skipping_and_hurrying_all_come_to_the_same_end() {
    let game = game(&stage(SITTER, SCENE));
    let begun = || {
        let mut player = Player::new(game.clone());
        player.wait(4);
        player
    };
    let (mut watcher, mut saver, mut skipper, mut searcher) = (begun(), begun(), begun(), begun());
    while watcher.world.is_watching() {
        saver.world = World::load(game.clone(), &Save::read(&saver.world.save().unwrap()).unwrap())
            .unwrap()
            .world;
        watcher.wait(1);
        saver.wait(1);
        assert_eq!(watcher.world.activity, saver.world.activity);
    }
    assert!(watcher.logged().contains(&"rise") && watcher.logged().contains(&"end"));
    skipper.send(&[Input::Skip]);
    assert!(skipper.world.is_in_step_with(&watcher.world));
    for _ in 0..5 {
        searcher.world.leap();
        searcher.wait(1);
    }
    assert_eq!(searcher.position("rex"), watcher.position("rex"));
    assert!(searcher.world.has_control() && searcher.logged().contains(&"rise"));
}

#[test]
fn a_wearer_who_is_not_on_show_gets_to_the_end_of_a_chain() {
    let code = "remove rex; do-animation rex sink; wait-for rex; stop-animation rex; wait-for rex; log \"done\"";
    assert!(played(SITTER, code).contains("done"));
}

#[test]
fn a_transition_must_name_animations_and_come_to_an_end() {
    for (transitions, fault) in [
        (
            "transition sink to siting",
            "it has `transition sink to siting`, but no animation siting",
        ),
        ("transition anything to sink", "no animation anything"),
        ("transition sink to rise through anything", "no animation anything"),
        ("transition sink to rise; transition rise to sink", "lead from rise back to rise"),
        ("transition sink rise", "`to`"),
    ] {
        let message = errors(&stage(transitions, ""));
        assert!(message.contains(fault), "{message}");
    }
}
