use super::*;

const END: &[u8] = &[0x00, 0xFF, 0x2F, 0x00];
/// Middle C for one quarter note.
const NOTE: &[u8] = &[0x00, 0x90, 60, 100, 96, 60, 0];

fn header(format: u8, tracks: u8, division: [u8; 2]) -> Vec<u8> {
    [b"MThd\0\0\0\x06".as_slice(), &[0, format, 0, tracks], &division].concat()
}

fn chunk_claiming(id: &[u8], length: usize, data: &[u8]) -> Vec<u8> {
    [id, &(length as u32).to_be_bytes(), data].concat()
}

fn track(events: &[&[u8]]) -> Vec<u8> {
    let data = [&events.concat(), END].concat();
    chunk_claiming(b"MTrk", data.len(), &data)
}

fn file(format: u8, tracks: &[Vec<u8>]) -> Vec<u8> {
    [header(format, tracks.len() as u8, [0, 96]), tracks.concat()].concat()
}

fn meta(kind: u8, data: &[u8]) -> Vec<u8> {
    [&[0x00, 0xFF, kind, data.len() as u8], data].concat()
}

fn tempo(micros: u32) -> Vec<u8> {
    meta(0x51, &micros.to_be_bytes()[1..])
}

/// Milliseconds and key of each note's start, and of each end with the key negated.
fn notes(bytes: &[u8]) -> Vec<(u128, i16)> {
    let score = Score::read(bytes).unwrap();
    let note = |(time, message): (Duration, _)| match message {
        Message::Channel(_, Command::NoteOn { key, .. }) => Some((time.as_millis(), key.into())),
        Message::Channel(_, Command::NoteOff { key }) => Some((time.as_millis(), -i16::from(key))),
        _ => None,
    };
    score.messages().filter_map(note).collect()
}

#[test]
fn a_reset_comes_first_among_the_messages_of_its_moment() {
    let bytes = file(1, &[track(&[NOTE]), track(&[&[0, 0xF0, 5, 0x7E, 0x7F, 9, 1, 0xF7]])]);
    assert!(Score::read(&bytes).unwrap().messages().next().unwrap().1.is_reset());
}

#[test]
fn a_tempo_in_any_track_governs_all() {
    let late_tempo = track(&[&[96, 0xB0, 7, 100], &tempo(250_000)]);
    let bytes = file(1, &[track(&[NOTE, NOTE]), late_tempo]);
    assert_eq!(notes(&bytes), [(0, 60), (500, -60), (500, 60), (750, -60)]);
}

#[test]
fn the_tracks_of_format_2_follow_one_another_each_at_its_own_tempo() {
    let bytes = file(2, &[track(&[&tempo(100_000), NOTE]), track(&[NOTE])]);
    assert_eq!(notes(&bytes), [(0, 60), (100, -60), (100, 60), (600, -60)]);
}

#[test]
fn time_code_ignores_tempo_and_knows_drop_frames() {
    for (frames, millis) in [(24_u8, 1000), (25, 960), (29, 800), (30, 800)] {
        let bytes = [header(0, 1, [frames.wrapping_neg(), 4]), track(&[&tempo(1000), NOTE])];
        assert_eq!(notes(&bytes.concat())[1], (millis, -60));
    }
    let bytes = [header(0, 1, [29_u8.wrapping_neg(), 4]), track(&[NOTE])].concat();
    assert_eq!(Score::read(&bytes).unwrap().duration(), Duration::from_micros(800_800));
}

#[test]
fn running_status_outlasts_other_events() {
    let between: [&[u8]; 4] =
        [&meta(0x01, b"hello"), &[0, 0xF0, 2, 0x7D, 0xF7], &[0, 0xF8], &[0, 0xF2, 1, 2]];
    for event in between {
        let bytes = file(0, &[track(&[NOTE, event, &[0, 62, 100]])]);
        assert_eq!(notes(&bytes), [(0, 60), (500, -60), (500, 62)]);
    }
}

#[test]
fn untidy_files_read_as_clean_ones() {
    let (head, clean) = (header(1, 2, [0, 96]), track(&[NOTE]));
    let data = &clean[8..];
    let claiming = |length| chunk_claiming(b"MTrk", length, data);
    let unended = chunk_claiming(b"MTrk", NOTE.len(), NOTE);
    let alien = chunk_claiming(b"XFIH", 9, b"MTrk\0\0\0\0!");
    let padded = chunk_claiming(b"MTrk", data.len() + 3, &[data, &[0; 3]].concat());
    let cases: [(&str, [&[u8]; 4]); 13] = [
        ("unknown chunks", [&head, &alien, &clean, &[&*alien, &clean, &alien].concat()]),
        ("short lengths", [&head, &claiming(3), &claiming(5), b""]),
        ("zero lengths", [&head, &claiming(0), &claiming(0), b""]),
        ("long lengths", [&head, &claiming(data.len() + 5), &claiming(99_999), b""]),
        ("a length over both", [&head, &claiming(data.len() + clean.len()), &clean, b""]),
        ("no end of track", [&head, &unended, &unended, b""]),
        ("no end, then junk", [&head, &unended, &unended, &[0x1A; 50]]),
        ("junk after the end", [&head, &clean, &clean, b"\r\n\x1A MTrk left over"]),
        ("padding in tracks", [&head, &padded, &padded, b""]),
        ("padding between", [&head, &clean, &[0], &clean]),
        ("a track not counted", [&header(0, 1, [0, 96]), &clean, &clean, b""]),
        ("an early end mark", [&head, &track(&[END, NOTE]), &clean, b""]),
        ("a MacBinary header", [&[0; 128], &head, &clean, &clean]),
    ];
    for (name, parts) in cases {
        assert!(Score::recognises(&parts.concat()), "{name}");
        assert_eq!(notes(&parts.concat()), [(0, 60), (0, 60), (500, -60)], "{name}");
    }
}

