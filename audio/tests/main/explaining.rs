//! What the explainer says of writes is what the chips do with them.

use rheum_audio::{
    Bank, Chip, Chips, CustomCard, Device, DeviceOptions, Explainer, Hardware, Performance,
    Playback, Port, PortWrite, PsgVariant, SoundCard, Trace, write_explained_trace,
};

use crate::any_writes::random_trace;
use crate::measure::cents;
use crate::tune::Tune;
use crate::tuning::{SINE, sounded_hz};

/// Makes each write in turn and checks its text. An empty text is not checked.
fn assert_says(hardware: Hardware, writes: &[(u16, u8, &str)]) {
    let mut explainer = Explainer::new(hardware);
    for &(port, value, expected) in writes {
        let text = explainer.explain(PortWrite::new(0, Port(port), value));
        assert!(expected.is_empty() || text == expected, "{text:?} is not {expected:?}");
    }
}

/// The same for the registers behind an address port and a data port.
fn assert_registers(hardware: Hardware, [address, data]: [u16; 2], writes: &[(u8, u8, &str)]) {
    let pair = |&(register, value, text)| [(address, register, ""), (data, value, text)];
    assert_says(hardware, &writes.iter().flat_map(pair).collect::<Vec<_>>());
}

fn explained(trace: &Trace) -> String {
    let mut text = Vec::new();
    write_explained_trace(trace.clone(), &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn the_pitch_named_is_the_one_asked_for_and_the_one_heard() {
    let mut options = DeviceOptions::default();
    options.bank = Bank::read(SINE.as_bytes()).unwrap();
    for device in Device::all() {
        for (key, name) in [(47, "B2"), (54, "F#3"), (60, "C4"), (69, "A4"), (87, "D#6")] {
            let score = Tune::new().note(0..100, 1, key).score();
            let performance = device.perform(&score, &options, &Playback::default());
            let text = explained(&Trace::record(performance).unwrap());
            let line = text.lines().rfind(|line| line.ends_with(" Hz)")).unwrap();
            assert!(line.contains(&format!(" {name} ")), "{name}: {line}");
            let named_hz = line.trim_end_matches(" Hz)").rsplit('(').next().unwrap();
            let error = cents(named_hz.parse().unwrap(), sounded_hz(device, &options, key));
            assert!(error.abs() < 2.0, "{line} is {error:.1} cents from what is heard");
        }
    }
}

#[test]
fn the_speaker_has_tones_pulses_and_a_gate() {
    let writes = [
        (0x43, 0xb6, "timer: square wave"),
        (0x42, 0x98, "low byte of the count"),
        (0x43, 0x80, "timer: latch the count for reading"),
        (0x43, 0x36, "timer: not the speaker's channel"),
        (0x42, 0x0a, "tone: A4 (440.0 Hz)"),
        (0x61, 0x03, "gate on"),
        (0x43, 0x91, "timer: a pulse for each count, low byte only, decimal"),
        (0x42, 0x36, "count 36"),
        (0x61, 0x00, "gate off"),
    ];
    assert_says(Hardware::SPEAKER, &writes);
}

#[test]
fn the_tandy_follows_its_variant_clock_and_chips() {
    let writes = [
        (0xc0, 0xe7, "noise: white, clocked by tone 3"),
        (0xc0, 0x9f, "tone 1: off"),
        (0xc0, 0x03, "tone 1: byte ignored"),
        (0x1e0, 0x90, "write 90 to port 1e0, which has no chip"),
    ];
    assert_says(Hardware::TANDY, &writes);

    let segas = Hardware::TANDY.with_psg(PsgVariant::Sega).with_chips(Chips::Two).unwrap();
    let writes = [
        (0x1e0, 0x80, "tone 4: fine pitch, 125000.0 Hz"),
        (0xc0, 0xf0, "noise 1: level 0 dB"),
        (0x1e0, 0x10, "tone 4: B4 -20 cents (488.3 Hz)"),
        (0xc0, 0x03, "noise 1: level -6 dB"),
        (0x1e0, 0xe2, "noise 2: periodic, low"),
    ];
    assert_says(segas.with_clock_hz(4_000_000).unwrap(), &writes);
}

#[test]
fn the_cms_numbers_its_voices_through_both_chips() {
    let writes = [
        (0x1c, 0x01, "chip 2: sound on"),
        (0x01, 0x3c, "voice 8: level 12 left, 3 right"),
        (0x09, 0x03, "voice 8: fine pitch, A0 +2 cents (27.5 Hz)"),
        (0x10, 0x40, "voice 8: A4 +2 cents (440.4 Hz)"),
        (0x14, 0x22, "chip 2: tone on voices 8, 12"),
        (0x16, 0x31, "noise 3: middle; noise 4: clocked by voice 10"),
        (0x19, 0x8b, "voice 12: envelope on, repeated triangle, right mirrored"),
    ];
    assert_registers(Hardware::CMS, [0x223, 0x222], &writes);

    let writes = [
        (0x221, 0x18, "select register 18"),
        (0x220, 0xa4, "voice 3: envelope on, one fall, stepped by selection"),
        (0x221, 0x18, "voice 3: step the envelope"),
    ];
    assert_says(Hardware::CMS, &writes);
}

#[test]
fn the_adlib_has_voices_operators_and_drums() {
    let writes = [
        (0x63, 0xf4, "voice 1 carrier: attack 15, decay 4"),
        (0x28, 0x60, "voice 4 modulator: multiple 1/2, vibrato, sustained"),
        (0x55, 0x85, "voice 9 carrier: level -3.75 dB, -1.5 dB an octave"),
        (0x81, 0xf2, "voice 2 modulator: sustain -93 dB, release 2"),
        (0xe0, 0x01, "voice 1 modulator: half sine, ignored: waveforms are locked"),
        (0x01, 0x20, "waveforms unlocked"),
        (0xe0, 0x01, "voice 1 modulator: half sine"),
        (0xa2, 0x44, "voice 3: fine pitch"),
        (0xb2, 0x32, "voice 3: key on, A4 (440.0 Hz)"),
        (0xab, 0x45, "voice 3: fine pitch, A4 +3 cents (440.7 Hz)"),
        (0xb2, 0x12, "voice 3: key off, A4 +3 cents (440.7 Hz)"),
        (0xbd, 0x31, "rhythm mode on, bass drum on, hi-hat on"),
        (0xbd, 0x29, "bass drum off, snare on"),
        (0x54, 0x00, "snare: level 0 dB"),
        (0xc6, 0x07, "bass drum: additive, feedback 3"),
        (0x26, 0x00, "unused register 26"),
    ];
    assert_registers(Hardware::ADLIB, [0x388, 0x389], &writes);

    let writes = [(0xc0, 0x00, "voice 10: FM, feedback 0"), (0xbd, 0, "chip 2: rhythm mode off")];
    assert_registers(Hardware::ADLIB.with_chips(Chips::Two).unwrap(), [0x38a, 0x38b], &writes);
}

#[test]
fn a_custom_card_gets_a_neutral_text() {
    fn new_chip() -> Box<dyn Chip> {
        Hardware::TANDY.new_chip()
    }
    static CARD: CustomCard = CustomCard::new("own", 1_000_000, 16, &[Port(0xc0)], new_chip);
    assert_says(Hardware::stock(SoundCard::Custom(&CARD)), &[(0xc0, 0x90, "write 90 to port c0")]);
}

#[test]
fn comments_give_the_time_and_pass_over_selections() {
    let trace = Trace::parse("rheum-trace 1\ndevice adlib\n0 388 60\n4474432 389 f4\nend 5000000");
    assert_eq!(
        explained(&trace.unwrap()),
        "rheum-trace 1\ndevice adlib\n0 388 60\n\
         4474432 389 f4  # 1.250 s  voice 1 modulator: attack 15, decay 4\nend 5000000\n"
    );
}

#[test]
fn any_writes_are_explained_and_read_back_equal() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pairs = [Hardware::ADLIB, Hardware::TANDY].map(|it| it.with_chips(Chips::Two).unwrap());
    let fast_adlib = Hardware::ADLIB.with_clock_hz(*Hardware::CLOCK_LIMITS_HZ.end()).unwrap();
    for hardware in [Hardware::SPEAKER, Hardware::CMS, fast_adlib].into_iter().chain(pairs) {
        let trace = random_trace(hardware, &mut rng);
        let read_back = Trace::parse(explained(&trace)).unwrap();
        assert!(read_back == trace, "{:?}", trace.hardware());
    }
}
