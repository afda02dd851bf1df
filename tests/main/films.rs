//! Films in `convert`, `compare`, walks and the window.

#[path = "../../video/tests/main/films/flc_file.rs"]
mod flc_file;

use std::thread::sleep;
use std::time::Duration;

use rheum_video::{BACKENDS, GifWriter, Picture, Reel, Rgb, Rgbi};

use self::flc_file::{colours, flc, fli, frame, pixels};
use crate::desktop::{Desktop, Window};
use crate::sound::scale;
use crate::support::{Folder, difference, gradient};

const SLIDES: [Rgbi; 4] = [Rgbi::LightCyan, Rgbi::LightMagenta, Rgbi::LightMagenta, Rgbi::White];

/// Frames for a film of 4x3, each all in one of the [`SLIDES`]' colours.
fn slides() -> Vec<Vec<u8>> {
    let palette = colours(&Rgbi::palette().map(|colour| colour.0));
    SLIDES.map(|slide| frame(0, &[palette.clone(), pixels(&[slide.bits(); 12])])).into()
}

fn middle(picture: &Picture) -> Rgb {
    picture.rgb_at(picture.width() / 2 + 9, picture.height() / 2)
}

fn animated_gif() -> Vec<u8> {
    let mut gif = GifWriter::new(Vec::new());
    gif.push(&gradient(16, 12), 30).unwrap();
    gif.push(&Picture::true_colour(16, 12, vec![Rgb::WHITE; 192]).unwrap(), 6).unwrap();
    gif.finish().unwrap()
}

#[test]
fn a_gif_has_every_frame_at_its_time_in_every_mode() {
    let folder = Folder::new();
    folder.write("a.fli", fli([4, 3], 5, &slides()));
    for mode in BACKENDS.iter().map(|backend| backend.mode().name) {
        let convert = format!("rheum convert a.fli --video {mode} --raw --dither ordered");
        folder.run(&format!("{convert} -o a.gif"));
        let reel = Reel::new(folder.read("a.gif")).unwrap();
        let starts = (0..=reel.frame_count()).map(|frame| reel.start_of(frame).centiseconds());
        assert_eq!(starts.collect::<Vec<_>>(), [0, 7, 14, 21, 29], "{mode}");
        for frame in [0, 2] {
            folder.run(&format!("{convert} --frame {frame} -o a.png"));
            let in_film = reel.reader().read(frame).unwrap();
            assert_eq!(difference(&in_film, &folder.picture("a.png")), None, "{mode} {frame}");
        }
    }
}

#[test]
fn a_gif_has_the_monitors_shape_and_frames_too_quick_for_browsers_get_a_note() {
    let folder = Folder::new();
    folder.write("a.flc", flc([4, 3], 10, &slides()));
    let note = "rheum: a.flc: chose --dither none, as it is a film; frames shorter than 1/50 s are kept, but browsers will slow them down\n";
    assert_eq!(folder.outcome("rheum convert a.flc -o a.gif"), (0, note.into()));
    let reel = Reel::new(folder.read("a.gif")).unwrap();
    assert_eq!((reel.width(), reel.height(), reel.frame_count()), (640, 480, 4));
    assert_eq!(middle(&reel.reader().read(3).unwrap()), Rgb::WHITE);
}

#[test]
fn a_still_is_the_first_frame_even_of_a_gif_that_is_cut_short() {
    let (folder, gif) = (Folder::new(), animated_gif());
    folder.write("first.png", gradient(16, 12).to_png());
    folder.write("whole.gif", &gif);
    folder.write("cut.gif", &gif[..gif.len() - 3]);
    for name in ["first.png", "whole.gif", "cut.gif"] {
        folder.run(&format!("rheum convert {name} --fit stretch --raw -o {name}.png"));
        let [shown, first] = [name, "first.png"].map(|it| folder.picture(&format!("{it}.png")));
        assert_eq!(difference(&shown, &first), None, "{name}");
    }
    assert_eq!(
        folder.refusal("rheum convert cut.gif -o a.gif"),
        "cut.gif: the GIF file is cut short"
    );
}

#[test]
fn faults_name_the_file_and_the_cause() {
    let folder = Folder::new();
    let good = flc([4, 3], 50, &slides());
    folder.write("a.flc", &good);
    folder.write("cut.flc", &good[..good.len() - 1]);
    folder.write("bad.flc", flc([4, 3], 50, &[frame(0, &[]), frame(0, &[pixels(&[0])])]));
    folder.write("a.png", gradient(4, 3).to_png());
    let damaged = "bad.flc: the FLC file is damaged: frame 1: its data ends too soon";
    for (line, message) in [
        ("convert cut.flc -o b.png", "cut.flc: the FLC file is cut short"),
        ("convert bad.flc -o b.gif", damaged),
        ("view bad.flc", damaged),
        (
            "convert a.flc --frame 4 -o b.com",
            "a.flc: there is no frame 4; the film's frames are 0 to 3",
        ),
        (
            "convert a.png --frame 0 -o b.png",
            "--frame does not apply to a.png, which is not a film",
        ),
    ] {
        assert_eq!(folder.refusal(&format!("rheum {line}")), message);
    }
}

