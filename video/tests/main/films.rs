//! Reading, projecting and writing films.

mod flc_file;
mod flic;
mod gif;
mod outside;
mod projecting;

use rheum_video::{DecodeError, FilmTime, Fit, GifFilmWriter, Picture, Print, Reel, Rgb};

use self::flc_file::{flc, fli, frame};

fn pictures(file: &[u8]) -> Result<Vec<Picture>, DecodeError> {
    let reel = Reel::new(file.to_vec())?;
    let mut reader = reel.reader();
    (0..reel.frame_count()).map(|frame| reader.read(frame)).collect()
}

/// Decodes a good film. On the way it is read out of order, which must change nothing, and cut
/// and corrupted, which must never panic.
fn play(file: &[u8]) -> Vec<Picture> {
    let all = pictures(file).unwrap();
    let mut random = fastrand::Rng::with_seed(file.len() as u64);
    let mut reader = Reel::new(file.to_vec()).unwrap().reader();
    for frame in (0..20).map(|_| random.usize(..all.len())) {
        assert!(reader.read(frame).unwrap() == all[frame], "frame {frame}");
    }
    for _ in 0..if file.len() < 1000 { 400 } else { 40 } {
        let length = random.usize(..file.len());
        if let Ok(cut) = pictures(&file[..length]) {
            // A GIF does not say how many frames it has.
            let is_between_frames = file.starts_with(b"GIF") && all.starts_with(&cut);
            assert!(cut == all || is_between_frames, "cut to {length} bytes");
        }
        let mut corrupt = file.to_vec();
        for _ in 0..random.usize(1..4) {
            corrupt[random.usize(..file.len())] ^= 1 << random.u8(..8);
        }
        if let Err(error) = pictures(&corrupt) {
            assert_eq!(error.to_string().lines().count(), 1, "{error}");
        }
    }
    all
}

fn refusal(file: &[u8]) -> String {
    pictures(file).unwrap_err().to_string()
}

fn lengths(file: Vec<u8>) -> Vec<FilmTime> {
    let reel = Reel::new(file).unwrap();
    (0..reel.frame_count()).map(|frame| reel.length_of(frame)).collect()
}

fn blank_frames(count: usize) -> Vec<Vec<u8>> {
    vec![frame(0, &[]); count]
}

#[test]
fn a_reel_and_its_print_can_be_shared_between_threads() {
    let bytes: std::sync::Arc<[u8]> = flc([1, 1], 10, &blank_frames(2)).into();
    let print = Print::new(&Reel::new(bytes).unwrap(), Fit::Contain).unwrap();
    let count = std::thread::scope(|scope| scope.spawn(|| print.reel().frame_count()).join());
    assert_eq!(count.unwrap(), 2);
}

#[test]
fn every_tick_finds_its_frame_and_laps_do_not_drift() {
    let reel = Reel::new(fli([1, 1], 5, &blank_frames(3))).unwrap();
    for tick in (0..100).chain(60 * 3600 * 24 * 365..60 * 3600 * 24 * 365 + 100) {
        let frame = (tick * 70 / (60 * 5)) as usize;
        assert_eq!(reel.frame_at_tick(tick), (frame < 3).then_some(frame));
        assert_eq!(reel.frame_at_tick_looping(tick), frame % 3);
    }
    assert_eq!([0, 1, 2, 3, 9].map(|frame| reel.start_of(frame).first_tick()), [0, 5, 9, 13, 13]);
    assert_eq!(reel.frame_at_tick(u64::MAX), None);
}

#[test]
fn a_film_over_a_limit_is_refused_from_its_headers() {
    for (file, limit) in [
        (flc([4097, 2], 1, &blank_frames(1)), "4096 pixels a side: it is 4097x2"),
        (flc([4096, 4096], 1, &blank_frames(300)), "4200 megapixels in all its frames"),
        (flc([1, 1], u32::MAX, &blank_frames(1)), "655 seconds for one frame"),
        (flc([1, 1], 600_000, &blank_frames(25)), "4 hours"),
    ] {
        let message = Reel::new(file).unwrap_err().to_string();
        assert_eq!(message, format!("the FLC film is over the limit of {limit}"));
    }
    assert_eq!(lengths(flc([320, 200], 100, &blank_frames(65535))).len(), 65535);
    assert_eq!(refusal(b"MThd"), "not an FLI, FLC or GIF film");
}

#[test]
fn a_written_film_keeps_every_frame_and_does_not_drift() {
    let picture = |frame: u8| Picture::true_colour(2, 1, vec![Rgb([frame / 3; 3]); 2]).unwrap();
    let mut writer = GifFilmWriter::new(Vec::new());
    for frame in 0..140 {
        writer.push(&picture(frame), FilmTime::from_seventieths(5)).unwrap();
    }
    let file = writer.finish().unwrap();
    assert!(pictures(&file).unwrap().into_iter().eq((0..140).map(picture)));
    let reel = Reel::new(file).unwrap();
    for frame in 0..=140 {
        assert_eq!(reel.start_of(frame).centiseconds(), (frame as u64 * 500 + 35) / 70);
    }
}
