//! `rheum sprites`.

use rheum_video::{BACKENDS, Packing, Picture, Rgb, Rgbi};

use crate::support::{Folder, difference, gradient, project_path};

const MAGENTA: Rgb = Rgb([255, 0, 255]);

/// A picture with a hexadecimal digit for each RGBI colour, and `.` for a clear pixel.
pub(crate) fn art(rows: &[&str]) -> Picture {
    let digits = || rows.iter().flat_map(|row| row.chars()).map(|it| it.to_digit(16));
    let colours = digits().map(|it| it.map_or(MAGENTA, |bits| Rgbi::from_bits(bits as u8).rgb()));
    let picture = Picture::true_colour(rows[0].len(), rows.len(), colours.collect()).unwrap();
    picture.with_alpha(digits().map(|it| it.map_or(0, |_| 255)).collect()).unwrap()
}

/// The bytes and the masks of a sheet, in hexadecimal.
fn packed(rows: &[&str], flags: &str) -> [String; 2] {
    let folder = Folder::new();
    folder.write("in.png", art(rows).to_png());
    let ega: Vec<_> = Rgbi::palette().iter().map(Rgb::to_string).collect();
    folder.write("ega.hex", ega.join("\n"));
    folder.run(&format!("rheum sprites in.png {flags} --mask -o x.bin"));
    let digits = |name| folder.read(name).iter().map(|it| format!("{it:02x}")).collect::<Vec<_>>();
    ["x.bin", "x.msk"].map(|name| digits(name).join(" "))
}

#[test]
fn each_packing_is_padded_with_clear_dots_and_has_its_mask() {
    let colours = ["1.f06", "8000."];
    for (rows, flags, cells, masks) in [
        (["f.0ff", "0000f"], "hercules", "98 08", "47 07"),
        (["b.0df", "0000f"], "cga --palette 1-high", "42 c0 00 c0", "30 3f 00 3f"),
        (colours, "tandy", "10 f0 60 80 00 00", "0f 00 0f 00 00 ff"),
        (
            colours,
            "cga160",
            "de 10 de f0 de 60 de 80 de 00 de 00",
            "00 0f 00 00 00 0f 00 00 00 00 00 ff",
        ),
        (colours, "ega", "a0 00 28 00 28 00 20 80", "47 0f"),
        (
            colours,
            "vga --palette ega.hex",
            "01 00 0f 00 06 08 00 00 00 00",
            "00 ff 00 00 00 00 00 00 00 ff",
        ),
        (
            colours,
            "modex --palette ega.hex",
            "01 06 08 00 00 00 00 00 0f 00 00 00 00 00 00 00",
            "00 00 00 ff ff ff 00 ff 00 ff 00 ff 00 ff 00 ff",
        ),
    ] {
        assert_eq!(packed(&rows, &format!("--video {flags}")), [cells, masks], "{flags}");
    }
}

#[test]
fn cells_go_across_and_then_down_between_their_margins() {
    let [plain, _] = packed(&["1234", "5678", "9abc", "def0"], "--video tandy --cell 2x2");
    assert_eq!(plain, "12 56 34 78 9a de bc f0");
    let sheet = ["ffffffff", "f12ff34f", "ffffffff", "ffffffff", "f56ff78f", "ffffffff"];
    let [spaced, _] = packed(&sheet, "--video tandy --cell 2x1 --margin 1 --spacing 2");
    assert_eq!(spaced, "12 34 56 78");
    let [trimmed, _] = packed(&["1234.", "....."], "--video tandy --cell 2x2");
    assert_eq!(trimmed, "12 00 34 00");
}

#[test]
fn a_cell_as_large_as_the_screen_is_its_memory_without_the_interlace() {
    let folder = Folder::new();
    folder.write("in.png", gradient(64, 40).to_png());
    for mode in BACKENDS.iter().map(|backend| backend.mode()) {
        let (layout, video) = (mode.layout, format!("--video {}", mode.name));
        folder.run(&format!("rheum convert in.png {video} --dither ordered -o screen.bin"));
        let (_, note) =
            folder.outcome(&format!("rheum convert in.png {video} --dither ordered -o dots.pcx"));
        let palette = match note.split_once("--palette ") {
            Some((_, rest)) => format!("--palette {}", rest.split_once(" --dither").unwrap().0),
            None => String::new(),
        };
        folder.run(&format!("rheum sprites dots.pcx {video} {palette} -o cell.bin"));
        let memory = folder.read("screen.bin");
        let expected: Vec<u8> = match layout.packing {
            Packing::Banked { bits_per_dot, banks } => {
                let bytes = layout.width * bits_per_dot / 8;
                let line = |y: usize| &memory[y % banks * 8192 + y / banks * bytes..][..bytes];
                (0..layout.height).flat_map(line).copied().collect()
            }
            _ => memory,
        };
        assert!(folder.read("cell.bin") == expected, "{}", mode.name);
        assert_eq!(folder.path("cell.pal").exists(), mode.has_own_palette(), "{}", mode.name);
        if mode.has_own_palette() {
            assert_eq!(folder.read("cell.pal"), folder.read("screen.pal"), "{}", mode.name);
            std::fs::remove_file(folder.path("cell.pal")).unwrap();
        }
    }
}

