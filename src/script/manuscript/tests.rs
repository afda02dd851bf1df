use std::fs;

use super::*;
use crate::game::Point;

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

fn on_disk(bytes: impl AsRef<[u8]>) -> (tempfile::TempDir, Manuscript) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.rheum"), bytes).unwrap();
    let manuscript = Manuscript::read(folder.path()).unwrap();
    (folder, manuscript)
}

fn quay() -> Declaration {
    Declaration::Room("quay".into())
}

fn thing(name: &str) -> Declaration {
    Declaration::Thing(name.into())
}

fn text(manuscript: &Manuscript) -> &str {
    str::from_utf8(&manuscript.sheets[0].revised).unwrap()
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
    let (_folder, clean) = on_disk(SOURCE);
    let [in_quay, in_cafe] = [quay(), thing("café")].map(|it| clean.properties(&it).unwrap());
    let stand = || Property::new("stand-at 2,2");
    let area = in_cafe[0].clone();
    let moved = area.with_points(&[Point::new(5, 50), Point::new(1, 1)]);
    for (revision, from, to) in [
        (Revision::change(thing("café"), area, moved), "5,5", "5,50"),
        (Revision::add(quay(), Property::new("box new 3,3")), "1,1\n", "1,1\n  box new 3,3\n"),
        (Revision::add(thing("café"), stand()), "afar", "afar; stand-at 2,2"),
        (Revision::add(thing("empty"), stand()), "empty {", "empty {\n    stand-at 2,2"),
        (Revision::remove(quay(), in_quay[1].clone(), &in_quay), "  box deck 1,1\n", ""),
        (Revision::remove(thing("café"), in_cafe[1].clone(), &in_cafe), "; from-afar", ""),
    ] {
        for save in savers {
            let (_folder, mut manuscript) = on_disk(save(SOURCE));
            manuscript.revise(&revision).unwrap();
            assert_eq!(text(&manuscript), save(&SOURCE.replacen(from, to, 1)));
            manuscript.revise(&revision.clone().reversed()).unwrap();
            assert_eq!(text(&manuscript), save(SOURCE));
        }
    }
}

#[test]
fn a_comment_outlives_its_line_and_a_bare_declaration_gets_a_block() {
    let (_folder, mut manuscript) = on_disk(SOURCE);
    let all = manuscript.properties(&quay()).unwrap();
    manuscript.revise(&Revision::remove(quay(), all[0].clone(), &all)).unwrap();
    manuscript.revise(&Revision::add(thing("bare"), Property::new("at 1,2"))).unwrap();
    assert!(text(&manuscript).contains("quay {\n  # keep off\n  box deck"));
    assert!(text(&manuscript).contains("object bare { at 1,2 }\n"));
}

#[test]
fn what_has_been_edited_elsewhere_is_never_overwritten() {
    let (folder, mut manuscript) = on_disk(SOURCE);
    let change = |old| Revision::change(quay(), Property::new(old), Property::new("box deck 2,2"));
    assert!(manuscript.revise(&change("box deck 7,7")).is_err());
    assert!(
        manuscript.revise(&Revision::add(thing("café"), Property::new("area 0,0 1,1"))).is_err()
    );

    manuscript.revise(&change("box deck 1,1")).unwrap();
    let (path, theirs) = (folder.path().join("a.rheum"), format!("{SOURCE}# More.\n"));
    fs::write(&path, &theirs).unwrap();
    assert!(manuscript.save().unwrap_err().to_string().contains("changed elsewhere"));
    assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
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
    let (_folder, mut manuscript) = on_disk("room r { actor a { costume \"a.ase\"; at 1,1 } }");
    let add = |text| Revision::add(Declaration::Costume("a".into()), Property::new(text));
    manuscript.revise(&add("transition x to y")).unwrap();
    manuscript.revise(&add("transition x to z through y")).unwrap();
    assert!(manuscript.revise(&add("transition x to z")).is_err());
    assert_eq!(
        text(&manuscript),
        "room r { actor a { costume \"a.ase\" { transition x to y; transition x to z through y }; at 1,1 } }"
    );
}
