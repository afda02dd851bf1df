//! `rheum play` to the files that DOS machines and other players take.

use std::time::Duration;

use rheum_audio::{Log, LogOptions};

use crate::sound::{Sound, sampled_scale, scale};
use crate::support::Folder;

const CASES: &str = "@testdata/cases/sound";
const LISTEN: &str = "@../shared/tools/dosbox-listen";
const KEYS: [u8; 4] = [60, 64, 67, 72];

fn folder_with_a_scale() -> Folder {
    let folder = Folder::new();
    folder.write("a.mid", scale("$1 Scale", &KEYS));
    folder
}

fn written(folder: &Folder, arguments: &str, name: &str) -> Log {
    folder.run(&format!("rheum play {arguments} -o {name}"));
    Log::read(&folder.read(name), LogOptions::for_extension(&name[name.len() - 3..])).unwrap()
}

fn millis(time: Duration) -> u128 {
    (time.as_micros() + 500) / 1000
}

#[test]
fn loops_plays_the_intro_once_for_every_kind_of_music() {
    let folder = Folder::new();
    for (name, seconds) in
        [("markers.mid", 5.0), ("cc111.mid", 5.0), ("short.mid", 4.0), ("looped.vgm", 3.0)]
    {
        let length = |loops| {
            written(&folder, &format!("{CASES}/{name} --loops {loops}"), "a.vgm").duration()
        };
        let [twice, thrice] = [2, 3].map(|loops| length(loops).as_secs_f64());
        // The last note may end before its bar does, or ring on after it.
        assert!((seconds - 0.3..seconds + 2.0).contains(&twice), "{name}: {twice}");
        let pass = if name == "looped.vgm" { 1.0 } else { 2.0 };
        assert!((thrice - twice - pass).abs() < 0.01, "{name}: {twice} {thrice}");
    }
}

#[test]
fn a_vgm_loops_as_its_source_does_unless_it_is_written_out() {
    let folder = folder_with_a_scale();
    folder.write("a.wav", sampled_scale(&KEYS));
    let loop_of = |arguments: &str| {
        let log = written(&folder, &arguments.replace('*', CASES), "a.vgz");
        log.loop_range()
            .filter(|_| log.has_own_loop())
            .map(|it| (millis(it.start), millis(log.loop_duration())))
    };
    for device in ["adlib", "cms", "tandy"] {
        for (name, intro) in [("bar", 0), ("short", 0), ("markers", 1000), ("cc111", 1000)] {
            let (start, length) = loop_of(&format!("*/{name}.mid --sound {device}")).unwrap();
            assert!(
                length == 2000 && (intro..intro + 2000).contains(&start),
                "{name} {device}: {start} {length}"
            );
        }
    }
    assert_eq!(loop_of("*/looped.vgm"), Some((1000, 1000)));
    assert_eq!(loop_of("*/looped.vgm --frame-rate 60"), Some((1000, 1000)));
    assert_eq!(loop_of("*/ym3526.vgm --loops forever"), Some((0, 1000)));
    assert_eq!(loop_of("a.wav --sound tandy --loops forever").map(|it| it.1), Some(2000));
    for arguments in ["*/bar.mid --loops 1", "*/looped.vgm --loops 2", "*/ym3526.vgm", "a.wav"] {
        assert_eq!(loop_of(arguments), None, "{arguments}");
    }
}

#[test]
fn a_samples_loop_is_its_vgms() {
    let folder = Folder::new();
    for device in ["adlib", "cms", "tandy"] {
        let source = format!("{CASES}/smpl.wav --sound {device} --loops");
        written(&folder, &format!("{CASES}/smpl.wav --sound {device}"), "a.vgm");
        folder.run(&format!("rheum play {source} 4 -o direct.wav"));
        folder.run("rheum play a.vgm --loops 4 -o looped.wav");
        let [direct, looped] =
            ["direct.wav", "looped.wav"].map(|it| Sound::from_wav(&folder.read(it)));
        let count = (direct.seconds() * 2.0) as usize;
        assert_eq!(looped.keys(count), direct.keys(count), "{device}");
    }
}

#[test]
fn an_imf_has_the_speed_of_its_extension_and_the_length_of_its_bars() {
    let folder = folder_with_a_scale();
    for (flags, name, length) in [
        ("", "a.imf", 2000),
        ("", "a.wlf", 2000),
        ("--tick-rate 280", "a.imf", 1000),
        ("--frame-rate 350", "a.wlf", 1000),
    ] {
        let log = written(&folder, &format!("a.mid {flags}"), name);
        assert_eq!(
            (millis(log.loop_duration()), log.title()),
            (length, Some("$1 Scale")),
            "{flags} {name}"
        );
    }
    folder.run("rheum play a.mid -o a.wlf");
    folder.run("rheum play a.wlf --loops 2 -o a.wav");
    assert_eq!(Sound::from_wav(&folder.read("a.wav")).keys(8), KEYS.repeat(2));
    let (_, note) = folder.outcome(&format!("rheum play {CASES}/markers.mid -o b.imf"));
    assert!(note.contains("b.imf: IMF has no loop point"), "{note}");
}

