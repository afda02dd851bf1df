//! How the tools cope with a game the size of Monkey Island, which `../shared/tools/big-game` writes.

use std::fmt::Write;
use std::fs;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use rheum_bench::{Goal, fastest, is_wanted, race, report};
use serde_json::{Value, json};
use wait4::Wait4;

use super::{Folder, PROJECT};

const WRITER: &str = "../shared/tools/big-game";

/// The flags for a game that is so many hundredths of the whole size.
fn hundredths(count: usize) -> String {
    let sizes = [
        ("rooms", 100),
        ("objects", 1000),
        ("actors", 60),
        ("lines", 8000),
        ("puzzles", 150),
        ("tunes", 20),
    ];
    sizes.map(|(flag, whole)| format!("--{flag} {}", whole * count / 100)).join(" ")
}

/// A folder that has the game `big` in it.
fn written(flags: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("python3 @{WRITER} big --no-shots {flags}"));
    folder
}

fn report_ratio(work: &str, (more, less): (Duration, Duration), goal: f64) {
    report(
        work,
        more.div_duration_f64(less),
        Goal::AtMost(goal),
        &format!("{more:.1?} beside {less:.1?}"),
    );
}

/// The time and the megabytes of one run, for work that is too long to repeat.
fn once(folder: &Folder, line: &str, status: i32) -> (Duration, f64) {
    let start = Instant::now();
    let usage = folder.command(line).stdout(Stdio::null()).spawn().unwrap().wait4().unwrap();
    assert_eq!(usage.status.code(), Some(status), "{line}");
    (start.elapsed(), usage.rusage.maxrss as f64 / 1e6)
}

fn solving() {
    for (work, status) in
        [("solve the big game", 0), ("solve the big game with a late dead end", 1)]
    {
        if !is_wanted(work) {
            continue;
        }
        let folder = written(&hundredths(100));
        if status == 1 {
            let well = "object well { in r99; area 290,10 310,30; verb use with key149 { remove key149 } }";
            fs::write(folder.0.path().join("big/well.rheum"), well).unwrap();
        }
        let (time, megabytes) = once(&folder, "rheum solve big", status);
        report_ratio(
            &format!("{work}, times its walk"),
            (time, fastest(|| folder.run("rheum test big"))),
            50.0,
        );
        report(&format!("{work}, megabytes"), megabytes, Goal::AtMost(1000.0), "");
    }
    let work = "solve 40 pick-ups, times 10";
    if is_wanted(work) {
        let flags = "--rooms 3 --acts 1 --puzzles 0 --objects 0 --actors 1 --lines 0 --pickups";
        let [many, few] = [40, 10].map(|count| written(&format!("{flags} {count}")));
        report_ratio(
            work,
            race(|| many.run("rheum solve big"), || few.run("rheum solve big")),
            20.0,
        );
    }
}

fn checking() {
    if is_wanted("check the big game") {
        let [whole, tenth] = [100, 10].map(|it| written(&hundredths(it)));
        let check = |folder: &Folder| {
            let start = Instant::now();
            folder.command("rheum check big").output().unwrap();
            start.elapsed()
        };
        let time = check(&whole);
        report_ratio("check the big game, times a tenth of it", (time, check(&tenth)), 12.0);
        let build = || {
            fs::remove_file(whole.0.path().join("big.game")).ok();
            whole.run("rheum build big -o big.game")
        };
        report_ratio("check the big game, times its build", (time, fastest(build)), 40.0);
    }
    let work = "a thorough tick of twice the game";
    if is_wanted(work) {
        let tick = |size| {
            let folder = written(&hundredths(size));
            let ticks = folder.stats("rheum run big --headless --replay big/win.walk")("ticks");
            once(&folder, "rheum test big --thorough", 0).0.div_f64(ticks)
        };
        report_ratio(work, (tick(100), tick(50)), 1.2);
    }
}

fn translating() {
    let work = "strings after renaming an actor";
    if !is_wanted(work) {
        return;
    }
    let [renamed, usual] = [(); 2].map(|()| written(&hundredths(100)));
    let (line, catalogue) = ("rheum strings big --add de", "big/languages/de.po");
    usual.run(line);
    let blank = fs::read_to_string(usual.0.path().join(catalogue)).unwrap();
    let translated = blank.replace("msgstr \"\"\n\n", "msgstr \"Ja.\"\n\n");
    let source = renamed.0.path().join("big/game.rheum");
    fs::write(
        &source,
        fs::read_to_string(&source)
            .unwrap()
            .replace("actor a0 ", "actor guy ")
            .replace("say a0 ", "say guy "),
    )
    .unwrap();
    fs::create_dir_all(renamed.0.path().join(catalogue).parent().unwrap()).unwrap();
    let update = |folder: &Folder| {
        fs::write(folder.0.path().join(catalogue), &translated).unwrap();
        folder.run(line)
    };
    report_ratio(work, race(|| update(&renamed), || update(&usual)), 2.0);
}

