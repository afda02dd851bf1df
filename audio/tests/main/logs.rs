//! VGM, DRO and IMF files: made here, real, and written by us.

use std::io::Write;
use std::time::Duration;

use flate2::{Compression, write::GzEncoder};
use rheum_audio::write_vgm;
use rheum_audio::{Chips, Device, DeviceOptions, Hardware, Log, LogError, LogFormat, LogOptions};
use rheum_audio::{Performance, Playback, Port, PortWrite, PsgVariant, Repeat, Score, Trace};

use crate::bench::raw;
use crate::measure::{channel, level_db};
use crate::tune::{all_writes, workspace};

pub(crate) const SN76489: usize = 0x0C;
const YM2612: usize = 0x2C;
pub(crate) const SAA1099: usize = 0xC8;
pub(crate) const YM3812: usize = 0x50;
pub(crate) const DUAL: u32 = 1 << 30;

pub(crate) fn vgm(fields: &[(usize, u32)], commands: &[u8]) -> Vec<u8> {
    let mut file = b"Vgm ".to_vec();
    file.resize(0x100, 0);
    for (at, field) in [(0x08, 0x171), (0x34, 0xCC)].iter().chain(fields) {
        file[*at..at + 4].copy_from_slice(&field.to_le_bytes());
    }
    [&file, commands].concat()
}

pub(crate) fn dro(pairs: &[u8]) -> Vec<u8> {
    let count = (pairs.len() as u32 / 2).to_le_bytes();
    let table = [0, 0, 0, 0, 0, 0, 0, 0x7E, 0x7F, 3, 0xB0, 0x05, 0xA0];
    [b"DBRAWOPL\x02\0\0\0", &count[..], &table, pairs].concat()
}

/// One note of 70 ticks.
const IMF: &[u8] =
    &[0, 0, 0, 0, 0x63, 0xF0, 0, 0, 0xA0, 0x44, 0, 0, 0xB0, 0x32, 70, 0, 0xB0, 0x12, 0, 0];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn read(file: &[u8]) -> Result<Log, LogError> {
    Log::read(file, LogOptions::default())
}

pub(crate) fn refusal(file: &[u8]) -> String {
    read(file).unwrap_err().to_string()
}

fn writes(log: &Log, repeat: Repeat) -> Vec<PortWrite> {
    all_writes(&mut log.perform(repeat), 10_007)
}

#[test]
fn a_vgm_loops_from_its_mark_whether_or_not_it_is_gzipped() {
    let commands = [0x50, 1, 0x62, 0x50, 2, 0x63, 0x50, 3, 0x7F, 0x66];
    let file = vgm(&[(SN76489, 4_410_000), (0x1C, 0x103 - 0x1C)], &commands);
    let log = read(&file).unwrap();
    assert_eq!(read(&gzip(&file)).as_ref(), Ok(&log));
    let played: Vec<_> =
        writes(&log, Repeat::Times(2)).iter().map(|it| (it.cycle / 100, it.value)).collect();
    assert_eq!(played, [(0, 1), (735, 2), (1617, 3), (1633, 2), (2515, 3)]);
    assert_eq!(log.perform(Repeat::Times(2)).end_cycle(), Some(253_100));
    assert_eq!(log.perform(Repeat::Forever).end_cycle(), None);
}

#[test]
fn an_empty_loop_is_not_repeated_and_a_very_short_one_lets_time_pass() {
    let at_the_end = [(SN76489, 1_000_000), (0x1C, 0x103 - 0x1C)];
    let log = read(&vgm(&at_the_end, &[0x50, 1, 0x62, 0x50, 2, 0x66])).unwrap();
    assert_eq!((log.loop_range(), log.duration_of(9)), (None, log.duration()));
    assert_eq!(writes(&log, Repeat::Forever).len(), 2);

    let log = read(&vgm(&[(SN76489, 1_000_000)], &[0x50, 1, 0x70, 0x66])).unwrap();
    let mut played = Vec::new();
    log.perform(Repeat::Forever).writes_before(1_000_000, &mut played);
    assert_eq!(played.len(), 100);
}

#[test]
fn a_vgm_header_chooses_the_clock_the_variant_and_the_chips() {
    let hardware = |fields: &[_]| read(&vgm(fields, &[0x66])).unwrap().hardware();
    for (wiring, variant) in [
        (0, PsgVariant::Sega),
        (0x0010_0009, PsgVariant::Sega),
        (0x000F_0003, PsgVariant::Sn76489),
        (0x0510_0006, PsgVariant::Sn76496),
        (0x0511_000C, PsgVariant::Sn76496),
        (0x1710_0022, PsgVariant::Ncr8496),
    ] {
        assert_eq!(
            hardware(&[(SN76489, 3_579_545), (0x28, wiring)]),
            Hardware::TANDY.with_psg(variant)
        );
    }
    assert_eq!(hardware(&[(SN76489, 500_000), (0x28, 0x0810_0006)]).clock_hz(), 4_000_000);
    assert_eq!(hardware(&[(YM3812, DUAL + 3_000_000)]).chips(), Chips::Two);
    assert_eq!(hardware(&[(YM3812, 3 * DUAL + 3_000_000)]).chips(), Chips::TwoPanned);
    assert_eq!(hardware(&[(0xC8, 8_000_000)]).chips(), Chips::One);
}

