//! The output stage, by measurement.

use std::f64::consts::{FRAC_1_SQRT_2, PI, TAU};

use rheum_audio::{
    Chip, Chips, CustomCard, Filter, Hardware, OutputCircuit, Port, PortWrite, Renderer, SoundCard,
    Trace,
};

use crate::bench::{drain, raw, reference_trace};
use crate::measure::{Spectrum, cents, channel, decibels, level_db, mean, peak, pitch_hz};

const RATE_HZ: u32 = 48_000;

/// A steady tone, half a second long, and its exact pitch.
#[derive(Clone)]
struct Tone {
    hardware: Hardware,
    writes: Vec<PortWrite>,
    hz: f64,
}

impl Tone {
    fn new(hardware: Hardware, cycles: f64, writes: &[(Port, u8)]) -> Self {
        let writes = writes.iter().map(|&(port, value)| PortWrite::new(0, port, value)).collect();
        Self { hardware, writes, hz: f64::from(hardware.clock_hz()) / cycles }
    }

    fn speaker(count: u16) -> Self {
        let [low, high] = count.to_le_bytes().map(|byte| (Port::SPEAKER_COUNT, byte));
        let writes = [(Port::SPEAKER_CONTROL, 0xb6), low, high, (Port::SPEAKER_GATE, 3)];
        Self::new(Hardware::SPEAKER, count.into(), &writes)
    }

    fn tandy(period: u16) -> Self {
        let bytes = [0x80 | period as u8 & 15, (period >> 4) as u8, 0x90];
        Self::new(Hardware::TANDY, 32.0 * f64::from(period), &bytes.map(|b| (Port::TANDY[0], b)))
    }

    /// On the left only.
    fn cms(hardware: Hardware, octave: u8, offset: u8) -> Self {
        let registers = [(0x1c, 2), (0, 0x0f), (8, offset), (0x10, octave), (0x14, 1), (0x1c, 1)];
        let writes = registers.map(|(r, v)| [(Port::CMS_ADDRESS[0], r), (Port::CMS_DATA[0], v)]);
        let cycles = 512.0 * (511.0 - f64::from(offset)) / f64::from(1 << octave);
        Self::new(hardware, cycles, writes.as_flattened())
    }

    /// A held half sine, which has DC and overtones.
    fn adlib(block: u8, f_number: u16) -> Self {
        let [low, high] = f_number.to_le_bytes();
        // Even a silent modulator moves the phase by a bit, so it has the same pitch.
        let voice = [(1, 0x20), (0x20, 0x22), (0x23, 0x22), (0x63, 0xf0), (0x83, 0x07), (0xe3, 1)];
        let registers =
            [voice.as_slice(), &[(0xa0, low), (0xb0, 0x20 | block << 2 | high)]].concat();
        let ports = |&(r, v)| [(Port::ADLIB_ADDRESS[0], r), (Port::ADLIB_DATA[0], v)];
        let cycles = 72.0 * f64::from(1 << (19 - block)) / f64::from(f_number);
        Self::new(Hardware::ADLIB, cycles, &registers.iter().flat_map(ports).collect::<Vec<_>>())
    }

    fn near_440_hz() -> [Self; 4] {
        [Self::speaker(2712), Self::cms(Hardware::CMS, 4, 3), Self::adlib(3, 580), Self::tandy(254)]
    }

    fn trace(&self) -> Trace {
        let end = u64::from(self.hardware.clock_hz() / 2);
        Trace::new(self.hardware, self.writes.clone(), end).unwrap()
    }

    /// The second quarter of a second, when the filters have settled.
    fn spectrum(&self, rate_hz: u32) -> Spectrum {
        let quarter = rate_hz as usize / 4;
        Spectrum::of(&heard(self.trace(), rate_hz)[quarter..2 * quarter], rate_hz)
    }
}

fn render(trace: Trace, rate_hz: u32) -> (Vec<i16>, usize) {
    let mut renderer = Renderer::new(trace, rate_hz).unwrap();
    (drain(|buffer| renderer.render(buffer), || 4096), renderer.channels().into())
}

/// The first channel.
fn heard(trace: Trace, rate_hz: u32) -> Vec<f32> {
    let (samples, channels) = render(trace, rate_hz);
    channel(&samples, 0, channels)
}

/// The strongest thing that is no multiple of `series_hz`, against the partial at `hz`.
fn worst_alias_db(spectrum: &Spectrum, hz: f64, series_hz: f64, rate_hz: u32) -> f64 {
    let starts = (0..).map(|n| f64::from(n) * series_hz + 40.0);
    let gaps = starts.take_while(|&start| start < f64::from(rate_hz) / 2.0 - 40.0);
    let worst = gaps.map(|start| spectrum.strongest(start..start + series_hz - 80.0).db);
    worst.fold(f64::MIN, f64::max) - spectrum.strongest(hz - 20.0..hz + 20.0).db
}

