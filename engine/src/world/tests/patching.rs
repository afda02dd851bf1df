//! A save that is loaded in an edited game.

#[cfg(feature = "lua")]
mod lua;
mod random_edits;

use super::*;
use crate::testing::built;

const PARTS: &str = "variable coins is 0
actor ann { in hall at 10,100 }
room hall { box floor 0,0 319,0 319,140 0,140; object door { area 50,0 60,9; states shut open } }
";

/// A game of `PARTS` and some files. A file that ends in `.rheum` or `.lua` is source.
fn game_of(files: &[(&str, &str)]) -> Arc<Game> {
    let all = [("parts.rheum", PARTS)].iter().chain(files);
    let game = built(&all.map(|(path, text)| (*path, text.as_bytes())).collect::<Vec<_>>());
    game.unwrap_or_else(|error| panic!("{error}\n{files:#?}"))
}

/// A game of one file, which is played, saved, edited and loaded.
struct Edited {
    path: &'static str,
    text: String,
    player: Player,
}

impl Edited {
    fn new(path: &'static str, text: &str) -> Self {
        Self { path, text: text.into(), player: Player::new(game_of(&[(path, text)])) }
    }

    /// A game that has been played for so many ticks.
    fn of(text: &str, ticks: usize) -> Self {
        let mut game = Self::new("a.rheum", text);
        game.player.wait(ticks);
        game
    }

    /// Gives what the load says that it has changed.
    #[track_caller]
    fn patch(&mut self, edits: &[(&str, &str)]) -> Vec<String> {
        let file = self.player.world.save().unwrap();
        self.load(&file, edits)
    }

    #[track_caller]
    fn load(&mut self, file: &[u8], edits: &[(&str, &str)]) -> Vec<String> {
        for (from, to) in edits {
            assert!(self.text.contains(from), "{from}");
            self.text = self.text.replace(from, to);
        }
        let edited = game_of(&[(self.path, &self.text)]);
        let Loaded { world, changes } = World::load(edited, &Save::read(file).unwrap()).unwrap();
        self.player.world = world;
        changes.iter().map(ToString::to_string).collect()
    }

    /// What is logged in so many ticks after a key.
    fn logs(&mut self, key: Option<char>, ticks: usize) -> Vec<String> {
        self.player.notes.clear();
        self.player.send(key.map(Input::Key).as_slice());
        self.player.wait(ticks);
        self.player.logged().into_iter().map(String::from).collect()
    }

    /// The coins once all has run its course.
    fn coins(&mut self) -> String {
        assert_eq!(self.logs(None, 400), NOTHING);
        self.player.variable("coins")
    }

    fn choose(&mut self, index: usize) {
        self.player.send(&[Input::Choose(index)]);
        self.player.settle();
    }
}

const NOTHING: [&str; 0] = [];

#[test]
fn comments_layout_and_the_names_of_locals_are_no_part_of_a_build() {
    let source =
        "object mat { in hall; area 0,0 9,9; verb open, push { local n is 1; coins += n } }";
    let laid_out = "# A mat.\n\nobject mat {\n  in hall\n  area 0,0 9,9 # Small.\n  \
        verb open,push {\n local prize is 1\n\n coins += prize\n }\n}";
    let build = |text: &str| game_of(&[("a.rheum", text)]).build.clone();
    assert_eq!(build(source), build(laid_out));
    assert_ne!(build(source), build(&source.replace("is 1", "is 2")));
}

const REWARD: &str = "script reward n { coins += n; sleep-for 50; coins += 1000 }
on start { coins += 1; repeat 2 times { reward 10 }; coins += 100 }";

