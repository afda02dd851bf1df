//! Files exchanged with other programs.

use std::io::Write;
use std::process::{Command, Stdio};

use rheum_video::{Picture, Rgb};

use super::gif_writer::{film, restless_pictures};
use super::{gradient, greatest_difference, indices, read, rgb_bytes};

/// What `command` writes when it is given `input`.
pub(crate) fn pipe(command: &str, input: &[u8]) -> Vec<u8> {
    let mut words = command.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    let mut child =
        command.args(words).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input).unwrap());
        child.wait_with_output().unwrap()
    });
    assert!(output.status.success(), "{command:?}");
    output.stdout
}

#[test]
#[ignore = "needs ImageMagick"]
fn we_read_imagemagicks_files_as_it_does() {
    let source = gradient(37, 21).to_png();
    let formats = ["png", "gif", "bmp", "bmp2", "bmp3", "pcx", "jpg"];
    for format in formats {
        for options in [
            "",
            "-colors 4",
            "-colors 16 -compress none",
            "-colors 200 -compress rle",
            "-colorspace gray",
            "-monochrome",
            "-interlace plane -sampling-factor 2x1",
        ] {
            let file = pipe(&format!("convert png:- {options} {format}:-"), &source);
            let theirs = pipe(&format!("convert {format}:- -depth 8 rgb:-"), &file);
            let difference = greatest_difference(&rgb_bytes(&read(&file)), &theirs);
            assert_eq!(difference, 0, "{format} {options}");
        }
    }
}

#[test]
#[ignore = "needs ImageMagick"]
fn we_read_imagemagicks_tga_tiff_and_webp_with_their_alpha() {
    let opacities = (0..37 * 21).map(|at| [255, 0, 128, 255][at / 9 % 4]).collect();
    let sources = [gradient(37, 21), gradient(37, 21).with_alpha(opacities).unwrap()];
    let cases = [
        ("tga", ""),
        ("tga", "-compress rle"),
        ("tga", "-alpha off -colors 40 -type palette -compress rle"),
        ("tga", "-alpha off -colorspace gray"),
        ("tiff", "-compress none"),
        ("tiff", "-compress lzw -define tiff:endian=msb"),
        ("tiff", "-compress zip -define tiff:tile-geometry=16x16"),
        ("tiff", "-compress rle -interlace plane"),
        ("tiff", "-orient right-top"),
        ("tiff", "-depth 16"),
        ("tiff", "-colorspace gray"),
        ("tiff", "-alpha off -colorspace cmyk"),
        ("tiff", "-alpha off -monochrome -compress group4"),
        ("tiff", "-alpha off -colors 9 -type palette -depth 4 -define tiff:endian=msb"),
        ("tiff", "-alpha off -colors 200 -type palette -compress lzw"),
        ("tiff64", "-alpha off -colors 200 -type palette"),
        ("webp", ""),
        ("webp", "-define webp:lossless=true"),
    ];
    for (source, (format, options)) in sources.iter().flat_map(|it| cases.map(|case| (it, case))) {
        let file = pipe(&format!("convert png:- {options} {format}:-"), &source.to_png());
        let command = format!("convert {format}:- -auto-orient -colorspace srgb -depth 8 rgba:-");
        let picture = read(&file);
        let alpha = picture.alpha().into_iter().flatten().chain(std::iter::repeat(&255));
        let ours = picture.colours().zip(alpha).flat_map(|(Rgb([r, g, b]), &a)| [r, g, b, a]);
        let difference = greatest_difference(&ours.collect::<Vec<_>>(), &pipe(&command, &file));
        // ImageMagick works in 16 bits, and rounds in its own way.
        let is_rounded = ["cmyk", "palette"].iter().any(|word| options.contains(word));
        assert!(difference <= u8::from(is_rounded), "{format} {options}: {difference}");
        assert_eq!(!indices(&picture).is_empty(), options.contains("palette"), "{options}");
    }
}

#[test]
#[ignore = "needs ImageMagick and ffmpeg"]
fn other_programs_play_our_gif_exactly() {
    let expected: Vec<u8> = restless_pictures().iter().flat_map(rgb_bytes).collect();
    let file = film(restless_pictures().into_iter().map(|picture| (picture, 3)));
    for command in [
        "convert gif:- -coalesce -depth 8 rgb:-",
        "ffmpeg -v error -i - -fps_mode passthrough -f rawvideo -pix_fmt rgb24 -",
    ] {
        assert!(pipe(command, &file) == expected, "{command}");
    }
    assert_eq!(pipe("identify -format %T gif:-", &file), [b'5'; 20]);
    assert_eq!(rgb_bytes(&Picture::decode(&file).unwrap()), expected[..32 * 24 * 3]);
}
