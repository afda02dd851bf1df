//! VOC, FLAC, Ogg and ADPCM files.

use std::path::Path;
use std::process::Command;

use rheum_audio::{Sample, SampleError};

use crate::sample_loops::loop_frames;
use crate::tune::workspace;

pub(crate) fn seed(name: &str) -> Vec<u8> {
    std::fs::read(workspace().join("testdata/seeds").join(name)).unwrap()
}

fn interleaved(sample: &Sample) -> Vec<i16> {
    let sides = |frame| sample.frame(frame).into_iter().take(sample.channels().into());
    (0..sample.frames()).flat_map(sides).collect()
}

#[test]
fn each_compression_gives_back_the_sines_that_went_in() {
    for (name, least_db) in [
        ("looped.flac", 85.0),
        ("flac.ogg", 85.0),
        ("vorbis.ogg", 20.0),
        ("ima-adpcm.wav", 18.0),
        ("microsoft-adpcm.wav", 24.0),
    ] {
        let sample = Sample::read(&seed(name)).unwrap();
        assert_eq!((sample.rate_hz(), sample.channels()), (8000, 2), "{name}");
        // FFmpeg counts the padding of ADPCM as sound.
        assert!(
            sample.frames() == 800 || name.contains("adpcm") && sample.frames() < 928,
            "{name}"
        );
        let sines = (0..800).map(|it| f64::from(it) / 8000.0);
        let sines = sines.flat_map(|it| [(2000.0 * it).sin() / 2.0, (3000.0 * it).sin() / 3.0]);
        let (mut signal, mut noise) = (0.0, 0.0);
        for (level, wanted) in interleaved(&sample).into_iter().zip(sines) {
            signal += wanted * wanted;
            noise += (f64::from(level) / 32768.0 - wanted).powi(2);
        }
        let db = 10.0 * (signal / noise).log10();
        assert!(db > least_db, "{name}: {db}");
    }
}

/// The file has a click every 0.13 s, and its first page ends on a long block before a short one.
#[test]
fn vorbis_keeps_its_place_to_the_frame_wherever_its_pages_end() {
    let levels = interleaved(&Sample::read(&seed("clicks.ogg")).unwrap());
    let second_click = (3000..levels.len()).find(|&it| levels[it].unsigned_abs() > 12_000);
    assert_eq!((levels.len(), second_click), (22_050, Some(5733)));
}

#[test]
fn tags_around_a_file_change_nothing_and_joined_ogg_files_play_in_turn() {
    for name in ["looped.flac", "vorbis.ogg"] {
        let tagged =
            [b"ID3\x03\0\0\0\0\x01\x02".as_slice(), &[0; 130], &seed(name), b"TAG and so on"];
        assert_eq!(Sample::read(&tagged.concat()), Sample::read(&seed(name)), "{name}");
    }
    let once = interleaved(&Sample::read(&seed("vorbis.ogg")).unwrap());
    assert_eq!(interleaved(&Sample::read(&seed("vorbis.ogg").repeat(2)).unwrap()), once.repeat(2));
}

#[test]
fn a_cut_or_damaged_file_says_so() {
    for name in ["looped.flac", "flac.ogg", "vorbis.ogg", "ima-adpcm.wav", "blocks.voc"] {
        let file = seed(name);
        let error = Sample::read(&file[..file.len() * 3 / 4]).unwrap_err().to_string();
        assert!(error.contains("cut short"), "{name}: {error}");
    }
    for name in ["looped.flac", "vorbis.ogg"] {
        let mut file = seed(name);
        *file.last_mut().unwrap() ^= 1;
        assert!(matches!(Sample::read(&file), Err(SampleError::Damaged { .. })), "{name}");
    }
}

#[test]
fn sound_past_the_limit_is_refused_before_it_is_made() {
    let mut flac = seed("looped.flac");
    flac[22] = 0x10;
    let silences = [(1, &[0xFD, 0, 0x80][..])].into_iter().chain([(3, &[0xFF, 0xFF, 0][..]); 50]);
    for file in [flac, voc(&silences.collect::<Vec<_>>())] {
        let held = allocation_counter::measure(|| {
            assert_eq!(Sample::read(&file), Err(SampleError::TooLong));
        });
        assert!(held.bytes_max < 100_000);
    }
}

fn voc(blocks: &[(u8, &[u8])]) -> Vec<u8> {
    let block = |&(kind, body): &(u8, &[u8])| {
        [&[kind], &(body.len() as u32).to_le_bytes()[..3], body].concat()
    };
    let header = b"Creative Voice File\x1A\x1A\0\x14\x01\x1F\x11";
    header.iter().copied().chain(blocks.iter().flat_map(block)).collect()
}

/// The divisor for 8,000 Hz.
const RATE: u8 = 131;

