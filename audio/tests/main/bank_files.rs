//! SBI and WOPL files, and what the AdLib makes of their fields.

use rheum_audio::{Bank, BankError, Command, Connection, DeviceOptions, Instrument, Patch};
use rheum_audio::{Performance, Playback, Port, Waveform};

use crate::listener::Listener;
use crate::tune::{CorpusFile, STEADY, Tune, all_writes, device, workspace};
use crate::tuning::sounded_hz;

/// A steady sine, in SBI's order: each of five rows for the modulator and the carrier, then C0.
const SINE: [u8; 11] = [0x21, 0x21, 0x3F, 0x00, 0x00, 0xF0, 0x0F, 0x0A, 0, 0, 0];

fn sbi(registers: [u8; 11], spare: &[u8]) -> Vec<u8> {
    [&b"SBI\x1AFork"[..], &[0; 28], &registers, spare].concat()
}

fn in_sbi_order(patch: &Patch) -> Vec<u8> {
    let rows = patch.modulator.registers().into_iter().zip(patch.carrier.registers());
    rows.flat_map(<[u8; 2]>::from).chain([patch.channel_register()]).collect()
}

/// One instrument of a WOPL file.
#[derive(Clone, Copy, Default)]
struct Record {
    key_offsets: [i16; 2],
    velocity_offset: i8,
    detune: i8,
    key: u8,
    flags: u8,
    /// In SBI's order.
    voices: [[u8; 11]; 2],
}

impl Record {
    fn sine() -> Self {
        Self { voices: [SINE; 2], ..Self::default() }
    }

    /// Its four operators have the multiples 1 to 4, in the order in which they modulate.
    fn numbered(flags: u8, channels: [u8; 2]) -> Self {
        let voice = |first, channel| [first, first + 1, 9, 9, 0xF1, 0xF1, 5, 5, 0, 0, channel];
        Self { flags, voices: [voice(1, channels[0]), voice(3, channels[1])], ..Self::default() }
    }

    fn bytes(&self) -> Vec<u8> {
        let mut bytes = [&b"Own"[..], &[0; 29]].concat();
        bytes.extend(self.key_offsets.iter().flat_map(|it| it.to_be_bytes()));
        bytes.extend([self.velocity_offset as u8, self.detune as u8, self.key, self.flags]);
        bytes.extend(self.voices.map(|voice| voice[10]));
        for voice in self.voices {
            bytes.extend([1, 3, 5, 7, 9, 0, 2, 4, 6, 8].map(|at| voice[at]));
        }
        bytes
    }
}

/// Each bank is its value of controller 0, and the record that fills it.
fn wopl(version: u8, flags: u8, melodic: &[(u8, Record)], drums: &[(u8, Record)]) -> Vec<u8> {
    let header = [version, 0, 0, melodic.len() as u8, 0, drums.len() as u8, flags, 0];
    let mut file = [&b"WOPL3-BANK\0"[..], &header].concat();
    for (number, _) in melodic.iter().chain(drums).filter(|_| version > 1) {
        file.extend([0; 33].iter().chain([number]));
    }
    for (_, record) in melodic.iter().chain(drums) {
        let times = &[0xFF; 4][..if version > 2 { 4 } else { 0 }];
        file.extend([&record.bytes(), times].concat().repeat(128));
    }
    file
}

/// A bank whose every program and drum is `record`.
fn bank_of(record: Record) -> Bank {
    Bank::read(&wopl(3, 0, &[(0, record)], &[(0, record)])).unwrap()
}

fn options(bank: Bank) -> DeviceOptions {
    let mut options = DeviceOptions::default();
    options.bank = bank;
    options
}

fn listen(tune: &Tune, bank: Bank) -> Listener<impl Performance + use<>> {
    Listener::new(device("adlib").perform(&tune.score(), &options(bank), &Playback::default()))
}

