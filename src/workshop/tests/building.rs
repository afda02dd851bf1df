//! Rooms that are built with the editor's controls.

use std::fs;
use std::path::Path;

use super::Author;
use super::editing::{CLICK, EditorDriver};
use crate::walk::{GameSource, Walk};
use crate::workshop::editor::Edit;
use crate::{Plugs, files, formatting};

/// A copy of the starter game.
fn starter() -> EditorDriver {
    let (folder, starter) = (
        tempfile::tempdir().unwrap(),
        Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/starter"),
    );
    for path in files::all_within(&starter).unwrap().into_iter().filter(|it| it.is_file()) {
        let copy = folder.path().join(path.strip_prefix(&starter).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(&path, copy).unwrap();
    }
    EditorDriver::of(Author::in_folder(folder, "game.rheum"))
}

impl EditorDriver {
    /// Clicks the first control with a text, or the field after a caption. `Top>Larger` is the first
    /// `Larger` after `Top`.
    #[track_caller]
    fn try_click(&mut self, path: &str) -> Result<(), String> {
        let (Author { workshop, session, .. }, editor) = (&self.author, &self.editor);
        let form = editor.form(workshop, session.world()).into_iter().flatten();
        let mut controls =
            form.chain(editor.list(workshop, session.world())).chain(editor.toolbar());
        let found =
            path.split('>').map(|text| controls.find(|it| it.text == text)).last().flatten();
        let edit = found.expect(path).action.or_else(|| controls.next()?.action);
        self.attempt(edit.unwrap(), [0, 0])
    }

    /// Each step is a control to click, or after `=` the reply to a question.
    #[track_caller]
    fn follow(&mut self, steps: &[&str]) {
        for step in steps {
            let outcome = match step.strip_prefix('=') {
                Some(reply) => self.attempt(Edit::Reply(reply.into()), [0, 0]),
                None => self.try_click(step),
            };
            assert_eq!(outcome, Ok(()), "{step}");
        }
    }

    fn choose_room(&mut self, reply: &str) {
        let room = self.editor.toolbar().remove(0).action.unwrap();
        self.act(&[room, Edit::Reply(reply.into())], [0, 0]);
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.author.folder.path().join(file)).unwrap()
    }
}

