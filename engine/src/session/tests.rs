//! The pause, the menu, and a session on a card.

mod hosting;

use rheum_video::{BACKENDS, Rgb, Settings, backend};

use super::*;
use crate::game::{Facing, Point};
use crate::testing::{game, night_ferry};

const DOWN: Request = Request::Input(Input::Step(Facing::Front));
const LEFT: Request = Request::Input(Input::Step(Facing::Left));
const CLICK: Request = Request::Input(Input::Click);

struct Folder(std::path::PathBuf);

impl SaveStore for Folder {
    fn read(&self, name: &str) -> anyhow::Result<Option<Vec<u8>>> {
        Ok(std::fs::read(self.0.join(name)).ok())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> anyhow::Result<()> {
        std::fs::create_dir_all(&self.0)?;
        Ok(std::fs::write(self.0.join(name), bytes)?)
    }

    fn rename(&self, from: &str, to: &str) -> anyhow::Result<()> {
        Ok(std::fs::rename(self.0.join(from), self.0.join(to))?)
    }

    fn location(&self, name: &str) -> String {
        name.into()
    }
}

fn session_in(folder: &std::path::Path) -> Session {
    let mut session = Session::new(World::new(night_ferry()), Saves::new(Folder(folder.into())));
    ask(&mut session, &[]);
    ask(&mut session, &[Request::Escape]);
    session
}

/// Gives the notes of the tick that follows.
fn ask(session: &mut Session, requests: &[Request]) -> Vec<String> {
    for &request in requests {
        session.request(request);
    }
    session.tick()
}

#[test]
fn the_world_stands_still_in_a_pause_and_under_the_menu() {
    let mut session = session_in("unused".as_ref());
    let start = session.world.ticks_played();
    for (halt, resume) in [
        (Request::Pause, Request::Pause),
        (Request::Escape, Request::Escape),
        (Request::Menu, CLICK),
    ] {
        ask(&mut session, &[halt]);
        ask(&mut session, &[]);
        ask(&mut session, &[resume]);
    }
    assert_eq!(session.world.ticks_played(), start + 3);
}

#[test]
fn the_menu_saves_and_loads_and_asks_before_it_overwrites() {
    let folder = tempfile::tempdir().unwrap();
    let mut session = session_in(&folder.path().join("new"));
    let (saved_at, to_second_slot) =
        (session.world.ticks_played(), [Request::Menu, DOWN, CLICK, DOWN, CLICK]);
    ask(&mut session, &to_second_slot);
    let file = std::fs::read(folder.path().join("new/2.save")).unwrap();
    (0..50).for_each(|_| _ = session.tick());
    ask(&mut session, &to_second_slot);
    ask(&mut session, &[Request::Escape, Request::Escape]);
    assert_eq!(std::fs::read(folder.path().join("new/2.save")).unwrap(), file);

    ask(&mut session, &[Request::Menu, DOWN, DOWN, CLICK, CLICK]);
    assert_eq!((session.world.ticks_played(), session.generation()), (saved_at + 1, 1));
}

#[test]
fn a_save_that_cannot_be_read_or_written_is_reported_and_the_game_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("1.save"), "rheum-save 1\nand then rubbish").unwrap();
    let notes = ask(&mut session_in(folder.path()), &[Request::Menu, DOWN, DOWN, CLICK, CLICK]);
    assert!(notes[0].ends_with("1.save: this save file is damaged or cut short"), "{notes:?}");

    let mut session = session_in(&folder.path().join("1.save"));
    assert_eq!(ask(&mut session, &[Request::Menu, DOWN, CLICK, CLICK]).len(), 1);
    assert!(session.menu.is_some() && session.generation() == 0);
}

#[test]
fn text_speed_and_volume_are_kept_for_next_time() {
    let folder = tempfile::tempdir().unwrap();
    ask(
        &mut session_in(folder.path()),
        &[&[Request::Menu, DOWN, DOWN, DOWN, LEFT, DOWN][..], &[LEFT; 5]].concat(),
    );
    let session = session_in(folder.path());
    assert_eq!((session.options.text_speed, session.volume()), (Some(2.into()), 0.25));
}