#[test]
fn a_cut_file_is_refused_unless_it_lacks_only_its_end_mark() {
    let bytes = file(1, &[track(&[&meta(0x03, b"name"), NOTE]), track(&[NOTE, NOTE])]);
    let music_end = bytes.len() - END.len();
    for length in music_end..bytes.len() {
        assert_eq!(Score::read(&bytes[..length]), Score::read(&bytes), "{length}");
    }
    for length in 0..music_end {
        let error = Score::read(&bytes[..length]).unwrap_err();
        assert!(length < 4 || error.to_string().contains("cut short"), "{length}: {error}");
    }
}

#[test]
fn damage_is_named() {
    let error = |bytes: &[u8]| Score::read(bytes).unwrap_err().to_string();
    assert_eq!(error(b"RIFF\0\0\0\0WAVEfmt "), "not a MIDI file: it has no MThd header");
    assert_eq!(
        error(&header(3, 0, [0, 96])),
        "MIDI format 3 is unknown: the formats are 0, 1 and 2"
    );
    assert_eq!(error(&header(0, 0, [0, 0])), "the MIDI header's time division has zero ticks");
    assert_eq!(
        error(&file(1, &[track(&[]), track(&[&tempo(1), &[0, 60, 100]])])),
        "MIDI track 2 is damaged at byte 7 of its data: data comes before any status byte"
    );
}

#[test]
fn the_limits_hold() {
    let ages = track(&[&[0xFF, 0xFF, 0xFF, 0x7F, 0x90, 60, 100]]);
    assert_eq!(Score::read(&file(0, &[ages])), Err(ScoreError::TooLong));
    let flood = track(&[&[0, 0xC0, 0], &vec![0; 2 * Score::MAX_EVENTS]]);
    assert_eq!(Score::read(&file(0, &[flood])), Err(ScoreError::TooManyEvents));
}

#[test]
fn a_note_is_not_stopped_by_the_late_end_of_the_one_before() {
    let overlapping = [0, 0x90, 60, 100, 96, 60, 100, 1, 60, 0, 95, 60, 0];
    assert_eq!(notes(&file(0, &[track(&[&overlapping])])), [(0, 60), (500, 60), (1000, -60)]);
    let one_end_for_both = &overlapping[..10];
    assert_eq!(notes(&file(0, &[track(&[one_end_for_both])])), [(0, 60), (500, 60), (505, -60)]);
}

#[test]
fn tags_come_from_the_best_source_as_one_clean_line() {
    let named = track(&[&meta(0x03, b" Main\r\ntheme\x1B\0"), &meta(0x02, "© me".as_bytes())]);
    let plain = file(1, &[named.clone(), track(&[&meta(0x03, b"Flute")])]);
    let score = Score::read(&plain).unwrap();
    assert_eq!((score.title(), score.copyright()), (Some("Main theme"), Some("© me")));

    let headings = track(&[&meta(0x01, b"@LENGL"), &meta(0x01, b"@TSong"), &meta(0x01, b"@TBand")]);
    let score = Score::read(&file(1, &[named, headings])).unwrap();
    assert_eq!((score.title(), score.author()), (Some("Song"), Some("Band")));

    let riff = |id: &[u8], data: &[u8]| {
        [id, &(data.len() as u32).to_le_bytes(), data, &vec![0; data.len() % 2]].concat()
    };
    let info = [b"INFO".to_vec(), riff(b"INAM", b"Suite\0\0"), riff(b"IART", b"Trio\0")].concat();
    let body = [b"RMID".to_vec(), riff(b"data", &plain), riff(b"LIST", &info)].concat();
    let score = Score::read(&riff(b"RIFF", &body)).unwrap();
    assert_eq!((score.title(), score.author(), score.tracks()), (Some("Suite"), Some("Trio"), 2));
}

#[test]
fn exclusive_messages_that_matter_are_kept() {
    let exclusive = |data: &[u8]| [&[0, 0xF0, data.len() as u8 + 1], data, &[0xF7]].concat();
    let events = [
        exclusive(&[0x7E, 0x7F, 0x09, 0x01]),
        exclusive(&[0x7F, 0x7F, 0x04, 0x01, 0, 90]),
        exclusive(&[0x41, 0x10, 0x42, 0x12, 0x40, 0x1A, 0x15, 0x02, 0x0F]),
    ];
    let score = Score::read(&file(0, &[track(&[&events.concat()])])).unwrap();
    let drums = Message::Channel(Channel::new(11).unwrap(), Command::Drums(true));
    let messages: Vec<_> = score.messages().map(|(_, message)| message).collect();
    let reset = Message::SystemOn { port: 0, standard: Standard::General };
    assert_eq!(messages, [reset, Message::MasterVolume(90), drums]);
}

#[test]
fn channels_are_numbered_from_1_through_the_ports() {
    assert_eq!("10".parse(), Ok(Channel::DRUMS));
    assert_eq!(Channel::DRUMS.to_string(), "10");
    assert_eq!("26".parse().ok(), Channel::DRUMS.on_port(1));
    assert!(["0", "129", "ten"].iter().all(|text| text.parse::<Channel>().is_err()));
}