#[test]
fn a_chip_that_we_lack_is_named_unless_it_is_never_used() {
    let mega_drive = [(SN76489, 3_579_545), (YM2612, 7_670_453)];
    assert!(read(&vgm(&mega_drive, &[0x50, 0x9F, 0x66])).is_ok());
    assert!(refusal(&vgm(&mega_drive, &[0x50, 0x9F, 0x52, 0x28, 0xF0, 0x66])).contains("YM2612"));
    assert!(refusal(&vgm(&mega_drive, &[0x50, 0x9F, 0x81, 0x66])).contains("YM2612"));
    assert!(refusal(&vgm(&[(0x60, 33_868_800)], &[0x66])).contains("YMF278B"));
    assert!(refusal(&dro(&[0x81, 1, 0x80, 0x32])).contains("YMF262"));
    let both = vgm(&[(SN76489, 3_579_545), (YM3812, 3_579_545)], &[0x50, 1, 0x5A, 1, 1, 0x66]);
    assert_eq!(refusal(&both), "rheum cannot play the SN76489 and YM3812 at once");
}

#[test]
fn fm_writes_of_one_moment_are_a_sample_apart() {
    let log = read(&dro(&[0, 0x12, 0, 0x32, 0x7E, 9, 0x80, 0x32])).unwrap();
    assert_eq!(log.hardware().chips(), Chips::TwoPanned);
    let data: Vec<_> =
        writes(&log, Repeat::ONCE).chunks(2).map(|it| (it[1].cycle, it[1].port)).collect();
    let [left, right] = Port::ADLIB_DATA;
    assert_eq!(data, [(0, left), (72, left), (35_795, right)]);
}

#[test]
fn an_imf_of_either_type_runs_at_the_rate_that_it_is_told() {
    let type_1 = [&[IMF.len() as u8, 0], IMF, b"\x1ATitle\0Author\0"].concat();
    for file in [IMF, &IMF[..IMF.len() - 2], &type_1] {
        let millis = |extension| {
            Log::read(file, LogOptions::for_extension(extension)).unwrap().duration().as_millis()
        };
        assert_eq!([millis("imf"), millis("WLF")], [125, 100]);
    }
    let log = read(&type_1).unwrap();
    assert_eq!(
        (log.format(), log.title(), log.author()),
        (LogFormat::Imf, Some("Title"), Some("Author"))
    );
}

#[test]
fn faults_are_refused_by_their_cause() {
    let psg = [(SN76489, 3_579_545)];
    assert_eq!(read(b"Only some words, and no music at all.\n"), Err(LogError::NotALog));
    assert_eq!(refusal(&vgm(&psg, &[0x50, 1, 0x61, 1])), "the VGM file is cut short");
    assert_eq!(
        refusal(&vgm(&psg, &[0x20])),
        "the VGM file is damaged: 20 at byte 256 is not a command"
    );
    assert!(refusal(&vgm(&[(SN76489, 12)], &[0x66])).starts_with("a clock of 12 Hz"));
    assert!(refusal(&gzip(&vgm(&psg, &[0x66]))[..30]).starts_with("the gzip data is damaged"));
    assert_eq!(read(&gzip(&vec![0; Log::MAX_BYTES + 1])), Err(LogError::TooLarge));
    let day = [[0x61, 0xFF, 0xFF].repeat(60_000), vec![0x66]].concat();
    assert!(refusal(&vgm(&psg, &day)).contains("4 hours"));
}