#[test]
fn an_sbi_plays_every_program_and_leaves_the_drums() {
    // Whole, without its spare bytes, with rubbish in them, and padded to a disk's record.
    for spare in [&[0; 5][..], &[], b"\0junk", b"text.", &[[0; 5], [0x1A; 5]].concat()] {
        let bank = Bank::read(&sbi(SINE, spare)).unwrap();
        for program in 0..128 {
            let Instrument { name, first, fixed_key, .. } = bank.program(program);
            assert_eq!((name.as_str(), first.transpose_semitones, *fixed_key), ("Fork", 0, None));
            assert_eq!(in_sbi_order(&first.patch), SINE);
        }
        assert_eq!(bank.drum(36), Bank::builtin().drum(36));
    }
    let octave_down = Bank::read(&sbi(SINE, &[0, -12_i8 as u8, 0, 0, 0])).unwrap();
    assert!((sounded_hz(device("adlib"), &options(octave_down), 69) - 220.0).abs() < 0.5);
}

#[test]
fn an_sbi_that_is_a_drum_plays_every_drum_and_leaves_the_programs() {
    let tom = [0x02, 0, 0x04, 0, 0xF6, 0, 0xF6, 0, 0, 0, 0];
    let bank = Bank::read(&sbi(tom, &[8, 0, 50, 0, 0])).unwrap();
    for drum in Bank::DRUM_KEYS.map(|key| bank.drum(key).unwrap()) {
        assert_eq!(drum.first.patch.carrier.registers(), [0x02, 0x04, 0xF6, 0xF6, 0]);
        assert_eq!(drum.fixed_key, Some(50));
    }
    assert_eq!(bank.program(0), Bank::builtin().program(0));
}

#[test]
fn every_version_of_wopl_gives_the_same_bank() {
    let (piano, drum) = (Record::numbered(0, [6, 0]), Record { key: 40, ..Record::sine() });
    let read = |version| Bank::read(&wopl(version, 0, &[(0, piano)], &[(0, drum)]));
    let bank = read(1).unwrap();
    assert_eq!(in_sbi_order(&bank.program(127).first.patch), piano.voices[0]);
    assert_eq!((bank.program(127).name.as_str(), bank.program(127).second), ("Own", None));
    assert_eq!(in_sbi_order(&bank.drum(87).unwrap().first.patch), SINE);
    assert_eq!([read(2), read(3)], [Ok(bank.clone()), Ok(bank)]);
    assert_eq!([read(0), read(4)], [0, 4].map(|it| Err(BankError::WoplVersion(it))));
}

#[test]
fn of_several_banks_the_one_numbered_0_plays_or_else_the_first() {
    let banks = |numbers: [u8; 3]| {
        let record = |place| Record { key_offsets: [place, 0], ..Record::sine() };
        (0..).zip(numbers).map(|(place, number)| (number, record(place))).collect::<Vec<_>>()
    };
    let places = |version, melodic, drums| {
        let bank = Bank::read(&wopl(version, 0, &banks(melodic), &banks(drums))).unwrap();
        [bank.program(0), bank.drum(36).unwrap()].map(|it| it.first.transpose_semitones)
    };
    assert_eq!(places(3, [8, 0, 1], [127, 126, 0]), [1, 2]);
    assert_eq!(places(2, [8, 9, 1], [0, 0, 0]), [0, 0]);
    assert_eq!(places(1, [8, 0, 1], [127, 126, 0]), [0, 0]);
}

#[test]
fn what_a_wopl_leaves_blank_or_out_comes_from_the_builtin_bank() {
    let (sine, marked) = ([(0, Record::sine())], [(0, Record { flags: 4, ..Record::sine() })]);
    for programs in [&marked[..], &[(0, Record::default())], &[]] {
        let bank = Bank::read(&wopl(3, 3, programs, &sine)).unwrap();
        assert_eq!(bank.program(5), Bank::builtin().program(5));
        assert_eq!(bank.drum(36).unwrap().name, "Own");
        assert_eq!(Bank::read(&wopl(3, 0, programs, programs)), Err(BankError::Empty));
    }
}