#[test]
fn options_that_cannot_be_read_are_kept_aside_and_unknown_ones_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let (path, quieter) = (folder.path().join("options.json"), [DOWN, DOWN, DOWN, DOWN, LEFT]);
    for (number, text) in [(1, r#"{"volume": 3,}"#), (2, r#"{"volume": "loud"}"#)] {
        std::fs::write(&path, text).unwrap();
        let saves = Saves::new(Folder(folder.path().into()));
        let notes = Session::new(World::new(night_ferry()), saves).tick();
        let aside = format!("options.unreadable-{number}.json");
        assert!(notes[0].contains("options.json: ") && notes[0].ends_with(&aside), "{notes:?}");
        assert_eq!(std::fs::read_to_string(folder.path().join(aside)).unwrap(), text);
    }

    std::fs::write(&path, "\u{FEFF}{\"volume\": 3,\r\n\"later\": [1]}").unwrap();
    ask(&mut session_in(folder.path()), &[&[Request::Menu][..], &quieter].concat());
    let kept = std::fs::read_to_string(&path).unwrap();
    assert_eq!(kept, r#"{"text_speed":null,"volume":2,"later":[1]}"#);
}

#[test]
fn the_menu_tells_the_player_what_a_load_has_changed() {
    let folder = tempfile::tempdir().unwrap();
    let gone: Vec<_> = (1..=6).map(|number| format!("variable gone-{number}\n")).collect();
    let save = World::new(game(&format!("room hall\n{}", gone.concat()))).save().unwrap();
    std::fs::write(folder.path().join("1.save"), save).unwrap();
    let edited = game("room hall");
    let saves = Saves::new(Folder(folder.path().into()));
    let mut session = Session::new(World::new(edited), saves);
    let notes = ask(&mut session, &[Request::Menu, DOWN, DOWN, CLICK, CLICK]);
    assert_eq!(notes.len(), 6);
    assert_eq!(notes[0], "the variable `gone-1` has gone, and its value is forgotten");
    for _page in 0..2 {
        assert!(session.is_in_menu() && session.world.ticks_played() == 0);
        ask(&mut session, &[CLICK]);
    }
    assert!(!session.is_in_menu() && session.generation() == 1);
}

#[test]
fn a_still_scene_converts_nothing_and_a_walker_little() {
    let source = r#"actor a { in r at 50,120; costume "costumes/mara.aseprite" }; room r { background "rooms/quay.png" }
        on key { walk a to 99,120 }"#;
    for &backend in BACKENDS {
        let mut session = Session::new(World::new(game(source)), Saves::default());
        let mut display = SessionDisplay::new(backend, Settings::default(), &session).unwrap();
        let mut bytes_after = |requests: &[Request]| {
            ask(&mut session, requests);
            display.update(&mut session).unwrap();
            display.bytes_written()
        };
        let whole = bytes_after(&[]);
        assert_eq!(bytes_after(&[]), 0);
        bytes_after(&[Request::Input(Input::Key('z'))]);
        let walking = bytes_after(&[]);
        assert!(
            (1..whole * 3 / 10).contains(&walking),
            "{}: {walking} of {whole}",
            backend.mode().name
        );
    }
}

#[test]
fn text_of_any_colour_is_lit_on_the_cards_with_few() {
    let lit_dots = |mode: &str, colour: &str| {
        let source = format!("on start {{ cut-scene {{ narrate \"Legible\" in {colour} }} }}");
        let mut session = Session::new(World::new(game(&source)), Saves::default());
        let mut display =
            SessionDisplay::new(backend(mode).unwrap(), Settings::default(), &session).unwrap();
        ask(&mut session, &[Request::Input(Input::PointAt(Point::default()))]);
        display.update(&mut session).unwrap();
        display
            .screen()
            .show()
            .unwrap()
            .picture
            .colours()
            .map(|it| it != Rgb::BLACK)
            .collect::<Vec<_>>()
    };
    for mode in ["cga", "cga-mono", "hercules"] {
        let ega = ["blue", "red", "green", "magenta", "brown", "dark-gray"].map(|it| ("white", it));
        // One colour that is not the EGA's changes the dither.
        for (white, colour) in
            ega.into_iter().chain([("#f0f0f0", "#203060"), ("#f0f0f0", "#000058")])
        {
            let white = lit_dots(mode, white);
            assert!(white.contains(&true));
            // The period table for Hercules lights one of the two dots of some colours' pixels.
            let (dots, dots_per_pixel) =
                (lit_dots(mode, colour), if mode == "hercules" { 2 } else { 1 });
            let pixels = |dots: &[bool]| {
                dots.chunks(dots_per_pixel).map(|it| it.contains(&true)).collect::<Vec<_>>()
            };
            assert!(pixels(&dots) == pixels(&white), "{colour} on {mode}");
        }
    }
}

#[test]
fn the_card_takes_a_films_colours_under_the_menu_too_and_then_the_rooms_again() {
    let (first, second) = (Rgb([0x20, 0x82, 0x41]), Rgb([0xA2, 0x41, 0x20]));
    let mut gif = rheum_video::GifWriter::new(Vec::new());
    for colour in [first, second] {
        gif.push(&rheum_video::Picture::true_colour(4, 3, vec![colour; 12]).unwrap(), 6).unwrap();
    }
    let source =
        r#"room r { background "rooms/quay.png" }; film f "a.gif"; on key { play-film f }"#;
    let game = crate::testing::game_with_files(source, &[("a.gif", gif.finish().unwrap())]);
    let mut session = Session::new(World::new(game), Saves::default());
    let mut display =
        SessionDisplay::new(backend("vga16").unwrap(), Settings::default(), &session).unwrap();
    let mut after = |request, ticks| {
        session.request(request);
        (0..ticks).for_each(|_| drop(session.tick()));
        display.update(&mut session).unwrap();
        let picture = display.screen().show().unwrap().picture;
        (picture.rgb_at(20, 20), display.converter().inks().to_vec())
    };
    let room = after(Request::Input(Input::SkipLine), 1);
    let film = after(Request::Input(Input::Key('z')), 1);
    assert!(film.0 == first && film.1 != room.1);
    assert_eq!(after(Request::Menu, 30).0, first);
    assert_eq!(after(Request::Menu, 6), (second, film.1));
    assert_eq!(after(Request::Escape, 1), room);
}

#[test]
fn the_menu_changes_the_language_and_a_click_takes_the_choice_that_is_drawn_there() {
    let source = "room yard { }\non start { dialogue {\nchoice \"One\" silently { log 1; leave }\n\
                  choice \"Two\" silently { log 2; leave }\n} }";
    let files: [(&str, &[u8]); 2] =
        [("a.rheum", source.as_bytes()), ("languages/de.po", b"msgid \"One\"\nmsgstr \"Ei\\nns\"")];
    let game = crate::testing::built(&files).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let click_second_line = |first: &[Request]| {
        let saves = Saves::new(Folder(folder.path().into()));
        let mut session = Session::new(World::new(game.clone()), saves);
        ask(&mut session, &[]);
        ask(&mut session, first);
        let line = crate::font::Font::builtin().line_height();
        ask(&mut session, &[Request::Input(Input::PointAt(Point::new(9, 148 + line))), CLICK])
            .concat()
    };
    assert!(click_second_line(&[]).ends_with(": 2"));
    let switch = [Request::Menu, DOWN, DOWN, DOWN, DOWN, DOWN, CLICK, Request::Menu];
    assert!(click_second_line(&switch).ends_with(": 1"));
    assert!(click_second_line(&[]).ends_with(": 1"), "the choice of language is kept");
}