fn many_walks() {
    let work = "1,000 walks of a golden, times one of 1,000";
    if !is_wanted(work) {
        return;
    }
    let [many, one] = [(); 2].map(|()| Folder::with_game(&super::crowd(1)));
    let mut shots = String::from("video vga\nstart\n");
    for number in 0..1000 {
        fs::write(many.0.path().join(format!("w{number}.walk")), "video vga\nstart\nshot a\n")
            .unwrap();
        _ = writeln!(shots, "shot a{number}");
    }
    fs::write(one.0.path().join("w.walk"), shots).unwrap();
    for folder in [&many, &one] {
        folder.run("rheum test --update");
    }
    report_ratio(work, race(|| many.run("rheum test"), || one.run("rheum test")), 2.0);
}

/// The shortest of ten times from saving a game's script to the console's having reloaded it.
fn reload_time(folder: &Folder, game: &str, script: &str) -> Duration {
    let mut console = folder.command(&format!("rheum console {game}"));
    let mut console = console.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut typing, answers) = (console.stdin.take().unwrap(), console.stdout.take().unwrap());
    let mut answers = BufReader::new(answers).lines().map(Result::unwrap);
    // The console looks for changes before each line.
    let mut has_reloaded = || {
        // Unlike a line of code, this order takes no time.
        io::Write::write_all(&mut typing, b"break\n").unwrap();
        let before_echo = answers.by_ref().take_while(|it| !it.contains("no breakpoints"));
        before_echo.filter(|it| it == "reloaded").count() > 0
    };
    has_reloaded();
    let path = folder.0.path().join(game).join(script);
    let source = fs::read_to_string(&path).unwrap();
    let times = (0..10).map(|edit| {
        let start = Instant::now();
        fs::write(&path, format!("{source}\nscript edited {{ log {edit} }}\n")).unwrap();
        while !has_reloaded() {
            std::thread::sleep(Duration::from_millis(1));
        }
        start.elapsed()
    });
    let time = times.min().unwrap();
    drop(typing);
    console.wait().unwrap();
    time
}

fn reloading() {
    let work = "reload a script of the big game, times the demo's";
    if is_wanted(work) {
        let folder = written(&hundredths(100));
        folder.run("cp -r @demo demo");
        let [big, demo] = [("big", "r50.rheum"), ("demo", "game.rheum")]
            .map(|(game, script)| reload_time(&folder, game, script));
        report_ratio(work, (big, demo), 1.5);
    }
}

/// From sending an edit to having the answer to a request that follows it.
fn answering() {
    let work = "the language server's answer after an edit, beside a build";
    if !is_wanted(work) {
        return;
    }
    let folder = written(&hundredths(100));
    let sources = walkdir::WalkDir::new(folder.0.path()).sort_by_file_name().into_iter().flatten();
    let file = sources.filter(|it| it.path().extension() == Some("rheum".as_ref())).last().unwrap();
    let (uri, text) =
        (format!("file://{}", file.path().display()), fs::read_to_string(file.path()).unwrap());
    let mut command = folder.command("rheum lsp");
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut to, mut from) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    let mut exchange = |told: Option<(&str, Value)>, method: &str, params: Value| {
        let mut both = Vec::new();
        let told =
            told.map(|(method, params)| Message::from(Notification::new(method.into(), params)));
        for message in
            told.into_iter().chain([Request::new(1.into(), method.into(), params).into()])
        {
            message.write(&mut both).unwrap();
        }
        io::Write::write_all(&mut to, &both).unwrap();
        while !matches!(Message::read(&mut from).unwrap().unwrap(), Message::Response(_)) {}
    };
    exchange(None, "initialize", json!({ "capabilities": {} }));
    let line = text.lines().count() + 1;
    let place = json!({ "textDocument": { "uri": uri }, "position": { "line": line, "character": 18 }, "context": {} });
    exchange(Some(("initialized", json!({}))), "workspace/symbol", json!({ "query": "" }));
    let opened = json!({ "textDocument": { "uri": uri, "text": text } });
    exchange(Some(("textDocument/didOpen", opened)), "textDocument/hover", place.clone());
    let build = fastest(|| folder.run("rheum build big -o big.game"));
    for method in ["completion", "hover", "references"] {
        let mut once = |count: usize| {
            // The errors of the last edit are worked out meanwhile, as they are between keys.
            std::thread::sleep(build);
            let text = format!("{text}\nscript edited {{ edited; log {count} }}");
            let change =
                json!({ "textDocument": { "uri": uri }, "contentChanges": [{ "text": text }] });
            let start = Instant::now();
            exchange(
                Some(("textDocument/didChange", change)),
                &format!("textDocument/{method}"),
                place.clone(),
            );
            start.elapsed()
        };
        let mut times: Vec<_> = (0..9).map(&mut once).collect();
        times.sort();
        report_ratio(&format!("{work}: {method}"), (times[4], build), 0.2);
    }
    drop(to);
    server.wait().unwrap();
}

pub(super) fn all() {
    many_walks();
    if !Path::new(PROJECT).join(WRITER).exists() {
        return println!("the big game: needs {WRITER}");
    }
    solving();
    checking();
    translating();
    reloading();
    answering();
}
