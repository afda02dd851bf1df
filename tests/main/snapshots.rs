//! Goldens for every mode and device. They show change; other tests check for truth.
//!
//! Each test goes through a registry, so a new back-end or driver fails until it has its snapshots.

use rheum_audio::Device;
use rheum_video::{BACKENDS, Backend, Dither, Fit, KeyColour, Picture, Screen, Settings, Still};

use crate::support::{Folder, difference, digest, gradient, project_path};

fn in_snapshots(check: impl FnOnce()) {
    insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, { check() });
}

/// Pixels are what is locked, and not the way in which they happen to be compressed.
fn assert_picture(name: &str, picture: &Picture) {
    let golden = std::fs::read(project_path(&format!("snapshots/{name}-picture.snap.png"))).ok();
    let png = golden.filter(|png| {
        let change = difference(picture, &Picture::decode(png).unwrap());
        change.inspect(|change| eprintln!("{name}: {change}")).is_none()
    });
    in_snapshots(|| {
        insta::assert_binary_snapshot!(
            &format!("{name}-picture.png"),
            png.unwrap_or_else(|| picture.to_png())
        );
    });
}

/// Locks the card's memory and registers as text, and what the monitor shows as a picture.
fn assert_screen(name: &str, screen: &Screen, has_picture: bool) {
    let registers = screen.card().registers().into_iter().map(|registers| format!("{registers}\n"));
    let state =
        format!("memory sha256 {}\n{}", digest(&screen.dump()), registers.collect::<String>());
    if has_picture {
        assert_picture(name, &screen.show().unwrap().picture);
    }
    in_snapshots(|| insta::assert_snapshot!(format!("{name}-card"), state));
}

fn is_large(backend: &dyn Backend) -> bool {
    backend.mode().layout.height >= 350
}

fn assert_every_mode(scene: &str, picture: &Picture, dither: Option<Dither>) {
    let mut settings = Settings::default();
    settings.dither = dither;
    for &backend in BACKENDS {
        let still =
            Still::new(picture, backend, &settings, Fit::Stretch, KeyColour::Black).unwrap();
        // The picture follows from the card's state, and at these sizes a dithered one is large.
        let has_picture = scene == "harbour" || !is_large(backend);
        assert_screen(&format!("{scene}-{}", backend.mode().name), still.screen(), has_picture);
    }
}

#[test]
fn ega_art_in_every_mode() {
    let file = std::fs::read(project_path("testdata/video/harbour.png")).unwrap();
    assert_every_mode("harbour", &Picture::decode(&file).unwrap(), None);
}

#[test]
fn true_colour_in_every_mode() {
    assert_every_mode("diffusion", &gradient(480, 300), None);
    assert_every_mode("ordered", &gradient(480, 300), Some(Dither::Ordered));
}

#[test]
fn a_phrase_on_every_device() {
    let folder = Folder::new();
    for name in Device::all().iter().map(Device::name) {
        folder.run(&format!("rheum play @testdata/music/phrase.mid --sound {name} -o a.trace"));
        folder.run(&format!("rheum play @testdata/music/phrase.mid --sound {name} --raw -o a.wav"));
        let wav = folder.read("a.wav");
        let reader = hound::WavReader::new(&wav[..]).unwrap();
        let (hound::WavSpec { channels, sample_rate, .. }, frames) =
            (reader.spec(), reader.duration());
        let samples = digest(reader.into_inner());
        in_snapshots(|| {
            insta::assert_snapshot!(format!("phrase-{name}-trace"), folder.text("a.trace"));
            insta::assert_snapshot!(
                format!("phrase-{name}-samples"),
                format!("{frames} frames of {channels} at {sample_rate} Hz\nsha256 {samples}")
            );
        });
    }
}

#[test]
fn a_sample_on_every_device() {
    let folder = Folder::new();
    let saw =
        (0..2000).map(|frame| ((frame * frame / 8 % 1000 - 500) * (2000 - frame) / 32) as i16);
    folder.write("in.wav", crate::sound::wav(8000, saw));
    let digests = |device: &Device| {
        let name = device.name();
        folder.run(&format!("rheum play in.wav --sound {name} -o a.trace"));
        folder.run(&format!("rheum play in.wav --sound {name} --raw -o a.wav"));
        let [trace, samples] = ["a.trace", "a.wav"].map(|file| digest(&folder.read(file)));
        format!("{name}\n  trace {trace}\n  samples {samples}")
    };
    let all: Vec<_> = Device::all().iter().chain(Device::all_with_dac()).map(digests).collect();
    in_snapshots(|| insta::assert_snapshot!("sample-digests", all.join("\n")));
}

#[test]
fn a_game_in_every_mode() {
    let folder = Folder::new();
    folder.copy_game("cellar");
    folder.write(
        "cellar/zz.rheum",
        "on start { stop-script restless; pick-up crowbar; come-out stairs }",
    );
    // A save is the quick way to a later tick, and is made in another mode than it is shown in.
    for (scene, game, ticks) in [
        ("mid-fade", "@testdata/game", 34),
        ("quay", "@testdata/game", 700),
        ("cellar", "cellar", 420),
    ] {
        folder.run(&format!("rheum run {game} --headless --ticks {ticks} --save a.save"));
        let backends = BACKENDS.iter().filter(|&&it| scene == "mid-fade" || !is_large(it));
        for mode in backends.map(|backend| backend.mode().name) {
            folder.run(&format!("rheum run {game} --load a.save --video {mode} --headless --ticks 1 --raw --screenshot a.png"));
            assert_picture(&format!("game-{scene}-{mode}"), &folder.picture("a.png"));
        }
    }
}