#[test]
fn aliases_of_a_10_khz_wave_stay_60_db_down() {
    // A stock CMS stops at 7 kHz, so it is also tried overclocked. The AdLib has aliases of its
    // own, which this pitch, 3/16 of its rate, keeps to multiples of a third of the pitch.
    let fast_cms = Hardware::CMS.with_clock_hz(10_300_000).unwrap();
    for (tone, harmonic) in [
        (Tone::speaker(119), 1.0),
        (Tone::tandy(11), 1.0),
        (Tone::cms(Hardware::CMS, 7, 254), 1.0),
        (Tone::cms(fast_cms, 7, 254), 1.0),
        (Tone::adlib(7, 768), 3.0),
    ] {
        for rate_hz in [44_100, 48_000, 96_000] {
            let db = worst_alias_db(&tone.spectrum(rate_hz), tone.hz, tone.hz / harmonic, rate_hz);
            let name = tone.hardware.card().name();
            println!("{name} {:.0} Hz at {rate_hz} Hz: {db:.1} dB", tone.hz);
            assert!(db < -60.0, "{name} at {rate_hz} Hz: {db} dB");
        }
    }
}

#[test]
fn pitch_and_level_are_the_same_at_any_rate_and_there_is_no_dc() {
    for tone in Tone::near_440_hz() {
        let usual = tone.spectrum(RATE_HZ).strongest(20.0..2000.0);
        for rate_hz in [4000, 11_025, 44_100, 192_000, 768_000] {
            let partial = tone.spectrum(rate_hz).strongest(20.0..2000.0);
            assert!(cents(partial.hz, tone.hz).abs() < 0.2, "{partial:?} at {rate_hz}");
            assert!((partial.db - usual.db).abs() < 0.05, "{partial:?} at {rate_hz}");
        }
        let settled = &heard(tone.trace(), RATE_HZ)[12_000..24_000];
        assert!(mean(settled).abs() < 0.005 * peak(settled));
    }
    assert!(Renderer::new(Tone::tandy(254).trace(), 0).is_err());
}

#[test]
fn each_card_has_its_analogue_response() {
    let first_order = |ratio: f64| 1.0 / ratio.hypot(1.0);
    let second_order = |ratio: f64, q: f64| 1.0 / (1.0 - ratio * ratio).hypot(ratio / q);
    let response = |card, hz: f64| match card {
        SoundCard::Cms => first_order(hz / 6000.0),
        SoundCard::AdLib => second_order(hz / 15392.0, 1.25) * second_order(hz / 15392.0, 0.54),
        _ => first_order((120.0 / hz).powi(3)) * second_order(hz / 4800.0, FRAC_1_SQRT_2),
    };
    // What is left of the gain at a tone's pitch, once the filter and the DAC's hold are allowed for.
    let flat_gain_db = |tone: &Tone| {
        let (hardware, band) = (tone.hardware, tone.hz - 20.0..tone.hz + 20.0);
        let native = channel(&raw(tone.trace()), 0, hardware.channels().into());
        let before = Spectrum::of(&native, hardware.native_rate_hz()).strongest(band.clone()).db;
        let hold = PI * tone.hz / f64::from(hardware.native_rate_hz());
        let expected = decibels(response(hardware.card(), tone.hz) * hold.sin() / hold);
        tone.spectrum(RATE_HZ).strongest(band).db - before - expected
    };
    for tones in [
        [2712, 19_886, 248, 70].map(Tone::speaker),
        [254, 1000, 23, 7].map(Tone::tandy),
        [(4, 3), (1, 0), (6, 200), (7, 255)].map(|(octave, f)| Tone::cms(Hardware::CMS, octave, f)),
        [(3, 580), (1, 400), (6, 900), (7, 1023)].map(|(block, f)| Tone::adlib(block, f)),
    ] {
        let gains = tones.each_ref().map(flat_gain_db);
        assert!(gains.iter().all(|gain| (gain - gains[0]).abs() < 0.15), "{gains:?}");
    }
}

#[test]
fn pulse_widths_on_the_speaker_become_a_wave() {
    // The mean level is 1 - count / 72, so a swing of 15 is 15/72 of the speaker's whole step.
    let mut tone = Tone::new(
        Hardware::SPEAKER,
        72.0 * 32.0,
        &[(Port::SPEAKER_CONTROL, 0x90), (Port::SPEAKER_GATE, 3)],
    );
    tone.writes.extend((0..8280).map(|i| {
        let count = 36.0 + 15.0 * (TAU * i as f64 / 32.0).sin();
        PortWrite::new(72 * i, Port::SPEAKER_COUNT, count.round() as u8)
    }));
    let spectrum = tone.spectrum(RATE_HZ);
    let wave = spectrum.strongest(20.0..24_000.0);
    let square = Tone::speaker(72 * 32).spectrum(RATE_HZ).strongest(20.0..24_000.0);
    assert!(cents(wave.hz, tone.hz).abs() < 0.2);
    assert!((wave.db - square.db - decibels(15.0 / 72.0 * PI / 2.0)).abs() < 0.1);
    assert!(spectrum.strongest(600.0..12_000.0).db < wave.db - 30.0);
    assert!(worst_alias_db(&spectrum, tone.hz, tone.hz, RATE_HZ) < -60.0);
}

