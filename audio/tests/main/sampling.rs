//! Samples as sources of a driver: beside notes, beside each other, and in traces.

use std::f64::consts::TAU;
use std::time::Duration;

use rheum_audio::{
    Device, DeviceOptions, Driver, Hardware, Performance, Playback, PortWrite, Priority, Repeat,
    Sample, Trace, write_explained_trace, write_vgm,
};

use crate::bench::raw;
use crate::measure::{Spectrum, cents, decibels, peak, pitch_hz};
use crate::recordings::{RATE_HZ, every_device, hear, noise, once, recording, span, tone};
use crate::tune::{Tune, all_writes, device};

/// A driver, and all that it has written.
struct Take {
    driver: Driver,
    writes: Vec<PortWrite>,
}

impl Take {
    fn on(device: &Device) -> Self {
        Self { driver: device.driver(&DeviceOptions::default()), writes: Vec::new() }
    }

    fn at(&mut self, millis: u64) -> &mut Driver {
        let cycle = self.driver.hardware().cycle_at(Duration::from_millis(millis));
        self.driver.writes_before(cycle, &mut self.writes);
        &mut self.driver
    }

    fn heard_until(mut self, millis: u64) -> Vec<f32> {
        let hardware = self.at(millis).hardware();
        let end = hardware.cycle_at(Duration::from_millis(millis));
        let [left, _] = hear(Trace::new(hardware, self.writes, end).unwrap());
        left
    }
}

fn playback(priority: i8, repeat: Repeat, start_millis: u64) -> Playback {
    let mut playback = Playback::default();
    (playback.priority, playback.repeat) = (Priority(priority), repeat);
    playback.start = Duration::from_millis(start_millis);
    playback
}

fn level_at(hz: f64, heard: &[f32]) -> f64 {
    Spectrum::of(heard, RATE_HZ).strongest(hz - 8.0..hz + 8.0).db
}

#[test]
fn a_sample_borrows_voices_from_a_chord_and_gives_them_back() {
    const TOP_HZ: f64 = 1318.5;
    let chord = Tune::new().chord(0..1500, 1, &[48, 50, 53, 55, 57, 59, 62, 65, 67, 71, 88]);
    let powers = |heard: &[f32]| [440.0 / 2.0, 130.8, TOP_HZ].map(|hz| level_at(hz, heard));
    for device in every_device().filter(|it| it.plays_notes()) {
        let name = device.name();
        let (mut take, mut plain) = (Take::on(device), Take::on(device));
        take.at(0).play(&chord.score(), &Playback::default());
        plain.at(0).play(&chord.score(), &Playback::default());
        take.at(400).play_sample(&tone(1130.0, 400, -20.0), &playback(1, Repeat::ONCE, 0));
        let (heard, plain) = (take.heard_until(1500), plain.heard_until(1500));

        let (during, after) = (span(450..800), span(1000..1500));
        assert!((level_at(1130.0, &heard[during.clone()]) + 23.1).abs() < 1.0, "{name}");
        let lowered = level_at(TOP_HZ, &plain[during.clone()]) - level_at(TOP_HZ, &heard[during]);
        let expected = match name {
            "speaker" => 30.0..200.0,
            _ if device.has_dac() => -0.1..0.1,
            _ => 2.0..12.0,
        };
        assert!(expected.contains(&lowered), "{name}: {lowered}");
        for (is, was) in powers(&heard[after.clone()]).into_iter().zip(powers(&plain[after])) {
            assert!(was < -50.0 || (is - was).abs() < 2.0, "{name}: {is} for {was}");
        }
    }
}

#[test]
fn on_the_speaker_a_sample_yields_to_a_higher_effect_and_keeps_its_time() {
    let rising =
        recording(1500, -6.0, |it| (TAU * if it < 1.0 { 700.0 } else { 900.0 } * it).sin());
    let mut take = Take::on(device("speaker"));
    take.at(0).play_sample(&rising, &Playback::default());
    take.at(300).play(&Tune::new().note(0..500, 1, 69).score(), &playback(1, Repeat::ONCE, 0));
    let heard = take.heard_until(1500);
    let pitches =
        [50..300, 350..800, 870..1010, 1030..1500].map(|it| pitch_hz(&heard[span(it)], RATE_HZ));
    assert_eq!(pitches.map(|hz| hz.round() as u32), [700, 440, 700, 900]);
}

