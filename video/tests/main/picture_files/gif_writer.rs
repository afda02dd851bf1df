use rheum_video::{GifWriter, Picture, Rgb};

use super::{gradient, rgb_bytes};

pub(super) fn film(pictures: impl IntoIterator<Item = (Picture, u32)>) -> Vec<u8> {
    let mut writer = GifWriter::new(Vec::new());
    for (picture, ticks) in pictures {
        writer.push(&picture, ticks).unwrap();
    }
    writer.finish().unwrap()
}

/// Pictures of 32x24 in up to 256 colours, in which a little, a lot or nothing changes.
pub(super) fn restless_pictures() -> Vec<Picture> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut indices: Vec<u8> = (0..768).map(|n| n as u8).collect();
    let mut palette: Vec<Rgb> = gradient(16, 16).colours().collect();
    let next = |n| {
        if n % 5 == 1 {
            palette.rotate_left(1);
        }
        for _ in 0..random.usize(1..40) {
            indices[random.usize(..768)] = random.u8(..);
        }
        Picture::indexed(32, 24, indices.clone(), palette.clone()).unwrap()
    };
    (0..20).map(next).collect()
}

struct Shown {
    rgb: Vec<u8>,
    centiseconds: u32,
    area: [u16; 4],
}

fn play(file: &[u8]) -> Vec<Shown> {
    let mut decoder = gif::Decoder::new(file).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let width = usize::from(decoder.width());
    let mut rgb = vec![0; width * usize::from(decoder.height()) * 3];
    let mut shown = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let area = [frame.left, frame.top, frame.width, frame.height];
        let [left, top, across, _] = area.map(usize::from);
        for (n, &index) in frame.buffer.iter().enumerate() {
            if frame.transparent != Some(index) {
                let colour = &frame.palette.as_ref().unwrap()[usize::from(index) * 3..][..3];
                let offset = (top + n / across) * width + left + n % across;
                rgb[offset * 3..][..3].copy_from_slice(colour);
            }
        }
        shown.push(Shown { rgb: rgb.clone(), centiseconds: frame.delay.into(), area });
    }
    shown
}

/// The level and length of each frame of a film of one grey dot.
fn timing(dots: impl IntoIterator<Item = (u8, u32)>) -> Vec<(u8, u32)> {
    let dot = |level| Picture::true_colour(1, 1, vec![Rgb([level; 3])]).unwrap();
    let file = film(dots.into_iter().map(|(level, ticks)| (dot(level), ticks)));
    play(&file).iter().map(|frame| (frame.rgb[0], frame.centiseconds)).collect()
}

#[test]
fn up_to_256_colours_are_exact() {
    let shown = play(&film(restless_pictures().into_iter().map(|picture| (picture, 3))));
    let expected = restless_pictures().into_iter().map(|picture| rgb_bytes(&picture));
    assert!(shown.into_iter().map(|frame| frame.rgb).eq(expected));
}

#[test]
fn only_what_changed_is_stored() {
    let mut pixels: Vec<Rgb> = gradient(16, 16).colours().collect();
    pixels[3 * 16 + 9] = Rgb::WHITE;
    pixels[4 * 16 + 5] = Rgb::WHITE;
    let changed = Picture::true_colour(16, 16, pixels).unwrap();
    let shown = play(&film([(gradient(16, 16), 6), (changed, 6)]));
    assert_eq!(shown[1].area, [5, 3, 5, 2]);
}

#[test]
fn more_colours_come_close_and_leave_no_trace() {
    let mut pixels: Vec<Rgb> = gradient(64, 64).colours().collect();
    pixels[200..].fill(Rgb::BLACK);
    let few = Picture::true_colour(64, 64, pixels).unwrap();
    let shown = play(&film([(gradient(64, 64), 6), (few.clone(), 6)]));
    // 256 even squares of 4x4 pixels would be 4 levels out on average, in red and in green.
    let source = rgb_bytes(&gradient(64, 64));
    let differences = shown[0].rgb.iter().zip(&source).map(|(a, b)| usize::from(a.abs_diff(*b)));
    assert!(differences.sum::<usize>() <= 4 * source.len());
    assert_eq!(shown[1].rgb, rgb_bytes(&few));
}

#[test]
fn time_is_kept_without_drift_or_short_frames() {
    for ticks in 1..8 {
        for count in [2, 3, 239, 240] {
            let mut now = 0;
            for (level, centiseconds) in timing((0..count).map(|level| (level, ticks))) {
                assert!(centiseconds >= 2);
                assert!((u32::from(level) * ticks * 100).abs_diff(now * 60) <= 100);
                now += centiseconds;
            }
            assert_eq!(now, (u32::from(count) * ticks * 100 + 30) / 60);
        }
    }
}

#[test]
fn repeats_merge_instants_vanish_and_long_stills_are_split() {
    assert_eq!(timing([(1, 3), (1, 3), (2, 0), (1, 6), (3, 6), (4, 0)]), [(1, 20), (3, 10)]);
    assert_eq!(timing([(1, 0)]), [(1, 2)]);
    assert_eq!(timing([(1, 60_000)]), [(1, 50_000); 2]);
}

#[test]
fn misuse_and_a_full_disk_are_errors() {
    assert_eq!(
        GifWriter::new(Vec::new()).finish().unwrap_err().to_string(),
        "a GIF needs a picture"
    );
    let mut disk = [0; 100];
    let mut writer = GifWriter::new(&mut disk[..]);
    writer.push(&gradient(9, 9), 6).unwrap();
    let error = writer.push(&gradient(3, 2), 6).unwrap_err();
    assert_eq!(error.to_string(), "a 3x2 picture cannot join a 9x9 GIF");
    assert_eq!(writer.finish().unwrap_err().kind(), std::io::ErrorKind::WriteZero);
}
