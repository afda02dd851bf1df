//! Our memory and our DOS programs, as DOSBox shows them.

use rheum_video::{Picture, Rgb};

use crate::support::{Folder, difference, gradient};

const SHOT: &str = "@../shared/tools/dosbox-shot";

/// Each mode but the composite, which DOSBox only imitates, and the machine that has it.
const MACHINES: [(&str, &str); 8] = [
    ("hercules", "hercules"),
    ("cga", "cga"),
    ("cga-mono", "cga"),
    ("tandy", "tandy"),
    ("ega", "ega"),
    ("ega640", "ega"),
    ("vga16", "svga_s3"),
    ("vga", "svga_s3"),
];

fn folder_with_a_picture() -> Folder {
    assert_eq!(MACHINES.len() + 1, rheum_video::BACKENDS.len());
    let folder = Folder::new();
    folder.write("in.png", gradient(320, 200).to_png());
    folder
}

/// Writes `output` and the raw picture, and compares that with what `shot` gives.
fn assert_same(folder: &Folder, flags: &str, output: &str, shot: &str) {
    folder.run(&format!("rheum convert in.png {flags} -o {output}"));
    folder.run(&format!("rheum convert in.png {flags} --raw -o ours.png"));
    folder.run(&format!("{SHOT} {shot}"));
    let [ours, theirs] =
        ["ours.png", "theirs.png"].map(|name| folder.picture(name)).map(|picture| {
            let lit = picture
                .colours()
                .map(|it| if it == Rgb::BLACK { it } else { Rgb::WHITE })
                .collect();
            let lit = Picture::true_colour(picture.width(), picture.height(), lit).unwrap();
            if flags.contains("hercules") { lit } else { picture }
        });
    assert_eq!(difference(&ours, &theirs), None, "{flags}");
}

#[test]
#[ignore = "needs ../shared and DOSBox"]
fn every_dump_shows_our_picture() {
    let folder = folder_with_a_picture();
    for (mode, _) in MACHINES {
        let palette = if mode.starts_with("vga") { "--palette x.pal" } else { "" };
        assert_same(
            &folder,
            &format!("--video {mode}"),
            "x.bin",
            &format!("--vram {mode} x.bin theirs.png {palette}"),
        );
    }
    for palette in ["0-low", "0-high", "1-low", "5-low", "5-high"] {
        let shot = format!("--vram cga x.bin theirs.png --palette {palette}");
        assert_same(&folder, &format!("--video cga --palette {palette}"), "x.bin", &shot);
    }
}

#[test]
#[ignore = "needs ../shared and DOSBox"]
fn every_program_shows_our_picture() {
    let folder = folder_with_a_picture();
    let more_cga = [
        ("cga --palette 0-low --background blue", "cga"),
        ("cga --palette 5-high --background 6", "cga"),
    ];
    for (mode, machine) in MACHINES.into_iter().chain(more_cga) {
        assert_same(
            &folder,
            &format!("--video {mode}"),
            "x.com",
            &format!("{machine} x.com theirs.png --seconds 1"),
        );
    }
}

/// Puts a key in the BIOS's buffer, and then runs the program that follows it in the file.
const KEY_PRESSER: &str = "
    cpu 8086
    org 100h
    mov ax, 40h
    mov es, ax
    mov word [es:1Eh], 3920h
    mov word [es:1Ah], 1Eh
    mov word [es:1Ch], 20h
    push cs
    pop es
    mov sp, stack
    mov bx, 100h
    mov ah, 4Ah
    int 21h
    mov [block + 4], cs
    mov bx, block
    mov dx, name
    mov ax, 4B00h
    int 21h
    mov dx, words
    mov ah, 9
    int 21h
    int 20h
block: dw 0, 80h, 0, 0, 0, 0, 0
name: db 'X.COM', 0
words: db 'Back in text mode$'
    times 256 db 0
stack:
";

#[test]
#[ignore = "needs ../shared and DOSBox"]
fn a_key_ends_every_program_and_brings_back_text() {
    let folder = folder_with_a_picture();
    folder.write("key.asm", KEY_PRESSER);
    folder.run("nasm key.asm -o key.com");
    for (mode, machine) in MACHINES {
        folder.run(&format!("rheum convert in.png --video {mode} --dither ordered -o x.com"));
        folder.run(&format!("{SHOT} {machine} key.com text.png --file x.com"));
        let text = folder.picture("text.png");
        let lit: Vec<_> =
            text.colours().enumerate().filter(|(_, colour)| *colour != Rgb::BLACK).collect();
        let last_line = lit.last().map(|(at, _)| at / text.width());
        assert!(
            text.width() >= 640 && lit.len() > 200 && last_line < Some(16),
            "{mode}: {last_line:?}"
        );
    }
}