#[test]
fn sound_begins_when_it_is_written_and_not_with_a_thump() {
    let idles_high = Tone::new(Hardware::SPEAKER, 1.0, &[(Port::SPEAKER_GATE, 2)]);
    assert_eq!(render(idles_high.trace(), RATE_HZ).0, vec![0; 24_000]);

    for mut tone in Tone::near_440_hz() {
        let tenth = u64::from(tone.hardware.clock_hz() / 10);
        tone.writes.iter_mut().for_each(|write| write.cycle = tenth);
        let samples = heard(tone.trace(), RATE_HZ);
        let onset = samples.iter().position(|s| f64::from(s.abs()) > 0.1 * peak(&samples));
        // The Tandy's counter runs free, so its wave may be in its low half when the volume comes up.
        let latest = if tone.hardware == Hardware::TANDY { 4806 + 55 } else { 4806 };
        assert!((4799..latest).contains(&onset.unwrap()), "{:?}: {onset:?}", tone.hardware);
        assert!(samples[..4770].iter().all(|&sample| sample == 0.0));
    }
}

#[test]
fn a_tone_left_sounding_is_faded_out() {
    for tone in Tone::near_440_hz() {
        let samples = heard(tone.trace(), RATE_HZ);
        let longest = if tone.hardware == Hardware::ADLIB { 96_000 } else { 1500 };
        assert!((1000..=longest).contains(&(samples.len() - 24_000)));
        assert!(peak(&samples[samples.len() - 10..]) < 0.001 * peak(&samples));
    }
}

#[test]
fn a_release_rings_on_until_it_is_silent() {
    let mut tone = Tone::adlib(3, 580);
    let end = u64::from(tone.hardware.clock_hz() / 2);
    tone.writes.push(PortWrite::new(end, Port::ADLIB_DATA[0], 0x0e));
    let tail = &heard(tone.trace(), RATE_HZ)[24_000..];
    assert!((9600..38_400).contains(&tail.len()), "{}", tail.len());
    assert!(cents(pitch_hz(&tail[..4800], RATE_HZ), tone.hz).abs() < 2.0);
    assert!(peak(&tail[tail.len() - 100..]) < 1e-4);
    assert!(render(Trace::new(Hardware::ADLIB, Vec::new(), 0).unwrap(), RATE_HZ).0.is_empty());
}

#[test]
fn stereo_keeps_its_sides_and_a_second_chip_costs_no_loudness() {
    let alone = Tone::tandy(254);
    let fitted =
        |chips| Tone { hardware: alone.hardware.with_chips(chips).unwrap(), ..alone.clone() };
    for tone in [Tone::cms(Hardware::CMS, 4, 3), fitted(Chips::TwoPanned)] {
        let (samples, channels) = render(tone.trace(), RATE_HZ);
        assert!(level_db(&channel(&samples, 0, channels)) > -30.0);
        assert!(channel(&samples, 1, channels).iter().all(|&sample| sample == 0.0));
    }
    let [one, two] = [Chips::One, Chips::Two].map(|n| level_db(&heard(fitted(n).trace(), RATE_HZ)));
    assert!((one - two).abs() < 0.01);
}

#[test]
fn the_size_of_the_buffers_makes_no_difference() {
    let mut rng = fastrand::Rng::with_seed(3);
    let trace = reference_trace("cms-03-twelve-voices");
    let mut renderer = Renderer::new(trace.clone(), 44_100).unwrap();
    assert!(
        drain(|buffer| renderer.render(buffer), || rng.usize(2..700)) == render(trace, 44_100).0
    );
}

/// A card from outside: a full-scale square wave of 500 Hz, far too loud for its circuit.
struct Siren(u32);

impl Chip for Siren {
    fn write(&mut self, _: Port, _: u8) {}

    fn render(&mut self, samples: &mut [i16]) {
        samples.fill_with(|| {
            self.0 += 1;
            if self.0 % 200 < 100 { i16::MIN } else { i16::MAX }
        });
    }
}

#[test]
fn an_outside_card_is_filtered_and_its_overload_does_not_wrap() {
    const SIREN: CustomCard = CustomCard::new("siren", 100_000, 1, &[], || Box::new(Siren(0)));
    static QUIET: CustomCard =
        SIREN.with_circuit(OutputCircuit::new(&[Filter::low_pass(500.0)], 0.1));
    static LOUD: CustomCard = SIREN.with_circuit(OutputCircuit::new(&[], 4.0));
    let [quiet, loud] =
        [&QUIET, &LOUD].map(|card| Tone::new(Hardware::stock(SoundCard::Custom(card)), 200.0, &[]));

    let fundamental = quiet.spectrum(RATE_HZ).strongest(20.0..2000.0);
    assert!((fundamental.db - decibels(0.1 * 4.0 / PI * FRAC_1_SQRT_2)).abs() < 0.05);

    let samples = &heard(loud.trace(), RATE_HZ)[12_010..21_611];
    assert!((0.95..1.0).contains(&peak(samples)));
    assert_eq!(samples.windows(2).filter(|pair| (pair[0] < 0.0) != (pair[1] < 0.0)).count(), 200);
}
