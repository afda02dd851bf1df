//! The speed and memory of the whole program. Each time includes starting it and reading its files.

#[path = "program/scale.rs"]
mod scale;

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use rheum_bench::{Goal, fastest, is_wanted, race, report, report_speed};
use serde_json::Value;
use tempfile::TempDir;
use wait4::Wait4;

const PROJECT: &str = env!("CARGO_MANIFEST_DIR");
/// Names the photograph to convert.
const PHOTO_VARIABLE: &str = "RHEUM_BENCH_PHOTO";
const MODES: [&str; 4] = ["vga", "ega", "cga", "hercules"];
/// One of the demo's rooms and costumes, for games that are written here.
const SCENERY: &str = r#"
costume wren {
  sheet "wren.png" cell 44,58
  animation stand frame 21
  animation walk frames 22 to 27 every 6 ticks
}
room quay { background "harbour.png"; z-plane 1 "harbour-lamps.png"; box floor 0,100 319,100 319,143 0,143 scale 88% to 100% }
"#;

/// A folder to run commands in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With a game of this source in it, and the files that [`SCENERY`] needs.
    fn with_game(source: &str) -> Self {
        let folder = Self::new();
        for path in ["costumes/wren.png", "rooms/harbour.png", "rooms/harbour-lamps.png"] {
            let path = Path::new(PROJECT).join("demo").join(path);
            fs::copy(&path, folder.0.path().join(path.file_name().unwrap())).unwrap();
        }
        fs::write(folder.0.path().join("game.rheum"), [SCENERY, source].concat()).unwrap();
        folder
    }

    /// A command line, split at spaces. A word that starts with `@` is a path in the project.
    fn command(&self, line: &str) -> Command {
        let word =
            |it: &str| it.strip_prefix('@').map_or(it.into(), |it| format!("{PROJECT}/{it}"));
        let mut words = line.split(' ').map(word);
        let program = words.next().unwrap().replace("rheum", env!("CARGO_BIN_EXE_rheum"));
        let mut command = Command::new(program);
        command.args(words).current_dir(&self.0);
        command
    }

    fn run(&self, line: &str) -> Vec<u8> {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    fn stats(&self, line: &str) -> impl Fn(&str) -> f64 + use<> {
        let stats: Value = serde_json::from_slice(&self.run(&format!("{line} --stats"))).unwrap();
        move |name| stats[name].as_f64().unwrap()
    }

    fn beside_real_time(&self, work: &str, line: &str, goal: f64) {
        if is_wanted(work) {
            let played = Duration::from_secs_f64(self.stats(line)("ticks") / 60.0);
            let times = (fastest(|| self.run(line)), played);
            report_speed(work, "real time", times, Goal::AtLeast(goal));
        }
    }
}

/// So many actors, each with a script that keeps it walking to and fro.
fn crowd(actors: usize) -> String {
    (0..actors).fold(
        r#"game "Crowd" { room quay }; on start { camera-cut to 160,72 }"#.into(),
        |mut source, it| {
            let (x, y) = (20 + 11 * it, 104 + 7 * it % 38);
            _ = write!(
                source,
                "\nactor a{it} {{ in quay at {x},{y}; costume wren; speed {} }}
            script pace{it} {{ loop {{ walk a{it} to 300,{y}; walk a{it} to 20,{y} }} }}
            on start {{ start-script pace{it} }}",
                50 + it
            );
            source
        },
    )
}

fn games() {
    for mode in MODES {
        let line = format!("rheum run --headless --replay @demo/win.walk --video {mode}");
        Folder::new().beside_real_time(&format!("demo, {mode}"), &line, 500.0);
    }
    for mode in MODES {
        let line = format!("rheum run --headless --ticks 3600 --video {mode}");
        let work = format!("25 actors and scripts, {mode}");
        Folder::with_game(&crowd(25)).beside_real_time(&work, &line, 100.0);
    }
    for mode in MODES {
        let work = format!("one actor walking, % of bytes, {mode}");
        if is_wanted(&work) {
            let line = format!("rheum run --headless --ticks 600 --video {mode}");
            let stats = Folder::with_game(&crowd(1)).stats(&line);
            let (each, whole) =
                (stats("bytes_written") / stats("ticks"), stats("bytes_of_whole_screen"));
            let basis = format!("{each:.0} bytes a tick beside {whole}");
            report(&work, 100.0 * each / whole, Goal::AtMost(15.0), &basis);
        }
    }
}