#[test]
fn a_file_that_is_cut_short_or_silent_is_refused() {
    let whole = wopl(3, 0, &[(0, Record::sine())], &[]);
    for (file, format, found, needed) in
        [(&whole, "WOPL", 15, 19), (&whole, "WOPL", 8500, 8501), (&sbi(SINE, &[]), "SBI", 46, 47)]
    {
        assert_eq!(Bank::read(&file[..found]), Err(BankError::Truncated { format, found, needed }));
    }
    assert_eq!(Bank::read(&sbi([0; 11], &[0; 5])), Err(BankError::Empty));
}

#[test]
fn key_offsets_detuning_and_fixed_keys_set_the_pitch() {
    let cents = |record, channel| {
        let pitches = listen(&Tune::new().note(0..99, channel, 60), bank_of(record)).pitches_at(30);
        // To the nearest 5, since the chip's steps are up to 3 apart.
        pitches.iter().map(|key| (key * 20.0).round() as i32 * 5).collect::<Vec<_>>()
    };
    let pair = Record { key_offsets: [-12, 7], detune: -16, flags: 3, ..Record::sine() };
    assert_eq!(cents(pair, 1), [4800, 6675]);
    assert_eq!(cents(Record { flags: 2, ..pair }, 1), [4800, 6675]);
    assert_eq!(cents(Record { flags: 0, ..pair }, 1), [4800]);
    for channel in [1, 10] {
        assert_eq!(cents(Record::sine(), channel), [6000]);
        assert_eq!(cents(Record { key: 72, ..pair }, channel), [6000, 7875]);
        assert_eq!(cents(Record { key: 128 + 69, ..Record::sine() }, channel), [6900]);
    }
}

#[test]
fn a_velocity_offset_plays_as_that_much_more_velocity_would() {
    let attenuation = |velocity, velocity_offset| {
        let bank = bank_of(Record { velocity_offset, ..Record::sine() });
        let mut listener = listen(&Tune::new().struck(0..99, 1, 60, velocity), bank);
        listener.keys_at(30);
        listener.register(0x43)
    };
    assert!(attenuation(20, 0) > attenuation(40, 0));
    for (velocity, offset, played) in [(20, 20, 40), (100, -50, 50), (120, 99, 127), (10, -99, 1)] {
        assert_eq!(attenuation(velocity, offset), attenuation(played, 0));
    }
}

#[test]
fn deep_tremolo_and_vibrato_follow_the_newest_note_that_uses_them() {
    let mut wobbling = Record::sine();
    wobbling.voices[0][1] |= 0xC0;
    for (flags, register) in [(0, 0x00), (1, 0x80), (2, 0x40), (3, 0xC0)] {
        let mut own = Playback::default();
        own.own_options.bank = Some(Bank::read(&wopl(3, flags, &[(0, wobbling)], &[])).unwrap());
        let mut driver = device("adlib").driver(&DeviceOptions::default());
        driver.play(&Tune::new().note(0..400, 1, 60).score(), &own);
        // The built-in bank's lead has neither, and its whistle has vibrato.
        let whistle = Tune::new().with(0, 2, Command::Program(78)).note(200..400, 2, 72);
        driver.play(&whistle.note(100..400, 1, 64).score(), &Playback::default());
        let mut listener = Listener::new(driver);
        let depths = [50, 150, 250].map(|millis| {
            listener.keys_at(millis);
            listener.register(0xBD)
        });
        assert_eq!(depths, [register, register, register & 0x80]);
    }
}

#[test]
fn a_voice_of_four_operators_keeps_those_that_are_heard() {
    use Connection::{Additive, Fm};
    for (channels, expected) in [
        ([10, 0], vec![(0, 3, Fm, 4)]),
        ([11, 0], vec![(0, 3, Fm, 4), (5, 1, Additive, 0)]),
        ([10, 1], vec![(5, 1, Fm, 2), (0, 3, Fm, 4)]),
        ([11, 1], vec![(0, 2, Fm, 3), (5, 1, Additive, 4)]),
    ] {
        let bank = bank_of(Record { key_offsets: [12, 5], ..Record::numbered(1, channels) });
        let patches = bank.program(0).layers().map(|layer| layer.patch);
        let joined = patches
            .map(|it| (it.feedback, it.modulator.multiple, it.connection, it.carrier.multiple));
        assert_eq!(joined.collect::<Vec<_>>(), expected);
        assert!(bank.program(0).layers().all(|layer| layer.transpose_semitones == 12));
    }
}

