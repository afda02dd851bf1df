//! The real window, with real keys.

use rheum_video::{BACKENDS, Fit, KeyColour, Picture, Rgb, Settings, Still, TubeSize, backend};

use crate::converting::cycling_picture;
use crate::desktop::{Desktop, eventually};
use crate::sound::scale;
use crate::support::{difference, project_path, stdout_of};

const VIEW: &str = "rheum view @testdata/video/harbour.png";

/// What a window of this size should show of the harbour, with one mode on each side of the middle.
fn harbour(modes: [&str; 2], (width, height): (usize, usize)) -> Picture {
    let picture =
        Picture::decode(&std::fs::read(project_path("testdata/video/harbour.png")).unwrap())
            .unwrap();
    let size = TubeSize::within(width, height);
    let tubes = modes.map(|mode| {
        let (backend, settings) = (backend(mode).unwrap(), Settings::default());
        let still = Still::new(&picture, backend, &settings, Fit::Contain, KeyColour::Black);
        still.unwrap().screen().show().unwrap().at_size(size).unwrap()
    });
    let (left, top) = ((width - size.width()) / 2, (height - size.height()) / 2);
    let colour = |at: usize| match ((at % width).wrapping_sub(left), (at / width).wrapping_sub(top))
    {
        (x, y) if x < size.width() && y < size.height() => tubes[2 * x / size.width()].rgb_at(x, y),
        _ => Rgb::BLACK,
    };
    Picture::true_colour(width, height, (0..width * height).map(colour).collect()).unwrap()
}

fn shows(mode: &str, size: (usize, usize)) -> impl Fn(&Picture) -> Option<String> + use<> {
    let expected = harbour([mode; 2], size);
    move |seen| difference(seen, &expected)
}

