//! Our memory and our DOS programs, as DOSBox shows them.

use rheum_video::{BACKENDS, Picture, Rgb, Screen, Settings, backend};

use crate::support::{Folder, difference, gradient};

const SHOT: &str = "@../shared/tools/dosbox-shot";

/// Each mode whose dump DOSBox can be given, and the machine that has it.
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

/// The other modes, with each machine on which their programs work in a different way. The two
/// composite modes are not here, since DOSBox only imitates that monitor.
const MORE_MACHINES: [(&str, &[&str]); 5] = [
    ("cga160", &["cga", "ega", "svga_s3"]),
    ("ega350", &["ega", "svga_s3"]),
    ("vga480", &["svga_s3"]),
    ("modex", &["svga_s3"]),
    ("svga", &["svga_s3"]),
];

fn folder_with_a_picture() -> Folder {
    assert_eq!(MACHINES.len() + MORE_MACHINES.len() + 2, BACKENDS.len());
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
        let cga_palette = if mode == "cga" { "--palette 1-high" } else { "" };
        assert_same(
            &folder,
            &format!("--video {mode} {cga_palette}"),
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
        ("cga --palette 0-low --background light-blue", "ega"),
        ("cga --palette 5-high --background 6", "svga_s3"),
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

/// A screen of random dots in random colours, as far as the mode has any choice of those.
fn noise(mode: &str) -> Screen {
    let mut random = fastrand::Rng::with_seed(9);
    let mut screen = Screen::new(backend(mode).unwrap(), &Settings::default()).unwrap();
    let byte =
        |at| if mode == "cga160" && at % 2 == 0 { random.u8(0xDB..=0xDF) } else { random.u8(..) };
    screen.load_dump(&(0..screen.dump().len()).map(byte).collect::<Vec<_>>()).unwrap();
    if let Some(levels) = screen.dump_dac() {
        let level = |_| if mode == "ega350" { 21 * random.u8(..4) } else { random.u8(..64) };
        screen.load_dac(&levels.iter().map(level).collect::<Vec<_>>()).unwrap();
    }
    screen
}

/// Compares `ours` with DOSBox's picture, in which each dot may be a block of pixels.
fn assert_shot(folder: &Folder, arguments: &str, ours: &Picture) {
    folder.run(&format!("{SHOT} {arguments} theirs.png --seconds 1"));
    let theirs = folder.picture("theirs.png");
    let (across, down) = (theirs.width() / ours.width(), theirs.height() / ours.height());
    let (width, height) = (ours.width() * across, ours.height() * down);
    let enlarged =
        (0..width * height).map(|at| ours.rgb_at(at % width / across, at / width / down));
    let enlarged = Picture::true_colour(width, height, enlarged.collect()).unwrap();
    assert_eq!(difference(&enlarged, &theirs), None, "{arguments}");
}

#[test]
#[ignore = "needs ../shared and DOSBox"]
fn an_exe_shows_every_dot_of_the_other_modes() {
    let folder = Folder::new();
    for (mode, machines) in MORE_MACHINES {
        let screen = noise(mode);
        folder.write(mode, screen.to_dos_exe());
        for machine in machines {
            assert_shot(&folder, &format!("{machine} {mode}"), &screen.show().unwrap().picture);
        }
    }
}

#[test]
#[ignore = "needs ../shared and DOSBox"]
fn a_later_card_shows_the_colours_that_a_cgas_registers_would() {
    let folder = Folder::new();
    folder.write("x.bin", noise("cga").dump());
    // An EGA has no composite output, so it shows what the CGA sends to an RGBI monitor.
    for (machine, mode, on_rgbi, flags) in [
        ("ega", "cga-mono", "cga-mono", "--reg 3d9=0e"),
        ("svga_s3", "cga-mono", "cga-mono", "--reg 3d9=06"),
        ("ega", "cga-composite4", "cga", "--palette 0-high --background 9"),
    ] {
        folder.run(&format!("rheum convert x.bin --video {mode} {flags} -o x.exe"));
        folder.run(&format!("rheum convert x.bin --video {on_rgbi} {flags} --raw -o ours.png"));
        assert_shot(&folder, &format!("{machine} x.exe"), &folder.picture("ours.png"));
    }
}

/// Assembles a program that makes some change to the machine, and then runs another.
fn write_launcher(folder: &Folder, name: &str, definitions: &str) {
    folder.run(&format!("nasm @testdata/dos/launcher.asm {definitions} -o {name}"));
}

#[test]
#[ignore = "needs ../shared and DOSBox"]
fn a_super_vga_may_have_another_window_granule_and_line_length() {
    let (folder, screen) = (Folder::new(), noise("svga"));
    folder.write("x.exe", screen.to_dos_exe());
    write_launcher(&folder, "odd.com", "-DODD_VESA -DPROGRAM='x.exe'");
    assert_shot(&folder, "--file x.exe svga_s3 odd.com", &screen.show().unwrap().picture);
}

/// Runs each of `programs` on a machine, and gives what it printed and whether it failed.
fn outcomes(folder: &Folder, machine: &str, programs: &[&str]) -> Vec<(String, bool)> {
    let lines = programs
        .iter()
        .enumerate()
        .map(|(at, program)| format!("{program} > {at}.TXT\nif errorlevel 1 md FAILED{at}\n"));
    let script = lines.collect::<Vec<_>>().concat();
    folder.write(
        "a.conf",
        format!(
            "[dosbox]\nmachine={machine}\n[cpu]\ncycles=20000\n[mixer]\nnosound=true\n\
             [autoexec]\nmount c .\nc:\n{script}exit\n"
        ),
    );
    folder.run("env HOME=. SDL_VIDEODRIVER=dummy timeout 60 dosbox -conf a.conf");
    let outcome = |at| {
        let failed = std::fs::remove_dir(folder.path(&format!("FAILED{at}"))).is_ok();
        (folder.text(&format!("{at}.TXT")), failed)
    };
    (0..programs.len()).map(outcome).collect()
}

#[test]
#[ignore = "needs DOSBox"]
fn a_program_says_what_the_machine_lacks_and_fails() {
    let folder = Folder::new();
    for mode in ["hercules", "cga", "cga160", "tandy", "ega", "ega350", "vga", "modex", "svga"] {
        folder.write(&format!("{mode}.exe"), noise(mode).to_dos_exe());
    }
    folder.write("full.com", noise("vga").to_dos_com().unwrap());
    for (name, definitions) in [
        ("tight.com", "-DFREE_PARAGRAPHS=1030h -DPROGRAM='full.com'"),
        ("enough.com", "-DFREE_PARAGRAPHS=10C0h -DPROGRAM='full.com'"),
        ("ega64.com", "-DEGA_MEMORY=0 -DEGA_SWITCHES=9 -DPROGRAM='ega350.exe'"),
        ("ega200.com", "-DEGA_MEMORY=3 -DEGA_SWITCHES=7 -DPROGRAM='ega350.exe'"),
        ("vesa256.com", "-DVESA_MEMORY=4 -DPROGRAM='svga.exe'"),
        ("vesa320.com", "-DVESA_MEMORY=5 -DPROGRAM='svga.exe'"),
    ] {
        write_launcher(&folder, name, definitions);
    }
    let cases: [(&str, &[_]); 5] = [
        ("hercules", &[("cga", Some("a colour screen")), ("cga160", Some("a colour screen"))]),
        (
            "cga",
            &[
                ("hercules", Some("a Hercules card")),
                ("tandy", Some("a Tandy 1000")),
                ("ega", Some("an EGA or a VGA")),
            ],
        ),
        (
            "ega",
            &[
                ("vga", Some("a VGA")),
                ("modex", Some("a VGA")),
                ("ega64", Some("128 KB of video memory")),
                ("ega200", Some("a monitor with 350 lines")),
            ],
        ),
        ("vgaonly", &[("svga", Some("a Super VGA with VESA mode 101h"))]),
        (
            "svga_s3",
            &[
                ("tight", Some("more free memory")),
                ("enough", None),
                ("vesa256", Some("more video memory")),
                ("vesa320", None),
            ],
        ),
    ];
    for (machine, cases) in cases {
        let (programs, needs): (Vec<_>, Vec<_>) = cases.iter().copied().unzip();
        let outcome = |needs: Option<&str>| {
            (
                needs.map(|it| format!("This picture needs {it}.\r\n")).unwrap_or_default(),
                needs.is_some(),
            )
        };
        let expected: Vec<_> = needs.into_iter().map(outcome).collect();
        assert_eq!(outcomes(&folder, machine, &programs), expected, "{machine}");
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
    for (mode, machine) in MACHINES.into_iter().chain([("cga160", "cga"), ("cga160", "svga_s3")]) {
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
