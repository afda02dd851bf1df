//! `rheum play`, to files.

use crate::sound::{Sound, scale};
use crate::support::{Folder, digest, project_path};

const KEYS: [u8; 4] = [60, 64, 67, 72];

fn folder_with_a_scale() -> Folder {
    let folder = Folder::new();
    folder.write("a.mid", scale("Scale", &KEYS));
    folder
}

#[test]
fn every_reference_trace_gives_its_samples() {
    let folder = Folder::new();
    let table = std::fs::read_to_string(project_path("testdata/audio/expected.tsv")).unwrap();
    assert_eq!(table.lines().skip(1).count(), 53);
    for row in table.lines().skip(1) {
        let name = row.split('.').next().unwrap();
        let psg = if row.contains(".sn76496.") { "--psg sn76496" } else { "" };
        folder.run(&format!("rheum play @testdata/audio/{name}.trace {psg} --raw -o a.wav"));
        assert!(row.contains(&digest(&folder.read("a.wav")[44..])), "{row}");
    }
}

#[test]
fn a_wav_has_the_notes_with_no_lead_in_and_a_short_tail() {
    let folder = folder_with_a_scale();
    for device in rheum_audio::Device::all() {
        folder.run(&format!("rheum play a.mid --sound {} --loops 2 -o a.wav", device.name()));
        let sound = Sound::from_wav(&folder.read("a.wav"));
        assert_eq!((sound.rate_hz, sound.keys(8)), (48_000, KEYS.repeat(2)), "{}", device.name());
        assert!((4.0..6.0).contains(&sound.seconds()) && sound.longest_gap(0.0..0.4) < 0.02);
    }
}

#[test]
fn a_trace_plays_as_the_tune_that_it_was_made_from() {
    let folder = folder_with_a_scale();
    folder.run("rheum play a.mid --sound tandy --psg sn76496 -o a.trace");
    folder.run("rheum play a.mid --sound tandy --psg sn76496 --raw -o direct.wav");
    folder.run("rheum play a.trace --raw -o traced.wav");
    assert!(folder.read("direct.wav") == folder.read("traced.wav"));
    let refusal = folder.refusal("rheum play a.trace --sound adlib -o a.wav");
    assert_eq!(refusal, "a.trace: this log is for tandy, and no other --sound can play it");
}

#[test]
fn a_vgm_is_known_by_its_content_and_names_its_own_device() {
    let folder = folder_with_a_scale();
    for device in ["adlib", "cms", "tandy"] {
        folder.run(&format!("rheum play a.mid --sound {device} -o a.vgm"));
        folder.write("TUNE.MID", folder.read("a.vgm"));
        folder.run("rheum play TUNE.MID -o a.wav");
        assert_eq!(Sound::from_wav(&folder.read("a.wav")).keys(4), KEYS, "{device}");
    }
    assert!(folder.refusal("rheum play a.mid --sound speaker -o b.vgm").contains("speaker"));
}

#[test]
fn the_report_covers_every_device_or_the_one_named() {
    let folder = Folder::new();
    folder.write("a.mid", scale("", &[24, 60]));
    let words = |line: &str| folder.run(line).split_whitespace().collect::<Vec<_>>().join(" ");
    let tandy = words("rheum play a.mid --report --sound tandy");
    assert!(tandy.starts_with("tandy channel") && tandy.contains("1 1 0 0"), "{tandy}");
    let all = words("rheum play a.mid --report");
    assert!(all.starts_with("speaker") && all.ends_with(&tandy), "{all}");
}

#[test]
#[ignore = "needs adplay and ffmpeg"]
fn outside_players_play_our_vgm() {
    let folder = folder_with_a_scale();
    for (device, player) in [
        ("adlib", "adplay --once --output=disk --device=a.wav --16bit --mono --freq=44100 a.vgm"),
        ("tandy", "ffmpeg -v error -y -f libgme -i a.vgm -t 2 -bitexact a.wav"),
    ] {
        folder.run(&format!("rheum play a.mid --sound {device} -o a.vgm"));
        folder.run(player);
        assert_eq!(Sound::from_wav(&folder.read("a.wav")).keys(4), KEYS, "{device}");
    }
}