#[test]
fn no_edit_round_a_sleeper_pays_twice_or_drops_what_is_to_come() {
    let new_local = "`script reward n` has a new local, `more`, which has its first value";
    let changed = "`script reward n` has changed where it waited, and runs what stands there now";
    for (edits, coins, changes) in [
        (&[("script", "variable added is 1\nscript other { log 1 }\nscript")][..], "2121", &[][..]),
        (&[("reward", "prize")], "2121", &[]),
        (&[("reward 10", "reward 20")], "2131", &[]),
        (
            &[("reward n { coins += n", "reward sum { coins += sum"), ("+= 1000", "+= sum")],
            "141",
            &[],
        ),
        (
            &[("{ coins += n", "{ local more is n * 2; coins += n"), ("+= 1000", "+= more")],
            "161",
            &[new_local],
        ),
        (&[("coins += n; sleep-for 50", "coins += n + 1; sleep-for 60")], "2122", &[changed]),
        (&[("coins += n; sleep-for 50", "coins += n + 1; wait-for fade")], "2122", &[changed]),
        (&[("sleep-for 50", "repeat 2 times { sleep-for 50; coins += 5 }")], "2141", &[]),
        (
            &[(
                "repeat 2 times { reward 10 }",
                "case coins { when 0 { }; otherwise { repeat 2 times { reward 10 } } }",
            )],
            "2121",
            &[],
        ),
    ] {
        let mut game = Edited::of(REWARD, 20);
        assert_eq!(game.patch(edits), changes, "{edits:?}");
        // A save that is made at once is carried on too.
        assert_eq!(game.patch(&[("on start", "variable again\non start")]), NOTHING);
        assert_eq!(game.coins(), coins, "{edits:?}");
    }
}

#[test]
fn a_handler_goes_on_under_a_new_list_of_verbs_and_in_the_middle_of_a_walk() {
    let source = "object bell { in hall; area 20,50 30,60; from-afar
        verb pull { coins += 1; cut-scene { walk ann to 200,100; coins += x-of ann } } }";
    let mut game = Edited::of(source, 1);
    game.player.begin("pull bell");
    game.player.wait(30);
    let before = game.player.position("ann");
    assert_eq!(
        game.patch(&[("verb pull", "verb pull, push"), ("x-of ann", "x-of ann + 1000")]),
        NOTHING
    );
    assert!(game.player.world.is_watching() && game.player.position("ann") == before);
    assert_eq!(game.coins(), "1201");
}

#[test]
fn a_load_says_all_that_it_could_not_keep() {
    let source = "variable secret is 1; object gem { states dull bright }; object pin; room attic
        script tick { loop { sleep-for 9 } }
        on start { state-of gem is bright; put gem at 1,1 in attic; pick-up pin; start-script tick }";
    let mut game = Edited::of(source, 5);
    assert_eq!(
        game.patch(&[(source, "object gem { states dull }; on load { log state-of gem }")]),
        [
            "the variable `secret` has gone, and its value is forgotten",
            "`attic` has gone, so `gem` is back where it starts",
            "`gem` no longer has the state `bright`, and is in its first",
            "`pin` has gone, and what had become of it is forgotten",
            "`script tick` has gone, and its task ends",
        ]
    );
    assert_eq!(game.logs(None, 1), ["dull"]);
}

const CLERK: &str = r#"dialogue clerk {
    choice "Give me teh reward" once { coins += 100 }
    choice "What is teh time?" once { say "Late." }
    choice "Nice weather." once
    choice "Bye" { leave }
}
on start { clerk }"#;

#[test]
fn a_spent_choice_stays_spent_when_it_is_reworded_or_moved_and_a_new_one_is_offered() {
    let gone = "the choice \"Give me teh reward\" has gone; if a new one stands for it, that can be made again";
    for (edits, offered, changes) in [
        (&[("teh", "the")][..], &["What is the time?", "Bye"][..], &[][..]),
        (
            &[("Give me teh reward", "Pay up!"), ("Nice weather", "Fine weather")],
            &["What is teh time?", "Bye"],
            &[],
        ),
        (&[("teh reward", "the reward"), ("+= 100", "+= 200")], &["What is teh time?", "Bye"], &[]),
        (&[("clerk", "cashier"), ("teh reward", "the reward")], &["What is teh time?", "Bye"], &[]),
        (&[("clerk", "cashier")], &["What is teh time?", "Bye"], &[]),
        (
            &[(
                "choice \"Bye",
                "choice \"Give me teh rewards\" once { coins += 100 }\nchoice \"Bye",
            )],
            &["What is teh time?", "Give me teh rewards", "Bye"],
            &[],
        ),
        (
            &[(
                "\"Give me teh reward\" once { coins += 100 }",
                "\"Open up\" once { state-of door is open }",
            )],
            &["Open up", "What is teh time?", "Bye"],
            &[gone],
        ),
    ] {
        let mut game = Edited::of(CLERK, 2);
        game.choose(2);
        game.choose(0);
        assert_eq!(game.patch(edits), changes, "{edits:?}");
        assert_eq!(game.player.choices(), offered, "{edits:?}");
    }
}

