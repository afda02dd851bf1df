use super::{hex, indices, read, refusal};

/// The global palette is three shades of blue, and the background is colour 0.
fn file(screen: [u16; 2], frames: &[gif::Frame]) -> Vec<u8> {
    let palette = [0, 0, 1, 0, 0, 2, 0, 0, 3];
    let mut encoder = gif::Encoder::new(Vec::new(), screen[0], screen[1], &palette).unwrap();
    for frame in frames {
        encoder.write_frame(frame).unwrap();
    }
    encoder.into_inner().unwrap()
}

fn row(indices: &[u8], transparent: Option<u8>) -> gif::Frame<'static> {
    gif::Frame::from_indexed_pixels(indices.len() as u16, 1, indices, transparent)
}

#[test]
fn the_first_frame_lies_on_a_clear_screen_that_grows_to_hold_it() {
    let frames = [gif::Frame { left: 1, ..row(&[1, 2], None) }, row(&[2], None)];
    let picture = read(&file([2, 2], &frames));
    assert_eq!(indices(&picture), [0, 1, 2, 0, 0, 0]);
    assert_eq!(picture.alpha().unwrap(), [0, 255, 255, 0, 0, 0]);
}

#[test]
fn a_frames_own_palette_and_any_transparent_index_apply() {
    let frame = gif::Frame { palette: Some(vec![9, 0, 0, 8, 0, 0]), ..row(&[0, 1, 3], Some(1)) };
    let picture = read(&file([3, 1], &[frame]));
    assert_eq!(hex(&picture), [0x09_0000, 0x08_0000, 0]);
    assert_eq!(picture.alpha().unwrap(), [255, 0, 255]);
}

#[test]
fn interlaced_rows_are_put_in_order() {
    let column = gif::Frame::from_indexed_pixels(1, 5, [0, 4, 2, 1, 3], None);
    let picture = read(&file([1, 5], &[gif::Frame { interlaced: true, ..column }]));
    assert_eq!(indices(&picture), [0, 1, 2, 3, 4]);
}

#[test]
fn faults_are_named() {
    assert!(refusal(&file([65535, 9], &[row(&[0], None)])).contains("65535x9; the limit"));
    assert_eq!(refusal(&file([1, 1], &[row(&[0], None)])[..30]), "the GIF file is cut short");
}
