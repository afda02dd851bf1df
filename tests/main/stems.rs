//! `--mute`, `--solo` and `--stems`, and the voices' notes on the comparison page.

use crate::support::Folder;

/// A folder with a tune whose melody is on channel 1, under a figure on channel 2.
fn with_tune() -> Folder {
    let folder = Folder::new();
    folder.copy("testdata/cases/sound/under-ostinato.mid", "tune.mid");
    folder
}

fn samples(folder: &Folder, name: &str) -> Vec<i32> {
    hound::WavReader::open(folder.path(name)).unwrap().samples().map(Result::unwrap).collect()
}

#[test]
fn a_muted_channel_leaves_its_voice_to_the_others() {
    let folder = with_tune();
    for flags in ["--mute 1", "--solo 2-16", "--solo 1,2 --mute 1", "--mute 3 --mute 1"] {
        let report = folder.run(&format!("rheum play tune.mid --sound speaker --report {flags}"));
        let rows: Vec<Vec<_>> =
            report.lines().skip(2).map(|it| it.split_whitespace().collect()).collect();
        let counts = ["32", "32", "0", "0", "0"];
        assert_eq!(rows, ["2", "total"].map(|name| [&[name][..], &counts].concat()), "{flags}");
    }
}

#[test]
fn a_muted_voice_takes_just_its_own_sound_away_from_a_score_and_from_its_log() {
    let folder = with_tune();
    folder.run("rheum play tune.mid --sound tandy -o tune.vgm");
    for music in ["tune.mid --sound tandy", "tune.vgm"] {
        let [all, first, others] = ["", "--mute-voice 2,3,4 ", "--mute-voice 1 "].map(|flags| {
            folder.run(&format!("rheum play {music} {flags}--raw -o out.wav"));
            samples(&folder, "out.wav")
        });
        assert!([&first, &others].iter().all(|part| part.iter().any(|&sample| sample > 1000)));
        assert!(all.iter().zip(first).zip(others).all(|((&all, a), b)| all == a + b), "{music}");
    }
    let refusal = folder.refusal("rheum play tune.vgm --mute-voice 5 -o out.wav");
    assert!(refusal.contains("the last voice of tandy is 4"), "{refusal}");
}

#[test]
fn stems_add_up_to_the_mix() {
    let folder = with_tune();
    folder.run("rheum play tune.mid --sound tandy --stems out/stems -o mix.wav");
    let [mix, first, second] = ["mix.wav", "out/stems/tune-01.wav", "out/stems/tune-02.wav"]
        .map(|name| samples(&folder, name));
    assert_eq!([first.len(), second.len()], [mix.len(); 2]);
    assert!([&first, &second].iter().all(|stem| stem.iter().any(|&sample| sample > 1000)));
    let errors = mix.iter().zip(first).zip(second).map(|((mix, a), b)| (mix - a - b).abs());
    assert!(errors.max() <= Some(2));
}

#[test]
fn a_channel_that_ends_early_has_a_stem_as_long_as_the_mix() {
    let folder = Folder::new();
    let mut track = vec![0, 0x90, 60, 100, 0, 0x91, 72, 100, 10, 0x81, 72, 0, 86, 0x80, 60, 0];
    track.extend([0, 0xFF, 0x2F, 0]);
    folder.write("a.mid", [&b"MThd\0\0\0\x06\0\0\0\x01\0\x60MTrk\0\0\0\x14"[..], &track].concat());
    folder.run("rheum play a.mid --sound cms --stems new -o new/mix.wav");
    let lengths =
        ["mix", "a-01", "a-02"].map(|it| samples(&folder, &format!("new/{it}.wav")).len());
    assert_eq!(lengths, [lengths[0]; 3]);

    let refusal = folder.refusal("rheum play a.mid --stems other -o ./other/a-02.wav");
    assert!(refusal.contains("this is the name of a stem"), "{refusal}");
}

#[test]
fn stems_replace_only_their_own_kind() {
    let folder = with_tune();
    folder.run("rheum play tune.mid --sound speaker --solo 2 --stems stems");
    assert!(!folder.path("stems/tune-01.wav").exists());
    folder.run("rheum play tune.mid --sound tandy --stems stems");
    let second = folder.read("stems/tune-02.wav");
    folder.write("stems/tune-01.wav", "my own take");
    let refusal = folder.refusal("rheum play tune.mid --sound speaker --stems stems -o mix.wav");
    assert!(refusal.contains("tune-01.wav") && !folder.path("mix.wav").exists(), "{refusal}");
    assert_eq!(folder.text("stems/tune-01.wav"), "my own take");
    assert!(folder.read("stems/tune-02.wav") == second);
}

#[test]
fn what_cannot_be_muted_or_split_is_refused() {
    let folder = with_tune();
    folder.run("rheum play tune.mid --sound speaker -o tune.trace");
    for (arguments, refusal) in [
        ("tune.mid --solo 5 -o a.wav", "the notes are on channels 1, 2"),
        ("tune.mid --stems stems --loops forever", "forever"),
        ("tune.mid --stems tune.trace", "not a folder"),
        ("tune.trace --mute 1 -o a.wav", "--mute does not apply"),
        ("tune.trace --stems stems", "has no MIDI channels"),
    ] {
        let found = folder.refusal(&format!("rheum play {arguments}"));
        assert!(found.contains(refusal), "{arguments}: {found}");
    }
    for (list, refusal) in [("0", "from 1 to 128"), ("7-5", "runs upward"), ("1,", "from 1 to")] {
        let (status, text) = folder.outcome(&format!("rheum play tune.mid --report --mute {list}"));
        assert!(status == 2 && text.contains(refusal), "{text}");
    }
    assert_eq!(folder.names(), ["tune.mid", "tune.trace"]);
}

#[test]
fn the_page_draws_every_note_that_each_voice_plays() {
    let folder = with_tune();
    folder.run("rheum compare tune.mid --sound speaker,tandy -o page.html");
    let page = folder.text("page.html");
    let strokes = |roll: &str, class: &str| -> usize {
        let paths = roll.split("<path ").filter(|it| it.starts_with(&format!("class=\"{class}\"")));
        paths.map(|path| path.split('>').next().unwrap().matches('M').count()).sum()
    };
    let rolls = page.split("class=\"notes\"").skip(1).map(|it| it.split("</svg>").next().unwrap());
    let counts: Vec<_> = rolls.map(|it| [strokes(it, "voice"), strokes(it, "lost")]).collect();
    assert_eq!(counts, [[16, 32], [48, 0]]);
}