#[test]
fn a_save_belongs_to_the_game_with_its_id() {
    let load = |from: &str, into: &str| {
        let file = World::new(game_of(&[("a.rheum", from)])).save().unwrap();
        let loaded = World::load(game_of(&[("a.rheum", into)]), &Save::read(&file).unwrap());
        loaded.map(drop).map_err(|error| error.to_string())
    };
    let (tea, first) = (r#"game "Tea""#, r#"game "Tea" { id "tea-1" }"#);
    for (from, into) in [
        (first, r#"game "Coffee" { id "tea-1" }"#),
        (tea, r#"game "Coffee" { id "Tea" }"#),
        (tea, first),
    ] {
        assert_eq!(load(from, into), Ok(()), "{from} {into}");
    }
    let another = r#"this save is from another game, "Tea""#;
    for into in [tea, r#"game "Tea" { id "tea-2" }"#] {
        assert_eq!(load(first, into), Err(format!(r#"{another} with the id "tea-1""#)));
    }
    assert_eq!(
        load(tea, r#"game "Coffee""#),
        Err(format!(r#"{another}; a game that has been renamed keeps its saves with `id "Tea"`"#))
    );
}

const SCENE: &str = r#"on start { coins += 1; say "One."; coins += 10; say "Two."; coins += 100 }"#;

#[test]
fn a_task_finishes_in_its_old_code_if_the_new_would_repeat_or_skip_something() {
    let branch =
        r#"on start { if coins < 5 { say "One."; coins += 111 } else { say "No."; coins -= 5 } }"#;
    let swapped =
        r#"on start { if coins > 4 { say "No."; coins -= 5 } else { say "One."; coins += 111 } }"#;
    let called = r#"script pay { coins += 1; say "One."; coins += 110 }; on start { pay }"#;
    for (before, after) in [
        (SCENE, r#"on start { say "One."; say "Two."; coins += 1; coins += 10; coins += 100 }"#),
        (SCENE, r#"on start { coins += 1; coins += 10; say "One."; say "Two."; coins += 100 }"#),
        (SCENE, called),
        (called, SCENE),
        (called, r#"script pay n { coins += 1; say "One."; coins += n }; on start { pay 110 }"#),
        (branch, swapped),
    ] {
        let mut game = Edited::of(before, 5);
        let changes = game.patch(&[(before, &format!("{after}\non load {{ coins += 1000 }}"))]);
        let is_told = |it: &String| it.ends_with("its task finishes in the old code");
        assert!(
            before == branch || matches!(&changes[..], [it] if is_told(it)),
            "{after}: {changes:?}"
        );
        game.player.wait(2);
        // A save in old code loads in the same build with no `on load`, and in a later one.
        assert_eq!(game.patch(&[]), NOTHING, "{after}");
        game.player.wait(2);
        assert_eq!(game.patch(&[("+= 1000", "+= 2000")]), NOTHING, "{after}");
        assert_eq!(game.coins(), "3111", "{after}");
    }
}

#[test]
fn a_choice_that_is_being_said_never_turns_into_another() {
    let (pay, fine) =
        ("choice \"Pay me\" { coins += 10 }\n", "choice \"Fine me\" { coins -= 3 }\n");
    for (from, to) in
        [(format!("{pay}{fine}"), format!("{fine}{pay}")), (pay.into(), String::new())]
    {
        let mut game = Edited::of(&format!("on start {{ dialogue {{\n{pay}{fine}}} }}"), 2);
        game.player.send(&[Input::Choose(0)]);
        game.patch(&[(&from, &to)]);
        assert_eq!(game.coins(), "10", "{to}");
    }
}
