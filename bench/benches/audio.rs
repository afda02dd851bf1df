//! The speed of `rheum-audio`. `cargo bench -p rheum-bench --features peers --bench audio` has every row.

use std::hint::black_box;
use std::time::Duration;

use rheum_audio::{Device, DeviceOptions, Hardware, Playback, Port, Renderer, Score};
use rheum_bench::{Goal, fastest, is_wanted, race, report, report_speed};

const RATE_HZ: u32 = 48_000;
/// The densest of the demo's tunes.
const TUNE: &[u8] = include_bytes!("../../demo/music/ending.mid");

/// The YM3812 plays so many chords, each for a quarter of a second.
const CHORDS: u8 = 8;
const CHORD_SAMPLES: usize = Hardware::ADLIB.native_rate_hz() as usize / 4;
const CHORDS_LENGTH: Duration = Duration::from_millis(250 * CHORDS as u64);

fn main() {
    nine_voices();
    let tune = Score::read(TUNE).expect("the demo's tune is valid");
    let devices = Device::all().iter().chain(Device::all_with_dac());
    for device in devices.filter(|device| device.plays_notes()) {
        beside_real_time(device, &tune);
    }
    beside_the_bare_chip(&tune);
    cms_beside_adlib(&tune);
    for device in Device::all() {
        ten_times_the_tune(device, &tune);
    }
}

/// Registers and their values that strike a chord on all nine channels. Every operator is heard,
/// with feedback, an envelope that keeps moving, and a share of the waveforms, tremolo and vibrato.
fn chord(number: u8) -> Vec<(u8, u8)> {
    let mut writes = vec![(0x01, 0x20), (0xbd, 0xc0)];
    for channel in 0..9 {
        let modulator = channel / 3 * 8 + channel % 3;
        let [low, high] = (350 + 37 * u16::from((channel + number) % 9)).to_le_bytes();
        let note = (2 + channel % 4) << 2 | high;
        writes.push((0xb0 + channel, note));
        for (operator, total_level) in [(modulator, 0x14), (modulator + 3, 0x08)] {
            writes.extend([
                (0x20 + operator, (operator % 4) << 6 | 0x20 | (1 + operator % 3)),
                (0x40 + operator, total_level),
                (0x60 + operator, 0xd3 + operator % 3),
                (0x80 + operator, 0x67),
                (0xe0 + operator, operator % 4),
            ]);
        }
        writes.extend([(0xc0 + channel, (1 + channel % 7) << 1), (0xa0 + channel, low)]);
        writes.push((0xb0 + channel, 0x20 | note));
    }
    writes
}

/// Plays the chords on either YM3812. A sample follows each write, as on a real bus.
fn play_chords<C, S: Copy + Default + PartialEq>(
    mut chip: C,
    write: impl Fn(&mut C, u8, u8),
    render: impl Fn(&mut C, &mut [S]),
) {
    let mut samples = vec![S::default(); CHORD_SAMPLES];
    for number in 0..CHORDS {
        let writes = chord(number);
        for (index, &(register, value)) in writes.iter().enumerate() {
            write(&mut chip, register, value);
            render(&mut chip, &mut samples[index..=index]);
        }
        render(&mut chip, &mut samples[writes.len()..]);
        let ending = &black_box(&samples)[CHORD_SAMPLES - 100..];
        assert!(ending.iter().any(|&sample| sample != ending[0]), "the chord has died away");
    }
}

fn our_chords() {
    play_chords(
        Hardware::ADLIB.new_chip(),
        |chip, register, value| {
            chip.write(Port::ADLIB_ADDRESS[0], register);
            chip.write(Port::ADLIB_DATA[0], value);
        },
        |chip, samples| chip.render(samples),
    );
}