fn rooms(count: usize) -> String {
    (0..count).fold(crowd(1), |mut source, it| {
        _ = write!(
            source,
            "\nroom r{it} {{ background \"harbour.png\"; box floor 0,100 319,100 319,143 0,143
              object door{it} {{ area 9,9 99,99; verb look-at {{ narrate \"Door {it}\" }} }} }}"
        );
        source
    }) + "\ninclude nine-verbs"
}

fn scripts(count: usize) -> String {
    (0..count).fold(crowd(1), |mut source, it| {
        _ = write!(
            source,
            "\nvariable v{it} is 0
            script s{it} {{ if v{it} < 9 {{ v{it} += 1; say a0 \"Line {it}\" }} else {{ start-script s{} }} }}",
            (it + 1) % count
        );
        source
    })
}

fn growth() {
    let kinds = [("rooms", rooms as fn(usize) -> String, 30), ("script", scripts, 500)];
    for (kind, source, count) in kinds {
        let work = format!("ten times the {kind}, times the time");
        if is_wanted(&work) {
            let [small, large] = [count, 10 * count].map(|it| Folder::with_game(&source(it)));
            let line = "rheum run --headless --ticks 600";
            let (large, small) = race(|| large.run(line), || small.run(line));
            let basis = format!("{large:.1?} beside {small:.1?}");
            report(&work, large.div_duration_f64(small), Goal::AtMost(11.0), &basis);
        }
    }
}

fn photo() {
    let (work, folder) = ("convert a photo to EGA", Folder::new());
    let photo = std::env::var_os(PHOTO_VARIABLE);
    match photo.filter(|_| is_wanted(work)) {
        Some(photo) => drop(fs::copy(photo, folder.0.path().join("photo")).unwrap()),
        None if is_wanted(work) => {
            return println!("{work}: needs ImageMagick and {PHOTO_VARIABLE}");
        }
        None => return,
    }
    let colours = rheum_video::Rgbi::palette().to_vec();
    let palette = rheum_video::Picture::true_colour(colours.len(), 1, colours).unwrap();
    fs::write(folder.0.path().join("ega.png"), palette.to_png()).unwrap();
    let times = race(
        || folder.run("rheum convert photo --video ega --raw -o ours.png"),
        || {
            folder.run(
                "convert photo -resize 320x200! -dither FloydSteinberg -remap ega.png theirs.png",
            )
        },
    );
    report_speed(work, "ImageMagick", times, Goal::AtLeast(3.0));
}

/// A folder with `count` photo-like pictures, each shaded and grainy in its own way.
fn with_photos(count: usize) -> Folder {
    let folder = Folder::new();
    for number in 0..count {
        let mut random = fastrand::Rng::with_seed(number as u64);
        let colour = |at: usize| {
            let (x, y) = (at % 768, at / 768);
            let levels = [x / 4, y / 3, (x + y + 99 * number) / 8 % 230];
            rheum_video::Rgb(levels.map(|level| level as u8 + random.u8(..24)))
        };
        let photo =
            rheum_video::Picture::true_colour(768, 512, (0..768 * 512).map(colour).collect());
        fs::write(folder.0.path().join(format!("{number}.png")), photo.unwrap().to_png()).unwrap();
    }
    folder
}

fn large_stills() {
    for (large, small) in [("vga480", "vga16"), ("vga480", "ega"), ("svga", "vga")] {
        let work = format!("convert to {large}, over {small}");
        if is_wanted(&work) {
            let folder = with_photos(1);
            let convert =
                |mode| folder.run(&format!("rheum convert 0.png --video {mode} --raw -o a.png"));
            let (large, small) = race(|| convert(large), || convert(small));
            let basis = format!("{large:.1?} beside {small:.1?}");
            report(&work, large.div_duration_f64(small), Goal::AtMost(6.0), &basis);
        }
    }
}

fn batch() {
    const PHOTOS: usize = 16;
    let work = "convert a batch, on all cores";
    if !is_wanted(work) {
        return;
    }
    let (folder, cores) =
        (with_photos(PHOTOS), std::thread::available_parallelism().unwrap().get());
    let names: Vec<_> = (0..PHOTOS).map(|number| format!("{number}.png")).collect();
    let convert = |threads: usize| {
        let mut command =
            folder.command(&format!("rheum convert {} --video ega --raw -o out", names.join(" ")));
        assert!(
            command
                .env("RAYON_NUM_THREADS", threads.to_string())
                .output()
                .unwrap()
                .status
                .success()
        );
    };
    let goal = Goal::AtLeast(0.8 * cores.min(PHOTOS) as f64);
    report_speed(work, "one core", race(|| convert(cores), || convert(1)), goal);
}

fn memory() {
    for line in [
        "convert @demo/rooms/harbour.png --video cga-composite -o a.png",
        "play @demo/music/theme.mid --loops 100 -o a.wav",
        "compare @demo/rooms/inn.png @demo/music/theme.mid -o a.html",
        "run --headless --replay @demo/win.walk",
        "check @demo",
        "test @demo",
        "solve @demo",
    ] {
        let work = format!("megabytes, {}", line.split(' ').next().unwrap());
        if is_wanted(&work) {
            let folder = Folder::new();
            let mut command = folder.command(&format!("rheum {line}"));
            let usage = command.stdout(Stdio::null()).spawn().unwrap().wait4().unwrap();
            assert!(usage.status.code().is_some_and(|code| code < 2), "{line}");
            report(&work, usage.rusage.maxrss as f64 / 1e6, Goal::AtMost(100.0), line);
        }
    }
}

fn main() {
    games();
    growth();
    photo();
    large_stills();
    batch();
    memory();
    scale::all();
}