#[test]
fn the_opl3s_waves_keep_their_pitch_and_power() {
    use Waveform::{HalfSine, Sine};
    for (wave, expected) in (4..).zip([(HalfSine, 8), (HalfSine, 8), (Sine, 4), (Sine, 22)]) {
        let mut record = Record::sine();
        (record.voices[0][3], record.voices[0][9]) = (8, wave);
        let carrier = bank_of(record).program(STEADY).first.patch.carrier;
        assert_eq!((carrier.waveform, carrier.attenuation), expected);
    }
    let mut square = Record::sine();
    square.voices[0][9] = 6;
    assert!((sounded_hz(device("adlib"), &options(bank_of(square)), 69) - 440.0).abs() < 1.0);
}

#[test]
fn a_rhythm_mode_drum_is_played_from_the_operator_that_it_has_on_the_chip() {
    // Bass drum, snare, tom, cymbal and hi-hat: the multiple that is heard, and the feedback.
    for (drum, expected) in (1..).zip([(2, 3), (2, 7), (1, 0), (2, 7), (1, 7)]) {
        let patch = bank_of(Record::numbered(drum << 3, [6, 0])).drum(38).unwrap().first.patch;
        assert_eq!((patch.carrier.multiple, patch.feedback), expected);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_corpus_banks_read_with_their_expected_values() {
    let folder = workspace().join("../shared/corpus/scores");
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| matches!(row[4], "sbi" | "wopl")).collect();
    assert_eq!(rows.len(), 3);
    for row in rows {
        let (name, details) = (row[0], row[10]);
        let detail = |key| details.split(' ').find_map(|it| it.strip_prefix(key));
        let bank = Bank::read(&std::fs::read(folder.join(name)).unwrap()).unwrap();

        let digits = detail("registers=").unwrap();
        let mut expected: Vec<u8> =
            (0..11).map(|at| u8::from_str_radix(&digits[2 * at..][..2], 16).unwrap()).collect();
        // Two of the pianos have the OPL3's wave 4. An SBI is played as a YM3812 would take it.
        if expected[9] == 4 {
            expected[9] = if row[4] == "sbi" { Waveform::Sine } else { Waveform::HalfSine } as u8;
        }
        assert_eq!(in_sbi_order(&bank.program(0).first.patch), expected, "{name}");

        let all = |bank: &Bank| -> Vec<Instrument> {
            let drums = Bank::DRUM_KEYS.filter_map(|key| bank.drum(key));
            (0..128).map(|program| bank.program(program)).chain(drums).cloned().collect()
        };
        let builtin = all(&Bank::builtin());
        let own: Vec<_> = all(&bank).into_iter().filter(|it| !builtin.contains(it)).collect();
        let count = |key| detail(key).map(|it| it.parse::<usize>().unwrap());
        let pairs = own.iter().filter(|it| it.second.is_some()).count();
        // The first voice of DMXOPL's short guiro is silent, so it takes no channel.
        let half_silent = usize::from(name == "dmxopl.wopl");
        assert_eq!(pairs + half_silent, count("two_voice=").unwrap_or(0), "{name}");
        // DMXOPL marks nothing as blank, and fills its unused keys with silence.
        let marked = count("blank=").filter(|&blank| blank > 0);
        let filled =
            if row[4] == "sbi" { 128 } else { marked.map_or(builtin.len(), |it| 256 - it) };
        assert_eq!(own.len(), filled, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn no_write_leaves_its_register_as_it_was() {
    for (name, score) in CorpusFile::tunes() {
        let mut performance =
            device("adlib").perform(&score, &DeviceOptions::default(), &Playback::default());
        let mut registers = [None; 256];
        for [address, data] in all_writes(&mut performance, 1 << 22).as_chunks().0 {
            assert_eq!((address.port, data.port), (Port::ADLIB_ADDRESS[0], Port::ADLIB_DATA[0]));
            let before = registers[usize::from(address.value)].replace(data.value);
            assert_ne!(before, Some(data.value), "{name}: {address:?}");
        }
    }
}
