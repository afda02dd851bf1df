//! Real MIDI files read as other readers read them, and keep their tunes on few voices.

use std::collections::BTreeSet;

use rheum_audio::{Channel, Command, Device, DeviceOptions, Division, Message, Playback, Score};

use crate::listener::Listener;
use crate::tune::CorpusFile;

#[test]
#[ignore = "needs ../shared"]
fn every_file_reads_with_its_expected_values() {
    let files = CorpusFile::all();
    assert!(!files.is_empty());
    for file in files {
        assert!(Score::recognises(&file.bytes), "{}", file.name);
        let score = Score::read(&file.bytes).unwrap();
        let struck = |(_, message)| match message {
            Message::Channel(channel, Command::NoteOn { .. }) => Some(channel),
            _ => None,
        };
        let notes: Vec<Channel> = score.messages().filter_map(struck).collect();
        let division = match score.division() {
            Division::TicksPerQuarter(ticks) => ticks.to_string(),
            Division::TicksPerSecond(ticks) => format!("{ticks} Hz"),
            Division::Smpte { frames_per_second, ticks_per_frame } => {
                format!("{frames_per_second}fps x {ticks_per_frame}")
            }
        };
        for (column, found) in [
            ("smf_format", score.format().to_string()),
            ("tracks", score.tracks().to_string()),
            ("division", division),
            ("notes", notes.len().to_string()),
            ("drum_notes", notes.iter().filter(|&&it| it == Channel::DRUMS).count().to_string()),
            ("channels", notes.iter().collect::<BTreeSet<_>>().len().to_string()),
        ] {
            assert_eq!(found, file.expected(column), "{column} of {}", file.name);
        }
        let seconds: f64 = file.expected("seconds").parse().unwrap();
        assert!((score.duration().as_secs_f64() - seconds).abs() < 0.000_51, "{}", file.name);

        for device in Device::all() {
            let report = device.report(&score, &DeviceOptions::default(), &Playback::default());
            assert_eq!(report.total().notes(), notes.len(), "{} on {}", file.name, device.name());
        }
    }
}

/// For each millisecond, the notes that the file holds down outside channel 10, oldest first, each
/// as the key nearest to its bent pitch.
fn held_keys(score: &Score) -> Vec<Vec<u8>> {
    #[derive(Clone, Copy)]
    struct Wheel {
        bend: f64,
        semitones: f64,
        parameter: [u8; 2],
    }
    let mut wheels = [Wheel { bend: 0.0, semitones: 2.0, parameter: [127; 2] }; 17];
    let mut messages = score.messages().peekable();
    let mut held: Vec<(usize, u8)> = Vec::new();
    let moment = |millis| {
        while let Some((_, message)) = messages.next_if(|(time, _)| time.as_millis() < millis) {
            let Message::Channel(channel, command) = message else { continue };
            let channel = usize::from(channel.number());
            let wheel = &mut wheels[channel];
            match command {
                Command::NoteOn { key, .. } if channel != 10 => held.push((channel, key)),
                Command::NoteOff { key } => held.retain(|&note| note != (channel, key)),
                Command::Bend(bend) => wheel.bend = f64::from(bend) / 8192.0,
                Command::Control { number: 101, value } => wheel.parameter[0] = value,
                Command::Control { number: 100, value } => wheel.parameter[1] = value,
                Command::Control { number: 6, value } if wheel.parameter == [0, 0] => {
                    wheel.semitones = value.into();
                }
                _ => {}
            }
        }
        let bent = |&(channel, key): &(usize, u8)| {
            (f64::from(key) + wheels[channel].bend * wheels[channel].semitones).round() as u8
        };
        held.iter().map(bent).collect()
    };
    (0..score.duration().as_millis()).map(moment).collect()
}

/// Of the time for which the file holds any note, the percentage for which the pitch class of its
/// highest one, and of its lowest one, is among the keys that `sounding` gives.
fn outer_lines_kept(held: &[Vec<u8>], mut sounding: impl FnMut(usize) -> Vec<u8>) -> [f64; 2] {
    let (mut kept, mut total) = ([0, 0], 0);
    for (millis, keys) in held.iter().enumerate().filter(|(_, keys)| !keys.is_empty()) {
        let sounding = sounding(millis);
        for (kept, line) in kept.iter_mut().zip([keys.iter().max(), keys.iter().min()]) {
            *kept += u32::from(sounding.iter().any(|key| key % 12 == line.unwrap() % 12));
        }
        total += 1;
    }
    kept.map(|kept| 100.0 * f64::from(kept) / f64::from(total))
}

#[test]
#[ignore = "needs ../shared"]
fn the_top_line_survives_on_every_device_of_several_voices() {
    let mut worst = f64::INFINITY;
    println!("| Tune | last note wins | cms | adlib | tandy | tandy, lowest line |");
    for (name, score) in CorpusFile::tunes() {
        let held = held_keys(&score);
        let [baseline, _] = outer_lines_kept(&held, |at| vec![*held[at].last().unwrap()]);
        print!("| {name} | {baseline:.1} |");
        // The speaker's one voice goes to the melody, which `melodies` measures.
        for device in Device::all().iter().filter(|device| device.name() != "speaker") {
            let performance =
                device.perform(&score, &DeviceOptions::default(), &Playback::default());
            let mut listener = Listener::new(performance);
            let [top, bottom] = outer_lines_kept(&held, |at| listener.keys_at(at as u64));
            print!(" {top:.1} |");
            worst = worst.min(top);
            if device.name() == "tandy" {
                print!(" {bottom:.1} |");
                worst = worst.min(bottom);
            }
        }
        println!();
    }
    assert!(worst >= 90.0, "{worst:.1}%");
}
