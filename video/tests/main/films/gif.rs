use gif::{DisposalMethod, Frame};
use rheum_video::{FilmTime, Reel};

use super::{lengths, play, refusal};
use crate::picture_files::hex;

/// The global palette is the blues 1, 2, 3 and 4.
pub(super) fn file([width, height]: [u16; 2], frames: &[Frame]) -> Vec<u8> {
    let palette = [1, 2, 3, 4].map(|blue| [0, 0, blue]);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, palette.as_flattened()).unwrap();
    for frame in frames {
        encoder.write_frame(frame).unwrap();
    }
    encoder.into_inner().unwrap()
}

fn row(left: u16, indices: &[u8], dispose: DisposalMethod) -> Frame<'static> {
    Frame { left, dispose, ..Frame::from_indexed_pixels(indices.len() as u16, 1, indices, Some(3)) }
}

/// 4x1, with every disposal, holes, a local palette and a frame that overhangs.
pub(super) fn every_disposal() -> Vec<u8> {
    let own_palette = Some([9, 8, 7, 6].map(|blue| [0, 0, blue]).concat());
    let frames = [
        row(0, &[0, 0, 0, 3], DisposalMethod::Keep),
        row(1, &[1, 3], DisposalMethod::Previous),
        Frame { palette: own_palette, ..row(2, &[0, 1], DisposalMethod::Any) },
        row(0, &[2, 3], DisposalMethod::Background),
        row(3, &[1, 1, 1], DisposalMethod::Keep),
    ];
    file([4, 1], &frames)
}

#[test]
fn frames_are_laid_over_what_the_last_disposal_left() {
    let frames: Vec<_> = play(&every_disposal()).iter().map(hex).collect();
    assert_eq!(frames, [[1, 1, 1, 0], [1, 2, 1, 0], [1, 1, 9, 8], [3, 1, 9, 8], [0, 0, 9, 2]]);
}

#[test]
fn a_later_frame_may_be_interlaced_or_wholly_off_the_screen() {
    let column = |indices: [u8; 5]| Frame::from_indexed_pixels(1, 5, indices, None);
    let frames = [
        column([0; 5]),
        Frame { interlaced: true, ..column([0, 0, 2, 1, 3]) },
        Frame { left: 9, dispose: DisposalMethod::Background, ..column([1; 5]) },
        Frame { top: 9, ..column([1; 5]) },
    ];
    let pictures = play(&file([1, 5], &frames));
    assert_eq!(pictures[1..].iter().map(hex).collect::<Vec<_>>(), [[1, 2, 3, 4, 1]; 3]);
}

#[test]
fn delays_of_0_and_1_last_a_tenth_of_a_second() {
    let frames = [0, 1, 2, 500].map(|delay| Frame { delay, ..row(0, &[0], DisposalMethod::Keep) });
    let expected = [100, 100, 20, 5000].map(FilmTime::from_milliseconds);
    assert_eq!(lengths(file([1, 1], &frames)), expected);
}

#[test]
fn a_gif_is_a_film_if_it_has_a_second_frame_with_a_trailer_or_without() {
    let film = |count| file([1, 1], &vec![row(0, &[0], DisposalMethod::Keep); count]);
    assert!(!Reel::recognises(&film(1)));
    let two = film(2);
    assert!(Reel::recognises(&two));
    assert_eq!(lengths(two[..two.len() - 1].to_vec()).len(), 2);
    assert_eq!(refusal(&two[..two.len() - 2]), "the GIF file is cut short");
    assert_eq!(refusal(&film(65536)), "the GIF film is over the limit of 65535 frames");
}
