//! PCX files, source code for C and NASM, and the manual's DOS program.

use rheum_video::{BACKENDS, Picture, Rgb};

use crate::sprites::art;
use crate::support::{Folder, difference, gradient, project_path, stdout_of};

/// Calls `check` with each mode's name, in a folder where `x.bin` is a screen of it.
fn for_each_screen(check: impl Fn(&Folder, rheum_video::Mode)) {
    for mode in BACKENDS.iter().map(|backend| backend.mode()) {
        let folder = Folder::new();
        folder.write("in.png", gradient(64, 40).to_png());
        folder
            .run(&format!("rheum convert in.png --video {} --dither ordered -o x.bin", mode.name));
        check(&folder, mode);
    }
}

#[test]
fn a_pcx_has_the_modes_own_dots_and_colours() {
    for_each_screen(|folder, mode| {
        let name = mode.name;
        folder.run(&format!("rheum convert x.bin --video {name} -o x.pcx"));
        let (file, picture) = (folder.read("x.pcx"), folder.picture("x.pcx"));
        let depth = match mode.inks() {
            2 => [1, 1],
            256 => [8, 1],
            _ => [1, 4],
        };
        assert_eq!([file[3], file[65]], depth, "{name}");
        let backend = rheum_video::backend(name).unwrap();
        let mut screen =
            rheum_video::Screen::new(backend, &rheum_video::Settings::default()).unwrap();
        screen.load_dump(&folder.read("x.bin")).unwrap();
        assert!(picture.to_indices().1 == screen.dots(), "{name}");
        if name != "hercules" && !name.contains("composite") {
            folder.run(&format!("rheum convert x.bin --video {name} --raw -o x.png"));
            assert_eq!(difference(&picture, &folder.picture("x.png")), None, "{name}");
        }
    });
}

#[test]
#[ignore = "needs ImageMagick and ffmpeg"]
fn other_programs_read_our_pcx_as_we_do() {
    for_each_screen(|folder, mode| {
        folder.run(&format!("rheum convert x.bin --video {} -o x.pcx", mode.name));
        folder.run("convert x.pcx magick.png");
        folder.run("ffmpeg -v error -i x.pcx -pix_fmt rgb24 ffmpeg.png");
        // ImageMagick 6 shows every file of one bit as a negative.
        for theirs in ["ffmpeg.png"].into_iter().chain((mode.inks() > 2).then_some("magick.png")) {
            let difference = difference(&folder.picture("x.pcx"), &folder.picture(theirs));
            assert_eq!(difference, None, "{} by {theirs}", mode.name);
        }
    });
}

/// What a C program gives that writes these arrays of `header`, and what NASM makes of `include`.
fn compiled(folder: &Folder, [header, include]: [&str; 2], arrays: &[String]) -> [Vec<u8>; 2] {
    let writes = arrays.iter().map(|name| format!("fwrite({name}, 1, sizeof {name}, out);"));
    let main =
        format!("FILE *out = fopen(\"c.out\", \"wb\"); {}", writes.collect::<Vec<_>>().concat());
    let includes = format!("#include <stdio.h>\n#include \"{header}\"\n#include \"{header}\"");
    folder
        .write("main.c", format!("{includes}\nint main(void) {{ {main} return fclose(out); }}\n"));
    folder.run("cc -std=c89 -pedantic -Wall -Werror main.c -o main");
    stdout_of(&mut folder.command(&folder.path("main").to_string_lossy()));
    folder.write("main.asm", format!("%include \"{include}\"\n%include \"{include}\"\n"));
    folder.run("nasm -Werror main.asm -o nasm.out");
    ["c.out", "nasm.out"].map(|name| folder.read(name))
}

