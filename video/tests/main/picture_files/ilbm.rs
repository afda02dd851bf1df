use rheum_video::{ColourCycle, CycleDirection, Picture};

use super::{hex, indices, read, refusal};

fn chunk(id: &str, data: &[u8]) -> Vec<u8> {
    let length = (data.len() as u32).to_be_bytes();
    [id.as_bytes(), &length, data, &[0][..data.len() % 2]].concat()
}

fn form(kind: &str, chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk("FORM", &[kind.as_bytes(), &chunks.concat()].concat())
}

/// The transparent colour is 1.
fn header(size: [u16; 2], planes: u8, masking: u8, compression: u8) -> Vec<u8> {
    let size = size.map(u16::to_be_bytes).concat();
    chunk("BMHD", &[&size, &[0; 4][..], &[planes, masking, compression, 0, 0, 1], &[0; 6]].concat())
}

/// Uncompressed rows of up to 16 values.
fn body(rows: &[&[u32]], planes: u8) -> Vec<u8> {
    let line = |row: &[u32], plane| -> u16 {
        row.iter().zip(0..).map(|(value, x)| ((value >> plane & 1) as u16) << (15 - x)).sum()
    };
    let lines = rows.iter().flat_map(|row| (0..planes).map(move |plane| line(row, plane)));
    chunk("BODY", &lines.flat_map(u16::to_be_bytes).collect::<Vec<_>>())
}

fn one_row(values: &[u32], planes: u8, others: &[Vec<u8>]) -> Picture {
    let header = header([values.len() as u16, 1], planes, 0, 0);
    read(&form("ILBM", &[header, others.concat(), body(&[values], planes)]))
}

fn range(rate: u16, flags: u16, first: u8, last: u8) -> Vec<u8> {
    chunk("CRNG", &[[0, 0], rate.to_be_bytes(), flags.to_be_bytes(), [first, last]].concat())
}

#[test]
fn odd_chunks_read_with_or_without_their_pad_byte() {
    let palette = chunk("CMAP", &[0, 0, 1, 0, 0, 2, 0, 0, 3]);
    let unpadded = palette[..17].to_vec();
    for palette in [palette, unpadded] {
        assert_eq!(hex(&one_row(&[2, 0, 3], 2, &[chunk("ANNO", b"odd"), palette])), [3, 1, 0]);
    }
}

#[test]
fn a_wrong_form_length_or_trailing_padding_does_no_harm() {
    let mut file = form("ILBM", &[header([1, 1], 1, 0, 0), body(&[&[1]], 1)]);
    let clean = read(&file);
    assert_eq!(read(&[&file[..], &[0x1a; 40]].concat()), clean);
    file[7] += 8;
    assert_eq!(read(&file), clean);
    file[7] -= 12;
    assert_eq!(read(&file), clean);
}

#[test]
fn no_palette_means_grey_and_deep_planes_mean_channels() {
    assert_eq!(hex(&one_row(&[0, 1, 3], 2, &[])), [0, 0x55_5555, 0xff_ffff]);
    assert_eq!(hex(&one_row(&[0x03_0201], 24, &[])), [0x01_0203]);
    assert_eq!(one_row(&[0x8003_0201], 32, &[]).alpha_at(0, 0), 0x80);
}

#[test]
fn runs_may_cross_rows_and_odd_rows_may_lack_padding() {
    for runs in [&[0, 1, 0x80, 0xfc, 2, 1, 3, 0][..], &[0, 1, 0xfd, 2, 0, 3]] {
        let picture = read(&form("PBM ", &[header([3, 2], 8, 0, 1), chunk("BODY", runs)]));
        assert_eq!(indices(&picture), [1, 2, 2, 2, 2, 3]);
    }
}

