//! Films against what other programs read from them.

use std::collections::BTreeMap;
use std::time::Duration;

use rheum_video::Reel;

use super::{flic, gif, pictures, play};
use crate::picture_files::corpus::has_digest;
use crate::picture_files::outside::pipe;
use crate::picture_files::{indices, rgb_bytes};
use crate::support::read;

fn all_rgb(file: &[u8]) -> Vec<u8> {
    pictures(file).unwrap().iter().flat_map(rgb_bytes).collect()
}

#[test]
#[ignore = "needs the shared corpus"]
fn every_film_reads_as_listed() {
    let corpus = |name: &str| read(&format!("../shared/corpus/animations/{name}"));
    let table = String::from_utf8(corpus("expected.tsv")).unwrap();
    let (columns, rows) = table.split_once('\n').unwrap();
    assert!(rows.lines().count() >= 3);
    for line in rows.lines() {
        let row: BTreeMap<_, _> = columns.split('\t').zip(line.split('\t')).collect();
        let file = corpus(row["file"]);
        let (reel, pictures) = (Reel::new(file.clone()).unwrap(), play(&file));
        let delay_ms = Duration::from(reel.length_of(0)).as_secs_f64() * 1000.0;
        assert_eq!(
            format!("{} {} {} {delay_ms:.2}", reel.frame_count(), reel.width(), reel.height()),
            ["frames", "width", "height", "delay_ms"].map(|column| row[column]).join(" ")
        );
        let all_indices = pictures.iter().map(indices).collect::<Vec<_>>().concat();
        assert!(has_digest(&all_indices, row["all_index_sha256"]), "{}", row["file"]);
        assert!(has_digest(&all_rgb(&file), row["all_rgb_sha256"]), "{}", row["file"]);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_reads_every_kind_of_chunk_as_we_do() {
    let command = "ffmpeg -v error -f flic -i - -fps_mode passthrough -f rawvideo -pix_fmt rgb24 -";
    let (theirs, ours) = (pipe(command, &flic::every_chunk()), all_rgb(&flic::every_chunk()));
    assert_eq!(theirs.len(), ours.len());
    // ffmpeg loses the pixel that a word delta gives for the end of a line, seemingly in the line's
    // padding: it keeps it at a width of 64, and not at 5 or 63. Pillow keeps it at all three, as
    // we do, and `every_kind_of_chunk_draws_on_a_picture_of_odd_width` checks its value.
    let is_lost = |at: usize| (2..5).contains(&(at / 45)) && at % 45 / 3 == 4;
    assert_eq!((0..ours.len()).find(|&at| ours[at] != theirs[at] && !is_lost(at)), None);
}

#[test]
#[ignore = "needs ImageMagick and ffmpeg"]
fn imagemagick_plays_gifs_as_we_do() {
    let source = "ffmpeg -v error -f lavfi -i testsrc2=s=98x62:r=10:d=1 -vf \
                  split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 -f gif -";
    let ffmpegs = pipe(source, &[]);
    let optimised =
        pipe("convert gif:- -coalesce -layers optimize -interlace line gif:-", &ffmpegs);
    for file in [gif::every_disposal(), ffmpegs, optimised] {
        let command = "convert gif:- -coalesce -background black -alpha remove -depth 8 rgb:-";
        assert!(pipe(command, &file) == all_rgb(&file));
    }
}
