//! How near our stills look to their sources, beside ImageMagick's.

use rayon::prelude::*;
use rheum_video::{Picture, Rgbi};

use crate::support::Folder;

/// The corpus's photos and its scenes in 256 colours or more.
const PICTURES: [&str; 10] = [
    "kodak-04.png",
    "kodak-08.png",
    "kodak-23.png",
    "flower.jpg",
    "hopper_gray.jpg",
    "freedoom-pfub1.png",
    "freedoom-titlepic.png",
    "stranded-background.gif",
    "stranded-hut_book.gif",
    "yatc-title.pcx",
];

/// The mean error of a command that turns `IN` into `out.png`.
fn mean_error(command: &str, palette: &[Rgbi]) -> f64 {
    let error = |name: &&str| {
        let (folder, source) = (Folder::new(), format!("@../shared/corpus/pictures/{name}"));
        if let Ok(palette) =
            Picture::true_colour(palette.len(), 1, palette.iter().map(|it| it.rgb()).collect())
        {
            folder.write("palette.png", palette.to_png());
        }
        folder.run(&command.replace("IN", &source));
        folder
            .run(&format!("@../shared/tools/picture-error {source} out.png"))
            .trim()
            .parse::<f64>()
            .unwrap()
    };
    let mean = PICTURES.par_iter().map(error).sum::<f64>() / PICTURES.len() as f64;
    println!("{mean:5.2}  {command}");
    mean
}

#[test]
#[ignore = "needs ../shared, ImageMagick, numpy, scipy and Pillow"]
fn our_error_is_a_fraction_of_imagemagicks() {
    let theirs = |palette| {
        mean_error(
            "convert IN[0] -resize 320x200! -dither FloydSteinberg -remap palette.png out.png",
            palette,
        )
    };
    let ours = |flags| {
        mean_error(
            &format!(
                "rheum convert IN --video {flags} --tone exact --fit stretch --raw -o out.png"
            ),
            &[],
        )
    };
    let ega = theirs(<Rgbi as strum::VariantArray>::VARIANTS);
    let cga = theirs(&[Rgbi::Black, Rgbi::LightCyan, Rgbi::LightMagenta, Rgbi::White]);
    let [our_ega, vga16, vga] = ["ega", "vga16", "vga"].map(ours);
    assert!(our_ega <= 0.34 * ega && vga16 < our_ega && vga < vga16);
    assert!(ours("cga --palette 1-high") <= 0.5 * cga);
    assert!(ours("cga") <= 0.25 * cga);
    assert!(ours("cga-composite") <= 0.25 * cga);
    assert!(ours("cga-composite4") <= 0.3 * cga);
}
