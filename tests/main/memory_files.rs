//! BSAVE files, and emulators' dumps of whole segments.

use std::collections::BTreeMap;

use rheum_video::{BACKENDS, Bsave, DacColour, Rgb, Rgbi};

use crate::support::{Folder, difference, digest, gradient, project_path};

fn bsave(segment: u16, memory: &[u8]) -> Vec<u8> {
    Bsave::new(segment, memory).unwrap().encode()
}

fn assert_shows(folder: &Folder, source: &str, expected: &str) {
    folder.run(&format!("rheum convert {source} --raw -o shown.png"));
    assert_eq!(
        difference(&folder.picture("shown.png"), &folder.picture(expected)),
        None,
        "{source}"
    );
}

#[test]
fn every_mode_reads_back_from_its_bsave_files_and_from_whole_segments() {
    for mode in BACKENDS.iter().map(|backend| backend.mode()) {
        let (folder, layout) = (Folder::new(), mode.layout);
        let video = format!("--video {}", mode.name);
        folder.write("in.png", gradient(64, 40).to_png());
        folder.run(&format!("rheum convert in.png {video} --dither ordered -o x.bin"));
        folder.run(&format!("rheum convert x.bin {video} --raw -o x.png"));
        let memory = folder.read("x.bin");

        if mode.name == "svga" {
            assert!(folder.refusal("rheum convert x.bin --video svga -o x.bsv").contains("65,535"));
        } else {
            folder.run(&format!("rheum convert x.bin {video} -o x.bsv"));
            let names = ["x.bsv", "x.bs1", "x.bs2", "x.bs3"];
            for (name, plane) in names.iter().zip(memory.chunks(layout.plane_bytes())) {
                let words = [layout.segment, 0, plane.len() as u16].map(u16::to_le_bytes);
                assert!(
                    folder.read(name) == [&[0xfd], words.as_flattened(), plane, &[0x1a]].concat()
                );
            }
            assert_shows(&folder, &format!("x.bsv {video}"), "x.png");
            let doubtful = ["cga", "cga-mono", "cga-composite", "cga-composite4", "ega", "vga16"];
            if doubtful.contains(&mode.name) {
                assert!(folder.refusal("rheum convert x.bsv -o y.png").contains(mode.name));
            } else {
                assert_shows(&folder, "x.bsv", "x.png");
            }
        }

        let spare =
            vec![0x5a; layout.plane_bytes().next_multiple_of(0x1_0000) - layout.plane_bytes()];
        let planes = memory.chunks(layout.plane_bytes()).flat_map(|plane| [plane, &spare]);
        folder.write("x.bin", planes.collect::<Vec<_>>().concat());
        assert_shows(&folder, &format!("x.bin {video}"), "x.png");
    }
}

#[test]
fn a_dump_of_both_video_segments_is_read_from_the_modes_own() {
    let folder = Folder::new();
    let mut memory = vec![0; 0x2_0000];
    memory[0x1_8000] = 0xc0;
    folder.write("MEMDUMP.BIN", memory);
    folder.run("rheum convert MEMDUMP.BIN --video cga --raw -o a.png");
    assert_eq!([0, 1].map(|x| folder.picture("a.png").rgb_at(x, 0)), [Rgb::WHITE, Rgb::BLACK]);
}

#[test]
fn a_part_of_a_screen_lies_at_its_address_and_an_excess_is_dropped() {
    let folder = Folder::new();
    folder.write("odd.pic", bsave(0xBA00, &[0xff; 80]));
    folder.write("long.pic", bsave(0xB800, &vec![0xff; 16_512]));
    let lit = |name: &str| {
        folder.run(&format!("rheum convert {name} --video cga-mono --raw -o a.png"));
        let colours: Vec<_> = folder.picture("a.png").colours().collect();
        (0..colours.len()).filter(|&at| colours[at] == Rgb::WHITE).collect::<Vec<_>>()
    };
    assert!(lit("odd.pic").into_iter().eq(640..1280));
    assert_eq!(lit("long.pic").len(), 640 * 200);
}

#[test]
fn tandys_160_dots_are_shown_twice_each() {
    let folder = Folder::new();
    let mut memory = [0; 16_384];
    memory[8192 + 80 + 1] = 0x4e;
    folder.write("a.pic", bsave(0xB800, &memory));
    folder.run("rheum convert a.pic --video tandy --raw -o a.png");
    let shown = [3, 4, 5, 6, 7, 8].map(|x| folder.picture("a.png").rgb_at(x, 3));
    assert_eq!(shown, [0, 4, 4, 14, 14, 0].map(|bits| Rgbi::from_bits(bits).rgb()));
}