#[test]
fn the_blocks_of_a_voc_file_are_played_in_turn() {
    let read = |blocks: &[(u8, &[u8])]| Sample::read(&voc(blocks)).unwrap();
    let high_bytes =
        |sample: &Sample| interleaved(sample).iter().map(|it| it >> 8).collect::<Vec<_>>();
    let sample = read(&[
        (5, b"text\0"),
        (1, &[RATE, 0, 129]),
        (6, &[2, 0]),
        (2, &[130]),
        (3, &[0, 0, 6]),
        (7, &[]),
        (4, &[1, 0]),
        (6, &[0xFF, 0xFF]),
        (1, &[RATE, 0, 127, 126]),
        (7, &[]),
    ]);
    assert_eq!(high_bytes(&sample), [1, 2, 0, 0, 2, 0, 0, 2, 0, 0, -1, -2]);
    assert_eq!((sample.rate_hz(), loop_frames(&sample)), (8000, Some(10..12)));

    let stereo = read(&[(8, &[0x80, 0xC1, 0, 1]), (1, &[0, 9, 129, 130]), (1, &[RATE, 0, 131])]);
    assert_eq!(
        (stereo.rate_hz(), stereo.channels(), high_bytes(&stereo)),
        (8000, 2, vec![1, 2, 3, 3])
    );

    let new =
        |codec, sound: &[u8]| [&[0x44, 0xAC, 0, 0, 8, 1, codec, 0, 0, 0, 0, 0], sound].concat();
    let fine = read(&[
        (9, &new(4, &[0x34, 0x12, 0xFE])),
        (2, &[0xFF]),
        (9, &new(6, &[0xD5])),
        (9, &new(7, &[0])),
    ]);
    assert_eq!((fine.rate_hz(), interleaved(&fine)), (44_100, vec![0x1234, -2, 8, -32_124]));

    let slow = [&[6, 0][..], &[192; 100]].concat();
    let two_rates = read(&[(1, &slow), (1, &[RATE, 0, 0])]);
    assert_eq!((two_rates.frames(), two_rates.frame(101)), (201, [0x4000; 2]));

    let error = Sample::read(&voc(&[(1, &[RATE, 5, 0])])).unwrap_err().to_string();
    assert_eq!(error, "this VOC file holds codec 5; save it as 16-bit FLAC or WAV");
}

#[test]
fn the_adpcm_of_voc_moves_as_the_card_does() {
    for (codec, codes, expected) in [
        (1, &[0x77, 0x7F, 0x08][..], &[0, 7, 22, 52, -8, -4, -6][..]),
        (2, &[0b0110_1101, 0b1111_1100], &[0, 3, 10, 20, 6, -22, -17]),
        (3, &[0b0101_0101, 0b0101_0111], &[0, 1, 4, 10, 22, 46, 94, 127, 79]),
    ] {
        let file = voc(&[(1, &[RATE, codec, 128, codes[0]]), (2, &codes[1..])]);
        let levels = interleaved(&Sample::read(&file).unwrap());
        assert_eq!(levels.iter().map(|it| it >> 8).collect::<Vec<_>>(), expected, "{codec}");
    }
}

fn run(folder: &Path, line: &str) -> Vec<u8> {
    let mut words = line.split_whitespace();
    let output =
        Command::new(words.next().unwrap()).current_dir(folder).args(words).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn levels_of(bytes: &[u8]) -> Vec<i16> {
    bytes.as_chunks().0.iter().map(|&it| i16::from_le_bytes(it)).collect()
}

#[test]
#[ignore = "needs ffmpeg and sox"]
fn what_other_programs_write_is_read_as_sox_reads_it() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    run(folder, "sox -R -n -r 22050 -b 24 source.wav synth 1.51 sine 200-4000 pinknoise gain -6");
    let ffmpeg = "ffmpeg -y -i source.wav";
    for (name, writer, tolerance) in [
        ("a.flac", format!("{ffmpeg} a.flac"), 0),
        ("a.flac", "sox source.wav -b 8 -c 1 a.flac".into(), 0),
        ("a.ogg", format!("{ffmpeg} -c:a libvorbis a.ogg"), 1),
        ("a.ogg", "sox source.wav -C -1 -c 1 -r 48000 a.ogg".into(), 1),
        ("a.wav", "sox source.wav -e ima-adpcm a.wav".into(), 0),
        ("a.wav", "sox source.wav -e ms-adpcm -c 1 a.wav".into(), 0),
        ("a.wav", format!("{ffmpeg} -c:a adpcm_ima_wav -ac 1 a.wav"), 0),
        ("a.wav", format!("{ffmpeg} -c:a adpcm_ms a.wav"), 0),
        ("a.voc", "sox source.wav -b 8 a.voc".into(), 0),
        ("a.voc", format!("{ffmpeg} -c:a pcm_s16le a.voc"), 0),
    ] {
        run(folder, &writer);
        let ours = interleaved(&Sample::read(&std::fs::read(folder.join(name)).unwrap()).unwrap());
        let theirs = levels_of(&run(folder, &format!("sox -D {name} -t s16 -")));
        // SoX plays the padding of the last block of ADPCM.
        let padding = if name == "a.wav" { 1024 } else { 0 };
        assert!(
            (ours.len()..=ours.len() + padding).contains(&theirs.len()),
            "{writer}: {} {}",
            ours.len(),
            theirs.len()
        );
        let worst = theirs.iter().zip(ours).map(|(a, b)| a.abs_diff(b)).max().unwrap();
        assert!(worst <= tolerance, "{writer}: {worst}");
    }

    // SoX loses the last four frames of such a file of its own.
    let [voc, wav] = ["fine.voc", "fine.wav"].map(|name| {
        run(folder, &format!("sox -D source.wav -b 16 {name}"));
        Sample::read(&std::fs::read(folder.join(name)).unwrap()).unwrap()
    });
    assert!(voc == wav);

    run(folder, &format!("{ffmpeg} -c:a libopus opus.ogg"));
    let error = Sample::read(&std::fs::read(folder.join("opus.ogg")).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "this Ogg file holds Opus; save it as 16-bit FLAC or WAV");

    let only_middle = "ffmpeg -y -f lavfi -i aevalsrc=0|0|sin(999*t)|0|0:c=5.0:d=0.2";
    for name in ["five.ogg", "five.flac"] {
        run(folder, &format!("{only_middle} {name}"));
        let sample = Sample::read(&std::fs::read(folder.join(name)).unwrap()).unwrap();
        let frames = || (0..sample.frames()).map(|it| sample.frame(it));
        assert!(frames().all(|[left, right]| left.abs_diff(right) < 50), "{name}");
        assert!(frames().any(|[left, _]| left > 8000), "{name}");
    }
}
