//! `rheum compare`, as files. The page is tried in a browser elsewhere.

use rheum_video::Rgb;

use crate::sound::scale;
use crate::support::Folder;

#[test]
fn a_sheet_has_the_source_and_the_listed_modes_at_one_size() {
    let folder = Folder::new();
    folder.write(
        "white.png",
        rheum_video::Picture::true_colour(1, 1, vec![Rgb::WHITE]).unwrap().to_png(),
    );
    folder.run(
        "rheum compare white.png --fit stretch --video hercules,vga --phosphor amber -o a.png",
    );
    let sheet = folder.picture("a.png");
    let line: Vec<_> = (0..sheet.width()).map(|x| sheet.rgb_at(x, 300)).collect();
    let runs: Vec<_> = line.chunk_by(Rgb::eq).map(|run| (run.len(), run[0])).collect();
    let [_, (640, Rgb::WHITE), _, (640, Rgb([red, _, blue])), _, (640, Rgb::WHITE), _] = runs[..]
    else {
        panic!("{runs:?}")
    };
    assert!(red > 200 && blue < 50);
}

/// The heading of each figure on the page that `arguments` make.
fn headings(folder: &Folder, arguments: &str) -> Vec<String> {
    folder.run(&format!("rheum compare {arguments} -o a.html"));
    let page = folder.text("a.html");
    page.split("<h3>").skip(1).map(|rest| rest.lines().next().unwrap().to_owned()).collect()
}

#[test]
fn each_mode_is_shown_once_in_each_variant_that_it_heeds() {
    let folder = Folder::new();
    folder.copy("testdata/video/harbour.png", "a.png");
    folder.write("two.hex", "102030\nf0e0d0\n");
    let palettes = ["0-low", "0-high", "1-low", "1-high", "5-low", "5-high"];
    let mut expected = vec!["source".to_owned()];
    expected.extend(palettes.map(|palette| format!("cga, palette {palette}")));
    expected.extend(["ega", "vga16, palette two.hex"].map(String::from));
    assert_eq!(
        headings(&folder, "a.png --video cga,ega,vga16 --palette all,two.hex,0-low"),
        expected
    );

    // The EGA holds this picture, so no dither makes a difference there.
    let lists = "--dither lucas-v4,ordered,none --monitor standard,5153";
    let expected = [
        "source",
        "hercules, dither lucas-v4",
        "hercules, dither ordered",
        "hercules, dither none",
        "ega, dither none, monitor standard",
        "ega, dither none, monitor 5153",
    ];
    assert_eq!(headings(&folder, &format!("a.png --video hercules,ega {lists}")), expected);
    for (flags, refusal) in [
        ("--palette all", "--palette does not apply to ega"),
        ("--dither none,lucas-v3", "--dither lucas-v3 does not apply to ega"),
    ] {
        let line = format!("rheum compare a.png --video ega {flags} -o b.html");
        assert!(folder.refusal(&line).starts_with(refusal));
    }
}

#[test]
fn a_sheets_cell_is_the_picture_that_convert_gives_with_the_same_flags() {
    let folder = Folder::new();
    folder.write("a.png", crate::support::gradient(640, 480).to_png());
    folder.run("rheum compare a.png --video vga480 --dither none,ordered -o sheet.png");
    folder.run("rheum convert a.png --video vga480 --dither ordered --raw -o ordered.png");
    let sheet = folder.picture("sheet.png");
    let top = (0..sheet.height()).find(|&y| sheet.rgb_at(1500, y) != sheet.rgb_at(0, 0)).unwrap();
    for (left, name) in [(20, "a.png"), (1340, "ordered.png")] {
        let cell = (0..640 * 480).map(|at| sheet.rgb_at(left + at % 640, top + at / 640));
        assert!(cell.eq(folder.picture(name).colours()), "{name}");
    }
}

#[test]
fn a_dump_is_shown_in_the_modes_that_it_suits() {
    let folder = Folder::new();
    folder.copy("testdata/video/bars.bin", "bars.bin");
    folder.copy("testdata/video/harbour.png", "a.png");
    assert_eq!(
        headings(&folder, "bars.bin"),
        ["cga", "cga-mono", "cga-composite", "cga160", "cga-composite4"]
    );
    assert_eq!(
        headings(&folder, "bars.bin a.png --video cga,vga --palette 0-low,5-high --dither none"),
        [
            "cga, palette 0-low",
            "cga, palette 5-high",
            "source",
            "cga, palette 0-low",
            "cga, palette 5-high",
            "vga"
        ]
    );
    folder.write("a.walk", "video cga-mono --reg 3d9=02\nshow bars.bin\nshot bars\n");
    assert_eq!(headings(&folder, "a.walk"), ["cga-mono"]);

    folder.run("rheum convert a.png --video tandy -o a.bsv");
    assert_eq!(headings(&folder, "a.bsv --video tandy"), ["tandy"]);
    assert_eq!(headings(&folder, "a.bsv --video tandy,vga"), ["source", "tandy", "vga"]);

    folder.write("odd.bin", [7; 100]);
    folder.write("bare.bin", vec![7; 76_800]);
    for (source, refusal) in [
        ("odd.bin", "odd.bin: none of these modes has a dump of 100 bytes"),
        ("bare.bin", "bare.bin: a dump for modex needs its palette"),
        ("bars.bin --dither none,ordered", "--dither does not apply to bars.bin"),
    ] {
        let message = folder.refusal(&format!("rheum compare {source} -o b.html"));
        assert!(message.starts_with(refusal), "{message}");
    }
}

#[test]
fn a_page_has_the_listed_devices_and_needs_no_other_file() {
    let folder = Folder::new();
    folder.write("a.mid", scale("", &[60]));
    folder.run("rheum compare a.mid @testdata/video/chart.png --video cga,ega --sound speaker,tandy -o a.html");
    let page = folder.text("a.html");
    assert_eq!(["<figure>", "<audio "].map(|tag| page.matches(tag).count()), [2, 2]);
    for link in [" src=\"", " href=\""] {
        assert!(page.split(link).skip(1).all(|target| target.starts_with("data:")));
    }
}

#[test]
fn a_page_names_the_dither_that_brought_a_photo_down_to_256_colours() {
    let folder = Folder::new();
    folder.write("a.png", crate::support::gradient(320, 200).to_png());
    folder.run("rheum compare a.png @testdata/video/chart.png --video vga -o a.html");
    assert_eq!(
        ["dither diffusion", "dither none"].map(|it| folder.text("a.html").matches(it).count()),
        [1, 1]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_bare_command_writes_a_page_and_says_where() {
    let folder = Folder::new();
    let page = std::fs::read_to_string(folder.run("rheum").trim_end()).unwrap();
    assert_eq!(page.matches("<figure>").count(), rheum_video::BACKENDS.len());
    assert_eq!(page.matches("<audio ").count(), rheum_audio::Device::all().len());
}
