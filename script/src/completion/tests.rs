use super::*;

const GAME: &str = r#"
variable coins
costume coat { sheet "a.png" cell 8,8; animation wave-left frame 1 }
costume fur { sheet "a.png" cell 8,8; animation purr frame 1 }
actor ann { costume coat }
actor cat { costume fur }
object lamp { states dark lit }
script greet who {}
room café {
  object door {
    states shut open
    verb open { HANDLER }
    PROPERTY
  }
}
DECLARATION"#;

/// What is offered at the `|` in `typed`, which takes the `place` of that word in the game.
fn offered(place: &str, typed: &str) -> Vec<String> {
    let mut text = GAME.replace(place, typed);
    for other in ["HANDLER", "PROPERTY", "DECLARATION"] {
        text = text.replace(other, "");
    }
    let text = text.replace('\n', "\r\n").replace('é', "e\u{301}");
    let mut sources = Sources::default();
    sources.add("game.rheum", text.replace('|', "").as_bytes()).unwrap();
    let word = |it| match it {
        Completion::Keyword(word) => word,
        Completion::Command(command) => command.name().into(),
        Completion::Name(name, _) | Completion::Variable(name) => name.to_string(),
        Completion::Path => "PATH".into(),
    };
    let all = completions(&sources, FileId::default(), text.find('|').unwrap(), None);
    all.into_iter().map(word).collect()
}

#[test]
fn each_place_gets_its_own_words_first_and_none_that_are_wrong() {
    for (place, typed, first, wrong) in [
        ("HANDLER", "walk |", "ann cat", "door"),
        ("HANDLER", "walk ann |", "to", "cat"),
        ("HANDLER", "meanwhile walk ann to d|o", "ann cat door lamp", "café"),
        ("HANDLER", "change-room |", "café", "ann"),
        ("HANDLER", "state-of me is |", "shut open", "lit"),
        ("HANDLER", "if coins > 1 and state-of lamp is not |", "dark lit", "shut"),
        ("HANDLER", "case state-of lamp { when dark, |", "dark lit", "shut"),
        ("HANDLER", "do-animation cat |", "purr", "wave"),
        ("HANDLER", "do-animation ann |", "wave wave-left", "purr"),
        ("HANDLER", "if true { local gone }; local kept; say \"{|}\"", "kept me", "gone"),
        ("HANDLER", "|", "greet", "area"),
        ("PROPERTY", "costume |", "coat fur", "ann"),
        ("PROPERTY", "picture \"art/|", "PATH", "ann"),
        ("DECLARATION", "ro|", "game include room", "walk"),
        ("DECLARATION", "on |", "start load", "ann"),
        ("DECLARATION", "script s n { for each in [1] { log |", "each n coins", "me"),
    ] {
        let words = offered(place, typed);
        assert!(words.join(" ").starts_with(first), "{typed}: {words:?}");
        assert!(!words.contains(&wrong.into()), "{typed}: {words:?}");
    }
    assert!(offered("PROPERTY", "st|").contains(&"stand-at".into()));
    assert!(offered("HANDLER", "wa|").contains(&"wait-until".into()));
    for typed in ["say \"Hello |\"", "# walk |\n"] {
        assert_eq!(offered("HANDLER", typed), [""; 0]);
    }
}

#[test]
fn no_offset_is_too_strange() {
    let mut sources = Sources::default();
    let text = "\u{FEFF}room e\u{301} {\r\n enter { say \"😀{(a\" ] }}} when # x\r";
    sources.add("game.rheum", text.as_bytes()).unwrap();
    let counts =
        (0..text.len() + 2).map(|at| completions(&sources, FileId::default(), at, None).len());
    assert!(counts.sum::<usize>() > 0);
}
