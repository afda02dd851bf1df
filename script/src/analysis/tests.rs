//! The analysis as an editor meets it: on half-written text, in files saved every which way.

use rheum_engine::game::Files;

use super::*;
use crate::source::Location;
use crate::tests::files_in;

const GAME: &str = r#"variable coins is 0
constant price is 3
sound bell "bell.mid"
costume coat { sheet "coat.png" cell 9,9; animation wave-left frame 1 }
actor zoë "Zoë 🙂" { in quay at 1,1; costume coat }
room quay {
  box pier 0,0 9,0 9,9 footstep bell
  object door {
    area 1,1 2,2
    states shut open
    verb open {
      if state-of me is open {
        say zoë "Café: {coins + price}"
      }
      greet 2
    }
  }
}
script greet coins {
  local left is coins
  for coins from 1 to 2 { log coins }
  sleep-for price seconds
  set-box pier off
  start-sound bell
  do-animation zoë wave
}
"#;

fn sources_of(files: &[(&str, &[u8])]) -> Sources {
    Sources::of("".as_ref(), files.iter().copied(), &Sources::default()).unwrap()
}

/// Each error as its line and its message.
fn errors_in(sources: &Sources) -> Vec<String> {
    let errors = Analysis::of(sources).errors();
    errors.iter().map(|it| format!("{}: {}", it.place.line, it.message)).collect()
}

fn errors(text: &str) -> Vec<String> {
    errors_in(&sources_of(&[("a.rheum", text.as_bytes())]))
}

fn flatten(nodes: Vec<Node>) -> Vec<Node> {
    let with_children = |node: Node| [vec![node.clone()], flatten(node.children)].concat();
    nodes.into_iter().flat_map(with_children).collect()
}

fn demo() -> Vec<(String, String)> {
    let files = files_in("demo").into_iter().filter(|(path, _)| crate::is_source(path.as_ref()));
    files.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap())).collect()
}

fn sources_of_texts(files: &[(String, String)]) -> Sources {
    Sources::of(
        "".as_ref(),
        files.iter().map(|(path, text)| (&path[..], text.as_bytes())),
        &Sources::default(),
    )
    .unwrap()
}

#[test]
fn a_sound_game_has_no_errors_though_its_media_are_not_there() {
    assert_eq!(errors(GAME), [""; 0]);
    assert_eq!(errors_in(&sources_of_texts(&demo())), [""; 0]);
}

#[test]
fn every_node_spans_the_whole_of_its_construct() {
    let text = "room a {\n  enter {\n    repeat 2 { log -1 }\n  }\n}\ndialogue b { choice \"{c}\" { leave } }";
    let sources = sources_of(&[("a.rheum", text.as_bytes())]);
    let nodes = flatten(Analysis::of(&sources).tree(FileId(0)));
    let found: Vec<_> = nodes.into_iter().map(|it| (it.kind, &text[it.location.bytes])).collect();
    assert_eq!(
        found,
        [
            (NodeKind::Declaration("room".into()), text.split("\ndialogue").next().unwrap()),
            (NodeKind::Property("enter".into()), "enter {\n    repeat 2 { log -1 }\n  }"),
            (NodeKind::Statement, "repeat 2 { log -1 }"),
            (NodeKind::Expression, "2"),
            (NodeKind::Statement, "log -1"),
            (NodeKind::Expression, "-1"),
            (NodeKind::Declaration("dialogue".into()), "dialogue b { choice \"{c}\" { leave } }"),
            (NodeKind::Choice, "choice \"{c}\" { leave }"),
            (NodeKind::Expression, "\"{c}\""),
            (NodeKind::Expression, "c"),
            (NodeKind::Statement, "leave"),
        ]
    );
}

#[test]
fn a_name_leads_to_its_definition_and_all_its_uses() {
    let sources = sources_of(&[("a.rheum", GAME.as_bytes())]);
    let analysis = Analysis::of(&sources);
    let line = |it: &Location| GAME[..it.bytes.start].matches('\n').count() + 1;
    for (at, kind, defined, used) in [
        ("coins + ", SymbolKind::Variable, &[1][..], &[13][..]),
        ("price seconds", SymbolKind::Constant, &[2], &[13, 22]),
        ("bell \"", SymbolKind::Sound, &[3], &[7, 24]),
        ("coat }", SymbolKind::Costume, &[4], &[5]),
        ("zoë wave", SymbolKind::Actor, &[5], &[13, 25]),
        ("quay at", SymbolKind::Room, &[6], &[5]),
        ("pier off", SymbolKind::Box, &[7], &[23]),
        ("door {", SymbolKind::Object, &[8], &[]),
        ("open {\n        say", SymbolKind::State, &[10], &[12]),
        ("me is", SymbolKind::Local, &[], &[12]),
        ("greet 2", SymbolKind::Script, &[19], &[15]),
        ("coins\n  for", SymbolKind::Local, &[19], &[20]),
        ("coins }", SymbolKind::Local, &[21], &[21]),
        ("wave\n", SymbolKind::Animation, &[4], &[25]),
    ] {
        let symbol = analysis.symbol_at(FileId(0), GAME.find(at).unwrap() + 1).expect(at);
        let definitions: Vec<_> = symbol.definitions.iter().map(|it| line(&it.name)).collect();
        let references: Vec<_> = symbol.references.iter().map(line).collect();
        assert_eq!((symbol.kind, &definitions[..], &references[..]), (kind, defined, used), "{at}");
        assert!(symbol.references.iter().all(|it| &GAME[it.bytes.clone()] == symbol.name.as_str()));
    }
    let verb = analysis.symbol_at(FileId(0), GAME.find("open {\n      if").unwrap()).unwrap();
    assert_eq!(verb.kind, SymbolKind::Verb);
    assert_eq!(sources.path(verb.definitions[0].name.file), "<nine-verbs>");
    assert_eq!(analysis.symbol_at(FileId(0), GAME.find("Café").unwrap()), None);
}