#[test]
fn a_key_keeps_its_index_apart_from_black_unless_there_is_a_mask() {
    let folder = Folder::new();
    let palette = vec![Rgb::WHITE, Rgb::BLACK, MAGENTA];
    folder.write("in.png", Picture::indexed(3, 1, vec![2, 1, 0], palette).unwrap().to_png());
    for key in ["2", "ff00ff", "#FF00FF"] {
        let (_, note) = folder.outcome(&format!("rheum sprites in.png --key {key} -o a.bin"));
        assert!(note.contains("1 cell of 3x1, 3 bytes each, with 2 for clear"), "{note}");
        assert_eq!(folder.read("a.bin"), [2, 1, 0]);
        assert_eq!(folder.read("a.pal")[..9], [63, 63, 63, 0, 0, 0, 63, 0, 63]);
    }
    folder.run("rheum sprites in.png --key 2 --mask -o a.bin");
    assert_eq!([folder.read("a.bin"), folder.read("a.msk")], [[0, 1, 0], [255, 0, 0]]);
}

#[test]
fn a_reserved_key_is_never_taken_by_the_art() {
    let folder = Folder::new();
    folder.write("in.png", art(&[".0f"]).to_png());
    folder.run("rheum palette in.png --reserve ff00ff -o game.gpl");
    folder.run("rheum sprites in.png --palette game.gpl -o a.bin");
    assert_eq!(folder.read("a.bin"), [0, 1, 2]);
    let is_warned = |flags: &str| {
        let (_, notes) = folder.outcome(&format!("rheum sprites in.png {flags} -o a.bin"));
        notes.contains("clear dots are 0, and so is some of the art")
    };
    assert_eq!(["", "--video ega", "--video ega --mask"].map(is_warned), [false, true, false]);
}

#[test]
fn partly_clear_pixels_are_rounded_and_keep_their_colour() {
    let folder = Folder::new();
    folder.write("in.png", art(&["ee"]).with_alpha(vec![127, 128]).unwrap().to_png());
    let (_, note) = folder.outcome("rheum sprites in.png --video tandy --mask -o a.bin");
    assert!(note.contains("2 partly clear pixels"), "{note}");
    assert_eq!([folder.read("a.bin"), folder.read("a.msk")], [[0x0e], [0xf0]]);
}

#[test]
fn the_picture_to_look_at_is_the_sheet_where_the_mode_holds_its_colours() {
    let folder = Folder::new();
    folder.copy("demo/costumes/wren.png", "in.png");
    let seen = |name| {
        let picture = folder.picture(name);
        let pixels = picture.colours().zip(picture.alpha().unwrap().to_vec());
        pixels.map(|(colour, alpha)| (alpha > 0).then_some(colour)).collect::<Vec<_>>()
    };
    for mode in ["tandy", "cga160", "ega", "ega350", "vga16", "modex", "svga"] {
        folder.run(&format!("rheum sprites in.png --cell 44x58 --video {mode} -o look.png"));
        assert!(seen("look.png") == seen("in.png"), "{mode}");
    }
}

#[test]
fn a_composite_cell_has_the_same_colours_wherever_it_is_on_the_sheet() {
    let folder = Folder::new();
    folder.write("in.png", art(&["222222222222222222"]).to_png());
    folder.run("rheum sprites in.png --cell 9x1 --video cga-composite -o look.png");
    let colours: Vec<_> = folder.picture("look.png").colours().collect();
    let Rgb([red, green, blue]) = colours[4];
    assert!(colours[..9] == colours[9..] && green > red.max(blue) + 50, "{colours:?}");
}