#[test]
fn samples_are_mixed_without_clipping_and_the_ninth_waits() {
    for device in every_device() {
        let hz = |place: i8| 500.0 + 173.0 * f64::from(place);
        let mut take = Take::on(device);
        for place in 0..9 {
            let sample = tone(hz(place), if place == 8 { 500 } else { 1000 }, 0.0);
            take.at(0).play_sample(&sample, &playback(place, Repeat::ONCE, 0));
        }
        let heard = take.heard_until(1000);
        let (early, late) = (&heard[span(100..500)], &heard[span(600..1000)]);
        let usual = level_at(hz(4), early);
        assert!(
            (1..9).all(|it| (level_at(hz(it), early) - usual).abs() < 1.5),
            "{}",
            device.name()
        );
        assert!(level_at(hz(0), early) < usual - 20.0, "{}", device.name());
        assert!(level_at(hz(0), late) > usual - 1.5, "{}", device.name());
    }
}

#[test]
fn a_sample_starts_anywhere_repeats_without_a_seam_and_stops() {
    let steps = recording(400, -6.0, |it| (TAU * if it < 0.2 { 500.0 } else { 750.0 } * it).sin());
    for device in every_device() {
        let mut take = Take::on(device);
        let source = take.at(0).play_sample(&steps, &playback(0, Repeat::Forever, 4200));
        assert!(take.at(600).is_playing(source));
        take.at(600).stop(source);
        assert!(!take.at(630).is_playing(source) && take.at(660).is_idle(), "{}", device.name());
        let heard = take.heard_until(1000);
        for (millis, hz) in [(30..210, 750.0), (230..410, 500.0), (430..610, 750.0)] {
            assert!(cents(pitch_hz(&heard[span(millis)], RATE_HZ), hz).abs() < 2.0);
        }
        assert!(peak(&heard[span(900..1000)]) < 0.001, "{}", device.name());
    }
    let options = DeviceOptions::default();
    let thrice = |sample: &Sample, times| {
        raw(device("dac").perform_sample(sample, &options, &playback(0, Repeat::Times(times), 0)))
    };
    assert!(thrice(&tone(500.0, 100, -6.0), 3) == thrice(&tone(500.0, 300, -6.0), 1));
}

#[test]
fn nothing_clicks_where_voices_are_borrowed_and_given_back() {
    let silence = Sample::new(8000, 1, vec![0; 800]).unwrap();
    for device in every_device() {
        let mut take = Take::on(device);
        take.at(50).play_sample(&silence, &Playback::default());
        let heard = take.heard_until(300);
        // Averaging over 0.5 ms takes out the speaker's carrier; a click is a leap that is left.
        let smooth: Vec<f32> = heard.windows(24).map(|it| it.iter().sum::<f32>() / 24.0).collect();
        let bends: Vec<f32> = smooth.windows(49).map(|it| it[0] - 2.0 * it[24] + it[48]).collect();
        let click_db = decibels(peak(&bends));
        println!("{}: {click_db:.1} dBFS", device.name());
        assert!(click_db < -40.0, "{}: {click_db}", device.name());
    }
    let cliff = Sample::new(44_100, 1, vec![30_000; 4410]).unwrap();
    let levels = raw(once(device("dac"), &cliff));
    assert_eq!(levels.iter().max(), Some(&30_000));
    assert!(levels.windows(3).all(|it| it[0].abs_diff(it[2]) < 400));
}

#[test]
fn stereo_devices_keep_the_sides_apart_and_the_others_mix_them() {
    let (left, right) = (tone(500.0, 400, -14.0), tone(1300.0, 400, -14.0));
    let levels = (0..left.frames()).flat_map(|it| [left.frame(it)[0], right.frame(it)[0]]);
    let sample = Sample::new(RATE_HZ, 2, levels.collect()).unwrap();
    for device in every_device() {
        let is_stereo = device.has_dac() || device.name() == "cms";
        for (heard, [own, other]) in
            hear(once(device, &sample)).iter().zip([[500.0, 1300.0], [1300.0, 500.0]])
        {
            let apart =
                level_at(own, &heard[span(50..400)]) - level_at(other, &heard[span(50..400)]);
            assert!(if is_stereo { apart > 40.0 } else { apart.abs() < 1.0 }, "{}", device.name());
        }
    }
}

