//! What a listener would notice of the drivers, heard through the output stage.

use rheum_audio::{Device, DeviceOptions, Performance, Playback, Renderer, Score};

use crate::bench::drain;
use crate::measure::{channel, decibels, level_db, peak};
use crate::tune::{CorpusFile, Tune, workspace};

const RATE_HZ: usize = 48_000;

fn heard(performance: impl Performance + 'static) -> Vec<f32> {
    let mut renderer = Renderer::new(performance, RATE_HZ as u32).unwrap();
    let channels = renderer.channels().into();
    channel(&drain(|buffer| renderer.render(buffer), || 4096), 0, channels)
}

/// How far the loudest device is above the quietest.
fn spread_db(name: &str, score: &Score) -> f64 {
    let sound_of = |device: &Device| {
        heard(device.perform(score, &DeviceOptions::default(), &Playback::default()))
    };
    let sounds: Vec<_> = Device::all().iter().map(sound_of).collect();
    let mut levels: Vec<_> = sounds.iter().map(|sound| level_db(sound)).collect();
    println!(
        "{name}: {levels:.1?} dB, peaks {:.2?}",
        sounds.iter().map(|it| peak(it)).collect::<Vec<_>>()
    );
    levels.sort_by(f64::total_cmp);
    levels[levels.len() - 1] - levels[0]
}

#[test]
fn the_devices_are_about_equally_loud() {
    for path in ["assets/test-card.mid", "testdata/music/phrase.mid"] {
        let score = Score::read(&std::fs::read(workspace().join(path)).unwrap()).unwrap();
        assert!(spread_db(path, &score) < 4.0);
    }
    // The speaker gives a lone note all that it has, and the others keep room for more voices.
    assert!(spread_db("one note", &Tune::new().note(0..1000, 1, 69).score()) < 8.0);
}

#[test]
#[ignore = "needs ../shared"]
fn the_devices_are_about_equally_loud_on_real_tunes() {
    for (name, score) in CorpusFile::tunes() {
        assert!(spread_db(&name, &score) < 4.0);
    }
}

#[test]
fn the_end_of_a_note_has_no_click_and_no_thump() {
    let steepest =
        |sound: &[f32]| sound.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
    for device in Device::all() {
        // Each length ends the note at another point of its wave.
        for millis in 500..510 {
            let mut sound =
                heard(Tune::new().note(0..millis, 1, 57).control(1500, 1, 7, 100).on(device));
            sound.truncate(RATE_HZ);
            let (held, ending) = sound[RATE_HZ / 4..].split_at(RATE_HZ / 4 - 100);
            let thump_db = decibels(peak(&ending[RATE_HZ * 3 / 10..]) / peak(held));
            let name = device.name();
            // A square wave is all edges. Its last must be within 1 dB of the others.
            let edge_db = decibels((steepest(ending) / steepest(held)).into());
            assert!(edge_db < 1.0 && peak(ending) < 1.1 * peak(held), "{name} after {millis} ms");
            assert!(thump_db < -60.0, "{name} after {millis} ms: {thump_db} dB");
        }
    }
}