#[test]
fn an_aseprite_files_frames_are_cells_and_pictures_and_a_film() {
    let folder = Folder::new();
    folder.copy("testdata/game/costumes/mara.aseprite", "mara.dat");
    let bytes = std::fs::read(project_path("testdata/game/costumes/mara.aseprite")).unwrap();
    let file = rheum_engine::game::AsepriteFile::read(&bytes).unwrap();
    let (count, last) = (file.frames.len(), file.tags.last().unwrap());
    folder.run("rheum sprites mara.dat --video ega -o all.bin");
    folder.run("rheum sprites mara.dat --video ega --frame 2 -o one.bin");
    let (all, one) = (folder.read("all.bin"), folder.read("one.bin"));
    assert!(
        count > 3 && all.len() == count * one.len() && all.chunks(one.len()).nth(2) == Some(&one)
    );

    folder.run("rheum sprites mara.dat --video ega -o mara.inc");
    let word = last.name.to_uppercase().replace(['-', ' '], "_");
    let (first, length) = (last.frames.start(), last.frames.clone().count());
    let constants =
        format!("MARA_TAG_{word}_FIRST equ {first}\nMARA_TAG_{word}_COUNT equ {length}\n");
    assert!(folder.text("mara.inc").contains(&constants), "{constants}");

    folder.write("two.png", file.frames[2].0.to_png());
    folder.run("rheum convert mara.dat --frame 2 --raw -o ours.png");
    folder.run("rheum convert two.png --raw -o theirs.png");
    assert_eq!(difference(&folder.picture("ours.png"), &folder.picture("theirs.png")), None);
    folder.run("rheum convert mara.dat --raw -o film.gif");
    assert_eq!(rheum_video::Reel::new(folder.read("film.gif")).unwrap().frame_count(), count);
    assert!(folder.refusal("rheum convert mara.dat --frame 999 -o a.png").contains("no frame 999"));
    folder.run("rheum compare mara.dat --video cga,ega -o sheet.png");
}

#[test]
fn what_cannot_be_cut_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.write("in.png", gradient(300, 300).to_png());
    for (flags, cause) in [
        (
            "--cell 16x20",
            "in.png: 300x300 is not a whole number of 16x20 cells, and the 12 columns",
        ),
        ("--cell 301x1", "in.png: it is 300x300, which has no room for a cell of 301x1"),
        ("--cell 1x1", "in.png: it would make 90000 cells, and the limit is 65536"),
        ("--key 123456", "in.png: no pixel has the key, #123456; the first pixel is #0000ff"),
        ("--frame 1", "in.png: there is no frame 1"),
        ("--fit cover", "--fit does not apply to sprites"),
        ("--video ega --palette 0-low", "--palette does not apply to ega"),
    ] {
        let message = folder.refusal(&format!("rheum sprites in.png {flags} -o a.bin"));
        assert!(message.starts_with(cause), "{message}");
    }
    assert!(folder.refusal("rheum sprites in.png -o in.png").contains("also an input"));
}

#[test]
fn only_rheums_own_files_are_replaced() {
    let folder = Folder::new();
    folder.write("in.png", art(&["1234"]).to_png());
    folder.run("rheum sprites in.png --mask -o a.bin");
    folder.run("rheum sprites in.png --mask --video ega --cell 2x1 -o a.bin");
    assert_eq!((folder.read("a.bin").len(), folder.read("a.msk").len()), (8, 2));
    for (theirs, output) in
        [("b.bin", "b.bin"), ("c.msk", "c.bin"), ("d.pal", "d.bin"), ("e.h", "e.h")]
    {
        folder.write(theirs, "/* Somebody's work */");
        assert!(
            folder.refusal(&format!("rheum sprites in.png --mask -o {output}")).contains(theirs)
        );
        assert_eq!(folder.text(theirs), "/* Somebody's work */");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_sheets_keep_their_indices_and_their_key() {
    let folder = Folder::new();
    folder
        .run("rheum sprites @../shared/cases/pictures/tile.png --cell 16x16 --video cga -o t.bin");
    assert_eq!(folder.read("t.bin").len(), 64);

    folder.run("rheum sprites @../shared/cases/pictures/keyed-sheet.png -o keyed.bin");
    folder.copy("../shared/cases/pictures/keyed-sheet.png", "keyed.png");
    let (sheet, values) = (folder.picture("keyed.png"), folder.read("keyed.bin"));
    assert!(values.iter().map(|&it| it > 0).eq(sheet.alpha().unwrap().iter().map(|&it| it > 0)));

    folder.copy("../shared/corpus/screens/easyrpg-actor1.png", "actors.png");
    folder.run("rheum sprites actors.png --cell 24x32 --key 009392 -o actors.bin");
    let indices = folder.picture("actors.png").to_indices().1;
    let row = |row: usize| {
        let (cell, y) = (row / 32, row % 32);
        &indices[(cell / 12 * 32 + y) * 288 + cell % 12 * 24..][..24]
    };
    assert!((0..96 * 32).flat_map(row).eq(&folder.read("actors.bin")));

    folder.run("rheum sprites @../shared/corpus/sprites/player.aseprite -o player.h");
    let code = folder.text("player.h");
    assert!(code.contains("PLAYER_COUNT 14\n") && code.contains("PLAYER_TAG_WALK_UP_FIRST 6\n"));
}
