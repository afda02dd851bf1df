//! WAV files as programs really save them.

use std::io::Cursor;
use std::process::Command;

use hound::{SampleFormat, WavSpec, WavWriter};
use rheum_audio::{Sample, SampleError};

/// Every one of these can be held in 8 bits.
const LEVELS: [i16; 6] = [0, 256, -256, 0x7F00, i16::MIN, 0x1200];

fn frames(sample: &Sample) -> Vec<[i16; 2]> {
    (0..sample.frames()).map(|it| sample.frame(it)).collect()
}

pub(crate) fn chunk(name: &str, body: &[u8]) -> Vec<u8> {
    [name.as_bytes(), &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

pub(crate) fn format(code: u16, channels: u16, rate_hz: u32, bits: u16) -> Vec<u8> {
    let words = |[a, b]: [u16; 2]| [a.to_le_bytes(), b.to_le_bytes()].concat();
    // The bytes a second are left at 0, for careless programs get them wrong.
    let rate = [rate_hz.to_le_bytes(), [0; 4]].concat();
    chunk("fmt ", &[words([code, channels]), rate, words([channels * bits / 8, bits])].concat())
}

pub(crate) fn wav(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk("RIFF", &[b"WAVE".to_vec(), chunks.concat()].concat())
}

fn data() -> Vec<u8> {
    chunk("data", &LEVELS.map(i16::to_le_bytes).concat())
}

#[test]
fn every_depth_that_another_library_writes_gives_the_same_levels() {
    for (bits, is_float) in [(8, false), (16, false), (24, false), (32, false), (32, true)] {
        for channels in [1, 2] {
            let sample_format = if is_float { SampleFormat::Float } else { SampleFormat::Int };
            let spec =
                WavSpec { channels, sample_rate: 11_025, bits_per_sample: bits, sample_format };
            let mut file = Cursor::new(Vec::new());
            let mut writer = WavWriter::new(&mut file, spec).unwrap();
            for level in LEVELS {
                if is_float {
                    writer.write_sample(f32::from(level) / 32768.0).unwrap();
                } else {
                    writer.write_sample(i32::from(level) << 16 >> (32 - bits)).unwrap();
                }
            }
            writer.finalize().unwrap();
            let sample = Sample::read(file.get_ref()).unwrap();
            let expected = LEVELS.chunks(channels.into()).map(|it| [it[0], it[it.len() - 1]]);
            assert_eq!(frames(&sample), expected.collect::<Vec<_>>(), "{spec:?}");
            assert_eq!((sample.rate_hz(), sample.channels()), (11_025, channels));
        }
    }
}

#[test]
fn odd_chunks_and_unknown_lengths_are_no_trouble() {
    let (pcm, note) = (format(1, 1, 8000, 16), chunk("LIST", b"odd"));
    let streamed = |length: u32| {
        let mut file = wav(&[pcm.clone(), data()]);
        file[4..8].copy_from_slice(&length.to_le_bytes());
        file[40..44].copy_from_slice(&length.to_le_bytes());
        file
    };
    for file in [
        wav(&[note.clone(), pcm.clone(), chunk("fact", &[0; 8]), note.clone(), data(), note]),
        wav(&[data(), pcm.clone()]),
        [wav(&[pcm.clone(), data()]), b"TAG and so on".to_vec()].concat(),
        streamed(0),
        streamed(0x7FFF_F000),
        [streamed(u32::MAX), vec![1]].concat(),
    ] {
        assert_eq!(frames(&Sample::read(&file).unwrap()), LEVELS.map(|it| [it; 2]), "{file:x?}");
    }
}

#[test]
fn floats_out_of_range_are_clipped() {
    let levels = [2.0, f64::NEG_INFINITY, f64::NAN, 0.25].map(f64::to_le_bytes).concat();
    let sample = Sample::read(&wav(&[format(3, 2, 8000, 64), chunk("data", &levels)])).unwrap();
    assert_eq!(frames(&sample), [[i16::MAX, i16::MIN], [0, 8192]]);
}

#[test]
fn surround_sound_is_folded_to_its_two_sides() {
    let alone = |channels: u16, channel: u16| {
        let levels = (0..channels).map(|it| if it == channel { 3400 } else { 0 }).collect();
        Sample::new(8000, channels, levels).unwrap().frame(0)
    };
    let five_one = [[1000, 0], [0, 1000], [700, 700], [700, 700], [1000, 0], [0, 1000]];
    assert_eq!([0, 1, 2, 3, 4, 5].map(|it| alone(6, it)), five_one);
    assert_eq!([2, 3].map(|it| alone(4, it)), [[1700, 0], [0, 1700]]);
}

#[test]
fn a_file_that_cannot_be_played_says_why() {
    let whole = wav(&[format(1, 1, 8000, 16), data()]);
    for (file, expected) in [
        (b"RIFF\0\0\0\0RMID".to_vec(), SampleError::NotASample),
        (wav(&[format(0x55, 1, 8000, 4), data()]), SampleError::Encoding { code: 0x55, bits: 4 }),
        (wav(&[format(1, 1, 0, 16), data()]), SampleError::Rate(0)),
        (wav(&[format(1, 33, 8000, 16), data()]), SampleError::Channels(33)),
        (wav(&[format(1, 1, 8000, 16), chunk("data", &[])]), SampleError::Empty),
        (whole[..48].to_vec(), SampleError::CutShort { present: 4, promised: 12 }),
    ] {
        assert_eq!(Sample::read(&file), Err(expected));
    }
    assert!(matches!(Sample::read(&wav(&[data()])), Err(SampleError::Damaged { .. })));
}

#[test]
fn a_damaged_file_is_refused_or_gives_no_more_than_it_holds() {
    let mut random = fastrand::Rng::with_seed(4);
    let whole =
        wav(&[chunk("ds64", &[0; 28]), format(1, 2, 8000, 16), data(), chunk("LIST", b"a")]);
    for _ in 0..100_000 {
        let mut file = whole[..random.usize(40..=whole.len())].to_vec();
        file[..4].copy_from_slice(if random.bool() { b"RIFF" } else { b"RF64" });
        for _ in 0..random.usize(..5) {
            let at = random.usize(..file.len());
            file[at] = [0, 0xFF, random.u8(..)][random.usize(..3)];
        }
        if let Ok(sample) = Sample::read(&file) {
            assert!((1..file.len()).contains(&sample.frames()));
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn what_ffmpeg_writes_is_read_as_ffmpeg_reads_it() {
    let folder = tempfile::tempdir().unwrap();
    let ffmpeg = |line: &str| {
        let mut command = Command::new("ffmpeg");
        let output = command.current_dir(&folder).args(line.split(' ')).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    for codec in ["u8", "s16le", "s24le", "s32le", "f32le", "f64le", "alaw", "mulaw"] {
        for (options, out) in [("44100", "a.wav"), ("96000", "-"), ("8000 -rf64 always", "a.wav")] {
            let source = "aevalsrc=sin(2000*t)/2|sin(3000*t)/3:d=0.1";
            let piped = ffmpeg(&format!(
                "-y -f lavfi -i {source} -c:a pcm_{codec} -ar {options} -f wav {out}"
            ));
            let path = folder.path().join("a.wav");
            if out == "-" {
                std::fs::write(&path, piped).unwrap();
            }
            let ours = frames(&Sample::read(&std::fs::read(path).unwrap()).unwrap()).concat();
            let theirs = ffmpeg("-i a.wav -f s16le -");
            let theirs = theirs.as_chunks().0.iter().map(|&it| i16::from_le_bytes(it));
            assert_eq!(ours.len(), theirs.len(), "{codec} {options}");
            assert!(theirs.zip(ours).all(|(a, b)| a.abs_diff(b) <= 1), "{codec} {options}");
        }
    }
}