#[cfg(feature = "peers")]
fn ymfm_chords() {
    use ymfm_sys::ffi::{ChipType, create_chip};

    play_chords(
        create_chip(ChipType::Ym3812, Hardware::ADLIB.clock_hz()),
        |chip, register, value| {
            chip.pin_mut().write(0, register);
            chip.pin_mut().write(1, value);
        },
        |chip, samples| chip.pin_mut().generate(samples),
    );
}

fn nine_voices() {
    let work = "YM3812, nine voices";
    if !is_wanted(work) {
        return;
    }
    report_speed(work, "real time", (fastest(our_chords), CHORDS_LENGTH), Goal::Stated);
    #[cfg(feature = "peers")]
    report_speed(work, "ymfm", race(our_chords, ymfm_chords), Goal::AtLeast(2.0));
    #[cfg(not(feature = "peers"))]
    println!("{work}: the row beside ymfm needs `--features peers`");
}

/// Plays a score to its end, and says how long the sound lasts.
fn play(device: &Device, score: &Score) -> Duration {
    let performance = device.perform(score, &DeviceOptions::default(), &Playback::default());
    let mut renderer = Renderer::new(performance, RATE_HZ).expect("the rate is a usual one");
    let (mut samples, mut count) = ([0; 4096], 0);
    while let filled @ 1.. = renderer.render(&mut samples) {
        black_box(&samples);
        count += filled as u64;
    }
    Duration::from_secs(count) / (RATE_HZ * u32::from(renderer.channels()))
}

fn beside_real_time(device: &Device, tune: &Score) {
    let work = format!("MIDI to 48 kHz, {}", device.name());
    if is_wanted(&work) {
        let mut length = Duration::ZERO;
        let time = fastest(|| length = play(device, tune));
        report_speed(&work, "real time", (time, length), Goal::AtLeast(150.0));
    }
}

fn device(name: &str) -> &'static Device {
    Device::named(name).expect("the device is built in")
}

/// The chip plays its chords for as long as the tune lasts, so both are as likely to be interrupted.
fn beside_the_bare_chip(tune: &Score) {
    let work = "AdLib from MIDI, beside its chip";
    if is_wanted(work) {
        let length = play(device("adlib"), tune);
        let rounds = length.div_duration_f64(CHORDS_LENGTH).ceil() as u32;
        let (ours, chords) =
            race(|| play(device("adlib"), tune), || (0..rounds).for_each(|_| our_chords()));
        let chip = chords.mul_f64(length.div_duration_f64(CHORDS_LENGTH * rounds));
        report_speed(work, "the bare YM3812", (ours, chip), Goal::AtLeast(0.7));
    }
}

fn cms_beside_adlib(tune: &Score) {
    let work = "CMS from MIDI, beside AdLib";
    if is_wanted(work) {
        let lengths = ["cms", "adlib"].map(|name| play(device(name), tune));
        let (cms, adlib) = race(|| play(device("cms"), tune), || play(device("adlib"), tune));
        // The AdLib's last notes ring on, and that time is not counted against it.
        let adlib = adlib.mul_f64(lengths[0].div_duration_f64(lengths[1]));
        report_speed(work, "AdLib", (cms, adlib), Goal::AtLeast(1.0));
    }
}

/// One long score is set beside ten playings of the short one. Both then take about as long, and
/// so are as likely to be interrupted.
fn ten_times_the_tune(device: &Device, tune: &Score) {
    let work = format!("Ten times the tune, {}", device.name());
    if !is_wanted(&work) {
        return;
    }
    let length = tune.duration();
    let pass = |pass| tune.messages().map(move |(at, message)| (length * pass + at, message));
    let long = Score::from_messages((0..10).flat_map(pass), length * 10).expect("within limits");
    let ten_playings = || (0..10).map(|_| play(device, tune)).sum::<Duration>();
    let (long_time, ten_times) = race(|| play(device, &long), ten_playings);
    let short_time = ten_times / 10;
    let basis = format!("{long_time:.1?} beside {short_time:.1?} for the tune once");
    report(&work, long_time.div_duration_f64(short_time), Goal::AtMost(11.0), &basis);
}
