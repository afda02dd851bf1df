use super::Author;

const GAME: &str = r#"variable coins is 2; variable step; constant fare is 3
actor ann { in hall at 0,0 }
room hall {
  box floor 0,0 99,0
  object door { area 90,0 99,9; states shut open; verb open { say "Locked." } }
}
room attic { box floor 10,10 30,10; enter { log "up" } }
script double n { return 2 * n }
script nap { sleep-for 100 }
on start { start-script nap; cut-scene { wait-for nap; coins is 4 } }
"#;

#[test]
fn a_line_is_a_statement_if_it_can_be_and_otherwise_shows_its_value() {
    let mut author = Author::of(GAME);
    for (lines, answer) in [
        ("coins", "2"),
        ("coins is coins + 1\n(coins is 3)", "true"),
        ("step is 9\n(step)", "9"),
        ("state-of door is open\nstate-of door", "open"),
        ("double 4", "8"),
        ("nothing", "nothing"),
        ("\n# a comment", ""),
        ("for n from 1 to 2 {\n  coins += n\n}\n\"{coins} left\"", "\"6 left\""),
        ("walk ann to 30,0\nposition-of ann", "30,0"),
        ("script double n { return 20 * n }; variable more is 5\ndouble more", "100"),
        ("object door { verb open { log 1 } }\ncontinue\ndo open door", "<console>:1: 1"),
    ] {
        assert_eq!(author.enter(lines), answer, "{lines}");
    }
}

#[test]
fn a_line_that_is_wrong_says_why() {
    let mut author = Author::of(GAME);
    for (line, error) in [
        ("coin", "nothing is called `coin`; did you mean `coins`?"),
        ("coin is 3", "there is no variable `coin`; did you mean `coins`?"),
        ("fare is 4", "`fare` is a constant, and cannot change"),
        ("wlak ann to door", "there is no command `wlak`; did you mean `walk`?"),
        ("coins / (coins - 2)", "2 cannot be divided by 0"),
        ("loop { coins is 1 }", "this has run too long without waiting"),
        ("go atic", "there is no room `atic`; did you mean `attic`?"),
        ("stak", "nothing is called `stak`; did you mean `stack`?"),
        ("watch", "write `watch EXPRESSION`"),
        ("locals", "no task has been stopped"),
        ("tick -1", "write a duration"),
        ("room hall { box new 1,1 }", "`box` cannot be changed here, but only code"),
        ("}", "expected a value, found `}`"),
    ] {
        let answer = author.enter(line);
        assert!(answer.starts_with(&format!("error: {error}")), "{line}: {answer}");
    }
}

#[test]
fn tasks_are_listed_with_where_and_why_they_wait() {
    assert_eq!(
        Author::of(GAME).enter("tick 41\ntasks"),
        "at tick 41\n  1 on start, at a.rheum:10, waits for nap, and holds control\n  \
         2 script nap, at a.rheum:9, sleeps for 60 more ticks"
    );
}

#[test]
fn going_to_a_room_skips_the_cut_scene_and_takes_the_player_along() {
    let mut author = Author::of(GAME);
    assert_eq!(
        author.enter("go attic\n[coins, room-of ann, position-of ann]"),
        "a.rheum:7: up\n[4, attic, 20,10]"
    );
    assert_eq!(author.enter("go attic  # Again."), "a.rheum:7: up");
}

#[test]
fn a_word_is_completed_from_what_can_stand_there() {
    let author = Author::of(GAME);
    let vocabulary = author.workshop.vocabulary(author.session.world());
    for (line, start, words) in [
        ("do", 0, &["do", "do-animation", "do-sentence", "door", "double"][..]),
        ("log 1+coi", 6, &["coins"]),
        ("go a", 3, &["attic"]),
        ("break a", 6, &["a.rheum:"]),
        ("do ope", 3, &["open"]),
    ] {
        assert_eq!(
            vocabulary.complete(line),
            (start, words.iter().map(ToString::to_string).collect())
        );
    }
}
