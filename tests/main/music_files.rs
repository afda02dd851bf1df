//! Each format of score and sample, in the commands, in walks and in games.

use crate::sound::Sound;
use crate::support::Folder;

const SEEDS: [&str; 8] = [
    "tune.mus",
    "tunes.xmi",
    "blocks.voc",
    "looped.flac",
    "vorbis.ogg",
    "flac.ogg",
    "ima-adpcm.wav",
    "microsoft-adpcm.wav",
];

fn folder_with_seeds() -> Folder {
    let folder = Folder::new();
    for name in SEEDS {
        folder.copy(&format!("testdata/seeds/{name}"), name);
    }
    folder
}

#[test]
fn every_format_plays_and_is_compared() {
    let folder = folder_with_seeds();
    for name in SEEDS {
        folder.run(&format!("rheum play {name} --sound tandy -o a.trace"));
        assert!(folder.text("a.trace").lines().count() > 15, "{name}");
    }
    folder.run(&format!("rheum compare {} --sound tandy -o a.html", SEEDS.join(" ")));
    assert_eq!(folder.text("a.html").matches("<audio ").count(), SEEDS.len());
}

#[test]
fn a_game_has_every_format_and_a_line_lasts_as_its_recording_does() {
    let folder = folder_with_seeds();
    let sounds =
        SEEDS.iter().zip(1..).map(|(file, number)| format!("sound s{number} \"{file}\"\n"));
    let script = "on start { narrate \"Hello.\" with s5; start-sound s1; wait-for s1 }";
    folder.write("a.rheum", sounds.chain([script.to_owned()]).collect::<String>());
    folder.run("rheum build . -o a.game");
    folder.run("rheum run a.game --headless --ticks 60 --sound dac --wav heard.wav");
    let heard = rheum_audio::Sample::read(&folder.read("heard.wav")).unwrap();
    let loud = (0..heard.frames()).filter(|&it| heard.frame(it)[0].unsigned_abs() > 2000);
    let (first, last) = (loud.clone().min().unwrap(), loud.max().unwrap());
    assert!((95..=100).contains(&((last - first) * 1000 / heard.rate_hz() as usize)));
}

#[test]
fn a_tune_is_picked_by_its_number() {
    let folder = folder_with_seeds();
    let (_, said) = folder.outcome("rheum play tunes.xmi -o a.trace");
    assert!(said.contains("tunes.xmi holds 2 tunes"), "{said}");
    folder.run("rheum play tunes.xmi --tune 2 --sound speaker -o a.wav");
    assert_eq!(Sound::from_wav(&folder.read("a.wav")).keys(1), [67]);

    for (line, cause) in [
        (
            "play tunes.xmi --tune 3 -o a.wav",
            "tunes.xmi: there is no tune 3: the file holds tunes 1 to 2",
        ),
        ("compare tunes.xmi --tune 3 -o a.html", "there is no tune 3"),
        (
            "play tune.mus --tune 2 -o a.wav",
            "tune.mus: there is no tune 2: the file holds only one",
        ),
        ("play vorbis.ogg --tune 2 -o a.wav", "--tune does not apply to vorbis.ogg"),
    ] {
        let refusal = folder.refusal(&format!("rheum {line}"));
        assert!(refusal.contains(cause), "{line}: {refusal}");
    }
}

#[test]
fn a_walk_picks_its_tune_before_or_after_it_names_the_file() {
    let golden = |walk: &str| {
        let folder = folder_with_seeds();
        folder.write("a.walk", walk);
        folder.run("rheum test a.walk --update");
        let files = walkdir::WalkDir::new(folder.path("snapshots")).into_iter().flatten();
        let trace = files
            .map(walkdir::DirEntry::into_path)
            .find(|it| it.extension().is_some_and(|it| it == "trace"));
        std::fs::read(trace.unwrap()).unwrap()
    };
    let before = golden("sound tandy --tune 2\nplay tunes.xmi\nlisten a\n");
    assert!(before == golden("play tunes.xmi\nsound tandy --tune 2\nlisten a\n"));
    assert!(before != golden("play tunes.xmi\nsound tandy\nlisten a\n"));
}

#[test]
fn a_recording_of_another_format_is_not_replaced_by_a_wav() {
    let folder = folder_with_seeds();
    folder.copy("testdata/seeds/vorbis.ogg", "misnamed.wav");
    folder.refusal("rheum play tune.mus -o misnamed.wav");
    assert!(folder.read("misnamed.wav") == folder.read("vorbis.ogg"));
}