#[test]
fn damage_anywhere_gives_an_error_or_music_that_can_be_played() {
    let commands = [0x5A, 0xB0, 0x32, 0x62, 0xAA, 0xB0, 0x32, 0x67, 0x66, 0, 1, 0, 0, 0, 9, 0x66];
    let files = [
        vgm(&[(YM3812, DUAL + 3_000_000), (0x1C, 0xE8)], &commands),
        dro(&[0, 0x32, 0x7F, 1]),
        IMF.to_vec(),
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..6000 {
        let mut file = random.choice(&files).unwrap().clone();
        for _ in 0..random.usize(1..5) {
            let at = random.usize(..file.len());
            file[at] = [0, 1, 0xFF, random.u8(..)][random.usize(..4)];
        }
        file.truncate(random.usize(..8 * file.len()));
        if let Some(log) = read(&file).ok().filter(|log| log.duration() < Duration::from_secs(9)) {
            Trace::record(log.perform(Repeat::Times(2))).unwrap();
        }
    }
}

/// Each write of data, with the register that was selected for it.
pub(crate) fn register_writes(trace: &Trace) -> Vec<(u64, Port, u8, u8)> {
    let address_ports = [Port::ADLIB_ADDRESS, Port::CMS_ADDRESS].concat();
    let (mut selected, mut found) = ([0; 2], Vec::new());
    for &PortWrite { cycle, port, value } in trace.writes() {
        let socket = usize::from(port.0 >> 1 & 1);
        if address_ports.contains(&port) {
            selected[socket] = value;
        } else {
            found.push((cycle, port, selected[socket], value));
        }
    }
    found
}

#[test]
fn our_vgm_reads_back_with_the_same_changes_and_keys_to_within_a_tick() {
    let score =
        Score::read(&std::fs::read(workspace().join("assets/test-card.mid")).unwrap()).unwrap();
    for device in Device::all() {
        let performance = device.perform(&score, &DeviceOptions::default(), &Playback::default());
        let (trace, mut file) = (Trace::record(performance).unwrap(), Vec::new());
        if let Err(error) = write_vgm(trace.clone(), Some("Prélude 🎵"), None, &mut file) {
            assert_eq!(device.name(), "speaker", "{error}");
            continue;
        }
        let log = read(&file).unwrap();
        assert_eq!(
            (log.hardware(), log.title(), log.author()),
            (trace.hardware(), Some("Prélude 🎵"), None)
        );
        let tick = Duration::from_secs(1) / 44_100;
        assert!(log.duration().abs_diff(trace.duration()) <= tick);
        let read_back = Trace::record(log.perform(Repeat::ONCE)).unwrap();
        let [ours, theirs] = [&trace, &read_back].map(|trace| {
            let (mut held, mut latch) = (std::collections::BTreeMap::new(), 0);
            let mut writes = register_writes(trace);
            writes.retain(|&(_, port, mut register, value)| {
                if port == Port::TANDY[0] {
                    latch = if value >= 0x80 { value >> 4 } else { latch };
                    register = if value >= 0x80 { latch } else { latch - 8 };
                }
                held.insert((port, register), value) != Some(value)
            });
            writes
        });
        assert_eq!(ours.len(), theirs.len());
        for (ours, theirs) in ours.into_iter().zip(theirs) {
            assert_eq!((ours.1, ours.2, ours.3), (theirs.1, theirs.2, theirs.3));
            // What prepares an FM voice for its key may come a little sooner.
            let ticks = match (device.name(), ours.2) {
                ("adlib", 0xB0..=0xB8) => 1,
                ("adlib", _) => 16,
                _ => 6,
            };
            assert!(ours.0.abs_diff(theirs.0) < trace.hardware().cycle_at(ticks * tick));
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_real_log_has_its_chips_and_its_length_and_is_heard() {
    let at = |hardware: Hardware, clock_hz| hardware.with_clock_hz(clock_hz).unwrap();
    let two_fm = at(Hardware::ADLIB, 3_000_000).with_chips(Chips::Two).unwrap();
    let (pcjr, bbc) = (
        Hardware::TANDY.with_psg(PsgVariant::Sn76496),
        Hardware::TANDY.with_psg(PsgVariant::Sn76489),
    );
    let folder = workspace().join("../shared/corpus/music-logs");
    let expected = [
        ("Sonic.vgz", Hardware::ADLIB, 109.615, 107.594),
        ("MainBGM5.vgm", two_fm, 27.366, 25.086),
        ("Lemmings_LetsGo.vgm", Hardware::ADLIB, 1.689, 1.689),
        ("clpttest.vgz", Hardware::CMS, 11.708, 11.708),
        ("tlpttest.vgz", pcjr, 209.967, 209.967),
        ("DonkeyKongJunior-ingame.bbc50hz.vgm", at(bbc, 4_000_000), 18.587, 18.587),
        ("doofus.dro", Hardware::ADLIB, 167.490, 167.490),
        ("samurai.dro", Hardware::ADLIB, 68.640, 68.640),
        ("rudolph.dro", Hardware::ADLIB, 79.586, 79.586),
        ("dro_v2.dro", Hardware::ADLIB, 221.239, 221.239),
        ("WONDERIN.WLF", Hardware::ADLIB, 70.870, 70.870),
        ("city.imf", Hardware::ADLIB, 64.179, 64.179),
    ];
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), expected.len() + 1);
    for (name, hardware, seconds, loop_seconds) in expected {
        let options = LogOptions::for_extension(&name[name.len() - 3..]);
        let log = Log::read(&std::fs::read(folder.join(name)).unwrap(), options).unwrap();
        assert_eq!(log.hardware(), hardware, "{name}");
        assert!(
            (log.duration().as_secs_f64() - seconds).abs() < 0.002,
            "{name}: {:?}",
            log.duration()
        );
        assert!(
            (log.loop_duration().as_secs_f64() - loop_seconds).abs() < 0.002,
            "{name}: {:?}",
            log.loop_duration()
        );
        let left = channel(&raw(log.perform(Repeat::ONCE)), 0, hardware.channels().into());
        assert!(level_db(&left) > -36.0, "{name}: {}", level_db(&left));
    }
}
