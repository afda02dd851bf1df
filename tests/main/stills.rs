//! `rheum convert` on drawn art, screenshots and dark pictures, under default flags.

use std::collections::BTreeSet;

use rheum_video::{BACKENDS, DacColour, Picture, Rgb, Rgbi};

use crate::support::{Folder, difference, digest, gradient, project_path};

const CASES: &str = "testdata/cases/pictures";

fn read_picture(path: &str) -> Picture {
    Picture::decode(&std::fs::read(project_path(path)).unwrap()).unwrap()
}

fn source(case: &str) -> Picture {
    read_picture(&format!("{CASES}/{case}.png"))
}

/// The raw picture, and what `convert` said.
fn converted(path: &str, flags: &str) -> (Picture, String) {
    let folder = Folder::new();
    let (status, said) =
        folder.outcome(&format!("rheum convert @{path} --video {flags} --raw -o a.png"));
    assert_eq!((status, said.lines().count()), (0, 1), "{said}");
    (folder.picture("a.png"), said)
}

fn shown(case: &str, flags: &str) -> Picture {
    converted(&format!("{CASES}/{case}.png"), flags).0
}

fn dump(case: &str, mode: &str) -> Vec<u8> {
    let folder = Folder::new();
    folder.run(&format!("rheum convert @{CASES}/{case}.png --video {mode} -o a.bin"));
    folder.read("a.bin")
}

fn differing(one: &Picture, other: &Picture) -> usize {
    assert_eq!(one.size(), other.size());
    one.colours().zip(other.colours()).filter(|(one, other)| one != other).count()
}

fn picture(width: usize, height: usize, colour_at: impl Fn(usize, usize) -> Rgb) -> Picture {
    let colours = (0..width * height).map(|at| colour_at(at % width, at / width));
    Picture::true_colour(width, height, colours.collect()).unwrap()
}

fn middle(whole: &Picture, width: usize, height: usize) -> Picture {
    let (left, top) = ((whole.width() - width) / 2, (whole.height() - height) / 2);
    picture(width, height, |x, y| whole.rgb_at(left + x, top + y))
}

fn through_dac(source: &Picture) -> Picture {
    picture(source.width(), source.height(), |x, y| DacColour::showing(source.rgb_at(x, y)).rgb())
}

#[test]
fn art_at_a_modes_own_size_keeps_every_dot() {
    for (case, mode) in [
        ("stripes", "cga-mono"),
        ("stripes-negative", "cga-mono"),
        ("native-640x200-mono", "cga-mono"),
        ("native-640x200-ega", "ega640"),
        ("cga-palette-0", "cga"),
    ] {
        assert_eq!(difference(&shown(case, mode), &source(case)), None, "{case}");
    }
    let bits = std::fs::read(project_path(&format!("{CASES}/composite-bits.bin"))).unwrap();
    assert!(dump("composite-bits", "cga-composite") == bits);
}

#[test]
fn a_golden_of_stripes_fails_against_their_negative() {
    let folder = Folder::new();
    folder.write("a.walk", "video cga-mono\nshow \"a.png\"\nshot a\n");
    folder.copy(&format!("{CASES}/stripes.png"), "a.png");
    folder.run("rheum test a.walk --update");
    folder.write("a.png", source("stripes-negative").to_png());
    let output = folder.failure("rheum test a.walk");
    assert!(output.replace(',', "").contains("128000"), "{output}");
}

#[test]
fn screenshots_and_smaller_art_keep_their_own_pixels() {
    let (shot, large) = (source("shot-320x240"), source("art-320x180-x4"));
    let kept_lines: Vec<_> = (0..240).filter(|y| y % 6 != 3).collect();
    for (case, own) in [
        ("shot-320x240", picture(320, 200, |x, y| shot.rgb_at(x, kept_lines[y]))),
        ("art-320x180-x4", picture(320, 180, |x, y| large.rgb_at(4 * x, 4 * y))),
        ("art-300x200", source("art-300x200")),
    ] {
        assert_eq!(
            differing(&middle(&shown(case, "vga"), own.width(), own.height()), &own),
            0,
            "{case}"
        );
    }
}

#[test]
fn bars_and_a_key_leave_the_indices_alone() {
    for case in ["room15", "room16"] {
        let (screen, own) = (shown(case, "vga16"), source(case));
        assert_eq!(differing(&middle(&screen, 320, 144), &through_dac(&own)), 0, "{case}");
        assert!(screen.to_indices().1[28 * 320..172 * 320] == own.to_indices().1, "{case}");
    }
    assert_eq!(shown("room15", "vga16").rgb_at(0, 0), Rgb::BLACK);
    assert!(dump("keyed-sheet", "vga") == source("keyed-sheet").to_indices().1);
    assert_eq!(shown("keyed-sheet", "vga").rgb_at(0, 0), Rgb::BLACK);
}

