use super::*;
use crate::SymbolKind;
use rheum_engine::game::Point;

const SOURCE: &str = "# The quay, by Zoë.
room quay {
  box pier   0,0  9, 0 9,9 behind 1,2   # keep off
  box deck 1,1

  object café { area 5,5 1,1; from-afar }
  object bare
  object empty {
  }
}
";

fn editor_of(bytes: impl AsRef<[u8]>) -> SourceEditor {
    SourceEditor::new("".as_ref(), vec![("a.rheum".into(), bytes.as_ref().into())])
}

fn quay() -> Declaration {
    Declaration::Room("quay".into())
}

fn thing(name: &str) -> Declaration {
    Declaration::Thing(name.into())
}

fn text(editor: &SourceEditor) -> &str {
    str::from_utf8(&editor.files[0].revised).unwrap()
}

#[test]
fn points_are_changed_added_and_removed_in_the_authors_own_layout() {
    let pier = Property::new("box pier   0,0  9, 0 9,9 behind 1,2");
    let with = |points: &[[i32; 2]]| {
        pier.with_points(&points.iter().map(|&it| it.into()).collect::<Vec<Point>>()).to_string()
    };
    assert_eq!(with(&[[0, 0], [-12, 0], [9, 10]]), "box pier   0,0  -12, 0 9,10 behind 1,2");
    assert_eq!(with(&[[0, 0], [4, 4], [9, 0], [9, 9]]), "box pier   0,0 4,4  9, 0 9,9 behind 1,2");
    assert_eq!(with(&[[4, 4], [0, 0], [9, 0], [9, 9]]), "box pier   4,4 0,0  9, 0 9,9 behind 1,2");
    assert_eq!(with(&[[9, 0], [9, 9]]), "box pier   9, 0 9,9 behind 1,2");
    assert_eq!(with(&[[0, 0], [9, 0]]), "box pier   0,0  9, 0 behind 1,2");
    assert_eq!(Property::new("picture \"a\" part 0,0 1,1 at 7,8").points(), [Point::new(7, 8)]);
    assert_eq!(Property::new("in quay at 7,8 facing left").points(), [Point::new(7, 8)]);
}

#[test]
fn a_revision_touches_nothing_else_however_the_file_was_saved_and_can_be_reversed() {
    let savers: [fn(&str) -> String; 3] = [
        str::to_owned,
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")),
        |text| text.replace('é', "e\u{301}").replace('ë', "e\u{308}").replace('\n', "\r"),
    ];
    let clean = editor_of(SOURCE);
    let [in_quay, in_cafe] = [quay(), thing("café")].map(|it| clean.properties(&it).unwrap());
    let stand = || Property::new("stand-at 2,2");
    let area = in_cafe[0].clone();
    let moved = area.with_points(&[Point::new(5, 50), Point::new(1, 1)]);
    for (revision, from, to) in [
        (SourceEdit::change(thing("café"), area, moved), "5,5", "5,50"),
        (SourceEdit::add(quay(), Property::new("box new 3,3")), "1,1\n", "1,1\n  box new 3,3\n"),
        (SourceEdit::add(thing("café"), stand()), "afar", "afar; stand-at 2,2"),
        (SourceEdit::add(thing("empty"), stand()), "empty {", "empty {\n    stand-at 2,2"),
        (
            SourceEdit::label(thing("café"), None, Some("\"A\" {b}".into())),
            "café {",
            r#"café "\"A\" \{b}" {"#,
        ),
        (SourceEdit::label(thing("bare"), None, Some("b".into())), "bare", "bare \"b\""),
        (
            SourceEdit::add(quay(), Property::block("object new", ["at 1,1".into()])),
            "  }\n}",
            "  }\n\n  object new {\n    at 1,1\n  }\n}",
        ),
        (
            SourceEdit::add(
                Declaration::File("a.rheum".into()),
                Property::block("room b", ["box c 1,1".into()]),
            ),
            "  }\n}\n",
            "  }\n}\n\nroom b {\n  box c 1,1\n}\n",
        ),
        (SourceEdit::remove(quay(), in_quay[1].clone(), &in_quay), "  box deck 1,1\n", ""),
        (SourceEdit::remove(thing("café"), in_cafe[1].clone(), &in_cafe), "; from-afar", ""),
    ] {
        for save in savers {
            let mut editor = editor_of(save(SOURCE));
            editor.revise(&revision).unwrap();
            assert_eq!(text(&editor), save(&SOURCE.replacen(from, to, 1)));
            editor.revise(&revision.clone().reversed()).unwrap();
            assert_eq!(text(&editor), save(SOURCE));
        }
    }
}

