//! Volumes, fades, planned ends, and music under speech.

use std::ops::Range;
use std::time::Duration;

use realfft::RealFftPlanner;
use rheum_audio::{
    Channel, Control, Device, DeviceOptions, Driver, Gain, Mix, Performance, Playback, PortWrite,
    Priority, Ramp, Renderer, Repeat, Role, Sample, Score, Trace,
};

use crate::listener::Listener;
use crate::measure::{channel, level_db};
use crate::recordings::{RATE_HZ, every_device, noise, span, speech, tone};
use crate::tune::{CorpusFile, Tune, device, workspace};

fn millis(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn driver(name: &str) -> Driver {
    device(name).driver(&DeviceOptions::default())
}

fn fade(control: Control, from: Gain, to: Gain, span: Range<u64>) -> Mix {
    let ramp = Ramp { from, to, delay: millis(span.start), length: millis(span.end - span.start) };
    Mix { end: None, ramps: vec![(control, ramp)] }
}

/// The middle of the two sides.
pub(crate) fn listen(performance: impl Performance + 'static, millis: usize) -> Vec<f32> {
    let mut renderer = Renderer::new(performance, RATE_HZ).unwrap();
    let channels = usize::from(renderer.channels());
    let mut samples = vec![0; channels * span(0..millis).end];
    renderer.render(&mut samples);
    let [left, right] = [0, channels - 1].map(|side| channel(&samples, side, channels));
    left.into_iter().zip(right).map(|(left, right)| left.midpoint(right)).collect()
}

/// The level from 300 to 4,000 Hz, where the words are.
fn voice_band_db(samples: &[f32]) -> f64 {
    let fft = RealFftPlanner::new().plan_fft_forward(samples.len());
    let (mut input, mut bins) =
        (samples.iter().map(|&it| f64::from(it)).collect::<Vec<_>>(), fft.make_output_vec());
    fft.process(&mut input, &mut bins).unwrap();
    let [low, high] = [300, 4000].map(|hz| hz * samples.len() / RATE_HZ as usize);
    let power: f64 = bins[low..high].iter().map(realfft::num_complex::Complex::norm_sqr).sum();
    10.0 * (2.0 * power / (samples.len() as f64).powi(2)).max(1e-12).log10()
}

#[test]
fn a_fade_to_a_quarter_takes_twelve_decibels_off() {
    let (note, hum) = (Tune::new().struck(0..3000, 1, 69, 127).score(), tone(440.0, 3000, -24.0));
    for (name, is_sample) in
        [("cms", false), ("adlib", false), ("tandy", false), ("dac", true), ("adlib", true)]
    {
        let mut driver = driver(name);
        let source = if is_sample {
            driver.play_sample(&hum, &Playback::default())
        } else {
            driver.play(&note, &Playback::default())
        };
        driver.set_mix(source, fade(Control::Fade, Gain::FULL, Gain::ratio(1, 4), 1500..2000));
        let heard = listen(driver, 2500);
        let [before, midway, after] =
            [1200..1500, 1700..1800, 2100..2400].map(|it| level_db(&heard[span(it)]));
        assert!((before - after - 12.0).abs() < 1.6, "{name}: {before} {after}");
        assert!((before - midway - 4.1).abs() < 1.6, "{name}: {before} {midway}");
    }
}

#[test]
fn on_the_speaker_a_cross_fade_changes_tune_half_way_and_a_low_volume_still_plays() {
    let mut driver = driver("speaker");
    for (key, from, to) in [(72, Gain::FULL, Gain::SILENT), (60, Gain::SILENT, Gain::FULL)] {
        let source = driver.play(&Tune::new().note(0..3000, 1, key).score(), &Playback::default());
        let mut mix = fade(Control::Fade, from, to, 1000..2000);
        mix.ramps.push((Control::Volume, Ramp::steady(Gain::ratio(1, 10))));
        driver.set_mix(source, mix);
    }
    let mut listener = Listener::new(driver);
    assert_eq!([500, 1480, 1520, 2500].map(|at| listener.keys_at(at)), [[72], [72], [60], [60]]);
}

#[test]
fn a_channel_that_is_brought_in_takes_a_voice_only_from_then() {
    let mut driver = driver("speaker");
    let duet = Tune::new().note(0..2000, 1, 76).note(0..2000, 2, 60).score();
    let source = driver.play(&duet, &Playback::default());
    let first = Control::Channel(Channel::new(1).unwrap());
    driver.set_mix(source, fade(first, Gain::SILENT, Gain::FULL, 1001..1001));
    let mut listener = Listener::new(driver);
    assert_eq!([1000, 1003].map(|at| listener.keys_at(at)), [[60], [76]]);
}

#[test]
fn one_tune_ends_just_as_the_next_begins() {
    let old = Tune::new().note(0..1000, 1, 60).note(1000..2000, 1, 84).score();
    for name in ["speaker", "adlib"] {
        let (mut driver, mut next) = (driver(name), Playback::default());
        let source = driver.play(&old, &Playback::default());
        driver.set_mix(source, Mix { end: Some(millis(1000)), ramps: Vec::new() });
        next.delay = millis(1000);
        driver.play(&Tune::new().note(0..1000, 1, 64).score(), &next);
        let mut listener = Listener::new(driver);
        assert_eq!([999, 1002, 1500].map(|at| listener.keys_at(at)), [[60], [64], [64]], "{name}");
    }
}

#[test]
fn one_sample_takes_over_from_another_with_no_dip() {
    let (mut driver, mut next, hum) =
        (driver("dac"), Playback::default(), tone(1000.0, 1000, -6.0));
    let source = driver.play_sample(&hum, &Playback::default());
    driver.set_mix(source, Mix { end: Some(millis(500)), ramps: Vec::new() });
    next.delay = millis(500);
    driver.play_sample(&hum, &next);
    let heard = listen(driver, 600);
    let usual = level_db(&heard[span(380..480)]);
    assert!((480..540).all(|at| (level_db(&heard[span(at..at + 1)]) - usual).abs() < 0.5));
}

#[test]
fn a_sample_is_on_time_if_it_has_notice() {
    let (mut driver, mut playback) = (driver("dac"), Playback::default());
    playback.delay = millis(100);
    let source = driver.play_sample(&tone(1000.0, 1000, -6.0), &playback);
    driver.set_mix(source, Mix { end: Some(millis(200)), ramps: Vec::new() });
    let heard = listen(driver, 300);
    let is_heard = |at: usize| level_db(&heard[span(at..at + 1)]) > -20.0;
    assert_eq!([99, 102, 199, 204].map(is_heard), [false, true, true, false]);
}

#[test]
fn a_given_loop_in_a_sample_has_no_step_at_its_seam() {
    let (mut driver, mut playback) = (driver("dac"), Playback::default());
    // From a crest of the wave to a trough.
    playback.loop_range = Some(Duration::from_micros(102_500)..Duration::from_micros(207_500));
    playback.repeat = Repeat::Forever;
    driver.play_sample(&tone(100.0, 500, -6.0), &playback);
    let heard = listen(driver, 600);
    let steepest =
        |at| heard[span(at)].windows(2).map(|it| (it[1] - it[0]).abs()).fold(0.0, f32::max);
    assert!(steepest(200..600) < 2.0 * steepest(50..200));
}

#[test]
fn a_muted_sound_leaves_the_music_alone() {
    let (chord, hum) = (Tune::new().chord(0..1000, 1, &[60, 64, 67]), tone(440.0, 500, -6.0));
    for device in Device::all() {
        let log =
            Trace::record(Tune::new().chord(0..500, 1, &[70, 74, 77]).on(device)).unwrap().into();
        let heard = |has_effects: bool| {
            let (mut driver, mut muted) = (driver(device.name()), Playback::default());
            driver.play(&chord.score(), &Playback::default());
            (muted.priority, muted.volume_percent, muted.delay) = (Priority(1), 0, millis(200));
            if has_effects {
                driver.play(&Tune::new().note(0..500, 1, 90).score(), &muted);
                driver.play_sample(&hum, &muted);
                driver.play_log(&log, &muted);
            }
            level_db(&listen(driver, 600)[span(200..600)])
        };
        assert!((heard(true) - heard(false)).abs() < 0.3, "{}", device.name());
    }
}

#[derive(Clone, Copy)]
enum Music<'a> {
    Score(&'a Score),
    Sample(&'a Sample),
    Log(&'a Score),
}

/// Music from its sixth second, with a line a second later.
fn scene(device: &Device, music: Option<Music>, line: &Sample) -> Driver {
    let (mut driver, mut playback) =
        (device.driver(&DeviceOptions::default()), Playback::default());
    (playback.role, playback.repeat, playback.start) = (Role::Music, Repeat::Forever, millis(5000));
    match music {
        Some(Music::Score(score)) => _ = driver.play(score, &playback),
        Some(Music::Sample(sample)) => _ = driver.play_sample(sample, &playback),
        Some(Music::Log(score)) => {
            let once = device.perform(score, &DeviceOptions::default(), &Playback::default());
            driver.play_log(&Trace::record(once).unwrap().into(), &playback);
        }
        None => {}
    }
    let mut playback = Playback::default();
    (playback.role, playback.priority, playback.delay) = (Role::Speech, Priority(1), millis(1000));
    driver.play_sample(line, &playback);
    driver
}

/// The levels of the speech and of the music under it. The music is what is left of the two together
/// once the speech alone has been taken away.
fn balance(device: &Device, music: Music, line: &Sample) -> [f64; 2] {
    let end = 1000 + line.duration().as_millis() as usize;
    let [both, alone] = [Some(music), None].map(|music| listen(scene(device, music, line), end));
    let rest: Vec<_> = both.iter().zip(&alone).map(|(both, alone)| both - alone).collect();
    [alone, rest].map(|heard| voice_band_db(&heard[span(1050..end)]))
}

fn has_both(device: &Device) -> bool {
    !matches!(device.name(), "speaker" | "dac" | "speaker+dac")
}

fn case(name: &str) -> Vec<u8> {
    std::fs::read(workspace().join("testdata/cases/sound/speech-balance").join(name)).unwrap()
}

#[test]
fn speech_is_ten_decibels_over_the_music() {
    let (tune, line) =
        (Score::read(&case("tune.mid")).unwrap(), Sample::read(&case("speech.wav")).unwrap());
    let (hiss, faint) = (noise(-3.0), speech(-20.0));
    // No music has more of its power in the band than held notes have.
    let chord = Tune::new().chord(0..20_000, 1, &[64, 67, 72]).score();
    let mut faults = Vec::new();
    let mut judge = |device: &Device, kind: &str, music, line| {
        let [speech, music] = balance(device, music, line);
        println!("{:12} {kind:6} speech {speech:.1} music {music:.1}", device.name());
        faults.extend(
            (!(10.0..18.0).contains(&(speech - music)))
                .then(|| format!("{} {kind}", device.name())),
        );
    };
    for device in every_device().filter(|it| has_both(it)) {
        judge(device, "score", Music::Score(&tune), &line);
        judge(device, "chord", Music::Score(&chord), &line);
    }
    for device in Device::all().iter().filter(|it| has_both(it)) {
        judge(device, "log", Music::Log(&tune), &line);
    }
    judge(device("dac"), "sample", Music::Sample(&hiss), &line);
    judge(device("adlib+dac"), "faint", Music::Score(&tune), &faint);
    assert_eq!(faults, [""; 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn speech_is_ten_decibels_over_other_peoples_tunes() {
    let line = Sample::read(&case("speech.wav")).unwrap();
    let mut least = f64::MAX;
    for device in every_device().filter(|it| has_both(it)) {
        let margins = CorpusFile::tunes().into_iter().map(|(_, tune)| {
            let [speech, music] = balance(device, Music::Score(&tune), &line);
            speech - music
        });
        let mut margins: Vec<_> = margins.collect();
        margins.sort_by(f64::total_cmp);
        println!("{:12} {margins:.1?}", device.name());
        least = least.min(margins[0]);
    }
    assert!(least >= 10.0, "{least}");
}

#[test]
fn the_speaker_is_not_faint_and_leaves_speech_on_a_dac_alone() {
    let line = Sample::read(&case("speech.wav")).unwrap();
    let end = 1000 + line.duration().as_millis() as usize;
    let levels = ["speaker", "cms", "adlib", "tandy", "dac"]
        .map(|name| voice_band_db(&listen(scene(device(name), None, &line), end)[span(1000..end)]));
    println!("{levels:.1?}");
    assert!(levels.iter().all(|&level| level > -32.0), "{levels:?}");

    let note = Tune::new().note(0..20_000, 1, 72).score();
    let mut driver = scene(device("speaker+dac"), Some(Music::Score(&note)), &line);
    let mut writes: Vec<PortWrite> = Vec::new();
    let hardware = driver.hardware();
    driver.writes_before(hardware.cycle_at(millis(end as u64 + 1000)), &mut writes);
    let gates = writes.iter().filter(|write| write.port == rheum_audio::Port::SPEAKER_GATE);
    let gates: Vec<_> =
        gates.map(|it| (hardware.time_at(it.cycle).as_millis() as usize, it.value)).collect();
    let [_, (0, 3), (closed, 0), (opened, 3)] = gates[..] else { panic!("{gates:?}") };
    assert!((980..1005).contains(&closed) && (end + 280..end + 900).contains(&opened), "{gates:?}");
}

#[test]
fn the_music_comes_back_after_a_line() {
    let organ = Tune::new().chord(0..20_000, 1, &[60, 64, 67]).score();
    let heard =
        listen(scene(device("adlib+dac"), Some(Music::Score(&organ)), &speech(-12.0)), 4800);
    let [before, held, after] =
        [500..1000, 3050..3250, 4300..4800].map(|it| level_db(&heard[span(it)]));
    assert!((before - after).abs() < 0.5 && held < before - 10.0, "{before} {held} {after}");
}
