use rheum_video::{FilmTime, Picture, Reel};

use super::flc_file::{chunk, colours, flc, fli, frame, pixels};
use super::{blank_frames, lengths, play, refusal};
use crate::picture_files::{hex, indices};

/// 5x3, with every kind of chunk.
pub(super) fn every_chunk() -> Vec<u8> {
    let runs = [1, 5, 1, 2, 0xFE, 2, 3, 3, 4, 0, 0xFB, 1, 2, 3, 4, 5];
    let bytes = [1, 0, 2, 0, 2, 1, 1, 6, 1, 0xFE, 7, 1, 4, 1, 8, 0];
    let words = [2, 0, 9, 0x80, 1, 0, 0, 0xFE, 2, 3, 0xFF, 0xFF, 1, 0, 1, 1, 7, 6];
    let greys: Vec<_> = (0..10).map(|level| [level * 20; 3]).collect();
    let frames = [
        frame(0, &[colours(&greys), chunk(15, &runs)]),
        frame(0, &[chunk(12, &bytes)]),
        frame(0, &[chunk(7, &words)]),
        frame(0, &[chunk(11, &[2, 0, 2, 1, 63, 0, 32, 6, 1, 0, 1, 0])]),
        frame(0, &[]),
        frame(0, &[chunk(18, &[0; 12]), chunk(13, &[])]),
        frame(0, &[pixels(&[[1, 2, 3, 4, 5, 0, 0, 0]; 3].concat())]),
    ];
    flc([5, 3], 50, &frames)
}

#[test]
fn every_kind_of_chunk_draws_on_a_picture_of_odd_width() {
    let pictures = play(&every_chunk());
    let digits = |picture: &Picture| {
        let line = |line: &[u8]| line.iter().map(|&it| char::from(b'0' + it)).collect::<String>();
        indices(picture).chunks(5).map(line).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        pictures.iter().map(digits).collect::<Vec<_>>(),
        [
            "11111 23444 12345",
            "11111 26477 12348",
            "23239 26477 17648",
            "23239 26477 17648",
            "23239 26477 17648",
            "00000 00000 00000",
            "12345 12345 12345",
        ]
    );
    assert_eq!(hex(&pictures[2])[..5], [0x28_2828, 0x3C_3C3C, 0x28_2828, 0x3C_3C3C, 0xB4_B4B4]);
    assert_eq!(hex(&pictures[3])[..5], [0xFF_0082, 0x3C_3C3C, 0xFF_0082, 0x3C_3C3C, 0x00_0400]);
    assert_eq!(Picture::decode(&every_chunk()).unwrap(), pictures[0]);
}

#[test]
fn frames_last_as_the_header_says_unless_they_say_otherwise() {
    let frames = [frame(0, &[]), frame(250, &[])];
    assert_eq!(lengths(flc([1, 1], 33, &frames)), [33, 250].map(FilmTime::from_milliseconds));
    assert_eq!(lengths(fli([1, 1], 3, &frames)), [3, 3].map(FilmTime::from_seventieths));
    assert_eq!(lengths(flc([1, 1], 0, &frames[..1])), [FilmTime::from_seventieths(5)]);
}

#[test]
fn the_prefix_and_the_ring_frame_are_left_out_and_a_short_size_is_forgiven() {
    let mut copy = pixels(&[1, 2, 3, 4]);
    copy[0] -= 2;
    let mut file = flc([2, 2], 9, &[chunk(0xF100, &[7; 20]), frame(0, &[copy]), frame(0, &[])]);
    file[6] = 1;
    assert_eq!(play(&file).iter().map(indices).collect::<Vec<_>>(), [[1, 2, 3, 4]]);
}

#[test]
fn faults_are_named_with_their_frame() {
    let second = |chunks: &[Vec<u8>]| flc([2, 2], 9, &[frame(0, &[]), frame(0, chunks)]);
    for (chunks, cause) in [
        (vec![chunk(15, &[1, 3, 0])], "it draws outside the picture"),
        (vec![chunk(12, &[2, 0, 1, 0, 0])], "it draws outside the picture"),
        (vec![chunk(7, &[1, 0, 0, 0x40])], "a line starts with an unknown code"),
        (vec![chunk(4, &[1, 0, 255, 2, 0, 0, 0, 0, 0, 0])], "a colour lies outside the palette"),
        (vec![pixels(&[0])], "its data ends too soon"),
        (vec![chunk(13, &[]); 33], "it claims 33 chunks"),
    ] {
        assert_eq!(refusal(&second(&chunks)), format!("the FLC file is damaged: frame 1: {cause}"));
    }
    let mut file = fli([2, 2], 1, &blank_frames(2));
    assert_eq!(refusal(&file[..150]), "the FLI file is cut short");
    let beyond = Reel::new(file.clone()).unwrap().reader().read(2).unwrap_err();
    assert_eq!(beyond.to_string(), "there is no frame 2; the film's frames are 0 to 1");
    file[12] = 16;
    assert!(refusal(&file).starts_with("FLI files with 16 bits a pixel are not supported"));
}