#[test]
fn what_a_format_cannot_hold_is_refused_and_other_files_are_kept() {
    let folder = folder_with_a_scale();
    folder.write("a.wav", sampled_scale(&KEYS));
    folder.write("notes.imf", "Some notes on IMF.\n");
    folder.write("tune.com", folder.read("a.mid"));
    let mut archive = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut archive, b"Some notes.").unwrap();
    folder.write("notes.vgz", archive.finish().unwrap());
    folder.copy("testdata/seeds/bank.wopl", "a.wopl");
    for (arguments, cause) in [
        ("a.wav -o a.com", "a.com: a DOS player is too slow for sampled sound"),
        ("a.wav -o a.imf", "a.imf: an IMF file is too slow for sampled sound"),
        ("a.wav --frame-rate 60 -o a.vgm", "too slow for sampled sound"),
        ("a.mid --sound adlib+dac -o a.exe", "no DOS machine has it"),
        ("a.mid --sound tandy -o a.wlf", "a.wlf: an IMF file holds only music for adlib"),
        ("a.mid --frame-rate 60 -o a.com", "--frame-rate"),
        ("a.mid --tick-rate 280 -o a.vgm", "--tick-rate"),
        ("a.mid --loops forever -o b.wav", "cannot hold --loops forever"),
        ("a.mid --sound speaker --loops 5000 -o a.com", "use .exe"),
        ("a.mid -o notes.imf", "not an IMF log"),
        ("a.mid -o notes.vgz", "not a VGM log"),
        ("a.mid --tick-rate 280 --frame-rate 560 -o a.imf", "both give the speed"),
        ("a.wopl -o a.vgm", "a.wopl: this is an AdLib bank"),
        ("a.mid -o tune.com", "not a .com program"),
    ] {
        let refusal = folder.refusal(&format!("rheum play {arguments}"));
        assert!(refusal.contains(cause), "{arguments}: {refusal}");
    }
    for name in ["a.com", "a.exe", "a.imf", "a.vgz"].repeat(2) {
        folder.run(&format!("rheum play a.mid -o {name}"));
    }
}

#[test]
#[ignore = "needs adplay"]
fn adplug_plays_our_imf_and_our_frames_in_time() {
    let folder = folder_with_a_scale();
    for (flags, name) in [("", "a.imf"), ("", "a.wlf"), ("--frame-rate 60", "a.vgm")] {
        folder.run(&format!("rheum play a.mid --loops 3 {flags} -o {name}"));
        folder.run(&format!(
            "adplay --once --output=disk --device=a.wav --16bit --mono --freq=44100 {name}"
        ));
        assert_eq!(Sound::from_wav(&folder.read("a.wav")).keys(12), KEYS.repeat(3), "{name}");
    }
}

/// Runs a program in DOSBox with some arguments, and presses a key after 5.2 s. Gives what was heard
/// and printed.
fn listen(
    folder: &Folder,
    device: &str,
    program: &str,
    tail: &str,
    cycles: u32,
) -> (Sound, String) {
    let defines = format!("-DPROGRAM='{program}' -DTAIL='{tail}' -DKEY_TICKS=95");
    folder.run(&format!("nasm {defines} @testdata/dos/key-presser.asm -o keys.com"));
    let printed =
        folder.run(&format!("{LISTEN} {device} keys.com a.wav --file {program} --cycles {cycles}"));
    (Sound::from_wav(&folder.read("a.wav")), printed)
}

/// Four notes of a quarter of a second, with as long a rest after each.
fn detached_scale() -> Vec<u8> {
    let mut file = scale("$1 Scale", &KEYS);
    let notes = file.len() - 4 - 8 * KEYS.len();
    for note in 0..KEYS.len() {
        file[notes + 8 * note + 4] = 48;
        file[notes + 8 * note + 8] = 48;
    }
    file
}