#[test]
fn bars_on_a_composite_monitor_are_its_darkest_pattern() {
    let (screen, _) = converted("demo/vga/rooms/harbour.png", "cga-composite4");
    let bar = screen.rgb_at(320, 10);
    assert!(bar.0.iter().all(|&level| level < 64), "{bar:?}");
}

#[test]
fn fills_are_even_and_one_pixel_changes_about_one_dot() {
    let (stray, said) = converted(&format!("{CASES}/stray.png"), "cga");
    assert!(differing(&shown("clean", "cga"), &stray) <= 1 && said.contains(" 2,2 "), "{said}");
    let flat = shown("flat", "ega");
    assert!(differing(&flat, &shown("flat2", "ega")) <= 1);
    assert_eq!(differing(&flat, &picture(320, 200, |x, y| flat.rgb_at(x, y % 8))), 0);

    let inks = [Rgbi::Black, Rgbi::LightCyan, Rgbi::LightMagenta, Rgbi::White];
    assert_eq!(
        differing(&shown("near-cga", "cga"), &picture(320, 200, |x, _| inks[x / 80].rgb())),
        0
    );
    let composite = shown("flat-ega", "cga-composite");
    assert_eq!(differing(&composite, &picture(640, 200, |x, _| composite.rgb_at(x, 0))), 0);
    let [bars, own] = [shown("ega-bars", "cga --palette 0-high"), source("ega-bars")];
    let held = own.colours().zip(bars.colours()).filter(|it| it.0 != Rgb::WHITE);
    assert_eq!(held.filter(|(own, shown)| own != shown).count(), 0);
}

/// The mean levels of a square about a point of a 320x200 frame.
fn mean_near(screen: &Picture, x: usize, y: usize) -> [usize; 3] {
    let (left, top) = (x * screen.width() / 320 - 8, y * screen.height() / 200 - 8);
    let square = picture(16, 16, |x, y| screen.rgb_at(left + x, top + y));
    [0, 1, 2].map(|level| square.colours().map(|it| usize::from(it.0[level])).sum::<usize>() / 256)
}

#[test]
fn a_dark_figure_can_be_made_out() {
    for mode in ["cga", "hercules"] {
        let screen = shown("dark", mode);
        let [ground, body, head] =
            [(40, 80), (155, 110), (155, 45)].map(|(x, y)| mean_near(&screen, x, y));
        for part in [body, head] {
            assert!(
                (0..3).any(|at| part[at].abs_diff(ground[at]) >= 12),
                "{mode}: {part:?} on {ground:?}"
            );
        }
        let steps = |flags: &str| {
            let ramp = shown("dark-ramp", flags);
            (0..10).map(|bar| mean_near(&ramp, 32 * bar + 16, 100)).collect::<BTreeSet<_>>().len()
        };
        assert!(steps(mode) == 10 && steps(&format!("{mode} --tone exact")) < 10, "{mode}");
    }
}

#[test]
fn a_room_is_lightened_only_if_it_or_the_player_asks() {
    let folder = Folder::new();
    folder.copy(&format!("{CASES}/dark-ramp.png"), "dark.png");
    let lit_dots = |property: &str, flag: &str| {
        let room = format!("room a {{ background \"dark.png\"; {property} }}");
        folder.write("g.rheum", format!("game \"G\" {{ room a }}\n{room}"));
        folder.run(&format!(
            "rheum run . --video cga-mono {flag} --headless --ticks 60 --raw --screenshot a.png"
        ));
        folder.picture("a.png").colours().filter(|&it| it != Rgb::BLACK).count()
    };
    let (exact, auto) = (lit_dots("", ""), lit_dots("tone auto", ""));
    assert!(auto > 4 * exact, "{auto} and {exact}");
    assert_eq!([lit_dots("", "--tone auto"), lit_dots("tone auto", "--tone exact")], [auto, exact]);
}

#[test]
fn the_tone_controls_reach_the_picture_and_bad_values_are_refused() {
    let folder = Folder::new();
    folder.write("in.png", picture(320, 200, |_, _| Rgb([200, 100, 50])).to_png());
    for (flags, expected) in [
        ("--brightness 50%", [100, 50, 25]),
        ("--contrast 0", [128; 3]),
        ("--gamma 2", [226, 160, 113]),
        ("--saturation 0", [128; 3]),
    ] {
        folder.run(&format!("rheum convert in.png {flags} --raw -o a.png"));
        assert_eq!(
            folder.picture("a.png").rgb_at(0, 0),
            DacColour::showing(Rgb(expected)).rgb(),
            "{flags}"
        );
    }
    for (flags, advice) in
        [("--brightness 120", "120%"), ("--gamma 0", "0.1"), ("--strength 2", "0 to 1")]
    {
        let (status, said) = folder.outcome(&format!("rheum convert in.png {flags} -o a.png"));
        assert!(status == 2 && said.contains(advice), "{said}");
    }
}

