//! `rheum modes` and `rheum convert`.

use rheum_video::{BACKENDS, Rgb};
use serde_json::Value;

use crate::support::{Folder, difference, digest, gradient, project_path};

const HARBOUR: &str = "@testdata/video/harbour.png";

#[test]
fn the_modes_are_listed_for_people_and_for_programs() {
    let folder = Folder::new();
    let (table, json) = (folder.run("rheum modes"), folder.run("rheum modes --json"));
    let json: Value = serde_json::from_str(&json).unwrap();
    for (kind, expected) in [
        (
            "video",
            "hercules cga cga-mono cga-composite tandy ega ega640 vga16 vga cga160 cga-composite4 ega350 vga480 modex svga",
        ),
        ("sound", "speaker cms adlib tandy speaker+dac cms+dac adlib+dac tandy+dac dac none"),
    ] {
        let names: Vec<_> =
            json[kind].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
        assert_eq!(names.join(" "), expected);
        assert!(names.iter().all(|name| table.contains(&format!("\n{name} "))));
    }
}

#[test]
fn a_dump_shows_the_picture_that_it_was_made_from() {
    let folder = Folder::new();
    folder.write("in.png", gradient(64, 40).to_png());
    for mode in BACKENDS.iter().map(|backend| backend.mode()) {
        let flags = format!("--video {}", mode.name);
        folder.run(&format!("rheum convert in.png {flags} --dither ordered -o x.bin"));
        folder.run(&format!("rheum convert in.png {flags} --dither ordered --raw -o direct.png"));
        folder.run(&format!("rheum convert x.bin {flags} --raw -o loaded.png"));
        let direct = folder.picture("direct.png");
        let width = if mode.name == "cga-composite4" { 640 } else { mode.layout.width };
        assert_eq!((direct.width(), direct.height()), (width, mode.layout.height));
        assert_eq!(difference(&direct, &folder.picture("loaded.png")), None, "{}", mode.name);
        let has_palette = mode.name.contains("vga")
            || ["cga", "cga-composite4", "ega350", "modex"].contains(&mode.name);
        assert_eq!(std::fs::remove_file(folder.path("x.pal")).is_ok(), has_palette);
    }
}

#[test]
fn the_record_of_a_chosen_cga_palette_never_goes_stale_or_replaces_a_users_file() {
    let folder = Folder::new();
    let chosen = "rheum convert @testdata/cases/pictures/cga-palette-0.png --video cga -o x.bin";
    let last_colour = |flags: &str| {
        folder.run(&format!("rheum convert x.bin --video cga {flags} --raw -o a.png"));
        folder.picture("a.png").rgb_at(319, 0)
    };
    folder.run(chosen);
    assert_eq!(last_colour(""), Rgb([255, 255, 85]));
    assert_eq!(last_colour("--palette 1-high"), Rgb::WHITE);
    folder.run("rheum convert @testdata/cases/pictures/near-cga.png --video cga -o x.bin");
    assert_eq!(last_colour(""), Rgb::WHITE);

    folder.write("x.pal", "mine");
    folder.run(chosen);
    assert_eq!(folder.text("x.pal"), "mine");
}

#[test]
fn a_picture_too_large_for_a_com_file_is_refused_and_becomes_an_exe() {
    let folder = Folder::new();
    let refusal = folder.refusal(&format!("rheum convert {HARBOUR} --video modex -o a.com"));
    assert!(refusal.starts_with("a.com: ") && refusal.ends_with("write an .exe"), "{refusal}");
    folder.run(&format!("rheum convert {HARBOUR} --video modex --format exe -o out/"));
    assert!(folder.read("out/harbour.exe").starts_with(b"MZ"));
}

