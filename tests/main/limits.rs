//! A small file that asks for too much is refused before the memory or the time is spent.

use std::fs::File;
use std::io::Write;

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use rheum_video::{Picture, Rgb};
use sha2::{Digest, Sha256};

use crate::support::{Folder, project_path};

/// Less than any of these files would take.
const ULIMITS: &str = "ulimit -v 400000; ulimit -t 20";

fn assert_refused(folder: &Folder, command: &str, words: [&str; 2]) {
    folder.write("try", format!("{ULIMITS}; exec '{}' {command}", env!("CARGO_BIN_EXE_rheum")));
    let (status, message) = folder.outcome("sh try");
    assert!(status == 2 && words.iter().all(|it| message.contains(it)), "{command}: {message}");
}

/// One of the good files, with other bytes at `offset` from the first `mark` in it.
fn altered(seed: &str, mark: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = std::fs::read(project_path("testdata/seeds").join(seed)).unwrap();
    let start = (0..file.len()).find(|&at| file[at..].starts_with(mark)).unwrap() + offset;
    file[start..][..bytes.len()].copy_from_slice(bytes);
    file
}

#[test]
fn a_picture_or_film_is_refused_from_its_header() {
    let side = 30_000_u32;
    let (big, little) = (side.to_be_bytes(), side.to_le_bytes());
    let mut png = altered("indexed.png", b"IHDR", 4, &[big, big].concat());
    let mut crc = flate2::Crc::new();
    crc.update(&png[12..29]);
    png[29..33].copy_from_slice(&crc.sum().to_be_bytes());
    let (big_pair, little_pair) = (big[2..].repeat(2), little[..2].repeat(2));
    let folder = Folder::new();
    for (name, file) in [
        ("a.png", png),
        ("a.gif", altered("still.gif", b"GIF", 6, &little_pair)),
        ("a.bmp", altered("runs.bmp", b"BM", 18, &little.repeat(2))),
        ("a.pcx", altered("indexed.pcx", b"", 8, &little_pair)),
        ("a.lbm", altered("planes.lbm", b"BMHD", 8, &big_pair)),
        ("a.jpg", altered("plain.jpg", b"\xff\xc0", 5, &big_pair)),
        ("a.fli", altered("film.fli", b"", 8, &little_pair)),
    ] {
        folder.write(name, file);
        assert_refused(&folder, &format!("convert {name} -o out.gif"), [name, "3000"]);
    }
}

#[test]
fn what_would_unpack_to_too_much_is_refused() {
    let (folder, spaces) = (Folder::new(), vec![b' '; 33 << 20]);
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(b"Vgm ").and_then(|()| gzip.write_all(&spaces)).unwrap();
    folder.write("a.vgz", gzip.finish().unwrap().repeat(20));
    assert_refused(&folder, "play a.vgz -o out.wav", ["a.vgz", "32 M"]);

    folder.run("rheum new tea");
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(&spaces).unwrap();
    let part = zlib.finish().unwrap();
    let parts = [&(part.len() as u32).to_le_bytes()[..], &part].concat().repeat(3);
    for (kind, command) in [("game", "run a.game"), ("save", "run tea --load a.save")] {
        let (name, heading) = (format!("a.{kind}"), format!("rheum-{kind} 1\n"));
        folder.write(&name, [heading.as_bytes(), &Sha256::digest(&parts), &parts].concat());
        let command = format!("{command} --headless --ticks 1");
        assert_refused(&folder, &command, [&name, "32 MB"]);
    }
}

#[test]
fn too_large_a_file_too_long_a_time_and_too_deep_a_nest_are_refused() {
    let folder = Folder::new();
    File::create(folder.path("huge.png")).unwrap().set_len(513 << 20).unwrap();
    assert_refused(&folder, "convert huge.png -o out.png", ["huge.png", "512 MB"]);
    folder.write("a.trace", "rheum-trace 1\ndevice tandy\nend 99999999999999\n");
    assert_refused(&folder, "play a.trace -o out.wav", ["a.trace", "4 hours"]);
    folder.run("rheum new tea");
    folder.write("tea/a.walk", "game .\nwait 99999 minutes\n");
    assert_refused(&folder, "test tea/a.walk", ["a.walk", "4 hours"]);
    folder.write("tea/a.rheum", format!("constant deep is {}", "(".repeat(1_000_000)));
    assert_refused(&folder, "check tea", ["a.rheum", "deep"]);
}

