//! Reading and writing `rheum-trace 1`.

use rheum_audio::{
    Chips, Hardware, Performance, Port, PortWrite, PsgVariant, Trace, TraceError, WriteTraceError,
    write_trace,
};

use crate::bench::raw;

const CLEAN: &str = "rheum-trace 1\ndevice adlib\n0 388 bd\n12 389 0f\n12 388 a0\nend 7200\n";

fn text_of(performance: impl Performance) -> String {
    let mut text = Vec::new();
    write_trace(performance, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

#[test]
fn a_file_as_people_save_it_reads_the_same() {
    let clean = Trace::parse(CLEAN).unwrap();
    assert_eq!(clean.writes()[1], PortWrite::new(12, Port(0x389), 0x0f));
    let latin_1 = [b"# caf\xe9\n", CLEAN.as_bytes()].concat();
    let texts = [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace(' ', "\t"),
        CLEAN.replace('\n', "  # note\n\n  "),
        CLEAN.replace('\n', "#note\n"),
        CLEAN.replace("388 bd", "0x388 0xBD").replace("0f", "F"),
        CLEAN.to_uppercase(),
        CLEAN.trim_end().to_owned(),
    ];
    for file in texts.map(String::into_bytes).into_iter().chain([latin_1]) {
        assert!(Trace::is_trace(&file));
        assert_eq!(Trace::parse(&file).as_ref(), Ok(&clean), "{}", file.escape_ascii());
    }
    assert!(!Trace::is_trace(b"MThd\0\0\0\x06"));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let misplaced = "`clock` may come only once, after `device` and before the first write";
    for (from, to, line, cause) in [
        (CLEAN, "", 1, "not a trace: it must be UTF-8 text that begins `rheum-trace 1`"),
        ("trace 1", "trace 2", 1, "expected version 1, found `2`"),
        ("device adlib\n", "", 2, "expected `device`, found `0`"),
        ("adlib", "sid", 2, "expected one of speaker, cms, adlib, tandy, dac, found `sid`"),
        (
            "adlib",
            "adlib\nclock 4",
            3,
            "a clock of 4 Hz is outside the limits of 100000 to 20000000 Hz",
        ),
        ("adlib", "adlib\nchips 3", 3, "expected 1 or 2 chips, found `3`"),
        ("adlib", "speaker\nchips 2", 3, "the speaker device cannot have two chips"),
        ("adlib", "adlib\npsg sega", 3, "only the tandy device has a `psg`"),
        (
            "adlib",
            "tandy\npsg ay",
            3,
            "expected one of ncr8496, sn76496, sn76489, sega, found `ay`",
        ),
        ("adlib", "adlib\nclock 3000000\nclock 4000000", 4, misplaced),
        ("end", "clock 3000000\nend", 6, misplaced),
        ("0 388", "-1 388", 3, "expected a cycle in decimal, or `end`, found `-1`"),
        ("389", "38b", 4, "this adlib device has no port 38b"),
        ("389", "3g9", 4, "expected a port in hexadecimal, found `3g9`"),
        ("0f", "100", 4, "expected a value from 00 to ff, found `100`"),
        (" 0f", "", 4, "expected a value from 00 to ff, found the end of the line"),
        ("0f", "0f \x1b", 4, "expected the end of the line, found `\\u{1b}`"),
        ("12 388", "11 388", 5, "cycle 11 is earlier than cycle 12 before it"),
        ("7200", "5", 6, "cycle 5 is earlier than cycle 12 before it"),
        ("7200", "18446744073709551615", 6, "it lasts longer than the limit of 4 hours"),
        ("end 7200\n", "", 5, "there is no `end` line; the file may have been cut short"),
        ("7200\n", "7200\n9 388 00", 7, "expected nothing after the `end` line, found `9`"),
    ] {
        let error = Trace::parse(CLEAN.replace(from, to)).unwrap_err();
        assert_eq!(error.to_string(), format!("line {line}: {cause}"));
    }
}

#[test]
fn the_header_states_only_what_is_not_stock() {
    assert_eq!(text_of(Trace::parse(CLEAN).unwrap()), CLEAN);
    let bbc = Hardware::TANDY.with_psg(PsgVariant::Sn76489).with_clock_hz(4_000_000).unwrap();
    for (hardware, header) in [
        (Hardware::CMS, "cms"),
        (Hardware::TANDY, "tandy"),
        (Hardware::CMS.with_chips(Chips::One).unwrap(), "cms\nchips 1"),
        (Hardware::ADLIB.with_chips(Chips::TwoPanned).unwrap(), "adlib\nchips 2 panned"),
        (bbc.with_chips(Chips::Two).unwrap(), "tandy\nclock 4000000\nchips 2\npsg sn76489"),
    ] {
        let trace = Trace::new(hardware, Vec::new(), 0).unwrap();
        let text = text_of(trace.clone());
        assert_eq!(text, format!("rheum-trace 1\ndevice {header}\nend 0\n"));
        assert_eq!(Trace::parse(text), Ok(trace));
    }
}

#[test]
fn damage_never_panics() {
    let mut rng = fastrand::Rng::with_seed(2);
    let file = CLEAN.replace("adlib", "adlib\nclock 3000000\nchips 2 panned").into_bytes();
    let mut refused = 0;
    for _ in 0..3000 {
        let mut damaged = file[..file.len() - rng.usize(..file.len()) * rng.usize(..2)].to_vec();
        let at = rng.usize(..damaged.len());
        damaged[at] ^= 1 << rng.u8(..8);
        match Trace::parse(damaged) {
            Ok(trace) => drop(raw(trace)),
            Err(error) => refused += error.to_string().lines().count(),
        }
    }
    assert!((2000..3000).contains(&refused), "{refused}");
}

/// Ticks once a second, on the second, and learns of its end only by passing it.
struct Metronome {
    next_cycle: u64,
    last_cycle: u64,
}

const SECOND: u64 = Hardware::SPEAKER.clock_hz() as u64;

impl Performance for Metronome {
    fn hardware(&self) -> Hardware {
        Hardware::SPEAKER
    }

    fn writes_before(&mut self, cycle: u64, writes: &mut Vec<PortWrite>) {
        while self.next_cycle < cycle && self.end_cycle().is_none() {
            writes.push(PortWrite::new(self.next_cycle, Port::SPEAKER_GATE, 2));
            self.next_cycle += SECOND;
        }
    }

    fn end_cycle(&self) -> Option<u64> {
        (self.next_cycle > self.last_cycle).then_some(self.last_cycle)
    }
}

#[test]
fn a_stream_is_followed_to_an_end_that_it_finds_late() {
    let metronome = || Metronome { next_cycle: 0, last_cycle: SECOND };
    let text = "rheum-trace 1\ndevice speaker\n0 61 02\n1193182 61 02\nend 1193182\n";
    assert_eq!(text_of(metronome()), text);
    assert_eq!(Trace::record(metronome()).unwrap(), Trace::parse(text).unwrap());
    assert_eq!(raw(metronome()).len() as u64, SECOND);
}

#[test]
fn an_endless_stream_is_refused() {
    let endless = Metronome { next_cycle: 0, last_cycle: u64::MAX };
    let result = write_trace(endless, std::io::sink());
    assert!(matches!(result, Err(WriteTraceError::Trace(TraceError::TooLong))));
}
