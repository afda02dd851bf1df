//! Whatever is wrong gets one line, exit status 2, and no output.

use crate::sound::scale;
use crate::support::Folder;

fn folder_with_files() -> Folder {
    let folder = Folder::new();
    folder.copy("testdata/video/harbour.png", "a.png");
    folder.write("a.mid", scale("", &[60]));
    folder.write("cut.png", &folder.read("a.png")[..300]);
    folder.write("cut.mid", &folder.read("a.mid")[..30]);
    folder.write("empty.png", "");
    folder.write("words.txt", "Neither a picture nor a tune.\n");
    folder.write("short.bin", [0; 100]);
    folder.write("vga.bin", vec![0; 64_000]);
    folder.write("cga.bin", vec![0; 16_384]);
    folder.write("late.trace", "rheum-trace 1\ndevice tandy\n9 c0 90\n5 c0 9f\nend 10\n");
    folder
}

fn assert_refused(cases: &[(&str, &[&str])]) {
    let folder = folder_with_files();
    for (line, words) in cases {
        let message = folder.refusal(&format!("rheum {line}"));
        assert!(words.iter().all(|word| message.contains(word)), "{line}: {message}");
    }
}

#[test]
fn a_bad_file_is_named_with_the_cause() {
    assert_refused(&[
        ("convert missing.png -o o.png", &["missing.png"]),
        ("convert empty.png -o o.png", &["empty.png", "is empty"]),
        ("convert cut.png -o o.png", &["cut.png", "PNG"]),
        ("convert words.txt -o o.png", &["words.txt", "not a"]),
        ("convert short.bin -o o.png", &["short.bin", "--video"]),
        ("convert short.bin --video cga -o o.png", &["short.bin", "16384 bytes, not 100"]),
        ("convert vga.bin --video vga -o o.png", &["vga.bin", "vga.pal"]),
        ("convert cga.bin --video cga --reg 123=00 -o o.png", &["cga.bin", "123"]),
        ("play cut.mid -o o.wav", &["cut.mid"]),
        ("play a.png -o o.wav", &["a.png", "not a MIDI"]),
        ("play late.trace -o o.wav", &["late.trace", "line 4", "earlier"]),
        ("play a.mid --bank words.txt -o o.wav", &["words.txt", "line 1"]),
        ("compare a.png words.txt -o o.html", &["words.txt", "neither"]),
        ("view a.png --music cut.mid", &["cut.mid"]),
    ]);
}

#[test]
fn an_output_that_cannot_be_made_is_named() {
    assert_refused(&[
        ("convert a.png -o o.jpg", &["o.jpg", ".png, .bin, .com, .exe, .gif"]),
        ("convert a.png -o nowhere/o.png", &["nowhere/o.png"]),
        ("convert a.png -o a.png", &["a.png", "also an input"]),
        ("convert a.png cut.png -o o.png", &["o.png", "folder"]),
        ("play a.mid --loops forever -o o.wav", &["o.wav", "forever"]),
        ("play a.mid --loops 4000000000 -o o.trace", &["o.trace", "4 hours"]),
        ("compare a.png a.mid -o o.png", &["a.mid", ".html"]),
    ]);
}

#[test]
fn a_flag_that_does_not_apply_says_so() {
    assert_refused(&[
        (
            "convert a.png --video ega --palette 0-low -o o.png",
            &["--palette", "ega", "--video cga"],
        ),
        ("convert a.png --video hercules --dither lucas-v3 -o o.png", &["lucas-v3", "hercules"]),
        ("convert a.png --video cga --reg 3d9=00 -o o.png", &["--reg", "a.png"]),
        ("convert cga.bin --video cga --dither none -o o.png", &["--dither", "cga.bin"]),
        ("play a.mid --sound adlib --psg sn76496 -o o.wav", &["--psg", "--sound tandy"]),
        ("play a.mid --tick-rate 280 -o o.wav", &["--tick-rate", "a.mid"]),
        ("play a.mid --raw -o o.trace", &["--raw"]),
    ]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_machine_with_no_display_or_sound_is_told_how_to_write_files() {
    assert_refused(&[
        ("view a.png", &["no display", "rheum convert"]),
        ("play a.mid", &["no sound device", "-o out.wav"]),
    ]);
}

#[test]
fn a_failure_leaves_the_old_output_alone() {
    let folder = folder_with_files();
    folder.write("old.vgm", "Vgm precious");
    folder.refusal("rheum play a.mid --sound speaker -o old.vgm");
    assert_eq!(folder.text("old.vgm"), "Vgm precious");
}