#[test]
fn a_third_room_is_built_and_played_and_can_be_undone_to_the_last_byte() {
    let mut driver = starter();
    let garden = driver.read("garden.rheum");
    driver.choose_room("new room");
    driver.follow(&["=pond", "=The pond", "Floor"]);
    for corner in [[60, 120], [200, 120], [200, 100], [316, 100], [316, 140], [60, 140], [61, 120]]
    {
        driver.act(&CLICK, corner);
    }
    driver.follow(&["Top>Smaller", "Carry on over all boxes", "Z-plane", "=reeds", "Baseline"]);
    driver.act(&CLICK, [0, 130]);
    driver.follow(&["box floor-2", "Z-plane 1", "Add>Picture", "=teapot"]);
    driver.act(&CLICK, [160, 100]);
    driver.follow(&["=teapot", "Baseline>Place"]);
    driver.act(&CLICK, [0, 108]);
    driver.follow(&["Stand at>Place"]);
    driver.act(&CLICK, [146, 124]);
    driver.follow(&[
        "Facing it",
        "=right",
        "Answers>",
        "=It says \"{tea}\".",
        "Actor",
        "=heron.png",
    ]);
    driver.act(&CLICK, [104, 112]);
    driver.follow(&[
        "=heron",
        "Facing front",
        "=right",
        "look-at",
        "=talk",
        "Answers>",
        "=Go away.",
        "Itself",
        "Door",
    ]);
    driver.drag([304, 100], [319, 143]).unwrap();
    driver.follow(&["=path", "=garden"]);
    driver.drag([21, 74], [46, 100]).unwrap();
    driver.follow(&["=gate", "Label", "=little gate", "Name", "=wicket"]);
    let changes = driver.author.workshop.unsaved_changes();

    driver.act(&[Edit::Save], [0, 0]);
    let pond = driver.read("the-pond.rheum");
    insta::assert_snapshot!(pond, @r#"
    room the-pond "The pond" {
      background "rooms/pond.png"
      box floor-1 200,120 200,100 316,100 316,140 scale 95% to 100%
      box floor-2 316,140 60,140 60,120 200,120 scale 98% to 100% behind 1
      z-plane 1 "rooms/pond-reeds.png" baseline 130

      object teapot {
        picture "rooms/teapot.png" at 152,95
        baseline 108
        stand-at 146,124 facing right
        verb look-at { say "It says \"\{tea}\"." }
      }

      object path {
        area 304,100 319,143
        verb walk-to { come-out wicket }
      }

      actor heron {
        at 104,112
        costume heron
        facing right
        verb talk-to { say me "Go away." }
      }
    }

    costume heron {
      sheet "costumes/heron.png" cell 32,52
      animation stand frame 1
    }
    "#);
    let wicket = "\n\n  object wicket \"little gate\" {\n    area 21,74 46,100\n    verb walk-to { come-out path }\n  }\n}";
    assert_eq!(driver.read("garden.rheum"), garden.replacen("\n}", wicket, 1));
    assert_eq!(formatting::formatted("a.rheum".as_ref(), pond.as_bytes()).unwrap(), pond);

    let steps = "walk-to wicket\nlook-at teapot\nexpect said \"{tea}\"\ntalk-to heron\nexpect said \"Go away.\" by heron\n\
                 walk-to path\nexpect room-of edna is garden";
    let game = GameSource::At(driver.author.folder.path().into()).open().unwrap().0;
    let played = Walk::parse("a.walk".as_ref(), steps.as_bytes()).unwrap();
    let played = played.perform(
        Some(game.into()),
        &rheum_frontend::flags::SoundFlags::default(),
        &Plugs::default(),
    );
    assert_eq!(played.unwrap().failure.map(|it| format!("{it:#}")), None);

    driver.act(&vec![Edit::Undo; changes], [0, 0]);
    driver.act(&[Edit::Save], [0, 0]);
    assert_eq!(driver.read("garden.rheum"), garden);
    assert!(!driver.author.folder.path().join("the-pond.rheum").exists());
}

#[test]
fn an_actor_in_an_earlier_file_does_not_become_the_player() {
    let mut driver = starter();
    driver.choose_room("new room");
    driver.follow(&["=pond.png", "=attic", "Actor", "=costume edna"]);
    driver.act(&CLICK, [100, 100]);
    assert!(driver.attempt(Edit::Reply("edna".into()), [0, 0]).unwrap_err().contains("edna"));
    driver.follow(&["=twin"]);
    driver.act(&[Edit::Save], [0, 0]);
    assert!(
        driver
            .read("game.rheum")
            .ends_with("}\n\nactor twin {\n  in attic at 100,100\n  costume edna\n}\n")
    );
    assert_eq!(driver.author.workshop.game.program.player, Some("edna".into()));
}

#[test]
fn code_and_walks_are_never_broken_or_overwritten() {
    let mut driver = starter();
    driver.follow(&["door", "Name"]);
    let refusal = driver.attempt(Edit::Reply("hatch".into()), [0, 0]).unwrap_err();
    assert!(refusal.starts_with("win.walk has `door`"), "{refusal}");
    assert!(driver.try_click("Delete").unwrap_err().contains("door"));
    driver.act(&[Edit::Cancel], [0, 0]);
    let refusal =
        driver.attempt(Edit::Link("door".into(), "flowerpot".into()), [0, 0]).unwrap_err();
    assert!(refusal.starts_with("door has code for walk-to"), "{refusal}");
    assert_eq!(driver.author.workshop.unsaved_changes(), 0);
}

const TWO_ROOMS: &str = "include one-click
actor ann { in hall at 20,110 facing left; stand-at 40,110 }
room hall {
  box floor 10,100 100,100 100,130 10,130
  object arch { area 50,40 70,90 }
}
room yard {
  object gap { area 50,40 70,90 }
}
";

#[test]
fn things_that_are_there_are_linked_moved_and_unlinked() {
    let mut driver = EditorDriver::of(Author::of(TWO_ROOMS));
    driver.follow(&["arch", "Leads to", "=yard"]);
    driver.act(&CLICK, [60, 60]);
    let door = |to| format!("70,90; default-verb walk-to; verb walk-to {{ come-out {to} }} }}");
    assert_eq!(
        driver.saved(),
        TWO_ROOMS.replacen("70,90 }", &door("gap"), 1).replacen("70,90 }", &door("arch"), 1)
    );

    driver.follow(&["Delete", "Actor", "=start ann"]);
    driver.act(&CLICK, [30, 120]);
    driver.follow(&["Facing left", "=back", "room yard", "Name", "=court", "Region"]);
    driver.drag([1, 1], [9, 9]).unwrap();
    driver.follow(&["=mud"]);
    let expected = TWO_ROOMS
        .replace(
            "hall at 20,110 facing left; stand-at 40,110",
            "court at 30,120 facing back; stand-at 50,120",
        )
        .replace(
            "yard {\n  object gap { area 50,40 70,90 }",
            "court {\n  region mud 1,1 9,1 9,9 1,9",
        )
        .replace("70,90 }", "70,90; default-verb walk-to }");
    assert_eq!(driver.saved(), expected);
}

#[test]
fn a_figures_head_is_dragged_to_set_the_scale() {
    let mut driver = EditorDriver::of(Author::of(TWO_ROOMS));
    driver.act(&CLICK, [80, 120]);
    // With no costume to go by, the figure is 48 pixels tall.
    driver.drag([40, 52], [45, 76]).unwrap();
    assert_eq!(driver.saved(), TWO_ROOMS.replace("10,130", "10,130 scale 50% to 100%"));
}

#[test]
fn one_verb_of_a_shared_answer_is_changed_alone_and_undone_to_the_last_byte() {
    let source = "room hall {
  object sign { area 1,1 9,9 } # é
  object bell {
    area 20,1 29,9
    verb look-at, push {
      say \"Shared.\"
    }
  }
}
";
    let mut driver = EditorDriver::of(Author::of(source));
    driver.follow(&["bell", "Shared.", "=Mine.", "look-at", "=push", "Shared.", "=Ding."]);
    let parted = "verb push {\n      say \"Ding.\"\n    }\n    verb look-at { say \"Mine.\" }\n  }";
    assert!(driver.saved().contains(parted), "{}", driver.author.source());
    driver.follow(&["Ding.", "=", "sign", "Delete"]);
    assert!(!driver.saved().contains("push"));
    driver.act(&vec![Edit::Undo; 4], [0, 0]);
    assert_eq!(driver.saved(), source);
}

