//! The stems of a tune add up to the tune.

use rheum_audio::{Channel, Command, Device, DeviceOptions, Playback, Repeat, Score};

use crate::bench::raw;
use crate::listener::Listener;
use crate::tune::{Tune, device};

const CHANNELS: [u8; 4] = [1, 2, 3, 10];

/// More notes than any device has voices, so that voices keep changing hands.
fn crowded_tune() -> Score {
    let mut random = fastrand::Rng::with_seed(2);
    let mut tune = Tune::new().with(0, 1, Command::Program(0)).with(0, 2, Command::Program(48));
    for _ in 0..70 {
        let (at, channel) = (random.u64(..700), random.choice(CHANNELS).unwrap());
        let key = random.u8(40..80);
        tune = tune.struck(at..at + random.u64(30..300), channel, key, random.u8(30..90));
    }
    tune.score()
}

#[test]
fn stems_add_up_to_the_mix() {
    let (score, mut playback) = (crowded_tune(), Playback::default());
    playback.repeat = Repeat::Times(2);
    let speaker_in_turns = (device("speaker"), true);
    for (device, arpeggio) in Device::all().iter().map(|it| (it, false)).chain([speaker_in_turns]) {
        let mut options = DeviceOptions::default();
        options.arpeggio = arpeggio;
        let mix = raw(device.perform(&score, &options, &playback));
        let mut rest: Vec<i64> = mix.iter().map(|&sample| sample.into()).collect();
        let energy = |samples: &[i64]| samples.iter().map(|it| it * it).sum::<i64>();
        let whole = energy(&rest);
        for channel in CHANNELS.into_iter().filter_map(Channel::new) {
            let stem = raw(device.perform_stem(&score, &options, &playback, channel));
            assert_eq!(stem.len(), mix.len());
            rest.iter_mut().zip(stem).for_each(|(rest, sample)| *rest -= i64::from(sample));
        }
        // An FM note starts from what the last one left, which its own stem may not have.
        let allowed = if device.name() == "adlib" { whole / 1000 } else { 0 };
        assert!(energy(&rest) <= allowed, "{}: {} of {whole}", device.name(), energy(&rest));
    }
}

#[test]
fn a_stem_has_the_notes_of_its_own_channel() {
    let score = Tune::new().note(0..400, 1, 72).note(0..800, 2, 48).note(500..800, 3, 76).score();
    for name in ["tandy", "cms", "adlib"] {
        let stems = [1, 2, 3].map(|number| {
            let (options, playback) = Default::default();
            let channel = Channel::new(number).unwrap();
            let mut stem =
                Listener::new(device(name).perform_stem(&score, &options, &playback, channel));
            [200, 700].map(|at| stem.keys_at(at).pop())
        });
        assert_eq!(stems, [[Some(72), None], [Some(48); 2], [None, Some(76)]], "{name}");
    }
}