#[test]
fn screen_13_takes_its_palette_from_the_flag_or_a_file_beside_it_or_the_bios() {
    let folder = Folder::new();
    folder.write("TITLE.GFX", bsave(0xA000, &vec![1; 64_000]));
    folder.write("green.hex", "000000\n00ff00\n");
    let shown = |flags: &str| {
        let (status, note) =
            folder.outcome(&format!("rheum convert TITLE.GFX {flags} --raw -o a.png"));
        assert_eq!(status, 0, "{note}");
        (folder.picture("a.png").rgb_at(9, 9), note.contains("no TITLE.PAL beside it"))
    };
    assert_eq!(shown(""), (Rgbi::Blue.rgb(), true));
    assert_eq!(shown("--palette green.hex"), (Rgb([0, 255, 0]), false));
    folder.write("TITLE.PAL", "JASC-PAL\r\n0100\r\n2\r\n0 0 0\r\n170 0 0\r\n");
    assert_eq!(shown(""), (Rgbi::Red.rgb(), false));
    assert_eq!(shown("--palette green.hex"), (Rgb([0, 255, 0]), false));
    // For any other mode the file is a picture.
    assert_eq!(shown("--video tandy"), (Rgbi::Red.rgb(), false));
    assert!(folder.refusal("rheum convert TITLE.GFX -o TITLE.BIN").contains("also an input"));
}

#[test]
fn what_is_no_screen_is_refused_with_the_cause() {
    let folder = Folder::new();
    for (file, video, cause) in [
        (bsave(0xB800, &[32; 4000]), "--video cga", "a screen of text"),
        (bsave(0xB000, &[32; 4000]), "", "a screen of text"),
        (
            bsave(0x5123, &[1; 300]),
            "--video vga",
            "from 5123:0000 are not video memory, but an array",
        ),
        (bsave(0xB800, &[1; 16_384]), "--video vga", "cannot be a screen of vga; try --video cga"),
        (bsave(0xB800, &[1; 16_384]), "", "does not say which mode it is for; try --video cga"),
        (bsave(0xB800, &[1; 16_384])[..99].to_vec(), "", "announces 16384 bytes, and holds 92"),
        (bsave(0xA000, &[1; 8000]), "--video ega", "ega has a BSAVE file for each plane: a.bs1"),
        (bsave(0xA000, &[]), "", "holds no bytes"),
    ] {
        folder.write("a.pic", file);
        let message = folder.refusal(&format!("rheum convert a.pic {video} -o a.png"));
        assert!(message.starts_with("a.pic: ") && message.contains(cause), "{message}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_real_bsave_file_has_the_dots_that_are_listed() {
    let folder = Folder::new();
    let table =
        std::fs::read_to_string(project_path("../shared/corpus/screens/expected.tsv")).unwrap();
    let (columns, rows) = table.split_once('\n').unwrap();
    let rows = rows.lines().map(|row| columns.split('\t').zip(row.split('\t')).collect());
    let rows: Vec<BTreeMap<_, _>> =
        rows.filter(|row: &BTreeMap<_, _>| row["kind"] == "bsave").collect();
    assert!(rows.len() >= 4);
    for row in rows {
        let video = match row["format"] {
            "BSAVE SCREEN 1" => "--video cga",
            "BSAVE SCREEN 2" => "--video cga-mono",
            "BSAVE SCREEN 3" => "--video tandy",
            _ => "",
        };
        folder.run(&format!(
            "rheum convert @../shared/corpus/screens/{} {video} -o a.pcx",
            row["file"]
        ));
        let picture = folder.picture("a.pcx");
        let indices = picture.to_indices().1;
        let repeats = indices.chunks(picture.width() / row["width"].parse::<usize>().unwrap());
        assert!(repeats.clone().all(|dots| dots.iter().all(|&dot| dot == dots[0])));
        let dots: Vec<u8> = repeats.map(|dots| dots[0]).collect();
        assert_eq!(digest(&dots), row["index_sha256"], "{}", row["file"]);
    }
}

#[test]
#[ignore = "needs ../shared and DOSBox"]
fn the_bioss_colours_are_dosboxs() {
    let folder = Folder::new();
    folder.write("x.bin", (0..64_000).map(|at| at as u8).collect::<Vec<_>>());
    folder.run("@../shared/tools/dosbox-shot --vram vga x.bin theirs.png");
    let theirs: Vec<_> = folder.picture("theirs.png").colours().take(256).collect();
    assert_eq!(DacColour::bios_palette(), theirs);
}