#[test]
fn the_flags_reach_the_reference_pictures_and_dumps() {
    let folder = Folder::new();
    let table = |name: &str| {
        std::fs::read_to_string(project_path(&format!("testdata/video/{name}.tsv"))).unwrap()
    };
    folder.run(&format!("rheum convert {HARBOUR} --video cga --dither lucas-v3 -o a.bin"));
    assert!(table("lucasarts").contains(&digest(&folder.read("a.bin"))));
    folder.run("rheum convert @testdata/video/bars.bin --video cga-composite --card new --reg 3d8=1a --reg 3d9=0f --raw -o a.png");
    let colours: Vec<_> = folder.picture("a.png").colours().flat_map(|colour| colour.0).collect();
    let row =
        table("composite").lines().find(|row| row.ends_with(&digest(&colours))).unwrap().to_owned();
    assert!(row.starts_with("bars.bin\t1A\t0F\tnew"), "{row}");
}

#[test]
fn a_picture_has_the_monitors_shape_and_the_colours_asked_for() {
    let folder = Folder::new();
    folder.run(&format!(
        "rheum convert {HARBOUR} --video cga --palette 0-low --background blue -o a.png"
    ));
    let picture = folder.picture("a.png");
    assert_eq!((picture.width(), picture.height()), (1600, 1200));
    let colours: std::collections::BTreeSet<_> = picture.colours().collect();
    assert_eq!(colours, [0x00_00AA, 0x00_AA00, 0xAA_0000, 0xAA_5500].map(Rgb::from_hex).into());
}

#[test]
fn the_tube_changes_the_picture_and_is_refused_for_memory() {
    let folder = Folder::new();
    folder.run(&format!("rheum convert {HARBOUR} --video ega -o plain.png"));
    folder.run(&format!("rheum convert {HARBOUR} --video ega --crt -o tube.png"));
    assert!(
        difference(&folder.picture("plain.png"), &folder.picture("tube.png"))
            .unwrap()
            .contains("pixels")
    );
    assert_eq!(
        folder.refusal(&format!("rheum convert {HARBOUR} --crt -o a.bin")),
        "--crt does not apply to a .bin file"
    );
}

#[test]
fn several_pictures_go_to_a_folder_and_a_bad_one_stops_no_other() {
    let folder = Folder::new();
    folder.copy("testdata/video/chart.png", "TITLE.PCX");
    folder.write("broken.png", "no picture");
    let line = format!("rheum convert TITLE.PCX broken.png {HARBOUR} --video ega --raw -o out");
    let output = folder.command(&line).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("broken.png"));
    assert_eq!(difference(&folder.picture("out/TITLE.png"), &folder.picture("TITLE.PCX")), None);
    assert_eq!(std::fs::read_dir(folder.path("out")).unwrap().count(), 2);
}

/// A DeluxePaint picture of four stripes, whose colours go round at 15 steps a second.
pub(crate) fn cycling_picture() -> Vec<u8> {
    let chunk = |id: &[u8], body: &[u8]| [id, &(body.len() as u32).to_be_bytes(), body].concat();
    let chunks = [
        b"PBM ".to_vec(),
        chunk(b"BMHD", &[0, 4, 0, 1, 0, 0, 0, 0, 8, 0, 0, 0, 0, 0, 1, 1, 0, 4, 0, 1]),
        chunk(b"CMAP", &[255, 85, 85, 85, 255, 85, 85, 85, 255, 255, 255, 255]),
        chunk(b"CRNG", &[0, 0, 0x10, 0, 0, 1, 0, 3]),
        chunk(b"BODY", &[0, 1, 2, 3]),
    ];
    chunk(b"FORM", &chunks.concat())
}

#[test]
fn colour_cycles_become_a_gif_of_one_lap() {
    let folder = Folder::new();
    folder.write("a.lbm", cycling_picture());
    folder.run("rheum convert a.lbm --video ega --fit stretch --raw -o a.gif");
    let gif = folder.read("a.gif");
    assert_eq!(gif.windows(3).filter(|it| it == b"\x21\xF9\x04").count(), 4);
    assert_eq!(folder.picture("a.gif").rgb_at(100, 100), Rgb([85, 255, 85]));
}