#[test]
fn comparisons_and_walks_take_the_first_frame_or_the_one_named() {
    let folder = Folder::new();
    folder.write("a.flc", flc([4, 3], 50, &slides()));
    for (flag, slide) in [("", SLIDES[0]), ("--frame 1", SLIDES[1])] {
        folder.run(&format!("rheum compare a.flc --video ega {flag} -o sheet.png"));
        let sheet = folder.picture("sheet.png");
        let source_and_card =
            [1, 3].map(|it| sheet.rgb_at(sheet.width() * it / 4, sheet.height() / 2));
        assert_eq!(source_and_card, [slide.rgb(); 2]);
    }
    folder.write("a.walk", "video ega\nshow a.flc\nshot start\nvideo ega --frame 3\nshot end\n");
    folder.run("rheum test a.walk --update");
    let goldens = walkdir::WalkDir::new(folder.path("snapshots")).sort_by_file_name().into_iter();
    let files = goldens.map(|it| it.unwrap().into_path()).filter(|it| it.is_file());
    let seen = files.map(|path| middle(&folder.picture(path.to_str().unwrap())));
    assert_eq!(seen.collect::<Vec<_>>(), [SLIDES[3].rgb(), SLIDES[0].rgb()]);
}

#[track_caller]
fn wait_for_slide(window: &Window, slide: Rgbi) {
    window.wait_for_picture(|seen| (middle(seen) != slide.rgb()).then(|| format!("no {slide}")));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_film_goes_round_through_changes_of_mode_pauses_and_is_read_again() {
    let desktop = Desktop::start();
    desktop.folder.write("a.flc", flc([4, 3], 700, &slides()));
    let window = desktop.open(&mut desktop.command("rheum view a.flc --video cga"));
    for slide in [Rgbi::White, Rgbi::LightCyan, Rgbi::LightMagenta] {
        wait_for_slide(&window, slide);
    }
    window.act("key 6 Tab");
    window.wait_for_title("a.flc - cga | ega");
    wait_for_slide(&window, Rgbi::White);

    window.act("key space");
    window.wait_for_title("paused");
    sleep(Duration::from_secs(1));
    let held = window.wait_for_picture(|seen| {
        (seen.rgb_at(0, 0) != seen.rgb_at(100, 400)).then(|| "the card's name is on show".into())
    });
    assert_eq!(held.rgb_at(100, 400), held.rgb_at(860, 400));
    for _ in 0..4 {
        sleep(Duration::from_millis(500));
        assert_eq!(difference(&window.wait_for_picture(|_| None), &held), None);
    }
    window.act("key space");
    let red = frame(0, &[colours(&[Rgbi::Red.rgb().0])]);
    desktop.folder.write(
        "a.flc",
        flc([4, 3], 700, &[slides().remove(0), red, frame(0, &[pixels(&[0; 12])])]),
    );
    wait_for_slide(&window, Rgbi::Red);
    assert_eq!(window.quit("q"), "");
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn the_sound_track_comes_round_with_the_film() {
    let desktop = Desktop::start().with_sound();
    // Both last two seconds.
    let keys = [60, 64, 67, 72];
    desktop.folder.write("a.mid", scale("", &keys));
    desktop.folder.write("a.flc", flc([4, 3], 500, &slides()));
    let sound = desktop.record(|| {
        let window =
            desktop.open(&mut desktop.command("rheum view a.flc --music a.mid --sound tandy"));
        for slide in [Rgbi::White, Rgbi::LightCyan].repeat(3) {
            wait_for_slide(&window, slide);
        }
        assert_eq!(window.quit("q"), "");
    });
    // Each lap's music is started from the window's thread, so a busy machine leaves a gap of any
    // length between laps, for which the film waits. Only the order of the notes is promised.
    let mut heard = sound.keys(12);
    heard.retain(|key| keys.contains(key));
    heard.dedup();
    assert!(heard.starts_with(&keys.repeat(2)), "{heard:?}");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_picture_shows_again_when_it_is_saved_and_stays_under_a_band_when_the_save_is_broken() {
    let desktop = Desktop::start();
    let flat = |slide: Rgbi| Picture::true_colour(4, 3, vec![slide.rgb(); 12]).unwrap().to_png();
    desktop.folder.write("a.png", flat(Rgbi::Blue));
    let window = desktop.open(&mut desktop.command("rheum view a.png"));
    let wait_for = |slide: Rgbi, has_band: bool| {
        window.wait_for_picture(|seen| {
            let state = (middle(seen), seen.rgb_at(950, 2) != slide.rgb());
            (state != (slide.rgb(), has_band)).then(|| format!("{state:?}"))
        });
    };
    wait_for(Rgbi::Blue, false);
    desktop.folder.write("a.png", flat(Rgbi::Green));
    wait_for(Rgbi::Green, false);
    desktop.folder.write("a.png", &flat(Rgbi::Cyan)[..40]);
    wait_for(Rgbi::Green, true);
    // As many editors save: under another name first.
    desktop.folder.write("a.new", flat(Rgbi::Yellow));
    std::fs::rename(desktop.folder.path("a.new"), desktop.folder.path("a.png")).unwrap();
    wait_for(Rgbi::Yellow, false);
    assert_eq!(window.quit("q"), "");
}
