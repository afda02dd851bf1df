//! `rheum palette`.

use rheum_video::{PaletteFile, Picture, Rgb, Rgbi};

use crate::sprites::art;
use crate::support::{Folder, gradient};

fn colours(folder: &Folder, name: &str) -> Vec<Rgb> {
    PaletteFile::decode(&folder.read(name)).unwrap().colours().to_vec()
}

#[test]
fn colours_that_fit_are_kept_exactly_after_the_reserved_ones_in_every_format() {
    let folder = Folder::new();
    let odd = [0x12_3457, 0x12_3456, 0x00_9392].map(Rgb::from_hex);
    folder.write("a.png", Picture::true_colour(3, 1, odd.into()).unwrap().to_png());
    folder.write("b.png", art(&["e.1e"]).to_png());
    folder.write("first.hex", "abcdef\n");
    let [black, blue, yellow] = [Rgbi::Black, Rgbi::Blue, Rgbi::Yellow].map(Rgbi::rgb);
    let expected = [Rgb::from_hex(0xab_cdef), black, blue, Rgb::WHITE, odd[0], odd[1], yellow];
    let flags = "--colours 7 --key 009392 --reserve first.hex --reserve 2 --reserve ffffff";
    for (output, start) in [
        ("x.gpl", &b"GIMP"[..]),
        ("x.pal", b"JASC"),
        ("x.pal --format riff", b"RIFF"),
        ("x.hex", b"abcdef"),
        ("x.txt", b";"),
        ("x.act", b"\xab"),
    ] {
        folder.run(&format!("rheum palette a.png b.png {flags} -o {output}"));
        assert!(folder.read(&output[..5]).starts_with(start), "{output}");
        assert_eq!(colours(&folder, &output[..5]), expected, "{output}");
    }
}

#[test]
fn a_small_sprite_keeps_its_colours_beside_a_large_picture() {
    let folder = Folder::new();
    folder.write("large.png", gradient(640, 400).to_png());
    folder.write("small.png", art(&["f4"]).to_png());
    folder.run("rheum palette large.png small.png --colours 16 --reserve 000000 -o x.gpl");
    let palette = colours(&folder, "x.gpl");
    assert_eq!((palette.len(), palette[0]), (16, Rgb::BLACK));
    for Rgb(wanted) in [Rgb::WHITE, Rgbi::Red.rgb()] {
        let is_near = |it: &Rgb| it.0.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 16);
        assert!(palette.iter().any(is_near), "{wanted:?} in {palette:?}");
    }
}

#[test]
fn a_dark_raw_palette_has_eight_bits_if_it_is_named_act() {
    let folder = Folder::new();
    folder.write("a.png", art(&["0"]).to_png());
    for (name, level) in [("dark.pal", 0x82), ("dark.act", 0x20)] {
        folder.write(name, [0x20; 48]);
        folder.run(&format!("rheum palette a.png --reserve {name} -o x.gpl"));
        assert_eq!(colours(&folder, "x.gpl")[0], Rgb([level; 3]));
    }
}

#[test]
fn what_makes_no_palette_is_refused_with_the_cause() {
    let folder = Folder::new();
    folder.write("a.png", art(&["12"]).to_png());
    folder.write("clear.png", art(&[".."]).to_png());
    folder.write("notes.txt", "Buy milk\n");
    folder.write("old.gpl", "GIMP Palette\n1 2 3\n");
    for (line, cause) in [
        ("a.png --colours 4 --reserve 16 -o x.gpl", "--reserve gives 16 entries"),
        ("a.png --reserve 300 -o x.gpl", "--reserve 300: a palette has at most 256"),
        ("a.png --reserve notes.txt -o x.gpl", "notes.txt: not a GIMP"),
        ("clear.png -o x.gpl", "every pixel is clear"),
        ("a.png -o x.doc", "x.doc: the output's name must end in one of .gpl"),
        ("a.png -o notes.txt", "notes.txt: this is not a palette"),
        ("a.png --reserve old.gpl -o old.gpl", "old.gpl: this is also an input"),
    ] {
        let message = folder.refusal(&format!("rheum palette {line}"));
        assert!(message.starts_with(cause), "{message}");
    }
}
