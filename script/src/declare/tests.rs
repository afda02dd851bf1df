//! A property that is given twice is used twice, or is an error.

use crate::tests::{errors, game};
use rheum_engine::game::Name;

const SHEET: &str = r#"sheet "costumes/dog.png" cell 20,14"#;
const ICON: &str = r#""icons.png""#;

/// With all that the declarations under test refer to.
fn source_with(declaration: &str) -> String {
    let declaration = declaration.replace("SHEET", SHEET).replace("ICON", ICON);
    format!(
        "{declaration}\ninclude nine-verbs\nactor ann\nroom hall {{ }}\n\
         sound step \"sounds/stone.mid\"\nfont big sheet {ICON} cell 8,8 characters \"a\"\n"
    )
}

#[test]
fn a_second_value_is_an_error_that_gives_both_places() {
    let single = [
        ("game \"G\"", "player ann|room hall|interface nine-verbs|seed 1"),
        ("room a", "background ICON|interface nine-verbs"),
        ("object a", "in hall at 1,1|at 1,1|facing left|carried-by ann|area 1,1 2,2|stand-at 1,1"),
        ("actor a", "baseline 1|picture ICON|icon ICON|talk-color red|font big|speed 1"),
        ("object a", "default-verb open|state b picture ICON|state b icon ICON|costume c"),
        ("costume a", "feet 1,1|neck 1,1|head c|feet 1,1 frame 1|animation stand frame 1|like c"),
        ("verb a \"A\"", "link \"to\"|key \"a\"|cursor crosshair|otherwise { }"),
        ("interface a", "like nine-verbs|view 0,0 9,9|backdrop ICON at 0,0|font big|click open"),
        ("interface a", "cursor crosshair|sentence-line 0,0 9,9|choices 0,0 9,9|text-color red"),
        ("interface a", "inventory 0,0 9,9 columns 1 rows 1|right-click open|item-click open"),
        ("game \"G\"", "screen 320,240|art vga \"vga\""),
        ("panel a", "area 0,0 9,9|picture ICON|font big|stays|text-color red"),
        ("caption a", "at 1,1|align left|width 9|font big|text-color red|in hall"),
        ("menu", "resume \"Go\"|font big|paper-color red"),
        ("film a \"a.flc\"", "sound step"),
    ];
    for (head, properties) in single {
        for property in properties.split('|') {
            let twice = format!("costume c {{ SHEET }}\n{head} {{\n{property}\n{property}\n}}");
            let told = errors(&source_with(&twice));
            let words = ["is given twice", "test.rheum:4:", "the other is at test.rheum:3"];
            assert!(words.iter().all(|it| told.contains(it)), "{twice}: {told}");
        }
    }
}

#[test]
fn nor_is_a_value_lost_to_another_way_of_giving_it() {
    for (declaration, words) in [
        ("game \"A\"\ngame \"B\"", "`game` is given twice"),
        ("menu { quit \"A\" }\nmenu { quit \"B\" }", "`menu quit` is given twice"),
        ("object a { in hall at 1,1; at 2,2 }", "`at` is given twice"),
        ("object a { at 1,1; picture ICON at 2,2 }", "`at` is given twice"),
        ("object a { at 1,1 facing left; facing back }", "`facing` is given twice"),
        ("object a { state b icon ICON icon ICON }", "`state b icon` is given twice"),
        ("room a { box b 1,1 scale 5% scale 6% }", "`scale` is given twice"),
        ("room a { box b 1,1 behind nothing behind nothing }", "`behind` is given twice"),
        ("room a { box b 1,1 footstep step footstep step }", "`footstep` is given twice"),
        ("interface a { button 0,0 9,9 menu key \"a\" key \"b\" }", "`key` is given twice"),
        ("interface a { button 0,0 9,9 menu; button 9,9 20,20 scroll-on }", "overlaps another"),
        ("interface a { click open; like nine-verbs }", "would undo the `click`"),
        ("costume c { SHEET }\ncostume a { feet 1,1; like c }", "would undo the `feet`"),
        ("costume a \"costumes/mara.aseprite\" { SHEET }", "from a file already"),
        ("costume a { SHEET; transition a to b; transition a to c }", "a transition already"),
    ] {
        let told = errors(&source_with(declaration));
        assert!(told.contains(words), "{declaration}: {told}");
    }
}

#[test]
fn what_is_inherited_can_be_replaced_and_what_adds_up_can_be_repeated() {
    let game = game(&source_with(
        "costume c { SHEET; feet 1,1; animation stand frame 1 }
         costume d { SHEET; like c; feet 2,2; animation stand frame 2 }
         interface nine-verbs { like nine-verbs; view 0,0 9,9; button 0,0 319,199 menu }
         verb open \"Prise\" { key \"z\" }
         menu { quit \"Go\" }
         menu { save \"Keep\" }
         object a { states b; states c; state b picture ICON; state b icon ICON; from-afar; from-afar }
         room a { box b 1,1; box b 2,2; enter { }; enter { } }",
    ));
    let program = &game.program;
    assert_eq!(program.costumes[&Name::from("d")].feet, Some([2, 2].into()));
    assert_eq!(game.interface(Some(&"nine-verbs".into())).buttons.len(), 1);
    assert_eq!(program.menu.words.len(), 2);
    assert_eq!(program.things[&Name::from("a")].states.len(), 2);
    assert_eq!(program.rooms[&Name::from("a")].boxes.len(), 2);
    assert_eq!(program.listeners.iter().filter(|it| it.room.is_some()).count(), 2);
}
