//! Long lines, long choices, talk in other rooms, and followers.

use super::*;

const SENTENCE: &str = "This is one of the many sentences that go to make up a very long speech.";

fn page(world: &World) -> Vec<String> {
    let size = world.interface().view.size();
    let lines = |speech| world.lines_on_show(speech, world.font(), size);
    world.activity.speeches.iter().flat_map(lines).collect()
}

fn long_speech() -> (String, Player) {
    let text = format!(
        "{} END",
        (1..=9).map(|it| format!("{it}: {SENTENCE}")).collect::<Vec<_>>().join(" ")
    );
    let player =
        Player::of(&format!("actor a; room r; on start {{ cut-scene {{ say \"{text}\" }} }}"));
    (text, player)
}

#[test]
fn every_word_of_a_long_line_is_shown_on_short_pages() {
    let ((text, mut player), mut pages) = (long_speech(), Vec::new());
    while !player.world.has_control() {
        pages.push(page(&player.world));
        player.wait(1);
    }
    pages.dedup();
    assert!(pages.len() > 2 && pages.iter().all(|page| page.len() <= 6), "{pages:#?}");
    assert!(pages[0].last().unwrap().ends_with("speech."), "{pages:#?}");
    assert_eq!(pages.concat().join(" "), text);
}

#[test]
fn a_click_turns_the_page_and_the_last_ends_the_line() {
    let ((text, mut player), mut words) = (long_speech(), Vec::new());
    while !player.world.has_control() {
        words.extend(page(&player.world));
        player.load_in(player.world.game.clone());
        player.send(&[Input::Click]);
    }
    assert_eq!(words.join(" "), text);
    assert!(player.world.ticks_played() < 10);
}

#[test]
fn a_choice_is_shown_whole_or_not_at_all() {
    let choices =
        [1, 2, 1, 3, 2, 7, 1].map(|it| format!("choice \"{}\"", vec![SENTENCE; it].join(" ")));
    let mut player = Player::of(&format!(
        "actor a; room r; on start {{ dialogue {{ {} }} }}",
        choices.join(";")
    ));
    let mut seen = std::collections::BTreeSet::new();
    for _ in choices {
        let (list, offers) = (player.world.choice_list(), &player.world.choosing().unwrap().offers);
        let lines: Vec<_> = list.lines_on_show().collect();
        for lines in lines.chunk_by(|a, b| a.0.choice == b.0.choice) {
            let words: Vec<_> = lines.iter().map(|(line, _)| line.text.as_str()).collect();
            assert_eq!(words.join(" "), *offers[lines[0].0.choice].text);
            assert!(lines.iter().all(|(_, row)| row.within(Rect::SCREEN) == *row));
            seen.insert(lines[0].0.choice);
        }
        player.send(&[Input::Scroll(1)]);
    }
    assert_eq!(seen.len(), 7);
}

#[test]
fn talk_that_is_left_behind_takes_its_time_unseen() {
    let mut player = Player::of(
        r#"actor a { in r at 0,0 }; actor bore { in r at 50,0 }; room r
        room s { enter { sleep-for 200 ticks; say bore "From next door." } }
        script drone { say bore "One."; say bore "Two."; log "done" }
        on start { start-script drone; sleep-for 9 ticks; change-room s }"#,
    );
    assert_eq!(player.said(), ["One."]);
    player.wait(60);
    assert!(player.said().concat().is_empty() && player.logged().is_empty());
    player.wait(160);
    assert_eq!((player.said(), player.logged()), (vec!["From next door."], vec!["done"]));
}

const WITH_DOG: &str = r#"
    actor a { in r at 40,120; costume "costumes/mara.aseprite" }
    actor dog { in r at 20,120; costume dog }
    costume dog { sheet "costumes/dog.png" cell 20,14; animation stand frame 1 }
    room r {
      box b 0,90 319,90 319,140 0,140
      object sea { area 0,60 319,140 }
      object hatch { area 120,100 150,125 }
    }
    on start { follow dog behind a }"#;

#[test]
fn a_follower_comes_to_rest_clear_of_the_player_and_of_things() {
    let mut player = Player::of(WITH_DOG);
    for x in [160, 100, 136, 170, 118, 300] {
        player.world.stroll_to(Point::new(x, 118));
        player.wait(400);
        let area = |name: &str| player.world.thing(&name.into()).area().unwrap();
        assert!(!area("dog").meets(area("hatch")) && !area("dog").meets(area("a")), "{x}");
        assert!(player.position("dog").distance(player.position("a")) <= 36, "{x}");
        let rest = player.position("dog");
        player.wait(100);
        assert_eq!(player.position("dog"), rest, "{x}");
    }
}

#[test]
fn a_thing_wins_a_click_over_a_follower_but_a_backdrop_does_not() {
    let player = Player::of(&format!("{WITH_DOG}; on start {{ put dog at 150,124 }}"));
    let targets = player.world.targets();
    let found = [148, 154].map(|x| target_at(&targets, Point::new(x, 120)).cloned());
    assert_eq!(found, ["hatch", "dog"].map(|it| Some(Target::Thing(it.into()))));
}