#[test]
fn a_walk_finds_its_palette_and_monitor_beside_it_and_names_its_goldens_by_them() {
    let folder = Folder::new();
    let greys: Vec<_> =
        (0..16).map(|level| format!("{0:02x}{0:02x}{0:02x}\n", level * 17)).collect();
    std::fs::create_dir(folder.path("w")).unwrap();
    folder.write("w/greys.hex", greys.concat());
    folder.write("w/a.png", gradient(320, 200).to_png());
    let walk = "video ega,vga16 --palette greys.hex --monitor greys.hex --gamma 1.5\nshow \"a.png\"\nshot a\n";
    folder.write("w/a.walk", walk);
    folder.run("rheum test w --update");
    let names = folder.names_in("w/snapshots");
    assert_eq!(
        names,
        ["a.a.ega.monitor-greys.gamma-150.png", "a.a.vga16.palette-greys.gamma-150.png"]
    );
    for name in names {
        assert!(
            folder.picture(&format!("w/snapshots/{name}")).colours().all(|it| it.0 == [it.0[0]; 3])
        );
    }

    folder.write("long.hex", [greys.concat(), "ff0000\n00ff00\n".into()].concat());
    folder.write("short.hex", &greys[0]);
    for (flags, cause) in [
        ("vga16 --palette long.hex", "long.hex: vga16 holds 16 colours, and this palette has 18"),
        ("ega --monitor short.hex", "short.hex: a monitor has 16 colours, and this has 1"),
        ("ega --palette long.hex", "--palette FILE does not apply to ega"),
        ("vga --monitor 5153", "--monitor does not apply to vga"),
    ] {
        let refusal = folder.refusal(&format!("rheum convert w/a.png --video {flags} -o a.png"));
        assert!(refusal.starts_with(cause), "{refusal}");
    }
}

#[test]
fn the_dots_are_the_same_on_any_number_of_cores() {
    let folder = Folder::new();
    folder.write("in.png", gradient(500, 300).to_png());
    let dump = |threads: &str| {
        let mut command = folder.command("rheum convert in.png --video vga16 -o a.bin");
        assert!(command.env("RAYON_NUM_THREADS", threads).output().unwrap().status.success());
        folder.read("a.bin")
    };
    assert!(dump("1") == dump("7"));
}

#[test]
#[ignore = "needs ../shared"]
fn other_peoples_screens_come_out_as_they_were_drawn() {
    let path = |name: &str| format!("../shared/corpus/screens/{name}");
    for (name, mode, keeps_indices) in [
        ("doslib-640x200.bmp", "cga-mono", false),
        ("easyrpg-sunset1.png", "svga", true),
        ("easyrpg-title3.png", "modex", true),
        ("easyrpg-actor1.png", "svga", true),
        ("microweb.gif", "vga480", false),
    ] {
        let (own, screen) = (read_picture(&path(name)), converted(&path(name), mode).0);
        assert_eq!(
            differing(&middle(&screen, own.width(), own.height()), &through_dac(&own)),
            0,
            "{name}"
        );
        if keeps_indices {
            let (left, top) =
                ((screen.width() - own.width()) / 2, (screen.height() - own.height()) / 2);
            let indices = screen.to_indices().1;
            let lines = indices.chunks(screen.width()).skip(top).take(own.height());
            assert!(
                lines.flat_map(|line| &line[left..][..own.width()]).eq(&own.to_indices().1),
                "{name}"
            );
        }
    }

    let own = read_picture(&path("doslib-640x350.bmp"));
    let nearest_levels = |x, y| {
        Rgb(own.rgb_at(x, y).0.map(|level| (u16::from(level) + 42) / 85 * 85).map(|it| it as u8))
    };
    let screen = converted(&path("doslib-640x350.bmp"), "ega350").0;
    assert_eq!(differing(&screen, &picture(640, 350, nearest_levels)), 0);

    let table = std::fs::read_to_string(project_path(&path("expected.tsv"))).unwrap();
    for (name, mode, (across, down)) in
        [("lores-sprtdemo.png", "cga160", (4, 4)), ("multikolor-fixed.png", "vga", (5, 6))]
    {
        let large = read_picture(&path(name));
        let own = picture(large.width() / across, large.height() / down, |x, y| {
            large.rgb_at(x * across, y * down)
        });
        assert!(table.contains(&digest(&own.colours().flat_map(|it| it.0).collect::<Vec<_>>())));
        assert_eq!(differing(&converted(&path(name), mode).0, &through_dac(&own)), 0, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_photos_raw_picture_fed_back_is_unchanged_in_every_mode() {
    let folder = Folder::new();
    for mode in BACKENDS.iter().map(|backend| backend.mode().name) {
        folder.run(&format!(
            "rheum convert @../shared/corpus/pictures/kodak-23.png --video {mode} --raw -o a.png"
        ));
        folder.run(&format!("rheum convert a.png --video {mode} --raw -o b.png"));
        assert_eq!(difference(&folder.picture("a.png"), &folder.picture("b.png")), None, "{mode}");
    }
}