#[test]
#[ignore = "needs cc and NASM"]
fn source_code_compiles_to_the_palette_and_the_memory() {
    for_each_screen(|folder, mode| {
        for output in ["x.h", "x.inc"] {
            folder.run(&format!("rheum convert x.bin --video {} -o {output}", mode.name));
        }
        let (mut arrays, mut expected) = (Vec::new(), Vec::new());
        if mode.has_own_palette() {
            arrays.push("x_palette".to_owned());
            expected = folder.read("x.pal");
        }
        if mode.name == "ega350" {
            arrays.push("x_registers".into());
            // The bits are r, g, b, R, G, B, from bit 5 down. A capital is worth twice a small one.
            let bits = |level: u8, at: u8| (level / 42) << at | (level / 21 % 2) << (at + 3);
            let register = |it: &[u8]| bits(it[0], 2) | bits(it[1], 1) | bits(it[2], 0);
            expected.extend(folder.read("x.pal").chunks(3).map(register));
        }
        match mode.layout.planes() {
            1 => arrays.push("x_data".into()),
            planes => arrays.extend((0..planes).map(|plane| format!("x_plane{plane}"))),
        }
        expected.extend(folder.read("x.bin"));
        assert!(compiled(folder, ["x.h", "x.inc"], &arrays).iter().all(|it| *it == expected));
    });
}

#[test]
#[ignore = "needs cc and NASM"]
fn any_name_of_a_file_makes_identifiers() {
    let folder = Folder::new();
    folder.write("in.png", art(&["1.34"]).to_png());
    for (stem, name) in
        [("2nd-Héro", "art_2nd_hero"), ("猫", "u732b"), ("%;#", "unnamed"), ("int", "int")]
    {
        let files = [format!("{stem}.h"), format!("{stem}.inc")];
        for output in &files {
            folder.run(&format!("rheum sprites in.png --video tandy --mask -o {output}"));
        }
        let arrays = [format!("{name}_data"), format!("{name}_masks")];
        let bytes = compiled(&folder, [&files[0], &files[1]], &arrays);
        assert_eq!(bytes, [[0x10, 0x34, 0x0f, 0]; 2], "{stem}");
    }
}

#[test]
fn cga_source_code_has_the_registers_of_its_colours() {
    let folder = Folder::new();
    folder.write("in.png", gradient(64, 40).to_png());
    folder.run("rheum convert in.png --video cga --palette 5-high --background blue -o a.h");
    let code = folder.text("a.h");
    assert!(
        code.contains("#define A_MODE_CONTROL 46\n#define A_COLOUR_SELECT 49\n"),
        "{code:.600}"
    );
}

#[test]
fn each_kind_replaces_its_own_kind_only_and_can_go_to_a_folder() {
    let folder = Folder::new();
    folder.write("in.png", gradient(64, 40).to_png());
    for format in ["bsv", "pcx", "h", "inc"] {
        for mode in ["vga16", "cga"] {
            folder.run(&format!("rheum convert in.png --video {mode} -o a.{format}"));
            folder.run(&format!("rheum convert in.png --video {mode} --format {format} -o out/"));
        }
        let (theirs, own) = (format!("b.{format}"), folder.read(&format!("a.{format}")));
        assert!(
            own.len() > 1000
                && own.len().abs_diff(folder.read(&format!("out/in.{format}")).len()) < 20
        );
        folder.write(&theirs, "; Somebody's work\n");
        assert!(
            folder.refusal(&format!("rheum convert in.png -o {theirs}")).contains("this is not")
        );
    }
}

#[test]
#[ignore = "needs ../shared, NASM and DOSBox"]
fn the_manuals_commands_make_a_program_that_shows_the_art() {
    let folder = Folder::new();
    folder.copy_folder("demo", "demo");
    folder.copy_folder("examples", "examples");
    let manual = std::fs::read_to_string(project_path("docs/dos-assets.md")).unwrap();
    let commands = manual.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0;
    commands.lines().for_each(|line| _ = folder.run(line));
    folder.run("@../shared/tools/dosbox-shot svga_s3 title.com shown.png --seconds 1");

    let gulls = folder.picture("demo/costumes/gull.png");
    let mut expected: Vec<Rgb> = folder.picture("demo/rooms/sea.png").colours().collect();
    for (cell, left, top) in [(3, 40, 72), (4, 232, 64)] {
        for (x, y) in (0..28 * 22).map(|at| (at % 28, at / 28)) {
            if gulls.alpha_at(28 * cell + x, y) > 0 {
                expected[(top + y) * 320 + left + x] = gulls.rgb_at(28 * cell + x, y);
            }
        }
    }
    let expected = Picture::true_colour(320, 200, expected).unwrap();
    assert_eq!(difference(&expected, &folder.picture("shown.png")), None);
}
