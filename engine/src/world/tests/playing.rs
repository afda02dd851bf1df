//! Sentences, the inventory and dialogue.

use super::*;

const SHED: &str = r#"
    actor hero { in shed at 100,120 }
    object key { carried-by hero; verb use with anything { log "key on {other}" }; verb use with oil { log "oiled" } }
    object oil { carried-by hero }
    object map { carried-by hero; verb use { log "map alone" } }
    room shed {
      box floor 0,120 200,120; box island 250,120 300,120
      object door "old door" { area 10,40 40,110; stand-at 25,120 facing back; default-verb open
        verb open, push { log "{the-verb} {me} at {position-of hero} {facing-of hero}" }
        verb use with key { log "unlocked with {other}" } }
      object tree { area 260,40 290,110; verb pull { log "pulled" } }
      object cat { area 150,100 170,110; verb anything { log "purr" } }
    }
"#;

fn shed(library: &str) -> Player {
    Player::of(&format!(
        "include nine-verbs; include one-click; game \"Shed\" {{ interface {library} }}; {SHED}"
    ))
}

#[test]
fn a_whole_game_can_be_played_by_mouse_or_by_buttons_alone() {
    for hands in [Hands::Mouse, Hands::Cycling, Hands::Stepping] {
        let player = Player::through_night_ferry(hands);
        assert_eq!(
            (player.variable("knows-fare"), player.said()),
            ("true".into(), vec!["The end"])
        );
        assert!(
            hands == Hands::Mouse
                || !player.inputs.concat().iter().any(|it| matches!(it, Input::PointAt(_)))
        );
    }
}

#[test]
fn a_sentence_goes_to_its_most_exact_handler() {
    for (sentence, answer) in [
        ("push door", "push old door at 25,120 back"),
        ("use key door", "unlocked with key"),
        ("use key cat", "key on cat"),
        ("use oil key", "oiled"),
        ("use map", "map alone"),
        ("close cat", "purr"),
        ("close door", "It doesn't seem to close."),
        ("use oil door", "That doesn't seem to work."),
        ("take oil", "I have that already."),
        ("pull tree", "I can't get there from here."),
    ] {
        let mut player = shed("nine-verbs");
        player.begin(sentence);
        player.wait_until(|world| world.activity.controls.pending_action.is_none());
        assert_eq!([player.logged(), player.said()].concat(), [answer], "{sentence}");
    }
}

#[test]
fn the_sentence_line_says_what_a_click_would_do() {
    let mut player = shed("nine-verbs");
    let line = |player: &Player, hot: &str| {
        player.world.sentence_line(Some(&hot.into()).filter(|_| !hot.is_empty()))
    };
    assert_eq!(
        [line(&player, ""), line(&player, "door"), line(&player, "oil")],
        ["Walk to", "Walk to old door", "Look at oil"]
    );
    player.send(&[Input::Key('u')]);
    player.click("key");
    assert_eq!(
        [line(&player, ""), line(&player, "door")],
        ["Use key with", "Use key with old door"]
    );
    player.click("door");
    assert_eq!(line(&player, ""), "Use key with old door");
}

#[test]
fn one_click_does_the_obvious_and_picks_up_an_item_to_use() {
    let mut player = shed("one-click");
    for thing in ["door", "key", "door"] {
        player.click(thing);
        player.settle();
    }
    player.send(&[Input::RightClick]);
    player.wait(2);
    assert_eq!(
        (player.logged(), player.said()),
        (
            vec!["open old door at 25,120 back", "unlocked with key"],
            vec!["I see nothing special about it."]
        )
    );
}

#[test]
fn the_inventory_scrolls_and_shows_what_was_last_picked_up() {
    let names: Vec<_> = (1..=13).rev().map(|it| format!("o{it}")).collect();
    let mut player = Player::of(&format!(
        "actor a; object pin {{ icon pixels [\"f\"] }}; object {}; on start {{ for it in [{}] {{ pick-up it }} }}",
        names.join("; object "),
        names.join(", ")
    ));
    let shown = |player: &Player| {
        let items = player.world.targets().into_iter().filter_map(|(it, _)| {
            if let Target::Item(name) = it { Some(name.to_string()) } else { None }
        });
        items.collect::<Vec<_>>()
    };
    assert_eq!(shown(&player), names[8..]);
    player.press(&ButtonAction::Scroll(-1));
    assert_eq!(shown(&player), names[4..12]);
    player.send(&[Input::Scroll(-9)]);
    assert_eq!(shown(&player), names[..8]);
}

#[test]
fn choices_have_conditions_and_run_out_and_nest() {
    let mut player = Player::of(
        r#"variable met; dialogue chat {
          choice "Hello" once { met is true }
          choice "Again" if met { dialogue { choice "Inner" once silently { log "inner" } }; log "outer" }
          choice "Bye" { leave } }
        on start { chat; log "between"; chat }"#,
    );
    assert_eq!(player.choices(), ["Hello", "Bye"]);
    player.send(&[Input::Key('1')]);
    assert_eq!(player.said(), ["Hello"]);
    player.send(&[Input::Skip]);
    for start in ["Again", "Inner", "Again", "Bye"] {
        player.choose(start);
    }
    assert_eq!(
        (player.choices(), player.logged()),
        (vec!["Again", "Bye"], vec!["inner", "outer", "outer", "between"])
    );
}

#[test]
fn the_arrows_reach_a_choice_that_is_below_the_screen() {
    let choices: Vec<_> = (1..=12)
        .map(|it| format!("choice \"{it} {}\" silently {{ log {it} }}", "word ".repeat(it)))
        .collect();
    let mut player = Player::of(&format!("on start {{ dialogue {{ {} }} }}", choices.join("\n")));
    player.send(&[Input::Step(Facing::Front); 30]);
    player.send(&[Input::Click]);
    assert_eq!(player.logged(), ["12"]);
}

#[test]
fn text_speed_and_a_click_shorten_a_line() {
    let ticks = |inputs: &[Input]| {
        let mut player =
            Player::new(game("on start { cut-scene { break-here; say \"Hello\" }; end-game }"));
        player.send(&inputs[..1]);
        player.wait(1);
        player.send(&inputs[1..]);
        player.wait_until(|world| world.story.is_over);
        player.world.ticks_played() - 2
    };
    let speed = |level: i32| Input::TextSpeed(level.into());
    assert_eq!(
        [ticks(&[speed(1)]), ticks(&[speed(5)]), ticks(&[speed(3), Input::Click])],
        [140, 35, 1]
    );
}