/// The frequency near `hz` at which some samples at 48 kHz are strongest, in cents from it.
fn cents_from(hz: f64, samples: &[f64]) -> i32 {
    let strength = |cents: i32| {
        let step = std::f64::consts::TAU * hz * (f64::from(cents) / 1200.0).exp2() / 48_000.0;
        let turns = (0..).zip(samples).map(|(at, it)| ((step * f64::from(at)).sin_cos(), it));
        let (x, y) =
            turns.fold((0.0, 0.0), |(x, y), ((sin, cos), it)| (x + sin * it, y + cos * it));
        f64::hypot(x, y)
    };
    (-40..=40).map(|it| (strength(it), it)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
}

fn assert_plays_loops_and_stops(device: &str) {
    let folder = Folder::new();
    folder.write("a.mid", detached_scale());
    folder.run(&format!("rheum play a.mid --sound {device} -o a.com"));
    let (sound, printed) = listen(&folder, device, "a.com", "", 300);
    assert!(printed.starts_with("$1 Scale\nPress a key to stop.\n"), "{device}: {printed}");
    let (_, ticks) = printed.split_once("exited with code 0; BIOS ticks: ").expect(&printed);
    let ticks: Vec<f64> = ticks.split(' ').filter_map(|it| it.parse().ok()).collect();
    let seconds = sound.seconds() - ticks[0] / 18.2065;
    assert!(
        (95.0..99.0).contains(&ticks[0]) && (0.5..1.2).contains(&seconds),
        "{device}: {printed}"
    );
    assert!((17.0..=19.0).contains(&ticks[1]), "{device}: {printed}");

    let slopes: Vec<f64> = sound.samples.windows(2).map(|it| (it[1] - it[0]).abs()).collect();
    let steepest = slopes.iter().copied().fold(0.0, f64::max);
    let edges: Vec<usize> = (0..slopes.len()).filter(|&at| slopes[at] > steepest / 8.0).collect();
    let notes = edges.chunk_by(|a, b| b - a < 2400).filter(|edges| edges.len() > 40);
    let starts: Vec<usize> = notes.map(|edges| edges[0]).collect();
    assert_eq!(starts.len(), 11, "{device}: {starts:?}");
    let (mut worst_millis, mut worst_cents) = (0f64, 0);
    // DOSBox may start the first note late, and the key cuts the last one short.
    for (note, &start) in starts.iter().enumerate().take(10).skip(1) {
        let late = (start - starts[1]) as f64 / 48.0 - 500.0 * (note - 1) as f64;
        let hz = 440.0 * ((f64::from(KEYS[note % 4]) - 69.0) / 12.0).exp2();
        worst_millis = worst_millis.max(late.abs());
        worst_cents = worst_cents.max(cents_from(hz, &sound.samples[start + 1500..][..9000]).abs());
    }
    println!("{device}: within {worst_cents} cents and {worst_millis:.1} ms");
    assert!(worst_cents <= 6 && worst_millis < 10.0, "{device}: {worst_cents} {worst_millis}");
    assert!(slopes[slopes.len() - 19_200..].iter().all(|&it| it < 0.0005), "{device} sounds on");
}

/// A Tandy log whose loop, of two notes, lies beyond 100 KB of writes to a silent voice.
fn long_log() -> Vec<u8> {
    let filler = [[0x50, 0xC1, 0x50, 0xC2].repeat(100), vec![0x61, 88, 0]].concat().repeat(500);
    let note = |low, high| [0x50, low, 0x50, high, 0x50, 0x90, 0x61, 0x22, 0x56];
    let mut file = b"Vgm ".to_vec();
    file.resize(0x40, 0);
    for (at, field) in [(0x08, 0x150), (0x0C, 3_579_545), (0x1C, 0x24 + filler.len() as u32)] {
        file[at..at + 4].copy_from_slice(&field.to_le_bytes());
    }
    [&file[..], &filler, &note(0x8E, 0x0F), &note(0x8A, 0x0A), &[0x66]].concat()
}

#[test]
#[ignore = "needs ../shared and DOSBox"]
fn every_player_is_in_tune_and_in_time_on_an_xt_and_leaves_the_machine_as_it_was() {
    std::thread::scope(|scope| {
        for device in ["speaker", "cms", "adlib", "tandy"] {
            scope.spawn(move || assert_plays_loops_and_stops(device));
        }
    });
}

#[test]
#[ignore = "needs ../shared and DOSBox"]
fn players_hold_long_tunes_end_by_themselves_and_say_what_they_lack() {
    let run = |arguments: &str, device, program: &str, tail| {
        let folder = folder_with_a_scale();
        folder.write("long.vgm", long_log());
        folder.run(&format!("rheum play {arguments} -o {program}"));
        listen(&folder, device, program, tail, 3000)
    };
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let (sound, printed) = run("long.vgm", "tandy", "a.exe", "c0");
            assert!(printed.contains("exited with code 0"), "{printed}");
            assert_eq!(sound.trimmed().keys(7), [69, 76, 69, 76, 69, 76, 69]);
        });
        scope.spawn(|| {
            let (sound, printed) = run("a.mid --loops 1", "adlib", "a.exe", "");
            assert!(printed.contains("exited with code 0") && sound.seconds() < 5.0, "{printed}");
            assert_eq!(sound.trimmed().keys(4), KEYS);
        });
        scope.spawn(|| {
            let (_, printed) = run("a.mid", "speaker", "a.com", "");
            assert!(
                printed.contains("This music needs an AdLib.") && printed.contains("code 1"),
                "{printed}"
            );
            let (_, printed) = run("a.mid --sound cms", "cms", "a.exe", "1F0");
            assert!(
                printed.contains("or the port: 220, 210") && printed.contains("code 1"),
                "{printed}"
            );
        });
    });
}
