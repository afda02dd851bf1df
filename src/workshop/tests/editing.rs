use super::Author;
use crate::workshop::editor::{Edit, Editor};
use rheum_engine::game::Point;

const GAME: &str = "actor ann { in hall at 20,110 facing left }
room hall {
  box floor  10,100 100,100   100,130 10,130 scale 90% to 100%  # the boards

  object door {
    area 70,90  50,40
    verb open { say \"No.\" }
  }
}
";

pub(super) struct EditorDriver {
    pub(super) author: Author,
    pub(super) editor: Editor,
}

impl EditorDriver {
    fn new() -> Self {
        Self::of(Author::of(GAME))
    }

    pub(super) fn of(mut author: Author) -> Self {
        author.enter("tick");
        let mut editor = Editor::default();
        editor.follow(author.session.world());
        Self { author, editor }
    }

    pub(super) fn attempt(&mut self, edit: Edit, at: [i32; 2]) -> Result<(), String> {
        self.editor.pointer = at.into();
        let Author { workshop, session, .. } = &mut self.author;
        self.editor.edit(edit, workshop, session).map_err(|error| rheum_script::in_brief(&error))
    }

    #[track_caller]
    pub(super) fn act(&mut self, edits: &[Edit], at: [i32; 2]) {
        for edit in edits {
            self.attempt(edit.clone(), at).unwrap();
        }
    }

    pub(super) fn drag(&mut self, from: [i32; 2], to: [i32; 2]) -> Result<(), String> {
        self.act(&[Edit::Press], from);
        self.attempt(Edit::Release, to)
    }

    pub(super) fn saved(&mut self) -> String {
        self.act(&[Edit::Save], [0, 0]);
        self.author.source()
    }
}

pub(super) const CLICK: [Edit; 2] = [Edit::Press, Edit::Release];

#[test]
fn a_drag_takes_effect_at_once_and_saving_changes_only_its_numbers() {
    let mut driver = EditorDriver::new();
    driver.drag([101, 129], [151, 129]).unwrap();
    driver.drag([70, 40], [75, 30]).unwrap();
    driver.drag([20, 110], [22, 111]).unwrap();
    assert_eq!(driver.author.enter("walk ann to 200,130\nposition-of ann"), "150,130");
    assert_eq!(driver.author.source(), GAME);
    let edited = GAME.replace("100,130", "150,130").replace("70,90  50,40", "75,90  50,30");
    assert_eq!(driver.saved(), edited.replace("20,110", "22,111"));
}

#[test]
fn a_whole_shape_moves_only_once_it_is_selected() {
    let mut driver = EditorDriver::new();
    driver.drag([60, 60], [90, 60]).unwrap();
    assert_eq!(driver.author.workshop.unsaved_changes(), 0);
    driver.drag([60, 60], [62, 60]).unwrap();
    driver.act(&[Edit::Nudge(Point::new(0, 1))], [0, 0]);
    assert_eq!(driver.saved(), GAME.replace("70,90  50,40", "72,91  52,41"));
}

#[test]
fn all_that_is_added_and_deleted_can_be_undone_even_after_saving() {
    let mut driver = EditorDriver::new();
    driver.act(&CLICK, [60, 60]);
    driver.act(&[Edit::AddStandPoint], [60, 105]);
    driver.act(&CLICK, [40, 120]);
    driver.act(&[Edit::AddCorner], [50, 140]);
    driver.act(&[Edit::Press, Edit::Delete], [10, 100]);
    driver.act(&[Edit::AddBox], [120, 108]);
    driver.act(&[Edit::AddObject], [200, 50]);
    driver.act(&[Edit::AddObject, Edit::Delete], [250, 50]);
    assert_eq!(
        driver.saved(),
        "actor ann { in hall at 20,110 facing left }
room hall {
  box floor  100,100   100,130 50,140 10,130 scale 90% to 100%  # the boards
  box floor-1 100,100 140,100 140,116 100,116 scale 90% to 94%

  object door {
    area 70,90  50,40
    stand-at 60,105
    verb open { say \"No.\" }
  }
  object thing-1 { area 190,40 210,60 }
}
"
    );
    driver.act(&vec![Edit::Undo; 7], [0, 0]);
    assert_eq!(driver.attempt(Edit::Undo, [0, 0]).unwrap_err(), "there is nothing to undo");
    assert_eq!(driver.saved(), GAME);
}

#[test]
fn a_change_that_would_break_the_game_is_refused() {
    let mut driver = EditorDriver::new();
    assert_eq!(
        driver.drag([100, 130], [30, 105]).unwrap_err(),
        "a box must be convex; split it in two"
    );
    driver.act(&CLICK, [60, 60]);
    assert!(driver.attempt(Edit::Delete, [0, 0]).unwrap_err().contains("needs `at` or `area`"));
    assert_eq!(driver.attempt(Edit::Save, [0, 0]).unwrap_err(), "there is nothing to save");
}

#[test]
fn an_edit_made_meanwhile_elsewhere_is_kept() {
    let mut driver = EditorDriver::new();
    driver.drag([100, 130], [150, 130]).unwrap();
    driver.drag([50, 40], [45, 40]).unwrap();
    // Saving does not wait for the reload.
    driver.author.write("room hall {\n", "# New.\nroom hall {\n  box step 1,1\n");
    driver.author.write("50,40", "51,41");
    let theirs = driver.author.source();
    assert!(
        driver
            .attempt(Edit::Save, [0, 0])
            .unwrap_err()
            .starts_with("`area 70,90  45,40` in door cannot be saved")
    );
    assert_eq!(driver.author.source(), theirs);

    assert!(
        driver.author.edit("No.", "Yes.").starts_with("`area 70,90  45,40` in door is dropped")
    );
    assert_eq!(driver.saved(), theirs.replace("No.", "Yes.").replace("100,130", "150,130"));
}
