//! Maps, items, texts as rows of characters, classes, and dialogues that are made from lists.

use super::*;
use crate::testing::errors_with_files;

const THINGS: &str = "actor a; room r
    object key { class metal }; object knife { class sharp, metal }; object rope";

fn logs_of(body: &str) -> String {
    let mut player =
        Player::of(&format!("{THINGS}; variable v is [key: 2]; on start {{ {body} }}"));
    player.wait(2);
    player.logged().join(" | ")
}

#[test]
fn lists_maps_and_texts_have_items() {
    for (body, logged) in [
        (
            "local d is [0, 0, 0]; local e is d; item 2 of d is 9; item 3 of d -= 1; log d; log e",
            "0, 9, -1 | 0, 0, 0",
        ),
        ("local g is [[1, 2], [3, 4]]; item 1 of item 2 of g += 5; log item 2 of g", "8, 4"),
        (
            "local d is [0, 0]; repeat 20 { item (random 1 to 2) of d += 1 }; log item 1 of d + item 2 of d",
            "20",
        ),
        (r#"item "n" of v is 1; item key of v += 1; log v; log count-of v"#, "key: 3, n: 1 | 2"),
        ("log item rope of v; log [key in v, rope in v, 1 in v]", "nothing | true, false, false"),
        ("item key of v is nothing; log v is []; item rope of v is [1]; log v", "true | rope: 1"),
        (
            "v += [rope: x-of (5,6), key: 1]; for k in v { log [k, item k of v] }; log v - key",
            "key, 1 | rope, 5 | rope: 5",
        ),
        ("log [key: 1, rope: 2] is v + [rope: 2, key: 1]", "true"),
        (
            r#"local t is "Grüße"; log count-of t; log item 3 of t; log item 2 to 4 of t"#,
            "5 | ü | rüß",
        ),
        (
            r#"local t is "Grüße"; log ["üß" in t, "x" in t, first-index-of "e" in t]"#,
            "true, false, 5",
        ),
        (
            r#"for c in "ab" { log c }; log item -5 to 9 of [1, 2]; log (item 3 to 2 of "abc") is """#,
            "a | b | 1, 2 | true",
        ),
        ("log [first-index-of 7 in [5, 7], first-index-of 1 in []]", "2, nothing"),
        ("log metal; log [knife in sharp, key in sharp]", "key, knife | true, false"),
        ("local d is [1]; item 2 of d is 9", "a list of 1 has no item 2"),
        ("local d is [1]; item key of d is 9", "`item` needs a number, and key is not"),
        ("item 1 of v is 9", "a map's key is a name or a text, and 1 is not"),
        (
            r#"local t is "a"; item 1 of t is "b""#,
            "the characters of a text cannot be set; join its slices",
        ),
        ("loop { item key of v is v }", "maps may nest 8 deep"),
    ] {
        assert_eq!(logs_of(body), logged, "{body}");
    }
}

#[test]
fn mistakes_with_maps_and_classes_are_refused() {
    for (source, error) in [
        ("variable v is [1: 2]", "a map's key is a name or a text"),
        ("variable v is [key: 1, key: 2]", "has the key key twice"),
        ("variable v is [key: 1, 2]", "expected `:`"),
        ("on start { item 1 of metal is rope }", "is a constant"),
        ("variable sharp", "the class `sharp` is also a variable"),
        ("object pin { class rope }", "`rope` is also"),
    ] {
        let errors = errors_with_files(&format!("{THINGS}; {source}"), &[]);
        assert!(errors.contains(error), "{errors}");
    }
}

#[test]
fn a_misspelt_command_gets_one_error_with_the_name_that_was_meant() {
    for (body, wrong, meant) in [
        ("if stat-of key is nothing { log 1 }", "stat-of", "state-of"),
        ("local n is radnom 1 to 3", "radnom", "random"),
        ("log (coutn-of [1])", "coutn-of", "count-of"),
        ("meanwhile wlak a to key", "wlak", "walk"),
    ] {
        let errors = errors_with_files(&format!("{THINGS}; on start {{ {body} }}"), &[]);
        let parts = [format!("`{wrong}`"), format!("did you mean `{meant}`?"), "1 error".into()];
        assert!(parts.iter().all(|part: &String| errors.contains(part)), "{errors}");
    }
}

#[test]
fn a_map_is_saved() {
    let mut player = Player::of(&format!(
        r#"{THINGS}; variable v is []; on start {{ v is [key: ["a": 1], "b": rope] }}"#
    ));
    player.load_in(player.world.game.clone());
    assert_eq!(player.variable("v"), r#"[key: ["a": 1], "b": rope]"#);
}

#[cfg(feature = "lua")]
#[test]
fn a_map_is_a_table_in_lua() {
    let lua =
        "function BOOT() local v = story.v; v[rope] = v[key] + 1; v.n = { m = 1 }; story.v = v
        print(count_of(story.metal), item(2, 3, 'abcd'), first_index_of('c', 'abcd')) end";
    let source = format!("{THINGS}; variable v is [key: 2]");
    let mut player = Player::new(game_with_files(&source, &[("_system.lua", lua.into())]));
    player.wait(1);
    assert_eq!(player.logged(), ["2 bc 3"]);
    assert_eq!(player.variable("v"), r#"[key: 2, rope: 3, "n": ["m": 1]]"#);
}

#[cfg(feature = "lua")]
#[test]
fn a_map_keeps_its_keys_on_the_way_through_lua() {
    let lua = "function BOOT() local v = story.v; v.open = 2; v[name 'close'] = 3; story.v = v end";
    let source = format!(r#"{THINGS}; variable v is [open: 1, close: 1, "x": 4, "y": 5]"#);
    let mut player = Player::new(game_with_files(&source, &[("_system.lua", lua.into())]));
    player.wait(1);
    assert_eq!(player.variable("v"), r#"[close: 3, open: 2, "x": 4, "y": 5]"#);
}

#[test]
fn a_handler_for_a_class_comes_after_one_for_the_thing() {
    let mut player = Player::of(&format!(
        r#"{THINGS}; object net {{
          verb use with sharp, rope {{ log "cut" }}; verb use with metal {{ log "clank" }}
        }}
        object jar {{ verb use with metal {{ log "clank" }}; verb use with knife {{ log "prise" }} }}"#
    ));
    let found = [("net", "knife"), ("net", "key"), ("net", "rope"), ("jar", "knife")].map(
        |(first, second)| {
            let sentence =
                Sentence { verb: "use".into(), first: first.into(), second: Some(second.into()) };
            let (routine, _) = player.world.find_answer(&sentence).unwrap();
            player.world.start_task(routine, Vec::new(), vm::tasks::Origin::Event, None);
            player.wait(1);
            player.notes.pop().unwrap().text
        },
    );
    assert_eq!(found, ["cut", "clank", "cut", "prise"]);
}

fn offers(player: &Player) -> Vec<&str> {
    player.world.choosing().iter().flat_map(|task| &task.offers).map(|it| &*it.text).collect()
}

#[track_caller]
fn choose(player: &mut Player, words: &str) {
    let index = offers(player).iter().position(|it| *it == words);
    let Some(index) = index else { panic!("{words} is not in {:?}", offers(player)) };
    player.send(&[Input::Choose(index)]);
    player.wait_until(|world| world.choosing().is_some() || world.has_control());
}

#[test]
fn a_dialogue_offers_choices_for_each_item_of_a_list() {
    let source = |ask: &str| {
        format!(
            r#"{THINGS}; variable topics is [key, rope]
            on start {{ dialogue {{
              choice "Hello." once {{ topics is [knife] + topics }}
              for topic in topics {{
                choice "{ask} {{topic}}?" once {{ log topic }}
                choice "Drop {{topic}}." if topic in metal {{ topics -= topic }}
              }}
            }} }}"#
        )
    };
    let mut player = Player::of(&source("What of"));
    assert_eq!(offers(&player), ["Hello.", "What of key?", "Drop key.", "What of rope?"]);
    choose(&mut player, "What of rope?");
    choose(&mut player, "Hello.");
    choose(&mut player, "Drop key.");
    assert_eq!(
        (offers(&player), player.logged()),
        (vec!["What of knife?", "Drop knife."], vec!["rope"])
    );

    player.load_in(game(&source("And what of")));
    player.wait(1);
    assert_eq!(offers(&player), ["And what of knife?", "Drop knife."]);
    choose(&mut player, "Drop knife.");
    assert!(player.world.has_control() && player.logged() == ["rope"]);
}

#[test]
fn once_choices_with_the_same_words_are_spent_apart() {
    let about = |topic: &str| {
        format!(r#"choice "{topic}" {{ dialogue {{ choice "More." once {{ say "{topic}!" }} }} }}"#)
    };
    let source = |topics: &[&str]| {
        let choices: Vec<_> = topics.iter().map(|it| about(it)).collect();
        format!(
            "actor a; room r; on key {{ dialogue {{ {}; choice \"Bye\" {{ leave }} }} }}",
            choices.join(";")
        )
    };
    let mut player = Player::of(&source(&["Ship", "Map"]));
    player.send(&[Input::Key('z')]);
    for words in ["Map", "More.", "Ship"] {
        choose(&mut player, words);
    }
    assert_eq!(offers(&player), ["More."]);

    // A twin that an edit adds before a spent choice does not take its place.
    let mut player = Player::of(&source(&["Map"]));
    player.send(&[Input::Key('z')]);
    for words in ["Map", "More.", "Bye"] {
        choose(&mut player, words);
    }
    player.load_in(game(&source(&["Ship", "Map"])));
    player.send(&[Input::Key('z')]);
    choose(&mut player, "Map");
    choose(&mut player, "Ship");
    assert_eq!(offers(&player), ["More."]);
}