#[test]
fn a_comment_outlives_its_line_and_a_bare_declaration_gets_a_block() {
    let mut editor = editor_of(SOURCE);
    let all = editor.properties(&quay()).unwrap();
    editor.revise(&SourceEdit::remove(quay(), all[0].clone(), &all)).unwrap();
    editor.revise(&SourceEdit::add(thing("bare"), Property::new("at 1,2"))).unwrap();
    assert!(text(&editor).contains("quay {\n  # keep off\n  box deck"));
    assert!(text(&editor).contains("object bare { at 1,2 }\n"));
}

#[test]
fn what_has_been_edited_elsewhere_is_never_overwritten() {
    let mut editor = editor_of(SOURCE);
    let change =
        |old| SourceEdit::change(quay(), Property::new(old), Property::new("box deck 2,2"));
    assert!(editor.revise(&change("box deck 7,7")).is_err());
    assert!(editor.revise(&SourceEdit::add(thing("café"), Property::new("area 0,0 1,1"))).is_err());
    editor.revise(&change("box deck 1,1")).unwrap();
}

#[test]
fn a_cue_gets_other_frames_and_keeps_its_code_as_written() {
    let cue = Property::new("cue walk frames 5 to 3, 8   {\n  log 1 # Once.\n\n  log 2\n}");
    assert_eq!((cue.frames(), cue.code()), ([3, 4, 5, 8].into(), "log 1 # Once.; log 2".into()));
    assert_eq!(
        cue.with_frames(&[2].into()).to_string(),
        "cue walk frame 2   {\n  log 1 # Once.\n\n  log 2\n}"
    );
}

#[test]
fn a_costume_that_is_named_by_its_file_is_revised_within_its_wearer() {
    let mut editor = editor_of("room r { actor a { costume \"a.ase\"; at 1,1 } }");
    let add = |text| SourceEdit::add(Declaration::Costume("a".into()), Property::new(text));
    editor.revise(&add("transition x to y")).unwrap();
    editor.revise(&add("transition x to z through y")).unwrap();
    assert!(editor.revise(&add("transition x to z")).is_err());
    assert_eq!(
        text(&editor),
        "room r { actor a { costume \"a.ase\" { transition x to y; transition x to z through y }; at 1,1 } }"
    );
}

#[test]
fn a_clause_is_set_and_cleared_among_the_others() {
    let off = Property::new("box off 0,0  scale 5% to 9%  footstep tap");
    for (word, values, expected) in [
        ("scale", Some("7%"), "box off 0,0  scale 7%  footstep tap"),
        ("scale", None, "box off 0,0  footstep tap"),
        ("off", Some(""), "box off 0,0  scale 5% to 9%  footstep tap off"),
        ("off", None, "box off 0,0  scale 5% to 9%  footstep tap"),
    ] {
        assert_eq!(off.with_clause(word, values).to_string(), expected);
    }
    let plane = Property::new("z-plane 1 \"a\" part 0,0 1,1 baseline 4");
    assert_eq!(plane.with_picture("b").to_string(), "z-plane 1 \"b\" baseline 4");
}

#[test]
fn only_a_handler_that_holds_nothing_else_has_an_answer() {
    let answer = |text: &str| Property::new(text).answer();
    let say = Answer::Say { text: "\"{a}\\".into(), is_its_own: true };
    assert_eq!(Property::of_handler("open", &say).answer(), Some(say));
    assert_eq!(answer("verb a {\n come-out b\n}"), Some(Answer::ComeOut("b".into())));
    for code in ["say \"{a}\"", "say \"a\" # Why.\n", "say \"a\"; say \"b\"", "come-out a by iris"]
    {
        assert_eq!(answer(&format!("verb a {{ {code} }}")), None, "{code}");
    }
    assert_eq!(Property::new("verb a, b { }").verbs(), ["a".into(), "b".into()]);
    assert_eq!(Property::new("verb a with b { }").verbs(), []);
}

#[test]
fn an_edit_of_several_steps_is_made_whole_or_not_at_all() {
    let source = "room r { object a { at 1,1; verb open { come-out a; log \"a {a}\" } } }";
    let (mut editor, at) = (editor_of(source), Property::new("at 2,2"));
    let rename = SourceEdit::rename(SymbolKind::Object, "a".into(), "b".into());
    assert!(
        editor
            .revise(&[rename.clone(), SourceEdit::add(thing("b"), at)].into_iter().collect())
            .is_err()
    );
    assert_eq!(text(&editor), source);
    editor.revise(&rename).unwrap();
    assert_eq!(
        text(&editor),
        "room r { object b { at 1,1; verb open { come-out b; log \"a {b}\" } } }"
    );
}