#[test]
fn the_dac_gives_out_the_very_levels_of_a_source_at_its_own_rate() {
    let mut random = fastrand::Rng::with_seed(3);
    let levels: Vec<i16> = (0..8820).map(|_| random.i16(..)).collect();
    let out = raw(once(device("dac"), &Sample::new(44_100, 2, levels.clone()).unwrap()));
    let (lead, fade) = (2 * 706, 2 * 89);
    assert!(out[lead + fade..lead + 8820 - fade] == levels[fade..8820 - fade]);
}

#[test]
fn how_time_is_cut_makes_no_difference() {
    let tune = (0..9)
        .fold(Tune::new(), |tune, it| tune.chord(20 * it..20 * it + 30, 1, &[60 + it as u8, 80]));
    let sample = noise(-3.0);
    for device in every_device() {
        let writes = |stride: usize| {
            let mut take = Take::on(device);
            take.driver.play(&tune.score(), &Playback::default());
            take.driver.play_sample(&sample, &playback(0, Repeat::ONCE, 1900));
            let end = u64::from(take.driver.hardware().clock_hz()) / 4;
            for cycle in (0..end).step_by(stride).chain([end]) {
                take.driver.writes_before(cycle, &mut take.writes);
                assert!(take.writes.last().is_none_or(|last| last.cycle < cycle));
            }
            take.writes
        };
        assert!(writes(37) == writes(1_000_000), "{}", device.name());
        let whole = |stride| {
            let mut performance = once(device, &tone(440.0, 50, -3.0));
            (all_writes(&mut performance, stride), performance.end_cycle())
        };
        assert!(whole(101) == whole(10_000_000), "{}", device.name());
    }
}

#[test]
fn any_mixture_of_orders_makes_a_sound_trace_and_ends_in_silence() {
    let samples =
        [Sample::new(1000, 1, vec![i16::MIN]).unwrap(), noise(0.0), tone(6000.0, 30, 0.0)];
    let tune = Tune::new().chord(0..60, 1, &[50, 57, 62, 66, 69, 74]).note(10..20, 10, 38).score();
    for (device, seed) in every_device().flat_map(|it| (0..4).map(move |seed| (it, seed))) {
        let (mut take, mut random) = (Take::on(device), fastrand::Rng::with_seed(seed));
        let (mut sources, mut millis) = (Vec::new(), 0);
        for _ in 0..60 {
            millis += random.u64(..25);
            let repeat = [Repeat::Times(0), Repeat::ONCE, Repeat::Times(u32::MAX), Repeat::Forever];
            let start = [0, 7, u64::MAX][random.usize(..3)];
            let how = playback(random.i8(-1..2), repeat[random.usize(..4)], start);
            let driver = take.at(millis);
            match random.u8(..5) {
                0 => sources.push(driver.play(&tune, &how)),
                1 => sources.push(driver.play_sample(&samples[random.usize(..3)], &how)),
                _ => sources.pop().into_iter().for_each(|it| driver.stop(it)),
            }
        }
        for source in sources {
            take.at(millis).stop(source);
        }
        assert!(take.at(millis + 2000).is_idle(), "{} {seed}", device.name());
        let heard = take.heard_until(millis + 2000);
        assert!(peak(&heard[heard.len() - 4800..]) < 0.001, "{} {seed}", device.name());
    }
}

#[test]
fn a_trace_holds_a_dac_and_a_vgm_file_does_not() {
    let sample = Sample::new(8000, 2, [1000, -2000].repeat(80)).unwrap();
    for device in Device::all_with_dac() {
        let mut text = Vec::new();
        write_explained_trace(once(device, &sample), &mut text).unwrap();
        let text = String::from_utf8(text).unwrap();
        assert!(text.contains(&format!("\ndevice {}\n", device.name())));
        assert!(text.contains("dac left: 1000\n") && text.contains("dac right: -2000\n"));
        assert!(Trace::parse(&text).unwrap() == Trace::record(once(device, &sample)).unwrap());
        let refusal = write_vgm(once(device, &sample), None, None, Vec::new()).unwrap_err();
        assert!(refusal.to_string().starts_with("no format of log has the dac"));
    }
    assert!(!Hardware::ADLIB.has_port(rheum_audio::Port::DAC_BOTH_SIDES));
}

#[test]
fn a_dac_beside_a_card_leaves_its_music_as_it_was() {
    let tune = Tune::new().chord(0..200, 1, &[60, 64, 67]);
    for card in Device::all() {
        let both = device(&format!("{}+dac", card.name()));
        assert!(hear(tune.on(card)) == hear(tune.on(both)), "{}", card.name());
    }
    assert!(raw(tune.on(device("dac"))).iter().all(|&level| level == 0));
}
