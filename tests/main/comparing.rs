//! `rheum compare`, as files. The page is tried in a browser elsewhere.

use rheum_video::Rgb;

use crate::sound::scale;
use crate::support::Folder;

#[test]
fn a_sheet_has_the_listed_modes_at_one_size() {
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
    let [_, (640, Rgb([red, _, blue])), _, (640, Rgb::WHITE), _] = runs[..] else {
        panic!("{runs:?}")
    };
    assert!(red > 200 && blue < 50);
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