#[test]
fn half_brite_halves_the_first_32_colours_and_cycles_with_them() {
    let mode = chunk("CAMG", &[0, 0, 0, 0x80]);
    let picture = one_row(&[1, 33], 6, &[mode, chunk("CMAP", &[0xf0; 192]), range(99, 1, 1, 40)]);
    assert_eq!(hex(&picture), [0xf0_f0f0, 0x78_7878]);
    let ranges: Vec<_> = picture.cycles().iter().map(|cycle| cycle.indices()).collect();
    assert_eq!(ranges, [1..=31, 33..=63]);
    assert_eq!(hex(&one_row(&[1, 33], 6, &[chunk("CMAP", &[0xf0; 96])])), hex(&picture));
}

#[test]
fn hold_and_modify_changes_one_channel_starting_from_colour_0() {
    let (mode, palette) = (chunk("CAMG", &[0, 0, 8, 0]), chunk("CMAP", &[1, 2, 3, 4, 5, 6]));
    let six = [0x1f, 0x28, 0x31, 1];
    let expected = [0x01_02ff, 0x88_02ff, 0x88_11ff, 0x04_0506];
    assert_eq!(hex(&one_row(&six, 6, &[mode.clone(), palette.clone()])), expected);
    assert_eq!(hex(&one_row(&six, 6, std::slice::from_ref(&palette))), expected);
    assert_eq!(hex(&one_row(&[0xbf, 0xe0], 8, &[mode, palette])), [0xfd_0203, 0xfd_8203]);
}

#[test]
fn transparency_is_a_plane_a_colour_or_a_lasso() {
    let masked = read(&form("ILBM", &[header([3, 1], 2, 1, 0), body(&[&[3, 7, 5]], 3)]));
    assert_eq!((indices(&masked), masked.alpha().unwrap()), (&[3, 3, 1][..], &[0, 255, 255][..]));
    let ring = |masking| {
        let rows = body(&[&[1, 0, 1], &[0, 1, 0], &[0, 0, 1]], 1);
        read(&form("ILBM", &[header([3, 3], 1, masking, 0), rows]))
    };
    assert_eq!(ring(2).alpha().unwrap(), [0, 255, 0, 255, 0, 255, 255, 255, 0]);
    assert_eq!(ring(3).alpha().unwrap(), [0, 255, 0, 255, 255, 255, 255, 255, 0]);
}

#[test]
fn only_ranges_that_move_are_cycles() {
    let down = [ColourCycle::new(2..=5, CycleDirection::Down, 2731).unwrap()];
    let idle = [(999, 0), (999, 2), (0, 1), (36, 1), (0xff00, 1), (999, 0xed55)];
    let mut ranges = idle.map(|(rate, flags)| range(rate, flags, 1, 3)).to_vec();
    ranges.extend([range(999, 1, 4, 4), range(999, 1, 20, 31), range(2731, 3, 2, 5)]);
    assert_eq!(one_row(&[0], 3, &ranges).cycles(), down);

    let tenth_of_a_second =
        [&[0xff, 0xff, 2, 5, 0, 0, 0, 0][..], &100_000_u32.to_be_bytes(), &[0; 2]];
    assert_eq!(one_row(&[0], 3, &[chunk("CCRT", &tenth_of_a_second.concat())]).cycles(), down);

    let pc = form("PBM ", &[header([2, 1], 8, 0, 0), chunk("BODY", &[0; 2]), range(2731, 2, 2, 5)]);
    assert_eq!(read(&pc).cycles(), down);
}

#[test]
fn faults_are_named() {
    for (chunks, cause) in [
        (vec![body(&[&[0]], 1)], "no BMHD"),
        (vec![header([1, 1], 1, 0, 0)], "no BODY"),
        (vec![header([1, 3], 1, 0, 0), body(&[&[0]], 1)], "too few pixels"),
        (vec![header([1, 1], 1, 0, 2)], "compression method 2"),
        (vec![header([1, 1], 6, 0, 0), chunk("SHAM", &[])], "a palette for each line"),
        (vec![header([12000, 12000], 1, 0, 1)], "12000x12000; the limit"),
    ] {
        assert!(refusal(&form("ILBM", &chunks)).contains(cause), "{cause}");
    }
}