fn shows_below_notice(mode: &str) -> impl Fn(&Picture) -> Option<String> + use<> {
    let expected = harbour([mode; 2], (960, 720));
    move |seen| {
        let mut pairs = seen.colours().zip(expected.colours()).skip(40 * 960);
        pairs.position(|(a, b)| a != b).map(|at| format!("pixel {at} differs"))
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_key_goes_through_every_mode_with_a_gpu_and_without() {
    let desktop = Desktop::start();
    for drivers in [None, Some("none.json")] {
        let mut command = desktop.command(VIEW);
        command.envs(
            drivers.iter().flat_map(|it| [("VK_ICD_FILENAMES", it), ("WGPU_BACKEND", &"vulkan")]),
        );
        let window = desktop.open(&mut command);
        let first = ["vga", "ega", "tandy", "cga", "cga-composite", "hercules"];
        let rest = BACKENDS.iter().map(|it| it.mode().name).filter(|it| !first.contains(it));
        for mode in first.into_iter().chain(rest) {
            window.wait_for_title(&format!("harbour.png - {mode} ("));
            window.wait_for_picture(shows_below_notice(mode));
            window.act("key v");
        }
        #[cfg(target_os = "linux")]
        {
            let libraries =
                std::fs::read_to_string(format!("/proc/{}/maps", window.process.0.id()));
            assert_eq!(libraries.unwrap().contains("libvulkan_lvp"), drivers.is_none());
        }
        assert_eq!(window.quit("q"), "");
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn the_picture_keeps_its_shape_in_any_window_and_in_full_screen() {
    let desktop = Desktop::start();
    let window = desktop.open(&mut desktop.command(&format!("{VIEW} --video ega")));
    window.act("windowsize WINDOW 641 700");
    window.wait_for_picture(shows("ega", (641, 700)));
    window.act("key F11");
    window.wait_for_picture(shows("ega", Desktop::SIZE));
    window.act("key Escape");
    window.wait_for_picture(shows("ega", (641, 700)));
    window.quit("Escape");
}

#[test]
#[ignore = "needs Xvfb"]
fn keys_list_the_keys_split_the_screen_and_save_a_screenshot() {
    let desktop = Desktop::start();
    let window = desktop.open(&mut desktop.command(&format!("{VIEW} --video cga")));
    let is_plain = shows("cga", (960, 720));
    window.wait_for_picture(&is_plain);
    window.act("key F1");
    window.wait_for_picture(|seen| is_plain(seen).xor(Some("no list of keys".into())));
    window.act("key F1 F12");
    desktop.folder.run("rheum convert @testdata/video/harbour.png --video cga -o converted.png");
    eventually(|| {
        std::fs::metadata(desktop.folder.path("rheum-cga.png")).map_err(|error| error.to_string())
    });
    assert_eq!(
        difference(
            &desktop.folder.picture("rheum-cga.png"),
            &desktop.folder.picture("converted.png")
        ),
        None
    );

    window.act("key 6 Tab");
    window.wait_for_title("cga | ega");
    let halves = harbour(["cga", "ega"], (960, 720));
    window.wait_for_picture(|seen| {
        // All but the names at the top and the line down the middle.
        let mut places = (40..720).flat_map(|y| (0..480).chain(482..960).map(move |x| (x, y)));
        places.find(|&(x, y)| seen.rgb_at(x, y) != halves.rgb_at(x, y)).map(|at| format!("{at:?}"))
    });
    window.act("key x p b");
    window.wait_for_title("ega | cga (5-low on blue");
    window.quit("q");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_folder_is_stepped_through_past_a_bad_file_and_exported_by_the_mouse() {
    let desktop = Desktop::start();
    let folder = &desktop.folder;
    std::fs::create_dir(folder.path("in")).unwrap();
    folder.write("in/a.png", "not a picture");
    folder.copy("testdata/video/harbour.png", "in/b.png");
    folder.write("in/c.lbm", cycling_picture());
    folder.copy("testdata/game/sounds/horn.mid", "in/horn.mid");
    let window = desktop.open(&mut desktop.command("rheum in --machine xt"));
    for (keys, title) in
        [("Left", "c.lbm - cga"), ("Prior", "b.png - cga"), ("F2", "cga-composite")]
    {
        window.act(&format!("key {keys}"));
        window.wait_for_title(title);
    }
    window.act("mousemove --window WINDOW 440 665 click 3");
    window.wait_for_title("b.png - cga (");
    window
        .act("mousemove --window WINDOW 915 665 click 1 mousemove --window WINDOW 915 702 click 1");
    window.quit("q");

    folder.run("rheum convert in/b.png --video cga -o b.bin");
    folder.run("rheum convert in/b.png --video cga -o b.png");
    folder.run("rheum play in/horn.mid --sound speaker -o horn.wav");
    assert!(folder.read("b-cga.bin") == folder.read("b.bin"));
    assert!(folder.read("horn-speaker.wav") == folder.read("horn.wav"));
    assert_eq!(difference(&folder.picture("b-cga.png"), &folder.picture("b.png")), None);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_game_keeps_its_place_and_its_card_when_it_is_closed_on_a_russian_keyboard() {
    let desktop = Desktop::start();
    stdout_of(&mut desktop.command("setxkbmap ru"));
    let window = desktop.open(&mut desktop.command("rheum view --sound none"));
    // The key codes of V and Q.
    window.act("key 55");
    window.wait_for_title("test card - ega");
    window.quit("24");

    let run = "rheum run @testdata/game --sound none";
    let window = desktop.open(&mut desktop.command(run));
    window.act("mousemove --window WINDOW 400 440 click 1 sleep 0.3 key F2 F8");
    window.wait_for_title("vga | ega");
    assert_eq!(window.quit("alt+F4"), "");
    for (flags, mode) in [(" --video cga", " cga ("), ("", " ega (")] {
        let window = desktop.open(&mut desktop.command(&format!("{run}{flags}")));
        window.wait_for_title(mode);
        window.quit("alt+F4");
    }
    let look = "rheum run @testdata/game --load auto --headless --ticks 1";
    stdout_of(&mut desktop.command(look));
}

#[test]
#[ignore = "needs Xvfb"]
fn colour_cycles_move() {
    let desktop = Desktop::start();
    desktop.folder.write("a.lbm", cycling_picture());
    let window = desktop.open(&mut desktop.command("rheum view a.lbm --fit stretch"));
    for colour in [[85, 85, 255], [255, 85, 85], [85, 255, 85]].map(Rgb) {
        window.wait_for_picture(|seen| {
            (seen.rgb_at(100, 300) != colour).then(|| format!("no {colour}"))
        });
    }
    window.quit("q");
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_sound_device_it_warns_once_and_goes_on() {
    let desktop = Desktop::start();
    let window = desktop.open(&mut desktop.command("rheum view --sound cms"));
    for device in ["cms", "adlib", "tandy", "none", "speaker"] {
        window.wait_for_title(&format!("sound {device}"));
        window.act("key s");
    }
    assert_eq!(window.quit("q"), "rheum: there is no sound device; going on without sound\n");
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_sound_device_a_tune_still_leads_to_the_next() {
    let desktop = Desktop::start();
    desktop.folder.write("a.mid", scale("", &[60]));
    desktop.folder.write("b.mid", scale("", &[60; 20]));
    let window = desktop.open(&mut desktop.command("rheum view a.mid b.mid --sound speaker"));
    eventually(|| {
        window.act("key w sleep 0.5");
        desktop.folder.path("b-speaker.wav").exists().then_some(()).ok_or("still a.mid".into())
    });
    window.quit("q");
}