/// A file of so many megabytes that begins with `start`, and takes no room on the disk.
fn write_sparse(folder: &Folder, name: &str, start: &[u8], megabytes: u64) {
    let mut file = File::create(folder.path(name)).unwrap();
    file.write_all(start).and_then(|()| file.set_len(megabytes << 20)).unwrap();
}

/// The start of a 16-bit mono WAV file, whose sound is all that follows.
fn wav_header() -> Vec<u8> {
    let format = b"fmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0";
    [&b"RIFF\xff\xff\xff\xffWAVE"[..], format, b"data\xff\xff\xff\xff"].concat()
}

/// A run-length BMP of 100 million pixels, in about a kilobyte.
fn vast_picture() -> Vec<u8> {
    altered("runs.bmp", b"BM", 18, &10_000_u32.to_le_bytes().repeat(2))
}

/// A declaration so many times, with a number for each `#`.
fn repeated(declaration: &str, count: usize) -> String {
    let line = |number: usize| declaration.replace('#', &number.to_string());
    (0..count).map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_game_that_would_take_too_much_is_refused_before_it_is_loaded() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("game")).unwrap();
    for number in 0..6 {
        write_sparse(&folder, &format!("game/{number}.bin"), b"", 200);
        folder.write(&format!("game/{number}.bmp"), vast_picture());
    }
    write_sparse(&folder, "game/a.wav", &wav_header(), 100);
    let sheet = Picture::indexed(200, 200, vec![1; 40_000], vec![Rgb::WHITE; 256]).unwrap();
    folder.write("game/a.png", sheet.to_png());
    for (declaration, count) in [
        ("cursor c# \"#.bin\"", 6),
        ("film f# \"#.bin\"", 6),
        ("font f# \"#.bin\"", 6),
        ("sound s# \"#.bin\"", 6),
        ("costume c# \"#.bin\"", 6),
        ("cursor c# \"#.bmp\"", 6),
        ("cursor c# \"0.bmp\" part 0,0 8000,8000", 7),
        ("room r# { background \"0.bmp\" }", 9),
        ("sound s# \"a.wav\"", 10),
        ("costume c# { sheet \"a.png\" cell 1,1 }", 40),
    ] {
        folder.write("game/a.rheum", repeated(declaration, count));
        assert_refused(&folder, "build game -o a.game", ["a.rheum", "1024 MB"]);
    }
    for number in 0..70 {
        write_sparse(&folder, &format!("game/{number}.rheum"), b"", 16);
    }
    assert_refused(&folder, "build game -o a.game", [".rheum", "1024 MB"]);
}

#[test]
fn so_is_a_built_game() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("game")).unwrap();
    let mut small_sound = wav_header();
    small_sound.extend([0; 100]);
    let mut large_sound = wav_header();
    large_sound.resize(8 << 20, 0);
    let picture = std::fs::read(project_path("testdata/seeds/runs.bmp")).unwrap();
    for (declaration, count, small, large) in [
        ("cursor c# \"#\"", 6, picture, vast_picture()),
        ("sound s# \"#\"", 65, small_sound, large_sound),
    ] {
        folder.write("game/a.rheum", repeated(declaration, count));
        (0..count).for_each(|number| folder.write(&format!("game/{number}"), &small));
        folder.run("rheum build game -o a.game");
        folder.write("a.game", with_every_file_replaced(&folder.read("a.game"), &large));
        assert_refused(&folder, "run a.game --headless --ticks 1", ["a.game", "1024 MB"]);
    }
}

fn with_every_file_replaced(game: &[u8], file: &[u8]) -> Vec<u8> {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::fast());
    zlib.write_all(file).unwrap();
    let packed = zlib.finish().unwrap();
    let (heading, rest) = game.split_at(game.iter().position(|&it| it == b'\n').unwrap() + 1);
    let (mut rest, mut parts) = (&rest[32..], Vec::new());
    while let Some((length, after)) = rest.split_first_chunk() {
        let part;
        (part, rest) = after.split_at(u32::from_le_bytes(*length) as usize);
        // The index and the program come first.
        let part = if parts.len() < 2 { part } else { &packed };
        parts.push([&(part.len() as u32).to_le_bytes()[..], part].concat());
    }
    let body = parts.concat();
    [heading, &Sha256::digest(&body), &body].concat()
}