#[test]
fn boxes_stay_joined_at_a_dragged_corner_and_code_follows_a_new_name() {
    let source = "room hall { box near 0,0 50,0 50,50; box far 50,0 90,0 50,50 }\nscript shut { set-box far off in hall }";
    let mut driver = EditorDriver::of(Author::of(source));
    driver.drag([50, 50], [55, 60]).unwrap();
    driver.follow(&["box far", "Name", "=deck"]);
    assert_eq!(driver.saved(), source.replace("50,50", "55,60").replace("far", "deck"));
}

#[test]
fn a_games_first_actor_becomes_its_player_at_once() {
    let mut driver = starter();
    for file in ["garden.rheum", "kitchen.rheum"] {
        fs::remove_file(driver.author.folder.path().join(file)).unwrap();
    }
    fs::write(driver.author.folder.path().join("game.rheum"), "game \"Empty\"").unwrap();
    driver = EditorDriver::of(Author::in_folder(driver.author.folder, "game.rheum"));
    driver.choose_room("new room");
    driver.follow(&["=pond", "=pond", "Actor", "=heron"]);
    driver.act(&CLICK, [100, 100]);
    driver.follow(&["=heron"]);
    assert!(driver.author.enter("(player)").ends_with("\nheron"));
}

#[test]
#[cfg(feature = "lua")]
fn what_lua_answers_or_names_is_left_alone() {
    let lua = "bell:verb('look-at', function() set_box('gate', math.floor(0.5) == 1) end)";
    let source =
        "room hall { box gate 0,0 9,9; box floor 9,9 20,20; object bell { area 20,1 29,9 } }";
    let mut driver =
        EditorDriver::of(Author::of_files(&[("a.rheum", source), ("_system.lua", lua)]));
    driver.follow(&["bell"]);
    driver.act(&[Edit::Ask(crate::workshop::editor::Topic::Line)], [0, 0]);
    assert!(
        driver
            .attempt(Edit::Reply("X".into()), [0, 0])
            .unwrap_err()
            .starts_with("bell has code for look-at")
    );
    driver.follow(&["box gate", "Name"]);
    assert!(
        driver
            .attempt(Edit::Reply("way".into()), [0, 0])
            .unwrap_err()
            .starts_with("_system.lua has `gate`")
    );
    driver.follow(&["box floor", "Name", "=boards"]);
}