#[test]
fn locations_are_in_the_bytes_as_they_were_saved() {
    fn decomposed(text: &str) -> String {
        unicode_normalization::UnicodeNormalization::nfd(text).collect()
    }
    type Saver = fn(&str) -> Vec<u8>;
    let savers: [(&[u8], Saver); 6] = [
        (b"\xEF\xBB\xBF", |text| text.into()),
        (b"", |text| text.replace('\n', "\r").into()),
        (b"", |text| decomposed(text).into()),
        (b"\xEF\xBB\xBF", |text| decomposed(text).replace('\n', "\r\n").into()),
        (b"\xFF\xFE", |text| decomposed(text).encode_utf16().flat_map(u16::to_le_bytes).collect()),
        (b"\xFE\xFF", |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ];
    let text = format!("# 한글, ệ\n{GAME}on start {{ log \"é\" + zoé }}");
    let ranges = |bytes: &[u8]| {
        let sources = sources_of(&[("a.rheum", bytes)]);
        let analysis = Analysis::of(&sources);
        let nodes = flatten(analysis.tree(FileId(0))).into_iter().map(|it| it.location);
        let references = analysis.symbols().iter().flat_map(|it| it.references.clone());
        let errors = analysis.errors().into_iter().map(|it| it.location);
        assert_eq!(errors.len(), 1);
        let own = nodes.chain(references).chain(errors).filter(|it| it.file == FileId(0));
        own.map(|it| it.bytes).collect::<Vec<_>>()
    };
    for (mark, save) in savers {
        let moved = |offset: usize| mark.len() + save(&text[..offset]).len();
        let expected: Vec<_> =
            ranges(text.as_bytes()).iter().map(|it| moved(it.start)..moved(it.end)).collect();
        assert_eq!(ranges(&[mark, &save(&text)].concat()), expected);
    }
}

#[test]
fn one_mistake_gives_one_error_and_hides_no_later_one() {
    for (right, wrong, error) in [
        ("      }\n", "\n", "12: this `{`, or one inside it, is never closed"),
        ("  }\n}\n", "\n}\n", "8: this `{`, or one inside it, is never closed"),
        ("  }\n}\n", "  }\n\n", "6: this `{`, or one inside it, is never closed"),
        ("frame 1 }", "frame 1", "4: this `{`, or one inside it, is never closed"),
        ("object door {", "object door", "8: expected `{`, found the end of the line"),
        ("area 1,1 2,2", "area 1,1 2,2 }", "9: this `}` closes nothing"),
        ("price is 3", "price is (3", "2: expected `)`, found the end of the line"),
        ("price is 3", "price is", "2: expected a value, found the end of the line"),
        ("price is 3", "price", "2: expected `is`, found the end of the line"),
        ("price is 3", "price is 1 / 0", "2: 1 cannot be divided by 0"),
        ("\"bell.mid\"", "\"bell.mid", "3: this text has no closing quote"),
        ("\"coat.png\"", "\"coat.png", "4: this text has no closing quote"),
        ("variable coins", "variable \"coins", "1: this text has no closing quote"),
        ("room quay", "rom quay", "6: `rom` cannot be declared here"),
        ("script greet", "scirpt greet", "19: `scirpt` cannot be declared here"),
        ("area 1,1 2,2", "area 1,1", "9: expected a number, found the end of the line"),
        ("states shut", "stats shut", "10: `stats` cannot be declared here"),
        ("left is coins", "left is ; log left", "20: expected a value, found the end of the line"),
    ] {
        let text = GAME.replace(right, wrong) + "script last { start-sound gong }";
        let last = "27: expected a sound, but nothing is called `gong`";
        assert_eq!(errors(&text), [error, last], "{wrong}");
    }
}

#[test]
fn without_indentation_a_block_ends_at_the_next_declaration() {
    let text = "room a {\nenter {\nb\nobject c {\nat 1,1\n}\n}\nscript b {\nlog c + d\n}";
    let expected = ["2: this `{`, or one inside it, is never closed", "9: nothing is called `d`"];
    assert_eq!(errors(text), expected);
}

#[test]
fn what_lua_or_a_costumes_file_may_declare_is_not_called_unknown() {
    let code = b"on start { ring-bell; log rung; ring-gong }";
    let lua = b"game.rung = 0\nfunction ring_bell() end\nerror('Lua has run')";
    let sources = sources_of(&[("a.rheum", code), ("_system.lua", lua)]);
    assert_eq!(errors_in(&sources), ["1: there is no command or script `ring-gong`"]);

    let code = b"costume a \"a.aseprite\"\nconstant b is wave\nconstant c is wove";
    let sources = sources_of(&[("a.rheum", code)]);
    assert_eq!(errors_in(&sources), [""; 0]);
    let errors = Analysis::of(&sources).with_animations(["wave".into()].into()).errors();
    assert_eq!(errors.iter().map(|it| it.place.line).collect::<Vec<_>>(), [3]);
}

#[test]
fn a_concave_box_in_a_draft_excuses_no_other_error() {
    let text = b"room a { box b 0,0 9,9 9,0 0,9 footstep c }";
    let draft = crate::compile_draft(&sources_of(&[("a.rheum", text)]), Files::default());
    assert!(draft.err().unwrap().to_string().contains("nothing is called `c`"));
}

#[test]
fn only_a_file_that_is_replaced_is_parsed_again() {
    let before = sources_of(&[("a.rheum", b"room a"), ("b.rheum", b"room b")]);
    let mut after = before.clone();
    after.replace(FileId(1), b"room a").unwrap();
    assert!(std::ptr::eq(before.tree(FileId(0)), after.tree(FileId(0))));
    assert_eq!(errors_in(&after), ["1: there is already a room called `a`"]);
}

/// Removes, adds or garbles one token, as a slip of the hand would.
fn damage(text: &str, random: &mut fastrand::Rng) -> String {
    let marks: Vec<_> = text.match_indices(['{', '}', '"', '(', ')', '[', ']']).collect();
    let spaces: Vec<_> = text.match_indices([' ', '\n']).map(|(at, _)| at).collect();
    let (mark, index) = (marks[random.usize(..marks.len())].0, random.usize(1..spaces.len()));
    let (range, new) = match random.u8(..5) {
        0 | 1 => (mark..mark + 1, ""),
        2 => (spaces[index - 1] + 1..spaces[index], ""),
        3 => (spaces[index]..spaces[index], "é"),
        _ => (spaces[index]..spaces[index], [" {", " }", " (", " \"", " ="][random.usize(..5)]),
    };
    [&text[..range.start], new, &text[range.end..]].concat()
}

#[test]
fn random_damage_to_the_demo_hides_nothing_after_it_and_causes_few_errors() {
    const ROUNDS: usize = 40;
    const LAST: &str = "\nscript the-last { start-sound no-such-sound }\n";
    let (files, mut random) = (demo(), fastrand::Rng::with_seed(14));
    let whole = sources_of_texts(&files);
    let defined = |analysis: &Analysis| {
        let globals = analysis.symbols().iter().filter(|it| it.kind != SymbolKind::Local);
        let defined = globals.filter(|it| !it.definitions.is_empty());
        defined.map(|it| (it.kind, it.name.clone())).collect::<BTreeSet<_>>()
    };
    let all = defined(&Analysis::of(&whole));
    let (mut noticed, mut cascades) = (0, Vec::new());
    for _ in 0..ROUNDS {
        let (index, mut sources) = (random.usize(..files.len()), whole.clone());
        let text = damage(&files[index].1, &mut random) + LAST;
        sources.replace(FileId(index), text.as_bytes()).unwrap();
        let analysis = Analysis::of(&sources);
        let (last, errors): (Vec<_>, Vec<_>) =
            analysis.errors().into_iter().partition(|it| it.message.contains("no-such-sound"));
        assert_eq!(last.len(), 1, "{text}");
        for node in flatten(analysis.tree(FileId(index))) {
            let outer = &node.location.bytes;
            let mut inner = node.children.iter().map(|it| &it.location.bytes);
            assert!(text.get(outer.clone()).is_some(), "{text}");
            assert!(inner.all(|it| outer.start <= it.start && it.end <= outer.end), "{node:?}");
        }
        // A name that is garbled where it is declared is rightly unknown wherever it is used.
        let garbled = &all - &defined(&analysis);
        let is_renamed = |message: &str| {
            garbled.len() <= 2
                && garbled.iter().any(|(_, name)| message.contains(&format!("`{name}`")))
        };
        noticed += usize::from(!errors.is_empty());
        let errors: Vec<_> = errors.iter().filter(|it| !is_renamed(&it.message)).collect();
        if errors.len() > 2 {
            let line = text.lines().zip(files[index].1.lines()).find(|(new, old)| new != old);
            let messages: Vec<_> = errors.iter().take(5).map(|it| &it.message).collect();
            cascades.push(format!("{line:?}: {} errors: {messages:?}", errors.len()));
        }
    }
    assert!(noticed > ROUNDS / 2, "{noticed}");
    assert!(cascades.is_empty(), "{}", cascades.join("\n"));
}
